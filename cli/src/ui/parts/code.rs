//! Source in which each name is a link, and a line beside what became of it.

use std::ops::{Range, RangeInclusive};

use foldhash::HashMap;
use magesnap_analysis::references::{Form, Occurrence, occurrences};
use magesnap_analysis::{Result, Symbol};
use magesnap_format::FileRef;
use magesnap_format::records::place::{Place, Span};
use maud::{Markup, html};
use similar::{Algorithm, DiffTag};

use crate::ui::visit::Visit;

/// An excerpt cuts a longer line, such as a minified script's.
const MAX_LINE_BYTES: usize = 600;
const MAX_DECLARATION_LINES: usize = 16;
/// Comparing more words than this could take long.
const MAX_COMPARED_WORDS: usize = 1000;

pub struct Source<'a> {
    visit: Visit<'a>,
    file: FileRef<'a>,
    pub text: String,
    /// The bytes of each line, without its break.
    lines: Vec<Range<usize>>,
    /// By their starts. A format 1 snapshot has none.
    names: Vec<Occurrence<'a>>,
}

impl<'a> Source<'a> {
    pub fn new(visit: Visit<'a>, file: FileRef<'a>) -> Result<Self> {
        let (text, has_spans) = (file.text()?, visit.shop.snapshot.has_spans());
        let lines = text.split_inclusive('\n').scan(0, |next, line| {
            let start = std::mem::replace(next, *next + line.len());
            Some(start..start + line.trim_end_matches(['\r', '\n']).len())
        });
        let lines = lines.collect();
        let mut names = if has_spans { occurrences(visit.shop, file)? } else { Vec::new() };
        names.sort_by_key(|it| (it.span.start, it.form == Form::Prefix, it.certainty));
        Ok(Self { visit: visit.in_area(file.class.area), file, text, lines, names })
    }

