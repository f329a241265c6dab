//! Quick fixes: those of the findings at the cursor, and the files that may be made from there.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CreateFile, DocumentChange,
    OptionalVersionedTextDocumentIdentifier, Range, RenameFile, TextDocumentEdit,
    TextDocumentIdentifier, TextEdit, Uri, WorkspaceEdit,
};
use magesnap_analysis::edit::Edit;
use magesnap_analysis::editor::{self, Action};

use crate::view::View;
use crate::{diagnostics, rector};

pub fn actions(view: &View<'_>, params: CodeActionParams) -> Result<Vec<CodeAction>> {
    let is_wanted = params.context.only.is_none_or(|it| it.contains(&CodeActionKind::QuickFix));
    let Some((file, text)) = view.file(&params.text_document.uri)?.filter(|_| is_wanted) else {
        return Ok(Vec::new());
    };
    let (Range { start, end }, mut all) = (params.range, Vec::new());
    for finding in diagnostics::findings(view)?.iter().filter(|it| it.place.file == file.path) {
        let range = text.range_of(&finding.place);
        if range.end.line < start.line || end.line < range.start.line {
            continue;
        }
        let diagnostics = Some(vec![diagnostics::diagnostic(view, finding)?]);
        if let Some(fix) = finding.fix.as_ref().filter(|fix| !fix.edits.is_empty()) {
            let (diagnostics, is_preferred) = (diagnostics.clone(), Some(true));
            all.push(CodeAction {
                diagnostics,
                is_preferred,
                ..action(view, &fix.title, &fix.edits)?
            });
        }
        if let Some(class) = &finding.missing_class
            && let Some(Action { title, edits }) =
                editor::class_creation(&view.shop, class, &file.path)?
        {
            all.push(CodeAction { diagnostics, ..action(view, &title, &edits)? });
        }
    }
    for Action { title, edits } in editor::template_overrides(&view.shop, file, text.offset(start))?
    {
        all.push(action(view, &title, &edits)?);
    }
    for fix in rector::fixes(view, &file.path, params.range)? {
        let diagnostics = Some(fix.diagnostics);
        all.push(CodeAction { diagnostics, ..action(view, &fix.title, &fix.edits)? });
    }
    Ok(all)
}

fn action(view: &View<'_>, order: &str, edits: &[Edit]) -> Result<CodeAction> {
    let (first, rest) = order.split_at_checked(1).unwrap_or(("", order));
    Ok(CodeAction {
        title: first.to_uppercase() + &rest.replace('`', ""),
        kind: Some(CodeActionKind::QuickFix),
        edit: Some(workspace_edit(view, edits)?),
        ..CodeAction::default()
    })
}

/// The spans count in the files as they are, so those are edited before any is moved.
pub fn workspace_edit(view: &View<'_>, edits: &[Edit]) -> Result<WorkspaceEdit> {
    let (mut replaced, mut others) = (HashMap::<Uri, Vec<_>>::new(), Vec::new());
    for edit in edits {
        match edit {
            Edit::Replace { file, span, text } => {
                let old = view.text(file)?;
                let edit =
                    TextEdit { range: old.range(*span), new_text: old.with_own_line_ends(text) };
                replaced.entry(view.uri(file)).or_default().push(edit);
            }
            Edit::Create { file, text } => {
                let created =
                    CreateFile { uri: view.uri(file), options: None, annotation_id: None };
                let filled = TextEdit { range: Range::default(), new_text: text.clone() };
                others.push(DocumentChange::CreateFile(created));
                others.push(change((view.uri(file), vec![filled])));
            }
            Edit::Move { file, to } => {
                let (old_uri, new_uri) = (view.uri(file), view.uri(to));
                let moved = RenameFile { old_uri, new_uri, options: None, annotation_id: None };
                others.push(DocumentChange::RenameFile(moved));
            }
        }
    }
    // Every editor takes the plain form.
    Ok(if others.is_empty() {
        WorkspaceEdit { changes: Some(replaced), ..WorkspaceEdit::default() }
    } else {
        let all = replaced.into_iter().map(change).chain(others).collect_vec();
        WorkspaceEdit { document_changes: Some(all), ..WorkspaceEdit::default() }
    })
}

fn change((uri, edits): (Uri, Vec<TextEdit>)) -> DocumentChange {
    let text_document_identifier = TextDocumentIdentifier { uri };
    DocumentChange::TextDocumentEdit(TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier {
            version: None,
            text_document_identifier,
        },
        edits: edits.into_iter().map(lsp_types::Edit::TextEdit).collect(),
    })
}
