//! Which modules are enabled, and the order in which Magento loads them.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use magesnap_format::records::component::{Component, ComponentKind, Dependency};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::php::{ArrayItem, Expression};
use magesnap_format::records::place::Place;

use super::{CONFIG_PHP, ENV_PHP, Root, read_text};
use crate::scan::php::{returned_value, syntax_error};

/// The entries of `modules` in `config.php` and `env.php`, in load order.
pub type Switches = IndexMap<String, Switch>;

pub struct Switch {
    on: bool,
    place: Place,
}

/// What becomes of the shop's own modules that `config.php` does not list.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum NewModules {
    /// As in the shop that runs now.
    #[default]
    Off,
    /// As after the next `setup:upgrade`. They load last.
    On,
}

/// Puts the enabled modules first, in load order. `found` is sorted by kind and name.
pub fn arrange(
    found: Vec<Component>,
    switches: Option<Switches>,
    new_modules: NewModules,
    findings: &mut Vec<Finding>,
) -> Vec<Component> {
    let (mut modules, others): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|component| component.kind == ComponentKind::Module);
    let earlier = transitive_sequences(&modules);
    findings.extend(cycles(&modules, &earlier));

    let mut order = match &switches {
        Some(switches) => apply_switches(&mut modules, switches, findings),
        None => sort_by_sequence(&modules, &earlier),
    };
    let is_new = |module: &Component| module.own && !module.enabled && module.switched_at.is_none();
    if new_modules == NewModules::On && modules.iter().any(is_new) {
        for index in sort_by_sequence(&modules, &earlier) {
            if is_new(&modules[index]) {
                modules[index].enabled = true;
                order.push(index);
            }
        }
    }
    for (index, position) in order.into_iter().zip(1..) {
        modules[index].position = Some(position);
    }
    modules.sort_by_key(|module| module.position.unwrap_or(u32::MAX));
    if switches.is_some() {
        findings.extend(broken_sequences(&modules));
    }
    modules.extend(others);
    modules
}

/// The components as `setup:upgrade` leaves them: in the order of their `sequence`, and off if they
/// were off.
pub fn after_upgrade(mut all: Vec<Component>, findings: &mut Vec<Finding>) -> Vec<Component> {
    all.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
    let mut all = arrange(all, None, NewModules::Off, findings);
    all.sort_by_key(|it| (it.kind != ComponentKind::Module, !it.enabled));
    for (component, position) in all.iter_mut().zip(1..) {
        component.position = component.position.and(component.enabled.then_some(position));
    }
    all
}

/// The switches, and what `env.php` returns. Mirrors `DeploymentConfig\Reader::load`, where an entry
/// of `env.php` replaces its namesake in place, and a new one comes last.
pub fn read_switches(
    root: Root<'_>,
    findings: &mut Vec<Finding>,
) -> (Option<Switches>, Option<Expression>) {
    let mut read = |path, consequence| {
        let text = read_text(root, path)?;
        let value = returned_value(&text).filter(|it| matches!(it, Expression::Array(_)));
        if let Some(line) = syntax_error(&text) {
            let message = "PHP cannot parse the file, so Magento does not start";
            findings.push(Finding::error("php-syntax", Place::new(path, line), message));
        }
        if value.is_none() && (path == CONFIG_PHP || text.contains("modules")) {
            let message = format!("The file does not return a plain array, so {consequence}.");
            findings.push(Finding::warning("unreadable-config", Place::new(path, 1), message));
        }
        value
    };
    let config_php = read(CONFIG_PHP, "every module is taken as enabled");
    let env_php = read(ENV_PHP, "the modules that it switches are unknown");
    let mut all = config_php.and_then(|value| switches(CONFIG_PHP, &value));
    // Without the list of `config.php`, the few of `env.php` would switch all others off.
    if let Some(all) = &mut all {
        all.extend(env_php.as_ref().and_then(|value| switches(ENV_PHP, value)).unwrap_or_default());
    }
    (all, env_php)
}

fn switches(file: &str, returned: &Expression) -> Option<Switches> {
    let Expression::Array(sections) = returned else { return None };
    let modules = sections.iter().rfind(|section| key(section) == Some("modules"))?;
    let Expression::Array(entries) = &modules.value else { return None };
    let switch = |entry: &ArrayItem| {
        let switch = Switch { on: is_true(&entry.value), place: Place::new(file, entry.line) };
        Some((key(entry)?.to_owned(), switch))
    };
    // As in PHP, a repeated key keeps its first position and its last value.
    Some(entries.iter().filter_map(switch).collect())
}

fn key(item: &ArrayItem) -> Option<&str> {
    match &item.key {
        Some(Expression::String(key)) => Some(key),
        _ => None,
    }
}

/// PHP's truth. A value that only running code could tell counts as true.
fn is_true(value: &Expression) -> bool {
    match value {
        Expression::Null | Expression::Bool(false) | Expression::Int(0) => false,
        Expression::Float(number) => *number != 0.0,
        Expression::String(text) => !matches!(text.as_str(), "" | "0"),
        Expression::Array(items) => !items.is_empty(),
        _ => true,
    }
}

