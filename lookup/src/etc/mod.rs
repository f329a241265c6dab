//! The kinds of XML file under `etc/`: how each is merged, and which of its values name something.
//!
//! A new kind is one row of [`CONFIG_TYPES`]. If it is [`listed`], the row
//! alone gives its merge, its `find_config` type, its references and its missing classes.

mod data;
mod listed;
mod wiring;

use magesnap_format::records::component::{Component, Components};
use magesnap_format::records::file::{Area, File};

pub use self::data::*;
pub use self::listed::*;
pub use self::wiring::*;
use crate::IdKind;

pub const APP_ETC: &str = "app/etc/";

#[rustfmt::skip]
pub const CONFIG_TYPES: &[ConfigType] = &[
    MODULE, DI, EVENTS, ROUTES, WEBAPI, WEBAPI_ASYNC, ACL, MENU, CRONTAB, CRON_GROUPS,
    COMMUNICATION, QUEUE, QUEUE_CONSUMER, QUEUE_PUBLISHER, QUEUE_TOPOLOGY,
    CONFIG, SYSTEM, DB_SCHEMA, INDEXER, MVIEW, FIELDSET, EXTENSION_ATTRIBUTES, SALES,
    CACHE, EMAIL_TEMPLATES, PRODUCT_TYPES, SECTIONS, WIDGET, CSP_WHITELIST, IMPORT, PDF,
];

/// How Magento finds and merges one kind of file, and what its values stand for.
#[derive(Debug, Clone, Copy)]
pub struct ConfigType {
    /// The path below `etc/`, or below `etc/<area>/`.
    pub file: &'static str,
    /// The `$_idAttributes` of its reader: regular expressions for whole paths. The first that
    /// matches counts, and an element that none matches is identified by its name alone.
    pub ids: &'static [(&'static str, Id<'static>)],
    pub values: &'static [NamedValue],
    /// What a module's file declares, as a [`Selector`] and a noun.
    pub nouns: &'static [(&'static str, &'static str)],
    pub type_attribute: Option<&'static str>,
    pub has_areas: bool,
    pub in_themes: bool,
    pub app_etc: Option<AppEtc>,
    is_listed: bool,
}

/// What tells an element from its siblings of the same name.
#[derive(Debug, Clone, Copy)]
pub enum Id<'a> {
    /// An attribute. If it is missing, empty or `0`, any sibling of the same name matches.
    One(&'a str),
    /// Several attributes, or Magento's list of one. An element that lacks one is never matched.
    All(&'a [&'a str]),
    /// The element is always added, as in `Menu\Config\Menu\Dom`.
    Never,
}

/// Where the file in `app/etc` comes among those of the modules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AppEtc {
    First,
    Last,
    /// In a merge of its own.
    Apart,
}

/// An attribute or a text that is the name of something.
#[derive(Debug, Clone, Copy)]
pub struct NamedValue {
    pub at: Selector,
    pub kind: Names,
    /// Whether it gives the thing its name, as opposed to referring to it.
    pub declares: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Names {
    /// Or a virtual type. `[]` or `::method` may follow it.
    Class,
    /// Of the class that the same element, or else its parent, names.
    Method,
    Module,
    Id(IdKind),
}

/// The last tags of a path, as in `route/service@class`. Without `@` it is the element's text.
#[derive(Debug, Clone, Copy)]
pub struct Selector(pub &'static str);

impl Selector {
    pub fn attribute(self) -> Option<&'static str> {
        self.0.split_once('@').map(|(_, attribute)| attribute)
    }

    /// `elements` are the tags from the root down.
    pub fn fits(self, elements: &[&str]) -> bool {
        let mut elements = elements.iter().rev();
        let path = self.0.split('@').next().unwrap_or_default();
        path.rsplit('/').all(|tag| elements.next() == Some(&tag))
    }
}

/// The kinds that have no reader of their own.
pub fn listed() -> impl Iterator<Item = &'static ConfigType> {
    CONFIG_TYPES.iter().filter(|config| config.is_listed)
}

