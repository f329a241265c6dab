//! Components that come, go, are switched, upgraded or reordered.

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::component::Component;

use crate::diff::effects::{self, Effects, labelled};
use crate::diff::{Action, Change, Kind, Severity, Side};

const ENABLED: &str = "enabled";
const DISABLED: &str = "disabled";

pub fn compare(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let rate = |change: Change| {
        let came =
            |part: &str| change.details.iter().any(|line| line.strip_prefix("+ ") == Some(part));
        let note = match change.action {
            Action::Changed if came(ENABLED) => "switched on",
            Action::Changed if came(DISABLED) => "switched off",
            Action::Changed => "another version",
            _ => return Change { severity: Severity::Medium, ..change },
        };
        change.rated(Severity::Medium, note)
    };
    Ok(effects::compare(Kind::Module, describe, old, new)?.into_iter().map(rate).collect())
}

/// Whether the change is that `module` comes, goes or is switched, and not only upgraded or moved.
pub fn switches(change: &Change, module: &str) -> bool {
    let is_state = |line: &String| line.ends_with(ENABLED) || line.ends_with(DISABLED);
    change.kind == Kind::Module && change.subject == module && change.details.iter().any(is_state)
}

fn describe(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for component in &side.snapshot.components()?.all {
        let Component { name, registered_at, switched_at, version, enabled, .. } = component;
        let state = if *enabled { ENABLED } else { DISABLED };
        effects.add(name, switched_at.as_ref().unwrap_or(registered_at), [Some(state.to_owned())]);
        effects.add(name, registered_at, [labelled("version", version.as_ref())]);
    }
    Ok(())
}

pub fn compare_order(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let (old, new) = (old.snapshot.components()?, new.snapshot.components()?);
    let [before, after] = [(old, new), (new, old)].map(|(these, those)| {
        let is_in_both =
            |it: &&Component| those.enabled_modules().any(|other| other.name == it.name);
        these.enabled_modules().filter(is_in_both).collect_vec()
    });
    let names = |modules: &[&Component]| modules.iter().map(|it| it.name.clone()).collect_vec();
    let change = |position: usize| {
        let module = after[position];
        let place = module.switched_at.as_ref().unwrap_or(&module.registered_at).clone();
        let turn = match after[..position].last() {
            Some(earlier) => format!("+ loads after {}", earlier.name),
            None => "+ loads first".to_owned(),
        };
        let change = Change::new(Kind::Module, Action::Changed, &module.name, place);
        Change { details: vec![turn], ..change }.rated(Severity::Low, "reordered")
    };
    Ok(effects::moved(&names(&before), &names(&after)).into_iter().map(change).collect())
}
