//! How a module changes the classes of others by preferences and plugins, and they its own.

use magesnap_format::records::component::Component;
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::answer::{Text, area_tag};
use crate::tools::wiring::di::catalog;
use magesnap_analysis::{Result, Shop};

const LISTED: usize = 8;

#[derive(Default, Serialize)]
pub struct Footprint {
    changes: Vec<Change>,
    changed_by: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    /// A preference or a plugin.
    kind: MentionKind,
    target: String,
    class: String,
    #[serde(skip)]
    area: Area,
    #[serde(flatten)]
    place: Place,
}

impl Footprint {
    pub fn of(shop: &Shop<'_>, module: &Component) -> Result<Self> {
        let (mentions, plugins) = (catalog::mentions(shop)?, catalog::plugins(shop)?);
        let preferences = mentions.0.iter().filter(|(_, it)| it.kind == MentionKind::Preference);
        let preferences =
            preferences.map(|(class, it)| (it.kind, &it.owner, class, it.area, &it.place));
        let running = plugins.0.iter().filter(|plugin| plugin.off.is_none());
        let running =
            running.map(|it| (MentionKind::Plugin, &it.target, &it.class, it.area, &it.place));

        let (etc, namespace) = (module.join("etc/"), module.name.replace('_', "\\") + "\\");
        let mut footprint = Self::default();
        for (kind, target, class, area, place) in preferences.chain(running) {
            let list = match (place.file.starts_with(&etc), target.starts_with(&namespace)) {
                (true, false) => &mut footprint.changes,
                (false, true) => &mut footprint.changed_by,
                _ => continue,
            };
            let (target, class, place) = (target.clone(), class.clone(), place.clone());
            list.push(Change { kind, target, class, area, place });
        }
        let components = shop.snapshot.components()?.by_folder();
        let is_own = |it: &Change| components.holding(&it.place.file).is_some_and(|it| it.own);
        footprint.changes.sort_by(|a, b| (a.kind, &a.place).cmp(&(b.kind, &b.place)));
        footprint.changed_by.sort_by_cached_key(|it| (!is_own(it), it.kind, it.place.clone()));
        Ok(footprint)
    }

    pub fn write(&self, out: &mut Text) {
        let write = |out: &mut Text, Change { kind, target, class, area, place }: &Change| {
            out.fact(format_args!("{kind} for {target}{}: {class}", area_tag(*area)), place);
        };
        out.short_section("changes classes of others:", &self.changes, LISTED, write);
        out.short_section("others change its classes:", &self.changed_by, LISTED, write);
    }
}
