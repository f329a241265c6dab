//! What a file's path says about it: its component, role and area, and whose code it is.

use foldhash::HashMap;
use magesnap_format::records::component::{Component, ComponentKind, Components};
use magesnap_format::records::file::{Area, FileClass, FileKind, Language, Skipped, WHITELIST};
use rayon::iter::Either;
use rayon::prelude::*;

use super::composer::{Composer, package_folder};
use super::listing::{Listed, Listing};
use super::patterns::Patterns;
use super::rules::{Rules, is_settings};
use super::secrets::STOCK_ETC_SCRIPTS;
use super::{SourceFile, ancestors, inside, split};
use crate::scan::is_patch;

const COMPONENT_FOLDERS: [&str; 4] = ["app/code", "app/design", "app/i18n", "vendor"];
/// A larger file that is no code is data. A dependency has less room than the team.
const MAX_OWN_TEXT: u64 = 1 << 20;
const MAX_DEPENDENCY_TEXT: u64 = 128 << 10;
const PROSE_ENDINGS: [&str; 5] = ["txt", "rst", "adoc", "asciidoc", "markdown"];

/// Tells the shop's own code from Magento's and from that of other packages.
pub struct Ownership<'a> {
    composer: &'a Composer,
    local_packages: Vec<String>,
    chosen: Patterns,
    /// Whether the patterns list the team's components, and not only exceptions.
    is_listed: bool,
    /// A whole shop, as opposed to the repository of an extension.
    pub is_shop: bool,
}

impl<'a> Ownership<'a> {
    pub fn new(listing: &Listing, composer: &'a Composer, own: &[String]) -> Self {
        let mut chosen = Patterns::default();
        own.iter().for_each(|pattern| chosen.add("the options", pattern));
        let is_shop =
            ["app/etc", "app/code"].iter().any(|folder| !listing.under(folder).is_empty());
        Self {
            composer,
            local_packages: listing.local_packages.iter().map(|(link, _)| link.clone()).collect(),
            chosen,
            is_listed: own.iter().any(|pattern| !pattern.starts_with('!')),
            is_shop,
        }
    }

    pub fn owns(&self, file: &str) -> bool {
        let mut places = ancestors(file).filter(|place| !place.is_empty());
        let holds_components = |folder| inside(file, folder).is_some();
        if let Some(nearest) = places.find_map(|it| self.chosen.last_match(it, it != file)) {
            !nearest.is_negated
        } else if self.is_listed && COMPONENT_FOLDERS.into_iter().any(holds_components) {
            false
        } else if file.starts_with("vendor/") {
            self.local_packages.iter().any(|folder| inside(file, folder).is_some())
                || self.composer.package_of(file).is_some_and(|package| package.is_local())
        } else {
            !self.is_shop || !is_stock(file)
        }
    }
}

/// Whether Magento puts this file in a shop, from its git repository or from `magento2-base`.
pub fn is_stock(file: &str) -> bool {
    match file.split('/').collect::<Vec<_>>()[..] {
        ["app", "code" | "i18n", maker, ..]
        | ["app", "design", _, maker, ..]
        | ["lib", "internal", maker, ..]
        | ["dev", "tests", _, "testsuite", maker, _, ..] => maker == "Magento",
        ["app", "etc", name] => {
            STOCK_ETC_SCRIPTS.contains(&name) || ["di.xml", "db_schema.xml"].contains(&name)
        }
        ["app", "autoload.php" | "bootstrap.php" | "functions.php"]
        | ["pub", "cron.php" | "get.php" | "health_check.php" | "index.php" | "static.php"]
        | ["pub", "errors" | "opt", ..]
        | ["dev", "tests" | "tools", ..]
        | ["lib" | "setup" | "phpserver" | "update", ..]
        | ["CHANGELOG.md" | "SECURITY.md"] => true,
        _ => false,
    }
}

pub struct Classifier<'a> {
    by_folder: HashMap<&'a str, &'a Component>,
    composer: &'a Composer,
    ownership: &'a Ownership<'a>,
    rules: &'a Rules,
}

