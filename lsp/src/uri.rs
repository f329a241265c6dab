//! From the editor's URIs to the paths of a shop, and back.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use lsp_types::Uri;
use magesnap_analysis::{Result, Shop};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Nothing for another scheme than `file`.
pub fn file_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let local = ["//localhost", "//"]
        .iter()
        .find_map(|host| rest.strip_prefix(host).filter(|path| path.starts_with('/')));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8().ok()?;
    // A drive stands after a slash.
    Some(
        path.strip_prefix('/').filter(|_| cfg!(windows) && local.is_some()).unwrap_or(&path).into(),
    )
}

pub fn of_file(file: &Path) -> Uri {
    let path = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let start = if path.starts_with("//") {
        ""
    } else if path.starts_with('/') {
        "//"
    } else {
        "///"
    };
    Uri(format!("file:{start}{}", percent_encode(path.as_bytes(), ENCODED)))
}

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
