//! Magento's one merge for the XML files under `etc/`, which keeps the origin of every value.
//!
//! A kind of file is a [`ConfigType`], copied from the `$_idAttributes` of its reader:
//!
//! ```text
//! const EVENTS: ConfigType = ConfigType::new("events.xml", &[
//!     ("/config/event", Id::One("name")),
//!     ("/config/event/observer", Id::One("name")),
//! ]).with_areas();
//!
//! Stage { reads: |file| EVENTS.reads(file), after: &[TYPES, dom::ALIASES.role], .. }
//!
//! let merged = EVENTS.merge(shop, area, out)?;
//! for event in merged.root.select("event") { .. }
//! for event in merged.switched_off("event") { .. event.module_off("what it declares") .. }
//! ```
//!
//! A file that Magento would reject is left out and becomes a finding, which the server gets from
//! `Snapshot::rejected_files`.

mod aliases;
mod merge;
mod node;
mod order;
mod references;
#[cfg(test)]
mod tests;
mod text;

use magesnap_format::records::component::Component;
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::{Area, File};
use magesnap_format::records::finding::Finding;
use magesnap_format::rules::INVALID_XML;
use magesnap_format::{FileRef, Result};

pub use aliases::ALIASES;
pub use node::{Node, Origin, Value};
pub use order::LoadOrder;
pub use references::References;

use super::{Linked, Shop};

const APP_ETC: &str = "app/etc/";

/// How Magento finds and merges one kind of file.
#[derive(Debug, Clone, Copy)]
pub struct ConfigType {
    /// The path below `etc/`, or below `etc/<area>/`.
    pub file: &'static str,
    /// Regular expressions for whole paths, as Magento writes them. The first that matches counts,
    /// and an element that none matches is identified by its name alone.
    ids: &'static [(&'static str, Id)],
    type_attribute: Option<&'static str>,
    has_areas: bool,
    app_etc: Option<AppEtc>,
}

/// What tells an element from its siblings of the same name.
#[derive(Debug, Clone, Copy)]
pub enum Id {
    /// An attribute. If it is missing, empty or `0`, any sibling of the same name matches.
    One(&'static str),
    /// Several attributes, or Magento's list of one. An element that lacks one is never matched.
    All(&'static [&'static str]),
    /// The element is always added, as in `Menu\Config\Menu\Dom`.
    Never,
}

/// Where the file in `app/etc` comes among those of the modules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AppEtc {
    First,
    Last,
    /// In a merge of its own, which [`ConfigType::merge_primary`] gives.
    Apart,
}

/// The files of one scope, merged.
pub struct Merged {
    /// Without any file this is an empty node.
    pub root: Node,
    /// The roots of the files that disabled modules have in this scope, each as written.
    pub disabled: Vec<Node>,
}

impl Merged {
    /// The elements at `path` in the files of disabled modules. See [`Node::module_off`].
    pub fn switched_off<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a Node> {
        self.disabled.iter().flat_map(move |root| root.select(path))
    }
}

