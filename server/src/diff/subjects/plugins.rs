//! Plugin chains that run otherwise.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::di::Call;
use magesnap_format::records::di::Id;
use magesnap_format::records::file::Area;

use super::effects::{Delta, Part};
use super::inherited::{self, Member, Spread};
use super::{Change, Kind, Side};

pub fn compare(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let mut known: HashMap<[Option<Id>; 2], Vec<Member>> = HashMap::default();
    let mut spread = Spread::default();
    inherited::for_each_setup(old, new, |class, area, setups| {
        let members = match known.entry(setups.map(|setup| setup.interception)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(differing_chains([old, new], class, area)?),
        };
        for member in members {
            if intercepts(old, class, &member.name)? || intercepts(new, class, &member.name)? {
                spread.add([old, new], class, area, member)?;
            }
        }
        Ok(())
    })?;
    Ok(spread.changes(Kind::Plugin))
}

fn intercepts(side: &Side<'_>, class: &str, method: &str) -> Result<bool> {
    Ok(side.di().targets(class)?.iter().any(|target| target.key == method && target.is_open()))
}

fn differing_chains(sides: [&Side<'_>; 2], class: &str, area: Area) -> Result<Vec<Member>> {
    let [old, new] = sides.map(Side::di);
    let (before, after) = (old.interception(class, area)?, new.interception(class, area)?);
    let methods = before.chains.iter().chain(&after.chains).map(|(method, _)| method).unique();
    let mut members = Vec::new();
    for method in methods {
        let calls = [old.calls(&before, method)?, new.calls(&after, method)?];
        let [before, after] = calls.each_ref().map(|calls| calls.iter().map(part).collect_vec());
        let Some(delta) = Delta::between(&before, &after) else { continue };
        let differs = |call: &&Call| delta.details.iter().any(|line| line.ends_with(&part(call).0));
        let declared_for =
            calls.iter().flatten().filter(differs).map(|it| it.plugin.target.clone());
        members.push(Member { name: method.clone(), declared_for: declared_for.collect(), delta });
    }
    Ok(members)
}

fn part(Call { plugin, hook, .. }: &Call) -> Part {
    let stops = if hook.never_proceeds { ", which never proceeds" } else { "" };
    (format!("{} {}: {}{stops}", hook.kind, plugin.name, plugin.class), plugin.place.clone())
}
