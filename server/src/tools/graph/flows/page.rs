//! The layout, the templates, the UI components and the scripts of the page that a route draws.

use itertools::Itertools;
use magesnap_analysis::graph::page::{Page, Script, Template};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::short_name;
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
    #[serde(flatten)]
    page: Page,
}

impl PageView {
    /// Nothing if no layout file is named after the handle, as for an action that redirects.
    pub fn new(shop: &Shop<'_>, handle: &str, area: Area) -> Result<Option<Self>> {
        let chosen = InTheme { theme: None, area: Some(area) }.choose(shop, |_| Ok(true))?;
        let page = Page::drawn_by(&chosen.design, handle)?;
        Ok(page.map(|page| Self { handle: handle.to_owned(), theme: chosen.note, page }))
    }

    pub fn write(&self, out: &mut Text) {
        let (files, templates) = (
            counted(self.page.files.len(), "file"),
            counted(self.page.templates.len(), "template"),
        );
        out.heading(format_args!(
            "Layout handle {}: {files} that name {templates}; find_layout gives the whole page.",
            self.handle
        ));
        out.nested(|out| {
            self.theme.write(out);
            out.some(&self.page.files, 4, |out, file| out.line(file));
            if !self.page.ui_components.is_empty() {
                out.line(format_args!("UI components: {}", self.page.ui_components.join(", ")));
            }
            self.write_scripts(out);
            let shown = out.while_room(
                &self.page.templates,
                |out, Template { block, class, place, .. }| {
                    let class = class.as_deref().map(|it| format!(" ({})", short_name(it)));
                    out.fact(format_args!("block {block}{}", class.unwrap_or_default()), place);
                },
            );
            if shown < self.page.templates.len() {
                out.close(format_args!("... and {} more", self.page.templates.len() - shown));
            }
        });
    }

    fn write_scripts(&self, out: &mut Text) {
        if self.page.scripts.is_empty() {
            return;
        }
        let mut listed =
            self.page.scripts.iter().take(LISTED_SCRIPTS).map(|Script { id, mixins }| {
                if mixins.is_empty() {
                    id.clone()
                } else {
                    format!("{id} (mixins: {})", mixins.join(", "))
                }
            });
        let more = if self.page.scripts.len() > LISTED_SCRIPTS { ", ..." } else { "" };
        let count = counted(self.page.scripts.len(), "script");
        out.line(format_args!("Starts {count}: {}{more}", listed.join(", ")));
    }
}
