//! Questions that fit any shop, since their names are taken from its own files.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use regex::Regex;
use serde_json::Value;

const QUESTIONS_PER_TOOL: usize = 40;

/// A tool, the ending of the files that hold names for it, and a pattern whose groups are named
/// after its parameters.
pub type Source = (&'static str, &'static str, &'static str);

const SERVICE: &str = r#"<service class="(?<className>[^"]+)" method="(?<methodName>\w+)""#;
const TYPE: &str = r#"<type name="(?<className>[^"]+)""#;
const EVENT: &str = r#"<event name="(?<eventName>\w+)""#;
const TABLE: &str = r#"<table name="(?<tableName>\w+)""#;

pub const LABELS: Source = ("search", "system.xml", r"<label>(?<query>\w+( \w+){2,})</label>");
pub const PLUGINS: Source =
    ("find_plugin", "di.xml", r#"<type name="(?<targetClass>[^"]+)">\s*<plugin"#);

#[rustfmt::skip]
pub const GROUPS: &[(&str, &[Source])] = &[
    ("wiring", &[
        PLUGINS,
        ("find_preference", "di.xml", r#"<preference for="(?<interfaceName>[^"]+)""#),
        ("find_di_wiring", "di.xml", TYPE),
        ("find_observer", "events.xml", EVENT),
        ("find_api", "webapi.xml", r#"<route url="(?<query>[^"]+)""#),
        ("find_cron", "crontab.xml", r#"<job name="(?<jobName>\w+)""#),
        ("find_db_schema", "db_schema.xml", TABLE),
    ]),
    ("code graph", &[
        ("find_callers", "webapi.xml", SERVICE),
        ("trace_call_chain", "webapi.xml", SERVICE),
        ("find_event_flow", "events.xml", EVENT),
        ("impact_analysis", "di.xml", TYPE),
        ("find_test", "di.xml", TYPE),
        ("find_table_usage", "db_schema.xml", TABLE),
        ("trace_data_flow", "fieldset.xml", r#"<field name="(?<attributeKey>\w+)""#),
        ("trace_flow", "crontab.xml", r#"<job name="(?<entryPoint>\w+)""#),
        ("explain", "di.xml", r#"<type name="(?<name>[^"]+)""#),
    ]),
    ("storefront", &[
        ("find_template", ".xml", r#"template="(?<query>\w+::[^"]+)""#),
        ("find_layout", ".xml", r#"<update handle="(?<handle>\w+)""#),
        ("find_block", ".xml", r#"<referenceBlock name="(?<query>[^"]+)""#),
        ("find_js", ".xml", r#"name="component" xsi:type="string">(?<query>[^<]+)<"#),
        ("find_ui_component", ".xml", r#"<uiComponent name="(?<name>\w+)""#),
        ("find_translation", ".phtml", r"__\('(?<phrase>[^'\\]+)'\)"),
    ]),
];

/// Arguments for the source's tool, spread evenly over all that the shop offers.
pub fn arguments(files: &[PathBuf], (_, ending, pattern): Source) -> Result<Vec<Value>> {
    let pattern = Regex::new(pattern)?;
    let in_file = |file: &PathBuf| {
        let text = fs::read_to_string(file).unwrap_or_default();
        let named = |found: regex::Captures<'_>| {
            let names = pattern.capture_names().flatten();
            Vec::from_iter(names.map(|name| (name, found[name].to_owned())))
        };
        Vec::from_iter(pattern.captures_iter(&text).map(named))
    };
    let files = files.par_iter().filter(|file| file.to_string_lossy().ends_with(ending));
    let all: BTreeSet<_> = files.flat_map_iter(in_file).collect();
    let step = all.len().div_ceil(QUESTIONS_PER_TOOL).max(1);
    Ok(all.into_iter().step_by(step).map(Value::from_iter).collect())
}
