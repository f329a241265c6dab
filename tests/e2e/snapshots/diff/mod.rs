//! `magesnap snapshot diff`: each change to the shop gives just its own finding.

mod upgrade_risks;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use magesnap_tests::Client;
use serde_json::{Value, json};

use crate::support::{Outcome, Shop, assert_holds, config};

const LOYALTY_DI: &str = "app/code/Teahouse/Loyalty/etc/di.xml";
const SCHEMA: &str = "vendor/kettle/module-shipping/etc/db_schema.xml";
const GRAPHQL: &str = "vendor/kettle/module-shipping/etc/schema.graphqls";
const CONSUMERS: &str = "vendor/kettle/module-shipping/etc/queue_consumer.xml";
const FLAT_RATE: &str = "vendor/kettle/module-shipping/Model/Carrier/FlatRate.php";
const CALCULATOR: &str = "vendor/kettle/module-checkout/Model/TotalsCalculator.php";
const SUMMARY: &str = "vendor/kettle/module-checkout/view/frontend/templates/cart/summary.phtml";
const QUANTITY: &str = "vendor/kettle/module-checkout/view/frontend/web/js/quantity.js";
const REQUIRE_CONFIG: &str = "app/code/Teahouse/Loyalty/view/frontend/requirejs-config.js";

/// The fixture, with one of each thing that it lacks.
fn shop() -> Shop {
    let shop = Shop::new();
    let schema = r#"<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><table name="parcel">
        <column xsi:type="int" name="id" nullable="false"/>
        <column xsi:type="varchar" name="label" length="64"/>
        <column xsi:type="char" name="code" length="8"/>
        <column xsi:type="timestamp" name="packed"/>
        <constraint xsi:type="primary" referenceId="PRIMARY"><column name="id"/></constraint>
        </table></schema>"#;
    let rounded = r"<?php namespace Teahouse\Loyalty\Model;
        class RoundedTotals extends \Kettle\Checkout\Model\TotalsCalculator {
            public function calculate(\Kettle\Checkout\Model\Cart $cart): float { return 1; }
        }";
    let mixins = "var config = { config: { mixins: {
        'Kettle_Checkout/js/quantity': { 'Teahouse_Loyalty/js/bonus': true } } } };";
    let consumer = r#"<consumer name="parcels" queue="parcels"/>"#;
    shop.write(SCHEMA, schema)
        .write(GRAPHQL, "type Query {\n  parcels: Int\n}\n")
        .write(CONSUMERS, config(consumer))
        .write(REQUIRE_CONFIG, mixins)
        .write(
            "app/code/Teahouse/Loyalty/view/frontend/web/js/bonus.js",
            "define([], function () {});",
        )
        .write("app/code/Teahouse/Loyalty/Model/RoundedTotals.php", rounded);
    shop
}

static BEFORE: LazyLock<Shop> = LazyLock::new(|| {
    let shop = shop();
    shop.index();
    shop
});

fn diff(old: &Shop, new: &Shop, flags: &[&str]) -> Outcome {
    let [old_dir, new_dir] = [old, new].map(|shop| shop.snapshot.to_str().unwrap());
    new.run(&[&["snapshot", "diff", old_dir, new_dir], flags].concat())
}

/// Each result as `severity kind change subject`.
fn results(old: &Shop, new: &Shop) -> Vec<String> {
    let report: Value =
        serde_json::from_str(&diff(old, new, &["--format", "json"]).succeeds().out).unwrap();
    let results = report["results"].as_array().unwrap();
    assert_eq!(report["total"], results.len());
    let words = |result: &Value| {
        ["severity", "kind", "change", "subject"].map(|it| result[it].as_str().unwrap()).join(" ")
    };
    results.iter().map(words).collect()
}

#[track_caller]
fn check(change: impl Fn(&Shop) -> &Shop, expected: &[&str]) -> String {
    let shop = shop();
    let text = diff(&BEFORE, change(&shop).index(), &[]).succeeds().out;
    assert_eq!(results(&BEFORE, &shop), expected, "{text}");
    text
}

fn add_di<'a>(shop: &'a Shop, declaration: &str) -> &'a Shop {
    shop.edit(LOYALTY_DI, "</config>", &format!("{declaration}</config>"))
}

