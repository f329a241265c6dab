//! Whether a text is an id of some kind. Each test is cheap for texts that are not, since all run.

use std::marker::PhantomData;

use itertools::Itertools;
use magesnap_format::records::admin::{ACL, MENU};
use magesnap_format::records::command::COMMANDS;
use magesnap_format::records::cron::CRON_JOBS;
use magesnap_format::records::declaration::{
    CACHE_TYPES, EXTENSION_ATTRIBUTES, FIELDSETS, PRODUCT_TYPES, TOTALS, WIDGETS,
};
use magesnap_format::records::dispatch::DISPATCHES;
use magesnap_format::records::email::EMAIL_TEMPLATES;
use magesnap_format::records::event::EVENTS;
use magesnap_format::records::facts::Index;
use magesnap_format::records::graphql::GRAPHQL_TYPES;
use magesnap_format::records::indexer::INDEXERS;
use magesnap_format::records::layout::{ELEMENTS, HANDLES};
use magesnap_format::records::queue::{CONSUMERS, TOPICS};
use magesnap_format::records::requirejs::SCRIPT_IDS;
use magesnap_format::records::route::ACTIONS;
use magesnap_format::records::schema::{COLUMN_TABLES, DB_TABLES, KEY_TABLES};
use magesnap_format::records::setting::{IDLE_SETTINGS, SAVED_VALUES, SETTINGS};
use magesnap_format::records::ui_component::UI_COMPONENTS;
use magesnap_format::{FileRef, Record, Table};

use crate::files::holding;
use crate::paths::{self, file_name};
use crate::{Error, IdKind, Result, Shop, attributes, classes, routing};

pub const OPERATION_TYPES: [&str; 2] = ["Query", "Mutation"];
const EXTENSIONS: [&str; 11] =
    ["php", "phtml", "xml", "js", "html", "graphqls", "less", "css", "csv", "json", "md"];

/// The id as the shop spells it, if the text is one.
pub type Recognised = Result<Option<String>>;
pub type Recognise = fn(&Shop<'_>, &str) -> Recognised;

/// What a text most likely means comes first.
pub const RECOGNISERS: &[(IdKind, Recognise)] = &[
    (IdKind::Template, template),
    (IdKind::Script, script),
    (IdKind::Event, event),
    (IdKind::ApiRoute, api_route),
    (IdKind::Route, page),
    (IdKind::ConfigPath, setting),
    (IdKind::Table, |shop, name| key_of(shop, &DB_TABLES, name)),
    (IdKind::TableKey, |shop, name| key_of(shop, &KEY_TABLES, name)),
    (IdKind::Column, column),
    (IdKind::Attribute, attribute),
    (IdKind::Column, |shop, name| key_of(shop, &COLUMN_TABLES, name)),
    (IdKind::GraphQlOperation, operation),
    (IdKind::GraphQlField, graphql_field),
    (IdKind::GraphQlType, graphql_type),
    (IdKind::AclResource, |shop, name| key_of(shop, &ACL, name)),
    (IdKind::MenuItem, |shop, name| key_of(shop, &MENU, name)),
    (IdKind::Topic, |shop, name| key_of(shop, &TOPICS, name)),
    (IdKind::Consumer, |shop, name| key_of(shop, &CONSUMERS, name)),
    (IdKind::CronJob, |shop, name| key_of(shop, &CRON_JOBS, name)),
    (IdKind::Command, |shop, name| key_of(shop, &COMMANDS, name)),
    (IdKind::Indexer, |shop, name| key_of(shop, &INDEXERS, name)),
    (IdKind::LayoutHandle, |shop, name| in_design(shop, &HANDLES, name)),
    (IdKind::UiComponent, |shop, name| in_design(shop, &UI_COMPONENTS, name)),
    (IdKind::Block, |shop, name| key_of(shop, &ELEMENTS, name)),
    (IdKind::EmailTemplate, |shop, name| key_of(shop, &EMAIL_TEMPLATES, name)),
    (IdKind::Fieldset, |shop, name| key_of(shop, &FIELDSETS, name)),
    (IdKind::PaymentMethod, |shop, name| model_in(shop, "payment", name)),
    (IdKind::Carrier, |shop, name| model_in(shop, "carriers", name)),
    (IdKind::ProductType, |shop, name| key_of(shop, &PRODUCT_TYPES, name)),
    (IdKind::TotalsCollector, total),
    (IdKind::Widget, |shop, name| key_of(shop, &WIDGETS, name)),
    (IdKind::CacheType, |shop, name| key_of(shop, &CACHE_TYPES, name)),
];

/// The names, other than classes, that a slip may have meant.
pub fn commonly_mistyped<'a>(shop: &Shop<'a>) -> Result<Vec<&'a str>> {
    let snapshot = shop.snapshot;
    let modules = snapshot.components()?.modules().map(|module| module.name.as_str()).collect();
    let lists = [
        modules,
        snapshot.keys(&EVENTS)?,
        snapshot.keys(&DISPATCHES)?,
        snapshot.keys(&DB_TABLES)?,
        snapshot.keys(&COLUMN_TABLES)?,
        snapshot.keys(&SETTINGS)?,
        snapshot.keys(&ACL)?,
        snapshot.keys(&TOPICS)?,
        snapshot.keys(&CRON_JOBS)?,
        snapshot.keys(&COMMANDS)?,
        snapshot.keys(&ELEMENTS)?,
        without_scope(snapshot.keys(&HANDLES)?),
        without_scope(snapshot.keys(&ACTIONS)?),
    ];
    Ok(lists.concat())
}

