//! `explain`: any name leads to what it is.

use serde_json::json;

use crate::support::sketch::serve;
use crate::support::vouchers::vouchers;
use crate::support::{Shop, assert_holds, config};

#[test]
fn each_kind_of_name_is_recognised_and_answered() {
    let cases = [
        ("Kettle_Catalog", "module", "module_structure"),
        (r"\Kettle\Checkout\Model\Cart", "class", "find_class"),
        ("vendor/kettle/module-checkout/Model/Cart.php", "class", "find_class"),
        ("vendor/kettle/module-checkout/Model/Cart.php:25", "method", "find_method"),
        ("Cart->addProduct()", "method", "find_method"),
        ("addProduct", "method", "find_method"),
        ("checkout_order_placed", "event", "find_event_flow"),
        ("checkout_order_save_after", "event", "find_event_flow"),
        ("checkout/cart/add", "page", "find_controller"),
        ("GET /V1/products/sencha", "web API route", "trace_api"),
        ("carriers/flatrate/price", "setting", "trace_config"),
        ("FlatRate::XML_PATH_PRICE", "setting", "trace_config"),
        ("`voucher_log`", "table", "find_db_schema"),
        ("voucher.times_spent", "column", "trace_data_flow"),
        ("leaf_colour", "attribute", "find_attribute"),
        ("setCustomerEmail", "key of a model", "trace_data_flow"),
        ("Kettle_Checkout::cart/summary.phtml", "template", "find_template"),
        ("Kettle_Checkout/js/quantity", "script", "find_js"),
        ("checkout_cart_index", "layout handle", "find_layout"),
        ("voucher.hint", "block or container", "find_block"),
        ("app/code/Teahouse/Loyalty/etc/di.xml", "file", "read"),
        (r#"Sorry, "Sencha" is out of stock."#, "message", "error_parser"),
        ("Area code is not set", "error", "error_parser"),
        ("What breaks if I disable Kettle_Catalog?", "module", "module_structure"),
    ];
    for (name, kind, tool) in cases {
        let answer = vouchers().json("explain", json!({"name": name}));
        assert_eq!(answer["meanings"][0]["kind"], kind, "{name}");
        let question = answer["results"][0]["question"].as_str().unwrap();
        assert_eq!(question.split(' ').next(), Some(tool), "{name}");
    }
}

#[test]
fn the_ways_into_a_method_cross_queues_and_end_at_plugins() {
    let code = |body: &str| format!("<?php\nnamespace Acme\\Tally;\n{body}\n");
    let counter =
        "class Counter {\nfunction handle() { $this->raise(); }\nprivate function raise() {}\n}";
    let sender = "class Sender { function send($bus) { $bus->publish('tally.raise', 1); } }";
    let hook = "class Hook { public function afterPlace($subject, $result, Sender $sender) { $sender->send(1); } }";
    let topic = r#"<topic name="tally.raise" request="int"><handler name="count" type="Acme\Tally\Counter" method="handle"/></topic>"#;
    let plugin = r#"<type name="Kettle\Checkout\Model\OrderManagement"><plugin name="tally" type="Acme\Tally\Hook"/></type>"#;
    let shop = Shop::new();
    shop.add_module(
        "Acme_Tally",
        &[
            ("Counter.php", &code(counter)),
            ("Sender.php", &code(sender)),
            ("Hook.php", &code(hook)),
            ("etc/communication.xml", &config(topic)),
            ("etc/di.xml", &config(plugin)),
        ],
    );
    assert_holds(
        &shop.serve().text("explain", json!({"name": "Counter::raise"})),
        &[
            "## How it is reached",
            "\nCounter::handle; runs for topic tally.raise",
            "\n  Sender::send; through the queue",
            "\n    Hook::afterPlace; a plugin on Kettle\\Checkout\\Model\\OrderManagement::place",
        ],
    );
}

#[test]
fn a_constant_is_not_taken_for_a_method() {
    let server = serve(
        "--- Lab_Tea/Pot.php
class Pot {
    const CUPS = 4;
    const STATE = 'warm';
    public function warm() { return self::CUPS; }
}",
    );
    for name in ["Pot::CUPS", "Pot::STATE"] {
        let answer = server.json("explain", json!({"name": name}));
        let meaning = json!({"kind": "constant", "name": format!(r"Lab\Tea\{name}")});
        assert_eq!(answer["meanings"], json!([meaning]));
    }
    let text = server.text("explain", json!({"name": "Pot::CUPS"}));
    assert_holds(&text, &["const CUPS = 4", "return self::CUPS"]);
}

#[test]
fn every_part_has_a_share_of_a_small_budget() {
    let shop = Shop::new();
    shop.index();
    let server = shop.serve_with(&["--max-chars", "1500"]);
    let text = server.text("explain", json!({"name": "Cart::getSubtotal"}));
    assert!(text.chars().count() <= 1500, "{text}");
    assert_holds(&text, &["## find_method", "## find_plugin", "## find_callers"]);
}
