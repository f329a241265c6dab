//! Themes, and the fallback of templates and static files.

use serde_json::json;

use super::{BASE, GREEN, add_theme, page};
use crate::support::sketch::serve;
use crate::support::{Server, Shop, assert_holds, config};

const CHECKOUT: &str = "vendor/kettle/module-checkout";
const SUMMARY: &str = "Kettle_Checkout::cart/summary.phtml";

/// The winner, and then what it shadows.
fn fallback(server: &Server, query: &str, theme: &str) -> Vec<String> {
    let answer = server.json("find_template", json!({"query": query, "theme": theme}));
    let winner = &answer["results"][0];
    let places = [winner].into_iter().chain(winner["shadows"].as_array().into_iter().flatten());
    places.filter_map(|place| Some(place["file"].as_str()?.to_owned())).collect()
}

#[test]
fn each_kind_of_file_has_its_own_fallback() {
    let shop = Shop::new();
    let in_order = |folder: &str, name: &str| {
        [
            format!("{GREEN}/Kettle_Checkout/{folder}/{name}"),
            format!("{BASE}/Kettle_Checkout/{folder}/{name}"),
            format!("{CHECKOUT}/view/frontend/{folder}/{name}"),
            format!("{CHECKOUT}/view/base/{folder}/{name}"),
        ]
    };
    let template = in_order("templates", "row.phtml");
    let knockout = in_order("web/template", "row.html");
    let email = in_order("email", "paid.html");
    let library = [format!("{BASE}/web/tabs.js"), "lib/web/tabs.js".to_owned()];
    let idle = ["app/code/Teahouse/GiftWrap/view/base/templates/bow.phtml".to_owned()];
    for path in [&template[..], &knockout, &email, &library, &idle].concat() {
        shop.write(&path, "x");
    }
    let server = shop.serve();
    for (query, expected) in [
        ("Kettle_Checkout::row.phtml", &template[..]),
        ("Kettle_Checkout::/row.phtml", &template),
        (&template[3], &template),
        ("Kettle_Checkout/row", &knockout),
        ("Kettle_Checkout::template/row.html", &knockout),
        ("Kettle_Checkout::paid.html", &email[..3]),
        ("tabs.js", &library),
        ("Teahouse_GiftWrap::bow.phtml", &idle),
    ] {
        assert_eq!(fallback(&server, query, "Teahouse/green"), expected, "{query}");
    }
    assert_eq!(fallback(&server, "Kettle_Checkout::row.phtml", "Kettle/base"), template[1..]);
}

#[test]
fn the_default_theme_is_the_configured_one_and_else_the_shops_own_leaf() {
    let theme_line = |shop: &Shop, area: &str| {
        let text =
            shop.index().run(&["query", "find_template", "query=Lab_One::a.phtml", area]).out;
        text.lines().last().unwrap().to_owned()
    };
    let shop = Shop::new();
    shop.add_module("Lab_One", &[("view/base/templates/a.phtml", "x")]);
    add_theme(&shop, "frontend/Magento/luma", None);
    add_theme(&shop, "frontend/Teahouse/black", Some("Teahouse/green"));
    add_theme(&shop, "adminhtml/Magento/backend", None);
    add_theme(&shop, "adminhtml/Teahouse/office", Some("Magento/backend"));
    add_theme(&shop, "frontend/Hyva/default", None);
    assert_holds(&theme_line(&shop, "area=frontend"), &["Theme: Teahouse/black <", "the leaf of"]);
    add_theme(&shop, "frontend/Teahouse/amber", Some("Hyva/default"));
    assert_holds(
        &theme_line(&shop, "area=frontend"),
        &["amber < Hyva", "also end in Teahouse/black"],
    );
    assert_holds(&theme_line(&shop, "area=adminhtml"), &["Theme: Magento/backend ("]);

    let export = "scope,scope_id,path,value\ndefault,0,design/theme/theme_id,4\n\
                  stores,1,design/theme/theme_id,frontend/Teahouse/black\n";
    shop.write(".magesnap/config-data/live.csv", export);
    let design = r#"<type name="Magento\Theme\Model\View\Design"><arguments>
        <argument name="themes" xsi:type="array">
            <item name="adminhtml" xsi:type="string">Teahouse/office</item>
        </argument></arguments></type>"#;
    shop.write("app/code/Lab/One/etc/di.xml", config(design));
    assert_holds(
        &theme_line(&shop, "area=frontend"),
        &["Teahouse/black < Teahouse/green < Kettle/base", "live.csv:3"],
    );
    assert_holds(&theme_line(&shop, "area=adminhtml"), &["Teahouse/office", "Lab/One/etc/di.xml"]);
}

