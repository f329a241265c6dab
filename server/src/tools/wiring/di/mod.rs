//! Tools over `di.xml`. Only `trace_dependency` and the reasons for an empty answer read PHP facts.

mod asked;
pub mod catalog;
pub mod dependents;
pub mod find_di_wiring;
pub mod find_implementors;
pub mod find_plugin;
pub mod find_preference;
mod outcome;
mod plugin_list;
pub mod summary;
pub mod trace_dependency;
mod warnings;

use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::file::Area;
use magesnap_lookup::di::Di;

use magesnap_analysis::{ClassName, Result, Shop, classes};

pub fn di<'a>(shop: &'a Shop<'_>) -> Di<'a> {
    Di::new(shop.snapshot, &shop.types)
}

/// One of the merged arguments of a [`Built::type_name`](magesnap_lookup::di::Built::type_name).
pub fn argument(
    shop: &Shop<'_>,
    type_name: &str,
    name: &str,
    area: Area,
) -> Result<Option<Argument>> {
    Ok(di(shop).arguments(type_name, area)?.into_iter().find(|argument| argument.name == name))
}

/// The items of such an argument, or none if it is no array.
pub fn items(shop: &Shop<'_>, type_name: &str, name: &str, area: Area) -> Result<Vec<Argument>> {
    Ok(match argument(shop, type_name, name, area)?.map(|argument| argument.value) {
        Some(Value::Array(items)) => items,
        _ => Vec::new(),
    })
}

/// A sentence, if `given` is a class that Magento generates and `name` is its source.
fn generated_note(given: &str, name: &str) -> Option<String> {
    let given = ClassName::from_input(given);
    classes::is_generated_from(&given, name)
        .then(|| format!("Magento generates {given} from {name}."))
}

/// Whether what is declared for one area holds in the one that was asked about, if any was.
pub fn applies(declared: Area, asked: impl Into<Option<Area>>) -> bool {
    declared == Area::Global || asked.into().is_none_or(|asked| asked == declared)
}
