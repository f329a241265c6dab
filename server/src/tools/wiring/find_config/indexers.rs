//! Indexers, with their dependencies and the tables that they watch.

use magesnap_analysis::indexers::Steering;
use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, config};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::indexer::{Indexer, View};

use crate::answer::{Render, Text, bracketed, json, labelled};
use crate::listing::{Entry, Found};

const TERSE_SETTINGS: usize = 4;
const LISTED_SETTINGS: usize = 12;

struct IndexerWithView {
    indexer: Indexer,
    view: Option<View>,
    steering: Option<Steering>,
}

json::objects! {
    IndexerWithView { ..indexer, view, steering? as "settings" }
    Steering { read, invalidating }
}

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::about(shop, Subject::Indexer, &query.text)?;
    let mut fitting = Vec::new();
    for (indexer, view) in config::indexers(shop)? {
        let subscriptions = view.iter().flat_map(|view| &view.subscriptions);
        let tables = subscriptions.flat_map(|it| [&it.table, &it.changelog]);
        let texts = indexer.title.iter().chain(&indexer.class).chain(tables);
        if let Some(fit) = found.weigh(query, &indexer.id, texts) {
            fitting.push((fit, (indexer, view)));
        }
    }
    found.add_all(fitting, |(indexer, view), is_detailed| {
        let steering = is_detailed.then(|| Steering::new(shop, &indexer)).transpose()?;
        Ok(IndexerWithView { indexer, view, steering })
    })?;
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
        if let Some(Steering { read, invalidating }) = &self.steering {
            if out.is_terse() {
                out.abridged_list(
                    "a full reindex reads",
                    &Vec::from_iter(read.iter().map(|it| &it.name)),
                    TERSE_SETTINGS,
                );
            } else {
                out.short_section("a full reindex reads:", read, LISTED_SETTINGS, |out, it| {
                    it.write(out)
                });
            }
            let heading = "invalidated by saving:";
            out.short_section(heading, invalidating, LISTED_SETTINGS, |out, it| it.write(out));
        }
        out.ineffective(&self.indexer.ineffective);
    }
}