impl ConfigType {
    pub const fn new(file: &'static str, ids: &'static [(&'static str, Id)]) -> Self {
        Self { file, ids, type_attribute: None, has_areas: false, app_etc: None }
    }

    /// An element whose value of `attribute` changes is replaced whole. Only the readers that
    /// override `_createConfigMerger` have one.
    pub const fn with_type_attribute(self, attribute: &'static str) -> Self {
        Self { type_attribute: Some(attribute), ..self }
    }

    pub const fn with_areas(self) -> Self {
        Self { has_areas: true, ..self }
    }

    pub const fn with_app_etc(self, position: AppEtc) -> Self {
        Self { app_etc: Some(position), ..self }
    }

    /// For [`Stage::reads`](super::Stage::reads).
    pub fn reads(&self, file: &File) -> bool {
        let Some(folder) = file.path.strip_suffix(self.file) else { return false };
        let above_area = folder.strip_suffix('/').and_then(|folder| folder.rsplit_once('/'));
        folder.ends_with("etc/")
            || self.has_areas && above_area.is_some_and(|(above, _)| above.ends_with("etc"))
            || self.app_etc.is_some() && folder.starts_with(APP_ETC)
    }

    /// Merges the files of `area` alone, in module order. As in Magento, laying an area over the
    /// global scope is the reader's job, since each reader does it in its own way.
    pub fn merge(&self, shop: &Shop<'_>, area: Area, out: &mut Linked) -> Result<Merged> {
        let files = self.files(shop, area, out)?;
        let disabled = self.switched_off_files(shop, area)?;
        Ok(Merged { root: self.merge_roots(&files, &mut out.findings), disabled })
    }

    /// The roots of the files that disabled modules have in `area`.
    pub fn switched_off_files(&self, shop: &Shop<'_>, area: Area) -> Result<Vec<Node>> {
        let modules = shop.components.modules().filter(|module| !module.enabled);
        read_all(modules.filter_map(|module| self.file_of(shop, module, area)), &mut Vec::new())
    }

    /// Merges `app/etc/*NAME` and `app/etc/*/*NAME`, as `App\Arguments\FileResolver\Primary` does.
    pub fn merge_primary(&self, shop: &Shop<'_>, out: &mut Linked) -> Result<Node> {
        let depth = |file: &FileRef<'_>| file.path[APP_ETC.len()..].matches('/').count();
        let mut files = shop.files_under(APP_ETC).to_vec();
        files.retain(|file| file.path.ends_with(self.file) && depth(file) <= 1);
        files.sort_by_key(depth);
        let roots = read_all(files, &mut out.findings)?;
        Ok(self.merge_roots(&roots, &mut out.findings))
    }

    /// The roots of the well-formed files of `area`, unmerged and in Magento's order. This is for a
    /// reader that changes them before [`Self::merge_roots`], or that merges in its own way.
    pub fn files(&self, shop: &Shop<'_>, area: Area, out: &mut Linked) -> Result<Vec<Node>> {
        let in_app_etc = |position| {
            let counts = area == Area::Global && self.app_etc == Some(position);
            counts.then(|| shop.file(&format!("{APP_ETC}{}", self.file))).flatten()
        };
        let modules = shop.components.enabled_modules();
        let in_modules = modules.filter_map(|module| self.file_of(shop, module, area));
        let files = in_app_etc(AppEtc::First).into_iter().chain(in_modules);
        read_all(files.chain(in_app_etc(AppEtc::Last)), &mut out.findings)
    }

    fn file_of<'a>(&self, shop: &Shop<'a>, module: &Component, area: Area) -> Option<FileRef<'a>> {
        match area {
            Area::Global => shop.file(&module.join(&format!("etc/{}", self.file))),
            _ if self.has_areas => shop.file(&module.join(&format!("etc/{area}/{}", self.file))),
            _ => None,
        }
    }
}

/// The root of any XML file. If Magento could not parse it, there is a finding instead.
pub fn read(file: FileRef<'_>, findings: &mut Vec<Finding>) -> Result<Option<Node>> {
    if let Some(root) = file.facts(&XML)? {
        return Ok(Some(Node::new(root, &file.path, file.class.component.as_deref())));
    }
    if let Some(fault) = file.diagnostics.first() {
        let message = format!("Magento cannot read this file: {}", fault.message);
        findings.push(Finding::error(INVALID_XML, file.place(fault.line), message));
    } else if let Some(reason) = &file.skipped {
        let message = format!("this file was not read: {reason}");
        findings.push(Finding::warning(INVALID_XML, file.place(1), message));
    }
    Ok(None)
}

fn read_all<'a>(
    files: impl IntoIterator<Item = FileRef<'a>>,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Node>> {
    files.into_iter().filter_map(|file| read(file, findings).transpose()).collect()
}
