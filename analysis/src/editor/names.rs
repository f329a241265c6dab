//! The names of each kind that fit what is typed.

use itertools::Itertools;
use magesnap_format::records::admin::{ACL, MENU};
use magesnap_format::records::command::COMMANDS;
use magesnap_format::records::cron::CRON_JOBS;
use magesnap_format::records::declaration::{
    CACHE_TYPES, EXTENSION_ATTRIBUTES, FIELDSETS, PRODUCT_TYPES, WIDGETS,
};
use magesnap_format::records::di::ALIASES;
use magesnap_format::records::dispatch::{DISPATCHES, is_pattern};
use magesnap_format::records::email::EMAIL_TEMPLATES;
use magesnap_format::records::event::EVENTS;
use magesnap_format::records::graphql::GRAPHQL_TYPES;
use magesnap_format::records::hierarchy::PRODUCTION;
use magesnap_format::records::indexer::INDEXERS;
use magesnap_format::records::layout::{ELEMENTS, HANDLES};
use magesnap_format::records::queue::{CONSUMERS, TOPICS};
use magesnap_format::records::requirejs::SCRIPT_IDS;
use magesnap_format::records::route::ACTIONS;
use magesnap_format::records::schema::{COLUMN_TABLES, DB_TABLES, KEY_TABLES};
use magesnap_format::records::setting::SETTINGS;
use magesnap_format::records::ui_component::UI_COMPONENTS;
use magesnap_format::records::webapi::API_ROUTES;

use crate::{IdKind, Result, Shop, templates};

/// How well `name` fits what is typed, the lower the better: it starts so, its last part does, it
/// holds it, or it has those letters in that order.
pub fn fit(typed: &str, name: &str) -> Option<u8> {
    let (typed, bytes) = (typed.as_bytes(), name.as_bytes());
    let starts = |it: &[u8]| it.get(..typed.len()).is_some_and(|it| it.eq_ignore_ascii_case(typed));
    let mut letters = bytes.iter();
    if starts(bytes) {
        Some(0)
    } else if !typed.iter().all(|letter| letters.any(|it| it.eq_ignore_ascii_case(letter))) {
        None
    } else if name.rsplit(['\\', '/', ':']).next().is_some_and(|last| starts(last.as_bytes())) {
        Some(1)
    } else {
        Some(if bytes.windows(typed.len()).any(starts) { 2 } else { 3 })
    }
}

/// The `most` that fit best, and of those that fit alike the shortest.
pub fn best<T>(
    typed: &str,
    all: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
    most: usize,
) -> Vec<T> {
    let fitting =
        all.into_iter().filter_map(|it| Some(((fit(typed, name(&it))?, name(&it).len()), it)));
    let order = |a: &(_, T), b: &(_, T)| Ord::cmp(&(a.0, name(&a.1)), &(b.0, name(&b.1)));
    fitting.k_smallest_by(most, order).map(|(_, it)| it).collect()
}

/// Classes and virtual types.
pub fn classes(shop: &Shop<'_>, typed: &str, most: usize) -> Result<Vec<String>> {
    let snapshot = shop.snapshot;
    let keys = [snapshot.keys(&PRODUCTION.types)?, snapshot.keys(&ALIASES)?].concat();
    let mut names = Vec::new();
    for key in best(typed, keys, |key| key, most).into_iter().dedup() {
        let declared = snapshot.get(&PRODUCTION.types, key)?.map(|it| it.name);
        names.extend(declared.or(snapshot.get(&ALIASES, key)?));
    }
    Ok(names)
}

pub fn ids(shop: &Shop<'_>, kind: IdKind, typed: &str, most: usize) -> Result<Vec<String>> {
    let snapshot = shop.snapshot;
    let made: Vec<String>;
    let mut names = match kind {
        IdKind::AclResource => snapshot.keys(&ACL)?,
        IdKind::ApiRoute => snapshot.keys(&API_ROUTES)?,
        IdKind::Attribute => snapshot.keys(&EXTENSION_ATTRIBUTES)?,
        IdKind::Block => snapshot.keys(&ELEMENTS)?,
        IdKind::CacheType => snapshot.keys(&CACHE_TYPES)?,
        IdKind::Column => snapshot.keys(&COLUMN_TABLES)?,
        IdKind::Command => snapshot.keys(&COMMANDS)?,
        IdKind::ConfigPath => snapshot.keys(&SETTINGS)?,
        IdKind::Consumer => snapshot.keys(&CONSUMERS)?,
        IdKind::CronJob => snapshot.keys(&CRON_JOBS)?,
        IdKind::EmailTemplate => snapshot.keys(&EMAIL_TEMPLATES)?,
        IdKind::Fieldset => snapshot.keys(&FIELDSETS)?,
        IdKind::GraphQlType => {
            let keys = best(typed, snapshot.keys(&GRAPHQL_TYPES)?, |key| key, most).into_iter();
            let types = keys.map(|key| snapshot.get(&GRAPHQL_TYPES, key)).flatten_ok();
            return Ok(types.map_ok(|it| it.name).try_collect()?);
        }
        IdKind::Indexer => snapshot.keys(&INDEXERS)?,
        IdKind::MenuItem => snapshot.keys(&MENU)?,
        IdKind::ProductType => snapshot.keys(&PRODUCT_TYPES)?,
        IdKind::Table => snapshot.keys(&DB_TABLES)?,
        IdKind::TableKey => snapshot.keys(&KEY_TABLES)?,
        IdKind::Topic => snapshot.keys(&TOPICS)?,
        IdKind::Widget => snapshot.keys(&WIDGETS)?,
        IdKind::LayoutHandle => last_words(snapshot.keys(&HANDLES)?),
        IdKind::UiComponent => last_words(snapshot.keys(&UI_COMPONENTS)?),
        IdKind::Route => last_words(snapshot.keys(&ACTIONS)?),
        IdKind::Event => {
            let dispatched = snapshot.keys(&DISPATCHES)?.into_iter().filter(|it| !is_pattern(it));
            dispatched.chain(snapshot.keys(&EVENTS)?).collect()
        }
        IdKind::Script => {
            made = snapshot.only(&SCRIPT_IDS)?;
            made.iter().map(String::as_str).collect()
        }
        IdKind::Template => {
            made = templates::all_template_ids(shop)?.0.iter().map(ToString::to_string).collect();
            made.iter().map(String::as_str).collect()
        }
        IdKind::PaymentMethod | IdKind::Carrier => {
            let section = if kind == IdKind::Carrier { "carriers/" } else { "payment/" };
            let paths = snapshot.keys(&SETTINGS)?.into_iter();
            paths.filter_map(|it| it.strip_prefix(section)?.strip_suffix("/model")).collect()
        }
        IdKind::Component
        | IdKind::GraphQlField
        | IdKind::GraphQlOperation
        | IdKind::Phrase
        | IdKind::TotalsCollector => Vec::new(),
    };
    names.sort_unstable();
    names.dedup();
    Ok(best(typed, names, |name| name, most).into_iter().map(str::to_owned).collect())
}

/// Of keys that open with a design or an area.
fn last_words(keys: Vec<&str>) -> Vec<&str> {
    keys.into_iter().filter_map(|key| key.rsplit(' ').next()).collect()
}
