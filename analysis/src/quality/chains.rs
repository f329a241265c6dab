//! Unguarded `->a()->b()` chains, and whether `a` may give something that is no object.

use magesnap_format::records::code::{Call, Code, Value, ValueId};
use magesnap_format::records::facts::{CODE, Index};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::short_name;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;
use magesnap_lookup::types::Member;
use serde::Serialize;

use super::measures;
use super::null_setters::DATA_OBJECT;
use crate::files::{self, each};
use crate::uses::Reference;
use crate::{Error, Result, Shop, near};

/// Receivers are resolved for this many files at a time, until the page is full.
const FILES_AT_ONCE: usize = 32;

#[derive(Serialize)]
pub struct Chain {
    first: String,
    second: String,
    /// Why the first call may give no object, if anything says so.
    pub risk: Option<String>,
    #[serde(flatten)]
    pub reference: Reference,
}

/// The files that have chains, and how many there are.
pub struct Selection<'a> {
    files: Vec<FileRef<'a>>,
    first: Option<&'a str>,
    pub total: usize,
}

pub fn within<'a>(shop: &Shop<'a>, path: Option<&str>) -> Result<Selection<'a>> {
    let (files, total) = measures::having(shop, path, |measure| measure.chains)?;
    Ok(Selection { files, first: None, total })
}

pub fn starting_with<'a>(shop: &Shop<'a>, name: &'a str) -> Result<Selection<'a>> {
    let callers = files::holding(shop, Index::Call, name)?;
    if callers.is_empty() {
        return Err(never_called(shop, name)?);
    }
    let counted = each(&callers, |file| {
        let code = file.facts(&CODE)?;
        let chains = code.bodies.iter().flat_map(|body| code.unguarded_chains(body));
        let count = chains.filter(|[first, _]| first.name.eq_ignore_ascii_case(name)).count();
        Ok((count > 0).then_some((file, count)))
    })?;
    let (files, counts): (Vec<_>, Vec<usize>) = counted.into_iter().unzip();
    Ok(Selection { files, first: Some(name), total: counts.iter().sum() })
}

/// The index knows names only in lower case, so a call gives the spelling of each suggestion.
fn never_called(shop: &Shop<'_>, name: &str) -> Result<Error> {
    let start = name.get(..4).unwrap_or(name);
    let mut near = near::matches(name, shop.snapshot.names(Index::Call, start, Scope::Production)?);
    for suggestion in &mut near {
        let files = files::holding(shop, Index::Call, suggestion)?;
        let Some(file) = files.first() else { continue };
        let mut calls = file.facts(&CODE)?.bodies.into_iter().flat_map(|body| body.calls);
        if let Some(call) = calls.find(|it| it.name.eq_ignore_ascii_case(suggestion)) {
            *suggestion = call.name;
        }
    }
    Ok(Error::Unknown { kind: "called method", name: name.to_owned(), near })
}

/// The risky ones come first, and the list may end after `wanted` of those.
pub fn list(shop: &Shop<'_>, selection: &Selection<'_>, wanted: usize) -> Result<Vec<Chain>> {
    let &Selection { ref files, first, .. } = selection;
    let (mut risky, mut others) = (Vec::new(), Vec::new());
    for batch in files.chunks(FILES_AT_ONCE) {
        if risky.len() >= wanted {
            break;
        }
        shop.check_time()?;
        for chain in each(batch, |file| in_file(shop, file, first))? {
            if chain.risk.is_some() { &mut risky } else { &mut others }.push(chain);
        }
    }
    risky.append(&mut others);
    Ok(risky)
}

fn in_file(shop: &Shop<'_>, file: FileRef<'_>, name: Option<&str>) -> Result<Vec<Chain>> {
    let code = file.facts(&CODE)?;
    let mut chains = Vec::new();
    for body in &code.bodies {
        for [first, second] in code.unguarded_chains(body) {
            if name.is_some_and(|name| !name.eq_ignore_ascii_case(&first.name)) {
                continue;
            }
            let usage = format!("{}()->{}()", first.name, second.name);
            chains.push(Chain {
                first: first.name.clone(),
                second: second.name.clone(),
                risk: risk(shop, Context::new(&code, body).in_file(&file.path), first)?,
                reference: Reference::in_body(file, &code, body, second.line, usage),
            });
        }
    }
    Ok(chains)
}

fn risk(shop: &Shop<'_>, context: Context<'_>, call: &Call) -> Result<Option<String>> {
    let receivers = Receivers::wired(shop.snapshot, &shop.types, Area::Global);
    for object in receivers.of_call(context, call)? {
        let class = receivers.built(object)?.class;
        let risk = match shop.types.declarations_of(&class, &call.name)?.as_slice() {
            [] if call.name.starts_with("get") && shop.types.is_a(&class, DATA_OBJECT)? => {
                Some(format!("it is a magic getter of {}, null until set", short_name(&class)))
            }
            [] => None,
            methods => declared_risk(shop, methods)?,
        };
        if risk.is_some() {
            return Ok(risk);
        }
    }
    Ok(None)
}

/// `methods` are the one that runs and those that it overrides.
fn declared_risk(shop: &Shop<'_>, methods: &[Member]) -> Result<Option<String>> {
    let method = &methods[0];
    let name = format!("{}::{}", short_name(&method.owner.name), method.name);
    // PHP enforces a declared type, so nothing else counts beside it.
    let enforced = method.returns.as_deref();
    let hint = enforced.or_else(|| methods.iter().find_map(|it| it.documented_returns.as_deref()));
    let is_no_object = |part: &&str| matches!(*part, "null" | "false" | "bool" | "void");
    let declared = hint.and_then(|hint| match hint.starts_with('?') {
        true => Some("null"),
        false => hint.split('|').find(is_no_object),
    });
    if let Some(declared) = declared {
        return Ok(Some(format!("{name} is declared to return {declared}")));
    }
    let body = shop.types.body(method)?.filter(|_| enforced.is_none_or(|hint| hint == "mixed"));
    let returned = body.and_then(|(code, body)| no_object_among(code, body.returns));
    Ok(returned.map(|value| format!("{name} has a `return {value}`")))
}

fn no_object_among(code: &Code, returned: ValueId) -> Option<&'static str> {
    let alternatives = match &code[returned] {
        Value::Either(alternatives) => alternatives,
        _ => std::slice::from_ref(&returned),
    };
    alternatives.iter().find_map(|id| match code[*id] {
        Value::Null => Some("null"),
        Value::Bool(false) => Some("false"),
        _ => None,
    })
}
