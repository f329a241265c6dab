//! The code that reads a setting, and the code that runs when it is saved.

use std::cmp::Reverse;

use itertools::Itertools;
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::php::short_name;
use magesnap_format::records::setting::Field;
use serde::Serialize;

use crate::answer::{Reference, Text, counted, labels};
use crate::tools::wiring::di::di;
use magesnap_analysis::graph::Certainty;
use magesnap_analysis::graph::callers::{self};
use magesnap_analysis::uses::{self, Site, Spelling, Uses};
use magesnap_analysis::{Result, Shop, files};

/// A method with more calls than this does something of its own with the value.
const MOST_CALLS_OF_A_GETTER: usize = 4;
const MOST_GETTERS: usize = 8;
/// The callers of a commoner name are looked for only in the files that name the class.
const COMMON_NAME: usize = 100;
const LISTED_READERS: usize = 25;
const LISTED_CONSTANTS: usize = 4;
/// Its hooks run for every setting, and so tell nothing of one.
const FRAMEWORK: &str = r"Magento\Framework\";

#[derive(Serialize)]
pub struct Readers {
    /// The one with most callers first.
    getters: Vec<Getter>,
    /// All else that names the path.
    readers: Vec<Reference>,
    constants: Vec<Reference>,
    on_save: Vec<Reference>,
}

/// A method that only hands the value on.
#[derive(Serialize)]
struct Getter {
    #[serde(flatten)]
    reference: Reference,
    /// The first call in each file.
    callers: Vec<callers::CallSite>,
}

impl Readers {
    pub fn of(shop: &Shop<'_>, path: &str, fields: &[Field]) -> Result<Self> {
        let uses = Uses::find(shop, path)?;
        let (mut getters, mut readers) = (Vec::<Getter>::new(), Vec::new());
        let is_pattern = |site: &Site<'_>| matches!(site.spelling, Spelling::Joined(Some(_)));
        for site in uses.sites().sorted_by_key(is_pattern) {
            let reference = Reference::from(site);
            let is_new = getters.iter().all(|known| known.reference.symbol != reference.symbol);
            let may_be_getter = is_new && getters.len() < MOST_GETTERS && !is_pattern(&site);
            let callers = if may_be_getter { callers_of_getter(shop, site)? } else { Vec::new() };
            if callers.is_empty() {
                readers.push(reference);
            } else {
                getters.push(Getter { reference, callers });
            }
        }
        getters.sort_by_key(|getter| Reverse(getter.callers.len()));
        // The field that edits it is listed already.
        let in_xml = uses
            .xml
            .iter()
            .filter(|found| found.tag() != "config_path" || found.file.name() == "crontab.xml");
        readers.extend(in_xml.map(Reference::from));
        readers.extend(uses::scripts::quoting(shop, path)?.into_iter().map(Reference::from));
        let mut readers = readers.into_iter().unique().collect_vec();
        for reader in &mut readers {
            reader.module_off = files::is_off(shop, &reader.place.file)?;
        }
        readers.sort_by_key(|reader| reader.module_off);
        let constants = uses.declarations.iter().map(Reference::from).collect();
        Ok(Self { getters, readers, constants, on_save: on_save(shop, fields)? })
    }

    pub fn is_empty(&self) -> bool {
        self.getters.is_empty() && self.readers.is_empty() && self.constants.is_empty()
    }

    pub fn write(&self, out: &mut Text) {
        out.section("when the admin saves it:", &self.on_save, |out, it| it.write(out));
        if self.getters.is_empty() && self.readers.is_empty() {
            out.line("No code outside tests spells this path. It may be read as a part of its group, or by a computed path.");
        }
        out.within(out.room() * 2 / 3, |out| {
            out.shared(&self.getters, |out, getter| getter.write(out))
        });
        let heading = format!("named directly ({}):", self.readers.len());
        out.short_section(heading, &self.readers, LISTED_READERS, |out, reader| reader.write(out));
        out.some(&self.constants, LISTED_CONSTANTS, |out, constant| constant.write(out));
    }
}

impl Getter {
    fn write(&self, out: &mut Text) {
        let name = self.reference.symbol.as_deref().unwrap_or_default();
        let files = counted(self.callers.len(), "file");
        out.fact(format_args!("read through {name}, called in {files}"), &self.reference.place);
        out.nested(|out| {
            let shown = out.while_room(&self.callers, |out, site| {
                let off = if site.module_off { " (module off)" } else { "" };
                out.fact(labels::method(site.class.as_deref(), &site.method) + off, &site.place);
            });
            if shown < self.callers.len() {
                out.close(format_args!(
                    "... {} more; find_callers lists them",
                    self.callers.len() - shown
                ));
            }
        });
    }
}

/// It is empty unless the site is in a getter that another file calls.
fn callers_of_getter(shop: &Shop<'_>, site: Site<'_>) -> Result<Vec<callers::CallSite>> {
    let name = &site.body.name;
    let is_small = site.body.calls.len() <= MOST_CALLS_OF_A_GETTER && name != "__construct";
    let class = site
        .code
        .class_of(site.body)
        .filter(|_| is_small && site.file.class.language == Language::Php);
    let Some(class) = class else { return Ok(Vec::new()) };
    let mut sites = callers::callers_of(shop, class, name, COMMON_NAME)?.sites;
    sites.retain(|it| it.certainty == Certainty::Resolved && it.place.file != site.file.path);
    sites.dedup_by(|a, b| a.place.file == b.place.file);
    sites.sort_by_key(|site| site.module_off);
    Ok(sites)
}

/// The backend model's own hooks and plugins, and the observers of the field's section.
fn on_save(shop: &Shop<'_>, fields: &[Field]) -> Result<Vec<Reference>> {
    let mut found = Vec::new();
    for model in fields.iter().filter_map(|field| field.backend_model.as_deref()).unique() {
        let class = di(shop).built(model.trim_start_matches('\\'), Area::Adminhtml)?.class;
        for method in ["beforeSave", "afterSave", "afterCommitCallback"] {
            let member = shop
                .types
                .method(&class, method)?
                .filter(|it| !it.owner.name.starts_with(FRAMEWORK));
            found.extend(member.map(|it| {
                Reference::at(&it.place(), format!("{}::{method}", short_name(&it.owner.name)))
            }));
        }
        for id in di(shop).interception(&class, Area::Adminhtml)?.plugins {
            let plugin = di(shop).plugin(id)?;
            let is_own = plugin.off.is_none() && !plugin.target.starts_with(FRAMEWORK);
            found.extend(plugin.hooks.iter().filter(|_| is_own).map(|hook| {
                Reference::at(
                    &hook.place,
                    format!("{}, a plugin {} its {}", plugin.class, hook.kind, hook.method),
                )
            }));
        }
    }
    for section in fields.iter().filter_map(|field| field.id.split('/').next()).unique() {
        let event =
            shop.snapshot.event(&format!("admin_system_config_changed_section_{section}"))?;
        for observer in event.iter().flat_map(|event| event.observers(Area::Adminhtml)) {
            let class = observer.class.as_deref().unwrap_or(&observer.name);
            found.push(Reference::at(
                &observer.place,
                format!("{class}, an observer of its section"),
            ));
        }
    }
    Ok(found)
}
