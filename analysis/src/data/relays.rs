//! The queries that get a table's name from a getter or a property of their own class.

use magesnap_format::records::code::{Body, Code, Value, ValueId};

use super::queries::{self, TableUse};
use crate::uses::{Reference, Site};
use crate::{Result, Shop};

/// `site` looks the name up, and then returns it or keeps it.
pub fn queries_after(shop: &Shop<'_>, site: Site<'_>) -> Result<Vec<(TableUse, Reference)>> {
    let Site { file, code, body: source, .. } = site;
    let Some(name) = site.call().and_then(|lookup| site.result_of(lookup)) else {
        return Ok(Vec::new());
    };
    let kept = source.assignments.iter().filter(|it| may_be(code, it.value, name));
    let properties =
        Vec::from_iter(kept.filter_map(|it| {
            Some((own_property(code, &it.property)?, format!("${}", it.property)))
        }));
    let bodies = || code.bodies.iter().filter(|body| body.class == source.class);
    let is_getter = |body: &&Body| {
        (std::ptr::eq(*body, source) && may_be(code, body.returns, name))
            || properties.iter().any(|(property, _)| may_be(code, body.returns, *property))
    };
    let getters = Vec::from_iter(bodies().filter(is_getter).map(|body| &body.name));

    let mut found = Vec::new();
    for body in bodies() {
        let site = Site { body, ..site };
        let calls = body
            .calls
            .iter()
            .filter(|call| code[call.receiver] == Value::This && getters.contains(&&call.name));
        let results = calls.filter_map(|it| Some((site.result_of(it)?, format!("{}()", it.name))));
        for (value, holder) in results.chain(properties.iter().cloned()) {
            for (group, query) in queries::taking(shop, site, value)? {
                let usage = format!("{holder} for {}()", query.name);
                found.push((group, Reference::in_body(file, code, body, query.line, usage)));
            }
        }
    }
    Ok(found)
}

/// A name that is joined to more text is that of another table, so only choices count.
fn may_be(code: &Code, value: ValueId, name: ValueId) -> bool {
    value == name || matches!(&code[value], Value::Either(choices) if choices.contains(&name))
}

fn own_property(code: &Code, wanted: &str) -> Option<ValueId> {
    let is_it = |value: &Value| match value {
        Value::Property(owner, name) => name == wanted && code[*owner] == Value::This,
        _ => false,
    };
    code.numbered().find(|(_, value)| is_it(value)).map(|(id, _)| id)
}
