//! A method, with all that must keep its name: what it implements, its overrides and its plugins.

use std::collections::HashSet;

use itertools::Itertools;
use magesnap_analysis::graph::{Certainty, callers};
use magesnap_analysis::references::{Form, Occurrence, namesakes, references_among};
use magesnap_analysis::{MemberName, Shop, Symbol};
use magesnap_format::Scope;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::spelling::{NameKind, NameRole};
use magesnap_lookup::types::Member;

use super::draft::Draft;
use crate::{Cause, Result};

/// Of a commoner name, only those dependencies are read that also name one of its classes.
const COMMON_NAME: usize = 200;
/// What `DataObject::__call` answers to.
const MAGIC: [&str; 4] = ["get", "set", "has", "uns"];

/// The declarations that share a name, and the types that have one of them.
struct Family {
    members: Vec<Member>,
    types: Vec<String>,
}

/// Whether a place means the method.
#[derive(Clone, Copy, PartialEq)]
enum Means {
    Yes,
    Maybe,
    No,
}

pub fn rename(draft: &mut Draft<'_>, old: &MemberName, new: &str) -> Result<()> {
    let (shop, name) = (&draft.shop.with_tests(), old.name.as_str());
    let family = Family::of(draft, shop, old)?;
    family.ensure_renamable(shop, name, new)?;
    draft.renames(name, new);
    if name.contains(char::is_uppercase) {
        draft.trace(name);
    }

    let spelling = |kind, name: &str| shop.snapshot.files_spelling(kind, name, Scope::All);
    let mut foreign = spelling(NameKind::Method, name)?;
    foreign.retain(|file| !file.class.own);
    let near: Vec<_> =
        family.types.iter().map(|it| spelling(NameKind::Class, it)).flatten_ok().try_collect()?;
    let near = HashSet::<_>::from_iter(near.iter().map(|file| &file.file.path));
    let found = namesakes(draft.shop, &Symbol::Method(old.clone()), |file| {
        file.class.own || foreign.len() < COMMON_NAME || near.contains(&file.path)
    })?;

    let mut places = Vec::new();
    for place in found.chunk_by(|a, b| (&a.file.path, a.span) == (&b.file.path, b.span)) {
        let named = place.iter().filter_map(|it| Some((it, method_of(it)?)));
        let named = named.filter(|(_, it)| it.name.eq_ignore_ascii_case(name)).collect_vec();
        let meanings: Vec<_> =
            named.iter().map(|(_, it)| family.is_meant(shop, it)).try_collect()?;
        places.extend(named.first().map(|(first, _)| (*first, place, meanings)));
    }
    // Where nothing else can answer to the name, every call that works is one of the method.
    let is_other = |(it, _, meanings): &(&Occurrence<'_>, _, Vec<_>)| {
        it.is_declaration() && it.form == Form::Whole && !meanings.contains(&Means::Yes)
    };
    let mut is_only = foreign.is_empty()
        && shop.snapshot.components()?.is_whole_shop()
        && !MAGIC.iter().any(|it| name.starts_with(it))
        && !places.iter().any(is_other);
    for it in places.iter().flat_map(|(_, place, _)| place.iter()) {
        is_only = is_only && !may_leave_shop(shop, it)?;
    }

    for (it, place, meanings) in places {
        let is_hook = matches!(it.form, Form::Hook(_));
        let is_call =
            is_hook || !matches!(it.role, NameRole::String | NameRole::Text | NameRole::Value);
        let means = match meanings.iter().all_equal_value() {
            Ok(Means::No) => continue,
            _ if is_only && is_call && !meanings.contains(&Means::No) => Means::Yes,
            Ok(Means::Yes) if it.is_certain() => Means::Yes,
            _ if is_hook && meanings.contains(&Means::Yes) => {
                ensure_wraps_no_other(shop, &family, name, place)?;
                Means::Yes
            }
            _ => Means::Maybe,
        };
        let own = place.iter().filter(|it| it.form == Form::Whole).find_map(method_of);
        match (means, it.form, own) {
            (Means::Yes, Form::Hook(hook), Some(own)) => {
                let (first, rest) = new.split_at(1);
                rename(draft, own, &format!("{hook}{}{rest}", first.to_ascii_uppercase()))?;
            }
            (Means::Yes, ..) => draft.replace(it.file, it.span, new)?,
            _ if it.file.class.own => draft.doubt(it.file, it.span),
            _ => {}
        }
    }
    Ok(())
}

