//! Column lineage: which table's rows and columns each value of a statement comes from.
//!
//! Each query becomes [`Rows`], made from the `Rows` of the queries that it reads. So a table is
//! followed in the same way through a CTE, a subquery, a union, an alias and a `*`.

mod conditions;
mod keys;
mod profile;
mod scope;
mod select;
mod storage;

use std::collections::BTreeSet;

pub use self::keys::Repeater;
pub use self::profile::{Marker, Profile};
pub use self::select::{Aggregate, Step, reads_no_rows, walk};
pub use self::storage::storage;
pub use crate::outline::Matching;

/// A column of one of a [`Rows`]' parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub part: usize,
    pub column: String,
    /// False for an unqualified name that another part may hold instead.
    pub is_sure: bool,
}

/// How much time one value of an expression stands for, shortest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Span {
    #[default]
    Moment,
    /// One day, or a few listed times.
    Narrow,
    Open,
}

/// What an expression is computed from.
#[derive(Clone, Default)]
pub struct Value {
    pub origins: BTreeSet<Origin>,
    pub span: Span,
    /// An aggregate chose it, as in `max(at)`.
    pub is_picked: bool,
    /// It numbers rows, so that a test for 1 makes this choice.
    pub rank: Option<Choice>,
}

/// One row is kept for each value of `by`.
#[derive(Clone, Default)]
pub struct Choice {
    pub by: Vec<Value>,
    /// The columns of which the greatest is kept.
    pub greatest: BTreeSet<Origin>,
}

/// One reading of a table, or the elements of an array that is joined.
#[derive(Clone, Default)]
pub struct Part<'a> {
    pub table: Option<&'a Profile<'a>>,
    /// The first of the parts that were grouped together with this one, or else itself.
    pub unit: usize,
    /// For the first part of a unit: the sets of columns that identify a row of it.
    pub keys: Vec<BTreeSet<Origin>>,
    pub matching: Matching,
    /// The parts in other branches of a union, which never share a row with this one.
    pub apart: Vec<usize>,
    /// Rows that replace or cancel one another are all still there.
    pub has_versions: bool,
    /// The tests for a row that exists, which its rows have not been put to.
    pub untested: Vec<&'a Marker>,
    /// A test for deletion that was made while old versions were still there.
    pub tested_early: Option<&'a Marker>,
    /// The columns that conditions have read.
    pub filtered: BTreeSet<String>,
    /// The columns that conditions limit to listed values.
    pub listed: BTreeSet<String>,
    /// It is a snapshot table, and an entity may still have rows at several times.
    pub has_moments: bool,
    /// Each entity's last row was kept, however long ago it was written.
    pub is_last_known: bool,
    /// Its rows were merged or chosen among, into buckets of time that are this long.
    pub bucket: Option<Span>,
}

/// The rows of a query, or of its FROM clause.
#[derive(Clone, Default)]
pub struct Rows<'a> {
    pub parts: Vec<Part<'a>>,
    /// Values that are equal in every row. A constant has no origins.
    pub links: Vec<(Value, Value)>,
    pub columns: Columns,
}

#[derive(Clone, Default)]
pub struct Columns {
    /// A union lists a name once for each branch.
    pub named: Vec<(String, Value)>,
    /// The parts all of whose columns are there, under their own names.
    pub open: Vec<usize>,
}

impl Value {
    fn of(part: usize, column: &str) -> Self {
        let origin = Origin { part, column: column.to_owned(), is_sure: true };
        Self { origins: [origin].into(), ..Self::default() }
    }

    pub fn merged(values: impl IntoIterator<Item = Self>) -> Self {
        values.into_iter().fold(Self::default(), |mut all, value| {
            all.origins.extend(value.origins);
            Self {
                origins: all.origins,
                span: all.span.max(value.span),
                is_picked: all.is_picked || value.is_picked,
                rank: all.rank.or(value.rank),
            }
        })
    }

    pub fn columns_of(&self, part: usize) -> impl Iterator<Item = &str> + Clone {
        self.origins.iter().filter(move |it| it.part == part).map(|it| it.column.as_str())
    }

    pub fn reads(&self, part: usize, column: &str) -> bool {
        self.columns_of(part).any(|own| own == column)
    }

    fn moved(&self, by: usize) -> Self {
        let rank = self.rank.as_ref().map(|choice| Choice {
            by: choice.by.iter().map(|value| value.moved(by)).collect(),
            greatest: moved(&choice.greatest, by),
        });
        Self { origins: moved(&self.origins, by), rank, ..*self }
    }
}

fn moved(origins: &BTreeSet<Origin>, by: usize) -> BTreeSet<Origin> {
    origins.iter().map(|origin| Origin { part: origin.part + by, ..origin.clone() }).collect()
}

impl<'a> Rows<'a> {
    fn of_table(table: &'a Profile<'a>, is_final: bool) -> Self {
        let is_merged = is_final && table.final_is_enough();
        let key = |columns: &Vec<String>| {
            Value::merged(columns.iter().map(|column| Value::of(0, column))).origins
        };
        let part = Part {
            table: Some(table),
            keys: table.identities.iter().chain(&table.join_keys).map(key).collect(),
            has_versions: table.has_versions() && !is_merged,
            untested: table.markers.iter().filter(|it| !(is_merged && it.by_engine)).collect(),
            has_moments: table.snapshot().is_some(),
            ..Part::default()
        };
        let columns = Columns { named: Vec::new(), open: vec![0] };
        Self { parts: vec![part], links: Vec::new(), columns }
    }

    /// Adds another query's parts, and returns its columns as they are numbered here.
    fn add(&mut self, other: &Self) -> Columns {
        let by = self.parts.len();
        self.parts.extend(other.parts.iter().map(|part| Part {
            unit: part.unit + by,
            keys: part.keys.iter().map(|key| moved(key, by)).collect(),
            apart: part.apart.iter().map(|index| index + by).collect(),
            ..part.clone()
        }));
        self.links.extend(other.links.iter().map(|(a, b)| (a.moved(by), b.moved(by))));
        let named = other.columns.named.iter().map(|(name, it)| (name.clone(), it.moved(by)));
        let open = other.columns.open.iter().map(|index| index + by);
        Columns { named: named.collect(), open: open.collect() }
    }

    /// Adds a branch of a union, whose columns take the names of the first branch's.
    fn unite(&mut self, branch: &Self) {
        let earlier = self.parts.len();
        let mut columns = self.add(branch);
        let all = self.parts.len();
        for (index, part) in self.parts.iter_mut().enumerate() {
            part.apart.extend(if index < earlier { earlier..all } else { 0..earlier });
        }
        if self.columns.open.is_empty() && columns.open.is_empty() {
            for ((name, _), (first, _)) in columns.named.iter_mut().zip(&self.columns.named) {
                name.clone_from(first);
            }
        }
        self.columns.named.extend(columns.named);
        self.columns.open.extend(columns.open);
    }

    /// Each part that is a table, with its index.
    pub fn tables(&self) -> impl Iterator<Item = (usize, &Part<'a>, &'a Profile<'a>)> {
        let parts = self.parts.iter().enumerate();
        parts.filter_map(|(index, part)| Some((index, part, part.table?)))
    }
}
