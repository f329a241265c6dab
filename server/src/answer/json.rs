//! The JSON of values that know nothing of JSON: stored records, and what the analysis gives.
//!
//! A field of an answer takes `#[serde(with = "json")]`, and a whole result is wrapped in [`Json`].

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Deref;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::Page;

pub trait ToJson {
    fn to_json(&self) -> Value;
}

pub fn serialize<S: Serializer>(value: &impl ToJson, serializer: S) -> Result<S::Ok, S::Error> {
    value.to_json().serialize(serializer)
}

pub struct Json<T>(pub T);

impl<T: ToJson> Serialize for Json<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(&self.0, serializer)
    }
}

impl<T> Deref for Json<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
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
/// `..field` spreads the fields of that one.
macro_rules! objects {
    (@add $object:ident $it:ident) => {};
    (@add $object:ident $it:ident ..$field:ident $(, $($rest:tt)*)?) => {
        $object.extend($crate::answer::json::fields_of(&$it.$field));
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

pub(crate) use objects;

pub fn fields_of(value: &impl ToJson) -> Map<String, Value> {
    match value.to_json() {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}

as_serialized!(String, &str, bool, u32, i64, usize, magesnap_format::records::place::Place);
