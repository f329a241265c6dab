//! Preferences, virtual types, plugins and arguments, by any name in them.

use itertools::Itertools;
use magesnap_format::records::di::{ARGUMENTS, DI, MentionKind, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::answer::{Text, clip, labelled};
use crate::listing::{Entry, Fit, Found, Query};
use crate::tools::wiring::di::{applies, catalog};
use magesnap_analysis::{Result, Shop};

#[derive(Clone, Serialize)]
struct Declaration {
    /// The name that is configured.
    name: String,
    kind: &'static str,
    /// The plugin's name, or the argument's.
    member: Option<String>,
    value: String,
    area: Area,
    /// Why a plugin does not run.
    off: Option<String>,
    #[serde(flatten)]
    place: Place,
}

/// Each declaration, with all its names in lower case.
struct Declarations(Vec<(String, Declaration)>);

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::resting_on(shop, DI, &["di.xml"])?;
    let all = shop.cached(|| declarations(shop))?;
    for (names, it) in &all.0 {
        if applies(it.area, query.area) && query.is_in_lower(names) {
            let fit = if it.is_named(&query.text) { Fit::Exact } else { Fit::Text };
            found.add(fit, it.clone());
        }
    }
    if found.is_empty() {
        found.miss_all(all.0.iter().map(|(_, it)| &it.name).dedup());
    }
    Ok(found)
}

fn declarations(shop: &Shop<'_>) -> Result<Declarations> {
    let mut all = Vec::new();
    let mut add = |name: &str, kind, member: Option<&str>, value: &str, place: &Place, off| {
        let area = place.file.rsplit('/').nth(1).and_then(Area::parse).unwrap_or(Area::Global);
        let (name, member) = (name.to_owned(), member.map(str::to_owned));
        let (value, place) = (clip(value, 300).into_owned(), place.clone());
        all.push(Declaration { name, kind, member, value, area, off, place });
    };
    for (class, it) in &catalog::mentions(shop)?.0 {
        let is_argument = matches!(it.kind, MentionKind::Object | MentionKind::Text);
        let kind = if is_argument { "argument" } else { it.kind.as_str() };
        add(&it.owner, kind, it.member.as_deref(), class, &it.place, None);
    }
    for it in &catalog::plugins(shop)?.0 {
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
    let with_names = |it: Declaration| {
        let member = it.member.as_deref().unwrap_or_default();
        (format!("{} {} {member} {}", it.kind, it.name, it.value).to_ascii_lowercase(), it)
    };
    Ok(Declarations(all.into_iter().map(with_names).collect()))
}

impl Declaration {
    /// The name of an argument, or a value that is no class, is too common to mean one declaration.
    fn is_named(&self, asked: &str) -> bool {
        let is_asked = |name: &str| name.eq_ignore_ascii_case(asked);
        is_asked(&self.name)
            || (self.kind == "plugin" && self.member.as_deref().is_some_and(is_asked))
            || (self.value.contains('\\') && is_asked(&self.value))
    }
}

impl Entry for Declaration {
    fn summary(&self, out: &mut Text) {
        let Self { name, value, area, .. } = self;
        let kind = self.kind.replace('_', " ");
        let member = labelled(" ", self.member.as_deref());
        let off = labelled(", ", self.off.as_deref());
        out.fact(format_args!("{name} ({area}{off}) {kind}{member}: {value}"), &self.place);
    }
}
