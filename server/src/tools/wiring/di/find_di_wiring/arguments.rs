//! A merged constructor argument, as text and as JSON.

use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;

use crate::answer::{Text, bracketed, clip, json, labelled};

const MAX_VALUE_CHARS: usize = 300;

/// An argument, or an item of one.
pub struct Passed {
    name: String,
    /// In the form that Magento holds it. An item's is part of its argument's.
    value: Option<ArgumentValue>,
    constant: Option<String>,
    /// The parent, interface or base that it was declared for, unless that is the type itself.
    inherited_from: Option<String>,
    place: Place,
    items: Vec<Passed>,
    ineffective: Vec<Ineffective>,
    summary: String,
}

/// A type of its own, since `null` is a value too.
struct ArgumentValue {
    value: serde_json::Value,
}

json::objects! {
    Passed { name, ..value, constant?, inherited_from?, ..place, items?, ineffective? as "losers" }
    ArgumentValue { value }
}

impl Passed {
    pub fn new(mut argument: Argument, type_name: &str) -> Self {
        let inherited_from = argument.owner.take().filter(|owner| owner != type_name);
        Self {
            value: Some(ArgumentValue { value: as_json(&argument.value) }),
            inherited_from,
            ..Self::item(argument)
        }
    }

    fn item(Argument { name, value, place, constant, overridden, .. }: Argument) -> Self {
        let mut summary = clip(&value.summary(), MAX_VALUE_CHARS).into_owned();
        let mut items = Vec::new();
        match value {
            Value::Array(all) => items.extend(all.into_iter().map(Self::item)),
            Value::Object { shared: Some(false), .. } => summary += ", not shared",
            _ => {}
        }
        let (value, inherited_from) = (None, None);
        Self {
            name,
            value,
            constant,
            inherited_from,
            place,
            items,
            ineffective: overridden,
            summary,
        }
    }

    /// The lines that it takes, roughly.
    fn size(&self) -> usize {
        1 + self.items.iter().map(Self::size).sum::<usize>()
    }

    fn write(&self, out: &mut Text) {
        // Only an argument has a value of its own, and only that is a variable.
        let sigil = if self.value.is_some() { "$" } else { "" };
        let constant = bracketed(self.constant.as_ref());
        let origin = labelled(", from ", self.inherited_from.as_deref());
        let Self { name, summary, place, .. } = self;
        out.fact(format_args!("{sigil}{name} = {summary}{constant}{origin}"), place);
        out.nested(|out| {
            for ignored in &self.ineffective {
                let what = clip(&ignored.what, MAX_VALUE_CHARS);
                out.fact(format_args!("overrides {what}"), &ignored.place);
            }
            self.items.iter().for_each(|item| item.write(out));
        });
    }
}

fn as_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Null | Value::Unknown => serde_json::Value::Null,
        Value::Bool(value) => serde_json::json!(value),
        Value::Number(text) | Value::Text(text) => serde_json::json!(text),
        Value::Object { instance, shared: None, .. } => serde_json::json!({ "instance": instance }),
        Value::Object { instance, shared, .. } => {
            serde_json::json!({ "instance": instance, "shared": shared })
        }
        Value::InitParameter(name) => serde_json::json!({ "argument": as_json(name) }),
        Value::Array(items) => {
            items.iter().map(|item| (item.name.clone(), as_json(&item.value))).collect()
        }
    }
}

/// Writes the smallest first, and gives each a share of the room, so that no array hides the rest.
pub fn write_all(arguments: &[Passed], out: &mut Text) {
    const MIN_SHARE: usize = 600;
    let mut by_size: Vec<&Passed> = arguments.iter().collect();
    by_size.sort_by_key(|argument| argument.size());
    for (written, argument) in by_size.iter().enumerate() {
        match out.room() / (by_size.len() - written) {
            share @ MIN_SHARE.. if argument.size() > 1 => {
                out.within(share, |out| argument.write(out));
            }
            _ => argument.write(out),
        }
    }
}
