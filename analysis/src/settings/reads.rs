//! The settings that a piece of code reads, itself or through getters.

use itertools::Itertools;
use magesnap_format::records::code::{Call, CallKind, Value, ValueId};
use magesnap_format::records::facts::CODE;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;
use magesnap_lookup::strings::Strings;
use magesnap_lookup::types::Member;

use super::{SettingValues, named, undeclared};
use crate::{Result, Shop};

/// The methods of `ScopeConfigInterface`, and that of a store.
const READING: [&str; 3] = ["getValue", "isSetFlag", "getConfig"];
/// A getter, the helper that joins its path, and the one that adds the scope.
const MAX_HOPS: u32 = 4;
/// A method with more calls than this does more than hand a value on.
const MAX_CALLS: usize = 8;
const MAX_ENTERED: usize = 200;
const MAX_JOINED: usize = 8;
/// Any code that builds a URL or formats a date comes to the settings of these.
const AMBIENT: [&str; 2] = [r"Magento\Framework\", r"Magento\Store\"];

pub struct Read {
    /// The line of the call that leads to it.
    pub line: u32,
    pub setting: SettingValues,
}

/// Those of a method that runs on an object of `class`.
pub fn read_by(shop: &Shop<'_>, class: &str, method: &Member) -> Result<Vec<Read>> {
    let Some((code, body)) = shop.types.body(method)? else { return Ok(Vec::new()) };
    reads(shop, Context::new(code, body).on(class))
}

/// Those of the method or the template that holds `place`.
pub fn read_around(shop: &Shop<'_>, place: &Place) -> Result<Vec<Read>> {
    let Some(file) = shop.snapshot.file(&place.file)? else { return Ok(Vec::new()) };
    let code = file.facts(&CODE)?;
    let method = code.bodies.iter().find(|it| !it.name.is_empty() && it.lines.contains(place.line));
    let body = method.or_else(|| code.bodies.iter().find(|it| it.name.is_empty()));
    body.map_or(Ok(Vec::new()), |body| reads(shop, Context::new(&code, body).in_file(&place.file)))
}

fn reads(shop: &Shop<'_>, context: Context<'_>) -> Result<Vec<Read>> {
    let (mut reader, mut found) = (Reader { shop, entered: 0 }, Vec::new());
    for call in &context.body.calls {
        let paths = reader.paths(context, call, MAX_HOPS)?;
        found.extend(paths.into_iter().map(|path| (call.line, path)));
    }
    let read = |(line, path): (u32, String)| {
        let setting = named(shop, &path)?.unwrap_or_else(|| undeclared(&path));
        Ok(Read { line, setting: SettingValues::new(shop, setting)? })
    };
    found.into_iter().unique_by(|(_, path)| path.clone()).map(read).collect()
}

/// The strings that a value may be, also where `implode` joins them.
fn texts(shop: &Shop<'_>, context: Context<'_>, value: ValueId) -> Result<Vec<String>> {
    let strings = Strings::new(&shop.types);
    if let Value::Result(position) = context.code[value]
        && let Some(call) = context.call(position).filter(|it| it.name == "implode")
        && let (Some(joint), Value::Array(items)) =
            (context.code.text(call.argument(0)), &context.code[call.argument(1)])
    {
        let parts: Vec<_> =
            items.iter().map(|(_, item)| strings.known(context, *item)).try_collect()?;
        let ways = parts.into_iter().multi_cartesian_product().take(MAX_JOINED);
        return Ok(ways.map(|parts| parts.join(joint)).collect());
    }
    Ok(strings.known(context, value)?)
}

struct Reader<'a> {
    shop: &'a Shop<'a>,
    entered: usize,
}

impl Reader<'_> {
    fn paths(&mut self, context: Context<'_>, call: &Call, hops: u32) -> Result<Vec<String>> {
        let (shop, mut paths) = (self.shop, Vec::new());
        if READING.contains(&call.name.as_str()) && !call.arguments.is_empty() {
            paths = texts(shop, context, call.argument(0))?;
            paths.retain(|it| it.split('/').filter(|step| !step.is_empty()).count() > 2);
        }
        if !paths.is_empty() || !call.is_method() || hops == 0 || self.entered > MAX_ENTERED {
            return Ok(paths);
        }
        let receivers = Receivers::wired(shop.snapshot, &shop.types, Area::Global);
        let objects = receivers.built_for_call(&receivers.of_call(context, call)?, call)?;
        let [object] = &objects[..] else { return Ok(paths) };
        let member = shop.types.method(&object.class, &call.name)?;
        let member = member.filter(|it| !AMBIENT.iter().any(|ns| it.owner.name.starts_with(ns)));
        let body = member.as_ref().map(|it| shop.types.body(it)).transpose()?.flatten();
        let Some((code, body)) = body else { return Ok(paths) };
        let is_given_text = matches!(
            context.code[call.argument(0)],
            Value::Text(_) | Value::Constant(..) | Value::Concat(_)
        );
        if body.calls.len() <= if is_given_text { 2 * MAX_CALLS } else { MAX_CALLS } {
            self.entered += 1;
            let this = if call.kind == CallKind::Parent { context.this } else { &object.class };
            let inner = Context::new(code, body).on(this).called_by(&context, call);
            for call in &body.calls {
                paths.extend(self.paths(inner, call, hops - 1)?);
            }
        }
        Ok(paths)
    }
}
