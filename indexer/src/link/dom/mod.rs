//! Reads the XML files under `etc/` into the merge of [`magesnap_lookup::dom`].
//!
//! A kind of file is a row of [`magesnap_lookup::etc`].
//!
//! A file that Magento would reject is left out and becomes a finding, which the server gets from
//! `Snapshot::rejected_files`.

mod aliases;
mod order;
mod references;
#[cfg(test)]
mod tests;

use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::{FileRef, Result};
use magesnap_lookup::etc::{APP_ETC, ConfigType};

pub use aliases::ALIASES;
pub use magesnap_lookup::dom::{IdFinder, Node, Origin, Value, merge_by, merge_roots, read};
pub use order::LoadOrder;
pub use references::References;

use super::{Linked, Sources};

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
pub fn merge(
    config: &ConfigType,
    shop: &Sources<'_>,
    area: Area,
    out: &mut Linked,
) -> Result<Merged> {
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
pub fn switched_off_files(
    config: &ConfigType,
    shop: &Sources<'_>,
    area: Area,
) -> Result<Vec<Node>> {
    let modules = shop.components.modules().filter(|module| !module.enabled);
    read_all(
        modules.filter_map(|module| shop.file(&config.path_in(module, area)?)),
        &mut Vec::new(),
    )
}

/// Merges `app/etc/*NAME` and `app/etc/*/*NAME`, as `App\Arguments\FileResolver\Primary` does.
pub fn merge_primary(config: &ConfigType, shop: &Sources<'_>, out: &mut Linked) -> Result<Node> {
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
    shop: &Sources<'_>,
    area: Area,
    out: &mut Linked,
) -> Result<Vec<Node>> {
    let paths = config.paths(shop.components, area);
    read_all(paths.iter().filter_map(|path| shop.file(path)), &mut out.findings)
}

pub fn read_all<'a>(
    files: impl IntoIterator<Item = FileRef<'a>>,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Node>> {
    files.into_iter().filter_map(|file| read(file, findings).transpose()).collect()
}
