//! Plugin chains that run otherwise.

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::di::{Id, Setup};
use magesnap_format::records::file::Area;
use magesnap_lookup::di::Call;

use super::inherited::{self, Inherited, Member, Sides};
use crate::diff::effects::{Delta, Part};
use crate::diff::{Change, Kind, Side};

pub fn compare(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    inherited::compare::<Chains>(old, new)
}

struct Chains;

impl Inherited for Chains {
    const KIND: Kind = Kind::Plugin;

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
                calls.each_ref().map(|calls| calls.iter().map(part).collect_vec());
            let Some(delta) = Delta::between(&before, &after) else { continue };
            let differs =
                |call: &&Call| delta.details.iter().any(|line| line.ends_with(&part(call).0));
            let declared_for =
                calls.iter().flatten().filter(differs).map(|it| it.plugin.target.clone());
            members.push(Member {
                name: method.clone(),
                declared_for: declared_for.collect(),
                delta,
            });
        }
        Ok(members)
    }

    fn matters([old, new]: Sides<'_>, class: &str, chain: &Member) -> Result<bool> {
        Ok(intercepts(old, class, &chain.name)? || intercepts(new, class, &chain.name)?)
    }
}

fn intercepts(side: &Side<'_>, class: &str, method: &str) -> Result<bool> {
    Ok(side.di().targets(class)?.iter().any(|target| target.key == method && target.is_open()))
}

fn part(Call { plugin, hook, .. }: &Call) -> Part {
    let stops = if hook.never_proceeds { ", which never proceeds" } else { "" };
    (format!("{} {}: {}{stops}", hook.kind, plugin.name, plugin.class), plugin.place.clone())
}
