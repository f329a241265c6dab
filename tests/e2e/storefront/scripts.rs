//! RequireJS and `find_js`.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::sketch::{draw, serve};
use crate::support::{Server, Shop, assert_holds};

const QUANTITY: &str = "Kettle_Checkout/js/quantity";

fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| serve(include_str!("scripts.txt")));
    &SERVER
}

fn text(query: &str) -> String {
    server().text("find_js", json!({"query": query}))
}

fn script(query: &str) -> Value {
    server().json("find_js", json!({"query": query}))["results"][0].take()
}

fn column<'v>(list: &'v Value, field: &str) -> Vec<&'v str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn files_merge_by_module_with_base_first_and_then_by_theme() {
    let expected = json!([
        "app/code/Lab/Zeta/view/base/requirejs-config.js",
        "app/code/Lab/Zeta/view/frontend/requirejs-config.js",
        "app/code/Lab/Alpha/view/base/requirejs-config.js",
        "vendor/kettle/theme-frontend-base/requirejs-config.js",
        "app/design/frontend/Teahouse/green/Lab_Zeta/requirejs-config.js",
        "app/design/frontend/Teahouse/green/requirejs-config.js",
    ]);
    let config = script("requirejs-config.js");
    assert_eq!(config["files"], expected);
    assert_eq!(config["deps"][0]["values"], json!(["Lab_Zeta/js/boot"]));
    assert_eq!(config["deps"][1]["values"], json!(["Lab_Alpha/js/panel"]));
    assert_eq!(config["shim"]["legacy"]["values"], json!(["Lab_Zeta/js/boot"]));
}

#[test]
fn mixins_keep_the_turn_of_their_first_declaration() {
    let mixins = &script(QUANTITY)["mixins"];
    assert_eq!(column(mixins, "id"), ["Lab_Zeta/js/first", "Lab_Alpha/js/second"]);
    assert_eq!(mixins[0]["functions"], json!(["submit"]));
    assert_holds(
        &text(QUANTITY),
        &["mixin Teahouse_GiftWrap/js/wrap (module off)", "mixin Lab_Zeta/js/noisy (switched off)"],
    );
    assert_holds(&text("Lab_Zeta/js/first"), &["mixin of Kettle_Checkout/js/quantity"]);
}

#[test]
fn an_id_goes_through_map_paths_and_fallback() {
    let found = script("kit/dial");
    assert_eq!(found["file"], "app/design/frontend/Teahouse/green/Lab_Zeta/web/js/tools/dial.js");
    assert_eq!(
        column(&found["rules"], "rule"),
        ["map: kit -> tools", "paths: tools -> Lab_Zeta/js/tools"]
    );
    assert_eq!(column(&found["losers"], "reason"), ["overridden", "shadowed"]);

    let in_base = json!({"query": "kit/dial", "theme": "Kettle/base"});
    let files = server().column("find_js", in_base, "file");
    assert_eq!(files, ["app/code/Lab/Zeta/view/frontend/web/js/tools/dial.js"]);
    assert_holds(&text("maps"), &["maps -> https://cdn.example/maps (a URL"]);
}

#[test]
fn a_script_that_map_replaces_loses_its_mixins() {
    let found = script("Lab_Zeta/js/old");
    assert_eq!(found["mixins"], json!([]));
    assert_eq!(
        column(&found["losers"], "what")[..2],
        ["mixin Lab_Alpha/js/second", "Lab_Zeta/js/old"]
    );
}

#[test]
fn a_map_for_one_module_counts_for_that_module_alone() {
    let loaders = &script("Lab_Zeta/js/boot")["loaded_by"];
    assert!(column(loaders, "file").contains(&"app/code/Lab/Zeta/view/frontend/web/js/first.js"));
    let loaders = &script(QUANTITY)["loaded_by"];
    assert!(!column(loaders, "file").contains(&"app/code/Lab/Zeta/view/frontend/web/js/first.js"));
}

#[test]
fn every_way_to_load_a_script_is_found() {
    let mut loaders = script(QUANTITY)["loaded_by"].take();
    loaders.as_array_mut().unwrap().retain(|it| it["file"].as_str().unwrap().contains("/Lab/"));
    let expected = [
        "component of stepper",
        "data-mage-init",
        "x-magento-init",
        "require",
        "named in PHP",
        "define",
    ];
    assert_eq!(column(&loaders, "how"), expected);
    assert_eq!(loaders[0]["template"], "Lab_Alpha/stepper");
    assert_eq!(loaders[2]["line"], 5);
    assert_eq!(loaders[1]["alias"], "quantity");
}

#[test]
fn a_script_is_found_by_any_of_its_names() {
    let path = "app/code/Lab/Alpha/view/frontend/web/js/panel.js";
    for name in [
        path,
        "Lab_Alpha::js/panel.js",
        "Lab_Alpha/js/panel",
        "lab.panel",
        "panel:ready",
        "alpha js/panel mixins",
    ] {
        assert_eq!(script(name)["file"], path, "{name}");
    }
    let in_admin = "app/code/Lab/Zeta/view/adminhtml/web/js/boot.js";
    assert_eq!(script(in_admin)["file"], in_admin);
    let template = "app/code/Lab/Alpha/view/frontend/web/template/panel.html";
    assert_eq!(script(path)["templates"][0]["source"]["file"], template);
    assert_eq!(column(&script("Lab_Alpha/panel")["loaded_by"], "file"), [path]);
    let method = server().text("read", json!({"path": path, "methodName": "order"}));
    assert!(method.contains("storage.post") && !method.contains("widget"), "{method}");
}

