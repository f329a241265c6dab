//! `module_structure`: a module's state, dependencies and content.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_analysis::modules::{ClassChange, ConfigFile, Footprint, ModuleContent};
use magesnap_analysis::owners::Makers;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::{Result, Shop, modules};
use magesnap_format::records::component::{Component, ComponentKind, DependencyKind};
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::makers::Owners;
use crate::answer::{Paging, Render, Text, abridged, area_tag, bracketed, counted, json, labelled};
use crate::listing::{Entry, Found, Listing};
use crate::tool::Tool;

const LISTED_MODULES: usize = 25;
const LISTED_NAMES: usize = 4;
const LISTED: usize = 8;

pub fn tool() -> Tool {
    let description = "A module's path, state, load position, dependencies both ways, files and declarations. For its files: list_files.";
    Tool::new("module_structure", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// `Vendor_Module`, or its namespace, package or folder. A part of a name lists modules, and `*` all.
    pub module_name: String,
    /// Keeps only the modules of this owner.
    pub owner: Option<Owners>,
    #[serde(flatten)]
    pub paging: Paging,
}

struct Module {
    name: String,
    kind: ComponentKind,
    path: String,
    enabled: bool,
    position: Option<u32>,
    own: bool,
    package: Option<String>,
    version: Option<String>,
    place: Place,
    content: Option<ModuleContent>,
}

json::objects! {
    ModuleContent {
        switch, order_is_assumed, dependencies, dependents, files, declares, ..footprint, findings,
    }
    ConfigFile { name, names }
    Footprint { changes, changed_by }
    ClassChange { kind, target, class, ..place }
    Module { name, kind, path, enabled, position, own, package, version, ..place, ..content }
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let query = Query::new(&args.module_name, None);
    let makers = Makers::new(shop, None, args.owner.map(|it| it.members().0))?;
    find_among(shop, &query, &makers)?.into_listing("module", &query, args.paging)
}

/// Themes and other components are found too, but only by their exact names.
pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    find_among(shop, query, &Makers::default())
}

fn find_among(shop: &Shop<'_>, query: &Query, makers: &Makers) -> Result<Found> {
    let (mut found, mut fitting) = (Found::default(), modules::fitting(shop, query)?);
    let others = fitting.extract_if(.., |module| !makers.has(module)).count();
    found.notes.extend((others > 0).then(|| format!("Of other owners: {others}.")));
    found.miss_all(modules::names(shop)?);
    let is_one = fitting.len() == 1;
    for component in fitting {
        let content = is_one.then(|| ModuleContent::new(shop, component)).transpose()?;
        found.add(if is_one { Fit::Exact } else { Fit::Name }, Module::new(component, content));
    }
    Ok(found)
}

impl Module {
    fn new(component: &Component, content: Option<ModuleContent>) -> Self {
        let Component { name, kind, path, enabled, position, own, package, version, .. } =
            component.clone();
        let place = component.registered_at.clone();
        Self { name, kind, path, enabled, position, own, package, version, place, content }
    }
}

impl Entry for Module {
    fn summary(&self, out: &mut Text) {
        let state = match (self.kind, self.position) {
            (ComponentKind::Module, Some(position)) => {
                format!("enabled, loads as number {position}")
            }
            (ComponentKind::Module, None) => "disabled".to_owned(),
            (kind, _) => kind.to_string(),
        };
        let folder = if self.path.is_empty() { "." } else { &self.path };
        out.line(format_args!("{} ({state}) in {folder}/", self.name));
        out.cite(&self.place.file);
    }

    fn detail(&self, out: &mut Text) {
        let Some(content) = &self.content else { return };
        out.warnings(&content.findings);
        match &content.switch {
            Some(switch) => out.fact(if self.enabled { "switched on" } else { "switched off" }, switch),
            None if content.order_is_assumed && self.kind == ComponentKind::Module => out.line(
                "No module list in app/etc/config.php: all count as enabled, in the order that Magento would compute.",
            ),
            None => {}
        }
        let owner = if self.own { "the shop's own code" } else { "a dependency" };
        let package = labelled(", package ", self.package.as_deref());
        out.line(format_args!("{owner}{package}{}", labelled(" ", self.version.as_deref())));
        write_modules(&content.dependencies, ["loads after", "requires", "suggests"], out);
        write_modules(&content.dependents, ["loads before", "required by", "suggested by"], out);
        let mut roles = content.files.iter().map(|(role, count)| format!("{count} {role}"));
        out.line(format_args!(
            "{}: {}",
            counted(content.files.values().sum(), "file"),
            roles.join(", ")
        ));
        write_config_files(&content.declares, out);
        content.footprint.write(out);
    }
}

/// `labels` are for `sequence`, `require` and `suggest`.
fn write_modules(
    modules: &BTreeMap<DependencyKind, Vec<String>>,
    labels: [&str; 3],
    out: &mut Text,
) {
    for (kind, label) in DependencyKind::ALL.iter().zip(labels) {
        let Some(names) = modules.get(kind) else { continue };
        out.line(format_args!("{label}: {}", abridged(names, LISTED_MODULES)));
    }
}

fn write_config_files(files: &[ConfigFile], out: &mut Text) {
    let (detailed, plain): (Vec<_>, Vec<_>) = files.iter().partition(|it| !it.names.is_empty());
    for file in detailed {
        let mut parts = file.names.iter().map(|(noun, names)| {
            let few = (names.len() <= LISTED_NAMES).then(|| names.iter().unique().join(", "));
            counted(names.len(), noun) + &bracketed(few)
        });
        out.line(format_args!("etc/{}: {}", file.name, parts.join("; ")));
    }
    out.list("also in etc/:", plain.iter().map(|file| &file.name));
}

impl Render for Footprint {
    fn write(&self, out: &mut Text) {
        let write =
            |out: &mut Text, ClassChange { kind, target, class, area, place }: &ClassChange| {
                out.fact(format_args!("{kind} for {target}{}: {class}", area_tag(*area)), place);
            };
        out.short_section("changes classes of others:", &self.changes, LISTED, write);
        out.short_section("others change its classes:", &self.changed_by, LISTED, write);
    }
}
