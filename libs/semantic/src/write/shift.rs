//! Offsets and windows.
//!
//! The table is aggregated once for each step of time. Those partial results are joined to a list of
//! which step belongs to which time of the result, and merged. So a distinct count stays exact.

use plumbline_context::Unit;
use plumbline_proto::Error;

use super::grouped::{Cell, Grouped, Input, over};
use super::pairing::ends_stretch;
use super::{Use, Writer};
use crate::calendars::Division;
use crate::lists::{distinct, each};
use crate::plan::{Shift, Times};
use crate::resolve::{Move, Op, Rows, Value, Window};
use crate::sql::{Select, Statement, aliased, literal, nested};
use crate::time::{Buckets, Span, add, between};

/// One aggregate's columns among the partial results.
struct Column {
    cell: Cell,
    value: String,
    rows: String,
    /// The function that merges `value`, with its parameters. Absent if it is a finished value.
    merge: Option<(String, String)>,
    /// Which list of times it takes.
    variant: usize,
    /// It has accumulated since the start of this window.
    since: Option<Window>,
}

/// The names of the columns that list which step belongs to which time.
struct Names {
    keys: Vec<String>,
    variant: String,
    source: String,
}

impl Writer<'_> {
    pub(super) fn shift(&self, shift: &Shift) -> Result<Grouped, Error> {
        let (step, variants) = (shift.spine.step, distinct(&shift.moves));
        let partial = self.scan(&shift.scan, Use::Aggregated)?;
        let keys = self.names("key", partial.keys.len());
        let is_one_to_one = shift.keys.iter().any(|key| key.time_bucket() == Some(step))
            && shift.scan.items.iter().all(|item| item.leaf.window().is_none());
        let (mut select, mut columns) = (Select::default(), Vec::new());
        for (item, moves) in shift.scan.items.iter().zip(&shift.moves) {
            let cell = partial.cells[&item.slot].clone();
            let state = cell.partial.clone().filter(|_| !is_one_to_one);
            let (value, rows) = (self.name("part"), self.name("rows"));
            select
                .columns
                .push(aliased(state.as_ref().map_or(&cell.value, |it| &it.state), &value));
            select
                .columns
                .push(aliased(state.as_ref().map_or(&cell.has_rows, |it| &it.rows), &rows));
            let since = item.leaf.window().filter(|it| !matches!(it, Window::Rolling(..)));
            let variant = variants.iter().position(|it| *it == moves).unwrap_or_default();
            columns.push(Column {
                cell,
                value,
                rows,
                merge: state.map(|it| it.merge),
                variant,
                since,
            });
        }
        select.having.push(format!("{} IS NOT NULL", keys[0]));
        let mut rows = partial.read_keys(&keys, select)?;

        let time_keys: Vec<_> = shift.keys.iter().filter(|key| key.is_of_time()).cloned().collect();
        let names = Names {
            keys: self.names("time", time_keys.len()),
            variant: self.name("variant"),
            source: self.name("source"),
        };
        let lists = self.lists_of_times(shift, &time_keys, &variants, &names)?;
        let mut at = keys[0].clone();
        if columns.iter().any(|column| column.since.is_some()) {
            let needed = distinct(
                columns.iter().filter(|it| it.since.is_some()).map(|it| lists[it.variant].clone()),
            );
            let looks_ahead = shift
                .moves
                .iter()
                .flatten()
                .any(|it| matches!(it, Move::Back(..0, _) | Move::BackIn(..0, _)));
            let last = match &shift.spine.times {
                Times::Generated(all) if all.unit == step && !looks_ahead => self.last_of(all),
                _ => {
                    let latest = Select::of([format!("max({})", names.source)]);
                    nested(Statement::union(needed).under(latest).text)
                }
            };
            (rows, at) = self.accumulated(rows, &keys, &mut columns, step, &last)?;
        }

        let cells = shift.scan.items.iter().zip(&columns).map(|(item, column)| {
            let mut tests = vec![format!("{} = {}", names.variant, column.variant)];
            match column.since {
                Some(window) => {
                    let [own, theirs] =
                        [&at, &keys[0]].map(|time| self.restart(time, step, window));
                    tests
                        .extend(own?.zip(theirs?).map(|(own, theirs)| format!("{own} = {theirs}")));
                }
                None if at != keys[0] => tests.push(format!("{at} = {}", keys[0])),
                None => {}
            }
            let test = tests.join(" AND ");
            let (merge, parameters) =
                column.merge.clone().unwrap_or(("any".to_owned(), String::new()));
            let has_rows = format!("sumIf({}, {test}) > 0", column.rows);
            let value = format!(
                "if({has_rows}, {merge}If{parameters}({}, {test}), {})",
                column.value,
                column.cell.blank()
            );
            Ok((item.slot, column.cell.seen_as(value, has_rows)))
        });
        let cells: Vec<_> = cells.collect::<Result<_, Error>>()?;
        let having = vec![format!(
            "({})",
            distinct(cells.iter().map(|(_, it)| it.has_rows.clone())).join(" OR ")
        )];
        let times = Statement::union(lists);
        let text = format!(
            "{} AS _parts\nALL INNER JOIN {} AS _times ON {at} = {}",
            nested(&rows.text),
            nested(&times.text),
            names.source
        );
        let input = Input::Text(Statement {
            text,
            tables: distinct(rows.tables.into_iter().chain(times.tables)),
        });
        let (mut of_time, mut others) = (names.keys.into_iter(), keys.into_iter().skip(1));
        let keys = shift
            .keys
            .iter()
            .filter_map(|key| if key.is_of_time() { of_time.next() } else { others.next() });
        Ok(Grouped {
            cells: cells.into_iter().collect(),
            having,
            ..Grouped::from(input, keys.collect())
        })
    }

    /// For each variant: the result's keys of time, beside each step whose rows they take.
    fn lists_of_times(
        &self,
        shift: &Shift,
        keys: &[Value],
        variants: &[&Vec<Move>],
        names: &Names,
    ) -> Result<Vec<Statement>, Error> {
        let (step, at) = (shift.spine.step, self.name("at"));
        let values = [keys, &[Value::of(Op::Time).under(Op::Bucket(step))]].concat();
        let spine = self.spine(
            &shift.spine,
            &values,
            &[&names.keys[..], std::slice::from_ref(&at)].concat(),
        )?;
        let is_at_ends = |moves: &[Move]| {
            keys.iter().filter_map(Value::time_bucket).min().is_some_and(|unit| unit > step)
                && matches!(
                    (moves, &shift.spine.times),
                    ([Move::Back(..), .., Move::Window(_)], Times::Generated(_))
                )
        };
        each(variants.iter().enumerate(), |(variant, moves)| {
            let (mut source, mut select) = (at.clone(), Select::of(names.keys.clone()));
            let (mut joins, reach) = (String::new(), shift.spine.reach());
            let series = Rows { keys: keys.to_vec(), ..shift.scan.rows().clone() };
            let division = match series.follows_calendar(moves) {
                true => Division::of(&self.inputs, self.calendar, keys, moves)?,
                false => None,
            };
            for (index, next) in moves.iter().enumerate() {
                // MetricFlow takes a window only at the period's own times, and moves it afterwards.
                if index > 0
                    && matches!((next, &shift.spine.times), (Move::Window(_), Times::OfTable(_)))
                {
                    select
                        .conditions
                        .extend(self.clock_of(&source, step)?.within(shift.spine.span)?);
                }
                source = match *next {
                    // A month before the end of February is the end of January.
                    Move::Back(count, unit) if is_at_ends(moves) => {
                        add(step, &add(unit, &add(step, &source, 1), -count), -1)
                    }
                    Move::Back(count, unit) => add(unit, &source, -count),
                    Move::BackIn(count, kind) => {
                        let reach = if index == 0 { reach } else { Span::default() };
                        let (join, earlier) =
                            self.paired(division.as_ref(), (count, kind), &source, reach);
                        joins += &join;
                        earlier
                    }
                    Move::ToStartOf(unit) => self.floor(&source, step, unit)?,
                    Move::Window(Window::Rolling(count, unit)) => {
                        let steps = between(step, &add(unit, &source, -count), &source);
                        let earlier = add(step, &source, "-toInt32(_index)");
                        format!(
                            "arrayJoin(arrayMap(_index -> {earlier}, range(toUInt32({steps}))))"
                        )
                    }
                    Move::Window(_) => source,
                };
            }
            // A longer bucket has the value that `at_start_of` has at its start, or a window at its end.
            let bucket =
                keys.iter().filter_map(Value::time_bucket).min().filter(|unit| *unit > step);
            if let (Some(unit), Some(Move::ToStartOf(_))) = (bucket, moves.first()) {
                select.conditions.push(format!("{at} = {}", self.floor(&at, step, unit)?));
            } else if let Some(Move::Window(_)) = moves.last()
                && let Some(ends) = match (division.filter(|it| !it.is_daily), bucket) {
                    (Some(division), _) => Some(ends_stretch(&division, &at, reach)),
                    (None, Some(unit)) => Some(format!(
                        "{} != {}",
                        self.floor(&add(step, &at, 1), step, unit)?,
                        self.floor(&at, step, unit)?
                    )),
                    (None, None) => None,
                }
            {
                let last = match &shift.spine.times {
                    Times::Generated(all) => self.last_of(all),
                    Times::OfTable(_) => {
                        nested(spine.under(Select::of([format!("max({at})")])).text)
                    }
                };
                select.conditions.push(format!("({ends} OR {at} = {last})"));
            }
            select.columns.extend([
                aliased(&variant.to_string(), &names.variant),
                aliased(&source, &names.source),
            ]);
            if joins.is_empty() {
                return Ok(spine.under(select));
            }
            // Each day of a stretch is paired with all the days of the earlier one.
            select.group_by = [&names.keys[..], std::slice::from_ref(&names.source)].concat();
            select.from = format!("{} AS {}{joins}", nested(&spine.text), self.name("list"));
            Ok(Statement { text: select.to_string(), tables: spine.tables.clone() })
        })
    }

    /// Gives each accumulating column its value so far, and repeats each row for the steps up to the
    /// next one, or to `last`. Also gives the name of those steps.
    fn accumulated(
        &self,
        rows: Statement,
        keys: &[String],
        columns: &mut [Column],
        step: Unit,
        last: &str,
    ) -> Result<(Statement, String), Error> {
        let (own, others) = (&keys[0], &keys[1..]);
        let mut select = Select::of(keys.to_vec());
        for column in columns.iter_mut() {
            let Some((since, (merge, parameters))) = column.since.zip(column.merge.clone()) else {
                select.columns.extend([column.value.clone(), column.rows.clone()]);
                continue;
            };
            let start = self.restart(own, step, since)?;
            let partition: Vec<_> = others.iter().cloned().chain(start).collect();
            let window = over(&partition, &format!("ORDER BY {own} ROWS UNBOUNDED PRECEDING"));
            let (value, count) = (self.name("so_far"), self.name("rows"));
            select
                .columns
                .push(aliased(&format!("{merge}{parameters}({}) {window}", column.value), &value));
            select.columns.push(aliased(&format!("sum({}) {window}", column.rows), &count));
            (column.value, column.rows, column.merge) = (value, count, None);
        }
        let (next, at) = (self.name("next"), self.name("at"));
        let window =
            over(others, &format!("ORDER BY {own} ROWS BETWEEN 1 FOLLOWING AND 1 FOLLOWING"));
        select.columns.push(aliased(&format!("min(toNullable({own})) {window}"), &next));
        let to_last = format!("ifNull({}, 0) + 1", between(step, own, last));
        let steps = format!(
            "greatest(least(ifNull({}, {to_last}), {to_last}), 1)",
            between(step, own, &next)
        );
        let each = add(step, &format!("assumeNotNull({own})"), "_index");
        let mut repeated = Select::of(
            keys.iter().chain(columns.iter().flat_map(|it| [&it.value, &it.rows])).cloned(),
        );
        repeated.columns.push(aliased(
            &format!("arrayJoin(arrayMap(_index -> {each}, range(toUInt32({steps}))))"),
            &at,
        ));
        Ok((rows.under(select).under(repeated), at))
    }

    fn last_of(&self, all: &Buckets) -> String {
        add(all.unit, &self.calendar.constant(&all.first, all.unit), all.count - 1)
    }

    /// A value that changes whenever the window starts again. None if it never does.
    fn restart(&self, time: &str, step: Unit, window: Window) -> Result<Option<String>, Error> {
        match window {
            Window::ToDate(unit) => self.floor(time, step, unit).map(Some),
            Window::ToDateIn(kind) => self.period_number(time, kind).map(Some),
            Window::Rolling(..) | Window::Running | Window::Ever => Ok(None),
        }
    }

    /// The first step of the unit that holds this step.
    fn floor(&self, time: &str, step: Unit, unit: Unit) -> Result<String, Error> {
        let start = self.clock_of(time, step)?.bucket(unit, Span::default())?;
        let zone = literal(&self.calendar.zone.name);
        Ok(if step < Unit::Day && unit >= Unit::Day {
            format!("toDateTime({start}, {zone})")
        } else {
            start
        })
    }
}
