//! Any text is indexed, and an answer says why a file is not.

use serde_json::json;

use crate::support::{Shop, assert_holds};

const MODULE: &str = "app/code/Acme/Loyalty";

#[test]
fn text_of_any_kind_is_searched_and_read() {
    let paths = [
        ".github/workflows/ci.yml",
        "Makefile",
        "m2-hotfixes/fix.patch",
        "pub/.htaccess",
        "varnish/default.vcl",
    ];
    let shop = Shop::new();
    for path in paths {
        shop.write(path, "one\r\npurge the zeppelin\r\n");
    }
    let server = shop.serve();
    assert_eq!(
        server.column("grep", json!({"pattern": "zeppelin", "include": "*"}), "file"),
        paths
    );
    assert_eq!(
        server.column("grep", json!({"pattern": "zeppelin", "path": "varnish"}), "line"),
        ["2"]
    );
    assert_eq!(server.column("grep", json!({"pattern": "zeppelin"}), "file"), paths);
    let with_php = server.json("grep", json!({"pattern": "zeppelin|getSubtotal"}));
    assert_holds(
        with_php["searched"].as_str().unwrap(),
        &["*.php files", "include=* adds", "1 vcl"],
    );
    let mut hits = server.column("search", json!({"query": "zeppelin"}), "path");
    hits.sort();
    assert_eq!(hits, paths);
    assert_holds(&server.text("read", json!({"path": "default.vcl"})), &["2\tpurge the zeppelin"]);
}

#[test]
fn what_is_left_out_is_no_fault_and_has_a_reason() {
    let bundle = "var a='zeppelin';".repeat(2000);
    let data = "zeppelin\n".repeat(20_000);
    let files = [
        (format!("{MODULE}/.github/ci.yml"), "zeppelin", "hidden"),
        ("web/yarn.lock".to_owned(), "zeppelin", "a lock file"),
        ("web/package-lock.json".to_owned(), "zeppelin", "a lock file"),
        (format!("{MODULE}/view/frontend/web/js/app.js.map"), "zeppelin", "a source map"),
        (format!("{MODULE}/view/frontend/web/js/app.js"), &bundle, "minified or bundled"),
        (format!("{MODULE}/view/frontend/web/logo.svg"), "zeppelin", "images"),
        (format!("{MODULE}/GeoIP"), "zeppelin\0", "binary"),
        ("vendor/acme/maps/cities.json".to_owned(), &data, "128 KiB"),
        ("vendor/acme/maps/LICENSE".to_owned(), "zeppelin", "prose of a dependency"),
    ];
    let shop = Shop::new();
    for (path, content, _) in &files {
        shop.write(path, content);
    }
    let server = shop.serve();
    for (path, _, reason) in &files {
        assert_holds(&server.error("read", json!({ "path": path })), &[reason]);
        assert_holds(&server.error("grep", json!({"pattern": "z", "path": path})), &[reason]);
        assert_holds(&server.text("list_files", json!({ "path": path })), &["skipped", reason]);
    }
    let grep = |include| json!({"pattern": "zeppelin", "include": include});
    let all = server.text("grep", grep("*"));
    assert!(all.starts_with("No match") && all.contains("left out"), "{all}");
    assert_holds(&server.error("grep", grep("*.map")), &["Nothing was searched", "a source map"]);
    assert!(!server.text("stats", json!({})).contains(MODULE));
}
