//! The editor's side of the Language Server Protocol, one request at a time.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::places::Place;

const LONGEST_SILENCE: Duration = Duration::from_secs(300);
/// A server that has said nothing for so long has dealt with an opened file.
const QUIET: Duration = Duration::from_millis(600);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub struct Editor {
    server: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    root: PathBuf,
    last_id: i32,
}

impl Editor {
    /// Starts a server in `root`, and shakes hands with it.
    pub fn start(command: &mut Command, root: &Path) -> Result<Self> {
        command.current_dir(root).env_remove("MAGENTO_ROOT").env_remove("MAGESNAP_SNAPSHOT");
        let mut server =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let input = server.stdin.take().context("the server has no input")?;
        let mut output = BufReader::new(server.stdout.take().context("the server has no output")?);
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?)
                .try_for_each(|it| sender.send(it).ok())
        });
        let mut editor = Self { server, input, messages, root: root.to_owned(), last_id: 0 };
        let hello = json!({
            "processId": null,
            "rootUri": uri(root),
            "capabilities": { "window": { "workDoneProgress": true } },
        });
        editor.request("initialize", &hello)?;
        editor.notify("initialized", &json!({}))?;
        Ok(editor)
    }

    pub fn open(&mut self, place: &Place) -> Result<()> {
        let (uri, language) = (self.uri(place), place.file.extension().and_then(|it| it.to_str()));
        let item = json!({ "uri": uri, "languageId": language, "version": 0, "text": place.text });
        self.notify("textDocument/didOpen", &json!({ "textDocument": item }))
    }

    pub fn close(&mut self, place: &Place) -> Result<()> {
        self.notify("textDocument/didClose", &json!({ "textDocument": { "uri": self.uri(place) } }))
    }

    /// `feature` is the part of the method after `textDocument/`.
    pub fn ask(&mut self, feature: &str, place: &Place) -> Result<Value> {
        let params = json!({
            "textDocument": { "uri": self.uri(place) },
            "position": place.position(),
            "context": { "includeDeclaration": false },
        });
        self.request(&format!("textDocument/{feature}"), &params)
    }

    pub fn request(&mut self, method: &str, params: &Value) -> Result<Value> {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({ "id": id, "method": method, "params": params }))?;
        let mut answer = self.wait_for(method, |it| it["id"] == id && it["method"].is_null())?;
        ensure!(answer["error"].is_null(), "{method} failed: {answer}");
        Ok(answer["result"].take())
    }

    pub fn notify(&mut self, method: &str, params: &Value) -> Result<()> {
        self.send(json!({ "method": method, "params": params }))
    }

    pub fn wait_for(&mut self, what: &str, is_it: impl Fn(&Value) -> bool) -> Result<Value> {
        loop {
            let message = self.receive(LONGEST_SILENCE)?;
            let message = message.with_context(|| format!("the server ended or hangs: {what}"))?;
            if is_it(&message) {
                return Ok(message);
            }
        }
    }

    pub fn wait_for_quiet(&mut self) -> Result<()> {
        while self.receive(QUIET)?.is_some() {}
        Ok(())
    }

    pub fn uri(&self, place: &Place) -> String {
        uri(&self.root.join(&place.file))
    }

    pub fn process_id(&self) -> u32 {
        self.server.id()
    }

    pub fn quit(mut self) -> Result<()> {
        self.request("shutdown", &Value::Null)?;
        self.notify("exit", &Value::Null)?;
        self.wait_for_quiet()
    }

    fn send(&mut self, message: Value) -> Result<()> {
        Ok(serde_json::from_value::<Message>(message)?.write(&mut self.input)?)
    }

    /// Agrees to whatever the server asks.
    fn receive(&mut self, patience: Duration) -> Result<Option<Value>> {
        let Ok(message) = self.messages.recv_timeout(patience) else { return Ok(None) };
        if let Message::Request(request) = &message {
            Message::from(Response::new_ok(request.id.clone(), ())).write(&mut self.input)?;
        }
        Ok(Some(serde_json::to_value(message)?))
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

fn uri(path: &Path) -> String {
    format!("file://{}", utf8_percent_encode(&path.to_string_lossy(), ESCAPED))
}
