//! Magento's one merge for the XML files under `etc/`, which keeps the origin of every value.
//!
//! A kind of file is a row of [`magesnap_lookup::etc`].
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
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::rules::INVALID_XML;
use magesnap_format::{FileRef, Result};
use magesnap_lookup::etc::{APP_ETC, AppEtc, ConfigType};

pub use aliases::ALIASES;
pub use merge::{IdFinder, merge_roots};
pub use node::{Node, Origin, Value};
pub use order::LoadOrder;
pub use references::References;

use super::{Linked, Shop};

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

/// Merges the files of `area` alone, in module order. As in Magento, laying an area over the
/// global scope is the reader's job, since each reader does it in its own way.
pub fn merge(config: &ConfigType, shop: &Shop<'_>, area: Area, out: &mut Linked) -> Result<Merged> {
    let mut roots = files(config, shop, area, out)?;
    // In any shop Magento's files come before an extension's, whose repeated elements then merge.
    if shop.components.order_is_assumed && !References::new(shop).is_whole_shop() {
        let mut before = roots.first().cloned();
        before.iter_mut().for_each(|root| root.children.clear());
        roots.splice(..0, before);
    }
    let disabled = switched_off_files(config, shop, area)?;
    Ok(Merged { root: merge_roots(config, &roots, &mut out.findings), disabled })
}

/// The roots of the files that disabled modules have in `area`.
pub fn switched_off_files(config: &ConfigType, shop: &Shop<'_>, area: Area) -> Result<Vec<Node>> {
    let modules = shop.components.modules().filter(|module| !module.enabled);
    read_all(modules.filter_map(|module| file_of(config, shop, module, area)), &mut Vec::new())
}

/// Merges `app/etc/*NAME` and `app/etc/*/*NAME`, as `App\Arguments\FileResolver\Primary` does.
pub fn merge_primary(config: &ConfigType, shop: &Shop<'_>, out: &mut Linked) -> Result<Node> {
    let depth = |file: &FileRef<'_>| file.path[APP_ETC.len()..].matches('/').count();
    let mut files = shop.files_under(APP_ETC).to_vec();
    files.retain(|file| file.path.ends_with(config.file) && depth(file) <= 1);
    files.sort_by_key(depth);
    let roots = read_all(files, &mut out.findings)?;
    Ok(merge_roots(config, &roots, &mut out.findings))
}

/// The roots of the well-formed files of `area`, unmerged and in Magento's order. This is for a
/// reader that changes them before [`merge_roots`], or that merges in its own way.
pub fn files(
    config: &ConfigType,
    shop: &Shop<'_>,
    area: Area,
    out: &mut Linked,
) -> Result<Vec<Node>> {
    let in_app_etc = |position| {
        let counts = area == Area::Global && config.app_etc == Some(position);
        counts.then(|| shop.file(&format!("{APP_ETC}{}", config.file))).flatten()
    };
    let modules = shop.components.enabled_modules();
    let in_modules = modules.filter_map(|module| file_of(config, shop, module, area));
    let files = in_app_etc(AppEtc::First).into_iter().chain(in_modules);
    read_all(files.chain(in_app_etc(AppEtc::Last)), &mut out.findings)
}

fn file_of<'a>(
    config: &ConfigType,
    shop: &Shop<'a>,
    module: &Component,
    area: Area,
) -> Option<FileRef<'a>> {
    match area {
        Area::Global => shop.file(&module.join(&format!("etc/{}", config.file))),
        _ if config.has_areas => shop.file(&module.join(&format!("etc/{area}/{}", config.file))),
        _ => None,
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
