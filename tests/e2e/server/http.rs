//! Streamable HTTP.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::connection::{Connection, Replica, message};
use crate::support::running::observers_question;
use crate::support::{Outcome, Shop, assert_holds, fixture};

const TOKEN: &str = "a-token-for-these-tests";

impl Replica {
    fn status_with(&self, headers: &str) -> u16 {
        self.connect().post(headers, &message("ping", json!({}))).0
    }
}

fn status_as_stranger(replica: &Replica, headers: &str) -> u16 {
    Connection::to(&replica.address).post(headers, &message("ping", json!({}))).0
}

fn server() -> Command {
    let mut command = fixture().shop.command("magesnap-server");
    command.env_remove("MAGESNAP_TOKEN");
    command
}

#[test]
fn one_client_can_alternate_between_two_replicas() {
    let (one, other) = (Replica::start(&mut server()), Replica::start(&mut server()));
    for version in ["2025-03-26", "2025-06-18", "2025-11-25"] {
        let client = json!({ "name": "test", "version": "1" });
        let hello = json!({ "protocolVersion": version, "capabilities": {}, "clientInfo": client });
        assert_eq!(one.connect().request("initialize", hello)["protocolVersion"], version);
    }
    let initialized = r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#;
    assert_eq!(other.connect().post("Host: localhost", initialized).0, 202);
    assert!(other.connect().request("tools/list", json!({}))["tools"].is_array());
    for replica in [&one, &other] {
        let answer = replica.connect().call("find_observer", &observers_question());
        assert_eq!(answer, fixture().text("find_observer", observers_question()));
    }
}

#[test]
fn an_address_that_others_can_reach_needs_a_token() {
    // The token is settled before the snapshot is looked for, so none of these comes to listen.
    let run = |token: &str, flags: &[&str]| {
        let mut command = server();
        command.env("MAGESNAP_TOKEN", token).args(["absent", "--http", "0.0.0.0:0"]);
        Outcome::run(command.args(flags))
    };
    run("", &[]).fails_naming("set MAGESNAP_TOKEN");
    run("short", &[]).fails_naming("at least 16");
    run("", &["--token-file", "no-token"]).fails_naming("no-token");
    run(TOKEN, &[]).fails_naming("no snapshot at absent");
}

#[test]
fn the_token_guards_all_but_the_health_route() {
    let folder = Shop::empty();
    fs::write(folder.beside("token"), format!("{TOKEN}\n")).unwrap();
    let replica =
        Replica::start_with_own_token(server().arg("--token-file").arg(folder.beside("token")));
    let with = |value: &str| {
        status_as_stranger(&replica, &format!("Host: localhost\r\nAuthorization: {value}"))
    };
    assert_eq!(with(&format!("Bearer {TOKEN}")), 200);
    assert_eq!(status_as_stranger(&replica, "Host: localhost"), 401);
    for wrong in ["Bearer ", "Bearer a-token", "Bearer a-token-for-these-testz", TOKEN] {
        assert_eq!(with(wrong), 401, "{wrong}");
    }
    let mut probe = replica.connect();
    probe.send("GET /health HTTP/1.1\r\nHost: pod.example\r\n\r\n");
    assert_eq!(probe.receive().2, "ok\n");
}

#[test]
fn on_loopback_each_start_makes_a_token() {
    let (one, other) = (Replica::start(&mut server()), Replica::start(&mut server()));
    assert_eq!(one.status_with("Host: localhost"), 200);
    assert_eq!(status_as_stranger(&one, "Host: localhost"), 401);
    let headers = format!("Host: localhost\r\nAuthorization: Bearer {}", other.token);
    assert_eq!(status_as_stranger(&one, &headers), 401);
}

#[test]
fn a_batch_is_answered_in_the_version_that_has_them() {
    let replica = Replica::start(&mut server());
    let post = |headers: &str, batch: &Value| replica.connect().post(headers, &batch.to_string());
    let notice = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    let ping = |id| json!({ "jsonrpc": "2.0", "id": id, "method": "ping" });
    let batch = json!([ping(1), notice, 7, ping(2)]);
    let replies: Value = serde_json::from_str(&post("Host: localhost", &batch).2).unwrap();
    assert_eq!((&replies[0]["id"], &replies[2]["id"]), (&json!(1), &json!(2)));
    assert_eq!(replies[1]["error"]["code"], -32600);
    assert_eq!(post("Host: localhost", &json!([notice])).0, 202);
    assert_eq!(post("Host: other.example", &batch).0, 403);
    assert_eq!(post("Host: localhost\r\nMCP-Protocol-Version: 2025-06-18", &batch).0, 400);
}

#[test]
fn only_known_hosts_and_origins_are_answered() {
    let replica = Replica::start(server().args(["--allow-host", "magesnap.example"]));
    for (headers, status) in [
        ("Host: 127.0.0.1:8765", 200),
        ("Host: [::1]:8765", 200),
        ("Host: Magesnap.example:443", 200),
        ("Host: other.example", 403),
        ("Host: localhost.other.example", 403),
        ("Host: localhost\r\nOrigin: http://localhost:6274", 200),
        ("Host: localhost\r\nOrigin: https://magesnap.example", 200),
        ("Host: localhost\r\nOrigin: https://other.example", 403),
        ("Host: localhost\r\nOrigin: null", 403),
    ] {
        assert_eq!(replica.status_with(headers), status, "{headers}");
    }
}

#[test]
fn bad_requests_are_refused_and_the_next_is_answered() {
    let replica = Replica::start(&mut server());
    let post = |body: &str| replica.connect().post("Host: localhost", body).0;
    assert_eq!(post(&" ".repeat((4 << 20) + 1)), 413);
    for body in ["", "{", "[]", &"[".repeat(100_000)] {
        assert!((400..500).contains(&post(body)), "{body:.9}");
    }
    let mut silent = replica.connect();
    silent.send(&silent.head("Host: localhost", 1000));
    assert_eq!(replica.status_with("Host: localhost"), 200);
}

#[test]
fn a_replica_with_a_damaged_snapshot_does_not_start() {
    let shop = Shop::new();
    let blob = fs::read_dir(shop.index().snapshot.join("blobs")).unwrap().next().unwrap().unwrap();
    fs::write(blob.path(), "damaged").unwrap();
    Outcome::run(shop.command("magesnap-server").args(["--http", "0"])).fails_naming("blob");
}

#[cfg(unix)]
#[test]
fn sigterm_lets_the_call_under_way_finish() {
    let replica = Replica::start(&mut server());
    let call = message("tools/call", json!({ "name": "magento_stats", "arguments": {} }));
    let (mut idle, mut busy) = (replica.connect(), replica.connect());
    idle.request("ping", json!({}));
    busy.send(&busy.head("Host: localhost\r\nExpect: 100-continue", call.len()));
    assert_eq!(busy.receive().0, 100);

    let stop = format!("kill -TERM {}", replica.process.id());
    Outcome::run(Command::new("sh").args(["-c", &stop])).succeeds();
    assert!(idle.is_closed(), "an idle connection is closed");
    busy.send(&call);
    assert_holds(&busy.receive().2, &["Snapshot "]);
    assert!(replica.process.wait().success());
}
