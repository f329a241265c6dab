//! Clients that are early, greedy or careless do not end the server.

use std::fs;

use magesnap_tests::Client;
use serde_json::{Value, json};

use crate::support::running::{EVENTS, eventually, observers};
use crate::support::{Outcome, Shop, assert_holds, fixture};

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
    let long = "Tariff".repeat(333);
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
        ("grep", json!({ "pattern": "(".repeat(999) + &")".repeat(999) })),
    ] {
        let text = client.call(tool, arguments).unwrap().text;
        assert!(text.chars().count() <= 10_000 && !text.contains("a fault in"), "{text:.200}");
    }
    assert!(client.hang_up().unwrap().success());
}

#[test]
fn an_argument_past_its_limit_is_refused() {
    let (server, long) = (fixture(), "*.a,".repeat(501));
    let refusal = "`include` has 2004 characters, and takes at most 2000.";
    let arguments = json!({ "pattern": "tea", "include": long });
    assert_eq!(server.error("grep", arguments.clone()), refusal);
    let queries = json!([{ "tool": "grep", "args": arguments }]);
    assert_holds(&server.text("batch", json!({ "queries": queries })), &[refusal]);
    let as_list = json!({ "pattern": "tea", "include": vec!["*.a"; 1000] });
    assert_holds(&server.error("grep", as_list), &["at most 2000"]);
    assert!(!server.call("error_parser", json!({ "error": long })).text.contains("at most"));
}

#[test]
fn a_slow_call_holds_up_no_other_and_stops_when_cancelled() {
    let shop = Shop::new();
    // No automaton keeps up with the pattern below on letters that never repeat themselves.
    let mut seed = 1u64;
    let mut line = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        format!("{seed:064b}\n").replace('0', "a").replace('1', "b")
    };
    for name in ["one", "two", "three", "four"] {
        let text: String = (0..8000).map(|_| line()).collect();
        shop.write(&format!("app/code/Teahouse/Loyalty/{name}.css"), text);
    }
    let log = shop.beside("log");
    let mut command = shop.index().command("magesnap-server");
    command.args(["--log-level", "info"]).stderr(fs::File::create(&log).unwrap());
    let mut client = Client::connect(&mut command).unwrap();
    let send = |client: &mut Client, message: Value| {
        client.send_line(message.to_string().as_bytes()).unwrap();
    };
    let grep = |id, arguments| {
        let params = json!({ "name": "magento_grep", "arguments": arguments });
        json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params })
    };
    send(&mut client, grep("slow", json!({ "pattern": r"a[ab\n]{4000}[#%]", "include": "*.css" })));
    for _ in 0..5 {
        send(&mut client, grep("quick", json!({ "pattern": "function" })));
        assert_eq!(client.receive().unwrap()["id"], "quick");
    }

    let params = json!({ "requestId": "slow" });
    send(
        &mut client,
        json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": params }),
    );
    let ended = regex::Regex::new(r"ms=(\d+) failed=true").unwrap();
    let log = || fs::read_to_string(&log).unwrap();
    eventually(|| ended.is_match(&log()));
    let took: u64 = ended.captures(&log()).unwrap()[1].parse().unwrap();
    assert!(took < 30_000, "it ran until its time was up");
}

#[cfg(target_os = "linux")]
#[test]
fn four_gigabytes_of_address_space_are_enough() {
    let shop = Shop::new();
    let script = r#"ulimit -v 4000000 && "$0" index shop --no-vectors --threads 32 &&
                    "$0" query grep pattern=award_points 'include=*.xml' --root shop"#;
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script]).arg(magesnap_tests::binary("magesnap"));
    command.current_dir(shop.beside("")).env_remove("MAGESNAP_SNAPSHOT");
    assert_holds(&Outcome::run(&mut command).succeeds().out, &[EVENTS]);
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
