//! Inherits constructor arguments, as `ObjectManager\Config\Config::_collectConfiguration` does.

use foldhash::HashMap;
use magesnap_format::records::di::{ARGUMENTS, Argument, Id, Value};
use magesnap_format::records::ineffective::Ineffective;

use super::config::{Config, List};
use super::ids::StoredIds;
use super::relations::{MAX_DEPTH, NameId, Relations};
use crate::link::Linked;
use crate::link::numbers::php_int;
use crate::link::release::DiRules;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    /// PHP's `array_replace`: an argument replaces its namesake whole.
    Replace,
    /// PHP's `array_replace_recursive`: arrays are merged item by item.
    Merge,
    Sort,
}

/// Holds every argument and list once. Most types are alike in all areas, and most classes just
/// take their parent's list, so each operation on two lists is done only once.
pub struct Arguments<'a> {
    relations: &'a Relations,
    release: &'a DiRules,
    arguments: Vec<Argument>,
    lists: Vec<Vec<Id>>,
    results: HashMap<(Operation, List, List), List>,
    is_used: Vec<bool>,
}

impl<'a> Arguments<'a> {
    pub fn new(relations: &'a Relations, release: &'a DiRules) -> Self {
        let (arguments, is_used) = Default::default();
        let (lists, results) = (vec![Vec::new()], HashMap::default());
        Self { relations, release, arguments, lists, results, is_used }
    }

    /// Lays a later scope's arguments for a type over the earlier ones. Arrays do not merge here.
    pub fn extend<'b>(&mut self, earlier: List, later: impl Iterator<Item = &'b Argument>) -> List {
        let ids = later.map(|argument| self.add(argument.clone())).collect();
        let later = self.add_list(ids);
        self.apply(Operation::Replace, earlier, later)
    }

    /// The arguments of every name.
    pub fn inherit(&mut self, config: &Config) -> Vec<List> {
        let mut collected = vec![None; self.relations.len()];
        let of_name = |name| {
            let list = self.collect(name, config, &mut collected, 0);
            self.lists[list.0].iter().for_each(|&id| self.is_used[id as usize] = true);
            list
        };
        (0..config.len()).map(of_name).collect()
    }

    pub fn ids(&self, list: List) -> &[Id] {
        &self.lists[list.0]
    }

    pub fn write(self, out: &mut Linked) -> StoredIds {
        let mut ids = StoredIds::default();
        for (argument, number) in self.arguments.iter().zip(0_u32..) {
            if self.is_used[number as usize] {
                let id = ids.assign(number, argument.owner.as_deref().unwrap_or_default());
                out.put(&ARGUMENTS, id.to_be_bytes(), argument);
            }
        }
        ids
    }

    fn collect(
        &mut self,
        name: NameId,
        config: &Config,
        done: &mut [Option<List>],
        depth: u32,
    ) -> List {
        if done[name].is_some() || depth > 2 * MAX_DEPTH {
            return done[name].unwrap_or_default();
        }
        done[name] = Some(List::default());
        let base = config.base(name).filter(|_| !config.has_too_many_bases(name));
        let sources = if base.is_some() { base.as_slice() } else { self.relations.parents(name) };
        let mut list = List::default();
        for &source in sources {
            let inherited = self.collect(source, config, done, depth + 1);
            if inherited != List::default() {
                list = self.apply(Operation::Replace, list, inherited);
                list = self.sorted(list);
            }
        }
        if let Some(own) = config.own(name).filter(|own| own.is_typed) {
            let has_inherited = list != List::default();
            list = self.apply(Operation::Merge, list, own.arguments);
            list = if has_inherited { self.sorted(list) } else { list };
        }
        done[name] = Some(list);
        list
    }

    fn sorted(&mut self, list: List) -> List {
        if self.release.uses_sort_items { self.apply(Operation::Sort, list, list) } else { list }
    }

    fn apply(&mut self, operation: Operation, earlier: List, later: List) -> List {
        if earlier == List::default() || later == List::default() {
            return if earlier == List::default() { later } else { earlier };
        }
        if let Some(&result) = self.results.get(&(operation, earlier, later)) {
            return result;
        }
        let ids = match operation {
            Operation::Replace => self.combine(earlier, later, replaced),
            Operation::Merge => self.combine(earlier, later, merged),
            Operation::Sort => self.sort(earlier),
        };
        let result = if ids == self.lists[earlier.0] { earlier } else { self.add_list(ids) };
        self.results.insert((operation, earlier, later), result);
        result
    }

    fn combine(
        &mut self,
        earlier: List,
        later: List,
        join: fn(&Argument, &Argument) -> Argument,
    ) -> Vec<Id> {
        let mut ids = self.lists[earlier.0].clone();
        for id in self.lists[later.0].clone() {
            match ids.iter().position(|&known| self.get(known).name == self.get(id).name) {
                Some(at) if ids[at] == id => {}
                Some(at) => ids[at] = self.add(join(self.get(ids[at]), self.get(id))),
                None => ids.push(id),
            }
        }
        ids
    }

    /// Mirrors `ObjectManager\Helper\SortItems`. The very last item of all decides whether it sorts
    /// the items of every array, and then it drops the arguments that have no items.
    fn sort(&mut self, list: List) -> Vec<Id> {
        let mut ids = self.lists[list.0].clone();
        let items = |id| items(self.get(id)).unwrap_or_default();
        let last_item = ids.iter().rev().find_map(|&id| items(id).pop());
        if last_item.as_ref().and_then(sort_order).is_none() {
            ids.sort_by_cached_key(|&id| sort_order(self.get(id)).unwrap_or(0));
            return ids;
        }
        let lowest = |id| items(id).iter().map(|item| sort_order(item).unwrap_or(0)).min();
        ids.retain(|&id| lowest(id).is_some());
        ids.sort_by_cached_key(|&id| lowest(id));
        for id in &mut ids {
            let mut argument = self.get(*id).clone();
            if let Value::Array(items) = &mut argument.value {
                items.sort_by_cached_key(|item| sort_order(item).unwrap_or(0));
            }
            if argument != *self.get(*id) {
                *id = self.add(argument);
            }
        }
        ids
    }

    fn get(&self, id: Id) -> &Argument {
        &self.arguments[id as usize]
    }

    fn add(&mut self, argument: Argument) -> Id {
        self.arguments.push(argument);
        self.is_used.push(false);
        self.arguments.len() as Id - 1
    }

    fn add_list(&mut self, ids: Vec<Id>) -> List {
        if ids.is_empty() {
            return List::default();
        }
        self.lists.push(ids);
        List(self.lists.len() - 1)
    }
}

