//! One theme, with its overrides and how far each has drifted.

use magesnap_analysis::owners::Makers;
use magesnap_analysis::themes::{self, Override, ThemeNote};
use magesnap_analysis::{Result, Shop};

use crate::answer::{Line, Link, Page, Paging, Render, Text, counted, json};

const DEFAULT_LIMIT: usize = 25;

pub struct Theme {
    page: Page<Override>,
    note: ThemeNote,
    folder: String,
    /// How many of the overrides are the same as their originals.
    unchanged: usize,
}

json::answers! { Theme { ..page, ..note, folder, unchanged } }

json::objects! { Override { ..place, original, component, added, removed, drift } }

impl Theme {
    /// `makers` are those of the originals.
    pub fn new(shop: &Shop<'_>, name: &str, makers: &Makers, paging: Paging) -> Result<Self> {
        let chosen = themes::choices(shop, Some(name), None)?.remove(0);
        let mut overrides = themes::overrides(shop, &chosen.design)?;
        makers.retain(shop, &mut overrides, |it| &it.original)?;
        Ok(Self {
            unchanged: overrides.iter().filter(|it| it.drift == 0).count(),
            page: paging.page(overrides, DEFAULT_LIMIT),
            folder: chosen.design.theme().map(|theme| theme.folder.clone()).unwrap_or_default(),
            note: chosen.note,
        })
    }

    pub fn write(&self, out: &mut Text) {
        self.note.write(out);
        let (overrides, folder) = (counted(self.page.total, "override"), &self.folder);
        match self.unchanged {
            _ if self.page.total == 0 => out.line(format_args!("No file in {folder} overrides another.")),
            0 => out.line(format_args!("{overrides} in {folder}, by the share of lines that differ:")),
            same => out.line(format_args!(
                "{overrides} in {folder}, by the share of lines that differ; {same} could be deleted:"
            )),
        }
        out.page(&self.page, |out, Override { place, component, added, removed, drift, .. }| {
            let path = place.file.strip_prefix(folder).unwrap_or(&place.file);
            let component = component.as_deref().unwrap_or("lib/web");
            let distance = match drift {
                0 => format!(" the same as in {component}"),
                _ => format!(" {drift}% from {component} (+{added} -{removed})"),
            };
            out.write(Line::default().link(path, Link::Place(place.clone())).then(distance));
        });
    }
}
