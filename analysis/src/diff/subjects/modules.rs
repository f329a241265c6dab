//! Components that come, go, are switched, upgraded or reordered.

use itertools::Itertools;
use magesnap_format::records::component::Component;
use magesnap_format::records::place::Place;

use crate::Result;
use crate::diff::change::{Action, Change, Detail, Kind, Reason, Severity};
use crate::diff::effects::{self, Effect, Effects, labelled};
use crate::diff::side::Side;

pub fn compare(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let mut changes = effects::compare(Kind::Module, describe, old, new)?;
    for change in &mut changes {
        let side = if change.action == Action::Removed { old } else { new };
        let component = side.snapshot.components()?.named(&change.subject);
        (change.module, change.touches_own_code) = (None, component.is_some_and(|it| it.own));
        change.severity = Severity::Medium;
        change.reason = (change.action == Action::Changed)
            .then(|| change.reason.unwrap_or(Reason::OtherVersion));
    }
    Ok(changes)
}

fn describe(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for component in &side.snapshot.components()?.all {
        let Component { name, registered_at, version, enabled, .. } = component;
        let (state, reason) = if *enabled {
            ("enabled", Reason::SwitchedOn)
        } else {
            ("disabled", Reason::SwitchedOff)
        };
        effects
            .push(name, Effect { reason: Some(reason), ..Effect::new(state, switch(component)) });
        effects.add(name, registered_at, [labelled("version", version.as_ref())]);
    }
    Ok(())
}

fn switch(component: &Component) -> &Place {
    component.switched_at.as_ref().unwrap_or(&component.registered_at)
}

pub fn compare_order(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let (was, is) = (old.snapshot.components()?, new.snapshot.components()?);
    let [before, after] = [(was, is), (is, was)].map(|(these, those)| {
        these.enabled_modules().filter(|it| those.is_enabled(&it.name)).collect_vec()
    });
    let names = |modules: &[&Component]| modules.iter().map(|it| it.name.clone()).collect_vec();
    let change = |position: usize| {
        let module = after[position];
        let turn = labelled("loads after", after[..position].last().map(|earlier| &earlier.name));
        let details = vec![Detail::Added(turn.unwrap_or_else(|| "loads first".to_owned()))];
        let change =
            new.change(Kind::Module, Action::Changed, &module.name, switch(module), details);
        Change { module: None, touches_own_code: module.own, ..change.because(Reason::Reordered) }
    };
    Ok(effects::moved(&names(&before), &names(&after)).into_iter().map(change).collect())
}
