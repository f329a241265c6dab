//! Exports in JSON: an array of rows, bare or wrapped as phpMyAdmin and other clients wrap it, or
//! one row on each line.

use std::ops::Range;

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;

use super::export::{Cell, Column, Export, OtherText, Row, Unreadable};
use crate::scan::text::LineIndex;

/// A file is any number of values. The parser asks for no commas, so in brackets it is one array.
pub fn read(text: &str) -> Result<Export, Unreadable> {
    let array = format!("[{text}\n]");
    let parsed = jsonc_parser::parse_to_ast(&array, &Default::default(), &Default::default());
    let parsed = parsed.map_err(|error| Unreadable {
        line: error.line_display() as u32,
        cause: "the JSON is invalid".to_owned(),
    })?;
    let (lines, mut export) = (LineIndex::new(text), Export::default());
    let mut pending = Vec::from_iter(&parsed.value);
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(array) => pending.extend(array.elements.iter().rev()),
            Value::Object(object) if is_row(object) => {
                let bytes = span(object);
                match Row::new(cells(object, text), lines.line(bytes.start)) {
                    Ok(row) => export.rows.push(row),
                    Err(fault) => {
                        export.other_text.push(OtherText { bytes, fault: Some(fault.to_owned()) });
                    }
                }
            }
            Value::Object(object) => {
                pending.extend(object.properties.iter().rev().map(|it| &it.value));
            }
            other => export.other_text.push(OtherText { bytes: span(other), fault: None }),
        }
    }
    if export.rows.is_empty() && !export.other_text.is_empty() {
        let cause = "the JSON has no object with a `path` and a `value`".to_owned();
        return Err(Unreadable { line: 1, cause });
    }
    Ok(export)
}

fn cells(object: &Object<'_>, text: &str) -> Vec<(Column, Cell)> {
    let cells = object.properties.iter().map(|property| {
        let bytes = span(&property.value);
        let text = match &property.value {
            Value::NullKeyword(_) => None,
            Value::StringLit(literal) => Some(literal.value.to_string()),
            _ => text.get(bytes.clone()).map(str::to_owned),
        };
        (Column::named(property.name.as_str()), Cell { text, bytes })
    });
    cells.collect()
}

fn is_row(object: &Object<'_>) -> bool {
    object.properties.iter().any(|property| Column::named(property.name.as_str()) == Column::Path)
}

/// Its bytes in the file, without the bracket that was put before it.
fn span(node: &impl Ranged) -> Range<usize> {
    node.start() - 1..node.end() - 1
}
