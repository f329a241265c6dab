//! A parameter inside its constructor, and the property that it is if it is promoted.

use std::ops::Range;

use itertools::Itertools;
use magesnap_analysis::references::references;
use magesnap_analysis::{ClassName, Shop, Symbol, files};
use magesnap_format::records::file::Language;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::place::Span;
use magesnap_format::{FileRef, Scope};
use magesnap_indexer::scan::php::{Token, TokenKind, Tokens};
use magesnap_lookup::types::Member;
use regex::Regex;

use super::callers::closing;
use crate::rename::draft::{Draft, matches, pattern};
use crate::{Cause, Result};

pub fn rename<'a>(
    draft: &mut Draft<'a>,
    shop: &Shop<'_>,
    file: FileRef<'a>,
    constructor: &Member,
    old: &str,
    new: &str,
) -> Result<()> {
    let text = file.text()?;
    let tokens = Tokens::read(&text);
    let extent = extent(&tokens, constructor);
    if !variables(&tokens, &extent, new).is_empty() {
        return Cause::Taken
            .refuse(format!("{} has a variable ${new} already", constructor.place()));
    }
    for span in variables(&tokens, &extent, old) {
        draft.replace(file, span, new)?;
    }
    // `compact` and its like take a variable by its name.
    let inside = tokens.code.iter().filter(|it| extent.contains(&it.start)).collect_vec();
    if inside.iter().any(|it| it.is_any(&["compact", "extract", "get_defined_vars"])) {
        let place = constructor.place();
        return Cause::Entangled.refuse(format!("{place} takes its variables by their names"));
    }
    let span_of = |it: &magesnap_format::records::php::Parameter| it.name_span.map(|it| it.end);
    let declared = constructor.parameters.iter().find(|it| it.name == old).and_then(span_of);
    match constructor.owner.property(old).filter(|it| it.name_span.map(|it| it.end) == declared) {
        Some(property) => rename_property(draft, shop, constructor, property.modifiers, old, new),
        None => Ok(()),
    }
}

/// The bytes of a method, with its doc comment.
fn extent(tokens: &Tokens<'_>, method: &Member) -> Range<usize> {
    let name = method.name_span.map_or(0, |span| span.start as usize);
    let name = tokens.code.partition_point(|token| token.start < name);
    let before = tokens.code[..name].iter().rfind(|it| matches!(it.text, ";" | "{" | "}"));
    let head = closing(tokens, name + 1);
    let last = if tokens.at(head + 1).text == "{" { closing(tokens, head + 1) } else { head };
    before.map_or(0, |it| it.start)..tokens.at(last).bytes().end
}

/// Without the `$`. Those in comments and inside strings count.
fn variables(tokens: &Tokens<'_>, extent: &Range<usize>, name: &str) -> Vec<Span> {
    let variable = pattern(&format!(r"\$\{{?({})\b", regex::escape(name)));
    let code = tokens.code.iter().enumerate().filter(|(at, token)| match token.kind {
        TokenKind::Variable => tokens.before(*at, 1).text != "::",
        _ => interpolates(token),
    });
    let all = code.map(|(_, token)| token).chain(&tokens.aside);
    all.filter(|it| extent.contains(&it.start)).flat_map(|it| within(it, &variable)).collect()
}

fn interpolates(token: &Token<'_>) -> bool {
    let opening = token.text.trim_start_matches(['<', ' ']);
    match token.kind {
        TokenKind::String => !token.text.starts_with('\''),
        TokenKind::StringPart => !(token.text.starts_with("<<<") && opening.starts_with('\'')),
        _ => false,
    }
}

