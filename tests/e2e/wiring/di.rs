//! Preferences, arguments, plugins and subtypes. The results for `di.txt` are Magento 2.4.4's own.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::sketch::{draw, serve};
use crate::support::{Server, Shop, assert_holds};

const MARKER: &str = "vendor/magento/framework/ObjectManager/NoninterceptableInterface.php";

fn shop() -> Shop {
    let shop = Shop::new();
    let marker =
        r"<?php namespace Magento\Framework\ObjectManager; interface NoninterceptableInterface {}";
    draw(&shop, include_str!("di.txt")).write(MARKER, marker);
    shop.edit("app/etc/config.php", "'Lab_Off' => 1", "'Lab_Off' => 0");
    shop
}

fn lab() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| shop().serve());
    &SERVER
}

/// Each plugin method as `kind name`, in the order of the call.
pub fn chain(server: &Server, class: &str, method: &str, area: &str) -> Vec<String> {
    let question = json!({ "targetClass": class, "targetMethod": method, "area": area });
    let answer = server.json("find_plugin", question);
    let step = |it: &Value| ["type", "name"].map(|key| it[key].as_str().unwrap()).join(" ");
    answer["results"].as_array().unwrap().iter().map(step).collect()
}

fn brew(class: &str, area: &str) -> String {
    chain(lab(), class, "brew", area).join(", ")
}

/// As JSON text, since the order of an array's keys counts.
pub fn argument(server: &Server, class: &str, area: &str, name: &str) -> String {
    let answer = server.json("find_di_wiring", json!({ "className": class, "area": area }));
    let mut all = answer["results"].as_array().unwrap().iter();
    all.find(|argument| argument["name"] == name).unwrap()["value"].to_string()
}

#[test]
fn preferences_are_followed_and_then_virtual_types() {
    let built = |area| {
        let question = json!({ "interfaceName": "potinterface", "area": area });
        ["type", "class"]
            .map(|field| lab().column("find_preference", question.clone(), field).concat())
    };
    assert_eq!(built("global"), [r"Lab\Base\Urn", r"Lab\Base\Urn"]);
    assert_eq!(built("frontend"), ["tinyPot", r"Lab\Base\Pot"]);
}

#[test]
fn a_preference_comes_with_its_losers_and_the_areas_that_differ() {
    let text = lab().text("find_preference", json!({ "interfaceName": "PotInterface" }));
    let parts =
        [r"builds Lab\Base\Urn", r"Jug (module off)", r"Pot (overridden)", "In frontend it builds"];
    assert_holds(&text, &parts);
}

#[test]
fn no_preference_differs_from_an_unknown_name() {
    let ask = |name| json!({ "interfaceName": name });
    assert_holds(&lab().text("find_preference", ask("Lid")), &["has no preference"]);
    assert_holds(&lab().text("find_preference", ask("Vessel")), &["cannot build", "abstract"]);
    assert_holds(
        &lab().text("find_preference", ask("LidFactory")),
        &[r"generates LidFactory from Lab\Base\Lid"],
    );
    assert_holds(&lab().error("find_preference", ask("tinyPod")), &["Did you mean", "tinyPot"]);
}

#[test]
fn a_circle_builds_nothing() {
    let shop = Shop::new();
    let circle = r#"<preference for="hen" type="egg"/><preference for="egg" type="hen"/>"#;
    draw(&shop, &format!("--- Lab_One/etc/di.xml\n{circle}"));
    let (server, question) = (shop.serve(), json!({ "interfaceName": "hen" }));
    assert_eq!(server.json("find_preference", question.clone())["total"], 0);
    assert_holds(&server.text("find_preference", question), &["cannot build hen", "circle"]);
    assert_holds(&server.text("trace_dependency", json!({ "className": "egg" })), &["circle"]);
}

#[test]
fn an_around_closes_a_level_of_plugins() {
    let expected = "before outer, before middle, around middle, before inner, after inner, \
                    after outer, after middle";
    assert_eq!(brew("PotInterface", "global"), expected);
    let text = lab().text("find_plugin", json!({ "targetClass": r"Lab\Base\Pot::brew" }));
    assert_holds(
        &text,
        &["3. around middle", "  4. before inner", "  the method itself", "5. after"],
    );
}

#[test]
fn a_subclass_may_disable_a_plugin_and_a_new_declaration_resets_its_order() {
    assert_eq!(brew("Samovar", "global"), "before inner, before outer, after inner, after outer");
    let text =
        lab().text("find_plugin", json!({ "targetClass": "Samovar", "targetMethod": "brew" }));
    assert_holds(&text, &["Not in effect:", "middle", "(disabled)", "asleep", "(module off)"]);
}

