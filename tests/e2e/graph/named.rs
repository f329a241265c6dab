//! From code to the settings, emails, templates and scripts that it names, and from a grid to its rows.

use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::Server;
use crate::support::sketch::serve;

fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| serve(include_str!("named.txt")));
    &SERVER
}

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap()).collect()
}

#[test]
fn a_flow_gives_its_emails_its_templates_and_the_scripts_that_start_it() {
    let flow = json!({"entryPoint": "POST /V1/teas", "depth": "deep"});
    let flow = server().json("trace_flow", flow);
    assert_eq!(column(&flow["emails"], "name"), ["tea_mail_ready"]);
    assert_eq!(column(&flow["emails"], "setting"), ["tea/mail/ready"]);
    assert_eq!(column(&flow["templates"], "name"), ["Lab_One::label.phtml"]);
    assert_eq!(column(&flow["scripts"], "id"), ["Lab_One/js/order"]);
}

#[test]
fn impact_reaches_emails_templates_and_scripts() {
    let usages = |class: &str, role: &str| {
        let impact = server().json("impact_analysis", json!({"className": class}));
        let results = impact["results"].as_array().unwrap().iter().filter(|it| it["role"] == role);
        results.map(|it| it["usage"].as_str().unwrap()).join("; ")
    };
    assert_eq!(usages(r"Lab\One\Model\Notifier", "email"), "tea_mail_ready");
    assert_eq!(usages(r"Lab\One\Model\Brewer", "email"), "tea_mail_ready");
    assert_eq!(usages(r"Lab\One\Model\Brewer", "template"), "Lab_One::label.phtml");
    assert_eq!(
        usages(r"Lab\One\Model\Brewer", "script"),
        "Lab_One/js/label; Lab_One/js/order calls POST /V1/teas"
    );
}

#[test]
fn an_indexer_gives_the_settings_that_it_reads_and_those_that_invalidate_it() {
    let answer = server().json("find_config", json!({"query": "tea", "configType": "indexer"}));
    let settings = &answer["results"][0]["settings"];
    assert_eq!(column(&settings["read"], "name"), ["tea/index/scope", "tea/index/batch"]);
    assert_eq!(column(&settings["invalidating"], "name"), ["tea/index/batch", "tea/index/scope"]);
}

#[test]
fn a_grid_leads_to_the_virtual_type_that_fills_its_table() {
    let answer = server().json("find_ui_component", json!({"name": "tea_listing"}));
    assert_eq!(
        column(&answer["results"][0]["context"], "what").last(),
        Some(&"filled from lab_tea by TeaFiller, whose `columns` argument has 1 item")
    );
}
