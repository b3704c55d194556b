//! A table with its facts and the tables that it joins, and the statements that read it.

use std::collections::BTreeMap;
use std::sync::Arc;

use plumbline_context::{Context, Join, Table};
use plumbline_proto::{ColumnFacts, DeleteMarker, Error, TableFacts};

use super::from::From;
use super::joins::Side;
use super::needs::{Needs, amount_sql, bind};
use super::versions::Versions;
use crate::lists::distinct;
use crate::no_figure;
use crate::sql::{
    Select, Statement, Type, aliased, conjunct, dimension_sql, name, nested, own_columns, per_row,
};

/// A table's `filter` may read a join, whose table's `filter` may do so too, to this depth.
const MOST_DEPTH: usize = 4;
const LARGE: u64 = 100_000;

#[derive(Clone, Debug)]
pub struct Source {
    pub table: Table,
    pub facts: Arc<TableFacts>,
    /// An error if no statement could read each row once.
    pub versions: Result<Versions, Error>,
    /// The markers whose rows every read leaves out.
    pub markers: Vec<DeleteMarker>,
    /// The context's time zone, which is that of times stored as digits.
    pub zone: String,
    /// The time of a row: the table's, unless the metrics that are read have their own.
    pub time: Option<String>,
    /// The tables of the subqueries that its conditions hold.
    pub also_reads: Vec<String>,
    /// A subquery that is read in place of a table.
    pub(super) generated: Option<Statement>,
    /// By the join's name.
    pub(super) joined: BTreeMap<String, Side>,
}

/// How much care a statement needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// Each row once.
    Exact,
    /// The same, but a rollup's rows need not be merged first.
    Additive,
    /// Repeated and replaced rows do no harm.
    Loose,
    /// The statement is only described, and its joined columns keep their own types.
    Types,
}

impl Reading {
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Exact | Self::Additive)
    }
}

/// The facts of the tables that a query reads. A table that has none is read as its file says.
#[derive(Clone, Debug, Default)]
pub struct Facts(BTreeMap<String, Arc<TableFacts>>);

impl Facts {
    pub fn with(mut self, table: &str, facts: Arc<TableFacts>) -> Self {
        self.0.insert(table.to_owned(), facts);
        self
    }

    pub fn has(&self, table: &str) -> bool {
        self.0.contains_key(table)
    }

    pub fn of(&self, table: &str) -> Arc<TableFacts> {
        self.0.get(table).cloned().unwrap_or_default()
    }
}

impl Source {
    pub fn new(context: &Context, table: &Table, facts: &Facts) -> Self {
        let mut source = Self::at_depth(context, table, facts, 0);
        source.join_all(context, facts);
        source
    }

