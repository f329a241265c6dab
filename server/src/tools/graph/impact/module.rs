//! What depends on a module, and what the shop loses when it is switched off.

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::di::Di;
use magesnap_format::records::component::Component;
use magesnap_format::records::dispatch::SITES;
use magesnap_format::records::facts::{CODE, Index, SYMBOLS, XML};
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::hierarchy::PRODUCTION;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::names::Name;
use magesnap_format::records::place::Place;
use magesnap_format::records::schema::DB_TABLES;
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Scope};

use super::class::at;
use super::impact_analysis::Found;
use super::storefront;
use crate::answer::{clip, counted};
use crate::graph::methods;
use crate::references::Group;
use crate::references::{Reference, each};
use crate::{Result, Shop};

const MAX_FILES: usize = 400;

const DEPENDENTS: Group = Group::new(0, "dependent", "Modules that declare a dependency on it");
const SUBTYPES: Group =
    Group::new(1, "subtype", "Classes elsewhere that extend or implement its types");
const PREFERENCES: Group = Group::new(2, "preference", "Its preferences for types of others");
const TABLES: Group = Group::new(3, "table", "Its declared schema, which setup:upgrade would drop");
const IN_XML: Group =
    Group::new(4, "xml", "XML elsewhere that names its classes, templates or ACL ids");
const IN_PHP: Group = Group::new(5, "code", "PHP elsewhere that injects or names its classes");
const PLUGINS: Group = Group::new(6, "plugin", "Its plugins and observers, which stop running");
const EVENTS: Group =
    Group::new(7, "observer", "Observers elsewhere of the events that it dispatches");

struct Module<'m, 'a> {
    shop: &'m Shop<'a>,
    component: &'m Component,
    /// In lower case, with the last backslash.
    namespace: String,
}

pub fn impact(shop: &Shop<'_>, component: &Component) -> Result<Found> {
    let namespace = format!("{}\\", component.name.to_ascii_lowercase().replace('_', "\\"));
    let module = Module { shop, component, namespace };
    let mut found = Found::default();
    found.notes.extend((!component.enabled).then(|| "It is switched off already.".to_owned()));
    for other in shop.snapshot.components()?.all.iter() {
        let needs = other.dependencies.iter().filter(|it| it.on == component.name).collect_vec();
        let Some(first) = needs.first() else { continue };
        let usage = format!("{}: {}", other.name, needs.iter().map(|it| it.kind).join(", "));
        found.add(DEPENDENTS, [at(shop, &first.place, None, usage)?]);
    }
    module.add_subtypes(&mut found)?;
    module.add_mentions(&mut found)?;
    module.add_declarations(&mut found)?;
    module.add_observers(&mut found)?;
    storefront::add(shop, component, &mut found)?;
    Ok(found)
}

impl Module<'_, '_> {
    fn owns_name(&self, class: &str) -> bool {
        class.get(..self.namespace.len()).is_some_and(|it| it.eq_ignore_ascii_case(&self.namespace))
    }

    fn is_other(&self, reference: &Reference) -> bool {
        reference.module.as_ref() != Some(&self.component.name)
    }

