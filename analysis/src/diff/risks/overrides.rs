//! Theme overrides and mixins.

use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::requirejs;

use super::customisation::Customisation;
use crate::diff::change::{Change, Detail, Relation};
use crate::diff::side::Side;
use crate::{Result, themes};

pub fn in_themes(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let (snapshot, mut risks) = (new.snapshot, Vec::new());
    for (is, was) in new.shared_designs(old)? {
        let Some(theme) = is.theme().filter(|theme| theme.own) else { continue };
        for file in snapshot.files_under(&theme.folder, Scope::Production)? {
            let original = |design| -> Result<_> {
                Ok(themes::hidden_by(design, file)?.into_iter().find(|it| !it.class.own))
            };
            let Some(before) = original(&was)? else { continue };
            let own = Customisation {
                name: file.path.clone(),
                place: file.place(1),
                target: Detail::Target(Relation::Override, before.path.clone()),
            };
            risks.extend(file_change(new, &own, before, original(&is)?)?);
        }
    }
    Ok(risks)
}

pub fn in_mixins(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let mut risks = Vec::new();
    for (is, was) in new.shared_designs(old)? {
        let config = requirejs::config(&is)?;
        for target in config.mixins.keys() {
            let id = ViewId::of_url(&format!("{target}.js"));
            for mixin in
                requirejs::mixins_of(&config, target).filter(|mixin| new.owns(&mixin.place.file))
            {
                let Some(before) = foreign_file(&was, &id)? else { continue };
                let own = Customisation {
                    name: mixin.id.clone(),
                    place: mixin.place.clone(),
                    target: Detail::Target(Relation::Mixin, target.clone()),
                };
                risks.extend(file_change(new, &own, before, foreign_file(&is, &id)?)?);
            }
        }
    }
    Ok(risks)
}

fn file_change(
    new: &Side<'_>,
    own: &Customisation,
    before: FileRef<'_>,
    after: Option<FileRef<'_>>,
) -> Result<Option<Change>> {
    Ok(match after {
        None => Some(own.target_gone(new)),
        Some(after) if after.hash == before.hash => None,
        Some(after) => own.code_change(new, &before.text()?, &after.text()?),
    })
}

/// The file that would win if the shop had none of its own.
fn foreign_file<'a>(design: &Design<'a>, id: &ViewId) -> Result<Option<FileRef<'a>>> {
    Ok(design.resolve(id, None)?.into_iter().find(|file| !file.class.own))
}
