//! Some lines of a file, as several tools show them.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::place::{Lines, Place};
use serde::Serialize;

use crate::answer::{Text, clip};
use magesnap_analysis::{Result, contents};

/// No answer holds more lines, even as JSON.
const MAX_LINES: usize = 5000;
const MAX_SHOWN_CHARS: usize = 400;
const INDENT: usize = 4;
const MAX_JOINED_CHARS: usize = 200;
/// How a line ends that the next goes on with, and how one starts that goes on with the last.
const CONTINUED: [&str; 8] = ["(", "[", ",", " .", "&&", "||", "=", "=>"];
const CONTINUING: [&str; 9] = ["->", "?->", "&&", "||", ". ", "? ", "?? ", ": ", ")"];

#[derive(Debug, Clone, Serialize)]
pub struct Excerpt {
    pub start_line: usize,
    pub end_line: usize,
    pub text: String,
    #[serde(skip)]
    pub file: String,
}

impl Excerpt {
    /// The lines `start` to `end` of `text`, counted from 1, as far as it has them.
    pub fn new(file: &str, text: &str, start: usize, end: usize) -> Self {
        let skipped = start.saturating_sub(1);
        let lines: Vec<&str> = text.lines().take(end).skip(skipped).take(MAX_LINES).collect();
        Self {
            start_line: skipped + 1,
            end_line: skipped + lines.len(),
            text: lines.join("\n"),
            file: file.to_owned(),
        }
    }

    /// A declaration, with the comment and attributes just above it.
    pub fn with_comment(file: &str, text: &str, lines: Lines) -> Self {
        let above: Vec<&str> =
            text.lines().take((lines.start as usize).saturating_sub(1)).collect();
        let comment =
            above.iter().rev().take_while(|line| contents::leads_declaration(line)).count();
        Self::new(file, text, lines.start as usize - comment, lines.end as usize)
    }

    pub fn of_declaration(file: FileRef<'_>, lines: Lines) -> Result<Self> {
        Ok(Self::with_comment(&file.path, &file.text()?, lines))
    }

    /// Numbered lines while they fit, and then how to read on.
    pub fn render(&self, out: &mut Text) {
        self.write_lines(&self.numbered().map(|(at, it)| (at, it.to_owned())).collect_vec(), out);
    }

    /// The same for PHP that is shown to be understood, and not to be copied. It has no blank lines
    /// or tags of doc comments, a space for each step of indentation, and a statement on one line.
    pub fn render_compact(&self, out: &mut Text) {
        self.write_lines(&self.compact_lines(), out);
    }

    /// A compact method of at most `most` characters, and of a longer one its comment and signature.
    pub fn render_unless_longer(&self, most: usize, out: &mut Text) {
        let mut lines = self.compact_lines();
        let comment =
            lines.iter().take_while(|(_, line)| line.trim_start().starts_with('*')).count();
        if out.is_terse() && !lines[..comment].iter().any(|(_, line)| line.contains("@deprecated"))
        {
            lines.drain(..comment);
        }
        let opening = lines.iter().position(|(_, line)| line.ends_with('{'));
        let Some(last) = opening.filter(|_| self.compact_size() > most) else {
            return self.write_lines(&lines, out);
        };
        self.write_lines(&lines[..=last], out);
        out.line(format_args!("... up to line {}; find_method gives it all", self.end_line));
    }

    pub fn compact_size(&self) -> usize {
        self.compact_lines().iter().map(|(_, line)| line.len()).sum()
    }

    /// Without the comment that opens it, if that is a licence or has only tags.
    pub fn render_without_preamble(&self, out: &mut Text) {
        let lines = self.numbered().map(|(at, it)| (at, it.to_owned())).collect_vec();
        let is_opening = |line: &str| {
            ["", "<?php", "<!--"].contains(&line)
                || line.starts_with("<?xml") && line.ends_with("?>")
        };
        let start = lines.iter().take_while(|(_, line)| is_opening(line.trim())).count();
        let comment = lines[start..].iter().map(|(_, line)| line.trim());
        let comment = comment.take_while(|it| it.starts_with("/*") || it.starts_with('*'));
        let comment = comment.take_while_inclusive(|it| !it.contains("*/")).collect_vec();
        let is_licence = |it: &&str| {
            ["copyright", "license"].iter().any(|word| it.to_lowercase().contains(word))
        };
        let is_needless = comment.last().is_some_and(|it| it.ends_with("*/"))
            && (self.start_line == 1 && comment.iter().any(is_licence)
                || comment.iter().all(|it| is_filler(it)));
        let end = start + if is_needless { comment.len() } else { 0 };
        self.write_lines(&[&lines[..start], &lines[end..]].concat(), out);
    }

    fn compact_lines(&self) -> Vec<(usize, String)> {
        let indent = |line: &str| {
            let blanks = line.chars().take_while(|c| c.is_whitespace());
            blanks.map(|c| if c == '\t' { INDENT } else { 1 }).sum::<usize>() / INDENT
        };
        let kept = self.numbered().filter(|(_, line)| !is_filler(line.trim())).collect_vec();
        let least = kept.iter().map(|(_, line)| indent(line)).min().unwrap_or(0);
        let mut lines = Vec::<(usize, String)>::new();
        for (number, line) in kept {
            let (steps, code) = (indent(line) - least, line.trim());
            let is_brackets = code.chars().all(|c| "{}[](),;".contains(c));
            let goes_on = |last: &str| {
                let is_open = CONTINUED.iter().any(|it| last.ends_with(it))
                    || CONTINUING.iter().any(|it| code.starts_with(it));
                is_open && last.len() + code.len() <= MAX_JOINED_CHARS && !is_comment(code)
            };
            match lines.last_mut() {
                Some((_, last)) if !is_comment(last) && (is_brackets || goes_on(last)) => {
                    let is_tight = last.ends_with(['(', '['])
                        || code.starts_with([')', ']'])
                        || code.starts_with("->");
                    *last += &format!("{}{code}", if is_tight { "" } else { " " });
                }
                _ => lines.push((number, format!("{:steps$}{code}", ""))),
            }
        }
        lines
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &str)> {
        (self.start_line..=self.end_line).zip(self.text.split('\n'))
    }

    fn write_lines(&self, lines: &[(usize, String)], out: &mut Text) {
        let shown = out.while_room(lines, |out, (number, line)| {
            out.code(Place::new(&self.file, *number as u32), '\t', clip(line, MAX_SHOWN_CHARS));
        });
        if let Some((next, _)) = lines.get(shown) {
            out.close(format_args!("... read on with magento_read startLine={next}"));
        }
    }
}

/// `@deprecated` and `@see` say what the code does not.
fn is_filler(line: &str) -> bool {
    let tag = line.strip_prefix("* @").and_then(|rest| rest.split_whitespace().next());
    ["", "/**", "*", "*/", "* {@inheritdoc}", "* {@inheritDoc}"].contains(&line)
        || line.starts_with("/** @") && line.ends_with("*/")
        || line.starts_with("// phpcs:")
        || tag.is_some_and(|it| !["deprecated", "see"].contains(&it))
}

/// Whether the line is a comment, or may end in one.
fn is_comment(line: &str) -> bool {
    line.contains("//") || line.contains('#') || line.trim_start().starts_with(['*', '/'])
}