    fn add_subtypes(&self, found: &mut Found) -> Result<()> {
        let snapshot = self.shop.snapshot;
        for (key, _) in
            snapshot.linked(PRODUCTION.role)?.rows(&PRODUCTION.subtypes, &self.namespace)?
        {
            let Some(parent) = self.shop.types.entry(&String::from_utf8_lossy(key))? else {
                continue;
            };
            for name in snapshot
                .get(&PRODUCTION.subtypes, key)?
                .into_iter()
                .flatten()
                .filter(|it| !self.owns_name(it))
            {
                let Some(entry) = self.shop.types.entry(&name)? else { continue };
                let usage = format!("{name} builds on {}", parent.name);
                found.add(
                    SUBTYPES,
                    [at(self.shop, &Place::new(entry.file, entry.line), None, usage)?],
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
                Language::Xml => (IN_XML, self.named_in_xml(file, &id_prefix)?),
                _ => (IN_PHP, self.named_in_php(file, &id_prefix)?),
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

    fn add_declarations(&self, found: &mut Found) -> Result<()> {
        for file in
            self.shop.snapshot.files_under(&self.component.join("etc/"), Scope::Production)?
        {
            let is_read = matches!(file.name(), "di.xml" | "events.xml" | "db_schema.xml");
            let Some(root) = is_read.then(|| file.facts(&XML)).transpose()?.flatten() else {
                continue;
            };
            let area = file.class.area.unwrap_or(Area::Global);
            let here =
                |element: &Element, usage| Reference::new(file, element.lines.start, None, usage);
            let name_of = |element: &Element| {
                element.attribute("name").unwrap_or_default().trim_start_matches('\\').to_owned()
            };
            for element in &root.children {
                let wired = element
                    .children
                    .iter()
                    .filter(|it| matches!(it.name.as_str(), "plugin" | "observer"));
                for it in wired.filter(|_| !self.owns_name(&name_of(element))) {
                    let change = if it.attribute("disabled") == Some("true") {
                        ", which it disables"
                    } else {
                        ""
                    };
                    found.add(
                        PLUGINS,
                        [here(
                            it,
                            format!("{} {} on {}{change}", it.name, name_of(it), name_of(element)),
                        )],
                    );
                }
                if element.name == "preference" {
                    found.add(
                        PREFERENCES,
                        self.fallback(element, file, area)?.map(|it| here(element, it)),
                    );
                }
            }
            found.add(TABLES, self.schema(&root)?.into_iter().map(|usage| here(&root, usage)));
        }
        Ok(())
    }

    /// What becomes of a type once a preference that wins is gone.
    fn fallback(
        &self,
        preference: &Element,
        file: FileRef<'_>,
        area: Area,
    ) -> Result<Option<String>> {
        let name = preference.attribute("for").unwrap_or_default().trim_start_matches('\\');
        let winner = Di::new(self.shop.snapshot, &self.shop.types).setup(name, area)?.preference;
        let winner = winner.filter(|it| it.place.file == file.path && !self.owns_name(name));
        let is_concrete = self.shop.types.class(name)?.is_some_and(|it| methods::is_concrete(&it));
        Ok(winner.map(|winner| {
            let own_folder = self.component.join("");
            match winner.overridden.iter().rfind(|it| {
                it.reason == Loser::OVERRIDDEN && !it.place.file.starts_with(&own_folder)
            }) {
                Some(earlier) => format!("{name} falls back to {}", earlier.what),
                None if is_concrete => format!("{name} is built itself again"),
                None => format!("{name} is left without a class, so injecting it fails"),
            }
        }))
    }

    fn schema(&self, root: &Element) -> Result<Vec<String>> {
        let (mut own, mut lines) = (Vec::new(), Vec::new());
        for name in root.children_named("table").filter_map(|it| it.attribute("name")) {
            let Some(table) = self.shop.snapshot.get(&DB_TABLES, name)? else { continue };
            let is_own = |module: &Option<String>| module.as_ref() == Some(&self.component.name);
            let columns =
                table.columns.iter().filter(|it| is_own(&it.module)).map(|it| &it.name).join(", ");
            if is_own(&table.module) {
                own.push(name);
            } else if !columns.is_empty() {
                lines.push(format!("columns of {name}: {columns}"));
            }
        }
        let tables = (!own.is_empty())
            .then(|| format!("{}: {}", counted(own.len(), "table"), own.join(", ")));
        Ok(tables.into_iter().chain(lines).collect())
    }

    fn add_observers(&self, found: &mut Found) -> Result<()> {
        let sites = self.shop.snapshot.scan(&SITES, self.component.join(""))?;
        let mut seen = HashSet::default();
        for (name, _) in sites.into_iter().flatten().filter(|(name, _)| seen.insert(name.clone())) {
            let scopes =
                self.shop.snapshot.event(&name)?.into_iter().flat_map(|event| event.scopes);
            for observer in scopes.flat_map(|scope| scope.observers) {
                let reference = at(self.shop, &observer.place, observer.class, &*name)?;
                found.add(EVENTS, Some(reference).filter(|it| self.is_other(it)));
            }
        }
        Ok(())
    }
}
