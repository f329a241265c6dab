//! Skims tests and development packages. Their bodies are nearly half of a shop's PHP, and all that
//! is asked of them is which classes and methods they name, so the parser never sees them.

use std::ops::Range;

use itertools::Itertools;
use magesnap_format::records::code::{Body, Call, CallKind, Code, Mention, Usage, Value, ValueId};
use magesnap_format::records::php::{Method, Symbols};

use super::code::pool::Pool;
use super::names::Names;
use super::tokens::Token;

/// How the calls start with which a test speaks to PHPUnit, and not to the code under test.
const TEST_VOCABULARY: [&str; 12] = [
    "assert",
    "expect",
    "will",
    "with",
    "once",
    "never",
    "any",
    "exactly",
    "atLeast",
    "return",
    "equalTo",
    "disableOriginal",
];

/// The insides of the function bodies, or all of a file that declares nothing, like most fixtures.
pub fn unparsed(text: &str, tokens: &[Token<'_>]) -> Vec<Range<usize>> {
    let declares = |(keyword, name): (&Token<'_>, &Token<'_>)| {
        matches!(keyword.text, "class" | "interface" | "trait" | "enum" | "function")
            && name.is_name()
    };
    if !tokens.iter().tuple_windows().any(declares) {
        return Vec::from_iter(Some(0..text.len()));
    }
    let mut bodies = Vec::new();
    let mut rest = tokens.iter().tuple_windows();
    // `use function A\{b}` has no body.
    while rest.any(|(token, next)| token.is("function") && !next.text.contains('\\')) {
        let mut tokens = rest.by_ref().map(|(_, token)| token);
        let opening = tokens.find(|token| matches!(token.text, "{" | ";"));
        let Some(opening) = opening.filter(|token| token.text == "{") else { continue };
        let mut depth = 1;
        let closing = tokens.find(|token| {
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            depth == 0
        });
        let Some(closing) = closing else { break };
        bodies.push(opening.start + 1..closing.start);
    }
    bodies
}

/// The calls and classes in each method of `symbols`.
pub fn code(tokens: &[Token<'_>], symbols: &Symbols, names: &Names) -> Code {
    let mut skimmer = Skimmer { pool: Pool::default(), names };
    let mut bodies = Vec::new();
    for declared in &symbols.types {
        let class = skimmer.pool.add(Value::Class(declared.name.clone()));
        bodies.extend(declared.methods.iter().map(|method| skimmer.body(class, method, tokens)));
    }
    bodies.retain(|body| !body.calls.is_empty() || !body.mentions.is_empty());
    skimmer.pool.finish(bodies)
}

struct Skimmer<'a> {
    pool: Pool,
    names: &'a Names,
}

impl Skimmer<'_> {
    fn body(&mut self, class: ValueId, method: &Method, tokens: &[Token<'_>]) -> Body {
        let tokens = &tokens[tokens.partition_point(|token| token.line < method.lines.start)..];
        let tokens = &tokens[..tokens.partition_point(|token| token.line <= method.lines.end)];
        let (mut calls, mut mentions) = (Vec::new(), Vec::new());
        for (position, token) in tokens.iter().enumerate().skip(1).filter(|(_, t)| t.is_name()) {
            let (before, rest) = (tokens[position - 1].text, &tokens[position + 1..]);
            let after = rest.first().map_or("", |token| token.text);
            let call = |kind, name: &str, receiver, arguments| {
                let (name, flags) = (name.to_owned(), Default::default());
                Call { kind, name, receiver, arguments, line: token.line, flags, offset: None }
            };
            if matches!(before, "->" | "::") {
                if after == "(" && !is_test_vocabulary(token.text) {
                    let arguments = Vec::from_iter(self.first_argument(token.text, &rest[1..]));
                    calls.push(call(CallKind::Method, token.text, ValueId::UNKNOWN, arguments));
                }
            } else if (before == "new" || after == "::") && !is_keyword(token.text) {
                let value = self.class(token.text);
                mentions.push(Mention { value, line: token.line, usage: Usage::Other });
                if before == "new" {
                    calls.push(call(CallKind::New, "__construct", value, Vec::new()));
                }
            }
        }
        let identity = |call: &Call| (call.name.clone(), call.receiver, call.argument(0));
        Body {
            class,
            name: method.name.clone(),
            lines: method.lines,
            calls: calls.into_iter().unique_by(identity).collect(),
            mentions: mentions.into_iter().unique_by(|mention| mention.value).collect(),
            ..Body::default()
        }
    }

    fn first_argument(&mut self, method: &str, tokens: &[Token<'_>]) -> Option<ValueId> {
        let (first, second, third) = tokens.iter().map(|token| token.text).next_tuple()?;
        if (second, third) == ("::", "class") {
            return Some(self.class(first));
        }
        let text = tokens.first()?.content()?;
        if method == "method" {
            return Some(self.pool.text(text.to_owned()));
        }
        let class = text.replace("\\\\", "\\").trim_start_matches('\\').to_owned();
        let is_class = class.contains('\\')
            && class.starts_with(char::is_uppercase)
            && class.chars().all(|c| c.is_alphanumeric() || c == '\\' || c == '_');
        is_class.then(|| self.pool.add(Value::Class(class)))
    }

    fn class(&mut self, written: &str) -> ValueId {
        self.pool.add(Value::Class(self.names.class(written)))
    }
}

fn is_test_vocabulary(method: &str) -> bool {
    TEST_VOCABULARY
        .iter()
        .filter_map(|start| method.strip_prefix(start))
        .any(|rest| rest == "s" || !rest.starts_with(char::is_lowercase))
}

fn is_keyword(name: &str) -> bool {
    matches!(name, "self" | "static" | "parent" | "class")
}
