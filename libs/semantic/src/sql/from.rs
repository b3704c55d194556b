//! The FROM clause: each of a table's rows once, with the joins that a statement needs.

use plumbline_context::Join;
use plumbline_proto::Error;
use plumbline_sql_lexer::columns;

use super::needs::{Needs, bind, joined_name};
use super::source::{Reading, Source, Statement};
use super::text::{conjunct, literal, name, operand, table_name, tidy};
use super::versions::{Versions, combined};
use super::{Select, aliased, nested};
use crate::invalid;
use crate::request::distinct;

pub struct From<'a> {
    source: &'a Source,
    needs: Needs,
    reading: Reading,
    /// Those read so far.
    pub tables: Vec<String>,
}

impl<'a> From<'a> {
    pub fn new(source: &'a Source, needs: Needs, reading: Reading) -> Self {
        Self { source, needs, reading, tables: vec![source.table.table.clone()] }
    }

    fn is_exact(&self) -> bool {
        matches!(self.reading, Reading::Exact | Reading::Additive)
    }

    /// Gives the SELECT its FROM, and the conditions that leave out rows which don't exist.
    pub fn complete(&mut self, select: &mut Select) -> Result<(), Error> {
        let source = self.source;
        let (rows, guard) = self.rows(&select.conditions)?;
        select.from = if rows.starts_with('(') { rows + " AS current_rows" } else { rows };
        select.conditions = distinct(select.conditions.drain(..).chain(source.existence()));
        let mut guards = Vec::new();
        for join in &source.table.joins {
            if self.needs.joins.contains_key(&join.name) {
                let (clause, guard) = self.join(join)?;
                select.from += &clause;
                guards.extend(guard);
            }
        }
        if !guards.is_empty() {
            // A condition on a joined column must not take a row out before its key is checked.
            let is_joined = |sql: &mut String| source.reads_join(sql);
            let joined: Vec<_> = select.conditions.extract_if(.., is_joined).collect();
            let guards = guards.join(" OR ");
            select.conditions.push(match joined.is_empty() {
                true => format!("NOT ({guards})"),
                false => format!("if({guards}, 0, {})", joined.join(" AND ")),
            });
        }
        select.conditions.extend(guard);
        Ok(())
    }

    /// The table without its replaced rows, and a condition that fails if they can't be told apart.
    fn rows(&self, conditions: &[String]) -> Result<(String, Option<String>), Error> {
        let source = self.source;
        let table = table_name(&source.table.table);
        if !self.is_exact() {
            return Ok((table, None));
        }
        Ok(match source.versions.clone()? {
            Versions::Latest { key, order, is_final } => {
                let from = table + if is_final { " FINAL" } else { "" };
                let conditions = self.narrowing(&from, &key, conditions);
                let select = Select::of(self.carried(false));
                (
                    nested(Select { from, conditions, order_by: order, first_by: key, ..select }),
                    None,
                )
            }
            _ if self.reading == Reading::Additive => (table, None),
            Versions::Stored => (table, None),
            Versions::Final { guard } => (table + " FINAL", guard),
            Versions::Combined { key } => {
                let group_by: Vec<_> = key.iter().map(|column| name(column)).collect();
                let (conditions, _) = self.on_key(&group_by, conditions);
                let all = distinct(key.iter().cloned().chain(self.own_columns()));
                let select = Select::of(all.iter().map(|it| combined(&source.facts, &key, it)));
                (nested(Select { from: table, conditions, group_by, ..select }), None)
            }
        })
    }

    fn own_columns(&self) -> Vec<String> {
        // A member of a Nested column is named `column.member`.
        let is_needed = |column: &&String| {
            let outer = column.split('.').next().unwrap_or_default();
            self.needs.columns.contains(*column) || self.needs.columns.contains(outer)
        };
        let names = self.source.facts.columns.iter().map(|column| &column.name);
        names.filter(is_needed).cloned().collect()
    }

    /// The columns that a subquery hands on. Unlike `*`, they take in MATERIALIZED and ALIAS columns,
    /// and need no right to any other.
    pub fn carried(&self, with_joins: bool) -> Vec<String> {
        if self.source.facts.columns.is_empty() {
            return vec!["*".to_owned()];
        }
        let joins = self.needs.joins.iter().filter(|_| with_joins);
        let joined = joins.flat_map(|(join, all)| all.iter().map(|it| joined_name(join, it)));
        let all: Vec<_> =
            self.own_columns().into_iter().chain(joined).map(|it| name(&it)).collect();
        if all.is_empty() { vec!["1".to_owned()] } else { all }
    }

    /// The conditions on the table's own columns: those that read only the key, and the others.
    fn on_key(&self, key: &[String], conditions: &[String]) -> (Vec<String>, Vec<String>) {
        let table = &self.source.table;
        let local = conditions.iter().filter(|sql| Needs::of(table, &[sql]).is_local());
        let local = local.filter(|sql| !sql.contains("SELECT"));
        let reads_only_key = |sql: &String| columns(sql).iter().all(|it| key.contains(&name(it)));
        local.map(|sql| bind(table, sql)).partition(reads_only_key)
    }

