//! Notes the virtual types and preferences, so that other stages need not wait for all of DI.

use std::collections::{BTreeMap, BTreeSet};

use magesnap_format::records::facts::XML;
use magesnap_format::{FileRef, Result, Role, Table, encode};
use magesnap_lookup::etc::{self, APP_ETC};

use crate::link::{Linked, Sources, Stage};

pub const ALIASES: Stage = Stage {
    role: STANDS_FOR.role,
    reads: |file| etc::DI.reads(file),
    takes: |file| Ok(encode(declared(file)?)),
    after: &[],
    link,
};

/// What a name stands for in any area.
pub const STANDS_FOR: Table<Vec<String>> = Table::new(Role("aliases"), "aliases");

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let mut targets: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for file in shop.files() {
        let module = shop.components.of_file(file);
        if !module.map_or(file.path.starts_with(APP_ETC), |module| module.enabled) {
            continue;
        }
        for (name, target) in declared(*file)? {
            targets.entry(name).or_default().insert(target);
        }
    }
    for (name, targets) in targets {
        out.put(&STANDS_FOR, name, &Vec::from_iter(targets));
    }
    Ok(())
}

/// Each name, with what it stands for.
fn declared(file: FileRef<'_>) -> Result<Vec<(String, String)>> {
    let elements = file.facts(&XML)?.into_iter().flat_map(|root| root.children);
    let aliases = elements.filter_map(|element| {
        let class = |name| Some(element.attribute(name)?.trim_start_matches('\\').to_owned());
        let name = match element.name.as_str() {
            "virtualType" => class("name"),
            "preference" => class("for"),
            _ => None,
        };
        name.zip(class("type"))
    });
    Ok(aliases.collect())
}
