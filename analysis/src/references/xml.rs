//! Which kind of symbol each value of XML names. The kinds of `etc/` file have their own table.

use itertools::Itertools;
use magesnap_format::records::file::FileKind;
use magesnap_format::records::layout::ELEMENTS;
use magesnap_format::records::place::Span;
use magesnap_format::records::script::holds_template;
use magesnap_format::records::setting::SETTINGS;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling};
use magesnap_lookup::design::ViewId;
use magesnap_lookup::etc::{self, Names};
use magesnap_lookup::layouts::{DEFAULT_BLOCK, layout_file};

use super::occurrence::Occurrence;
use super::open_file::OpenFile;
use super::tags::{self, Part, Tag};
use super::words;
use crate::SymbolKind::{self, Class, Constant, Id, Method, Parameter};
use crate::{IdKind, Result};

/// The attributes of layouts and UI components, by the tags that have them. No tag means any.
const VIEW_ATTRIBUTES: &[(&[&str], &[&str], SymbolKind)] = &[
    (&["block", "container", "referenceBlock", "referenceContainer"], &["name"], Id(IdKind::Block)),
    (&["block", "container", "uiComponent", "move"], &["before", "after"], Id(IdKind::Block)),
    (&["move"], &["element", "destination"], Id(IdKind::Block)),
    (&["uiComponent"], &["name"], Id(IdKind::UiComponent)),
    (&["update"], &["handle"], Id(IdKind::LayoutHandle)),
    (&["page"], &["layout"], Id(IdKind::LayoutHandle)),
    (&["action"], &["method"], Method),
    (&["css", "link", "script", "remove"], &["src"], Id(IdKind::Template)),
    (&[], &["class", "className", "model"], Class),
    (&[], &["template"], Id(IdKind::Template)),
    (&[], &["component"], Id(IdKind::Script)),
    (&[], &["ifconfig"], Id(IdKind::ConfigPath)),
    (&[], &["aclResource", "acl"], Id(IdKind::AclResource)),
    (&[], &["path"], Id(IdKind::Route)),
];

/// What a part of a tag is for.
pub struct Slot {
    pub kind: SymbolKind,
    pub declares: bool,
}

pub fn read<'a>(open: &OpenFile<'a, '_>) -> Result<Vec<Occurrence<'a>>> {
    let (text, mut found) = (open.text()?, Vec::new());
    tags::each_part(text, |tags, part, span| {
        let name = span.text(text).trim_end_matches("[]");
        let span = Span { end: span.start + name.len() as u32, ..span };
        if name.is_empty() || name == "-" || !open.is_in_view(span) || !open.wants(name) {
            return Ok(());
        }
        let Some(Slot { kind, declares }) = slot(open, tags, part) else { return Ok(()) };
        let owner = owner(open, tags, part, kind)?;
        if let (Id(IdKind::ConfigPath), Some(group)) = (kind, &owner)
            && open.shop.snapshot.get(&SETTINGS, format!("{group}/{name}"))?.is_none()
        {
            return Ok(());
        }
        let role = if declares { NameRole::Declaration } else { NameRole::Value };
        let (owner, line) = (owner.as_deref(), open.line_at(span)?);
        let word = Spelling { kind: NameKind::Word, name, owner, role, span, line };
        found.extend(words::named(open, kind, word)?);
        Ok(())
    })?;
    Ok(found)
}

