//! Whatever is typed, each request is answered inside its files, and the diagnostics are `check`'s.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::editor::Editor;
use super::gifts::*;

const FILES: [&str; 9] =
    [DI, EVENTS, WRAPPER, PLUGIN, LAYOUT, TEMPLATE, SCRIPT, SCHEMA, DICTIONARY];
const PIECES: [&str; 14] =
    ["", "x", "x", "s", "<", "\"", "'", "\n", "🎁", "\\", "}", " <a b=\"", "function ", "<!--"];
const METHODS: [&str; 11] = [
    "completion",
    "definition",
    "implementation",
    "references",
    "documentHighlight",
    "hover",
    "codeAction",
    "codeLens",
    "inlayHint",
    "documentSymbol",
    "prepareCallHierarchy",
];

fn assert_ranges_inside(editor: &Editor, uri: &Value, answer: &Value) {
    match answer {
        Value::Array(items) => items.iter().for_each(|it| assert_ranges_inside(editor, uri, it)),
        Value::Object(fields) if fields.contains_key("start") => drop(editor.shown(uri, answer)),
        Value::Object(fields) => {
            // A file that an action creates has no text yet.
            for (key, value) in fields.iter().filter(|(key, _)| *key != "documentChanges") {
                let own = if key.starts_with("file:") {
                    &json!(key)
                } else {
                    fields.get("uri").unwrap_or(uri)
                };
                assert_ranges_inside(editor, own, value);
            }
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_edit_leaves_sound_answers(
        edits in prop::collection::vec((select(&FILES[..]), any::<Index>(), 0..4usize, select(&PIECES[..]), any::<Index>()), 4..12),
    ) {
        let shop = gifts();
        let mut editor = Editor::start(&shop, json!({}));
        for (path, at, deleted, typed, elsewhere) in edits {
            let text = editor.text(path);
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            editor.splice(path, start..text.floor_char_boundary(start + deleted), typed);
            let text = editor.text(path);
            let cursors = [start + typed.len(), text.floor_char_boundary(elsewhere.index(text.len() + 1))];
            for (cursor, method) in cursors.into_iter().cartesian_product(METHODS) {
                let answer = editor.ask(&format!("textDocument/{method}"), editor.at_byte(path, cursor));
                assert_ranges_inside(&editor, &json!(editor.uri(path)), &answer);
            }
        }

        let saved = gifts();
        for path in FILES {
            saved.write(path, editor.text(path));
            editor.open(path);
        }
        let report: Value = serde_json::from_str(&saved.index().run(&["check", "--json"]).out).unwrap();
        for path in FILES {
            // A new version is told of only after all the edits above.
            editor.open(path);
            let told = editor.diagnostics_when(path, |_| true);
            assert_ranges_inside(&editor, &json!(editor.uri(path)), &json!(told));
            let told = told.iter().map(|it| {
                let message = it["message"].as_str().unwrap().split("\nTo mend it").next();
                (it["range"]["start"]["line"].as_u64().map(|line| line + 1), it["code"].as_str(), message)
            });
            let found = report["results"].as_array().unwrap().iter().filter(|it| it["file"] == path);
            let last_line = editor.text(path).split('\n').count() as u64;
            let found = found.map(|it| {
                (it["line"].as_u64().map(|line| line.clamp(1, last_line)), it["rule"].as_str(), it["message"].as_str())
            });
            prop_assert_eq!(told.collect_vec(), found.collect_vec(), "{}", editor.text(path));
        }
    }
}
