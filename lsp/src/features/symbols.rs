//! The symbols of a document and of the workspace.

use anyhow::Result;
use lsp_types::{
    BaseSymbolInformation, DocumentSymbolParams, Location, SymbolInformation, SymbolKind,
    WorkspaceSymbolParams,
};
use magesnap_analysis::editor::{self, Declared};
use magesnap_analysis::{IdKind, Symbol};

use crate::view::View;

/// An editor nests them by their ranges.
pub fn in_document(
    view: &View<'_>,
    params: DocumentSymbolParams,
) -> Result<Vec<SymbolInformation>> {
    let uri = params.text_document.uri;
    let Some((file, text)) = view.file(&uri)? else { return Ok(Vec::new()) };
    let located = |it: Declared| {
        let range = it.lines.map_or_else(|| text.range_of(&it.place), |it| text.range_of_lines(it));
        information(it, Location { uri: uri.clone(), range })
    };
    // An editor refuses the whole answer for one name that is blank.
    let all = editor::declared_in(&view.shop, file)?.into_iter();
    Ok(all.filter(|it| !it.name.trim().is_empty()).map(located).collect())
}

pub fn in_workspace(
    view: &View<'_>,
    params: WorkspaceSymbolParams,
) -> Result<Vec<SymbolInformation>> {
    let all = editor::declared_like(&view.shop, &params.query)?;
    let locations = view.locations(&Vec::from_iter(all.iter().map(|it| it.place.clone())))?;
    Ok(all.into_iter().zip(locations).map(|(it, location)| information(it, location)).collect())
}

#[expect(deprecated, reason = "the type has no other way to be made")]
fn information(Declared { name, symbol, .. }: Declared, location: Location) -> SymbolInformation {
    let kind = icon(symbol.as_ref());
    let base_symbol_information =
        BaseSymbolInformation { name, kind, tags: None, container_name: None };
    SymbolInformation { deprecated: None, location, base_symbol_information }
}

pub fn icon(symbol: Option<&Symbol>) -> SymbolKind {
    match symbol {
        None => SymbolKind::Object,
        Some(Symbol::Class(_) | Symbol::VirtualType(_)) => SymbolKind::Class,
        Some(Symbol::Method(_)) => SymbolKind::Method,
        Some(Symbol::Constant(_)) => SymbolKind::Constant,
        Some(Symbol::Parameter(_)) => SymbolKind::Variable,
        Some(Symbol::Namespace(_)) => SymbolKind::Namespace,
        Some(Symbol::Module(_)) => SymbolKind::Module,
        Some(Symbol::File(_) | Symbol::Id(IdKind::Template | IdKind::Script, _)) => {
            SymbolKind::File
        }
        Some(Symbol::Id(IdKind::Event, _)) => SymbolKind::Event,
        Some(Symbol::Id(IdKind::Table | IdKind::GraphQlType, _)) => SymbolKind::Struct,
        Some(Symbol::Id(IdKind::Column | IdKind::GraphQlField, _)) => SymbolKind::Field,
        Some(Symbol::Id(..)) => SymbolKind::Key,
    }
}
