//! Finds GraphQL queries, mutations and fragments, in a file of their own or in strings of any
//! language. Code cuts them into pieces that no grammar takes, so this goes by tokens.

use std::sync::LazyLock;

use magesnap_format::records::facts::Section;
use magesnap_format::records::operation::{Operation, Parent, SelectedField};
use magesnap_format::records::place::Lines;
use regex::Regex;

use super::text::{LineIndex, regex};

/// Ends where the variables, the directives or the selection start.
static OPENINGS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(query|mutation)(?:\s+([A-Za-z_][0-9A-Za-z_]*))?\s*(?:\(\s*\\?\$|\{|@)",
        r"|(fragment)\s+([0-9A-Za-z_]+)\s+on\s+([0-9A-Za-z_]+)\s*[{@]",
        r#"|(?:gql|graphql|query['"]?\s*[:=])[\s(]*[`'"]+\s*\{"#,
    ))
});
/// The groups are a type condition, a spread, a name, and the colon of an alias.
static TOKENS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"[$#]\{(?:[^{}]|\{[^{}]*\})*\}?|<\?(?s:.*?)(?:\?>|\z)|#[^\n]*|\\.|[@$][0-9A-Za-z_]+|[{}();=]",
        r"|\.\.\.\s*(?:on\s+([0-9A-Za-z_]+)|([0-9A-Za-z_]+))?|([A-Za-z_][0-9A-Za-z_]*)(\s*:)?",
    ))
});

pub fn is_document(name: &str) -> bool {
    name.ends_with(".graphql") || name.ends_with(".gql")
}

pub fn scan(name: &str, text: &str) -> Vec<Operation> {
    let (lines, mut operations, mut done) =
        (std::cell::LazyCell::new(|| LineIndex::new(text)), Vec::new(), 0);
    while let Some(opening) = OPENINGS.captures_at(text, done) {
        let whole = opening.get_match();
        let group = |a, b| opening.get(a).or(opening.get(b)).map(|it| it.as_str());
        done = whole.end();
        let keyword = group(1, 3);
        if keyword.is_some() && !may_open(&text[..whole.start()], is_document(name)) {
            continue;
        }
        let root = if keyword == Some("mutation") { "Mutation" } else { "Query" };
        let root = opening.get(5).map_or(root, |it| it.as_str());
        let line = lines.line(whole.start());
        let mut operation = Operation {
            keyword: keyword.unwrap_or("query").to_owned(),
            name: group(2, 4).map(str::to_owned),
            lines: Lines { start: line, end: line },
            fields: Vec::new(),
            spreads: Vec::new(),
        };
        done = whole.start() + whole.as_str().rfind(['(', '{', '@']).unwrap_or_default();
        if select(text, &mut done, root, &lines, &mut operation) {
            operation.lines.end = lines.line(done - 1);
            operations.push(operation);
        }
    }
    operations
}

pub fn outline(operations: &[Operation]) -> impl Iterator<Item = Section> {
    operations.iter().filter_map(|it| {
        Some(Section { name: format!("{} {}", it.keyword, it.name.as_ref()?), lines: it.lines })
    })
}

/// Whether a string or a heredoc starts before the keyword, or another definition or a comment ends.
fn may_open(before: &str, is_document: bool) -> bool {
    let trimmed = before.trim_end();
    let last_line =
        trimmed[trimmed.floor_char_boundary(trimmed.len().saturating_sub(200))..].lines();
    let ends_in = |mark| last_line.clone().next_back().is_some_and(|line| line.contains(mark));
    let starts_line = before[trimmed.len()..].contains('\n');
    trimmed.ends_with(['`', '"', '\'', '}'])
        || trimmed.ends_with("\\n")
        || is_document && (trimmed.is_empty() || starts_line)
        || starts_line && ["<<", "#graphql", "?>"].into_iter().any(ends_in)
}

/// Reads the selection at `done`, and moves that past what it read. Tells whether it was one.
fn select(
    text: &str,
    done: &mut usize,
    root: &str,
    lines: &LineIndex,
    operation: &mut Operation,
) -> bool {
    let (mut open, mut next, mut parentheses) = (Vec::new(), Parent::Type(root.to_owned()), 0_u32);
    while let Some(token) = TOKENS.captures_at(text, *done) {
        *done = token.get_match().end();
        let group = |number| token.get(number).map(|it| it.as_str().to_owned());
        match &token[0] {
            "(" => parentheses += 1,
            ")" => parentheses = parentheses.saturating_sub(1),
            ";" => return false,
            _ if parentheses > 0 => {}
            "=" => return false,
            "{" => open.push(next.clone()),
            "}" if open.len() <= 1 => {
                return !operation.fields.is_empty() || !operation.spreads.is_empty();
            }
            "}" => drop(open.pop()),
            _ => match (open.last(), group(1), group(2), group(3)) {
                (Some(_), Some(on), ..) => next = Parent::Type(on),
                (Some(_), _, Some(spread), _) => operation.spreads.push(spread),
                (Some(parent), .., Some(name)) if token.get(4).is_none() => {
                    next = Parent::Field(operation.fields.len() as u32);
                    let (parent, line) = (parent.clone(), lines.line(*done - 1));
                    operation.fields.push(SelectedField { name, parent, line });
                }
                (Some(parent), ..) if token[0].starts_with("...") => next = parent.clone(),
                _ => {}
            },
        }
    }
    false
}
