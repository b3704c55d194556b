//! A table file: one table, and the dimensions and metrics over it.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Metric, Unit, WhenEmpty};

/// `domains/NAME/tables/ANY.yaml`.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// `database.table`, or `schema.table` in PostgreSQL.
    pub table: String,
    #[serde(default)]
    pub source: Source,
    /// What one row is.
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub status: Status,
    /// For a deprecated table, the one that replaced it.
    pub use_instead: Option<String>,
    /// The columns that make a row unique.
    #[serde(default)]
    pub grain: Vec<String>,
    /// The column or expression that places a row in time.
    pub time: Option<String>,
    /// The rows that exist. It applies to every compiled read of the table, joins and row lists included.
    pub filter: Option<String>,
    /// Notes on columns, by name.
    #[serde(default)]
    pub columns: BTreeMap<String, String>,
    /// Columns that no asker or model can read, filter on or see a value of.
    #[serde(default)]
    pub hidden_columns: Vec<String>,
    /// What a row is called, and how to find one.
    pub record: Option<Record>,
    /// Read the table with `FINAL`, as a ReplacingMergeTree needs.
    #[serde(default, rename = "final")]
    pub use_final: bool,
    /// Keep one row per `grain`: the one in which this column is greatest.
    pub dedupe_latest: Option<String>,
    /// Set when rows are states at a moment, which must never be summed over time.
    pub snapshot: Option<Snapshot>,
    /// Set when each row is one version of an entity. A join takes the version that was valid at the
    /// time of the row that it starts from.
    pub validity: Option<Validity>,
    /// Dimensions for each of whose values the table holds a full copy. A query that reaches it
    /// through other tables reads the copy that matches its own table's dimension of that name.
    #[serde(default)]
    pub partitioned_by: Vec<String>,
    /// Set when the table has one row for each day, or other unit, of a calendar.
    pub calendar: Option<Calendar>,
    /// The `when_empty` of each metric that gives none.
    pub when_empty: Option<WhenEmpty>,
    /// Many-to-one relationships. SQL in this file names a joined column as `JOIN_NAME.column`, and a
    /// query follows them for any number of hops.
    #[serde(default)]
    pub joins: Vec<Join>,
    /// Raw integer amounts scaled by their decimals. Expressions use one by its name.
    #[serde(default)]
    pub amounts: Vec<Amount>,
    #[serde(default)]
    pub dimensions: Vec<Dimension>,
    /// Named subsets of the rows.
    #[serde(default)]
    pub segments: Vec<Segment>,
    #[serde(default)]
    pub metrics: Vec<Metric>,
    /// Tables that a materialized view fills with this table's totals, as `database.table`. A query
    /// reads one in place of this table where the result is exactly the same.
    #[serde(default)]
    pub rollups: Vec<String>,
    /// How old the newest row may be before the table counts as stale, such as `26h` or `2d`.
    pub freshness: Option<String>,
    #[serde(default)]
    pub caveats: Vec<Caveat>,
    #[serde(default)]
    pub checks: Vec<Check>,
    /// The file's path in the repo.
    #[serde(skip)]
    pub file: String,
}

impl Table {
    /// `freshness` as a duration, in which a day is 24 hours.
    pub fn freshness_limit(&self) -> Option<Duration> {
        let span: jiff::Span = self.freshness.as_ref()?.parse().ok()?;
        let limit = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
        Duration::try_from(limit).ok().filter(|limit| !limit.is_zero())
    }

    pub fn hides(&self, column: &str) -> bool {
        self.hidden_columns.iter().any(|hidden| plumbline_sql_lexer::same_column(hidden, column))
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    /// The metric of this name, and every metric of this table that its `ratio` or `derived` leads to.
    pub fn metric_with_parts(&self, name: &str) -> Vec<&Metric> {
        let (mut found, mut wanted) = (Vec::<&Metric>::new(), vec![name.to_owned()]);
        while let Some(name) = wanted.pop() {
            let is_new = found.iter().all(|metric| metric.name != name);
            let Some(metric) = self.metric(&name).filter(|_| is_new) else { continue };
            wanted.extend(metric.operands());
            found.push(metric);
        }
        found
    }

    pub fn dimension(&self, name: &str) -> Option<&Dimension> {
        self.dimensions.iter().find(|dimension| dimension.name == name)
    }
}

/// The database that holds a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    #[default]
    Clickhouse,
    /// The application database. Its tables can be queried, but carry no metrics.
    Postgres,
}

/// How far a table is to be trusted, best first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Authoritative,
    Supporting,
    Deprecated,
}

