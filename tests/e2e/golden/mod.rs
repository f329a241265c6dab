//! The whole answers of every tool and command, as text and as JSON, in `answers/`.
//!
//! After a deliberate change, `INSTA_UPDATE=always cargo test --workspace golden` records them anew.

use std::collections::BTreeSet;
use std::fs;

use itertools::Itertools;
use regex::Regex;
use serde_json::{Value, json};

use crate::frozen::samples::sample_shop;
use crate::support::calls::Call;
use crate::support::{Server, Shop};

/// What depends on the build or the machine, and what stands for it.
const VARYING: [(&str, &str); 4] = [
    (r"\b[0-9a-f]{16}\b", "[id]"),
    (r"\b\d+(\.\d+)? ?(bytes|[kKM]?B|ms|s)\b", "[amount]"),
    (r#""(bytes|size|ms|seconds)": ?[\d.]+"#, r#""$1": [amount]"#),
    (r#""sizes": ?\{[^}]*\}"#, r#""sizes": [amounts]"#),
];

#[test]
fn answers_are_as_recorded() {
    let shop = sample_shop();
    // SARIF names files from the nearest repository, which must not be this one.
    fs::create_dir(shop.root.join(".git")).unwrap();
    // Every answer would open with a warning of unread PHP.
    shop.remove("app/code/Lab/Urn/Packed.php").write("app/code/Lab/Urn/packed.css", [0; 64]);
    shop.index();
    let plain = Shop::new();
    plain.run(&["index", "--no-vectors", "-o", shop.beside("plain").to_str().unwrap()]).succeeds();
    let case = json!({ "query": "free shipping", "relevant": ["README.md"], "kind": "words" });
    fs::write(shop.beside("queries.jsonl"), format!("{case}\n")).unwrap();
    let server = &shop.serve_with(&["new=snapshot", "plain=plain"]);

    let calls = Call::read_all(include_str!("calls.txt"));
    let groups = calls.iter().into_group_map_by(|call| match call.program.as_str() {
        "magesnap" => format!("command_{}", call.words()[0]),
        tool => tool.trim_start_matches("magento_").to_owned(),
    });
    let texts = groups.into_iter().map(|(name, calls)| {
        (name, steady(&server.shop, calls.iter().map(|call| record(server, call)).join("\n\n")))
    });
    // A failed assertion ends only its own thread, so one run shows every difference.
    std::thread::scope(|scope| {
        for (name, text) in texts.collect_vec() {
            scope.spawn(move || {
                insta::with_settings!(
                    { snapshot_path => "answers", prepend_module_to_snapshot => false, omit_expression => true },
                    { insta::assert_snapshot!(name, text) }
                );
            });
        }
    });
}

#[test]
fn every_tool_has_a_golden_answer() {
    let calls = Call::read_all(include_str!("calls.txt"));
    let called: BTreeSet<_> = calls.iter().map(|call| call.program.as_str()).collect();
    let listed = include_str!("../../frozen/tools.txt").lines();
    let writers = ["magento_describe", "magento_index", "magento_rename"];
    for tool in listed.filter(|line| line.starts_with("magento_") && !line.contains(' ')) {
        assert!(called.contains(tool) || writers.contains(&tool), "add {tool} to golden/calls.txt");
    }
}

fn record(server: &Server, call: &Call) -> String {
    let head = format!("$ {} {}", call.program, call.arguments);
    if call.is_command() {
        let outcome = server.shop.run(&call.words());
        let out = by_rows(outcome.out.trim_end());
        return format!("{head}\n{out}\nexit {}", outcome.code.unwrap());
    }
    let ask = |format| {
        server.client.lock().unwrap().call(&call.program, call.asking_for(format)).unwrap()
    };
    let (text, json, diagram) = (ask("text"), ask("json"), ask("mermaid"));
    let diagram = (!diagram.is_error).then_some(diagram.text);
    [head, text.text, by_rows(&json.text)].into_iter().chain(diagram).join("\n")
}

/// A JSON object with a line for each field and for each item of a list, so that a change is one
/// line of the diff. Other text stays as it is.
fn by_rows(text: &str) -> String {
    let Ok(Value::Object(fields)) = serde_json::from_str(text) else { return text.to_owned() };
    let field = |(name, value): (String, Value)| match value {
        Value::Array(items) if items.iter().any(Value::is_object) => {
            format!("\"{name}\": [\n    {}\n  ]", items.iter().join(",\n    "))
        }
        value => format!("\"{name}\": {value}"),
    };
    format!("{{\n  {}\n}}", fields.into_iter().map(field).join(",\n  "))
}

fn steady(shop: &Shop, text: String) -> String {
    let text = text.replace(shop.root.parent().unwrap().to_str().unwrap(), "[folder]");
    VARYING.iter().fold(text, |text, (pattern, stand_in)| {
        Regex::new(pattern).unwrap().replace_all(&text, *stand_in).into_owned()
    })
}
