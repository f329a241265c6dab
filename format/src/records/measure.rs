//! A few numbers for each file, so that a question about a whole shop need not decode its bodies.

use minicbor::{Decode, Encode};

use super::code::{Body, Call, CallKind, Code, Flags, Value};
use super::facts::Facts;
use crate::{Role, Table};

/// A segment's measures, in the order of its files.
pub const MEASURES: Table<Vec<Measure>> = Table::new(Role::FACTS, "measures");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Encode, Decode)]
pub struct Measure {
    /// The sum over its bodies.
    #[n(0)]
    pub complexity: u32,
    /// How many [`Code::unguarded_chains`] its bodies have.
    #[n(1)]
    pub chains: u32,
    /// How many of its calls are a [`Code::sets_null`].
    #[n(2)]
    pub null_setters: u32,
}

impl Measure {
    pub fn new(facts: &Facts) -> Self {
        let code = &facts.code;
        let mut measure = Self::default();
        for body in &code.bodies {
            measure.complexity += body.complexity;
            measure.chains += code.unguarded_chains(body).count() as u32;
            measure.null_setters += body.calls.iter().filter(|c| code.sets_null(c)).count() as u32;
        }
        measure
    }
}

impl Code {
    /// The two calls of each `->a()->b()` whose first result nothing has tested.
    pub fn unguarded_chains<'a>(&self, body: &'a Body) -> impl Iterator<Item = [&'a Call; 2]> {
        body.calls.iter().filter_map(move |second| {
            let Value::Result(first) = self[second.receiver] else { return None };
            let first = body.calls.get(first as usize).filter(|first| first.is_method())?;
            let is_open = second.flags.has(Flags::CHAINED) && !second.flags.has(Flags::GUARDED);
            is_open.then_some([first, second])
        })
    }

    /// Whether it is `->setName(null)` or `->setData($key, null)`.
    pub fn sets_null(&self, call: &Call) -> bool {
        let field = call.name.strip_prefix("set").unwrap_or_default();
        call.kind == CallKind::Method
            && field.starts_with(char::is_uppercase)
            && call.arguments.len() == if field == "Data" { 2 } else { 1 }
            && call.arguments.last().is_some_and(|value| self[*value] == Value::Null)
    }
}
