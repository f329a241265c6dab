//! Tools over `di.xml`.

pub mod find_di_wiring;
pub mod find_implementors;
pub mod find_plugin;
pub mod find_preference;
mod outcome;
mod plugin_list;
pub mod summary;
pub mod trace_dependency;

use magesnap_analysis::{ClassName, classes};

/// A sentence, if `given` is a class that Magento generates and `name` is its source.
fn generated_note(given: &str, name: &str) -> Option<String> {
    let given = ClassName::from_input(given);
    classes::is_generated_from(&given, name)
        .then(|| format!("Magento generates {given} from {name}."))
}
