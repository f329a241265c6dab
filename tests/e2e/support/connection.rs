//! A plain HTTP client, and a server for it to ask.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::running::Running;

/// A server on a free port of the loopback address.
pub struct Replica {
    pub process: Running,
    pub address: String,
    /// The one that it made, or else an empty one.
    pub token: String,
}

pub struct Connection {
    stream: BufReader<TcpStream>,
    /// Header lines for every post.
    credentials: String,
}

impl Replica {
    /// Lets it make its token.
    pub fn start(command: &mut Command) -> Self {
        let replica = Self::start_with_own_token(command.env_remove("MAGESNAP_TOKEN"));
        let token = replica.process.says("Bearer ").rsplit(' ').next().unwrap().to_owned();
        Self { token, ..replica }
    }

    pub fn start_with_own_token(command: &mut Command) -> Self {
        let process = Running::start(command.args(["--http", "0"]));
        let line = process.says("Listening on http://127.0.0.1:");
        Self { address: line.split('/').nth(2).unwrap().to_owned(), process, token: String::new() }
    }

    /// Its posts carry the token.
    pub fn connect(&self) -> Connection {
        let credentials = format!("Authorization: Bearer {}\r\n", self.token);
        Connection { credentials, ..Connection::to(&self.address) }
    }
}

impl Connection {
    pub fn to(address: &str) -> Self {
        let stream = BufReader::new(TcpStream::connect(address).unwrap());
        Self { stream, credentials: String::new() }
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> String {
        let call = json!({ "name": format!("magento_{tool}"), "arguments": arguments });
        let result = self.request("tools/call", call);
        assert_ne!(result["isError"], true, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let (status, head, body) = self.post("Host: localhost", &message(method, params));
        assert!(status == 200 && !head.contains("mcp-session-id"), "{head}{body}");
        serde_json::from_str::<Value>(&body).unwrap()["result"].take()
    }

    pub fn post(&mut self, headers: &str, body: &str) -> (u16, String, String) {
        self.send(&(self.head(headers, body.len()) + body));
        self.receive()
    }

    pub fn head(&self, headers: &str, length: usize) -> String {
        format!(
            "POST /mcp HTTP/1.1\r\n{}{headers}\r\nAccept: application/json, text/event-stream\r\n\
             Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n",
            self.credentials
        )
    }

    /// The server may answer and close before all is sent.
    pub fn send(&mut self, text: &str) {
        self.stream.get_mut().write_all(text.as_bytes()).ok();
    }

    pub fn is_closed(&mut self) -> bool {
        self.stream.read(&mut [0]).unwrap() == 0
    }

    /// The status, the head in lower case, and the body.
    pub fn receive(&mut self) -> (u16, String, String) {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.stream.read_line(&mut head).unwrap(), 0, "the server hung up: {head}");
        }
        let head = head.to_lowercase();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length:"));
        let mut body = vec![0; length.map_or(0, |length| length.trim().parse().unwrap())];
        self.stream.read_exact(&mut body).unwrap();
        (head[9..12].parse().unwrap(), head, String::from_utf8(body).unwrap())
    }
}

pub fn message(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string()
}