impl<'a> Classifier<'a> {
    pub fn new(
        components: &'a Components,
        composer: &'a Composer,
        ownership: &'a Ownership<'a>,
        rules: &'a Rules,
    ) -> Self {
        let by_folder = components.all.iter().rev().map(|it| (it.path.as_str(), it)).collect();
        Self { by_folder, composer, ownership, rules }
    }

    /// Keeps the order. What turns out to be unwanted in its place moves to `skipped`.
    pub fn classify_all(&self, files: Vec<Listed>, skipped: &mut Vec<Skipped>) -> Vec<SourceFile> {
        let (files, unwanted): (_, Vec<_>) = files.into_par_iter().partition_map(|file| {
            let Listed { path, language, stamp } = file;
            let class = self.classify(&path, language);
            let is_dependency_data = !class.own && !is_patch(&path);
            let reason = match language {
                _ if !class.own && is_prose(&path, language) && !self.rules.is_note(&path) => {
                    "the prose of a dependency"
                }
                Language::Text if stamp.size > MAX_OWN_TEXT => "data of more than 1 MiB",
                Language::Text if is_dependency_data && stamp.size > MAX_DEPENDENCY_TEXT => {
                    "a dependency's data of more than 128 KiB"
                }
                Language::Text if !class.own && class.development => {
                    "a dependency's data for tests or tools"
                }
                Language::Csv
                    if !matches!(class.kind, FileKind::Translation | FileKind::Settings) =>
                {
                    "data, not a translation"
                }
                _ => return Either::Left(SourceFile { path, class, stamp }),
            };
            Either::Right(Skipped { path, reason: reason.to_owned(), by_rule: true })
        });
        skipped.extend(unwanted);
        files
    }

    fn classify(&self, path: &str, language: Language) -> FileClass {
        let component = self.component_of(path);
        let inner = component.and_then(|component| inside(path, &component.path)).unwrap_or(path);
        let folders: Vec<&str> = split(inner).0.split('/').collect();
        let is_test = match component {
            Some(_) => is_test_in_component(&folders),
            None => is_test_outside_components(path),
        };
        let is_test = is_test || language == Language::Source && is_test_name(split(path).1);
        // A component takes part in the wiring even if only `require-dev` asks for it.
        let is_tool =
            component.is_none() && self.composer.package_of(path).is_some_and(|it| it.development);
        let kind = match component.map(|component| component.kind) {
            _ if is_settings(path) => FileKind::Settings,
            _ if is_test && language != Language::Markdown => FileKind::Test,
            Some(ComponentKind::Language) if language == Language::Csv => FileKind::Translation,
            None if language == Language::Php => plain_php_kind(split(path).1),
            _ => kind(language, &folders, split(path).1),
        };
        FileClass {
            language,
            kind,
            component: component.map(|component| component.name.clone()),
            area: component.and_then(|component| area(component, &folders)),
            own: self.ownership.owns(path),
            development: is_test || is_tool,
        }
    }

    fn component_of(&self, path: &str) -> Option<&'a Component> {
        // An extension at the root does not hold what Composer installed below it.
        let holds = |folder: &&str| !folder.is_empty() || !path.starts_with("vendor/");
        ancestors(split(path).0)
            .filter(holds)
            .find_map(|folder| self.by_folder.get(folder))
            .copied()
    }
}

/// Whether a walk may leave out a file of this class for its size.
pub fn may_be_too_large(class: &FileClass, size: u64) -> bool {
    let limit = if class.own { MAX_OWN_TEXT } else { MAX_DEPENDENCY_TEXT };
    class.language == Language::Text && size > limit
}

/// Also a `LICENSE` or a `README` without an ending.
fn is_prose(path: &str, language: Language) -> bool {
    let name = split(path).1;
    let is_plain = || match name.rsplit_once('.') {
        Some((_, ending)) => PROSE_ENDINGS.contains(&ending),
        None => !name.contains(char::is_lowercase),
    };
    language == Language::Markdown || language == Language::Text && is_plain()
}

/// Other languages keep their tests beside the code: `cart_test.go`, `cart.spec.ts`, `test_cart.py`.
fn is_test_name(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.starts_with("test_")
        || ["_test", ".test", "_spec", ".spec"].iter().any(|it| stem.ends_with(it))
}

fn is_test_folder(name: &str) -> bool {
    ["test", "tests", "TestFramework", "__tests__"].iter().any(|it| name.eq_ignore_ascii_case(it))
}