/// The names in keys that open with a design or an area, each once.
fn without_scope(keys: Vec<&str>) -> Vec<&str> {
    keys.into_iter().filter_map(|key| Some(key.rsplit_once(' ')?.1)).unique().collect()
}

pub fn when(is_it: bool, name: &str) -> Recognised {
    Ok(is_it.then(|| name.to_owned()))
}

pub fn is_word(name: &str) -> bool {
    !name.contains(char::is_whitespace)
}

fn has<V: Record>(shop: &Shop<'_>, table: &Table<V>, key: &str) -> Result<bool> {
    Ok(shop.snapshot.get(table, key)?.is_some())
}

fn key_of<V: Record>(shop: &Shop<'_>, table: &Table<V>, name: &str) -> Recognised {
    when(has(shop, table, name)?, name)
}

/// For a table whose keys are a design and a name, which is also that of its files.
fn in_design<V: 'static>(shop: &Shop<'_>, table: &Table<V>, given: &str) -> Recognised {
    struct Names<V>(foldhash::HashSet<String>, PhantomData<fn(V)>);
    let file = given
        .strip_suffix(".xml")
        .filter(|path| path.contains("/view/") || path.contains("layout/"));
    let name = file.map_or(given, file_name);
    let names = shop.cached(|| {
        let keys = shop.snapshot.keys(table)?.into_iter().filter_map(|key| key.rsplit_once(' '));
        Ok(Names::<V>(keys.map(|(_, name)| name.to_owned()).collect(), PhantomData))
    })?;
    when(names.0.contains(name), name)
}

/// A magic getter or setter, or a key that one is called for.
pub fn model_key(shop: &Shop<'_>, name: &str) -> Recognised {
    let (_, name) = classes::split_method(name);
    let field =
        name.strip_prefix("get").or(name.strip_prefix("set")).unwrap_or(name).replace('_', "");
    let callers = |prefix| holding(shop, Index::Call, &format!("{prefix}{field}"));
    when(!field.is_empty() && (!callers("get")?.is_empty() || !callers("set")?.is_empty()), name)
}

/// The one file whose path is `path`, or ends with it.
pub fn file<'a>(shop: &Shop<'a>, path: &str) -> Result<Option<FileRef<'a>>> {
    let has_extension = path.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.contains(&end));
    if !has_extension || path.contains("::") || !is_word(path) {
        return Ok(None);
    }
    // A refusal only means that the name is of another kind.
    match paths::find_file(shop, path) {
        Err(error @ (Error::Snapshot(_) | Error::TimedOut)) => Err(error),
        other => Ok(other.ok()),
    }
}

