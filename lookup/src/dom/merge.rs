//! The algorithm of `Config\Dom`, with an index of children in place of its XPath queries.

use foldhash::HashMap;
use magesnap_format::records::finding::Finding;
use magesnap_format::rules::{MISREAD_VALUE, UNMERGEABLE_XML};
use regex::RegexSet;

use super::{Node, text};
use crate::etc::{ConfigType, Id};

/// Merges the roots of files in order. The first is taken as it is, repeated elements and all,
/// and so is every element that matches none before it.
pub fn merge_roots(config: &ConfigType, roots: &[Node], findings: &mut Vec<Finding>) -> Node {
    merge_by(&mut IdFinder::new(config), config.type_attribute, roots, findings)
}

/// The same, for a kind of file that has no row.
pub fn merge_by(
    ids: &mut IdFinder<'_>,
    type_attribute: Option<&str>,
    roots: &[Node],
    findings: &mut Vec<Finding>,
) -> Node {
    let mut merger = Merger { type_attribute, ids, findings: Vec::new() };
    let mut roots: Vec<&Node> = roots.iter().collect();
    // A file can fail halfway through, so the merge starts again without it.
    loop {
        match merger.merge_all(&roots) {
            Ok(root) => {
                findings.append(&mut merger.findings);
                return root;
            }
            Err((position, finding)) => {
                roots.remove(position);
                findings.push(*finding);
            }
        }
    }
}

/// Tells what identifies the elements at a path.
pub struct IdFinder<'a> {
    ids: &'a [(&'a str, Id<'a>)],
    patterns: RegexSet,
    by_path: HashMap<String, Option<Id<'a>>>,
}

impl<'a> IdFinder<'a> {
    pub fn new(config: &ConfigType) -> Self {
        Self::of_patterns(config.ids).expect("a config type has valid patterns")
    }

    /// Nothing if a pattern is invalid, or needs what only PCRE has.
    pub fn of_patterns(ids: &'a [(&'a str, Id<'a>)]) -> Option<Self> {
        let patterns = RegexSet::new(ids.iter().map(|(pattern, _)| format!("^{pattern}$"))).ok()?;
        Some(Self { ids, patterns, by_path: HashMap::default() })
    }

    pub fn at(&mut self, path: &str) -> Option<Id<'a>> {
        if let Some(&id) = self.by_path.get(path) {
            return id;
        }
        let id = self.patterns.matches(path).iter().next().map(|row| self.ids[row].1);
        self.by_path.insert(path.to_owned(), id);
        id
    }
}

struct Merger<'m, 'a> {
    type_attribute: Option<&'m str>,
    ids: &'m mut IdFinder<'a>,
    findings: Vec<Finding>,
}

impl Merger<'_, '_> {
    /// An error holds the position of the file that Magento would stop at.
    fn merge_all(&mut self, roots: &[&Node]) -> Result<Node, (usize, Box<Finding>)> {
        self.findings.clear();
        let mut merged = roots.first().map(|&root| root.clone()).unwrap_or_default();
        for (position, root) in roots.iter().enumerate().skip(1) {
            let outcome = if root.name == merged.name {
                self.merge_node(&mut merged, root, &format!("/{}", root.name))
            } else {
                let expected = &merged.name;
                Err(unmergeable(root, &format!("is the root, where other files have <{expected}>")))
            };
            outcome.map_err(|finding| (position, finding))?;
        }
        Ok(merged)
    }

    fn merge_node(
        &mut self,
        node: &mut Node,
        later: &Node,
        path: &str,
    ) -> Result<(), Box<Finding>> {
        if self.changes_type(node, later) {
            let mut earlier = std::mem::replace(node, later.clone());
            node.replaced = std::mem::take(&mut earlier.replaced);
            node.replaced.push(earlier);
            return Ok(());
        }
        node.restated.push(later.origin.clone());
        for (name, value) in &later.attributes {
            match node.attributes.iter_mut().find(|(known, _)| known == name) {
                Some((_, known)) => known.set(value.text.clone(), &value.origin),
                None => node.attributes.push((name.clone(), value.clone())),
            }
        }
        if later.children.is_empty() {
            text::merge(node, later, &mut self.findings);
        }
        later.children.iter().try_for_each(|child| self.merge_child(node, child, path))
    }

