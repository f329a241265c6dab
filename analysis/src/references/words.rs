//! The symbol that a plain string stands for.

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Span;
use magesnap_format::records::spelling::{NameKind, Spelling};
use magesnap_lookup::design::{ViewId, ViewKind, is_module_name};
use magesnap_lookup::requirejs::{TEXT_PLUGIN, own_file};

use super::members::class_behind;
use super::occurrence::{Form, Occurrence};
use super::open_file::OpenFile;
use crate::{IdKind, MemberName, ModuleName, Result, Symbol, SymbolKind, classes, resolve};

/// The kinds whose declared names are looked up for a string that nothing else explains.
const GUESSED: [IdKind; 12] = [
    IdKind::Event,
    IdKind::ConfigPath,
    IdKind::Table,
    IdKind::AclResource,
    IdKind::MenuItem,
    IdKind::Topic,
    IdKind::Consumer,
    IdKind::CronJob,
    IdKind::Indexer,
    IdKind::Block,
    IdKind::EmailTemplate,
    IdKind::Fieldset,
];

/// What a topic or an extension attribute may have in place of a class.
const SIMPLE_TYPES: [&str; 9] =
    ["anyType", "bool", "boolean", "double", "float", "int", "integer", "mixed", "string"];

/// What `word` names in a place for `kind`, unless it has not the shape of one. The `owner` is the
/// class of a member, the table of a column or the module of a template.
pub fn named<'a>(
    open: &OpenFile<'a, '_>,
    kind: SymbolKind,
    word: Spelling<'_>,
) -> Result<Option<Occurrence<'a>>> {
    let Spelling { name, owner, span, line, role, .. } = word;
    let member = || -> Result<MemberName> {
        let area = open.file.class.area.unwrap_or(Area::Global);
        let class = owner.map(|owner| class_behind(open.shop, owner, area)).transpose()?;
        Ok(MemberName::new(&class.unwrap_or_default(), name))
    };
    let symbol = match kind {
        // The scanner has split `Class::member` in two.
        SymbolKind::Class | SymbolKind::Method if name.contains("::") => return Ok(None),
        SymbolKind::Class if SIMPLE_TYPES.contains(&name) => return Ok(None),
        SymbolKind::Class => classes::symbol(open.shop, name)?,
        SymbolKind::Method => Symbol::Method(member()?),
        SymbolKind::Parameter => Symbol::Parameter(member()?),
        SymbolKind::Module if is_module_name(name) => Symbol::Module(ModuleName::new(name)),
        SymbolKind::Id(kind) => match id(open, kind, name, owner) {
            Some(symbol) => symbol,
            None => return Ok(None),
        },
        SymbolKind::Module | SymbolKind::Constant | SymbolKind::PluginMethod => return Ok(None),
    };
    let form = match &symbol {
        Symbol::Id(_, id) if id.eq_ignore_ascii_case(name) => Form::Whole,
        Symbol::Id(_, id) if id.ends_with(name) => Form::Ending,
        Symbol::Id(..) => Form::Other,
        _ => Form::Whole,
    };
    let found = open.occurrence(symbol, span, line, role).written(form);
    Ok(Some(if kind == SymbolKind::Method && owner.is_none() { found.possible() } else { found }))
}

/// Each symbol has one id, however a place writes it.
fn id(open: &OpenFile<'_, '_>, kind: IdKind, word: &str, owner: Option<&str>) -> Option<Symbol> {
    let id = match (kind, owner) {
        (IdKind::Template | IdKind::Script, _) => return view(open, kind, word, owner),
        (IdKind::ConfigPath, None) if !word.contains('/') => return None,
        (IdKind::AclResource | IdKind::MenuItem, _) if ["self", "anonymous"].contains(&word) => {
            return None;
        }
        (IdKind::ConfigPath, Some(group)) => format!("{group}/{word}"),
        (IdKind::Column, Some(table)) => format!("{table}.{word}"),
        (IdKind::Event, _) => word.to_lowercase(),
        (IdKind::Route, _) if word.contains(['*', ':', '.']) => return None,
        (IdKind::Route, _) => route(word),
        _ => word.to_owned(),
    };
    Some(Symbol::Id(kind, id))
}

/// The three parts that choose an action.
pub fn route(url: &str) -> String {
    let parts = url.split('/').filter(|part| !part.is_empty());
    parts.chain(["index"; 2]).take(3).join("/").to_lowercase()
}