#[test]
fn a_missing_parent_or_a_cycle_gives_what_is_known_and_a_warning() {
    let shop = Shop::new();
    add_theme(&shop, "frontend/Lab/orphan", Some("Hyva/default"));
    add_theme(&shop, "frontend/Lab/hen", Some("Lab/egg"));
    add_theme(&shop, "frontend/Lab/egg", Some("Lab/hen"));
    shop.write("app/design/frontend/Lab/egg/Kettle_Checkout/templates/cart/summary.phtml", "x");
    let server = shop.serve();
    let text = server.text("find_template", json!({"query": SUMMARY, "theme": "Lab/orphan"}));
    assert_holds(&text, &["Warning", "Hyva/default, which is not", "orphan/theme.xml:2", CHECKOUT]);
    let text = server.text("find_template", json!({"query": SUMMARY, "theme": "Lab/hen"}));
    assert_holds(&text, &["closes a cycle", "egg/theme.xml:2", "Lab/egg/Kettle_Checkout"]);
}

#[test]
fn a_template_is_found_where_php_and_arguments_name_it() {
    let shop = Shop::new();
    let block =
        "<?php\nnamespace Lab\\One\\Block;\nclass Badge { protected $_template = 'badge.phtml'; }";
    let layout = page(
        r#"<block name="badge" class="Lab\One\Block\Badge"/>
        <block name="pool"><arguments><argument name="gold" xsi:type="array">
            <item name="view" xsi:type="string">Lab_One::badge.phtml</item>
        </argument></arguments></block>"#,
    );
    shop.add_module(
        "Lab_One",
        &[
            ("Block/Badge.php", block),
            ("view/frontend/templates/badge.phtml", "x"),
            ("view/frontend/layout/lab.xml", &layout),
        ],
    );
    let server = shop.serve();
    assert_holds(
        &server.text("find_template", json!({"query": "Lab_One::badge.phtml"})),
        &[
            "argument gold/view of block pool on lab",
            r"the default template in Lab\One\Block\Badge",
        ],
    );
    assert_holds(
        &server.text("find_block", json!({"query": "badge"})),
        &["template badge.phtml @ line 3", "wins @ app/code/Lab/One/view/frontend/templates/badge"],
    );
}

#[test]
fn an_override_is_orphaned_only_if_it_misses_an_original_and_nothing_names_it() {
    let shop = Shop::new();
    for name in ["moved", "in_layout", "in_php"] {
        let templates = "vendor/kettle/module-checkout/view/frontend/templates";
        shop.write(&format!("{templates}/cart/{name}.phtml"), "x");
    }
    for name in ["moved", "in_layout", "in_php", "of_the_theme"] {
        shop.write(&format!("{GREEN}/Kettle_Checkout/templates/{name}.phtml"), "x");
    }
    shop.write(&format!("{GREEN}/Acme_Optional/templates/any.phtml"), "x");
    let layout = page(r#"<block template="Kettle_Checkout::in_layout.phtml"/>"#);
    shop.write(&format!("{GREEN}/Kettle_Checkout/layout/default.xml"), layout);
    shop.edit(
        &format!("{GREEN}/Kettle_Checkout/templates/cart/summary.phtml"),
        "</section>",
        "<?php include $block->getTemplateFile('Kettle_Checkout::in_php.phtml') ?>",
    );
    let report = shop.index().run(&["check"]).succeeds().out;
    assert_eq!(report.matches("orphaned-override").count(), 1, "{report}");
    assert_holds(&report, &["the original is Kettle_Checkout::cart/moved.phtml"]);
}

#[test]
fn a_getter_reads_the_argument_that_is_named_with_underscores() {
    let server = serve(
        r#"--- Lab_One/Points.php
class Points { public function total() {} }
--- Lab_One/view/frontend/templates/a.phtml
<?= $block->getViewModel()->total() ?>
<?= $block->getData('viewModel')->total() ?>
<?= $block->getData('view_model')->total() ?>
<?= $block->getPoints12Model()->total() ?>
--- Lab_One/view/frontend/layout/lab.xml
<?xml version="1.0"?>
<page xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><body><block name="a" template="Lab_One::a.phtml"><arguments>
<argument name="viewModel" xsi:type="object">Lab\One\Points</argument>
<argument name="points_12_model" xsi:type="object">Lab\One\Points</argument>
</arguments></block></body></page>"#,
    );
    let text = server.text("find_callers", json!({"methodName": r"Lab\One\Points::total"}));
    assert_holds(&text, &["2 resolved"]);
}
