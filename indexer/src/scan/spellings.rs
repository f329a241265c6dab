//! Finds the names that strings, values and prose spell, in any language.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;
use magesnap_format::records::names::Name;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling, Spellings};
use magesnap_format::records::sql;
use magesnap_format::records::xml::Element;
use regex::Regex;

use super::text::{LineIndex, regex, span_in};

const MAX_CLASS_NAME: usize = 500;

/// Strings, comments and directives, or else a name as the first group.
static SCHEMA_TOKENS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?s)""".*?"""|"(?:[^"\\\n]|\\.)*"|#[^\n]*|@[A-Za-z_]+|([A-Za-z_][0-9A-Za-z_]*)"#)
});

pub fn in_xml(text: &str, root: &Element) -> Spellings {
    Speller::collect(text, |speller| {
        for element in root.descendants() {
            for (attribute, _) in element.names() {
                let span = attribute.map_or(element.text_span(), |it| element.value_span(it));
                let written = span.map_or("", |span| span.text(text));
                speller.value(written.trim().trim_matches(['{', '}']), NameRole::Value);
            }
        }
        speller.prose(text);
    })
}

pub fn in_schema(text: &str) -> Spellings {
    Speller::collect(text, |speller| {
        for token in SCHEMA_TOKENS.captures_iter(text) {
            if let Some(name) = token.get(1) {
                speller.word(name.as_str(), NameRole::Value);
            } else if let Some(string) = token.get(0).filter(|it| it.as_str().starts_with('"')) {
                speller.value(string.as_str().trim_matches('"'), NameRole::Value);
            }
        }
        speller.prose(text);
    })
}

pub fn in_script(text: &str) -> Spellings {
    Speller::collect(text, |speller| {
        quoted_words(text).for_each(|word| speller.word(word, NameRole::String));
        speller.prose(text);
    })
}

pub fn in_markup(text: &str) -> Spellings {
    Speller::collect(text, |speller| speller.markup(text))
}

pub fn in_prose(text: &str) -> Spellings {
    Speller::collect(text, |speller| speller.prose(text))
}

/// Gathers the spellings of one file. Whatever it is shown as written is a slice of that file.
pub struct Speller<'t> {
    found: Vec<Found<'t>>,
}

struct Found<'t> {
    written: &'t str,
    kind: NameKind,
    role: NameRole,
    name: Cow<'t, str>,
    owner: Option<String>,
}

impl<'t> Speller<'t> {
    pub fn collect(text: &'t str, spell: impl FnOnce(&mut Self)) -> Spellings {
        let mut speller = Self { found: Vec::new() };
        spell(&mut speller);
        let lines = LineIndex::new(text);
        let spellings = speller.found.iter().filter_map(|found| {
            let Found { written, kind, role, name, owner } = found;
            let span = span_in(text, written).filter(|_| !name.is_empty())?;
            let line = lines.line(span.start as usize);
            Some(Spelling { kind: *kind, name, owner: owner.as_deref(), role: *role, span, line })
        });
        Spellings::new(spellings.collect())
    }

    /// A class or a namespace, with its full name.
    pub fn resolved(&mut self, written: &'t str, kind: NameKind, role: NameRole, name: String) {
        self.found.push(Found { written, kind, role, name: name.into(), owner: None });
    }

    /// A method or a constant.
    pub fn member(&mut self, name: &'t str, kind: NameKind, role: NameRole, owner: Option<String>) {
        self.found.push(Found { written: name, kind, role, name: name.into(), owner });
    }

    fn word(&mut self, word: &'t str, role: NameRole) {
        self.member(word, NameKind::Word, role, None);
    }

    /// The inside of a string, or a value of XML. Tells whether all of it is one word.
    pub fn value(&mut self, written: &'t str, role: NameRole) -> bool {
        let is_word = !written.contains('\\') && Name::parse(written).is_some();
        if is_word {
            self.word(written, role);
        } else {
            self.qualified_names(written, role);
        }
        is_word
    }

    /// A string that is more than a word, and may be SQL, JSON or HTML.
    pub fn long_string(&mut self, written: &'t str) {
        self.markup(written);
        sql::words(written).into_iter().for_each(|it| self.word(it.text, NameRole::String));
    }

