//! Paths in a shop: relative to its root, with single forward slashes and none at their ends.

/// The rest of `path` if it is `folder` or lies in it.
pub fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Whether `path` is `folder` or lies in it.
pub fn is_within(path: &str, folder: &str) -> bool {
    inside(path, folder).is_some()
}

/// Follows `relative` from `folder` without asking the disk. Nothing if that leaves the root.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(relative.split(['/', '\\'])) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}
