//! What `di.xml` changes in the classes of others.

use magesnap_format::records::di::{
    ARGUMENTS, Hook, HookKind, MentionKind, PLUGINS, Redirect, Value,
};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::php::TypeKind;

use super::survey::{Kind, Survey, Target};
use crate::di::{all_mentions, all_plugins, area_declaring, virtual_base};
use crate::patch::Risk;
use crate::words::abridged;
use crate::{Result, Shop};

const LISTED_METHODS: usize = 3;

pub fn preferences(survey: &mut Survey<'_>) -> Result<()> {
    let shop = survey.shop;
    for (_, it) in all_mentions(shop)?.0.iter().filter(|it| it.1.kind == MentionKind::Preference) {
        let Some(declared) = survey.declared(Kind::Preference, it.area, &it.place)? else {
            continue;
        };
        let winner = shop.di().setup(&it.owner, it.area)?.preference;
        let Some(winner) = winner.filter(|winner| winner.place == it.place) else { continue };
        let Some(file) = declaring_file(shop, &it.owner)? else { continue };
        let mut rival = None;
        for loser in &winner.overridden {
            if survey.is_foreign(&declared, &loser.place.file) && !survey.is_stock(&loser.place)? {
                rival = Some(&loser.what);
            }
        }
        let class = shop.di().built(&winner.to, it.area)?.class;
        let verdict = match rival {
            Some(rival) if !shop.types.is_a(&class, rival)? => {
                (Risk::High, format!("wins over the preference {rival}"))
            }
            _ => replacement(shop, &it.owner, &winner, &class)?,
        };
        survey.add(&declared, Target { name: &it.owner, file: Some(&file) }, &winner.to, verdict);
    }
    Ok(())
}

/// How `class` stands to the class that would be built without its preference.
fn replacement(
    shop: &Shop<'_>,
    name: &str,
    winner: &Redirect,
    class: &str,
) -> Result<(Risk, String)> {
    let original = winner.overridden.first().map_or(name, |loser| &loser.what);
    if shop.types.entry(original)?.is_some_and(|it| it.kind == TypeKind::Interface) {
        return Ok((Risk::Low, "implements it".to_owned()));
    }
    let it = if original == name { "it" } else { original };
    if !shop.types.is_a(class, original)? {
        return Ok((Risk::High, format!("replaces {it} without extending it")));
    }
    let mut overridden = Vec::new();
    for method in shop.types.methods(class)? {
        let above = shop.types.method(original, &method.name)?;
        if method.name != "__construct"
            && above.is_some_and(|it| it.owner.name != method.owner.name)
        {
            overridden.push(method.name.clone());
        }
    }
    Ok(match overridden[..] {
        [] => (Risk::Low, format!("extends {it}")),
        _ => (Risk::Medium, format!("overrides {}", abridged(overridden, LISTED_METHODS))),
    })
}

pub fn plugins(survey: &mut Survey<'_>) -> Result<()> {
    let shop = survey.shop;
    for plugin in all_plugins(shop)?.0.iter().filter(|plugin| plugin.off.is_none()) {
        let Some(declared) = survey.declared(Kind::Plugin, plugin.area, &plugin.place)? else {
            continue;
        };
        let Some(file) = declaring_file(shop, &plugin.target)? else { continue };
        let built = shop.di().built(&plugin.target, plugin.area)?.class;
        for hook in &plugin.hooks {
            let Ok(method) = shop.di().intercepted_name(&built, &hook.method)? else { continue };
            let name = &format!("{}::{method}", plugin.target);
            survey.add(
                &declared,
                Target { name, file: Some(&file) },
                &plugin.class,
                wrapping(hook),
            );
        }
        for loser in &plugin.overridden {
            let target = Target { name: &loser.what, file: Some(&loser.place.file) };
            let verdict = (Risk::Medium, format!("takes its place on {}", plugin.target));
            survey.add(&declared, target, &plugin.class, verdict);
        }
    }
    // One that only an area or a subtype switches off is on in `all_plugins`.
    for plugin in shop.snapshot.scan(&PLUGINS, "")? {
        if let Some(off) = plugin.off.filter(|off| off.reason == Ineffective::DISABLED)
            && let Some(declared) = survey.declared(Kind::Plugin, plugin.area, &off.place)?
        {
            let target = Target { name: &plugin.class, file: Some(&plugin.place.file) };
            survey.add(&declared, target, "", (Risk::High, "is disabled"));
        }
    }
    Ok(())
}

fn wrapping(hook: &Hook) -> (Risk, &'static str) {
    match hook.kind {
        HookKind::Around if hook.never_proceeds => (Risk::High, "never calls $proceed"),
        HookKind::Around => (Risk::Medium, "runs around it"),
        HookKind::Before => (Risk::Low, "runs before it"),
        HookKind::After => (Risk::Low, "runs after it"),
    }
}

/// Only values that give way count. To add an item is what a pool is for.
pub fn arguments(survey: &mut Survey<'_>) -> Result<()> {
    let mut arguments = survey.shop.snapshot.scan(&ARGUMENTS, "")?;
    arguments.sort_by(|a, b| a.owner.cmp(&b.owner));
    for argument in arguments {
        let Some(class) = &argument.owner else { continue };
        let mut pending = vec![(format!("{class} ${}", argument.name), &argument)];
        while let Some((name, it)) = pending.pop() {
            if let Value::Array(items) = &it.value {
                pending.extend(items.iter().map(|item| (format!("{name}/{}", item.name), item)));
            }
            let value = it.value.summary();
            if let Some(lost) = it.overridden.last().filter(|lost| lost.what != value)
                && let Some(declared) =
                    survey.declared(Kind::Argument, area_declaring(&it.place), &it.place)?
                && survey.is_foreign(&declared, &lost.place.file)
                && let Some(file) = declaring_file(survey.shop, class)?
            {
                let verdict = (Risk::Medium, format!("replaces {}", lost.what));
                survey.add(&declared, Target { name: &name, file: Some(&file) }, &value, verdict);
            }
        }
    }
    Ok(())
}

/// That of a class or of a virtual type.
pub fn declaring_file(shop: &Shop<'_>, name: &str) -> Result<Option<String>> {
    Ok(match shop.types.entry(name)? {
        Some(entry) => Some(entry.file),
        None => virtual_base(shop, name)?.map(|(_, base)| base.place.file),
    })
}
