//! Reads doc comments: their prose, their tags, and the types in those.

use magesnap_format::records::php::{DocBlock, Method, Modifiers, Parameter};
use magesnap_format::records::place::Lines;

use super::names::{Names, builtin};
use crate::scan::text::{clipped, span_in};

const MAX_SUMMARY: usize = 200;
const MAX_TYPE_DEPTH: u32 = 8;

/// A doc comment with its delimiters, or nothing.
#[derive(Clone, Copy)]
pub struct Doc<'t>(pub &'t str);

impl<'t> Doc<'t> {
    fn lines(self) -> impl Iterator<Item = &'t str> {
        let inner = self.0.trim_start_matches('/').trim_end_matches('/').trim_end_matches('*');
        inner.lines().map(|line| line.trim_ascii_start().trim_start_matches('*').trim_ascii())
    }

    /// The first paragraph, on one line.
    pub fn summary(self) -> String {
        let is_prose = |line: &&str| !line.is_empty() && !line.starts_with(['@', '{']);
        let prose = self.lines().skip_while(|line| line.is_empty()).take_while(is_prose);
        clipped(prose.collect::<Vec<_>>().join(" "), MAX_SUMMARY)
    }

    /// What follows each `tag`, with the number of its line in the comment, counted from 0.
    fn tags(self, tag: &'static str) -> impl Iterator<Item = (u32, &'t str)> {
        let searched = if self.0.contains(tag) { self } else { Self("") };
        (0..).zip(searched.lines()).filter_map(move |(number, line)| {
            let rest = line.strip_prefix(tag)?;
            (rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| (number, rest.trim_start()))
        })
    }

    pub fn modifiers(self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        for (tag, modifier) in [("@deprecated", Modifiers::DEPRECATED), ("@api", Modifiers::API)] {
            if self.tags(tag).next().is_some() {
                modifiers.insert(modifier);
            }
        }
        modifiers
    }

    pub fn block(self) -> Option<DocBlock> {
        let variable = |(_, tag): (u32, &str)| {
            let (first, rest) = split_type(tag);
            let mut names = [first, rest].map(|it| it.trim_start_matches(['&', '.'])).into_iter();
            identifier(names.find_map(|it| it.strip_prefix('$')).unwrap_or_default()).to_owned()
        };
        (!self.0.is_empty()).then(|| DocBlock {
            parameters: self.tags("@param").map(variable).collect(),
            has_return: self.tags("@return").next().is_some(),
            inherits: self
                .0
                .split('@')
                .skip(1)
                .any(|tag| identifier(tag).eq_ignore_ascii_case("inheritdoc")),
        })
    }

    pub fn returns(self, names: &Names) -> Option<String> {
        self.tags("@return").find_map(|(_, rest)| hint(split_type(rest).0, names))
    }

    /// The variable and the type that each `@param` or `@var` names, in either order. The variable
    /// may be empty.
    pub fn variables(
        self,
        tag: &'static str,
        names: &Names,
    ) -> impl Iterator<Item = (&'t str, String)> {
        self.tags(tag).filter_map(move |(_, rest)| {
            let (first, rest) = split_type(rest);
            let second = split_type(rest).0;
            let is_swapped =
                first.starts_with('$') && !second.is_empty() && !second.starts_with('$');
            let (written, variable) = if is_swapped { (second, first) } else { (first, second) };
            let variable = variable.trim_start_matches(['&', '.']).strip_prefix('$');
            Some((identifier(variable.unwrap_or_default()), hint(written, names)?))
        })
    }

    /// The `@method` tags of a comment that stands right above `line` of `file`.
    pub fn magic_methods(self, file: &str, line: u32, names: &Names) -> Vec<Method> {
        let first_line = line.saturating_sub(self.0.lines().count() as u32).max(1);
        let method =
            |(number, tag): (u32, &str)| magic_method(tag, file, first_line + number, names);
        self.tags("@method").filter_map(method).collect()
    }
}

/// Reads `[static] [type] name(parameters)`.
fn magic_method(tag: &str, file: &str, line: u32, names: &Names) -> Option<Method> {
    let (head, rest) = tag.split_once('(')?;
    let (returns, name) = head.trim_end().rsplit_once([' ', '\t']).unwrap_or(("", head));
    let mut modifiers = Modifiers::default();
    if returns.starts_with("static ") {
        modifiers.insert(Modifiers::STATIC);
    }
    let parameter = |written: &str| {
        let (written_type, name) = written.split_once('$')?;
        let hint = hint(written_type.trim(), names);
        let (name, name_span) = (identifier(name).to_owned(), span_in(file, identifier(name)));
        Some(Parameter { name, name_span, hint, line, ..Parameter::default() })
    };
    (!name.is_empty() && identifier(name) == name).then(|| Method {
        name: name.to_owned(),
        name_span: span_in(file, name),
        modifiers,
        lines: Lines { start: line, end: line },
        parameters: rest
            .split(')')
            .take(1)
            .flat_map(|p| p.split(','))
            .filter_map(parameter)
            .collect(),
        documented_returns: hint(returns.trim_start_matches("static ").trim(), names),
        ..Method::default()
    })
}