#[test]
fn a_disabled_plugin_is_not_handed_down_on_the_way_from_a_virtual_type() {
    let sketch = r#"--- Lab_One/Basket.php
class Basket extends \Kettle\Checkout\Model\Cart {}
--- Lab_One/etc/di.xml
<virtualType name="hamper" type="Lab\One\Basket"/>
<type name="Kettle\Checkout\Model\Cart"><plugin name="member_discount" disabled="true"/></type>
<type name="Lab\One\Basket"><plugin name="member_discount" type="Teahouse\Loyalty\Plugin\MemberDiscount"/></type>"#;
    let server = serve(sketch);
    for area in ["global", "frontend"] {
        assert_eq!(chain(&server, "Basket", "getSubtotal", area), ["after member_discount"]);
    }
    let text = server.text("find_plugin", json!({ "targetClass": "Basket" }));
    assert_holds(&text, &["Warning: ", "which class Magento meets first"]);
}

#[test]
fn constants_that_multiply_are_left_uncomputed() {
    let sixty = |name: &str| format!("self::{name}, ").repeat(60);
    let levels = (0..7).map(|n| format!("const L{n} = [{}];", sixty(&format!("L{}", n + 1))));
    let given = ["L0", "L6", "LOOP"].map(|name| {
        format!(r#"<argument name="{name}" xsi:type="const">Lab\One\Urn::{name}</argument>"#)
    });
    let server = serve(&format!(
        r#"--- Lab_One/Urn.php
class Urn {{ {} const L7 = 'tea'; const LOOP = [{}]; }}
--- Lab_One/etc/di.xml
<type name="Lab\One\Urn"><arguments>{}</arguments></type>"#,
        String::from_iter(levels),
        sixty("LOOP"),
        given.concat(),
    ));
    let teas = |name| argument(&server, "Urn", "global", name).matches("tea").count();
    assert_eq!(["L0", "L6", "LOOP"].map(teas), [0, 60, 0]);
}

#[test]
fn each_plugin_that_cannot_run_has_its_reason() {
    let cases = [
        ("Pot", "rinse", "not public"),
        ("Pot", "seal", "is final"),
        ("Pot", "make", "is static"),
        ("Pot", "boil", "no such method"),
        ("Pot", "getSku", "another case"),
        ("Pot", "__construct", "never intercepts"),
        ("Flask", "brew", "NoninterceptableInterface"),
        ("Pot", "pour", "In webapi_rest"),
        ("Pot", "bruw", "Similar: brew"),
    ];
    for (class, method, reason) in cases {
        assert_eq!(chain(lab(), class, method, "global"), [""; 0], "{class}::{method}");
        let text =
            lab().text("find_plugin", json!({ "targetClass": class, "targetMethod": method }));
        assert_holds(&text, &["No plugin runs", reason]);
    }
}

#[test]
fn a_plugin_on_a_virtual_type_never_runs() {
    assert_eq!(brew("tinyPot", "global"), brew("Pot", "global"));
    let text = lab().text("find_plugin", json!({ "targetClass": "SmallPot" }));
    assert_holds(&text, &["on_virtual", "plugins go by the class that is built"]);
}

#[test]
fn a_preference_for_a_plugin_overrides_its_methods_and_adds_none() {
    assert_eq!(chain(lab(), "Pot", "pour", "adminhtml"), [""; 0]);
    let text =
        lab().text("find_plugin", json!({ "targetClass": "Pot::brew", "area": "adminhtml" }));
    assert_holds(&text, &[r"Stubborn::aroundBrew", "never calls $proceed", "Extra/Stubborn.php:4"]);
    let text = lab().text("find_plugin", json!({ "targetClass": "Pot::brew", "area": "global" }));
    assert!(!text.contains("never calls"), "{text}");
    assert_holds(&text, &["It differs elsewhere: ", "webapi_rest adds rest_only"]);
}

#[test]
fn plugins_are_found_without_their_target() {
    assert_eq!(lab().column("find_plugin", json!({ "targetMethod": "count" }), "name"), ["tally"]);
    let text = lab().text("find_plugin", json!({ "targetClass": "Tally" }));
    assert_holds(&text, &["is a plugin itself", r"Lab\Base\Pot has tally"]);
    let text = lab().text("find_plugin", json!({ "targetClass": "Vessel::count" }));
    assert_holds(&text, &["Only on some subtypes", "tally"]);
}

#[test]
fn either_argument_may_name_the_class_and_the_method() {
    let text = |question| lab().text("find_plugin", question);
    let expected = text(json!({ "targetClass": "Pot::class", "targetMethod": "brew" }));
    assert_eq!(text(json!({ "targetMethod": "Pot::brew" })), expected);
    assert_eq!(text(json!({ "targetClass": "Pot->brew()" })), expected);
}

#[test]
fn arguments_are_inherited_merged_and_evaluated() {
    let of = |class, name| argument(lab(), class, "global", name);
    let parts = r#"{"handle":true,"spout":null,"base":{"instance":"Lab\\Base\\Lid"}}"#;
    assert_eq!(of("Urn", "parts"), parts);
    assert_eq!(of("Urn", "label"), r#""pot-6""#);
    assert_eq!(of("Urn", "mode"), r#"{"argument":"pot-6"}"#);
    assert_eq!([of("Urn", "size"), of("tinyPot", "size")], [r#""5""#, r#""1""#]);
}

#[test]
fn an_area_replaces_a_types_own_array_whole() {
    let parts = argument(lab(), "Pot", "frontend", "parts");
    assert_eq!(parts, r#"{"handle":true,"spout":"long","cosy":"wool"}"#);
}

#[test]
fn subtypes_are_those_that_php_can_load_from_enabled_modules() {
    let below = |name| lab().column("find_implementors", json!({ "interfaceName": name }), "class");
    let pots = [r"Lab\Base\Pot", r"Lab\Base\Flask", r"Lab\Base\Urn", r"Lab\Extra\Samovar"];
    assert_eq!(below("PotInterface"), pots);
    assert!(below("Countable").contains(&pots[3].to_owned()));
}

#[test]
fn a_constructor_gets_arguments_then_defaults_then_its_hints() {
    let question = json!({ "className": "Table", "direction": "resolve" });
    let sources = lab().column("trace_dependency", question.clone(), "source");
    assert_eq!(sources, ["type_hint", "type_hint", "type_hint", "caller", "di.xml"]);
    let parts = [r"PotInterface > Lab\Base\Urn", r"$spare = tinyPot > Lab\Base\Pot"];
    assert_holds(&lab().text("trace_dependency", question), &parts);
}

#[test]
fn dependents_are_found_through_preferences_factories_and_virtual_types() {
    let asking = |class| {
        let question = json!({ "className": class, "direction": "dependents", "area": "global" });
        lab().column("trace_dependency", question, "argument")
    };
    assert_eq!(asking("Urn"), ["urns", "pot"]);
    assert_eq!(asking("Pot"), ["spare"]);
}

#[test]
fn other_tools_know_the_wiring() {
    let class = |name| lab().text("find_class", json!({ "className": name }));
    assert_holds(
        &class("smallpot"),
        &[r"virtual type Lab\Base\SmallPot", r"Based on Lab\Base\Pot"],
    );
    assert_holds(&class("Urn"), &[r"Wiring: preference for Lab\Base\PotInterface", "5 plugins"]);
    let config = lab().text("find_config", json!({ "query": "rest_only", "configType": "di" }));
    assert_holds(&config, &[r"Lab\Base\Vessel (webapi_rest) plugin rest_only"]);
    let module = lab().text("module_structure", json!({ "moduleName": "Lab_Base" }));
    assert_holds(&module, &["others change its classes:", r"preference for Lab\Base\PotInterface"]);
}

#[test]
fn wiring_answers_read_no_segment() {
    let shop = shop();
    let manifest = std::fs::read_to_string(shop.index().snapshot.join("manifest.json")).unwrap();
    let manifest: Value = serde_json::from_str(&manifest).unwrap();
    let segments = manifest["segments"].as_array().unwrap();
    for blob in segments.iter().flat_map(|segment| segment["blobs"].as_array().unwrap()) {
        std::fs::remove_file(shop.snapshot.join("blobs").join(blob["sha256"].as_str().unwrap()))
            .ok();
    }
    let ask = |words: &[&str]| shop.run(&[&["query", "--snapshot", "snapshot"], words].concat());
    ask(&["find_method", "methodName=brew"]).fails_naming("blobs");
    ask(&["find_preference", "interfaceName=PotInterface"]).succeeds();
    ask(&["find_plugin", "targetClass=PotInterface", "targetMethod=brew"]).succeeds();
    ask(&["find_di_wiring", "className=PotInterface"]).succeeds();
    ask(&["find_implementors", "interfaceName=PotInterface"]).succeeds();
}