    fn changes_type(&self, node: &Node, later: &Node) -> bool {
        let types = |name| node.attribute(name).zip(later.attribute(name));
        self.type_attribute.and_then(types).is_some_and(|(old, new)| old != new)
    }

    fn merge_child(
        &mut self,
        parent: &mut Node,
        later: &Node,
        above: &str,
    ) -> Result<(), Box<Finding>> {
        let path = format!("{above}/{}", later.name);
        let id = self.ids.at(&path);
        let Some(key) = wanted_key(later, id) else {
            parent.children.push(later.clone());
            return Ok(());
        };
        if key.contains('\'') {
            return Err(unmergeable(later, "has a `'` in its id, which breaks Magento's query"));
        }
        self.update_index(parent, above);
        let matches = parent.index.as_ref().and_then(|index| index.positions.get(&key));
        match *matches.map_or(&[][..], Vec::as_slice) {
            [] => parent.children.push(later.clone()),
            [position] => {
                // A match by name alone may overwrite the id under which the child is indexed.
                if id.is_some() && key == later.name {
                    parent.index = None;
                    self.findings.extend(zero_id(&parent.children[position], later, id));
                }
                self.merge_node(&mut parent.children[position], later, &path)?;
            }
            [first, second, ..] => {
                let [first, second] = [first, second].map(|at| parent.children[at].place());
                let fault = format!("has more than one node matching it, at {first} and {second}");
                return Err(unmergeable(later, &fault));
            }
        }
        Ok(())
    }

    fn update_index(&mut self, parent: &mut Node, path: &str) {
        let index = parent.index.get_or_insert_default();
        for (position, child) in parent.children.iter().enumerate().skip(index.covered) {
            let id = self.ids.at(&format!("{path}/{}", child.name));
            for key in id.and_then(|id| own_key(child, id)).into_iter().chain([child.name.clone()])
            {
                index.positions.entry(key).or_default().push(position);
            }
        }
        index.covered = parent.children.len();
    }
}

/// The key of the siblings that `node` merges into, as `_getNodePathByParent` asks for them.
fn wanted_key(node: &Node, id: Option<Id<'_>>) -> Option<String> {
    let value = |name| node.attribute(name).unwrap_or_default();
    match id {
        Some(Id::Never) => None,
        Some(Id::All(names)) => Some(key(node, names.iter().map(|name| value(name)))),
        Some(Id::One(name)) if !matches!(value(name), "" | "0") => Some(key(node, [value(name)])),
        Some(Id::One(_)) | None => Some(node.name.clone()),
    }
}

fn own_key(node: &Node, id: Id<'_>) -> Option<String> {
    match id {
        Id::One(name) => Some(key(node, [node.attribute(name)?])),
        Id::All(names) => {
            let values: Option<Vec<_>> = names.iter().map(|name| node.attribute(name)).collect();
            Some(key(node, values?))
        }
        Id::Never => None,
    }
}

fn key<'a>(node: &Node, values: impl IntoIterator<Item = &'a str>) -> String {
    values.into_iter().fold(node.name.clone(), |key, value| key + "\0" + value)
}

fn zero_id(node: &Node, later: &Node, id: Option<Id<'_>>) -> Option<Finding> {
    let Some(Id::One(attribute)) = id else { return None };
    let lost = node.attribute(attribute).filter(|&value| value != "0")?;
    (later.attribute(attribute) == Some("0")).then(|| {
        let message = format!(
            "Magento takes {attribute}=\"0\" for no {attribute} at all, so this overwrites \"{lost}\" at {}",
            node.place()
        );
        Finding::warning(MISREAD_VALUE, later.place(), message)
    })
}

fn unmergeable(node: &Node, fault: &str) -> Box<Finding> {
    let message = format!("Magento cannot merge this file: <{}> {fault}", node.name);
    Box::new(Finding::error(UNMERGEABLE_XML, node.place(), message))
}
