//! The rules of the shop's autoloader, and the packages that it lacks.

use std::collections::BTreeMap;

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::component::{Component, DependencyKind};
use magesnap_format::records::composer::{Autoload, Packages, Requirement};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::rules::INCOMPLETE_SHOP;
use rayon::prelude::*;
use serde_json::Value;

use super::classify::Ownership;
use super::composer::{Composer, Manifest, dumped_paths, strings};
use super::listing::Listing;
use super::rules::BASE_PACKAGES;
use super::{CONFIG_PHP, Root, read_text, resolve, split};

const PRIMARY_DI: &str = "app/etc/di.xml";

/// `components` still name what they require by its package.
pub fn read(
    root: Root<'_>,
    listing: &Listing,
    composer: &Composer,
    components: &[Component],
) -> Packages {
    Packages {
        autoload: autoload(root, listing, composer),
        missing: missing(root, composer, components),
    }
}

/// What Composer last wrote is what runs. Where it has not run, its manifests tell what it would write.
fn autoload(root: Root<'_>, listing: &Listing, composer: &Composer) -> Autoload {
    let mut autoload = Autoload::default();
    if let Some(manifest) = &composer.root {
        add_declared(&mut autoload, "", manifest.field("autoload"));
        add_declared(&mut autoload, "", manifest.field("autoload-dev"));
    }
    for (folder, package) in &composer.packages {
        add_declared(&mut autoload, folder, &package.autoload);
    }
    let paths = listing.under("vendor").iter().map(|file| file.path.as_str());
    let is_unrecorded = |path: &&str| {
        path.ends_with("/composer.json")
            && path.matches('/').count() == 3
            && composer.package_of(path).is_none()
    };
    let unrecorded = Vec::from_iter(paths.filter(is_unrecorded));
    let manifests: Vec<_> = unrecorded.par_iter().map(|path| Manifest::read(root, path)).collect();
    for (path, manifest) in unrecorded.iter().zip(manifests) {
        manifest.inspect(|it| add_declared(&mut autoload, split(path).0, it.field("autoload")));
    }

    if let Some(psr4) = dumped_prefixes(root, "vendor/composer/autoload_psr4.php") {
        autoload.psr4 = psr4;
        autoload.psr0 =
            dumped_prefixes(root, "vendor/composer/autoload_namespaces.php").unwrap_or_default();
        autoload.is_dumped = true;
    }
    if let Some(files) = &composer.autoloaded {
        autoload.files.clone_from(files);
    }
    autoload
}

fn add_declared(autoload: &mut Autoload, folder: &str, rules: &Value) {
    let paths = |value| Vec::from_iter(strings(value).filter_map(|path| resolve(folder, path)));
    for (key, prefixes) in [("psr-4", &mut autoload.psr4), ("psr-0", &mut autoload.psr0)] {
        for (prefix, folders) in rules[key].as_object().into_iter().flatten() {
            prefixes.entry(prefix.clone()).or_default().extend(paths(folders));
        }
    }
    autoload.classmap.extend(paths(&rules["classmap"]));
    autoload.files.extend(paths(&rules["files"]));
}

/// Reads lines such as `'Acme\\' => array($vendorDir . '/acme/lib/src'),`.
fn dumped_prefixes(root: Root<'_>, path: &str) -> Option<BTreeMap<String, Vec<String>>> {
    let rule = |line: &str| {
        let (prefix, folders) = line.trim_start().strip_prefix('\'')?.split_once("' =>")?;
        Some((prefix.replace(r"\\", r"\"), dumped_paths(folders).collect()))
    };
    Some(read_text(root, path)?.lines().filter_map(rule).collect())
}

fn missing(root: Root<'_>, composer: &Composer, components: &[Component]) -> Vec<Requirement> {
    let mut present = HashSet::from_iter(composer.installed_names(root));
    present.extend(components.iter().filter_map(|it| Some(it.package.as_ref()?.to_lowercase())));
    let declared = composer.root.iter().flat_map(Manifest::dependencies).collect_vec();
    let required = declared.iter().chain(components.iter().flat_map(|it| &it.dependencies));
    let required = required.filter(|it| it.kind == DependencyKind::Require);
    let is_missing = |name: &str| {
        // A name without a maker is PHP's own, such as `ext-intl`.
        name.contains('/') && !present.contains(name) && !root.join("vendor").join(name).is_dir()
    };
    let required = required.filter(|it| is_missing(&it.on));
    let mut missing = Vec::from_iter(
        required.map(|it| Requirement { package: it.on.clone(), place: it.place.clone() }),
    );
    missing.extend(composer.locked(is_missing));
    missing.sort();
    missing.dedup();
    missing
}

/// A finding if the tree is a shop, but lacks the code that every answer rests on.
pub fn incomplete_shop(
    root: Root<'_>,
    listing: &Listing,
    ownership: &Ownership<'_>,
    components: &[Component],
    packages: &Packages,
) -> Option<Finding> {
    let finding = |place, message: &str| Some(Finding::error(INCOMPLETE_SHOP, place, message));
    let Some(framework) = components.iter().find(|it| it.name == "magento/framework") else {
        let required = packages.missing.iter().find(|it| it.place.file == "composer.json");
        let configured = listing.has(CONFIG_PHP).then(|| Place::new(CONFIG_PHP, 1));
        let place = required.filter(|it| it.is_edition()).map(|it| it.place.clone()).or(configured);
        let message = "Magento's own code is not in vendor/; run `composer install`";
        return finding(place.filter(|_| ownership.is_shop)?, message);
    };
    let in_base = BASE_PACKAGES.iter().find(|base| root.join(base).join(PRIMARY_DI).is_file());
    let is_shop = ownership.is_shop || in_base.is_some() && !components.iter().any(|it| it.own);
    if !is_shop || root.join(PRIMARY_DI).is_file() {
        return None;
    }
    let remedy = match in_base {
        Some(base) => format!("it is still in {base}, from where Composer's plugin copies it"),
        None => "Composer's plugin copies it from magento/magento2-base".to_owned(),
    };
    let message = format!(
        "{PRIMARY_DI} is missing, and with it the framework's preferences; {remedy}. Run \
         `composer reinstall magento/magento2-base`, with plugins allowed"
    );
    finding(framework.registered_at.clone(), &message)
}
