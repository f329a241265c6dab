//! `module_structure`: a module's state, dependencies and content.

mod declarations;
mod footprint;

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::records::component::{Component, ComponentKind, Components, DependencyKind};
use magesnap_format::records::file::FileKind;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::{Role, Scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::declarations::ConfigFile;
use self::footprint::Footprint;
use crate::answer::{Paging, Text, abridged, counted, labelled};
use crate::listing::{Entry, Fit, Found, Listing, Query};
use crate::tool::Tool;
use magesnap_analysis::{Result, Shop};

const LISTED_MODULES: usize = 25;

pub fn tool() -> Tool {
    let description = "A module's path, state, load position, dependencies both ways, files and declarations. For its files: list_files.";
    Tool::new("module_structure", description, run).core()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// `Vendor_Module`, or its namespace, package or folder. A part of a name lists modules, and `*` all.
    module_name: String,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Module {
    name: String,
    kind: ComponentKind,
    path: String,
    enabled: bool,
    position: Option<u32>,
    own: bool,
    package: Option<String>,
    version: Option<String>,
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    content: Option<Content>,
}

#[derive(Serialize)]
struct Content {
    /// Its line in `config.php`.
    switch: Option<Place>,
    order_is_assumed: bool,
    dependencies: BTreeMap<DependencyKind, Vec<String>>,
    dependents: BTreeMap<DependencyKind, Vec<String>>,
    /// How many there are of each role.
    files: BTreeMap<FileKind, usize>,
    declares: Vec<ConfigFile>,
    #[serde(flatten)]
    footprint: Footprint,
    findings: Vec<Finding>,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let query = Query::new(&args.module_name, None);
    find(shop, &query)?.into_listing("module", &query, args.paging)
}

/// Themes and other components are found too, but only by their exact names.
pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let components = shop.snapshot.components()?;
    let as_name = query.text.trim_matches(['/', '\\']).replace(['/', '\\'], "_");
    let is_named = |component: &&Component| {
        let mut names = [&component.name, &component.path].into_iter().chain(&component.package);
        component.name.eq_ignore_ascii_case(&as_name)
            || names.any(|it| it.eq_ignore_ascii_case(&query.text))
    };
    let mut found = Found::default();
    let mut fitting: Vec<&Component> = components.all.iter().filter(is_named).collect();
    if fitting.is_empty() {
        let query = Query::new(&as_name, None);
        fitting.extend(components.modules().filter(|module| query.fit(&module.name).is_some()));
        found.miss_all(components.modules().map(|module| &module.name));
        // `Catalog` means Magento_Catalog before Magento_CatalogRule.
        let is_meant = |it: &Component| {
            it.name.split_once('_').is_some_and(|(_, name)| name.eq_ignore_ascii_case(&as_name))
        };
        fitting.sort_by_key(|module| !is_meant(module));
    }
    let is_one = fitting.len() == 1;
    for component in fitting {
        let content = is_one.then(|| Content::of(shop, components, component)).transpose()?;
        found.add(if is_one { Fit::Exact } else { Fit::Name }, Module::new(component, content));
    }
    Ok(found)
}

impl Module {
    fn new(component: &Component, content: Option<Content>) -> Self {
        let Component { name, kind, path, enabled, position, own, package, version, .. } =
            component.clone();
        let place = component.registered_at.clone();
        Self { name, kind, path, enabled, position, own, package, version, place, content }
    }
}

impl Content {
    fn of(shop: &Shop<'_>, components: &Components, module: &Component) -> Result<Self> {
        let mut files = shop.snapshot.files_under(&module.join(""), Scope::All)?;
        files.retain(|file| file.class.component.as_ref() == Some(&module.name));
        let dependents = components.all.iter().flat_map(|other| {
            other
                .dependencies
                .iter()
                .filter(|it| it.on == module.name)
                .map(|it| (it.kind, &other.name))
        });
        let mut findings = shop.snapshot.findings_of(Role::SHOP)?;
        let is_named = |text: &str| text.split([' ', ',', '.']).any(|word| word == module.name);
        findings.retain(|finding| is_named(&finding.message));
        Ok(Self {
            switch: module.switched_at.clone(),
            order_is_assumed: components.order_is_assumed,
            dependencies: grouped(module.dependencies.iter().map(|it| (it.kind, &it.on))),
            dependents: grouped(dependents),
            files: files.iter().map(|file| file.class.kind).counts().into_iter().collect(),
            declares: declarations::of(module, &files)?,
            footprint: Footprint::of(shop, module)?,
            findings,
        })
    }
}

fn grouped<'a>(
    pairs: impl Iterator<Item = (DependencyKind, &'a String)>,
) -> BTreeMap<DependencyKind, Vec<String>> {
    pairs.map(|(kind, name)| (kind, name.clone())).into_group_map().into_iter().collect()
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
        declarations::write(&content.declares, out);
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
