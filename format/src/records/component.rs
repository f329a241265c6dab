//! Modules, themes, language packs and libraries.

use std::sync::OnceLock;

use minicbor::{Decode, Encode};

use super::composer::Packages;
use super::file::File;
use super::place::Place;
use crate::words::word_enum;
use crate::{Role, Table};

/// Every component: the enabled modules in load order, then the rest by kind and name.
pub const COMPONENTS: Table<Components> = Table::new(Role::SHOP, "components");

#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Components {
    #[n(0)]
    pub all: Vec<Component>,
    /// Without `app/etc/config.php` every module counts as enabled, in a computed order.
    #[n(1)]
    pub order_is_assumed: bool,
    /// Absent from a snapshot that did not record them.
    #[n(2)]
    pub packages: Option<Packages>,
    /// Made at the first lookup, after which `all` must not change.
    #[cbor(skip)]
    positions: OnceLock<foldhash::HashMap<String, usize>>,
}

impl Components {
    pub fn new(all: Vec<Component>, order_is_assumed: bool, packages: Packages) -> Self {
        Self { all, order_is_assumed, packages: Some(packages), positions: OnceLock::new() }
    }

    pub fn modules(&self) -> impl Iterator<Item = &Component> {
        self.all.iter().filter(|component| component.kind == ComponentKind::Module)
    }

    /// The modules that Magento loads, in that order.
    pub fn enabled_modules(&self) -> impl Iterator<Item = &Component> {
        self.modules().filter(|module| module.enabled)
    }

    pub fn named(&self, name: &str) -> Option<&Component> {
        // Going backwards lets the first of two namesakes stay.
        let numbered = || self.all.iter().enumerate().rev().map(|(at, it)| (it.name.clone(), at));
        self.all.get(*self.positions.get_or_init(|| numbered().collect()).get(name)?)
    }

    /// The innermost component that holds `file`.
    pub fn of_file(&self, file: &File) -> Option<&Component> {
        self.named(file.class.component.as_deref()?)
    }

    /// Whether Magento's own code is there. A lone extension proves nothing about what it lacks.
    pub fn is_whole_shop(&self) -> bool {
        self.named("magento/framework").is_some()
    }

    pub fn is_enabled(&self, name: &str) -> bool {
        self.named(name).is_some_and(|component| component.enabled)
    }

    pub fn by_folder(&self) -> ByFolder<'_> {
        ByFolder(self.all.iter().map(|component| (component.path.as_str(), component)).collect())
    }
}

/// Tells the component of a file from its path, without opening its segment.
pub struct ByFolder<'a>(foldhash::HashMap<&'a str, &'a Component>);

impl<'a> ByFolder<'a> {
    /// The innermost one.
    pub fn holding(&self, path: &str) -> Option<&'a Component> {
        let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..slash]);
        folders.chain([""]).find_map(|folder| self.0.get(folder).copied())
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Component {
    #[n(0)]
    pub kind: ComponentKind,
    /// As registered: `Magento_Catalog`, `frontend/Magento/luma`, `magento/framework`.
    #[n(1)]
    pub name: String,
    /// The folder, relative to the shop's root. It is empty for the root itself.
    #[n(2)]
    pub path: String,
    #[n(3)]
    pub registered_at: Place,
    /// Only a module can be off.
    #[n(4)]
    pub enabled: bool,
    /// An enabled module's place in the load order, from 1.
    #[n(5)]
    pub position: Option<u32>,
    /// The module's line in `app/etc/env.php` or else in `config.php`, if it has one.
    #[n(6)]
    pub switched_at: Option<Place>,
    #[n(7)]
    pub own: bool,
    #[n(8)]
    pub package: Option<String>,
    #[n(9)]
    pub version: Option<String>,
    #[n(10)]
    pub dependencies: Vec<Dependency>,
}

impl Component {
    /// The modules that `module.xml` asks to load first.
    pub fn sequence(&self) -> impl Iterator<Item = &Dependency> {
        self.dependencies.iter().filter(|dependency| dependency.kind == DependencyKind::Sequence)
    }

    /// The path in the shop of a file or folder of this component.
    pub fn join(&self, inner: &str) -> String {
        if self.path.is_empty() { inner.to_owned() } else { format!("{}/{inner}", self.path) }
    }
}

word_enum! {
    ComponentKind {
        0 Module = "module",
        1 Theme = "theme",
        2 Language = "language",
        3 Library = "library",
        4 Setup = "setup",
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Dependency {
    /// The other component's name.
    #[n(0)]
    pub on: String,
    #[n(1)]
    pub kind: DependencyKind,
    #[n(2)]
    pub place: Place,
}

word_enum! {
    DependencyKind {
        /// `sequence` in `module.xml`.
        0 Sequence = "sequence",
        /// `require` in `composer.json`.
        1 Require = "require",
        /// `suggest` in `composer.json`.
        2 Suggest = "suggest",
    }
}
