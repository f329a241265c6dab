//! Paths and patterns as people type them.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use magesnap_format::records::file::Skipped;
use magesnap_format::records::passed_over;
use magesnap_format::{FileRef, Scope};
pub use magesnap_lookup::paths::is_within;

use crate::clip;
use crate::{Error, Result, Shop};

/// `path` with single forward slashes, and none at its ends. It is empty for the root.
pub fn normalized(path: &str) -> Result<String> {
    let parts: Vec<&str> =
        path.trim().split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    if parts.contains(&"..") {
        return Err(Error::invalid("A path is relative to the shop's root, without `..`."));
    }
    Ok(parts.join("/"))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What is left of `path` as its folders are dropped from the front, one by one.
pub fn tails(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[slash + 1..])
}

/// The file at `place`, or those in that folder, sorted by path.
pub fn files_within<'a>(shop: &Shop<'a>, place: &str, scope: Scope) -> Result<Vec<FileRef<'a>>> {
    let mut files = shop.snapshot.files_under(place, scope)?;
    files.retain(|file| is_within(&file.path, place));
    Ok(files)
}

/// The rule or fault that keeps the text at `path` out of the snapshot, if there is one.
pub fn left_out(shop: &Shop<'_>, path: &str) -> Result<Option<Skipped>> {
    let by_rule =
        |reason: &str| Skipped { path: path.to_owned(), reason: reason.to_owned(), by_rule: true };
    if let Some(file) = shop.snapshot.file(path)? {
        return Ok(file
            .skipped
            .as_deref()
            .map(|it| Skipped { by_rule: file.by_rule, ..by_rule(it) }));
    }
    let in_hidden = passed_over::is_hidden(path).then_some("hidden files are not indexed");
    let by_name = passed_over::reason(file_name(path)).or(in_hidden);
    Ok(shop.snapshot.skipped_at(path)?.or(by_name.map(by_rule)))
}

/// The file that `given` names: by its path, by a longer one such as a stack trace's, or by the
/// end of its path if only one file ends so.
pub fn find_file<'a>(shop: &Shop<'a>, given: &str) -> Result<FileRef<'a>> {
    const MAX_PATH_CHARS: usize = 4096;
    let path = normalized(&clip(given, MAX_PATH_CHARS))?;
    // Only an absolute path can hold more than the shop's own folders.
    let is_absolute = given.starts_with(['/', '\\']) || given.get(1..2) == Some(":");
    for tail in std::iter::once(path.as_str()).chain(tails(&path).filter(|_| is_absolute)) {
        if let Some(file) = shop.snapshot.file(tail)? {
            return Ok(file);
        }
    }
    if let Some(skipped) = left_out(shop, &path)? {
        return Err(Error::invalid(format!("{path} is not in the snapshot: {}.", skipped.reason)));
    }
    let files = shop.snapshot.files(Scope::All)?;
    let ending = format!("/{path}");
    match files.iter().filter(|file| file.path.ends_with(&ending)).collect::<Vec<_>>()[..] {
        [file] => Ok(*file),
        [] => {
            let name = file_name(&path);
            let folder = &path[..path.len() - name.len()];
            let related =
                files.iter().filter(|file| file.name() == name || file.path.starts_with(folder));
            Err(Error::unknown("file", &path, related.map(|file| &file.path)))
        }
        ref several => Err(Error::Ambiguous {
            name: path,
            candidates: several.iter().map(|f| f.path.clone()).collect(),
        }),
    }
}

/// Patterns with commas between them, such as `Acme_*,Magento_Tax` or `*.{php,phtml}`.
pub struct Patterns(GlobSet);

impl Patterns {
    pub fn new(patterns: &str) -> Result<Self> {
        let mut depth = 0;
        let at_comma = |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth == 0
        };
        let invalid =
            |error: globset::Error| Error::invalid(format!("Bad pattern: {}.", error.kind()));
        let mut set = GlobSetBuilder::new();
        for pattern in patterns.split(at_comma).map(str::trim) {
            set.add(GlobBuilder::new(pattern).case_insensitive(true).build().map_err(invalid)?);
        }
        set.build().map(Self).map_err(invalid)
    }

    pub fn matches(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}
