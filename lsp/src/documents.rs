//! Follows the editor as it opens, changes, saves and closes files.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use lsp_types::{DidChangeTextDocumentParams, TextDocumentContentChangeEvent as Change, Uri};
use serde::Deserialize;
use serde_json::{Value, from_value};

use crate::text::{BOM, Text};
use crate::uri;
use crate::workspace::{Document, Workspace};

/// Of the parameters of `didOpen`. The file's name tells its language, whatever the editor calls it.
#[derive(Deserialize)]
struct Opened {
    uri: Uri,
    version: i32,
    text: String,
}

/// Any other notification is passed over, as is a document that is no file.
pub fn note(workspace: &Workspace, method: &str, mut params: Value) -> Result<()> {
    let Some(file) = params["textDocument"]["uri"].as_str().and_then(uri::file_of) else {
        return Ok(());
    };
    let text_of = |text| Arc::new(Text::new(text, workspace.client.encoding));
    let document = match (method, workspace.document(&file).as_deref().cloned()) {
        ("textDocument/didOpen", _) => {
            let Opened { uri, version, text } = from_value(params["textDocument"].take())?;
            let hides_bom = !text.starts_with(BOM) && has_bom(&file);
            Some(Document { uri, version, text: text_of(text), hides_bom, is_edited: false })
        }
        ("textDocument/didChange", Some(last)) => {
            let DidChangeTextDocumentParams { text_document, content_changes } =
                from_value(params)?;
            let apply = |text: Arc<Text>, change| match change {
                Change::TextDocumentContentChangePartial(it) => {
                    Arc::new(text.edited(it.range, &it.text))
                }
                Change::TextDocumentContentChangeWholeDocument(it) => text_of(it.text),
            };
            let text = content_changes.into_iter().fold(Arc::clone(&last.text), apply);
            Some(Document { version: text_document.version, text, is_edited: true, ..last })
        }
        // The user has saved it in another encoding.
        ("textDocument/didSave", Some(last)) if last.hides_bom && !has_bom(&file) => {
            Some(Document { hides_bom: false, ..last })
        }
        ("textDocument/didClose", Some(_)) => None,
        _ => return Ok(()),
    };
    workspace.set_document(file, document);
    Ok(())
}

fn has_bom(file: &Path) -> bool {
    let mut start = [0; BOM.len()];
    // Opening a pipe would never end.
    file.is_file()
        && File::open(file).and_then(|mut it| it.read_exact(&mut start)).is_ok()
        && start == BOM.as_bytes()
}
