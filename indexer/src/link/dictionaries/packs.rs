//! The language packs of each locale, as `App\Language\Dictionary` orders them.

use std::cmp::Reverse;

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::dictionary::Layer;
use magesnap_format::records::finding::Finding;

use super::{LocaleFile, csv_files};
use crate::link::{Sources, dom};

pub const DECLARATION: &str = "language.xml";

struct Pack {
    locale: String,
    /// `vendor|package`.
    key: String,
    sort_order: i64,
    /// The keys of the packs that it inherits from, the strongest first.
    uses: Vec<String>,
}

/// For each locale, the weakest file first.
pub(super) fn sources<'a>(
    shop: &Sources<'a>,
    findings: &mut Vec<Finding>,
) -> Result<Vec<LocaleFile<'a>>> {
    let components = shop.components;
    let languages = || components.all.iter().filter(|it| it.kind == ComponentKind::Language);
    let mut packs = Vec::new();
    for component in languages() {
        packs.extend(declaration(shop, component, findings)?);
    }
    let mut sources = Vec::new();
    for locale in packs.iter().map(|pack| &pack.locale).unique() {
        for pack in by_strength(&packs, locale).into_iter().rev() {
            // The files are looked up under this name, whichever folder declared the pack.
            let name = pack.key.replace('|', "_").to_lowercase();
            let Some(component) = languages().find(|it| it.name == name) else { continue };
            for (_, file) in csv_files(shop, &component.join("")) {
                sources.push(LocaleFile {
                    locale: locale.clone(),
                    layer: Layer::Pack,
                    component,
                    file,
                });
            }
        }
    }
    Ok(sources)
}

fn declaration(
    shop: &Sources<'_>,
    component: &Component,
    findings: &mut Vec<Finding>,
) -> Result<Option<Pack>> {
    let Some(file) = shop.file(&component.join(DECLARATION)) else { return Ok(None) };
    let Some(root) = dom::read(file, findings)? else { return Ok(None) };
    let text = |name| root.child(name).map_or("", |child| child.text());
    let used = |node: &dom::Node| {
        ["vendor", "package"].map(|name| node.attribute(name).unwrap_or_default()).join("|")
    };
    Ok(Some(Pack {
        locale: text("code").to_owned(),
        key: format!("{}|{}", text("vendor"), text("package")),
        sort_order: text("sort_order").parse().unwrap_or(0),
        uses: root.select("use").map(used).collect(),
    }))
}

/// The packs that count for a locale, the strongest first.
fn by_strength<'p>(packs: &'p [Pack], locale: &str) -> Vec<&'p Pack> {
    let mut own: Vec<&Pack> = packs.iter().filter(|pack| pack.locale == locale).collect();
    // A pack that another inherits from stands behind that one, whatever its own sort order.
    let is_inherited = |pack: &Pack| {
        let others = packs.iter().filter(|other| other.locale == locale && other.key != pack.key);
        with_ancestors(packs, others.collect()).iter().any(|other| other.key == pack.key)
    };
    own.sort_by_cached_key(|pack| (is_inherited(pack), Reverse((pack.sort_order, &pack.key))));
    with_ancestors(packs, own)
}

/// Each of `first`, followed by what it inherits from, without repeats.
fn with_ancestors<'p>(packs: &'p [Pack], mut first: Vec<&'p Pack>) -> Vec<&'p Pack> {
    first.reverse();
    let (mut pending, mut ordered) = (first, Vec::<&Pack>::new());
    while let Some(pack) = pending.pop() {
        if ordered.iter().all(|earlier| earlier.key != pack.key) {
            ordered.push(pack);
            let used = pack.uses.iter().rev();
            pending.extend(used.filter_map(|key| packs.iter().find(|other| other.key == *key)));
        }
    }
    ordered
}
