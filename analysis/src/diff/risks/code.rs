//! Subclasses, preferences and plugins.

use magesnap_format::Scope;
use magesnap_format::records::di::{PLUGINS, SETUPS};
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Modifiers, Type};
use magesnap_format::records::place::{Lines, Place};
use magesnap_lookup::types::Member;

use super::customisation::{Customisation, is_same_code};
use crate::Result;
use crate::classes::signature;
use crate::diff::change::{Change, Detail, Reason, Relation};
use crate::diff::side::Side;

pub fn in_subclasses(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let mut risks = Vec::new();
    for file in new.snapshot.files(Scope::Production)? {
        if file.class.own && new.holder(&file.path).is_none_or(|it| it.enabled) {
            for class in file.facts(&SYMBOLS)?.types {
                for above in class.parent.iter().chain(&class.interfaces).chain(&class.traits) {
                    risks.extend(in_subclass(old, new, &class, &file.path, above)?);
                }
            }
        }
    }
    Ok(risks)
}

fn in_subclass(
    old: &Side<'_>,
    new: &Side<'_>,
    class: &Type,
    file: &str,
    above: &str,
) -> Result<Vec<Change>> {
    let Some(was) = old.types.entry(above)? else { return Ok(Vec::new()) };
    let own = Customisation {
        name: class.name.clone(),
        place: Place::new(file, class.lines.start),
        target: Detail::Target(Relation::Subclass, above.to_owned()),
    };
    if new.types.entry(above)?.is_none() {
        return Ok(Vec::from_iter((!old.owns(&was.file)).then(|| own.target_gone(new))));
    }
    let mut risks = Vec::new();
    for method in &class.methods {
        let was = old.types.method(above, &method.name)?;
        let Some(was) = was.filter(|it| !it.modifiers.has(Modifiers::PRIVATE)) else { continue };
        let own = Customisation {
            name: format!("{}::{}", class.name, method.name),
            place: Place::new(file, method.lines.start),
            target: Detail::Target(Relation::Override, format!("{}::{}", was.owner.name, was.name)),
        };
        risks.extend(method_change(old, new, &own, above, &method.name)?);
    }
    Ok(risks)
}

/// A replacement that extends the original is covered as a subclass.
pub fn in_preferences(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let mut risks = Vec::new();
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
                target: Detail::Target(Relation::Preference, replaced.clone()),
            };
            match new.types.class(replaced)? {
                None => risks.push(own.target_gone(new)),
                Some(is) if !new.types.is_a(&preference.to, replaced)? => {
                    let before = source(old, &was.file, was.lines)?;
                    risks.extend(own.code_change(new, &before, &source(new, &is.file, is.lines)?));
                }
                Some(_) => {}
            }
        }
    }
    Ok(risks)
}

pub fn in_plugins(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let mut risks = Vec::new();
    let plugins = new.snapshot.scan(&PLUGINS, "")?.into_iter();
    for plugin in plugins.filter(|it| it.off.is_none() && new.owns(&it.place.file)) {
        let built = old.di().built(&plugin.target, plugin.area)?.class;
        let is_still_built = new.di().built(&plugin.target, plugin.area)?.class == built;
        for hook in &plugin.hooks {
            // The class that runs tells more than its interface, unless it is the shop's own.
            let is_foreign =
                old.types.method(&built, &hook.method)?.is_some_and(|it| !it.owner.file_class.own);
            let target = if is_foreign && is_still_built { &built } else { &plugin.target };
            let own = Customisation {
                name: format!("{}::{}", plugin.class, hook.name()),
                place: hook.place.clone(),
                target: Detail::Target(Relation::Plugin, format!("{target}::{}", hook.method)),
            };
            risks.extend(method_change(old, new, &own, target, &hook.method)?);
        }
    }
    Ok(risks)
}

fn method_change(
    old: &Side<'_>,
    new: &Side<'_>,
    own: &Customisation,
    class: &str,
    method: &str,
) -> Result<Option<Change>> {
    let was = old.types.method(class, method)?;
    let Some(was) = was.filter(|it| !it.owner.file_class.own) else { return Ok(None) };
    let Some(is) = new.types.method(class, method)? else { return Ok(Some(own.target_gone(new))) };
    let before = source(old, &was.owner.file, was.lines)?;
    let after = source(new, &is.owner.file, is.lines)?;
    let body = |source| str::split_once(source, '{').map_or("", |(_, body)| body);
    if contract(&was) == contract(&is) || !is_same_code(body(&before), body(&after)) {
        return Ok(own.code_change(new, &before, &after));
    }
    // Without spans the rules cannot tell whether it fits.
    let is_judged = new.snapshot.has_spans();
    let reason = if is_judged { Reason::SignatureFits } else { Reason::SignatureChanged };
    let signatures = vec![Detail::Removed(signature(&was)), Detail::Added(signature(&is))];
    Ok(Some(own.risk(new, reason, signatures)))
}

/// What `name` would build if the shop had no preference of its own for it.
fn displaced_class(side: &Side<'_>, name: &str) -> Result<String> {
    let Some(winner) = side.di().setup(name, Area::Global)?.preference else {
        return Ok(name.to_owned());
    };
    let ineffective = winner.overridden.into_iter().map(|ignored| (ignored.what, ignored.place));
    let foreign =
        ineffective.chain([(winner.to, winner.place)]).rfind(|(_, place)| !side.owns(&place.file));
    Ok(foreign.map_or_else(|| name.to_owned(), |(class, _)| class))
}

/// The parts of a signature that matter to an override or a caller.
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
