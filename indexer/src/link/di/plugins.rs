//! Inherits and sorts plugins, as `Interception\PluginListGenerator::inheritPlugins` does.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::di::{
    INTERCEPTIONS, Id, Interception, PLUGINS, PLUGINS_BY_METHOD, Plugin,
};
use magesnap_format::records::loser::Loser;

use super::chain;
use super::config::Config;
use super::hooks::Hooks;
use super::relations::{MAX_DEPTH, Name, Relations};
use super::scope::Declared;
use crate::link::{Linked, Shop};

pub type PluginList = Rc<[Rc<Declared>]>;

/// Numbers each distinct plugin, and each distinct list of them.
pub struct Plugins<'a> {
    relations: &'a Relations,
    hooks: Hooks<'a>,
    /// By the declaration, and the two classes that it has in the area: see [`Hooks::of`].
    numbers: HashMap<(Rc<Declared>, Option<[Name; 2]>), Id>,
    plugins: IndexSet<Plugin>,
    interceptions: IndexMap<Vec<Id>, Interception>,
}

impl<'a> Plugins<'a> {
    pub fn new(shop: &'a Shop<'a>, relations: &'a Relations) -> Self {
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
            let list = inheritance.of(name, 0);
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
    pub fn of(&self, interception: Id) -> impl Iterator<Item = &Plugin> {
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

    /// Numbers a plugin that no type gets.
    pub fn add_idle(&mut self, declared: &Declared, reason: &str) -> Result<Id> {
        let off = Loser::new(&declared.name, reason, declared.place.clone());
        let plugin = Plugin { off: Some(off), ..self.plugin(declared, None)? };
        Ok(self.plugins.insert_full(plugin).0 as Id)
    }

    pub fn write(self, out: &mut Linked) {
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
            out.put(&INTERCEPTIONS, id.to_be_bytes(), interception);
        }
        out.count("plugins", self.running().map(|plugin| &plugin.place).unique().count());
    }

    fn add_list(&mut self, list: &[Rc<Declared>], config: &Config) -> Result<Id> {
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

    fn add(&mut self, declared: &Rc<Declared>, config: &Config) -> Result<Id> {
        let name = declared.class.as_deref().and_then(|class| self.relations.find(class));
        let classes = name.map(|name| [config.real_class(name), config.built_class(name)]);
        let key = (Rc::clone(declared), classes);
        if let Some(&id) = self.numbers.get(&key) {
            return Ok(id);
        }
        let plugin = self.plugin(declared, classes)?;
        let id = self.plugins.insert_full(plugin).0 as Id;
        self.numbers.insert(key, id);
        Ok(id)
    }

    fn plugin(&mut self, declared: &Declared, classes: Option<[Name; 2]>) -> Result<Plugin> {
        let Declared {
            name,
            class,
            target,
            area,
            place,
            sort_order,
            sorted_at,
            disabled,
            overridden,
        } = declared.clone();
        let (class, relations) = (class.unwrap_or_default(), self.relations);
        let [real, built] = classes.map_or([&*class; 2], |both| both.map(|it| relations.name(it)));
        let disabled = disabled.filter(|(disabled, _)| *disabled);
        Ok(Plugin {
            off: disabled.map(|(_, place)| Loser::new(&name, Loser::DISABLED, place)),
            sorted_at: Some(sorted_at).filter(|sorted_at| *sorted_at != place),
            hooks: self.hooks.of(real, built)?,
            built: (built != class).then(|| built.to_owned()),
            class,
            name,
            target,
            area,
            place,
            sort_order,
            overridden,
        })
    }
}

/// The sorted plugins of each name in one area, the disabled ones among them.
struct Inheritance<'a> {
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
    fn new(relations: &'a Relations, config: &'a Config) -> Self {
        let (done, empty) = (vec![None; config.len()], PluginList::default());
        let mut inheritance = Self { relations, config, done, drops_disabled: true, empty };
        for &name in &config.virtual_types {
            inheritance.of(name, 0);
        }
        Self { drops_disabled: false, ..inheritance }
    }

    fn of(&mut self, name: Name, depth: u32) -> PluginList {
        if self.done[name].is_some() || depth > MAX_DEPTH {
            return Rc::clone(self.done[name].as_ref().unwrap_or(&self.empty));
        }
        self.done[name] = Some(Rc::clone(&self.empty));
        let real_class = self.config.base(name).map(|_| self.config.real_class(name));
        let relations = self.relations;
        let sources =
            if real_class.is_some() { real_class.as_slice() } else { relations.parents(name) };
        let inherited = sources.iter().map(|&source| self.of(source, depth + 1));
        let inherited = inherited.filter(|list| !list.is_empty()).collect_vec();
        let own = self.config.own(name).map(|own| &own.plugins).filter(|own| !own.is_empty());
        let list = match (inherited.as_slice(), own) {
            ([], None) => Rc::clone(&self.empty),
            ([only], None) => Rc::clone(only),
            _ => {
                let mut all =
                    inherited.iter().chain(own).fold(Vec::new(), |all, list| overlay(&all, list));
                all.retain(|plugin| plugin.class.is_some());
                all.sort_by_key(|plugin| plugin.sort_order);
                all.into()
            }
        };
        self.done[name] = Some(Rc::clone(&list));
        if self.drops_disabled && list.iter().any(|plugin| plugin.is_disabled()) {
            return list.iter().filter(|plugin| !plugin.is_disabled()).cloned().collect();
        }
        list
    }
}

/// PHP's `array_replace_recursive`: a plugin of a known name keeps its position.
pub fn overlay(earlier: &[Rc<Declared>], later: &[Rc<Declared>]) -> Vec<Rc<Declared>> {
    let mut all = earlier.to_vec();
    for plugin in later {
        match all[..earlier.len()].iter_mut().find(|known| known.name == plugin.name) {
            Some(known) if Rc::ptr_eq(known, plugin) => {}
            Some(known) => *known = Rc::new(known.overlaid(plugin)),
            None => all.push(Rc::clone(plugin)),
        }
    }
    all
}
