//! Renames, and what must follow as the editor moves files. The editor makes the edits.

use anyhow::{Result, ensure};
use itertools::Itertools;
use lsp_types::{RenameFilesParams, RenameParams, TextDocumentPositionParams, Uri, WorkspaceEdit};
use magesnap_analysis::edit::Edit;
use magesnap_analysis::references::Form;
use magesnap_analysis::{Deadline, Symbol};
use magesnap_format::records::php::short_name;
use magesnap_indexer::overlay::Unsaved;
use magesnap_refactor::rename::{Kind, Rename};
use magesnap_refactor::{Checkout, begin};
use serde_json::{Value, json};

use super::actions::workspace_edit;
use crate::view::View;
use crate::{client, uri};

/// A message names no more places. The log has them all.
const MAX_SHOWN: usize = 5;

pub fn prepare(view: &View<'_>, at: TextDocumentPositionParams) -> Result<Option<Value>> {
    let Some(found) = view.symbol_at(&at)?.filter(|it| it.is_certain()) else { return Ok(None) };
    Kind::of(&found.symbol)?;
    let text = view.text(&found.file.path)?;
    let written = found.span.text(text.body());
    let placeholder = match &found.symbol {
        Symbol::Method(member) | Symbol::Parameter(member) => member.name.clone(),
        Symbol::Class(class) if found.form != Form::Whole => short_name(class).to_owned(),
        Symbol::Id(_, id) if id.eq_ignore_ascii_case(written) => written.to_owned(),
        other => other.to_string(),
    };
    Ok(Some(json!({ "range": text.range(found.span), "placeholder": placeholder })))
}

pub fn rename(view: &View<'_>, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
    let found = view.symbol_at(&params.text_document_position_params)?;
    let Some(found) = found.filter(|it| it.is_certain()) else { return Ok(None) };
    let rename = planned(view, |checkout| checkout.rename(&found.symbol, &params.new_name))?;
    edit_for(view, rename).map(Some)
}

/// The editor moves the files whatever the answer is, so a refusal is shown.
pub fn follow_moves(view: &View<'_>, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
    let saved = view.state.saved().shop(Deadline::never());
    let path = |uri: &Uri| match uri::file_of(&uri.0) {
        Some(file) => magesnap_refactor::shop_path(&saved, &view.workspace.root, &file),
        None => Ok(None),
    };
    let mut moved = Vec::new();
    for file in &params.files {
        let both = path(&file.old_uri)?.zip(path(&file.new_uri)?);
        moved.extend(
            both.map(|(from, to)| [from, to].map(|it| it.trim_end_matches('/').to_owned()).into()),
        );
    }
    let rename = planned(view, |checkout| checkout.follow_moves(&moved));
    let edit = rename.and_then(|it| it.map(|rename| edit_for(view, rename)).transpose());
    Ok(edit
        .inspect_err(|why| client::warn(&format!("nothing follows the move: {why:#}")))
        .unwrap_or(None))
}

fn planned<T>(
    view: &View<'_>,
    plan: impl FnOnce(Checkout<'_>) -> magesnap_refactor::Result<T>,
) -> Result<T> {
    begin(&view.workspace.root, false)?;
    let mut unsaved = Unsaved::new();
    for (path, document) in &view.state.documents {
        let is_known = view.shop.snapshot.file(path)?.is_some();
        unsaved.extend(is_known.then(|| (path.clone(), Some(document.bytes()))));
    }
    Ok(plan(Checkout { options: &view.workspace.options()?, shop: &view.shop, unsaved: &unsaved })?)
}

fn edit_for(
    view: &View<'_>,
    Rename { mut edits, doubts, elsewhere, .. }: Rename,
) -> Result<WorkspaceEdit> {
    let is_move = |edit: &Edit| matches!(edit, Edit::Move { .. });
    ensure!(
        view.client.moves_files || !edits.iter().any(is_move),
        "it moves files, which this editor cannot do; use `magesnap rename`"
    );
    // What lies in a folder moves before that does.
    let first_move = edits.partition_point(|edit| !is_move(edit));
    edits[first_move..].reverse();

    let places = doubts.iter().map(|it| it.place.to_string()).collect_vec();
    let mut notes = elsewhere.iter().map(|it| format!("Beyond the code: {it}.")).collect_vec();
    if !places.is_empty() {
        let message = format!("Not proved, so not changed:\n{}", places.join("\n"));
        client::notify("window/logMessage", json!({ "type": 2, "message": message }));
        let shown = magesnap_analysis::words::abridged(&places, MAX_SHOWN);
        notes.insert(0, format!("Not proved, so not changed: {shown}."));
    }
    if !notes.is_empty() {
        client::warn(&notes.join(" "));
    }
    workspace_edit(view, &edits)
}
