//! From a file on disk to its path in a shop.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use magesnap_analysis::{Result, Shop};

/// Where the links to a shop and to its components lead, the longest first, each with its path.
struct RealFolders(Vec<(PathBuf, String)>);

/// The path that the shop at `root` has, or would have, for a file. An editor may open a linked
/// package where it really lies.
pub fn shop_path(shop: &Shop<'_>, root: &Path, file: &Path) -> Result<Option<String>> {
    if let Some(path) = inside(file, root)
        && shop.snapshot.file(&path)?.is_some()
    {
        return Ok(Some(path));
    }
    let folders = shop.cached(|| {
        let paths =
            shop.snapshot.components()?.all.iter().map(|it| it.join("")).chain([String::new()]);
        let real = paths.filter_map(|path| Some((root.join(&path).canonicalize().ok()?, path)));
        Ok(RealFolders(real.sorted_by(|a, b| b.cmp(a)).collect()))
    })?;
    // A new file, and even its folder, need not exist yet.
    let real = file
        .ancestors()
        .find_map(|above| Some(above.canonicalize().ok()?.join(file.strip_prefix(above).ok()?)));
    let linked = |real: PathBuf| {
        folders.0.iter().find_map(|(folder, path)| Some(path.clone() + &inside(&real, folder)?))
    };
    Ok(real.and_then(linked).or_else(|| inside(file, root)))
}

fn inside(file: &Path, folder: &Path) -> Option<String> {
    let names = file.strip_prefix(folder).ok()?.components().map(|part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    });
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}
