//! What is worth knowing of a symbol at a glance.

use itertools::Itertools;
use magesnap_format::records::admin::{ACL, MENU};
use magesnap_format::records::cron::CRON_JOBS;
use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::entry_point::EntryPoint;
use magesnap_format::records::file::{Area, File, Language};
use magesnap_format::records::php::short_name;
use magesnap_format::records::schema::{Column, DB_TABLES};
use magesnap_format::records::setting::ConfigScope;

use super::{Fact, targets, wiring};
use crate::di::{ChainCall, Chains, Outcome};
use crate::graph::methods;
use crate::phrases::{Catalog, Fit, Match, Phrase};
use crate::references::definitions;
use crate::settings::{self, SettingValues};
use crate::{IdKind, MemberName, Result, Shop, Symbol, classes, themes, words};

/// Some lines under one title, which holds no text of the shop.
#[derive(Debug, Clone, PartialEq)]
pub struct Facts {
    pub title: String,
    pub lines: Vec<Fact>,
}

/// Of a symbol that `file` names.
pub fn facts(shop: &Shop<'_>, symbol: &Symbol, file: &File) -> Result<Vec<Facts>> {
    let area = file.class.area;
    let mut all = match symbol {
        Symbol::Class(name) | Symbol::VirtualType(name) => class(shop, name, area)?,
        Symbol::Method(it) => method(shop, it, area)?,
        Symbol::Parameter(it) => in_areas("Argument", area, |area| {
            Ok(nested(shop.di().argument(&it.class, &it.name, area)?.as_slice(), 0))
        })?,
        Symbol::Module(name) => {
            let module = shop.snapshot.components()?.named(name);
            let title = if module.is_some_and(|it| it.enabled) { "Module" } else { "Disabled" };
            vec![titled(title, module.map(|it| Fact::new(&it.path, it.registered_at.clone())))]
        }
        Symbol::Id(kind, name) => id(shop, *kind, name, area)?,
        Symbol::Constant(_) | Symbol::Namespace(_) | Symbol::File(_) => Vec::new(),
    };
    if file.class.language != Language::Php {
        all.insert(0, titled("Declared as", in_php(shop, symbol)?));
    }
    all.retain(|facts| !facts.lines.is_empty());
    if all.is_empty() && matches!(symbol, Symbol::Id(..)) {
        let places = definitions(shop, symbol)?.into_iter();
        let declared = titled("Declared in", places.map(|it| Fact::new(it.file.clone(), it)));
        all.extend((!declared.lines.is_empty()).then_some(declared));
    }
    Ok(all)
}

/// What a PHP server tells only in PHP.
fn in_php(shop: &Shop<'_>, symbol: &Symbol) -> Result<Option<Fact>> {
    Ok(match symbol {
        Symbol::Class(name) => shop.types.class(name)?.map(|it| {
            let text = format!("{} {}. {}", it.kind, short_name(&it.name), it.summary);
            Fact::new(text.trim_end_matches(['.', ' ']), it.place())
        }),
        Symbol::Method(it) => {
            let method = shop.types.method(&it.class, &it.name)?;
            method.map(|it| Fact::new(classes::signature(&it), it.place()))
        }
        Symbol::Constant(it) => {
            let value = shop.types.constant(&it.class, &it.name)?.and_then(|it| it.to_text());
            value.map(|value| Fact::new(value, None))
        }
        _ => None,
    })
}

fn titled(title: &str, lines: impl IntoIterator<Item = Fact>) -> Facts {
    Facts { title: title.to_owned(), lines: lines.into_iter().collect() }
}

fn in_areas(
    title: &str,
    area: Option<Area>,
    lines_in: impl Fn(Area) -> Result<Vec<Fact>>,
) -> Result<Vec<Facts>> {
    let facts = |(areas, lines): (Vec<Area>, _)| match areas[..] {
        [Area::Global] => titled(title, lines),
        _ => titled(&format!("{title} ({})", areas.iter().format(", ")), lines),
    };
    Ok(wiring::by_area(area, lines_in)?.into_iter().map(facts).collect())
}

fn class(shop: &Shop<'_>, name: &str, area: Option<Area>) -> Result<Vec<Facts>> {
    let built = in_areas("Built as", area, |area| {
        let steps = Outcome::new(shop, name, area)?.steps.into_iter();
        Ok(steps.map(|step| Fact::new(step.to, step.place)).collect())
    })?;
    let arguments = in_areas("Arguments", area, |area| {
        let built = shop.di().built(name, area)?;
        Ok(nested(&shop.di().arguments(&built.type_name, area)?, 0))
    })?;
    let plugins = in_areas("Plugins", area, |area| {
        let calls = Chains::new(shop, name, None, area)?.calls.into_iter();
        let line =
            |it: ChainCall| Fact::new(format!("{}: {} {}", it.method, it.kind, it.class), it.code);
        Ok(calls.map(line).collect())
    })?;
    let wrapped = methods::plugin_declarations(shop, name)?.into_iter();
    let wrapped = titled("Plugin for", wrapped.map(|it| Fact::new(it.owner, it.place)));
    let started = started_by(methods::entry_points(shop, name)?);
    Ok([built, arguments, plugins, vec![wrapped, started]].concat())
}

