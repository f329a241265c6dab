//! The recorded calls of each sample: their answers keep their fields and their known values.

use std::collections::BTreeSet;
use std::fs;

use magesnap_tests::Client;
use serde_json::{Value, json};

use super::fields;
use super::list::Offer;
use super::samples::{Sample, samples};
use super::tools::listed;
use crate::support::calls::{Call, parse};

#[test]
fn recorded_calls_keep_their_values_and_their_fields() {
    for sample in samples() {
        let case = json!({ "query": "free shipping", "relevant": ["README.md"], "kind": "words" });
        let miss = json!({ "query": "free shipping", "relevant": [] });
        fs::write(sample.shop.beside("queries.jsonl"), format!("{case}\n{miss}\n")).unwrap();

        let (mut client, mut offer) = (serve(sample), Offer::default());
        for call in calls(sample) {
            let line = format!("{} {}", call.program, call.arguments);
            let (source, answer) = match call.is_command() {
                true => (&line, run(sample, &call)),
                false => (&call.program, ask(&mut client, &call)),
            };
            for (pointer, value) in &call.known {
                assert_eq!(answer.pointer(pointer), Some(value), "{pointer} of {line}");
            }
            fields::add(&mut offer, source, &answer);
        }
        offer.hold_to(&sample.folder.join("fields.txt"));
    }
}

#[test]
fn every_tool_has_a_recorded_call() {
    let calls: Vec<Call> = samples().iter().flat_map(calls).collect();
    let called: BTreeSet<_> = calls.iter().map(|call| call.program.as_str()).collect();
    for tool in listed(&mut serve(&samples()[0])) {
        let name = tool["name"].as_str().unwrap();
        assert!(called.contains(name), "add a call of {name} to a calls.txt in tests/frozen");
    }
}

fn calls(sample: &Sample) -> Vec<Call> {
    Call::read_all(&fs::read_to_string(sample.folder.join("calls.txt")).unwrap())
}

fn serve(sample: &Sample) -> Client {
    let mut command = sample.shop.command("magesnap-server");
    Client::connect(command.args(["sample=snapshot", "fresh=fresh"])).unwrap()
}

/// The tool must answer in text too, unless it does not know the name, which is an error there.
fn ask(client: &mut Client, call: &Call) -> Value {
    let Call { program: tool, arguments, .. } = call;
    let mut ask_for = |format: &str| {
        let reply = client.call(tool, call.asking_for(format)).unwrap();
        assert!(!reply.is_error, "{tool} {arguments} fails on a sample: {}", reply.text);
        reply.text
    };
    let answer = parse(&ask_for("json"));
    if answer["unknown"].is_null() {
        ask_for("text");
    }
    answer
}

/// `check` exits with 1 for its findings, so it is the output that tells an answer from a failure.
fn run(sample: &Sample, call: &Call) -> Value {
    let mut words = call.words();
    // Unless the sample is named, these would first update it from the shop.
    if ["query", "search", "stats", "validate"].contains(&words[0]) {
        words.extend(["--snapshot", "snapshot"]);
    }
    let outcome = sample.shop.run(&words);
    serde_json::from_str(&outcome.out).unwrap_or_else(|_| panic!("{outcome:#?}"))
}
