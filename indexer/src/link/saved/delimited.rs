//! Exports with a line for each row: CSV, what `mysql --batch` writes, and its table with `|`.
//!
//! The first line of the table shows its delimiter, and the file's name tells the two kinds of
//! tab-separated text apart. A cell that does not fit that dialect is reported, not read in another.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use super::export::{Cell, Column, Export, OtherText, Row, Unreadable, is_path, scope};
use crate::scan::text::LineIndex;

const DELIMITERS: [u8; 4] = *b"\t,;|";
/// How many lines of titles may come before the first row.
const MAX_TITLE_LINES: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// RFC 4180, as spreadsheets write it: `"a ""b"""`.
    Quoted,
    /// No quotes, and backslashes before tabs and line breaks.
    MysqlBatch,
    /// Cells padded with spaces.
    MysqlTable,
}

struct Layout {
    delimiter: u8,
    dialect: Dialect,
    /// Whether a space follows each delimiter.
    is_spaced: bool,
    columns: Vec<Column>,
    /// The offset of the heading, or of the first row if there is none.
    start: usize,
}

pub fn read(text: &str, is_tsv: bool) -> Result<Export, Unreadable> {
    let mut export = Export::default();
    if text.trim().is_empty() {
        return Ok(export);
    }
    let lines = LineIndex::new(text);
    let layout = Layout::find(text, is_tsv).filter(|it| it.columns.contains(&Column::Value));
    let layout = layout.ok_or_else(|| Unreadable {
        line: 1,
        cause: "no line has the columns scope, scope_id, path and value".to_owned(),
    })?;
    if layout.start > 0 {
        export.other_text.push(OtherText { bytes: 0..layout.start, fault: None });
    }
    for cells in layout.records(text) {
        // The parser reads on through such a quote, and would take later rows for a part of the cell.
        if let Some(cell) = cells.iter().find(|cell| layout.is_misquoted(cell, text)) {
            let cause = "a quote is not closed at the end of its cell; a quote inside a cell must \
                         be doubled, not escaped with a backslash";
            return Err(Unreadable { line: lines.line(cell.bytes.start), cause: cause.to_owned() });
        }
        let words = Vec::from_iter(cells.iter().map(|it| it.text.as_deref().unwrap_or_default()));
        if headings(&words).is_some() || cells.iter().all(is_blank) {
            continue;
        }
        let bytes = cells[0].bytes.start..cells[cells.len() - 1].bytes.end;
        // A total or a rule below the table is one cell that names no setting.
        let is_remark = cells.iter().filter(|cell| !is_blank(cell)).count() == 1
            && !text[bytes.clone()].contains('/');
        match layout.row(cells, text, lines.line(bytes.start)) {
            Ok(row) => export.rows.push(row),
            Err(fault) => {
                export.other_text.push(OtherText { bytes, fault: (!is_remark).then_some(fault) });
            }
        }
    }
    Ok(export)
}

impl Layout {
    /// The first line that is a heading, or a row in the order of the database's table.
    fn find(text: &str, is_tsv: bool) -> Option<Self> {
        let mut start = 0;
        for line in text.split_inclusive(['\n', '\r']).take(MAX_TITLE_LINES) {
            for delimiter in DELIMITERS {
                let cells = Vec::from_iter(line.split(char::from(delimiter)));
                let words = Vec::from_iter(cells.iter().map(|it| it.trim().trim_matches('"')));
                let Some(columns) = headings(&words).or_else(|| table_order(&words)) else {
                    continue;
                };
                let dialect = match delimiter {
                    b'|' => Dialect::MysqlTable,
                    b'\t' if is_tsv && !line.starts_with('"') => Dialect::MysqlBatch,
                    _ => Dialect::Quoted,
                };
                let is_spaced = cells[1..].iter().all(|cell| cell.starts_with(' '));
                return Some(Self { delimiter, dialect, is_spaced, columns, start });
            }
            start += line.len();
        }
        None
    }

    /// Each has a cell at least.
    fn records(&self, text: &str) -> Vec<Vec<Cell>> {
        // `mysql` leaves the carriage return of a value as it is.
        let keeps_returns = self.dialect == Dialect::MysqlBatch && text.contains('\n');
        let mut reader = ReaderBuilder::new()
            .delimiter(self.delimiter)
            .quoting(self.dialect == Dialect::Quoted)
            .terminator(if keeps_returns { Terminator::Any(b'\n') } else { Terminator::CRLF })
            .build();
        let (mut records, mut cells) = (Vec::new(), Vec::new());
        let (mut content, mut length) = (vec![0; text.len() + 1], 0);
        let (mut start, mut end) = (self.start, self.start);
        loop {
            let (outcome, read, written) =
                reader.read_field(&text.as_bytes()[end..], &mut content[length..]);
            (end, length) = (end + read, length + written);
            let record_end = match outcome {
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::OutputFull | ReadFieldResult::End => return records,
            };
            let bytes = cell_bytes(text, start..end, record_end);
            let unquoted = String::from_utf8_lossy(&content[..length]);
            let text = match &text[bytes.clone()] {
                raw if self.dialect == Dialect::Quoted && raw.starts_with('"') => Some(&*unquoted),
                raw if ["NULL", "\\N"].contains(&raw.trim()) => None,
                raw if self.dialect == Dialect::MysqlTable => Some(raw.trim()),
                raw => Some(raw.strip_prefix(' ').filter(|_| self.is_spaced).unwrap_or(raw)),
            };
            cells.push(Cell { text: text.map(str::to_owned), bytes });
            records.extend(record_end.then(|| std::mem::take(&mut cells)));
            (start, length) = (end, 0);
        }
    }