pub fn config_type(file_name: &str) -> Option<&'static ConfigType> {
    CONFIG_TYPES.iter().find(|config| config.file == file_name)
}

/// What an attribute of the last of `elements` names, or without one its text.
pub fn named_value(
    file_name: &str,
    elements: &[&str],
    attribute: Option<&str>,
) -> Option<&'static NamedValue> {
    let mut values = config_type(file_name)?.values.iter();
    values.find(|value| value.at.attribute() == attribute && value.at.fits(elements))
}

impl ConfigType {
    pub const fn new(file: &'static str, ids: &'static [(&'static str, Id<'static>)]) -> Self {
        let (has_areas, in_themes, is_listed) = (false, false, false);
        let (values, nouns, type_attribute, app_etc) = (&[], &[], None, None);
        Self { file, ids, values, nouns, type_attribute, has_areas, in_themes, app_etc, is_listed }
    }

    const fn naming(self, values: &'static [NamedValue]) -> Self {
        Self { values, ..self }
    }

    const fn with_nouns(self, nouns: &'static [(&'static str, &'static str)]) -> Self {
        Self { nouns, ..self }
    }

    /// An element whose value of `attribute` changes is replaced whole. Only the readers that
    /// override `_createConfigMerger` have one.
    pub const fn with_type_attribute(self, attribute: &'static str) -> Self {
        Self { type_attribute: Some(attribute), ..self }
    }

    const fn with_areas(self) -> Self {
        Self { has_areas: true, ..self }
    }

    /// A theme may have the file in its `etc/` too.
    const fn with_themes(self) -> Self {
        Self { in_themes: true, ..self }
    }

    const fn with_app_etc(self, position: AppEtc) -> Self {
        Self { app_etc: Some(position), ..self }
    }

    /// It has no reader of its own here: its merged elements are listed by their ids.
    const fn listed(self) -> Self {
        Self { is_listed: true, ..self }
    }

    /// The file's name without `.xml`.
    pub fn name(&self) -> &'static str {
        self.file.trim_end_matches(".xml")
    }

    /// Where the files of `area` may lie, in the order of the merge.
    pub fn paths(&self, components: &Components, area: Area) -> Vec<String> {
        let in_app_etc = |position| {
            let counts = area == Area::Global && self.app_etc == Some(position);
            counts.then(|| format!("{APP_ETC}{}", self.file))
        };
        let in_modules = components.enabled_modules().filter_map(|it| self.path_in(it, area));
        in_app_etc(AppEtc::First)
            .into_iter()
            .chain(in_modules)
            .chain(in_app_etc(AppEtc::Last))
            .collect()
    }

    pub fn path_in(&self, module: &Component, area: Area) -> Option<String> {
        match area {
            Area::Global => Some(module.join(&format!("etc/{}", self.file))),
            _ => self.has_areas.then(|| module.join(&format!("etc/{area}/{}", self.file))),
        }
    }

    /// Whether the merge may read `file`.
    pub fn reads(&self, file: &File) -> bool {
        let Some(folder) = file.path.strip_suffix(self.file) else { return false };
        let above_area = folder.strip_suffix('/').and_then(|folder| folder.rsplit_once('/'));
        folder.ends_with("etc/")
            || self.has_areas && above_area.is_some_and(|(above, _)| above.ends_with("etc"))
            || self.app_etc.is_some() && folder.starts_with(APP_ETC)
    }
}

const fn value(kind: Names, at: &'static str) -> NamedValue {
    NamedValue { at: Selector(at), kind, declares: false }
}

const fn class(at: &'static str) -> NamedValue {
    value(Names::Class, at)
}

const fn method(at: &'static str) -> NamedValue {
    value(Names::Method, at)
}

const fn module(at: &'static str) -> NamedValue {
    value(Names::Module, at)
}

const fn id(kind: IdKind, at: &'static str) -> NamedValue {
    value(Names::Id(kind), at)
}

const fn declares(value: NamedValue) -> NamedValue {
    NamedValue { declares: true, ..value }
}
