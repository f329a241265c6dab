//! Alpine components, browser events and customer data in Hyvä's templates.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::add_theme;
use crate::support::rivals::rows;
use crate::support::sketch::draw;
use crate::support::{Server, Shop, assert_holds};

fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| {
        let shop = Shop::new();
        add_theme(&shop, "frontend/Lab/wind", None);
        add_theme(&shop, "frontend/Lab/child", Some("Lab/wind"));
        draw(&shop, include_str!("alpine.txt"));
        shop.serve()
    });
    &SERVER
}

fn first(tool: &str, query: &str, theme: &str) -> Value {
    server().json(tool, json!({"query": query, "theme": theme}))["results"][0].clone()
}

fn sites(query: &str, theme: &str) -> Vec<String> {
    let found = first("find_js", query, theme);
    let sites = found["sites"].as_array().unwrap().iter().map(|it| {
        let name = it["file"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{} {name}:{}", it["role"].as_str().unwrap(), it["line"])
    });
    sites.collect()
}

#[test]
fn a_component_has_its_function_and_its_uses_in_the_theme() {
    let in_module =
        ["function drawer.phtml:3", "Alpine.data drawer.phtml:13", "x-data drawer.phtml:15"];
    assert_eq!(sites("initTeaDrawer", "Lab/wind"), in_module);
    assert_eq!(sites("initTeaDrawer", "Lab/child")[3], "x-data button.phtml:1");
    assert_eq!(sites("initScale", "Lab/wind"), ["function scale.phtml:1", "x-data scale.phtml:2"]);
    assert_eq!(sites("hyva.modal", "Lab/wind"), ["x-data scale.phtml:2"]);
    let read = json!({"path": "drawer.phtml", "methodName": "initTeaDrawer"});
    let function = server().column("read", read, "text").concat();
    assert!(function.contains("listeners") && !function.contains("alpine:init"), "{function}");
}

#[test]
fn an_event_has_who_dispatches_it_and_who_listens() {
    let opened =
        ["dispatches button.phtml:1", "dispatches drawer.phtml:9", "listens scale.phtml:3"];
    assert_eq!(sites("tea-opened", "Lab/wind"), opened);
    assert_eq!(sites("tea-opened", "Lab/child"), opened[1..], "the theme overrides the button");
    assert_eq!(sites("teaPoured", "Lab/wind"), ["dispatches pour.js:1", "listens drawer.phtml:15"]);
    for name in ["tea-weighed", "tea-weighed-12", "tea-weighed-*"] {
        assert_eq!(sites(name, "Lab/wind"), opened[1..]);
    }
    for name in ["in-php", "in-comment"] {
        server().error("find_js", json!({"query": name, "theme": "Lab/wind"}));
    }
}

#[test]
fn a_template_has_its_view_models_and_sections_and_a_section_its_readers() {
    let drawer = first("find_template", "Lab_Tea::drawer.phtml", "Lab/wind");
    assert_eq!(drawer["required_view_models"], json!([r"Lab\Tea\Model\Tin"]));
    let does = rows(&drawer["browser"], &["role", "name"]);
    assert_eq!(does[does.len() - 2..], ["listens teaPoured", "reads section tea-tin"]);
    let section = first("find_config", "tea-tin", "Lab/wind");
    assert_eq!(rows(&section["parts"], &["kind", "value"])[0], "read by initTeaDrawer");
    for name in ["initTeaDrawer", "private-content-loaded", "tea-tin"] {
        assert_holds(&server().text("explain", json!({ "name": name })), &["drawer.phtml"]);
    }
}
