//! Exports with a line for each row: CSV, what `mysql --batch` writes, and its table with `|`.
//!
//! The `csv` crate tells no cell's bytes, and reads on through a quote that is never closed, which
//! would put other rows' secrets into a harmless value.

use std::ops::Range;

use super::export::{Cell, Column, Export, Row, Stray, Unreadable, is_path, scope};
use crate::scan::text::LineIndex;

const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];
/// How many lines of titles may come before the first row.
const SEARCHED_LINES: usize = 30;

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    /// Only `mysql` writes this, with backslashes before tabs and line breaks.
    None,
    /// `"a ""b"""`.
    Doubled,
    /// `"a \"b\""`, as `INTO OUTFILE` writes.
    Backslash,
}

#[derive(Clone, Copy)]
struct Dialect {
    delimiter: char,
    quoting: Quoting,
}

struct Record {
    cells: Vec<Cell>,
    bytes: Range<usize>,
}

struct Layout {
    delimiter: char,
    /// Whether a space follows each delimiter.
    is_spaced: bool,
    columns: Vec<Column>,
    /// The offset of the heading, or of the first row if there is none.
    start: usize,
}

pub fn read(text: &str) -> Result<Export, Unreadable> {
    let mut export = Export::default();
    if text.trim().is_empty() {
        return Ok(export);
    }
    let lines = LineIndex::of(text);
    let layout = Layout::find(text).filter(|layout| layout.columns.contains(&Column::Value));
    let layout = layout.ok_or_else(|| Unreadable {
        line: 1,
        cause: "no line has the columns scope, scope_id, path and value".to_owned(),
    })?;
    let records = layout.records(text).map_err(|offset| Unreadable {
        line: lines.line(offset),
        cause: "a quote is not closed at the end of its cell".to_owned(),
    })?;
    if layout.start > 0 {
        export.strays.push(Stray { bytes: 0..layout.start, fault: None });
    }
    for Record { cells, bytes } in records {
        if headings(&cells).is_some() || cells.iter().all(is_blank) {
            continue;
        }
        // A total or a rule below the table is one cell that names no setting.
        let is_remark = cells.iter().filter(|cell| !is_blank(cell)).count() == 1
            && !text[bytes.clone()].contains('/');
        match layout.row(cells, lines.line(bytes.start)) {
            Ok(row) => export.rows.push(row),
            Err(fault) => export.strays.push(Stray { bytes, fault: (!is_remark).then_some(fault) }),
        }
    }
    Ok(export)
}

impl Layout {
    fn find(text: &str) -> Option<Self> {
        let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at + 1);
        std::iter::once(0).chain(breaks).take(2 * SEARCHED_LINES).find_map(|start| {
            DELIMITERS.into_iter().find_map(|delimiter| {
                let quotings = [Quoting::Doubled, Quoting::Backslash, Quoting::None];
                let record = |quoting| Dialect { delimiter, quoting }.record(text, start).ok();
                let cells = quotings.into_iter().find_map(record)?.cells;
                let columns = headings(&cells).or_else(|| guessed_columns(&cells))?;
                let is_spaced = cells[1..].iter().all(|it| text[it.bytes.clone()].starts_with(' '));
                Some(Self { delimiter, is_spaced, columns, start })
            })
        })
    }

    /// The error is the offset of a quote that no dialect closes.
    fn records(&self, text: &str) -> Result<Vec<Record>, usize> {
        let read =
            |quoting| Dialect { delimiter: self.delimiter, quoting }.records(text, self.start);
        let is_even = |records: &Vec<Record>| {
            let mut counts = records.iter().map(|record| record.cells.len());
            counts.all(|count| count == self.columns.len() || count == 1)
        };
        match self.delimiter {
            '|' => read(Quoting::None),
            '\t' if !has_spreadsheet_quotes(text) => {
                let unquoted = read(Quoting::None)?;
                if is_even(&unquoted) {
                    Ok(unquoted)
                } else {
                    read(Quoting::Doubled).or(Ok(unquoted))
                }
            }
            _ => read(Quoting::Doubled).or_else(|at| read(Quoting::Backslash).or(Err(at))),
        }
    }

    fn row(&self, mut cells: Vec<Cell>, line: u32) -> Result<Row, String> {
        while cells.len() > self.columns.len() && cells.last().is_some_and(is_blank) {
            cells.pop();
        }
        let mut lacking = self.columns.iter().skip(cells.len());
        if cells.len() > self.columns.len() || lacking.any(|column| *column != Column::Unknown) {
            return Err(format!("has {} cells for {} columns", cells.len(), self.columns.len()));
        }
        if self.is_spaced {
            let texts = cells.iter_mut().filter_map(|cell| cell.text.as_mut());
            texts.filter(|text| text.starts_with(' ')).for_each(|text| drop(text.drain(..1)));
        }
        Row::new(self.columns.iter().copied().zip(cells).collect(), line).map_err(str::to_owned)
    }
}

