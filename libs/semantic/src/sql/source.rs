//! A table with its facts and the tables that it joins, and the statements that read it.

use std::sync::Arc;

use plumbline_context::{Context, Join, Table};
use plumbline_proto::{DeleteMarker, Error, TableFacts};
use plumbline_sql_lexer::columns;

use super::from::From;
use super::needs::{Needs, amount_sql, bind};
use super::text::{conjunct, dimension_sql, name};
use super::versions::Versions;
use super::{Known, Select, Type, aliased, nested, per_row};
use crate::facts::Facts;
use crate::request::distinct;

/// A table's `filter` may read a join, whose table's `filter` may do so too, to this depth.
const MOST_DEPTH: usize = 4;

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
    joined: Vec<Source>,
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

pub struct Statement {
    pub text: String,
    pub tables: Vec<String>,
}

impl Source {
    pub fn new(context: &Context, table: &Table, facts: &Facts) -> Self {
        Self::at_depth(context, table, facts, 0)
    }

    fn at_depth(context: &Context, table: &Table, all: &Facts, depth: usize) -> Self {
        let facts = all.of(&table.table);
        let of_filter = Needs::of(table, table.filter.as_slice()).joins;
        let is_used = |join: &&Join| depth == 0 || of_filter.contains_key(&join.name);
        let joins = table.joins.iter().filter(|join| depth < MOST_DEPTH && is_used(join));
        let joined = joins.filter_map(|join| context.table(&join.table));
        let mut markers = facts.storage.clone().unwrap_or_default().delete_markers;
        // A snapshot reads the versions that were current at other times.
        markers.retain(|marker| !(marker.marks_current && table.snapshot.is_some()));
        let mut source = Self {
            table: table.clone(),
            versions: Versions::of(table, &facts),
            facts,
            markers,
            zone: context.settings.timezone.clone(),
            joined: joined.map(|(_, it)| Self::at_depth(context, it, all, depth + 1)).collect(),
        };
        for (index, sql) in table.dimensions.iter().map(dimension_sql).enumerate() {
            if source.column_type(&sql).is_some_and(|found| found.is_any(&["Array"])) {
                source.table.dimensions[index].expr = Some(format!("arrayJoin({sql})"));
            }
        }
        source
    }

    /// The type of the column that `sql` names, if it names one.
    pub fn column_type(&self, sql: &str) -> Option<Type> {
        let column = self.facts.columns.iter().find(|column| name(&column.name) == sql)?;
        Some(Type::parse(&column.r#type))
    }

    /// The types that are known with no statement described.
    pub fn column_types(&self) -> Known {
        let mut known = Known::default();
        for column in &self.facts.columns {
            known.learn(&name(&column.name), Type::parse(&column.r#type));
        }
        known
    }

    pub fn joined_tables(&self) -> Vec<String> {
        let each = self
            .joined
            .iter()
            .map(|it| [vec![it.table.table.clone()], it.joined_tables()].concat());
        distinct(each.flatten())
    }

    pub fn other_side(&self, join: &Join) -> Option<&Source> {
        self.joined.iter().find(|other| other.table.table == join.table)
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
        let of_parts = parts.iter_mut().flat_map(Select::fragments);
        let fragments = select.fragments().chain(of_parts).map(|sql| sql.clone());
        let fragments: Vec<_> = fragments.chain(self.existence()).collect();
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
        Ok(Statement { text: self.bound(select), tables: distinct(from.tables) })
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
        let read = columns(sql);
        self.markers.extract_if(.., |it| !it.by_engine && read.contains(&it.column)).collect()
    }
}
