//! Conditions on large tables that a set of keys can settle, which is faster than the join for each
//! row that `sequels` would write.

use plumbline_context::Unit;
use plumbline_proto::Error;

use super::Use;
use super::grouped::Input;
use super::values::Binder;
use crate::lists::{distinct, each};
use crate::plan::{Item, Node, plan_formula};
use crate::resolve::{Aggregate, Op, Piece, Rows, Sequel, Value};
use crate::sql::{Select, Statement, aliased, nested, operand};

/// Comparisons of a count with a number, and whether they hold for a key that has rows.
const PRESENCE: [(&str, &str, bool); 5] =
    [("=", "0", false), ("<", "1", false), (">", "0", true), ("!=", "0", true), (">=", "1", true)];
/// No two values of a `DateTime` are more seconds apart.
const ANY_LENGTH: i64 = 1 << 32;

impl Binder<'_> {
    /// For a condition that only asks whether there are related rows, as `related(orders) = 0` does.
    pub(super) fn has_related(&mut self, condition: &Value) -> Result<Option<String>, Error> {
        let (Op::Function(function), [related, Value { op: Op::Number(number), .. }]) =
            (&condition.op, &condition.arguments[..])
        else {
            return Ok(None);
        };
        let asked = PRESENCE.iter().find(|it| (it.0, it.1) == (function.name, number.as_str()));
        let (Some((.., has_rows)), Op::Related { formula, .. }) = (asked, &related.op) else {
            return Ok(None);
        };
        let ([Piece::Leaf(leaf)], writer) = (&formula.pieces[..], self.writer) else {
            return Ok(None);
        };
        let node = plan_formula(writer.inputs, writer.calendar, formula)?;
        if !matches!(node, Node::Scan(_))
            || !writer.inputs.source(&leaf.rows.table)?.is_large()
            || related.arguments.iter().any(|key| key.unnested().is_some())
        {
            return Ok(None);
        }
        let grouped = writer.node(&node, Use::Aggregated)?;
        let Input::Table { source: other, parts, reading } = &grouped.input else {
            return Ok(None);
        };
        if !grouped.having.is_empty() || grouped.cells.values().any(|it| it.value != "count()") {
            return Ok(None);
        }
        let own = each(&related.arguments, |key| self.key(key))?;
        let (mut tests, mut conditions) = (Vec::new(), grouped.conditions.clone());
        for (own, theirs) in own.iter().zip(&grouped.keys) {
            let (found, theirs_found) =
                (writer.inputs.type_of(&self.source, own)?, writer.inputs.type_of(other, theirs)?);
            // `IN` would cut one time to the other's type, where a join compares both in full.
            if found.may_be(&["Date"]) {
                return Ok(None);
            }
            let known = |key: &str| format!("{} IS NOT NULL", operand(key));
            tests.extend(found.nullable.then(|| known(own)));
            conditions.extend(theirs_found.nullable.then(|| known(theirs)));
        }
        // On one server, GROUP BY would only build the set twice. Across shards it saves sending it.
        let group_by = if other.is_distributed() { grouped.keys.clone() } else { Vec::new() };
        let select = Select { conditions, group_by, ..Select::of(grouped.keys.clone()) };
        let rows = other.read_parts(select, parts.clone(), *reading)?;
        tests.push(self.among_rows(&own, *has_rows, rows)?);
        Ok(Some(tests.join(" AND ")))
    }

    /// For the condition of a funnel that has no groups, so that it doesn't matter from which of an
    /// entity's rows the steps go on. `windowFunnel` would let one row be two steps, and takes only
    /// whole seconds and windows of a fixed length.
    pub(super) fn finishes_funnel(
        &mut self,
        item: &Item,
        condition: &Value,
    ) -> Result<Option<String>, Error> {
        let (leaf, writer, entity) = (&item.leaf, self.writer, &condition.arguments);
        let (Op::Followed(sequel), Aggregate::Call(_, counted)) = (&condition.op, &leaf.aggregate)
        else {
            return Ok(None);
        };
        let Sequel::Steps(steps, window) = &**sequel else { return Ok(None) };
        let is_plain = leaf.rows.keys.is_empty()
            && counted == entity
            && (&leaf.pick, &leaf.credit) == (&None, &None)
            && self.source.is_large()
            && self.source.table.snapshot.is_none()
            && steps.iter().all(|step| step.overlaps.is_empty());
        let Some(seconds) = self.fixed_seconds(*window).filter(|_| is_plain) else {
            return Ok(None);
        };
        let mut starts = Rows { keys: entity.clone(), ..leaf.rows.clone() };
        starts.conditions.retain(|it| it.value != *condition);
        let later = self.afterwards(*window, Unit::Day);
        let all =
            [(&starts, item.span)].into_iter().chain(steps.iter().map(|it| (&it.rows, later)));
        let (mut events, mut key_types, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        let (time, step) = (writer.name("time"), writer.name("step"));
        for ((rows, span), number) in all.zip(1..) {
            let mut binder = writer.binder(rows, span)?;
            let clock = binder.clock(&Value::of(Op::Time))?;
            if !clock.is_in_seconds() || rows.keys.iter().any(|key| key.unnested().is_some()) {
                return Ok(None);
            }
            key_types.push(each(&rows.keys, |key| {
                let sql = binder.key(key)?;
                writer.inputs.type_of(&binder.source, &sql).map(|found| found.family)
            })?);
            let columns = [aliased(&clock.sql, &time), aliased(&number.to_string(), &step)];
            let (found, names) = writer.events(rows, span, |_| Ok(Select::of(columns)))?;
            if events.is_empty() {
                keys = names;
            }
            events.push(found);
        }
        if distinct(key_types).len() > 1 {
            return Ok(None);
        }
        let count = events.len();
        let tests: Vec<_> = (1..=count).map(|number| format!("{step} = {number}")).collect();
        let level = format!("windowFunnel({seconds})({time}, {})", tests.join(", "));
        let finishers = Statement::union(events).under(Select {
            group_by: keys.clone(),
            having: vec![format!("{level} = {count}")],
            ..Select::of(keys)
        });
        let own = each(entity, |key| self.key(key))?;
        self.among_rows(&own, true, finishers).map(Some)
    }

    /// None if a change of clocks, or the month, decides how long the window is.
    fn fixed_seconds(&self, window: Option<(i32, Unit)>) -> Option<i64> {
        let Some((count, unit)) = window else { return Some(ANY_LENGTH) };
        let keeps_offset = self.writer.calendar.zone.rules.to_fixed_offset().is_ok();
        let each = match unit {
            Unit::Second => 1,
            Unit::Minute => 60,
            Unit::Hour => 3600,
            Unit::Day if keeps_offset => 86_400,
            Unit::Week if keeps_offset => 7 * 86_400,
            _ => return None,
        };
        Some(i64::from(count) * each)
    }

    fn among_rows(
        &mut self,
        keys: &[String],
        is_among: bool,
        rows: Statement,
    ) -> Result<String, Error> {
        self.writer.check_size(&rows.text)?;
        let keys: Vec<_> = keys.iter().map(|key| operand(key)).collect();
        let test = if is_among { "IN" } else { "NOT IN" };
        self.source.also_reads.extend(rows.tables);
        Ok(format!("({}) GLOBAL {test} {}", keys.join(", "), nested(&rows.text)))
    }
}
