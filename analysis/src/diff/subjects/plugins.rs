//! Plugin chains that run otherwise.

use itertools::Itertools;
use magesnap_format::records::di::{Id, Setup};
use magesnap_format::records::file::Area;
use magesnap_lookup::di::Call;

use super::inherited::{self, Inherited, Member, Sides};
use crate::Result;
use crate::diff::change::{Change, Detail, Kind};
use crate::diff::effects::{self, Effect};
use crate::diff::side::Side;

pub fn compare(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    inherited::compare::<Chains>(old, new)
}

struct Chains;

impl Inherited for Chains {
    type Key = Option<Id>;

    fn key(setup: &Setup) -> Self::Key {
        setup.interception
    }

    fn differing(sides: Sides<'_>, class: &str, area: Area) -> Result<Vec<Member>> {
        let [old, new] = sides.map(Side::di);
        let (before, after) = (old.interception(class, area)?, new.interception(class, area)?);
        let methods = before.chains.iter().chain(&after.chains).map(|(method, _)| method).unique();
        let mut members = Vec::new();
        for method in methods {
            let calls = [old.calls(&before, method)?, new.calls(&after, method)?];
            let [before, after] =
                calls.each_ref().map(|calls| calls.iter().map(effect).collect_vec());
            let Some(change) = effects::between(Kind::Plugin, method, sides, [&before, &after])
            else {
                continue;
            };
            let differs = |call: &&Call| {
                let kinds = [Detail::Removed, Detail::Added, Detail::Reordered];
                kinds.iter().any(|detail| change.details.contains(&detail(effect(call).text)))
            };
            let declared_for =
                calls.iter().flatten().filter(differs).map(|it| it.plugin.target.clone()).collect();
            members.push(Member { change, declared_for });
        }
        Ok(members)
    }

    fn matters([old, new]: Sides<'_>, class: &str, chain: &Member) -> Result<bool> {
        Ok(intercepts(old, class, &chain.change.subject)?
            || intercepts(new, class, &chain.change.subject)?)
    }
}

fn intercepts(side: &Side<'_>, class: &str, method: &str) -> Result<bool> {
    Ok(side.di().targets(class)?.iter().any(|target| target.key == method && target.is_open()))
}

fn effect(Call { plugin, hook, .. }: &Call) -> Effect {
    let stops = if hook.never_proceeds { ", which never proceeds" } else { "" };
    Effect::new(format!("{} {}: {}{stops}", hook.kind, plugin.name, plugin.class), &plugin.place)
}
