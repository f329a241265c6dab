//! All of `di.xml` as flat lists, for the questions that do not start from a class.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::di::{
    ARGUMENTS, DECLARATIONS, Mention, MentionKind, PLUGINS, Plugin, Value,
};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use super::applies;
use crate::query::Query;
use crate::{Result, Shop, clip};

pub struct AllPlugins(pub Vec<Plugin>);

/// Each use of a name other than as a plugin, with that name.
pub struct AllMentions(pub Vec<(String, Mention)>);

pub fn all_plugins(shop: &Shop<'_>) -> Result<Arc<AllPlugins>> {
    shop.cached(|| Ok(AllPlugins(distinct(shop.snapshot.scan(&PLUGINS, "")?))))
}

/// One for each declaration. A plugin that only a subtype or an area switches off counts as on.
pub fn distinct(mut plugins: Vec<Plugin>) -> Vec<Plugin> {
    plugins.sort_by_key(|plugin| plugin.off.is_some());
    plugins.into_iter().unique_by(|plugin| (plugin.place.clone(), plugin.name.clone())).collect()
}

pub fn all_mentions(shop: &Shop<'_>) -> Result<Arc<AllMentions>> {
    shop.cached(|| {
        let mut all = Vec::new();
        for name in shop.snapshot.keys(&DECLARATIONS)? {
            let mentions = shop.di().declarations(name)?.mentions.into_iter();
            let mentions = mentions.filter(|mention| mention.kind != MentionKind::Plugin);
            all.extend(mentions.map(|mention| (name.to_owned(), mention)));
        }
        Ok(AllMentions(all))
    })
}

#[derive(Clone)]
pub struct DiDeclaration {
    /// The name that is configured.
    pub name: String,
    pub kind: &'static str,
    /// The plugin's name, or the argument's.
    pub member: Option<String>,
    pub value: String,
    pub area: Area,
    /// Why a plugin does not run.
    pub off: Option<String>,
    pub place: Place,
}

/// Each declaration, with all its names in lower case.
pub struct DiDeclarations(pub Vec<(String, DiDeclaration)>);

pub fn all_declarations(shop: &Shop<'_>) -> Result<Arc<DiDeclarations>> {
    shop.cached(|| gather(shop))
}

/// The area of the `di.xml` at `place`.
pub fn area_declaring(place: &Place) -> Area {
    place.file.rsplit('/').nth(1).and_then(Area::parse).unwrap_or(Area::Global)
}

/// The preferences in effect whose names hold the words of `query`, by name.
pub fn preferences(shop: &Shop<'_>, query: &Query) -> Result<Vec<DiDeclaration>> {
    let mut found = Vec::new();
    for (class, it) in &all_mentions(shop)?.0 {
        if it.kind == MentionKind::Preference
            && applies(it.area, query.area)
            && query.fit_with(&it.owner, [class]).is_some()
            && let Some(winner) =
                shop.di().setup(&it.owner, query.area.unwrap_or(it.area))?.preference
            && winner.place == it.place
        {
            let (name, value, kind) = (it.owner.clone(), winner.to, it.kind.as_str());
            let (area, place) = (it.area, winner.place);
            found.push(DiDeclaration { name, kind, member: None, value, area, off: None, place });
        }
    }
    found.sort_by(|a, b| (&a.name, a.area).cmp(&(&b.name, b.area)));
    Ok(found)
}

fn gather(shop: &Shop<'_>) -> Result<DiDeclarations> {
    let mut all = Vec::new();
    let mut add = |name: &str, kind, member: Option<&str>, value: &str, place: &Place, off| {
        let area = area_declaring(place);
        let (name, member) = (name.to_owned(), member.map(str::to_owned));
        let (value, place) = (clip(value, 300).into_owned(), place.clone());
        all.push(DiDeclaration { name, kind, member, value, area, off, place });
    };
    for (class, it) in &all_mentions(shop)?.0 {
        let is_argument = matches!(it.kind, MentionKind::Object | MentionKind::Text);
        let kind = if is_argument { "argument" } else { it.kind.as_str() };
        add(&it.owner, kind, it.member.as_deref(), class, &it.place, None);
    }
    for it in &all_plugins(shop)?.0 {
        let off = it.off.as_ref().map(|off| off.reason.clone());
        add(&it.target, "plugin", Some(&it.name), &it.class, &it.place, off);
    }
    for it in shop.snapshot.scan(&ARGUMENTS, "")? {
        if let Some(owner) = it.owner.filter(|_| !matches!(it.value, Value::Object { .. })) {
            add(&owner, "argument", Some(&it.name), &it.value.summary(), &it.place, None);
        }
    }
    all.sort_by(|a, b| (&a.name, &a.place, &a.member).cmp(&(&b.name, &b.place, &b.member)));
    all.dedup_by(|a, b| (&a.name, &a.place, &a.member) == (&b.name, &b.place, &b.member));
    let with_names = |it: DiDeclaration| {
        let member = it.member.as_deref().unwrap_or_default();
        (format!("{} {} {member} {}", it.kind, it.name, it.value).to_ascii_lowercase(), it)
    };
    Ok(DiDeclarations(all.into_iter().map(with_names).collect()))
}

impl DiDeclaration {
    /// The name of an argument, or a value that is no class, is too common to mean one declaration.
    pub fn is_named(&self, asked: &str) -> bool {
        let is_asked = |name: &str| name.eq_ignore_ascii_case(asked);
        is_asked(&self.name)
            || (self.kind == "plugin" && self.member.as_deref().is_some_and(is_asked))
            || (self.value.contains('\\') && is_asked(&self.value))
    }
}
