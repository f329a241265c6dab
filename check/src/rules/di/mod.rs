//! Rules: dependency injection.

mod hidden_items;
mod idle_plugin;
mod idle_preference;
mod linked;
mod missing_dependency;
mod parent_argument;
mod plugin_arguments;
mod plugin_result;
mod plugin_signature;
mod unbuildable;
mod wrong_argument;

use magesnap_analysis::{Result, Shop};
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::file::File;
use magesnap_format::records::xml::Element;

use crate::file::JudgedFile;
use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    missing_dependency::MISSING_DEPENDENCY,
    parent_argument::INCOMPATIBLE_PARENT_ARGUMENT,
    unbuildable::UNBUILDABLE_OBJECT,
    wrong_argument::WRONG_ARGUMENT,
    hidden_items::HIDDEN_ARRAY_ITEMS,
    idle_preference::IDLE_PREFERENCE,
    linked::PREFERENCE_CYCLE,
    linked::VIRTUAL_TYPE_CYCLE,
    linked::UNRELATED_PREFERENCE,
    linked::UNKNOWN_TYPE,
    linked::UNKNOWN_ARGUMENT,
    linked::DROPPED_DECLARATION,
    linked::PLUGIN_ON_FINAL_CLASS,
    linked::PLUGIN_ON_READONLY_CLASS,
    plugin_signature::PLUGIN_SIGNATURE,
    plugin_arguments::PLUGIN_DROPS_ARGUMENTS,
    plugin_result::PLUGIN_DROPS_RESULT,
    idle_plugin::IDLE_PLUGIN,
    linked::PLUGIN_NEVER_RUNS,
    linked::UNDECIDED_PLUGIN,
    linked::UNKNOWN_PLUGIN,
];

/// Whether `setup:di:compile` reads the file. Mirrors `DiCompileCommand::getExcludedModulePaths`.
fn is_compiled(shop: &Shop<'_>, file: &File) -> Result<bool> {
    Ok(shop.snapshot.components()?.of_file(file).is_some_and(|component| {
        matches!(component.kind, ComponentKind::Module | ComponentKind::Library)
            && !["Test", "tests"].iter().any(|it| file.path.starts_with(&component.join(it)))
    }))
}

/// Whether some class is of both types, although neither may be below the other.
fn may_be_both(shop: &Shop<'_>, one: &str, other: &str) -> Result<bool> {
    for subtype in shop.types.subtypes(one)? {
        if shop.types.is_a(&subtype.name, other)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The children of the root, if the file is a `di.xml` that Magento reads.
fn declarations<'f>(file: &'f JudgedFile<'_>) -> Result<&'f [Element]> {
    let is_read = file.name() == "di.xml" && file.class.area.is_some();
    let root = if is_read { file.xml()? } else { None };
    Ok(root.map_or(&[], |root| &root.children))
}

/// The types and virtual types that a `di.xml` has arguments for, each with its `<arguments>`.
fn configured_types<'f>(file: &'f JudgedFile<'_>) -> Result<Vec<(&'f str, &'f Element)>> {
    let named = declarations(file)?.iter().filter_map(|element| {
        Some((element.attribute("name")?.trim_start_matches('\\'), element.child("arguments")?))
    });
    Ok(named.collect())
}
