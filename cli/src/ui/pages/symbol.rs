//! The page of any symbol.

use magesnap_analysis::{IdKind, Result, Symbol};

use super::{
    block, class, event, file, id, layout, method, module, route, setting, table, ui_component,
    view_file,
};
use crate::ui::page::Page;
use crate::ui::visit::Visit;

pub fn view(visit: Visit<'_>, symbol: &Symbol) -> Result<Page> {
    match symbol {
        Symbol::Class(name) | Symbol::VirtualType(name) => class::view(visit, symbol, name),
        Symbol::Method(member) => method::view(visit, member),
        Symbol::Module(_) | Symbol::Id(IdKind::Component, _) => module::view(visit, symbol),
        Symbol::File(path) => file::view(visit, path),
        Symbol::Id(IdKind::Block, name) => block::view(visit, name),
        Symbol::Id(IdKind::ConfigPath, path) => setting::view(visit, path),
        Symbol::Id(IdKind::Event, name) => event::view(visit, name),
        Symbol::Id(IdKind::LayoutHandle, handles) => layout::view(visit, handles),
        Symbol::Id(IdKind::Route | IdKind::ApiRoute, url) => route::view(visit, url),
        Symbol::Id(IdKind::Table, name) => table::view(visit, name),
        Symbol::Id(kind @ (IdKind::Template | IdKind::Script), id) => {
            view_file::view(visit, *kind, id)
        }
        Symbol::Id(IdKind::UiComponent, name) => ui_component::view(visit, name),
        _ => id::view(visit, symbol),
    }
}
