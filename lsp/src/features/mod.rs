//! The requests that are answered. Each turns a value of the analysis into one of the protocol.

mod actions;
mod calls;
mod completion;
mod hover;
mod lenses;
mod navigation;
mod rename;
mod symbols;

use anyhow::Result;
use serde_json::{Value, from_value, json, to_value};

use crate::client::Client;
use crate::view::View;

pub const COMPLETION: &str = "textDocument/completion";

pub type Handler = fn(&View<'_>, Value) -> Result<Value>;

pub fn handler(method: &str) -> Option<Handler> {
    macro_rules! typed {
        ($answer:path) => {
            |view, params| Ok(to_value($answer(view, from_value(params)?)?)?)
        };
    }
    let handler: Handler = match method {
        "textDocument/definition" => typed!(navigation::definition),
        "textDocument/implementation" => typed!(navigation::implementation),
        "textDocument/references" => typed!(navigation::references),
        "textDocument/documentHighlight" => typed!(navigation::highlights),
        "textDocument/hover" => typed!(hover::hover),
        COMPLETION => typed!(completion::completion),
        "textDocument/codeAction" => typed!(actions::actions),
        "textDocument/prepareRename" => typed!(rename::prepare),
        "textDocument/rename" => typed!(rename::rename),
        "workspace/willRenameFiles" => typed!(rename::follow_moves),
        "textDocument/codeLens" => typed!(lenses::lenses),
        "textDocument/inlayHint" => typed!(lenses::hints),
        "workspace/executeCommand" => typed!(lenses::show),
        "textDocument/documentSymbol" => typed!(symbols::in_document),
        "workspace/symbol" => typed!(symbols::in_workspace),
        "textDocument/prepareCallHierarchy" => typed!(calls::prepare),
        "callHierarchy/incomingCalls" => typed!(calls::incoming),
        "callHierarchy/outgoingCalls" => typed!(calls::outgoing),
        _ => return None,
    };
    Some(handler)
}

pub fn capabilities(client: &Client) -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "positionEncoding": if client.encoding.is_some() { "utf-16" } else { "utf-8" },
        "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
        "definitionProvider": true,
        "implementationProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "hoverProvider": true,
        "completionProvider": { "triggerCharacters": ["\"", "'", "<", ">", "\\", "/", ":"] },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "codeLensProvider": { "resolveProvider": false },
        "inlayHintProvider": true,
        "executeCommandProvider": { "commands": [lenses::SHOW] },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "callHierarchyProvider": true,
        "renameProvider": { "prepareProvider": true },
        "workspace": { "fileOperations": { "willRename": { "filters": [
            { "scheme": "file", "pattern": { "glob": "**/*.{php,phtml,html}", "matches": "file" } },
            { "scheme": "file", "pattern": { "glob": "**", "matches": "folder" } },
        ] } } },
    })
}
