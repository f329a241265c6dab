//! Ranked search with the real model, and `magesnap validate`.

use std::fs;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{Server, Shop, assert_holds, config, fixture};

const CART: &str = "vendor/kettle/module-checkout/Model/Cart.php";
const ORDERS: &str = "vendor/kettle/module-checkout/Model/OrderManagement.php";
const BALANCE: &str = "app/code/Teahouse/Loyalty/Model/PointsBalance.php";
const WRAPPING: &str = "app/code/Teahouse/GiftWrap/Plugin/WrappingFee.php";
/// No file holds any of these words.
const PARAPHRASE: &str = "birthday present ribbon surcharge";

pub fn with_vectors() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| {
        let shop = Shop::new();
        shop.run(&["index"]).succeeds();
        shop.serve_with(&[])
    });
    &SERVER
}

fn paths(server: &Server, arguments: Value) -> Vec<String> {
    server.column("search", arguments, "path")
}

#[track_caller]
fn first(server: &Server, query: &str) -> String {
    paths(server, json!({ "query": query })).into_iter().next().expect("a hit")
}

fn class(name: &str, body: &str) -> String {
    format!("<?php\nnamespace Acme\\Pot;\n\nclass {name}\n{{\n    {body}\n}}\n")
}

#[test]
fn questions_and_messages_lead_to_their_files_with_and_without_vectors() {
    for server in [with_vectors(), fixture()] {
        for (query, file) in [
            ("where is the cost of shipping waived for members", "Plugin/FreeShipping.php"),
            ("when do reward points expire", "Cron/ExpirePoints.php"),
            ("Sorry, \"Sencha\" is out of stock.", CART),
            ("Your cart is empty.", ORDERS),
        ] {
            assert_holds(&first(server, query), &[file]);
        }
    }
}

#[test]
fn a_hit_cites_its_best_method_and_line() {
    let answer = with_vectors().json("search", json!({ "query": "Your cart is empty." }));
    let hit = &answer["results"][0];
    assert_eq!(hit["symbol"], "OrderManagement::place");
    assert_eq!((&hit["module"], &hit["role"]), (&json!("Kettle_Checkout"), &json!("model")));
    let source = fs::read_to_string(with_vectors().shop.root.join(ORDERS)).unwrap();
    let line = |field: &str| source.lines().nth(hit[field].as_u64().unwrap() as usize - 1).unwrap();
    assert_holds(line("start_line"), &["function place("]);
    assert_holds(line("line"), &["Your cart is empty."]);
}

#[test]
fn meaning_finds_what_no_word_does_and_its_absence_is_said() {
    let query = json!({ "query": PARAPHRASE });
    assert_eq!(first(with_vectors(), PARAPHRASE), WRAPPING);
    assert_eq!(with_vectors().json("search", query.clone())["vectors"], true);
    assert_eq!(fixture().json("search", query.clone())["vectors"], false);
    assert_holds(
        &fixture().text("search", query),
        &["No hit", "no vectors", "In no file: birthday"],
    );
}

#[test]
fn the_forest_and_the_scan_agree_on_the_best_hits() {
    for query in [PARAPHRASE, "reward customers for their orders"] {
        let best = |way| {
            let arguments = ["search", query, "--limit", "3", "--vector-search", way];
            with_vectors().shop.run(&arguments).succeeds().out
        };
        assert_holds(&best("arroy"), &["app/code/Teahouse/"]);
        assert_eq!(best("arroy"), best("exact"));
    }
}

#[test]
fn a_name_typed_exactly_comes_first() {
    for (name, file) in [
        ("Cart", CART),
        (r"\Kettle\Checkout\Model\Cart", CART),
        ("Cart::getSubtotal()", CART),
        ("addProduct", CART),
        ("OrderManagement", ORDERS),
        ("OrderManagementInterface", "Api/OrderManagementInterface.php"),
        ("MEMBER_THRESHOLD", BALANCE),
        ("PointsBalance.php", BALANCE),
        ("hint.phtml", "Loyalty/view/frontend/templates/hint.phtml"),
        ("Kettle_Checkout::cart/summary.phtml", "cart/summary.phtml"),
        ("module-shipping/etc/di.xml", "module-shipping/etc/di.xml"),
    ] {
        assert_holds(&first(with_vectors(), name), &[file]);
    }
}

