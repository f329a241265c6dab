//! The kinds of error that have a known cause. Each is a row here, and a function that looks the
//! cause up in the shop.

mod cart;
mod circle;
mod classes;
mod code;
mod database;
mod files;

use itertools::Itertools;
use regex::RegexBuilder;

use super::case::{Case, Diagnosis};
use crate::Result;

/// Is given what the wording's `{}` stood for.
type Diagnose = fn(&Case<'_>, &[String]) -> Result<Diagnosis>;

/// The first row with a wording that fits is taken. In a wording `{}` is one name, with or without
/// quotes, and `…` is any text. Case does not matter.
#[rustfmt::skip]
const KINDS: &[(&str, Diagnose, &[&str])] = &[
    ("cannot-instantiate", classes::not_instantiable, &[
        "Cannot instantiate interface {}", "Cannot instantiate abstract class {}",
    ]),
    ("missing-plugin-class", classes::missing, &["Plugin class {} doesn't exist", "Plugin class {} does not exist"]),
    ("missing-class", classes::missing, &[
        "Source class {} for …generation does not exist", "Class {} does not exist", "Class {} doesn't exist",
        "Class {} not found", "Interface {} not found", "Trait {} not found", "Invalid block type: {}",
    ]),
    ("circular-dependency", circle::circular, &["Circular dependency: {} depends on {}"]),
    ("bad-plugin-method", code::bad_plugin, &[
        "Incorrect interface in {}. There is no method [ {} ]", "Invalid […] $… type in {}::{}. It must be",
        "Invalid method parameters count in {}::{}", "Incompatible parameter type […] in {}::{}. It must be",
    ]),
    ("argument-count", code::arguments, &["Too few arguments to function {}::{}()"]),
    ("argument-type", code::arguments, &["{}::{}(): Argument …must be", "passed to {}::{}() must"]),
    ("argument-type", code::construction, &["Type Error occurred when creating object: {}"]),
    ("missing-argument", code::construction, &["Missing required argument $… of {}"]),
    ("return-type", code::returned, &["{}::{}(): Return value must be", "Return value of {}::{}() must"]),
    ("missing-method", code::missing_method, &["Call to undefined method {}::{}()", "Invalid method {}::{}"]),
    ("call-on-null", code::no_object, &["Call to a member function {}() on {}"]),
    ("undefined-key", code::undefined_key, &[
        "Undefined array key {}", "Undefined index: {}", "Undefined offset: {}", "Undefined key {}",
    ]),
    ("area-code", code::area_code, &["Area code is not set", "Area code not set", "Area code is already set"]),
    ("missing-table", database::missing_table, &["Table {} doesn't exist", "Table {} does not exist"]),
    ("ambiguous-column", database::ambiguous_column, &["Column {} in …is ambiguous"]),
    ("missing-column", database::missing_column, &["Unknown column {}"]),
    ("violated-key", database::violated_key, &["Duplicate entry …for key {}", "CONSTRAINT {} FOREIGN KEY"]),
    ("missing-template", files::missing_template, &[
        "Invalid template file: {} in module: {} block's name: {}", "Invalid template file: {}",
    ]),
    ("missing-command", files::missing_command, &[
        "Command {} is not defined", "no commands defined in the {} namespace",
    ]),
    ("invalid-xml", files::invalid_file, &["The XML in file {} is invalid", "Invalid XML in file {}"]),
    ("invalid-xml", files::invalid_element, &[
        "Element {}, attribute {}: ", "Element {}: This element is not expected", "Element {}: Missing child",
        "Element {}: The attribute", "Element {}: Duplicate key", "More than one node matching the query",
        "Invalid Document", "Invalid XML",
    ]),
    ("layout-element", files::duplicate_element, &[
        "element with a {} ID already exists", "element with a {} ID is already defined",
        "Element with ID {} already exists",
    ]),
    ("layout-element", files::misplaced_element, &["Broken reference: the {} tries to reorder itself towards {}"]),
    ("layout-element", files::missing_element, &[
        "element cannot be added as child to {}", "element with the {} ID wasn't found",
        "No element found with ID {}", "missing declaration of the element {}",
    ]),
    ("free-shipping", cart::free_shipping, &[
        "free shipping…not appl", "free shipping…n't appl", "free shipping…not work", "free shipping…n't work",
        "free shipping…not show", "free shipping…not available", "free shipping…missing",
    ]),
    ("cart-rule", cart::rule, &[
        "rule…not appl", "rule…n't appl", "rule…not match", "rule…not work", "rule…n't work", "coupon…not appl",
        "coupon…n't valid", "coupon…not valid", "discount…not appl", "discount…n't appl",
    ]),
];

pub fn is_known(message: &str) -> bool {
    kind_of(message).is_some()
}

pub fn diagnose(case: &Case<'_>) -> Result<Option<Diagnosis>> {
    let Some((kind, diagnose, names)) = kind_of(&case.report.message) else { return Ok(None) };
    let diagnosis = diagnose(case, &names)?;
    let place = diagnosis.facts.iter().find_map(|fact| fact.place.clone());
    Ok(Some(Diagnosis { kind, place, ..diagnosis }))
}

fn kind_of(message: &str) -> Option<(&'static str, Diagnose, Vec<String>)> {
    let lower = message.to_lowercase();
    KINDS.iter().find_map(|&(kind, diagnose, wordings)| {
        // Only a wording whose words are all there is worth compiling.
        let has_words = |wording: &&&str| {
            wording.to_lowercase().split(['{', '}', '…']).all(|words| lower.contains(words))
        };
        let names = wordings.iter().filter(has_words).find_map(|it| names_in(message, it))?;
        Some((kind, diagnose, names))
    })
}

fn names_in(message: &str, wording: &str) -> Option<Vec<String>> {
    const NAME: &str = r#"["'`]?([^ "'`]*)["'`]?"#;
    let source = regex::escape(wording).replace(r"\{\}", NAME).replace('…', ".{0,300}?");
    let found =
        RegexBuilder::new(&source).case_insensitive(true).build().ok()?.captures(message)?;
    let names = found.iter().skip(1).flatten().map(|name| name.as_str());
    Some(
        names
            .map(|it| it.trim_end_matches(['.', ',', ';', ')']).trim_start_matches('\\').to_owned())
            .collect_vec(),
    )
}