    /// Most quoted words of markup are tags, types and CSS classes, which have no `/` or `_`.
    pub fn markup(&mut self, part: &'t str) {
        let words = quoted_words(part).filter(|word| word.contains(['/', '_']));
        words.for_each(|word| self.word(word, NameRole::String));
        self.prose(part);
    }

    pub fn prose(&mut self, part: &'t str) {
        self.qualified_names(part, NameRole::Text);
    }

    /// The names with a backslash in `part`. One that is all of it has `role`.
    fn qualified_names(&mut self, part: &'t str, role: NameRole) {
        let mut read = 0;
        while let Some(slash) = part[read..].find('\\').map(|found| read + found) {
            let start = read + part[read..slash].trim_end_matches(is_name_character).len();
            let rest = part[slash..].trim_start_matches(|c| c == '\\' || is_name_character(c));
            read = part.len() - rest.len();
            let mut run = &part[start..read];
            // The last of an odd number of backslashes escapes the quote.
            if rest.starts_with(['"', '\''])
                && (run.len() - run.trim_end_matches('\\').len()) % 2 == 1
            {
                run = &run[..run.len() - 1];
            }
            let Some((written, kind)) =
                qualified_name(run).filter(|_| !part[..start].ends_with('$'))
            else {
                continue;
            };
            let member =
                member_after(rest).filter(|_| !run.ends_with('\\') && run.ends_with(written));
            let length = written.len() + member.map_or(0, |(name, _)| name.len() + 2);
            let role =
                if length == part.trim_end_matches("[]").len() { role } else { NameRole::Text };
            let name = written.split('\\').filter(|it| !it.is_empty()).join("\\");
            if let Some((member, kind)) = member {
                let is_callback = kind == NameKind::Method && role != NameRole::Text;
                let role = if is_callback { NameRole::Callback } else { role };
                self.member(member, kind, role, Some(name.clone()));
            }
            self.resolved(written, kind, role, name);
        }
    }
}

/// The class or namespace in a run of words and backslashes. What tells it from escapes such as
/// `\n` is that its last word has a capital.
fn qualified_name(mut run: &str) -> Option<(&str, NameKind)> {
    while let [b'\\', b'n' | b'r' | b't', b'\\' | b'A'..=b'Z', ..] = run.as_bytes() {
        run = &run[2..];
    }
    let mut kind = if run.ends_with('\\') { NameKind::Namespace } else { NameKind::Class };
    let (before, last) = loop {
        run = run.trim_end_matches('\\');
        let (before, last) = run.rsplit_once('\\')?;
        if last.starts_with(char::is_uppercase) {
            break (before.trim_start_matches('\\'), last);
        }
        (run, kind) = (before, NameKind::Class);
    };
    let is_long = last.len() > 3 && last.contains(char::is_lowercase);
    let is_name = match before.chars().next() {
        Some(first) => first.is_uppercase() || first.is_alphabetic() && is_long,
        None => is_long,
    };
    (is_name && run.len() <= MAX_CLASS_NAME).then_some((run, kind))
}

/// The method or constant in `::name`, by its case and its parentheses.
pub fn member_after(rest: &str) -> Option<(&str, NameKind)> {
    let rest = rest.strip_prefix("::")?;
    let (name, after) = rest.split_at(rest.find(|c| !is_name_character(c)).unwrap_or(rest.len()));
    let is_method =
        after.starts_with('(') || name.trim_start_matches('_').starts_with(char::is_lowercase);
    let kind = if is_method { NameKind::Method } else { NameKind::Constant };
    (!name.is_empty() && name != "class" && !after.starts_with('*')).then_some((name, kind))
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The words that stand alone between two quotes, without a RequireJS plugin such as `text!`.
fn quoted_words(text: &str) -> impl Iterator<Item = &str> {
    memchr::memchr3_iter(b'\'', b'"', b'`', text.as_bytes()).filter_map(|quote| {
        let rest = &text[quote + 1..];
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_-./:!".contains(c))?;
        let word = rest[..length].rsplit('!').next()?;
        let is_closed = rest.as_bytes()[length] == text.as_bytes()[quote];
        (is_closed && Name::parse(word).is_some()).then_some(word)
    })
}
