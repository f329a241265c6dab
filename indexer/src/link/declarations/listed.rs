//! Widgets, product types and cache types, each a name with a class and a list of parts.

use magesnap_format::records::declaration::{
    CACHE_TYPES, Declaration, PRODUCT_TYPES, Part, WIDGETS,
};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::{Result, Table};
use magesnap_lookup::etc::{self, ConfigType};

use crate::link::Linker;
use crate::link::dom::Node;

struct Kind {
    subject: Subject,
    files: ConfigType,
    table: Table<Declaration>,
    /// The element, and its attributes that give the name and the class.
    spelling: [&'static str; 3],
    parts: fn(&mut Linker<'_>, &Node, &str) -> Result<Vec<Part>>,
}

const KINDS: [Kind; 3] = [
    Kind {
        subject: Subject::Widget,
        files: etc::WIDGET,
        table: WIDGETS,
        spelling: ["widget", "id", "class"],
        parts: widget_parts,
    },
    Kind {
        subject: Subject::ProductType,
        files: etc::PRODUCT_TYPES,
        table: PRODUCT_TYPES,
        spelling: ["type", "name", "modelInstance"],
        parts: product_type_parts,
    },
    Kind {
        subject: Subject::Cache,
        files: etc::CACHE,
        table: CACHE_TYPES,
        spelling: ["type", "name", "instance"],
        parts: |_, _, _| Ok(Vec::new()),
    },
];

pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    for Kind { subject: kind, files, table, spelling: [element, id, class], parts } in KINDS {
        let merged = linker.merge(&files, Area::Global)?;
        linker.note_modules_off(kind, &merged, element, id);
        for (name, node) in merged.root.keyed(element, id) {
            let subject = format!("the {kind} `{name}`");
            check(linker, node, class, &subject)?;
            let declaration = Declaration {
                name: name.to_owned(),
                label: node.child_text("label").or_else(|| node.string("label")),
                description: node.child_text("description"),
                class: node.class(class).map(str::to_owned),
                parts: parts(linker, node, &subject)?,
                place: node.place_of(class),
                ineffective: linker.overridden(node, class, &subject),
            };
            linker.out.put(&table, name, &declaration);
        }
    }
    Ok(())
}

/// Mirrors `Widget\Model\Config\Converter`.
fn widget_parts(linker: &mut Linker<'_>, widget: &Node, subject: &str) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    for (name, node) in widget.keyed("parameters/parameter", "name") {
        check(linker, node, "source_model", subject)?;
        node.select("block").try_for_each(|block| check(linker, block, "class", subject))?;
        let options = node.select("options/option").filter_map(|it| it.attribute("value"));
        let choices = Vec::from_iter(options.chain(node.class("source_model"))).join(", ");
        let value = format!(
            "{name} ({}{}) {}{}{choices}",
            node.attribute("xsi:type").unwrap_or("text"),
            if node.is_true("required") { ", required" } else { "" },
            node.child_text("label").unwrap_or_default(),
            if choices.is_empty() { "" } else { ": " },
        );
        parts.push(part("parameter", value.trim_end(), node));
    }
    let containers = widget.keyed("containers/container", "name");
    parts.extend(containers.into_iter().map(|(name, node)| part("container", name, node)));
    Ok(parts)
}

/// Mirrors `ProductTypes\Config\Converter`. Models merge by their class, so the last one counts.
fn product_type_parts(linker: &mut Linker<'_>, node: &Node, subject: &str) -> Result<Vec<Part>> {
    let models = [
        ("priceModel", "price model"),
        ("indexerModel", "price indexer"),
        ("stockIndexerModel", "stock indexer"),
    ];
    let mut parts = Vec::new();
    for (element, kind) in models {
        if let Some(model) = node.select(element).next_back() {
            check(linker, model, "instance", subject)?;
            parts.push(part(kind, model.class("instance").unwrap_or_default(), model));
        }
    }
    let flags = ["composite", "isQty", "canUseQtyDecimals", "indexPriority"].into_iter();
    parts.extend(flags.filter_map(|name| {
        let value = node.value(name)?;
        Some(Part { kind: name.to_owned(), value: value.text.clone(), place: value.place() })
    }));
    let allowed = node.keyed("allowedSelectionTypes/type", "name");
    parts.extend(allowed.into_iter().map(|(name, node)| part("may hold", name, node)));
    Ok(parts)
}

fn check(linker: &mut Linker<'_>, node: &Node, attribute: &str, subject: &str) -> Result<()> {
    let class = node.value(attribute);
    class.map_or(Ok(()), |class| linker.check_class(&class.text, &class.place(), subject))
}

fn part(kind: &str, value: &str, node: &Node) -> Part {
    Part { kind: kind.to_owned(), value: value.to_owned(), place: node.place() }
}
