//! Subclasses, preferences and plugins.

use magesnap_format::records::di::{PLUGINS, SETUPS};
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Modifiers, Type, TypeKind};
use magesnap_format::records::place::{Lines, Place};
use magesnap_format::{Result, Scope};
use magesnap_lookup::types::Member;

use super::{Customisation, Risks};
use crate::diff::{Severity, Side};
use magesnap_analysis::classes::signature;

impl Risks<'_> {
    pub(super) fn of_subclasses(&mut self) -> Result<()> {
        for file in self.new.snapshot.files(Scope::Production)? {
            if file.class.own && self.new.holder(&file.path).is_none_or(|it| it.enabled) {
                for class in file.facts(&SYMBOLS)?.types {
                    self.of_subclass(&class, &file.path)?;
                }
            }
        }
        Ok(())
    }

    fn of_subclass(&mut self, class: &Type, file: &str) -> Result<()> {
        let (old, new) = (self.old, self.new);
        for above in class.parent.iter().chain(&class.interfaces).chain(&class.traits) {
            let Some(was) = old.types.entry(above)? else { continue };
            let own = Customisation {
                name: class.name.clone(),
                place: Place::new(file, class.lines.start),
                relation: format!("inherits from {above}"),
            };
            let is_final = |modifiers: Modifiers| modifiers.has(Modifiers::FINAL);
            match new.types.entry(above)? {
                None if !old.owns(&was.file) => self.report_gone(&own),
                Some(is) if is_final(is.modifiers) && !is_final(was.modifiers) => {
                    self.report(&own, Severity::High, "its parent is now final", Vec::new());
                }
                Some(_) => {
                    self.of_overrides(class, file, above)?;
                    self.of_new_duties(class, above, &own)?;
                }
                None => {}
            }
        }
        Ok(())
    }

    fn of_overrides(&mut self, class: &Type, file: &str, above: &str) -> Result<()> {
        for method in &class.methods {
            let was = self.old.types.method(above, &method.name)?;
            let Some(was) = was.filter(|was| !was.modifiers.has(Modifiers::PRIVATE)) else {
                continue;
            };
            let own = Customisation {
                name: format!("{}::{}", class.name, method.name),
                place: Place::new(file, method.lines.start),
                relation: format!("overrides {}::{}", was.owner.name, was.name),
            };
            self.compare_method(&own, above, &method.name)?;
        }
        Ok(())
    }

    /// Methods without a body that a concrete class must now implement.
    fn of_new_duties(&mut self, class: &Type, above: &str, own: &Customisation) -> Result<()> {
        if class.kind != TypeKind::Class || class.modifiers.has(Modifiers::ABSTRACT) {
            return Ok(());
        }
        let is_abstract = |it: &Member| {
            it.owner.kind == TypeKind::Interface || it.modifiers.has(Modifiers::ABSTRACT)
        };
        let mut lines = Vec::new();
        for duty in self.new.types.methods(above)?.into_iter().filter(is_abstract) {
            let is_new = self.old.types.method(above, &duty.name)?.is_none();
            let nearest = self.new.types.method(&class.name, &duty.name)?;
            if is_new && nearest.as_ref().is_some_and(is_abstract) {
                lines.push(format!("+ {}", signature(&duty)));
            }
        }
        if !lines.is_empty() {
            self.report(own, Severity::High, "it lacks a method that is now required", lines);
        }
        Ok(())
    }

    /// A replacement that extends the original is covered as a subclass.
    pub(super) fn of_preferences(&mut self) -> Result<()> {
        let (old, new) = (self.old, self.new);
        for name in new.snapshot.keys(&SETUPS)? {
            let setups = new.snapshot.get(&SETUPS, name)?.unwrap_or_default();
            let preferences = setups.into_iter().filter_map(|(_, setup)| setup.preference);
            for preference in preferences.filter(|it| new.owns(&it.place.file)) {
                let replaced = &displaced_class(old, name)?;
                let Some(was) = old.types.class(replaced)?.filter(|it| !it.file_class.own) else {
                    continue;
                };
                let own = Customisation {
                    name: preference.to.clone(),
                    place: preference.place,
                    relation: format!("is preferred to {replaced}"),
                };
                match new.types.class(replaced)? {
                    None => self.report_gone(&own),
                    Some(is) if !new.types.is_a(&preference.to, replaced)? => {
                        let before = source(old, &was.file, was.lines)?;
                        let after = source(new, &is.file, is.lines)?;
                        self.compare_text(&own, &before, &after);
                    }
                    Some(_) => {}
                }
            }
        }
        Ok(())
    }

    pub(super) fn of_plugins(&mut self) -> Result<()> {
        let (old, new) = (self.old, self.new);
        let plugins = new.snapshot.scan(&PLUGINS, "")?.into_iter();
        for plugin in plugins.filter(|it| it.off.is_none() && new.owns(&it.place.file)) {
            let built = old.di().built(&plugin.target, plugin.area)?.class;
            for hook in &plugin.hooks {
                // The class that runs tells more than its interface, unless it is the shop's own.
                let is_foreign = old
                    .types
                    .method(&built, &hook.method)?
                    .is_some_and(|it| !it.owner.file_class.own);
                let is_still_built = new.di().built(&plugin.target, plugin.area)?.class == built;
                let target = if is_foreign && is_still_built { &built } else { &plugin.target };
                let own = Customisation {
                    name: format!("{}::{}", plugin.class, hook.name()),
                    place: hook.place.clone(),
                    relation: format!("is a plugin of {target}::{}", hook.method),
                };
                self.compare_method(&own, target, &hook.method)?;
            }
        }
        Ok(())
    }

    fn compare_method(&mut self, own: &Customisation, class: &str, method: &str) -> Result<()> {
        let (old, new) = (self.old, self.new);
        let was = old.types.method(class, method)?.filter(|it| !it.owner.file_class.own);
        match (was, new.types.method(class, method)?) {
            (None, _) => {}
            (Some(_), None) => self.report_gone(own),
            (Some(was), Some(is)) if contract(&was) != contract(&is) => {
                let lines = vec![format!("- {}", signature(&was)), format!("+ {}", signature(&is))];
                self.report(own, Severity::High, "its target's signature changed", lines);
            }
            (Some(was), Some(is)) => {
                let before = source(old, &was.owner.file, was.lines)?;
                let after = source(new, &is.owner.file, is.lines)?;
                self.compare_text(own, &before, &after);
            }
        }
        Ok(())
    }
}

