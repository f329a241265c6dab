//! The layout, the templates, the UI components and the scripts of the page that a route draws.

use itertools::Itertools;
use magesnap_format::records::facts::USES;
use magesnap_format::records::file::Area;
use magesnap_format::records::layout::{Argument, Tag};
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use magesnap_lookup::design::{ViewId, ViewKind};
use magesnap_lookup::requirejs;
use serde::Serialize;

use crate::answer::{Render, Text, counted, json};
use crate::tools::storefront::theme::InTheme;
use magesnap_analysis::themes::ThemeNote;
use magesnap_analysis::{Result, Shop};

const LISTED_SCRIPTS: usize = 12;

#[derive(Serialize)]
pub struct PageView {
    handle: String,
    #[serde(flatten, with = "json")]
    theme: ThemeNote,
    /// The handle's own files, in the order of the merge.
    files: Vec<String>,
    templates: Vec<Template>,
    ui_components: Vec<String>,
    /// What the layout and those templates start, the scripts with mixins first.
    scripts: Vec<Script>,
}

#[derive(Serialize)]
struct Script {
    id: String,
    mixins: Vec<String>,
}

#[derive(Serialize)]
struct Template {
    block: String,
    class: Option<String>,
    template: String,
    /// The file that wins in the theme, or else the line that names it.
    #[serde(flatten)]
    place: Place,
}

impl PageView {
    /// Nothing if no layout file is named after the handle, as for an action that redirects.
    pub fn of(shop: &Shop<'_>, handle: &str, area: Area) -> Result<Option<Self>> {
        let chosen = InTheme { theme: None, area: Some(area) }.choose(shop, |_| Ok(true))?;
        let Some(found) = chosen.design.handle(handle)? else { return Ok(None) };
        let (mut files, mut templates) = (Vec::new(), Vec::new());
        let (mut ui_components, mut scripts) = (Vec::new(), Vec::new());
        for id in found.files {
            let file = chosen.design.layout_file(id)?;
            for instruction in &file.instructions {
                if instruction.tag == Tag::UiComponent {
                    ui_components.push(instruction.name.clone());
                }
                scripts.extend(components(&instruction.arguments));
                let Some((template, line)) = instruction.templates().last() else { continue };
                let id = match instruction.class() {
                    Some(class) => ViewId::of_block_template(template, class),
                    None => ViewId::parse(ViewKind::Template, template),
                };
                let winner = chosen.design.winner(&id)?;
                let uses = winner.map(|it| it.facts(&USES)).transpose()?.into_iter().flatten();
                scripts.extend(uses.filter(|it| it.kind.loads_module()).map(|it| it.name));
                templates.push(Template {
                    block: instruction.name.clone(),
                    class: instruction.class().map(str::to_owned),
                    template: id.to_string(),
                    place: winner.map_or_else(|| file.place(line), |it| it.place(1)),
                });
            }
            files.push(file.path);
        }
        let config = requirejs::config(&chosen.design)?;
        let paths = scripts.iter().map(|id| requirejs::resolve(&config, id, None).path).unique();
        let with_mixins = |id: String| Script {
            mixins: requirejs::mixins_of(&config, &id).map(|mixin| mixin.id.clone()).collect(),
            id,
        };
        Ok(Some(Self {
            handle: handle.to_owned(),
            scripts: paths.map(with_mixins).sorted_by_key(|it| it.mixins.is_empty()).collect(),
            ui_components: ui_components.into_iter().unique().collect(),
            theme: chosen.note,
            files,
            templates,
        }))
    }

    pub fn write(&self, out: &mut Text) {
        let (files, templates) =
            (counted(self.files.len(), "file"), counted(self.templates.len(), "template"));
        out.heading(format_args!(
            "Layout handle {}: {files} that name {templates}; find_layout gives the whole page.",
            self.handle
        ));
        out.nested(|out| {
            self.theme.write(out);
            out.some(&self.files, 4, |out, file| out.line(file));
            if !self.ui_components.is_empty() {
                out.line(format_args!("UI components: {}", self.ui_components.join(", ")));
            }
            self.write_scripts(out);
            let shown =
                out.while_room(&self.templates, |out, Template { block, class, place, .. }| {
                    let class = class.as_deref().map(|it| format!(" ({})", short_name(it)));
                    out.fact(format_args!("block {block}{}", class.unwrap_or_default()), place);
                });
            if shown < self.templates.len() {
                out.close(format_args!("... and {} more", self.templates.len() - shown));
            }
        });
    }

    fn write_scripts(&self, out: &mut Text) {
        if self.scripts.is_empty() {
            return;
        }
        let mut listed = self.scripts.iter().take(LISTED_SCRIPTS).map(|Script { id, mixins }| {
            if mixins.is_empty() {
                id.clone()
            } else {
                format!("{id} (mixins: {})", mixins.join(", "))
            }
        });
        let more = if self.scripts.len() > LISTED_SCRIPTS { ", ..." } else { "" };
        let count = counted(self.scripts.len(), "script");
        out.line(format_args!("Starts {count}: {}{more}", listed.join(", ")));
    }
}

/// The scripts that a `jsLayout` names, the outermost first.
fn components(arguments: &[Argument]) -> Vec<String> {
    let mut pending = std::collections::VecDeque::from_iter(arguments);
    let mut ids = Vec::new();
    while let Some(argument) = pending.pop_front() {
        if argument.name == "component" && !argument.value.is_empty() {
            ids.push(argument.value.clone());
        }
        pending.extend(&argument.items);
    }
    ids
}