fn replaced(earlier: &Argument, later: &Argument) -> Argument {
    let mut argument = later.clone();
    let lost =
        Ineffective::new(earlier.value.summary(), Ineffective::OVERRIDDEN, earlier.place.clone());
    let lost = (earlier.value != later.value).then_some(lost);
    argument.overridden.splice(..0, earlier.overridden.iter().cloned().chain(lost));
    argument
}

fn merged(earlier: &Argument, later: &Argument) -> Argument {
    if let Value::Object { shared: was_shared, sort_order: old_order, .. } = &earlier.value
        && let Value::Object { instance, shared, sort_order } = later.value.clone()
    {
        let (shared, sort_order) = (shared.or(*was_shared), sort_order.or(old_order.clone()));
        return Argument {
            value: Value::Object { instance, shared, sort_order },
            ..replaced(earlier, later)
        };
    }
    let are_parameters =
        [earlier, later].iter().all(|a| matches!(a.value, Value::InitParameter(_)));
    let both = items(earlier).zip(items(later)).filter(|_| !are_parameters);
    let Some((mut all, later_items)) = both else { return replaced(earlier, later) };
    let mut positions: HashMap<_, _> = all.iter().map(|item| item.name.clone()).zip(0..).collect();
    for item in later_items {
        match positions.remove(&item.name) {
            Some(at) => all[at] = merged(&all[at], &item),
            None => all.push(item),
        }
    }
    let overridden = [&earlier.overridden[..], &later.overridden].concat();
    Argument {
        overridden,
        owner: later.owner.clone(),
        ..Argument::new(&later.name, Value::Array(all), &later.place)
    }
}

/// The entries of the PHP array that holds the value, as one holds an object too.
fn items(argument: &Argument) -> Option<Vec<Argument>> {
    let entry = |name, value| Argument::new(name, value, &argument.place);
    match argument.value.clone() {
        Value::Array(items) => Some(items),
        Value::InitParameter(name) => Some(vec![entry("argument", *name)]),
        Value::Object { instance, shared, sort_order } => {
            let sort_order = sort_order.map(|order| entry("sortOrder", Value::Text(order)));
            let shared = shared.map(|shared| entry("shared", Value::Bool(shared)));
            let instance = entry("instance", Value::Text(instance));
            Some([instance].into_iter().chain(sort_order).chain(shared).collect())
        }
        _ => None,
    }
}

/// `(int) $value['sortOrder']`, if that is set.
fn sort_order(argument: &Argument) -> Option<i64> {
    match &argument.value {
        Value::Object { sort_order, .. } => sort_order.as_deref().map(php_int),
        Value::Array(items) => match &items.iter().find(|item| item.name == "sortOrder")?.value {
            Value::Null => None,
            Value::Number(text) | Value::Text(text) => Some(php_int(text)),
            Value::Bool(false) => Some(0),
            _ => Some(1),
        },
        _ => None,
    }
}
