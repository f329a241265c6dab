//! Whether a name is of a kind. Each test is cheap for names that are not, since all of them run.

use itertools::Itertools;
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::declaration::{EXTENSION_ATTRIBUTES, TOTALS};
use magesnap_format::records::di::ALIASES;
use magesnap_format::records::dispatch::DISPATCHES;
use magesnap_format::records::event::EVENTS;
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::graphql::{GRAPHQL_TYPES, GraphQlType};
use magesnap_format::records::hierarchy::type_key;
use magesnap_format::records::requirejs::SCRIPT_IDS;
use magesnap_format::records::schema::DB_TABLES;
use magesnap_format::records::setting::{IDLE_SETTINGS, SAVED_VALUES, SETTINGS};
use magesnap_format::{Record, Table};

use super::spellings;
use crate::graph::methods;
use crate::tools::graph::data::find_attribute;
use magesnap_analysis::files::holding;
use magesnap_analysis::paths::file_name;
use magesnap_analysis::{Result, Shop, classes, routing};

const OPERATION_TYPES: [&str; 2] = ["Query", "Mutation"];

pub type Recognised = Result<Option<String>>;

pub fn when(is_it: bool, name: &str) -> Recognised {
    Ok(is_it.then(|| name.to_owned()))
}

pub fn is_word(name: &str) -> bool {
    !name.contains(char::is_whitespace)
}

fn has<V: Record>(shop: &Shop<'_>, table: &Table<V>, key: &str) -> Result<bool> {
    Ok(shop.snapshot.get(table, key)?.is_some())
}

pub fn key_of<V: Record>(shop: &Shop<'_>, table: &Table<V>, name: &str) -> Recognised {
    when(has(shop, table, name)?, name)
}

/// For a table whose keys are a design and a name, which is also that of its files.
pub fn in_design<V>(shop: &Shop<'_>, table: &Table<V>, given: &str) -> Recognised {
    let file = given
        .strip_suffix(".xml")
        .filter(|path| path.contains("/view/") || path.contains("layout/"));
    let name = file.map_or(given, file_name);
    let is_it = |key: &&str| key.rsplit_once(' ').is_some_and(|(_, own)| own == name);
    when(is_word(name) && shop.snapshot.keys(table)?.iter().any(is_it), name)
}

pub fn module(shop: &Shop<'_>, name: &str) -> Recognised {
    Ok(named(shop, name)?.filter(|it| it.kind == ComponentKind::Module).map(|it| it.name.clone()))
}

pub fn component(shop: &Shop<'_>, name: &str) -> Recognised {
    Ok(named(shop, name)?.filter(|it| it.kind != ComponentKind::Module).map(|it| it.name.clone()))
}

/// By its name, its namespace, its package or its folder.
fn named<'a>(shop: &Shop<'a>, name: &str) -> Result<Option<&'a Component>> {
    let spelled = name.trim_matches('\\').replace('\\', "_");
    let mut components = shop.snapshot.components()?.all.iter();
    let named = components.find(|it| {
        it.name.eq_ignore_ascii_case(&spelled)
            || it.package.as_deref() == Some(name)
            || it.name.split_once('/').is_some_and(|(_, theme)| theme == name && name.contains('/'))
            || it.path == name.trim_end_matches('/')
    });
    Ok(named)
}

/// Class names ignore case, but `quote` and `customer/account` were hardly typed for classes.
pub fn may_be_class(name: &str) -> bool {
    is_word(name) && (name.contains('\\') || name.starts_with(char::is_uppercase))
}

pub fn class(shop: &Shop<'_>, name: &str) -> Recognised {
    if !may_be_class(name) {
        return Ok(None);
    }
    match classes::candidates(&shop.types, name)?.into_iter().exactly_one() {
        Ok(class) => Ok(Some(class)),
        // It may be a virtual type.
        Err(_) => Ok(shop.snapshot.get(&ALIASES, type_key(&classes::normalized(name)))?),
    }
}

pub fn some_classes(shop: &Shop<'_>, name: &str) -> Recognised {
    when(may_be_class(name) && !classes::candidates(&shop.types, name)?.is_empty(), name)
}

/// With its class, or alone if only one class declares it.
pub fn method(shop: &Shop<'_>, name: &str) -> Recognised {
    let (class, method) = classes::split_method(name);
    let class = match class {
        _ if !is_word(name) || constant(shop, name)?.is_some() => None,
        Some(class) if classes::candidates(&shop.types, class)?.is_empty() => None,
        Some(class) => Some(methods::class_with(shop, class, method)?),
        None => only_class_with(shop, method)?,
    };
    let Some(class) = class else { return Ok(None) };
    match shop.types.method(&class, method)? {
        Some(member) => Ok(Some(format!("{class}::{}", member.name))),
        None if accessor(shop, method)?.is_some() => Ok(None),
        None => Err(methods::unknown_method(shop, &class, method)),
    }
}

/// A name without a capital, such as `total`, was hardly typed for that one method.
fn only_class_with(shop: &Shop<'_>, method: &str) -> Result<Option<String>> {
    let [file] = holding(shop, Index::Method, method)?[..] else { return Ok(None) };
    let mut types = file.facts(&SYMBOLS)?.types.into_iter();
    let class = types.find(|class| class.methods.iter().any(|it| it.name == method));
    Ok(class.map(|class| class.name).filter(|_| method.contains(char::is_uppercase)))
}

pub fn constant(shop: &Shop<'_>, name: &str) -> Recognised {
    Ok(spellings::constant(shop, name)?.map(|constant| constant.name))
}

