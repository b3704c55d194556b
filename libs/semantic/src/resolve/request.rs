//! A query in which every name has been looked up.

use std::sync::Arc;

use jiff::ZonedDateTime;
use plumbline_context::{Dimension, Metric, Table, Unit};
use plumbline_proto::{Comparison, Compiled, MetricQuery};

use super::formula::{Formula, Leaf, Rows};
use super::functions::DatePart;
use super::lists::Listing;
use super::names::label;
use super::outputs::{Output, Share, Sort};
use super::ranking::Among;
use super::resolver::Used;
use super::value::{Op, Value, band_labels};
use crate::lists::distinct;
use crate::time::{Calendar, Extent, Span};

#[derive(Clone, Debug)]
pub struct Request {
    /// With full names, and the implied grouping.
    pub query: MetricQuery,
    pub domain: String,
    pub calendar: Calendar,
    pub shape: Shape,
    /// Those whose rows are aggregated or listed.
    pub tables: Vec<Arc<Table>>,
    /// The rows of the first aggregate, whose keys and conditions stand for all the others'.
    pub rows: Rows,
    pub keys: Vec<Key>,
    pub measures: Vec<Measure>,
    /// Groups must pass all of these.
    pub tests: Vec<Test>,
    pub period: Span,
    pub previous: Option<Span>,
    pub share: Option<Share>,
    pub outputs: Vec<Output>,
    pub sorts: Vec<Sort>,
    /// The keys within whose values the limit and ranks apply.
    pub within: Vec<usize>,
    /// Groups and buckets with no rows are given too, as zero.
    pub fills: bool,
    pub among: Among,
    /// Looked up only where buckets or periods are compared with each other.
    pub extent: Option<Extent>,
    /// What the reading says of the rows' time and state, which takes the table's facts.
    pub is_of_days: bool,
    pub state_words: Option<String>,
    pub used: Used,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Metrics,
    /// The combinations of the keys that these aggregates have. With `true`, the keys of time are
    /// not theirs, and take each of the time spine's values.
    Values(Vec<Formula>, bool),
    Rows(Box<Listing>),
}

/// A column that says which group a row of the result is.
#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    pub label: String,
    /// As the query gives it.
    pub given: String,
    /// Empty unless the key is a dimension.
    pub dimension: Dimension,
    pub shown: Shown,
    /// It depends only on the time by which the metrics are placed.
    pub is_time: bool,
    /// Set if the query didn't ask for it: the key whose record it names or identifies.
    pub goes_with: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    Plain,
    Bucket(Unit),
    Part(&'static DatePart),
    /// One of these labels, in this order.
    Band(Vec<String>),
    /// A number whose order matters, such as the months since a first order.
    Ordinal,
}

#[derive(Clone, Debug)]
pub struct Measure {
    /// For one that the query makes itself, only the name, label, unit and format are set.
    pub metric: Metric,
    pub given: String,
    /// Its label would take in the words that follow it.
    pub is_phrase: bool,
    pub formula: Formula,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub measure: Measure,
    /// With a plain decimal number. Absent if the measure is itself a condition.
    pub bound: Option<(Comparison, String)>,
}

impl Key {
    pub fn new(value: &Value, name: String, given: &str) -> Self {
        Self {
            name,
            label: value.words().text,
            given: given.to_owned(),
            dimension: value.field().map(|field| field.dimension.clone()).unwrap_or_default(),
            shown: match &value.op {
                Op::Bucket(unit) => Shown::Bucket(*unit),
                Op::Part(part) => Shown::Part(part),
                Op::Band(edges) => Shown::Band(band_labels(edges)),
                Op::Elapsed(_) | Op::Period { .. } | Op::Related { .. } => Shown::Ordinal,
                _ => Shown::Plain,
            },
            is_time: value.is_of_time(),
            goes_with: None,
        }
    }

    /// The unit, if this is a bucket of the metrics' time.
    pub fn grain(&self) -> Option<Unit> {
        match self.shown {
            Shown::Bucket(unit) if self.is_time => Some(unit),
            _ => None,
        }
    }
}

impl Measure {
    pub fn label(&self) -> String {
        label(&self.metric.name, &self.metric.label)
    }
}

impl Request {
    pub fn lists_rows(&self) -> bool {
        matches!(self.shape, Shape::Rows(_))
    }