/// Whether tabs come with the quotes of a spreadsheet: around the heading, or around a cell that
/// has a quote, a line break or a comma in it.
fn has_spreadsheet_quotes(text: &str) -> bool {
    let quoted = |cell: &str| {
        let Some(inner) = cell.strip_prefix('"') else { return false };
        match inner.strip_suffix('"') {
            Some(inner) => !inner.replace("\"\"", "").contains('"'),
            None => false,
        }
    };
    let is_closed = Dialect { delimiter: '\t', quoting: Quoting::Doubled }.records(text, 0).is_ok();
    let continues = |line: &str| !line.contains('\t') && line.ends_with('"');
    is_closed && (text.split(['\t', '\n', '\r']).any(quoted) || text.lines().any(continues))
}

fn headings(cells: &[Cell]) -> Option<Vec<Column>> {
    let columns = cells.iter().map(|cell| Column::named(cell.text.as_deref().unwrap_or_default()));
    let columns = Vec::from_iter(columns);
    let has = |column| columns.contains(&column);
    (has(Column::Path) && (has(Column::Value) || has(Column::Scope))).then_some(columns)
}

/// Without a heading the columns must be in the table's order.
fn guessed_columns(cells: &[Cell]) -> Option<Vec<Column>> {
    const ORDER: [Column; 4] = [Column::Scope, Column::ScopeId, Column::Path, Column::Value];
    let texts: Vec<_> = cells.iter().map(|it| it.text.as_deref().unwrap_or_default()).collect();
    let is_row = |four: &[&str]| {
        scope(four[0]).is_some() && four[1].trim().parse::<u32>().is_ok() && is_path(four[2].trim())
    };
    let first = texts.windows(ORDER.len()).position(is_row)?;
    let column = |at: usize| match at.checked_sub(first) {
        Some(at) => ORDER.get(at).copied().unwrap_or(Column::Unknown),
        None => Column::Harmless,
    };
    Some((0..cells.len()).map(column).collect())
}

fn is_blank(cell: &Cell) -> bool {
    cell.text.as_deref().is_some_and(|text| text.trim().is_empty())
}

impl Dialect {
    fn records(self, text: &str, mut start: usize) -> Result<Vec<Record>, usize> {
        let mut records = Vec::new();
        while start < text.len() {
            let record = self.record(text, start)?;
            start = record.bytes.end + 1;
            records.push(record);
        }
        Ok(records)
    }

    /// Its bytes end before its line break.
    fn record(self, text: &str, start: usize) -> Result<Record, usize> {
        let (mut cells, mut at) = (Vec::new(), start);
        loop {
            let cell = self.cell(text, at)?;
            let end = cell.bytes.end;
            cells.push(cell);
            if !text[end..].starts_with(self.delimiter) {
                return Ok(Record { cells, bytes: start..end });
            }
            at = end + 1;
        }
    }

    fn cell(self, text: &str, start: usize) -> Result<Cell, usize> {
        let ends = [self.delimiter, '\n', '\r'];
        let rest = &text[start..];
        let (length, content) = match rest.trim_start_matches(' ').strip_prefix('"') {
            Some(inner) if self.quoting != Quoting::None => {
                let (content, after) = self.quoted(inner).ok_or(start)?;
                let after = after.trim_start_matches(' ');
                if !after.is_empty() && !after.starts_with(ends) {
                    return Err(start);
                }
                (rest.len() - after.len(), Some(content))
            }
            _ => {
                let length = self.unquoted_length(rest);
                (length, self.unquoted(&rest[..length]))
            }
        };
        Ok(Cell { text: content, bytes: start..start + length })
    }

    /// `mysql` leaves the carriage return of a value as it is, before its escaped line feed.
    fn unquoted_length(self, rest: &str) -> usize {
        let ends = rest.match_indices([self.delimiter, '\n', '\r']).map(|(at, _)| at);
        let mut ends = ends.filter(|&at| !rest[at..].starts_with("\r\\n"));
        ends.next().unwrap_or(rest.len())
    }

    /// The content up to the closing quote, and what follows that.
    fn quoted(self, mut rest: &str) -> Option<(String, &str)> {
        let mut content = String::new();
        loop {
            let at = rest.find(|c| c == '"' || c == '\\' && self.quoting == Quoting::Backslash)?;
            content.push_str(&rest[..at]);
            let after = &rest[at + 1..];
            if rest[at..].starts_with('"') && !after.starts_with('"') {
                return Some((content, after));
            }
            let escaped = after.chars().next()?;
            content.push(escaped);
            rest = &after[escaped.len_utf8()..];
        }
    }

    fn unquoted(self, raw: &str) -> Option<String> {
        let raw = if self.delimiter == '|' { raw.trim() } else { raw };
        match raw {
            "NULL" | "\\N" => None,
            _ if self.delimiter == '\t' && self.quoting == Quoting::None => {
                Some(unescaped(raw).unwrap_or_else(|| raw.to_owned()))
            }
            _ => Some(raw.to_owned()),
        }
    }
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
