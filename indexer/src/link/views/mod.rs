//! Themes, layout and UI components.

mod check;
mod collect;
mod handles;
mod index;
mod instructions;
mod themes;
mod ui_components;

use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::layout::{LAYOUT_FILES, ROLE};
use magesnap_format::{Result, records};
use magesnap_lookup::design::Design;

use self::collect::ViewFiles;
use super::{Linked, Sources, Stage};

pub const THEMES: Stage = themes::STAGE;
pub const CHECKS: Stage = check::STAGE;

/// It reads neither PHP nor templates, so only an edit of the XML itself links it again.
pub const LAYOUT: Stage = Stage {
    role: ROLE,
    reads: |file| {
        file.class.language == Language::Xml
            && (matches!(file.class.kind, FileKind::Layout | FileKind::UiComponent)
                || file.path.ends_with(ui_components::DEFINITIONS))
    },
    takes: Stage::ALL,
    after: &[records::theme::ROLE],
    link,
};

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let designs = Design::all(shop.snapshot)?;
    let sources = ViewFiles::read(shop)?;
    handles::link(&sources, &designs, out);
    ui_components::link(shop, &sources, &designs, out)?;
    index::link(&sources, out);
    for source in sources.iter().filter(|source| source.is_layout()) {
        out.put(&LAYOUT_FILES, source.id.to_be_bytes(), &source.layout);
        if source.is_enabled() {
            out.findings.extend(source.layout.faults.iter().cloned());
        }
    }
    Ok(())
}
