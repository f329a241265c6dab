//! UI components and `jsLayout`, merged and followed to their data.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::sketch::serve;
use crate::support::{Server, assert_holds};

fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| serve(include_str!("ui_components.txt")));
    &SERVER
}

fn text(name: &str) -> String {
    server().text("find_ui_component", json!({"name": name}))
}

#[test]
fn a_grid_is_merged_and_followed_to_its_registered_collection() {
    assert_holds(
        &text("tea_listing"),
        &[
            "tea_listing (listing) @ app/code/Lab/One/",
            r"collection TeaGrid, built as Lab\One\Model\Collection @ app/code/Lab/One/etc/di.xml:4",
            "table lab_tea_grid, which no db_schema.xml declares",
            "#2 app/code/Lab/Two/view/base/ui_component/tea_listing.xml",
            "title (column) @ #1:6",
            "label = Name @ #2:4",
            "origin (column) @ #2:7",
            "no adminhtml theme",
        ],
    );
    assert_holds(
        &text("old_tea_listing"),
        &["title (column)", "origin (column)", "age (column) @ #3:2"],
    );
}

#[test]
fn a_form_is_followed_through_its_provider_and_resource_model() {
    assert_holds(
        &text("tea_form"),
        &[
            "on the page lab_tea_edit",
            r"data provider Lab\One\Model\Provider",
            r"collection Lab\One\Model\Collection",
            r"resource model Lab\One\Model\Resource",
            "table lab_tea @ app/code/Lab/One/etc/db_schema.xml:2",
        ],
    );
    let block = server().text("find_block", json!({"query": "tea.help"}));
    assert_holds(&block, &["tea_form.xml:7", r"class Lab\One\Block\Till"]);
    let page = server().text("find_layout", json!({"handle": "lab_tea_edit"}));
    assert!(page.contains("tea.new.tips") && !page.contains("tea.old.tips"), "{page}");
}

#[test]
fn a_part_is_found_by_its_name_or_path() {
    let owners = |name: &str| server().column("find_ui_component", json!({"name": name}), "owner");
    assert_eq!(owners("title"), ["old_tea_listing", "tea_form", "tea_listing"]);
    assert_eq!(owners("tea_form.tea_form.general.title"), ["tea_form"]);
    assert_eq!(owners("lab_tea_edit"), ["tea_form"]);
    assert_eq!(owners("old tea"), ["old_tea_listing"]);
    let error = server().error("find_ui_component", json!({"name": "tea_from"}));
    assert_holds(&error, &["Did you mean: tea_form"]);
}

#[test]
fn a_js_layout_is_merged_across_modules() {
    assert_holds(
        &text("till.address"),
        &[
            "address (jsLayout in till.root > till) @ app/code/Lab/One/view/frontend/layout/lab_till.xml:5",
            "component Lab_One/js/address @ app/code/Lab/One/view/frontend/web/js/address.js",
            "the block till.root on lab_till",
            r"by its layoutProcessors: Lab\One\Model\Provider",
            "component = Lab_One/js/address @ #1:6; was uiComponent @ #2:5",
            "gate @ #1:7",
            "label = Gate",
        ],
    );
    assert_holds(&text("till.root"), &["till @", "address @", "gate @"]);
}
