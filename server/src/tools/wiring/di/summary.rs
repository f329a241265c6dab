//! The wiring of a name in a few words, for answers that are about something else.

use itertools::Itertools;
use magesnap_analysis::{Result, Shop, config, di};
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use crate::answer::{abridged, area_tag, counted};

const NAMED: usize = 3;

/// Phrases such as `preference for Acme\Api\CartInterface` and `3 plugins`.
pub fn phrases(shop: &Shop<'_>, name: &str) -> Result<Vec<String>> {
    let built = shop.di().built(name, Area::Global)?;
    let mut phrases = Vec::new();
    if built.class != name {
        phrases.push(format!("builds {}", built.class));
    }
    let mentions = shop.di().declarations(name)?.mentions;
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
    let entry_points = config::entry_points(shop, name)?;
    phrases.extend(naming(
        "runs for",
        entry_points.iter().map(|it| format!("{} {}", it.kind, it.name)),
    ));

    let plugins = shop.di().plugins(&built.class, Area::Global)?;
    let plugins = plugins.iter().filter(|plugin| plugin.off.is_none()).count();
    let arguments = shop.di().setup(&built.type_name, Area::Global)?.arguments.len();
    let counts = [(plugins, "plugin"), (arguments, "di.xml argument")];
    phrases
        .extend(counts.iter().filter(|(count, _)| *count > 0).map(|(n, noun)| counted(*n, noun)));

    let areas = [di::special_areas(shop, name)?, di::special_areas(shop, &built.class)?].concat();
    let areas = areas.into_iter().sorted().dedup().join(", ");
    phrases.extend((!areas.is_empty()).then(|| format!("differs in {areas}")));
    Ok(phrases)
}

fn naming(label: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let names = names.unique().collect_vec();
    (!names.is_empty()).then(|| format!("{label} {}", abridged(&names, NAMED)))
}

/// If `name` is a virtual type in some area, a sentence on its base, and its declaration.
pub fn virtual_type(shop: &Shop<'_>, name: &str) -> Result<Option<(String, Place)>> {
    Ok(di::virtual_base(shop, name)?
        .map(|(area, it)| (format!("Based on {}{}", it.to, area_tag(area)), it.place)))
}
