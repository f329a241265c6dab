//! An answer holds what its reader would otherwise ask for next.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::sketch::serve;
use crate::support::{Server, assert_holds};

static SERVER: LazyLock<Server> = LazyLock::new(|| serve(include_str!("follow_ups.txt")));

fn explain(name: &str) -> String {
    SERVER.text("explain", json!({ "name": name }))
}

#[test]
fn a_job_comes_with_its_code_its_settings_and_what_schedules_it() {
    let parts = [
        r"Lab\Urn\Hour writes it when the admin saves urn/rinse/hour",
        "$this->tap->open(self::BATCH, 'hot');",
        r#"L7 reads urn/rinse/active (Rinse Urns): default "0""#,
        "Constants: BATCH = 250",
    ];
    assert_holds(&explain("urn_rinse"), &parts);
    let path = json!({"configPath": "crontab/default/jobs/urn_rinse/schedule/cron_expr"});
    assert_holds(&SERVER.text("trace_config", path), &parts[..1]);
}

#[test]
fn a_method_comes_with_the_plugin_that_replaces_it_and_the_class_of_another_area() {
    let parts = [
        r#"reads urn/rinse/days (Keep Rinsed Urns (days)): default "90""#,
        r"In adminhtml the class is Lab\Urn\AdminTap, which inherits it",
        "return 'filtered';",
    ];
    assert_holds(&explain("Tap::open"), &parts);
}

#[test]
fn several_names_get_an_answer_each_and_a_wrong_one_spoils_none() {
    let text = explain(r"Lab\Urn\Rinse; Rinse By Hand; Tap::opne; app/code/Lab/Urn/Hour.php:4-4");
    let parts = ["runs for cron urn_rinse", "Lab_Urn::rinse", "Did you mean", "4\tpublic function"];
    assert_holds(&text, &parts);
    let answer = SERVER.json("explain", json!({"name": ["urn_rinse", "urn.rinses"]}));
    assert_eq!(answer["results"][1]["answer"]["meanings"][0]["kind"], "column");
    assert_holds(&SERVER.error("explain", json!({"name": "a;".repeat(9)})), &["at most 8"]);
}

#[test]
fn a_plugin_names_its_areas_namesakes_their_classes_and_a_label_needs_no_unit() {
    let parts = [
        "Constants: Meter::BATCH = 3, Rinse::BATCH = 250",
        r"a plugin on Lab\Urn\Tap::spill in adminhtml and graphql",
        "urn/rinse/days (Keep Rinsed Urns (days))",
    ];
    assert_holds(&explain("Meter::afterSpill; Keep Rinsed Urns"), &parts);
}

#[test]
fn an_error_with_a_semicolon_of_its_own_stays_whole() {
    for error in [
        r"ReflectionException: Class &quot;Lab\Urn\Missing&quot; does not exist",
        r#"Class "Lab\Urn\Missing" does not exist {"agent":"Browser (X11; Linux)"}"#,
        r#"Parse error: unexpected token ";" in app/code/Lab/Urn/Hour.php on line 4"#,
        "SQLSTATE[42000]: You have an error in your SQL syntax; check the manual, query was: SELECT * FROM urn",
    ] {
        assert!(SERVER.json("explain", json!({ "name": error }))["meanings"].is_array(), "{error}");
    }
}

#[test]
fn the_start_of_a_message_means_that_message_and_not_a_shorter_one_in_it() {
    let text = explain("We have too many urns to rinse today");
    assert_holds(&text, &["Please write to %1.", "Tap::refuse", "reads urn/rinse/contact"]);
    assert!(!text.contains("spill") && !text.contains("How it is reached"), "{text}");
}

#[test]
fn a_column_that_a_query_raises_is_written_there() {
    let roles = SERVER.column("trace_data_flow", json!({"attributeKey": "urn.rinses"}), "role");
    assert_eq!(roles[0], "write");
}

#[test]
fn a_browser_event_comes_with_its_payload_and_its_handler() {
    let text = SERVER.text("find_js", json!({"query": "lift-lid", "theme": "Hyva/default"}));
    let parts = ["{high: true}", "this.high = event.detail.high;", "ifconfig urn/rinse/active"];
    assert_holds(&text, &parts);
}

#[test]
fn a_template_that_needs_requirejs_is_marked_only_under_hyva() {
    for (tool, query) in [("find_template", "Lab_Urn::lid.phtml"), ("find_block", "urn.lid")] {
        let is_marked = |theme: &str| {
            SERVER.text(tool, json!({"query": query, "theme": theme})).contains("needs RequireJS")
        };
        assert!(is_marked("Hyva/default") && !is_marked("Teahouse/green"), "{tool}");
    }
}

#[test]
fn a_licence_is_left_out_of_a_file_s_text_but_not_of_a_range() {
    let has_it = |args| SERVER.text("read", args).contains("Copyright");
    assert!(!has_it(json!({"path": "Licensed.php"})));
    assert!(has_it(json!({"path": "Licensed.php", "startLine": 1})));
}
