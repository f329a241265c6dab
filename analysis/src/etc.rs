//! The XML files under `etc/` as trees, alone or merged. The linker stores what they mean, and these
//! are for a question about how they are written.

use magesnap_format::FileRef;
use magesnap_format::records::file::Area;
use magesnap_lookup::dom::{self, Node};
use magesnap_lookup::etc::{ConfigType, SYSTEM};

use crate::{Result, Shop};

/// The root of a well-formed file. A `system.xml` comes with what it includes.
pub fn root(shop: &Shop<'_>, file: FileRef<'_>) -> Result<Option<Node>> {
    let Some(mut root) = dom::read(file, &mut Vec::new())? else { return Ok(None) };
    if file.name() == SYSTEM.file {
        let find = |path: &str| shop.snapshot.file(path);
        dom::expand_includes(shop.snapshot.components()?, &find, &mut root, &mut Vec::new())?;
    }
    Ok(Some(root))
}

/// The files of `area` alone, as Magento merges them.
pub fn merged(shop: &Shop<'_>, config: &ConfigType, area: Area) -> Result<Node> {
    let mut roots = Vec::new();
    for path in config.paths(shop.snapshot.components()?, area) {
        if let Some(file) = shop.snapshot.file(&path)? {
            roots.extend(root(shop, file)?);
        }
    }
    Ok(dom::merge_roots(config, &roots, &mut Vec::new()))
}
