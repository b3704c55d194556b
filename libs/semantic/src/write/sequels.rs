//! The values of a row that come from other rows: its entity's metrics, its later events, the event
//! that it follows, and its calendar's period. Each is a join that keeps the row exactly once.

use plumbline_context::{Dimension, Unit};
use plumbline_proto::Error;

use super::formula::Formulas;
use super::values::Binder;
use super::{Use, Writer};
use crate::lists::each;
use crate::plan::{Side, plan_formula};
use crate::resolve::{Credit, Formula, Op, Rows, Sequel, Step, Value};
use crate::sql::{Select, Statement, aliased, dimension_sql, operand};
use crate::table::{AT, NEVER, Nearest, Reading, instant};
use crate::time::{Span, add};
use crate::{invalid, no_figure};

/// The first instant at which an event can have happened, as a column that its join gives.
const TIME: &str = "_time";

impl Binder<'_> {
    pub(super) fn joined_value(&mut self, value: &Value) -> Result<String, Error> {
        let keys = each(&value.arguments, |argument| self.key(argument))?;
        match &value.op {
            Op::Related { formula, .. } => self.related(formula, keys),
            Op::Period { table, dimension } => {
                self.period(table, dimension, &value.arguments[0], keys)
            }
            Op::Followed(sequel) => match &**sequel {
                Sequel::Steps(steps, window) => self.steps(steps, *window, &keys),
                Sequel::Return(rows, count, unit) => self.comes_back(rows, *count, *unit, keys),
            },
            _ => Err(invalid("This value needs no join.")),
        }
    }

    fn join(
        &mut self,
        stem: &str,
        rows: Statement,
        own: Vec<String>,
        theirs: Vec<String>,
        nearest: Option<Nearest>,
    ) -> String {
        self.source.join_statement(stem, rows, own.into_iter().zip(theirs).collect(), nearest)
    }

    fn related(&mut self, formula: &Formula, own: Vec<String>) -> Result<String, Error> {
        let writer = self.writer;
        let grouped = writer
            .node(&plan_formula(writer.inputs, writer.calendar, formula)?, Use::Aggregated)?;
        let keys = writer.names("key", grouped.keys.len());
        let formulas = Formulas { grouped: &grouped, keys: &keys, ranked_within: Vec::new() };
        let value = writer.name("value");
        let rows = grouped.read_keys(
            &keys,
            Select::of([aliased(&formulas.value(formula, Side::Current), &value)]),
        )?;
        writer.check_size(&rows.text)?;
        let sql = format!("{}.{value}", self.join("related", rows, own.clone(), keys, None));
        if !formula.is_zero_without_rows() {
            return Ok(sql);
        }
        // An order with no customer is not that of a customer with no orders.
        let mut unknown = Vec::new();
        for key in &own {
            let may_be_null = writer.inputs.type_of(&self.source, key)?.nullable;
            unknown.extend(may_be_null.then(|| format!("{} IS NULL", operand(key))));
        }
        Ok(match unknown.is_empty() {
            true => format!("ifNull({sql}, 0)"),
            false => format!("if({}, NULL, ifNull({sql}, 0))", unknown.join(" OR ")),
        })
    }

    fn period(
        &mut self,
        table: &str,
        dimension: &Dimension,
        bucket: &Value,
        own: Vec<String>,
    ) -> Result<String, Error> {
        let writer = self.writer;
        let mut calendar = Binder::new(writer, writer.inputs.source(table)?, Span::default());
        let (key, value) = (writer.name("key"), writer.name("period"));
        let day = calendar.sql(&Value::of(Op::Time).under(bucket.op.clone()))?;
        let columns =
            [aliased(&day, &key), aliased(&format!("any({})", dimension_sql(dimension)), &value)];
        let rows = calendar
            .source
            .read(Select { group_by: vec![key.clone()], ..Select::of(columns) }, Reading::Exact)?;
        Ok(format!("{}.{value}", self.join("calendar", rows, own, vec![key], None)))
    }

    /// The row's time, maybe cut to a unit and then moved, for an `ASOF` join.
    fn instant(&mut self, unit: Option<Unit>, later: Option<(i32, Unit)>) -> Result<String, Error> {
        let time =
            unit.into_iter().fold(Value::of(Op::Time), |time, unit| time.under(Op::Bucket(unit)));
        let time =
            later.into_iter().fold(time, |time, (count, unit)| time.under(Op::Later(count, unit)));
        Ok(instant(&self.sql(&time)?, &self.writer.calendar.zone.name))
    }

    /// The last instant at which the row can have happened, maybe moved. A date stands for its whole day.
    fn last_instant(&mut self, later: Option<(i32, Unit)>) -> Result<String, Error> {
        if !self.holds_days(later)? {
            return self.instant(None, later);
        }
        let moves = later.into_iter().chain([(1, Unit::Day)]);
        let time = moves
            .fold(Value::of(Op::Time), |time, (count, unit)| time.under(Op::Later(count, unit)));
        Ok(format!("({} - 1)", instant(&self.sql(&time)?, &self.writer.calendar.zone.name)))
    }

    /// Whether the rows have only a date. Those can't be placed in a window of hours.
    fn holds_days(&mut self, window: Option<(i32, Unit)>) -> Result<bool, Error> {
        match self.clock(&Value::of(Op::Time))?.is_date() {
            true if window.is_some_and(|(_, unit)| unit < Unit::Day) => Err(no_figure(format!(
                "{} holds dates, not times of day. Give the length in days.",
                self.source.table.table
            ))),
            is_date => Ok(is_date),
        }
    }

    /// The first instant after the row if it passes the tests, and otherwise one before any.
    fn after_itself(&mut self, tests: &[Value]) -> Result<String, Error> {
        let (tests, after) = (
            each(tests, |test| self.condition(test))?,
            format!("{} + 1", self.last_instant(None)?),
        );
        Ok(match tests.is_empty() {
            true => after,
            false => format!("if({}, {after}, {})", tests.join(" AND "), -i64::MAX),
        })
    }

    /// The times in which an event that follows one of these rows can lie, in whole `step`s.
    pub(super) fn afterwards(&self, length: Option<(i32, Unit)>, step: Unit) -> Span {
        let calendar = self.writer.calendar;
        let end = self
            .span
            .end
            .zip(length)
            .map(|(end, (count, unit))| end.saturating_add(unit.times(count + 1)));
        let end = end.map(|at| calendar.ceiling(at, step)).filter(|at| at.year() < 2299);
        Span::between(self.span.start.map(|at| calendar.floor(at, step)), end)
    }

    /// Taking the earliest event for each step finishes soonest, so no other choice need be tried.
    fn steps(
        &mut self,
        steps: &[Step],
        window: Option<(i32, Unit)>,
        entity: &[String],
    ) -> Result<String, Error> {
        let (mut time, mut joins) = (self.instant(None, None)?, Vec::<String>::new());
        for (at, step) in steps.iter().enumerate() {
            let (events, keys) =
                self.writer.events(&step.rows, self.afterwards(window, Unit::Day), |binder| {
                    binder.holds_days(window)?;
                    let times = [
                        aliased(&binder.last_instant(None)?, AT),
                        aliased(&binder.instant(None, None)?, TIME),
                    ];
                    let mut select = Select::of(times);
                    for (later, step) in steps.iter().enumerate() {
                        let Some((_, tests)) = step.overlaps.iter().find(|it| it.0 == at + 1)
                        else {
                            continue;
                        };
                        // Of several rows at one time, the one that holds the later step back least.
                        select.columns.push(aliased(
                            &format!("min({})", binder.after_itself(tests)?),
                            &format!("_after{later}"),
                        ));
                        select.group_by = vec![AT.to_owned(), TIME.to_owned()];
                    }
                    Ok(select)
                })?;
            for (earlier, tests) in &step.overlaps {
                let after = match earlier.checked_sub(1) {
                    Some(earlier) => format!("ifNull({}._after{at}, {NEVER})", joins[earlier]),
                    None => self.after_itself(tests)?,
                };
                time = format!("greatest({time}, toInt64({after}))");
            }
            let (own, theirs) = (
                [entity, std::slice::from_ref(&time)].concat(),
                [keys, vec![AT.to_owned()]].concat(),
            );
            let join = self.join("step", events, own, theirs, Some(Nearest::NotEarlier));
            time = format!("greatest({time}, toInt64(ifNull({join}.{TIME}, {NEVER})))");
            joins.push(join);
        }
        let last = format!("{}.{TIME}", joins.pop().unwrap_or_default());
        Ok(match window {
            Some(_) => format!("ifNull({last} <= {}, 0)", self.last_instant(window)?),
            None => format!("{last} IS NOT NULL"),
        })
    }

    fn comes_back(
        &mut self,
        rows: &Rows,
        count: i32,
        unit: Unit,
        mut own: Vec<String>,
    ) -> Result<String, Error> {
        let bucket = Value::of(Op::Time).under(Op::Bucket(unit));
        let rows =
            Rows { keys: [&rows.keys[..], std::slice::from_ref(&bucket)].concat(), ..rows.clone() };
        let found = self.writer.name("found");
        let (events, keys) =
            self.writer.events(&rows, self.afterwards(Some((count, unit)), Unit::Month), |_| {
                Ok(Select::of([aliased("count()", &found)]))
            })?;
        own.push(add(unit, &self.sql(&bucket)?, count));
        Ok(format!("{}.{found} IS NOT NULL", self.join("return", events, own, keys, None)))
    }
}

