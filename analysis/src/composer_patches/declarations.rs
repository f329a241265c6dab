//! Finds the patches that a shop declares, in the order in which they are applied.

use itertools::Itertools;
use magesnap_format::records::place::Place;
use magesnap_format::{Scope, Snapshot};
use magesnap_lookup::paths::resolve;
use serde_json::Value;

use super::applier::{Applier, one_or_many};
use super::definition::{self, BUNDLE, Definition, Terms};
use crate::Result;
use crate::owners::is_stock_package;
use crate::paths::Patterns;

const HOTFIXES: &str = "m2-hotfixes/";

#[derive(Default)]
pub struct Declarations {
    pub patches: Vec<Definition>,
    /// The lists of patches that are named, but missing or no JSON.
    pub unread: Vec<Definition>,
}

pub fn read(snapshot: &Snapshot) -> Result<Declarations> {
    let mut found = Declarations::default();
    if let Some(root) = Json::read(snapshot, "composer.json")? {
        let (plugin, extra) = (Applier::of_shop(snapshot, &root.value)?, &root.value["extra"]);
        let applier = plugin.unwrap_or(Applier::Cweagans1);
        let shop =
            Declarer { snapshot, applier, extra, manifest: &root, folder: "", is_optional: false };
        shop.add_to(&mut found)?;
        // To read every package's manifest would slow the first answer about any shop.
        let required = root.value["require"].as_object().filter(|_| plugin.is_some());
        for package in required.into_iter().flat_map(|it| it.keys()) {
            let folder = &format!("vendor/{package}");
            if !is_stock_package(package)
                && let Some(manifest) = &Json::read(snapshot, &format!("{folder}/composer.json"))?
            {
                let is_optional = may_be_ignored(applier, extra, package);
                Declarer { manifest, folder, is_optional, ..shop }.add_to(&mut found)?;
            }
        }
    }
    for file in snapshot.files_under(HOTFIXES, Scope::All)? {
        if file.path == format!("{HOTFIXES}{}", file.name()) && file.path.ends_with(".patch") {
            found.patches.push(hotfix(file.place(1)));
        }
    }
    let once = |it: &Definition| (it.source.clone(), it.package.clone());
    found.patches = found.patches.into_iter().unique_by(once).collect();
    Ok(found)
}

/// Mirrors `CloudPatches\Patch\Collector\LocalCollector`.
fn hotfix(place: Place) -> Definition {
    Definition {
        source: place.file.clone(),
        description: String::new(),
        package: None,
        folder: String::new(),
        levels: Applier::CloudPatches.levels(&Value::Null, ""),
        applier: Applier::CloudPatches,
        is_conditional: false,
        is_templated: false,
        place,
    }
}

/// Whether the shop's `extra` turns down some or all of the patches that `package` declares.
fn may_be_ignored(applier: Applier, extra: &Value, package: &str) -> bool {
    let ignored = one_or_many(&extra["composer-patches"]["ignore-dependency-patches"]);
    let switches = ["patches", "patches-ignore", "patches-file", "enable-patching"];
    let is_on = switches.iter().any(|key| extra.get(key).is_some_and(|it| *it != false));
    ignored.iter().any(|it| it == package)
        || ["patches-ignore", "patches-exclude"].iter().any(|key| !extra[key][package].is_null())
        || !extra["patcher"]["sources"].is_null()
        || applier == Applier::Cweagans1 && !is_on
}

struct Json {
    path: String,
    text: String,
    value: Value,
}

impl Json {
    /// Nothing if the file is missing or no JSON.
    fn read(snapshot: &Snapshot, path: &str) -> Result<Option<Self>> {
        let Some(file) = snapshot.file(path)? else { return Ok(None) };
        let text = file.text()?;
        let value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok();
        Ok(value.map(|value| Self { path: path.to_owned(), text, value }))
    }

    /// Where a path is written, with or without escaped slashes.
    fn place_of(&self, path: &str) -> Place {
        let mut lines = self.text.lines().map(|line| line.replace(r"\/", "/"));
        let line = lines.position(|line| line.contains(&format!("\"{path}\"")));
        Place::new(&self.path, line.map_or(1, |line| line as u32 + 1))
    }
}

/// The shop, or a package that brings patches.
#[derive(Clone, Copy)]
struct Declarer<'a> {
    snapshot: &'a Snapshot,
    applier: Applier,
    /// That of the shop.
    extra: &'a Value,
    manifest: &'a Json,
    folder: &'a str,
    is_optional: bool,
}

