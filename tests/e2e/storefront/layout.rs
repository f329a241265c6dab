//! The files of a handle, and the tree that a page gets.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::{BASE, GREEN, add_theme, page};
use crate::support::{Server, Shop, assert_holds, fixture};

fn lab_file(module: &str, handle: &str) -> String {
    format!("app/code/Lab/{module}/view/frontend/layout/{handle}.xml")
}

/// The fixture with two more modules, each of which has a file for each handle.
fn shop_with(handles: &[(String, &str, &str)]) -> Shop {
    let shop = Shop::new();
    shop.add_module("Lab_One", &[]).add_module("Lab_Two", &[]);
    for (handle, first, second) in handles {
        shop.write(&lab_file("One", handle), page(first))
            .write(&lab_file("Two", handle), page(second));
    }
    shop
}

fn elements(server: &Server, handle: &str) -> Vec<Value> {
    let mut answer = server.json("find_layout", json!({"handle": handle}));
    serde_json::from_value(answer["tree"].take()).unwrap()
}

/// What lies below `parent`, as `a(b c) d`.
fn shape(elements: &[Value], parent: &str) -> String {
    let children = elements.iter().filter(|element| element["parent"] == parent);
    let child = |element: &Value| {
        let name = element["name"].as_str().unwrap();
        let below = shape(elements, name);
        if below.is_empty() { name.to_owned() } else { format!("{name}({below})") }
    };
    children.map(child).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_handle_is_found_by_an_element_or_by_words() {
    let found = fixture().column("find_layout", json!({"query": "cart.summary"}), "handle");
    assert_eq!(found, ["checkout_cart_index"]);
    let found =
        fixture().column("find_config", json!({"query": "cart", "configType": "layout"}), "handle");
    assert_eq!(found, ["checkout_cart_index"]);
    let in_theme = json!({"query": "cart", "configType": "layout", "theme": "Acme/none"});
    assert_holds(&fixture().error("find_config", in_theme), &["no theme `Acme/none`"]);
    let error = fixture().error("find_layout", json!({"handle": "checkout_cart_indx"}));
    assert_holds(&error, &["Did you mean: checkout_cart_index"]);
}

#[test]
fn a_block_is_shown_on_the_page_that_is_named() {
    let shop = shop_with(&[]);
    shop.write(
        "app/code/Lab/One/view/adminhtml/layout/desk.xml",
        page(r#"<block name="header"/>"#),
    );
    let server = shop.serve();
    let on = |handle| json!({"query": "header", "handle": handle});
    assert_eq!(server.column("find_block", on("desk"), "handle"), ["desk"]);
    assert_holds(&server.error("find_block", on("dsek")), &["layout handle", "Did you mean: desk"]);
    let by_url = json!({"query": "cart.summary", "handle": "checkout/cart"});
    assert_eq!(server.column("find_block", by_url, "handle"), ["checkout_cart_index"]);
}

#[test]
fn files_merge_by_module_then_by_theme_and_an_override_keeps_the_place() {
    let shop = shop_with(&[]);
    let paths = [
        "app/code/Lab/One/view/base/layout/lab.xml".to_owned(),
        format!("{GREEN}/Lab_One/layout/override/base/lab.xml"),
        lab_file("Two", "lab"),
        format!("{GREEN}/Lab_Two/layout/override/theme/Kettle/base/lab.xml"),
        format!("{GREEN}/Kettle_Checkout/layout/lab.xml"),
        format!("{GREEN}/Lab_One/layout/lab.xml"),
        "app/code/Lab/One/view/frontend/page_layout/lab.xml".to_owned(),
    ];
    let losers = [
        lab_file("One", "lab"),
        format!("{BASE}/Lab_Two/layout/lab.xml"),
        format!("{GREEN}/Teahouse_GiftWrap/layout/lab.xml"),
    ];
    for path in paths.iter().chain(&losers) {
        shop.write(path, page(""));
    }
    let server = shop.serve();
    assert_eq!(server.column("find_layout", json!({"handle": "lab"}), "file"), paths);
    let text = server.text("find_layout", json!({"handle": "lab"}));
    assert_holds(&text, &["Not in effect:", "module off", "overridden by", &losers[0], &losers[1]]);
}

/// The first module declares `a(x) b c` in `content`, and the second has the case's instructions.
#[test]
fn instructions_shape_the_tree_as_in_magento() {
    let first = r#"<referenceContainer name="content">
        <container name="a"><block name="x"/></container><block name="b" as="bee"/><block name="c"/>
    </referenceContainer>"#;
    let add = |blocks: &str| {
        format!(r#"<referenceContainer name="content">{blocks}</referenceContainer>"#)
    };
    let cases = [
        (add(r#"<block name="d" before="-"/>"#), "d a(x) b c"),
        (add(r#"<block name="d" after="-"/><block name="e"/>"#), "a(x) b c e d"),
        (add(r#"<block name="d" before="bee"/>"#), "a(x) d b c"),
        (add(r#"<block name="d" before="a" after="a"/>"#), "a(x) d b c"),
        (add(r#"<block name="d" before="x"/>"#), "a(x) b c d"),
        (add(r#"<block name="d" after="e"/><block name="e" before="b"/>"#), "a(x) e d b c"),
        (add(r#"<block name="d" after="1"/><block name="e" before="2"/>"#), "a(x) d b e c"),
        (add(r#"<block name="d" as="bee"/>"#), "a(x) b c"),
        (add("<block/>"), "a(x) b c content_schedule_block0"),
        (add(r#"<container name="a"/>"#), "a b c"),
        (add(r#"<move element="b" destination="a"/>"#), "a(x) b c"),
        (r#"<move element="c" destination="a" before="x"/>"#.into(), "a(c x) b"),
        (r#"<move element="a" destination="content"/>"#.into(), "b c a(x)"),
        (r#"<move element="c" destination="a"/><move element="c" destination="b"/>"#.into(), "a(x) b(c)"),
        (r#"<move element="c" destination="nowhere"/>"#.into(), "a(x) b"),
        (r#"<move element="a" destination="x"/>"#.into(), "a(x) b c"),
        (r#"<referenceContainer name="a" remove="true"/>"#.into(), "b c"),
        (r#"<referenceBlock name="a" remove="1"/><move element="x" destination="b"/>"#.into(), "b(x) c"),
        (r#"<referenceBlock name="b" remove="true"/><referenceBlock name="b" remove="false"/>"#.into(), "a(x) b c"),
        (r#"<referenceBlock name="y"><block name="z"/></referenceBlock><move element="z" destination="c"/>"#.into(), "a(x) b c(z)"),
        (r#"<referenceBlock name="y"><block name="z"/></referenceBlock>"#.to_owned() + &add(r#"<block name="y"/>"#), "a(x) b c y(z)"),
    ];
    let handles =
        cases.iter().enumerate().map(|(at, (second, _))| (format!("case{at}"), first, &**second));
    let server = shop_with(&handles.collect::<Vec<_>>()).serve();
    for (at, (second, expected)) in cases.iter().enumerate() {
        assert_eq!(
            shape(&elements(&server, &format!("case{at}")), "content"),
            *expected,
            "{second}"
        );
    }
    let text = |case: &str| server.text("find_layout", json!({"handle": case}));
    let text_of_block = server.text("find_block", json!({"query": "x", "handle": "case9"}));
    assert_holds(&text_of_block, &["x (overridden by a later declaration)"]);
    assert_holds(&text("case7"), &["Warning: content already has a child with the alias bee"]);
    assert_holds(&text("case10"), &["Warning: Magento ignores a <move>", "case10.xml:2"]);
    assert_holds(&text("case14"), &["moved to nowhere, which is not on this page"]);
    assert_holds(&text("case15"), &["Warning: a cannot go into x", "case15.xml:2"]);
    assert_holds(
        &text("case16"),
        &["Not on the page:", "a (container) @ #1:3; removed #2:2", "x @"],
    );
}

#[test]
fn a_block_tells_its_merged_values_and_who_gave_them() {
    let first = r#"<referenceContainer name="content">
        <block name="card" template="Teahouse_Loyalty::old.phtml" ifconfig="lab/card/on" cacheable="false">
            <arguments>
                <argument name="view_model" xsi:type="object">\Teahouse\Loyalty\Model\PointsBalance</argument>
                <argument name="renderer" xsi:type="string">card.renderer</argument>
                <argument name="look" xsi:type="array">
                    <item name="size" xsi:type="number">1</item><item name="hue" xsi:type="string">red</item>
                </argument>
            </arguments>
            <action method="setTemplate"><argument name="t" xsi:type="string">Teahouse_Loyalty::hint.phtml</argument></action>
        </block>
        <block name="card.renderer">
            <arguments><argument name="rows" xsi:type="string">lab_rows</argument></arguments>
        </block>
    </referenceContainer>"#;
    let second = r#"<referenceBlock name="card" template="Teahouse_Loyalty::later.phtml" display="false">
        <arguments><argument name="look" xsi:type="array"><item name="size" xsi:type="number">2</item></argument>
            <argument name="view_model" xsi:type="object"><updater>Lab\Two\Updater</updater></argument></arguments>
        <action method="setTemplate" ifconfig="lab/card/big"><argument name="t" xsi:type="string">big.phtml</argument></action>
    </referenceBlock>"#;
    let elsewhere = r#"<referenceBlock name="card" remove="true"/>"#;
    let server =
        shop_with(&[("lab".into(), first, second), ("lab_rows".into(), "", elsewhere)]).serve();
    let text = server.text("find_block", json!({"query": "card"}));
    assert_holds(
        &text,
        &[
            &format!("card (block on lab) @ {}:3", lab_file("One", "lab")),
            "template Teahouse_Loyalty::hint.phtml",
            "wins @ app/code/Teahouse/Loyalty/view/frontend/templates/hint.phtml",
            "in content",
            "only if ifconfig lab/card/on",
            "display=false",
            "cacheable=false",
            "renderer names the block card.renderer",
            "card.renderer's rows names the handle lab_rows",
            r"view_model = object Teahouse\Loyalty\Model\PointsBalance",
            "size = 2 @ #2:3; was 1 @ #1:8",
            "hue = red @ #1:8",
            "setTemplate(big.phtml) ifconfig lab/card/big",
            "changed:",
            "on other pages:",
            "lab_rows: removed",
        ],
    );
    for query in ["PointsBalance", r"Loyalty\Model\PointsBalance", "Teahouse_Loyalty::old.phtml"] {
        assert_eq!(server.column("find_block", json!({"query": query}), "name"), ["card"]);
    }
    let text = server.text("find_block", json!({"query": "card", "handle": "lab,lab_rows"}));
    assert_holds(&text, &["not drawn: removed", "lab_rows.xml:2"]);
}

#[test]
fn updates_page_layouts_and_variants_make_up_the_page() {
    let shop = shop_with(&[]);
    let file = |attributes: &str, update: &str, block: &str| {
        format!(
            r#"<page {attributes}><body><referenceContainer name="side"><block name="{block}"/>
            </referenceContainer></body><update handle="{update}"/></page>"#
        )
    };
    shop.write(&lab_file("One", "lab"), file(r#"layout="wide""#, "shared", "own"));
    shop.write(&lab_file("One", "shared"), file(r#"layout="narrow""#, "none", "pulled"));
    shop.write(&lab_file("One", "lab_type_gift"), file("", "none", "gift"));
    shop.write(&lab_file("One", "hyva_lab"), file("", "none", "twin"));
    shop.write(&lab_file("One", "ping"), file(r#"layout="wide""#, "pong", "ping"));
    shop.write(&lab_file("One", "pong"), file("", "ping", "pong"));
    shop.write(&lab_file("Two", "ping"), "<page><body></page>");
    let frames = "app/code/Lab/One/view/frontend/page_layout";
    shop.write(&format!("{frames}/bare.xml"), r#"<layout><container name="side"/></layout>"#);
    shop.write(
        &format!("{frames}/wide.xml"),
        r#"<layout><update handle="bare"/>
        <referenceContainer name="side"><block name="framed"/></referenceContainer>
        <referenceBlock name="framed" remove="true"/></layout>"#,
    );
    add_theme(&shop, "frontend/Hyva/default", None);
    let server = shop.serve();
    let side = |handle: &str, theme: &str| {
        let answer = server.json("find_layout", json!({"handle": handle, "theme": theme}));
        shape(answer["tree"].as_array().unwrap(), "side")
    };
    assert_eq!(side("wide", "green"), "framed");
    assert_eq!(side("lab", "green"), "framed pulled own");
    assert_eq!(side("lab_type_gift", "green"), "framed pulled own gift");
    assert_eq!(side("lab", "Hyva/default"), "framed pulled own twin");
    assert_eq!(side("ping", "green"), "framed pong ping");
    let text = server.text("find_layout", json!({"handle": "ping", "theme": "green"}));
    assert_holds(&text, &["leads back to it", "ping.xml:2", "cannot read this file"]);
    let text = server.text("find_block", json!({"query": "pulled", "theme": "green"}));
    assert_holds(&text, &["in side", "pulled in by lab"]);
}

#[test]
fn a_large_tree_is_folded_and_opens_by_name() {
    let blocks = |group| {
        (0..60).map(move |at| format!(r#"<block name="a.rather.long.name.{group}.{at}"/>"#))
    };
    let groups = (0..10).map(|at| {
        format!(r#"<container name="g{at}">{}</container>"#, blocks(at).collect::<String>())
    });
    let server = shop_with(&[("lab".into(), &groups.collect::<String>(), "")]).serve();
    let text = server.text("find_layout", json!({"handle": "lab"}));
    assert_holds(&text, &["name.0.59", "g9 (container) @ #1:2 [+60]", "query=NAME", "Theme:"]);
    assert_holds(
        &server.text("find_layout", json!({"handle": "lab", "query": "g9"})),
        &["name.9.59"],
    );
}

#[test]
fn a_long_row_of_siblings_is_sorted_and_a_deep_nest_is_refused() {
    let all = |each: fn(usize) -> String| String::from_iter((1..=300).map(each));
    let declared = all(|n| format!(r#"<container name="c{n}" after="c{}"/>"#, n + 1));
    let declared = format!(r#"<container name="row">{declared}</container>"#);
    let moves = all(|n| format!(r#"<move element="c{}" destination="c{n}"/>"#, n + 1));
    let handles = [("lab_row".into(), &*declared, ""), ("lab_nest".into(), &*declared, &*moves)];
    let server = shop_with(&handles).serve();
    assert!(shape(&elements(&server, "lab_row"), "row").starts_with("c300 c299 c298 "));
    let refusal = server.error("find_layout", json!({ "handle": "lab_nest" }));
    assert_holds(&refusal, &["lab_nest.xml:", "more than 256 other elements"]);
}

fn instruction() -> impl Strategy<Value = String> {
    let name = || prop::sample::select(&["a", "b", "c", "d", "content"][..]);
    let sibling = prop::sample::select(&["a", "b", "c", "-", "0", "2", "9"][..]);
    let side = prop::sample::select(&["before", "after", "as"][..]);
    (0..5, name(), name(), side, sibling).prop_map(|(kind, one, other, side, sibling)| match kind {
        0 => format!(r#"<move element="{one}" destination="{other}" {side}="{sibling}"/>"#),
        1 if side == "as" => format!(r#"<referenceBlock name="{one}" remove="true"/>"#),
        _ => format!(
            r#"<referenceBlock name="{other}"><block name="{one}" {side}="{sibling}"/></referenceBlock>"#
        ),
    })
}

#[test]
fn any_instructions_give_a_forest_with_each_name_once() {
    let (bodies, mut runner) =
        (prop::collection::vec(instruction(), 1..14), TestRunner::deterministic());
    let bodies: Vec<_> =
        (0..150).map(|_| bodies.new_tree(&mut runner).unwrap().current().concat()).collect();
    let handles = bodies.iter().enumerate().map(|(at, body)| (format!("case{at}"), &**body, ""));
    let server = shop_with(&handles.collect::<Vec<_>>()).serve();
    for (at, body) in bodies.iter().enumerate() {
        let mut seen = Vec::new();
        for element in elements(&server, &format!("case{at}")) {
            assert!(element["parent"].is_null() || seen.contains(&element["parent"]), "{body}");
            assert!(!seen.contains(&element["name"]), "{body}");
            seen.push(element["name"].clone());
        }
        assert!(seen.contains(&json!("header")), "{body}");
    }
}
