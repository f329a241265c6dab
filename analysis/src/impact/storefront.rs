//! What the pages lose with a module: its scripts, its mixins, and the themes' copies of its files.

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::place::Place;
use magesnap_format::records::requirejs::{NAMING_FILES, NAMINGS};
use magesnap_lookup::design::Design;
use magesnap_lookup::requirejs;
use magesnap_lookup::requirejs::TEXT_PLUGIN;

use super::found::{Effect, Found};
use crate::uses::Reference;
use crate::{Result, Shop};

pub fn add(shop: &Shop<'_>, module: &Component, found: &mut Found) -> Result<()> {
    let (snapshot, folder, prefix) = (shop.snapshot, module.join(""), format!("{}/", module.name));
    let is_own = |id: &str| id.trim_start_matches(TEXT_PLUGIN).starts_with(&prefix);
    for id in snapshot.keys(&NAMINGS)?.into_iter().filter(|id| is_own(id)) {
        for naming in snapshot.get(&NAMINGS, id)?.unwrap_or_default() {
            let path = snapshot.get(&NAMING_FILES, naming.file.to_be_bytes())?;
            if let Some(path) = path.filter(|path| !path.starts_with(&folder)) {
                let usage = format!("{} {}", naming.kind, id.trim_start_matches(TEXT_PLUGIN));
                let place = Place::new(path, naming.line);
                found.push(Effect::Script, Reference::located(shop, &place, None, usage)?);
            }
        }
    }
    for design in Design::all(snapshot)? {
        let config = requirejs::config(&design)?;
        for target in config.mixins.keys().filter(|target| !is_own(target)) {
            let own = requirejs::mixins_of(&config, target)
                .filter(|it| it.place.file.starts_with(&folder));
            let usage = |id| format!("{id} on {target}");
            found.add(
                Effect::Mixin,
                own.map(|it| Reference::at(&it.place, usage(&it.id))).collect_vec(),
            );
        }
    }
    for theme in snapshot.components()?.all.iter().filter(|it| it.kind == ComponentKind::Theme) {
        let files = snapshot.files_under(&theme.join(&prefix), Scope::Production)?;
        let files = files.into_iter().map(|file| Reference::at(&file.place(1), theme.name.clone()));
        found.add(Effect::ThemeFile, files);
    }
    Ok(())
}
