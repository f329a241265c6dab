//! Finds the secrets that their names give away.
//!
//! Files come in too many dialects to parse, so this goes by what follows a name. In doubt it masks.

mod literals;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::dialect::Dialect;
use super::secret_names::{HARMLESS, HINTS, Sign, is_harmless, is_random, sign};
use super::text::regex;

const LONGEST_WORD: usize = 4096;
/// In these files a word such as `password` is the key of a label.
static TRANSLATIONS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?:\A|/)(?:i18n|lang|locales?|translations)/(?:.*[/.])?[a-z]{2}(?:[_-][A-Za-z]{2,4})?[./]",
    )
});
/// From a name to its value, which may follow as the `value` of a pair, or after a type.
static ASSIGNS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"\A\\?["']?(?:[,\s]+["']?value["']?[ \t]*[:=]"#,
        r#"|[\])]?[ \t]*(?:(?::[ \t]*&?(?:'static )?| )(?:Readonly<)?(?i:str|string)>?[ \t]*=|=>|[:?!=]?==?|:|\|\||\?[?:]))[ \t]*"#,
    ))
});
/// The same for the first of two arguments, as in `getenv("DB_PASSWORD", "default")`.
static NEXT_ARGUMENT: LazyLock<Regex> = LazyLock::new(|| regex(r#"\A["'],\s*"#));
/// What a formatter puts before a long string.
static WRAPPED: LazyLock<Regex> = LazyLock::new(|| regex(r#"\A(\(?\r?\n[ \t]*)["'`]"#));
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?s)\A(?:"""(.*?)(?:"""|\z)|'''(.*?)(?:'''|\z)|[@bru]?"((?:[^"\\\n]|\\.)*)"|[bru]?'((?:[^'\\\n]|\\.|'')*)'|`([^`\n]*)`)"#,
    )
});
/// A string, with its colon if it is a key, or a bracket.
static IN_BRACKETS: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)')(\s*:)?|[\[\]{}]"#));

pub fn find(path: &str, dialect: Dialect, text: &str) -> Vec<Range<usize>> {
    if TRANSLATIONS.is_match(path) {
        return Vec::new();
    }
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-./".contains(c);
    let mut finder = Finder {
        text,
        dialect,
        has_elements: dialect == Dialect::Settings || path.ends_with(".xml"),
        done: 0,
        listed: 0,
        secrets: Vec::new(),
    };
    while let Some(hint) = HINTS.find_at(text, finder.done) {
        let start = text[..hint.start()].trim_end_matches(is_in_name).len();
        finder.done = text.len() - text[hint.end()..].trim_start_matches(is_in_name).len();
        finder.after_name(start);
    }
    finder.secrets
}

struct Finder<'t> {
    text: &'t str,
    dialect: Dialect,
    has_elements: bool,
    /// The end of the last list in code, whose names are still read one by one.
    listed: usize,
    /// No byte before this is read again, which keeps the search linear.
    done: usize,
    secrets: Vec<Range<usize>>,
}

impl<'t> Finder<'t> {
    /// Reads the value of the name that lies between `start` and `done`, if it has a secret one.
    fn after_name(&mut self, start: usize) {
        let (before, name, rest) = (&self.text[..start], &self.text[start..self.done], self.rest());
        let Some(sign) = sign(name) else { return };
        if self.element(before, name) || self.dialect == Dialect::Prose && self.stated(start) {
            return;
        }
        let is_listed_option = name.starts_with("--") && before.ends_with(['"', '\'']);
        let is_argument = is_listed_option
            || before.strip_suffix(['"', '\'']).is_some_and(|it| it.trim_end().ends_with('('));
        let separator =
            ASSIGNS.find(rest).or_else(|| NEXT_ARGUMENT.find(rest).filter(|_| is_argument));
        let lead = before.trim_end_matches([' ', '\t', '-', '"', '\'']);
        let starts_line = lead.is_empty() || lead.ends_with('\n');
        if let Some(separator) = separator {
            self.done += separator.end();
            let is_in_string = self.dialect == Dialect::Prose
                || name.starts_with("--")
                || before.ends_with(['"', '\'', ';', '&', '?']);
            if self.is_code() && is_in_string && separator.as_str() == "=" && self.bare(name, sign)
            {
                return;
            }
            if self.is_code() && sign == Sign::Sure {
                self.list(name);
            }
            // Below a key of YAML is a block, and below a signature in Python its docstring.
            if (self.is_code() || !starts_line) && !rest.starts_with(')') {
                self.done += WRAPPED.captures(self.rest()).map_or(0, |found| found[1].len());
            }
            // A bare `key`, or any in code, is more often that of a cache or a list.
            let is_vague = name.eq_ignore_ascii_case("key")
                || self.is_code() && sign == Sign::Doubtful && !["pass", "pwd"].contains(&name);
            if is_vague && !is_random(self.word()) || self.quoted(name) || self.is_code() {
                return;
            }
            match self.word() {
                word if word.starts_with(['[', '{']) && !word.starts_with("{{") => self.brackets(),
                word if word.trim_matches(['|', '>', '-', '+']).is_empty() && starts_line => {
                    if sign == Sign::Sure || !word.is_empty() {
                        self.block(start - lead.len());
                    }
                }
                "#" if starts_line && sign == Sign::Sure => {
                    self.take_until(&['\r', '\n']);
                    self.block(start - lead.len());
                }
                word if name.starts_with('-') || is_harmless(word) => self.take(word.len()),
                _ => self.take_until(&['\r', '\n']),
            }
        } else if self.is_code() {
            let is_setter = name.starts_with("set") || name.contains(".set") || name == "password";
            if is_setter && sign == Sign::Sure && rest.starts_with('(') {
                self.done += 1;
                self.quoted(name);
            } else if rest.starts_with(' ')
                && (name.starts_with("--") || name.matches('/').count() >= 2)
            {
                self.done += 1;
                let _ = self.bare(name, sign) || self.quoted(name);
            }
        } else if let Some(value) = rest.trim_start_matches(['"', '\'']).strip_prefix([' ', '\t']) {
            // An option, a setting after `config:set`, a variable after `ENV`, or a directive.
            let is_variable = name.contains('_') && !name.contains(char::is_lowercase);
            let is_named = name.starts_with("--") || name.matches('/').count() >= 2 || is_variable;
            let line = value[..value.floor_char_boundary(LONGEST_WORD)].lines().next();
            let line = line.unwrap_or_default().split(" #").next().unwrap_or_default().trim();
            let is_one_value = line.starts_with(['"', '\'']) || !line.contains(' ');
            if is_named || starts_line && sign == Sign::Sure && is_one_value {
                self.done = self.text.len() - value.trim_start_matches([' ', '\t']).len();
                if !self.quoted(name) && !self.word().starts_with("--") {
                    self.take(self.word().len());
                }
            }
        }
    }

