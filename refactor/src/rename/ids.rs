//! What Magento knows by a plain word: events, blocks, ACL resources and most virtual types.

use itertools::Itertools;
use magesnap_analysis::references::{Occurrence, kind_of_string, references};
use magesnap_analysis::{IdKind, MemberName, Shop, Symbol, SymbolKind, resolve};
use magesnap_format::records::dispatch::Dispatch;
use magesnap_format::records::file::Language;
use magesnap_format::records::spelling::{NameKind, NameRole};

use super::classes;
use super::draft::{Draft, pattern};
use crate::{Cause, Result};

pub fn rename_event(draft: &mut Draft<'_>, old: &str, new: &str) -> Result<()> {
    let shop = draft.shop;
    let dispatches = dispatches(shop, old)?;
    if dispatches.is_empty() {
        return Cause::Convention.refuse(format!("no code dispatches `{old}` by its whole name"));
    }
    for Dispatch { place, .. } in &dispatches {
        draft.own_file(&place.file, &format!("the event {old}"))?;
    }
    let is_known = shop.snapshot.event(&new.to_lowercase())?.is_some()
        || !self::dispatches(shop, new)?.is_empty();
    if is_known && !old.eq_ignore_ascii_case(new) {
        return Cause::Taken.refuse(format!("there is an event {new} already"));
    }
    draft.events.extend((!old.eq_ignore_ascii_case(new)).then(|| old.to_owned()));
    follow(draft, &Symbol::Id(IdKind::Event, old.into()), new, |_| false)
}

/// For the shop as a rename leaves it. What is left there was joined from parts, or not proved.
pub fn ensure_not_dispatched(after: &Shop<'_>, event: &str) -> Result<()> {
    dispatches(after, event)?.first().map_or(Ok(()), |Dispatch { place, .. }| {
        Cause::Entangled
            .refuse(format!("{place} makes the name `{event}` in a way that cannot follow"))
    })
}

fn dispatches(shop: &Shop<'_>, event: &str) -> Result<Vec<Dispatch>> {
    let mut all = shop.snapshot.dispatches_of(event)?;
    all.retain(|it| it.event.eq_ignore_ascii_case(event));
    Ok(all)
}

