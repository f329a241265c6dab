//! View files with a new winner, and scripts with other mixins.

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::component::ComponentKind;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::requirejs;

use crate::Result;
use crate::diff::change::{Change, Kind, Severity};
use crate::diff::effects::{self, Effect, Effects};
use crate::diff::side::Side;

pub fn compare(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let mut ids = contested_ids(old, new)?;
    ids.extend(contested_ids(new, old)?);
    let winners = |side: &Side<'_>, other: &Side<'_>, effects: &mut Effects| {
        winners(&ids, side, other, effects)
    };
    let mut changes = effects::compare(Kind::Template, winners, old, new)?;
    changes.extend(effects::compare(Kind::Mixin, mixins, old, new)?);
    Ok(changes.into_iter().map(|change| Change { severity: Severity::Medium, ..change }).collect())
}

/// A winner changes only through a file that comes or goes, or through a theme's ancestry.
fn contested_ids(side: &Side<'_>, other: &Side<'_>) -> Result<Vec<ViewId>> {
    let ancestry =
        |design: &Design<'_>| design.themes.iter().map(|it| it.name.clone()).collect_vec();
    let is_rearranged = side.shared_designs(other)?.iter().any(|(a, b)| ancestry(a) != ancestry(b));
    let others = other.snapshot.files(Scope::Production)?;
    let others: HashSet<&str> = others.iter().map(|file| file.path.as_str()).collect();
    let is_contested = |file: &FileRef<'_>| {
        let is_in_theme =
            || side.holder(&file.path).is_some_and(|it| it.kind == ComponentKind::Theme);
        !others.contains(&*file.path) || is_rearranged && is_in_theme()
    };
    let (files, components) =
        (side.snapshot.files(Scope::Production)?, side.snapshot.components()?);
    Ok(files
        .into_iter()
        .filter(is_contested)
        .filter_map(|it| ViewId::of_file(components, &it))
        .collect())
}

fn winners(ids: &[ViewId], side: &Side<'_>, other: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for (design, other) in side.shared_designs(other)? {
        for id in ids {
            let Some(winner) = design.winner(id)? else { continue };
            if other.winner(id)?.is_none() {
                continue;
            }
            // A component that moves to another folder is still the same winner.
            let words = match side.holder(&winner.path) {
                Some(it) => format!("{} of {}", &winner.path[it.join("").len()..], it.name),
                None => winner.path.clone(),
            };
            effects.add_in(id, design.key(), vec![Effect::new(words, &winner.place(1))]);
        }
    }
    Ok(())
}

fn mixins(side: &Side<'_>, other: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for (design, _) in side.shared_designs(other)? {
        let config = requirejs::config(&design)?;
        for target in config.mixins.keys() {
            let mixins = requirejs::mixins_of(&config, target)
                .map(|mixin| Effect::new(&mixin.id, &mixin.place));
            effects.add_in(target, design.key(), mixins.collect());
        }
    }
    Ok(())
}
