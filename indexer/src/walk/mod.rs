//! Finds a shop's files and components, and what each path says about its file.
//!
//! The walk runs on every update, so it opens only the few files that declare components.

mod classify;
mod components;
mod composer;
mod gitignore;
mod links;
mod listing;
mod load_order;
mod packages;
mod patterns;
mod registration;
mod repository;
mod root;
mod rules;
mod secrets;
#[cfg(test)]
mod tests;
mod watched;

use std::path::{Path, PathBuf};
use std::{fs, io};

use magesnap_format::records::component::Components;
use magesnap_format::records::file::{FileClass, Skipped};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::php::Expression;
pub(crate) use magesnap_lookup::paths::{inside, resolve};

use self::classify::{Classifier, Ownership};
pub(crate) use self::classify::{is_test_outside_components, may_be_too_large};
use self::composer::Composer;
use self::gitignore::Gitignores;
pub(crate) use self::links::is_package_place;
use self::listing::Listing;
pub use self::load_order::NewModules;
pub(crate) use self::load_order::after_upgrade;
use self::registration::REGISTRATION;
pub use self::root::{Root, Unsaved};
use self::rules::Rules;
pub use self::rules::{is_ignore_file, language, may_read};
pub use self::secrets::secrets_in_patch;
pub use self::watched::folders_and_links;
use crate::scan::text::line_at;

const CONFIG_PHP: &str = "app/etc/config.php";
pub const ENV_PHP: &str = "app/etc/env.php";

#[derive(Debug, Clone, Default)]
pub struct WalkOptions {
    /// The snapshot's folder, which is never walked.
    pub output: Option<PathBuf>,
    /// More folders or files, relative to the root, whose Markdown is indexed.
    pub notes: Vec<String>,
    /// More patterns in gitignore syntax.
    pub ignore: Vec<String>,
    /// Which code is the team's own, in the same syntax.
    pub own: Vec<String>,
    pub new_modules: NewModules,
}

pub struct Tree {
    /// Sorted by path.
    pub files: Vec<SourceFile>,
    /// Sorted by path.
    pub skipped: Vec<Skipped>,
    pub components: Components,
    pub findings: Vec<Finding>,
    pub magento_version: Option<String>,
    /// What `env.php` returns, secrets and all.
    pub(crate) env_php: Option<Expression>,
}

#[derive(Debug, Clone)]
pub struct SourceFile {
    /// Relative to the root, with `/`. It may lead through links.
    pub path: String,
    pub class: FileClass,
    pub stamp: Stamp,
}

/// What the file system tells of a file without reading it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub size: u64,
    pub modified_ns: i64,
    pub changed_ns: i64,
    pub inode: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum WalkError {
    #[error("cannot read the shop at {}: {cause}. Give the folder that holds app/ or vendor/", root.display())]
    Root { root: PathBuf, cause: io::Error },
    #[error(
        "no Magento component in {}: it holds no registration.php that Magento would load. \
         Give the root of a shop, of an extension, or of a project without Magento",
        root.display()
    )]
    NoComponent { root: PathBuf },
}

pub fn walk(root: &Path, options: &WalkOptions) -> Result<Tree, WalkError> {
    walk_root(Root::saved(root), options)
}

pub(crate) fn walk_root(given: Root<'_>, options: &WalkOptions) -> Result<Tree, WalkError> {
    let folder = &fs::read_dir(given.folder)
        .and_then(|_| given.canonicalize())
        .map_err(|cause| WalkError::Root { root: given.to_path_buf(), cause })?;
    let root = Root { folder, ..given };
    let rules = Rules::new(root, options);
    let (mut listing, composer) =
        rayon::join(|| links::list_following(folder, &rules), || Composer::read(root));
    listing.add_unsaved(root.unsaved, &rules);

    let ownership = Ownership::new(&listing, &composer, &options.own);
    let gitignores = Gitignores::read(root, &listing);
    let mut findings = Vec::new();
    let registrations =
        registration::find(root, &listing, &composer, &gitignores, ownership.is_shop);
    let reader = components::Reader { root, composer: &composer, ownership: &ownership };
    let mut found = reader.find(registrations, &mut listing, &mut findings);
    let packages = packages::read(root, &listing, &composer, &found);
    if found.is_empty()
        && (ownership.is_shop || !repository::is_without_magento(folder, &listing, &packages))
    {
        return Err(WalkError::NoComponent { root: given.to_path_buf() });
    }
    findings.extend(packages::incomplete_shop(root, &listing, &ownership, &found, &packages));
    components::name_required_components(&mut found);
    let (switches, env_php) = load_order::read_switches(root, &mut findings);
    let order_is_assumed = switches.is_none();
    let arranged = load_order::arrange(found, switches, options.new_modules, &mut findings);
    let components = Components::new(arranged, order_is_assumed, packages);
    findings.sort();

    let Listing { files, mut skipped, .. } = listing;
    let classifier = Classifier::new(&components, &composer, &ownership, &rules);
    let mut files = classifier.classify_all(files, &mut skipped);
    gitignores.leave_out(root, (&components, &rules), &mut files, &mut skipped);
    skipped.sort_by(|a, b| a.path.cmp(&b.path));
    let magento_version = composer.magento_version();
    Ok(Tree { files, skipped, components, findings, magento_version, env_php })
}

/// Whether the content of this file can change what the walk finds.
pub(crate) fn opens(components: &Components, path: &str) -> bool {
    let mut scripts = components.packages.iter().flat_map(|it| &it.autoload.files);
    ["module.xml", "composer.json", "composer.lock", "installed.json", REGISTRATION]
        .contains(&split(path).1)
        || path.starts_with("app/etc/") && path.ends_with(".php")
        || scripts.any(|script| script == path)
}

/// The text of a file that describes the shop, or nothing if it is missing or is not text.
fn read_text(root: Root<'_>, path: &str) -> Option<String> {
    if let Some(bytes) = root.unsaved.get(path) {
        return Some(crate::scan::decode(bytes.as_ref()?).ok()?.into_owned());
    }
    // Composer's records of a large shop outgrow the limit for source files.
    const MAX_BYTES: u64 = 64 << 20;
    let path = root.join(path);
    fs::metadata(&path)
        .ok()
        .filter(|metadata| metadata.is_file() && metadata.len() <= MAX_BYTES)?;
    Some(crate::scan::decode(&fs::read(path).ok()?).ok()?.into_owned())
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// A path's folder and its last name.
fn split(path: &str) -> (&str, &str) {
    // This runs a dozen times for each file, and `rsplit_once` takes several times as long.
    let slash = path.bytes().rposition(|byte| byte == b'/');
    slash.map_or(("", path), |slash| (&path[..slash], &path[slash + 1..]))
}

/// The path itself and each folder above it, ending with the root, which is empty.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| split(path).0))
}

/// `path` relative to `base`, with `/`, if it lies there.
pub fn relative_to(path: &Path, base: &Path) -> Option<String> {
    let names: Option<Vec<_>> = path.strip_prefix(base).ok()?.iter().map(|n| n.to_str()).collect();
    Some(names?.join("/"))
}
