//! Where a symbol is declared.

use itertools::Itertools;
use magesnap_format::records::command::COMMANDS;
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::SETTINGS;
use magesnap_format::records::spelling::NameRole;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::{Design, ViewId, ViewKind};
use magesnap_lookup::requirejs;

use super::members::parameter_span;
use super::search::{normalized, references_among};
use crate::{ClassName, IdKind, Result, Shop, Symbol, classes, files, routing};

/// Each has the span of the name, unless it is a whole file or does not write the name. A generated
/// class is defined by its source, an event by its dispatches and a phrase by its translations.
pub fn definitions(shop: &Shop<'_>, symbol: &Symbol) -> Result<Vec<Place>> {
    let (symbol, with_tests) = (&normalized(shop, symbol)?, shop.with_tests());
    let (snapshot, types) = (shop.snapshot, &with_tests.types);
    let declared_in = |is_read: &dyn Fn(&FileRef<'_>) -> bool| -> Result<Vec<Place>> {
        let found =
            references_among(shop, symbol, |file| !file.class.development && is_read(file))?;
        let declarations = found.iter().filter(|it| it.role == NameRole::Declaration);
        Ok(declarations.map(|it| it.place()).collect())
    };
    let is_xml = |file: &FileRef<'_>| file.class.language == Language::Xml;
    let places = match symbol {
        Symbol::Class(class) => {
            let source = classes::generated_from(shop, class)?.map(|it| ClassName::new(&it));
            Vec::from_iter(types.class(source.as_ref().unwrap_or(class))?.map(|it| it.place()))
        }
        Symbol::Method(it) => Vec::from_iter(match types.method(&it.class, &it.name)? {
            Some(method) => Some(method.place()),
            None => types.lineage(&it.class)?.iter().find_map(|class| {
                let method = class.magic_methods.iter().find(|own| own.name == it.name)?;
                Some(Place::new(&class.file, method.lines.start).with_span(method.name_span))
            }),
        }),
        Symbol::Constant(it) => {
            Vec::from_iter(classes::constant_owner(&with_tests, it)?.and_then(|class| {
                let constant = class.constant(&it.name)?;
                Some(Place::new(&class.file, constant.line).with_span(constant.name_span))
            }))
        }
        Symbol::Parameter(it) => {
            Vec::from_iter(types.method(&it.class, "__construct")?.and_then(|method| {
                let parameter = method.parameters.iter().find(|own| own.name == it.name)?;
                Some(
                    Place::new(&method.owner.file, parameter.line)
                        .with_span(parameter_span(parameter)),
                )
            }))
        }
        Symbol::Namespace(_) => declared_in(&|file| file.class.language == Language::Php)?,
        Symbol::VirtualType(_) => declared_in(&is_xml)?,
        Symbol::Module(_) => declared_in(&|file| file.name() == "module.xml")?,
        Symbol::File(path) => Vec::from_iter(snapshot.file(path)?.map(|file| file.place(1))),
        Symbol::Id(kind, id) => match kind {
            IdKind::Template | IdKind::Script => view_files(shop, *kind, id)?,
            IdKind::LayoutHandle | IdKind::UiComponent => design_files(shop, *kind, id)?,
            IdKind::Event => with_spans(
                shop,
                symbol,
                snapshot.dispatches_of(id)?.into_iter().map(|it| it.place).collect(),
            )?,
            IdKind::ConfigPath => with_spans(shop, symbol, setting(shop, id)?)?,
            IdKind::PaymentMethod => setting(shop, &format!("payment/{id}/model"))?,
            IdKind::Carrier => setting(shop, &format!("carriers/{id}/model"))?,
            IdKind::Command => Vec::from_iter(snapshot.get(&COMMANDS, id)?.map(|it| it.place)),
            IdKind::Component => {
                Vec::from_iter(snapshot.components()?.named(id).map(|it| it.registered_at.clone()))
            }
            IdKind::ApiRoute => {
                routing::api_routes(shop, id, None)?.into_iter().map(|it| it.place).collect()
            }
            IdKind::Route => {
                let dispatches = routing::dispatches(shop, id, None)?.into_iter();
                dispatches.filter_map(|it| Some(it.action?.place)).collect()
            }
            IdKind::Attribute => {
                declared_in(&|file| is_xml(file) || file.path.contains("/Setup/"))?
            }
            IdKind::Phrase => declared_in(&|file| file.class.kind == FileKind::Translation)?,
            _ => declared_in(&|file| is_xml(file) || file.class.language == Language::GraphQl)?,
        },
    };
    Ok(places.into_iter().unique().collect())
}

/// Its fields in the admin, and then its defaults.
fn setting(shop: &Shop<'_>, path: &str) -> Result<Vec<Place>> {
    let Some(setting) = shop.snapshot.get(&SETTINGS, path)? else { return Ok(Vec::new()) };
    let defaults = setting.defaults.into_iter().map(|it| it.place);
    Ok(setting.fields.into_iter().map(|it| it.place).chain(defaults).collect())
}

/// A place of a linked table is the line at which a tag or a call starts.
fn with_spans(shop: &Shop<'_>, symbol: &Symbol, places: Vec<Place>) -> Result<Vec<Place>> {
    let found =
        references_among(shop, symbol, |file| places.iter().any(|it| it.file == file.path))?;
    let exact = |place: &Place| {
        let is_there = |line: u32| (place.line..=place.line + 1).contains(&line);
        found.iter().find(|it| it.file.path == place.file && is_there(it.line)).map(|it| it.place())
    };
    Ok(places.iter().map(|place| exact(place).unwrap_or_else(|| place.clone())).collect())
}

/// The file of each theme and of the module, the shop's own first.
fn view_files(shop: &Shop<'_>, kind: IdKind, id: &str) -> Result<Vec<Place>> {
    let mut found = Vec::new();
    for design in Design::all(shop.snapshot)? {
        found.extend(view_files_in(&design, kind, id)?);
    }
    Ok(whole(found))
}

/// The files of a template or a script in one design, from the one that wins on.
pub fn view_files_in<'a>(design: &Design<'a>, kind: IdKind, id: &str) -> Result<Vec<FileRef<'a>>> {
    let ids = match kind {
        IdKind::Script => {
            Vec::from_iter(requirejs::resolve(&requirejs::config(design)?, id, None).view_id())
        }
        _ => ViewKind::ALL.iter().map(|kind| ViewId::parse(*kind, id)).collect(),
    };
    Ok(ids.iter().map(|id| design.resolve(id, None)).flatten_ok().try_collect()?)
}

/// A handle or a UI component is declared by the names of its files.
fn design_files(shop: &Shop<'_>, kind: IdKind, id: &str) -> Result<Vec<Place>> {
    let kind = if kind == IdKind::LayoutHandle { FileKind::Layout } else { FileKind::UiComponent };
    let is_it = |file: &FileRef<'_>| {
        file.class.kind == kind && file.name().strip_suffix(".xml") == Some(id)
    };
    Ok(whole(
        shop.snapshot.gather(Scope::Production, |segment| Ok(segment.files()?.filter(is_it)))?,
    ))
}

fn whole(found: Vec<FileRef<'_>>) -> Vec<Place> {
    files::own_first(found).into_iter().map(|file| file.place(1)).collect()
}
