//! The JSON of values that know nothing of JSON: stored records, and what the analysis gives.
//!
//! A field of an answer takes `#[serde(with = "json")]`.

use std::collections::BTreeMap;
use std::fmt::Display;

use magesnap_analysis::{di, graph, patch, phrases, ui_components};
use magesnap_format::records::{self, place::Place};
use magesnap_lookup::design::ViewKind;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::Page;

pub trait ToJson {
    fn to_json(&self) -> Value;
}

pub fn serialize<S: Serializer>(value: &impl ToJson, serializer: S) -> Result<S::Ok, S::Error> {
    value.to_json().serialize(serializer)
}

impl<T: ToJson> ToJson for Option<T> {
    fn to_json(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_json)
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(&self) -> Value {
        self.iter().map(T::to_json).collect()
    }
}

impl<K: Display, T: ToJson> ToJson for BTreeMap<K, T> {
    fn to_json(&self) -> Value {
        self.iter().map(|(key, value)| (key.to_string(), value.to_json())).collect()
    }
}

impl<T: ToJson> ToJson for Page<T> {
    fn to_json(&self) -> Value {
        serde_json::json!({ "total": self.total, "results": self.results.to_json() })
    }
}

/// For the types whose `Serialize` is their JSON.
macro_rules! as_serialized {
    ($($name:ty),+ $(,)?) => {$(
        impl $crate::answer::json::ToJson for $name {
            fn to_json(&self) -> serde_json::Value {
                serde_json::json!(self)
            }
        }
    )+};
}

/// Declares the JSON object of each type by its fields: `Column { name, kind as "type", ..place }`.
/// `..field` spreads the fields of that one, and `field?` is left out if it is empty.
macro_rules! objects {
    (@add $object:ident $it:ident) => {};
    (@add $object:ident $it:ident ..$field:ident $(, $($rest:tt)*)?) => {
        $object.extend($crate::answer::json::fields_of(&$it.$field));
        $crate::answer::json::objects!(@add $object $it $($($rest)*)?);
    };
    (@add $object:ident $it:ident $field:ident ? $(as $key:literal)? $(, $($rest:tt)*)?) => {
        let key = [$($key,)? stringify!($field)][0];
        $object.extend($crate::answer::json::unless_empty(key, &$it.$field));
        $crate::answer::json::objects!(@add $object $it $($($rest)*)?);
    };
    (@add $object:ident $it:ident $field:ident $(as $key:literal)? $(, $($rest:tt)*)?) => {
        let key = [$($key,)? stringify!($field)][0];
        $object.insert(key.to_owned(), $crate::answer::json::ToJson::to_json(&$it.$field));
        $crate::answer::json::objects!(@add $object $it $($($rest)*)?);
    };
    ($($name:path { $($fields:tt)* })+) => {$(
        impl $crate::answer::json::ToJson for $name {
            fn to_json(&self) -> serde_json::Value {
                let mut object = serde_json::Map::new();
                $crate::answer::json::objects!(@add object self $($fields)*);
                object.into()
            }
        }
    )+};
}

/// The same for a whole [`Answer`](super::Answer), which must be `Serialize` too.
macro_rules! answers {
    ($name:path { $($fields:tt)* }) => {
        $crate::answer::json::objects! { $name { $($fields)* } }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                $crate::answer::json::serialize(self, serializer)
            }
        }
    };
}

pub(crate) use {answers, objects};

pub fn fields_of(value: &(impl ToJson + ?Sized)) -> Map<String, Value> {
    match value.to_json() {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}

pub fn unless_empty(key: &str, value: &impl ToJson) -> Option<(String, Value)> {
    let value = value.to_json();
    let is_empty = value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
    (!is_empty).then(|| (key.to_owned(), value))
}

as_serialized! {
    String, &str, bool, u32, i64, usize, (String, String), Value, Place, super::Reference,
    records::browser::BrowserRole,
    records::component::ComponentKind, records::di::HookKind, records::di::MentionKind,
    records::dictionary::Layer, records::entry_point::Subject, records::file::Area,
    records::finding::Severity, records::graphql::GraphQlKind, records::layout::ArgumentKind,
    records::layout::Folder, records::layout::Tag, records::phrase::PhraseKind,
    records::schema::IndexKind, records::setting::ConfigScope, ViewKind,
    di::ValueSource, graph::callers::CallSite, graph::named::Named, graph::tree::NodeKind, phrases::Fit, patch::Risk,
    ui_components::OwnerKind,
}
