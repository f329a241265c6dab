//! What a file declares, and what the shop declares under a name.

use magesnap_format::FileRef;
use magesnap_format::records::file::Language;
use magesnap_format::records::place::{Lines, Place};
use rayon::prelude::*;

use super::names;
use crate::references::{definitions, occurrences};
use crate::{IdKind, ModuleName, Result, Shop, Symbol, classes, contents};

const MAX_FOUND: usize = 50;
const SOUGHT: [IdKind; 20] = [
    IdKind::AclResource,
    IdKind::ApiRoute,
    IdKind::Block,
    IdKind::CacheType,
    IdKind::Command,
    IdKind::ConfigPath,
    IdKind::Consumer,
    IdKind::CronJob,
    IdKind::EmailTemplate,
    IdKind::Event,
    IdKind::GraphQlType,
    IdKind::Indexer,
    IdKind::LayoutHandle,
    IdKind::MenuItem,
    IdKind::Route,
    IdKind::Script,
    IdKind::Table,
    IdKind::Template,
    IdKind::Topic,
    IdKind::UiComponent,
];

pub struct Declared {
    pub name: String,
    /// Nothing for a part of a file that declares no symbol, such as a `<type>`.
    pub symbol: Option<Symbol>,
    pub place: Place,
    /// All of the part, where that is known.
    pub lines: Option<Lines>,
}

impl Declared {
    fn new(symbol: Symbol, place: Place) -> Self {
        Self { name: symbol.to_string(), symbol: Some(symbol), place, lines: None }
    }
}

/// In the file's order. A PHP server outlines PHP.
pub fn declared_in(shop: &Shop<'_>, file: FileRef<'_>) -> Result<Vec<Declared>> {
    if matches!(file.class.language, Language::Php | Language::Template) {
        return Ok(Vec::new());
    }
    let declarations = occurrences(shop, file)?.into_iter().filter(|it| it.is_declaration());
    let mut all =
        Vec::from_iter(declarations.map(|it| Declared::new(it.symbol.clone(), it.place())));
    let declarations = all.len();
    for part in contents::outline(file)? {
        let (line, lines) = (part.lines.start, Some(part.lines));
        match all[..declarations].binary_search_by_key(&line, |it| it.place.line) {
            Ok(same) => all[same].lines = lines,
            Err(_) => {
                all.push(Declared {
                    name: part.name,
                    symbol: None,
                    place: file.place(line),
                    lines,
                });
            }
        }
    }
    all.sort_by_key(|it| it.place.line);
    Ok(all)
}

/// The symbols of any kind whose names fit best, each at its first definition.
pub fn declared_like(shop: &Shop<'_>, typed: &str) -> Result<Vec<Declared>> {
    let typed = typed.trim().trim_start_matches('\\');
    let modules = shop.snapshot.components()?.modules();
    let mut all = Vec::from_iter(modules.map(|it| Symbol::Module(ModuleName::new(&it.name))));
    for kind in SOUGHT {
        let ids = names::ids(shop, kind, typed, MAX_FOUND)?;
        all.extend(ids.into_iter().map(|id| Symbol::Id(kind, id)));
    }
    for name in names::classes(shop, typed, MAX_FOUND)? {
        all.push(classes::symbol(shop, &name)?);
    }
    let named = all.into_iter().map(|symbol| (symbol.to_string(), symbol));
    let found =
        names::best(typed, named, |it| &it.0, MAX_FOUND).into_par_iter().map(|(_, symbol)| {
            shop.check_time()?;
            let place = definitions(shop, &symbol)?.into_iter().next();
            Ok(place.map(|place| Declared::new(symbol, place)))
        });
    Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
