//! Some lines of a file, as several tools show them.

use magesnap_format::FileRef;
use magesnap_format::records::place::{Lines, Place};
use serde::Serialize;

use crate::answer::{Text, clip};
use magesnap_analysis::{Result, contents};

/// No answer holds more lines, even as JSON.
const MAX_LINES: usize = 5000;
const MAX_SHOWN_CHARS: usize = 400;

#[derive(Debug, Clone, Serialize)]
pub struct Excerpt {
    pub start_line: usize,
    pub end_line: usize,
    pub text: String,
    #[serde(skip)]
    file: String,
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
        let lines: Vec<(usize, &str)> =
            (self.start_line..=self.end_line).zip(self.text.split('\n')).collect();
        let shown = out.while_room(&lines, |out, (number, line)| {
            out.code(Place::new(&self.file, *number as u32), '\t', clip(line, MAX_SHOWN_CHARS));
        });
        if shown < lines.len() {
            out.close(format_args!(
                "... read on with magento_read startLine={}",
                self.start_line + shown
            ));
        }
    }
}
