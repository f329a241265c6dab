//! An editor: it keeps its own copy of each open file, and counts columns in UTF-16.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Shop;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub root: PathBuf,
    /// What the server has sent unasked.
    pub heard: Vec<Value>,
    child: Child,
    messages: Receiver<Value>,
    open: BTreeMap<String, (i64, String)>,
    last_id: i64,
}

impl Editor {
    pub fn start(shop: &Shop, capabilities: Value) -> Self {
        let mut editor = Self::spawn(&mut shop.command("magesnap"), &shop.root);
        editor.initialize(&shop.root, capabilities);
        editor
    }

    pub fn spawn(magesnap: &mut Command, root: &Path) -> Self {
        Self::spawn_with(magesnap, root, &["--stdio"])
    }

    pub fn spawn_with(magesnap: &mut Command, root: &Path, flags: &[&str]) -> Self {
        let piped = magesnap.arg("lsp").args(flags).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() + output.read_line(&mut header).unwrap()
                > 0
            {
                let mut body = vec![0; header["Content-Length:".len()..].trim().parse().unwrap()];
                output.read_exact(&mut body).unwrap();
                sender.send(serde_json::from_slice(&body).unwrap()).ok();
                header.clear();
            }
        });
        Self {
            root: root.into(),
            heard: Vec::new(),
            child,
            messages,
            open: BTreeMap::new(),
            last_id: 0,
        }
    }

    pub fn initialize(&mut self, folder: &Path, capabilities: Value) -> Value {
        let params = json!({ "rootUri": format!("file://{}", folder.display()), "capabilities": capabilities });
        let answer = self.ask("initialize", params);
        self.notify("initialized", json!({}));
        answer
    }

    pub fn write(&mut self, bytes: &str) {
        self.child.stdin.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    pub fn send(&mut self, message: impl ToString) {
        let body = message.to_string();
        self.write(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    pub fn begin(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.send(
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        self.last_id
    }

    pub fn response(&mut self, id: i64) -> Value {
        self.hear(|it| it["id"] == id && it["method"].is_null())
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params.clone());
        let mut response = self.response(id);
        assert_eq!(response["error"], Value::Null, "{method} {params}");
        response["result"].take()
    }

    /// The last message so far that fits, or else the next. To a question it gives the first choice.
    pub fn hear(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(message) = self.heard.iter().rfind(|it| fits(it)) {
                return message.clone();
            }
            let message = self.messages.recv_timeout(PATIENCE).expect("the server is silent");
            if !message["method"].is_null() && !message["id"].is_null() {
                self.send(
                    json!({ "id": message["id"], "result": message["params"]["actions"][0] }),
                );
            }
            self.heard.push(message);
        }
    }

    pub fn exit_code(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.child.wait().unwrap().code()
    }

    pub fn uri(&self, path: &str) -> String {
        format!("file://{}", self.root.join(path).display())
    }

    pub fn path(&self, uri: &Value) -> String {
        uri.as_str().unwrap().strip_prefix(&self.uri("")).unwrap().to_owned()
    }

    pub fn text(&self, path: &str) -> String {
        let open = self.open.get(path).map(|(_, text)| text.clone());
        open.unwrap_or_else(|| {
            fs::read_to_string(self.root.join(path)).unwrap().replace('\u{feff}', "")
        })
    }

    pub fn open(&mut self, path: &str) {
        self.open_with(path, &self.text(path));
    }

    pub fn open_with(&mut self, path: &str, text: &str) {
        self.last_id += 1;
        self.open.insert(path.to_owned(), (self.last_id, text.to_owned()));
        let document = json!({ "uri": self.uri(path), "languageId": "", "version": self.last_id, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, path: &str) {
        self.open.remove(path);
        self.notify("textDocument/didClose", self.document(path));
    }

    /// Replaces the first `old`, in a file that it opens if need be.
    #[track_caller]
    pub fn edit(&mut self, path: &str, old: &str, new: &str) {
        let start = self.text(path).find(old).expect(old);
        self.splice(path, start..start + old.len(), new);
    }

    pub fn splice(&mut self, path: &str, bytes: std::ops::Range<usize>, new: &str) {
        if !self.open.contains_key(path) {
            self.open(path);
        }
        let (uri, (version, text)) = (self.uri(path), self.open.get_mut(path).unwrap());
        let range =
            json!({ "start": position(text, bytes.start), "end": position(text, bytes.end) });
        text.replace_range(bytes, new);
        self.last_id += 1;
        *version = self.last_id;
        let changes = [json!({ "range": range, "text": new })];
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
    }

    pub fn document(&self, path: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(path) } })
    }

    /// The parameters of any request about the `|` in `piece`.
    #[track_caller]
    pub fn at(&self, path: &str, piece: &str) -> Value {
        let start = self.text(path).find(&piece.replace('|', "")).expect(piece);
        self.at_byte(path, start + piece.find('|').unwrap())
    }

    pub fn at_byte(&self, path: &str, byte: usize) -> Value {
        let at = position(&self.text(path), byte);
        json!({
            "textDocument": { "uri": self.uri(path) },
            "position": at,
            "range": { "start": at, "end": at },
            "context": { "includeDeclaration": true, "diagnostics": [] },
        })
    }

    #[track_caller]
    pub fn ask_at(&mut self, method: &str, path: &str, piece: &str) -> Value {
        self.ask(&format!("textDocument/{method}"), self.at(path, piece))
    }

    /// Waits for diagnostics of the file's present version that `fit`.
    pub fn diagnostics_when(&mut self, path: &str, fit: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let (uri, version) = (self.uri(path), json!(self.open.get(path).map(|it| it.0)));
        let told = self.hear(|it| {
            let (params, all) = (&it["params"], it["params"]["diagnostics"].as_array());
            params["uri"] == uri && params["version"] == version && all.is_some_and(|it| fit(it))
        });
        told["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// The rules of the file's diagnostics.
    pub fn rules(&mut self, path: &str) -> Vec<String> {
        let all = self.diagnostics_when(path, |_| true);
        all.iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
    }

    /// Such as `Model/Wrapper.php:5 Wrapper`, with the text of the range, which must lie in its file.
    #[track_caller]
    pub fn shown(&self, uri: &Value, range: &Value) -> String {
        let path = self.path(uri);
        let text = self.text(&path);
        let inside = &text[byte(&text, &range["start"])..byte(&text, &range["end"])];
        let (name, line) =
            (path.trim_start_matches("app/code/Lab/Gift/"), range["start"]["line"].as_u64());
        format!("{name}:{} {inside}", line.unwrap() + 1).trim_end().to_owned()
    }

    #[track_caller]
    pub fn places(&mut self, method: &str, path: &str, piece: &str) -> Vec<String> {
        let all = self.ask_at(method, path, piece);
        all.as_array().unwrap().iter().map(|it| self.shown(&it["uri"], &it["range"])).collect()
    }

    pub fn apply(&mut self, path: &str, edit: &Value) {
        let (text, range) = (self.text(path), &edit["range"]);
        let bytes = byte(&text, &range["start"])..byte(&text, &range["end"]);
        self.splice(path, bytes, edit["newText"].as_str().unwrap());
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn position(text: &str, byte: usize) -> Value {
    let line = text[..byte].rsplit('\n').next().unwrap();
    json!({ "line": text[..byte].matches('\n').count(), "character": line.encode_utf16().count() })
}

#[track_caller]
fn byte(text: &str, at: &Value) -> usize {
    let [line, column] = ["line", "character"].map(|key| at[key].as_u64().unwrap() as usize);
    let start: usize = text.split('\n').take(line).map(|it| it.len() + 1).sum();
    let line = text[start..].split(['\r', '\n']).next().unwrap();
    let mut ends = (0..=line.len()).filter(|end| line.is_char_boundary(*end));
    start
        + ends.find(|end| line[..*end].encode_utf16().count() == column).expect("outside the line")
}
