//! Streamable HTTP.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::{Value, json};

use crate::running::{Running, observers_question};
use crate::support::{Outcome, Shop, assert_holds, fixture};

const TOKEN: &str = "a-token-for-these-tests";

/// A server on a free port of the loopback address.
pub struct Replica {
    pub process: Running,
    address: String,
}

pub struct Connection(BufReader<TcpStream>);

impl Replica {
    pub fn start(command: &mut Command) -> Self {
        let process = Running::start(command.args(["--http", "0"]));
        let line = process.says("Listening on http://127.0.0.1:");
        Self { address: line.split('/').nth(2).unwrap().to_owned(), process }
    }

    pub fn connect(&self) -> Connection {
        Connection::to(&self.address)
    }

    fn status_with(&self, headers: &str) -> u16 {
        self.connect().post(headers, &message("ping", json!({}))).0
    }
}

impl Connection {
    pub fn to(address: &str) -> Self {
        Self(BufReader::new(TcpStream::connect(address).unwrap()))
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> String {
        let call = json!({ "name": format!("magento_{tool}"), "arguments": arguments });
        let result = self.request("tools/call", call);
        assert_ne!(result["isError"], true, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        let (status, head, body) = self.post("Host: localhost", &message(method, params));
        assert!(status == 200 && !head.contains("mcp-session-id"), "{head}{body}");
        serde_json::from_str::<Value>(&body).unwrap()["result"].take()
    }

    fn post(&mut self, headers: &str, body: &str) -> (u16, String, String) {
        self.send(&(head(headers, body.len()) + body));
        self.receive()
    }

    /// The server may answer and close before all is sent.
    pub fn send(&mut self, text: &str) {
        self.0.get_mut().write_all(text.as_bytes()).ok();
    }

    /// The status, the head in lower case, and the body.
    pub fn receive(&mut self) -> (u16, String, String) {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "the server hung up: {head}");
        }
        let head = head.to_lowercase();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length:"));
        let mut body = vec![0; length.map_or(0, |length| length.trim().parse().unwrap())];
        self.0.read_exact(&mut body).unwrap();
        (head[9..12].parse().unwrap(), head, String::from_utf8(body).unwrap())
    }
}

fn head(headers: &str, length: usize) -> String {
    format!(
        "POST /mcp HTTP/1.1\r\n{headers}\r\nAccept: application/json, text/event-stream\r\n\
         Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n"
    )
}

fn message(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string()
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
        Outcome::of(command.args(flags))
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
    let replica = Replica::start(server().arg("--token-file").arg(folder.beside("token")));
    let with =
        |value: &str| replica.status_with(&format!("Host: localhost\r\nAuthorization: {value}"));
    assert_eq!(with(&format!("Bearer {TOKEN}")), 200);
    assert_eq!(replica.status_with("Host: localhost"), 401);
    for wrong in ["Bearer ", "Bearer a-token", "Bearer a-token-for-these-testz", TOKEN] {
        assert_eq!(with(wrong), 401, "{wrong}");
    }
    let mut probe = replica.connect();
    probe.send("GET /health HTTP/1.1\r\nHost: pod.example\r\n\r\n");
    assert_eq!(probe.receive().2, "ok\n");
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
    silent.send(&head("Host: localhost", 1000));
    assert_eq!(replica.status_with("Host: localhost"), 200);
}

#[test]
fn a_replica_with_a_damaged_snapshot_does_not_start() {
    let shop = Shop::new();
    let blob = fs::read_dir(shop.index().snapshot.join("blobs")).unwrap().next().unwrap().unwrap();
    fs::write(blob.path(), "damaged").unwrap();
    Outcome::of(shop.command("magesnap-server").args(["--http", "0"])).fails_naming("blob");
}

#[cfg(unix)]
#[test]
fn sigterm_lets_the_call_under_way_finish() {
    let replica = Replica::start(&mut server());
    let call = message("tools/call", json!({ "name": "magento_stats", "arguments": {} }));
    let (mut idle, mut busy) = (replica.connect(), replica.connect());
    idle.request("ping", json!({}));
    busy.send(&head("Host: localhost\r\nExpect: 100-continue", call.len()));
    assert_eq!(busy.receive().0, 100);

    let stop = format!("kill -TERM {}", replica.process.id());
    Outcome::of(Command::new("sh").args(["-c", &stop])).succeeds();
    assert_eq!(idle.0.read(&mut [0]).unwrap(), 0, "an idle connection is closed");
    busy.send(&call);
    assert_holds(&busy.receive().2, &["Snapshot "]);
    assert!(replica.process.wait().success());
}
