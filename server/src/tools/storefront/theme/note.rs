//! How an answer tells which theme it is about.

use std::fmt;

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use serde::Serialize;

use crate::answer::{Answer, Diagram, Text};

/// To be flattened into an answer.
#[derive(Debug, Clone, Serialize)]
pub struct ThemeNote {
    pub theme: Option<String>,
    pub area: Area,
    pub ancestors: Vec<String>,
    /// Why this theme, if none was asked for.
    pub theme_reason: Option<String>,
    pub theme_warning: Option<Finding>,
}

impl ThemeNote {
    /// One line that names the theme, its ancestors and why it was chosen, and any warning.
    pub fn write(&self, out: &mut Text) {
        out.line(self);
        out.warnings(self.theme_warning.as_slice());
    }
}

impl fmt::Display for ThemeNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(theme) = &self.theme else {
            return write!(f, "The shop has no {} theme, so only modules count.", self.area);
        };
        let lineage = std::iter::once(theme).chain(&self.ancestors).join(" < ");
        let reason = self.theme_reason.as_ref().map(|reason| format!("; {reason}"));
        write!(f, "Theme: {lineage} ({}{})", self.area, reason.unwrap_or_default())
    }
}

/// An answer, with the theme that it is about.
#[derive(Serialize)]
pub struct Themed<A> {
    #[serde(flatten)]
    pub answer: A,
    #[serde(flatten)]
    pub note: ThemeNote,
}

impl<A: Answer> Answer for Themed<A> {
    fn render(&self, out: &mut Text) {
        out.warnings(self.note.theme_warning.as_slice());
        let note = self.note.to_string();
        out.within(out.room().saturating_sub(note.len() + 1), |out| self.answer.render(out));
        out.line(note);
    }

    fn diagram(&self) -> Option<Diagram> {
        self.answer.diagram()
    }
}
