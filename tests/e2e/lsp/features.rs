//! A transcript of each feature.

use itertools::Itertools;
use serde_json::{Value, json};

use super::editor::Editor;
use super::gifts::*;

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn word(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Runs `session` on the shop of gifts, and compares the lines that it writes with those on record.
fn transcript(name: &str, session: impl FnOnce(&mut Editor, &mut Vec<String>)) {
    let (shop, mut lines) = (gifts(), Vec::new());
    let mut editor = Editor::start(&shop, json!({ "textDocument": { "codeLens": {} } }));
    session(&mut editor, &mut lines);
    let text = lines.join("\n").replace(&editor.uri(""), "");
    insta::with_settings!(
        { snapshot_path => "transcripts", prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(name, text) }
    );
}

#[test]
fn navigation() {
    transcript("navigation", |editor, out| {
        for (method, path, piece) in [
            ("definition", DI, r#"type="Lab\Gift\Model\Wr|apper"#),
            ("definition", DI, ">fancy|Wrapper"),
            ("definition", DI, r#"name="pap|ers"#),
            ("definition", EVENTS, "gift_|wrapped"),
            ("definition", EVENTS, "urn:mag|ento"),
            ("definition", WRAPPER, "gift/wrap/|price"),
            ("definition", WRAPPER, r"Api\Wrapper|Interface"),
            ("definition", PLUGIN, "after|Wrap"),
            ("definition", LAYOUT, "::gift|.phtml"),
            ("definition", LAYOUT, "loyalty|.hint"),
            ("definition", TEMPLATE, "Wrap| it"),
            ("definition", SCRIPT, "js/quan|tity"),
            ("definition", SCHEMA, "gift: Gi|ft"),
            ("implementation", DI, r"Api\Wrapper|Interface"),
            ("implementation", "app/code/Lab/Gift/etc/webapi.xml", r#"method="wr|ap"#),
            ("implementation", WRAPPER, "gift_|wrapped"),
            ("implementation", LAYOUT, "::gift|.phtml"),
            ("references", WRAPPER, "class Wr|apper"),
            ("references", WRAPPER, "function wr|ap"),
            ("references", LAYOUT, "gift/wrap/|price"),
            ("references", DICTIONARY, "Wrap| it"),
        ] {
            out.push(format!("{method} {piece}"));
            out.extend(editor.places(method, path, piece).iter().map(|it| format!("    {it}")));
        }
        out.push("highlights".to_owned());
        for it in each(&editor.ask_at("documentHighlight", DI, ">fancy|Wrapper")) {
            out.push(format!(
                "    {} {}",
                it["kind"],
                editor.shown(&json!(editor.uri(DI)), &it["range"])
            ));
        }
    });
}

#[test]
fn hover() {
    transcript("hover", |editor, out| {
        for (path, piece) in [
            (WRAPPER, "function wr|ap"),
            (DI, r"Api\Wrapper|Interface"),
            (WRAPPER, "gift/wrap/|price"),
            (EVENTS, "gift_|wrapped"),
            (TEMPLATE, "Wrap| it"),
            (LAYOUT, "::gift|.phtml"),
            (WRAPPER, "function pri|ce"),
        ] {
            let hover = editor.ask_at("hover", path, piece);
            out.push(format!("=== {piece}\n{}", word(&hover["contents"]["value"])));
        }
    });
}

#[test]
fn completion_in_half_typed_text() {
    transcript("completion", |editor, out| {
        for (path, before, typed) in [
            (DI, "<virtualType", r#"<preference for="Lab\Gift\Mo"#),
            (DI, "<virtualType", r#"<type name="fancyWr"#),
            (DI, "<argument name", r#"<argument name=""#),
            (DI, "<plugin name", r#"<plugin name=""#),
            (DI, "<virtualType", r#"<!-- <type name="Lab"#),
            (EVENTS, "<event ", r#"<event name="gift"#),
            (EVENTS, "<event ", "<"),
            (EVENTS, "</event>", "<obs"),
            (EVENTS, "</event>", r#"<observer instance="A" "#),
            (EVENTS, "</event>", r#"<observer disabled=""#),
            (LAYOUT, "<block ", r#"<block template="Lab_"#),
            (LAYOUT, "<block ", r#"<referenceBlock name="gift"#),
            (WRAPPER, "return $this->price", "$this->config->getValue('gift/"),
            (WRAPPER, "return $this->price", "$this->pri"),
            (PLUGIN, "public function", "public function aroundPr"),
            (PLUGIN, "public function", "public function beforeW"),
            (PLUGIN, "public function", "public function afterW"),
            (SCRIPT, "'Kettle", "'Lab_Gift/"),
        ] {
            editor.edit(path, before, &format!("{typed}\n{before}"));
            // Both before and after the server has read the broken file.
            let early = editor.ask_at("completion", path, &format!("{typed}|\n"));
            editor.rules(path);
            let list = editor.ask_at("completion", path, &format!("{typed}|\n"));
            assert_eq!(early, list, "{typed}");
            let uri = json!(editor.uri(path));
            out.push(typed.to_owned());
            for edit in each(&list["items"]).map(|it| &it["textEdit"]) {
                out.push(format!(
                    "    {} => {}",
                    editor.shown(&uri, &edit["range"]),
                    word(&edit["newText"])
                ));
            }
            editor.close(path);
        }
    });
}

#[test]
fn quick_fixes_mend_what_they_are_for() {
    transcript("fixes", |editor, out| {
        for (path, old, new) in [
            (DI, r"Plugin\Log", r"Plugin\Logg"),
            (EVENTS, r"Observer\Count", r"Observer\SendPostcard"),
            (LAYOUT, "card.phtml", "ribbons/bow.phtml"),
            (LAYOUT, "card.phtml", "card.phtml"),
            (
                "app/code/Lab/Gift/Observer/Count.php",
                r"Count implements \Magento\Framework\Event\ObserverInterface",
                "Count",
            ),
        ] {
            editor.edit(path, old, new);
            let (path, new) = if path.ends_with(".php") {
                (EVENTS, old.split(' ').next().unwrap())
            } else {
                (path, new)
            };
            editor.open(path);
            out.push(format!("=== {new}: {:?}", editor.rules(path)));
            let actions = editor.ask_at("codeAction", path, &format!("|{new}"));
            out.extend(each(&actions).map(|it| word(&it["title"]).to_owned()));
            let (edit, mut touched) = (&actions[0]["edit"], vec![path.to_owned()]);
            for (uri, edits) in edit["changes"].as_object().into_iter().flatten() {
                touched.push(editor.path(&json!(uri)));
                editor.apply(&touched[1], &edits[0]);
            }
            if let [created, filled] = &each(&edit["documentChanges"]).collect_vec()[..] {
                touched.push(editor.path(&created["uri"]));
                editor.open_with(&touched[1], word(&filled["edits"][0]["newText"]));
                out.push(format!("--- {}\n{}", touched[1], editor.text(&touched[1])));
            }
            editor.open(path);
            assert_eq!(editor.rules(path), [""; 0], "{actions:#}");
            touched.iter().for_each(|path| editor.close(path));
        }
    });
}

#[test]
fn lenses_and_hints() {
    transcript("lenses", |editor, out| {
        let copy = "app/design/frontend/Teahouse/green/Lab_Gift/templates/gift.phtml";
        for path in
            [WRAPPER, "app/code/Lab/Gift/Api/WrapperInterface.php", TEMPLATE, copy, DI, LAYOUT]
        {
            let uri = json!(editor.uri(path));
            for lens in each(&editor.ask("textDocument/codeLens", editor.document(path))) {
                editor.heard.clear();
                editor.ask("workspace/executeCommand", lens["command"].clone());
                let opened = &editor.hear(|it| it["method"] == "window/showDocument")["params"];
                let (title, target) =
                    (&lens["command"]["title"], editor.shown(&opened["uri"], &opened["selection"]));
                out.push(format!("{}: {title} opens {target}", editor.shown(&uri, &lens["range"])));
            }
            let mut all = editor.at_byte(path, editor.text(path).len());
            all["range"]["start"] = json!({ "line": 0, "character": 0 });
            for hint in each(&editor.ask("textDocument/inlayHint", all)) {
                let start = json!({ "line": hint["position"]["line"], "character": 0 });
                let before =
                    editor.shown(&uri, &json!({ "start": start, "end": hint["position"] }));
                out.push(format!("{before} «{}»", word(&hint["label"])));
            }
        }
    });
}

#[test]
fn symbols() {
    transcript("symbols", |editor, out| {
        let in_file =
            [DI, LAYOUT, SCHEMA].map(|it| ("textDocument/documentSymbol", editor.document(it)));
        let anywhere = ["gift_wr", "fancyW", "wrap/price", "gift.ph"]
            .map(|it| ("workspace/symbol", json!({ "query": it })));
        for (method, params) in in_file.into_iter().chain(anywhere) {
            out.push(params.to_string());
            for it in each(&editor.ask(method, params)) {
                let place = editor.shown(&it["location"]["uri"], &it["location"]["range"]);
                out.push(format!(
                    "    {} {} at {}",
                    it["kind"],
                    word(&it["name"]),
                    place.split(' ').next().unwrap()
                ));
            }
        }
    });
}

#[test]
fn call_hierarchy() {
    transcript("calls", |editor, out| {
        for (path, piece) in [
            (WRAPPER, "function wr|ap"),
            (WRAPPER, "gift_|wrapped"),
            ("app/code/Lab/Gift/Observer/Count.php", "exec|ute"),
            ("app/code/Lab/Gift/Model/Counter.php", "ser|ve"),
            (PLUGIN, "after|Wrap"),
        ] {
            let item = editor.ask_at("prepareCallHierarchy", path, piece)[0].take();
            out.push(word(&item["name"]).to_owned());
            for (method, side) in [("incomingCalls", "from"), ("outgoingCalls", "to")] {
                for call in
                    each(&editor.ask(&format!("callHierarchy/{method}"), json!({ "item": item })))
                {
                    let caller = if side == "from" { &call[side] } else { &item };
                    let site = editor.shown(&caller["uri"], &call["fromRanges"][0]);
                    out.push(format!("    {side} {} at {site}", word(&call[side]["name"])));
                }
            }
        }
    });
}
