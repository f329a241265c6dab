//! Flat schemas from argument types. Several MCP clients cannot read `$ref`, `anyOf` or a list of types.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

/// In characters. Patterns cost far more time and memory than their length, so a field that must
/// take more says so with `#[schemars(length(max = N))]`.
pub const DEFAULT_MAX_LENGTH: usize = 2000;

#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: String,
    /// A JSON type: `string`, `integer`, `number`, `boolean`, `array` or `object`.
    pub json_type: String,
    /// The only values that it takes, if it is an enum.
    pub choices: Vec<String>,
    pub required: bool,
    /// The most characters of a string.
    pub max_length: usize,
    /// The field's doc comment.
    pub description: String,
    /// The fields of an array's objects.
    item_fields: Vec<Parameter>,
}

pub(super) fn parameters<A: JsonSchema>() -> Vec<Parameter> {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    fields(settings.into_generator().into_root_schema_for::<A>().as_value())
}

fn fields(object: &Value) -> Vec<Parameter> {
    let required = || object["required"].as_array().into_iter().flatten();
    let parameter = |(name, schema): (&String, &Value)| {
        let json_type = words(schema, &["type"]).into_iter().find(|word| word != "null");
        Parameter {
            name: name.clone(),
            json_type: json_type.unwrap_or_else(|| "string".to_owned()),
            choices: words(schema, &["enum", "const"]),
            required: required().any(|other| other == name),
            max_length: schema["maxLength"].as_u64().map_or(DEFAULT_MAX_LENGTH, |max| max as usize),
            description: schema["description"].as_str().unwrap_or_default().replace('\n', " "),
            item_fields: fields(&schema["items"]),
        }
    };
    object["properties"].as_object().into_iter().flatten().map(parameter).collect()
}

/// The strings under `keys` in any form of `schema`, be they alone or in a list.
fn words(schema: &Value, keys: &[&str]) -> Vec<String> {
    let mut words = Vec::new();
    for form in forms(schema) {
        for value in keys.iter().map(|key| &form[key]) {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            words.extend(values.iter().filter_map(Value::as_str).map(str::to_owned));
        }
    }
    words
}

/// A schema, and the alternatives that an `Option` or a documented enum nests in it.
fn forms(schema: &Value) -> Vec<&Value> {
    let nested =
        ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    std::iter::once(schema).chain(nested.flat_map(forms)).collect()
}

impl Parameter {
    /// A string that the server itself adds to every tool.
    pub(crate) fn choice(name: &str, choices: Vec<String>) -> Self {
        Self {
            name: name.to_owned(),
            json_type: "string".to_owned(),
            choices,
            required: false,
            max_length: DEFAULT_MAX_LENGTH,
            description: String::new(),
            item_fields: Vec::new(),
        }
    }

    /// The JSON schema of an object with these fields.
    pub fn object_schema(parameters: &[Self]) -> Value {
        let properties: serde_json::Map<_, _> =
            parameters.iter().map(|p| (p.name.clone(), p.schema())).collect();
        let required: Vec<_> = parameters.iter().filter(|p| p.required).map(|p| &p.name).collect();
        let mut schema = json!({ "type": "object", "properties": properties });
        if !required.is_empty() {
            schema["required"] = json!(required);
        }
        schema
    }

    fn schema(&self) -> Value {
        let mut schema = json!({ "type": self.json_type });
        if !self.choices.is_empty() {
            schema["enum"] = json!(self.choices);
        }
        if self.json_type == "array" {
            schema["items"] = Self::object_schema(&self.item_fields);
        }
        schema
    }
}
