//! Theme overrides and mixins.

use magesnap_format::{FileRef, Result, Scope};
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::requirejs;

use super::{Customisation, Risks};

impl Risks<'_> {
    pub(super) fn of_theme_overrides(&mut self) -> Result<()> {
        let snapshot = self.new.snapshot;
        for (is, was) in self.new.shared_designs(self.old)? {
            let Some(theme) = is.theme().filter(|theme| theme.own) else { continue };
            for file in snapshot.files_under(&theme.folder, Scope::Production)? {
                let original = |design| match ViewId::of_file(snapshot.components()?, &file) {
                    Some(id) => foreign_file(design, &id),
                    None => replaced_layout(design, &file.path[theme.folder.len()..]),
                };
                let Some(before) = original(&was)? else { continue };
                let own = Customisation {
                    name: file.path.clone(),
                    place: file.place(1),
                    relation: format!("overrides {}", before.path),
                };
                self.compare_file(&own, before, original(&is)?)?;
            }
        }
        Ok(())
    }

    pub(super) fn of_mixins(&mut self) -> Result<()> {
        let new = self.new;
        for (is, was) in new.shared_designs(self.old)? {
            let config = requirejs::config(&is)?;
            for target in config.mixins.keys() {
                let id = ViewId::of_url(&format!("{target}.js"));
                for mixin in requirejs::mixins_of(&config, target)
                    .filter(|mixin| new.owns(&mixin.place.file))
                {
                    let Some(before) = foreign_file(&was, &id)? else { continue };
                    let own = Customisation {
                        name: mixin.id.clone(),
                        place: mixin.place.clone(),
                        relation: format!("is a mixin of {target}"),
                    };
                    self.compare_file(&own, before, foreign_file(&is, &id)?)?;
                }
            }
        }
        Ok(())
    }

    fn compare_file(
        &mut self,
        own: &Customisation,
        old: FileRef<'_>,
        new: Option<FileRef<'_>>,
    ) -> Result<()> {
        match new {
            None => self.report_gone(own),
            Some(new) if new.hash == old.hash => {}
            Some(new) => self.compare_text(own, &old.text()?, &new.text()?),
        }
        Ok(())
    }
}

/// The file that would win if the shop had none of its own.
fn foreign_file<'a>(design: &Design<'a>, id: &ViewId) -> Result<Option<FileRef<'a>>> {
    Ok(design.resolve(id, None)?.into_iter().find(|file| !file.class.own))
}

/// What a theme's `Module/layout/override/base/FILE` or `.../override/theme/Vendor/name/FILE` replaces.
fn replaced_layout<'a>(design: &Design<'a>, path: &str) -> Result<Option<FileRef<'a>>> {
    let (snapshot, area) = (design.snapshot, design.area);
    let components = snapshot.components()?;
    let paths = match path.split('/').collect::<Vec<_>>()[..] {
        [module, folder, "override", "base", file] => components.named(module).map(|module| {
            [area.as_str(), "base"]
                .map(|area| module.join(&format!("view/{area}/{folder}/{file}")))
                .into()
        }),
        [module, folder, "override", "theme", vendor, name, file] => components
            .named(&format!("{area}/{vendor}/{name}"))
            .map(|theme| vec![theme.join(&format!("{module}/{folder}/{file}"))]),
        _ => None,
    };
    let found = paths.iter().flatten().find_map(|path| snapshot.file(path).transpose());
    Ok(found.transpose()?.filter(|file| !file.class.own))
}
