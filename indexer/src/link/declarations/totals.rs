//! `sales.xml`: the totals collectors of quotes, invoices and credit memos.

use std::cmp::Ordering;

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::declaration::{TOTALS, Total};
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_lookup::etc;

use crate::link::Linker;
use crate::link::dom::Node;

/// Mirrors `Sales\Model\Config\Ordered`, whose sort keeps equal items in their order.
pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let merged = linker.merge(&etc::SALES, Area::Global)?;
    linker.note_modules_off(Subject::Total, &merged, "section/group/item", "name");
    for (section, node) in merged.root.keyed("section", "name") {
        let Some(&group) = node.keyed("group", "name").get("totals") else { continue };
        let mut items = group.keyed("item", "name");
        items.sort_by(|_, a, _, b| compare(a, b));
        for ((first, a), (second, b)) in items.iter().tuple_windows() {
            if compare(a, b).is_eq() {
                let subject =
                    format!("the turn of `{second}`, whose sort_order is that of `{first}`,");
                linker.check_order(&subject, &a.origin, &b.origin);
            }
        }
        let mut totals = Vec::new();
        for ((name, item), position) in items.into_iter().zip(1..) {
            totals.push(read(linker, section, name, item, position)?);
        }
        linker.out.put(&TOTALS, section, &totals);
    }
    Ok(())
}

/// PHP compares numeric strings as numbers, and an item without a sort order comes first.
fn compare(a: &Node, b: &Node) -> Ordering {
    let number = |node: &Node| node.attribute("sort_order")?.trim().parse::<f64>().ok();
    let [a, b] = [a, b].map(|node| number(node).unwrap_or(f64::NEG_INFINITY));
    a.total_cmp(&b)
}

fn read(
    linker: &mut Linker<'_>,
    section: &str,
    name: &str,
    item: &Node,
    position: u32,
) -> Result<Total> {
    let subject = format!("the total `{name}` of {section}");
    let mut ineffective = linker.overridden(item, "instance", &subject);
    ineffective.extend(linker.overridden(item, "sort_order", &subject).into_iter().update(
        |ignored| {
            ignored.what.insert_str(0, "sort_order ");
        },
    ));
    let total = Total {
        name: name.to_owned(),
        section: section.to_owned(),
        position,
        sort_order: item.string("sort_order"),
        class: item.class("instance").map(str::to_owned),
        place: item.place_of("instance"),
        ineffective,
    };
    if let Some(class) = total.class.clone() {
        linker.enter(EntryPoint {
            kind: Subject::Total,
            name: format!("{section}/{name}"),
            area: Area::Global,
            class,
            method: "collect".to_owned(),
            place: total.place.clone(),
        })?;
    }
    Ok(total)
}
