//! The wiring of a name in a few words, for answers that are about something else.

use itertools::Itertools;
use magesnap_format::records::di::{MentionKind, SETUPS};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use super::di;
use super::plugin_list::plugins_of;
use crate::answer::{abridged, area_tag, counted};
use magesnap_analysis::{Result, Shop};

const NAMED: usize = 3;

/// Phrases such as `preference for Acme\Api\CartInterface` and `3 plugins`.
pub fn phrases(shop: &Shop<'_>, name: &str) -> Result<Vec<String>> {
    let built = di(shop).built(name, Area::Global)?;
    let mut phrases = Vec::new();
    if built.class != name {
        phrases.push(format!("builds {}", built.class));
    }
    let mentions = di(shop).declarations(name)?.mentions;
    let labels = [
        (MentionKind::Preference, "preference for"),
        (MentionKind::Plugin, "plugin of"),
        (MentionKind::VirtualType, "base of the virtual types"),
        (MentionKind::Object, "argument of"),
        (MentionKind::Text, "named in an argument of"),
    ];
    for (kind, label) in labels {
        let of_kind = mentions.iter().filter(|mention| mention.kind == kind);
        phrases
            .extend(naming(label, of_kind.map(|it| format!("{}{}", it.owner, area_tag(it.area)))));
    }
    let entry_points = shop.snapshot.entry_points_of(name)?;
    phrases.extend(naming(
        "runs for",
        entry_points.iter().map(|it| format!("{} {}", it.kind, it.name)),
    ));

    let plugins = plugins_of(shop, &built.class, Area::Global)?;
    let plugins = plugins.iter().filter(|plugin| plugin.off.is_none()).count();
    let arguments = di(shop).setup(&built.type_name, Area::Global)?.arguments.len();
    let counts = [(plugins, "plugin"), (arguments, "di.xml argument")];
    phrases
        .extend(counts.iter().filter(|(count, _)| *count > 0).map(|(n, noun)| counted(*n, noun)));

    let mut areas = Vec::new();
    for key in [name, &built.class] {
        areas.extend(shop.snapshot.get(&SETUPS, key)?.into_iter().flatten().map(|(area, _)| area));
    }
    let areas = areas.into_iter().filter(|area| *area != Area::Global).sorted().dedup().join(", ");
    phrases.extend((!areas.is_empty()).then(|| format!("differs in {areas}")));
    Ok(phrases)
}

fn naming(label: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let names = names.unique().collect_vec();
    (!names.is_empty()).then(|| format!("{label} {}", abridged(&names, NAMED)))
}

/// If `name` is a virtual type in some area, a sentence on its base, and its declaration.
pub fn virtual_type(shop: &Shop<'_>, name: &str) -> Result<Option<(String, Place)>> {
    let setups = shop.snapshot.get(&SETUPS, name)?.into_iter().flatten();
    let mut bases = setups.filter_map(|(area, setup)| Some((area, setup.base?)));
    Ok(bases.next().map(|(area, it)| (format!("Based on {}{}", it.to, area_tag(area)), it.place)))
}
