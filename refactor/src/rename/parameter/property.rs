//! The property that a promoted parameter is.

use magesnap_analysis::references::references;
use magesnap_analysis::{ClassName, Shop, Symbol, files};
use magesnap_format::FileRef;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::place::Span;
use magesnap_indexer::scan::php::TokenKind;
use magesnap_lookup::types::Member;

use super::variable::within;
use crate::rename::draft::{Draft, matches, pattern};
use crate::rename::source::{Source, interpolates, is_php};
use crate::{Cause, Result};

/// The types in which `$this` may have the property.
#[derive(Default)]
struct Kin<'a> {
    /// Those in which it surely is the promoted one.
    holders: Vec<String>,
    /// Their parents and traits, which may read what they do not declare.
    above: Vec<String>,
    files: Vec<FileRef<'a>>,
}

/// It does nothing unless the parameter `old` is promoted.
pub fn rename(
    draft: &mut Draft<'_>,
    shop: &Shop<'_>,
    constructor: &Member,
    old: &str,
    new: &str,
) -> Result<()> {
    let end = |span: Option<Span>| span.map(|it| it.end);
    let declared = constructor.parameters.iter().find(|it| it.name == old);
    let property = constructor.owner.property(old).zip(declared);
    let Some((property, _)) = property.filter(|(a, b)| end(a.name_span) == end(b.name_span)) else {
        return Ok(());
    };
    let kin = Kin::of(draft, shop, constructor, property.modifiers, [old, new])?;
    let mut read = kin.files.clone();
    // A file may get the object from a call, and so never name its class.
    if property.modifiers.is_public() {
        let word = regex::escape(old);
        read.extend(draft.own_code_with(&pattern(&format!(r"->[\s{{'\x22]*{word}\b")))?);
        draft.elsewhere.push(format!("JSON and serialized data that hold the property `{old}`"));
        for class in &kin.holders {
            let naming = references(draft.shop, &Symbol::Class(ClassName::new(class)))?;
            read.extend(naming.into_iter().map(|it| it.file));
        }
    }
    let quoted = pattern(&format!(r#"['"]({})['"]"#, regex::escape(old)));
    for file in files::own_first(read).into_iter().filter(is_php) {
        let (text, spellings) = (file.text()?, shop.snapshot.spellings(file)?);
        kin.follow(draft, file, &Source::read(&text, &spellings), [old, new])?;
        for span in matches(&quoted, &text).into_iter().filter(|_| file.class.own) {
            draft.doubt(file, span);
        }
    }
    Ok(())
}

impl<'a> Kin<'a> {
    fn of(
        draft: &Draft<'a>,
        shop: &Shop<'_>,
        constructor: &Member,
        modifiers: Modifiers,
        [old, new]: [&str; 2],
    ) -> Result<Self> {
        let (owner, is_private) = (&constructor.owner, modifiers.has(Modifiers::PRIVATE));
        let is_inherited = !is_private || owner.kind == TypeKind::Trait;
        let below = if is_inherited { shop.types.subtypes(&owner.name)? } else { Vec::new() };
        let mut kin = Self::default();
        for class in below.iter().map(|it| &it.name).chain([&owner.name]) {
            for (position, above) in shop.types.lineage(class)?.iter().enumerate() {
                let is_own = position == 0 || above.kind == TypeKind::Trait;
                let has = |name: &str| {
                    let property = above.property(name);
                    property.is_some_and(|it| is_own || !it.modifiers.has(Modifiers::PRIVATE))
                };
                if has(new) {
                    return Cause::Taken
                        .refuse(format!("{} has a property ${new} already", above.name));
                }
                if has(old) && above.name != owner.name {
                    return Cause::Entangled.refuse(format!("{} declares ${old} too", above.name));
                }
                if is_own || !is_private && above.property(old).is_none() {
                    let names = if position == 0 { &mut kin.holders } else { &mut kin.above };
                    names.push(above.name.clone());
                    kin.files.extend(draft.shop.snapshot.file(&above.file)?);
                }
            }
        }
        Ok(kin)
    }

    fn follow(
        &self,
        draft: &mut Draft<'a>,
        file: FileRef<'a>,
        source: &Source<'_>,
        [old, new]: [&str; 2],
    ) -> Result<()> {
        let in_string = |name: &str| pattern(&format!(r"\$\w+\??->({})\b", regex::escape(name)));
        let patterns = [old, new].map(in_string);
        for at in source.positions() {
            let (token, class) = (source.at(at), source.enclosing(at).and_then(|it| it.name));
            let is_among = |names: &[String]| names.iter().any(|it| Some(&**it) == class);
            let (is_holder, is_above) = (is_among(&self.holders), is_among(&self.above));
            // Each with whether it is read from `$this`.
            let reads = |name: &str, pattern| -> Vec<(Span, bool)> {
                if interpolates(&token) {
                    let before = |span: Span| &token.text[..span.start as usize - token.start];
                    let is_this =
                        |it| ["$this->", "$this?->"].iter().any(|this| before(it).ends_with(this));
                    return within(&token, pattern).map(|it| (it, is_this(it))).collect();
                }
                let is_read = token.text == name && is_property(source, at);
                Vec::from_iter(is_read.then(|| (token.bytes().into(), source.is_of_this(at))))
            };
            if is_holder && reads(new, &patterns[1]).iter().any(|(_, is_this)| *is_this) {
                let place = file.place(token.line);
                return Cause::Taken.refuse(format!("{place} has a property ${new} already"));
            }
            for (span, is_this) in reads(old, &patterns[0]) {
                if is_this && is_holder {
                    draft.replace(file, span, new)?;
                } else if !is_this && file.class.own || is_this && (is_above || class.is_none()) {
                    draft.doubt(file, span);
                }
            }
            if (is_holder || is_above) && file.class.own && reads_any_property(source, at) {
                draft.doubt(file, token.bytes().into());
            }
        }
        Ok(())
    }
}

fn is_property(source: &Source<'_>, at: usize) -> bool {
    let is_called = source.at(source.closing(at) + 1).is("(") && !source.before(at, 3).is("new");
    source.before(at, 1).is("->") && !is_called
}

/// `$this->$name`, `$this->{...}`, `get_object_vars($this)`, `(array) $this` or `foreach ($this as`.
fn reads_any_property(source: &Source<'_>, at: usize) -> bool {
    let (token, next) = (source.at(at), source.at(at + 1));
    if token.text == "$this" && !next.is_any(&["->", "?"]) {
        let before = source.before(at, 2).text.trim_start_matches('\\');
        return ["array", "foreach", "get_object_vars"].contains(&before) && !next.is(",");
    }
    let is_computed = token.kind == TokenKind::Variable || token.is("{");
    is_computed && is_property(source, at) && source.is_of_this(at)
}
