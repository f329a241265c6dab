//! What MCP clients need of the server.

use std::process::Command;

use magesnap_tests::{Client, binary};
use serde_json::{Value, json};

use crate::support::{Outcome, Shop, assert_holds, fixture};

fn listed_tools(client: &mut Client) -> Vec<Value> {
    let listing = client.request("tools/list", json!({})).unwrap();
    listing["tools"].as_array().unwrap().clone()
}

#[test]
fn every_protocol_version_is_accepted_as_asked() {
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut client = Client::start(&mut fixture().shop.command("magesnap-server")).unwrap();
        assert_eq!(client.initialize(version).unwrap()["protocolVersion"], version);
        assert!(client.hang_up().unwrap().success());
    }
}

#[test]
fn the_tool_list_is_small_flat_and_read_only() {
    let tools = listed_tools(&mut fixture().client.lock().unwrap());
    let size = json!(tools).to_string().len();
    assert!(size < 30_000, "tools/list has {size} bytes");
    for tool in &tools {
        assert!(tool["name"].as_str().unwrap().starts_with("magento_"), "{tool}");
        assert_eq!(tool["annotations"]["readOnlyHint"], true, "{tool}");
        assert!(tool.get("outputSchema").is_none(), "{tool}");
        let schema = tool["inputSchema"].to_string();
        for word in ["$ref", "anyOf", "oneOf", "allOf", r#""type":["#] {
            assert!(!schema.contains(word), "{tool}");
        }
    }
}

#[test]
fn batch_reaches_the_tools_that_core_leaves_out() {
    let mut command = fixture().shop.command("magesnap-server");
    let mut client = Client::connect(command.args(["--tools", "core"])).unwrap();
    let tools = listed_tools(&mut client);
    assert!((10..=20).contains(&tools.len()), "{} core tools", tools.len());
    assert!(tools.iter().all(|tool| tool["name"] != "magento_stats"));
    let batch = tools.iter().find(|tool| tool["name"] == "magento_batch").unwrap();
    assert_holds(batch["description"].as_str().unwrap(), &["Not listed: ", "stats, ", "find_js"]);

    let queries = json!([{ "tool": "magento_stats" }, { "tool": "magento_reed", "args": {} }]);
    let reply = client.call("magento_batch", json!({ "queries": queries })).unwrap();
    assert_holds(&reply.text, &["## magento_stats", "Snapshot ", "Failed: ", "Try magento_read"]);
}

#[test]
fn a_wrong_call_is_text_that_says_what_to_try() {
    let server = fixture();
    assert_holds(&server.error("find_class", json!({})), &["className"]);
    assert_holds(&server.error("find_class", json!({ "clasName": "Cart" })), &["className"]);
    assert_holds(&server.error("read", json!({ "path": "a", "startLine": "x" })), &["startLine"]);
}

#[test]
fn an_unknown_tool_is_a_protocol_error() {
    let error = fixture().client.lock().unwrap().call("magento_find_clas", json!({})).unwrap_err();
    assert_holds(&error.to_string(), &["-32602", "Try magento_find_class"]);
}