fn method(shop: &Shop<'_>, method: &MemberName, area: Option<Area>) -> Result<Vec<Facts>> {
    let MemberName { class, name } = method;
    let mut all = in_areas("Plugins, in running order", area, |area| {
        let calls = Chains::new(shop, class, Some(name), area)?.calls;
        Ok(calls.iter().map(wiring::plugin_fact).collect())
    })?;
    let mut runs = Vec::new();
    for class in wiring::replacements(shop, class, area)? {
        let member = shop.types.method(&class, name)?;
        runs.extend(member.map(|it| Fact::new(format!("{class}::{}", it.name), it.place())));
    }
    all.extend([titled("Runs as", runs), started_by(methods::entry_points_at(shop, class, name)?)]);
    Ok(all)
}

fn started_by(entries: Vec<EntryPoint>) -> Facts {
    titled("Started by", entries.into_iter().map(|it| Fact::new(words::entry_point(&it), it.place)))
}

fn nested(arguments: &[Argument], depth: usize) -> Vec<Fact> {
    let mut lines = Vec::new();
    for Argument { name, value, place, .. } in arguments {
        let text = format!("{name} = {}", value.summary());
        lines.push(Fact { depth, ..Fact::new(text, place.clone()) });
        if let Value::Array(items) = value {
            lines.extend(nested(items, depth + 1));
        }
    }
    lines
}

fn id(shop: &Shop<'_>, kind: IdKind, name: &str, area: Option<Area>) -> Result<Vec<Facts>> {
    let snapshot = shop.snapshot;
    let column =
        |it: &Column| Fact::new(format!("{} {}", it.name, it.definition), it.place.clone());
    Ok(match kind {
        IdKind::Event => {
            let dispatches = snapshot.dispatches_of(name)?.into_iter();
            let dispatches = dispatches
                .map(|it| Fact::new(words::method(it.class.as_deref(), &it.method), it.place));
            vec![
                titled("Observers", wiring::observers(shop, name)?),
                titled("Dispatched by", dispatches),
            ]
        }
        IdKind::ConfigPath => setting(shop, name)?,
        IdKind::Phrase => vec![titled("Translations", translations(shop, name, area)?)],
        IdKind::Template | IdKind::Script => {
            let files = targets::view_files(shop, kind, name, area)?.into_iter();
            let mut files = files.map(|it| Fact::new(&it.path, it.place(1)));
            vec![titled("File that wins", files.next()), titled("In place of", files)]
        }
        IdKind::Table => {
            let table = snapshot.get(&DB_TABLES, name)?;
            vec![titled("Columns", table.iter().flat_map(|it| &it.columns).map(column))]
        }
        IdKind::Column => {
            let (table, name) = name.split_once('.').unwrap_or_default();
            let table = snapshot.get(&DB_TABLES, table)?;
            vec![titled("Column", table.as_ref().and_then(|it| it.column(name)).map(column))]
        }
        IdKind::AclResource => {
            let resources = snapshot.get(&ACL, name)?.into_iter().flatten();
            vec![titled("Role resource", resources.map(|it| Fact::new(it.click_path, it.place)))]
        }
        IdKind::MenuItem => {
            let item = snapshot.get(&MENU, name)?;
            vec![titled("In the menu", item.map(|it| Fact::new(it.click_path, it.place)))]
        }
        IdKind::CronJob => {
            let jobs = snapshot.get(&CRON_JOBS, name)?.into_iter().flatten();
            let schedules = jobs.filter_map(|it| Some((it.schedule.or(it.config_path)?, it.place)));
            vec![titled("Schedule", schedules.map(|(text, place)| Fact::new(text, place)))]
        }
        _ => Vec::new(),
    })
}

fn setting(shop: &Shop<'_>, path: &str) -> Result<Vec<Facts>> {
    let Some(setting) = settings::named(shop, path)? else { return Ok(Vec::new()) };
    let SettingValues { defaults, fields, saved, .. } = SettingValues::new(shop, setting)?;
    let value = |scope: ConfigScope, code: Option<String>, value: Option<String>| {
        let value = value.map_or("null".to_owned(), |value| format!("\"{value}\""));
        code.map_or(value.clone(), |code| format!("{value} for {scope} {code}"))
    };
    let saved = saved.into_iter();
    let defaults = defaults.into_iter();
    Ok(vec![
        titled("In the admin", fields.into_iter().map(|it| Fact::new(it.click_path, it.place))),
        titled(
            "Saved",
            saved.map(|it| Fact::new(value(it.scope, it.scope_code, it.value), it.place)),
        ),
        titled(
            "Default",
            defaults.map(|it| Fact::new(value(it.scope, it.scope_code, it.value), it.place)),
        ),
    ])
}

fn translations(shop: &Shop<'_>, phrase: &str, area: Option<Area>) -> Result<Vec<Fact>> {
    let Some(chosen) = themes::choices(shop, None, area)?.into_iter().next() else {
        return Ok(Vec::new());
    };
    let exact = Match { phrase, fit: Fit::Exact, translation: None };
    let found = Phrase::new(&*Catalog::load(shop)?, &exact, &chosen.design, None).translations;
    let lines =
        found.into_iter().map(|it| Fact::new(format!("{}: {}", it.locale, it.text), it.place));
    Ok(lines.collect())
}