#[test]
fn filters_apply_before_ranking() {
    let column = |mut filter: Value, field| {
        filter["query"] = "cart subtotal points".into();
        let mut values = with_vectors().column("search", filter, field);
        values.sort();
        values.dedup();
        values
    };
    let teahouse = ["Teahouse_GiftWrap", "Teahouse_Loyalty"];
    assert_eq!(column(json!({ "moduleFilter": "Teahouse_*" }), "module"), teahouse);
    assert_eq!(column(json!({ "moduleFilter": teahouse }), "module"), teahouse);
    let but_loyalty = json!({ "moduleFilter": "Teahouse_*", "excludeModuleFilter": "*_Loyalty" });
    assert_eq!(column(but_loyalty, "module"), teahouse[..1]);
    assert_eq!(column(json!({ "kind": "cron, observer" }), "role"), ["cron", "observer"]);
    assert_eq!(column(json!({ "path": "*.phtml" }), "role"), ["template"]);
    assert_eq!(column(json!({ "path": "app/code/Teahouse/GiftWrap/Plugin" }), "path"), [WRAPPING]);
    assert!(column(json!({ "kind": "layout", "area": "adminhtml" }), "path").is_empty());
    assert_eq!(column(json!({ "kind": "layout", "area": "frontend" }), "role"), ["layout"]);

    assert!(!column(json!({ "limit": 100 }), "role").contains(&"test".to_owned()));
    assert_eq!(column(json!({ "kind": "test" }), "role"), ["test"]);
}

#[test]
fn bad_arguments_say_what_to_try() {
    let error = |arguments| fixture().error("search", arguments);
    assert_holds(&error(json!({ "query": "->()" })), &["no word", "magento_grep"]);
    assert_holds(&error(json!({ "query": "cart", "kind": "plugn" })), &["`plugn`", "plugin"]);
    let nowhere = json!({ "query": "cart", "path": "nowhere" });
    assert_holds(&fixture().text("search", nowhere), &["No file passes"]);
}

#[test]
fn precise_demands_every_word_and_expand_lets_a_synonym_stand_in() {
    assert!(paths(with_vectors(), json!({ "query": "gift subtotal" })).len() > 1);
    let precise = json!({ "query": "gift subtotal", "precise": true });
    assert_eq!(paths(with_vectors(), precise), [WRAPPING]);

    assert!(paths(fixture(), json!({ "query": "basket" })).is_empty());
    assert!(paths(fixture(), json!({ "query": "basket", "expand": true })).contains(&CART.into()));
    let both =
        |expand| json!({ "query": "gift basket wrapping", "precise": true, "expand": expand });
    assert!(paths(fixture(), both(false)).is_empty());
    assert_eq!(paths(fixture(), both(true))[0], WRAPPING);
}