fn reformat(folder: &Path) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            reformat(&path);
        } else if path
            .extension()
            .is_some_and(|it| ["xml", "php", "phtml", "js"].iter().any(|ending| it == *ending))
        {
            let text = fs::read_to_string(&path).unwrap();
            fs::write(path, text.replace("    ", "\t").replace('\n', "\r\n\r\n")).unwrap();
        }
    }
}

#[test]
fn reformatting_and_moving_change_nothing() {
    assert_eq!(
        diff(&BEFORE, &BEFORE, &["--fail-on", "low"]).succeeds().out,
        "No change in effect.\n"
    );
    check(
        |shop| {
            reformat(&shop.root);
            shop
        },
        &[],
    );
    let preference = r#"<preference for="Kettle\Shipping\Api\CarrierInterface" type="Kettle\Shipping\Model\Carrier\FlatRate"/>"#;
    check(
        |shop| {
            shop.edit("vendor/kettle/module-shipping/etc/di.xml", preference, "");
            shop.edit(
                "vendor/kettle/module-checkout/etc/di.xml",
                "</config>",
                &format!("{preference}</config>"),
            )
        },
        &[],
    );
}

#[test]
fn modules() {
    check(|shop| shop.add_module("Teahouse_Tins", &[]), &["medium module added Teahouse_Tins"]);
    let upgraded = check(
        |shop| shop.edit("vendor/kettle/module-shipping/composer.json", "1.1.2", "2.0.0"),
        &["medium module changed Kettle_Shipping"],
    );
    assert_holds(&upgraded, &["- version 1.1.2", "+ version 2.0.0"]);
    check(
        |shop| {
            shop.edit("app/etc/config.php", "'Kettle_Shipping' => 1,", "");
            shop.edit(
                "app/etc/config.php",
                "'Magento_Backend'",
                "'Kettle_Shipping' => 1, 'Magento_Backend'",
            )
        },
        &["low module changed Kettle_Shipping"],
    );

    let (added, off) = (shop(), shop());
    added.add_module("Teahouse_Tins", &[]).index();
    off.add_module("Teahouse_Tins", &[])
        .edit("app/etc/config.php", "Tins' => 1", "Tins' => 0")
        .index();
    assert_eq!(results(&added, &BEFORE), ["medium module removed Teahouse_Tins"]);
    assert_holds(&diff(&added, &off, &[]).out, &["module changed: Teahouse_Tins (switched off)"]);
}

#[test]
fn dependency_injection() {
    let preference = r#"<preference for="Kettle\Checkout\Model\TotalsCalculator" type="Teahouse\Loyalty\Model\RoundedTotals"/>"#;
    let text = check(
        |shop| shop.write("app/code/Teahouse/Loyalty/etc/frontend/di.xml", config(preference)),
        &[r"medium preference added Kettle\Checkout\Model\TotalsCalculator"],
    );
    assert_holds(
        &text,
        &["TotalsCalculator in frontend @", r"+ builds Teahouse\Loyalty\Model\RoundedTotals"],
    );

    let text = check(
        |shop| {
            shop.edit(
                LOYALTY_DI,
                r#"name="free_shipping""#,
                r#"name="free_shipping" disabled="true""#,
            )
        },
        &[r"medium plugin changed Kettle\Shipping\Api\CarrierInterface::collectRates"],
    );
    assert_holds(&text, &["- around free_shipping", "likewise for 1 other type"]);

    let text = check(
        |shop| shop.edit("vendor/kettle/module-checkout/etc/di.xml", "0.07", "0.19"),
        &[r"medium argument changed Kettle\Checkout\Model\TotalsCalculator::$taxRate"],
    );
    assert_holds(&text, &["- 0.07", "+ 0.19"]);
}

#[test]
fn a_new_class_does_not_report_what_it_inherits() {
    let class = r"<?php namespace Teahouse\Loyalty\Model; class Courier extends \Kettle\Shipping\Model\Carrier\FlatRate {}";
    check(|shop| shop.write("app/code/Teahouse/Loyalty/Model/Courier.php", class), &[]);
}

