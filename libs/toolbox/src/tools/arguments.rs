//! A call's arguments, checked against the tool's parameters.

use std::collections::BTreeMap;

use plumbline_context::suggest;
use plumbline_proto::{Code, Error};
use serde_json::{Map, Value};

use crate::tools::{Spec, parameter};

pub(crate) const HOST_ID: &str = "hostId";
const MAX_JSON: usize = 128_000;

/// Values by parameter name, with the defaults filled in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    values: BTreeMap<String, Value>,
    host_id: Option<u32>,
}

impl Arguments {
    /// `None` means the question's host.
    pub fn host_id(&self) -> Option<u32> {
        self.host_id
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name).filter(|value| !value.is_null())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_f64()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name) == Some(&Value::Bool(true))
    }

    /// Returns these arguments with one more, which is not validated. If `value` is `None`, the argument has no
    /// value.
    pub fn with(&self, name: &str, value: impl Into<Value>) -> Self {
        let mut more = self.clone();
        more.values.insert(name.to_owned(), value.into());
        more
    }

    /// The arguments that have a value, such as `hostId = 1, limit = 10`, to show with a result.
    pub fn summary(&self) -> String {
        let host = self.host_id.map(|id| format!("{HOST_ID} = {id}"));
        let given = self.values.iter().filter(|(_, value)| *value != "");
        let pairs = host.into_iter().chain(given.map(|(name, value)| format!("{name} = {value}")));
        pairs.collect::<Vec<_>>().join(", ")
    }

    /// A JSON object that gives the same arguments again.
    pub fn json(&self) -> String {
        let host = self.host_id.map(|id| (HOST_ID.to_owned(), Value::from(id)));
        Value::from_iter(self.values.clone().into_iter().chain(host)).to_string()
    }
}

impl Spec {
    /// Reads a call's JSON object. A null or an empty string counts as left out, a number may be
    /// in quotes, and `last_hours` stands for `lastHours`.
    pub fn arguments(&self, json: &str) -> Result<Arguments, Error> {
        self.accept(json).map_err(|message| Error::new(Code::BadArguments, message))
    }

    fn accept(&self, json: &str) -> Result<Arguments, String> {
        let mut arguments = Arguments::default();
        for (key, value) in object(json)? {
            if value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty()) {
                continue;
            }
            let name = self.named(&key)?;
            let must_be = |expected| format!("`{name}` must be {expected}.");
            let repeated = match self.parameters.get(name) {
                Some(parameter) => {
                    let value = parameter.accept(&value).map_err(must_be)?;
                    arguments.values.insert(name.to_owned(), value).is_some()
                }
                None => {
                    arguments.host_id.replace(parameter::host(&value).map_err(must_be)?).is_some()
                }
            };
            if repeated {
                return Err(format!("Give `{name}` once."));
            }
        }
        for (name, parameter) in &self.parameters {
            if arguments.values.contains_key(name) {
                continue;
            }
            if let Some(default) = &parameter.default {
                arguments.values.insert(name.clone(), parameter.accept(default)?);
            } else if parameter.required {
                let message = format!("{} needs `{name}`. {}", self.name, parameter.description);
                return Err(message.trim_end().to_owned());
            }
        }
        Ok(arguments)
    }

    fn named(&self, key: &str) -> Result<&str, String> {
        let names = || self.parameters.keys().map(String::as_str).chain([HOST_ID]);
        names().find(|name| folded(name) == folded(key)).ok_or_else(|| {
            let key: String = key.chars().take(60).collect();
            format!("{} has no argument `{key}`. {}", self.name, suggest(&key, names()))
        })
    }
}

/// A name without the letter case and underscores that a caller may vary.
pub(crate) fn folded(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn object(json: &str) -> Result<Map<String, Value>, String> {
    if json.len() > MAX_JSON {
        return Err(format!("The arguments are too long. Give at most {MAX_JSON} bytes."));
    }
    if json.trim().is_empty() {
        return Ok(Map::new());
    }
    let object: Result<Option<Map<_, _>>, _> = serde_json::from_str(json);
    object
        .map(Option::unwrap_or_default)
        .map_err(|_| "The arguments must be one JSON object, such as {\"limit\": 10}.".to_owned())
}
