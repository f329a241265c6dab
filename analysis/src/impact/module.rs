//! What depends on a module, and what the shop loses when it is switched off.

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::component::Component;
use magesnap_format::records::dispatch::SITES;
use magesnap_format::records::facts::{CODE, Index, SYMBOLS, XML};
use magesnap_format::records::file::Language;
use magesnap_format::records::hierarchy::PRODUCTION;
use magesnap_format::records::names::Name;
use magesnap_format::records::place::Place;
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Scope};

use super::declarations::{self, Module};
use super::found::{Effect, Found};
use super::storefront;
use crate::files::each;
use crate::uses::Reference;
use crate::words::clip;
use crate::{Result, Shop};

const MAX_FILES: usize = 400;

pub fn impact(shop: &Shop<'_>, component: &Component) -> Result<Found> {
    let module = Module::new(shop, component);
    let mut found = Found::default();
    found.notes.extend((!component.enabled).then(|| "It is switched off already.".to_owned()));
    for other in shop.snapshot.components()?.all.iter() {
        let needs = other.dependencies.iter().filter(|it| it.on == component.name).collect_vec();
        let Some(first) = needs.first() else { continue };
        let usage = format!("{}: {}", other.name, needs.iter().map(|it| it.kind).join(", "));
        found.push(Effect::Dependent, Reference::located(shop, &first.place, None, usage)?);
    }
    module.add_subtypes(&mut found)?;
    module.add_mentions(&mut found)?;
    declarations::add(&module, &mut found)?;
    module.add_observers(&mut found)?;
    storefront::add(shop, component, &mut found)?;
    Ok(found)
}

impl Module<'_, '_> {
    fn add_subtypes(&self, found: &mut Found) -> Result<()> {
        let Shop { snapshot, types, .. } = self.shop;
        let parents =
            snapshot.linked(PRODUCTION.role)?.rows(&PRODUCTION.subtypes, &self.namespace)?;
        for (key, _) in parents {
            let Some(parent) = types.entry(&String::from_utf8_lossy(key))? else { continue };
            let subtypes = snapshot.get(&PRODUCTION.subtypes, key)?.unwrap_or_default();
            for name in subtypes.iter().filter(|name| !self.owns_name(name)) {
                let Some(entry) = types.entry(name)? else { continue };
                let usage = format!("{name} builds on {}", parent.name);
                let place = Place::new(entry.file, entry.line);
                found.push(
                    Effect::ForeignSubtype,
                    Reference::located(self.shop, &place, None, usage)?,
                );
            }
        }
        Ok(())
    }

    fn add_mentions(&self, found: &mut Found) -> Result<()> {
        let (snapshot, id_prefix) = (self.shop.snapshot, format!("{}::", self.component.name));
        let mut files = Vec::new();
        for (index, prefix) in [
            (Index::Class, &self.namespace),
            (Index::Injects, &self.namespace),
            (Index::Text, &id_prefix),
        ] {
            files.extend(snapshot.files_with_prefix(index, prefix, Scope::Production)?);
        }
        files.retain(|file| file.class.component.as_ref() != Some(&self.component.name));
        files.sort_by_key(|file| {
            (!file.class.own, file.class.language != Language::Xml, &file.file.path)
        });
        files.dedup_by_key(|file| &file.file.path);
        if files.len() > MAX_FILES {
            found.notes.push(format!(
                "{} files of other modules name it; the first {MAX_FILES} were read.",
                files.len()
            ));
            files.truncate(MAX_FILES);
        }
        found.references.extend(each(&files, |file| {
            let (group, names) = match file.class.language {
                Language::Xml => (Effect::ForeignXml, self.named_in_xml(file, &id_prefix)?),
                _ => (Effect::ForeignCode, self.named_in_php(file, &id_prefix)?),
            };
            let Some(&(line, _)) = names.first() else { return Ok(None) };
            let usage =
                clip(&names.iter().map(|(_, name)| name).unique().join(", "), 200).into_owned();
            Ok(Some((group, Reference::new(file, line, None, usage))))
        })?);
        Ok(())
    }

    fn named_in_xml(&self, file: FileRef<'_>, id_prefix: &str) -> Result<Vec<(u32, String)>> {
        let root = file.facts(&XML)?;
        let names = root.iter().flat_map(Element::descendants).flat_map(|element| {
            element.names().filter_map(|(_, name)| match name {
                Name::Class(class, _) if self.owns_name(class) => {
                    Some((element.lines.start, class.to_owned()))
                }
                Name::Word(id) if id.starts_with(id_prefix) => {
                    Some((element.lines.start, id.to_owned()))
                }
                _ => None,
            })
        });
        Ok(names.collect())
    }

    fn named_in_php(&self, file: FileRef<'_>, id_prefix: &str) -> Result<Vec<(u32, String)>> {
        let (symbols, code) = (file.facts(&SYMBOLS)?, file.facts(&CODE)?);
        let parameters = symbols
            .types
            .iter()
            .filter_map(|it| it.method("__construct"))
            .flat_map(|it| &it.parameters);
        let injected = parameters.filter_map(|it| Some((it.line, it.class()?)));
        let written = code.bodies.iter().flat_map(|body| body.classes_named(&code));
        let written = written.map(|(name, line)| (line, name));
        let names = injected
            .chain(written)
            .filter(|(_, it)| self.owns_name(it) || it.starts_with(id_prefix));
        Ok(names.map(|(line, name)| (line, name.to_owned())).collect())
    }

    fn add_observers(&self, found: &mut Found) -> Result<()> {
        let sites = self.shop.snapshot.scan(&SITES, self.component.join(""))?;
        let mut seen = HashSet::default();
        for (name, _) in sites.into_iter().flatten().filter(|(name, _)| seen.insert(name.clone())) {
            let scopes =
                self.shop.snapshot.event(&name)?.into_iter().flat_map(|event| event.scopes);
            for observer in scopes.flat_map(|scope| scope.observers) {
                let reference =
                    Reference::located(self.shop, &observer.place, observer.class, &*name)?;
                if reference.module.as_ref() != Some(&self.component.name) {
                    found.push(Effect::Observer, reference);
                }
            }
        }
        Ok(())
    }
}
