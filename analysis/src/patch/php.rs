//! The methods and classes that edits of a PHP file change.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::php::{Method, Modifiers};
use magesnap_format::records::place::{Lines, Place};

use super::change::{Action, Change, Risk};
use super::edits::Edit;
use super::unified::Sign;
use crate::Result;

pub fn changes(path: &str, file: Option<FileRef<'_>>, edits: &[Edit<'_>]) -> Result<Vec<Change>> {
    let types = file.map(|file| file.facts(&SYMBOLS)).transpose()?.unwrap_or_default().types;
    let declares = |sign, name: &str| {
        edits.iter().any(|it| it.sign == sign && declared_in(it.text) == Some(name))
    };
    let mut found: Vec<Change> = Vec::new();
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
        match found.iter_mut().find(|it| it.name == name) {
            Some(change) => {
                change.action = change.action.max(action);
                if edit.is_held && declared_in(edit.text).is_some() {
                    change.place.line = edit.line;
                }
            }
            None => found.push(Change {
                method: class
                    .zip(method)
                    .map(|(class, name)| (class.name.clone(), name.to_owned())),
                ..Change::new(name, action, Place::new(path, edit.line))
            }),
        }
    }
    if types.iter().any(|class| class.modifiers.has(Modifiers::API)) {
        for change in found.iter_mut().filter(|change| change.action.is_breaking()) {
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
