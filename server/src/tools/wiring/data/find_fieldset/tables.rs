//! The tables on both sides of a fieldset. Nothing declares them, so they are told by their names
//! and their columns.

use itertools::Itertools;
use magesnap_format::records::declaration::Fieldset;
use magesnap_format::records::schema::{COLUMN_TABLES, DB_TABLES};

use magesnap_analysis::{Result, Shop};

/// A sentence for the source, and one for the target of each aspect, as far as a table fits.
pub fn notes(shop: &Shop<'_>, fieldset: &Fieldset) -> Result<Vec<String>> {
    let fields = fieldset.rules.iter().map(|rule| &rule.field).unique().collect_vec();
    let source = likeliest(shop, &fieldset.id, &fields)?;
    let mut notes = Vec::from_iter(source.map(|table| format!("Likely copied from {table}")));
    for aspect in fieldset.rules.iter().map(|rule| &rule.aspect).unique() {
        let rules = fieldset.rules.iter().filter(|rule| rule.aspect == *aspect);
        let target = likeliest(shop, aspect, &rules.map(|rule| &rule.target).collect_vec())?;
        notes.extend(target.map(|table| format!("{aspect} likely ends in {table}")));
    }
    Ok(notes)
}

/// Of the tables that have half of the `keys` and end in a word of `name`, the one most like it.
fn likeliest(shop: &Shop<'_>, name: &str, keys: &[&String]) -> Result<Option<String>> {
    let mut owners = Vec::new();
    for key in keys {
        owners.extend(shop.snapshot.get(&COLUMN_TABLES, key)?.unwrap_or_default());
    }
    let is_named = |word: &str| name.split('_').contains(word);
    let likeness = |table: &str| {
        let words = table.trim_end_matches("_entity").split('_').collect_vec();
        let score = words.iter().map(|word| if is_named(word) { 1 } else { -1 }).sum::<i32>();
        words.last().is_some_and(|last| is_named(last)).then_some(score)
    };
    let counted = owners.iter().sorted().dedup_with_count();
    let best = counted
        .filter(|(columns, _)| 2 * columns >= keys.len())
        .filter_map(|(columns, table)| Some((likeness(table)?, columns, table)))
        .max();
    let Some((_, columns, table)) = best else { return Ok(None) };
    Ok(shop.snapshot.get(&DB_TABLES, table)?.map(|it| {
        format!("the table {table}, which has {columns} of the {} keys @ {}", keys.len(), it.place)
    }))
}
