//! How a shop was installed: what is missing from it, what registers, and what PHP can load.

use std::fs;

use serde_json::json;

use super::secrets::assert_no_secret;
use crate::support::sketch::draw;
use crate::support::{Shop, assert_holds, copy_tree};

/// `check` fails, and an answer opens with the same words.
#[track_caller]
fn assert_incomplete(shop: Shop, rule: &str, words: &str) {
    let outcome = shop.index().run(&["check"]);
    assert_eq!(outcome.code, Some(1), "{outcome:#?}");
    assert_holds(&outcome.out, &[&format!("error[{rule}]"), words]);
    let (server, question) = (shop.serve(), json!({"eventName": "checkout_order_placed"}));
    assert_holds(&server.text("find_observer", question.clone()), &["Warning: ", words]);
    assert_holds(&server.json("find_observer", question)["incomplete"].to_string(), &[words]);
    assert_holds(&server.error("find_class", json!({"className": "Absent"})), &[words]);
}

#[test]
fn a_file_that_was_not_read_is_never_passed_over() {
    let (huge, di) = (" ".repeat((8 << 20) + 1), "vendor/kettle/module-catalog/etc/di.xml");
    let shop = Shop::new();
    shop.write("dump.xml", &huge).write("app/code/Teahouse/GiftWrap/etc/di.xml", &huge);
    shop.index().run(&["check"]).succeeds();
    shop.write(di, &huge);
    assert_incomplete(shop, "unread-file", &format!("{di} was not read (it is larger than 8 MiB)"));
}

#[cfg(unix)]
#[test]
fn nor_is_a_package_whose_link_leads_nowhere() {
    let shop = Shop::new();
    std::os::unix::fs::symlink("../../gone", shop.root.join("vendor/kettle/module-gone")).unwrap();
    assert_incomplete(shop, "unread-file", "vendor/kettle/module-gone was not read");
}

#[test]
fn a_shop_that_composer_has_not_finished_says_so() {
    let shop = Shop::new();
    shop.remove("vendor");
    assert_incomplete(shop, "incomplete-shop", "run `composer install`");
    let shop = Shop::new();
    let di = fs::read(shop.root.join("app/etc/di.xml")).unwrap();
    shop.remove("app/etc/di.xml").write("vendor/magento/magento2-base/app/etc/di.xml", di);
    assert_incomplete(shop, "incomplete-shop", "still in vendor/magento/magento2-base");
}

#[test]
fn env_php_switches_modules_and_locks_settings_without_a_value_being_stored() {
    let shop = Shop::new();
    shop.write(
        "app/etc/env.php",
        "<?php return ['crypt' => ['key' => 'hush'],
        'modules' => ['Teahouse_Loyalty' => 0, 'Teahouse_GiftWrap' => 1],
        'system' => ['default' => ['carriers' => ['flatrate' => ['price' => 'hush', 'name' => null]]]]];",
    );
    let price =
        "'system' => ['default' => ['carriers' => ['flatrate' => ['price' => 6]]]], 'modules'";
    shop.edit("app/etc/config.php", "'modules'", price);
    let server = shop.serve();
    let module = |name| server.text("module_structure", json!({"moduleName": name}));
    assert_holds(&module("Teahouse_Loyalty"), &["disabled", "switched off", "app/etc/env.php:2"]);
    assert_holds(&module("Teahouse_GiftWrap"), &["enabled, loads as number 5"]);
    assert_holds(
        &server.text("trace_config", json!({"configPath": "carriers/flatrate/price"})),
        &["env.php, default scope: ****** (masked), which locks", "\"6\", but env.php wins"],
    );
    assert_no_secret(&server, []);
}

#[test]
fn a_second_copy_steps_aside_only_if_its_own_script_is_guarded() {
    let (first, second) = ("vendor/kettle/module-shipping", "app/code/Kettle/Shipping");
    for (guarded, code, words) in [(second, 0, "steps aside"), (first, 1, "refuses to start")] {
        let shop = Shop::new();
        copy_tree(&shop.root.join(first), &shop.root.join(second));
        let script = "<?php if (!(new Registrar())->getPath('module', 'Kettle_Shipping')) {
            Registrar::register('module', 'Kettle_Shipping', __DIR__); }";
        shop.write(&format!("{guarded}/registration.php"), script);
        let outcome = shop.index().run(&["check"]);
        assert_eq!(outcome.code, Some(code), "{outcome:#?}");
        assert_holds(&outcome.out, &["duplicate-component", words]);
    }
}

#[test]
fn a_class_is_loaded_only_from_where_the_autoloader_looks() {
    let sketch = r#"--- Lab_One/etc/events.xml
<event name="checkout_order_placed"><observer name="a" instance="Lab\Uno\Audit"/></event>
--- Lab_One/Audit.php
<?php namespace Lab\Uno;
class Audit implements \Magento\Framework\Event\ObserverInterface { function execute($event) {} }"#;
    let dumped = r"<?php return array(
        'Lab\\Uno\\' => array($vendorDir . '/lab/none', $baseDir . '/app/code/Lab/One'),";
    let cures = [
        ("composer.json", r#"{"autoload": {"psr-4": {"Lab\\Uno\\": "app/code/Lab/One/"}}}"#),
        (
            "composer.json",
            r#"{"autoload": {"psr-0": {"": "app/code"}, "classmap": ["app/*/Lab"]}}"#,
        ),
        ("vendor/composer/autoload_psr4.php", dumped),
    ];
    let shop = Shop::new();
    let why = "autoloader looks for it in app/code/Lab/Uno/Audit.php";
    assert_holds(&draw(&shop, sketch).index().run(&["check"]).out, &["error[missing-class]", why]);
    let error = json!({"error": r#"Class "Lab\Uno\Audit" does not exist"#});
    assert_holds(&shop.serve().text("error_parser", error), &[why]);
    for (path, text) in cures {
        let shop = Shop::new();
        let report = draw(&shop, sketch).write(path, text).index().run(&["check"]).out;
        assert!(!report.contains(r"Lab\Uno"), "{report}");
    }
}
