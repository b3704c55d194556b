//! The FROM clause: each of a table's rows once, with the joins that a statement needs.

use plumbline_proto::Error;
use plumbline_sql_lexer::columns;

use super::joins;
use super::needs::{Needs, bind, joined_name};
use super::source::{Reading, Source};
use super::versions::{Versions, combined};
use crate::lists::distinct;
use crate::sql::{Select, name, nested, table_name};

pub struct From<'a> {
    source: &'a Source,
    needs: Needs,
    reading: Reading,
    /// Those read so far.
    pub tables: Vec<String>,
}

impl<'a> From<'a> {
    pub fn new(source: &'a Source, needs: Needs, reading: Reading) -> Self {
        let own = || vec![source.table.table.clone()];
        Self {
            source,
            needs,
            reading,
            tables: source.generated.as_ref().map_or_else(own, |it| it.tables.clone()),
        }
    }

    /// Gives the SELECT its FROM, and the conditions that leave out rows which don't exist.
    pub fn complete(&mut self, select: &mut Select) -> Result<(), Error> {
        let source = self.source;
        let (rows, guard) = self.rows(&select.conditions)?;
        select.from = if rows.starts_with('(') { rows + " AS current_rows" } else { rows };
        select.conditions = distinct(select.conditions.drain(..).chain(source.existence()));
        let mut guards = Vec::new();
        for join in &source.table.joins {
            if let Some(wanted) = self.needs.joins.get(&join.name) {
                let clause = joins::clause(source, join, &Vec::from_iter(wanted), self.reading)?;
                select.from += &clause.sql;
                guards.extend(clause.guard);
                self.tables.extend(clause.rows.tables);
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
        let table = source
            .generated
            .as_ref()
            .map_or_else(|| table_name(&source.table.table), |it| nested(&it.text));
        if !self.reading.is_exact() {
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
}
