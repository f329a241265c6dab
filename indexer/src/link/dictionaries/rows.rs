//! CSV as PHP's `fgetcsv` reads it. Unlike a strict reader it passes over the spaces before a
//! quote, which many dictionaries have.

use magesnap_format::records::dictionary::RowFault;

pub struct CsvRow {
    /// Where it starts.
    pub line: u32,
    pub fields: Vec<String>,
    /// Why PHP does not find these fields.
    pub fault: Option<RowFault>,
}

/// The rows that are not blank, as their author meant them.
pub fn parse(text: &str) -> Vec<CsvRow> {
    let pairs = |rows: &[CsvRow]| rows.iter().filter(|row| row.fields.len() > 1).count();
    let rows = split(text, ',');
    let others = [';', '\t'].into_iter().filter(|_| 2 * pairs(&rows) < rows.len());
    let meant = others.map(|it| split(text, it)).find(|other| 2 * pairs(other) > other.len());
    meant.unwrap_or(rows)
}

fn split(text: &str, separator: char) -> Vec<CsvRow> {
    let (mut rows, mut line, mut rest, mut is_joined) = (Vec::new(), 1, text, false);
    while !rest.is_empty() {
        let (start, mut fields) = (rest, Vec::new());
        let end = loop {
            let (field, after) = field(rest, separator);
            fields.push(field);
            rest = after.get(1..).unwrap_or_default();
            if !after.starts_with(separator) {
                break after;
            }
        };
        let joins_next = end.starts_with('\r') && !rest.is_empty() && !rest.starts_with('\n');
        let fault = (separator != ',').then_some(RowFault::Separator);
        let fault = fault.or((is_joined || joins_next).then_some(RowFault::LineEnd));
        if fields != [""] {
            rows.push(CsvRow { line, fields, fault });
        }
        is_joined = joins_next;
        line += start[..start.len() - rest.len()].matches('\n').count() as u32;
    }
    rows
}

/// The first field, and the text from the separator or line end after it.
fn field(mut text: &str, separator: char) -> (String, &str) {
    let mut field = String::new();
    if let Some(mut quoted) = text.trim_start_matches([' ', '\t']).strip_prefix('"') {
        loop {
            let (part, after) = quoted.split_once('"').unwrap_or((quoted, ""));
            field.push_str(part);
            text = after;
            let Some(more) = after.strip_prefix('"') else { break };
            field.push('"');
            quoted = more;
        }
    }
    let (tail, rest) = text.split_at(text.find([separator, '\r', '\n']).unwrap_or(text.len()));
    (field + tail, rest)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn quoted_rows_come_back(
            rows in prop::collection::vec(prop::collection::vec("[a-cé ,\"\r\n]{0,6}", 2..4), 0..5),
            end in "\n|\r\n|\r|\n\n",
            comma in ", {0,2}",
        ) {
            let quote = |field: &String| format!("\"{}\"", field.replace('"', "\"\""));
            let text = rows.iter().map(|row| row.iter().map(quote).join(&comma)).join(&end);
            let parsed = super::parse(&text).into_iter().map(|row| row.fields);
            prop_assert_eq!(parsed.collect::<Vec<_>>(), rows);
        }
    }
}
