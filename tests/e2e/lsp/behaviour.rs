//! How the server starts, follows the shop, and takes what editors really send.

use std::fs;

use serde_json::{Value, json};

use super::editor::Editor;
use super::gifts::*;
use crate::support::running::eventually;
use crate::support::{Shop, manifest};

const TO_WRAPPER: &str = r#"type="Lab\Gift\Model\Wr|apper"#;
const WRAPPER_AT: [&str; 1] = ["Model/Wrapper.php:5 Wrapper"];
const NONE: [&str; 0] = [];

fn unconfigured(shop: &Shop) -> Editor {
    let mut command = shop.command("magesnap");
    Editor::spawn(command.env_remove("MAGENTO_ROOT").env_remove("MAGESNAP_SNAPSHOT"), &shop.root)
}

#[test]
fn finds_the_shop_from_a_folder_in_it_and_indexes_it_with_progress() {
    let shop = gifts();
    let mut editor = unconfigured(&shop);
    editor.initialize(
        &shop.root.join("app/code/Lab"),
        json!({ "window": { "workDoneProgress": true } }),
    );
    assert_eq!(editor.places("definition", DI, TO_WRAPPER), WRAPPER_AT);
    for kind in ["begin", "end"] {
        editor.hear(|it| it["method"] == "$/progress" && it["params"]["value"]["kind"] == kind);
    }
    assert!(shop.root.join(".magesnap/snapshot/manifest.json").is_file());
    editor.ask("shutdown", Value::Null);
    assert_eq!(editor.exit_code(), Some(0));
}

#[test]
fn a_folder_without_a_shop_is_named_and_left_alone() {
    let shop = Shop::empty();
    shop.write("a.xml", "<a/>");
    let mut editor = unconfigured(&shop);
    editor.initialize(&shop.root, json!({}));
    editor.hear(|it| {
        it["params"]["message"].as_str().is_some_and(|it| it.contains("no Magento shop"))
    });
    assert_eq!(editor.ask_at("hover", "a.xml", "<|a"), Value::Null);
    assert_eq!(fs::read_dir(&shop.root).unwrap().count(), 1);
}

#[test]
fn an_edit_breaks_another_open_file_and_never_reaches_the_disk() {
    let shop = gifts();
    let mut editor = Editor::start(&shop, json!({}));
    editor.open(DI);
    assert_eq!(editor.rules(DI), NONE);
    let saved = (manifest(&shop.snapshot), editor.text(PLUGIN));

    editor.edit(PLUGIN, "class Log", "class Journal");
    let found = editor.diagnostics_when(DI, |all| !all.is_empty());
    assert_eq!(
        editor.shown(&json!(editor.uri(DI)), &found[0]["range"]),
        r"etc/di.xml:6 Lab\Gift\Plugin\Log"
    );

    editor.heard.clear();
    editor.close(PLUGIN);
    editor.diagnostics_when(PLUGIN, <[_]>::is_empty);
    editor.diagnostics_when(DI, <[_]>::is_empty);
    assert_eq!((manifest(&shop.snapshot), editor.text(PLUGIN)), saved);
}

#[test]
fn a_half_typed_file_blames_no_other() {
    let shop = gifts();
    let mut editor = Editor::start(&shop, json!({}));
    editor.edit(DI, "<virtualType", "<type name=\"\n<virtualType");
    editor.edit(WRAPPER, "public function wrap", "public function (\npublic function wrap");
    assert_eq!(editor.rules(DI), ["invalid-xml"]);
    assert_eq!(editor.rules(WRAPPER), ["php-syntax"]);
    for path in
        [EVENTS, PLUGIN, "app/code/Lab/Gift/Model/Counter.php", "app/code/Lab/Gift/etc/webapi.xml"]
    {
        editor.open(path);
        assert_eq!(editor.rules(path), NONE, "{path}");
    }
    editor.edit(PLUGIN, "afterWrap", "afterPri");
    assert_eq!(editor.ask_at("completion", PLUGIN, "afterPri|")["items"][0]["label"], "afterPrice");
}

#[test]
fn the_baseline_and_ignore_comments_hold() {
    let shop = gifts();
    shop.edit(DI, r"Plugin\Log", r"Plugin\Gone");
    let mut editor = Editor::start(&shop, json!({}));
    editor.open(DI);
    assert_eq!(editor.rules(DI), ["missing-class"]);
    shop.run(&["check", "--write-baseline"]).succeeds();
    editor.diagnostics_when(DI, <[_]>::is_empty);

    editor.edit(DI, r"Plugin\Guard", r"Plugin\Lost");
    assert_eq!(editor.rules(DI), ["missing-class"]);
    editor.edit(
        DI,
        "<plugin name=\"guard",
        "<!-- magesnap-ignore missing-class -->\n<plugin name=\"guard",
    );
    assert_eq!(editor.rules(DI), NONE);
}

