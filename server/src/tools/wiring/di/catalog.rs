//! All of `di.xml` as flat lists, for the questions that do not start from a class.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::di::{DECLARATIONS, Mention, MentionKind, PLUGINS, Plugin};

use super::di;
use magesnap_analysis::{Result, Shop};

pub struct AllPlugins(pub Vec<Plugin>);

/// Each use of a name other than as a plugin, with that name.
pub struct AllMentions(pub Vec<(String, Mention)>);

pub fn plugins(shop: &Shop<'_>) -> Result<Arc<AllPlugins>> {
    shop.cached(|| Ok(AllPlugins(distinct(shop.snapshot.scan(&PLUGINS, "")?))))
}

/// One for each declaration. A plugin that only a subtype or an area switches off counts as on.
pub fn distinct(mut plugins: Vec<Plugin>) -> Vec<Plugin> {
    plugins.sort_by_key(|plugin| plugin.off.is_some());
    plugins.into_iter().unique_by(|plugin| (plugin.place.clone(), plugin.name.clone())).collect()
}

pub fn mentions(shop: &Shop<'_>) -> Result<Arc<AllMentions>> {
    shop.cached(|| {
        let mut all = Vec::new();
        for name in shop.snapshot.keys(&DECLARATIONS)? {
            let mentions = di(shop).declarations(name)?.mentions.into_iter();
            let mentions = mentions.filter(|mention| mention.kind != MentionKind::Plugin);
            all.extend(mentions.map(|mention| (name.to_owned(), mention)));
        }
        Ok(AllMentions(all))
    })
}
