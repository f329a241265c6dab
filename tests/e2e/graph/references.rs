//! Names followed through PHP and XML: tables, keys, attributes, settings, and risky code.

use serde_json::json;

use crate::support::vouchers::vouchers;
use crate::support::{Shop, assert_holds};

/// Each result as `role file:line`, without the file's folders.
fn roles(tool: &str, arguments: serde_json::Value) -> Vec<String> {
    let answer = vouchers().json(tool, arguments);
    let row = |it: &serde_json::Value| {
        let name = it["file"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{} {name}:{}", it["role"].as_str().unwrap(), it["line"])
    };
    answer["results"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_table_leads_to_its_classes_queries_and_xml() {
    let expected = [
        "class VoucherResource.php:5",
        "class Voucher.php:4",
        "write VoucherResource.php:7",
        "write Report.php:10",
        "read Report.php:7",
        "xml db_schema.xml:3",
        "xml di.xml:4",
        "declaration VoucherResource.php:4",
        "other Report.php:12",
        "other Report.php:4",
    ];
    assert_eq!(roles("find_table_usage", json!({"tableName": "voucher"})), expected);
    let error = vouchers().error("find_table_usage", json!({"tableName": "vuocher"}));
    assert_holds(&error, &["Unknown table", "voucher"]);
}

#[test]
fn a_column_has_the_writers_of_its_own_table() {
    let expected = [
        "write Spender.php:6",
        "write VoucherResource.php:7",
        "read Report.php:8",
        "read Spender.php:6",
        "storage db_schema.xml:5",
        "storage db_schema.xml:8",
        "possible_write Report.php:11",
        "possible_write Spender.php:8",
        "xml left.js:2",
        "other Spender.php:4",
    ];
    assert_eq!(roles("trace_data_flow", json!({"attributeKey": "voucher.times_spent"})), expected);
}

#[test]
fn a_model_narrows_a_key_that_is_given_as_its_accessor() {
    let arguments =
        json!({"attributeKey": "setTimesSpent()", "modelClass": r"Catalog\Model\Product"});
    let text = vouchers().text("trace_data_flow", arguments);
    assert_holds(
        &text,
        &["1 writer and 0 readers", "Left out: 2 calls", "on Product", "Spender.php:7"],
    );
}

#[test]
fn a_library_has_its_own_use_for_a_plain_word_and_for_xml() {
    let shop = Shop::new();
    let writer =
        "<?php function fill($it) { $it->setAroma(1)->setData('aroma', 2)->setLeafSize(3); }";
    shop.write("vendor/acme/sdk/src/fill.php", writer);
    shop.write("vendor/acme/sdk/data/sizes.xml", r#"<sizes><size of="leaf_size"/></sizes>"#);
    shop.add_module("Acme_Filler", &[("fill.php", writer)]);
    let server = shop.serve();
    let files = |key| server.column("trace_data_flow", json!({"attributeKey": key}), "file");
    let own = "app/code/Acme/Filler/fill.php";
    assert_eq!(files("aroma"), [own, own]);
    assert_eq!(files("leaf_size"), [own, "vendor/acme/sdk/src/fill.php"]);
    assert_holds(&server.text("grep", json!({"pattern": "leaf_size"})), &["sizes.xml"]);
}

#[test]
fn a_later_page_goes_on_in_its_group() {
    let text = vouchers()
        .text("find_table_usage", json!({"tableName": "voucher", "offset": 2, "limit": 1}));
    assert_holds(&text, &["Writes (2):", "VoucherResource::reset", "1 more; pass offset=3"]);
    let text = vouchers().text("find_table_usage", json!({"tableName": "voucher", "limit": 2}));
    assert_holds(&text, &["8 more in other groups; pass offset=2"]);
}

#[test]
fn a_key_may_be_in_capitals_and_a_wrong_table_is_named() {
    let ask = |key| json!({"attributeKey": key});
    for key in ["TIMES_SPENT", "VOUCHER.times_spent"] {
        assert_eq!(vouchers().json("trace_data_flow", ask(key))["key"], "times_spent");
    }
    let error = vouchers().error("trace_data_flow", ask("vuocher.times_spent"));
    assert_holds(&error, &["Unknown table `vuocher`", "voucher"]);
    let text = vouchers().text("trace_data_flow", ask("voucher.leaf_colour"));
    assert_holds(&text, &["No db_schema.xml gives voucher a column of that name"]);
}

#[test]
fn an_attribute_has_its_options_and_changes() {
    let text = vouchers().text("find_attribute", json!({"code": "leaf_colour"}));
    assert_holds(
        &text,
        &[
            "added to catalog_product by AddColour::apply",
            "label: Colour; global: AddColour::STORE; required: false",
            "added to garden",
            "type: varchar",
            "added to harvest",
            "type: int",
            "changed on catalog_product",
            "is_visible: 0",
            "group quote_item",
            "The database may hold more",
        ],
    );
    let narrowed = json!({"code": "leaf_colour", "entity": "harvest"});
    assert_eq!(vouchers().column("find_attribute", narrowed, "entity"), ["harvest"]);
    let text = vouchers().text("find_attribute", json!({"code": "leaf_colour", "entity": "order"}));
    assert_holds(&text, &["EAV attribute of that entity", "Other entities have it"]);
    assert_holds(
        &vouchers().error("find_attribute", json!({"code": "leaf_color"})),
        &["leaf_colour"],
    );
}

#[test]
fn a_setting_has_its_getter_and_its_other_readers() {
    let text = vouchers().text("trace_config", json!({"configPath": "voucher/general/limit"}));
    assert_holds(&text, &["read through Settings::limit", "Limiter::check", "(ifconfig)"]);
    let text = vouchers().text("trace_config", json!({"configPath": "voucher/general/title"}));
    assert_holds(&text, &["Settings::title: field(), by joining its parts", "Settings.php:7"]);
}

#[test]
fn chains_that_may_meet_null_come_first() {
    let arguments = json!({"pattern": "unchecked-method-chain", "path": "app/code/Acme/Voucher/Model/Spender.php"});
    assert_eq!(
        vouchers().column("ast_search", arguments, "first"),
        ["owner", "getCustomer", "same"]
    );
    let text = vouchers().text("find_null_risks", json!({"firstMethod": "owner"}));
    assert_holds(&text, &["1 unguarded chain", "Voucher::owner is declared to return null"]);
    let counted = vouchers().json("enrich", json!({}))["results"][0]["unguarded_chains"].clone();
    assert_eq!(counted, vouchers().json("find_null_risks", json!({"limit": 1}))["total"]);
    let refusal = vouchers().error("find_null_risks", json!({"firstMethod": "getSubtotl"}));
    assert_holds(&refusal, &["Did you mean: getSubtotal"]);
}

#[test]
fn only_a_data_object_keeps_a_null() {
    assert_eq!(vouchers().column("find_dataobject_issues", json!({}), "line"), ["15"]);
    assert_holds(
        &vouchers().error("find_dataobject_issues", json!({"path": "app/nothing"})),
        &["No PHP"],
    );
}

#[test]
fn complexity_ranks_the_files_of_a_module() {
    let answer = vouchers().json("complexity", json!({"module": "Acme_*", "threshold": 4}));
    assert_eq!((&answer["total"], &answer["results"][0]["functions"]), (&json!(1), &json!(4)));
    let text =
        vouchers().text("complexity", json!({"path": "app/code/Acme/Voucher/Model/Spender.php"}));
    assert_holds(&text, &["3 in 2 functions", "risky 2 (line 10), spend 1 (line 5)"]);
    assert_holds(
        &vouchers().error("complexity", json!({"module": "Acme_Vuocher"})),
        &["Acme_Voucher"],
    );
}
