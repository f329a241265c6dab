//! Notes the virtual types and preferences, so that other stages need not wait for all of DI.

use std::collections::{BTreeMap, BTreeSet};

use magesnap_format::{Result, Role, Table};
use magesnap_lookup::etc::{self, APP_ETC};

use crate::link::{Linked, Sources, Stage};

pub const ALIASES: Stage =
    Stage { role: STANDS_FOR.role, reads: |file| etc::DI.reads(file), after: &[], link };

/// What a name stands for in any area.
pub const STANDS_FOR: Table<Vec<String>> = Table::new(Role("aliases"), "aliases");

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let mut targets: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for file in shop.files() {
        let module = shop.components.of_file(file);
        if !module.map_or(file.path.starts_with(APP_ETC), |module| module.enabled) {
            continue;
        }
        for element in shop.xml(&file.path)?.iter().flat_map(|root| &root.children) {
            let class = |name| Some(element.attribute(name)?.trim_start_matches('\\').to_owned());
            let name = match element.name.as_str() {
                "virtualType" => class("name"),
                "preference" => class("for"),
                _ => None,
            };
            if let Some((name, target)) = name.zip(class("type")) {
                targets.entry(name).or_default().insert(target);
            }
        }
    }
    for (name, targets) in targets {
        out.put(&STANDS_FOR, name, &Vec::from_iter(targets));
    }
    Ok(())
}
