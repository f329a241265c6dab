//! `fieldset.xml`, as `DataObject\Copy\Config\Converter` reads it.

use std::collections::BTreeMap;

use magesnap_format::Result;
use magesnap_format::records::declaration::{CopyRule, FIELDSETS, Fieldset};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_lookup::etc;

use crate::link::Linker;
use crate::link::dom::Node;

pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let merged = linker.merge(&etc::FIELDSET, Area::Global)?;
    let mut by_id: BTreeMap<String, Vec<Fieldset>> = BTreeMap::new();
    for (scope, scope_node) in merged.root.keyed("scope", "id") {
        for (id, node) in scope_node.keyed("fieldset", "id") {
            by_id.entry(id.to_owned()).or_default().push(read(linker, scope, id, node));
        }
    }
    for node in merged.switched_off("scope/fieldset") {
        let id = node.attribute("id").unwrap_or_default();
        for field in node.select("field") {
            let ignored = field.module_off(field.attribute("name").unwrap_or_default());
            linker.note_off(Subject::Fieldset, id, ignored);
        }
    }
    linker.out.put_all(&FIELDSETS, &by_id);
    Ok(())
}

fn read(linker: &mut Linker<'_>, scope: &str, id: &str, node: &Node) -> Fieldset {
    let (mut rules, mut ineffective) = (Vec::new(), Vec::new());
    for (field, field_node) in node.keyed("field", "name") {
        for (aspect, node) in field_node.keyed("aspect", "name") {
            let subject = format!("the target of `{field}` in the fieldset {id}");
            let overridden = linker.overridden(node, "targetField", &subject).into_iter();
            ineffective.extend(
                overridden.map(|it| Ineffective {
                    what: format!("{aspect}: {field} -> {}", it.what),
                    ..it
                }),
            );
            let target = node.attribute("targetField").filter(|target| *target != "*");
            rules.push(CopyRule {
                aspect: aspect.to_owned(),
                field: field.to_owned(),
                target: target.unwrap_or(field).to_owned(),
                place: node.place_of("targetField"),
            });
        }
    }
    Fieldset { id: id.to_owned(), scope: scope.to_owned(), rules, place: node.place(), ineffective }
}