fn method_of<'o>(occurrence: &'o Occurrence<'_>) -> Option<&'o MemberName> {
    if let Symbol::Method(method) = &occurrence.symbol { Some(method) } else { None }
}

/// Whether it may call a class whose methods no file declares, such as PHP's `SoapClient`.
fn may_leave_shop(shop: &Shop<'_>, call: &Occurrence<'_>) -> Result<bool> {
    let Some(method) = method_of(call).filter(|_| call.form == Form::Whole) else {
        return Ok(false);
    };
    if method.class.is_empty() {
        return Ok(call.file.text()?.contains("Soap"));
    }
    Ok(shop.types.entry(&method.class)?.is_none())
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

impl Family {
    fn of(draft: &Draft<'_>, shop: &Shop<'_>, method: &MemberName) -> Result<Self> {
        let Some(first) = shop.types.method(&method.class, &method.name)? else {
            return Cause::Name.refuse(format!("no class that is known declares {}", method.name));
        };
        let (mut family, mut done) = (Self { members: vec![first], types: Vec::new() }, 0);
        while let Some(member) = family.members.get(done).cloned() {
            done += 1;
            let owner = &member.owner.name;
            draft.own_file(&member.owner.file, &format!("{owner}::{}", member.name))?;
            family.types.push(owner.clone());
            let is_private = |it: &Member| {
                it.modifiers.has(Modifiers::PRIVATE) && it.owner.kind != TypeKind::Trait
            };
            if is_private(&member) {
                continue;
            }
            let below = shop.types.subtypes(owner)?.into_iter().map(|it| it.name);
            for class in below.chain([owner.clone()]) {
                for other in shop.types.declarations_of(&class, &method.name)? {
                    if !is_private(&other) && !family.has(&other) {
                        family.members.push(other);
                    }
                }
                family.types.push(class);
            }
        }
        family.types = family.types.into_iter().unique().collect();
        Ok(family)
    }

    fn has(&self, member: &Member) -> bool {
        self.members.iter().any(|it| it.owner.name == member.owner.name)
    }

    fn ensure_renamable(&self, shop: &Shop<'_>, old: &str, new: &str) -> Result<()> {
        if old.starts_with("__") {
            return Cause::Convention.refuse(format!("PHP calls {old} by its name"));
        }
        let is_accessor = ["get", "set", "is", "has"].iter().any(|it| old.starts_with(it));
        let mut owners = self.members.iter().map(|it| &it.owner.name);
        if let Some(owner) = owners.find(|it| is_accessor && it.contains(r"\Api\Data\")) {
            return Cause::Convention
                .refuse(format!("Magento derives a field of the web API from {owner}::{old}"));
        }
        let is_another = !old.eq_ignore_ascii_case(new);
        for class in &self.types {
            let Some(linked) = shop.types.linked(class)? else { continue };
            let mut builtins = linked.lineage.iter().filter(|it| it.file.is_empty());
            if let Some(builtin) = builtins.find(|it| it.method(old).is_some()) {
                return Cause::Dependency.refuse(format!("PHP declares {}::{old}", builtin.name));
            }
            let mut all = linked.lineage.iter();
            if let Some(owner) = all.find(|it| is_another && it.method(new).is_some()) {
                return Cause::Taken.refuse(format!("{} has a method {new} already", owner.name));
            }
        }
        // A magic call or an idle plugin would come to reach it.
        for member in self.members.iter().filter(|_| is_another) {
            let symbol = Symbol::Method(MemberName::new(&member.owner.name, new));
            let found = references_among(shop, &symbol, |file| file.class.own)?;
            if let Some(it) = found.iter().find(|it| it.is_certain()) {
                return Cause::Taken.refuse(format!("{} names {symbol} already", it.place()));
            }
        }
        Ok(())
    }

    fn is_meant(&self, shop: &Shop<'_>, MemberName { class, name }: &MemberName) -> Result<Means> {
        if class.is_empty() {
            return Ok(Means::Maybe);
        }
        if let Some(member) = shop.types.method(class, name)? {
            return Ok(if self.has(&member) { Means::Yes } else { Means::No });
        }
        let relations = self.types.iter().map(|own| callers::relation(shop, class, own, name));
        Ok(match relations.flatten_ok().process_results(|all| all.min())? {
            Some(Certainty::Resolved | Certainty::Override) => Means::Yes,
            None if shop.types.method(class, "__call")?.is_some() => Means::No,
            _ => Means::Maybe,
        })
    }
}
