//! The fields of a JSON answer, as lines such as `magento_read .results[].file string`.

use serde_json::Value;

use super::list::Offer;

/// The ends of the paths of objects whose keys are the shop's names. Such a key becomes `*`.
const MAPS: [&str; 9] =
    [".idle", ".kinds", ".map", ".map.*", ".mixins", ".options", ".packages", ".paths", ".shim"];

/// The `value` of a `di.xml` argument is either such a map, or an object with these fields.
const VALUE_FIELDS: [&str; 3] = ["argument", "instance", "shared"];

pub fn add(offer: &mut Offer, source: &str, answer: &Value) {
    add_within(offer, &format!("{source} "), answer);
}

fn add_within(offer: &mut Offer, path: &str, value: &Value) {
    let mut add_field = |path: String, field: &Value, is_opened: bool| {
        offer.add(type_of(field).map_or_else(|| path.clone(), |name| format!("{path} {name}")));
        if is_opened {
            add_within(offer, &path, field);
        }
    };
    for item in value.as_array().into_iter().flatten() {
        add_field(format!("{path}[]"), item, true);
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        let name = if is_shops_name(path, key) { "*" } else { key };
        add_field(format!("{path}.{name}"), field, key != "answer" || !quotes_a_tool(value));
    }
}

/// Null has none: it stands for any value that the shop lacks.
fn type_of(value: &Value) -> Option<&'static str> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    })
}

fn is_shops_name(path: &str, key: &str) -> bool {
    if path.trim_end_matches(".*").ends_with(".value") {
        return !VALUE_FIELDS.contains(&key);
    }
    MAPS.iter().any(|end| path.ends_with(end))
}

/// Such a part of an answer has the fields that are listed for that tool. A part that `explain`
/// makes itself has a heading for its question.
fn quotes_a_tool(part: &Value) -> bool {
    !part["question"].as_str().is_some_and(|question| question.starts_with(char::is_uppercase))
}
