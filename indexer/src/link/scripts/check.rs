//! Scripts, Knockout templates and mixins that do not exist.
//!
//! A file may count in several themes and areas, and be meant for one of them. So an id is
//! reported only if it is missing in all of them.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use magesnap_format::records::file::Language;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::records::requirejs::RequireConfig;
use magesnap_format::records::script::UseKind;
use magesnap_format::{FileRef, Result};
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::{near, requirejs};
use rayon::prelude::*;

use super::view_file::ViewFile;
use crate::link::Sources;

const MISSING_SCRIPT: &str = "missing-script";
const MISSING_TEMPLATE: &str = "missing-knockout-template";
const IDLE_MIXIN: &str = "mixin-never-applied";
/// A tree without it is an extension, which lacks most of what it builds on.
const LOADER: &str = "lib/web/requirejs/require.js";

/// What one design makes of each id at each place.
type Verdicts = Vec<((Place, String), Option<Finding>)>;

pub fn findings(shop: &Sources<'_>, files: &[ViewFile<'_>]) -> Result<Vec<Finding>> {
    let uses = files.iter().flat_map(|view| &view.uses);
    let named: HashSet<&str> =
        uses.filter(|(_, it)| it.kind == UseKind::Name).map(|(id, _)| id.as_str()).collect();
    let ids = Vec::from_iter(files.iter().filter_map(|view| view.id.as_deref()));
    let judge = |design: &Design<'_>| {
        let config = requirejs::config(design)?;
        let (known, verdicts) = Default::default();
        let mut judge =
            Judge { shop, design, config: &config, named: &named, ids: &ids, known, verdicts };
        judge.configuration()?;
        files.iter().try_for_each(|view| judge.file(view))?;
        Ok(judge.verdicts)
    };
    let designs = Design::all(shop.snapshot)?;
    let mut agreed: BTreeMap<_, Option<Finding>> = BTreeMap::new();
    for (key, verdict) in designs.par_iter().map(judge).collect::<Result<Vec<_>>>()?.concat() {
        let finding = agreed.entry(key).or_insert_with(|| verdict.clone());
        finding.take_if(|_| verdict.is_none());
    }
    Ok(agreed.into_values().flatten().collect())
}

struct Judge<'a> {
    shop: &'a Sources<'a>,
    design: &'a Design<'a>,
    config: &'a RequireConfig,
    /// The ids that `define('id', ...)` gives, which need no file.
    named: &'a HashSet<&'a str>,
    /// Those of all scripts and Knockout templates.
    ids: &'a [&'a str],
    /// Whether each file that was asked about is missing.
    known: HashMap<ViewId, bool>,
    verdicts: Verdicts,
}

