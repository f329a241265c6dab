//! The addresses of pages.

use itertools::Itertools;
use magesnap_analysis::{IdKind, Symbol};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::subjects;

/// A browser grows slow past some thousands of lines.
pub const LINES_PER_PART: usize = 5000;
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b'/').remove(b':');
/// The storefront and the admin may each have one of these under the same name.
const BY_AREA: [IdKind; 6] = [
    IdKind::Block,
    IdKind::LayoutHandle,
    IdKind::Route,
    IdKind::Script,
    IdKind::Template,
    IdKind::UiComponent,
];

/// Every link keeps to the snapshot and the theme that were chosen.
#[derive(Clone, Copy)]
pub struct Links<'a> {
    pub snapshot: Option<&'a str>,
    pub theme: Option<&'a str>,
    /// The area in which names are meant.
    pub area: Option<Area>,
}

impl<'a> Links<'a> {
    pub fn to(self, path: &str, parameters: &[(&str, &str)]) -> String {
        let escaped = |text| utf8_percent_encode(text, ESCAPED);
        let pairs = parameters.iter().copied().chain(self.kept()).unique_by(|(name, _)| *name);
        let query =
            pairs.map(|(name, value)| format!("{}={}", escaped(name), escaped(value))).join("&");
        // With a second slash at its start the address would be that of another site.
        let path = escaped(path.trim_start_matches('/'));
        format!("/{path}{}{query}", if query.is_empty() { "" } else { "?" })
    }

    pub fn to_symbol(self, symbol: &Symbol, parameters: &[(&str, &str)]) -> String {
        let is_by_area = matches!(symbol, Symbol::Id(kind, _) if BY_AREA.contains(kind));
        let area = self.area.filter(|area| is_by_area && *area == Area::Adminhtml);
        let area = Vec::from_iter(area.map(|area| ("area", area.as_str())));
        let path = format!("{}/{symbol}", subjects::kind(symbol).word);
        self.to(&path, &[parameters, &area].concat())
    }

    pub fn to_line(self, Place { file, line, .. }: &Place) -> String {
        let part = ((*line as usize).saturating_sub(1) / LINES_PER_PART + 1).to_string();
        let parameters = if part == "1" { &[][..] } else { &[("part", part.as_str())] };
        format!("{}#L{line}", self.to(&format!("file/{file}"), parameters))
    }

    /// What makes a form keep them too.
    pub fn hidden_fields(self) -> Markup {
        html! {
            @for (name, value) in self.kept() { input type="hidden" name=(name) value=(value); }
        }
    }

    fn kept<'b>(self) -> impl Iterator<Item = (&'b str, &'b str)>
    where
        'a: 'b,
    {
        let both = [("theme", self.theme), ("snapshot", self.snapshot)];
        both.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }
}
