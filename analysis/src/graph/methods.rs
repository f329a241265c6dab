//! The names under which the configuration reaches a class and its methods.

use itertools::Itertools;
use magesnap_format::records::di::{HookKind, Mention, MentionKind, hook_key};
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::webapi::{API_ROUTES, ApiRoute};
use magesnap_lookup::di::Di;

use crate::{Result, Shop, classes, routing};

/// `class`, and each preference and virtual type that leads to it in some area.
pub fn names_of(shop: &Shop<'_>, class: &str) -> Result<Vec<String>> {
    let aliases = Di::new(shop.snapshot, &shop.types).aliases(class, None)?;
    Ok([class.to_owned()].into_iter().chain(aliases.into_iter().map(|it| it.owner)).collect())
}

/// Where the configuration hands control to `class`, by any of its names.
pub fn entry_points(shop: &Shop<'_>, class: &str) -> Result<Vec<EntryPoint>> {
    let names = names_of(shop, class)?;
    Ok(names.iter().map(|name| shop.snapshot.entry_points_of(name)).flatten_ok().try_collect()?)
}

/// Those of them that start `method`.
pub fn entry_points_at(shop: &Shop<'_>, class: &str, method: &str) -> Result<Vec<EntryPoint>> {
    let mut entries = entry_points(shop, class)?;
    entries.retain(|entry| entry.method.eq_ignore_ascii_case(method));
    Ok(entries)
}

/// `Save` for `beforeSave`, `aroundSave` or `afterSave`.
pub fn without_hook(method: &str) -> Option<&str> {
    HookKind::ALL.iter().find_map(|kind| method.strip_prefix(kind.as_str()))
}

/// Where `di.xml` declares `class` as a plugin. The owner of each is the type that it is for.
pub fn plugin_declarations(shop: &Shop<'_>, class: &str) -> Result<Vec<Mention>> {
    let mut mentions = Di::new(shop.snapshot, &shop.types).declarations(class)?.mentions;
    mentions.retain(|mention| mention.kind == MentionKind::Plugin);
    Ok(mentions)
}

/// Each `Type::method` that a method wraps, if it is a plugin's. No code calls such a one by name.
pub fn wrapped_by(shop: &Shop<'_>, class: &str, method: &str) -> Result<Vec<String>> {
    let Some(wrapped) = without_hook(method).map(hook_key) else { return Ok(Vec::new()) };
    let targets = plugin_declarations(shop, class)?.into_iter().map(|it| it.owner).unique();
    Ok(targets.map(|target| format!("{target}::{wrapped}")).collect())
}

/// The routes of the web API that lead to a class, by any of its names.
pub fn api_routes(shop: &Shop<'_>, given: &str) -> Result<Vec<ApiRoute>> {
    let mut routes = Vec::new();
    for entry in entry_points(shop, &classes::resolve(shop, given)?)? {
        let url = routing::split_verb(&entry.name).1;
        let declared = shop.snapshot.get(&API_ROUTES, url)?.filter(|_| entry.kind == Subject::Api);
        routes.extend(declared.into_iter().flatten().filter(|route| route.name() == entry.name));
    }
    Ok(routes)
}
