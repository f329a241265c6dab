//! Tells from its path how far the names in a file give its secrets away.

use magesnap_format::records::file::Language;
use magesnap_format::records::script::CONFIG_FILE;

use super::tags;

/// Languages without a row of tags, in which a value without quotes is no literal.
#[rustfmt::skip]
const CODE: &[&str] = &[
    "astro", "c", "cpp", "dart", "gql", "graphql", "h", "inc", "js", "kt", "lua", "pl",
    "sass", "scala", "scss", "swift", "twig", "vcl",
];
/// What Composer fills, with packages or with the files of `magento2-base`.
const INSTALLED: [&str; 5] = ["vendor/", "lib/internal/", "lib/web/", "setup/", "dev/tests/"];
/// Where Magento looks for the files of a component that are no classes.
const COMPONENT_FOLDERS: [&str; 7] =
    ["etc", "layout", "page_layout", "templates", "ui_component", "view", "web"];

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// JSON, YAML, INI, shell scripts and the like, in which a value needs no quotes.
    Settings,
    /// Only a string can be a secret.
    Code,
    /// Code that Magento loads. Most strings under a secret's name are there paths of settings,
    /// columns and fields, on which answers rest, so the value must look like a secret too.
    Component,
    /// Markdown, in which a sentence may follow a name.
    Prose,
}

impl Dialect {
    /// Nothing for a file in which only the shape of a secret counts.
    pub fn of(path: &str, language: Language) -> Option<Self> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_test_setup = name.starts_with("phpunit")
            || folder.starts_with("dev/tests/")
                && folder.matches('/').count() == 3
                && (folder.ends_with("/etc") || folder.ends_with("/config"));
        let is_loaded = || match language {
            Language::Php => name.starts_with(char::is_uppercase),
            Language::Template => true,
            _ => name == CONFIG_FILE || folder.split('/').any(|it| COMPONENT_FOLDERS.contains(&it)),
        };
        match language {
            Language::Source | Language::Text if is_code(path) => Some(Self::Code),
            Language::Source | Language::Text => Some(Self::Settings),
            _ if path.starts_with("vendor/") || path.ends_with("app/etc/config.php") => None,
            _ if is_installed(path) && !is_test_setup => None,
            Language::Markdown => Some(Self::Prose),
            Language::Php
            | Language::Template
            | Language::Xml
            | Language::JavaScript
            | Language::Html => Some(if is_loaded() { Self::Component } else { Self::Code }),
            _ => None,
        }
    }
}

pub fn is_installed(path: &str) -> bool {
    INSTALLED.iter().any(|folder| path.starts_with(folder))
}

/// Whether a file that Magento does not read is code.
pub fn is_code(path: &str) -> bool {
    tags::has_grammar(path) || path.rsplit_once('.').is_some_and(|(_, it)| CODE.contains(&it))
}