    /// Rows that a statement makes up, with one column, which is their time.
    pub fn generated(context: &Context, select: Select, time: &str, time_type: &str) -> Self {
        let column =
            ColumnFacts { name: time.into(), r#type: time_type.into(), ..Default::default() };
        let facts = Arc::new(TableFacts { columns: vec![column], ..Default::default() });
        let table = Table { time: Some(time.to_owned()), ..Table::default() };
        let source = Self::new(context, &table, &Facts::default().with("", facts));
        Self {
            generated: Some(Statement { text: select.to_string(), tables: Vec::new() }),
            ..source
        }
    }

    /// Rows that have been read from the table already. They keep its joins.
    pub fn with_rows(&self, rows: Statement) -> Self {
        Self {
            table: Table { filter: None, ..self.table.clone() },
            facts: Arc::default(),
            versions: Ok(Versions::Stored),
            markers: Vec::new(),
            generated: Some(rows),
            ..self.clone()
        }
    }

    /// Whether it is worth a statement that is faster, but harder to read.
    pub fn is_large(&self) -> bool {
        self.facts.rows.is_some_and(|rows| rows >= LARGE)
    }

    /// Whether its rows may be on other servers.
    pub fn is_distributed(&self) -> bool {
        self.facts.storage.as_ref().is_some_and(|it| it.table != it.holder)
    }

    /// The rows of the table behind a join, if they are known and don't depend on the time.
    pub fn joined_rows(&self, join: &String) -> Option<u64> {
        let (_, other) = self.others().find(|(name, _)| *name == join)?;
        other.facts.rows.filter(|_| other.table.validity.is_none())
    }

    /// With only the joins that its own `filter` reads.
    fn at_depth(context: &Context, table: &Table, all: &Facts, depth: usize) -> Self {
        let facts = all.of(&table.table);
        let mut markers = facts.storage.clone().unwrap_or_default().delete_markers;
        // A snapshot reads the versions that were current at other times.
        markers.retain(|marker| !(marker.marks_current && table.snapshot.is_some()));
        let mut source = Self {
            table: table.clone(),
            versions: Versions::of(table, &facts),
            facts,
            markers,
            zone: context.settings.timezone.clone(),
            time: table.time.clone(),
            also_reads: Vec::new(),
            generated: None,
            joined: BTreeMap::new(),
        };
        let of_filter = Needs::of(table, table.filter.as_slice()).joins;
        source.join(context, all, depth, |join| of_filter.contains_key(&join.name));
        for (index, sql) in table.dimensions.iter().map(dimension_sql).enumerate() {
            if source.column_type(&sql).is_some_and(|found| found.is_any(&["Array"])) {
                source.table.dimensions[index].expr = Some(format!("arrayJoin({sql})"));
            }
        }
        source
    }

    pub(super) fn join_all(&mut self, context: &Context, facts: &Facts) {
        self.join(context, facts, 0, |_| true);
    }

    fn join(&mut self, context: &Context, all: &Facts, depth: usize, test: impl Fn(&Join) -> bool) {
        for join in self.table.joins.iter().filter(|join| depth < MOST_DEPTH && test(join)) {
            if !self.joined.contains_key(&join.name)
                && let Some((_, other)) = context.table(&join.table)
            {
                let source = Box::new(Self::at_depth(context, other, all, depth + 1));
                self.joined.insert(join.name.clone(), Side::Table { source, computed: Vec::new() });
            }
        }
    }

    fn others(&self) -> impl Iterator<Item = (&String, &Source)> {
        self.joined.iter().filter_map(|(join, side)| match side {
            Side::Table { source, .. } => Some((join, &**source)),
            Side::Rows { .. } => None,
        })
    }

    /// The time at which a join to versions takes the one that was valid.
    pub(super) fn moment(&self, join: &Join) -> Result<String, Error> {
        let time = self.time.as_ref().ok_or_else(|| {
            no_figure(format!(
                "{} holds versions, and {} has no time at which to pick one. Its owner must add `time`.",
                join.table, self.table.table
            ))
        })?;
        Ok(self.timing(time)?.sql)
    }

    /// The type of the column that `sql` names, if it names one.
    pub fn column_type(&self, sql: &str) -> Option<Type> {
        let column = self.facts.columns.iter().find(|column| name(&column.name) == sql)?;
        Some(Type::parse(&column.r#type))
    }

    pub fn joined_tables(&self) -> Vec<String> {
        let each = self
            .others()
            .map(|(_, it)| [vec![it.table.table.clone()], it.joined_tables()].concat());
        distinct(each.flatten())
    }

    pub fn reads_join(&self, sql: &str) -> bool {
        !Needs::of(&self.table, &[sql]).joins.is_empty()
    }

    /// Whether the way in which the table is read leaves one row for each value of these columns.
    pub fn is_unique_by(&self, columns: &[String]) -> bool {
        let key = self.versions.as_ref().ok().and_then(|versions| versions.key(&self.facts));
        key.is_some_and(|key| key.iter().all(|part| columns.contains(part)))
    }

    /// The conditions that a row must pass in order to exist.
    pub fn existence(&self) -> Vec<String> {
        let signs = self.facts.storage.iter().filter(|storage| !storage.sign.is_empty());
        let signs = signs.map(|storage| format!("{} = 1", name(&storage.sign)));
        let markers = self.markers.iter().map(|marker| marker.live.clone());
        let filter = self.table.filter.iter().map(|sql| conjunct(&per_row(sql)));
        markers.chain(signs).chain(filter).collect()
    }

    /// Completes a SELECT over the table's rows.
    pub fn read(&self, select: Select, reading: Reading) -> Result<Statement, Error> {
        self.read_parts(select, Vec::new(), reading)
    }

    /// Completes a SELECT over the union of `parts`, each of which picks rows and may add columns.
    pub fn read_parts(
        &self,
        mut select: Select,
        mut parts: Vec<Select>,
        reading: Reading,
    ) -> Result<Statement, Error> {
        let filtering =
            if parts.is_empty() { self.semi_joins(&mut select, reading)? } else { Vec::new() };
        let of_parts = parts.iter_mut().flat_map(Select::fragments);
        let fragments = select.fragments().chain(of_parts).map(|sql| sql.clone());
        let mut fragments: Vec<_> = fragments.chain(self.existence()).collect();
        let joins = Needs::of(&self.table, &fragments).joins;
        if self.others().any(|(join, it)| it.table.validity.is_some() && joins.contains_key(join)) {
            fragments.extend(self.time.iter().flat_map(|time| self.timing(time)).map(|it| it.sql));
        }
        let mut from = From::new(self, Needs::of(&self.table, &fragments), reading);
        if parts.is_empty() {
            from.complete(&mut select)?;
        } else {
            let mut texts = Vec::new();
            for mut part in parts {
                from.complete(&mut part)?;
                part.columns.splice(0..0, from.carried(true));
                texts.push(self.bound(part));
            }
            select.from = nested(texts.join("\nUNION ALL\n"));
        }
        Ok(Statement {
            text: self.bound(select),
            tables: distinct([from.tables, filtering, self.also_reads.clone()].concat()),
        })
    }

    fn bound(&self, mut select: Select) -> String {
        let fragments: Vec<_> = select.fragments().map(|sql| sql.clone()).collect();
        let needed = Needs::of(&self.table, &fragments).amounts;
        let amounts = self.table.amounts.iter().filter(|amount| needed.contains(&amount.name));
        select.with = amounts.map(|amount| aliased(&amount_sql(amount), &amount.name)).collect();
        select.fragments().for_each(|sql| *sql = bind(&self.table, sql));
        select.to_string()
    }

    /// Stops leaving out the rows of each marker that `sql` reads, and returns those markers.
    pub fn open_markers(&mut self, sql: &str) -> Vec<DeleteMarker> {
        let read = own_columns(sql);
        self.markers.extract_if(.., |it| !it.by_engine && read.contains(&it.column)).collect()
    }
}
