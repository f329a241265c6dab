//! The tables and columns in a PHP string that is SQL, or a piece of it such as `e.sku = ?`.

/// A statement is known by its first word together with one of its later ones.
const STATEMENTS: [(&str, &str); 8] = [
    ("select", "from"),
    ("insert", "into"),
    ("replace", "into"),
    ("update", "set"),
    ("delete", "from"),
    ("truncate", "table"),
    ("alter", "table"),
    ("drop", "table"),
];
const BEFORE_TABLE: [&str; 6] = ["from", "join", "into", "update", "table", "truncate"];
const AFTER_COLUMN: [&str; 10] =
    ["=", "!=", "<", ">", "IN ", "IN(", "IS ", "NOT ", "LIKE ", "BETWEEN "];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    /// For a table, the word before it: `FROM`, `into`.
    pub keyword: Option<&'a str>,
}

/// The identifiers that are only a part of `text`. Markup, paths and prose give none, as far as
/// their shape tells.
pub fn words(text: &str) -> Vec<Word<'_>> {
    let is_one_word = !text.contains([' ', '(', '=', '\n']);
    if is_one_word && (text.contains(['/', '\\', ':', '-', '[']) || text.matches('.').count() != 1)
    {
        return Vec::new();
    }
    let all = split(text);
    // A sentence starts with one capital, as in "Select a product from the list".
    let is_keyword = |word: &str, keyword: &str| word == keyword || is_upper(word, keyword);
    let is_statement = STATEMENTS.iter().any(|(first, later)| {
        all.first().is_some_and(|(_, word)| is_keyword(word, first))
            && all.iter().any(|(_, word)| is_keyword(word, later))
    });
    if !is_statement && (text.contains(['\\', '"', '$']) || text.contains("</")) {
        return Vec::new();
    }
    let introduces_table = |word: &&str| {
        BEFORE_TABLE.iter().any(|known| is_upper(word, known) || (is_statement && word == known))
    };
    let identifier = |(position, &(start, word)): (usize, &(usize, &str))| {
        let keyword = position.checked_sub(1).map(|before| all[before].1).filter(introduces_table);
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        let is_column = word.contains('_')
            || before.trim_end_matches('`').ends_with('.')
            || AFTER_COLUMN.iter().any(|it| after.trim_start_matches([' ', '`']).starts_with(it));
        let is_name = word.len() > 1
            && word.starts_with(|c: char| c.is_ascii_lowercase())
            && !after.trim_start_matches('`').starts_with('.');
        let text = &text[start..start + word.len()];
        (is_name && (keyword.is_some() || is_column)).then_some(Word { text, keyword })
    };
    all.iter().enumerate().filter_map(identifier).collect()
}

/// Each run of letters, digits and underscores, with its offset.
fn split(text: &str) -> Vec<(usize, &str)> {
    let is_gap = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let mut words = Vec::new();
    let mut start = 0;
    for piece in text.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        words.extend((!word.is_empty()).then_some((start, word)));
        start += piece.len();
    }
    words
}

fn is_upper(word: &str, lower: &str) -> bool {
    word.eq_ignore_ascii_case(lower) && !word.contains(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    #[test]
    fn sql_gives_its_tables_and_columns() {
        let cases = [
            ("SELECT sku FROM `quote` q WHERE q.total > 1", "FROM quote, total"),
            ("update quote set is_active = 0", "update quote, is_active"),
            ("main_table.sku", "sku"),
            ("code IN (?)", "code"),
            ("times_used + 1", "times_used"),
            ("Select a product from the list", ""),
            ("catalog/product_view", ""),
            ("product.info.main", ""),
            ("sales_order", ""),
        ];
        for (text, expected) in cases {
            let show = |word: &super::Word| match word.keyword {
                Some(keyword) => format!("{keyword} {}", word.text),
                None => word.text.to_owned(),
            };
            assert_eq!(Vec::from_iter(super::words(text).iter().map(show)).join(", "), expected);
        }
    }
}
