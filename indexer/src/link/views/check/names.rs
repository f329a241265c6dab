//! The classes and the elements that layout and UI components name.

use foldhash::HashMap;
use magesnap_format::Result;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::layout::{Argument, ArgumentKind, ELEMENTS, Instruction, Tag};
use magesnap_format::records::place::Place;
use magesnap_format::records::ui_component::UI_TREES;
use magesnap_lookup::layouts;

use super::Active;
use crate::link::dom::References;
use crate::link::{Linked, Shop};

const UNKNOWN_ELEMENT: &str = "unknown-layout-element";
/// `ScheduledStructure\Helper` makes a name with this for each element that has none.
const ANONYMOUS_BLOCK: &str = "schedule_block";

pub fn check_classes(
    references: &References<'_>,
    active: &[Active<'_>],
    out: &mut Linked,
) -> Result<()> {
    for Active { file, .. } in active {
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

pub fn check_ui_classes(
    shop: &Shop<'_>,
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

/// Any file counts as a declaration, even one of another theme or of a module that is off, since
/// referring to what an optional module declares is usual.
pub fn check_references(shop: &Shop<'_>, active: &[Active<'_>], out: &mut Linked) -> Result<()> {
    let instructions = active.iter().flat_map(|active| &active.file.instructions);
    let declarations = instructions.filter(|it| it.tag.declares());
    let mut known: HashMap<String, bool> = declarations.map(|it| (it.name.clone(), true)).collect();
    let mut is_declared = |name: &str| -> Result<bool> {
        if !known.contains_key(name) {
            known.insert(name.to_owned(), is_declared_anywhere(shop, name)?);
        }
        Ok(known[name])
    };
    for Active { file, designs } in active {
        // A theme's missing ancestor may declare anything.
        if designs.iter().all(|design| design.fault().is_some()) {
            continue;
        }
        for instruction in file.instructions.iter().filter(|it| !it.tag.declares()) {
            let place = file.place(instruction.line);
            let destination = instruction.attribute("destination");
            if !is_declared(&instruction.name)? {
                out.findings.push(unknown(instruction, place));
            } else if let Some(destination) = destination
                && !is_declared(destination)?
            {
                let message = format!(
                    "no layout declares `{destination}`, so this move leaves `{}` without a parent",
                    instruction.name
                );
                out.findings.push(Finding::warning(UNKNOWN_ELEMENT, place, message));
            }
        }
    }
    Ok(())
}

fn is_declared_anywhere(shop: &Shop<'_>, name: &str) -> Result<bool> {
    if name.contains(ANONYMOUS_BLOCK) {
        return Ok(true);
    }
    for id in shop.snapshot.get(&ELEMENTS, name)?.unwrap_or_default().files {
        let file = layouts::layout_file(shop.snapshot, id)?;
        if file.instructions.iter().any(|it| it.tag.declares() && it.name == name) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn unknown(instruction: &Instruction, place: Place) -> Finding {
    let Instruction { name, tag, .. } = instruction;
    if instruction.flag("remove") == Some(true) {
        let message = format!("no layout declares `{name}`, so there is nothing to remove");
        return Finding::note(UNKNOWN_ELEMENT, place, message);
    }
    let message = format!("no layout declares `{name}`, so this <{tag}> has no effect");
    Finding::warning(UNKNOWN_ELEMENT, place, message)
}
