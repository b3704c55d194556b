//! The arguments that a model gave to a tool, read leniently and one at a time.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// A call's arguments. Each is taken out as it is read.
pub struct Arguments(pub Map<String, Value>);

impl Arguments {
    pub fn new(json: &str) -> Result<Self, String> {
        let json = if json.trim().is_empty() { "{}" } else { json };
        let not_json = |error| format!("the arguments are not a JSON object: {error}.");
        serde_json::from_str(json).map(Self).map_err(not_json)
    }

    /// Models write null for what they mean to leave out, and put numbers and lists in quotes.
    pub fn optional<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, String> {
        let Some(value) = self.0.remove(name).filter(|value| !value.is_null()) else {
            return Ok(None);
        };
        let unquoted =
            |error| value.as_str().and_then(|text| serde_json::from_str(text).ok()).ok_or(error);
        T::deserialize(&value)
            .or_else(unquoted)
            .map(Some)
            .map_err(|error| format!("`{name}`: {error}."))
    }

    pub fn or_default<T: DeserializeOwned + Default>(&mut self, name: &str) -> Result<T, String> {
        Ok(self.optional(name)?.unwrap_or_default())
    }

    pub fn text(&mut self, name: &str) -> Result<String, String> {
        let mut values = self.list(name)?;
        let text = values.pop().filter(|text| values.is_empty() && !text.trim().is_empty());
        text.ok_or_else(|| format!("give `{name}`, as one string."))
    }

    /// One item counts as a list of one, and a number as its digits.
    pub fn list(&mut self, name: &str) -> Result<Vec<String>, String> {
        let items = match self.0.remove(name) {
            None | Some(Value::Null) => Vec::new(),
            Some(Value::Array(items)) => items,
            Some(item) => vec![item],
        };
        let text = |item| match item {
            Value::String(text) => Ok(text),
            Value::Number(_) | Value::Bool(_) => Ok(item.to_string()),
            _ => Err(format!("`{name}` takes plain strings.")),
        };
        items.into_iter().map(text).collect()
    }

    /// An argument that went unread would silently change what was asked for.
    pub fn none_left(&self) -> Result<(), String> {
        self.0.keys().next().map_or(Ok(()), |name| Err(format!("there is no argument `{name}`.")))
    }
}
