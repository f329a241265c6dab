//! A report as a pull request's comment.
//!
//! All of the shop's text stands in code spans and code blocks, where neither GitHub nor GitLab
//! reads markup, links or mentions.

use itertools::Itertools;

use super::report::{Entry, Report};
use crate::answer::{clip, counted};

/// Half of what a comment on GitHub may hold.
const BUDGET: usize = 32_000;

impl Report {
    pub fn to_markdown(&self) -> String {
        let mut text = format!("### magesnap\n\n{}\n", self.summary());
        let mut left_out = self.page.total;
        'sections: for section in self.sections() {
            let mut heading = format!("\n#### {}\n\n", section.heading());
            for entry in &section.entries {
                let item = std::mem::take(&mut heading) + &item(entry);
                if text.len() + item.len() > BUDGET {
                    break 'sections;
                }
                text += &item;
                left_out -= entry.changes().len();
            }
        }
        if left_out > 0 {
            let more = counted(left_out, "more change");
            text += &format!("\nLeft out for length: {more}. `--format json` lists all.\n");
        }
        text.trim_end().to_owned()
    }
}

fn item(entry: &Entry<'_>) -> String {
    let place = entry.single().map(|change| format!(" at {}", span(&change.place.to_string())));
    let mut item = format!("- {}{}\n", entry.line(span), place.unwrap_or_default());
    let lines = entry.details().map(|(_, line)| format!("  {line}\n")).join("");
    if !lines.is_empty() {
        let fence = fence(&lines, 3);
        item += &format!("  {fence}diff\n{lines}  {fence}\n");
    }
    item
}

fn span(text: &str) -> String {
    let text = clip(text, 200).replace(char::is_control, " ");
    let fence = fence(&text, 1);
    let gap = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
