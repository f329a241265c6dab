//! `magesnap lsp --rector`.

use serde_json::{Value, json};

use super::{DI, HEADER, MODULE, read, shop};
use crate::lsp::editor::Editor;
use crate::support::{Shop, assert_holds};

fn start(shop: &Shop) -> Editor {
    let mut editor = Editor::spawn_with(&mut shop.command("magesnap"), &shop.root, &["--rector"]);
    editor.initialize(&shop.root, json!({}));
    editor
}

/// Waits for `count` diagnostics of Rector, and gives their messages.
fn messages(editor: &mut Editor, path: &str, count: usize) -> Vec<String> {
    let of_rector = |all: &[Value]| {
        let own = all.iter().filter(|it| it["source"] == "rector");
        Vec::from_iter(own.map(|it| it["message"].as_str().unwrap().to_owned()))
    };
    of_rector(&editor.diagnostics_when(path, |all| of_rector(all).len() == count))
}

fn apply(editor: &mut Editor, path: &str, piece: &str, title: &str) {
    let actions = editor.ask_at("codeAction", path, piece);
    let action = actions.as_array().unwrap().iter().find(|it| it["title"] == title).expect(title);
    for (uri, edits) in action["edit"]["changes"].as_object().unwrap() {
        let (path, mut edits) = (editor.path(&json!(uri)), edits.as_array().unwrap().clone());
        edits.sort_by_key(|it| it["range"]["start"]["line"].as_u64());
        edits.iter().rev().for_each(|edit| editor.apply(&path, edit));
    }
}

#[test]
#[ignore = "needs PHP"]
fn each_hunk_of_unsaved_text_has_a_fix() {
    let shop = shop("");
    let (mut editor, saved) = (start(&shop), read(&shop, HEADER));
    let method = "    public function name(): string\n    {\n        return 'Lab\\Kit\\Model\\Header';\n    }\n";
    let two_hunks = saved.replace("value;\n    }\n", &format!("value;\n    }}\n\n{method}"));
    editor.open_with(HEADER, &two_hunks);
    assert_holds(&messages(&mut editor, HEADER, 2).concat(), &["private string $value", "::class"]);

    apply(&mut editor, HEADER, "return '|Lab", "Apply this change of Rector");
    assert_holds(&editor.text(HEADER), &["$option", "Header::class"]);
    assert_eq!(editor.text(DI), read(&shop, DI));
    messages(&mut editor, HEADER, 1);

    editor.close(HEADER);
    editor.open_with(HEADER, &two_hunks);
    messages(&mut editor, HEADER, 2);
    apply(&mut editor, HEADER, "return '|Lab", "Apply all of Rector's changes in this file");
    assert_holds(&editor.text(HEADER), &["private string $value =", "Header::class"]);
    assert_eq!(editor.text(DI), read(&shop, DI).replace(r#""option""#, r#""value""#));
    assert_eq!(read(&shop, HEADER), saved);
}

#[test]
#[ignore = "needs PHP"]
fn reflection_and_the_skipped_paths_apply_to_unsaved_text() {
    let shop = shop("--- Lab_Kit/Model/Box.php\nclass Draft {}");
    shop.edit("rector.php", "// More", &format!("$config->skip([__DIR__ . '/{HEADER}']);"));
    let (mut editor, path) = (start(&shop), format!("{MODULE}/Model/Box.php"));
    editor.edit(HEADER, "SAMEORIGIN", "ELSEWHERE");
    let user = format!("{MODULE}/Model/User.php");
    editor.edit(&path, "Draft", "Box");
    let body = "function name() { return 'Lab\\Kit\\Model\\Box'; }";
    shop.write(&user, format!("<?php\nnamespace Lab\\Kit\\Model;\nclass User {{ {body} }}\n"));
    editor.open(&user);
    assert_holds(&messages(&mut editor, &user, 1)[0], &["Box::class"]);
    assert_eq!(editor.ask_at("codeAction", HEADER, "string |$option"), json!([]));
}

#[test]
#[ignore = "needs PHP"]
fn a_change_that_is_held_back_has_no_fix() {
    let shop = shop("");
    shop.write("vendor/kettle/module-shipping/etc/frontend/di.xml", read(&shop, DI));
    let mut editor = start(&shop);
    editor.open(HEADER);
    assert_holds(&messages(&mut editor, HEADER, 1)[0], &["held back", "a dependency gives"]);
    assert_eq!(editor.ask_at("codeAction", HEADER, "private |string"), json!([]));
}
