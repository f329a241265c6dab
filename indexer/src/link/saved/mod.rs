//! The values that a shop has saved: `system` in `config.php`, and exports of `core_config_data`.
//!
//! The stage reads the stored text, from which [`super::secrets`] has already taken the secrets.

mod config_php;
mod delimited;
pub mod export;
mod json;

use std::collections::BTreeMap;

use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::php::Expression;
use magesnap_format::records::setting::{
    ConfigScope, ENVIRONMENTS, LOCKED_SETTINGS, MASK, SAVED_ROLE, SAVED_VALUES, SavedValue,
    is_masked,
};
use magesnap_format::{FileRef, Result};

use self::config_php::ConfigPhp;
use self::export::{Export, Unreadable};
use super::{Linked, Sources, Stage};
use crate::scan::php::returned_value;
use crate::walk::ENV_PHP;

/// Opens a line that stands for text which was left out, and that says why.
pub const WITHHELD: &str = "// magesnap withholds this text: ";

pub const STAGE: Stage = Stage {
    role: SAVED_ROLE,
    reads: |file| file.class.kind == FileKind::Settings,
    takes: Stage::ALL,
    after: &[],
    link,
};

const UNREADABLE: &str = "unreadable-settings";

/// The settings that `env.php` locks. No value leaves that file.
pub fn locked_settings(env_php: Option<&Expression>) -> Vec<(String, SavedValue)> {
    let mut values = env_php.map(|it| ConfigPhp::read(ENV_PHP, it)).unwrap_or_default().values;
    // Mirrors `Deployed\SettingChecker`, for which null locks nothing.
    values.retain(|(_, saved)| saved.value.is_some());
    values.iter_mut().for_each(|(_, saved)| saved.value = Some(MASK.to_owned()));
    values
}

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let mut files = shop.files().to_vec();
    // `config.php` has the codes of the ids in the exports.
    files.sort_by_key(|file| file.class.language != Language::Php);
    let mut config = ConfigPhp::default();
    let (mut values, mut environments) = (shop.snapshot.only(&LOCKED_SETTINGS)?, Vec::new());
    for file in files {
        let text = file.text()?;
        if let Some(reason) = &file.skipped {
            let message = format!("the values in this file are unknown: {reason}");
            out.findings.push(Finding::warning(UNREADABLE, file.place(1), message));
        }
        out.findings.extend(withheld_parts(file, &text));
        if file.class.language == Language::Php {
            config = returned_value(&text)
                .map(|it| ConfigPhp::read(&file.path, &it))
                .unwrap_or_default();
            values.append(&mut config.values);
        } else if let Ok(export) = read_export(&file.path, &text) {
            out.findings.extend(file.diagnostics.iter().map(|fault| {
                Finding::warning(UNREADABLE, file.place(fault.line), fault.message.as_str())
            }));
            let environment = file.name().rsplit_once('.').map_or(file.name(), |(stem, _)| stem);
            values.extend(export.rows.into_iter().map(|row| {
                let scope_code = (row.scope != ConfigScope::Default)
                    .then(|| config.code(row.scope, &row.scope_id).to_owned());
                let value = SavedValue {
                    environment: Some(environment.to_owned()),
                    scope: row.scope,
                    scope_code,
                    value: row.value,
                    place: file.place(row.line),
                };
                (row.path, value)
            }));
            environments.push(environment.to_owned());
        }
    }
    out.count("saved_settings", values.len());
    let mut by_path: BTreeMap<String, Vec<SavedValue>> = BTreeMap::new();
    for (path, mut saved) in values {
        saved.value = saved.value.map(|it| if is_masked(&it) { MASK.to_owned() } else { it });
        by_path.entry(path).or_default().push(saved);
    }
    out.put_all(&SAVED_VALUES, &by_path);
    environments.sort();
    environments.dedup();
    out.tables.put_only(&ENVIRONMENTS, &environments);
    Ok(())
}

/// The notes that masking left in place of what it could not read.
fn withheld_parts(file: FileRef<'_>, text: &str) -> Vec<Finding> {
    let note = |(text, line): (&str, u32)| {
        let cause = text.split_once(WITHHELD)?.1.split(" */").next()?;
        let message = format!("some saved values are unknown: {cause}");
        Some(Finding::warning(UNREADABLE, file.place(line), message))
    };
    text.lines().zip(1..).filter_map(note).collect()
}

pub fn read_export(path: &str, text: &str) -> Result<Export, Unreadable> {
    match export::is_json(path) {
        true => json::read(text),
        false => delimited::read(text, path.to_ascii_lowercase().ends_with(".tsv")),
    }
}
