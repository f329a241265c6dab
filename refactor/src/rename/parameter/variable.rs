//! A parameter inside its constructor.

use std::ops::Range;

use magesnap_format::FileRef;
use magesnap_format::records::place::Span;
use magesnap_indexer::scan::php::{Token, TokenKind};
use magesnap_lookup::types::Member;
use regex::Regex;

use crate::rename::draft::{Draft, matches, pattern};
use crate::rename::source::{Source, interpolates};
use crate::{Cause, Result};

/// What reaches a variable without spelling it. `$` starts `$$name` and `${'name'}`.
const BY_NAME: [&str; 9] = [
    "$",
    "compact",
    "eval",
    "extract",
    "get_defined_vars",
    "include",
    "include_once",
    "require",
    "require_once",
];

pub fn rename(
    draft: &mut Draft<'_>,
    file: FileRef<'_>,
    constructor: &Member,
    old: &str,
    new: &str,
) -> Result<()> {
    let (text, spellings) = (file.text()?, draft.shop.snapshot.spellings(file)?);
    let (source, place) = (Source::read(&text, &spellings), constructor.place());
    let body = Body::of(&source, constructor);
    if !body.variables(new).is_empty() {
        return Cause::Taken.refuse(format!("{place} has a variable ${new} already"));
    }
    let goes_by_name = |at: usize| {
        let is_member = source.before(at, 1).is_any(&["->", "::"]);
        let word = source.at(at).text.trim_start_matches('\\');
        !is_member && BY_NAME.iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    if body.positions.iter().copied().any(goes_by_name) {
        return Cause::Entangled.refuse(format!("{place} takes its variables by their names"));
    }
    body.variables(old).into_iter().try_for_each(|span| draft.replace(file, span, new))
}

/// A method with its head and its doc comment.
struct Body<'b> {
    source: &'b Source<'b>,
    bytes: Range<usize>,
    /// Without those in anonymous classes, whose methods have their own variables.
    positions: Vec<usize>,
    inner_classes: Vec<Range<usize>>,
}

impl<'b> Body<'b> {
    fn of(source: &'b Source<'b>, method: &Member) -> Self {
        let name = source.position_of(method.name_span.map_or(0, |span| span.start));
        let first = (0..name).rfind(|at| source.at(*at).is_any(&[";", "{", "}"])).unwrap_or(0);
        let head = source.closing(name + 1);
        let last = if source.at(head + 1).is("{") { source.closing(head + 1) } else { head };
        let inner = source.types.iter().filter(|it| (name..last).contains(&it.keyword));
        let inner = inner.map(|it| source.at(it.body.start).start..source.at(it.body.end).start);
        let bytes = source.at(first).start..source.at(last).bytes().end;
        let body = Self { source, bytes, positions: Vec::new(), inner_classes: inner.collect() };
        Self { positions: (first..last).filter(|at| body.has(&source.at(*at))).collect(), ..body }
    }

    fn has(&self, token: &Token<'_>) -> bool {
        self.bytes.contains(&token.start)
            && !self.inner_classes.iter().any(|it| it.contains(&token.start))
    }

    /// Without the `$`. Those in comments and inside strings count.
    fn variables(&self, name: &str) -> Vec<Span> {
        let source = self.source;
        let variable = pattern(&format!(r"\$\{{?({})\b", regex::escape(name)));
        let code = self.positions.iter().filter(|&&at| match source.at(at).kind {
            // `self::$name` is a property, but `self::$name()` calls what the variable names.
            TokenKind::Variable if source.before(at, 1).is("::") => {
                source.at(at + 1).is("(") && !source.before(at, 3).is("new")
            }
            TokenKind::Variable => true,
            _ => interpolates(&source.at(at)),
        });
        let aside = source.tokens.aside.iter().copied().filter(|it| self.has(it));
        code.map(|at| source.at(*at)).chain(aside).flat_map(|it| within(&it, &variable)).collect()
    }
}

/// `pattern` starts with a `$`, which must be neither escaped nor that of a static property.
pub fn within(token: &Token<'_>, pattern: &Regex) -> impl Iterator<Item = Span> + use<> {
    let (start, mut spans) = (token.start as u32, matches(pattern, token.text));
    spans.retain(|span| {
        let (before, _) = token.text[..span.start as usize].rsplit_once('$').unwrap_or_default();
        let is_escaped = (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
        !(is_escaped || token.kind == TokenKind::Comment && before.ends_with("::"))
    });
    spans.into_iter().map(move |span| span.moved_by(start))
}
