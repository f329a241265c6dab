//! Exports in JSON: an array of rows, bare or wrapped as phpMyAdmin and other clients wrap it, or
//! one row on each line.

use std::ops::Range;

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseError;

use super::export::{Cell, Column, Export, Row, Stray, Unreadable};
use crate::scan::text::LineIndex;

pub fn read(text: &str) -> Result<Export, Unreadable> {
    let export = Export { is_json: true, ..Export::default() };
    let mut reader = Reader { text, lines: LineIndex::of(text), export };
    if let Err(error) = reader.document(0..text.len()) {
        let mut start = 0;
        let mut lines = text.split_inclusive('\n').map(|line| {
            start += line.len();
            start - line.len()..start
        });
        if !lines.all(|line| reader.document(line).is_ok()) {
            let cause = format!("the JSON is invalid at column {}", error.column_display());
            return Err(Unreadable { line: error.line_display() as u32, cause });
        }
    }
    let export = reader.export;
    if export.rows.is_empty() && !export.strays.is_empty() {
        let cause = "the JSON has no object with a `path` and a `value`".to_owned();
        return Err(Unreadable { line: 1, cause });
    }
    Ok(export)
}

struct Reader<'t> {
    text: &'t str,
    lines: LineIndex,
    export: Export,
}

impl Reader<'_> {
    fn document(&mut self, bytes: Range<usize>) -> Result<(), ParseError> {
        let offset = bytes.start;
        let (collect, options) = Default::default();
        let parsed = jsonc_parser::parse_to_ast(&self.text[bytes], &collect, &options)?;
        let mut pending = Vec::from_iter(&parsed.value);
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(array) => pending.extend(array.elements.iter().rev()),
                Value::Object(object) if is_row(object) => self.row(object, offset),
                Value::Object(object) => {
                    pending.extend(object.properties.iter().rev().map(|it| &it.value));
                }
                other => self.export.strays.push(Stray { bytes: span(other, offset), fault: None }),
            }
        }
        Ok(())
    }

    fn row(&mut self, object: &Object<'_>, offset: usize) {
        let cells = object.properties.iter().map(|property| {
            let bytes = span(&property.value, offset);
            let text = match &property.value {
                Value::NullKeyword(_) => None,
                Value::StringLit(literal) => Some(literal.value.to_string()),
                _ => Some(self.text[bytes.clone()].to_owned()),
            };
            (Column::named(property.name.as_str()), Cell { text, bytes })
        });
        let bytes = span(object, offset);
        match Row::new(cells.collect(), self.lines.line(bytes.start)) {
            Ok(row) => self.export.rows.push(row),
            Err(fault) => self.export.strays.push(Stray { bytes, fault: Some(fault.to_owned()) }),
        }
    }
}

fn is_row(object: &Object<'_>) -> bool {
    object.properties.iter().any(|property| Column::named(property.name.as_str()) == Column::Path)
}

fn span(node: &impl Ranged, offset: usize) -> Range<usize> {
    offset + node.start()..offset + node.end()
}
