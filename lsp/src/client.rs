//! The editor at the other end: what it can do, and how it is told and asked.

use std::io;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use line_index::WideEncoding;
use lsp_server::{Message, Notification, Request, RequestId, Response};
use lsp_types::{MessageType, ShowMessageParams};
use serde::Serialize;
use serde_json::Value;

pub struct Client {
    /// Nothing for UTF-8.
    pub encoding: Option<WideEncoding>,
    pub has_markdown: bool,
    pub has_snippets: bool,
    pub has_lenses: bool,
    pub has_progress: bool,
    pub moves_files: bool,
    last_id: AtomicI32,
    awaited: Mutex<HashMap<RequestId, Sender<Value>>>,
}

impl Client {
    /// Only the few capabilities that matter are read, so that no other can be malformed.
    pub fn new(capabilities: &Value) -> Self {
        let lists = |path: &str, word: &str| {
            Some(capabilities.pointer(path)?.as_array()?.iter().any(|it| it == word))
        };
        let has = |path: &str| capabilities.pointer(path).is_some_and(|it| it != false);
        let has_utf8 = lists("/general/positionEncodings", "utf-8").unwrap_or(false);
        Self {
            encoding: (!has_utf8).then_some(WideEncoding::Utf16),
            has_markdown: lists("/textDocument/hover/contentFormat", "markdown").unwrap_or(true),
            has_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            has_lenses: has("/textDocument/codeLens"),
            has_progress: has("/window/workDoneProgress"),
            moves_files: lists("/workspace/workspaceEdit/resourceOperations", "rename")
                == Some(true),
            last_id: AtomicI32::new(0),
            awaited: Mutex::default(),
        }
    }

    /// A refusal closes the channel.
    pub fn ask(&self, method: &str, params: impl Serialize) -> Receiver<Value> {
        let id = RequestId::from(self.last_id.fetch_add(1, Ordering::Relaxed));
        let (sender, answer) = mpsc::channel();
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner).insert(id.clone(), sender);
        send(Request::new(id, method.to_owned(), params));
        answer
    }

    pub fn take_answer(&self, Response { id, response_result }: Response) {
        let awaited = self.awaited.lock().unwrap_or_else(PoisonError::into_inner).remove(&id);
        if let (Some(sender), Ok(answer)) = (awaited, response_result) {
            sender.send(answer).ok();
        }
    }
}

/// If the editor has gone, the end of the input ends the server.
pub fn send(message: impl Into<Message>) {
    message.into().write(&mut io::stdout().lock()).ok();
}

pub fn notify(method: &str, params: impl Serialize) {
    send(Notification::new(method.to_owned(), params));
}

/// Shows a fault to the user.
pub fn warn(fault: &str) {
    let message = format!("magesnap: {fault}");
    notify("window/showMessage", ShowMessageParams { kind: MessageType::Warning, message });
}
