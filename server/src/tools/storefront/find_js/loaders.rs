//! The lines that load a script, under whichever of its names.

use itertools::Itertools;
use magesnap_format::records::facts::{CODE, Index};
use magesnap_format::records::file::Language;
use magesnap_format::records::place::Place;
use magesnap_format::records::requirejs::{NAMING_FILES, NAMINGS, Naming, Rule};
use magesnap_format::records::script::UseKind;
use magesnap_format::requirejs::{Resolution, TEXT_PLUGIN};
use magesnap_format::{FileRef, Scope};
use serde::Serialize;

use super::Browser;
use crate::Result;
use crate::answer::Text;
use crate::tools::wiring::listing::labelled;

#[derive(PartialEq, Eq, Hash, Clone, Serialize)]
pub struct Loader {
    /// Such as `define`, `x-magento-init` or `component of shipping-step`.
    how: String,
    /// The id that it uses, unless that is the path.
    alias: Option<String>,
    /// The Knockout template that it is given there.
    template: Option<String>,
    #[serde(flatten)]
    place: Place,
}

impl<'a> Browser<'a> {
    /// The configuration first, then what starts it on a page, and other scripts last.
    pub(super) fn loaders(&self, target: &Resolution<'_>) -> Result<Vec<Loader>> {
        let (config, plain_id) = (&self.config, target.plain_id());
        let leads_there = |id: &str, asker: Option<&str>| {
            let resolution = config.resolve(id, asker);
            resolution.path == target.path && resolution.is_text == target.is_text
        };
        let loader = |how: String, id: &str, place: Place| Loader {
            how,
            alias: (id != plain_id).then(|| id.to_owned()),
            template: None,
            place,
        };

        let mut loaders = Vec::new();
        let mut add_rule = |how: String, rule: &Rule| {
            let id = rule.values.iter().find(|id| leads_there(id, None));
            loaders.extend(id.map(|id| loader(how, id, rule.place.clone())));
        };
        config.deps.iter().for_each(|rule| add_rule("every page (deps)".to_owned(), rule));
        config.shim.iter().for_each(|(id, rule)| add_rule(format!("shim of {id}"), rule));
        for path in config.mixins.keys() {
            let mixins = config.mixins_of(path).filter(|mixin| leads_there(&mixin.id, None));
            loaders.extend(
                mixins.map(|it| loader(format!("mixin of {path}"), &it.id, it.place.clone())),
            );
        }

        let mut found = Vec::new();
        let mut ids = self.shop.snapshot.keys(&NAMINGS)?;
        ids.retain(|id| {
            *id == plain_id
                || config.map.keys().any(|it| leads_there(id, Some(it)))
                || leads_there(id, None)
        });
        for &id in &ids {
            for (Naming { kind, line, holder, template, .. }, file) in self.namings(id)? {
                let loads = match kind {
                    UseKind::Name | UseKind::Widget => false,
                    UseKind::Asset => id == plain_id,
                    _ => leads_there(id, self.id_of(file)?.as_deref()),
                };
                let how = match (holder, file.class.language) {
                    (Some(holder), Language::Xml) => format!("{kind} of {holder}"),
                    (holder, _) => holder.unwrap_or_else(|| kind.to_string()),
                };
                found.extend(
                    loads.then(|| (file, Loader { template, ..loader(how, id, file.place(line)) })),
                );
            }
        }
        ids.extend(leads_there(&plain_id, None).then_some(plain_id.as_str()));
        for id in ids.into_iter().unique() {
            for (file, line) in self.strings_in_php(id)? {
                found.push((file, loader("named in PHP".to_owned(), id, file.place(line))));
            }
        }
        found.sort_by_key(|(file, _)| {
            (file.class.language == Language::JavaScript, !file.class.own)
        });
        loaders.extend(found.into_iter().map(|(_, loader)| loader));
        Ok(loaders.into_iter().unique().collect())
    }

    /// The lines that name `id` in the files that the design draws on.
    pub(super) fn namings(&self, id: &str) -> Result<Vec<(Naming, FileRef<'a>)>> {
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

impl Loader {
    pub fn write(&self, out: &mut Text) {
        let alias = self.alias.as_ref().filter(|id| !id.starts_with(TEXT_PLUGIN));
        let alias = alias.map(|id| format!(", as {id}")).unwrap_or_default();
        let template = labelled(", with the template ", self.template.as_deref());
        out.fact(format_args!("{}{alias}{template}", self.how), &self.place);
    }
}
