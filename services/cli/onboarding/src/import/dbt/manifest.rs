//! The parts of `semantic_manifest.json` and `manifest.json` that define metrics.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A list. `manifest.json` has a map by id in its place, and either may have null.
pub struct Items<T>(Vec<T>);

#[derive(Deserialize)]
pub struct Manifest {
    pub semantic_models: Items<Model>,
    #[serde(default)]
    pub metrics: Items<Metric>,
    #[serde(default)]
    pub saved_queries: Items<Named>,
    pub project_configuration: Option<Project>,
    /// Only `manifest.json` has these. Its time spines are among them.
    #[serde(default)]
    pub nodes: BTreeMap<String, Node>,
}

#[derive(Deserialize)]
pub struct Named {
    pub name: String,
}

#[derive(Deserialize)]
pub struct Project {
    #[serde(default)]
    pub time_spines: Items<TimeSpine>,
    #[serde(default)]
    pub time_spine_table_configurations: Items<OldTimeSpine>,
}

#[derive(Deserialize)]
pub struct TimeSpine {
    pub node_relation: Relation,
    pub primary_column: SpineColumn,
    #[serde(default)]
    pub custom_granularities: Items<CustomGrain>,
}

#[derive(Deserialize)]
pub struct SpineColumn {
    pub name: String,
    pub time_granularity: String,
}

#[derive(Deserialize)]
pub struct OldTimeSpine {
    pub location: String,
    pub column_name: String,
    pub grain: String,
}

#[derive(Deserialize)]
pub struct CustomGrain {
    pub name: String,
    pub column_name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: String,
    pub schema: Option<String>,
    pub alias: Option<String>,
    pub time_spine: Option<NodeSpine>,
    pub columns: BTreeMap<String, NodeColumn>,
}

#[derive(Deserialize)]
pub struct NodeSpine {
    pub standard_granularity_column: String,
    #[serde(default)]
    pub custom_granularities: Items<CustomGrain>,
}

#[derive(Deserialize)]
pub struct NodeColumn {
    pub granularity: Option<String>,
}

#[derive(Deserialize)]
pub struct Relation {
    pub schema_name: String,
    pub alias: String,
}

#[derive(Deserialize)]
pub struct Model {
    pub name: String,
    pub description: Option<String>,
    pub node_relation: Relation,
    pub defaults: Option<Defaults>,
    pub primary_entity: Option<String>,
    #[serde(default)]
    pub entities: Items<Element>,
    #[serde(default)]
    pub dimensions: Items<Element>,
    #[serde(default)]
    pub measures: Items<Measure>,
}

#[derive(Deserialize)]
pub struct Defaults {
    pub agg_time_dimension: Option<String>,
}

/// An entity or a dimension.
#[derive(Deserialize)]
pub struct Element {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub expr: Option<Value>,
    pub label: Option<String>,
    pub description: Option<String>,
    pub is_partition: Option<bool>,
    pub type_params: Option<TimeParameters>,
}

#[derive(Deserialize)]
pub struct TimeParameters {
    pub time_granularity: Option<String>,
    pub validity_params: Option<ValidityParameters>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ValidityParameters {
    pub is_start: bool,
    pub is_end: bool,
}

#[derive(Deserialize)]
pub struct Measure {
    pub name: String,
    pub description: Option<String>,
    pub expr: Option<Value>,
    pub create_metric: Option<bool>,
    #[serde(flatten)]
    pub aggregation: Aggregation,
}

#[derive(Deserialize)]
pub struct Aggregation {
    /// Only where a metric gives its aggregation itself.
    pub semantic_model: Option<String>,
    pub agg: String,
    pub agg_params: Option<Percentile>,
    pub agg_time_dimension: Option<String>,
    pub non_additive_dimension: Option<NonAdditive>,
}

#[derive(Deserialize)]
pub struct Percentile {
    pub percentile: Option<f64>,
    pub use_discrete_percentile: Option<bool>,
}

#[derive(Deserialize)]
pub struct NonAdditive {
    pub name: String,
    pub window_choice: Option<String>,
    #[serde(default)]
    pub window_groupings: Items<String>,
}

#[derive(Deserialize)]
pub struct Metric {
    pub name: String,
    pub label: Option<String>,
    pub description: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    pub type_params: Parameters,
    pub filter: Option<Filter>,
    pub time_granularity: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Parameters {
    pub measure: Option<Input>,
    pub expr: Option<Value>,
    pub metric_aggregation_params: Option<Aggregation>,
    pub join_to_timespine: Option<bool>,
    pub fill_nulls_with: Option<i64>,
    pub numerator: Option<Input>,
    pub denominator: Option<Input>,
    pub metrics: Items<Input>,
    pub window: Option<Length>,
    pub grain_to_date: Option<String>,
    pub cumulative_type_params: Option<Cumulative>,
    pub conversion_type_params: Option<Conversion>,
}

/// A measure or a metric, as another metric takes it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Input {
    pub name: String,
    pub alias: Option<String>,
    pub filter: Option<Filter>,
    pub offset_window: Option<Length>,
    pub offset_to_grain: Option<String>,
    pub join_to_timespine: Option<bool>,
    pub fill_nulls_with: Option<i64>,
}

#[derive(Deserialize)]
pub struct Length {
    pub count: i32,
    pub granularity: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Cumulative {
    pub metric: Option<Input>,
    pub window: Option<Length>,
    pub grain_to_date: Option<String>,
    pub period_agg: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Conversion {
    pub base_measure: Option<Input>,
    pub base_metric: Option<Input>,
    pub conversion_measure: Option<Input>,
    pub conversion_metric: Option<Input>,
    pub entity: String,
    pub calculation: Option<String>,
    pub window: Option<Length>,
    pub constant_properties: Items<ConstantProperty>,
}

#[derive(Deserialize)]
pub struct ConstantProperty {
    pub base_property: String,
    pub conversion_property: String,
}

#[derive(Deserialize)]
pub struct Filter {
    pub where_filters: Items<Template>,
}

#[derive(Deserialize)]
pub struct Template {
    pub where_sql_template: String,
}

impl Relation {
    pub fn table(&self) -> String {
        format!("{}.{}", self.schema_name, self.alias)
    }
}

/// An `expr` may be a number, and with none the element is the column of its name.
pub fn sql(name: &str, expr: &Option<Value>) -> String {
    match expr {
        Some(Value::String(sql)) => sql.trim().to_owned(),
        Some(other) => other.to_string(),
        None => plumbline_semantic::quoted_name(name),
    }
}

impl Element {
    pub fn sql(&self) -> String {
        sql(&self.name, &self.expr)
    }
}

impl<T> Default for Items<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Items<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Items<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ItemsVisitor(PhantomData))
    }
}

struct ItemsVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ItemsVisitor<T> {
    type Value = Items<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_unit<E>(self) -> Result<Items<T>, E> {
        Ok(Items::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Items<T>, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Items)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Items<T>, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry::<IgnoredAny, T>().transpose());
        entries.map(|entry| entry.map(|(_, item)| item)).collect::<Result<_, _>>().map(Items)
    }
}
