//! Renames and file moves, which must leave the shop as the command does.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use super::editor::Editor;
use crate::support::club::{self, CLUB, tree};
use crate::support::{Shop, assert_holds};

fn editor(shop: &Shop) -> Editor {
    let edits = json!({ "documentChanges": true, "resourceOperations": ["rename"] });
    Editor::start(shop, json!({ "workspace": { "workspaceEdit": edits } }))
}

fn move_file(shop: &Shop, from: &str, to: &str) {
    fs::create_dir_all(shop.root.join(to).parent().unwrap()).unwrap();
    fs::rename(shop.root.join(from), shop.root.join(to)).unwrap();
}

/// Makes the edit, and saves.
fn save(shop: &Shop, editor: &mut Editor, edit: &Value) {
    let plain = edit["changes"].as_object().into_iter().flatten();
    let plain = plain.map(|(uri, edits)| json!({ "textDocument": { "uri": uri }, "edits": edits }));
    for change in plain.chain(edit["documentChanges"].as_array().cloned().unwrap_or_default()) {
        let Some(edits) = change["edits"].as_array() else {
            move_file(shop, &editor.path(&change["oldUri"]), &editor.path(&change["newUri"]));
            continue;
        };
        let path = editor.path(&change["textDocument"]["uri"]);
        editor.open_with(&path, &editor.text(&path));
        let start =
            |it: &&Value| ["line", "character"].map(|key| it["range"]["start"][key].as_u64());
        edits.iter().sorted_by_key(start).rev().for_each(|edit| editor.apply(&path, edit));
        shop.write(&path, editor.text(&path));
    }
}

fn assert_as_after(shop: &Shop, renames: &[[&str; 2]], other: &Shop) {
    for [old, new] in renames {
        other.run(&["rename", old, new, "--write"]).succeeds();
    }
    let files = |shop: &Shop| tree(&shop.root).into_iter().filter(|it| it.1.is_some()).collect();
    club::assert_same(&files(shop), &files(other));
}

#[test]
fn a_rename_counts_unsaved_text_and_moves_the_file() {
    let (shop, other, badge) = (club::shop(), club::shop(), format!("{CLUB}/Block/Badge.php"));
    let (old, new) = ("function shine(", "function shine(?Card $other = null");
    let mut editor = editor(&shop);
    editor.open(&badge);
    editor.edit(&badge, old, new);
    other.edit(&badge, old, new);
    let prepared = editor.ask_at("prepareRename", &badge, "Ca|rd $other");
    assert_eq!(prepared["placeholder"], "Card");

    let mut params = editor.at(&badge, "Ca|rd $other");
    params["newName"] = "Desk".into();
    let refused = editor.begin("textDocument/rename", params.clone());
    assert_holds(&editor.response(refused)["error"].to_string(), &["is taken"]);
    params["newName"] = "Pass".into();
    let edit = editor.ask("textDocument/rename", params);
    editor
        .hear(|it| it["method"] == "window/showMessage" && it.to_string().contains("phpstan.neon"));
    save(&shop, &mut editor, &edit);
    assert_as_after(&shop, &[[r"Teahouse\Club\Model\Card", "Pass"]], &other);
}

#[test]
fn the_names_follow_as_the_editor_moves_files_and_folders() {
    let templates = ["view/frontend/templates/badge.phtml", "view/frontend/templates/pin.phtml"];
    for ([from, to], rename) in [
        (
            ["Model/Card.php", "Cards/Pass.php"],
            [r"Teahouse\Club\Model\Card", r"Teahouse\Club\Cards\Pass"],
        ),
        (["Model", "Cards"], [r"Teahouse\Club\Model", "Cards"]),
        (templates, ["Teahouse_Club::badge.phtml", "pin.phtml"]),
    ] {
        let (shop, [from, to]) = (club::shop(), [from, to].map(|it| format!("{CLUB}/{it}")));
        let mut editor = editor(&shop);
        let files = json!([{ "oldUri": editor.uri(&from), "newUri": editor.uri(&to) }]);
        let edit = editor.ask("workspace/willRenameFiles", json!({ "files": files }));
        save(&shop, &mut editor, &edit);
        move_file(&shop, &from, &to);
        assert_as_after(&shop, &[rename], &club::shop());
    }
}
