//! The lines that load a script, under whichever of its names.

use itertools::Itertools;
use magesnap_format::records::facts::{CODE, Index};
use magesnap_format::records::file::Language;
use magesnap_format::records::place::Place;
use magesnap_format::records::requirejs::{NAMING_FILES, NAMINGS, Naming, RequireConfig};
use magesnap_format::records::script::UseKind;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::requirejs;
use magesnap_lookup::requirejs::{Resolution, TEXT_PLUGIN};

use super::browser::Browser;
use crate::Result;

#[derive(PartialEq, Eq, Hash, Clone)]
pub struct Loader {
    /// Such as `define`, `x-magento-init` or `component of shipping-step`.
    pub how: String,
    /// The id that it uses, unless that is the path.
    pub alias: Option<String>,
    /// The Knockout template that it is given there.
    pub template: Option<String>,
    pub place: Place,
}

/// The script whose loaders are looked for.
struct LoadedScript<'t> {
    config: &'t RequireConfig,
    resolution: &'t Resolution<'t>,
    plain_id: String,
}

impl LoadedScript<'_> {
    /// Whether `id` leads to it when the module `asker` asks.
    fn is_reached_by(&self, id: &str, asker: Option<&str>) -> bool {
        let reached = requirejs::resolve(self.config, id, asker);
        reached.path == self.resolution.path && reached.is_text == self.resolution.is_text
    }

    /// A rule replaces the start of an id, so the id's [`stem`] is the script's or that of a rule.
    fn possible_stems(&self) -> foldhash::HashSet<&str> {
        let RequireConfig { map, paths, packages, .. } = self.config;
        let rules = map.values().flatten().chain(paths).chain(packages);
        rules.map(|(key, _)| key).chain([&self.plain_id]).map(|id| stem(id)).collect()
    }

    /// Whether `id` does for any module.
    fn may_be_named(&self, id: &str) -> bool {
        id == self.plain_id
            || self.is_reached_by(id, None)
            || self.config.map.keys().any(|scope| self.is_reached_by(id, Some(scope)))
    }

    fn loader(&self, how: String, id: &str, place: Place) -> Loader {
        Loader { how, alias: (id != self.plain_id).then(|| id.to_owned()), template: None, place }
    }

    fn loaders_in_configuration(&self) -> Vec<Loader> {
        let config = self.config;
        let deps = config.deps.iter().map(|rule| ("every page (deps)".to_owned(), rule));
        let shims = config.shim.iter().map(|(id, rule)| (format!("shim of {id}"), rule));
        let mut loaders = Vec::new();
        for (how, rule) in deps.chain(shims) {
            let id = rule.values.iter().find(|id| self.is_reached_by(id, None));
            loaders.extend(id.map(|id| self.loader(how, id, rule.place.clone())));
        }
        for path in config.mixins.keys() {
            for mixin in
                requirejs::mixins_of(config, path).filter(|it| self.is_reached_by(&it.id, None))
            {
                loaders.push(self.loader(
                    format!("mixin of {path}"),
                    &mixin.id,
                    mixin.place.clone(),
                ));
            }
        }
        loaders
    }
}

/// The last step of the module that `id` asks for, without any ending.
fn stem(id: &str) -> &str {
    let module = id.strip_prefix(TEXT_PLUGIN).or(id.split('!').next()).unwrap_or(id);
    module.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default()
}

impl<'a> Browser<'a> {
    /// The configuration first, then what starts it on a page, and other scripts last.
    pub fn loaders(&self, resolution: &Resolution<'_>) -> Result<Vec<Loader>> {
        let target =
            LoadedScript { config: &self.config, resolution, plain_id: resolution.plain_id() };
        let mut ids = self.shop.snapshot.keys(&NAMINGS)?;
        let stems = target.possible_stems();
        ids.retain(|id| stems.contains(stem(id)) && target.may_be_named(id));
        let mut in_files = Vec::new();
        for id in &ids {
            in_files.extend(self.loaders_naming(&target, id)?);
        }
        if target.is_reached_by(&target.plain_id, None) {
            ids.push(&target.plain_id);
        }
        for id in ids.into_iter().unique() {
            for (file, line) in self.strings_in_php(id)? {
                in_files
                    .push((file, target.loader("named in PHP".to_owned(), id, file.place(line))));
            }
        }
        in_files.sort_by_key(|(file, _)| {
            (file.class.language == Language::JavaScript, !file.class.own)
        });
        let in_files = in_files.into_iter().map(|(_, loader)| loader);
        Ok(target.loaders_in_configuration().into_iter().chain(in_files).unique().collect())
    }

    /// The lines that load the target under the name `id`, each with its file.
    fn loaders_naming(
        &self,
        target: &LoadedScript<'_>,
        id: &str,
    ) -> Result<Vec<(FileRef<'a>, Loader)>> {
        let mut loaders = Vec::new();
        for (Naming { kind, line, holder, template, .. }, file) in self.namings(id)? {
            let loads = match kind {
                UseKind::Name | UseKind::Widget => false,
                // A layout's `<script>` names a file, and does not go through RequireJS.
                UseKind::Asset => id == target.plain_id,
                _ => target.is_reached_by(id, requirejs::asker(kind, self.id_of(file)?.as_deref())),
            };
            let how = match (holder, file.class.language) {
                (Some(holder), Language::Xml) => format!("{kind} of {holder}"),
                (holder, _) => holder.unwrap_or_else(|| kind.to_string()),
            };
            if loads {
                loaders
                    .push((file, Loader { template, ..target.loader(how, id, file.place(line)) }));
            }
        }
        Ok(loaders)
    }

    /// The lines that name `id` in the files that the design draws on.
    pub fn namings(&self, id: &str) -> Result<Vec<(Naming, FileRef<'a>)>> {
        let (snapshot, mut found) = (self.design.snapshot, Vec::new());
        for naming in snapshot.get(&NAMINGS, id)?.unwrap_or_default() {
            let path = snapshot.get(&NAMING_FILES, naming.file.to_be_bytes())?.unwrap_or_default();
            if let Some(file) = snapshot.file(&path)?
                && self.design.draws_on(file)?
            {
                found.push((naming, file));
            }
        }
        Ok(found)
    }

    /// Layout processors and modifiers build components in arrays. An alias without a folder is too
    /// common a word to look for.
    fn strings_in_php(&self, id: &str) -> Result<Vec<(FileRef<'a>, u32)>> {
        let name = match id.strip_prefix(TEXT_PLUGIN) {
            Some(file) => file.trim_end_matches(".html").replacen("/template/", "/", 1),
            None => id.to_owned(),
        };
        let mut found = Vec::new();
        if !name.contains('/') {
            return Ok(found);
        }
        for file in self.design.snapshot.files_with(Index::Text, &name, Scope::Production)? {
            let is_php = matches!(file.class.language, Language::Php | Language::Template);
            if is_php && self.design.draws_on(file)? {
                let code = file.facts(&CODE)?;
                let mentions = code.bodies.iter().flat_map(|body| &body.mentions);
                let naming = mentions.filter(|mention| code.text(mention.value) == Some(&name));
                found.extend(naming.map(|mention| (file, mention.line)));
            }
        }
        Ok(found)
    }
}
