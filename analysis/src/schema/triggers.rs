//! Database triggers, and the indexers that they feed.

use magesnap_format::records::indexer::{Subscription, TRIGGERS, Trigger};
use magesnap_format::records::place::Place;
use magesnap_format::records::schema::DB_TABLES;

use crate::query::{Fit, Query};
use crate::{Result, Shop};

/// Those on `table`, or all if there is no such table.
pub fn triggers(shop: &Shop<'_>, table: &str) -> Result<Vec<TriggerGroup>> {
    let triggers = match shop.snapshot.get(&TRIGGERS, table)? {
        Some(triggers) => triggers,
        None if shop.snapshot.get(&DB_TABLES, table)?.is_some() => Vec::new(),
        None => shop.snapshot.scan(&TRIGGERS, "")?.concat(),
    };
    let groups = triggers.chunk_by(|a, b| a.table == b.table && b.created_by.is_none());
    Ok(groups.map(TriggerGroup::new).collect())
}

/// The three triggers that a table's subscriptions share, or one that code creates.
pub struct TriggerGroup {
    pub table: String,
    pub triggers: Vec<Trigger>,
    pub subscriptions: Vec<Subscription>,
    pub place: Place,
}

impl TriggerGroup {
    /// `triggers` is not empty.
    fn new(triggers: &[Trigger]) -> Self {
        let Trigger { table, subscriptions, place, .. } = triggers[0].clone();
        let bare = |trigger: &Trigger| Trigger { subscriptions: Vec::new(), ..trigger.clone() };
        Self { table, triggers: triggers.iter().map(bare).collect(), subscriptions, place }
    }

    pub fn fit(&self, name: &Query, table: &Query) -> Option<Fit> {
        let views =
            || self.subscriptions.iter().flat_map(|it| it.indexers.iter().chain([&it.view_id]));
        let by_name =
            self.triggers.iter().filter_map(|it| name.fit_with(&it.name, views())).min()?;
        let by_table =
            table.fit_with(&self.table, self.subscriptions.iter().map(|it| &it.changelog))?;
        Some(by_name.min(by_table))
    }
}
