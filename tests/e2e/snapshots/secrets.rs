//! Saved secrets never enter a snapshot. Every secret here holds the word `hush`.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::support::rivals::{rows, with_rivals};
use crate::support::{Server, Shop, assert_holds};

const EXPORTS: &str = ".magesnap/config-data";
const HEADING: &str = "scope,scope_id,path,value";

/// Each with the reason that it is one.
const SECRETS: [(&str, &str); 10] = [
    ("tea/supplier/account", "hush, as di.xml declares it sensitive"),
    ("tea/supplier/phrase", "hush, as its field is obscure"),
    ("tea/supplier/code", "hush, as its backend model takes an encryptor"),
    ("tea/brew/licence", "hush, as config.xml gives it that model"),
    ("tea/warmer/login", "hush, as a module that is off has a password field"),
    ("unknown/module/apiKey", "hush, by its name"),
    ("unknown/module/client_secret", "hush, by its name"),
    ("unknown/module/cipher", "0:3:hushhushhushhushhush+/=="),
    ("unknown/module/url", "https://user:hush@example.com/"),
    ("unknown/module/rows", r#"{"password":"hush"}"#),
];
const PUBLIC: [(&str, &str); 3] = [
    ("tea/supplier/name", "Leaf & Sons"),
    ("unknown/module/keywords", "green"),
    ("unknown/module/password_length", "8"),
];

#[track_caller]
pub fn assert_no_secret(server: &Server, files: impl IntoIterator<Item = String>) {
    let arguments = json!({"pattern": "hush", "include": "*"});
    assert_eq!(server.json("grep", arguments)["total"], 0);
    for path in files {
        let text = server.call("read", json!({"path": path})).text;
        assert!(!text.contains("hush"), "{text}");
    }
    for blob in std::fs::read_dir(server.shop.snapshot.join("blobs")).unwrap() {
        let bytes = std::fs::read(blob.unwrap().path()).unwrap();
        assert!(!bytes.windows(4).any(|word| word == b"hush"));
    }
}

fn csv_row(path: &str, value: &str) -> String {
    format!("default,0,{path},\"{}\"\n", value.replace('"', "\"\""))
}

#[test]
fn secrets_are_masked_and_other_values_stay() {
    let all = || SECRETS.iter().chain(&PUBLIC);
    let items: String = all().map(|(path, value)| format!("'{path}' => '{value}',\n")).collect();
    let sections = format!(
        "'system' => ['default' => [\n{items}// 'old' => 'hush',\n]],
        'db' => ['connection' => ['password' => <<<TEXT\nhush\nTEXT]],\n'modules'"
    );
    let objects = Vec::from_iter(all().map(|(path, value)| json!({"path": path, "value": value})));
    let lines: String = all().map(|(path, value)| csv_row(path, value)).collect();
    let files =
        ["app/etc/config.php".to_owned(), format!("{EXPORTS}/a.csv"), format!("{EXPORTS}/b.json")];
    let shop = with_rivals();
    shop.edit(&files[0], "'modules'", &sections)
        .write(&files[1], format!("{HEADING}\n{lines}"))
        .write(&files[2], json!(objects).to_string());
    let server = shop.serve();
    for (path, value) in SECRETS.map(|(path, _)| (path, "******")).into_iter().chain(PUBLIC) {
        let answer = server.json("trace_config", json!({"configPath": path}));
        assert_eq!(rows(&answer["results"][0]["saved"], &["value"]), [value; 3], "{path}");
    }
    assert_no_secret(&server, files);
}

#[test]
fn what_cannot_be_read_is_withheld_and_reported() {
    let cases = [
        (
            "open.csv",
            format!("{HEADING}\ndefault,0,a/b/c,\"open\ndefault,0,a/b/token,hush\n"),
            "not closed",
            2,
        ),
        (
            "wide.csv",
            format!("{HEADING}\ndefault,0,a/b/c,1\ndefault,0,a/b/token,x,hush\n"),
            "5 cells for 4",
            3,
        ),
        (
            "bare.csv",
            "scope,scope_id,path,note\ndefault,0,a/b/c,hush\n".to_owned(),
            "no line has the columns",
            1,
        ),
        ("show.txt", "a/b/token - hush\n".to_owned(), "no line has the columns", 1),
        (
            "cut.json",
            "[\n{\"path\": \"a/b/token\", \"value\": \"hush".to_owned(),
            "JSON is invalid",
            2,
        ),
        ("map.json", r#"{"a/b/token": "hush"}"#.to_owned(), "no object with a `path`", 1),
    ];
    let shop = Shop::new();
    shop.edit(
        "app/etc/config.php",
        "return [",
        "$key = 'hush';\nreturn ['crypt' => ['key' => $key],",
    );
    for (name, text, ..) in &cases {
        shop.write(&format!("{EXPORTS}/{name}"), text);
    }
    let server = shop.serve();
    let answer = server.json("trace_config", json!({"configPath": "a/b/c"}));
    let warnings = rows(&answer["warnings"], &["file", "line", "message"]);
    for (name, _, cause, line) in &cases {
        let warning = warnings.iter().find(|warning| warning.contains(name)).expect(name);
        assert_holds(warning, &[&format!("{name} {line} "), cause]);
    }
    assert_eq!(rows(&answer["results"][0]["saved"], &["environment", "value"]), ["wide 1"]);
    let files = cases.map(|(name, ..)| format!("{EXPORTS}/{name}"));
    assert_no_secret(&server, files.into_iter().chain(["app/etc/config.php".to_owned()]));
}

#[test]
fn any_value_survives_beside_any_secret_and_keeps_its_line() {
    let values =
        prop::collection::vec(("[a-c,;|\"\\\\\t\n é]{0,12}", "[a-c,;|\"\\\\\t\n ]{0,12}"), 60);
    let values = values.new_tree(&mut TestRunner::deterministic()).unwrap().current();
    let (mut csv, mut tsv) = (format!("{HEADING}\n"), HEADING.replace(',', "\t") + "\n");
    let mut expected = Vec::new();
    for (number, (public, secret)) in values.iter().enumerate() {
        let rows = [
            (format!("a/b/token{number}"), format!("{secret}hush{secret}")),
            (format!("a/b/c{number}"), format!("x{public}")),
        ];
        let mut lines = [0; 2];
        for (path, value) in &rows {
            lines = [&csv, &tsv].map(|text| text.matches('\n').count() + 1);
            csv += &csv_row(path, value);
            let escaped = value.replace('\\', r"\\").replace('\t', r"\t").replace('\n', r"\n");
            tsv += &format!("default\t0\t{path}\t{escaped}\n");
        }
        expected.push((rows[1].0.clone(), lines.map(|line| format!("{line} {}", rows[1].1))));
    }
    let files = [format!("{EXPORTS}/a.csv"), format!("{EXPORTS}/b.tsv")];
    let shop = Shop::new();
    shop.write(&files[0], csv).write(&files[1], tsv);
    let server = shop.serve();
    for (path, saved) in expected {
        let answer = server.json("trace_config", json!({"configPath": path}));
        assert_eq!(rows(&answer["results"][0]["saved"], &["line", "value"]), saved, "{path}");
    }
    assert_no_secret(&server, files);
}
