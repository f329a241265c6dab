//! Which symbols have a page, and what their kinds are called in addresses and in words.

use magesnap_analysis::phrases::Catalog;
use magesnap_analysis::{
    ClassName, Error, IdKind, MemberName, ModuleName, Result, Shop, Symbol, classes, di, modules,
    resolve,
};
use magesnap_format::records::component::ComponentKind;

const IDS: &[(IdKind, &str, &str)] = &[
    (IdKind::AclResource, "acl", "ACL resource"),
    (IdKind::ApiRoute, "route", "web API route"),
    (IdKind::Attribute, "attribute", "attribute"),
    (IdKind::Block, "block", "layout element"),
    (IdKind::CacheType, "cache", "cache type"),
    (IdKind::Carrier, "carrier", "carrier"),
    (IdKind::Column, "column", "column"),
    (IdKind::Command, "command", "command"),
    (IdKind::Component, "module", "theme or library"),
    (IdKind::ConfigPath, "setting", "setting"),
    (IdKind::Consumer, "consumer", "consumer"),
    (IdKind::CronJob, "cron", "cron job"),
    (IdKind::EmailTemplate, "email", "email"),
    (IdKind::Event, "event", "event"),
    (IdKind::Fieldset, "fieldset", "fieldset"),
    (IdKind::GraphQlField, "graphql-field", "GraphQL field"),
    (IdKind::GraphQlOperation, "graphql", "GraphQL operation"),
    (IdKind::GraphQlType, "graphql-type", "GraphQL type"),
    (IdKind::Indexer, "indexer", "indexer"),
    (IdKind::LayoutHandle, "layout", "layout handle"),
    (IdKind::MenuItem, "menu", "menu item"),
    (IdKind::PaymentMethod, "payment", "payment method"),
    (IdKind::Phrase, "phrase", "phrase"),
    (IdKind::ProductType, "product-type", "product type"),
    (IdKind::Route, "route", "route"),
    (IdKind::Script, "script", "script"),
    (IdKind::Table, "table", "table"),
    (IdKind::TableKey, "key", "key of a table"),
    (IdKind::Template, "template", "template"),
    (IdKind::Topic, "topic", "topic"),
    (IdKind::TotalsCollector, "total", "totals collector"),
    (IdKind::UiComponent, "ui-component", "UI component"),
    (IdKind::Widget, "widget", "widget"),
];

pub struct Kind {
    /// The first part of its pages' paths.
    pub word: &'static str,
    pub noun: &'static str,
}

pub fn kind(symbol: &Symbol) -> Kind {
    let (word, noun) = match symbol {
        Symbol::Class(_) | Symbol::Parameter(_) | Symbol::Namespace(_) => ("class", "class"),
        Symbol::VirtualType(_) => ("class", "virtual type"),
        Symbol::Method(_) => ("method", "method"),
        Symbol::Constant(_) => ("constant", "constant"),
        Symbol::Module(_) => ("module", "module"),
        Symbol::File(_) => ("file", "file"),
        Symbol::Id(kind, _) => {
            IDS.iter().find(|row| row.0 == *kind).map(|row| (row.1, row.2)).unwrap_or_default()
        }
    };
    Kind { word, noun }
}

/// The symbol whose page shows `symbol`, if the shop has such a thing. Only these get links, so
/// that none leads nowhere.
pub fn shown_as(shop: &Shop<'_>, symbol: &Symbol) -> Result<Option<Symbol>> {
    let name = symbol.to_string();
    // A browser would resolve these parts of a path.
    if name.is_empty() || name.split('/').any(|part| [".", ".."].contains(&part)) {
        return Ok(None);
    }
    let exists = match symbol {
        Symbol::Class(class) | Symbol::VirtualType(class) => return shown_class(shop, class),
        Symbol::Parameter(it) => return shown_class(shop, &it.class),
        Symbol::Namespace(_) => false,
        Symbol::Method(it) => shop.types.method(&it.class, &it.name)?.is_some(),
        Symbol::Constant(it) => classes::constant_owner(shop, it)?.is_some(),
        Symbol::Module(_) | Symbol::Id(IdKind::Component, _) => {
            shop.snapshot.components()?.named(&name).is_some()
        }
        Symbol::File(path) => shop.snapshot.file(path)?.is_some(),
        Symbol::Id(IdKind::Phrase, _) => {
            let catalog = Catalog::load(shop)?;
            !catalog.sites(&name).is_empty() || catalog.rows(&name).next().is_some()
        }
        Symbol::Id(id, _) => !kind(symbol).word.is_empty() && resolve::is_id(shop, *id, &name)?,
    };
    Ok(exists.then(|| symbol.clone()))
}

fn shown_class(shop: &Shop<'_>, name: &str) -> Result<Option<Symbol>> {
    if shop.types.entry(name)?.is_some() || di::virtual_base(shop, name)?.is_some() {
        return classes::symbol(shop, name).map(Some);
    }
    Ok(classes::generated_from(shop, name)?.map(|source| Symbol::Class(ClassName::new(&source))))
}

/// What the path `word/name` stands for. People also type these, so a short name will do.
pub fn at(shop: &Shop<'_>, word: &str, name: &str) -> Result<Symbol> {
    let symbol = match (word, classes::split_method(name)) {
        ("class", _) => return classes::symbol(shop, &classes::resolve(shop, name)?),
        ("method", (Some(class), method)) => {
            let class = classes::resolve_having(shop, class, method)?;
            let member = shop.types.method(&class, method)?;
            let member = member.ok_or_else(|| classes::unknown_method(shop, &class, method))?;
            Symbol::Method(MemberName::new(&class, &member.name))
        }
        ("constant", (Some(class), constant)) => Symbol::Constant(MemberName::new(class, constant)),
        ("module", _) => component(shop, name)?,
        _ => {
            let row = IDS.iter().rfind(|row| row.1 == word);
            let (kind, ..) = row.ok_or_else(|| Error::invalid("There is no such page."))?;
            Symbol::Id(*kind, name.to_owned())
        }
    };
    // These pages take more than ids, such as a URL for a layout, and refuse the rest themselves.
    let is_open = ["event", "layout", "route", "table"].contains(&word);
    if is_open || shown_as(shop, &symbol)?.is_some() {
        Ok(symbol)
    } else {
        Err(resolve::unknown(shop, name)?)
    }
}

fn component(shop: &Shop<'_>, name: &str) -> Result<Symbol> {
    let query = magesnap_analysis::query::Query::new(name, None);
    let exact = shop.snapshot.components()?.named(name);
    match exact.or(modules::fitting(shop, &query)?.first().copied()) {
        Some(it) if it.kind == ComponentKind::Module => {
            Ok(Symbol::Module(ModuleName::new(&it.name)))
        }
        Some(it) => Ok(Symbol::Id(IdKind::Component, it.name.clone())),
        None => Err(Error::unknown("module", name, modules::names(shop)?)),
    }
}
