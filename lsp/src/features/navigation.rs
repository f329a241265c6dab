//! Definition, implementation, references and highlights.

use anyhow::Result;
use lsp_types::{
    DocumentHighlight, DocumentHighlightKind, Location, ReferenceParams, TextDocumentPositionParams,
};
use magesnap_analysis::graph::Certainty;
use magesnap_analysis::references::{Occurrence, references_among};
use magesnap_analysis::{Symbol, editor};
use magesnap_format::FileRef;

use crate::view::View;

pub fn definition(view: &View<'_>, at: TextDocumentPositionParams) -> Result<Vec<Location>> {
    let Some((file, text)) = view.file(&at.text_document.uri)? else { return Ok(Vec::new()) };
    view.locations(&editor::definitions_at(&view.shop, file, text.offset(at.position))?)
}

pub fn implementation(view: &View<'_>, at: TextDocumentPositionParams) -> Result<Vec<Location>> {
    let Some(found) = view.symbol_at(&at)? else { return Ok(Vec::new()) };
    view.locations(&editor::implementations(&view.shop, &found.symbol, found.file.class.area)?)
}

pub fn references(view: &View<'_>, params: ReferenceParams) -> Result<Vec<Location>> {
    let Some(found) = view.symbol_at(&params.text_document_position_params)? else {
        return Ok(Vec::new());
    };
    let all = likely(view, &found, |_| true)?.into_iter();
    let wanted = all.filter(|it| params.context.include_declaration || !it.is_declaration());
    view.locations(&Vec::from_iter(wanted.map(|it| it.place())))
}

pub fn highlights(
    view: &View<'_>,
    at: TextDocumentPositionParams,
) -> Result<Vec<DocumentHighlight>> {
    let Some(found) = view.symbol_at(&at)? else { return Ok(Vec::new()) };
    let text = view.text(&found.file.path)?;
    let highlight = |it: Occurrence<'_>| {
        use DocumentHighlightKind::{Read, Write};
        let kind = if it.is_declaration() { Write } else { Read };
        DocumentHighlight { range: text.range(it.span), kind: Some(kind) }
    };
    Ok(likely(view, &found, |file| file.path == found.file.path)?
        .into_iter()
        .map(highlight)
        .collect())
}

/// Without the calls that only share the name of a known method, which would drown the others.
fn likely<'a>(
    view: &View<'a>,
    sought: &Occurrence<'a>,
    is_read: impl Fn(&FileRef<'a>) -> bool,
) -> Result<Vec<Occurrence<'a>>> {
    let mut found = references_among(&view.shop, &sought.symbol, is_read)?;
    if matches!(sought.symbol, Symbol::Method(_)) && sought.certainty != Certainty::Name {
        found.retain(|it| it.certainty != Certainty::Name);
    }
    Ok(found)
}
