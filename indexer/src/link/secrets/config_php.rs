//! Masks `app/etc/config.php`: its secret values, its comments, and strings beside its array.

use std::ops::Range;
use std::sync::LazyLock;

use magesnap_format::Result;
use regex::Regex;

use super::judge::Judge;
use super::{quoted_stars, withheld};
use crate::link::saved::export::Unreadable;
use crate::scan::php::{Leaf, returned_leaves};
use crate::scan::text::{line_at, regex, starred};

/// The sections whose keys are names, which may sound like anything.
const NAME_SECTIONS: [&str; 4] = ["modules", "scopes", "themes", "i18n"];

static MODULE_SWITCH: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"^\s*['"][A-Z][[:word:]]*_[[:word:]]+['"]\s*=>\s*(?:[01]|true|false),?\s*$"#)
});
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"(?s)(?:'(?<single>(?:[^'\\]|\\.)*)'|"(?<double>(?:[^"\\]|\\.)*)")(?<key>\s*=>)?"#,
        r"|/\*\s*(?<block>.*?)\s*\*/|(?://|#) ?(?<line>[^\n]*)|\?>(?<after>.*)|(?<heredoc><<<)",
    ))
});

pub fn is_module_switch(line: &str) -> bool {
    MODULE_SWITCH.is_match(line)
}

pub fn mask(text: &str, judge: &Judge<'_>) -> Result<String> {
    let not_plain = |offset| {
        let cause = "the file does not return a plain array".to_owned();
        Ok(withheld(text, &Unreadable { line: line_at(text, offset), cause }))
    };
    let Some(leaves) = returned_leaves(text) else { return not_plain(0) };
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for leaf in &leaves {
        let value = &text[leaf.bytes.clone()];
        let is_secret = is_secret(leaf, value, judge)?;
        if leaf.path.is_empty() || builds_array(value) || is_secret && is_variable(value) {
            return not_plain(leaf.bytes.start);
        }
        if is_secret {
            masked += &text[done..leaf.bytes.start];
            masked += &quoted_stars(value, '\'');
            done = leaf.bytes.end;
        }
    }
    masked += &text[done..];
    match unjudged_text(&masked, &leaves) {
        Ok(ranges) => Ok(starred(&masked, ranges)),
        Err(offset) => not_plain(offset),
    }
}

fn is_secret(leaf: &Leaf, value: &str, judge: &Judge<'_>) -> Result<bool> {
    let keys: Vec<&str> = leaf.path.iter().map(String::as_str).collect();
    let value = value.trim_matches(['\'', '"']);
    match keys[..] {
        [section, ..] if NAME_SECTIONS.contains(&section) => Ok(false),
        ["system", "default", ref path @ ..] | ["system", _, _, ref path @ ..] => {
            judge.is_secret(&path.join("/"), value)
        }
        _ => judge.is_secret(&keys.join("/"), value),
    }
}

/// The text that belongs to no setting, so that nothing tells if it is secret. The error is the
/// offset of a heredoc outside the array.
fn unjudged_text(text: &str, leaves: &[Leaf]) -> Result<Vec<Range<usize>>, usize> {
    let (mut ranges, mut done) = (Vec::new(), 0);
    while let Some(token) = TOKEN.captures_at(text, done) {
        let Some(whole) = token.get(0) else { break };
        let next_leaf = leaves.get(leaves.partition_point(|leaf| leaf.bytes.end <= whole.start()));
        let leaf = next_leaf.filter(|leaf| leaf.bytes.start <= whole.start());
        done = whole.end();
        if token.name("heredoc").is_some() {
            done = leaf.ok_or(whole.start())?.bytes.end;
        }
        let string = token.name("single").or(token.name("double"));
        let string = string.filter(|_| leaf.is_none() && token.name("key").is_none());
        let prose = token.name("block").or(token.name("line")).or(token.name("after"));
        let prose = prose.filter(|prose| !is_module_switch(prose.as_str()));
        ranges.extend(string.or(prose).map(|part| part.range()));
    }
    Ok(ranges)
}

/// Code that gives a whole branch, whose keys are then not known.
fn builds_array(value: &str) -> bool {
    !value.starts_with(['\'', '"', '<']) && value.contains("=>")
}

/// A variable whose value is written elsewhere in the file, as opposed to `$_ENV` and its like.
fn is_variable(value: &str) -> bool {
    value.starts_with('$') && !value.starts_with("$_")
}