pub fn rename_block(draft: &mut Draft<'_>, old: &str, new: &str) -> Result<()> {
    let symbol = declared(draft, IdKind::Block, old, new)?;
    // A child goes by its alias, which is its name unless something gives that alias or another.
    let gives_alias = pattern(r#"(\bas\s*=|\b(addChild|setChild)\s*\()\s*['"]$"#);
    let (has_alias, mut is_alias) = (pattern(r"\sas\s*="), true);
    for it in references(draft.shop, &symbol)? {
        let text = it.file.text()?;
        let (before, after) = text.split_at(it.span.start as usize);
        let tag =
            [before.rsplit('<').next(), after.split('>').next()].map(Option::unwrap_or_default);
        let is_aliased = it.is_declaration() && tag.iter().any(|it| has_alias.is_match(it));
        is_alias &= !(is_aliased || gives_alias.is_match(before));
    }
    let asks_child = pattern(
        r#"\b(getChildHtml|getChildBlock|getChildChildHtml|getChildData|unsetChild)\s*\(\s*['"]$"#,
    );
    draft.elsewhere.push("the database: layout updates and the containers of widgets".into());
    follow(draft, &symbol, new, |before| is_alias && asks_child.is_match(before))
}

pub fn rename_resource(draft: &mut Draft<'_>, old: &str, new: &str) -> Result<()> {
    let symbol = declared(draft, IdKind::AclResource, old, new)?;
    draft
        .elsewhere
        .push("the database: roles and integrations, in the table authorization_rule".into());
    follow(draft, &symbol, new, |_| false)
}

/// One whose old or new name has no namespace.
pub fn rename_virtual_type(draft: &mut Draft<'_>, symbol: &Symbol, new: &str) -> Result<()> {
    classes::ensure_free(draft.shop, new)?;
    let is_string = |it: &&Occurrence<'_>| {
        it.file.class.language != Language::GraphQl
            && matches!(
                it.role,
                NameRole::String | NameRole::Value | NameRole::Text | NameRole::Declaration
            )
    };
    if let Some(it) = references(draft.shop, symbol)?.iter().find(|it| !is_string(it)) {
        return Cause::Entangled.refuse(format!("{} needs a name with a namespace", it.place()));
    }
    // Pools and factories take a type as a string, and so do the models of settings.
    let takes_type = pattern(r#"(xsi:type\s*=\s*"string"[^<>]*|<(\w+_)?model)>\s*$"#);
    let is_distinct = symbol.to_string().chars().skip(1).any(char::is_uppercase);
    follow(draft, symbol, new, |before| is_distinct && takes_type.is_match(before))
}

fn declared(draft: &Draft<'_>, kind: IdKind, old: &str, new: &str) -> Result<Symbol> {
    let symbol = Symbol::Id(kind, old.into());
    if !references(draft.shop, &symbol)?.iter().any(Occurrence::is_declaration) {
        return Cause::Name.refuse(format!("no XML declares `{old}`"));
    }
    let others = references(draft.shop, &Symbol::Id(kind, new.into()))?;
    match others.iter().find(|it| it.is_certain()) {
        Some(it) => Cause::Taken.refuse(format!("the name {new} is taken at {}", it.place())),
        None if resolve::is_id(draft.shop, kind, new)? => {
            Cause::Taken.refuse(format!("the name {new} is taken"))
        }
        None => Ok(symbol),
    }
}

/// `proves` tells by the text before a place whether it means the symbol.
fn follow(
    draft: &mut Draft<'_>,
    symbol: &Symbol,
    new: &str,
    proves: impl Fn(&str) -> bool,
) -> Result<()> {
    for it in references(draft.shop, symbol)? {
        let text = it.file.text()?;
        let (before, written) = (&text[..it.span.start as usize], it.span.text(&text));
        if it.is_certain() || proves(before) || is_constant_for(draft.shop, &it, &text)? {
            let backslashes = &written[..written.len() - written.trim_start_matches('\\').len()];
            draft.replace(it.file, it.span, format!("{backslashes}{new}"))?;
        } else if it.file.class.own {
            draft.doubt(it.file, it.span);
        }
    }
    draft.trace(&symbol.to_string());
    draft.renames(&symbol.to_string(), new);
    Ok(())
}

/// Whether the string is the value of a constant that is only read where such an id belongs.
fn is_constant_for(shop: &Shop<'_>, string: &Occurrence<'_>, text: &str) -> Result<bool> {
    let (Symbol::Id(kind, _), spellings) = (&string.symbol, shop.snapshot.spellings(string.file)?)
    else {
        return Ok(false);
    };
    let constant = spellings.iter().take_while(|it| it.span.end <= string.span.start).last();
    let constant = constant.filter(|it| {
        let between =
            text[it.span.end as usize..string.span.start as usize].split_whitespace().join("");
        (it.kind, it.role) == (NameKind::Constant, NameRole::Declaration) && between.len() == 2
    });
    let Some((class, name)) = constant.and_then(|it| Some((it.owner?, it.name))) else {
        return Ok(false);
    };
    let mut reads = references(shop, &Symbol::Constant(MemberName::new(class, name)))?;
    reads.retain(|it| {
        matches!(it.role, NameRole::Read | NameRole::Value) && !it.file.class.development
    });
    for read in &reads {
        let text = read.file.text()?;
        let is_scope = |c: char| c.is_alphanumeric() || "_\\:$".contains(c);
        let before = text[..read.span.start as usize].trim_end_matches(is_scope);
        let is_whole = text[read.span.end as usize..].trim_start().starts_with([',', ')', ';']);
        if !is_whole
            || kind_of_string(&format!("{before}'")).is_none_or(|it| it.0 != SymbolKind::Id(*kind))
        {
            return Ok(false);
        }
    }
    Ok(!reads.is_empty())
}
