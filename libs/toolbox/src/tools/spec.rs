//! A tool's file.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::tools::arguments::HOST_ID;
use crate::tools::lead::Saying;
use crate::tools::read::Phrase;
use crate::tools::{Arguments, Kind, OPS, Parameter, Template};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// The file's name, without `.yaml`.
    #[serde(skip)]
    pub name: String,
    pub description: String,
    /// Tools are offered to a model by group.
    #[serde(default = "custom")]
    pub group: String,
    /// If true, the tool is described in the first prompt.
    #[serde(default)]
    pub core: bool,
    /// If true, the tool changes the server, so a call only proposes a statement.
    #[serde(default)]
    pub control: bool,
    #[serde(default = "only_ops")]
    pub domains: Vec<String>,
    #[serde(default)]
    pub parameters: BTreeMap<String, Parameter>,
    /// Each `db.table` or `db.table.column` without which the tool is unavailable.
    #[serde(default)]
    pub needs: Vec<String>,
    /// Absent where code implements the tool.
    pub sql: Option<Template>,
    /// It looks at one server, even when a question is about the cluster.
    #[serde(default)]
    pub one_host: bool,
    /// The column whose largest values come first when several servers' rows are put together.
    pub ranked_by: Option<Ranking>,
    /// A warning that explains a result with no rows.
    pub if_empty: Option<String>,
    #[serde(default)]
    pub(crate) phrases: Vec<Phrase>,
    /// Words that any of its phrases may have too, in any tense, such as those for its columns.
    #[serde(default)]
    pub(crate) words: String,
    /// The sentences with which its answers can begin.
    #[serde(default)]
    pub(crate) says: Vec<Saying>,
    /// How to draw its result.
    pub chart: Option<Axes>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Axes {
    pub x: String,
    /// A column, or a parameter whose value names one.
    pub y: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Ranking {
    Column(String),
    /// A column for each value of the parameter `by`.
    ByArgument(BTreeMap<String, String>),
}

fn custom() -> String {
    "custom".to_owned()
}

fn only_ops() -> Vec<String> {
    vec![OPS.to_owned()]
}

impl Spec {
    /// Whether a call neither proposes a change nor records a finding.
    pub fn only_reads(&self) -> bool {
        !self.control && self.name != "record_finding"
    }

    /// Whether it runs on each server. SQL does so only if it reads nothing but system tables.
    pub fn reads_each_host(&self) -> bool {
        !self.one_host && self.sql.as_ref().is_none_or(Template::reads_only_system)
    }

    pub fn ranking_column(&self, arguments: &Arguments) -> Option<&str> {
        match self.ranked_by.as_ref()? {
            Ranking::Column(column) => Some(column),
            Ranking::ByArgument(columns) => columns.get(arguments.text("by")?).map(String::as_str),
        }
    }

    /// The JSON Schema of the tool's arguments.
    pub fn schema(&self) -> Value {
        let mut properties: Map<_, _> =
            self.parameters.iter().map(|(name, p)| (name.clone(), p.schema())).collect();
        properties.insert(HOST_ID.to_owned(), json!({"type": "integer"}));
        let mut schema = json!({"type": "object", "properties": properties});
        let required: Vec<_> = self.parameters.iter().filter(|(_, p)| p.required).collect();
        if !required.is_empty() {
            schema["required"] = required.into_iter().map(|(name, _)| name.as_str()).collect();
        }
        schema
    }

    /// Returns a warning if the result is empty, or if its limit may have cut it short.
    pub fn caveat(&self, arguments: &Arguments, rows: usize) -> Option<String> {
        if rows == 0 {
            return self.if_empty.clone();
        }
        let default = self.parameters.get("limit")?.default.as_ref()?;
        let is_cut = *default == rows && arguments.get("limit") == Some(default);
        is_cut.then(|| "The list stops at its limit, so there may be more.".to_owned())
    }

    /// The names of the parameters of one kind.
    pub fn parameters_of(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.parameters.iter().filter(move |(_, p)| p.kind == kind).map(|(name, _)| name.as_str())
    }
}