    /// What may be tested before de-duplicating. A later version of a row can differ in all but its
    /// key, so other conditions only pick the keys whose versions are compared.
    fn narrowing(&self, from: &str, key: &[String], conditions: &[String]) -> Vec<String> {
        let (mut on_key, others) = self.on_key(key, conditions);
        let is_never_null = |sql: &String| {
            let types = columns(sql).into_iter().map(|it| self.source.column_type(&name(&it)));
            types.into_iter().all(|found| found.is_some_and(|found| !found.nullable))
        };
        if !others.is_empty() && key.iter().all(is_never_null) {
            let conditions = on_key.iter().cloned().chain(others).collect();
            let keys = Select { from: from.to_owned(), conditions, ..Select::of(key.to_vec()) };
            on_key.push(format!("({}) GLOBAL IN {}", key.join(", "), nested(keys)));
        }
        on_key
    }

    /// The clause, and an expression that fails for a row which matches several that differ.
    /// `ANY` keeps a row from fanning out, `toNullable` gives a row with no match NULLs whatever
    /// `join_use_nulls` is, and `GLOBAL` lets both tables be Distributed.
    fn join(&mut self, join: &Join) -> Result<(String, Option<String>), Error> {
        let (table, other) = (&self.source.table, other_side(self.source, join)?);
        let keys: Vec<_> = join.on.values().map(|column| tidy(column)).collect();
        let may_repeat = !(join.ignore_case.is_empty() && other.is_unique_by(&keys));
        let is_checked = may_repeat && self.is_exact();
        let wanted: Vec<_> = self.needs.joins.get(&join.name).into_iter().flatten().collect();
        let column = |column: &&String| {
            let sql = name(column);
            let found = other.column_type(&sql).unwrap_or_default();
            let value = if is_checked { format!("any({sql})") } else { sql };
            let as_is = self.reading == Reading::Types
                || found.is_any(&["Array", "Map", "Tuple", "JSON", "Variant", "Dynamic"]);
            let value = if as_is { value } else { format!("toNullable({value})") };
            aliased(&value, &joined_name(&join.name, column))
        };
        let (mut select, repeats) =
            (Select::of(wanted.iter().map(column)), name(&format!("_{}_repeats", join.name)));
        if is_checked {
            let values: Vec<_> = wanted.iter().map(|column| name(column)).collect();
            select
                .columns
                .push(format!("uniqExact(tuple({})) > 1 AS {repeats}", values.join(", ")));
            select.group_by = key_names(join);
        }
        let reading = if self.is_exact() { Reading::Exact } else { self.reading };
        let rows = join_rows(self.source, join, select, reading)?;
        self.tables.extend(rows.tables);
        let pairs = join.on.iter().zip(key_names(join)).map(|((own, column), key)| {
            format!("{} = {key}", bind(table, &folded(join, column, own)))
        });
        let (alias, on) =
            (name(&format!("_{}", join.name)), pairs.collect::<Vec<_>>().join(" AND "));
        let message = literal(&format!(
            "The join `{}` finds several different rows of {} for one key, so no figure can be \
             given. Its owner must complete the join's `on` or `filter`, or de-duplicate that table.",
            join.name, join.table
        ));
        let guard = is_checked.then(|| format!("throwIf(ifNull({repeats}, 0), {message})"));
        Ok((format!("\nGLOBAL ANY LEFT JOIN {} AS {alias} ON {on}", nested(rows.text)), guard))
    }
}

fn other_side<'a>(source: &'a Source, join: &Join) -> Result<&'a Source, Error> {
    source.other_side(join).ok_or_else(|| {
        invalid(format!(
            "The `filter` of {} leads back to itself through the join `{}`. Its owner must change it.",
            source.table.table, join.name
        ))
    })
}

/// Completes a SELECT over the other side of a join, and puts the keys before its columns.
pub fn join_rows(
    source: &Source,
    join: &Join,
    mut select: Select,
    reading: Reading,
) -> Result<Statement, Error> {
    let keys = join.on.values().zip(key_names(join));
    let keys = keys.map(|(column, key)| format!("{} AS {key}", folded(join, column, column)));
    select.columns.splice(0..0, keys);
    select.conditions.extend(join.filter.as_deref().map(conjunct));
    let mut other = other_side(source, join)?.clone();
    other.open_markers(join.filter.as_deref().unwrap_or_default());
    other.read(select, reading)
}

pub fn key_names(join: &Join) -> Vec<String> {
    (1..=join.on.len()).map(|number| name(&format!("_{}_key{number}", join.name))).collect()
}

fn folded(join: &Join, column: &String, sql: &str) -> String {
    if join.ignore_case.contains(column) { format!("lower({})", tidy(sql)) } else { operand(sql) }
}
