//! A merged constructor argument, as text and as JSON.

use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use serde::Serialize;
use serde_json::json;

use crate::answer::{Text, bracketed, clip, labelled};

const LONGEST_VALUE: usize = 300;

/// An argument, or an item of one.
#[derive(Serialize)]
pub struct Passed {
    name: String,
    /// In the form that Magento holds it. An item's is part of its argument's.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    constant: Option<String>,
    /// The parent, interface or base that it was declared for, unless that is the type itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    inherited_from: Option<String>,
    #[serde(flatten)]
    place: Place,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    items: Vec<Passed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    losers: Vec<Loser>,
    #[serde(skip)]
    summary: String,
}

impl Passed {
    pub fn new(mut argument: Argument, type_name: &str) -> Self {
        let inherited_from = argument.owner.take().filter(|owner| owner != type_name);
        Self { value: Some(as_json(&argument.value)), inherited_from, ..Self::item(argument) }
    }

    fn item(Argument { name, value, place, constant, overridden, .. }: Argument) -> Self {
        let mut summary = clip(&value.summary(), LONGEST_VALUE).into_owned();
        let mut items = Vec::new();
        match value {
            Value::Array(all) => items.extend(all.into_iter().map(Self::item)),
            Value::Object { shared: Some(false), .. } => summary += ", not shared",
            _ => {}
        }
        let (value, inherited_from) = (None, None);
        Self { name, value, constant, inherited_from, place, items, losers: overridden, summary }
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
            for loser in &self.losers {
                let what = clip(&loser.what, LONGEST_VALUE);
                out.fact(format_args!("overrides {what}"), &loser.place);
            }
            self.items.iter().for_each(|item| item.write(out));
        });
    }
}

fn as_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Null | Value::Unknown => serde_json::Value::Null,
        Value::Bool(value) => json!(value),
        Value::Number(text) | Value::Text(text) => json!(text),
        Value::Object { instance, shared: None, .. } => json!({ "instance": instance }),
        Value::Object { instance, shared, .. } => json!({ "instance": instance, "shared": shared }),
        Value::InitParameter(name) => json!({ "argument": as_json(name) }),
        Value::Array(items) => {
            items.iter().map(|item| (item.name.clone(), as_json(&item.value))).collect()
        }
    }
}

/// Writes the smallest first, and gives each a share of the room, so that no array hides the rest.
pub fn write_all(arguments: &[Passed], out: &mut Text) {
    const LEAST_SHARE: usize = 600;
    let mut by_size: Vec<&Passed> = arguments.iter().collect();
    by_size.sort_by_key(|argument| argument.size());
    for (written, argument) in by_size.iter().enumerate() {
        match out.room() / (by_size.len() - written) {
            share @ LEAST_SHARE.. if argument.size() > 1 => {
                out.within(share, |out| argument.write(out));
            }
            _ => argument.write(out),
        }
    }
}
