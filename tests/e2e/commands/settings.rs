//! `magesnap.toml`, the environment, and completions.

use serde_json::json;

use crate::support::{Outcome, Shop, assert_holds};

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let shop = Shop::new();
    shop.write("magesnap.toml", "max-chars = 600\nno-vectors = true").run(&["index"]).succeeds();
    let length = |variable: &str, flags: &[&str]| {
        let mut command = shop.command("magesnap");
        command.env("MAGESNAP_MAX_CHARS", variable).args(["query", "grep", "pattern=function"]);
        Outcome::run(command.args(flags)).succeeds().out.trim_end().chars().count()
    };
    assert!(length("", &[]) <= 600);
    assert!((601..=2000).contains(&length("2000", &[])));
    assert!(length("2000", &["--max-chars", "4000"]) > 2000);
    assert_holds(&shop.run(&["stats"]).succeeds().out, &["Model: none"]);
}

#[test]
fn vectors_can_be_asked_for_against_the_file() {
    let shop = Shop::new();
    shop.write("magesnap.toml", "no-vectors = true\nmodel = 'Xenova/all-MiniLM-L6-v2'");
    let index = |variable: &str, flags: &[&str]| {
        let mut command = shop.command("magesnap");
        command.env("MAGESNAP_NO_VECTORS", variable).args(["index", "--model", "no such model"]);
        Outcome::run(command.args(flags))
    };
    index("", &[]).succeeds();
    index("", &["--vectors"]).fails_naming("no such model");
    index("0", &[]).fails_naming("no such model");
}

#[test]
fn a_bad_setting_is_named_with_its_remedy() {
    let shop = Shop::new();
    for (settings, remedy) in [
        ("thread = 2", "unknown key `thread`; did you mean `threads`?"),
        ("max_chars = 900", "did you mean `max-chars`?"),
        ("[server]", "the keys are notes, ignore"),
        ("threads = 'many'", "`threads` cannot be \"many\""),
        ("threads = [1]", "`threads` takes no array"),
        ("max-chars = 3", "500"),
        ("tools = 'some'", "one of all, core"),
        ("poll = 'often'", "true or false"),
        ("model = 'acme/mini'", "pinned by digest"),
        ("model = './app'", "MAGESNAP_MODEL"),
        ("ort-library = 'x.so'", "cannot be set here"),
        ("poll = true\nnotes = [", "magesnap.toml:2 is not valid TOML"),
    ] {
        let outcome = shop.write("magesnap.toml", settings).run(&["index"]).fails_naming(remedy);
        assert_holds(&outcome.err, &["magesnap.toml"]);
    }
    assert!(!shop.snapshot.exists());
}

#[test]
fn team_notes_are_searchable_beside_the_code() {
    let shop = Shop::new();
    shop.write("docs/oolong.md", "# Oolong\nOrders of oolong ship on Mondays.")
        .write(".team/notes/rooibos.md", "Rooibos is taxed as a herb.")
        .write("vendor/kettle/module-catalog/sencha.md", "Sencha needs a cold store.")
        .write("vendor/kettle/module-checkout/matcha.md", "Matcha is not ours to tell of.")
        .write("docs/old/lapsang.md", "Lapsang is no longer sold.")
        .write(
            "magesnap.toml",
            "notes = ['.team/notes', 'vendor/kettle/module-catalog']\nignore = ['docs/old']",
        );
    let server = shop.serve();
    let found = |word| server.column("search", json!({ "query": word }), "path");
    assert_eq!(found("oolong"), ["docs/oolong.md"]);
    assert_eq!(found("rooibos"), [".team/notes/rooibos.md"]);
    assert_eq!(found("sencha"), ["vendor/kettle/module-catalog/sencha.md"]);
    for word in ["matcha", "lapsang"] {
        assert!(!found(word).iter().any(|path| path.contains(word)), "{word}");
    }
}

#[test]
fn the_usual_shells_get_completions() {
    let shop = Shop::empty();
    shop.write("magesnap.toml", "not even TOML");
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_holds(&shop.run(&["completions", shell]).succeeds().out, &["no-vectors"]);
    }
    assert_eq!(shop.run(&["completions", "teashell"]).code, Some(2));
}
