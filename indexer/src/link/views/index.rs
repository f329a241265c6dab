//! The ways from a name to the layout files: by element, by template and by `jsLayout` component.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use magesnap_format::records::layout::{
    Argument, ArgumentKind, ELEMENTS, ElementEntry, Instruction, TEMPLATE_USES, Tag, TemplateUse,
};
use magesnap_format::records::ui_component::{JS_LAYOUT, JS_LAYOUT_PARTS};
use magesnap_lookup::design::ViewId;

use super::collect::{ViewFile, ViewFiles};
use crate::link::Linked;

type Statement<'s> = (&'s ViewFile<'s>, &'s Instruction);

pub fn link(sources: &ViewFiles<'_>, out: &mut Linked) {
    let mut by_name: BTreeMap<&str, Vec<Statement<'_>>> = BTreeMap::new();
    for source in sources.iter() {
        for instruction in &source.layout.instructions {
            by_name.entry(&instruction.name).or_default().push((source, instruction));
        }
    }
    let mut uses: BTreeMap<String, Vec<TemplateUse>> = BTreeMap::new();
    let mut js_parts: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (name, statements) in &by_name {
        for statement in statements {
            let related =
                if name.is_empty() { std::slice::from_ref(statement) } else { statements };
            for (path, used) in template_uses(*statement, related) {
                uses.entry(path).or_default().push(used);
            }
            for part in js_layout_parts(statement.1) {
                js_parts.entry(part).or_default().insert(name);
            }
        }
        if !name.is_empty() {
            out.put(&ELEMENTS, name, &entry(statements));
        }
    }
    out.put_all(&TEMPLATE_USES, &uses);
    for (part, blocks) in js_parts {
        out.put(&JS_LAYOUT_PARTS, part, &blocks.into_iter().map(str::to_owned).collect());
    }
}

fn entry(statements: &[Statement<'_>]) -> ElementEntry {
    let texts = statements.iter().flat_map(|(_, instruction)| {
        let templates = instruction.templates().map(|(template, _)| template);
        let view_models = view_models(instruction).map(|argument| argument.value.as_str());
        instruction.class().into_iter().chain(templates).chain(view_models)
    });
    ElementEntry {
        files: statements.iter().map(|(source, _)| source.id).dedup().collect(),
        texts: texts.unique().map(str::to_owned).collect(),
    }
}

fn view_models(instruction: &Instruction) -> impl Iterator<Item = &Argument> {
    instruction.arguments.iter().filter(|argument| argument.kind == ArgumentKind::Object)
}

/// `related` is all that any file says of the same name.
fn template_uses(
    statement: Statement<'_>,
    related: &[Statement<'_>],
) -> Vec<(String, TemplateUse)> {
    let (source, instruction) = statement;
    let mut named: Vec<_> =
        instruction.templates().map(|(template, line)| (template, line, None)).collect();
    let of_actions = instruction.actions.iter().filter(|action| action.template().is_none());
    let of_actions = of_actions.flat_map(|action| &action.arguments);
    let own = instruction.arguments.iter().filter(|argument| argument.name != "template");
    let others = own.chain(of_actions).filter(|argument| argument.name != JS_LAYOUT);
    for (path, argument) in others.flat_map(Argument::descendants) {
        if argument.value.ends_with(".phtml") {
            named.push((&argument.value, argument.line, Some(path)));
        }
    }
    if named.is_empty() {
        return Vec::new();
    }

    let block = same_block(statement, related);
    let classes = block.iter().filter_map(|instruction| instruction.class()).unique();
    let classes: Vec<String> = classes.map(str::to_owned).collect();
    let view_models = block.iter().flat_map(|instruction| view_models(instruction));
    let view_models: Vec<_> =
        view_models.map(|it| (it.name.clone(), it.value.clone())).unique().collect();
    let uses = named.into_iter().map(|(template, line, argument)| {
        let class = classes.first().filter(|_| argument.is_none()).map_or("", String::as_str);
        let ViewId { module, path, .. } = ViewId::of_block_template(template, class);
        let used = TemplateUse {
            module,
            block: instruction.name.clone(),
            classes: classes.clone(),
            view_models: view_models.clone(),
            argument,
            handle: source.layout.handle.clone(),
            area: source.area,
            place: source.layout.place(line),
            file: source.id,
        };
        (path, used)
    });
    uses.collect()
}

/// The instructions that may shape the same block. Several pages may each declare a block of one
/// name, so the declarations of the nearest handle count: its own, or else any.
fn same_block<'s>(statement: Statement<'s>, related: &[Statement<'s>]) -> Vec<&'s Instruction> {
    let (source, instruction) = statement;
    let in_area = |other: &ViewFile<'_>| other.area.zip(source.area).is_none_or(|(a, b)| a == b);
    let related = related.iter().filter(|(other, _)| in_area(other));
    let (declarations, references): (Vec<&Statement<'s>>, Vec<_>) =
        related.partition(|(_, other)| other.tag == Tag::Block);
    let is_near = |other: &ViewFile<'_>| other.layout.handle == source.layout.handle;
    let has_near = declarations.iter().any(|(other, _)| is_near(other));
    let is_ambiguous = declarations.len() > 1;
    let declarations =
        declarations.into_iter().filter(|(other, declaration)| match instruction.tag {
            Tag::Block => std::ptr::eq(*declaration, instruction),
            _ => is_near(other) || !has_near,
        });
    let references = references.into_iter().filter(|(other, _)| !is_ambiguous || is_near(other));
    declarations.chain(references).map(|(_, instruction)| *instruction).collect()
}

/// The names of the components that an instruction declares or changes.
fn js_layout_parts(instruction: &Instruction) -> Vec<&str> {
    let roots = instruction.arguments.iter().filter(|argument| argument.name == JS_LAYOUT);
    let (mut names, mut pending) = (Vec::new(), Vec::from_iter(roots));
    while let Some(argument) = pending.pop() {
        let lists = argument.items.iter();
        let lists = lists.filter(|item| ["components", "children"].contains(&item.name.as_str()));
        for component in lists.flat_map(|list| &list.items) {
            names.push(component.name.as_str());
            pending.push(component);
        }
    }
    names
}
