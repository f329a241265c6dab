//! Store configuration: defaults, the admin's form, saved values and exports.

use serde_json::{Value, json};

use crate::support::rivals::{results, rivals, rows, with_rivals};
use crate::support::{Shop, assert_holds, config};

fn setting(path: &str) -> Value {
    rivals().json("trace_config", json!({"configPath": path}))["results"][0].clone()
}

#[test]
fn defaults_are_read_as_magento_reads_them() {
    let cases = [
        ("minutes", Some("4")),
        ("kept", Some("first")),
        ("blanked", None),
        ("commented", Some("first")),
        ("zero", Some("0")),
        ("nothing", None),
        ("padded", Some(" a b ")),
        ("split", Some("after")),
        ("quoted", Some("<i>warm</i>")),
        ("entity", Some("milk & sugar")),
    ];
    for (name, default) in cases {
        let path = format!("tea/brew/{name}");
        let setting = setting(&path);
        assert_eq!((&setting["path"], &setting["default"]), (&json!(path), &json!(default)));
    }
    assert_eq!(
        results("trace_config", json!({"configPath": "tea/twice"}), &["path"]),
        ["tea/twice/found"]
    );
}

#[test]
fn the_setting_of_a_module_that_is_off_is_found_by_its_path_or_by_words() {
    let text = |question| rivals().text("trace_config", question);
    assert_holds(&text(json!({"configPath": "tea/warmer"})), &["tea/warmer/login", "module off"]);
    assert_holds(&text(json!({"keyword": "warmth"})), &["tea/brew/warmth", "module off"]);
}

#[test]
fn code_that_builds_a_path_with_sprintf_reads_the_setting() {
    let server = crate::support::sketch::serve(
        r#"--- Lab_One/etc/config.xml
<default><urn><size><big_cups>9</big_cups></size><heat><high>1</high></heat></urn></default>
--- Lab_One/Urn.php
class Urn {
    const SECTION = 'urn';
    const HEAT = '%2$s/heat/%1$s';
    function cups($size) { return $this->config->getValue(sprintf('urn/size/%s_cups', $size)); }
    function heat() { return $this->config->getValue(sprintf(self::HEAT, 'high', self::SECTION)); }
    function lid() { return $this->config->getValue(sprintf('%s/lid/open', self::SECTION)); }
    function any($a, $b) { return $this->config->getValue(sprintf('urn/%s/%s', $a, $b)); }
}"#,
    );
    let text = |path| server.text("trace_config", json!({ "configPath": path }));
    assert_holds(&text("urn/size/big_cups"), &["Urn::cups", "urn/size/*_cups"]);
    assert_holds(&text("urn/heat/high"), &["Urn::heat"]);
    assert_holds(&text("urn/lid/open"), &["declared by no enabled module", "Urn::lid"]);
    assert!(!text("urn/heat/high").contains("Urn::any"));
}

#[test]
fn cron_groups_become_defaults() {
    let shop = with_rivals();
    let system =
        config("<default><system><cron><old><size>1</size></old></cron></system></default>");
    shop.add_module("Acme_System", &[("etc/config.xml", &system)]);
    let answer = shop.serve().json("trace_config", json!({"configPath": "system/cron"}));
    assert_eq!(
        rows(&answer["results"], &["path", "default"]),
        ["system/cron/tea/schedule_ahead_for 7"]
    );
}

#[test]
fn includes_and_extends_bring_their_fields() {
    assert_eq!(
        rows(&setting("tea/supplier/name")["fields"], &["id", "click_path"]),
        [
            "tea/brew/supplier/name Kitchen > Tea > Brewing > Supplier > Supplier Name",
            "tea/iced/supplier/name Kitchen > Tea > Iced > Supplier > Supplier Name",
        ]
    );
    assert_eq!(setting("tea/iced/minutes")["fields"][0]["depends"][0], "tea/iced/kept = 1");
}

#[test]
fn a_setting_is_found_by_its_labels() {
    for keyword in ["supplier name", "Stores > Configuration > Kitchen > Iced > Supplier Name"] {
        assert_eq!(
            results("trace_config", json!({"keyword": keyword}), &["path"])[0],
            "tea/supplier/name"
        );
    }
    let ask = |path| json!({"configPath": path});
    assert_holds(&rivals().error("trace_config", ask("tea/brew/minuets")), &["tea/brew/minutes"]);
    assert_holds(&rivals().text("trace_config", ask("tea/brew/warmth")), &["module off"]);
    assert_holds(&rivals().error("trace_config", json!({})), &["configPath", "keyword"]);
}

