//! What a folder holds.

use itertools::Itertools;
use magesnap_format::FileRef;
use maud::{Markup, html};

use super::names::qualified;
use crate::ui::visit::Visit;

/// Of more files than this, only the folder's own entries are listed.
const MAX_PATHS: usize = 60;

/// `files` lie below `folder`, which is empty or ends in a slash.
pub fn listing(visit: Visit<'_>, folder: &str, files: &[FileRef<'_>]) -> Markup {
    let entries = files.iter().filter_map(|file| {
        let inner = file.file.path.strip_prefix(folder)?;
        let first = inner.split_inclusive('/').next();
        Some(first.filter(|_| files.len() > MAX_PATHS).unwrap_or(inner))
    });
    let entries = entries.sorted_by_key(|entry| (!entry.ends_with('/'), *entry)).dedup_with_count();
    html! {
        ul.columns {
            @for (count, entry) in entries {
                @let address = visit.links.to(&format!("file/{folder}{entry}"), &[]);
                li {
                    @if entry.ends_with('/') {
                        a.name href=(address) { (entry) } " " span.count { (count) }
                    } @else {
                        a.name href=(address) { (qualified(entry)) }
                    }
                }
            }
        }
    }
}

/// The folders above `path`, each a link.
pub fn folders(visit: Visit<'_>, path: &str) -> Markup {
    let ends = path.match_indices('/').map(|(slash, _)| slash + 1);
    html! {
        @for (start, end) in [0].into_iter().chain(ends).tuple_windows() {
            a href=(visit.links.to(&format!("file/{}", &path[..end]), &[])) { (&path[start..end]) }
            wbr;
        }
    }
}
