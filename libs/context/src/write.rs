//! Writes a context file.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

/// A context file's text, without the keys that are empty or false.
pub fn to_yaml(file: &impl Serialize) -> Result<String> {
    Ok(serde_saphyr::to_string(&pruned(serde_json::to_value(file)?))?)
}

/// The value without the keys that are empty or false.
pub fn pruned(mut value: Value) -> Value {
    prune(&mut value);
    value
}

fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(fields) => fields.retain(|key, field| {
            // A dimension's value is declared even if it has no synonyms.
            if key != "values" {
                prune(field);
            }
            match field {
                Value::Null | Value::Bool(false) => false,
                Value::String(text) => !text.is_empty(),
                // To expect no rows is not the same as to have none stored.
                Value::Array(items) => !items.is_empty() || key == "rows",
                Value::Object(fields) => !fields.is_empty(),
                _ => true,
            }
        }),
        _ => {}
    }
}
