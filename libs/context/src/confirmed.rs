//! `confirmed.yaml`: the questions whose queries an owner has confirmed.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// `domains/NAME/confirmed.yaml`.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConfirmedFile {
    #[serde(default)]
    pub questions: Vec<Confirmed>,
}

/// A question that is answered with no model, whatever its period and values. Give `query` or `sql`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Confirmed {
    /// Unique in its domain.
    pub name: String,
    /// Its words, with `{period}` and the names of its `values` in braces.
    pub question: String,
    /// A metric query, in the JSON form of `MetricQuery`, with parameters as in `sql`.
    pub query: Option<Map<String, Value>>,
    /// A SELECT. It can have the names of `values` in braces, and the period's `{start}`, `{end}`
    /// (not included) and `{last_day}`. Each becomes a quoted text.
    pub sql: Option<String>,
    /// The tables that it reads, as `db.table`.
    pub tables: Vec<String>,
    /// Each parameter's dimension, as `db.table.name`. The parameter takes any value of that dimension.
    #[serde(default)]
    pub values: BTreeMap<String, String>,
    /// If given, it takes only periods of this calendar unit, or of this length, such as `10 days`.
    pub period: Option<String>,
    /// If given, it is only for askers in this time zone, because its `sql` counts days in that zone.
    pub timezone: Option<String>,
    pub confirmed_by: String,
    /// As YYYY-MM-DD.
    pub confirmed_on: String,
}

impl Confirmed {
    /// The parameter that stands for the period in `question`.
    pub const PERIOD: &str = "period";
    /// The parameters that stand for it in a query.
    pub const BOUNDS: [&str; 3] = ["start", "end", "last_day"];

    pub fn path(domain: &str) -> String {
        format!("domains/{domain}/confirmed.yaml")
    }

    /// What a quarantine or a recall calls it.
    pub fn full_name(&self, domain: &str) -> String {
        format!("{domain}.confirmed.{}", self.name)
    }

    /// Its `sql`, or its `query` as JSON.
    pub fn definition(&self) -> String {
        let query = self.query.clone().map(|query| Value::Object(query).to_string());
        self.sql.clone().or(query).unwrap_or_default()
    }

    /// The names in braces in `question`.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.question.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
    }
}
