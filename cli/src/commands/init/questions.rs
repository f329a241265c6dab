//! First questions for a new user, about what the team's own code does to its shop.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use magesnap_analysis::{Analysis, Deadline, di, events};
use magesnap_format::Snapshot;
use magesnap_format::records::place::Place;

/// Each in words for an agent, and as a command of `program`.
pub fn about(snapshot: &Path, program: &str) -> Result<Vec<String>> {
    let analysis = Analysis::new(Snapshot::open(snapshot)?);
    let shop = analysis.shop(Deadline::never());
    let components = shop.snapshot.components()?;
    let by_folder = components.by_folder();
    let owner = |place: &Place| by_folder.holding(&place.file);
    let is_own = |place: &Place| owner(place).is_some_and(|it| it.own);

    let (plugins, events) = (di::all_plugins(&shop)?, events::all(&shop)?);
    let plugins = plugins.0.iter().filter(|it| it.off.is_none()).map(|it| (&*it.target, &it.place));
    let observers = events.iter().flat_map(|event| {
        events::observers(event, None).into_iter().map(|it| (&*event.name, &it.place))
    });
    let (plugins, observers) = (plugins.collect_vec(), observers.collect_vec());
    let modules = plugins.iter().chain(&observers).filter_map(|(_, place)| owner(place));
    let modules = modules.chain(components.enabled_modules()).map(|it| (&*it.name, it.own));

    let class = busiest(plugins.iter().map(|(class, place)| (*class, is_own(place))));
    let event = busiest(observers.iter().map(|(event, place)| (*event, is_own(place))));
    let questions = [
        (class, "Which plugins run on {}, and in which order?", "find_plugin targetClass"),
        (event, "Which observers does {} fire?", "find_observer eventName"),
        (busiest(modules), "What does {} change in this shop?", "module_structure moduleName"),
    ];
    let asked = questions.into_iter().filter_map(|(name, words, call)| {
        name.map(|name| {
            format!("  {}\n    {program} query {call}='{name}'", words.replace("{}", name))
        })
    });
    Ok(asked.collect())
}

/// The name that occurs most, among those that occur in own code if there are any. It goes into a
/// command, so only a plain one will do.
fn busiest<'a>(names: impl Iterator<Item = (&'a str, bool)>) -> Option<&'a str> {
    let is_plain = |name: &str| name.chars().all(|c| c.is_alphanumeric() || r"\_".contains(c));
    let names = names.filter(|(name, _)| is_plain(name)).into_group_map().into_iter();
    let best = names.max_by_key(|(name, own)| (own.contains(&true), own.len(), Reverse(*name)));
    best.map(|(name, _)| name)
}
