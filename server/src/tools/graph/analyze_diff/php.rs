//! The methods and classes that edits of a PHP file change, and what those reach.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Method, Modifiers, Type};
use magesnap_format::records::place::{Lines, Place};

use super::edits::Edit;
use super::unified::Sign;
use super::{Action, Change, Risk};
use crate::answer::counted;
use crate::graph::callers::Match;
use crate::graph::{methods, reach};
use crate::tools::wiring::di::di;
use crate::{Result, Shop};

const MANY_CALLERS: usize = 10;
const COMMON_NAME: usize = 400;
const LISTED: usize = 4;
const MOST_SUBTYPES: usize = 300;

/// A change, with the class and the method whose reach is yet to be looked up.
pub struct Changed {
    pub change: Change,
    pub target: Option<(String, String)>,
}

pub fn changes(path: &str, file: Option<FileRef<'_>>, edits: &[Edit<'_>]) -> Result<Vec<Changed>> {
    let types = file.map(|file| file.facts(&SYMBOLS)).transpose()?.unwrap_or_default().types;
    let declares = |sign, name: &str| {
        edits.iter().any(|it| it.sign == sign && declared_in(it.text) == Some(name))
    };
    let mut found: Vec<Changed> = Vec::new();
    // The lines after a `function` that the snapshot lacks are that function's.
    let mut absent_at = None;
    for edit in edits {
        let class = types.iter().find(|it| it.lines.contains(edit.line)).or(types.first());
        let holder =
            class.and_then(|it| it.methods.iter().find(|method| is_inside(edit, method.lines)));
        let (method, action) = match (declared_in(edit.text), holder) {
            (Some(name), _) => {
                absent_at = (!edit.is_held).then_some(edit.line);
                let action = match (declares(Sign::Removed, name), declares(Sign::Added, name)) {
                    (true, true) => Action::Signature,
                    (true, false) => Action::Removed,
                    _ => Action::Added,
                };
                (Some(name), action)
            }
            _ if !edit.is_held && absent_at == Some(edit.line) => continue,
            (_, Some(method)) if is_in_signature(edit, method) => {
                (Some(&*method.name), Action::Signature)
            }
            (_, Some(method)) => (Some(&*method.name), Action::Changed),
            _ if edit.text.starts_with("use ") => continue,
            _ => (None, Action::Changed),
        };
        let constant =
            class.and_then(|it| it.constants.iter().find(|c| edit.is_held && c.line == edit.line));
        let member = method.or(constant.map(|it| it.name.as_str()));
        let name = class.map(|it| it.name.as_str()).into_iter().chain(member).join("::");
        let name = if name.is_empty() { "code".to_owned() } else { name };
        match found.iter_mut().find(|it| it.change.name == name) {
            Some(Changed { change, .. }) => {
                change.action = change.action.max(action);
                if edit.is_held && declared_in(edit.text).is_some() {
                    change.place.line = edit.line;
                }
            }
            None => found.push(Changed {
                change: Change::new(name, action, Place::new(path, edit.line)),
                target: class
                    .zip(method)
                    .map(|(class, method)| (class.name.clone(), method.to_owned())),
            }),
        }
    }
    let is_api = |class: &Type| class.modifiers.has(Modifiers::API);
    for Changed { change, .. } in found.iter_mut().filter(|_| types.iter().any(is_api)) {
        if change.action >= Action::Signature {
            change.risk(Risk::High, "its type is marked @api, so other packages may rely on it");
        }
    }
    Ok(found)
}

/// The name after `function`, unless it is a closure's line.
fn declared_in(line: &str) -> Option<&str> {
    let (before, after) = line.split_once("function ")?;
    let is_modifier =
        |word| ["public", "protected", "private", "static", "final", "abstract"].contains(&word);
    let name = after.trim_start_matches([' ', '&']).split_once('(')?.0.trim();
    (before.split_whitespace().all(is_modifier) && !name.is_empty()).then_some(name)
}

fn is_inside(edit: &Edit<'_>, lines: Lines) -> bool {
    lines.contains(edit.line) && (edit.is_held || edit.line < lines.end)
}

/// Among parameters that stand on lines of their own.
fn is_in_signature(edit: &Edit<'_>, method: &Method) -> bool {
    let last = method.parameters.last().map_or(0, |parameter| parameter.line);
    last > method.lines.start && edit.line <= last
}

/// Adds the method's callers, plugins, overrides and entry points, and the risks that they make.
pub fn add_reach(shop: &Shop<'_>, class: &str, method: &str, change: &mut Change) -> Result<()> {
    let is_breaking = change.action >= Action::Signature;
    let grade = if is_breaking { Risk::High } else { Risk::Medium };
    let (mut sites, is_partial) = reach::callers_of(shop, class, method, COMMON_NAME)?;
    sites.retain(|site| site.certainty == Match::Resolved && !site.module_off);
    let outside = sites.iter().filter(|site| site.place.file != change.place.file).count();
    change.reaches(
        if is_partial { "called, among the files that name its class, by" } else { "called by" },
        sites.iter().map(|it| methods::label(it.class.as_deref(), &it.method)),
        LISTED,
    );
    if outside > if is_breaking { 0 } else { MANY_CALLERS } {
        change.risk(grade, format!("{} in other files", counted(outside, "call")));
    }

    let mut plugins = Vec::new();
    for &area in Area::ALL {
        plugins.extend(di(shop).chain(class, method, area)?.into_iter().map(|it| it.plugin.class));
    }
    if change.reaches("wrapped by", plugins, LISTED) > 0 && is_breaking {
        change.risk(grade, "plugins take its parameters");
    }

    let mut overriding = Vec::new();
    for subtype in shop.types.subtypes(class)?.into_iter().take(MOST_SUBTYPES) {
        let class = shop.types.class(&subtype.name)?;
        overriding.extend(class.filter(|it| it.method(method).is_some()).map(|it| it.name.clone()));
    }
    if change.reaches("also declared by the subtypes", overriding, LISTED) > 0 && is_breaking {
        change.risk(grade, "subtypes declare it too");
    }

    let is_plugin = ["before", "around", "after"].iter().any(|prefix| method.starts_with(prefix));
    let mentions = di(shop).declarations(class)?.mentions.into_iter().filter(|_| is_plugin);
    let targets = mentions.filter(|it| it.kind == MentionKind::Plugin);
    if change.reaches("a plugin on", targets.map(|it| it.owner), LISTED) > 0 {
        change.risk(Risk::Medium, "it runs on every call of the method that it wraps");
    }

    let reached = reach::entry_points(shop, class, &sites)?.entry_points.into_iter();
    let reached = reached.filter(|it| it.calls > 0 || it.entry.method.eq_ignore_ascii_case(method));
    if change.reaches("runs for", reached.map(|it| methods::describe(&it.entry)), LISTED)
        > MANY_CALLERS
    {
        change.risk(Risk::Medium, "many entry points reach it");
    }
    Ok(())
}