impl Judge<'_> {
    fn configuration(&mut self) -> Result<()> {
        let config = self.config;
        for rule in &config.deps {
            for id in &rule.values {
                self.require(id, None, &rule.place, "so every page fails to load it")?;
            }
        }
        for target in config.mixins.keys() {
            let resolution = requirejs::resolve(config, target, None);
            let has_target = self.design.may_have(&ViewId::of_url(&format!("{target}.js")))?;
            let is_elsewhere = resolution.path != *target && resolution.view_id().is_some();
            for mixin in requirejs::mixins_of(config, target) {
                let message = if has_target {
                    let outcome = format!("so its target {target} no longer loads");
                    self.require(&mixin.id, None, &mixin.place, &outcome)?;
                    continue;
                } else if is_elsewhere {
                    format!("mixins go by path, so name {} in place of {target}", resolution.path)
                } else if self.is_meant_to_exist(target) && self.missing(target, None)?.is_some() {
                    format!("its target {target} does not exist")
                } else {
                    continue;
                };
                let message = format!("the mixin {} is never applied: {message}", mixin.id);
                let meant = is_elsewhere.then(|| resolution.path.clone());
                let meant = meant.or_else(|| near::closest(target, self.ids));
                let finding = Finding::warning(IDLE_MIXIN, mixin.place.clone(), message)
                    .with_correction(target, meant);
                self.verdicts.push(((mixin.place.clone(), mixin.id.clone()), Some(finding)));
            }
        }
        Ok(())
    }

    /// A mixin may well wait for a module that the shop does not have.
    fn is_meant_to_exist(&self, target: &str) -> bool {
        let module = ViewId::of_url(target).module;
        module.is_none_or(|name| self.shop.components.is_enabled(&name))
            || near::closest(target, self.ids).is_some() && !self.ids.contains(&target)
    }

    fn file(&mut self, view: &ViewFile<'_>) -> Result<()> {
        let file = view.file;
        if view.uses.is_empty() || file.class.component.is_none() || !self.design.draws_on(file)? {
            return Ok(());
        }
        let is_script = file.class.language == Language::JavaScript;
        let loads_minified = view.uses.iter().any(|(id, _)| id.ends_with(".min"));
        for (id, found) in &view.uses {
            let outcome = match found.kind {
                // A minified library is not indexed, and may define the ids of its own parts.
                UseKind::Require if loads_minified && ViewId::of_url(id).module.is_none() => {
                    continue;
                }
                // A bundle's `require` of its own parts, or a library's of Node's, is not RequireJS.
                UseKind::Require if is_script && ViewId::of_url(&found.name).module.is_none() => {
                    continue;
                }
                UseKind::Define if is_script && self.is_bundled(view, id)? => continue,
                UseKind::Define => "so this script never runs",
                UseKind::Template if is_template_name(&found.name) => "so nothing is drawn there",
                kind if kind.loads_module() => "so it is never started",
                _ => continue,
            };
            self.require(
                id,
                requirejs::asker(found.kind, view.id.as_deref()),
                &file.place(found.line),
                outcome,
            )?;
        }
        Ok(())
    }

    /// Whether `id` may be a part of the very library that asks for it.
    fn is_bundled(&mut self, view: &ViewFile<'_>, id: &str) -> Result<bool> {
        let missing = self.missing(id, view.id.as_deref())?;
        let is_own = |file: ViewId| {
            file.module.is_none()
                || view.uses.iter().any(|(other, it)| other == id && it.name.starts_with('.'))
        };
        Ok(missing.is_some_and(is_own) && may_be_library(view.file)?)
    }

    fn require(&mut self, id: &str, asker: Option<&str>, at: &Place, outcome: &str) -> Result<()> {
        let finding = self.missing(id, asker)?.and_then(|file| {
            let area = self.design.area;
            let message = format!("{file} is asked for, but does not exist for {area}, {outcome}");
            let without_web = Some(id.replacen("/web/", "/", 1));
            let without_web = without_web.filter(|it| it != id && self.ids.contains(&it.as_str()));
            let meant = without_web.or_else(|| near::closest(id, self.ids));
            if file.path.ends_with(".js") {
                // A minified library, which is not indexed, may define an id of no module.
                let is_certain = file.module.is_some() || meant.is_some();
                let finding = if is_certain { Finding::error } else { Finding::warning };
                return Some(
                    finding(MISSING_SCRIPT, at.clone(), message).with_correction(id, meant),
                );
            }
            let name = |id: &str| requirejs::own_file(id).knockout_name();
            let (written, meant) = (name(id).unwrap_or_default(), meant.as_deref().and_then(name));
            // Settings that nothing reads name templates of optional modules, and of Magento's past.
            let is_installed =
                |it: &str| it != "Magento_Ui" && self.shop.components.named(it).is_some();
            let finding = Finding::warning(MISSING_TEMPLATE, at.clone(), message);
            (meant.is_some() || file.module.as_deref().is_some_and(is_installed))
                .then(|| finding.with_correction(&written, meant))
        });
        self.verdicts.push(((at.clone(), id.to_owned()), finding));
        Ok(())
    }

    /// The file that `id` leads to, if it is surely not there.
    fn missing(&mut self, id: &str, asker: Option<&str>) -> Result<Option<ViewId>> {
        let resolution = requirejs::resolve(self.config, id, asker);
        let is_named = self.named.contains(resolution.module.as_str());
        let has_fallback = resolution.steps.iter().any(|(.., rule)| rule.values.len() > 1);
        let Some(file) = resolution.view_id().filter(|_| !is_named && !has_fallback) else {
            return Ok(None);
        };
        let is_missing = match self.known.get(&file) {
            Some(is_missing) => *is_missing,
            None => self.can_tell(&file) && !self.design.may_have(&file)?,
        };
        self.known.insert(file.clone(), is_missing);
        Ok(is_missing.then_some(file))
    }

    fn can_tell(&self, file: &ViewId) -> bool {
        let is_indexed = file.requirejs_id().is_some_and(|id| !id.ends_with(".min"));
        let has_module =
            file.module.as_ref().is_some_and(|it| self.shop.components.named(it).is_some());
        let is_whole = self.shop.file(LOADER).is_some() && self.design.fault().is_none();
        is_indexed && (has_module || is_whole)
    }
}

/// Whether it is written to run with and without RequireJS.
pub fn may_be_library(file: FileRef<'_>) -> Result<bool> {
    Ok(file.text()?.contains("define.amd"))
}

/// Other properties that end in `Template` hold URLs or formats.
fn is_template_name(name: &str) -> bool {
    name.starts_with("ui/") || ViewId::of_url(name).module.is_some()
}