    pub fn is_grouped(&self) -> bool {
        !self.keys.is_empty()
    }

    /// The finest bucket of the metrics' time, with its key's place.
    pub fn bucket(&self) -> Option<(usize, Unit)> {
        let buckets = self.keys.iter().enumerate().filter_map(|(at, key)| Some((at, key.grain()?)));
        buckets.min_by_key(|(_, unit)| *unit)
    }

    pub fn grain(&self) -> Option<Unit> {
        self.bucket().map(|(_, unit)| unit)
    }

    /// The keys that the query asks for and that are not buckets of the metrics' time, with their places.
    pub fn groups(&self) -> impl Iterator<Item = (usize, &Key)> {
        self.keys
            .iter()
            .enumerate()
            .filter(|(_, key)| key.grain().is_none() && key.goes_with.is_none())
    }

    /// Those shown, then those that are only tested.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let listed = match &self.shape {
            Shape::Values(formulas, _) => &formulas[..],
            _ => &[],
        };
        let measures = self.measures.iter().chain(self.tests.iter().map(|test| &test.measure));
        measures.map(|measure| &measure.formula).chain(listed)
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.formulas().flat_map(Formula::leaves)
    }

    /// Whether every figure is a state at some moment, and none adds up over time.
    pub fn is_of_states(&self) -> bool {
        let is_snapshot =
            |name: &String| self.tables.iter().any(|it| it.table == *name && it.snapshot.is_some());
        !self.measures.is_empty()
            && self.leaves().all(|leaf| leaf.pick.is_some() || is_snapshot(&leaf.rows.table))
    }

    /// The starts of the buckets that are not whole.
    pub fn clipped(&self) -> Vec<ZonedDateTime> {
        let grain = self.grain().filter(|_| !self.is_of_states() && !self.measures.is_empty());
        let extent = self.extent.filter(|_| self.ranks_lowest());
        grain.map(|unit| self.calendar.clipped(self.period, unit, extent)).unwrap_or_default()
    }

    /// Whether a row can be in several of the groups, or in none.
    pub fn groups_overlap(&self) -> bool {
        let elements = self.leaves().find_map(Leaf::elements);
        let mut arrays = self.rows.keys.iter().filter_map(Value::unnested);
        arrays.any(|it| Some(&it.array) != elements.as_ref())
    }

    pub fn compiled(&self) -> Compiled {
        let used = &self.used;
        let timed =
            self.leaves().map(|leaf| &leaf.rows).chain([&self.rows]).filter(|it| it.time.is_some());
        Compiled {
            query: Some(self.query.clone()),
            reading: self.reading(),
            caveats: self.caveats(),
            draft: used.metrics.iter().any(|(_, metric)| metric.draft) || used.has_draft_join,
            no_data: false,
            rollups: Vec::new(),
            timezone: self.calendar.zone.name.clone(),
            as_of: self.calendar.now.map(|now| now.to_string()).unwrap_or_default(),
            notes: self.notes(),
            domain: self.domain.clone(),
            ad_hoc: used.has_own_aggregate || used.has_own_column || used.has_own_label,
            metrics: distinct(
                used.metrics.iter().map(|(table, it)| format!("{table}.{}", it.name)),
            ),
            subsets: distinct(used.subsets.clone()),
            columns: distinct(used.columns.clone()),
            texts: distinct(used.texts.clone()),
            timed_tables: distinct(timed.map(|rows| rows.table.clone())),
        }
    }

    fn caveats(&self) -> Vec<String> {
        let day = |text: &Option<String>| text.as_ref().and_then(|text| text.parse().ok());
        let period =
            Span { start: self.period.start.filter(|_| !self.used.has_moves), ..self.period };
        let all =
            self.tables.iter().flat_map(|table| table.caveats.iter().map(move |it| (table, it)));
        let applying = all.filter(|(table, caveat)| {
            let uses = |name: &String| {
                self.used.metrics.iter().any(|(of, it)| *of == table.table && it.name == *name)
            };
            [period]
                .into_iter()
                .chain(self.previous)
                .any(|span| span.overlaps(day(&caveat.from), day(&caveat.to)))
                && (caveat.metrics.is_empty() || caveat.metrics.iter().any(uses))
        });
        applying.map(|(_, caveat)| caveat.text.clone()).collect()
    }
}
