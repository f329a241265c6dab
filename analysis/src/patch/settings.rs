//! What edits of `app/etc/config.php` change.

use itertools::Itertools;
use magesnap_format::records::place::Place;

use super::change::{Action, Change, Risk};
use super::edits::Edit;
use super::unified::Sign;
use crate::{Result, Shop};

const LISTED_MODULES: usize = 6;

/// The modules that are switched. The other values may be secret, so none is repeated.
pub fn changes(shop: &Shop<'_>, path: &str, edits: &[Edit<'_>]) -> Result<Vec<Change>> {
    let with =
        |sign| edits.iter().filter(|it| it.sign == sign).filter_map(Switch::read).collect_vec();
    let (before, after) = (with(Sign::Removed), with(Sign::Added));
    let mut found = Vec::new();
    for &Switch { module, line, .. } in after.iter().chain(&before).unique_by(|it| it.module) {
        let is_on = |side: &[Switch<'_>]| side.iter().any(|it| it.module == module && it.is_on);
        let action = match (is_on(&before), is_on(&after)) {
            (true, false) => Action::Removed,
            (false, true) => Action::Added,
            _ => Action::Changed,
        };
        found.push(of_module(shop, module, action, Place::new(path, line))?);
    }
    if let Some(edit) = edits.iter().find(|edit| Switch::read(edit).is_none()) {
        let mut change =
            Change::new("settings".to_owned(), Action::Changed, Place::new(path, edit.line));
        change.risk(Risk::Medium, "values here override the database, and need app:config:import");
        found.push(change);
    }
    Ok(found)
}

fn of_module(shop: &Shop<'_>, module: &str, action: Action, place: Place) -> Result<Change> {
    let mut change = Change::new(format!("module {module}"), action, place);
    let enabled = shop.snapshot.components()?.enabled_modules();
    let needing = enabled.filter(|it| it.dependencies.iter().any(|needed| needed.on == module));
    let needed =
        change.reaches("depended on by", needing.map(|it| it.name.clone()), LISTED_MODULES);
    match action {
        Action::Removed if needed > 0 => change.risk(Risk::High, "other modules depend on it"),
        Action::Removed => change.risk(Risk::Medium, "its tables leave the declared schema"),
        _ => change.risk(Risk::Medium, "it changes which configuration is merged, or its order"),
    }
    Ok(change)
}

/// A line such as `'Acme_Shipping' => 1,`.
struct Switch<'a> {
    module: &'a str,
    is_on: bool,
    line: u32,
}

impl<'a> Switch<'a> {
    fn read(edit: &Edit<'a>) -> Option<Self> {
        let (key, value) = edit.text.split_once("=>")?;
        let module = key.trim().trim_matches(['\'', '"']);
        let state: u8 = value.trim().trim_end_matches(',').parse().ok()?;
        let is_module = module.contains('_') && module.starts_with(char::is_uppercase);
        is_module.then_some(Self { module, is_on: state != 0, line: edit.line })
    }
}
