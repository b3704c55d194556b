//! Makes a related table's values, or a statement's, readable from a table's own rows.

use std::collections::BTreeMap;

use plumbline_context::{Context, Join, Table};
use plumbline_proto::Error;
use plumbline_sql_lexer::{columns, tokens};

use super::joins::{Computed, Nearest, Side};
use super::source::{Facts, Source};
use crate::invalid;
use crate::sql::{Statement, Unnested, dimension_sql, name};

impl Source {
    /// SQL over this table for an expression over the one at the end of a path of joins.
    ///
    /// Related tables are joined to each other first, so that the large table is joined once. A hop
    /// that depends on this table's own time or partition is joined to it directly.
    pub fn reach(
        &mut self,
        context: &Context,
        facts: &Facts,
        path: &[String],
        sql: &str,
    ) -> Result<String, Error> {
        let Some(first) = path.first() else { return Ok(sql.to_owned()) };
        let hops = hops(context, &self.table, path)?;
        let is_direct = |at: &usize| {
            hops[*at].1.validity.is_some()
                || !self.partitions(hops[at - 1].1, hops[*at].1).is_empty()
        };
        let Some(at) = (1..path.len()).rfind(is_direct) else {
            return self.through(context, facts, first, &path[1..], sql);
        };
        let ((join, other), joined) = (&hops[at], path[..=at].join("_then_"));
        if !self.joined.contains_key(&joined) {
            let mut on = self.partitions(hops[at - 1].1, other);
            for (own, column) in &join.on {
                on.push((self.reach(context, facts, &path[..at], own)?, column.clone()));
            }
            let on = on.into_iter().collect();
            self.table.joins.push(Join { name: joined.clone(), on, ..join.clone() });
            let source = Box::new(Self::new(context, other, facts));
            self.joined.insert(joined.clone(), Side::Table { source, computed: Vec::new() });
        }
        self.through(context, facts, &joined, &path[at + 1..], sql)
    }

    /// The keys by which `other` is partitioned as this table is, and the table between them isn't.
    fn partitions(&self, between: &Table, other: &Table) -> Vec<(String, String)> {
        let names = other.partitioned_by.iter().filter(|name| {
            self.table.partitioned_by.contains(name) && !between.partitioned_by.contains(name)
        });
        let pairs = names.filter_map(|name| self.table.dimension(name).zip(other.dimension(name)));
        pairs.map(|(own, theirs)| (dimension_sql(own), dimension_sql(theirs))).collect()
    }

    fn through(
        &mut self,
        context: &Context,
        facts: &Facts,
        join: &String,
        rest: &[String],
        sql: &str,
    ) -> Result<String, Error> {
        let Some(Side::Table { source: other, computed }) = self.joined.get_mut(join) else {
            return Err(invalid(format!("{} has no join `{join}`.", self.table.table)));
        };
        other.join_all(context, facts);
        let inner = other.reach(context, facts, rest, sql)?;
        let is_amount = |column: &String| other.table.amounts.iter().any(|it| it.name == *column);
        if let ([column], 1) = (&columns(&inner)[..], tokens(&inner).len())
            && !is_amount(column)
        {
            return Ok(format!("{}.{}", name(join), name(column)));
        }
        // An array is unnested only after the join, which would otherwise keep one element.
        let array = Unnested::of(&inner).map(|unnested| unnested.mapped());
        let (is_array, inner) = (array.is_some(), array.unwrap_or(inner));
        let at = computed.iter().position(|it| it.sql == inner).unwrap_or_else(|| {
            let column = format!("_value{}", computed.len() + 1);
            computed.push(Computed { column, sql: inner, is_array });
            computed.len() - 1
        });
        let sql = format!("{}.{}", name(join), computed[at].column);
        Ok(if is_array { format!("arrayJoin({sql})") } else { sql })
    }

    /// Joins a statement's rows, and gives the join's name. `on` pairs SQL over this table with the
    /// statement's columns.
    pub fn join_statement(
        &mut self,
        stem: &str,
        rows: Statement,
        on: Vec<(String, String)>,
        nearest: Option<Nearest>,
    ) -> String {
        let mut pairs = BTreeMap::new();
        for (mut own, theirs) in on {
            // One value may have to equal two of the statement's columns, and a map holds it only once.
            while pairs.contains_key(&own) {
                own = format!("({own})");
            }
            pairs.insert(own, theirs);
        }
        let on = pairs;
        let is_same = |join: &&Join| {
            join.on == on
                && matches!(self.joined.get(&join.name), Some(Side::Rows { rows: other, nearest: rule })
                    if *other == rows && *rule == nearest)
        };
        if let Some(join) = self.table.joins.iter().find(is_same) {
            return join.name.clone();
        }
        let name = format!("_{stem}{}", self.table.joins.len() + 1);
        self.table.joins.push(Join { name: name.clone(), on, ..Join::default() });
        self.joined.insert(name.clone(), Side::Rows { rows, nearest });
        name
    }
}

/// Each join of a path, with the table that it leads to.
fn hops<'a>(
    context: &'a Context,
    start: &Table,
    path: &[String],
) -> Result<Vec<(Join, &'a Table)>, Error> {
    let mut hops: Vec<(Join, &Table)> = Vec::new();
    for name in path {
        let from = hops.last().map_or(start, |hop| hop.1);
        let join = from.joins.iter().find(|join| join.name == *name);
        let hop = join.and_then(|join| Some((join.clone(), context.table(&join.table)?.1)));
        let hop = hop.ok_or_else(|| invalid(format!("{} has no join `{name}`.", from.table)))?;
        hops.push(hop);
    }
    Ok(hops)
}
