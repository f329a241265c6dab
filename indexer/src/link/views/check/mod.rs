//! Checks that what layout, UI components and themes name exists.

mod names;
mod templates;

use magesnap_lookup::layouts;
use std::collections::{BTreeMap, BTreeSet};

use magesnap_format::records::di::DI;
use magesnap_format::records::file::FileKind;
use magesnap_format::records::layout::{self, FileId, HANDLES, LayoutFile, design_key};
use magesnap_format::records::ui_component::UI_COMPONENTS;
use magesnap_format::{Result, Role};
use magesnap_lookup::design::Design;

use crate::link::dom::{ALIASES, References};
use crate::link::{Linked, Shop, Stage, TYPES};

/// Its blob holds findings alone, so an edit of PHP or of a template relinks nothing else here.
pub const STAGE: Stage = Stage {
    role: Role("view_checks"),
    reads: |file| {
        matches!(file.class.kind, FileKind::Template | FileKind::Email)
            || file.name() == "widget.xml"
    },
    after: &[layout::ROLE, DI, TYPES, ALIASES.role],
    link,
};

/// A file that takes effect, and the designs in which it does.
struct Active<'a> {
    file: LayoutFile,
    designs: Vec<&'a Design<'a>>,
}

fn link(shop: &Shop<'_>, out: &mut Linked) -> Result<()> {
    let designs = Design::all(shop.snapshot)?;
    let mut readers: BTreeMap<FileId, Vec<&Design<'_>>> = BTreeMap::new();
    let mut trees = BTreeSet::new();
    for design in &designs {
        let prefix = design_key(&design.key(), "");
        let handles = shop.snapshot.scan(&HANDLES, &prefix)?.into_iter().flat_map(|it| it.files);
        let components = shop.snapshot.scan(&UI_COMPONENTS, &prefix)?;
        trees.extend(components.iter().filter_map(|component| component.tree));
        for id in handles.chain(components.into_iter().flat_map(|it| it.layout_files)) {
            readers.entry(id).or_default().push(design);
        }
    }
    let active = readers.into_iter();
    let active = active.map(|(id, designs)| {
        Ok(Active { file: layouts::layout_file(shop.snapshot, id)?, designs })
    });
    let active = active.collect::<Result<Vec<_>>>()?;

    let references = References::new(shop);
    names::check_classes(&references, &active, out)?;
    for tree in trees {
        names::check_ui_classes(shop, &references, tree, out)?;
    }
    if references.is_whole_shop() {
        names::check_references(shop, &active, out)?;
    }
    let templates = templates::Templates::new(shop, references.is_whole_shop());
    templates.check_layout(&active, out)?;
    templates.check_overrides(&designs, out)
}
