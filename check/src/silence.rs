//! `magesnap-ignore RULE` in a comment.

use std::ops::RangeInclusive;

use magesnap_analysis::{Result, Shop};

use crate::finding::Finding;
use crate::region::Lines;

const MARK: &str = "magesnap-ignore";
/// What opens or continues a comment in PHP, XML, HTML, JavaScript, Less and GraphQL.
const OPENERS: [&str; 5] = ["<!--", "/*", "//", "#", "*"];
const BLOCKS: [(&str, &str); 2] = [("<!--", "-->"), ("/*", "*/")];

/// Those of `found`, which are of one file, that no comment silences.
pub(crate) fn unsilenced(shop: &Shop<'_>, found: &[Finding]) -> Result<Vec<Finding>> {
    let file = shop.snapshot.file(&found[0].place.file)?;
    let text = file.map(|file| file.text()).transpose()?.unwrap_or_default();
    if !text.contains(MARK) {
        return Ok(found.to_vec());
    }
    let (comments, lines) = (comments(&text), Lines::new(&text));
    let is_silenced = |Finding { place, rule, .. }: &Finding| {
        let of_span = place.span.map(|span| lines.line_at(span.start));
        let own = of_span.into_iter().chain([place.line as usize]);
        comments.iter().filter(|it| it.rules.contains(&rule.as_str())).any(|comment| {
            // Nothing can stand above line 1, where the findings about a whole file are.
            place.line <= 1 || own.clone().any(|line| comment.lines.contains(&line))
        })
    };
    Ok(found.iter().filter(|finding| !is_silenced(finding)).cloned().collect())
}

#[derive(Debug, PartialEq)]
struct Comment<'a> {
    rules: Vec<&'a str>,
    /// Its own line if that has code, and else those down to the next line of code.
    lines: RangeInclusive<usize>,
}

fn comments(text: &str) -> Vec<Comment<'_>> {
    let mut found: Vec<Comment<'_>> = Vec::new();
    let (mut waiting, mut closer) = (Vec::new(), None);
    for (number, line) in (1..).zip(text.lines()) {
        let marked = line.split_once(MARK).filter(|(before, _)| {
            before.trim().is_empty() || OPENERS.iter().any(|opener| before.contains(opener))
        });
        if let Some((_, after)) = marked {
            waiting.push((rules(after.trim_start_matches(':')), number));
        }
        if has_code(line, &mut closer) {
            let ended = waiting.drain(..);
            found.extend(ended.map(|(rules, first)| Comment { rules, lines: first..=number }));
        }
    }
    found.extend(waiting.into_iter().map(|(rules, line)| Comment { rules, lines: line..=line }));
    found
}

/// The first word after each comma, so that a reason may follow.
fn rules(text: &str) -> Vec<&str> {
    let is_gap = |c: char| !c.is_ascii_alphanumeric() && c != '-';
    let words = text.split(',').filter_map(|part| part.trim_start().split(is_gap).next());
    words.map(|word| word.trim_end_matches('-')).collect()
}

/// `closer` ends the block comment that is open at the start of the line, and then at its end.
fn has_code(mut line: &str, closer: &mut Option<&'static str>) -> bool {
    loop {
        if let Some(end) = *closer {
            let Some((_, rest)) = line.split_once(end) else { return false };
            (line, *closer) = (rest, None);
        }
        line = line.trim_start();
        let opened = BLOCKS.iter().find_map(|(start, end)| Some((line.strip_prefix(start)?, *end)));
        if let Some((rest, end)) = opened {
            (line, *closer) = (rest, Some(end));
        } else if let Some(rest) = line.strip_prefix("<?php").or(line.strip_prefix("?>")) {
            line = rest;
        } else {
            return !line.is_empty() && !OPENERS.iter().any(|opener| line.starts_with(opener));
        }
    }
}
