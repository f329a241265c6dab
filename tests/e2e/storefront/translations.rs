//! Phrases, dictionaries and `find_translation`.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::sketch::draw;
use crate::support::{Server, Shop, assert_holds, fixture};

fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| {
        let shop = Shop::new();
        draw(&shop, include_str!("translations.txt"));
        let german = "\u{feff}Stir,Rühren\nSteep,Ziehen\r\n\r\n\"Sorry, \"\"%1\"\" is out of stock.\", \"Leider ist „%1“ ausverkauft.\"\n\
                      The kettle has run dry.,Der Kessel ist leer.";
        shop.write("app/code/Lab/One/i18n/de_DE.csv", german);
        let utf16 = "\u{feff}Stir,Roeren".encode_utf16().flat_map(u16::to_le_bytes);
        shop.write("app/code/Lab/One/i18n/nl_NL.csv", Vec::from_iter(utf16));
        shop.write("app/code/Lab/One/i18n/it_IT.csv", "\"Stir\";\"Mescolare\"\n");
        shop.write("app/code/Lab/One/i18n/es_ES.csv", "Wait,Esperar\rStir,Remover\r");
        shop.serve()
    });
    &SERVER
}

fn phrases(text: &str) -> Vec<String> {
    let mut phrases = server().column("find_translation", json!({"phrase": text}), "phrase");
    phrases.dedup();
    phrases
}

#[test]
fn every_kind_of_file_emits_phrases() {
    let kinds = server().column("find_translation", json!({"phrase": "Steep"}), "kind");
    let bindings = ["binding"; 4];
    assert_eq!(kinds, [&["xml", "email", "xml", "script", "script"][..], &bindings].concat());
}

#[test]
fn text_as_it_is_seen_leads_to_its_phrase() {
    let stock = r#"Sorry, "%1" is out of stock."#;
    let cases = [
        ("Sorry, &quot;Sencha 100 g&quot; is out of stock.", stock),
        ("Leider ist „Sencha“ ausverkauft.", stock),
        (
            "[2030-01-01] main.CRITICAL: Sorry, \"Sencha\" is out of stock. {\"exception\": 1}",
            stock,
        ),
        ("is out of sto", stock),
        ("Sorry, Sencha is out of", stock),
        ("ZIEHEN", "Steep"),
        ("Der Kessel ist leer.", "The kettle has run dry."),
        ("Boiling 2 litres of water", "Boiling %litres litres of water"),
        ("Read the brewing guide first.", r#"Read the <a href="%1">brewing guide</a> first."#),
        ("It’s ready, pour now", "It's ready, pour now"),
        ("The fuse of socket 4 has blown", "The fuse of socket %d has blown"),
    ];
    for (seen, phrase) in cases {
        assert_eq!(phrases(seen), [phrase], "{seen}");
    }
    let nested = phrases("The brew was stopped: The kettle has run dry.");
    assert_eq!(nested, ["The kettle has run dry.", "The brew was stopped: %1"]);
}

#[test]
fn dictionaries_win_in_the_order_in_which_magento_loads_them() {
    let translation = |phrase: &str, theme: &str| -> Value {
        let arguments = json!({"phrase": phrase, "locale": "fr-fr", "theme": theme});
        server().json("find_translation", arguments)["phrases"][0]["translations"][0].take()
    };
    let winners = [
        ("a", "module one"),
        ("b", "module two"),
        ("c", "pack"),
        ("d", "parent theme"),
        ("e", "theme"),
        ("f", "f"),
        ("g", "inherited pack"),
    ];
    for (phrase, text) in winners {
        assert_eq!(translation(phrase, "Teahouse/green")["text"], text);
    }
    assert_eq!(translation("e", "Kettle/base")["text"], "parent theme");
    assert_eq!(translation("b", "Kettle/base")["depends_on_page"], true);
}

#[test]
fn text_that_is_no_phrase_is_found_where_it_is_written() {
    let text = server().text("find_translation", json!({"phrase": "Mind the steam"}));
    assert_holds(&text, &["not marked for translation", "templates/note.phtml:3"]);
}

#[test]
fn an_answer_tells_what_takes_no_effect() {
    let text = fixture().text("find_translation", json!({"phrase": "Gesamtsumme"}));
    assert_holds(
        &text,
        &["\"Grand Total\" (as translated for de_DE", "green/", "(overridden by the theme)"],
    );
    let text = fixture()
        .text("find_translation", json!({"phrase": "Your cart is empty.", "locale": "de_DE"}));
    assert_holds(&text, &["de_DE: no dictionary translates it", "OrderManagement::place: thrown"]);
    let text =
        fixture().text("find_translation", json!({"phrase": "Gesamtsumme", "locale": "fr_FR"}));
    assert_holds(&text, &["No phrase", "fr_FR"]);
    let error = fixture().error("find_translation", json!({"phrase": "Tea", "locale": "German"}));
    assert_holds(&error, &["de_DE"]);
}

#[test]
fn a_row_that_php_misreads_is_not_in_effect_and_names_its_cause() {
    let report = server().shop.run(&["check"]).out;
    let causes = [
        ("de_DE", "byte order mark"),
        ("nl_NL", "UTF-16"),
        ("it_IT", "only a comma"),
        ("es_ES", "carriage return"),
    ];
    for (locale, cause) in causes {
        let text = server().text("find_translation", json!({"phrase": "Stir", "locale": locale}));
        assert_holds(&text, &["no dictionary translates it", "not in effect", cause]);
        assert_holds(&report, &[cause]);
    }
    let text = server().text("find_translation", json!({"phrase": "Steep", "locale": "de_DE"}));
    assert_holds(&text, &["de_DE: \"Ziehen\" (module)"]);
}

#[test]
fn the_browser_gets_only_the_phrases_that_magento_collects() {
    let cases = [
        ("Only in a template", false),
        ("Under another name", false),
        ("With a second argument", false),
        ("Outside the template folder", false),
        ("Listed in a comment", true),
        ("Added by PHP", true),
        ("It's ready, pour now", true),
    ];
    for (phrase, is_collected) in cases {
        let text = server().text("find_translation", json!({"phrase": phrase}));
        assert!(text.starts_with(&format!("\"{phrase}\"")), "{text}");
        assert_eq!(!text.contains("js-translation.json"), is_collected, "{text}");
    }
}
