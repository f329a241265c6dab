//! Queues, commands, indexers, totals, the admin and the other lists of the configuration.

use std::sync::Arc;

use magesnap_format::records::admin::{ACL, AclResource, Guarded, MENU, MenuItem};
use magesnap_format::records::command::{COMMANDS, Command};
use magesnap_format::records::declaration::{
    CACHE_TYPES, Declaration, EXTENSION_ATTRIBUTES, ExtensionAttribute, PRODUCT_TYPES, SECTIONS,
    TOTALS, Total, WIDGETS,
};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::indexer::{INDEXERS, Indexer, VIEWS, View};
use magesnap_format::records::queue::{CONSUMERS, Consumer, Handler, TOPICS, Topic};

use crate::{Result, Shop};

pub fn topics(shop: &Shop<'_>) -> Result<Vec<Topic>> {
    Ok(shop.snapshot.scan(&TOPICS, "")?)
}

pub fn consumers(shop: &Shop<'_>) -> Result<Vec<Consumer>> {
    Ok(shop.snapshot.scan(&CONSUMERS, "")?)
}

/// The handlers of a consumer's topics, which run if it has none of its own.
pub fn topic_handlers(shop: &Shop<'_>, consumer: &Consumer) -> Result<Vec<Handler>> {
    let mut handlers = Vec::new();
    for topic in consumer.topics.iter().filter(|_| consumer.handlers.is_empty()) {
        handlers.extend(shop.snapshot.get(&TOPICS, topic)?.into_iter().flat_map(|it| it.handlers));
    }
    Ok(handlers)
}

pub fn commands(shop: &Shop<'_>) -> Result<Vec<Command>> {
    Ok(shop.snapshot.scan(&COMMANDS, "")?)
}

pub fn extension_attributes(shop: &Shop<'_>) -> Result<Vec<ExtensionAttribute>> {
    Ok(shop.snapshot.scan(&EXTENSION_ATTRIBUTES, "")?.concat())
}

pub fn menu(shop: &Shop<'_>) -> Result<Vec<MenuItem>> {
    Ok(shop.snapshot.scan(&MENU, "")?)
}

/// By id, which may stand in several places of the tree.
pub fn acl(shop: &Shop<'_>) -> Result<Arc<Vec<Vec<AclResource>>>> {
    shop.cached(|| Ok(shop.snapshot.scan(&ACL, "")?))
}

pub fn acl_resources(shop: &Shop<'_>, id: &str) -> Result<Vec<AclResource>> {
    Ok(shop.snapshot.get(&ACL, id)?.unwrap_or_default())
}

/// What the ACL resource guards, whether it is declared or not.
pub fn guarded_by(shop: &Shop<'_>, id: &str) -> Result<Vec<Guarded>> {
    Ok(shop.snapshot.guarded_by(id)?)
}

/// In the order of a full reindex.
pub fn indexers(shop: &Shop<'_>) -> Result<Vec<(Indexer, Option<View>)>> {
    let mut indexers = shop.snapshot.scan(&INDEXERS, "")?;
    indexers.sort_by_key(|indexer| indexer.position);
    let with_view = |indexer: Indexer| {
        let view = indexer.view_id.as_ref().map(|id| shop.snapshot.get(&VIEWS, id)).transpose()?;
        Ok((indexer, view.flatten()))
    };
    indexers.into_iter().map(with_view).collect()
}

/// Each section's collectors in their order, the quote's before those of its documents.
pub fn totals(shop: &Shop<'_>) -> Result<Vec<Vec<Total>>> {
    Ok(shop.snapshot.scan(&TOTALS, "")?.into_iter().rev().collect())
}

/// The widgets, product types, cache types or sections of customer data.
pub fn declarations(shop: &Shop<'_>, subject: Subject) -> Result<Vec<Declaration>> {
    let table = match subject {
        Subject::Widget => WIDGETS,
        Subject::ProductType => PRODUCT_TYPES,
        Subject::Cache => CACHE_TYPES,
        Subject::Section => SECTIONS,
        _ => return Ok(Vec::new()),
    };
    Ok(shop.snapshot.scan(&table, "")?)
}
