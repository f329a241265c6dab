//! The tools with their parameters, and the answers of the two that read no snapshot.

use std::io::{self, Write};
use std::net::TcpListener;
use std::process::Command;

use itertools::Itertools;
use magesnap_tests::Client;
use serde_json::{Value, json};

use super::list::Offer;
use super::{NONSENSE, fields, folder, words_of};
use crate::support::running::eventually;
use crate::support::{Shop, fixture};

/// Parameters that many tools share and whose schema lists no values, each with a tool that has it.
const UNLISTED_CHOICES: [(&str, &str); 2] = [("area", "find_plugin"), ("kind", "list_files")];

#[test]
fn tools_and_parameters_only_grow() {
    let shop = Shop::new();
    let snapshot = fixture().shop.snapshot.display();
    let mut several = shop.command("magesnap-server");
    several.args([format!("old={snapshot}"), format!("new={snapshot}")]);

    let mut offer = Offer::default();
    for mut server in [fixture().shop.command("magesnap-server"), several, mcp(&shop)] {
        for tool in listed(&mut Client::connect(&mut server).unwrap()) {
            add_parameters(&mut offer, tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        }
    }
    for (parameter, tool) in UNLISTED_CHOICES {
        let refusal = fixture().error(tool, json!({ parameter: NONSENSE }));
        for word in words_of(&refusal).unique() {
            if !fixture().call(tool, json!({ parameter: word })).is_error {
                offer.add(format!("magento_{tool} {parameter} = {word}"));
            }
        }
    }
    offer.hold_to(&folder().join("tools.txt"));
}

#[test]
fn the_fields_of_index_and_describe_only_grow() {
    // It stands in for Anthropic, and keeps `describe` running until it is made to answer.
    let api = TcpListener::bind("127.0.0.1:0").unwrap();
    let shop = Shop::empty();
    shop.write("app/etc/config.php", "<?php return ['modules' => []];");
    shop.add_module("Acme_Tea", &[("etc/di.xml", include_str!("../../rivals/First/etc/di.xml"))]);
    let mut command = mcp(&shop);
    command.env("ANTHROPIC_BASE_URL", format!("http://{}", api.local_addr().unwrap()));
    command.env("ANTHROPIC_API_KEY", "a-key-for-the-stand-in");
    for proxy in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY"] {
        command.env_remove(proxy).env_remove(proxy.to_lowercase());
    }

    let (mut client, mut offer) = (Client::connect(&mut command).unwrap(), Offer::default());
    let mut record = |tool: &str, arguments: Value, is_awaited: &dyn Fn(&Value) -> bool| {
        eventually(|| {
            let reply = client.call(tool, arguments.clone()).unwrap();
            assert!(!reply.is_error, "{tool} failed: {}", reply.text);
            let answer: Value = serde_json::from_str(&reply.text).unwrap();
            let has_come = is_awaited(&answer["results"][0]);
            if has_come {
                fields::add(&mut offer, tool, &answer);
            }
            has_come
        });
    };
    let is_built = |index: &Value| index["snapshot"].is_string() && index["updating"].is_null();
    record("magento_index", json!({ "action": "status", "format": "json" }), &is_built);
    for state in ["started", "running", "ended"] {
        if state == "ended" {
            let (mut stream, _) = api.accept().unwrap();
            let refusal = "HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Length: 0";
            write!(stream, "{refusal}\r\n\r\n").unwrap();
            io::copy(&mut stream, &mut io::sink()).ok();
        }
        record("magento_describe", json!({ "format": "json" }), &|news| news["state"] == state);
    }
    offer.hold_to(&folder().join("mcp-fields.txt"));
}

pub fn listed(client: &mut Client) -> Vec<Value> {
    serde_json::from_value(client.request("tools/list", json!({})).unwrap()["tools"].take())
        .unwrap()
}

fn mcp(shop: &Shop) -> Command {
    let mut command = shop.command("magesnap");
    command.args(["mcp", "--no-vectors"]);
    command
}

/// `owner` is a tool, or the way from one to the objects of an array.
fn add_parameters(offer: &mut Offer, owner: &str, schema: &Value) {
    let list = |list: &Value| list.as_array().cloned().unwrap_or_default();
    for (name, parameter) in schema["properties"].as_object().into_iter().flatten() {
        let argument = format!("{name} {}", parameter["type"].as_str().unwrap());
        offer.add_argument(owner, &argument, list(&schema["required"]).contains(&json!(name)));
        for choice in list(&parameter["enum"]) {
            offer.add(format!("{owner} {name} = {}", choice.as_str().unwrap()));
        }
        add_parameters(offer, &format!("{owner} {name}[]"), &parameter["items"]);
    }
}