/// What a row is called, for "show order 42" and "list the orders of last week".
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// Singular nouns, such as `[transaction, tx]`.
    pub names: Vec<String>,
    /// The dimension that identifies a record.
    pub key: Option<String>,
    /// The dimension by which people know a record, such as its name. A query that groups by this or
    /// by `key` gets both.
    pub display: Option<String>,
    /// The columns to show. Empty means all.
    #[serde(default)]
    pub show: Vec<String>,
}

/// Metrics over a snapshot table read the state at the end of the period, or of each bucket of it.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// The columns that identify the thing whose state is recorded.
    pub entity: Vec<String>,
    /// When a row is written. Absent means that it is told from the data, where that is possible.
    pub kind: Option<SnapshotKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SnapshotKind {
    /// Every live entity has a row each period, so one that has no row has ended.
    Periodic,
    /// A row is written only on a change, so an entity keeps its last state.
    Changes,
}

/// When a version of an entity holds.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Validity {
    /// The time at which it starts, included.
    pub from: String,
    /// The time at which it ends, not included. NULL or 1970-01-01 means that it still holds.
    pub until: String,
}

/// A table of dates. Its `time` is the start of each row's unit.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Calendar {
    /// The unit of time that one row stands for.
    pub grain: Unit,
    /// Dimensions of this table that any time can be grouped by, such as `fiscal_week`.
    #[serde(default)]
    pub periods: Vec<String>,
    /// Offsets, windows and metrics with `fill` give this table's dates, and no others.
    #[serde(default)]
    pub time_spine: bool,
}

/// A join that keeps every row exactly once. A row with no match gets NULLs.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Join {
    pub name: String,
    /// What a query calls it, if not `name`. Joins to several tables about one entity share a role.
    pub role: Option<String>,
    /// A table of this domain, or one that it `uses`.
    pub table: String,
    /// Expression over this table, mapped to the column of the other that it equals.
    pub on: BTreeMap<String, String>,
    /// The other table's key columns to compare without regard to letter case, such as addresses.
    #[serde(default)]
    pub ignore_case: Vec<String>,
    /// A condition on the other table's rows.
    pub filter: Option<String>,
    /// A guess that no owner has confirmed. Answers that follow it are traced, never governed.
    #[serde(default)]
    pub draft: bool,
}

impl Join {
    pub fn role(&self) -> &str {
        self.role.as_deref().unwrap_or(&self.name)
    }
}

/// A raw integer, up to 256 bits, divided exactly by ten to the power of its decimals.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Amount {
    /// Must differ from every column's name.
    pub name: String,
    pub raw: String,
    /// A number or an expression, such as `18` or `token.decimals`.
    pub decimals: String,
}

/// Something to group or filter by.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dimension {
    pub name: String,
    /// SQL. Absent means the column of the same name.
    pub expr: Option<String>,
    /// The name as answers show it.
    pub label: Option<String>,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub synonyms: Vec<String>,
    /// Stored values, each with the other words for it. Values not listed are found in the data.
    #[serde(default)]
    pub values: BTreeMap<String, Vec<String>>,
    /// How answers show a stored value, such as `{B: Buy}`.
    #[serde(default)]
    pub labels: BTreeMap<String, String>,
    /// Named sets of stored values, such as `{stablecoins: [USDC, DAI]}`.
    #[serde(default)]
    pub groups: BTreeMap<String, Vec<String>>,
    /// Compare and group without regard to letter case, as addresses need.
    #[serde(default)]
    pub ignore_case: bool,
    /// Values are identifiers, such as hashes, so plain words are never looked for among them.
    #[serde(default)]
    pub identifier: bool,
    /// For a time: the finest unit in which it is grouped and compared.
    pub grain: Option<Unit>,
}

/// A named subset of a table's rows, such as "large trades".
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Segment {
    pub name: String,
    pub filter: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub synonyms: Vec<String>,
}

/// A warning printed whenever an answer's period overlaps its dates.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Caveat {
    pub text: String,
    /// The first day, as YYYY-MM-DD. Absent means from the beginning.
    pub from: Option<String>,
    /// The last day, included. Absent means still going on.
    pub to: Option<String>,
    /// The metrics concerned. Empty means all of the table's.
    #[serde(default)]
    pub metrics: Vec<String>,
}

/// Something that must hold in the data. Give `not_null`; or `column` or `metric` with `min`,
/// `max` or both; or `metric` with `reconciles_with`.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// A column that has no NULL.
    pub not_null: Option<String>,
    /// A column or expression whose every value is within the bounds.
    pub column: Option<String>,
    /// A metric whose all-time value is within the bounds, or equals another's.
    pub metric: Option<String>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// A metric of another table, as `db.table.name`.
    pub reconciles_with: Option<String>,
    /// The relative difference allowed when reconciling. Absent means none.
    pub tolerance: Option<f64>,
}
