//! Adds magesnap to an agent's file, and leaves every other byte of it as it was.

use anyhow::{Context, Result, ensure};

use super::lines;
use super::servers::{self, Entry};

const RULES: &str = include_str!("rules.md");
const RULES_START: &str = "<!-- magesnap:start -->";
const RULES_END: &str = "<!-- magesnap:end -->";
const CURSOR_HEAD: &str =
    "---\ndescription: When to use the magento_* tools\nalwaysApply: true\n---\n";
const IGNORED: &str = ".magesnap/\n";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub enum Addition {
    JsonServer { list: &'static str, entry: Entry },
    TomlServer(Entry),
    Rules,
    CursorRules,
    Ignore,
}

impl Addition {
    pub fn merge_into(&self, file: &[u8]) -> Result<Vec<u8>> {
        ensure!(!file.contains(&0), "it is UTF-16, or no text; save it as UTF-8");
        let text = file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file);
        let utf8 = || str::from_utf8(text).context("it is not UTF-8");
        let merged = match self {
            Self::JsonServer { list, entry } => servers::add_to_json(utf8()?, list, entry)?,
            Self::TomlServer(entry) => servers::add_to_toml(utf8()?, entry)?,
            Self::CursorRules if text.is_empty() => with_rules(CURSOR_HEAD.as_bytes())?,
            Self::Rules | Self::CursorRules => with_rules(text)?,
            Self::Ignore if String::from_utf8_lossy(text).lines().any(ignores_snapshots) => {
                text.into()
            }
            Self::Ignore => lines::with_lines(text, IGNORED),
        };
        Ok([&file[..file.len() - text.len()], &merged].concat())
    }
}

/// The rules lie between two marks, so that a later version can replace them.
fn with_rules(text: &[u8]) -> Result<Vec<u8>> {
    let rules = RULES.replace('\r', "");
    let mut start = None;
    for line in lines::outside_code_fences(text) {
        let content = text[line.clone()].trim_ascii_end();
        if content == RULES_START.as_bytes() {
            start = Some(line);
        } else if content == RULES_END.as_bytes()
            && let Some(start) = &start
        {
            let rules = lines::ended_like(&text[start.clone()], &rules);
            return Ok([&text[..start.end], rules.as_bytes(), &text[line.start..]].concat());
        }
    }
    ensure!(start.is_none(), "it has {RULES_START} but no {RULES_END} after it");
    Ok(lines::with_paragraph(text, &format!("{RULES_START}\n{rules}{RULES_END}\n")))
}

/// A team that commits its exports has a narrower pattern, which must not be overruled.
fn ignores_snapshots(line: &str) -> bool {
    let pattern = line.trim().trim_end_matches(['/', '*']);
    !pattern.starts_with(['#', '!'])
        && [".magesnap", ".magesnap/snapshot"].iter().any(|end| pattern.ends_with(end))
}