/// `pattern` starts with a `$`, which must be neither escaped nor that of a static property.
fn within(token: &Token<'_>, pattern: &Regex) -> impl Iterator<Item = Span> + use<> {
    let (start, mut spans) = (token.start as u32, matches(pattern, token.text));
    spans.retain(|span| {
        let (before, _) = token.text[..span.start as usize].rsplit_once('$').unwrap_or_default();
        let is_escaped = (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
        !(is_escaped || token.kind == TokenKind::Comment && before.ends_with("::"))
    });
    spans.into_iter().map(move |span| span.moved_by(start))
}

/// The positions of the tokens in each anonymous class, which has a `$this` of its own.
fn anonymous_classes(tokens: &Tokens<'_>) -> Vec<Range<usize>> {
    let is_class = |at: &usize| tokens.at(*at).is("class") && tokens.before(*at, 1).is("new");
    let body = |at: usize| {
        let head = if tokens.at(at + 1).is("(") { closing(tokens, at + 1) } else { at };
        let open = (head..tokens.code.len()).find(|it| tokens.at(*it).is("{"))?;
        Some(open..closing(tokens, open))
    };
    (0..tokens.code.len()).filter(is_class).filter_map(body).collect()
}

fn rename_property(
    draft: &mut Draft<'_>,
    shop: &Shop<'_>,
    constructor: &Member,
    modifiers: Modifiers,
    old: &str,
    new: &str,
) -> Result<()> {
    let (owner, is_private) = (&constructor.owner.name, modifiers.has(Modifiers::PRIVATE));
    let is_inherited = !is_private || constructor.owner.kind == TypeKind::Trait;
    let below = if is_inherited { shop.types.subtypes(owner)? } else { Vec::new() };
    let (mut holders, mut others) = (Vec::new(), Vec::new());
    for class in below.iter().map(|it| &it.name).chain([owner]) {
        for (position, above) in shop.types.lineage(class)?.iter().enumerate() {
            let has = |name: &str| {
                let is_own = position == 0 || above.kind == TypeKind::Trait;
                above
                    .property(name)
                    .is_some_and(|it| is_own || !it.modifiers.has(Modifiers::PRIVATE))
            };
            if has(new) {
                return Cause::Taken
                    .refuse(format!("{} has a property ${new} already", above.name));
            }
            if has(old) && above.name != *owner {
                return Cause::Entangled.refuse(format!("{} declares ${old} too", above.name));
            }
            match (position, above.kind) {
                (0, _) => holders.extend(draft.shop.snapshot.file(&above.file)?),
                (_, TypeKind::Trait) => others.extend(draft.shop.snapshot.file(&above.file)?),
                _ => {}
            }
        }
        if !is_private {
            let naming = references(draft.shop, &Symbol::Class(ClassName::new(class)))?;
            others.extend(naming.into_iter().map(|it| it.file));
        }
    }
    // A file may get the object from a call, and so never name its class.
    if modifiers.is_public() {
        others.extend(draft.shop.snapshot.files(Scope::All)?.into_iter().filter(|it| {
            it.class.own && matches!(it.class.language, Language::Php | Language::Template)
        }));
    }
    let in_string = pattern(&format!(r"\$this\??->({})\b", regex::escape(old)));
    for file in files::own_first([holders.clone(), others].concat()) {
        let text = file.text()?;
        if !text.contains(old) {
            continue;
        }
        let tokens = Tokens::read(&text);
        let anonymous = anonymous_classes(&tokens);
        let holds = holders.iter().any(|it| it.path == file.path);
        for (at, token) in tokens.code.iter().enumerate() {
            let is_anonymous = anonymous.iter().any(|body| body.contains(&at));
            let is_holder = holds && !is_anonymous;
            let is_read = token.text == old
                && tokens.before(at, 1).text == "->"
                && tokens.at(at + 1).text != "(";
            let object = tokens.before(at, 2 + usize::from(tokens.before(at, 2).text == "?"));
            if is_holder && interpolates(token) {
                within(token, &in_string).try_for_each(|span| draft.replace(file, span, new))?;
            } else if is_read && is_holder && object.text == "$this" {
                draft.replace(file, token.bytes().into(), new)?;
            } else if is_read
                && (object.text != "$this"
                    || is_anonymous
                    || tokens.code.iter().any(|it| it.is("trait")))
            {
                draft.doubt(file, token.bytes().into());
            }
        }
    }
    Ok(())
}
