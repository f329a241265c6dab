//! Inheritance at and past the depth that is followed.

use serde_json::json;

use super::di::chain;
use crate::support::sketch::serve;
use crate::support::{Server, assert_holds};

const LIMIT: usize = 200;

/// `Pot0` has a plugin and an argument. Higher numbers sort first, so no parent is met early.
fn shop(depth: usize, step: fn(&str, &str) -> (String, String)) -> Server {
    let name = |level| if level == 0 { "Pot0".to_owned() } else { format!("P{}", 9999 - level) };
    let (classes, virtual_types): (String, String) =
        (1..=depth).map(|level| step(&name(level), &name(level - 1))).unzip();
    serve(&format!(
        r#"{classes}--- Lab_One/Pot0.php
class Pot0 {{ function __construct($size) {{}} function brew() {{}} }}
--- Lab_One/Cosy.php
class Cosy {{ function afterBrew() {{}} }}
--- Lab_One/etc/di.xml
{virtual_types}<type name="Lab\One\Pot0"><plugin name="cosy" type="Lab\One\Cosy"/>
<arguments><argument name="size" xsi:type="string">big</argument></arguments></type>"#
    ))
}

fn assert_known_up_to_the_limit(server: &Server) {
    let [last, past] = [LIMIT, LIMIT + 1].map(|level| format!(r"Lab\One\P{}", 9999 - level));
    assert_eq!(chain(server, &last, "brew", "global"), ["after cosy"]);
    assert_eq!(server.column("find_di_wiring", json!({ "className": last }), "value"), ["big"]);
    assert_holds(&server.error("find_plugin", json!({ "targetClass": past })), &["unknown"]);
    assert_holds(&server.error("find_di_wiring", json!({ "className": past })), &["unknown"]);
    let outcome = server.shop.run(&["check"]);
    assert_eq!((outcome.code, outcome.out.matches("more than 200 levels").count()), (Some(1), 1));
    assert_holds(&outcome.out, &[&past]);
}

#[test]
fn a_class_past_the_limit_has_unknown_plugins_and_fails_the_check() {
    let server = shop(450, |name, parent| {
        let body = "function pour() { $this->brew(); }";
        (
            format!("--- Lab_One/{name}.php\nclass {name} extends {parent} {{ {body} }}\n"),
            String::new(),
        )
    });
    assert_known_up_to_the_limit(&server);
    let implementors = json!({ "interfaceName": r"Lab\One\Pot0" });
    assert_holds(&server.error("find_implementors", implementors), &["more than 200 types below"]);
    let callers = json!({ "className": r"Lab\One\Pot0", "methodName": "brew", "limit": 500 });
    let certainties = server.column("find_callers", callers, "match");
    assert_eq!(certainties.len(), 450);
    assert_eq!(certainties.iter().filter(|it| *it == "resolved").count(), LIMIT + 1);
}

#[test]
fn so_has_a_virtual_type() {
    assert_known_up_to_the_limit(&shop(450, |name, base| {
        (String::new(), format!(r#"<virtualType name="Lab\One\{name}" type="Lab\One\{base}"/>"#))
    }));
}
