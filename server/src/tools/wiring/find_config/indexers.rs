//! Indexers, with their dependencies and the tables that they watch.

use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, config};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::indexer::{Indexer, View};

use crate::answer::{Text, bracketed, json, labelled};
use crate::listing::{Entry, Found};

struct IndexerWithView {
    indexer: Indexer,
    view: Option<View>,
}

json::objects! { IndexerWithView { ..indexer, view } }

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::about(shop, Subject::Indexer, &query.text)?;
    for (indexer, view) in config::indexers(shop)? {
        let subscriptions = view.iter().flat_map(|view| &view.subscriptions);
        let tables = subscriptions.flat_map(|it| [&it.table, &it.changelog]);
        let texts = indexer.title.iter().chain(&indexer.class).chain(tables);
        if let Some(fit) = found.weigh(query, &indexer.id, texts) {
            found.add(fit, IndexerWithView { indexer, view });
        }
    }
    Ok(found)
}

impl Entry for IndexerWithView {
    fn summary(&self, out: &mut Text) {
        let Indexer { id, title, class, place, .. } = &self.indexer;
        let title = bracketed(title.as_ref());
        out.fact(format_args!("indexer {id}{title}{}", labelled(": ", class.as_deref())), place);
    }

    fn detail(&self, out: &mut Text) {
        let Indexer { description, position, shared_index, dependencies, dependents, .. } =
            &self.indexer;
        out.lines(description);
        let shared = labelled(", sharing the index ", shared_index.as_deref());
        out.line(format_args!("number {position} in a full reindex{shared}"));
        out.list("runs after:", dependencies);
        out.list("runs before:", dependents);
        if let Some(View { id, class, subscriptions, place, .. }) = &self.view {
            let changelog =
                labelled(", changelog ", subscriptions.first().map(|it| &*it.changelog));
            out.fact(
                format_args!("view {id}{changelog}{}", labelled(": ", class.as_deref())),
                place,
            );
            out.section("by schedule it watches:", subscriptions, |out, it| {
                out.fact(format_args!("{}.{}", it.table, it.column), &it.place);
            });
        }
        out.ineffective(&self.indexer.ineffective);
    }
}
