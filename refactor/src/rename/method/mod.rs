//! A method, with all that must keep its name: its family, its callers and its plugins.

mod dynamic;
mod family;

use std::collections::HashSet;

use itertools::Itertools;
use magesnap_analysis::references::{Form, Occurrence, namesakes};
use magesnap_analysis::{MemberName, Shop, Symbol};
use magesnap_format::records::spelling::{NameKind, NameRole};
use magesnap_format::{FileRef, Scope};

use self::family::{Family, Means};
use super::draft::Draft;
use crate::{Cause, Result};

/// Of a commoner name, only those dependencies are read that also name one of its classes.
const COMMON_NAME: usize = 200;

pub fn rename(draft: &mut Draft<'_>, old: &MemberName, new: &str) -> Result<()> {
    let (shop, name) = (&draft.shop.with_tests(), old.name.as_str());
    let family = Family::of(draft, shop, old)?;
    family.ensure_renamable(shop, name, new)?;
    draft.renames(name, new);

    let snapshot = draft.shop.snapshot;
    let spelling = |kind, name: &str| snapshot.files_spelling(kind, name, Scope::All);
    let near: Vec<_> =
        family.types.iter().map(|it| spelling(NameKind::Class, it)).flatten_ok().try_collect()?;
    dynamic::doubt(draft, shop, &family.types, name, &near)?;
    let near = HashSet::<_>::from_iter(near.iter().map(|file| &file.file.path));
    let mut foreign = spelling(NameKind::Method, name)?;
    foreign.retain(|file| !file.class.own);
    let is_read = |file: &FileRef<'_>| {
        file.class.own || foreign.len() < COMMON_NAME || near.contains(&file.path)
    };
    let found = namesakes(draft.shop, &Symbol::Method(old.clone()), is_read)?;
    let mut unproved = foreign.iter().copied().filter(|file| !is_read(file)).collect_vec();

    for place in found.chunk_by(|a, b| (&a.file.path, a.span) == (&b.file.path, b.span)) {
        let Some((it, means)) = meaning(shop, &family, name, place)? else { continue };
        let own = place.iter().filter(|it| it.form == Form::Whole).find_map(method_of);
        match (means, it.form, own) {
            (Means::No, ..) => {}
            (Means::Yes, Form::Hook(hook), Some(own)) => {
                let (first, rest) = new.split_at(1);
                rename(draft, own, &format!("{hook}{}{rest}", first.to_ascii_uppercase()))?;
            }
            (Means::Yes, ..) => draft.replace(it.file, it.span, new)?,
            _ if it.file.class.own => draft.doubt(it.file, it.span),
            _ => unproved.extend((it.role == NameRole::Call).then_some(it.file)),
        }
    }
    let is_public = family.members.iter().any(|it| it.modifiers.is_public());
    if let Some(file) = unproved.iter().find(|file| is_public && !file.class.development) {
        let path = &file.path;
        draft.elsewhere.push(format!(
            "dependencies, such as {path}: they may call `{name}` on an object that you hand them"
        ));
    }
    Ok(())
}

/// `place` has all that the same bytes may name. Nothing if none of that has the name.
fn meaning<'o, 'a>(
    shop: &Shop<'_>,
    family: &Family,
    name: &str,
    place: &'o [Occurrence<'a>],
) -> Result<Option<(&'o Occurrence<'a>, Means)>> {
    let named = place.iter().filter_map(|it| Some((it, method_of(it)?)));
    let named = named.filter(|(_, it)| it.name.eq_ignore_ascii_case(name)).collect_vec();
    let Some(&(first, method)) = named.first() else { return Ok(None) };
    let meanings: Vec<_> = named.iter().map(|(_, it)| family.is_meant(shop, it)).try_collect()?;
    let means = match meanings.iter().all_equal_value() {
        Ok(Means::No) => Means::No,
        Ok(Means::Yes) if first.is_certain() && !dynamic::may_be_on_another(shop, first)? => {
            Means::Yes
        }
        _ if matches!(first.form, Form::Hook(_)) && meanings.contains(&Means::Yes) => {
            ensure_wraps_no_other(shop, family, name, place)?;
            Means::Yes
        }
        _ if method.class.is_empty() && family.is_anonymous_override(shop, first)? => Means::Yes,
        _ => Means::Maybe,
    };
    Ok(Some((first, means)))
}

fn method_of<'o>(occurrence: &'o Occurrence<'_>) -> Option<&'o MemberName> {
    if let Symbol::Method(method) = &occurrence.symbol { Some(method) } else { None }
}

fn ensure_wraps_no_other(
    shop: &Shop<'_>,
    family: &Family,
    name: &str,
    hook: &[Occurrence<'_>],
) -> Result<()> {
    for it in hook.iter().filter(|it| it.form != Form::Whole) {
        let Some(target) = method_of(it) else { continue };
        if shop.types.method(&target.class, name)?.is_some_and(|other| !family.has(&other)) {
            return Cause::Entangled
                .refuse(format!("the plugin at {} also wraps {target}", it.place()));
        }
    }
    Ok(())
}
