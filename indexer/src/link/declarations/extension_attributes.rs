//! `extension_attributes.xml`, as `Api\ExtensionAttribute\Config\Converter` reads it.

use std::collections::BTreeMap;

use magesnap_format::Result;
use magesnap_format::records::declaration::{EXTENSION_ATTRIBUTES, ExtensionAttribute, Join};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_lookup::etc;

use crate::link::Linker;
use crate::link::dom::Node;

pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let merged = linker.merge(&etc::EXTENSION_ATTRIBUTES, Area::Global)?;
    let path = "extension_attributes/attribute";
    linker.note_modules_off(Subject::ExtensionAttribute, &merged, path, "code");
    let mut by_code: BTreeMap<String, Vec<ExtensionAttribute>> = BTreeMap::new();
    for (interface, owner) in merged.root.keyed("extension_attributes", "for") {
        for (code, node) in owner.keyed("attribute", "code") {
            let attribute = read(linker, interface.trim_start_matches('\\'), code, node)?;
            by_code.entry(code.to_owned()).or_default().push(attribute);
        }
    }
    linker.out.put_all(&EXTENSION_ATTRIBUTES, &by_code);
    Ok(())
}

fn read(
    linker: &mut Linker<'_>,
    interface: &str,
    code: &str,
    node: &Node,
) -> Result<ExtensionAttribute> {
    let subject = format!("the extension attribute `{code}`");
    let attribute = ExtensionAttribute {
        code: code.to_owned(),
        interface: interface.to_owned(),
        kind: node.class("type").unwrap_or_default().to_owned(),
        resources: linker.resources_of(node, Subject::ExtensionAttribute, code),
        join: node.child("join").map(join),
        place: node.place_of("type"),
        ineffective: linker.overridden(node, "type", &subject),
    };
    // A missing interface is no fault: modules extend those of others that may not be installed.
    let class = attribute.kind.trim_end_matches("[]");
    if class.contains('\\') && !linker.references.is_missing(interface)? {
        linker.check_class(class, &attribute.place, &subject)?;
    }
    if let Some(join) = &attribute.join {
        let columns = join.columns.iter().chain([&join.reference_field]).map(String::as_str);
        linker.check_columns(&join.reference_table, columns, &join.place, &subject)?;
    }
    Ok(attribute)
}

fn join(node: &Node) -> Join {
    let text = |name| node.string(name).unwrap_or_default();
    let column = |field: &Node| field.attribute("column").unwrap_or(field.text()).to_owned();
    Join {
        reference_table: text("reference_table"),
        reference_field: text("reference_field"),
        join_on_field: text("join_on_field"),
        columns: node.select("field").map(column).collect(),
        place: node.place(),
    }
}
