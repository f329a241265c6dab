//! Fieldsets. Nothing declares the tables on their two sides, so names and columns tell those.

use itertools::Itertools;
use magesnap_format::records::declaration::{FIELDSETS, Fieldset};
use magesnap_format::records::schema::{COLUMN_TABLES, DB_TABLES, DbTable};

use crate::{Result, Shop};

pub fn fieldsets(shop: &Shop<'_>) -> Result<Vec<Fieldset>> {
    Ok(shop.snapshot.scan(&FIELDSETS, "")?.concat())
}

/// Of the tables that have half of the `keys` and end in a word of `name`, the one most like it.
/// It comes with the number of keys that it has.
pub fn likeliest_table(
    shop: &Shop<'_>,
    name: &str,
    keys: &[&String],
) -> Result<Option<(DbTable, usize)>> {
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
    Ok(shop.snapshot.get(&DB_TABLES, table)?.map(|table| (table, columns)))
}