impl Declarer<'_> {
    fn add_to(&self, found: &mut Declarations) -> Result<()> {
        for patches in self.settings(&["patches", "patches-dev"]) {
            self.add_listed(self.manifest, patches, found);
        }
        for name in self.lists() {
            let path = self.path_of(name);
            match Json::read(self.snapshot, &path)? {
                Some(list) => {
                    self.add_listed(&list, list.value.get("patches").unwrap_or(&list.value), found)
                }
                None => {
                    let place = self.manifest.place_of(name);
                    found.unread.push(self.define(BUNDLE, path, Terms::default(), place));
                }
            }
        }
        let searched = self.settings(&["patches-search", "patches-search-dev", "patcher/search"]);
        for folder in searched.flat_map(one_or_many).filter_map(Value::as_str) {
            self.add_embedded(&self.path_of(folder), found)?;
        }
        Ok(())
    }

    /// The values that it has for these keys of `extra`. All but `patches` are vaimo's alone.
    fn settings(&self, keys: &'static [&str]) -> impl Iterator<Item = &Value> {
        let known = keys.iter().filter(|key| self.applier == Applier::Vaimo || **key == "patches");
        known.filter_map(|key| self.manifest.value.pointer(&format!("/extra/{key}")))
    }

    /// The files that hold further lists of patches.
    fn lists(&self) -> Vec<&str> {
        match self.applier {
            Applier::Vaimo => {
                let named = self.settings(&["patches-file", "patches-file-dev", "patcher/file"]);
                named.flat_map(one_or_many).filter_map(Value::as_str).collect()
            }
            _ if !self.folder.is_empty() => Vec::new(),
            Applier::Cweagans2 => {
                let is_there = |name: &&str| matches!(self.snapshot.file(name), Ok(Some(_)));
                let named = self.extra["composer-patches"]["patches-file"].as_str();
                Vec::from_iter(named.or(Some("patches.json").filter(is_there)))
            }
            _ if self.extra["patches"].is_null() => {
                Vec::from_iter(self.extra["patches-file"].as_str())
            }
            _ => Vec::new(),
        }
    }

    fn add_listed(&self, file: &Json, patches: &Value, found: &mut Declarations) {
        let base = self.settings(&["patches-base", "patcher/paths"]).next();
        for (package, source, terms) in definition::listed(patches) {
            if terms.is_skipped || source.ends_with("#skip") {
                continue;
            }
            let base = base.filter(|_| !source.contains("://"));
            let filled = base.and_then(Value::as_str).map(|it| it.replace("{{file}}", source));
            let filled = filled.filter(|path| !path.contains("{{"));
            let path = self.path_of(filled.as_deref().unwrap_or(source));
            found.patches.push(Definition {
                is_templated: base.is_some() && filled.is_none(),
                ..self.define(package, path, terms, file.place_of(source))
            });
        }
    }

    fn add_embedded(&self, folder: &str, found: &mut Declarations) -> Result<()> {
        let Ok(pattern) = Patterns::new(&format!("{folder}/*.patch")) else { return Ok(()) };
        let start = folder.split('*').next().unwrap_or_default();
        for file in self.snapshot.files_under(start, Scope::All)? {
            if pattern.matches(&file.path)
                && let Some((package, terms)) = definition::embedded(&file.text()?)
                && !terms.is_skipped
            {
                found.patches.push(self.define(&package, file.path.clone(), terms, file.place(1)));
            }
        }
        Ok(())
    }

    /// Only vaimo starts a path at the package that declares it. What is no path in the shop stays.
    fn path_of(&self, source: &str) -> String {
        let start = if self.applier == Applier::Vaimo { self.folder } else { "" };
        let is_relative = !source.contains("://") && !source.starts_with('/');
        resolve(start, source).filter(|_| is_relative).unwrap_or_else(|| source.to_owned())
    }

    fn define(&self, package: &str, source: String, terms: Terms, place: Place) -> Definition {
        let package = &package.to_lowercase();
        let levels = terms.level.map(|level| vec![level]);
        Definition {
            package: (package != BUNDLE).then(|| package.clone()),
            folder: terms.folder(package),
            levels: levels.unwrap_or_else(|| self.applier.levels(self.extra, package)),
            applier: self.applier,
            is_conditional: terms.is_conditional || self.is_optional,
            is_templated: false,
            description: terms.description,
            source,
            place,
        }
    }
}
