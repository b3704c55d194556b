//! The values of a row that come from other rows: its entity's metrics, its later events, the event
//! that it follows, and its calendar's period. Each is a join that keeps the row exactly once.

use plumbline_context::{Dimension, Unit};
use plumbline_proto::Error;

use super::formula::Formulas;
use super::values::Binder;
use super::{Use, Writer};
use crate::invalid;
use crate::lists::each;
use crate::plan::{Side, plan_formula};
use crate::resolve::{Credit, Formula, Op, Rows, Sequel, Value};
use crate::sql::{Select, Statement, aliased, dimension_sql};
use crate::table::{AT, Nearest, Reading, instant};
use crate::time::{Span, add};

/// Repeats [`AT`] as a column that the join can give.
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
        let formulas = Formulas {
            calendar: writer.calendar,
            grouped: &grouped,
            keys: &keys,
            ranked_within: Vec::new(),
        };
        let value = writer.name("value");
        let rows = grouped.read_keys(
            &keys,
            Select::of([aliased(&formulas.value(formula, Side::Current), &value)]),
        )?;
        let sql = format!("{}.{value}", self.join("related", rows, own, keys, None));
        Ok(if formula.is_zero_without_rows() { format!("ifNull({sql}, 0)") } else { sql })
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

    /// The times in which an event that follows one of these rows can lie.
    fn afterwards(&self, length: Option<(i32, Unit)>) -> Span {
        let calendar = self.writer.calendar;
        let end = self
            .span
            .end
            .zip(length)
            .map(|(end, (count, unit))| end.saturating_add(unit.times(count + 1)));
        let end = end.map(|at| calendar.ceiling(at, Unit::Month)).filter(|at| at.year() < 2299);
        Span::between(self.span.start.map(|at| calendar.floor(at, Unit::Month)), end)
    }

    /// Taking the earliest event for each step finishes soonest, so no other choice need be tried.
    fn steps(
        &mut self,
        steps: &[(Rows, bool)],
        window: Option<(i32, Unit)>,
        entity: &[String],
    ) -> Result<String, Error> {
        let mut time = self.instant(None, None)?;
        let mut last = String::new();
        for (rows, is_repeat) in steps {
            let (events, keys) = self.writer.events(rows, self.afterwards(window), |binder| {
                let at = binder.instant(None, None)?;
                Ok(Select::of([aliased(&at, AT), aliased(&at, TIME)]))
            })?;
            let (own, theirs) = ([entity, &[time]].concat(), [keys, vec![AT.to_owned()]].concat());
            let nearest = if *is_repeat { Nearest::Later } else { Nearest::NotEarlier };
            last = format!("{}.{TIME}", self.join("step", events, own, theirs, Some(nearest)));
            time = format!("ifNull({last}, {})", i64::MAX);
        }
        Ok(match window {
            Some(_) => format!("ifNull({last} <= {}, 0)", self.instant(None, window)?),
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
            self.writer.events(&rows, self.afterwards(Some((count, unit))), |_| {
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
    /// The keys of some rows, with their names, and then the columns of `more`. If that is a count,
    /// there is one row for each group.
    fn events(
        &'a self,
        rows: &Rows,
        span: Span,
        more: impl FnOnce(&mut Binder) -> Result<Select, Error>,
    ) -> Result<(Statement, Vec<String>), Error> {
        let mut binder = self.binder(rows, span)?;
        let (names, clock) =
            (self.names("key", rows.keys.len()), binder.clock(&Value::of(Op::Time))?);
        let mut select = more(&mut binder)?;
        if select.columns.iter().any(|column| column.starts_with("count()")) {
            select.group_by = names.clone();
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
        let unit = starts.grain.max(credit.events.grain);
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
        binder.span = binder.afterwards(credit.window);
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
