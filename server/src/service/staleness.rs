//! With `--root`, marks what an answer says of files that have changed since the build.

use foldhash::HashMap;
use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::Value;

use crate::mount::is_stale;
use crate::tool::Call;

const NAMED_FILES: usize = 5;

fn is_stale_path(shop: &Call<'_>, path: &str) -> bool {
    let Some(root) = &shop.served.root else { return false };
    matches!(shop.snapshot.file(path), Ok(Some(file)) if is_stale(root, &file))
}

pub(super) fn warning(shop: &Call<'_>, cited: &IndexSet<String>) -> Option<String> {
    let stale = cited.iter().filter(|path| is_stale_path(shop, path)).collect_vec();
    let named = stale.iter().take(NAMED_FILES).join(", ");
    let more = if stale.len() > NAMED_FILES { " and more" } else { "" };
    (!stale.is_empty()).then(|| {
        format!("Warning: stale, changed or gone since the snapshot was built: {named}{more}")
    })
}

/// Adds `"stale": true` to each object whose `file` or `path` is.
pub(super) fn mark_json(shop: &Call<'_>, answer: &mut Value) {
    if shop.served.root.is_none() {
        return;
    }
    let mut known: HashMap<String, bool> = HashMap::default();
    let mut pending = vec![answer];
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(object) => {
                if let Some(path) =
                    object.get("file").or(object.get("path")).and_then(Value::as_str)
                    && *known.entry(path.to_owned()).or_insert_with(|| is_stale_path(shop, path))
                {
                    object.insert("stale".to_owned(), true.into());
                }
                pending.extend(object.values_mut());
            }
            _ => {}
        }
    }
}