fn template(shop: &Shop<'_>, name: &str) -> Recognised {
    let is_template = name.ends_with(".phtml") || name.ends_with(".html");
    when(is_template && is_word(name) && (name.contains("::") || file(shop, name)?.is_some()), name)
}

fn script(shop: &Shop<'_>, name: &str) -> Recognised {
    let id = name.trim_end_matches(".js");
    let is_id = name.contains('/') && shop.snapshot.only(&SCRIPT_IDS)?.iter().any(|it| it == id);
    when(is_id || (id != name && file(shop, name)?.is_some()), name)
}

fn event(shop: &Shop<'_>, name: &str) -> Recognised {
    let key = name.to_lowercase();
    when(has(shop, &EVENTS, &key)? || (!key.contains('*') && has(shop, &DISPATCHES, &key)?), name)
}

fn api_route(shop: &Shop<'_>, name: &str) -> Recognised {
    let (verb, url) = routing::split_verb(name);
    when(
        url.contains('/') && is_word(url) && !routing::api_routes(shop, url, verb)?.is_empty(),
        name,
    )
}

fn page(shop: &Shop<'_>, name: &str) -> Recognised {
    let dispatches = if name.contains('/') && is_word(name) {
        routing::dispatches(shop, name, None)?
    } else {
        Vec::new()
    };
    when(dispatches.iter().any(|dispatch| dispatch.action.is_some()), name)
}

fn setting(shop: &Shop<'_>, name: &str) -> Recognised {
    let is_known = has(shop, &SETTINGS, name)?
        || has(shop, &SAVED_VALUES, name)?
        || has(shop, &IDLE_SETTINGS, name)?;
    when(is_known || name.starts_with("CONFIG__"), name)
}

/// The code of a payment method or a carrier, whose class the setting `section/code/model` names.
fn model_in(shop: &Shop<'_>, section: &str, name: &str) -> Recognised {
    when(has(shop, &SETTINGS, &format!("{section}/{name}/model"))?, name)
}

fn total(shop: &Shop<'_>, name: &str) -> Recognised {
    let sections = shop.cached(|| Ok(shop.snapshot.scan(&TOTALS, "")?))?;
    when(sections.iter().flatten().any(|total| total.name == name), name)
}

/// `table.column`.
fn column(shop: &Shop<'_>, name: &str) -> Recognised {
    let Some((table, column)) = name.split_once('.') else { return Ok(None) };
    when(shop.snapshot.get(&DB_TABLES, table)?.is_some_and(|it| it.column(column).is_some()), name)
}

fn attribute(shop: &Shop<'_>, name: &str) -> Recognised {
    when(has(shop, &EXTENSION_ATTRIBUTES, name)? || attributes::is_set_up(shop, name)?, name)
}

/// A field of `Query` or `Mutation`, with or without that type.
fn operation(shop: &Shop<'_>, name: &str) -> Recognised {
    for owner in OPERATION_TYPES {
        let field = name.strip_prefix(owner).and_then(|it| it.strip_prefix('.')).unwrap_or(name);
        if has_field(shop, owner, field)? {
            return Ok(Some(format!("{owner}.{field}")));
        }
    }
    Ok(None)
}

fn graphql_field(shop: &Shop<'_>, name: &str) -> Recognised {
    let Some((owner, field)) = name.split_once('.') else { return Ok(None) };
    when(!OPERATION_TYPES.contains(&owner) && has_field(shop, owner, field)?, name)
}

fn graphql_type(shop: &Shop<'_>, name: &str) -> Recognised {
    when(shop.snapshot.get(&GRAPHQL_TYPES, name)?.is_some_and(|it| it.name == name), name)
}

fn has_field(shop: &Shop<'_>, owner: &str, field: &str) -> Result<bool> {
    Ok(shop
        .snapshot
        .get(&GRAPHQL_TYPES, owner)?
        .is_some_and(|it| it.fields.iter().any(|it| it.name == field)))
}
