//! What is declared for each name in one area, before any inheritance.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::di::{Redirect, Setup};
use magesnap_format::records::place::Place;

use super::relations::{MAX_DEPTH, NameId, Relations};
use super::scope::DeclaredPlugin;

/// The number of a list of arguments. The default is the empty list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct List(pub usize);

pub type PluginList = Arc<[Arc<DeclaredPlugin>]>;

#[derive(Clone)]
pub struct Config {
    own: Vec<Option<Arc<Own>>>,
    /// In the order of their declarations.
    pub virtual_types: Vec<NameId>,
}

#[derive(Clone, Default)]
pub struct Own {
    pub preference: Option<(NameId, Redirect)>,
    pub base: Option<(NameId, Redirect)>,
    pub not_shared: Option<Place>,
    /// Whether it has a `<type>` or a `<virtualType>`, with or without arguments.
    pub is_typed: bool,
    pub arguments: List,
    pub plugins: PluginList,
}

impl Config {
    pub fn new(relations: &Relations) -> Self {
        Self { own: vec![None; relations.len()], virtual_types: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.own.len()
    }

    pub fn own(&self, name: NameId) -> Option<&Own> {
        self.own[name].as_deref()
    }

    pub fn preference(&self, name: NameId) -> Option<NameId> {
        Some(self.own(name)?.preference.as_ref()?.0)
    }

    pub fn base(&self, name: NameId) -> Option<NameId> {
        Some(self.own(name)?.base.as_ref()?.0)
    }

    /// Where the virtual types end. In a cycle that is any of its members.
    pub fn real_class(&self, name: NameId) -> NameId {
        let bases = std::iter::successors(Some(name), |&name| self.base(name));
        bases.take(MAX_DEPTH as usize + 1).last().unwrap_or(name)
    }

    /// Whether more than [`MAX_DEPTH`] virtual types lead from it to its class.
    pub fn has_too_many_bases(&self, name: NameId) -> bool {
        let bases = || std::iter::successors(self.base(name), |&name| self.base(name));
        let limit = MAX_DEPTH as usize;
        bases().nth(limit).is_some() && bases().take(limit + 1).all_unique()
    }

    /// Where the preferences end, and after them the virtual types.
    pub fn built_class(&self, name: NameId) -> NameId {
        let preferred = std::iter::successors(Some(name), |&name| self.preference(name));
        self.real_class(preferred.take(MAX_DEPTH as usize).last().unwrap_or(name))
    }

    /// The part of a name's setup that is not inherited.
    pub fn own_setup(&self, name: NameId) -> Setup {
        let Some(own) = self.own(name) else { return Setup::default() };
        Setup {
            preference: own.preference.clone().map(|(_, redirect)| redirect),
            base: own.base.clone().map(|(_, redirect)| redirect),
            not_shared: own.not_shared.clone(),
            ..Setup::default()
        }
    }

    pub fn own_mut(&mut self, name: NameId) -> &mut Own {
        Arc::make_mut(self.own[name].get_or_insert_default())
    }
}
