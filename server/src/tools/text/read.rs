//! `read`: a file's lines, from the snapshot.

use magesnap_format::FileRef;
use magesnap_format::records::facts::{OUTLINE, Section};
use magesnap_format::records::place::Lines;
use magesnap_format::search::feedback::Event;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Text, clip};
use crate::tool::Tool;
use crate::{Result, Shop, ToolError, classes, paths, search};

/// No answer holds more lines, even as JSON.
const MAX_LINES: usize = 5000;
const LONGEST_SHOWN_LINE: usize = 400;

pub fn tool() -> Tool {
    let description = "Numbered lines of a file, a line range or one method. A long file starts with its outline.";
    Tool::new("read", description, run).core()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// Relative to the shop's root. The end of a path is enough if only one file has it.
    path: String,
    /// Counted from 1.
    start_line: Option<usize>,
    end_line: Option<usize>,
    /// Read just this method or function, with its doc comment.
    method_name: Option<String>,
}

#[derive(Serialize)]
struct Reading(Page<Part>);

#[derive(Serialize)]
struct Part {
    file: String,
    total_lines: usize,
    #[serde(flatten)]
    excerpt: Excerpt,
    #[serde(skip)]
    outline: Vec<Section>,
    #[serde(skip)]
    is_whole_file: bool,
}

/// Some lines of a file, as several tools show them.
#[derive(Debug, Clone, Serialize)]
pub struct Excerpt {
    pub start_line: usize,
    pub end_line: usize,
    pub text: String,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Reading> {
    let file = paths::find_file(shop, &args.path)?;
    if let Some(reason) = &file.skipped {
        return Err(ToolError::invalid(format!(
            "{} has no text in the snapshot: {reason}.",
            file.path
        )));
    }
    search::log(Event::Read(file.path.clone()));
    let (text, outline) = (file.text()?, file.facts(&OUTLINE)?);
    let total_lines = text.lines().count();
    let (start, end) = (args.start_line.unwrap_or(1).max(1), args.end_line.unwrap_or(usize::MAX));
    let excerpt = match &args.method_name {
        Some(name) => Excerpt::with_comment(&text, named_section(&outline, name)?.lines),
        None if start > total_lines.max(1) || end < start => {
            return Err(ToolError::invalid(format!(
                "{} has lines 1 to {total_lines}; ask for a range within them.",
                file.path
            )));
        }
        None => Excerpt::new(&text, start, end),
    };
    let is_whole_file =
        args.method_name.is_none() && args.start_line.is_none() && args.end_line.is_none();
    Ok(Reading(Page::whole(vec![Part {
        file: file.path.clone(),
        total_lines,
        excerpt,
        outline,
        is_whole_file,
    }])))
}

fn named_section<'a>(outline: &'a [Section], given: &str) -> Result<&'a Section> {
    let (_, name) = classes::split_method(given);
    let named = || outline.iter().map(|section| (classes::split_method(&section.name).1, section));
    let found = named().rfind(|(other, _)| other.eq_ignore_ascii_case(name));
    let unknown = || ToolError::unknown("method of this file", name, named().map(|(name, _)| name));
    found.map(|(_, section)| section).ok_or_else(unknown)
}

impl Excerpt {
    /// The lines `start` to `end` of `text`, counted from 1, as far as it has them.
    pub fn new(text: &str, start: usize, end: usize) -> Self {
        let skipped = start.saturating_sub(1);
        let lines: Vec<&str> = text.lines().take(end).skip(skipped).take(MAX_LINES).collect();
        Self { start_line: skipped + 1, end_line: skipped + lines.len(), text: lines.join("\n") }
    }

    /// A declaration, with the comment and attributes just above it.
    pub fn with_comment(text: &str, lines: Lines) -> Self {
        let above: Vec<&str> =
            text.lines().take((lines.start as usize).saturating_sub(1)).collect();
        let is_comment = |line: &&&str| {
            ["/*", "*", "//", "#["].iter().any(|mark| line.trim_start().starts_with(mark))
        };
        let comment = above.iter().rev().take_while(is_comment).count();
        Self::new(text, lines.start as usize - comment, lines.end as usize)
    }

    pub fn of_declaration(file: FileRef<'_>, lines: Lines) -> Result<Self> {
        Ok(Self::with_comment(&file.text()?, lines))
    }

    /// Numbered lines while they fit, and then how to read on.
    pub fn render(&self, out: &mut Text) {
        let lines: Vec<(usize, &str)> =
            (self.start_line..=self.end_line).zip(self.text.split('\n')).collect();
        let shown = out.while_room(&lines, |out, (number, line)| {
            out.line(format_args!("{number}\t{}", clip(line, LONGEST_SHOWN_LINE)));
        });
        if shown < lines.len() {
            out.close(format_args!(
                "... read on with magento_read startLine={}",
                self.start_line + shown
            ));
        }
    }
}

impl Answer for Reading {
    fn render(&self, out: &mut Text) {
        for part in &self.0.results {
            let Excerpt { start_line, end_line, text } = &part.excerpt;
            if part.is_whole_file {
                out.line(format_args!("{} ({} lines)", part.file, part.total_lines));
            } else {
                out.line(format_args!(
                    "{}, lines {start_line}-{end_line} of {}",
                    part.file, part.total_lines
                ));
                part.write_neighbours(out);
            }
            out.cite(&part.file);
            if part.is_whole_file && text.len() + 5 * part.total_lines > out.room() {
                out.within(out.room() / 3, |out| {
                    out.section("Outline:", &part.outline, |out, section| out.line(label(section)));
                });
            }
            part.excerpt.render(out);
        }
    }
}

impl Part {
    fn write_neighbours(&self, out: &mut Text) {
        let (start, end) = (self.excerpt.start_line as u32, self.excerpt.end_line as u32);
        let sections = || self.outline.iter();
        let neighbours = [
            (
                "in",
                sections()
                    .rfind(|section| section.lines.contains(start) && section.lines.contains(end)),
            ),
            ("after", sections().rfind(|section| section.lines.end < start)),
            ("before", sections().find(|section| section.lines.start > end)),
        ];
        let named = neighbours
            .into_iter()
            .filter_map(|(word, section)| Some(format!("{word} {}", label(section?))));
        let named: Vec<String> = named.collect();
        if !named.is_empty() {
            out.line(format_args!("({})", named.join("; ")));
        }
    }
}

fn label(section: &Section) -> String {
    format!("{} {}", section.name.rsplit("::").next().unwrap_or_default(), section.lines)
}
