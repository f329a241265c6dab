//! The values of one file, each stored once.

use indexmap::IndexSet;
use itertools::Itertools;
use magesnap_format::records::code::{Body, Code, Value, ValueId};

use crate::scan::text::clipped;

const MAX_ALTERNATIVES: usize = 12;
const MAX_PARTS: usize = 24;
const MAX_TEXT: usize = 1000;

#[derive(Default)]
pub struct Pool(IndexSet<Value, foldhash::fast::RandomState>);

impl Pool {
    pub fn add(&mut self, value: Value) -> ValueId {
        match value {
            Value::Unknown => ValueId::UNKNOWN,
            value => ValueId(self.0.insert_full(value).0 as u32 + 1),
        }
    }

    pub fn get(&self, id: ValueId) -> &Value {
        self.0.get_index((id.0 as usize).wrapping_sub(1)).unwrap_or(&Value::Unknown)
    }

    pub fn text(&mut self, text: String) -> ValueId {
        self.add(Value::Text(clipped(text, MAX_TEXT)))
    }

    pub fn either(&mut self, values: impl IntoIterator<Item = ValueId>) -> ValueId {
        let mut alternatives = Vec::new();
        for id in values {
            let inner = match self.get(id) {
                Value::Either(inner) => inner,
                _ => std::slice::from_ref(&id),
            };
            for &one in inner {
                let one =
                    if alternatives.len() < MAX_ALTERNATIVES { one } else { ValueId::UNKNOWN };
                if !alternatives.contains(&one) {
                    alternatives.push(one);
                }
            }
        }
        match alternatives[..] {
            [] => ValueId::UNKNOWN,
            [only] => only,
            _ => self.add(Value::Either(alternatives)),
        }
    }

    pub fn concat(&mut self, parts: Vec<ValueId>) -> ValueId {
        let is_gap = |id: &ValueId| *id == ValueId::UNKNOWN;
        let mut parts = parts.into_iter().dedup_by(|a, b| is_gap(a) && is_gap(b)).collect_vec();
        if parts.len() > MAX_PARTS {
            parts.splice(MAX_PARTS.., [ValueId::UNKNOWN]);
        }
        match parts[..] {
            [only] => only,
            _ => self.add(Value::Concat(parts)),
        }
    }

    /// Keeps the values that the bodies refer to, which leaves out most local variables.
    pub fn finish(self, mut bodies: Vec<Body>) -> Code {
        let mut values = self.0.into_iter().collect_vec();
        let mut is_used = vec![false; values.len() + 1];
        bodies.iter_mut().flat_map(roots).for_each(|id| is_used[id.0 as usize] = true);
        for (index, value) in values.iter_mut().enumerate().rev() {
            if is_used[index + 1] {
                visit_parts(value, |id| is_used[id.0 as usize] = true);
            }
        }

        let mut new_ids = vec![ValueId::UNKNOWN];
        let mut kept = Vec::new();
        for (mut value, &is_used) in values.into_iter().zip(&is_used[1..]) {
            if is_used {
                visit_parts(&mut value, |id| *id = new_ids[id.0 as usize]);
                kept.push(value);
            }
            new_ids.push(ValueId(kept.len() as u32));
        }
        bodies.iter_mut().flat_map(roots).for_each(|id| *id = new_ids[id.0 as usize]);
        Code { values: kept, bodies }
    }
}

fn roots(body: &mut Body) -> impl Iterator<Item = &mut ValueId> {
    let calls = body.calls.iter_mut();
    calls
        .flat_map(|call| call.arguments.iter_mut().chain([&mut call.receiver]))
        .chain(body.mentions.iter_mut().map(|mention| &mut mention.value))
        .chain(body.assignments.iter_mut().map(|assignment| &mut assignment.value))
        .chain([&mut body.class, &mut body.returns])
}

fn visit_parts(value: &mut Value, mut visit: impl FnMut(&mut ValueId)) {
    match value {
        Value::Constant(id, _) | Value::Property(id, _) | Value::Typed(id, _) => visit(id),
        Value::Concat(ids) | Value::Either(ids) => ids.iter_mut().for_each(visit),
        Value::Array(items) => items.iter_mut().flat_map(|(k, v)| [k, v]).for_each(visit),
        Value::With { array, key, value } => [array, key, value].into_iter().for_each(visit),
        Value::Element(array, key) => [array, key].into_iter().for_each(visit),
        Value::Unknown
        | Value::Null
        | Value::Bool(_)
        | Value::Int(_)
        | Value::Text(_)
        | Value::Class(_)
        | Value::This
        | Value::Parameter(_)
        | Value::Given(_)
        | Value::Result(_) => {}
    }
}
