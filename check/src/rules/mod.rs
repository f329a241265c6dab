//! Every rule, by subject. A new one is one file, and a line in its subject's list.

mod data;
mod di;
mod entry_points;
mod modules;
mod php;
mod scripts;
mod storefront;
mod unread;
mod xml;

pub(crate) use self::xml::xsd_violation::drop_repeats;
use crate::rule::Rule;

/// The rules under one heading of the manual.
pub struct Subject {
    pub title: &'static str,
    pub rules: &'static [Rule],
}

pub const SUBJECTS: &[Subject] = &[
    Subject { title: "What was not read", rules: unread::RULES },
    Subject { title: "Modules", rules: modules::RULES },
    Subject { title: "Any configuration file", rules: xml::RULES },
    Subject { title: "PHP", rules: php::RULES },
    Subject { title: "Dependency injection", rules: di::RULES },
    Subject { title: "Entry points", rules: entry_points::RULES },
    Subject { title: "Tables and settings", rules: data::RULES },
    Subject { title: "Storefront", rules: storefront::RULES },
    Subject { title: "Scripts, translations and emails", rules: scripts::RULES },
];

pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    SUBJECTS.iter().flat_map(|subject| subject.rules)
}

pub fn rule_named(id: &str) -> Option<&'static Rule> {
    all_rules().find(|rule| rule.id == id)
}

pub(crate) fn is_about_di(id: &str) -> bool {
    di::RULES.iter().any(|rule| rule.id == id)
}
