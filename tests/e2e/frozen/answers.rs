//! The recorded calls of each sample: their answers keep their fields and their known values.

use std::collections::BTreeSet;
use std::fs;

use magesnap_tests::Client;
use serde_json::{Value, json};

use super::fields;
use super::list::Offer;
use super::samples::{Sample, samples};
use super::tools::listed;

/// One call of a `calls.txt`, whose head explains the form.
struct Call {
    line: String,
    /// Each a JSON pointer, and the value that is there.
    known: Vec<(String, Value)>,
}

#[test]
fn recorded_calls_keep_their_values_and_their_fields() {
    for sample in samples() {
        let case = json!({ "query": "free shipping", "relevant": ["README.md"], "kind": "words" });
        let miss = json!({ "query": "free shipping", "relevant": [] });
        fs::write(sample.shop.beside("queries.jsonl"), format!("{case}\n{miss}\n")).unwrap();

        let (mut client, mut offer) = (serve(sample), Offer::default());
        for Call { line, known } in calls(sample) {
            let (source, answer) = match line.split_once(' ').unwrap() {
                ("magesnap", arguments) => (line.as_str(), run(sample, arguments)),
                (tool, arguments) => (tool, ask(&mut client, tool, arguments)),
            };
            for (pointer, value) in &known {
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
    let called: BTreeSet<_> = calls.iter().filter_map(|call| call.line.split(' ').next()).collect();
    for tool in listed(&mut serve(&samples()[0])) {
        let name = tool["name"].as_str().unwrap();
        assert!(called.contains(name), "add a call of {name} to a calls.txt in tests/frozen");
    }
}

fn calls(sample: &Sample) -> Vec<Call> {
    let text = fs::read_to_string(sample.folder.join("calls.txt")).unwrap();
    let mut calls = Vec::<Call>::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with(' ') {
            let (pointer, value) = line.trim().split_once(' ').unwrap();
            calls.last_mut().unwrap().known.push((pointer.to_owned(), parse(value)));
        } else {
            calls.push(Call { line: line.to_owned(), known: Vec::new() });
        }
    }
    calls
}

fn serve(sample: &Sample) -> Client {
    let mut command = sample.shop.command("magesnap-server");
    Client::connect(command.args(["sample=snapshot", "fresh=fresh"])).unwrap()
}

/// The tool must answer in text too, unless it does not know the name, which is an error there.
fn ask(client: &mut Client, tool: &str, arguments: &str) -> Value {
    let mut call = |format: &str| {
        let mut given = parse(arguments);
        given["format"] = format.into();
        let reply = client.call(tool, given).unwrap();
        assert!(!reply.is_error, "{tool} {arguments} fails on a sample: {}", reply.text);
        reply.text
    };
    let answer = parse(&call("json"));
    if answer["unknown"].is_null() {
        call("text");
    }
    answer
}

/// `check` exits with 1 for its findings, so it is the output that tells an answer from a failure.
fn run(sample: &Sample, arguments: &str) -> Value {
    let outcome = sample.shop.run(&Vec::from_iter(arguments.split(' ')));
    serde_json::from_str(&outcome.out).unwrap_or_else(|_| panic!("{arguments}: {outcome:#?}"))
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|cause| panic!("{cause}: {text}"))
}
