//! Clients that are early, greedy or careless do not end the server.

use magesnap_tests::Client;
use serde_json::{Value, json};

use crate::support::running::{EVENTS, observers};
use crate::support::{assert_holds, fixture};

fn connect() -> Client {
    Client::connect(&mut fixture().shop.command("magesnap-server")).unwrap()
}

#[test]
fn anything_may_come_before_the_handshake() {
    let mut client = Client::start(&mut fixture().shop.command("magesnap-server")).unwrap();
    client.send_line(b"hello?").unwrap();
    client.request("tools/list", json!({})).ok();
    client.request("server/discover", json!({})).ok();
    client.initialize("2025-06-18").unwrap();
    assert_holds(&observers(&mut client), &["award_points"]);
}

#[test]
fn every_tool_takes_odd_text_without_a_fault() {
    let mut client = connect();
    let listing = client.request("tools/list", json!({})).unwrap();
    let long = "Tariff".repeat(2000);
    for tool in listing["tools"].as_array().unwrap() {
        let parameters = tool["inputSchema"]["properties"].as_object().unwrap();
        let is_free = |schema: &Value| schema["type"] == "string" && schema["enum"].is_null();
        let required = tool["inputSchema"]["required"].as_array().into_iter().flatten();
        let required = Vec::from_iter(required.filter_map(Value::as_str));
        for (name, _) in parameters.iter().filter(|(_, schema)| is_free(schema)) {
            for text in [" ", "\\", "::", "/", "*", "é店\0*%[(", &long] {
                let names = required.iter().copied().chain([name.as_str()]);
                let arguments = Value::from_iter(names.map(|name| (name, text)));
                let reply = client.call(tool["name"].as_str().unwrap(), arguments).unwrap();
                let is_sound = !reply.text.contains("a fault in magesnap");
                let is_short = reply.text.chars().count() <= 10_000;
                assert!(is_sound && is_short, "{} with {name}={text:.20?}", tool["name"]);
            }
        }
    }
}

#[test]
fn extreme_arguments_get_an_answer_or_an_error() {
    let mut client = connect();
    let huge = "Tariff".repeat(300_000);
    for (tool, arguments) in [
        ("search", json!({ "query": huge })),
        ("search", json!({ "query": "cart", "limit": u64::MAX, "offset": u64::MAX })),
        ("find_class", json!({ "className": huge })),
        ("read", json!({ "path": EVENTS, "startLine": u64::MAX, "endLine": 1e300 })),
        ("read", json!({ "path": EVENTS, "startLine": 5, "endLine": 2 })),
        ("grep", json!({ "pattern": "((a{999}){999}){999}" })),
        ("grep", json!({ "pattern": "(".repeat(9999) + &")".repeat(9999) })),
    ] {
        let text = client.call(tool, arguments).unwrap().text;
        assert!(text.chars().count() <= 10_000 && !text.contains("a fault in"), "{text:.200}");
    }
    assert!(client.hang_up().unwrap().success());
}

#[test]
fn a_closed_log_does_not_end_the_server() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = fixture().shop.command("magesnap-server");
    let mut client = Client::connect(command.args(["--log-level", "info"]).stderr(writer)).unwrap();
    assert_holds(&observers(&mut client), &["award_points"]);
    assert!(client.hang_up().unwrap().success());
}
