//! What a change broke, and an extension outside its shop.

use std::fs;
use std::process::Command;

use magesnap_tests::Client;
use serde_json::{Value, json};

use crate::support::sketch::draw;
use crate::support::{Outcome, Shop, assert_holds, config};

const LID: &str = "app/code/Lab/One/Lid.php";
const FOREIGN: &str = "vendor/kettle/module-shipping/etc/frontend/di.xml";

fn git(shop: &Shop, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.current_dir(shop.beside("")).args(["-c", "user.name=a", "-c", "user.email=a@example.com"]);
    Outcome::run(git.args(arguments)).succeeds();
}

/// It lies in a folder of its repository, has an old fault, and a dependency needs its class.
fn committed_shop() -> Shop {
    let shop = Shop::new();
    let sketch = r#"
--- Lab_One/Lid.php
class Lid extends \Kettle\Checkout\Model\Cart {}
--- Lab_One/Heir.php
class Heir extends Gone {}"#;
    let preference = r#"<preference for="Kettle\Checkout\Model\Cart" type="Lab\One\Lid"/>"#;
    draw(&shop, sketch).write(FOREIGN, config(preference));
    git(&shop, &["init"]);
    git(&shop, &["add", "shop/app"]);
    git(&shop, &["commit", "--no-gpg-sign", "-m", "Start"]);
    shop
}

/// Each result as `rule file`.
fn places(report: &str) -> Vec<String> {
    let report: Value = serde_json::from_str(report).unwrap_or_else(|_| panic!("{report}"));
    let place = |it: &Value| ["rule", "file"].map(|field| it[field].as_str().unwrap()).join(" ");
    report["results"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn since_reports_what_a_change_broke_anywhere_and_nothing_older() {
    let shop = committed_shop();
    let since = || places(&shop.run(&["check", "--since", "HEAD", "--json"]).out);
    shop.edit("app/code/Lab/One/Heir.php", "class", "\n\nclass");
    assert_holds(
        &shop.run(&["check", "--since", "HEAD"]).succeeds().out,
        &["No findings since HEAD"],
    );

    draw(shop.remove(LID), "--- Lab_One/Untracked.php\nclass Untracked extends Gone {}");
    let mut found = since();
    found.sort();
    let expected =
        ["missing-ancestor app/code/Lab/One/Untracked.php", &format!("missing-class {FOREIGN}")];
    assert_eq!(found, expected);
    assert_eq!(shop.run(&["check", "--since", "HEAD"]).code, Some(1));
    git(&shop, &["branch", "fix/#12+größe"]);
    assert_holds(&shop.run(&["check", "--since", "fix/#12+größe"]).out, &["2 errors since"]);
    shop.run(&["check", "--since", "nowhere"]).fails_naming("no such commit");
    shop.run(&["check", "--since", "HEAD..HEAD"]).fails_naming("one commit");
}

#[test]
fn validate_config_leads_with_what_the_working_tree_broke() {
    let shop = committed_shop();
    shop.remove(LID).index();
    let mut client =
        Client::connect(shop.command("magesnap").args(["mcp", "--no-vectors"])).unwrap();
    let mut ask = |arguments| client.call("magento_validate_config", arguments).unwrap().text;
    let parts = ["1 error since HEAD", "New:", FOREIGN, "Older:", "Heir.php"];
    assert_holds(&ask(json!({})), &parts);
    let only_new = ask(json!({ "since": "HEAD", "format": "json" }));
    assert_eq!(places(&only_new), [format!("missing-class {FOREIGN}")]);
    drop(client);
    let refusal = shop.serve_with(&[]).error("validate_config", json!({ "since": "HEAD" }));
    assert_holds(&refusal, &["magesnap check --since"]);
}

#[test]
fn an_extension_is_judged_alone_by_what_it_proves_and_against_a_shop_in_full() {
    let shop = Shop::new();
    shop.index();
    let maker = Shop::new();
    let sketch = r#"
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart" shared="false"/>
<type name="Kettle\Checkout\Model\Cart" shared="false"/>
--- Lab_One/Sound.php
class Sound extends \Kettle\Checkout\Model\Cart {}
--- Lab_One/Heir.php
class Heir extends \Kettle\Checkout\Model\Gone {}"#;
    fs::rename(draw(&maker, sketch).root.join("app/code/Lab/One"), shop.beside("extension"))
        .unwrap();
    assert_eq!(places(&shop.run(&["check", "extension", "--json"]).out), [""; 0]);
    let against = ["check", "extension", "--against", "snapshot"];
    assert_eq!(
        places(&shop.run(&[&against[..], &["--json"]].concat()).out),
        ["missing-ancestor Heir.php"]
    );
    assert_holds(
        &shop.run(&[&against[..], &["--format", "full"]].concat()).out,
        &["class Heir extends"],
    );
    shop.run(&[&against[..], &["--write-baseline"]].concat()).succeeds();
    shop.run(&[&against[..], &["--strict"]].concat()).succeeds();
}
