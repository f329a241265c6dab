//! `grep`: the lines that match a regular expression.

mod pattern;

use std::ops::Range;

use itertools::Itertools;
use magesnap_format::records::file::INDEXED_ENDINGS;
use magesnap_format::records::place::Place;
use magesnap_format::text::Block;
use magesnap_format::{FileRef, Scope};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::pattern::Pattern;
use crate::answer::{Answer, Page, Paging, Text, clip, counted};
use crate::tool::Tool;
use magesnap_analysis::paths::{self, Patterns};
use magesnap_analysis::{Error, Result, Shop};

const DEFAULT_INCLUDE: &str = "*.php";
const MAX_CONTEXT: usize = 50;
const MAX_LINE_CHARS: usize = 240;

pub fn tool() -> Tool {
    let description = "Lines matching a regex, as ripgrep finds them. `include` is *.php unless given (* for all indexed). For meaning: search.";
    Tool::new("grep", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A regular expression in ripgrep's syntax.
    pub pattern: String,
    /// A folder or a file.
    pub path: Option<String>,
    /// Patterns of file names or paths, with commas between them. The default is `*.php`.
    pub include: Option<String>,
    #[serde(default)]
    pub ignore_case: bool,
    /// The same as `limit`. The default is 50.
    pub max_results: Option<usize>,
    /// Lines around each match. The default is 4, and the most 50.
    pub context: Option<usize>,
    /// List each file once, with its number of matching lines.
    #[serde(default)]
    pub files_only: bool,
    /// Search tests and development packages too, as is done when `path` holds nothing else.
    #[serde(default)]
    pub include_tests: bool,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Matches {
    #[serde(flatten)]
    page: Page<Match>,
    files: usize,
    /// Which files were searched, in words.
    searched: String,
    #[serde(skip)]
    files_only: bool,
}

#[derive(Serialize, Default)]
struct Match {
    #[serde(flatten)]
    place: Place,
    /// With `filesOnly`, the number of matching lines in the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    text: String,
    before: Vec<String>,
    after: Vec<String>,
}

/// The files that a call is about.
struct Selection {
    place: String,
    include: Option<Patterns>,
    scope: Scope,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Matches> {
    let pattern = Pattern::new(&args.pattern, args.ignore_case)?;
    let (selection, searched) = select(shop, &args)?;
    let blocks = shop.snapshot.gather(selection.scope, |segment| {
        Ok(segment.blocks()?.filter(|block| {
            pattern.may_match(block) && block.files().any(|(f, _)| selection.holds(f))
        }))
    })?;
    let in_blocks = blocks.par_iter().map(|block| search(shop, block, &pattern, &selection));
    let found: Vec<(FileRef, Vec<u32>)> =
        in_blocks.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();

    let paging = Paging { limit: args.paging.limit.or(args.max_results), ..args.paging };
    let page = if args.files_only {
        let file = |(file, lines): &(FileRef, Vec<u32>)| Match {
            place: file.place(lines[0]),
            count: Some(lines.len()),
            ..Match::default()
        };
        paging.page(found.iter().map(file), 50)
    } else {
        let lines = found.iter().flat_map(|(file, lines)| lines.iter().map(|line| (*file, *line)));
        with_context(paging.page(lines, 50), &pattern, args.context.unwrap_or(4).min(MAX_CONTEXT))?
    };
    Ok(Matches { page, files: found.len(), searched, files_only: args.files_only })
}

fn select(shop: &Shop<'_>, args: &Args) -> Result<(Selection, String)> {
    let place = paths::normalized(args.path.as_deref().unwrap_or_default())?;
    let within =
        if place.is_empty() { Vec::new() } else { paths::files_within(shop, &place, Scope::All)? };
    if !place.is_empty() && within.is_empty() {
        let place = clip(&place, 200);
        return Err(Error::invalid(format!(
            "Nothing is indexed at `{place}`; magento_list_files says why."
        )));
    }
    // A file that is named outright is searched whatever its ending.
    let is_file = within.first().is_some_and(|file| file.path == place);
    let include = args
        .include
        .as_deref()
        .or((!is_file).then_some(DEFAULT_INCLUDE))
        .filter(|glob| *glob != "*");
    let only_tests = !within.is_empty() && within.iter().all(|file| file.class.development);
    let scope = if args.include_tests || only_tests { Scope::All } else { Scope::Production };
    let patterns = include.map(Patterns::new).transpose()?;
    let selection = Selection { place: place.clone(), include: patterns, scope };
    let mut limits = String::new();
    if !is_file && !include.is_some_and(names_indexed_types) {
        let endings = INDEXED_ENDINGS.iter().map(|(ending, _)| ending).join(" ");
        if !shop.snapshot.files(Scope::All)?.into_iter().any(|file| selection.holds(file)) {
            return Err(Error::invalid(format!(
                "Nothing was searched: `{}` fits no indexed file. Only {endings} are indexed; \
                 search other files on disk.",
                clip(include.unwrap_or_default(), 100)
            )));
        }
        limits = format!(" (only {endings} are indexed)");
    }
    let searched = format!(
        "{} files{}{}{limits}",
        clip(include.unwrap_or("indexed"), 100),
        if place.is_empty() { String::new() } else { format!(" in {place}") },
        if scope == Scope::All { "" } else { ", without tests" },
    );
    Ok((selection, searched))
}

/// Whether every pattern ends in a type that is indexed, as in `*.php,*.{xml,js}`.
fn names_indexed_types(include: &str) -> bool {
    include.split(',').all(|pattern| {
        let end = pattern.trim().trim_end_matches('}').rsplit(['.', '{']).next();
        INDEXED_ENDINGS.iter().any(|(ending, _)| ending.strip_prefix('.') == end)
    })
}

impl Selection {
    fn holds(&self, file: FileRef<'_>) -> bool {
        let is_included =
            |patterns: &Patterns| patterns.matches(file.name()) || patterns.matches(&file.path);
        paths::is_within(&file.path, &self.place) && self.include.as_ref().is_none_or(is_included)
    }
}

/// The files of the block that match, each with its matching lines.
fn search<'a>(
    shop: &Shop<'_>,
    block: &Block<'a>,
    pattern: &Pattern,
    selection: &Selection,
) -> Result<Vec<(FileRef<'a>, Vec<u32>)>> {
    let text = block.text()?;
    let mut found = Vec::new();
    for (file, range) in block.files().filter(|(file, _)| selection.holds(*file)) {
        let lines = pattern.matching_lines(&text[range], || shop.check_time())?;
        found.extend((!lines.is_empty()).then_some((file, lines)));
    }
    Ok(found)
}

fn with_context(
    page: Page<(FileRef<'_>, u32)>,
    pattern: &Pattern,
    context: usize,
) -> Result<Page<Match>> {
    let mut results = Vec::new();
    for in_file in page.results.chunk_by(|a, b| a.0.path == b.0.path) {
        let text = in_file[0].0.text()?;
        let lines: Vec<&str> = text.lines().collect();
        let shown = |range: Range<usize>| {
            let lines = lines.iter().take(range.end).skip(range.start);
            lines.map(|line| around(line, pattern.first_match(line))).collect::<Vec<_>>()
        };
        results.extend(in_file.iter().map(|&(file, line)| {
            let index = line as usize - 1;
            Match {
                place: file.place(line),
                count: None,
                text: shown(index..index + 1).concat(),
                before: shown(index.saturating_sub(context)..index),
                after: shown(index + 1..index + 1 + context),
            }
        }));
    }
    Ok(Page { total: page.total, offset: page.offset, results })
}

/// A long line is cut to the part around its match, which starts at byte `at`.
fn around(line: &str, at: usize) -> String {
    match line.floor_char_boundary(at.saturating_sub(MAX_LINE_CHARS / 3)) {
        start if start > 0 && line.len() > MAX_LINE_CHARS => {
            format!("…{}", clip(&line[start..], MAX_LINE_CHARS))
        }
        _ => clip(line, MAX_LINE_CHARS).into_owned(),
    }
}

impl Answer for Matches {
    fn render(&self, out: &mut Text) {
        let (page, files) = (&self.page, counted(self.files, "file"));
        if page.total == 0 {
            return out.line(format_args!("No match in {}.", self.searched));
        }
        if self.files_only {
            out.line(format_args!("Matches in {files}, of {}", self.searched));
            return out.page(page, |out, m| {
                out.fact(counted(m.count.unwrap_or_default(), "line"), &m.place)
            });
        }
        out.line(format_args!(
            "{} in {files}, of {}",
            counted(page.total, "matching line"),
            self.searched
        ));
        let matching: foldhash::HashSet<_> =
            page.results.iter().map(|m| (&m.place.file, m.place.line)).collect();
        let mut last = Place::default();
        out.page(page, |out, found| {
            let Place { file, line, .. } = &found.place;
            if *file != last.file {
                out.line(file);
                out.cite(file);
                last = Place::new(file, 0);
            }
            let lines = found.before.iter().chain([&found.text]).chain(&found.after);
            for (number, text) in (line - found.before.len() as u32..).zip(lines) {
                if number > last.line {
                    let mark = if matching.contains(&(file, number)) { ':' } else { '-' };
                    out.line(format_args!("{number}{mark}{text}"));
                    last.line = number;
                }
            }
        });
    }
}