#[test]
fn each_signal_parts_two_files_that_are_otherwise_alike() {
    let shop = Shop::new();
    let add = |name: &str, body: &str| {
        let short = name.rsplit('/').next().unwrap();
        shop.write(&format!("app/code/Acme/Pot/{name}.php"), class(short, body));
    };
    let wiring = config(r#"<type name="Acme\Pot\Wired"/><!-- oolong -->"#);
    shop.add_module("Acme_Pot", &[("etc/di.xml", &wiring)]);
    add("Jumbled", "const A = 'Hot too is matcha';");
    add("Ordered", "const A = 'Matcha is too hot';");
    add("Loose", "// oolong");
    add("Wired", "// oolong");
    add("Adminhtml/Leaf", "// rooibos");
    add("Customers/Leaf", "// rooibos");
    shop.write(
        "app/code/Acme/Pot/Api.php",
        class("Api", "// assam").replace("class", "/** @api */ class"),
    );
    add("Plain", "// assam");
    add("Front", "public $puerh;");
    add("Inner", "private $puerh;");
    shop.write("app/code/Acme/Pot/view/frontend/web/a.less", ".darjeeling {}");
    shop.write("app/code/Acme/Pot/view/frontend/web/b.html", "<darjeeling/>");
    for name in ["c.html", "c.js"] {
        shop.write(&format!("app/code/Acme/Pot/view/frontend/web/{name}"), "chai");
    }
    add("Strainer", "// keemun strainer");
    add("StrainerHandleHook", "// keemun strainer");
    add("Boil", "const NAME = 'pot:water:boil';");
    add("Water", "// Water in the pot will boil.");
    add("Controller/Cup/Pour", "function execute() {}");
    add("Tray", "const LINK = 'pot/cup/pour';");
    add("LidInterface", "// yunnan");
    add("Spout", "// yunnan");
    for name in ["config.xml", "crontab.xml"] {
        shop.write(&format!("app/code/Acme/Pot/etc/{name}"), config("<!-- lapsang -->"));
    }
    add("Smoked", "// lapsang");
    add("Apart", "// bancha\n// steamed");
    add("Whole", "// steamed bancha\n//");
    let story = "default value for lapsang, seen by seven thirsty guests last night";
    let report = format!("wrong {story}");
    let with_synonym = report.replace("value", "setting");
    let server = shop.serve();
    for (query, winner, loser) in [
        ("matcha is too hot", "Ordered", "Jumbled"),
        ("bancha steamed", "Whole", "Apart"),
        ("oolong", "Wired", "Loose"),
        ("rooibos", "Customers/Leaf", "Adminhtml/Leaf"),
        ("rooibos in the admin", "Adminhtml/Leaf", "Customers/Leaf"),
        ("assam", "Plain", "Api"),
        ("wrong puerh is served to seven thirsty guests late last night", "Inner", "Front"),
        ("darjeeling", "b.html", "a.less"),
        ("darjeeling in less", "a.less", "b.html"),
        ("chai markup", "c.html", "c.js"),
        ("chai in JavaScript", "c.js", "c.html"),
        ("keemun strainer", "Strainer.php", "StrainerHandleHook"),
        ("pot:water:boil", "Boil", "Water"),
        ("who runs pot:water:boil", "Boil", "Water"),
        ("pot/cup/pour", "Cup/Pour", "Tray"),
        ("yunnan", "Spout", "LidInterface"),
        ("yunnan interface", "LidInterface", "Spout"),
        ("default for lapsang", "Pot/etc/config.xml", "Pot/etc/crontab.xml"),
        ("job for lapsang", "Pot/etc/crontab.xml", "Pot/etc/config.xml"),
        (story, "Pot/etc/config.xml", "Smoked"),
        (&report, "Smoked", "Pot/etc/config.xml"),
        (&with_synonym, "Pot/etc/config.xml", "Smoked"),
        ("matcha fails in Pot/Ordered.php:7", "Ordered", "Jumbled"),
    ] {
        assert_holds(&paths(&server, json!({ "query": query })).join(" "), &[winner, loser]);
    }
}

#[test]
fn validate_scores_labelled_queries() {
    let shop = &with_vectors().shop;
    let validate = |name: &str, lines: &[Value], flags: &[&str]| {
        fs::write(shop.beside(name), String::from_iter(lines.iter().map(|it| format!("{it}\n"))))
            .unwrap();
        shop.run(&[&["validate", name], flags].concat())
    };
    let cases = [
        json!({ "query": "PointsBalance", "relevant": [BALANCE], "kind": "name" }),
        json!({ "query": "gift wrap", "relevant": ["gone.php"] }),
    ];
    let scored = validate("cases.jsonl", &cases, &["--json"]).succeeds();
    let report: Value = serde_json::from_str(&scored.out).unwrap();
    assert_eq!((&report["mrr"], &report["kinds"]["name"]["mrr"]), (&json!(0.5), &json!(1.0)));
    assert_eq!(report["missed"], json!(["gift wrap"]));
    assert_holds(&scored.err, &["gone.php is not in the snapshot"]);

    let failed = validate("cases.jsonl", &cases, &["--min-mrr", "0.6"]);
    assert_eq!(failed.code, Some(1));
    assert_holds(&failed.out, &["MRR@10", "name", "1.000", "all", "0.500"]);
    validate("bad.jsonl", &[cases[0].clone(), json!({})], &[]).fails_naming("bad.jsonl:2");
    validate("empty.jsonl", &[], &[]).fails_naming("no queries");
}