#[test]
fn config_php_wins_over_an_export_and_names_its_scopes() {
    let shop = Shop::new();
    let saved = "'scopes' => ['stores' => ['german' => ['store_id' => '2']]],
        'system' => array('stores' => ['german' => ['carriers' => ['flatrate' => ['price' => 6]]]]),
        'modules'";
    shop.edit("app/etc/config.php", "'modules'", saved)
        .write(".magesnap/config-data/live.csv", "stores,2,carriers/flatrate/price,7\n")
        .write(".magector/config-data/staging.json", "[]");
    assert_holds(
        &shop.serve().text("trace_config", json!({"configPath": "carriers/flatrate/price"})),
        &[
            "config.php, store view german: \"6\", which locks the field",
            "live, store view german: \"7\", but config.php wins",
            "not saved in: staging",
        ],
    );
}

#[test]
fn a_space_after_each_comma_is_no_part_of_a_value() {
    let shop = Shop::new();
    shop.write(".magesnap/config-data/typed.csv", "path, value\na/b/c, 4.90\n");
    let answer = shop.serve().json("trace_config", json!({"configPath": "a/b/c"}));
    assert_eq!(rows(&answer["results"][0]["saved"], &["value"]), ["4.90"]);
}

#[test]
fn exports_are_read_as_people_save_them() {
    let row = r#"{"scope":"stores","scope_id":"1","path":"a/b/c","value":"Grüße, \"x\"\ny"}"#;
    let quoted = "\"Grüße, \"\"x\"\"\ny\"";
    let exports = [
        (
            "mysql.tsv",
            "config_id\tscope\tscope_id\tpath\tvalue\n7\tstores\t1\ta/b/c\tGrüße, \"x\"\\ny\n"
                .to_owned(),
        ),
        ("bare.tsv", "stores\t1\ta/b/c\tGrüße, \"x\"\\ny\n".to_owned()),
        ("sheet.txt", format!("scope\tscope_id\tpath\tvalue\r\nstores\t1\ta/b/c\t{quoted}\r\n")),
        (
            "excel.csv",
            format!(
                "\u{feff}sep=;\r\nScope;Scope ID;Path;Value\r\n;;;\r\nstores;1;a/b/c;{quoted}\r\n"
            ),
        ),
        (
            "magerun.csv",
            format!(
                "Settings of the shop\n\nPath,Scope,Scope-ID,Value\na/b/c,stores,1,{quoted}\n1 row"
            ),
        ),
        ("admin.csv", format!("\"7\",\"stores\",\"1\",\"a/b/c\",{quoted},\"2024-01-01\"\n")),
        ("array.json", format!("[{row}]")),
        ("lines.json", format!("{}\n{row}\n", row.replace("a/b/c", "d/e/f"))),
        ("wrapped.json", format!(r#"[{{"type":"header"}},{{"type":"table","data":[{row}]}}]"#)),
    ];
    let shop = Shop::new();
    for (name, text) in &exports {
        shop.write(&format!(".magesnap/config-data/{name}"), text);
    }
    let answer = shop.serve().json("trace_config", json!({"configPath": "a/b/c"}));
    let mut expected = exports
        .map(|(name, _)| format!("{} stores 1 Grüße, \"x\"\ny", name.split('.').next().unwrap()));
    expected.sort();
    let fields = ["environment", "scope", "scope_code", "value"];
    assert_eq!(rows(&answer["results"][0]["saved"], &fields), expected);
    assert_eq!(answer["warnings"], json!([]));
}

#[test]
fn an_export_in_another_form_than_its_name_says_is_reported_and_not_guessed_at() {
    let cases: [(&str, &[u8], &str); 4] = [
        ("outfile.csv", b"path,value\na/b/c,\"a \\\"b\\\"\"\n", "must be doubled"),
        ("sheet.tsv", b"path\tvalue\na/b/c\t\"a, b\"\n", "name a spreadsheet's file .txt"),
        ("mysql.txt", b"path\tvalue\na/b/c\ta\\nb\n", "name such a file .tsv"),
        ("latin.csv", b"path,value\nd/e/f,Gr\xfc\xdfe\n", "save the file as UTF-8"),
    ];
    let shop = Shop::new();
    shop.write(".magesnap/config-data/sound.csv", "path,value\na/b/c,1\n");
    for (name, bytes, _) in cases {
        shop.write(&format!(".magesnap/config-data/{name}"), bytes);
    }
    let answer = shop.serve().json("trace_config", json!({"configPath": "a/b/c"}));
    assert_eq!(rows(&answer["results"][0]["saved"], &["environment"]), ["sound"]);
    let warnings = rows(&answer["warnings"], &["file", "line", "message"]);
    for (name, _, cause) in cases {
        assert_holds(warnings.iter().find(|it| it.contains(name)).unwrap(), &[" 2 ", cause]);
    }
}
