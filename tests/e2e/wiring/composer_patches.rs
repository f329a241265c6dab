//! Composer patches and hotfixes, in the notations of the programs that apply them.

use serde_json::{Value, json};

use crate::support::{Server, Shop, assert_holds};

const CART: &str = "vendor/kettle/module-checkout/Model/Cart.php";
const FIRST: &str = "cweagans/composer-patches";

/// A patch to the line that opens `Cart::getSubtotal`.
fn patch(path: &str, old: &str, new: &str) -> String {
    format!(
        "--- {path}\n+++ {path}\n@@ -38,3 +38,3 @@\n     {{\n-        $subtotal = {old};\n\
         +        $subtotal = {new};\n         foreach ($this->items as $sku => $quantity) {{\n"
    )
}

/// The fixture's files have the first and would take the second.
fn shop_with(plugin: (&str, &str), extra: Value) -> Shop {
    let shop = Shop::new();
    let manifest = json!({"require": {plugin.0: plugin.1, "lab/fixes": "*"}, "extra": extra});
    shop.write("composer.json", format!("{manifest:#}"));
    shop.write("patches/applied.patch", patch("a/Model/Cart.php", "null", "0.0"));
    shop.write("patches/pending.patch", patch("a/Model/Cart.php", "0.0", "0.5"));
    shop.write("patches/stale.patch", patch("a/Model/Cart.php", "1", "2"));
    shop
}

/// What the overview says of each patch, by its source.
fn verdicts(server: &Server) -> Vec<String> {
    let answer = server.json("overview", json!({"limit": 100}));
    let patches = answer["results"].as_array().unwrap().iter().filter(|it| it["kind"] == "patch");
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mut all = Vec::from_iter(patches.map(|it| text(&it["by"]) + " " + &text(&it["reason"])));
    all.sort();
    all
}

#[test]
fn each_patch_is_held_against_the_files() {
    let patches = json!({
        "kettle/module-checkout": {
            "a": "patches/applied.patch", "b": "./patches/pending.patch", "c": "patches/stale.patch",
            "d": "patches/gone.patch", "e": "https://example.com/far.patch", "f": "patches/deep.patch",
        },
        "kettle/module-absent": {"g": "patches/stale.patch"},
    });
    let shop = shop_with((FIRST, "^1.7"), json!({"patches": patches}));
    shop.write(
        "patches/deep.patch",
        patch("a/app/code/Kettle/Checkout/Model/Cart.php", "0.5", "1"),
    );
    assert_eq!(
        verdicts(&shop.serve()),
        [
            "https://example.com/far.patch was not judged: it is fetched from a URL",
            "patches/applied.patch is applied",
            "patches/deep.patch fails: its paths need -p5, and it is tried with -p1, -p0, -p2, -p4",
            "patches/gone.patch is missing",
            "patches/pending.patch is not applied",
            &format!("patches/stale.patch fails: hunk 1 does not fit {CART}"),
            "patches/stale.patch was not judged: its package is not installed",
        ]
    );
}

#[test]
fn a_patch_may_change_what_an_earlier_one_wrote() {
    let listed = json!({"a": "patches/earlier.patch", "b": "patches/applied.patch"});
    let shop = shop_with((FIRST, "^1.7"), json!({"patches-file": "fixes.json"}));
    let list = json!({"patches": {"kettle/module-checkout": listed}});
    shop.write("fixes.json", format!("\u{feff}{list}"));
    let earlier = patch(&format!("a/{CART}"), "false", "null");
    shop.write("patches/earlier.patch", earlier.replace('\n', "\r\n"));
    let expected = ["patches/applied.patch is applied", "patches/earlier.patch is applied"];
    assert_eq!(verdicts(&shop.serve()), expected);
}

#[test]
fn two_hotfixes_may_hold_the_same_fix() {
    let shop = Shop::new();
    let dated = format!("a/{CART}  2024-01-06 20:42:33.000000000 +0000");
    shop.write("m2-hotfixes/a.patch", patch(&dated, "null", "0.0"));
    shop.write("m2-hotfixes/b.patch", patch(&format!("a/{CART}"), "null", "0.0"));
    shop.write("m2-hotfixes/old/c.patch", patch(&format!("a/{CART}"), "1", "2"));
    let expected = ["m2-hotfixes/a.patch is applied", "m2-hotfixes/b.patch is applied"];
    assert_eq!(verdicts(&shop.serve()), expected);
}

