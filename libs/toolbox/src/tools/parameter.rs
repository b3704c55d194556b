//! A tool's parameter, and the values that it takes.

use serde::Deserialize;
use serde_json::{Value, json};

/// The most bytes in a name or other text, and in a statement.
const MAX_TEXT: usize = 4_000;
const MAX_SQL: usize = 64_000;
/// Above this, a float no longer holds every whole number.
const MAX_EXACT: f64 = (1u64 << 53) as f64;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    #[serde(rename = "type")]
    pub kind: Kind,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub required: bool,
    pub default: Option<Value>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// For a string, the only values that it takes.
    #[serde(default)]
    pub values: Vec<String>,
    /// Marks a number as the period that a question's "in the last …" fills.
    pub unit: Option<Unit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    String,
    Integer,
    Number,
    Boolean,
    /// The name of a database that exists.
    Database,
    /// A table that exists, given as `table` or `db.table`. The tool gets `db.table`.
    Table,
    /// A host's number.
    Host,
    /// A statement for the tool to examine.
    Sql,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Minutes,
    Hours,
    Days,
}

impl Unit {
    pub(crate) fn seconds(self) -> f64 {
        match self {
            Self::Minutes => 60.0,
            Self::Hours => 3_600.0,
            Self::Days => 86_400.0,
        }
    }
}

impl Parameter {
    pub(crate) fn schema(&self) -> Value {
        let kind = match self.kind {
            Kind::Integer | Kind::Host => "integer",
            Kind::Number => "number",
            Kind::Boolean => "boolean",
            Kind::String | Kind::Database | Kind::Table | Kind::Sql => "string",
        };
        let keys = [
            ("type", Some(json!(kind))),
            ("description", (!self.description.is_empty()).then(|| json!(self.description))),
            ("enum", (!self.values.is_empty()).then(|| json!(self.values))),
            ("default", self.default.clone()),
            ("minimum", self.min.map(number)),
            ("maximum", self.max.map(number)),
        ];
        keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }

    /// Converts the value to the parameter's type. An error describes what is allowed.
    pub(crate) fn accept(&self, value: &Value) -> Result<Value, String> {
        let text = match value {
            Value::String(text) => text.trim().to_owned(),
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            _ => return Err(self.expectation()),
        };
        let accepted = match self.kind {
            Kind::Host => return host(value).map(Value::from),
            Kind::Integer => whole(&text).filter(|n| self.holds(*n as f64)).map(Value::from),
            Kind::Number => text.parse().ok().filter(|n| self.holds(*n)).map(number),
            Kind::Boolean => text.to_lowercase().parse().ok().map(Value::Bool),
            _ if self.values.is_empty() => (text.len() <= self.max_bytes()).then(|| text.into()),
            _ => self.values.iter().find(|v| v.eq_ignore_ascii_case(&text)).map(|v| json!(v)),
        };
        accepted.ok_or_else(|| self.expectation())
    }

    fn holds(&self, n: f64) -> bool {
        n.is_finite() && self.min.is_none_or(|min| n >= min) && self.max.is_none_or(|max| n <= max)
    }

    fn max_bytes(&self) -> usize {
        if self.kind == Kind::Sql { MAX_SQL } else { MAX_TEXT }
    }

    fn expectation(&self) -> String {
        let bounds = match (self.min, self.max) {
            (Some(min), Some(max)) => format!(" from {min} to {max}"),
            (Some(min), None) => format!(" of at least {min}"),
            (None, Some(max)) => format!(" of at most {max}"),
            (None, None) => String::new(),
        };
        match self.kind {
            Kind::Integer | Kind::Host => format!("a whole number{bounds}"),
            Kind::Number => format!("a number{bounds}"),
            Kind::Boolean => "true or false".to_owned(),
            _ if self.values.is_empty() => format!("text of at most {} bytes", self.max_bytes()),
            _ => format!("one of {}", self.values.join(", ")),
        }
    }
}

pub(crate) fn host(value: &Value) -> Result<u32, String> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let id = whole(text.trim()).and_then(|n| n.try_into().ok());
    id.ok_or_else(|| "a host's number, from 0".to_owned())
}

fn whole(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| number(text.parse().ok()?).as_i64())
}

/// A JSON number, which has no `.0` when it is whole.
pub(crate) fn number(n: f64) -> Value {
    if n.fract() == 0.0 && n.abs() <= MAX_EXACT { json!(n as i64) } else { json!(n) }
}