pub fn slot(open: &OpenFile<'_, '_>, tags: &[Tag<'_>], part: Part<'_>) -> Option<Slot> {
    let (tag, names) = (tags.last()?, tags.iter().map(|tag| tag.name).collect_vec());
    let (kind, declares) = match (&names[..], part) {
        (["config", "default", _, _, ..], Part::Name) => (Id(IdKind::ConfigPath), true),
        (_, Part::Name) => return None,
        (["config", "system", "section", .., "group", "field"], Part::Attribute("id")) => {
            (Id(IdKind::ConfigPath), true)
        }
        (["config", "type" | "virtualType", "arguments", "argument"], Part::Attribute("name")) => {
            (Parameter, false)
        }
        (_, Part::Text) if tag.attribute("xsi:type").is_some() => (typed_text(tag)?, false),
        _ if [FileKind::Layout, FileKind::UiComponent].contains(&open.file.class.kind) => {
            let kind = in_view(tag, part)?;
            let is_element = matches!(tag.name, "block" | "container") && kind == Id(IdKind::Block);
            // The containers of a UI component are no elements of the layout.
            if open.file.class.kind == FileKind::UiComponent && is_element && tag.name != "block" {
                return None;
            }
            (kind, is_element && part == Part::Attribute("name"))
        }
        _ => {
            let attribute = if let Part::Attribute(name) = part { Some(name) } else { None };
            // `system.xml` includes files of any name.
            let file = if names[0] == "include" { "system.xml" } else { open.file.name() };
            let value = etc::named_value(file, &names, attribute)?;
            let kind = match value.kind {
                Names::Class => Class,
                Names::Method => Method,
                Names::Module => SymbolKind::Module,
                Names::Id(kind) => Id(kind),
            };
            (kind, value.declares)
        }
    };
    Some(Slot { kind, declares })
}

/// The text of an argument or an item.
fn typed_text(tag: &Tag<'_>) -> Option<SymbolKind> {
    match (tag.attribute("xsi:type")?, tag.attribute("name").unwrap_or_default()) {
        ("object", _) | ("string", "class" | "instance") => Some(Class),
        ("const" | "init_parameter", _) => Some(Constant),
        ("string", "component") => Some(Id(IdKind::Script)),
        ("string", name) if holds_template(name) => Some(Id(IdKind::Template)),
        _ => None,
    }
}

fn in_view(tag: &Tag<'_>, part: Part<'_>) -> Option<SymbolKind> {
    let Part::Attribute(attribute) = part else {
        return match tag.name {
            "aclResource" => Some(Id(IdKind::AclResource)),
            "updater" => Some(Class),
            name => holds_template(name).then_some(Id(IdKind::Template)),
        };
    };
    let mut rows = VIEW_ATTRIBUTES.iter().filter(|(_, names, _)| names.contains(&attribute));
    rows.find(|(tags, ..)| tags.is_empty() || tags.contains(&tag.name)).map(|(.., kind)| *kind)
}

/// The class of a member, the table of a column, the group of a setting or the module of a template.
pub fn owner(
    open: &OpenFile<'_, '_>,
    tags: &[Tag<'_>],
    part: Part<'_>,
    kind: SymbolKind,
) -> Result<Option<String>> {
    let Some((tag, above)) = tags.split_last() else { return Ok(None) };
    let is_layout = open.file.class.kind == FileKind::Layout;
    let nearest = |names: &[&str]| {
        let mut near = tags.iter().rev().take(2);
        near.find_map(|tag| names.iter().find_map(|name| tag.attribute(name)))
    };
    let owner = match kind {
        Parameter => tags.get(1).and_then(|it| it.attribute("name")),
        Method if is_layout => return block_class(open, tags),
        Method => nearest(&["class", "instance", "type"]),
        Id(IdKind::Template) if is_layout && tag.attribute("src").is_none() => {
            let class = block_class(open, tags)?.unwrap_or_default();
            return Ok(ViewId::of_block_template("", &class).module);
        }
        Id(IdKind::Template) => tag.attribute("module"),
        Id(IdKind::Column) if part == Part::Attribute("referenceColumn") => {
            nearest(&["referenceTable"])
        }
        Id(IdKind::Column) if part == Part::Attribute("reference_field") => {
            tag.attribute("reference_table")
        }
        Id(IdKind::Column) => {
            tags.iter().rfind(|it| it.name == "table").and_then(|it| it.attribute("name"))
        }
        Id(IdKind::ConfigPath) if part == Part::Name => {
            return Ok(Some(above.iter().skip(2).map(|it| it.name).join("/")));
        }
        Id(IdKind::ConfigPath)
            if part == Part::Attribute("id")
                && above.last().is_some_and(|it| it.name == "group") =>
        {
            return Ok(Some(above.iter().filter_map(|it| it.attribute("id")).join("/")));
        }
        _ => None,
    };
    Ok(owner.map(str::to_owned))
}

/// The class of the block that holds the last tag, from wherever that block is declared.
fn block_class(open: &OpenFile<'_, '_>, tags: &[Tag<'_>]) -> Result<Option<String>> {
    let block = tags.iter().rfind(|it| matches!(it.name, "block" | "referenceBlock"));
    let Some(block) = block else { return Ok(None) };
    if block.name == "block" {
        return Ok(Some(block.attribute("class").unwrap_or(DEFAULT_BLOCK).to_owned()));
    }
    let (snapshot, name) = (open.shop.snapshot, block.attribute("name").unwrap_or_default());
    for id in snapshot.get(&ELEMENTS, name)?.into_iter().flat_map(|it| it.files) {
        let instructions = layout_file(snapshot, id)?.instructions;
        if let Some(declared) = instructions.iter().find(|it| it.name == name && it.tag.declares())
        {
            return Ok(Some(declared.class().unwrap_or(DEFAULT_BLOCK).to_owned()));
        }
    }
    Ok(None)
}
