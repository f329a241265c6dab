//! The layout and the templates of the page that a route draws.

use magesnap_format::design::{ViewId, ViewKind};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::answer::{Text, counted};
use crate::graph::methods;
use crate::tools::storefront::theme::{InTheme, ThemeNote};
use crate::{Result, Shop};

#[derive(Serialize)]
pub struct PageView {
    handle: String,
    #[serde(flatten)]
    theme: ThemeNote,
    /// The handle's own files, in the order of the merge.
    files: Vec<String>,
    templates: Vec<Template>,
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
        for id in found.files {
            let file = shop.snapshot.layout_file(id)?;
            for instruction in &file.instructions {
                let Some((template, line)) = instruction.templates().last() else { continue };
                let id = match instruction.class() {
                    Some(class) => ViewId::of_block_template(template, class),
                    None => ViewId::parse(ViewKind::Template, template),
                };
                templates.push(Template {
                    block: instruction.name.clone(),
                    class: instruction.class().map(str::to_owned),
                    template: id.to_string(),
                    place: chosen
                        .design
                        .winner(&id)?
                        .map_or_else(|| file.place(line), |it| it.place(1)),
                });
            }
            files.push(file.path);
        }
        Ok(Some(Self { handle: handle.to_owned(), theme: chosen.note, files, templates }))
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
            let shown =
                out.while_room(&self.templates, |out, Template { block, class, place, .. }| {
                    let class =
                        class.as_deref().map(|it| format!(" ({})", methods::label(Some(it), "")));
                    out.fact(format_args!("block {block}{}", class.unwrap_or_default()), place);
                });
            if shown < self.templates.len() {
                out.close(format_args!("... and {} more", self.templates.len() - shown));
            }
        });
    }
}
