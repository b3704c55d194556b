//! Reads a rollup in place of a pass over its table, where the result is exactly the same.

use plumbline_context::Unit;
use plumbline_proto::Error;

use super::Writer;
use super::aggregate::{Bound, Cells};
use super::grouped::{Grouped, Input};
use crate::lists::distinct;
use crate::plan::Scan;
use crate::resolve::{Op, Value};
use crate::rollup::{Demand, Rollup, TimeUse};
use crate::sql::{Call, Select, Statement, aliased, literal, name, own_columns, table_name};
use crate::table::{Needs, Reading, Source, Versions};

impl Writer<'_> {
    /// The same groups as `plain` from the first rollup that has them, if one has.
    pub(super) fn rolled_up(
        &self,
        scan: &Scan,
        plain: &Grouped,
        bound: &[Bound],
        cells: &Cells,
    ) -> Result<Option<Grouped>, Error> {
        let Input::Table { source, parts, .. } = &plain.input else { return Ok(None) };
        let rollups = self.inputs.rollups(&source.table)?;
        let is_wanted = !rollups.is_empty() || self.demands.borrow().is_some();
        let is_plain = parts.is_empty()
            && plain.having.is_empty()
            && source.versions == Ok(Versions::Stored)
            && source.table.snapshot.is_none();
        if !is_wanted || !is_plain || !bound.iter().all(|it| cells.is_as_written(it)) {
            return Ok(None);
        }
        let Some(demand) = self.demand(scan, source, plain, bound) else { return Ok(None) };
        self.demands.borrow_mut().iter_mut().for_each(|all| all.push(demand.clone()));
        let Some(rollup) = rollups.iter().find(|rollup| demand.is_met_by(rollup)) else {
            return Ok(None);
        };

        let mut columns = keys(&demand, rollup);
        let merged = bound.iter().enumerate().map(|(at, bound)| {
            let total = bound.call.as_ref().and_then(|call| Some((call, rollup.total(call)?)));
            let Some((call, total)) = total else { return bound.clone() };
            // The statement that learns its type is then the same for every query.
            let alias = format!("_total_{at}");
            columns.push(aliased(&stored(&total.column), &alias));
            let (function, arguments) = (total.merge.clone(), vec![alias]);
            bound.merged(Call { function, arguments, ..call.clone() }, cells.may_wrap(bound))
        });
        let merged: Vec<_> = merged.collect();
        let source = source.with_rows(Statement {
            text: Select {
                from: format!("{} AS rolled_up", table_name(&rollup.table)),
                conditions: Vec::from_iter(same_count(&source.table.table, rollup)),
                ..Select::of(columns)
            }
            .to_string(),
            tables: vec![source.table.table.clone(), rollup.table.clone()],
        });
        let own = Cells::new(self.inputs, &source, &merged, !plain.keys.is_empty())?;
        if !bound.iter().zip(&merged).all(|(a, b)| cells.kind_of(a) == own.kind_of(b)) {
            return Ok(None);
        }
        let cells = scan.items.iter().zip(&merged).map(|(item, it)| (item.slot, own.cell(it)));
        let (cells, conditions) =
            (cells.collect(), demand.conditions_on(rollup).unwrap_or_default());
        let input =
            Input::Table { source: Box::new(source), parts: Vec::new(), reading: Reading::Exact };
        Ok(Some(Grouped { cells, conditions, ..Grouped::from(input, plain.keys.clone()) }))
    }

    fn demand(
        &self,
        scan: &Scan,
        source: &Source,
        plain: &Grouped,
        bound: &[Bound],
    ) -> Option<Demand> {
        let mut leaves = scan.items.iter().map(|item| &item.leaf);
        if leaves.any(|it| it.pick.is_some() || it.credit.is_some() || it.elements().is_some()) {
            return None;
        }
        let calls: Vec<_> = bound.iter().map(|it| it.call.clone()).collect::<Option<_>>()?;
        let inner: Vec<_> = calls.iter().flat_map(|call| call.condition.clone()).collect();
        let own = bound.iter().flat_map(|it| it.conditions.clone());
        let demand = Demand {
            table: source.table.clone(),
            conditions: distinct([plain.conditions.clone(), source.existence()].concat()),
            fragments: plain.keys.iter().chain(&inner).cloned().chain(own).collect(),
            calls,
            time: self.time_use(scan, source, [inner, source.existence()].concat()),
        };
        // A join to versions reads the time of each row.
        let read = [&demand.conditions[..], &demand.fragments].concat();
        let has_joins = !Needs::of(&source.table, &read).joins.is_empty();
        let has_versions = self.inputs.setting.tables().any(|table| table.validity.is_some());
        (!(has_joins && has_versions)).then_some(demand)
    }

    /// None if the time is no plain column, or if something reads more of it than its bucket.
    fn time_use(&self, scan: &Scan, source: &Source, mut others: Vec<String>) -> Option<TimeUse> {
        let timing = source.timing(source.time.as_ref()?).ok()?;
        let column = own_columns(&timing.sql).pop().filter(|it| name(it) == timing.sql)?;
        let conditions = scan.items.iter().flat_map(|item| &item.leaf.rows.conditions);
        let values: Vec<_> =
            scan.rows().keys.iter().chain(conditions.map(|it| &it.value)).collect();
        let parts: Vec<_> = values.iter().flat_map(|value| value.all()).collect();
        for part in &parts {
            match &part.op {
                Op::Field(field) if field.path.is_empty() => others.push(field.sql.clone()),
                Op::Sql { sql, .. } => others.push(sql.clone()),
                Op::Followed(_) => return None,
                _ => {}
            }
        }
        let joins = source.table.joins.iter().flat_map(|join| join.on.keys().cloned());
        others.extend(joins);
        let units: Vec<Unit> = values.iter().flat_map(|value| value.time_units()).collect();
        let is_time = |part: &&&Value| part.op == Op::Time;
        if parts.iter().filter(is_time).count() > units.len()
            || others.iter().any(|sql| own_columns(sql).contains(&column))
        {
            return None;
        }
        let zone = self.calendar.zone.rules.clone();
        let spans = scan.items.iter().map(|item| &item.span).chain(&scan.needed);
        let edges = spans.flat_map(|span| span.instants(&zone)).flatten().collect();
        Some(TimeUse { column, zone, units, edges })
    }
}

fn stored(column: &str) -> String {
    format!("rolled_up.{}", name(column))
}

/// The rollup's keys that are needed, under the names that they have in the base table.
fn keys(demand: &Demand, rollup: &Rollup) -> Vec<String> {
    let column = |of: &String| {
        let sql = match (rollup.keys.iter().find(|key| key.of == *of), &rollup.time) {
            (Some(key), _) => stored(&key.column),
            (None, Some(time)) => match (stored(&time.key.column), &time.zone) {
                (start, Some(zone)) => format!("toDateTime({start}, {})", literal(zone)),
                (start, None) => start,
            },
            (None, None) => return None,
        };
        Some(aliased(&sql, of))
    };
    demand.columns_on(rollup).iter().flatten().filter_map(column).collect()
}

/// A condition that fails the statement if rows were deleted or expired since the last reconciliation.
fn same_count(table: &str, rollup: &Rollup) -> Option<String> {
    let count = rollup.count_of_all_rows()?;
    Some(format!(
        "throwIf((SELECT count() FROM {}) != (SELECT {}({}) FROM {}), 'The rollup is out of date') = 0",
        table_name(table),
        count.merge,
        name(&count.column),
        table_name(&rollup.table)
    ))
}