#[test]
fn entry_points() {
    check(
        |shop| shop.remove("app/code/Teahouse/Loyalty/etc/events.xml"),
        &["medium observer changed checkout_order_placed"],
    );
    check(
        |shop| shop.remove("vendor/kettle/module-checkout/Controller/Cart/Add.php"),
        &["medium route removed checkout/cart/add"],
    );
    let text = check(
        |shop| {
            shop.edit("vendor/kettle/module-checkout/etc/webapi.xml", r#""self""#, r#""anonymous""#)
        },
        &["high api changed POST /V1/carts/mine/order"],
    );
    assert_holds(&text, &["now anonymous", "- needs self", "+ needs anonymous"]);
    check(
        |shop| shop.edit(GRAPHQL, "parcels: Int", "parcels: String\n  addresses: String"),
        &[
            "medium graphql changed Query.parcels",
            "medium graphql added Query.addresses",
            "low finding added missing-graphql-resolver",
        ],
    );
    check(
        |shop| shop.edit("app/code/Teahouse/Loyalty/etc/crontab.xml", "0 3 1 1 *", "* * * * *"),
        &["medium cron changed loyalty_expire_points"],
    );
    check(|shop| shop.remove(CONSUMERS), &["medium consumer removed parcels"]);
}

#[test]
fn access_and_settings() {
    check(
        |shop| shop.edit("vendor/kettle/module-catalog/etc/acl.xml", r#""Products""#, r#""Teas""#),
        &["medium acl changed Kettle_Catalog::products"],
    );
    check(
        |shop| shop.edit("vendor/kettle/module-shipping/etc/config.xml", "4.90", "5.90"),
        &["medium config changed carriers/flatrate/price"],
    );
}

#[test]
fn destructive_schema_changes_come_first() {
    check(|shop| shop.remove(SCHEMA), &["high table removed parcel"]);
    check(|shop| shop.edit(SCHEMA, "64", "255"), &["medium column changed parcel.label"]);
    check(
        |shop| shop.edit(SCHEMA, r#""int""#, r#""bigint""#),
        &["medium column changed parcel.id"],
    );
    check(
        |shop| shop.edit(SCHEMA, r#""int""#, r#""smallint""#),
        &["high column changed parcel.id"],
    );
    check(
        |shop| shop.edit(SCHEMA, "timestamp", "datetime"),
        &["medium column changed parcel.packed"],
    );
    check(|shop| shop.edit(SCHEMA, "timestamp", "date"), &["high column changed parcel.packed"]);
    check(
        |shop| shop.edit(SCHEMA, r#""int""#, r#""decimal" precision="14" scale="4""#),
        &["medium column changed parcel.id"],
    );
    check(
        |shop| shop.edit(SCHEMA, r#""int""#, r#""decimal" precision="12" scale="4""#),
        &["high column changed parcel.id"],
    );
    let retyped = r#""varchar" name="code" length="4""#;
    check(
        |shop| shop.edit(SCHEMA, r#""char" name="code" length="8""#, retyped),
        &["high column changed parcel.code"],
    );
    let more = r#"<column xsi:type="date" name="sent"/>
        <constraint xsi:type="unique" referenceId="LABEL"><column name="label"/></constraint></table>"#;
    check(
        |shop| shop.edit(SCHEMA, "64", "32").edit(SCHEMA, "</table>", more),
        &[
            "high column changed parcel.label",
            "medium key added parcel.PARCEL_LABEL",
            "low column added parcel.sent",
        ],
    );
}

#[test]
fn storefront() {
    let text = check(
        |shop| {
            shop.write(
                "app/design/frontend/Teahouse/green/Teahouse_Loyalty/templates/hint.phtml",
                "Hi",
            )
        },
        &["medium template changed Teahouse_Loyalty::hint.phtml"],
    );
    assert_holds(
        &text,
        &["in frontend/Teahouse/green", "- view/frontend/templates/hint.phtml of Teahouse_Loyalty"],
    );
    check(
        |shop| shop.edit(REQUIRE_CONFIG, "true", "false"),
        &["medium mixin removed Kettle_Checkout/js/quantity"],
    );
}

#[test]
fn own_code_comes_first_and_filters_choose() {
    let shop = shop();
    shop.remove(SCHEMA).remove(CONSUMERS);
    shop.edit("app/code/Teahouse/Loyalty/etc/crontab.xml", "0 3 1 1 *", "* * * * *").index();
    let all = ["loyalty_expire_points", "parcel", "parcels"];
    let subjects = |flags: &[&str]| {
        let out = diff(&BEFORE, &shop, &[&["--format", "json"], flags].concat()).succeeds().out;
        let report: Value = serde_json::from_str(&out).unwrap();
        let results = report["results"].as_array().unwrap().iter();
        Vec::from_iter(results.map(|it| it["subject"].as_str().unwrap().to_owned()))
    };
    assert_eq!(subjects(&[]), all);
    assert_eq!(subjects(&["--owner", "own", "--fail-on", "high"]), all[..1]);
    assert_eq!(subjects(&["--owner", "vendor"]), all[1..]);
    assert_eq!(subjects(&["--module", "Kettle_*"]), all[1..]);
    assert_eq!(subjects(&["--kind", "table, cron"]), all[..2]);
    assert_eq!(subjects(&["--severity", "high"]), ["parcel"]);
    assert_eq!(diff(&BEFORE, &shop, &["--fail-on", "high"]).code, Some(1));
    diff(&BEFORE, &shop, &["--kind", "tables"]).fails_naming("upgrade_risk");
    diff(&BEFORE, &shop, &["--module", "Kettle_Shiping"]).fails_naming("Kettle_Shipping");
}

#[test]
fn a_new_error_fails_the_gate() {
    let shop = shop();
    shop.write("app/code/Teahouse/Loyalty/etc/frontend/events.xml", "<config").index();
    assert_eq!(results(&BEFORE, &shop), ["high finding added invalid-xml"]);
    assert_eq!(diff(&BEFORE, &shop, &["--fail-on", "high"]).code, Some(1));
    assert_eq!(results(&shop, &BEFORE), [""; 0]);
}

#[test]
fn markdown_keeps_the_shops_text_in_code_and_its_length_in_bounds() {
    let shop = shop();
    let value = "``` @everyone &lt;img src=x&gt;\n/close";
    let acl =
        r#"<resource id="`a` @team [x](y)" title="T"/><resource id="Kettle_Catalog::products""#;
    shop.edit("vendor/kettle/module-shipping/etc/config.xml", "4.90", value);
    shop.edit(
        "vendor/kettle/module-catalog/etc/acl.xml",
        r#"<resource id="Kettle_Catalog::products""#,
        acl,
    );
    let markdown = diff(&BEFORE, shop.index(), &["--format", "markdown"]).succeeds().out;
    assert_holds(
        &markdown,
        &["  ````diff\n", "  + \"``` @everyone <img src=x> /close\"\n  ````\n"],
    );
    assert_holds(&markdown, &["ACL resource added: `` `a` @team [x](y) ``"]);

    let route = |n| {
        format!(
            r#"<route url="/V1/open/{n}" method="GET"><service class="Kettle\Checkout\Model\Cart" method="getItems"/><resources><resource ref="anonymous"/></resources></route>"#
        )
    };
    let routes: String = (0..400).map(route).collect();
    shop.write("app/code/Teahouse/Loyalty/etc/webapi.xml", format!("<routes>{routes}</routes>"));
    let markdown = diff(&BEFORE, shop.index(), &["--format", "markdown"]).succeeds().out;
    assert!(markdown.len() < 33_000);
    assert_holds(&markdown, &["Severity high", "now anonymous", "Left out for length"]);
}

#[test]
fn archives_and_served_snapshots_are_compared_alike() {
    let shop = shop();
    let expected = diff(&BEFORE, shop.remove(SCHEMA).index(), &[]).succeeds().out;
    let old = BEFORE.snapshot.to_str().unwrap();
    shop.run(&["snapshot", "save", "new.tar.zst", "--no-index"]).succeeds();
    assert_eq!(shop.run(&["snapshot", "diff", old, "new.tar.zst"]).succeeds().out, expected);
    shop.run(&["snapshot", "diff", old, "missing.tar"]).fails_naming("missing.tar");

    let mounts = [format!("live={old}"), format!("next={}", shop.snapshot.display())];
    let mut client = Client::connect(shop.command("magesnap-server").args(mounts)).unwrap();
    assert_eq!(client.call("magento_diff", json!({})).unwrap().text, expected.trim_end());
    let back = client.call("magento_diff", json!({ "old": "next", "new": "live" })).unwrap();
    assert_holds(&back.text, &["table added: parcel"]);
    let own = client.call("magento_diff", json!({ "owner": "own", "severity": "low" })).unwrap();
    assert_eq!(own.text, "No change in effect.");
}