#[test]
fn rest_calls_lead_to_their_routes() {
    let requests = &script("Lab_Alpha/js/panel")["requests"];
    assert_eq!(column(requests, "url"), ["/V1/carts/mine/order", "/V1/teas/:id"]);
    assert_eq!(column(requests, "verb"), ["POST", "POST"]);
    assert_eq!(requests[0]["service"], r"Kettle\Checkout\Api\OrderManagementInterface::place");
    assert_eq!(requests[1]["through"], "tea");
}

#[test]
fn an_empty_answer_says_why() {
    let text = server().text("find_js", json!({"query": "Lab_Zeta/js/grid", "area": "frontend"}));
    assert_holds(&text, &["It exists with area=adminhtml"]);
    let error = server().error("find_js", json!({"query": "Kettle_Checkout/js/quantitty"}));
    assert_holds(&error, &["Did you mean", QUANTITY]);
}

#[test]
fn a_computed_configuration_gives_what_is_known_and_a_warning() {
    let shop = Shop::new();
    let sketch = "--- Lab_One/view/frontend/requirejs-config.js
var prefix = 'Kettle_Checkout/js/', config = {map: {'*': {}}, config: {mixins: {}}};
config.map['*'].amount = prefix + 'quantity';
config.map['*'].chosen = pick();
if (window.loud) {
    config.config.mixins[prefix + 'quantity'] = {'Lab_One/js/loud': true};
}
Object.assign(config, more);";
    draw(&shop, sketch);
    let server = shop.serve();
    let answer = server.json("find_js", json!({"query": "amount"}));
    assert_eq!(answer["results"][0]["path"], QUANTITY);
    assert_eq!(answer["results"][0]["mixins"][0]["is_conditional"], true);
    let lines = answer["warnings"].as_array().unwrap().iter().map(|warning| &warning["line"]);
    assert_eq!(lines.collect::<Vec<_>>(), [3, 5, 7]);
}

#[test]
fn broken_and_tangled_scripts_are_ordinary_input() {
    let shop = Shop::new();
    let doubling =
        format!("var a = ['x'];\n{}var config = {{deps: a}};", "a = [a, a, a];\n".repeat(80));
    let nested = format!("var config = {}1{};", "{a:\n".repeat(20_000), "}".repeat(20_000));
    let files = [
        ("view/base/requirejs-config.js", doubling.as_str()),
        ("view/frontend/requirejs-config.js", &nested),
        (
            "view/frontend/web/js/torn.js",
            "define(['Kettle_Checkout/js/quantity'], function () {\n1 +* ;\n});",
        ),
        ("view/frontend/templates/torn.phtml", "<p data-mage-init='{\"é\\"),
    ];
    shop.add_module("Lab_One", &files);
    let server = shop.serve();
    let text = server.text("find_js", json!({"query": QUANTITY}));
    assert_holds(&text, &["Warning: this value is computed", "torn.js:1"]);
    assert_holds(&server.text("stats", json!({})), &["JavaScript syntax error", "torn.js:2"]);
}

#[test]
fn a_knockout_template_is_swapped_by_map_paths_or_a_mixin() {
    let names = ["whole", "stem", "path", "inert", "scoped"];
    let files = names.map(|name| {
        format!("--- Lab_One/view/frontend/web/template/{name}.html\nx\n--- Lab_Two/view/frontend/web/template/{name}.html\nx\n")
    });
    let server = serve(&(files.concat() + "--- Lab_One/view/frontend/web/js/box.js
define([], {template: 'Lab_One/scoped', rowTemplate: 'Lab_One/inert'});
--- Lab_Two/view/frontend/web/js/mixin.js
define([], function () { return function (box) { return box.extend({rowTemplate: 'Lab_Two/inert'}); }; });
--- Lab_Two/view/frontend/requirejs-config.js
var config = {
    map: {
        '*': {'Lab_One/template/whole.html': 'Lab_Two/template/whole.html', 'Lab_One/template/stem': 'Lab_Two/template/stem'},
        'Lab_One/js/box': {'Lab_One/template/scoped.html': 'Lab_Two/template/gone.html'}
    },
    paths: {'Lab_One/template/path': 'Lab_Two/template/path', 'Lab_One/template/inert.html': 'Lab_Two/template/inert.html'},
    config: {mixins: {'Lab_One/js/box': {'Lab_Two/js/mixin': true}}}
};"));
    for (name, module) in names.into_iter().zip(["Two", "Two", "Two", "One", "One"]) {
        let expected = format!("app/code/Lab/{module}/view/frontend/web/template/{name}.html");
        for tool in ["find_js", "find_template"] {
            let files = server.column(tool, json!({"query": format!("Lab_One/{name}")}), "file");
            assert_eq!(files, [expected.as_str()], "{tool}");
        }
    }
    let answer = server.json("find_js", json!({"query": "Lab_One/js/box"}));
    assert_eq!(
        column(&answer["results"][0]["templates"], "name"),
        ["Lab_One/scoped", "Lab_Two/inert"]
    );
    let report = server.shop.run(&["check"]).out;
    assert!(!report.contains("gone.html"), "{report}");
}