/// Deeper in a component, `Test` alone may be a controller's or a model's folder.
fn is_test_in_component(folders: &[&str]) -> bool {
    let is_suite = |pair: &[&str]| {
        is_test_folder(pair[0]) && ["Unit", "Integration", "Api", "Functional"].contains(&pair[1])
    };
    match folders {
        ["src" | "dev", first, ..] | [first, ..] if is_test_folder(first) => true,
        _ => folders.contains(&"__tests__") || folders.windows(2).any(is_suite),
    }
}

pub fn is_test_outside_components(path: &str) -> bool {
    let inner = package_folder(path).and_then(|folder| inside(path, folder)).unwrap_or(path);
    // Magento loads `app/etc/*/di.xml`, whatever the folder is called.
    path.starts_with("dev/tools/")
        || !path.starts_with("app/etc/") && split(inner).0.split('/').any(is_test_folder)
}

fn kind(language: Language, folders: &[&str], name: &str) -> FileKind {
    let under = |folder| folders.contains(&folder);
    match language {
        Language::Php => php_kind(folders, name),
        Language::Xml if under("etc") => FileKind::Config,
        Language::Xml if under("layout") || under("page_layout") => FileKind::Layout,
        Language::Xml if under("ui_component") => FileKind::UiComponent,
        Language::Xml if name == "layouts.xml" => FileKind::Layout,
        Language::Xml if ["theme.xml", "language.xml"].contains(&name) => FileKind::Package,
        Language::Html if under("email") && !under("web") => FileKind::Email,
        Language::Template | Language::Html => FileKind::Template,
        Language::JavaScript => FileKind::Script,
        Language::Style => FileKind::Style,
        Language::GraphQl => FileKind::Schema,
        Language::Csv if under("i18n") => FileKind::Translation,
        Language::Xsd => FileKind::Config,
        Language::Json if name == WHITELIST => FileKind::Config,
        Language::Json => FileKind::Package,
        Language::Markdown => FileKind::Doc,
        Language::Source => FileKind::Source,
        Language::Xml | Language::Csv | Language::Text => FileKind::Other,
    }
}

/// The more telling sign comes first: `Model/Plugin/Foo.php` is a plugin.
fn php_kind(folders: &[&str], name: &str) -> FileKind {
    let under = |folder| folders.contains(&folder);
    let stem = name.trim_end_matches(".php");
    let is = |word| under(word) || stem.ends_with(word);
    match folders {
        ["Api", ..] => FileKind::Api,
        _ if is("Plugin") || under("Plugins") => FileKind::Plugin,
        _ if is("Observer") => FileKind::Observer,
        ["Controller", ..] => FileKind::Controller,
        ["Block", ..] => FileKind::Block,
        ["Setup", ..] => FileKind::Patch,
        ["Console" | "Command", ..] => FileKind::Command,
        ["Cron", ..] | ["Model", "Cron", ..] => FileKind::Cron,
        ["Helper", ..] => FileKind::Helper,
        _ if under("ViewModel") => FileKind::ViewModel,
        ["Resolver", ..] | ["Model", "Resolver", ..] => FileKind::Resolver,
        _ if stem.ends_with("Repository") => FileKind::Repository,
        _ if under("ResourceModel") && stem.ends_with("Collection") => FileKind::Collection,
        _ if under("ResourceModel") => FileKind::ResourceModel,
        ["Model", ..] => FileKind::Model,
        _ => plain_php_kind(name),
    }
}

fn plain_php_kind(name: &str) -> FileKind {
    match name {
        "registration.php" => FileKind::Package,
        _ if name.starts_with(char::is_uppercase) => FileKind::Class,
        _ => FileKind::Other,
    }
}

fn area(component: &Component, folders: &[&str]) -> Option<Area> {
    if component.kind == ComponentKind::Theme {
        return Area::parse(component.name.split('/').next()?);
    }
    match folders {
        ["etc"] => Some(Area::Global),
        ["etc" | "view", area, ..] => Area::parse(area),
        _ if folders.contains(&"Adminhtml") => Some(Area::Adminhtml),
        ["Controller", ..] if component.kind == ComponentKind::Module => Some(Area::Frontend),
        _ => None,
    }
}
