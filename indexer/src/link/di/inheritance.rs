//! Inherits and sorts plugins, as `Interception\PluginListGenerator::inheritPlugins` does.

use std::sync::Arc;

use itertools::Itertools;

use super::config::{Config, PluginList};
use super::relations::{MAX_DEPTH, NameId, Relations};
use super::scope::DeclaredPlugin;

/// The sorted plugins of each name in one area, the disabled ones among them.
pub struct Inheritance<'a> {
    relations: &'a Relations,
    config: &'a Config,
    done: Vec<Option<PluginList>>,
    /// Magento hands a list that it has just made to the subclass without its disabled plugins, and
    /// a remembered list with them. So the order in which it meets classes can matter. It starts
    /// with the virtual types; after that the order is open, and ancestors are taken to come first.
    drops_disabled: bool,
    empty: PluginList,
}

impl<'a> Inheritance<'a> {
    pub fn new(relations: &'a Relations, config: &'a Config) -> Self {
        let (done, empty) = (vec![None; config.len()], PluginList::default());
        let mut inheritance = Self { relations, config, done, drops_disabled: true, empty };
        for &name in &config.virtual_types {
            inheritance.plugins_on(name);
        }
        Self { drops_disabled: false, ..inheritance }
    }

    pub fn plugins_on(&mut self, name: NameId) -> PluginList {
        self.inherit(name, 0)
    }

    fn inherit(&mut self, name: NameId, depth: u32) -> PluginList {
        if self.done[name].is_some() || depth > 2 * MAX_DEPTH {
            return Arc::clone(self.done[name].as_ref().unwrap_or(&self.empty));
        }
        self.done[name] = Some(Arc::clone(&self.empty));
        let real_class = self.config.base(name).map(|_| self.config.real_class(name));
        let relations = self.relations;
        let sources =
            if real_class.is_some() { real_class.as_slice() } else { relations.parents(name) };
        let inherited = sources.iter().map(|&source| self.inherit(source, depth + 1));
        let inherited = inherited.filter(|list| !list.is_empty()).collect_vec();
        let own = self.config.own(name).map(|own| &own.plugins).filter(|own| !own.is_empty());
        let list = match (inherited.as_slice(), own) {
            ([], None) => Arc::clone(&self.empty),
            ([only], None) => Arc::clone(only),
            _ => {
                let mut all =
                    inherited.iter().chain(own).fold(Vec::new(), |all, list| overlay(&all, list));
                all.retain(|plugin| plugin.class.is_some());
                all.sort_by_key(|plugin| plugin.sort_order);
                all.into()
            }
        };
        self.done[name] = Some(Arc::clone(&list));
        if self.drops_disabled && list.iter().any(|plugin| plugin.is_disabled()) {
            return list.iter().filter(|plugin| !plugin.is_disabled()).cloned().collect();
        }
        list
    }
}

/// PHP's `array_replace_recursive`: a plugin of a known name keeps its position.
pub fn overlay(
    earlier: &[Arc<DeclaredPlugin>],
    later: &[Arc<DeclaredPlugin>],
) -> Vec<Arc<DeclaredPlugin>> {
    let mut all = earlier.to_vec();
    for plugin in later {
        match all[..earlier.len()].iter_mut().find(|known| known.name == plugin.name) {
            Some(known) if Arc::ptr_eq(known, plugin) => {}
            Some(known) => *known = Arc::new(known.overlaid(plugin)),
            None => all.push(Arc::clone(plugin)),
        }
    }
    all
}
