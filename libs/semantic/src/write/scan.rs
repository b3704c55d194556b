//! One pass over a table: which rows it reads, and which of them each aggregate takes.

use plumbline_proto::Error;

use super::aggregate::{Bound, Cells};
use super::grouped::{Grouped, Input};
use super::sequels::Credited;
use super::values::Binder;
use super::{Use, Writer, storage};
use crate::lists::{distinct, each};
use crate::plan::Scan;
use crate::resolve::{Op, Origin, Pick, Value};
use crate::sql::{Select, nested, own_columns};
use crate::table::Reading;
use crate::time::Span;

impl Writer<'_> {
    pub(super) fn scan(&self, scan: &Scan, purpose: Use) -> Result<Grouped, Error> {
        let (first, rows) = (&scan.items[0], scan.rows());
        let spans = if scan.needed.is_empty() {
            scan.items.iter().map(|it| it.span).collect()
        } else {
            scan.needed.clone()
        };
        let hull = spans.into_iter().reduce(Span::hull).unwrap_or_default();
        let Credited { mut binder, mut keys, mut conditions } = match &first.leaf.credit {
            Some(credit) => self.credited(
                rows,
                if scan.needed.is_empty() { first.span } else { hull.within(first.span) },
                credit,
            )?,
            None => {
                let mut binder = self.binder(rows, hull)?;
                binder.elements = first.leaf.elements();
                let conditions = binder.within_any(&scan.needed)?.into_iter().collect();
                Credited { keys: each(&rows.keys, |key| binder.key(key))?, binder, conditions }
            }
        };
        let is_snapshot =
            binder.source.table.snapshot.is_some() && first.leaf.takes_latest_states();
        let mut bound = each(&scan.items, |item| Bound::new(&mut binder, item))?;
        let mut slicing = keys.clone();
        for (item, bound) in
            scan.items.iter().zip(&mut bound).filter(|(item, _)| item.leaf.credit.is_none())
        {
            bound.conditions = if is_snapshot {
                Vec::new()
            } else {
                binder.within(item.span, rows.has_own_time)?
            };
            for condition in &item.leaf.rows.conditions {
                let sql = match binder.finishes_funnel(item, &condition.value)? {
                    Some(sql) => sql,
                    None => binder.condition(&condition.value)?,
                };
                let is_asked = matches!(condition.origin, Origin::Query | Origin::Per);
                if is_asked { &mut slicing } else { &mut bound.own }.push(sql.clone());
                bound.conditions.push(sql);
            }
        }
        let is_timed =
            scan.items.iter().any(|item| !item.span.is_all_time()) || rows.has_time_key();
        storage::check(&binder, rows, &bound, is_timed)?;
        storage::open_markers(&mut binder.source, &slicing, &mut bound);

        let all = distinct(bound.iter().map(|it| distinct(it.conditions.clone())));
        let is_shared = |condition: &&String| all.iter().all(|list| list.contains(condition));
        let common: Vec<_> = all[0].iter().filter(is_shared).cloned().collect();
        bound.iter_mut().for_each(|it| {
            it.conditions = distinct(it.conditions.drain(..).filter(|sql| !common.contains(sql)))
        });
        conditions.extend(
            common
                .into_iter()
                .chain(any_of(&distinct(bound.iter().map(|it| it.conditions.clone())))),
        );
        let (mut parts, mut having) = (Vec::new(), Vec::new());
        if is_snapshot {
            let (mut part, guard) = binder.latest_states(rows, first.span, &mut keys)?;
            // A condition on the entity alone can be tested before its last row is picked. No other can.
            let entity = binder
                .source
                .table
                .snapshot
                .as_ref()
                .map(|it| it.entity.clone())
                .unwrap_or_default();
            part.conditions.extend(
                conditions
                    .extract_if(.., |sql| own_columns(sql).iter().all(|it| entity.contains(it))),
            );
            parts.push(part);
            having.extend(guard);
        }
        if let Some(pick) = &first.leaf.pick {
            let times = rows
                .keys
                .iter()
                .zip(&keys)
                .filter(|(key, _)| pick.divides_by(key))
                .map(|(_, sql)| sql.clone());
            conditions.push(binder.is_picked(pick, times.collect(), &conditions)?);
        }
        let picks_rows = is_snapshot || first.leaf.pick.is_some();
        let reading = if picks_rows {
            Reading::Exact
        } else {
            storage::reading_needed(&binder.source, &slicing, &bound)
        };
        let cells = Cells::new(self.inputs, &binder.source, &bound, !keys.is_empty())?;
        having.extend(bound.iter().flat_map(|it| cells.guards(it, purpose == Use::Shown)));
        let slots = scan.items.iter().zip(&bound).map(|(item, it)| (item.slot, cells.cell(it)));
        let input = Input::Table { source: Box::new(binder.source.clone()), parts, reading };
        let (cells_by_slot, having) = (slots.collect(), distinct(having));
        let plain =
            Grouped { cells: cells_by_slot, having, conditions, ..Grouped::from(input, keys) };
        match self.rolled_up(scan, &plain, &bound, &cells)? {
            Some(rolled_up) => Ok(rolled_up),
            None => self.grouping_first(scan, plain),
        }
    }
}

