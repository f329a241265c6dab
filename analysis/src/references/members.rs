//! Methods, constants and constructor parameters, each with the class that has it.

use itertools::Itertools;
use magesnap_format::records::di::{HookKind, hook_key};
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::Parameter;
use magesnap_format::records::place::Span;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling};
use magesnap_lookup::context::Context;
use magesnap_lookup::di::Di;
use magesnap_lookup::receivers::Receivers;

use super::occurrence::{Form, Occurrence};
use super::open_file::OpenFile;
use crate::graph::{callers, methods};
use crate::{MemberName, Result, Shop, Symbol};

/// One for each class that the member may be of.
pub fn read<'a>(open: &OpenFile<'a, '_>, member: Spelling<'_>) -> Result<Vec<Occurrence<'a>>> {
    let Spelling { kind, name, owner, role, span, line } = member;
    let at = |class: &str, name: &str| {
        let member = MemberName::new(class, name);
        let is_method = kind == NameKind::Method;
        let symbol = if is_method { Symbol::Method(member) } else { Symbol::Constant(member) };
        open.occurrence(symbol, span, line, role)
    };
    let mut found = Vec::new();
    if let (NameKind::Method, NameRole::Declaration, Some(class)) = (kind, role, owner)
        && let Some(hook) = HookKind::ALL.iter().find(|hook| name.starts_with(hook.as_str()))
    {
        let wrapped = hook_key(&name[hook.as_str().len()..]);
        let targets = plugin_targets(open.shop, class)?;
        found.extend(targets.iter().map(|target| at(target, &wrapped).written(Form::Hook(*hook))));
    }
    let owners = match owner {
        Some(owner) => vec![owner.to_owned()],
        None if kind == NameKind::Method && !open.file.class.development => {
            receivers(open, member)?
        }
        None => Vec::new(),
    };
    found.extend(owners.iter().map(|class| at(class, name)));
    found.extend(owners.is_empty().then(|| at("", name).possible()));
    Ok(found)
}

/// The types for which `class`, a class below it or a virtual type of one is a plugin.
pub fn plugin_targets(shop: &Shop<'_>, class: &str) -> Result<Vec<String>> {
    let below = shop.types.subtypes(class)?.into_iter().map(|it| it.name);
    let mut targets = Vec::new();
    for class in [class.to_owned()].into_iter().chain(below) {
        for name in methods::names_of(shop, &class)? {
            for plugin in methods::plugin_declarations(shop, &name)? {
                targets.push(class_behind(shop, &plugin.owner, plugin.area)?);
            }
        }
    }
    Ok(targets.into_iter().unique().collect())
}

/// A declared type itself, or else the class that a virtual type is built as.
pub fn class_behind(shop: &Shop<'_>, name: &str, area: Area) -> Result<String> {
    let name = name.trim().trim_start_matches('\\');
    Ok(match shop.types.entry(name)? {
        Some(declared) => declared.name,
        None => Di::new(shop.snapshot, &shop.types).built(name, area)?.class,
    })
}

/// The classes of the object that a call or a callback is made on.
fn receivers(open: &OpenFile<'_, '_>, method: Spelling<'_>) -> Result<Vec<String>> {
    let (shop, code) = (open.shop, open.code()?);
    let area = open.file.class.area.unwrap_or(Area::Global);
    let receivers = Receivers::wired(shop.snapshot, &shop.types, area);
    let mut classes = Vec::new();
    for body in code.bodies.iter().filter(|it| it.name.is_empty() || it.lines.contains(method.line))
    {
        let mut callbacks = Vec::new();
        if method.role == NameRole::Callback {
            let is_namesake = |it: &Spelling<'_>| {
                it.role == method.role && it.name == method.name && body.lines.contains(it.line)
            };
            let written = shop.snapshot.spellings(open.file)?.iter().filter(is_namesake).count();
            callbacks = callers::callbacks(code, body, |name| name == method.name);
            // They have no offsets, so they tell of this string only if none is left out.
            if callbacks.len() < written {
                callbacks.clear();
            }
        }
        let calls = body.calls.iter().filter(|call| call.offset == Some(method.span.start));
        for call in calls.chain(&callbacks) {
            let context = Context::new(code, body).in_file(&open.file.path);
            for object in receivers.of_call(context, call)? {
                // A doc comment may name a class that does not exist, which tells nothing.
                classes.extend(object.exists(&shop.types)?.then_some(object.class));
            }
        }
    }
    Ok(classes.into_iter().unique().collect())
}

pub fn constructor_parameters<'a>(open: &OpenFile<'a, '_>) -> Result<Vec<Occurrence<'a>>> {
    let mut found = Vec::new();
    for class in open.file.facts(&SYMBOLS)?.types {
        for parameter in class.method("__construct").into_iter().flat_map(|it| &it.parameters) {
            let symbol = Symbol::Parameter(MemberName::new(&class.name, &parameter.name));
            let declare =
                |span| open.occurrence(symbol, span, parameter.line, NameRole::Declaration);
            found.extend(parameter_span(parameter).map(declare));
        }
    }
    Ok(found)
}

/// Without the `$`.
pub fn parameter_span(parameter: &Parameter) -> Option<Span> {
    let end = parameter.name_span?.end;
    Some(Span { start: end.checked_sub(parameter.name.len() as u32)?, end })
}
