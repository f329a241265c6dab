//! The sections of customer data: their sources in `di.xml`, and their actions in `sections.xml`.

use std::collections::BTreeMap;

use magesnap_format::Result;
use magesnap_format::records::declaration::{Declaration, Part, SECTIONS};
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_lookup::di::Di;
use magesnap_lookup::etc;

use super::item_class;
use crate::link::Linker;

const POOL: &str = r"Magento\Customer\CustomerData\SectionPoolInterface";
const EVERY_SECTION: &str = "*";

/// Mirrors `Customer\CustomerData\SectionConfigConverter`.
pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let mut sections = sources(linker)?;
    let merged = linker.merge(&etc::SECTIONS, Area::Frontend)?;
    linker.note_modules_off(Subject::Section, &merged, "action/section", "name");
    let mut for_all = Vec::new();
    for action in merged.root.select("action") {
        let route = action.attribute("name").unwrap_or_default().to_lowercase();
        let part = |kind: &str, place| Part { kind: kind.to_owned(), value: route.clone(), place };
        let named = action.keyed("section", "name");
        if named.is_empty() || named.contains_key(EVERY_SECTION) {
            for_all.push(part("reloaded, as all sections are, after", action.place()));
            continue;
        }
        for (name, node) in named {
            let name = name.to_lowercase();
            let new = Declaration { name: name.clone(), place: node.place(), ..Default::default() };
            sections.entry(name).or_insert(new).parts.push(part("reloaded after", node.place()));
        }
    }
    sections.values_mut().for_each(|section| section.parts.extend(for_all.iter().cloned()));
    linker.out.put_all(&SECTIONS, &sections);
    Ok(())
}

fn sources(linker: &mut Linker<'_>) -> Result<BTreeMap<String, Declaration>> {
    let mut sections = BTreeMap::new();
    let di = Di::new(linker.shop.snapshot, linker.shop.types());
    for item in di.injected_items(POOL, "sectionSourceMap", Area::Frontend)? {
        let Some(class) = item_class(&item).map(str::to_owned) else { continue };
        linker.enter(EntryPoint {
            kind: Subject::Section,
            name: item.name.clone(),
            area: Area::Frontend,
            class: class.clone(),
            method: "getSectionData".to_owned(),
            place: item.place.clone(),
        })?;
        let section = Declaration {
            name: item.name.clone(),
            class: Some(class),
            place: item.place,
            ineffective: item.overridden,
            ..Declaration::default()
        };
        sections.insert(item.name, section);
    }
    Ok(sections)
}
