//! Completion.

use std::sync::Arc;

use anyhow::Result;
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionList, InsertTextFormat,
    TextDocumentPositionParams, TextEdit,
};
use magesnap_analysis::editor::{self, Candidate};
use magesnap_analysis::{IdKind, SymbolKind};

use crate::view::View;

pub fn completion(view: &View<'_>, at: TextDocumentPositionParams) -> Result<CompletionList> {
    let Some((file, linked)) = view.file(&at.text_document.uri)? else {
        return Ok(CompletionList::default());
    };
    let text = view.document.as_ref().map_or(linked, |it| Arc::clone(&it.text));
    let shop = view.state.last_parsed().shop(view.shop.deadline.clone());
    let found = editor::completions(&shop, file, text.body(), text.offset(at.position))?;
    let Some(found) = found else { return Ok(CompletionList::default()) };
    let range = text.range(found.span);
    let before = text.body().get(..found.span.start as usize).unwrap_or_default();
    let line = before.rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    let item = |(rank, Candidate { name, kind, detail, tail }): (usize, _)| {
        let is_snippet = view.client.has_snippets && !tail.1.is_empty();
        let (before, after) = (name.clone() + &tail.0, tail.1);
        let written =
            if is_snippet { escaped(&before) + "$0" + &escaped(&after) } else { before + &after };
        // An editor gives the later lines of a snippet the indentation of its first.
        let written = written.replace('\n', &format!("\n{}", if is_snippet { "" } else { indent }));
        let edit = TextEdit { range, new_text: text.with_own_line_ends(&written) };
        CompletionItem {
            label: name,
            kind: Some(icon(kind)),
            detail,
            sort_text: Some(format!("{rank:04}")),
            insert_text_format: is_snippet.then_some(InsertTextFormat::Snippet),
            text_edit: Some(CompletionItemTextEdit::TextEdit(edit)),
            ..CompletionItem::default()
        }
    };
    let items = found.candidates.into_iter().enumerate().map(item).collect();
    // Only the best candidates are given, so the editor is to ask again as more is typed.
    Ok(CompletionList { is_incomplete: true, items, ..CompletionList::default() })
}

fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('$', r"\$").replace('}', r"\}")
}

fn icon(kind: Option<SymbolKind>) -> CompletionItemKind {
    match kind {
        None => CompletionItemKind::Property,
        Some(SymbolKind::Class) => CompletionItemKind::Class,
        Some(SymbolKind::Method | SymbolKind::PluginMethod) => CompletionItemKind::Method,
        Some(SymbolKind::Constant) => CompletionItemKind::Constant,
        Some(SymbolKind::Parameter) => CompletionItemKind::Variable,
        Some(SymbolKind::Module) => CompletionItemKind::Module,
        Some(SymbolKind::Id(IdKind::Event)) => CompletionItemKind::Event,
        Some(SymbolKind::Id(IdKind::Template | IdKind::Script)) => CompletionItemKind::File,
        Some(SymbolKind::Id(_)) => CompletionItemKind::Value,
    }
}
