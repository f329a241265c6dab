//! The values that code, XML and Markdown write out, of which not all are secrets.

use std::ops::Range;
use std::sync::LazyLock;

use magesnap_models::words::squeezed;
use regex::Regex;

use super::{Finder, LONGEST_WORD};
use crate::scan::dialect::Dialect;
use crate::scan::secret_names::{
    IDENTIFIER, Sign, is_credential, is_no_literal, is_random, is_stated_credential,
};
use crate::scan::text::{regex, span_in};

/// From the name of an element, or from its attribute `name`, to its text.
static ELEMENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"\A["']?(?:\s+[\w:]+="[^"<>]*")*>\s*(?:<!\[CDATA\[(.*?)\]\]>|([^<]*?))\s*</"#)
});
/// The types of an argument whose text names a class or a constant.
static NAMING: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"xsi:type="(?:object|const|init_parameter)""#));
/// From a name in Markdown to the one word that ends its line or cell, or to a word in backticks.
static STATED: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?mR)\A[*`]*(?::| is:?|[ \t]*\|)[* \t]+(?:`([^`\s]+)`|([^\s`|]+?)[*.]*[ \t]*(?:\||$))")
});
/// What opens a list in code.
static LIST: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"\A(?:(?:new Set\(|&|vec!|\[\]string|new String\[\] ?)?[\[{]|(?:array|List\.of)?\(\s*["'])"#,
    )
});
/// A string, with what makes it a key, or a bracket.
static IN_LIST: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)')(\s*(?::|=>))?|[\[\]{}()]"#)
});

impl Finder<'_> {
    /// Tells whether the value may be a secret in this dialect.
    pub(super) fn keep_literal(&mut self, name: &str, range: Range<usize>) -> bool {
        let value = &self.text[range.clone()];
        let is_plain = || is_no_literal(value) || squeezed(name).contains(&squeezed(value));
        let is_secret = match self.dialect {
            Dialect::Settings => true,
            Dialect::Code | Dialect::Prose => !is_plain(),
            Dialect::Component => !is_plain() && is_credential(name, value),
        };
        if is_secret {
            self.keep(range);
        }
        is_secret
    }

    /// A value without quotes of its own, in a command or a URL that is itself a string.
    pub(super) fn bare(&mut self, name: &str, sign: Sign) -> bool {
        let value = self
            .word()
            .split(['"', '\'', '`', '\\', ';', '&', '<', ')'])
            .next()
            .unwrap_or_default();
        if (sign == Sign::Sure || is_random(value)) && !value.starts_with('-') {
            self.keep_literal(name, self.done..self.done + value.len());
        }
        self.done += value.len();
        !value.is_empty()
    }

    /// The text of `<password>` or of `<item name="password">`.
    pub(super) fn element(&mut self, before: &str, name: &str) -> bool {
        let is_named = ["<", "name=\"", "key=\""].iter().any(|it| before.ends_with(it));
        let found =
            (self.has_elements && is_named).then(|| ELEMENT.captures(self.rest())).flatten();
        let Some(value) = found.and_then(|it| it.get(1).or(it.get(2))) else { return false };
        let tag = &self.text[before.rfind('<').unwrap_or(0)..self.done + value.start()];
        let is_vague = name.eq_ignore_ascii_case("key") && !is_random(value.as_str());
        if !is_vague && !NAMING.is_match(tag) {
            self.keep_literal(name, self.done + value.start()..self.done + value.end());
        }
        self.done += value.end();
        true
    }

    /// `Password: word`, and the cells below or beside such a name in a table.
    pub(super) fn stated(&mut self, start: usize) -> bool {
        // The name may have two words, as `API key` has.
        let before = self.text[..start].strip_suffix(' ');
        let start = before.map_or(start, |it| it.trim_end_matches(char::is_alphabetic).len());
        let (name, rest) = (&self.text[start..self.done], self.rest());
        let is_in_cell = rest.trim_start_matches(['*', '`', ' ']).starts_with('|');
        let mut rows = rest[..rest.floor_char_boundary(LONGEST_WORD)].lines().skip(1);
        let is_rule =
            |row: &str| row.contains("--") && row.trim_matches(['|', '-', ':', ' ']).is_empty();
        let is_heading = is_in_cell && rows.next().is_some_and(is_rule);
        if !is_heading {
            let found = STATED.captures(rest).and_then(|it| it.get(1).or(it.get(2)));
            let is_sentence =
                |value: &str| rest.starts_with(" is") && value.chars().all(char::is_alphabetic);
            let found = found
                .filter(|it| !is_sentence(it.as_str()) && is_stated_credential(name, it.as_str()));
            return found.is_some_and(|it| {
                self.keep_literal(name, self.done + it.start()..self.done + it.end())
            });
        }
        let column =
            self.text[..start].rsplit('\n').next().unwrap_or_default().matches('|').count();
        for row in rest.lines().skip(2).take_while(|row| row.contains('|') && !is_rule(row)) {
            let cell = row.split('|').nth(column).unwrap_or_default().trim_matches([' ', '`', '*']);
            if let Some(span) =
                span_in(self.text, cell).filter(|_| is_stated_credential(name, cell))
            {
                self.keep_literal(name, span.range());
            }
        }
        true
    }

    /// The strings of a list in code.
    pub(super) fn list(&mut self, name: &str) {
        if self.done < self.listed || !LIST.is_match(self.rest()) {
            return;
        }
        let (start, mut depth) = (self.done, 0);
        let takes_words = self.dialect != Dialect::Component;
        let is_item = |value: &str, depth| {
            !IDENTIFIER.is_match(value) && (is_random(value) || takes_words && depth == 1)
        };
        for token in IN_LIST.captures_iter(self.rest()) {
            self.listed = start + token.get_match().end();
            match (token.get(1).or(token.get(2)), token.get(3), &token[0]) {
                (Some(value), None, _) if is_item(value.as_str(), depth) => {
                    self.keep_literal(name, start + value.start()..start + value.end());
                }
                (None, _, "[" | "{" | "(") => depth += 1,
                (None, _, _) => depth -= 1,
                _ => {}
            }
            if depth == 0 && !self.text[self.listed..].starts_with("string") {
                break;
            }
        }
    }
}