#[test]
fn the_second_plugin_has_one_depth_and_no_fuzz() {
    let shop = shop_with((FIRST, "^2.0"), json!({}));
    let listed = json!([
        {"description": "a", "url": "patches/fuzzy.patch"},
        {"description": "b", "url": "patches/rooted.patch"},
        {"description": "c", "url": "patches/deep.patch", "depth": 4},
    ]);
    shop.write("patches.json", json!({"patches": {"kettle/module-checkout": listed}}).to_string());
    let fuzzy = patch("a/Model/Cart.php", "0.0", "1").replace("$quantity", "$count");
    shop.write("patches/fuzzy.patch", fuzzy);
    for name in ["rooted", "deep"] {
        shop.write(&format!("patches/{name}.patch"), patch(&format!("a/{CART}"), "0.0", "1"));
    }
    assert_eq!(
        verdicts(&shop.serve()),
        [
            "patches/deep.patch is not applied",
            &format!("patches/fuzzy.patch fails: hunk 1 does not fit {CART}"),
            "patches/rooted.patch fails: its paths need -p4, and it is tried with -p1",
        ]
    );
}

#[test]
fn vaimos_versions_bundles_tags_and_packages_of_patches_are_read() {
    let patches = json!({
        "_comment": "none",
        "kettle/module-checkout": {
            "a": {"<1.0": "patches/stale.patch", ">=1.0": "patches/applied.patch"},
            "b": "patches/gone.patch#skip",
            "c": {"source": "patches/gone.patch", "skip": true},
        },
        "*": {"d": {"source": "patches/bundle.patch"}},
    });
    let extra = json!({"patches": patches, "patches-search": "patches"});
    let shop = shop_with(("vaimo/composer-patches", "^5"), extra);
    shop.write("patches/bundle.patch", patch("kettle/module-checkout/Model/Cart.php", "0.0", "1"));
    let tagged = patch("Model/Cart.php", "1", "2");
    shop.write("patches/cart/tagged.patch", format!("@package kettle/module-checkout\n\n{tagged}"));
    let own = json!({"patches": {"kettle/module-checkout": {"e": "last.patch"}}});
    shop.write("vendor/lab/fixes/composer.json", json!({"extra": own}).to_string());
    shop.write("vendor/lab/fixes/last.patch", patch("Model/Cart.php", "2", "3"));
    assert_eq!(
        verdicts(&shop.serve()),
        [
            "patches/applied.patch is applied",
            "patches/bundle.patch is not applied",
            "patches/cart/tagged.patch is not applied",
            "patches/stale.patch was not judged: it is not applied, and perhaps not meant for this shop",
            "vendor/lab/fixes/last.patch is not applied",
        ]
    );
}

#[test]
fn answers_about_a_patched_method_say_so() {
    let listed = json!({"kettle/module-checkout": {"a": "patches/applied.patch"}});
    let shop = shop_with((FIRST, "^1.7"), json!({"patches": listed}));
    shop.write("m2-hotfixes/later.patch", patch(&format!("a/{CART}"), "0.0", "1"));
    let server = shop.serve();
    let note = "Patched: Cart::getSubtotal by patches/applied.patch; \
                Cart::getSubtotal by m2-hotfixes/later.patch (not applied here)";
    for (tool, arguments) in [
        ("explain", json!({"name": "Cart::getSubtotal"})),
        ("find_method", json!({"methodName": "Cart::getSubtotal"})),
        ("find_plugin", json!({"targetClass": "Cart::getSubtotal"})),
        ("find_callers", json!({"methodName": "Cart::getSubtotal"})),
        ("read", json!({"path": CART})),
        ("trace_call_chain", json!({"className": "TotalsCalculator", "methodName": "calculate"})),
    ] {
        assert_holds(&server.text(tool, arguments), &[note]);
    }
    let answer = server.json("find_method", json!({"methodName": "Cart::getSubtotal"}));
    assert_eq!(
        answer["patches"][0],
        json!({"source": "patches/applied.patch", "state": "applied", "method": "Cart::getSubtotal", "file": CART, "line": 39})
    );
    let other = server.text("find_method", json!({"methodName": "TotalsCalculator::calculate"}));
    assert!(!other.contains("Patched"), "{other}");
}
