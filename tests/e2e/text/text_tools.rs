//! `find_class`, `find_method`, `read`, `grep`, `list_files` and `stats`.

use std::fs;

use serde_json::json;

use crate::support::{Shop, assert_holds, fixture};

const CART: &str = "vendor/kettle/module-checkout/Model/Cart.php";

#[test]
fn a_class_is_found_however_its_name_is_typed() {
    let full = r"Kettle\Catalog\Model\Product";
    let typed = [full, r"\Kettle\Catalog\Model\Product", "product", r"Model\Product"];
    let generated = [format!("{full}Factory"), format!(r"{full}\Interceptor")];
    for name in typed.into_iter().chain(generated.iter().map(String::as_str)) {
        let found = fixture().column("find_class", json!({ "className": name }), "class");
        assert_eq!(found, [full], "{name}");
    }
    let near = fixture().error("find_class", json!({ "className": "TotalsCalculater" }));
    assert_holds(&near, &["TotalsCalculator"]);
}

#[test]
fn a_namespace_is_not_looked_for_in_the_short_name() {
    let within = |namespace| {
        fixture().json("find_class", json!({ "className": "Product", "namespace": namespace }))["total"].take()
    };
    assert_eq!([within("Catalog"), within("Product")], [1, 0]);
}

#[test]
fn a_later_page_does_not_pass_for_something_else() {
    let shop = Shop::new();
    let classes =
        "<?php class Tin { function weigh() {} } class Caddy extends Tin { function weigh() {} }";
    shop.add_module("Teahouse_Tins", &[("Tin.php", classes)]);
    let server = shop.serve();
    let text = server.text("find_method", json!({ "methodName": "Caddy::weigh", "offset": 1 }));
    assert!(text.contains("Tin: weigh") && !text.contains("Inherited"), "{text}");
    let text = server.text("grep", json!({ "pattern": "Caddy", "filesOnly": true, "offset": 9 }));
    assert_holds(&text, &["Matches in 1 file", "Nothing at this offset"]);
}

#[test]
fn a_method_tag_is_said_to_have_no_body() {
    let shop = Shop::new();
    let class =
        "<?php\nnamespace Teahouse\\Tins;\n/**\n * @method int getWeight()\n */\nclass Tin {}\n";
    shop.add_module("Teahouse_Tins", &[("Tin.php", class)]);
    let text = shop.serve().text("find_method", json!({ "methodName": "Tin::getWeight" }));
    assert_holds(&text, &["getWeight", "a @method tag"]);
    assert_eq!(text.lines().count(), 1, "{text}");
}

#[test]
fn read_gives_the_lines_of_the_file() {
    let source = fs::read_to_string(fixture().shop.root.join(CART)).unwrap();
    let range = json!({ "path": "Model/Cart.php", "startLine": 3, "endLine": 9 });
    let expected = source.lines().skip(2).take(7).collect::<Vec<_>>().join("\n");
    assert_eq!(fixture().column("read", range, "text"), [expected]);

    let method = fixture().text("read", json!({ "path": CART, "methodName": "addProduct" }));
    assert_holds(&method, &[CART, "function addProduct"]);
    let beyond = fixture().error("read", json!({ "path": CART, "startLine": 9999 }));
    assert_holds(&beyond, &["has lines 1 to"]);
}

#[test]
fn read_serves_the_snapshot_alone() {
    let shop = Shop::new();
    shop.write("app/etc/env.php", "<?php return ['key' => 'oolong-secret'];");
    let server = shop.serve();
    for path in ["app/etc/env.php", "../shop/app/etc/env.php", "/etc/passwd"] {
        assert!(!server.error("read", json!({ "path": path })).contains("oolong"));
    }
    let everywhere = json!({ "pattern": "oolong-secret", "include": "*" });
    assert_eq!(server.json("grep", everywhere)["total"], 0);
}

#[test]
fn grep_finds_what_a_plain_scan_finds() {
    let server = fixture();
    let paths = server.column("list_files", json!({ "limit": 5000 }), "path");
    let patterns = [
        "getData",
        "(?i)FREE.?SHIPPING",
        r"function (add|get)\w+",
        r"^\s*\}$",
        "sortOrder=\"[0-9]+\"",
        "Kettle_(Catalog)?(Checkout)?::",
        "never in this shop",
    ];
    for pattern in patterns {
        let regex = regex::Regex::new(pattern).unwrap();
        let mut expected = Vec::new();
        for path in &paths {
            let text = fs::read_to_string(server.shop.root.join(path)).unwrap();
            let lines = (1..).zip(text.lines()).filter(|(_, line)| regex.is_match(line));
            expected.extend(lines.map(|(number, _)| format!("\"{path}\":{number}")));
        }
        let answer =
            server.json("grep", json!({ "pattern": pattern, "include": "*", "limit": 5000 }));
        let results = answer["results"].as_array().unwrap().iter();
        let mut found: Vec<_> = results.map(|m| format!("{}:{}", m["file"], m["line"])).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{pattern}");
    }
    assert_holds(&server.error("grep", json!({ "pattern": "save(" })), &["Bad pattern"]);
}

#[test]
fn tests_stay_out_of_answers_unless_asked_for() {
    let total = |arguments| fixture().json("grep", arguments)["total"].as_u64().unwrap();
    assert_eq!(total(json!({ "pattern": "class PointsBalanceTest" })), 0);
    assert_eq!(total(json!({ "pattern": "class PointsBalanceTest", "includeTests": true })), 1);
}

#[test]
fn a_faulty_file_is_listed_and_the_run_goes_on() {
    let shop = Shop::new();
    let folder = "app/code/Teahouse/Loyalty/Model";
    shop.write(&format!("{folder}/Binary.php"), b"<?php\0\0\0\x01")
        .write(&format!("{folder}/Huge.php"), vec![b' '; (8 << 20) + 1])
        .write(&format!("{folder}/Latin.php"), b"<?php\n// Th\xe9\nclass Latin {}")
        .write(&format!("{folder}/Torn.php"), "<?php\nclass Torn { function whole() {} }\nif (");
    let server = shop.serve();

    let stats = server.text("stats", json!({}));
    for name in ["Binary.php", "Huge.php: it is larger than 8 MiB", "Latin.php:2", "Torn.php:3"] {
        assert_holds(&stats, &[name]);
    }
    let huge = server.text("list_files", json!({ "path": format!("{folder}/Huge.php") }));
    assert_holds(&huge, &["skipped, it is larger than 8 MiB"]);
    assert_holds(
        &server.text("read", json!({ "path": "Latin.php" })),
        &["Th\u{fffd}", "class Latin"],
    );
    assert_eq!(server.column("find_method", json!({ "methodName": "whole" }), "class"), ["Torn"]);
}
