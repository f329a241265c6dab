//! Plugins one by one, as opposed to the chains that they form.

use itertools::Itertools;
use magesnap_format::records::di::{Hook, Id, MentionKind, PLUGINS_BY_METHOD, Plugin};
use magesnap_format::records::file::Area;
use magesnap_format::records::hierarchy::{PRODUCTION, type_key};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;

use super::applies;
use super::catalog::{all_plugins, distinct};
use crate::{Result, Shop};

/// The plugin's methods that are for `method`, or all of them.
pub fn hooks_for<'a>(plugin: &'a Plugin, method: Option<&str>) -> impl Iterator<Item = &'a Hook> {
    plugin
        .hooks
        .iter()
        .filter(move |hook| method.is_none_or(|it| hook.method.eq_ignore_ascii_case(it)))
}

#[derive(Clone, PartialEq)]
pub struct PluginDeclaration {
    pub name: String,
    pub class: String,
    /// The type that it is declared for.
    pub target: String,
    pub area: Area,
    pub sort_order: i64,
    pub methods: Vec<String>,
    pub off: Option<Ineffective>,
    pub place: Place,
}

impl PluginDeclaration {
    /// With those of its methods that are for `method`, or with all.
    pub fn new(plugin: &Plugin, method: Option<&str>) -> Self {
        Self {
            methods: hooks_for(plugin, method).map(|hook| hook.name().to_owned()).collect(),
            name: plugin.name.clone(),
            class: plugin.class.clone(),
            target: plugin.target.clone(),
            area: plugin.area,
            sort_order: plugin.sort_order,
            off: plugin.off.clone(),
            place: plugin.place.clone(),
        }
    }

    pub fn of_class(shop: &Shop<'_>, class: &str, area: Area) -> Result<Vec<Self>> {
        Ok(shop.di().plugins(class, area)?.iter().map(|plugin| Self::new(plugin, None)).collect())
    }

    /// The plugins of any type that have a method for `method`.
    pub fn of_method(shop: &Shop<'_>, method: &str) -> Result<Vec<Self>> {
        let ids: Option<Vec<Id>> = shop.snapshot.get(&PLUGINS_BY_METHOD, method.to_lowercase())?;
        let plugins = ids.into_iter().flatten().map(|id| shop.di().plugin(id)).try_collect()?;
        Ok(distinct(plugins).iter().map(|it| Self::new(it, Some(method))).collect())
    }
}

/// The plugins for `method` that only some subtypes of `class` have.
pub fn on_subtypes(
    shop: &Shop<'_>,
    class: &str,
    method: Option<&str>,
    area: Option<Area>,
) -> Result<Vec<PluginDeclaration>> {
    let Some(method) = method else { return Ok(Vec::new()) };
    if shop.snapshot.get(&PRODUCTION.subtypes, type_key(class))?.is_none() {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for plugin in PluginDeclaration::of_method(shop, method)? {
        if plugin.off.is_none()
            && applies(plugin.area, area)
            && with_ancestors(shop, &plugin.target)?.iter().skip(1).any(|above| above == class)
        {
            found.push(plugin);
        }
    }
    Ok(found)
}

/// Where `class` is a plugin itself.
pub fn as_plugin(shop: &Shop<'_>, class: &str) -> Result<Vec<PluginDeclaration>> {
    let mut found = Vec::new();
    let mentions = shop.di().declarations(class)?.mentions;
    for mention in mentions.iter().filter(|mention| mention.kind == MentionKind::Plugin) {
        let plugins = PluginDeclaration::of_class(shop, &mention.owner, mention.area)?;
        found.extend(plugins.into_iter().filter(|plugin| plugin.place == mention.place));
    }
    Ok(found)
}

/// The plugins of any type, or those that have a method for `method`. The shop's own come first,
/// and those that are off last.
pub fn declared_plugins(
    shop: &Shop<'_>,
    method: Option<&str>,
    area: Option<Area>,
) -> Result<Vec<PluginDeclaration>> {
    let mut plugins = match method {
        Some(method) => PluginDeclaration::of_method(shop, method)?,
        None => all_plugins(shop)?.0.iter().map(|it| PluginDeclaration::new(it, None)).collect(),
    };
    plugins.retain(|plugin| applies(plugin.area, area));
    let components = shop.snapshot.components()?.by_folder();
    let is_own = |place: &Place| components.holding(&place.file).is_some_and(|module| module.own);
    plugins.sort_by_cached_key(|it| (it.off.is_some(), !is_own(&it.place), it.target.clone()));
    Ok(plugins)
}

/// The names, in lower case, of the methods that any plugin is for.
pub fn intercepted_methods<'a>(shop: &Shop<'a>) -> Result<Vec<&'a str>> {
    Ok(shop.snapshot.keys(&PLUGINS_BY_METHOD)?)
}

/// The type and all that it extends or implements, from the hierarchy alone.
pub fn with_ancestors(shop: &Shop<'_>, class: &str) -> Result<Vec<String>> {
    let (mut all, mut pending) = (Vec::new(), vec![class.to_owned()]);
    let mut seen = foldhash::HashSet::default();
    while let Some(name) = pending.pop() {
        if !seen.insert(type_key(&name)) {
            continue;
        }
        match shop.types.entry(&name)? {
            Some(entry) => {
                pending.extend(entry.interfaces.into_iter().chain(entry.parent));
                all.push(entry.name);
            }
            None => all.push(name),
        }
    }
    Ok(all)
}
