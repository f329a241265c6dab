//! How a module changes the classes of others by preferences and plugins, and they its own.

use magesnap_format::records::component::Component;
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use crate::di::{all_mentions, all_plugins};
use crate::{Result, Shop};

#[derive(Default)]
pub struct Footprint {
    pub changes: Vec<ClassChange>,
    pub changed_by: Vec<ClassChange>,
}

pub struct ClassChange {
    /// A preference or a plugin.
    pub kind: MentionKind,
    pub target: String,
    pub class: String,
    pub area: Area,
    pub place: Place,
}

impl Footprint {
    pub fn new(shop: &Shop<'_>, module: &Component) -> Result<Self> {
        let (mentions, plugins) = (all_mentions(shop)?, all_plugins(shop)?);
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
            list.push(ClassChange { kind, target, class, area, place });
        }
        let components = shop.snapshot.components()?.by_folder();
        let is_own = |it: &ClassChange| components.holding(&it.place.file).is_some_and(|it| it.own);
        footprint.changes.sort_by(|a, b| (a.kind, &a.place).cmp(&(b.kind, &b.place)));
        footprint.changed_by.sort_by_cached_key(|it| (!is_own(it), it.kind, it.place.clone()));
        Ok(footprint)
    }
}
