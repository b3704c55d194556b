//! An Ossie document, as far as Plumbline reads or writes it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const VERSION: &str = "0.2.0.dev0";
pub const ANSI: &str = "ANSI_SQL";
const VENDOR: &str = "PLUMBLINE";

#[derive(Deserialize, Serialize)]
pub struct Document {
    #[serde(default)]
    pub version: Value,
    pub semantic_model: Vec<Model>,
}

/// What every part of a model can have.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct About {
    pub name: String,
    pub description: String,
    /// A text, or an object with `instructions` and `synonyms`.
    pub ai_context: Value,
    pub custom_extensions: Vec<Extension>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Extension {
    pub vendor_name: String,
    data: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Model {
    #[serde(flatten)]
    pub about: About,
    pub datasets: Vec<Dataset>,
    pub relationships: Vec<Relationship>,
    pub metrics: Vec<Metric>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Dataset {
    #[serde(flatten)]
    pub about: About,
    pub source: String,
    pub primary_key: Vec<String>,
    pub fields: Vec<Field>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Field {
    #[serde(flatten)]
    pub about: About,
    pub expression: Expression,
    /// `{is_time: …}`, or null for a field that is no dimension.
    pub dimension: Value,
    pub datatype: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Relationship {
    #[serde(flatten)]
    pub about: About,
    pub from: String,
    pub to: String,
    pub from_columns: Vec<String>,
    pub to_columns: Vec<String>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Metric {
    #[serde(flatten)]
    pub about: About,
    pub expression: Expression,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Expression {
    pub dialects: Vec<Dialect>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Dialect {
    pub dialect: String,
    pub expression: String,
}

/// Plumbline's own form of a part, and the standard form that was written for it.
#[derive(Deserialize, Serialize)]
struct Native<T> {
    exported_as: Value,
    definition: T,
}

impl Expression {
    pub fn ansi(sql: impl ToString) -> Self {
        Self { dialects: vec![Dialect { dialect: ANSI.to_owned(), expression: sql.to_string() }] }
    }
}

impl About {
    pub fn new(name: &str, description: &str, synonyms: &[String]) -> Self {
        let (name, description) = (name.to_owned(), description.to_owned());
        Self { name, description, ai_context: json!({"synonyms": synonyms}), ..Self::default() }
    }

    pub fn synonyms(&self) -> Vec<String> {
        serde_json::from_value(self.ai_context["synonyms"].clone()).unwrap_or_default()
    }

    pub fn instructions(&self) -> &str {
        self.ai_context.as_str().or(self.ai_context["instructions"].as_str()).unwrap_or_default()
    }

    pub fn with_native(mut self, standard: &impl Serialize, definition: &impl Serialize) -> Self {
        let native = Native {
            exported_as: json!(standard),
            definition: plumbline_context::pruned(json!(definition)),
        };
        self.custom_extensions
            .push(Extension { vendor_name: VENDOR.to_owned(), data: json!(native).to_string() });
        self
    }

    /// Plumbline's own form, unless another tool has changed the standard one since.
    pub fn native<T: DeserializeOwned>(
        &self,
        standard: &impl Serialize,
    ) -> Result<Option<T>, String> {
        let Some(own) = self.custom_extensions.iter().find(|it| it.vendor_name == VENDOR) else {
            return Ok(None);
        };
        let native: Native<T> = serde_json::from_str(&own.data)
            .map_err(|it| format!("Its {VENDOR} extension can't be read: {it}."))?;
        Ok((native.exported_as == json!(standard)).then_some(native.definition))
    }

    pub fn other_vendors(&self) -> impl Iterator<Item = &String> {
        self.custom_extensions.iter().map(|it| &it.vendor_name).filter(|it| *it != VENDOR)
    }
}
