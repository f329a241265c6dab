//! Unguarded `->a()->b()` chains, and whether `a` may give something that is no object.

use magesnap_format::FileRef;
use magesnap_format::records::code::{Call, Code, Value, ValueId};
use magesnap_format::records::facts::CODE;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::short_name;
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;
use magesnap_lookup::types::Member;
use serde::Serialize;

use super::find_dataobject_issues::DATA_OBJECT;
use crate::answer::{Answer, Page, Paging, Reference, Text, counted};
use magesnap_analysis::files::each;
use magesnap_analysis::{Result, Shop};

const DEFAULT_LIMIT: usize = 40;
/// Receivers are resolved for this many files at a time, until the page is full.
const FILES_AT_ONCE: usize = 32;

#[derive(Serialize)]
pub struct Chains {
    #[serde(flatten)]
    page: Page<Chain>,
}

#[derive(Serialize)]
struct Chain {
    first: String,
    second: String,
    /// Why the first call may give no object, if anything says so.
    risk: Option<String>,
    #[serde(flatten)]
    reference: Reference,
}

/// The `total` chains of `files`, or those that start with `first`. The risky ones come first.
pub fn list(
    shop: &Shop<'_>,
    files: &[FileRef<'_>],
    first: Option<&str>,
    total: usize,
    paging: Paging,
) -> Result<Chains> {
    let wanted = paging.offset.unwrap_or(0).saturating_add(paging.limit.unwrap_or(DEFAULT_LIMIT));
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
    let page = paging.page(risky.into_iter().chain(others), DEFAULT_LIMIT);
    Ok(Chains { page: Page { total, ..page } })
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

impl Answer for Chains {
    fn render(&self, out: &mut Text) {
        if self.page.total == 0 {
            return out.line("No unguarded chain was found outside tests.");
        }
        out.line(format_args!(
            "{}. Those whose first call may give no object come first, with the reason.",
            counted(self.page.total, "unguarded chain")
        ));
        out.page(&self.page, |out, Chain { risk, reference, .. }| {
            let risk = risk.as_deref().unwrap_or("nothing says that it may be null");
            Reference { usage: format!("{}; {risk}", reference.usage), ..reference.clone() }
                .write(out);
        });
    }
}
