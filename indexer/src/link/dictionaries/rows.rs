//! CSV as PHP's `fgetcsv` reads it. Unlike a strict reader it passes over the spaces before a
//! quote, which many dictionaries have.

/// The fields of each row that is not blank, with the line on which it starts.
pub fn parse(text: &str) -> Vec<(u32, Vec<String>)> {
    let (mut rows, mut line, mut rest) = (Vec::new(), 1, text);
    while !rest.is_empty() {
        let (start, mut fields) = (rest, Vec::new());
        loop {
            let (field, after) = field(rest);
            fields.push(field);
            rest = after.get(1..).unwrap_or_default();
            if !after.starts_with(',') {
                break;
            }
        }
        if fields != [""] {
            rows.push((line, fields));
        }
        line += start[..start.len() - rest.len()].matches('\n').count() as u32;
    }
    rows
}

/// The first field, and the text from the comma or line end after it.
fn field(mut text: &str) -> (String, &str) {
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
    let (tail, rest) = text.split_at(text.find([',', '\r', '\n']).unwrap_or(text.len()));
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
            let parsed = super::parse(&text).into_iter().map(|(_, fields)| fields);
            prop_assert_eq!(parsed.collect::<Vec<_>>(), rows);
        }
    }
}
