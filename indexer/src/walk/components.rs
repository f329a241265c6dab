//! Turns registrations into components, with what `module.xml` and `composer.json` add.

use std::collections::BTreeMap;

use foldhash::HashMap;
use magesnap_format::records::component::{Component, ComponentKind, Dependency, DependencyKind};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::records::xml::Element;
use rayon::prelude::*;

use super::classify::Ownership;
use super::composer::{Composer, Manifest};
use super::listing::Listing;
use super::registration::{Registration, Registrations};
use super::{Root, ancestors, inside, join, read_text};

pub struct Reader<'a> {
    pub root: Root<'a>,
    pub composer: &'a Composer,
    pub ownership: &'a Ownership<'a>,
}

struct Described {
    component: Component,
    /// What is wrong with its declaration.
    fault: Option<Finding>,
    is_guarded: bool,
}

impl Reader<'_> {
    /// Every component, by kind and name. The files of a second copy of one leave the listing.
    pub fn find(
        &self,
        found: Registrations,
        listing: &mut Listing,
        findings: &mut Vec<Finding>,
    ) -> Vec<Component> {
        let describe_all = |found: Vec<Registration>| -> Vec<Described> {
            found.into_par_iter().filter_map(|it| self.describe(it, listing)).collect()
        };
        let [loaded, presumed, unloaded] =
            [found.loaded, found.presumed, found.unloaded].map(describe_all);
        let (installed, others): (Vec<_>, Vec<_>) =
            presumed.into_iter().partition(|it| is_installed(&it.component));
        let mut sure: Vec<_> = loaded.into_iter().chain(installed).collect();
        // Composer includes the scripts of packages in its own order, and the shop's after them.
        let scripts = self.composer.autoloaded.iter().flatten();
        let turns: HashMap<&String, usize> = scripts.zip(0..).collect();
        sure.sort_by_cached_key(|Described { component, .. }| {
            (!is_installed(component), turns.get(&component.registered_at.file).copied())
        });

        let mut components = BTreeMap::<_, Component>::new();
        for Described { component, fault, is_guarded } in sure {
            if let Some(first) = components.get(&key(&component)) {
                leave_out_copy(first, &component, listing);
                findings.push(duplicate(first, &component, is_guarded));
            } else {
                findings.extend(fault);
                components.insert(key(&component), component);
            }
        }
        for Described { component, .. } in others {
            components.entry(key(&component)).or_insert(component);
        }
        let lost = unloaded.iter().filter(|it| !components.contains_key(&key(&it.component)));
        findings.extend(lost.map(|it| never_loaded(&it.component)));
        components.into_values().collect()
    }
}

fn key(component: &Component) -> (ComponentKind, String) {
    (component.kind, component.name.clone())
}

fn is_installed(component: &Component) -> bool {
    component.path.starts_with("vendor/")
}

fn leave_out_copy(first: &Component, copy: &Component, listing: &mut Listing) {
    let Component { name, path, .. } = first;
    if inside(path, &copy.path).is_none() {
        listing.remove_folder(&copy.path);
        listing.skip(format!("{}/", copy.path), format!("a second copy of {name}, beside {path}/"));
    }
}

/// Mirrors `ComponentRegistrar::register`, which throws only if it is called again.
fn duplicate(first: &Component, copy: &Component, is_guarded: bool) -> Finding {
    let (Component { name, path, .. }, place) = (first, copy.registered_at.clone());
    if is_guarded {
        let message = format!(
            "{name} is already registered in {path}, so this script steps aside and Magento does \
             not load the copy in {}.",
            copy.path
        );
        return Finding::warning("duplicate-component", place, message);
    }
    let message = format!(
        "{name} is registered twice, in {path} and in {}, so Magento refuses to start. \
         Answers use the first.",
        copy.path
    );
    Finding::error("duplicate-component", place, message)
}