/// Whether a word of a documented type is a class, and no keyword or prose.
pub fn is_class_name(word: &str) -> bool {
    let is_keyword = builtin(word).is_some() || matches!(word, "Boolean" | "Integer");
    (word.starts_with(char::is_uppercase) || word.contains('\\'))
        && !is_keyword
        && !word.ends_with('\\')
        && word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '\\')
}

fn identifier(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The positions of the characters that no bracket encloses.
fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut depth = 0_u32;
    text.bytes().enumerate().filter(move |(_, byte)| {
        match byte {
            b'<' | b'(' | b'{' | b'[' => depth += 1,
            b'>' | b')' | b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

/// Splits a tag after its type, which may have spaces inside brackets and around `|`.
pub fn split_type(text: &str) -> (&str, &str) {
    let mut spaces = outside_brackets(text).filter(|(_, byte)| byte.is_ascii_whitespace());
    // Only the first space of a run looks ahead, or a long run would take quadratic time.
    let ends_type = |&(at, _): &(usize, u8)| {
        !text[..at].ends_with(|c: char| c == '|' || c.is_ascii_whitespace())
            && !text[at..].trim_ascii_start().starts_with('|')
    };
    let (written, rest) = text.split_at(spaces.find(ends_type).map_or(text.len(), |(at, _)| at));
    (written, rest.trim_start())
}

/// A documented type as a plain union: `array<int, Item>` gives `Acme\Item[]`.
fn hint(written: &str, names: &Names) -> Option<String> {
    Some(alternatives(written, names, 0).join("|")).filter(|hint| !hint.is_empty())
}

fn alternatives(written: &str, names: &Names, depth: u32) -> Vec<String> {
    let bars = outside_brackets(written).filter(|(_, byte)| b"|&".contains(byte));
    let (mut found, mut start) = (Vec::new(), 0);
    for end in bars.map(|(at, _)| at).chain([written.len()]) {
        found.extend(alternative(written[start..end].trim(), names, depth + 1));
        start = end + 1;
    }
    found
}

fn alternative(written: &str, names: &Names, depth: u32) -> Vec<String> {
    let list_of = |element| alternatives(element, names, depth).into_iter().map(|one| one + "[]");
    if depth > MAX_TYPE_DEPTH {
        return Vec::new();
    }
    if let Some(inner) = written.strip_prefix('?') {
        return [alternatives(inner, names, depth), vec!["null".to_owned()]].concat();
    }
    if let Some(element) = written.strip_suffix("[]").filter(|element| !element.is_empty()) {
        return list_of(element).collect();
    }
    if let Some(inner) = written.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return alternatives(inner, names, depth);
    }
    let (name, rest) = written.split_at(written.find(['<', '{', '(']).unwrap_or(written.len()));
    let mut found = Vec::from_iter(word(name.trim_end_matches([';', ',', '.']), names));
    let is_list = |name: &String| matches!(name.as_str(), "array" | "iterable");
    let is_class = |name: &String| builtin(name).is_none();
    if let Some(arguments) = rest.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'))
        && found.iter().any(|name| is_list(name) || is_class(name))
    {
        let comma = outside_brackets(arguments).filter(|(_, byte)| *byte == b',').last();
        found.retain(is_class);
        found.extend(list_of(&arguments[comma.map_or(0, |(at, _)| at + 1)..]));
    }
    found
}

fn word(name: &str, names: &Names) -> Option<String> {
    let plain = match name {
        "$this" | "this" => "$this",
        "[]" | "list" => "array",
        "boolean" | "Boolean" => "bool",
        "integer" | "Integer" => "int",
        "double" => "float",
        "resource" | "number" | "numeric" | "scalar" => name,
        "callback" => "callable",
        _ if name.contains('-') => match name.rsplit('-').next()? {
            "list" => "array",
            last @ ("array" | "string" | "int") => last,
            _ => "mixed",
        },
        _ => {
            let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '\\');
            return is_name.then(|| builtin(name).unwrap_or_else(|| names.documented_class(name)));
        }
    };
    Some(plain.to_owned())
}
