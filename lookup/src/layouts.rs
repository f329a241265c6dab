//! Looks up the layout files of a handle, and the blocks that draw with a template.

use crate::design::{Design, TWIN_PREFIX, ViewId, ViewKind};
use magesnap_format::records::email::EMAIL_TEMPLATES;
use magesnap_format::records::facts::{CODE, Index, SYMBOLS, XML};
use magesnap_format::records::file::FileKind;
use magesnap_format::records::layout::{
    FileId, HANDLES, Handle, Instruction, LAYOUT_FILES, LayoutFile, TEMPLATE_USES, TemplateUse,
    design_key,
};
use magesnap_format::records::names::Name;
use magesnap_format::records::php::Expression;
use magesnap_format::records::place::Place;
use magesnap_format::records::ui_component::{UI_COMPONENTS, UiComponent};
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Result, Scope, Snapshot, Table};

/// The class of a block that names none.
pub const DEFAULT_BLOCK: &str = r"Magento\Framework\View\Element\Template";

impl<'a> Design<'a> {
    /// The handle of a route's page is [`Action::handle`](magesnap_format::records::route::Action::handle).
    pub fn handle(&self, name: &str) -> Result<Option<Handle>> {
        self.snapshot.get(&HANDLES, design_key(&self.key(), name))
    }

    /// The handles that pull `name` in with `<update>`, or, in Hyvä, pull in the one whose twin it is.
    pub fn includers(&self, name: &str) -> Result<Vec<String>> {
        let mut includers = Vec::new();
        for name in std::iter::once(name).chain(self.twin_original(name)?) {
            includers.extend(self.handle(name)?.unwrap_or_default().included_by);
        }
        Ok(includers)
    }

    /// The handle that brings `name` along as its twin.
    pub fn twin_original<'n>(&self, name: &'n str) -> Result<Option<&'n str>> {
        let Some(original) = name.strip_prefix(TWIN_PREFIX) else { return Ok(None) };
        Ok(self.is_hyva()?.then_some(original))
    }

    /// A file as this design reads it.
    pub fn layout_file(&self, id: FileId) -> Result<LayoutFile> {
        self.after_reset(layout_file(self.snapshot, id)?)
    }

    /// Those of [`template_uses`] that count in this design.
    pub fn template_uses(&self, id: &ViewId) -> Result<Vec<TemplateUse>> {
        let mut uses = Vec::new();
        for used in template_uses(self.snapshot, id)? {
            let names_it = |it: &Instruction| {
                let is_filled = !it.arguments.is_empty() || !it.actions.is_empty();
                it.name == used.block && (is_filled || it.attribute("template").is_some())
            };
            if self.reads(used.file, &used.handle)?
                && self.layout_file(used.file)?.instructions.iter().any(names_it)
            {
                uses.push(used);
            }
        }
        Ok(uses)
    }

    pub fn ui_component(&self, name: &str) -> Result<Option<UiComponent>> {
        self.snapshot.get(&UI_COMPONENTS, design_key(&self.key(), name))
    }

    /// The names that a table of [`design_key`]s has for this design, sorted.
    pub fn names_in<V>(&self, table: &Table<V>) -> Result<Vec<&'a str>> {
        let prefix = design_key(&self.key(), "");
        let rows = self.snapshot.linked(table.role)?.rows(table, &prefix)?.into_iter();
        Ok(rows.filter_map(|(key, _)| str::from_utf8(key.get(prefix.len()..)?).ok()).collect())
    }

    /// Whether some page of this design may read the file `id`, which is named after `handle`.
    pub fn reads(&self, id: FileId, handle: &str) -> Result<bool> {
        Ok(self.handle(handle)?.is_some_and(|handle| handle.files.contains(&id))
            || self.ui_component(handle)?.is_some_and(|it| it.layout_files.contains(&id)))
    }
}

/// A string in PHP, or a value in XML, that names a template.
#[derive(Debug, Clone, PartialEq)]
pub struct TemplateMention {
    /// Nothing outside a class.
    pub class: Option<String>,
    /// Whether it is the class's `$_template`.
    pub is_default: bool,
    pub place: Place,
}

pub fn layout_file(snapshot: &Snapshot, id: FileId) -> Result<LayoutFile> {
    let file = snapshot.get(&LAYOUT_FILES, id.to_be_bytes())?;
    file.ok_or_else(|| LAYOUT_FILES.unreadable("no such id"))
}

/// Where the layout of any theme or area names the template, with the block's classes and view
/// models. [`ViewId::of_file`] gives the id of a `.phtml` file.
pub fn template_uses(snapshot: &Snapshot, id: &ViewId) -> Result<Vec<TemplateUse>> {
    let mut uses = snapshot.get(&TEMPLATE_USES, &id.path)?.unwrap_or_default();
    uses.retain(|used| used.module.is_none() || used.module == id.module);
    Ok(uses)
}

/// Where else it is named: in full, or by its path alone within its own module.
pub fn template_mentions(snapshot: &Snapshot, id: &ViewId) -> Result<Vec<TemplateMention>> {
    let full = id.knockout_name().unwrap_or_else(|| id.to_string());
    let short = id.module.as_ref().map(|module| (id.path.clone(), Some(module)));
    let mut found = Vec::new();
    for (text, module) in std::iter::once((full, None)).chain(short) {
        for file in snapshot.files_with(Index::Text, &text, Scope::Production)? {
            let is_use = id.kind == ViewKind::Template && file.class.kind == FileKind::Layout;
            if !is_use && (module.is_none() || file.class.component.as_ref() == module) {
                found.extend(mentions(file, &text)?);
            }
        }
    }
    if id.kind == ViewKind::Email {
        // One module may declare an email whose file lies in another.
        for email in snapshot.scan(&EMAIL_TEMPLATES, "")? {
            if ViewId::of_email(&email) == *id && found.iter().all(|it| it.place != email.place) {
                found.push(TemplateMention { class: None, is_default: false, place: email.place });
            }
        }
    }
    Ok(found)
}

fn mentions(file: FileRef<'_>, text: &str) -> Result<Vec<TemplateMention>> {
    let mut found = Vec::new();
    let mut add = |class: Option<&str>, is_default, line| {
        let class = class.map(str::to_owned);
        found.push(TemplateMention { class, is_default, place: file.place(line) });
    };
    let is_it = |value: &Expression| matches!(value, Expression::String(it) if it == text);
    for class in file.facts(&SYMBOLS)?.types {
        for property in class.properties.iter().filter(|it| it.default.as_ref().is_some_and(is_it))
        {
            add(Some(&class.name), property.name == "_template", property.line);
        }
        for constant in class.constants.iter().filter(|it| is_it(&it.value)) {
            add(Some(&class.name), false, constant.line);
        }
    }
    let code = file.facts(&CODE)?;
    for body in &code.bodies {
        for mention in body.mentions.iter().filter(|it| code.text(it.value) == Some(text)) {
            add(code.class_of(body), false, mention.line);
        }
    }
    for element in file.facts(&XML)?.iter().flat_map(Element::descendants) {
        if element.names().any(|(_, name)| name == Name::Word(text)) {
            add(None, false, element.lines.start);
        }
    }
    Ok(found)
}