pub fn some_methods(shop: &Shop<'_>, name: &str) -> Recognised {
    let (class, method) = classes::split_method(name);
    when(class.is_none() && !holding(shop, Index::Method, method)?.is_empty(), method)
}

/// A name with a hump is surely code, whatever else it is.
pub fn common_method(shop: &Shop<'_>, name: &str) -> Recognised {
    let is_camel = name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
    let name = name.trim_end_matches("()");
    when(is_camel && holding(shop, Index::Method, name)?.len() > 1, name)
}

/// A magic getter or setter, or a key that one is called for.
pub fn accessor(shop: &Shop<'_>, name: &str) -> Recognised {
    let (_, name) = classes::split_method(name);
    let field =
        name.strip_prefix("get").or(name.strip_prefix("set")).unwrap_or(name).replace('_', "");
    let callers = |prefix| holding(shop, Index::Call, &format!("{prefix}{field}"));
    when(!field.is_empty() && (!callers("get")?.is_empty() || !callers("set")?.is_empty()), name)
}

pub fn file(shop: &Shop<'_>, name: &str) -> Recognised {
    Ok(spellings::file(shop, name)?.map(|file| file.path.clone()))
}

pub fn template(shop: &Shop<'_>, name: &str) -> Recognised {
    let is_template = name.ends_with(".phtml") || name.ends_with(".html");
    when(
        is_template
            && is_word(name)
            && (name.contains("::") || spellings::file(shop, name)?.is_some()),
        name,
    )
}

pub fn script(shop: &Shop<'_>, name: &str) -> Recognised {
    let id = name.trim_end_matches(".js");
    let is_id = name.contains('/') && shop.snapshot.only(&SCRIPT_IDS)?.iter().any(|it| it == id);
    when(is_id || (id != name && spellings::file(shop, name)?.is_some()), name)
}

pub fn event(shop: &Shop<'_>, name: &str) -> Recognised {
    let key = name.to_lowercase();
    when(has(shop, &EVENTS, &key)? || (!key.contains('*') && has(shop, &DISPATCHES, &key)?), name)
}

pub fn api_route(shop: &Shop<'_>, name: &str) -> Recognised {
    let (verb, url) = routing::split_verb(name);
    when(
        url.contains('/') && is_word(url) && !routing::api_routes(shop, url, verb)?.is_empty(),
        name,
    )
}

pub fn page(shop: &Shop<'_>, name: &str) -> Recognised {
    let dispatches = if name.contains('/') && is_word(name) {
        routing::dispatches(shop, name, None)?
    } else {
        Vec::new()
    };
    when(dispatches.iter().any(|dispatch| dispatch.action.is_some()), name)
}

pub fn setting(shop: &Shop<'_>, name: &str) -> Recognised {
    let is_known = has(shop, &SETTINGS, name)?
        || has(shop, &SAVED_VALUES, name)?
        || has(shop, &IDLE_SETTINGS, name)?;
    when(is_known || name.starts_with("CONFIG__"), name)
}

pub fn settings_group(shop: &Shop<'_>, name: &str) -> Recognised {
    let below = shop.snapshot.linked(SETTINGS.role)?.rows(&SETTINGS, format!("{name}/"))?;
    when(name.contains('/') && !below.is_empty(), name)
}

/// The code of a payment method or a carrier, whose class the setting `section/code/model` names.
pub fn model_in(shop: &Shop<'_>, section: &str, name: &str) -> Recognised {
    when(has(shop, &SETTINGS, &format!("{section}/{name}/model"))?, name)
}

pub fn total(shop: &Shop<'_>, name: &str) -> Recognised {
    let sections = shop.cached(|| Ok(shop.snapshot.scan(&TOTALS, "")?))?;
    when(sections.iter().flatten().any(|total| total.name == name), name)
}

/// `table.column`.
pub fn column(shop: &Shop<'_>, name: &str) -> Recognised {
    let Some((table, column)) = name.split_once('.') else { return Ok(None) };
    when(shop.snapshot.get(&DB_TABLES, table)?.is_some_and(|it| it.column(column).is_some()), name)
}

pub fn attribute(shop: &Shop<'_>, name: &str) -> Recognised {
    when(has(shop, &EXTENSION_ATTRIBUTES, name)? || find_attribute::is_set_up(shop, name)?, name)
}

/// A field of `Query` or `Mutation`, with or without that type.
pub fn operation(shop: &Shop<'_>, name: &str) -> Recognised {
    for owner in OPERATION_TYPES {
        let field = name.strip_prefix(owner).and_then(|it| it.strip_prefix('.')).unwrap_or(name);
        if has_field(shop, owner, field)? {
            return Ok(Some(format!("{owner}.{field}")));
        }
    }
    Ok(None)
}

pub fn graphql(shop: &Shop<'_>, name: &str) -> Recognised {
    let is_it = match name.split_once('.') {
        Some((owner, field)) => !OPERATION_TYPES.contains(&owner) && has_field(shop, owner, field)?,
        None => graphql_type(shop, name)?.is_some_and(|it| it.name == name),
    };
    when(is_it, name)
}

fn graphql_type(shop: &Shop<'_>, name: &str) -> Result<Option<GraphQlType>> {
    Ok(shop.snapshot.get(&GRAPHQL_TYPES, name)?)
}

fn has_field(shop: &Shop<'_>, owner: &str, field: &str) -> Result<bool> {
    Ok(graphql_type(shop, owner)?.is_some_and(|it| it.fields.iter().any(|it| it.name == field)))
}