impl Binder<'_> {
    /// The conditions that place a row in a period.
    pub fn within(&mut self, span: Span, has_own_time: bool) -> Result<Vec<String>, Error> {
        if span.is_all_time() && !has_own_time {
            return Ok(Vec::new());
        }
        let clock = self.clock(&Value::of(Op::Time))?;
        if span.is_all_time() && clock.may_be_null() {
            // What the metric counts has not happened to such a row.
            return Ok(vec![format!("{} IS NOT NULL", clock.sql)]);
        }
        clock.within(span)
    }

    fn within_any(&mut self, spans: &[Span]) -> Result<Option<String>, Error> {
        let mut spans = spans.to_vec();
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, last| {
            let touches = last.end.is_none_or(|end| next.start.is_none_or(|start| start <= end));
            *last = if touches { last.hull(*next) } else { *last };
            touches
        });
        let lists = each(spans, |span| self.within(span, false))?;
        Ok(any_of(&lists).filter(|_| !lists.is_empty()))
    }

    /// Whether a row is at the first or last time of its entity and bucket, among those that pass.
    fn is_picked(
        &mut self,
        pick: &Pick,
        buckets: Vec<String>,
        conditions: &[String],
    ) -> Result<String, Error> {
        let (time, mut group_by) = (self.sql(&pick.time)?, each(&pick.entity, |it| self.key(it))?);
        group_by.extend(buckets);
        let end = format!("{}({time})", if pick.is_last { "max" } else { "min" });
        let columns = group_by.iter().cloned().chain([end]).collect();
        let own = [&group_by[..], &[time]].concat().join(", ");
        let ends =
            Select { columns, group_by, conditions: conditions.to_vec(), ..Select::default() };
        Ok(format!("({own}) GLOBAL IN {}", nested(self.source.read(ends, Reading::Exact)?.text)))
    }
}

/// A condition that holds where all of any one list does. None if that is everywhere.
pub fn any_of(lists: &[Vec<String>]) -> Option<String> {
    let implies =
        |a: &Vec<String>, b: &Vec<String>| a.len() > b.len() && b.iter().all(|c| a.contains(c));
    let weakest = lists.iter().filter(|list| !lists.iter().any(|other| implies(list, other)));
    let alternatives: Vec<_> = weakest.map(|list| list.join(" AND ")).collect();
    lists.iter().all(|list| !list.is_empty()).then(|| match &alternatives[..] {
        [only] => only.clone(),
        all => format!("(({}))", all.join(") OR (")),
    })
}