fn view(open: &OpenFile<'_, '_>, kind: IdKind, word: &str, owner: Option<&str>) -> Option<Symbol> {
    let word = word.trim_start_matches(TEXT_PLUGIN);
    let extension = word.rsplit_once('.').map(|(_, end)| end).filter(|end| !end.contains('/'));
    let component = open.file.class.component.as_deref().filter(|it| is_module_name(it));
    let in_module = |module: Option<&str>| ViewId {
        module: module.map(str::to_owned),
        ..ViewId::parse(ViewKind::Template, word)
    };
    let id = match extension {
        _ if word.contains("://") || word.contains(['$', '<', ' ']) => return None,
        Some("phtml" | "html" | "js" | "css" | "less") if word.contains("::") => {
            ViewId::parse(ViewKind::Static, word)
        }
        Some("phtml") => in_module(owner.or(component)),
        Some("html") if owner.is_some() && !word.contains("/template") => in_module(owner),
        Some("html" | "js" | "css") => own_file(&format!("{TEXT_PLUGIN}{word}")),
        _ if kind == IdKind::Script => return Some(Symbol::Id(kind, word.to_owned())),
        None if word.contains('/') => ViewId::of_knockout(word),
        _ => return None,
    };
    Some(view_symbol(&id))
}

/// A script goes by its RequireJS id, and any other view file by `Vendor_Module::path`.
pub fn view_symbol(id: &ViewId) -> Symbol {
    match id.requirejs_id().filter(|_| id.path.ends_with(".js")) {
        Some(script) => Symbol::Id(IdKind::Script, script),
        None => Symbol::Id(IdKind::Template, id.to_string()),
    }
}

/// What a string may name in a place that expects nothing. A path or an id with a module is certain
/// if it is the name of one thing; a plain word never is.
pub fn guess<'a>(open: &OpenFile<'a, '_>, word: Spelling<'_>) -> Result<Vec<Occurrence<'a>>> {
    let Spelling { name, span, line, role, .. } = word;
    let (module, rest) = name.split_at(name.find([':', '/']).unwrap_or(name.len()));
    let is_module =
        open.shop.snapshot.components()?.named(module).is_some() && is_module_name(module);
    let by_shape = match rest {
        "" if is_module => Some(SymbolKind::Module),
        _ if is_module && rest.starts_with("/js/") => Some(SymbolKind::Id(IdKind::Script)),
        _ if is_module && rest.contains(['/', '.']) => Some(SymbolKind::Id(IdKind::Template)),
        _ if name.ends_with(".phtml") => Some(SymbolKind::Id(IdKind::Template)),
        _ => None,
    };
    let mut kinds = Vec::from_iter(by_shape);
    if by_shape.is_none() && name.contains(['_', '.', '/']) {
        for kind in GUESSED {
            kinds.extend(resolve::is_id(open.shop, kind, name)?.then_some(SymbolKind::Id(kind)));
        }
    }
    let is_certain =
        kinds.len() == 1 && (is_module || kinds[0] == SymbolKind::Id(IdKind::ConfigPath));
    let mut found = Vec::new();
    for kind in kinds {
        found
            .extend(named(open, kind, word)?.map(|it| if is_certain { it } else { it.possible() }));
    }
    if let Some((symbol, _)) = open.sought.filter(|_| !is_certain)
        && let Some(form) = may_be_written(symbol, name)
        && found.iter().all(|it| it.symbol != *symbol)
    {
        found.push(open.occurrence(symbol.clone(), span, line, role).written(form).possible());
    }
    Ok(found)
}

fn may_be_written(symbol: &Symbol, word: &str) -> Option<Form> {
    match symbol {
        // A word such as `save` is everywhere, for reasons of its own.
        Symbol::Method(it) if it.name == word && word.contains(char::is_uppercase) => {
            Some(Form::Whole)
        }
        Symbol::Class(name) | Symbol::VirtualType(name) if **name == *word => Some(Form::Whole),
        Symbol::Id(_, id) if id == word => Some(Form::Whole),
        Symbol::Id(IdKind::Column, id) if id.split_once('.')?.1 == word => Some(Form::Ending),
        Symbol::Id(IdKind::Route, id) if word.contains('/') && route(word) == *id => {
            Some(Form::Other)
        }
        _ => None,
    }
}

pub fn module_prefix<'a>(
    open: &OpenFile<'a, '_>,
    word: Spelling<'_>,
) -> Result<Option<Occurrence<'a>>> {
    let end = word.name.find([':', '/']).filter(|_| word.kind == NameKind::Word);
    let Some(module) = end.map(|end| &word.name[..end]).filter(|it| is_module_name(it)) else {
        return Ok(None);
    };
    let span = Span { end: word.span.start + module.len() as u32, ..word.span };
    let found =
        open.occurrence(Symbol::Module(ModuleName::new(module)), span, word.line, word.role);
    Ok(open.shop.snapshot.components()?.named(module).map(|_| found.written(Form::Prefix)))
}
