//! A module's dependencies, its files and what they declare.

mod footprint;

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::records::component::{Component, DependencyKind};
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::FileKind;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Role, Scope};
use magesnap_lookup::etc;
use magesnap_lookup::etc::Selector;

pub use self::footprint::{ClassChange, Footprint};
use crate::query::Query;
use crate::{Result, Shop};

/// By name, namespace, package or folder, or else the modules whose names hold the words.
pub fn fitting<'a>(shop: &Shop<'a>, query: &Query) -> Result<Vec<&'a Component>> {
    let components = shop.snapshot.components()?;
    let as_name = query.text.trim_matches(['/', '\\']).replace(['/', '\\'], "_");
    let is_named = |component: &&Component| {
        let mut names = [&component.name, &component.path].into_iter().chain(&component.package);
        component.name.eq_ignore_ascii_case(&as_name)
            || names.any(|it| it.eq_ignore_ascii_case(&query.text))
    };

    let mut fitting: Vec<&Component> = components.all.iter().filter(is_named).collect();
    if fitting.is_empty() {
        let query = Query::new(&as_name, None);
        fitting.extend(components.modules().filter(|module| query.fit(&module.name).is_some()));

        // `Catalog` means Magento_Catalog before Magento_CatalogRule.
        let is_meant = |it: &Component| {
            it.name.split_once('_').is_some_and(|(_, name)| name.eq_ignore_ascii_case(&as_name))
        };
        fitting.sort_by_key(|module| !is_meant(module));
    }
    Ok(fitting)
}

pub fn names<'a>(shop: &Shop<'a>) -> Result<Vec<&'a str>> {
    Ok(shop.snapshot.components()?.modules().map(|module| module.name.as_str()).collect())
}

pub struct ModuleContent {
    /// Its line in `config.php`.
    pub switch: Option<Place>,
    pub order_is_assumed: bool,
    pub dependencies: BTreeMap<DependencyKind, Vec<String>>,
    pub dependents: BTreeMap<DependencyKind, Vec<String>>,
    /// How many there are of each role.
    pub files: BTreeMap<FileKind, usize>,
    pub declares: Vec<ConfigFile>,
    pub footprint: Footprint,
    pub findings: Vec<Finding>,
}

impl ModuleContent {
    pub fn new(shop: &Shop<'_>, module: &Component) -> Result<Self> {
        let components = shop.snapshot.components()?;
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
            declares: config_files(module, &files)?,
            footprint: Footprint::new(shop, module)?,
            findings,
        })
    }
}

fn grouped<'a>(
    pairs: impl Iterator<Item = (DependencyKind, &'a String)>,
) -> BTreeMap<DependencyKind, Vec<String>> {
    pairs.map(|(kind, name)| (kind, name.clone())).into_group_map().into_iter().collect()
}

pub struct ConfigFile {
    /// Relative to the module's `etc/`.
    pub name: String,
    /// By a noun such as `plugin`.
    pub names: BTreeMap<&'static str, Vec<String>>,
}

/// Those of the module's `files` that lie in `etc/`, but for `module.xml`.
pub fn config_files(module: &Component, files: &[FileRef<'_>]) -> Result<Vec<ConfigFile>> {
    let etc = module.join("etc/");
    let in_etc = files.iter().filter_map(|file| Some((file.path.strip_prefix(&etc)?, *file)));
    in_etc.filter(|(name, _)| *name != "module.xml").map(|(name, file)| read(name, file)).collect()
}

fn read(name: &str, file: FileRef<'_>) -> Result<ConfigFile> {
    let nouns = etc::config_type(file.name()).map_or(&[][..], |config| config.nouns);
    let root = if nouns.is_empty() { None } else { file.facts(&XML)? };
    let mut names: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for parent in root.iter().flat_map(Element::descendants) {
        for &(at, noun) in nouns {
            let at = Selector(at);
            for element in parent.children.iter().filter(|it| at.fits(&[&parent.name, &it.name])) {
                let name = at.attribute().and_then(|name| element.attribute(name));
                names.entry(noun).or_default().extend(name.map(str::to_owned));
            }
        }
    }
    Ok(ConfigFile { name: name.to_owned(), names })
}