/// What `name` would build if the shop had no preference of its own for it.
fn displaced_class(side: &Side<'_>, name: &str) -> Result<String> {
    let Some(winner) = side.di().setup(name, Area::Global)?.preference else {
        return Ok(name.to_owned());
    };
    let losers = winner.overridden.into_iter().map(|loser| (loser.what, loser.place));
    let foreign =
        losers.chain([(winner.to, winner.place)]).rfind(|(_, place)| !side.owns(&place.file));
    Ok(foreign.map_or_else(|| name.to_owned(), |(class, _)| class))
}

/// What PHP holds an override or a caller to.
fn contract(method: &Member) -> impl PartialEq {
    let keywords = [Modifiers::PROTECTED, Modifiers::PRIVATE, Modifiers::STATIC, Modifiers::FINAL];
    let parameters =
        method.parameters.iter().map(|it| (&it.hint, it.default.is_some(), it.variadic));
    (keywords.map(|word| method.modifiers.has(word)), Vec::from_iter(parameters), &method.returns)
}

fn source(side: &Side<'_>, path: &str, lines: Lines) -> Result<String> {
    let text = side.snapshot.file(path)?.map(|file| file.text()).transpose()?.unwrap_or_default();
    let within =
        (1..).zip(text.split_inclusive('\n')).filter(|(number, _)| lines.contains(*number));
    Ok(within.map(|(_, line)| line).collect())
}