/// Mirrors `Module\ModuleList::getNames`. Returns the enabled modules' indexes in load order.
fn apply_switches(
    modules: &mut [Component],
    switches: &Switches,
    findings: &mut Vec<Finding>,
) -> Vec<usize> {
    for module in modules.iter_mut() {
        let switch = switches.get(&module.name);
        module.enabled = switch.is_some_and(|switch| switch.on);
        module.switched_at = switch.map(|switch| switch.place.clone());
        if switch.is_none() {
            let message = format!(
                "{} is not in {CONFIG_PHP}, so it stays off until `bin/magento setup:upgrade` adds it.",
                module.name
            );
            let place = module.registered_at.clone();
            findings.push(Finding::warning("module-not-in-config", place, message));
        }
    }
    let mut order = Vec::new();
    let mut missing = Vec::new();
    for (name, switch) in switches.iter().filter(|(_, switch)| switch.on) {
        match index_of(modules, name) {
            Some(index) => order.push(index),
            None => missing.push((name.as_str(), &switch.place)),
        }
    }
    findings.extend(missing_modules(&missing));
    order
}

/// One finding for all, since a checkout without `vendor` misses hundreds.
fn missing_modules(missing: &[(&str, &Place)]) -> Option<Finding> {
    const NAMED: usize = 5;
    let &(_, place) = missing.first()?;
    let mut names =
        missing.iter().take(NAMED).map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    if missing.len() > NAMED {
        names += &format!(" and {} more", missing.len() - NAMED);
    }
    let message = format!("Enabled but not installed, so left out of every answer: {names}.");
    Some(Finding::warning("module-not-installed", place.clone(), message))
}

/// `modules` is sorted by name.
fn index_of(modules: &[Component], name: &str) -> Option<usize> {
    modules.binary_search_by(|module| module.name.as_str().cmp(name)).ok()
}

/// For each module, whether each other module must load before it, directly or not.
fn transitive_sequences(modules: &[Component]) -> Vec<Vec<bool>> {
    let direct: Vec<Vec<usize>> = (modules.iter())
        .map(|module| module.sequence().filter_map(|it| index_of(modules, &it.on)).collect())
        .collect();
    let reach = |first: &Vec<usize>| {
        let mut reached = vec![false; modules.len()];
        let mut pending = first.clone();
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut reached[index], true) {
                pending.extend(&direct[index]);
            }
        }
        reached
    };
    direct.iter().map(reach).collect()
}

/// Mirrors `Module\ModuleList\Loader::sortBySequence`, whose swaps no usual sort reproduces.
fn sort_by_sequence(modules: &[Component], earlier: &[Vec<bool>]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..modules.len()).collect();
    order.sort_by_key(|&index| !modules[index].name.contains("Magento_"));
    for i in 0..order.len() {
        for j in i..order.len() {
            if earlier[order[i]][order[j]] {
                order.swap(i, j);
            }
        }
    }
    order
}

fn cycles(modules: &[Component], earlier: &[Vec<bool>]) -> Vec<Finding> {
    let circle_of = |start: usize| -> Vec<usize> {
        (0..modules.len()).filter(|&other| earlier[start][other] && earlier[other][start]).collect()
    };
    let circles: BTreeSet<_> =
        (0..modules.len()).filter(|&i| earlier[i][i]).map(circle_of).collect();
    let finding = |circle: Vec<usize>| {
        let names: Vec<&str> = circle.iter().map(|&index| modules[index].name.as_str()).collect();
        let blamed =
            circle.iter().map(|&index| &modules[index]).min_by_key(|module| !module.own)?;
        let entry = blamed.sequence().find(|dependency| names.contains(&dependency.on.as_str()))?;
        let message = format!(
            "The sequence of {} is circular, so Magento cannot order its modules.",
            names.join(", ")
        );
        Some(Finding::error("sequence-cycle", entry.place.clone(), message))
    };
    circles.into_iter().filter_map(finding).collect()
}

/// Magento reads `sequence` only when it rewrites `config.php`, so the two can drift apart.
fn broken_sequences(modules: &[Component]) -> Vec<Finding> {
    let positions: BTreeMap<&str, u32> = modules
        .iter()
        .filter_map(|module| Some((module.name.as_str(), module.position?)))
        .collect();
    let mut findings = Vec::new();
    for module in modules {
        let Some(position) = module.position else { continue };
        let is_later = |entry: &&Dependency| positions.get(entry.on.as_str()) > Some(&position);
        findings.extend(module.sequence().filter(is_later).map(|entry| {
            let message = format!(
                "{} asks to load after {}, but {CONFIG_PHP} has it first. \
                 `bin/magento setup:upgrade` reorders the file.",
                module.name, entry.on
            );
            Finding::warning("sequence-not-applied", entry.place.clone(), message)
        }));
    }
    findings
}
