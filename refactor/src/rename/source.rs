//! A PHP file as tokens, with its brackets, its types and the names that it spells.

use std::ops::Range;

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::file::Language;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling, Spellings};
use magesnap_indexer::scan::php::{Token, TokenKind, Tokens};

/// Every position is that of a token of code.
pub struct Source<'t> {
    pub tokens: Tokens<'t>,
    /// In the order in which they start.
    pub types: Vec<TypeBody<'t>>,
    spellings: Vec<Spelling<'t>>,
}

pub struct TypeBody<'t> {
    /// An anonymous class has none.
    pub name: Option<&'t str>,
    pub parent: Option<&'t str>,
    pub interfaces: Vec<&'t str>,
    /// The position of `class` or its like.
    pub keyword: usize,
    pub body: Range<usize>,
}

pub fn is_php(file: &FileRef<'_>) -> bool {
    matches!(file.class.language, Language::Php | Language::Template)
}

/// Whether it is a string, or a part of one, in which variables and escapes count.
pub fn interpolates(token: &Token<'_>) -> bool {
    let label = token.text.strip_prefix("<<<").map(str::trim_start);
    match token.kind {
        TokenKind::String => !token.text.starts_with('\''),
        TokenKind::StringPart => !label.is_some_and(|it| it.starts_with('\'')),
        _ => false,
    }
}

impl<'t> Source<'t> {
    pub fn read(text: &'t str, spellings: &'t Spellings) -> Self {
        let (tokens, spellings) = (Tokens::read(text), spellings.iter().collect());
        let source = Self { tokens, types: Vec::new(), spellings };
        Self { types: source.positions().filter_map(|at| source.type_at(at)).collect(), ..source }
    }

    pub fn positions(&self) -> Range<usize> {
        0..self.tokens.code.len()
    }

    pub fn at(&self, position: usize) -> Token<'t> {
        self.tokens.at(position)
    }

    pub fn before(&self, position: usize, steps: usize) -> Token<'t> {
        self.tokens.before(position, steps)
    }

    /// Of the first token that starts at a byte or after it.
    pub fn position_of(&self, offset: u32) -> usize {
        self.tokens.code.partition_point(|it| it.start < offset as usize)
    }

    /// The first name that a token spells.
    pub fn spelling(&self, position: usize) -> Option<Spelling<'t>> {
        let bytes = self.at(position).bytes();
        let first = self.spellings.partition_point(|it| (it.span.start as usize) < bytes.start);
        self.spellings.get(first).copied().filter(|it| it.span.end as usize <= bytes.end)
    }

    /// The innermost type around a position.
    pub fn enclosing(&self, position: usize) -> Option<&TypeBody<'t>> {
        self.types.iter().rfind(|it| it.body.contains(&position))
    }

    /// Whether the member at `position` is written as one of `$this`.
    pub fn is_of_this(&self, position: usize) -> bool {
        let object = 2 + usize::from(self.before(position, 2).text == "?");
        self.before(position, object).text == "$this"
    }

    /// The bracket that closes the one at `open`. Any other token closes itself.
    pub fn closing(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |at: &usize| {
            match self.at(*at).text {
                "(" | "[" | "{" | "#[" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            depth <= 0
        };
        (open..self.tokens.code.len()).find(closes).unwrap_or(open)
    }

    /// Where each argument or item starts, if a list opens at `open`.
    pub fn items(&self, open: usize) -> Vec<usize> {
        let (end, mut at, mut starts) = (self.closing(open), open + 1, Vec::new());
        while at < end {
            starts.extend((at == open + 1 || self.before(at, 1).text == ",").then_some(at));
            at = self.closing(at) + 1;
        }
        starts
    }

    fn type_at(&self, keyword: usize) -> Option<TypeBody<'t>> {
        let (word, next) = (self.at(keyword), self.at(keyword + 1));
        if !word.is_any(&["class", "interface", "trait", "enum"])
            || self.before(keyword, 1).is_any(&["::", "->", "function"])
        {
            return None;
        }
        let is_declared =
            |it: &Spelling<'_>| (it.kind, it.role) == (NameKind::Class, NameRole::Declaration);
        let name = self.spelling(keyword + 1).filter(is_declared).map(|it| it.name);
        if name.is_none()
            && !(word.is("class") && next.is_any(&["(", "{", "extends", "implements"]))
        {
            return None;
        }
        let head = if next.is("(") { self.closing(keyword + 1) } else { keyword };
        let open = (head..self.tokens.code.len()).find(|at| self.at(*at).is("{"))?;
        let named = |role| {
            let all = (head..open).filter_map(|at| self.spelling(at));
            all.filter(|it| it.role == role).map(|it| it.name).collect_vec()
        };
        Some(TypeBody {
            name,
            parent: named(NameRole::Extends).first().copied(),
            interfaces: named(NameRole::Implements),
            keyword,
            body: open..self.closing(open),
        })
    }
}
