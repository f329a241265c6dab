//! The loop that reads messages. It keeps the documents itself, and gives each request a thread.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use foldhash::HashMap;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use magesnap_analysis::Deadline;
use magesnap_refactor::rector::Rector;
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::client::{self, Client};
use crate::view::View;
use crate::workspace::{Document, Workspace};
use crate::{
    STACK_SIZE, Watch, diagnostics, documents, features, framing, guarded, rector, spawn, uri,
};

/// Serves stdin and stdout until the editor leaves. `start` gets the editor's folders, and finds
/// and watches their shop.
pub fn serve(
    mut rector: Option<Rector>,
    start: impl Fn(&[PathBuf]) -> Result<Box<dyn Watch>>,
) -> Result<ExitCode> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build_global()?;
    let (mut input, mut session, mut is_shut_down) = (io::stdin().lock(), None::<Session>, false);
    while let Some(body) = framing::next_body(&mut input)? {
        match (serde_json::from_slice(&body), &session) {
            (Ok(Message::Notification(it)), _) if it.method == "exit" => break,
            (Ok(Message::Request(it)), None) if it.method == "initialize" => {
                session = Some(Session::new(it, rector.take(), &start));
            }
            (Ok(Message::Request(it)), None) => {
                refuse(it.id, ErrorCode::ServerNotInitialized, "`initialize` comes first");
            }
            (Ok(Message::Request(it)), _) if is_shut_down || it.method == "initialize" => {
                refuse(it.id, ErrorCode::InvalidRequest, "it comes too late");
            }
            (Ok(Message::Request(it)), _) if it.method == "shutdown" => {
                is_shut_down = true;
                client::send(Response::new_ok(it.id, ()));
            }
            (Ok(Message::Request(it)), Some(session)) => session.begin(it),
            (Ok(Message::Response(it)), Some(session)) => session.client.take_answer(it),
            (Ok(Message::Notification(it)), Some(session)) => {
                let method = it.method.clone();
                guarded(|| session.note(it))
                    .unwrap_or_else(|it| tracing::warn!("{method}: {it:#}"));
            }
            (Ok(_), None) => {}
            (Err(fault), _) => match serde_json::from_slice(&body) {
                Ok(Identified { id }) => refuse(id, ErrorCode::InvalidRequest, "it is no request"),
                Err(_) => tracing::warn!("a message cannot be read: {fault}"),
            },
        }
    }
    Ok(if is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[derive(Deserialize)]
struct Identified {
    id: RequestId,
}

fn refuse(id: RequestId, code: ErrorCode, reason: &str) {
    client::send(Response::new_err(id, code as i32, reason.to_owned()));
}

struct Session {
    client: Arc<Client>,
    /// Without a shop every answer is empty.
    workspace: Option<Arc<Workspace>>,
    running: Arc<Running>,
}

#[derive(Default)]
struct Running(Mutex<HashMap<RequestId, Deadline>>);

impl Running {
    fn lock(&self) -> MutexGuard<'_, HashMap<RequestId, Deadline>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Session {
    fn new(
        request: Request,
        rector: Option<Rector>,
        start: &impl Fn(&[PathBuf]) -> Result<Box<dyn Watch>>,
    ) -> Self {
        let Request { id, params, .. } = request;
        let client = Arc::new(Client::new(&params["capabilities"]));
        let info = json!({ "name": "magesnap", "version": env!("CARGO_PKG_VERSION") });
        let capabilities = features::capabilities(&client);
        client::send(Response::new_ok(
            id,
            json!({ "capabilities": capabilities, "serverInfo": info }),
        ));

        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|it| &it["uri"]).chain([&params["rootUri"]]);
        let folders = Vec::from_iter(uris.filter_map(|it| uri::file_of(it.as_str()?)));
        let workspace = start(&folders).and_then(|watch| {
            let workspace = Workspace::start(watch, Arc::clone(&client))?;
            let checked = Arc::clone(&workspace);
            spawn(move || diagnostics::publish_forever(&checked))?;
            if let Some(rector) = rector {
                let workspace = Arc::clone(&workspace);
                spawn(move || rector::run_forever(&workspace, rector))?;
            }
            Ok(workspace)
        });
        let workspace = workspace.inspect_err(|fault| client::warn(&format!("{fault:#}"))).ok();
        Self { client, workspace, running: Arc::default() }
    }

    fn note(&self, Notification { method, params }: Notification) -> Result<()> {
        let Some(workspace) = &self.workspace else { return Ok(()) };
        if method != "$/cancelRequest" {
            return documents::note(workspace, &method, params);
        }
        let Identified { id } = from_value(params)?;
        self.running.lock().get(&id).into_iter().for_each(Deadline::cancel);
        workspace.wake();
        Ok(())
    }

    fn begin(&self, Request { id, method, params }: Request) {
        let Some(handler) = features::handler(&method) else {
            return refuse(id, ErrorCode::MethodNotFound, &format!("there is no method {method}"));
        };
        let Some(workspace) = self.workspace.clone() else {
            return client::send(Response::new_ok(id, ()));
        };
        let file = params["textDocument"]["uri"].as_str().and_then(uri::file_of);
        let document = file.as_ref().and_then(|file| workspace.document(file));
        // Completion reads the text itself, so typing does not hold it up.
        let reads_text = method == features::COMPLETION;
        let edits = workspace.edits(file.as_deref().filter(|_| reads_text));
        let (deadline, running, own_id) =
            (Deadline::never(), Arc::clone(&self.running), id.clone());
        running.lock().insert(id.clone(), deadline.clone());
        let started = spawn(move || {
            let answer = guarded(|| {
                let Some(state) = workspace.state_after(edits, &deadline)? else {
                    return Ok(Some(Value::Null));
                };
                let is_overtaken = |asked: &Arc<Document>| {
                    let mut linked = state.documents.values();
                    linked.any(|it| it.uri == asked.uri && !Arc::ptr_eq(&it.text, &asked.text))
                };
                if !reads_text && document.as_ref().is_some_and(is_overtaken) {
                    return Ok(None);
                }
                let view = View { document, ..View::new(&workspace, &state, deadline.clone()) };
                handler(&view, params).map(Some)
            });
            running.lock().remove(&id);
            match answer {
                Ok(Some(answer)) => client::send(Response { id, response_result: Ok(answer) }),
                Ok(None) => refuse(id, ErrorCode::ContentModified, "the document has changed"),
                Err(_) if deadline.has_passed() => {
                    refuse(id, ErrorCode::RequestCanceled, "cancelled")
                }
                Err(fault) if fault.is::<serde_json::Error>() => {
                    refuse(id, ErrorCode::InvalidParams, &fault.to_string());
                }
                Err(fault) => refuse(id, ErrorCode::RequestFailed, &format!("{fault:#}")),
            }
        });
        if let Err(fault) = started {
            self.running.lock().remove(&own_id);
            refuse(own_id, ErrorCode::RequestFailed, &format!("no thread can start: {fault}"));
        }
    }
}
