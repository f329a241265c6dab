//! Masks an export of `core_config_data`.

use magesnap_format::Result;

use super::judge::Judge;
use super::{WITHHELD, quoted_stars, withheld};
use crate::link::saved::{export, read_export};
use crate::scan::text::starred;

pub fn mask(path: &str, text: &str, judge: &Judge<'_>) -> Result<String> {
    let export = match read_export(path, text) {
        Ok(export) => export,
        Err(unreadable) => return Ok(withheld(text, &unreadable)),
    };
    let is_json = export::is_json(path);
    let mut edits = Vec::new();
    for row in export.rows {
        if judge.is_secret(&row.path, row.value.as_deref().unwrap_or_default())? {
            for bytes in row.private {
                let cell = &text[bytes.clone()];
                edits.push((
                    bytes,
                    if is_json { quoted_stars(cell, '"') } else { masked_cell(cell) },
                ));
            }
        }
    }
    for other in export.other_text {
        let breaks: String = text[other.bytes.clone()].matches(['\r', '\n']).collect();
        let stand_in = match (other.fault, is_json) {
            (Some(fault), false) => format!("{WITHHELD}the row {fault}{breaks}"),
            (Some(fault), true) => format!("null /* {WITHHELD}the row {fault} */{breaks}"),
            (None, false) => breaks,
            (None, true) => format!("null{breaks}"),
        };
        edits.push((other.bytes, stand_in));
    }
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let (mut masked, mut done) = (String::new(), 0);
    for (bytes, replacement) in edits {
        masked += &text[done..bytes.start];
        masked += &replacement;
        done = bytes.end;
    }
    Ok(masked + &text[done..])
}

/// A cell keeps its padding, and its quotes, which hold its lines together.
fn masked_cell(cell: &str) -> String {
    let value = cell.trim_matches(' ');
    let quotes = usize::from(value.len() > 1 && value.starts_with('"') && value.ends_with('"'));
    let start = cell.len() - cell.trim_start_matches(' ').len();
    starred(cell, std::iter::once(start + quotes..start + value.len() - quotes))
}
