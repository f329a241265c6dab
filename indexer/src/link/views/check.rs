//! Checks that the classes which layout and UI components name exist.

use std::collections::BTreeSet;

use magesnap_format::records::di::DI;
use magesnap_format::records::layout::{self, Argument, ArgumentKind, HANDLES, LayoutFile, Tag};
use magesnap_format::records::ui_component::{UI_COMPONENTS, UI_TREES};
use magesnap_format::{Result, Role};
use magesnap_lookup::layouts;

use crate::link::dom::{ALIASES, References};
use crate::link::{Linked, Sources, Stage, TYPES};

/// Its blob holds findings alone, so an edit of PHP relinks nothing else here.
pub const STAGE: Stage = Stage {
    role: Role("view_checks"),
    reads: |_| false,
    takes: Stage::ALL,
    after: &[layout::ROLE, DI, TYPES, ALIASES.role],
    link,
};

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let handles = shop.snapshot.scan(&HANDLES, "")?.into_iter().flat_map(|it| it.files);
    let components = shop.snapshot.scan(&UI_COMPONENTS, "")?;
    let trees = BTreeSet::from_iter(components.iter().filter_map(|component| component.tree));
    let ids = handles.chain(components.into_iter().flat_map(|it| it.layout_files));
    let active =
        BTreeSet::from_iter(ids).into_iter().map(|id| layouts::layout_file(shop.snapshot, id));

    let references = References::new(shop);
    check_classes(&references, &active.collect::<Result<Vec<_>>>()?, out)?;
    trees.into_iter().try_for_each(|tree| check_ui_classes(shop, &references, tree, out))
}

fn check_classes(
    references: &References<'_>,
    active: &[LayoutFile],
    out: &mut Linked,
) -> Result<()> {
    for file in active {
        for instruction in &file.instructions {
            let arguments = instruction.arguments.iter();
            let objects =
                arguments.filter(|it| it.kind == ArgumentKind::Object && !it.value.is_empty());
            let objects = objects.map(|Argument { value, line, .. }| (value.as_str(), *line));
            let class = instruction.class().filter(|_| instruction.tag != Tag::Container);
            for (class, line) in class.map(|it| (it, instruction.line)).into_iter().chain(objects) {
                let subject = format!("the block `{}`", instruction.name);
                out.findings.extend(references.missing_class(class, file.place(line), &subject)?);
            }
        }
    }
    Ok(())
}

fn check_ui_classes(
    shop: &Sources<'_>,
    references: &References<'_>,
    tree: u32,
    out: &mut Linked,
) -> Result<()> {
    let tree = shop.snapshot.get(&UI_TREES, tree.to_be_bytes())?.unwrap_or_default();
    for node in tree.root.descendants() {
        let is_class = |key: &str| {
            ["class", "dataProvider/class"].contains(&key) || key.ends_with("options/class")
        };
        for setting in node.settings.iter().filter(|setting| is_class(&setting.key)) {
            // `class` is also a key of a component's config, where it means a CSS class.
            if setting.value.contains('\\') {
                let (subject, place) =
                    (format!("the {} `{}`", node.kind, node.name), tree.place(setting.origin));
                out.findings.extend(references.missing_class(&setting.value, place, &subject)?);
            }
        }
    }
    Ok(())
}
