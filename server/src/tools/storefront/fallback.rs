//! What several tools tell of a file's fallback through the themes.

use magesnap_format::records::loser::Loser;
use magesnap_format::{FileRef, Snapshot};
use magesnap_lookup::design::{Design, ViewId};

use magesnap_analysis::Result;

/// Where a copy of `id` would win: in the theme if that is the shop's own, and otherwise in a
/// `<theme>` that inherits from it.
pub fn override_path(design: &Design<'_>, id: &ViewId) -> String {
    let own = design.theme().filter(|theme| theme.own);
    own.map_or("<theme>/", |theme| &theme.folder).to_owned() + &id.in_theme()
}

/// All but the first of the `files` that `id` resolves to.
pub fn shadowed(id: &ViewId, files: &[FileRef<'_>]) -> Vec<Loser> {
    files.iter().skip(1).map(|file| Loser::new(id.to_string(), "shadowed", file.place(1))).collect()
}

/// The designs that have what the chosen one lacks.
pub fn designs_with<'a>(
    snapshot: &'a Snapshot,
    has: impl Fn(&Design<'a>) -> Result<bool>,
) -> Result<Vec<Design<'a>>> {
    let mut designs = Vec::new();
    for design in Design::all(snapshot)? {
        if has(&design)? {
            designs.push(design);
        }
    }
    Ok(designs)
}
