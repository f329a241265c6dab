//! The tree of sections, groups and fields, after `Structure\Mapper\ExtendsMapper`.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use magesnap_format::records::finding::Finding;
use magesnap_format::rules::INVALID_VALUE;

use crate::link::dom::{Node, Value};

/// An element that extends its own ancestor would grow for ever.
const MAX_DEPTH: usize = 24;
const MAX_COPIES: usize = 200_000;

/// A section, group or field, or the root above the sections.
#[derive(Clone, Default)]
pub struct Element<'a> {
    /// What it extends, and then its own declaration.
    pub layers: Vec<&'a Node>,
    pub children: IndexMap<&'a str, Element<'a>>,
}

impl<'a> Element<'a> {
    /// The tree below the `<system>` of `root`, with every `extends` applied.
    pub fn new(root: &'a Node, findings: &mut Vec<Finding>) -> Self {
        let root = root.child("system").map(Self::as_written).unwrap_or_default();
        let mut extender = Extender { root, extended: BTreeSet::new(), copies: 0, findings };
        extender.traverse(&mut Vec::new());
        extender.root
    }

    fn as_written(node: &'a Node) -> Self {
        let is_part = |child: &&Node| matches!(child.name.as_str(), "section" | "group" | "field");
        let part = |child: &'a Node| Some((child.attribute("id")?, Self::as_written(child)));
        Self {
            layers: vec![node],
            children: node.children.iter().filter(is_part).filter_map(part).collect(),
        }
    }

    /// `Structure\Converter` makes no difference between an attribute, a child element of that
    /// name and an `<attribute type="name">`.
    pub fn value(&self, name: &str) -> Option<&'a Value> {
        let is_named = |child: &&Node| {
            child.name == name || child.name == "attribute" && child.attribute("type") == Some(name)
        };
        let value = self.layers.iter().rev().find_map(|&node| {
            let child = node.children.iter().rfind(is_named);
            child.map(|child| &child.content).or_else(|| node.value(name))
        });
        value.filter(|value| !value.text.trim().is_empty())
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.value(name).map(|value| value.text.trim())
    }

    pub fn is_field(&self) -> bool {
        self.layers.last().is_some_and(|node| node.name == "field")
    }

    fn at(&mut self, path: &[&str]) -> Option<&mut Self> {
        path.iter().try_fold(self, |element, id| element.children.get_mut(*id))
    }

    fn lay_over(&mut self, later: Self) {
        self.layers.retain(|node| !later.layers.iter().any(|other| std::ptr::eq(*node, *other)));
        self.layers.extend(later.layers);
        for (id, child) in later.children {
            self.children.entry(id).or_default().lay_over(child);
        }
    }

    fn size(&self) -> usize {
        1 + self.children.values().map(Self::size).sum::<usize>()
    }
}

struct Extender<'a, 'f> {
    root: Element<'a>,
    extended: BTreeSet<Vec<&'a str>>,
    copies: usize,
    findings: &'f mut Vec<Finding>,
}

impl<'a> Extender<'a, '_> {
    fn traverse(&mut self, path: &mut Vec<&'a str>) {
        self.extend(path, 0);
        let children = self.root.at(path).into_iter().flat_map(|it| it.children.keys().copied());
        for id in Vec::from_iter(children) {
            path.push(id);
            self.traverse(path);
            path.pop();
        }
    }

    /// `waiting` counts the elements whose sources lead here.
    fn extend(&mut self, path: &[&'a str], waiting: usize) {
        let Some(extends) = self.root.at(path).and_then(|it| it.value("extends")) else { return };
        if self.extended.contains(path) {
            return;
        }
        let source = resolve(path, &extends.text);
        let is_endless = waiting > MAX_DEPTH || path.starts_with(&source);
        let outcome = if is_endless || path.len() > MAX_DEPTH || self.copies > MAX_COPIES {
            Err("leads back to itself")
        } else {
            self.extend(&source, waiting + 1);
            self.root.at(&source).map(|base| base.clone()).ok_or("does not exist")
        };
        self.extended.insert(path.to_vec());
        match (outcome, self.root.at(path)) {
            (Ok(base), Some(element)) => {
                self.copies += base.size();
                let own = std::mem::replace(element, base);
                element.lay_over(own);
            }
            (Ok(_), None) => {}
            (Err(fault), _) => {
                let message = format!(
                    "extends=\"{}\" {fault}, so Stores > Configuration fails",
                    extends.text
                );
                self.findings.push(Finding::error(INVALID_VALUE, extends.place(), message));
            }
        }
    }
}

/// Mirrors `Mapper\Helper\RelativePathConverter`: a lone id is a sibling, and `*` is the same
/// step of `from`.
pub fn resolve<'a>(from: &[&'a str], relative: &'a str) -> Vec<&'a str> {
    let relative = relative.trim();
    if !relative.contains('/') {
        return [&from[..from.len().saturating_sub(1)], &[relative]].concat();
    }
    let step = |(at, id)| if id == "*" { from.get(at).copied().unwrap_or(id) } else { id };
    relative.split('/').enumerate().map(step).collect()
}