    fn is_misquoted(&self, cell: &Cell, text: &str) -> bool {
        let raw = text[cell.bytes.clone()].strip_prefix('"');
        raw.filter(|_| self.dialect == Dialect::Quoted).is_some_and(|rest| {
            rest.strip_suffix('"').is_none_or(|inner| inner.replace("\"\"", "").contains('"'))
        })
    }

    /// The error says what is wrong with the row, and never quotes it.
    fn row(&self, mut cells: Vec<Cell>, text: &str, line: u32) -> Result<Row, String> {
        while cells.len() > self.columns.len() && cells.last().is_some_and(is_blank) {
            cells.pop();
        }
        for cell in &mut cells {
            self.settle(cell, &text[cell.bytes.clone()])?;
        }
        let mut lacking = self.columns.iter().skip(cells.len());
        if cells.len() > self.columns.len() || lacking.any(|column| *column != Column::Unknown) {
            return Err(format!("has {} cells for {} columns", cells.len(), self.columns.len()));
        }
        Row::new(self.columns.iter().copied().zip(cells).collect(), line).map_err(str::to_owned)
    }

    /// Undoes the escapes of `mysql`, and refuses a cell that looks like another dialect's.
    fn settle(&self, cell: &mut Cell, raw: &str) -> Result<(), &'static str> {
        const SPREADSHEET: &str = "has a spreadsheet's quotes or backslashes, but a .tsv file is \
            read as `mysql --batch` writes it; name a spreadsheet's file .txt, or export as CSV";
        const MYSQL: &str = "has the escapes of `mysql --batch`; name such a file .tsv";
        let Some(text) = &mut cell.text else { return Ok(()) };
        match self.dialect {
            Dialect::MysqlBatch if raw.starts_with('"') => return Err(SPREADSHEET),
            Dialect::MysqlBatch => *text = unescaped(text).ok_or(SPREADSHEET)?,
            Dialect::Quoted if raw.starts_with(" \"") => return Err("has a space before a quote"),
            Dialect::Quoted if self.delimiter == b'\t' && !raw.starts_with('"') => {
                if unescaped(text).is_some_and(|unescaped| unescaped != *text) {
                    return Err(MYSQL);
                }
            }
            Dialect::Quoted | Dialect::MysqlTable => {}
        }
        Ok(())
    }
}

/// What the parser consumed for a cell, less the line breaks before it and the mark that ends it.
fn cell_bytes(text: &str, consumed: Range<usize>, ends_record: bool) -> Range<usize> {
    let rest = text[consumed.clone()].trim_start_matches(['\r', '\n']);
    let length = match ends_record {
        true => rest.trim_end_matches(['\r', '\n']).len(),
        false => rest.len().saturating_sub(1),
    };
    let start = if ends_record && length == 0 { consumed.start } else { consumed.end - rest.len() };
    start..start + length
}

fn headings(words: &[&str]) -> Option<Vec<Column>> {
    let columns = Vec::from_iter(words.iter().map(|word| Column::named(word)));
    let has = |column| columns.contains(&column);
    (has(Column::Path) && (has(Column::Value) || has(Column::Scope))).then_some(columns)
}

/// The columns of a row that has a scope, an id and a path side by side, as `core_config_data` does.
fn table_order(words: &[&str]) -> Option<Vec<Column>> {
    const ORDER: [Column; 4] = [Column::Scope, Column::ScopeId, Column::Path, Column::Value];
    let is_row = |four: &[&str]| {
        scope(four[0]).is_some() && four[1].parse::<u32>().is_ok() && is_path(four[2])
    };
    let first = words.windows(ORDER.len()).position(is_row)?;
    // A whole row has its id before these, and its date after them.
    let has_date = first > 0;
    let columns = std::iter::repeat_n(Column::Harmless, first).chain(ORDER);
    Some(columns.chain(has_date.then_some(Column::Unknown)).collect())
}

fn is_blank(cell: &Cell) -> bool {
    cell.text.as_deref().is_some_and(|text| text.trim().is_empty())
}

/// Undoes the escapes of `mysql`. Text with any other backslash was not written by it.
fn unescaped(mut raw: &str) -> Option<String> {
    let mut text = String::new();
    while let Some((before, rest)) = raw.split_once('\\') {
        text.push_str(before);
        text.push(match rest.bytes().next()? {
            b'n' => '\n',
            b't' => '\t',
            b'0' => '\0',
            b'\\' => '\\',
            _ => return None,
        });
        raw = &rest[1..];
    }
    Some(text + raw)
}
