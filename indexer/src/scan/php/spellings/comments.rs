//! The names in comments, in their tags and in the markup around PHP.

use itertools::Itertools;
use magesnap_format::records::spelling::{NameKind, NameRole};

use super::{Reader, TokenKind};
use crate::scan::php::doc::{is_class_name, split_type};
use crate::scan::spellings::{is_name_character, member_after};

/// The tags that a type or a symbol follows, also after `psalm-` or `phpstan-`.
const TAGS: [&str; 19] = [
    "covers",
    "coversDefaultClass",
    "expectedException",
    "extends",
    "implements",
    "method",
    "mixin",
    "param",
    "param-out",
    "property",
    "property-read",
    "property-write",
    "return",
    "returns",
    "see",
    "throws",
    "use",
    "uses",
    "var",
];

impl<'t> Reader<'_, 't> {
    /// Reads what lies before the byte `end`. It waits for the end of a namespace, since a comment
    /// may stand above the import that it needs.
    pub(super) fn read_aside(&mut self, end: usize) {
        let (read, later) = self.aside.split_at(self.aside.partition_point(|it| it.start < end));
        self.aside = later;
        let unclosed = (end, self.enter((None, None)));
        let classes = std::mem::take(&mut self.classes).into_iter();
        let mut classes =
            classes.filter(|(_, (class, _))| class.is_some()).chain([unclosed]).peekable();
        for token in read {
            if token.kind == TokenKind::Markup {
                self.speller.markup(token.text);
                continue;
            }
            if token.text.starts_with("/*") {
                while classes.next_if(|(end, _)| *end < token.start).is_some() {}
                self.enter(classes.peek().map(|(_, class)| class.clone()).unwrap_or_default());
                token.text.split('@').skip(1).for_each(|tag| self.tag(tag));
            }
            self.speller.prose(token.text);
        }
    }

    /// `tag` runs from after an `@` to the next one.
    fn tag(&mut self, tag: &'t str) {
        let (name, rest) = tag.split_at(
            tag.find(|c| !is_name_character(c) && c != '-' && c != '\\').unwrap_or(tag.len()),
        );
        let plain = name.trim_start_matches("psalm-").trim_start_matches("phpstan-");
        let rest = rest.trim_start_matches([' ', '\t']);
        match plain {
            _ if name.starts_with(char::is_uppercase) && self.names.is_imported(name) => {
                self.types(name)
            }
            "method" => self.method_tag(rest.lines().next().unwrap_or_default()),
            _ if TAGS.contains(&plain) => {
                let (first, rest) = split_type(rest);
                let is_swapped = first.starts_with('$') && matches!(plain, "var" | "param");
                let written = if is_swapped { split_type(rest).0 } else { first };
                // A bracket that is never closed would take in the prose below.
                let is_closed = written.ends_with(['}', '>', ']', ')']);
                let written =
                    if is_closed { written } else { written.lines().next().unwrap_or_default() };
                if !written.contains("://") {
                    self.types(written);
                }
            }
            _ => {}
        }
    }

    /// `[static] [type] name(parameters)`.
    fn method_tag(&mut self, tag: &'t str) {
        let Some((head, rest)) = tag.split_once('(') else { return };
        let (returns, name) = head.trim_end().rsplit_once([' ', '\t']).unwrap_or(("", head));
        if name.chars().all(is_name_character) {
            self.speller.member(
                name,
                NameKind::Method,
                NameRole::Declaration,
                self.names.class.clone(),
            );
        }
        self.types(returns);
        for parameter in rest.split(')').take(1).flat_map(|list| list.split(',')) {
            self.types(parameter.split(['$', '=']).next().unwrap_or_default());
        }
    }

    /// The classes in a documented type, and the members after their `::`.
    fn types(&mut self, written: &'t str) {
        let is_part = |c: char| is_name_character(c) || "\\$-'\"".contains(c);
        let mut end = 0;
        for (is_word, characters) in &written.chars().chunk_by(|c| is_part(*c)) {
            let start = end;
            end += characters.map(char::len_utf8).sum::<usize>();
            let (word, rest) = (&written[start..end], &written[end..]);
            let is_key = rest.trim_start_matches('?').starts_with(':') && !rest.starts_with("::");
            if !is_word || is_key || written[..start].ends_with("::") {
                continue;
            }
            let class = is_class_name(word).then(|| self.names.documented_class(word));
            if let Some((member, kind)) = member_after(rest) {
                let owner = class.clone().or_else(|| self.names.known_class(word));
                self.speller.member(member, kind, NameRole::Doc, owner);
            }
            if let Some(class) = class {
                self.speller.resolved(word, NameKind::Class, NameRole::Doc, class);
            }
        }
    }
}