#[test]
fn a_request_that_does_not_parse_gets_an_error_with_its_id() {
    let mut client = Client::connect(&mut fixture().shop.command("magesnap-server")).unwrap();
    let too_long = format!("\"{}\"", "tea ".repeat(4 << 20));
    for (query, code) in [(r#""cart \ud83d""#, -32700), ("1e999", -32700), (&too_long, -32600)] {
        let params = format!(r#"{{"name": "magento_search", "arguments": {{"query": {query}}}}}"#);
        let line =
            format!(r#"{{"jsonrpc": "2.0", "method": "tools/call", "params": {params}, "id": 7}}"#);
        client.send_line(line.as_bytes()).unwrap();
        let reply = client.receive().unwrap();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&json!(7), &json!(code)), "{reply}");
    }
    client.send_line(b"{").unwrap();
    assert_eq!(client.receive().unwrap()["error"]["code"], -32700);
}

#[test]
fn a_batch_is_answered_in_the_version_that_has_them() {
    let call = json!({ "name": "magento_stats", "arguments": {} });
    let batch = json!([
        { "jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": call },
        { "jsonrpc": "2.0", "method": "notifications/initialized" },
        { "jsonrpc": "2.0", "id": "b", "method": "ping" },
        { "jsonrpc": "2.0", "id": "c" },
    ]);
    let reply_in = |version| {
        let mut client = Client::start(&mut fixture().shop.command("magesnap-server")).unwrap();
        client.initialize(version).unwrap();
        client.send_line(batch.to_string().as_bytes()).unwrap();
        client.receive().unwrap()
    };
    let mut replies = reply_in("2025-03-26").as_array().unwrap().clone();
    replies.sort_by_key(|reply| reply["id"].to_string());
    let [stats, ping, neither] = &replies[..] else { panic!("{replies:#?}") };
    assert_holds(&stats["result"].to_string(), &["Snapshot "]);
    assert_eq!((&ping["result"], &neither["error"]["code"]), (&json!({}), &json!(-32600)));
    assert_eq!(reply_in("2025-06-18")["error"]["code"], -32600);
}

#[test]
fn no_line_ends_the_server() {
    let mut client = Client::connect(&mut fixture().shop.command("magesnap-server")).unwrap();
    let lines: [&[u8]; 5] = [b"", b"{", b"\xff\xfe", b"[]", br#"{"jsonrpc": "2.0", "id": "x"}"#];
    for line in lines {
        client.send_line(line).unwrap();
    }
    assert!(client.request("no/such/method", json!({})).is_err());
    assert!(!client.call("magento_stats", json!({})).unwrap().is_error);
    assert!(client.hang_up().unwrap().success());
}

#[test]
fn an_answer_keeps_to_its_budget_and_says_how_to_go_on() {
    let mut command = fixture().shop.command("magesnap-server");
    let mut client = Client::connect(command.args(["--max-chars", "600"])).unwrap();
    let reply = client.call("magento_grep", json!({ "pattern": "function" })).unwrap();
    assert!(reply.text.chars().count() <= 600, "{}", reply.text);
    assert_holds(&reply.text, &["matching lines", "pass offset="]);
}

#[test]
fn the_terminal_gives_the_servers_answers() {
    let server = fixture();
    let printed = |arguments| server.shop.run(arguments).succeeds().out.trim_end().to_owned();
    assert_eq!(printed(&["stats", "--snapshot", "snapshot"]), server.text("stats", json!({})));
    assert_eq!(
        printed(&["search", "loyalty", "points"]),
        server.text("search", json!({ "query": "loyalty points" }))
    );
    assert_eq!(
        printed(&["query", "find_class", "className=Cart", "--json"]),
        server.text("find_class", json!({ "className": "Cart", "format": "json" }))
    );
}

#[test]
#[ignore = "needs Python's `mcp` package"]
fn the_official_client_lists_and_calls_tools() {
    for mode in ["legacy", "auto"] {
        let mut command = Command::new("python3");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/sdk/client.py")).arg(mode);
        command.arg(binary("magesnap-server")).arg(&fixture().shop.snapshot);
        let seen: Value = serde_json::from_str(&Outcome::run(&mut command).succeeds().out).unwrap();
        assert!(seen["tools"].as_array().unwrap().contains(&json!("magento_search")), "{seen}");
        assert_holds(seen["found"].as_str().unwrap(), &["Plugin/FreeShipping.php"]);
        assert_eq!(seen["errors"], json!([false, true]));
    }
}

#[test]
fn the_tool_reference_is_current() {
    let reference = Shop::empty().run(&["tools"]).succeeds().out;
    assert!(
        reference == include_str!("../../../docs/tools.md").replace('\r', ""),
        "run `cargo run -- tools > docs/tools.md`"
    );
}