/// The rows that an aggregate is over, with their keys and the conditions that all of them pass.
pub struct Credited<'a> {
    pub binder: Binder<'a>,
    pub keys: Vec<String>,
    pub conditions: Vec<String>,
}

impl<'a> Writer<'a> {
    /// The keys of some rows, with their names, and then the columns of `more`. If that is a count or
    /// has groups of its own, the keys are grouped by.
    pub(super) fn events(
        &'a self,
        rows: &Rows,
        span: Span,
        more: impl FnOnce(&mut Binder) -> Result<Select, Error>,
    ) -> Result<(Statement, Vec<String>), Error> {
        let mut binder = self.binder(rows, span)?;
        let (names, clock) =
            (self.names("key", rows.keys.len()), binder.clock(&Value::of(Op::Time))?);
        let mut select = more(&mut binder)?;
        let counts = select.columns.iter().any(|column| column.starts_with("count()"));
        if counts || !select.group_by.is_empty() {
            select.group_by.splice(0..0, names.clone());
        }
        let keys = each(rows.keys.iter().zip(&names), |(key, name)| {
            binder.key(key).map(|sql| aliased(&sql, name))
        })?;
        select.columns.splice(0..0, keys);
        select.conditions.extend(clock.within(span)?);
        select.conditions.extend(clock.may_be_null().then(|| format!("{} IS NOT NULL", clock.sql)));
        select.conditions.extend(each(&rows.conditions, |it| binder.condition(&it.value))?);
        binder.source.open_markers(&select.conditions.join(" "));
        Ok((binder.source.read(select, Reading::Exact)?, names))
    }

