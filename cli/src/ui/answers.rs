//! A tool's answer as a nested list, in which each place and each known name is a link.

use std::iter::Peekable;

use magesnap_format::records::place::Place;
use magesnap_server::answer::{AnyAnswer, Line, Link, Style, Text};
use maud::{Markup, html};

use super::visit::Visit;

/// A person scrolls where an agent would ask again.
const BUDGET: usize = 100_000;
/// Deeper lines are drawn at this depth.
const MAX_INDENT: usize = 60;

/// `tool` and `arguments` are the call that gave the answer, for the link to its next page.
pub fn outline(
    visit: &Visit<'_>,
    answer: &dyn AnyAnswer,
    tool: &str,
    arguments: &[(&str, &str)],
) -> Markup {
    let mut text = Text::new(BUDGET);
    answer.write_text(&mut text);
    let lines = text.into_lines();
    let mut outline = Outline { visit, tool, arguments, last_file: None };
    html! { div.answer { (outline.list(&mut lines.iter().peekable(), 0)) } }
}

struct Outline<'a> {
    visit: &'a Visit<'a>,
    tool: &'a str,
    arguments: &'a [(&'a str, &'a str)],
    last_file: Option<&'a str>,
}

impl<'a> Outline<'a> {
    /// The lines that are indented at least as far as `least`.
    fn list(
        &mut self,
        lines: &mut Peekable<impl Iterator<Item = &'a Line>>,
        least: usize,
    ) -> Markup {
        let indent = |line: &Line| line.indent.min(MAX_INDENT);
        html! {
            ul {
                @while let Some(line) = lines.next_if(|line| indent(line) >= least) {
                    li {
                        (self.line(line))
                        @if lines.peek().is_some_and(|next| indent(next) > indent(line)) {
                            (self.list(lines, indent(line) + 1))
                        }
                    }
                }
            }
        }
    }

    fn line(&mut self, line: &'a Line) -> Markup {
        let runs =
            html! { @for (words, link) in line.runs() { (self.run(words, link, line.style)) } };
        match line.style {
            Style::Title => html! { h3 { (runs) } },
            style => {
                html! { p.label[style == Style::Heading].code[style == Style::Code] { (runs) } }
            }
        }
    }

    fn run(&mut self, words: &str, link: Option<&'a Link>, style: Style) -> Markup {
        let links = self.visit.links;
        match (link, style) {
            (None, Style::Code) => html! { (words) },
            (None, _) => self.with_names_linked(words),
            (Some(Link::Place(place)), Style::Code) => {
                html! { a.number href=(links.to_line(place)) { (place.line) } }
            }
            (Some(Link::Place(place)), _) => self.place(place),
            (Some(Link::Offset(offset)), _) => {
                let offset = offset.to_string();
                let others = self.arguments.iter().copied().filter(|(name, _)| *name != "offset");
                let arguments = Vec::from_iter(others.chain([("offset", &*offset)]));
                let address = links.to(&format!("tool/{}", self.tool), &arguments);
                html! { a href=(address) rel="next" { (words) } }
            }
        }
    }

    fn place(&mut self, place: &'a Place) -> Markup {
        let is_repeated = self.last_file.replace(&place.file) == Some(&place.file);
        if is_repeated { self.visit.links.line(place) } else { self.visit.links.place(place) }
    }

    /// The shop's own text names things too, as in a finding or a value, so each word is looked up.
    fn with_names_linked(&self, words: &str) -> Markup {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        html! {
            @for part in words.split_inclusive(|c: char| !is_letter(c) && !r"\/.:-".contains(c)) {
                @let (word, rest) = part.split_at(part.trim_end_matches(|c| !is_letter(c)).len());
                @match self.visit.links.to_name(&self.visit.shop, word) {
                    Some(address) => a href=(address) { (word) },
                    None => (word),
                }
                (rest)
            }
        }
    }
}
