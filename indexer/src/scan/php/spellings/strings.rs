//! Strings, among them those that name a method in a callback or a mock.

use magesnap_format::records::names::Name;
use magesnap_format::records::spelling::{NameKind, NameRole};

use super::{Group, Reader, Token};
use crate::scan::spellings::{is_name_character, member_after};

impl<'t> Reader<'_, 't> {
    pub(super) fn string(&mut self, token: Token<'t>) {
        let Some(content) = token.content() else {
            return self.speller.long_string(token.text.trim_matches('"'));
        };
        let is_identifier =
            content.chars().all(is_name_character) && !content.starts_with(char::is_numeric);
        let method = || self.mock().or_else(|| self.callback(content)).or_else(|| self.braced());
        if let Some((role, owner)) = is_identifier.then(method).flatten() {
            self.speller.member(content, NameKind::Method, role, owner);
        } else if let Some((name, owner)) = self.relative_callback(content) {
            self.speller.member(name, NameKind::Method, NameRole::Callback, owner);
        } else if !self.speller.value(content, NameRole::String) {
            self.speller.long_string(content);
        }
    }

    /// Whether PHPUnit or Mockery takes the string for a method, and of which class.
    fn mock(&self) -> Option<(NameRole, Option<String>)> {
        let (before, next) = (self.behind(1).text, self.ahead(1).text);
        let mut outer = self.outer.iter().rev();
        let is_mocked = if self.is_array(&self.group) {
            let call = outer.next()?;
            match (call.callee.text, call.commas) {
                ("onlyMethods" | "addMethods" | "setMethods" | "setMethodsExcept", 0)
                | ("createPartialMock" | "getMock", 1)
                | ("getMockForAbstractClass", 6) => next != "=>",
                ("createConfiguredMock", 1) => next == "=>",
                _ => false,
            }
        } else {
            matches!(self.group.callee.text, "method" | "shouldReceive") && next == ")"
        };
        let is_whole = matches!(before, "(" | "[" | ",") && matches!(next, ")" | "]" | "," | "=>");
        let statement = &outer.next().filter(|_| self.is_test && is_mocked && is_whole)?.statement;
        Some((NameRole::Mock, statement.subject.clone()))
    }

    /// Whether the string is the `'name'` of `[$object, 'name']` or `method_exists($object, 'name')`.
    fn callback(&self, name: &str) -> Option<(NameRole, Option<String>)> {
        let is_asked = self.group.callee.is("method_exists");
        let is_second = self.group.commas == 1 && self.behind(1).text == ",";
        let closing = self.ahead(1 + usize::from(self.ahead(1).text == ","));
        if !is_second
            || !matches!(closing.text, "]" | ")")
            || !(is_asked || self.is_array(&self.group))
        {
            return None;
        }
        let (first, last) = (self.group.start + 1, self.position - 2);
        if let Some((class, _)) = self.class_named_at(first).filter(|(_, end)| *end == last) {
            return Some((NameRole::Callback, Some(class)));
        }
        let is_object = self
            .holder_at(last)
            .is_some_and(|it| last - first == if it.starts_with('$') { 0 } else { 2 });
        let owner = self.class_of_object(last).filter(|_| is_object);
        // A pair such as `[$id, 'entity_id']` is data: Magento's methods are in camel case.
        let is_camel_case =
            !name.trim_start_matches('_').contains('_') && !name.starts_with(char::is_uppercase);
        (is_asked || owner.is_some() || is_object && is_camel_case)
            .then_some((NameRole::Callback, owner))
    }

    /// Whether the string is the `'name'` of `->{'name'}(` or `::{'name'}(`.
    fn braced(&self) -> Option<(NameRole, Option<String>)> {
        let owner = match [self.behind(2), self.behind(1), self.ahead(1), self.ahead(2)]
            .map(|it| it.text)
        {
            ["->", "{", "}", "("] => self.class_of_object(self.position.wrapping_sub(3)),
            ["::", "{", "}", "("] => self.class_meant_by(self.behind(3)),
            _ => return None,
        };
        Some((NameRole::Call, owner))
    }

    /// The method and the class of `'self::name'`, `'static::name'` or `'parent::name'`.
    fn relative_callback(&self, content: &'t str) -> Option<(&'t str, Option<String>)> {
        let (scope, rest) = content.split_at(content.find(':')?);
        let is_relative =
            ["self", "static", "parent"].iter().any(|it| it.eq_ignore_ascii_case(scope));
        let (name, kind) = member_after(rest).filter(|_| is_relative)?;
        let is_method = kind == NameKind::Method && rest.len() == "::".len() + name.len();
        is_method.then(|| (name, self.names.known_class(scope)))
    }

    /// The class of a `Name::class`, `__CLASS__` or string at `position`, and its last position.
    pub(super) fn class_named_at(&self, position: usize) -> Option<(String, usize)> {
        let [first, mark, last] = [0, 1, 2].map(|steps| self.tokens.at(position + steps));
        if mark.text == "::" && last.is("class") {
            return Some((self.class_meant_by(first)?, position + 2));
        }
        if first.is("__CLASS__") {
            return Some((self.names.class.clone()?, position));
        }
        match Name::parse(&first.content()?.replace("\\\\", "\\"))? {
            Name::Class(class, None) => Some((class.to_owned(), position)),
            _ => None,
        }
    }

    fn is_array(&self, group: &Group<'t>) -> bool {
        self.tokens.at(group.start).text == "[" || group.callee.is("array")
    }
}