    /// Gives each of the credit's events the keys of the latest of `starts` that it follows.
    pub(super) fn credited(
        &'a self,
        starts: &Rows,
        span: Span,
        credit: &Credit,
    ) -> Result<Credited<'a>, Error> {
        let mut unit = starts.grain.max(credit.events.grain);
        for rows in [starts, &credit.events] {
            unit =
                unit.max(self.binder(rows, span)?.holds_days(credit.window)?.then_some(Unit::Day));
        }
        let with_entity =
            Rows { keys: [&credit.entity[..], &starts.keys].concat(), ..starts.clone() };
        let (rows, names) = self.events(&with_entity, span, |binder| {
            let at = binder.instant(unit, None)?;
            Ok(Select::of([aliased(&at, AT), aliased(&at, TIME)]))
        })?;
        let (entity, keys) = names.split_at(credit.entity.len());
        let theirs = [entity, &[AT.to_owned()]].concat();
        // Of several starts at one time, the same one is taken on every run.
        let columns = names.iter().cloned().chain([AT, TIME].map(str::to_owned));
        let rows = rows.under(Select {
            order_by: keys.to_vec(),
            first_by: theirs.clone(),
            ..Select::of(columns)
        });

        let mut binder = self.binder(&credit.events, span)?;
        binder.span = binder.afterwards(credit.window, Unit::Month);
        let mut own = each(&credit.events.keys, |key| binder.key(key))?;
        own.push(binder.instant(unit, None)?);
        let join = binder.join("start", rows, own, theirs, Some(Nearest::NotLater));
        let clock = binder.clock(&Value::of(Op::Time))?;
        let mut conditions = clock.within(binder.span)?;
        conditions.extend(clock.may_be_null().then(|| format!("{} IS NOT NULL", clock.sql)));
        conditions.push(match credit.window {
            Some((count, length)) => {
                format!("{join}.{TIME} > {}", binder.instant(unit, Some((-count, length)))?)
            }
            None => format!("{join}.{TIME} IS NOT NULL"),
        });
        conditions.extend(each(&credit.events.conditions, |it| binder.condition(&it.value))?);
        Ok(Credited {
            binder,
            keys: keys.iter().map(|key| format!("{join}.{key}")).collect(),
            conditions,
        })
    }
}
