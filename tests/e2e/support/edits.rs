//! The spans and edits of `check --json`, read as a user's program would read them.

use std::cmp::Reverse;
use std::fs;
use std::ops::Range;

use itertools::Itertools;
use serde_json::Value;

use crate::support::Shop;

/// The bytes of the `span` of a finding or an edit, if they lie in its `file`.
pub fn range(shop: &Shop, place: &Value) -> Option<Range<usize>> {
    let text = fs::read_to_string(shop.root.join(place["file"].as_str()?)).ok()?;
    let offset = |position: &Value| {
        let [line, column] = ["line", "column"].map(|it| position[it].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let line = text.split('\n').nth(line - 1)?;
        let mut columns = line.char_indices().map(|(at, _)| at).chain([line.len()]);
        Some(start + columns.nth(column - 1)?)
    };
    let (start, end) = (offset(&place["span"]["start"])?, offset(&place["span"]["end"])?);
    (start <= end).then_some(start..end)
}

/// Every span is of the files as they were, so the last is replaced first, and moves come after.
pub fn apply(shop: &Shop, edits: &[Value]) {
    let start = |edit: &Value| edit.get("span").map(|_| range(shop, edit).unwrap().start);
    for edit in edits.iter().sorted_by_cached_key(|edit| Reverse(start(edit))) {
        let field = |name: &str| edit[name].as_str().unwrap();
        let path = shop.root.join(field("file"));
        match field("action") {
            "replace" => {
                let mut text = fs::read_to_string(&path).unwrap();
                text.replace_range(range(shop, edit).unwrap(), field("text"));
                fs::write(path, text).unwrap();
            }
            "create" => {
                assert!(!path.exists(), "{edit} would overwrite a file");
                shop.write(field("file"), field("text"));
            }
            "move" => {
                let target = shop.root.join(field("to"));
                assert!(!target.exists(), "{edit} would overwrite a file");
                fs::create_dir_all(target.parent().unwrap()).unwrap();
                fs::rename(path, target).unwrap();
            }
            other => panic!("no edit is called {other}"),
        }
    }
}
