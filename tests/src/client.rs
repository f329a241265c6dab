//! An MCP client over stdio that sends one request at a time.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};

use anyhow::{Context, Result};
use serde_json::{Value, json};

pub struct Client {
    child: Child,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    last_id: u64,
}

#[derive(Debug)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
}

impl Client {
    /// Starts a server and shakes hands with it.
    pub fn connect(command: &mut Command) -> Result<Self> {
        let mut client = Self::start(command)?;
        client.initialize("2025-06-18")?;
        client.send_line(br#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#)?;
        Ok(client)
    }

    /// Starts a server, and leaves the handshake to the caller.
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("the server has no output")?);
        Ok(Self { input: child.stdin.take(), output, child, last_id: 0 })
    }

    pub fn initialize(&mut self, version: &str) -> Result<Value> {
        let client = json!({ "name": "magesnap-tests", "version": "1" });
        self.request(
            "initialize",
            json!({ "protocolVersion": version, "capabilities": {}, "clientInfo": client }),
        )
    }

    /// `tool` is a full name.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Reply> {
        let result = self.request("tools/call", json!({ "name": tool, "arguments": arguments }))?;
        let text = result["content"][0]["text"].as_str().context("the answer has no text")?;
        Ok(Reply { text: text.to_owned(), is_error: result["isError"] == true })
    }

    /// The result, or an error for a protocol error.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let request =
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params });
        self.send_line(request.to_string().as_bytes())?;
        loop {
            let mut message = self.receive().with_context(|| format!("during {method}"))?;
            if message["id"] == self.last_id {
                let result = message.get_mut("result").map(Value::take);
                return result.with_context(|| message.to_string());
            }
        }
    }

    /// The next message, whatever it answers.
    pub fn receive(&mut self) -> Result<Value> {
        let line = self.output.by_ref().lines().next().context("the server has ended")?;
        serde_json::from_str(&line?).context("stdout holds more than JSON-RPC")
    }

    pub fn send_line(&mut self, line: &[u8]) -> Result<()> {
        Ok(self
            .input
            .as_mut()
            .context("the input is closed")?
            .write_all(&[line, b"\n"].concat())?)
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Ends the server's input, and waits for it to end.
    pub fn hang_up(mut self) -> Result<ExitStatus> {
        self.input = None;
        Ok(self.child.wait()?)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