fn never_loaded(component: &Component) -> Finding {
    let message = format!(
        "Magento never sees {}: neither Composer's autoloader nor \
         app/etc/registration_globlist.php loads this file.",
        component.name
    );
    Finding::warning("unloaded-registration", component.registered_at.clone(), message)
}

/// Replaces each required package by the components in it, and drops those that hold none.
pub fn name_required_components(components: &mut [Component]) {
    let mut by_package = BTreeMap::<String, Vec<String>>::new();
    for component in &*components {
        if let Some(package) = &component.package {
            by_package.entry(package.to_lowercase()).or_default().push(component.name.clone());
        }
    }
    for component in components {
        for dependency in std::mem::take(&mut component.dependencies) {
            if dependency.kind == DependencyKind::Sequence {
                component.dependencies.push(dependency);
            } else if let Some(names) = by_package.get(&dependency.on) {
                let named = |name: &String| Dependency { on: name.clone(), ..dependency.clone() };
                component.dependencies.extend(names.iter().map(named));
            }
        }
    }
}

impl Reader<'_> {
    fn describe(&self, registration: Registration, listing: &Listing) -> Option<Described> {
        let Registration { kind, name, path, place, is_guarded } = registration;
        let module_xml = join(&path, "etc/module.xml");
        let is_module = kind == ComponentKind::Module;
        let text = is_module.then(|| read_text(self.root, &module_xml)).flatten();
        let config = text.as_ref().and_then(|text| crate::scan::xml::parse(text).ok());
        let declaration = config.as_ref().and_then(|config| config.child("module"));
        let declared = declaration.and_then(|module| module.attribute("name"));
        let manifest = self.manifest(&path, listing);
        let package = manifest.as_ref().and_then(Manifest::name).map(str::to_owned);
        let name = name.or_else(|| match kind {
            ComponentKind::Module => declared.map(str::to_owned),
            ComponentKind::Theme => inside(&path, "app/design").map(str::to_owned),
            _ => package.clone(),
        })?;

        let fault = match declaration {
            None if is_module && text.is_none() => {
                Some((place.clone(), format!("{name} has no etc/module.xml")))
            }
            Some(module) if declared != Some(name.as_str()) => Some((
                Place::new(&module_xml, module.lines.start),
                format!("{name} is declared as `{}`", declared.unwrap_or_default()),
            )),
            _ => None,
        };
        let fault = fault.map(|(place, what)| {
            Finding::error(
                "module-declaration",
                place,
                format!("{what}, so Magento cannot load it."),
            )
        });

        let mut dependencies = declaration.map_or_else(Vec::new, |it| sequence(it, &module_xml));
        dependencies.extend(manifest.iter().flat_map(Manifest::dependencies));
        let installed = self.composer.package_of(&path).and_then(|it| it.version.clone());
        let component = Component {
            kind,
            name,
            own: self.ownership.owns(&place.file),
            path,
            registered_at: place,
            enabled: true,
            position: None,
            switched_at: None,
            package,
            version: installed.or_else(|| manifest?.version()),
            dependencies,
        };
        Some(Described { component, fault, is_guarded })
    }

    /// The nearest `composer.json` at or above a component, unless that is the shop's own.
    fn manifest(&self, folder: &str, listing: &Listing) -> Option<Manifest> {
        let is_package = |folder: &&str| !folder.is_empty() || !self.ownership.is_shop;
        let mut paths = ancestors(folder).filter(is_package).map(|it| join(it, "composer.json"));
        Manifest::read(self.root, &paths.find(|path| listing.has(path))?)
    }
}

/// Mirrors `Module\Declaration\Converter\Dom`, for which a later `sequence` replaces an earlier.
fn sequence(module: &Element, file: &str) -> Vec<Dependency> {
    let sequence = module.children_named("sequence").last();
    let dependency = |entry: &Element| {
        let on = entry.attribute("name")?.to_owned();
        let place = Place::new(file, entry.lines.start);
        Some(Dependency { on, kind: DependencyKind::Sequence, place })
    };
    sequence.iter().flat_map(|it| it.children_named("module")).filter_map(dependency).collect()
}
