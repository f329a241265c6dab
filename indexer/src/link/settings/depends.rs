//! Checks each `<depends>` of `system.xml`, which `Structure\Mapper\Dependencies` resolves.

use indexmap::IndexMap;
use magesnap_format::records::finding::Finding;
use magesnap_lookup::near;

use super::Settings;
use super::structure::{Element, resolve};

const UNKNOWN_DEPENDENCY: &str = "unknown-field-dependency";

/// A declaration that several elements extend is sound if it finds its field in one of them.
pub fn unknown_fields(root: &Element<'_>, settings: &Settings) -> Vec<Finding> {
    let at = |ids: &[&str]| ids.iter().try_fold(root, |element, id| element.children.get(*id));
    let mut verdicts = IndexMap::new();
    let mut pending = vec![(Vec::new(), root)];
    while let Some((ids, element)) = pending.pop() {
        let conditions = element.layers.iter().flat_map(|node| node.select("depends/field"));
        for id in conditions.filter_map(|condition| condition.value("id")) {
            let path = resolve(&ids, &id.text);
            // Without a field, Magento compares the setting of that path.
            if at(&path).is_some() || settings.by_path.contains_key(&path.join("/")) {
                verdicts.insert(std::ptr::from_ref(id), None);
            } else if let Some((name, group)) = path.split_last() {
                let siblings = at(group).into_iter().flat_map(|it| it.children.keys());
                let message =
                    format!("<depends> names the field {}, which does not exist", path.join("/"));
                let finding = Finding::warning(UNKNOWN_DEPENDENCY, id.place(), message);
                let finding = finding.with_correction(name, near::closest(name, siblings));
                verdicts.entry(std::ptr::from_ref(id)).or_insert(Some(finding));
            }
        }
        pending.extend(
            element.children.iter().map(|(id, child)| ([&ids[..], &[*id]].concat(), child)),
        );
    }
    verdicts.into_values().flatten().collect()
}
