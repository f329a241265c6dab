//! What every page is made of: a title, the main fact, and sections that fold.

use magesnap_analysis::Symbol;
use maud::{Markup, html};

use super::subjects;

/// More rows than this start folded.
const OPEN_ROWS: usize = 12;
/// More rows than this are only counted.
const MAX_ROWS: usize = 500;

#[derive(Default)]
pub struct Page {
    /// What sort of thing it shows, such as `class`.
    pub kind: String,
    /// What holds it: a namespace, a class or folders.
    pub above: Markup,
    pub title: String,
    /// What another snapshot must have for the same page.
    pub subject: Option<Symbol>,
    pub lead: Markup,
    pub sections: Vec<Section>,
}

pub struct Section {
    title: String,
    count: Option<usize>,
    is_open: bool,
    /// On a wide screen it stands beside another such.
    is_half: bool,
    body: Markup,
}

impl Page {
    pub fn new(title: impl Into<String>, lead: Markup) -> Self {
        Self { title: title.into(), lead, ..Self::default() }
    }

    pub fn about(symbol: &Symbol, lead: Markup) -> Self {
        let kind = subjects::kind(symbol).noun.to_owned();
        Self { kind, subject: Some(symbol.clone()), ..Self::new(symbol.to_string(), lead) }
    }

    /// A section without a body is not shown.
    pub fn add(&mut self, title: &str, body: Markup) -> &mut Section {
        let title = title.into();
        self.sections.push_mut(Section { title, count: None, is_open: true, is_half: false, body })
    }

    pub fn list<T>(
        &mut self,
        title: &str,
        items: &[T],
        row: impl Fn(&T) -> Markup,
    ) -> &mut Section {
        self.add(title, rows(items, row)).count(items.len())
    }

    pub fn draw(&self) -> Markup {
        let sections = Vec::from_iter(self.sections.iter().filter(|it| !it.body.0.is_empty()));
        html! {
            hgroup {
                @if !self.kind.is_empty() { p.kind { (self.kind) } }
                @if !self.above.0.is_empty() { p.above { (self.above) } }
                h1 { (wrapping(&self.title)) }
            }
            (self.lead)
            @if sections.len() > 3 {
                nav.contents aria-label="Sections" {
                    @for section in &sections { a href={ "#" (section.id()) } { (section.label()) } }
                }
            }
            div.sections {
                @for section in sections {
                    details.card.half[section.is_half] open[section.is_open] {
                        summary { h2 { (section.label()) } }
                        // A browser unfolds what holds the target of a link.
                        div id=(section.id()) { (section.body) }
                    }
                }
            }
        }
    }
}

impl Section {
    pub fn count(&mut self, count: usize) -> &mut Self {
        self.count = Some(count);
        self
    }

    pub fn fold(&mut self) {
        self.is_open = false;
    }

    pub fn halve(&mut self) {
        self.is_half = true;
    }

    fn id(&self) -> String {
        self.title.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-")
    }

    fn label(&self) -> Markup {
        html! { (self.title) @if let Some(count) = self.count { " " span.count { (count) } } }
    }
}

/// A list whose first rows show, and whose others unfold. Without items it is empty.
pub fn rows<T>(items: &[T], row: impl Fn(&T) -> Markup) -> Markup {
    // A fold that hides a row or two saves nothing.
    let open = if items.len() > OPEN_ROWS + 3 { OPEN_ROWS } else { items.len() };
    let (first, rest) = items[..items.len().min(MAX_ROWS)].split_at(open);
    let list = |items: &[T]| html! { ul.rows { @for item in items { li { (row(item)) } } } };
    html! {
        @if !first.is_empty() { (list(first)) }
        @if !rest.is_empty() {
            details.more {
                summary { (items.len() - open) " more" }
                (list(rest))
                @if items.len() > MAX_ROWS {
                    p.faint { "The last " (items.len() - MAX_ROWS) " are not listed." }
                }
            }
        }
    }
}

/// A name that a narrow screen breaks between its parts.
pub fn wrapping(name: &str) -> Markup {
    let parts = name.split_inclusive("::").flat_map(|it| it.split_inclusive(['\\', '/']));
    html! { @for (position, part) in parts.enumerate() { @if position > 0 { wbr; } (part) } }
}

/// Labelled values, without those that are empty.
pub fn facts(pairs: &[(&str, Markup)]) -> Markup {
    html! {
        dl.facts {
            @for (label, value) in pairs.iter().filter(|(_, value)| !value.0.is_empty()) {
                dt { (label) }
                dd { (value) }
            }
        }
    }
}
