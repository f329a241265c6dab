//! Values of the request that a template prints as they came.

use std::sync::LazyLock;

use foldhash::HashSet;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::file::Language;
use magesnap_format::records::finding::Severity;
use regex::{Captures, Regex};

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "unescaped-request-value",
    severity: Severity::Warning,
    meaning: "A template prints a value of the request without escaping it",
    explanation: "Magento escapes nothing by itself, not even the arguments of `__()`, so whoever \
        makes the link can run a script in the visitor's page. Pass the value through \
        `$escaper->escapeHtml()`, or the method that suits its place.",
    examples: &[
        r"
--- Lab_One/view/frontend/templates/search.phtml
<p><?= «¦$escaper->escapeHtml(»$block->getRequest()->getParam('q')«¦)» ?></p>
",
        r"
--- Lab_One/view/frontend/templates/search.phtml
<?php $page = «¦(int) »$_GET['page'] ?? 1; // echo $_GET['page'];
if ($page) { echo __('Page %1.', trim($page)) . '!'; } ?>
<?= $_GET['all'] ? 'all' : 'some' ?>
",
    ],
    judge: Judge::File(judge),
};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static PHP: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<\?(=|php)(.*?)(?:\?>|\z)"));
static STRINGS_AND_COMMENTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|/\*.*?\*/|(?://|#)[^\n]*"#)
});
/// What a statement does: it prints, or it assigns the variable of the first group.
static OPENING: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:echo|print)\b|(\$\w+)\s*=[^=>]"));
static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u)^(?:\$_(?:GET|POST|REQUEST|COOKIE)(?:\[[\w\s$]*\])+|(?:\$\w+->get|\$\w*)[Rr]equest(?:\(\))?\s*->get(?:Param|Post|PostValue|Query|QueryValue|Cookie|Header|RequestUri)\([\w\s$,]*\))$",
    )
});

/// These give back what they are passed, with its markup.
const TRANSPARENT: [&str; 9] =
    ["", "__", "sprintf", "trim", "nl2br", "strtolower", "strtoupper", "ucfirst", "urldecode"];
const MAX_NESTING: usize = 8;

fn judge(_: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if file.class.language != Language::Template {
        return Ok(());
    }
    let text = file.text()?;
    if !text.contains("equest") && !text.contains("$_") {
        return Ok(());
    }
    let mut raw = HashSet::default();
    for block in PHP.captures_iter(text) {
        let Some(source) = block.get(2) else { continue };
        let code = STRINGS_AND_COMMENTS
            .replace_all(source.as_str(), |it: &Captures<'_>| " ".repeat(it[0].len()));
        for (number, statement) in code.split([';', '{', '}']).enumerate() {
            let (variable, value) = match OPENING.captures(statement) {
                _ if number == 0 && &block[1] == "=" => (None, statement),
                Some(opening) => match opening.get(1) {
                    Some(name) => (
                        Some(name.as_str()),
                        statement[name.end()..].trim_start().get(1..).unwrap_or_default(),
                    ),
                    None => (None, &statement[opening.get_match().end()..]),
                },
                None => continue,
            };
            match (variable, raw_part(value, &raw, 0)) {
                (Some(variable), Some(_)) => drop(raw.insert(variable.to_owned())),
                (Some(variable), None) => drop(raw.remove(variable)),
                (None, Some(part)) => {
                    let start = source.start() + part.as_ptr().addr() - code.as_ptr().addr();
                    let (span, line) =
                        (start..start + part.len(), text[..start].matches('\n').count() + 1);
                    let written = &text[span.clone()];
                    let message = format!(
                        "{written} comes from the request and is printed unescaped, which allows cross-site scripting"
                    );
                    let place = file.place(line as u32).with_span(Some(span.into()));
                    report
                        .warning(place, message)
                        .with_replacement(&format!("$escaper->escapeHtml({written})"));
                }
                (None, None) => {}
            }
        }
    }
    Ok(())
}

/// The part of an expression that reaches its value straight from the request.
fn raw_part<'e>(expression: &'e str, raw: &HashSet<String>, nesting: usize) -> Option<&'e str> {
    operands(expression).into_iter().find_map(|operand| {
        let operand = operand.trim().trim_start_matches("(string)").trim_start();
        if raw.contains(operand) || REQUEST.is_match(operand) {
            return Some(operand);
        }
        let (function, arguments) = operand.strip_suffix(')')?.split_once('(')?;
        let passes = TRANSPARENT.contains(&function.trim()) && nesting < MAX_NESTING;
        passes.then(|| raw_part(arguments, raw, nesting + 1))?
    })
}

/// What is joined, listed or chosen from outside any brackets. A condition is left out.
fn operands(expression: &str) -> Vec<&str> {
    let (bytes, mut operands, mut start, mut depth) = (expression.as_bytes(), Vec::new(), 0, 0);
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth -= 1,
            b'.' | b',' | b':' | b'?' if depth == 0 => {
                let is_condition = *byte == b'?' && !matches!(bytes.get(at + 1), Some(b'?' | b':'));
                operands.extend((!is_condition).then(|| &expression[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    operands.push(&expression[start..]);
    operands
}
