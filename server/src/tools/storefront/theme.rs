//! Which theme a question is about.

use itertools::Itertools;
use magesnap_analysis::themes::{Chosen, ThemeNote};
use magesnap_analysis::{Result, Shop, themes};
use magesnap_format::records::file::Area;
use magesnap_lookup::design::Design;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Diagram, Render, Text, counted, json, labelled};
use crate::listing::Found;

/// The arguments of the storefront tools, to be flattened into their own.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct InTheme {
    /// Such as Magento/luma. Without it the shop's theme is used, and the answer says which.
    pub theme: Option<String>,
    /// frontend or adminhtml. Without it the storefront is tried first.
    #[schemars(with = "Option<String>")]
    pub area: Option<Area>,
}

json::objects! { ThemeNote { theme, area, ancestors, theme_reason, theme_warning } }

impl InTheme {
    pub fn choices<'a>(&self, shop: &Shop<'a>) -> Result<Vec<Chosen<'a>>> {
        themes::choices(shop, self.theme.as_deref(), self.area)
    }

    pub fn choose<'a>(
        &self,
        shop: &Shop<'a>,
        has: impl FnMut(&Design<'a>) -> Result<bool>,
    ) -> Result<Chosen<'a>> {
        themes::first_with(self.choices(shop)?, has)
    }
}

/// What one design has of what was asked for.
pub struct Hits<'a, T> {
    pub chosen: Chosen<'a>,
    pub hits: Vec<T>,
}

impl<T> Hits<'_, T> {
    /// Takes those at `best`, and notes how many of that `noun` each other design has.
    pub fn take(mut all: Vec<Self>, best: usize, noun: &str, found: &mut Found) -> Self {
        let best = all.remove(best);
        for Self { chosen, hits } in all.iter().filter(|other| !other.hits.is_empty()) {
            let (area, count) = (chosen.design.area, counted(hits.len(), noun));
            found.notes.push(format!("With area={area}: {count}."));
        }
        best
    }
}

impl Render for ThemeNote {
    /// One line that names the theme, its ancestors and why it was chosen, and any warning.
    fn write(&self, out: &mut Text) {
        out.hint(sentence(self));
        out.warnings(self.theme_warning.as_slice());
    }
}

fn sentence(note: &ThemeNote) -> String {
    let Some(theme) = &note.theme else {
        return format!("The shop has no {} theme, so only modules count.", note.area);
    };
    let lineage = std::iter::once(theme).chain(&note.ancestors).join(" < ");
    format!("Theme: {lineage} ({}{})", note.area, labelled("; ", note.theme_reason.as_deref()))
}

/// An answer, with the theme that it is about.
#[derive(Serialize)]
pub struct Themed<A> {
    #[serde(flatten)]
    pub answer: A,
    #[serde(flatten, with = "json")]
    pub note: ThemeNote,
}

impl<A: Answer> Answer for Themed<A> {
    fn render(&self, out: &mut Text) {
        out.warnings(self.note.theme_warning.as_slice());
        let note = sentence(&self.note);
        out.within(out.room().saturating_sub(note.len() + 1), |out| self.answer.render(out));
        out.hint(note);
    }

    fn diagram(&self) -> Option<Diagram> {
        self.answer.diagram()
    }
}
