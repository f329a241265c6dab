//! Gives each finding its span, and a misspelt name its fix.

use std::ops::Range;

use magesnap_analysis::{Result, Shop, near};
use magesnap_format::records::place::Span;

use crate::finding::Finding;
use crate::run::Selection;

/// An attribute may stand this many lines below the start of its tag.
const TAG_LINES: usize = 8;

pub(crate) fn all(shop: &Shop<'_>, found: &mut [Finding], selection: &Selection) -> Result<()> {
    for in_file in found.chunk_by_mut(|a, b| a.place.file == b.place.file) {
        let first = &in_file[0];
        let file = shop.snapshot.file(&first.place.file)?;
        let Some(file) = file.filter(|it| selection.holds(&it.path, first.own)) else { continue };
        let text = file.text()?;
        let lines = Lines::new(&text);
        in_file.iter_mut().try_for_each(|finding| locate(shop, finding, &lines))?;
    }
    Ok(())
}

fn locate(shop: &Shop<'_>, finding: &mut Finding, lines: &Lines<'_>) -> Result<()> {
    let class = finding.missing_class.clone();
    if let Some(class) = class.as_ref().filter(|_| finding.correction.is_none()) {
        finding.with_correction(class, near::class(shop.snapshot, class)?);
    }
    let correction = finding.correction.take();
    let line = finding.place.line as usize;
    let name = correction.as_ref().map(|it| it.written.as_str()).or(class.as_deref());
    let given = finding.place.span.map(Span::range);
    let nearby = given.into_iter().chain([lines.range(line, TAG_LINES)]);
    let written = name.and_then(|name| nearby.into_iter().find_map(|it| lines.find(name, it)));
    finding.place.span = written.or(finding.place.span).or_else(|| lines.trimmed(line));
    if let Some(correction) = correction.filter(|_| finding.fix.is_none()) {
        match written {
            Some(_) => finding.with_replacement(&correction.meant),
            None => finding.with_fix(format!("write `{}`", correction.meant), Vec::new()),
        };
    }
    Ok(())
}

/// A text whose lines are counted from 1.
pub(crate) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text, starts: Vec::from_iter([0].into_iter().chain(later)) }
    }

    fn range(&self, first: usize, count: usize) -> Range<usize> {
        let start = |line: usize| self.starts.get(line - 1).copied().unwrap_or(self.text.len());
        start(first.max(1))..start(first.max(1) + count)
    }

    fn trimmed(&self, line: usize) -> Option<Span> {
        let range = self.range(line, 1);
        let rest = self.text[range.clone()].trim_start();
        let start = range.end - rest.len();
        (!rest.is_empty()).then(|| Span::from(start..start + rest.trim_end().len()))
    }

    /// Where `name` first stands whole, but for a leading backslash.
    fn find(&self, name: &str, within: Range<usize>) -> Option<Span> {
        let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '\\';
        let found = self.text.get(within.clone())?.match_indices(name);
        let mut found = found.map(|(at, _)| within.start + at..within.start + at + name.len());
        let whole = found.find(|it| {
            !self.text[..it.start].trim_end_matches('\\').ends_with(is_part)
                && !self.text[it.end..].starts_with(is_part)
        });
        whole.map(Span::from)
    }
}