    fn is_code(&self) -> bool {
        self.dialect != Dialect::Settings
    }

    fn rest(&self) -> &'t str {
        &self.text[self.done..]
    }

    /// Up to a space, but for one in `{{ }}` or `$( )`.
    fn word(&self) -> &'t str {
        let rest = &self.rest()[..self.rest().floor_char_boundary(LONGEST_WORD)];
        let closed =
            [("{{", "}}"), ("${{", "}}"), ("$(", ")")].into_iter().find_map(|(open, close)| {
                Some(
                    rest.lines().next().filter(|_| rest.starts_with(open))?.find(close)?
                        + close.len(),
                )
            });
        &rest[..closed.or_else(|| rest.find(char::is_whitespace)).unwrap_or(rest.len())]
    }

    fn take(&mut self, length: usize) {
        let value = &self.rest()[..length];
        if !is_harmless(value) {
            self.secrets.push(self.done..self.done + length);
            self.done += length;
        }
    }

    fn take_until(&mut self, ends: &[char]) {
        let value = self.rest().split(ends).next().unwrap_or_default();
        self.keep(self.done..self.done + value.trim_end().len());
        self.done += value.len();
    }

    fn keep(&mut self, value: Range<usize>) {
        if !HARMLESS.is_match(self.text[value.clone()].trim_matches([' ', '\t', '\r', '\n', ','])) {
            self.secrets.push(value);
        }
    }

    /// Tells whether the value is in quotes. In code a sentence or the name again is no secret.
    fn quoted(&mut self, name: &str) -> bool {
        let Some(found) = QUOTED.captures(self.rest()) else { return false };
        let Some(value) = found.iter().skip(1).flatten().next() else { return false };
        let range = self.done + value.start()..self.done + value.end();
        if self.keep_literal(name, range) {
            self.done += found[0].len();
        }
        true
    }

    /// The values in a list or an object.
    fn brackets(&mut self) {
        let mut depth = 0;
        while let Some(token) = IN_BRACKETS.captures_at(self.text, self.done) {
            let between = self.done..token.get_match().start();
            self.done = token.get_match().end();
            self.keep(between);
            match (token.get(1).or(token.get(2)), token.get(3), &token[0]) {
                (Some(value), None, _) => self.keep(value.range()),
                (None, _, "[" | "{") => depth += 1,
                (None, _, _) => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
    }

    /// The values on the lines of YAML below a key that is indented by `indent`.
    fn block(&mut self, indent: usize) {
        let mut lines = self.rest().split_inclusive('\n');
        self.done += lines.next().map_or(0, str::len);
        for line in lines {
            let content = line.trim_start();
            let depth = line.len() - content.len() + usize::from(content.starts_with("- "));
            if depth <= indent && !content.is_empty() {
                break;
            }
            let value =
                content.split_once(": ").map_or(content.trim_start_matches("- "), |it| it.1);
            if !value.trim_end().ends_with(':') {
                let start = self.done + line.len() - value.len();
                self.keep(start..start + value.trim_end().len());
            }
            self.done += line.len();
        }
    }
}
