//! The layout files, templates, UI components and scripts of a handle.

use itertools::Itertools;
use magesnap_format::records::facts::USES;
use magesnap_format::records::layout::{Argument, Tag};
use magesnap_format::records::place::Place;
use magesnap_lookup::design::{Design, ViewId, ViewKind};
use magesnap_lookup::requirejs;
use serde::Serialize;

use crate::Result;

#[derive(Serialize)]
pub struct Page {
    /// The handle's own files, in the order of the merge.
    pub files: Vec<String>,
    pub templates: Vec<Template>,
    pub ui_components: Vec<String>,
    /// What the layout and those templates start, the scripts with mixins first.
    pub scripts: Vec<Script>,
}

#[derive(Serialize)]
pub struct Script {
    pub id: String,
    pub mixins: Vec<String>,
}

#[derive(Serialize)]
pub struct Template {
    pub block: String,
    pub class: Option<String>,
    pub template: String,
    /// The file that wins in the theme, or else the line that names it.
    #[serde(flatten)]
    pub place: Place,
}

impl Page {
    /// Nothing if no layout file is named after the handle.
    pub fn drawn_by(design: &Design<'_>, handle: &str) -> Result<Option<Self>> {
        let Some(found) = design.handle(handle)? else { return Ok(None) };
        let (mut files, mut templates) = (Vec::new(), Vec::new());
        let (mut ui_components, mut scripts) = (Vec::new(), Vec::new());
        for id in found.files {
            let file = design.layout_file(id)?;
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
                let winner = design.winner(&id)?;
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
        let config = requirejs::config(design)?;
        let paths = scripts.iter().map(|id| requirejs::resolve(&config, id, None).path).unique();
        let with_mixins = |id: String| Script {
            mixins: requirejs::mixins_of(&config, &id).map(|mixin| mixin.id.clone()).collect(),
            id,
        };
        Ok(Some(Self {
            scripts: paths.map(with_mixins).sorted_by_key(|it| it.mixins.is_empty()).collect(),
            ui_components: ui_components.into_iter().unique().collect(),
            files,
            templates,
        }))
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
