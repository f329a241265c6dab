//! Finds the method or XML element of a file that fits a query best, and its best line.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::Section;
use magesnap_format::records::place::Lines;
use magesnap_models::TermFinder;
use magesnap_models::words::squeezed;

use super::exact::Name;
use super::query::{Query, TermSet};
use crate::answer::clip;
use magesnap_analysis::{Result, contents};

const SNIPPET_LINES: usize = 3;
const SNIPPET_CHARS: usize = 180;
/// A longer line is minified or is data, and holds many words by chance.
const LONGEST_LINE: usize = 400;
/// These name every class that a file uses, and are never what it is found for.
const PREAMBLES: [&str; 3] = ["use ", "namespace ", "<?xml"];

#[derive(Clone)]
pub struct Excerpt {
    pub symbol: Option<String>,
    /// Those of the symbol, or else those of the snippet.
    pub lines: Lines,
    /// Where the snippet starts.
    pub line: u32,
    /// A few lines, joined into one.
    pub snippet: String,
    /// The greatest share of the query that one line of the file holds.
    pub(super) best_line: f32,
}

/// The lines of one section that hold terms.
#[derive(Default)]
struct Tally {
    terms: TermSet,
    best_line: u32,
    best_weight: f32,
}

pub fn best(file: FileRef<'_>, query: &Query) -> Result<Excerpt> {
    let (text, outline) = (file.text()?, contents::outline(file)?);
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let mut finder = TermFinder::new(&query.wanted);
    let counts = |line: &str| !PREAMBLES.iter().any(|start| line.starts_with(start));
    let terms =
        lines.iter().map(|line| Some(finder.find(line)).filter(|it| *it != 0 && counts(line)));
    let terms = terms.collect_vec();
    let written = lines.iter().zip(&terms).filter(|(line, _)| line.len() <= LONGEST_LINE);
    let weights = written.filter_map(|(_, terms)| Some(query.weight_of((*terms)?)));
    let best_line = weights.fold(0.0, f32::max);
    let (section, line) = match named_section(&outline, query) {
        Some(section) => (Some(section), section.lines.start),
        None => best_section(&terms, owners(&lines, &outline), &outline, query),
    };
    let rest = (line..).zip(lines.iter().skip(line.saturating_sub(1) as usize));
    let shown = rest.filter(|(_, text)| !text.is_empty()).take(SNIPPET_LINES).collect_vec();
    let end = shown.last().map_or(line, |(number, _)| *number);
    Ok(Excerpt {
        symbol: section.map(|section| section.name.clone()),
        lines: section.map_or(Lines { start: line, end }, |section| section.lines),
        line,
        snippet: clip(&shown.iter().map(|(_, text)| text).join(" "), SNIPPET_CHARS).into_owned(),
        best_line,
    })
}

fn named_section<'a>(outline: &'a [Section], query: &Query) -> Option<&'a Section> {
    let name = squeezed(Name::parse(&query.text)?.last);
    outline.iter().find(|section| squeezed(own_name(section)) == name)
}

/// Without the class of a method, or the tag of an element.
fn own_name(section: &Section) -> &str {
    section.name.rsplit([':', ' ']).next().unwrap_or_default()
}

/// `terms` and `owners` are those of each line.
fn best_section<'a>(
    terms: &[Option<TermSet>],
    owners: Vec<Option<usize>>,
    outline: &'a [Section],
    query: &Query,
) -> (Option<&'a Section>, u32) {
    let mut finder = TermFinder::new(&query.wanted);
    let mut tallies = BTreeMap::<Option<usize>, Tally>::new();
    for ((number, terms), owner) in (1..).zip(terms).zip(owners) {
        if let Some(terms) = *terms {
            let (tally, weight) = (tallies.entry(owner).or_default(), query.weight_of(terms));
            tally.terms |= terms;
            if weight > tally.best_weight {
                (tally.best_line, tally.best_weight) = (number, weight);
            }
        }
    }
    let scored = tallies.into_iter().map(|(owner, tally)| {
        let section = owner.map(|position| &outline[position]);
        let in_name = section.map_or(0, |section| finder.find(own_name(section)));
        let score =
            query.weight_of(tally.terms) + tally.best_weight + query.weight_of(in_name) / 2.0;
        let is_constructor = section.is_some_and(|section| own_name(section) == "__construct");
        (if is_constructor { score / 2.0 } else { score }, section, tally.best_line.max(1))
    });
    match scored.rev().max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, section, line)) => (section, line),
        None => (outline.first(), outline.first().map_or(1, |section| section.lines.start)),
    }
}

/// For each line, the innermost section that holds it, or that it is the doc comment of.
fn owners(lines: &[&str], outline: &[Section]) -> Vec<Option<usize>> {
    let mut owners = vec![None; lines.len()];
    for (position, section) in outline.iter().enumerate() {
        let start = (section.lines.start.saturating_sub(1) as usize).min(lines.len());
        let comment =
            lines[..start].iter().rev().take_while(|line| contents::leads_declaration(line));
        let held = owners.iter_mut().take(section.lines.end as usize).skip(start - comment.count());
        held.for_each(|owner| *owner = Some(position));
    }
    owners
}
