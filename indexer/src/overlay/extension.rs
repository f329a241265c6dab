//! An extension's repository as if it were installed in a shop of which only a snapshot is at hand.

use anyhow::{Result, bail};
use itertools::Itertools;
use magesnap_format::manifest::Tier;
use magesnap_format::records::component::{Component, Components, Dependency, DependencyKind};
use magesnap_format::records::composer::{Autoload, Packages, Requirement};
use magesnap_format::records::file::{SKIPPED, Skipped};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::LOCKED_SETTINGS;
use magesnap_format::rules::INCOMPLETE_SHOP;
use magesnap_format::{Role, Scope, Snapshot};
use rayon::prelude::*;

use super::patch::{self, Changes};
use crate::build::{self, BuildOptions, Content, HashedFile};
use crate::cache::{BuildCache, Destination};
use crate::walk::{self, Root, SourceFile, Tree, inside, join};

pub struct Installed {
    pub snapshot: Snapshot,
    /// The folder of the shop in which the repository lies. It is empty if the repository has an
    /// `app/code` or `app/design` of its own.
    pub folder: String,
    /// The folders of the extension's components, in the shop.
    pub components: Vec<String>,
}

/// Installs what lies at `options.root` in `shop`, in place of any copy that the shop has.
pub fn with_extension(options: &BuildOptions, shop: &Snapshot) -> Result<Installed> {
    shop.require_spans()?;
    let Tree { files, components, findings, skipped, .. } =
        walk::walk(&options.root, &options.walk)?;
    let Components { all, packages, .. } = components;
    let mut own = Vec::from_iter(all.into_iter().filter(|it| it.own));
    if own.is_empty() {
        bail!("{} holds no module or theme of its own", options.root.display());
    }
    let packages = packages.unwrap_or_default();
    let folder = folder_for(&own, &packages.autoload);
    let is_part = |path: &str| match folder.as_str() {
        "" => own.iter().any(|it| inside(path, &it.path).is_some()),
        _ => inside(path, "vendor").is_none(),
    };
    let files = Vec::from_iter(files.into_iter().filter(|it| is_part(&it.path)));
    let is_told = |it: &Finding| is_part(&it.place.file) && it.rule != INCOMPLETE_SHOP;
    let mut findings = Vec::from_iter(findings.into_iter().filter(is_told));
    let mut skipped = Vec::from_iter(skipped.into_iter().filter(|it| is_part(&it.path)));

    let host = shop.components()?;
    let copies = Vec::from_iter(own.iter().filter_map(|it| Some(&host.named(&it.name)?.path)));
    let stays = |path: &str| !copies.iter().any(|copy| inside(path, copy).is_some());
    let mut changes = Changes::new();
    for copy in &copies {
        for file in shop.files_under(&join(copy, ""), Scope::All)? {
            changes.insert((file.segment.entry.tier, file.path.clone()), None);
        }
    }
    changes.par_extend(files.into_par_iter().map(|SourceFile { path, class, .. }| {
        let content = Content::read(Root::saved(&options.root), &path);
        let path = join(&folder, &path);
        let key = (Tier::for_file(&path, &class), path.clone());
        (key, Some(HashedFile::holding(path, class, content)))
    }));

    let mut packages = install_packages(shop, packages, &mut own, &folder)?;
    packages
        .missing
        .retain(|it| stays(&it.place.file) || inside(&it.place.file, &folder).is_some());
    own.iter_mut().for_each(|component| move_component(component, &folder));
    findings.iter_mut().for_each(|it| move_place(&mut it.place, &folder));
    skipped.iter_mut().for_each(|it| it.path = join(&folder, &it.path));
    skipped.extend(shop.scan(&SKIPPED, "")?.into_iter().filter(|it: &Skipped| stays(&it.path)));
    findings.extend(shop.findings_of(Role::SHOP)?.into_iter().filter(|it| stays(&it.place.file)));

    let folders = own.iter().map(|it| it.path.clone()).collect();
    let others = host.all.iter().filter(|it| stays(&it.path)).cloned();
    let all = walk::after_upgrade(others.chain(own).collect(), &mut findings);
    let components = Components::new(all, host.order_is_assumed, packages);
    let mut walked = build::shop_blob(&components, &skipped, findings);
    walked.tables.put_only(&LOCKED_SETTINGS, &shop.only(&LOCKED_SETTINGS)?);
    let walked = walked.store(Role::SHOP, &BuildCache::default(), Destination::Memory)?;
    let snapshot = patch::apply(options, shop, changes, Some(walked))?;
    Ok(Installed { snapshot, folder, components: folders })
}

/// Where Composer would put the repository, or a person if it gives Composer no rules.
fn folder_for(own: &[Component], autoload: &Autoload) -> String {
    let first = &own[0];
    match &first.package {
        _ if first.path.starts_with("app/") => String::new(),
        Some(package) if !autoload.psr4.is_empty() || !first.path.is_empty() => {
            format!("vendor/{package}")
        }
        _ if first.name.contains('/') => format!("app/design/{}", first.name),
        _ if first.path.is_empty() => format!("app/code/{}", first.name.replace('_', "/")),
        _ => format!("app/code/{}", first.name.split('_').next().unwrap_or_default()),
    }
}

/// The shop's packages with the extension's. What it requires and the shop has becomes a dependency.
fn install_packages(
    shop: &Snapshot,
    Packages { autoload, missing }: Packages,
    own: &mut [Component],
    folder: &str,
) -> Result<Packages> {
    let host = shop.components()?;
    let mut packages = host.packages.clone().unwrap_or_default();
    let moved = |paths: Vec<String>| {
        let paths = paths.into_iter().filter(|path| inside(path, "vendor").is_none());
        paths.map(|path| join(folder, &path).trim_end_matches('/').to_owned()).collect_vec()
    };
    let rules = &mut packages.autoload;
    for (known, added) in [(&mut rules.psr4, autoload.psr4), (&mut rules.psr0, autoload.psr0)] {
        for (prefix, folders) in added {
            known.entry(prefix).or_default().splice(..0, moved(folders));
        }
    }
    rules.classmap.extend(moved(autoload.classmap));
    rules.files.extend(moved(autoload.files));

    for Requirement { package, mut place } in missing.into_iter().filter(|it| !it.is_edition()) {
        let is_in_it =
            |it: &&Component| it.package.iter().any(|it| it.eq_ignore_ascii_case(&package));
        let required = host.all.iter().filter(is_in_it).collect_vec();
        let asking = place.file.strip_suffix("composer.json").map(|it| it.trim_end_matches('/'));
        let Some(asking) = asking else { continue };
        for component in own.iter_mut().filter(|it| inside(&it.path, asking).is_some()) {
            component.dependencies.extend(required.iter().map(|it| Dependency {
                on: it.name.clone(),
                kind: DependencyKind::Require,
                place: place.clone(),
            }));
        }
        let installed = shop.files_under(&format!("vendor/{package}/"), Scope::All)?;
        if required.is_empty() && installed.is_empty() {
            move_place(&mut place, folder);
            packages.missing.push(Requirement { package, place });
        }
    }
    packages.missing.sort();
    packages.missing.dedup();
    Ok(packages)
}

fn move_component(component: &mut Component, folder: &str) {
    component.path = join(folder, &component.path).trim_end_matches('/').to_owned();
    (component.enabled, component.switched_at) = (true, None);
    move_place(&mut component.registered_at, folder);
    component.dependencies.iter_mut().for_each(|it| move_place(&mut it.place, folder));
}

fn move_place(place: &mut Place, folder: &str) {
    place.file = join(folder, &place.file);
}
