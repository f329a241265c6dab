//! Which scripts Magento runs to register components, and what they register.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::php::Expression;
use magesnap_format::records::place::Place;
use rayon::prelude::*;
use regex::{Captures, Regex};

use super::classify::is_test_outside_components;
use super::composer::Composer;
use super::gitignore::Gitignores;
use super::listing::Listing;
use super::{Root, inside, line_at, read_text, resolve, split};
use crate::scan::text::regex;

pub const REGISTRATION: &str = "registration.php";

/// What `app/etc/registration_globlist.php` holds in every release.
const STOCK_GLOBS: [&str; 6] = [
    "app/code/*/*/registration.php",
    "app/design/*/*/*/registration.php",
    "app/i18n/*/*/registration.php",
    "lib/internal/*/*/registration.php",
    "lib/internal/*/*/*/registration.php",
    "setup/src/*/*/registration.php",
];

static STRING_OR_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|/\*.*?\*/|(?://|#)[^\n]*"#));
static CALL: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:::|->)\s*register\s*\(([^,;]+),([^,;]+),([^;]+)"));
/// A look into the registrar, or a `catch` for its exception.
static GUARD: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:->\s*getPaths?|[\s}]catch)\s*\("));
static LITERAL: LazyLock<Regex> = LazyLock::new(|| regex(r#"'([^']*)'|"([^"$]*)""#));
static FOLDER: LazyLock<Regex> =
    LazyLock::new(|| regex(r"((?:dirname\s*\(\s*)*)__(DIR|FILE)__(?:\s*,\s*([0-9]))?"));

/// One call of `ComponentRegistrar::register`.
pub struct Registration {
    pub kind: ComponentKind,
    /// Nothing if the script computes the name.
    pub name: Option<String>,
    pub path: String,
    pub place: Place,
    /// Whether the script steps aside if the name is already registered.
    pub is_guarded: bool,
}

/// The registrations outside tests, by how sure it is that Magento runs them.
#[derive(Default)]
pub struct Registrations {
    pub loaded: Vec<Registration>,
    /// Composer would load these, had it been run.
    pub presumed: Vec<Registration>,
    pub unloaded: Vec<Registration>,
}

pub fn find(
    root: Root<'_>,
    listing: &Listing,
    composer: &Composer,
    gitignores: &Gitignores,
    is_shop: bool,
) -> Registrations {
    let candidates: Vec<&str> = (listing.files.iter().map(|file| file.path.as_str()))
        .filter(|path| split(path).1 == REGISTRATION)
        .collect();
    let globs = non_composer_globs(root);
    let mut loaded: BTreeSet<&str> = autoloaded_scripts(listing, composer).collect();
    loaded.extend(candidates.iter().filter(|path| globs.is_match(path)));

    let mut paths = loaded.clone();
    let is_meant = |path: &str| !is_test_outside_components(path) && !gitignores.ignores(path);
    paths.extend(candidates.iter().filter(|path| is_meant(path)));
    let scripts: Vec<_> = paths.par_iter().filter_map(|path| Script::read(root, path)).collect();
    let includers: Vec<&str> = (scripts.iter())
        .filter(|script| script.includes_others && loaded.contains(script.path))
        .map(|script| split(script.path).0)
        .collect();

    let mut found = Registrations::default();
    for Script { path, registrations, .. } in scripts {
        let within = |folder: &&str| inside(path, folder).is_some();
        let is_composers = !is_shop || !["app", "lib", "setup"].iter().any(within);
        if loaded.contains(path) || includers.iter().any(within) {
            found.loaded.extend(registrations);
        } else if is_composers && (composer.autoloaded.is_none() || !is_shop && !within(&"vendor"))
        {
            found.presumed.extend(registrations);
        } else {
            found.unloaded.extend(registrations);
        }
    }
    found
}

/// Composer's `autoload.files`, less the many that only define functions for other libraries.
fn autoloaded_scripts<'a>(
    listing: &Listing,
    composer: &'a Composer,
) -> impl Iterator<Item = &'a str> {
    composer.autoloaded.iter().flatten().map(String::as_str).filter(|path| {
        let is_for_magento =
            composer.package_of(path).is_none_or(|package| package.is_for_magento());
        listing.has(path) && (is_for_magento || split(path).1.to_lowercase().contains("regist"))
    })
}

/// Mirrors `app/etc/NonComposerComponentRegistration.php`.
fn non_composer_globs(root: Root<'_>) -> GlobSet {
    let list = read_text(root, "app/etc/registration_globlist.php");
    let patterns: Vec<String> = match list.and_then(|text| crate::scan::php::returned_value(&text))
    {
        Some(Expression::Array(items)) => (items.into_iter())
            .filter_map(|item| match item.value {
                Expression::String(pattern) => Some(pattern),
                _ => None,
            })
            .collect(),
        _ => STOCK_GLOBS.map(str::to_owned).into(),
    };
    let globs = patterns.iter().map(|glob| GlobBuilder::new(glob).literal_separator(true).build());
    GlobSet::new(globs.flatten()).unwrap_or_default()
}

struct Script<'a> {
    path: &'a str,
    registrations: Vec<Registration>,
    /// A package of several modules may have one script that includes those below it.
    includes_others: bool,
}

impl<'a> Script<'a> {
    fn read(root: Root<'_>, path: &'a str) -> Option<Self> {
        let text = read_text(root, path)?;
        let code = STRING_OR_COMMENT.replace_all(&text, |found: &Captures| match &found[0] {
            string if string.starts_with(['\'', '"']) => string.to_owned(),
            comment => comment.matches('\n').collect(),
        });
        let is_guarded = GUARD.is_match(&code);
        let registration = |call: Captures| {
            Some(Registration {
                kind: kind(&call[1])?,
                name: whole_literal(&call[2]),
                path: folder(split(path).0, &call[3])?,
                place: Place::new(path, line_at(&code, call.get(0)?.start())),
                is_guarded,
            })
        };
        Some(Self {
            path,
            registrations: CALL.captures_iter(&code).filter_map(registration).collect(),
            includes_others: code.contains(REGISTRATION)
                && (code.contains("require") || code.contains("include")),
        })
    }
}

/// Reads `ComponentRegistrar::MODULE` or `'module'`.
fn kind(argument: &str) -> Option<ComponentKind> {
    let word = argument.rsplit(':').next()?.trim().trim_matches(['\'', '"']);
    ComponentKind::parse(&word.to_ascii_lowercase())
}

fn whole_literal(argument: &str) -> Option<String> {
    let mut literals = literals(argument);
    let only = literals.next().filter(|_| literals.next().is_none() && !argument.contains('.'))?;
    Some(only.to_owned())
}

fn literals(code: &str) -> impl Iterator<Item = &str> {
    LITERAL.captures_iter(code).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
}

/// Reads `__DIR__`, with any `dirname()` around it and any names joined to it.
fn folder(script_folder: &str, argument: &str) -> Option<String> {
    let Some(start) = FOLDER.captures(argument) else { return Some(script_folder.to_owned()) };
    let levels = start.get(3).and_then(|levels| levels.as_str().parse().ok()).unwrap_or(1);
    let ups = (start[1].matches('(').count() + levels)
        .saturating_sub(1 + usize::from(&start[2] == "FILE"));
    let joined = literals(&argument[start.get(0)?.end()..]);
    let steps: Vec<&str> = std::iter::repeat_n("..", ups).chain(joined).collect();
    resolve(script_folder, &steps.join("/"))
}
