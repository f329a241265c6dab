//! What Hyvä's modules change in the layout and the fallback.

use std::sync::LazyLock;

use serde_json::json;

use super::add_theme;
use crate::support::sketch::draw;
use crate::support::{Server, Shop, assert_holds};

fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| {
        let shop = Shop::new();
        add_theme(&shop, "frontend/Lab/wind", None);
        add_theme(&shop, "frontend/Lab/child", Some("Lab/wind"));
        add_theme(&shop, "frontend/Hyva/plain", None);
        draw(&shop, include_str!("hyva.txt"));
        shop.serve()
    });
    &SERVER
}

/// The names below the container `side`.
fn side(handle: &str, theme: &str) -> String {
    let answer =
        server().json("find_layout", json!({"handle": handle, "theme": theme, "query": "side"}));
    let rows = answer["tree"].as_array().unwrap().iter().skip(1);
    Vec::from_iter(rows.map(|row| row["name"].as_str().unwrap())).join(" ")
}

#[test]
fn the_cores_files_keep_their_containers_and_each_update_has_a_twin() {
    let reset = "product.price.render.default aside deep excluded twin spared themed";
    assert_eq!(side("lab", "Lab/child"), reset);
    let whole = "product.price.render.default compare inside aside excluded spared";
    assert_eq!(side("lab", "Hyva/plain"), whole);
    let text = server().text("find_layout", json!({"handle": "lab", "theme": "Lab/child"}));
    assert_holds(&text, &["reset for Hyvä", "BaseLayoutReset/etc/di.xml:5"]);
    let text = server().text("find_block", json!({"query": "twin", "theme": "Lab/child"}));
    assert_holds(&text, &["in side", "pulled in by lab"]);
    let text = server().text("find_block", json!({"query": "compare", "theme": "Lab/child"}));
    assert_holds(&text, &["No block `compare` is in effect"]);
}

#[test]
fn a_compatibility_module_supplies_templates() {
    let ask = |theme| {
        server().text("find_template", json!({"query": "Lab_One::row.phtml", "theme": theme}))
    };
    let text = ask("Lab/child");
    let order = [
        "Compat/view/frontend/templates/Lab_One/row",
        "Compat/view/frontend/templates/row",
        "Lab/One/view",
    ];
    assert_holds(&text, &order);
    assert!(!text.contains("block compare"), "{text}");
    let text = ask("Hyva/plain");
    assert!(text.contains("block compare") && !text.contains("Compat"), "{text}");
    let report = server().shop.run(&["check"]).out;
    assert!(!report.contains("new.phtml"), "{report}");
}
