//! `grep`: the lines that match a regular expression.

mod pattern;
mod selection;

use std::ops::Range;

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::file::Language;
use magesnap_format::records::place::Place;
use magesnap_format::text::Block;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::pattern::Pattern;
use self::selection::Selection;
use crate::answer::{Answer, Line, Link, Page, Paging, Text, clip, counted};
use crate::tool::Tool;
use magesnap_analysis::{Result, Shop};

const MAX_CONTEXT: usize = 50;
const MAX_LINE_CHARS: usize = 240;

pub fn tool() -> Tool {
    let description = "Lines matching a regex, as ripgrep finds them. Without `include`, matches in *.php hide those in other files, which are counted. For meaning: search.";
    Tool::new("grep", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A regular expression in ripgrep's syntax.
    pub pattern: String,
    /// A folder or a file.
    pub path: Option<String>,
    /// Patterns of file names or paths, with commas between them. `*` is all.
    /// Without it, other files are listed only if no `*.php` file matches.
    pub include: Option<String>,
    #[serde(default)]
    pub ignore_case: bool,
    /// The same as `limit`. The default is 50.
    pub max_results: Option<usize>,
    /// Lines around each match. The default is 4 for up to 3 matches, 1 for up to 12, and else 0. The most is 50.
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

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Matches> {
    let pattern = Pattern::new(&args.pattern, args.ignore_case)?;
    let selection =
        Selection::new(shop, args.path.as_deref(), args.include.as_deref(), args.include_tests)?;
    let blocks = shop.snapshot.gather(selection.scope, |segment| {
        Ok(segment.blocks()?.filter(|block| {
            pattern.may_match(block) && block.files().any(|(f, _)| selection.holds(f))
        }))
    })?;
    let in_blocks = blocks.par_iter().map(|block| search(shop, block, &pattern, &selection));
    let mut found: Vec<(FileRef, Vec<u32>)> =
        in_blocks.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let is_php = |file: &FileRef<'_>| file.class.language == Language::Php;
    let searched = if found.is_empty() {
        selection.without_match(shop)?
    } else if args.include.is_none() && found.iter().any(|(file, _)| is_php(file)) {
        let others = found.extract_if(.., |(file, _)| !is_php(file)).map(|(file, _)| file);
        let others = others.counts_by(|it| it.file.name().rsplit('.').next().unwrap_or_default());
        let others =
            others.iter().sorted().map(|(ending, count)| format!("{count} {ending}")).join(", ");
        match others.as_str() {
            "" => selection.to_string(),
            _ => format!("{}; include=* adds {others}", selection.only_php()?),
        }
    } else {
        selection.to_string()
    };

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
        let page = paging.page(lines, 50);
        let context = args.context.unwrap_or(match page.total {
            0..=3 => 4,
            4..=12 => 1,
            _ => 0,
        });
        with_context(page, &pattern, context.min(MAX_CONTEXT))?
    };
    Ok(Matches { page, files: found.len(), searched, files_only: args.files_only })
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
                out.write(Line::default().link(file, Link::Place(found.place.clone())));
                out.cite(file);
                last = Place::new(file, 0);
            }
            let lines = found.before.iter().chain([&found.text]).chain(&found.after);
            let indents = lines.clone().filter(|it| !it.trim().is_empty());
            let indent =
                indents.map(|it| it.len() - it.trim_start_matches([' ', '\t']).len()).min();
            for (number, text) in (line - found.before.len() as u32..).zip(lines) {
                if number > last.line {
                    let mark = if matching.contains(&(file, number)) { ':' } else { '-' };
                    out.code(
                        Place::new(file, number),
                        mark,
                        text.get(indent.unwrap_or(0)..).unwrap_or_default(),
                    );
                    last.line = number;
                }
            }
        });
    }
}
