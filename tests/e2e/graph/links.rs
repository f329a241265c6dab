//! The steps between two things that are each indexed, where a question would otherwise end.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::sketch::serve;
use crate::support::{Server, assert_holds};

fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| serve(include_str!("links.txt")));
    &SERVER
}

fn explain(name: &str) -> String {
    server().text("explain", json!({"name": name}))
}

#[test]
fn a_rest_route_leads_to_the_scripts_that_call_it() {
    for url in ["/pots/7", "POST /rest/de/V1/pots/7"] {
        assert_eq!(
            server().column("find_js", json!({"query": url}), "id"),
            ["Lab_Pot/js/fill-pot"]
        );
    }
    let unused = server().text("find_js", json!({"query": "DELETE /V1/pots/7"}));
    assert_holds(&unused, &["No script spells the URL of DELETE /V1/pots/:id"]);
    for name in ["POST /V1/pots/7", "Store::fill", "Store::warm"] {
        assert_holds(&explain(name), &["called by the script Lab_Pot/js/fill-pot"]);
    }
}

#[test]
fn a_url_that_nothing_serves_gets_the_nearest_or_the_reason() {
    assert_holds(&server().error("trace_api", json!({"url": "/rest/V1/pot/7"})), &["/V1/pots/:id"]);
    assert_holds(&server().error("explain", json!({"name": "/rest/V1/pot/7"})), &["/V1/pots/:id"]);
    assert_holds(&explain("checkout/cart/ad"), &["No route", "checkout/cart/add"]);
    assert_holds(&explain("https://shop.example/green-tea.html"), &["url_rewrite"]);
}

#[test]
fn a_table_is_followed_through_a_getter_and_a_property() {
    assert_holds(
        &server().text("find_table_usage", json!({"tableName": "pot"})),
        &["2 writes", "Store::fill: potTable() for insert()", "Store::clear: $table for delete()"],
    );
}

#[test]
fn a_fieldset_leads_to_the_tables_on_both_sides() {
    let text = server().text("find_fieldset", json!({"fieldset": "convert_pot"}));
    assert_holds(
        &text,
        &["from table pot (2 of 2 keys)", "to_cup likely ends in table served_cup"],
    );
    assert!(!text.contains("to_saucer likely"), "{text}");
}

#[test]
fn codes_and_fragments_are_recognised() {
    let cases = [
        ("beans", "payment method", "payment/beans/active"),
        ("deposit", "totals collector", "sort_order 5"),
        ("POT_HEAT", "key or index of a table", "btree (heat)"),
        ("pot_guard", "name of a plugin", r"Lab\Pot\Guard"),
        ("fill-pot", "end of a script's id", "Lab_Pot/js/fill-pot"),
        (".pot-lid", "perhaps a CSS class or id", "templates/pot.phtml"),
    ];
    for (name, kind, fact) in cases {
        assert_eq!(server().json("explain", json!({"name": name}))["meanings"][0]["kind"], kind);
        assert_holds(&explain(name), &[fact]);
    }
    let totals = json!({"query": "cart totals", "configType": "total"});
    assert!(server().column("find_config", totals, "name").contains(&"deposit".to_owned()));
}

#[test]
fn a_job_without_a_schedule_leads_to_the_code_that_saves_one() {
    assert_holds(&explain("pot_rinse"), &["never runs until a value is saved for pot/rinse/when"]);
    let setting = server().text("trace_config", json!({"configPath": "pot/rinse/when"}));
    assert_holds(&setting, &["declared by no enabled module\n", "Store::schedule"]);
}

#[test]
fn the_start_of_a_phrase_is_not_called_untranslated() {
    let text = server().text("find_translation", json!({"phrase": "Your pot is on its way to"}));
    assert_holds(&text, &["pot.phtml:2"]);
    assert!(!text.contains("not marked"), "{text}");
}

#[test]
fn an_error_names_its_patch_and_the_plugins_of_any_area() {
    let parsed = |error| server().text("error_parser", json!({"error": error}));
    let upgrade = r"Unable to apply data patch Lab\Pot\Patch for module Lab_Pot. Original exception message: No";
    assert_holds(&parsed(upgrade), &["Patch::apply @ app/code/Lab/Pot/Patch.php"]);
    assert_holds(
        &parsed(r"No #0 Lab\Pot\Store\Interceptor->fill()"),
        &["in webapi_rest also pot_guard"],
    );
}

#[test]
fn a_module_has_its_scripts_its_mixins_and_the_files_of_themes() {
    assert_holds(
        &server().text("impact_analysis", json!({"className": "Lab_Pot"})),
        &[
            "define Lab_Pot/js/fill-pot @ app/code/Lab/Tray",
            "Lab_Pot/js/fill-pot on Kettle_Checkout/js/quantity",
            "green/Lab_Pot/templates/lid.phtml",
        ],
    );
}

#[test]
fn a_page_has_its_ui_components_and_its_scripts() {
    assert_holds(
        &server().text("trace_flow", json!({"entryPoint": "checkout/cart/add", "depth": "deep"})),
        &["UI components: pot_listing", "Kettle_Checkout/js/quantity (mixins: Lab_Pot/js/fill-pot"],
    );
}

#[test]
fn a_misspelt_event_is_told_from_an_unobserved_one() {
    let observers = |event| server().text("find_observer", json!({"eventName": event}));
    assert_holds(&observers("checkout_order_save_after"), &["but it is dispatched"]);
    assert_holds(&observers("checkout_order_save_aftr"), &["no dispatch spells it"]);
}

#[test]
fn a_method_is_suggested_as_it_is_declared() {
    for tool in ["find_method", "find_callers"] {
        assert_holds(&server().error(tool, json!({"methodName": "potTabel"})), &["potTable"]);
    }
}
