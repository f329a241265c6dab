//! Turns the declarations that each type inherits into stored plugins and their chains.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::di::{
    INTERCEPTIONS, Id, Interception, PLUGINS, PLUGINS_BY_METHOD, Plugin,
};
use magesnap_format::records::ineffective::Ineffective;

use super::chain;
use super::config::Config;
use super::hooks::Hooks;
use super::ids::StoredIds;
use super::inheritance::Inheritance;
use super::relations::{NameId, Relations};
use super::scope::DeclaredPlugin;
use crate::link::{Linked, Sources};

/// Numbers each distinct plugin, and each distinct list of them.
pub struct Plugins<'a> {
    relations: &'a Relations,
    hooks: Hooks<'a>,
    /// By the declaration, and the two classes that it has in the area: see [`Hooks::for_plugin`].
    numbers: HashMap<(Arc<DeclaredPlugin>, Option<[NameId; 2]>), Id>,
    plugins: IndexSet<Plugin>,
    interceptions: IndexMap<Vec<Id>, Interception>,
}

impl<'a> Plugins<'a> {
    pub fn new(shop: &'a Sources<'a>, relations: &'a Relations) -> Self {
        Self {
            relations,
            hooks: Hooks::new(shop),
            numbers: HashMap::default(),
            plugins: IndexSet::new(),
            interceptions: IndexMap::new(),
        }
    }

    /// The interception of every name.
    pub fn inherit(&mut self, config: &Config) -> Result<Vec<Option<Id>>> {
        let mut inheritance = Inheritance::new(self.relations, config);
        let mut by_address = HashMap::default();
        let mut ids = Vec::new();
        for name in 0..config.len() {
            let list = inheritance.plugins_on(name);
            if list.is_empty() {
                ids.push(None);
                continue;
            }
            // Most classes share their parent's list, which `inheritance` keeps alive.
            let id = match by_address.get(&list.as_ptr()) {
                Some(&id) => id,
                None => self.add_list(&list, config)?,
            };
            by_address.insert(list.as_ptr(), id);
            ids.push(Some(id));
        }
        Ok(ids)
    }

    /// Every plugin that runs for some type.
    pub fn running(&self) -> impl Iterator<Item = &Plugin> {
        self.plugins.iter().filter(|plugin| plugin.off.is_none())
    }

    /// The plugins of an interception in Magento's order, the disabled ones among them.
    pub fn listed(&self, interception: Id) -> impl Iterator<Item = &Plugin> {
        let ids = &self.interceptions[interception as usize].plugins;
        ids.iter().map(|&id| &self.plugins[id as usize])
    }

    /// The [`Hook::method`](magesnap_format::records::di::Hook::method) of each of its chains.
    pub fn methods_of(&self, interception: Id) -> impl Iterator<Item = &str> {
        self.interceptions[interception as usize].chains.iter().map(|(key, _)| key.as_str())
    }

    pub fn interceptions(&self) -> std::ops::Range<Id> {
        0..self.interceptions.len() as Id
    }

    /// Numbers a plugin of a module that is off, which no type gets.
    pub fn add_idle(&mut self, declared: &DeclaredPlugin) -> Result<Id> {
        let off = Ineffective::new(&declared.name, Ineffective::MODULE_OFF, declared.place.clone());
        let plugin = Plugin { off: Some(off), ..self.plugin(declared, None)? };
        Ok(self.plugins.insert_full(plugin).0 as Id)
    }

    pub fn write(self, interceptions: &StoredIds, out: &mut Linked) {
        let mut by_method: BTreeMap<String, Vec<Id>> = BTreeMap::new();
        for (plugin, id) in self.plugins.iter().zip(0_u32..) {
            out.put(&PLUGINS, id.to_be_bytes(), plugin);
            for method in plugin.hooks.iter().map(|hook| hook.method.to_ascii_lowercase()).unique()
            {
                by_method.entry(method).or_default().push(id);
            }
        }
        by_method.iter().for_each(|(method, ids)| out.put(&PLUGINS_BY_METHOD, method, ids));
        for (interception, id) in self.interceptions.values().zip(0_u32..) {
            out.put(&INTERCEPTIONS, interceptions.of(id).to_be_bytes(), interception);
        }
        out.count("plugins", self.running().map(|plugin| &plugin.place).unique().count());
    }

    fn add_list(&mut self, list: &[Arc<DeclaredPlugin>], config: &Config) -> Result<Id> {
        let ids: Vec<Id> = list.iter().map(|declared| self.add(declared, config)).try_collect()?;
        if let Some(id) = self.interceptions.get_index_of(&ids) {
            return Ok(id as Id);
        }
        let mut by_method: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for &id in &ids {
            let plugin = &self.plugins[id as usize];
            for hook in plugin.hooks.iter().filter(|_| plugin.off.is_none()) {
                by_method.entry(&hook.method).or_default().push((id, hook.kind));
            }
        }
        let chains = by_method.iter().map(|(&key, hooks)| (key.to_owned(), chain::steps(hooks)));
        let interception = Interception { plugins: ids.clone(), chains: chains.collect() };
        Ok(self.interceptions.insert_full(ids, interception).0 as Id)
    }

    fn add(&mut self, declared: &Arc<DeclaredPlugin>, config: &Config) -> Result<Id> {
        let name = declared.class.as_deref().and_then(|class| self.relations.find(class));
        let classes = name.map(|name| [config.real_class(name), config.built_class(name)]);
        let key = (Arc::clone(declared), classes);
        if let Some(&id) = self.numbers.get(&key) {
            return Ok(id);
        }
        let plugin = self.plugin(declared, classes)?;
        let id = self.plugins.insert_full(plugin).0 as Id;
        self.numbers.insert(key, id);
        Ok(id)
    }

    fn plugin(
        &mut self,
        declared: &DeclaredPlugin,
        classes: Option<[NameId; 2]>,
    ) -> Result<Plugin> {
        let (declared, relations) = (declared.clone(), self.relations);
        let class = declared.class.unwrap_or_default();
        let [real, built] = classes.map_or([&*class; 2], |both| both.map(|it| relations.name(it)));
        let disabled = declared.disabled.filter(|(disabled, _)| *disabled);
        Ok(Plugin {
            off: disabled
                .map(|(_, place)| Ineffective::new(&declared.name, Ineffective::DISABLED, place)),
            sorted_at: Some(declared.sorted_at).filter(|sorted_at| *sorted_at != declared.place),
            hooks: self.hooks.for_plugin(real, built)?,
            built: (built != class).then(|| built.to_owned()),
            class,
            name: declared.name,
            target: declared.target,
            area: declared.area,
            place: declared.place,
            sort_order: declared.sort_order,
            overridden: declared.overridden,
        })
    }
}
