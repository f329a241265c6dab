//! Joins a schema with all that it includes and redefines, from the snapshot alone.
//!
//! The library could follow those itself, but it holds `xs:redefine` to the standard, and Magento's
//! schemas need libxml2's reading: a redefined type builds on its original, whatever base it names.

use std::collections::BTreeMap;
use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use magesnap_format::records::facts::XML;
use magesnap_format::records::xml::Element;
use magesnap_lookup::paths::resolve;
use xsd_schema::{SchemaResult, SchemaSet, parse_schema_only, schema as steps};

use super::urn_path;
use crate::{Result, Shop};

/// Marks the name of a type that a redefinition has replaced.
pub const ORIGINAL: &str = ".original";
/// Magento's largest schema has about 60.
const MAX_FILES: usize = 300;
const MAX_GROUP_DEPTH: usize = 32;
/// Of the groups in one group, with those in them.
const MAX_GROUP_SIZE: usize = 10_000;

pub fn schema(shop: &Shop<'_>, path: &str) -> Result<Option<SchemaSet>> {
    let mut joined = Joined::default();
    if !joined.add(shop, path)? || !joined.has_bounded_groups() {
        return Ok(None);
    }
    Ok(compiled(&joined.into_text()).ok())
}

/// The library's own steps, without its checks of derivations and of ambiguous content. libxml2
/// lacks most of those, and some of Magento's schemas fail them.
fn compiled(text: &str) -> SchemaResult<SchemaSet> {
    let mut schema = SchemaSet::new();
    parse_schema_only(text.as_bytes(), "urn:joined", &mut schema)?;
    steps::assemble_inline_types(&mut schema)?;
    steps::resolve_all_references(&mut schema)?;
    // This refuses a type that derives from itself.
    steps::build_dependency_graph(&schema)?;
    steps::compile_all_patterns(&mut schema)?;
    steps::allocate_content_particle_elements(&mut schema)?;
    steps::allocate_model_group_particle_elements(&mut schema)?;
    steps::finalize_pending_ic_refs(&mut schema)?;
    Ok(schema)
}

#[derive(Default)]
struct Joined {
    files: HashSet<String>,
    /// The `xmlns` attributes of all files.
    prefixes: BTreeMap<String, String>,
    /// The declarations at the top of each file, by kind and name.
    parts: IndexMap<(String, String), Element>,
    root_name: String,
}

impl Joined {
    /// Whether all of it is there. Magento's schemas have no namespaces, and others are left alone.
    fn add(&mut self, shop: &Shop<'_>, path: &str) -> Result<bool> {
        if !self.files.insert(path.to_owned()) {
            return Ok(true);
        }
        let root = shop.snapshot.file(path)?.map(|file| file.facts(&XML)).transpose()?.flatten();
        let Some(root) = root.filter(|root| root.attribute("targetNamespace").is_none()) else {
            return Ok(false);
        };
        self.prefixes.extend(root.attributes.into_iter().filter(|it| it.0.starts_with("xmlns")));
        self.root_name = root.name;
        for part in root.children {
            let Some(location) = part.attribute("schemaLocation") else {
                self.parts.extend(key(&part).map(|key| (key, part)));
                continue;
            };
            let other = urn_path(shop.snapshot.components()?, location)
                .or_else(|| resolve(path, &format!("../{location}")));
            let Some(other) = other else { return Ok(false) };
            if self.files.len() > MAX_FILES || !self.add(shop, &other)? {
                return Ok(false);
            }
            part.children.into_iter().for_each(|part| self.redefine(part));
        }
        Ok(true)
    }

    /// The original stays under another name, for the new one to build on.
    fn redefine(&mut self, mut part: Element) {
        let Some((kind, name)) = key(&part) else { return };
        let old_name = format!("{name}{ORIGINAL}{}", self.parts.len());
        let is_built_on = refer_to(&mut part, &kind, &name, &old_name);
        let original = self.parts.insert((kind.clone(), name), part);
        if let Some(mut original) = original.filter(|_| is_built_on) {
            original.attributes.retain(|(key, _)| key != "name");
            original.attributes.push(("name".to_owned(), old_name.clone()));
            self.parts.insert((kind, old_name), original);
        }
    }

    /// The library unfolds groups, and would never end with one that contains itself.
    fn has_bounded_groups(&self) -> bool {
        let mut pending =
            Vec::from_iter(self.parts.iter().filter(|((kind, _), _)| kind == "group"));
        let mut sizes: HashMap<&str, usize> = HashMap::default();
        for _ in 0..MAX_GROUP_DEPTH {
            pending.retain(|&((_, name), group)| {
                let inner = group.descendants().filter(|it| local_name(it) == "group");
                let inner = inner.filter_map(|it| it.attribute("ref"));
                let size: Option<usize> = inner.map(|it| Some(sizes.get(it)? + 1)).sum();
                let size = size.filter(|size| *size <= MAX_GROUP_SIZE);
                sizes.extend(size.map(|size| (name.as_str(), size)));
                size.is_none()
            });
        }
        pending.is_empty()
    }

    fn into_text(self) -> String {
        let root = Element {
            name: self.root_name,
            attributes: self.prefixes.into_iter().collect(),
            children: self.parts.into_values().collect(),
            ..Element::default()
        };
        let mut text = String::new();
        write(&root, &mut text);
        text
    }
}

fn local_name(element: &Element) -> &str {
    element.name.rsplit(':').next().unwrap_or_default()
}

fn key(part: &Element) -> Option<(String, String)> {
    Some((local_name(part).to_owned(), part.attribute("name")?.to_owned()))
}

/// Turns a redefinition's references to its own name into ones to `new`, and tells if it had any.
fn refer_to(element: &mut Element, kind: &str, name: &str, new: &str) -> bool {
    let tag = local_name(element);
    let attribute = match tag {
        "element" | "attribute" | "simpleType" if element.attribute("name") != Some(name) => {
            return false;
        }
        "extension" | "restriction" if kind.ends_with("Type") => "base",
        _ if tag == kind => "ref",
        _ => "",
    };
    let mut found = false;
    for (key, value) in &mut element.attributes {
        if key == attribute && (key == "base" || value == name) {
            (*value, found) = (new.to_owned(), true);
        }
    }
    for child in &mut element.children {
        found |= refer_to(child, kind, name, new);
    }
    found
}

fn write(element: &Element, out: &mut String) {
    if local_name(element) == "annotation" {
        return;
    }
    let _ = write!(out, "<{}", element.name);
    for (key, value) in &element.attributes {
        let _ = write!(out, " {key}=\"{}\"", quick_xml::escape::escape(value));
    }
    out.push('>');
    element.children.iter().for_each(|child| write(child, out));
    let _ = write!(out, "</{}>", element.name);
}