#[test]
fn two_servers_share_one_watch() {
    let shop = gifts();
    let mut editors = [(); 2].map(|()| Editor::start(&shop, json!({})));
    editors
        .iter_mut()
        .for_each(|it| assert_eq!(it.places("definition", DI, TO_WRAPPER), WRAPPER_AT));
    shop.edit(WRAPPER, "class Wrapper", "\nclass Wrapper");
    for editor in &mut editors {
        eventually(|| {
            editor.ask_at("definition", DI, TO_WRAPPER)[0]["range"]["start"]["line"] == 5
        });
    }
}

#[test]
fn positions_hold_in_each_encoding_with_crlf_and_a_byte_order_mark() {
    let shop = gifts();
    let line = r#"<config><!-- 🎁é --><type name="Lab\Gift\Model\Wrapper"/>"#;
    let text = format!("{line}\r\n<type name=\"Lab\\Gift\\Model\\Wrapper\"/></config>\r\n");
    shop.write(DI, format!("\u{feff}{text}"));
    for (encoding, mark, column) in
        [("utf-16", "", 32), ("utf-8", "", 35), ("utf-16", "\u{feff}", 33)]
    {
        let mut editor =
            Editor::start(&shop, json!({ "general": { "positionEncodings": [encoding] } }));
        editor.open_with(DI, &format!("{mark}{text}"));
        let mut at = editor.document(DI);
        at["position"] = json!({ "line": 0, "character": column });
        let found = editor.ask("textDocument/documentHighlight", at);
        let starts = [0, 1].map(|number| found[number]["range"]["start"]["character"].as_u64());
        assert_eq!(starts, [Some(column), Some(12)], "{encoding} {mark:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_file_is_known_by_any_uri_and_one_outside_is_passed_over() {
    let shop = gifts();
    let (module, real) = (shop.root.join("app/code/Lab/Gift"), shop.beside("gift é#1"));
    fs::rename(&module, &real).unwrap();
    std::os::unix::fs::symlink(&real, &module).unwrap();
    let mut editor = Editor::start(&shop, json!({}));
    editor.open_with(
        "../gift%20%C3%a9%231/etc/di.xml",
        &editor.text(DI).replace(r"Plugin\Log", r"Plugin\Gone"),
    );
    assert_eq!(editor.rules("../gift%20%C3%a9%231/etc/di.xml"), ["missing-class"]);

    editor.open_with("../other/etc/di.xml", &editor.text(DI));
    assert_eq!(editor.places("definition", "../other/etc/di.xml", TO_WRAPPER), NONE);
    let mut untitled = editor.at(DI, TO_WRAPPER);
    untitled["textDocument"]["uri"] = json!("untitled:1");
    assert_eq!(editor.ask("textDocument/hover", untitled), Value::Null);
}

#[test]
fn a_bad_message_costs_only_itself() {
    let shop = gifts();
    let mut editor = Editor::spawn(&mut shop.command("magesnap"), &shop.root);
    let code = |editor: &mut Editor, method: &str, params| {
        let id = editor.begin(method, params);
        editor.response(id)["error"]["code"].as_i64()
    };
    assert_eq!(code(&mut editor, "textDocument/hover", json!({})), Some(-32002));
    editor.initialize(&shop.root, json!({ "general": 7 }));
    editor.send("{ not JSON");
    editor.write("no header\r\n\r\n{}");
    editor.send(json!({ "id": 900, "method": 5 }));
    assert_eq!(editor.response(900)["error"]["code"], -32600);
    editor.notify("textDocument/didOpen", json!({ "textDocument": { "uri": editor.uri(DI) } }));
    assert_eq!(code(&mut editor, "textDocument/hover", json!([1])), Some(-32602));
    assert_eq!(code(&mut editor, "textDocument/sing", json!({})), Some(-32601));
    assert_eq!(editor.places("definition", DI, TO_WRAPPER), WRAPPER_AT);
    assert_eq!(editor.exit_code(), Some(1));
}

#[test]
fn a_request_that_waits_can_be_cancelled() {
    let shop = gifts();
    // With the lock of another watch that never builds, no snapshot comes.
    let lock = magesnap_format::Store::lock_file(&shop.snapshot, ".watch").unwrap();
    lock.lock().unwrap();
    let mut editor = Editor::start(&shop, json!({}));
    let id = editor.begin("textDocument/definition", editor.at(DI, TO_WRAPPER));
    editor.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(editor.response(id)["error"]["code"], -32800);
    drop(lock);
    assert_eq!(editor.places("definition", DI, TO_WRAPPER), WRAPPER_AT);
}

#[test]
fn an_editor_without_lenses_gets_them_as_hints() {
    let shop = gifts();
    let mut editor = Editor::start(&shop, json!({}));
    let hints = editor.ask_at("inlayHint", WRAPPER, "wrap(string $paper): int|");
    assert_eq!(hints[0]["label"], "2 plugins");
}
