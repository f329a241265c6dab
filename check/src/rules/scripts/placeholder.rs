//! Translations whose placeholders are not those of their phrase.

use std::collections::BTreeSet;

use foldhash::HashSet;
use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::dictionary::{DICTIONARIES, Row};
use magesnap_format::records::file::FileKind;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Place;

use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "broken-placeholder",
    severity: Severity::Warning,
    meaning: "A translation has a placeholder that its phrase lacks, or one that is torn apart",
    explanation: "Magento fills `%1`, `%2` and so on by plain replacement. It shows `% 1`, `%s` or a \
        number that it has no value for as it stands. A file's first such row is reported.",
    examples: &[
        "--- Lab_One/i18n/de_DE.csv\n%1 cups,«% 1¦%1» Tassen",
        "--- Lab_One/i18n/de_DE.csv\n%1 cups,«%2¦Einige» Tassen",
    ],
    judge: Judge::Shop(judge),
};

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let files = Vec::from_iter(files.iter().filter(|it| it.class.kind == FileKind::Translation));
    let paths: HashSet<&str> = files.iter().map(|it| it.path.as_str()).collect();
    for locale in BTreeSet::from_iter(files.iter().map(|it| it.name().trim_end_matches(".csv"))) {
        let dictionaries = shop.snapshot.get(&DICTIONARIES, locale)?.unwrap_or_default();
        for dictionary in dictionaries.iter().filter(|it| paths.contains(it.file.as_str())) {
            let mut broken = dictionary.rows.iter().filter_map(|row| Some((row, unfilled(row)?)));
            let Some((row, unfilled)) = broken.next() else { continue };
            let others = match broken.count() {
                0 => String::new(),
                count => format!("; {count} later rows have such a fault too"),
            };
            let message =
                format!("Magento has no value for `{unfilled}`, and shows it as it stands{others}");
            report.warning(Place::new(&dictionary.file, row.line), message);
        }
    }
    Ok(())
}

/// What stands in the translation in place of a placeholder that it has lost.
fn unfilled(Row { phrase, text, .. }: &Row) -> Option<String> {
    phrase.contains('%').then_some(())?;
    let lost = (1..=9)
        .find(|it| phrase.contains(&format!("%{it}")) && !text.contains(&format!("%{it}")))?;
    let others = (1..=9).map(|it| format!("%{it}"));
    let forms = [format!("% {lost}"), format!("{lost}%"), format!("％{lost}"), "%s".to_owned()];
    forms.into_iter().chain(others).find(|it| text.contains(it) && !phrase.contains(it))
}