    /// Nothing if the snapshot lacks the file.
    pub fn at(visit: Visit<'a>, place: &Place) -> Result<Option<Self>> {
        visit.shop.snapshot.file(&place.file)?.map(|file| Self::new(visit, file)).transpose()
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Whole lines, each with an anchor.
    pub fn listing(&self, numbers: &[usize]) -> Markup {
        let mut known = HashMap::default();
        html! {
            div.source {
                @for &number in numbers {
                    @let bytes = self.lines[number - 1].clone();
                    p.code.comment[is_comment(&self.text[bytes.clone()])] id={ "L" (number) } {
                        a.number href={ "#L" (number) } tabindex="-1" { (number) }
                        (self.linked(bytes, &mut known))
                    }
                }
            }
        }
    }

    /// Lines without the indent that they share, or without any if they lie apart. Their numbers
    /// lead to the file.
    pub fn excerpt(&self, numbers: impl IntoIterator<Item = usize>, marks: &[Span]) -> Markup {
        let line = |number: usize| Some((number, self.lines.get(number.checked_sub(1)?)?.clone()));
        let lines = Vec::from_iter(numbers.into_iter().filter_map(line));
        let shared = lines.iter().filter_map(|(number, _)| self.indent(*number)).min();
        let is_run = lines.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
        let indent = |number| if is_run { shared } else { self.indent(number) }.unwrap_or(0);
        let mut known = HashMap::default();
        html! {
            div.excerpt {
                @for (number, bytes) in lines {
                    @let end = self.text.floor_char_boundary(bytes.end.min(bytes.start + MAX_LINE_BYTES));
                    @let shown = (bytes.start + indent(number)).min(end)..end;
                    p.code.comment[is_comment(&self.text[bytes.clone()])] {
                        a.number href=(self.visit.links.to_line(&self.file.place(number as u32))) { (number) }
                        (self.marked(shown, marks, &mut known))
                        @if end < bytes.end { "…" }
                    }
                }
            }
        }
    }

    /// A line, those that are indented below it, and the one that closes them.
    pub fn declaration(&self, first: usize) -> RangeInclusive<usize> {
        let is_inner = |number: &usize| self.indent(*number) > self.indent(first);
        let last = (first + 1..first + MAX_DECLARATION_LINES).take_while(is_inner).last();
        let closes = |number: usize| {
            let line =
                self.lines.get(number - 1).map(|bytes| self.text[bytes.clone()].trim_start());
            line.is_some_and(|line| line.starts_with(['}', ')', ']']) || line.starts_with("</"))
        };
        first..=last.map_or(first, |last| last + usize::from(closes(last + 1)))
    }

    /// Nothing for a blank line.
    fn indent(&self, number: usize) -> Option<usize> {
        let bytes = self.lines.get(number.checked_sub(1)?)?.clone();
        self.text[bytes].find(|c| c != ' ' && c != '\t')
    }

    /// `marks` are in order.
    fn marked(&self, bytes: Range<usize>, marks: &[Span], known: &mut Addresses) -> Markup {
        let (mut start, mut runs) = (bytes.start, Vec::new());
        for mark in marks {
            let inner = mark.range().start.max(start)..mark.range().end.min(bytes.end);
            if inner.start < inner.end {
                let before = self.linked(start..inner.start, known);
                start = inner.end;
                runs.push(html! { (before) mark { (self.linked(inner, known)) } });
            }
        }
        html! { @for run in runs { (run) } (self.linked(start..bytes.end, known)) }
    }

    fn linked(&self, bytes: Range<usize>, known: &mut Addresses) -> Markup {
        let text = |bytes: Range<usize>| self.text.get(bytes).unwrap_or_default();
        let from = self.names.partition_point(|it| it.span.range().start < bytes.start);
        let inside = self.names[from..].iter().take_while(|it| it.span.range().start < bytes.end);
        let (mut end, mut links) = (bytes.start, Vec::new());
        for name in inside {
            let span = name.span.range().start..name.span.range().end.min(bytes.end);
            let address =
                known.entry(name.symbol.clone()).or_insert_with(|| self.address(&name.symbol));
            if let Some(address) = address.as_ref().filter(|_| span.start >= end) {
                let gap = text(std::mem::replace(&mut end, span.end)..span.start);
                links.push(html! {
                    (gap)
                    a.perhaps[!name.is_certain()] href=(address) title=(name.symbol) { (text(span)) }
                });
            }
        }
        html! { @for link in links { (link) } (text(end..bytes.end)) }
    }

    /// A method of an unknown class leads to all of that name.
    fn address(&self, symbol: &Symbol) -> Option<String> {
        match symbol {
            Symbol::Method(it) if it.class.is_empty() => {
                Some(self.visit.links.to("search", &[("q", &it.name)]))
            }
            _ => self.visit.address(symbol),
        }
    }
}

/// A file names the same few symbols again and again.
type Addresses = HashMap<Symbol, Option<String>>;

fn is_comment(line: &str) -> bool {
    ["/*", "*", "//", "<!--"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// Both lines whole, with the words in which they differ marked.
pub fn before_and_after(before: &str, after: &str) -> Markup {
    let words = |line| {
        let pieces = str::split_inclusive(line, |c: char| !c.is_alphanumeric() && c != '_');
        Vec::from_iter(pieces)
    };
    let (old, new) = (words(before), words(after));
    if old.len().max(new.len()) > MAX_COMPARED_WORDS {
        return html! { p.code.gone { (before) } p.code.come { (after) } };
    }
    let steps = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let run = |words: &[&str], tag| match (words.concat(), tag) {
        (text, tag) if tag == DiffTag::Equal || text.is_empty() => html! { (text) },
        (text, _) => html! { mark { (text) } },
    };
    html! {
        p.code.gone { @for step in &steps { (run(&old[step.old_range()], step.tag())) } }
        p.code.come { @for step in &steps { (run(&new[step.new_range()], step.tag())) } }
    }
}
