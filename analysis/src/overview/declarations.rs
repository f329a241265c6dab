//! What a module changes in the events, tables and scripts of others.

use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::requirejs::EVERY_MODULE;
use magesnap_format::records::schema::DB_TABLES;
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::requirejs;

use super::classes::declaring_file;
use super::survey::{Kind, Survey, Target};
use crate::patch::Risk;
use crate::{Result, events};

pub fn observers(survey: &mut Survey<'_>) -> Result<()> {
    let shop = survey.shop;
    for event in events::all(shop)?.iter() {
        for observer in events::observers(event, None) {
            let Some(declared) = survey.declared(Kind::Observer, observer.area, &observer.place)?
            else {
                continue;
            };
            // A name that no code spells is as a rule one that Magento's models put together.
            let dispatches = shop.snapshot.dispatches_of(&event.name)?;
            let files = || dispatches.iter().map(|it| it.place.file.as_str());
            let file = files().find(|file| survey.is_foreign(&declared, file)).or(files().next());
            let class = observer.class.as_deref().unwrap_or(&observer.name);
            survey.add(
                &declared,
                Target { name: &event.name, file },
                class,
                (Risk::Low, "observes it"),
            );
        }
        for scope in &event.scopes {
            for loser in scope.ineffective.iter().filter(|it| it.reason == Ineffective::DISABLED) {
                if let Some(declared) = survey.declared(Kind::Observer, scope.area, &loser.place)?
                    && let Some(file) = declaring_file(shop, &loser.what)?
                {
                    let verdict = (Risk::High, format!("is disabled for {}", event.name));
                    survey.add(
                        &declared,
                        Target { name: &loser.what, file: Some(&file) },
                        "",
                        verdict,
                    );
                }
            }
        }
    }
    Ok(())
}

pub fn columns(survey: &mut Survey<'_>) -> Result<()> {
    for table in survey.shop.snapshot.scan(&DB_TABLES, "")? {
        for column in &table.columns {
            let added = (&column.place, &table.place, Risk::Low, "is added");
            let changed = |place| (place, &column.place, Risk::Medium, "is redefined");
            for (place, original, risk, reason) in
                column.changed_at.iter().map(changed).chain([added])
            {
                if let Some(declared) = survey.declared(Kind::Column, Area::Global, place)? {
                    let name = &format!("{}.{}", table.name, column.name);
                    let target = Target { name, file: Some(&original.file) };
                    survey.add(&declared, target, "", (risk, reason));
                }
            }
        }
    }
    Ok(())
}

/// An alias counts if its id is that of a file too, which then no longer loads.
pub fn scripts(survey: &mut Survey<'_>, design: &Design<'_>) -> Result<()> {
    let config = requirejs::config(design)?;
    let mixins = config.mixins.keys().flat_map(|id| {
        let verdict = (Risk::Low, "wraps it");
        requirejs::mixins_of(&config, id)
            .map(move |it| (Kind::Mixin, id, &it.id, &it.place, verdict))
    });
    let aliases = config.map.get(EVERY_MODULE).into_iter().flatten().chain(&config.paths);
    let aliases = aliases.filter_map(|(id, rule)| {
        let other = rule.values.first().filter(|other| *other != id)?;
        Some((Kind::Alias, id, other, &rule.place, (Risk::Medium, "loads in its place")))
    });
    for (kind, id, by, place, verdict) in mixins.chain(aliases) {
        let Some(declared) = survey.declared(kind, design.area, place)? else { continue };
        for ending in [".js", "", ".html"] {
            if let Some(file) = design.winner(&ViewId::of_url(&format!("{id}{ending}")))? {
                survey.add(&declared, Target { name: id, file: Some(&file.path) }, by, verdict);
            }
        }
    }
    Ok(())
}
