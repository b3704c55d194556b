//! An expression over a row as SQL. Writing it adds the joins that it needs to the table's source.

use jiff::civil::{DateTime, Time};
use plumbline_context::Unit;
use plumbline_proto::Error;

use super::{Writer, selection};
use crate::invalid;
use crate::lists::each;
use crate::resolve::{
    Binding, Field, Function, Op, Phrase, Rows, Selection, Value, band_labels, is_time_text,
};
use crate::sql::{Type, Unnested, conjunct, literal, operand, per_row, tidy};
use crate::table::{Source, Timing};
use crate::time::{Clock, Span, add, between, date, date_time};

const ORDERINGS: [&str; 10] =
    ["=", "!=", ">", ">=", "<", "<=", "in", "not in", "between", "not between"];

pub struct Binder<'a> {
    pub(super) writer: &'a Writer<'a>,
    pub source: Source,
    /// The rows' time is known to lie in it.
    pub span: Span,
    /// The array over whose elements the aggregates are.
    pub elements: Option<String>,
    grouped: Vec<Value>,
    /// The values that took a join or a subquery of their own, so that none takes two.
    joined: Vec<(Value, String)>,
}

impl<'a> Writer<'a> {
    pub(super) fn binder(&'a self, rows: &Rows, span: Span) -> Result<Binder<'a>, Error> {
        let mut source = self.inputs.source(&rows.table)?;
        source.time = rows.time.clone();
        Ok(Binder { grouped: rows.keys.clone(), ..Binder::new(self, source, span) })
    }

    /// For SQL that gives the start of a bucket.
    pub(super) fn clock_of(&self, sql: &str, unit: Unit) -> Result<Clock<'a>, Error> {
        let found = Type {
            nullable: true,
            ..Type::parse(match unit {
                Unit::Millisecond => "DateTime64",
                _ if unit < Unit::Day => "DateTime",
                _ => "Date32",
            })
        };
        Clock::new(
            self.calendar,
            "The time",
            Timing { sql: sql.to_owned(), ..Timing::default() },
            found,
        )
    }
}

impl<'a> Binder<'a> {
    pub(super) fn new(writer: &'a Writer<'a>, source: Source, span: Span) -> Self {
        Self { writer, source, span, elements: None, grouped: Vec::new(), joined: Vec::new() }
    }

    pub fn sql(&mut self, value: &Value) -> Result<String, Error> {
        self.phrase(value).map(|phrase| phrase.text)
    }

    /// A row is in the group of each of its array's values once.
    pub fn key(&mut self, value: &Value) -> Result<String, Error> {
        let sql = self.folded_value(value)?;
        Ok(self.unnested(&sql).map_or(sql, |unnested| unnested.each_once()))
    }

    /// In lower case, if it is a dimension that ignores case.
    pub fn folded_value(&mut self, value: &Value) -> Result<String, Error> {
        match value.field() {
            Some(field) => self.folded(field),
            None => self.sql(value),
        }
    }

    pub fn condition(&mut self, value: &Value) -> Result<String, Error> {
        if let Some(sql) = self.written(value) {
            return Ok(conjunct(&sql));
        }
        let Some(sql) = self.has_related(value)? else {
            return self.sql(value).map(|sql| conjunct(&sql));
        };
        self.joined.push((value.clone(), sql.clone()));
        Ok(sql)
    }

    /// The array that this SQL unnests, if the aggregates are over rows and not over its elements.
    pub fn unnested(&self, sql: &str) -> Option<Unnested> {
        Unnested::of(sql).filter(|it| Some(&it.array) != self.elements.as_ref())
    }

    fn phrase(&mut self, value: &Value) -> Result<Phrase, Error> {
        let arguments = &value.arguments;
        let sql = match &value.op {
            Op::Field(field) if field.sql.contains("arrayJoin") && self.grouped.contains(value) => {
                self.key(value)?
            }
            Op::Field(field) => self.reach(field, &field.sql)?,
            Op::Time => self.clock(value)?.sql,
            Op::Sql { sql, .. } if self.unnested(sql).is_some() => per_row(sql),
            Op::Sql { sql, .. } => tidy(sql),
            Op::Number(digits) => selection::number(digits),
            Op::Text(text) => literal(text),
            Op::Function(function) => return self.function(function, value),
            Op::Among(selection) => self.among(&arguments[0], selection)?,
            Op::Bucket(unit) => {
                let span = if arguments[0].op == Op::Time { self.span } else { Span::default() };
                self.clock(&arguments[0])?.bucket(*unit, span)?
            }
            Op::Part(part) => format!("{}({})", part.function, self.sql(&arguments[0])?),
            Op::Later(count, unit) => {
                let clock = self.clock(&arguments[0])?;
                match clock.is_date() {
                    true if *unit < Unit::Day => add(*unit, &clock.timestamp(), count),
                    _ => add(*unit, &clock.widened(), count),
                }
            }
            Op::Elapsed(unit) => self.elapsed(*unit, arguments)?,
            Op::Band(edges) => {
                let (subject, labels) = (operand(&self.sql(&arguments[0])?), band_labels(edges));
                let tests = edges.iter().map(|edge| format!("{subject} < {edge}"));
                let tests = tests.chain(edges.last().map(|edge| format!("{subject} >= {edge}")));
                let branches: Vec<_> = tests
                    .zip(labels)
                    .map(|(test, label)| format!("{test}, {}", literal(&label)))
                    .collect();
                format!("multiIf({}, NULL)", branches.join(", "))
            }
            Op::Called(_) => return self.phrase(&arguments[0]),
            Op::Period { .. } | Op::Related { .. } | Op::Followed(_) => self.once(value)?,
        };
        self.writer.check_size(&sql)?;
        let binding =
            if operand(&sql).len() > sql.len() { Binding::Clause } else { Binding::Whole };
        Ok(Phrase { text: sql, binding })
    }

    fn written(&self, value: &Value) -> Option<String> {
        self.joined.iter().find(|(other, _)| other == value).map(|(_, sql)| sql.clone())
    }

    fn once(&mut self, value: &Value) -> Result<String, Error> {
        if let Some(sql) = self.written(value) {
            return Ok(sql);
        }
        let sql = self.joined_value(value)?;
        self.joined.push((value.clone(), sql.clone()));
        Ok(sql)
    }

    fn reach(&mut self, field: &Field, sql: &str) -> Result<String, Error> {
        let inputs = self.writer.inputs;
        self.source.reach(inputs.setting.context, &inputs.lookups.facts, &field.path, sql)
    }

    fn type_of(&self, field: &Field, sql: &str) -> Result<Type, Error> {
        let inputs = self.writer.inputs;
        match field.path.is_empty() {
            true => inputs.type_of(&self.source, sql),
            false => {
                Ok(Type { nullable: true, ..inputs.type_of(&inputs.source(&field.table)?, sql)? })
            }
        }
    }

    fn folded(&mut self, field: &Field) -> Result<String, Error> {
        let sql = self.reach(field, &field.sql)?;
        match field.dimension.ignore_case {
            true => {
                Ok(selection::folded(&field.dimension, &sql, &self.type_of(field, &field.sql)?))
            }
            false => Ok(sql),
        }
    }

    /// On an array that is grouped by, a selection picks groups. On any other, it picks whole rows.
    fn among(&mut self, subject: &Value, selection: &Selection) -> Result<String, Error> {
        // In a group with no rows, the subject has been replaced by NULL.
        let Some(field) = subject.field() else { return Ok("NULL".to_owned()) };
        let (key, found) = (self.folded(field)?, self.type_of(field, &field.sql)?);
        let test = |key: &str, selection: &Selection| {
            selection::test(key, &field.dimension, selection, &found)
        };
        if self.grouped.contains(subject) || self.unnested(&key).is_none() {
            return Ok(test(&self.key(subject)?, selection));
        }
        let has_any = per_row(&test(&key, &Selection { exclude: false, ..selection.clone() }));
        Ok(if selection.exclude { format!("NOT {has_any}") } else { has_any })
    }

    fn function(&mut self, function: &Function, value: &Value) -> Result<Phrase, Error> {
        let arguments = match self.times_compared(function, &value.arguments)? {
            Some(arguments) => arguments,
            None => each(&value.arguments, |argument| self.phrase(argument))?,
        };
        let phrase = function.sql(&arguments);
        self.writer.check_size(&phrase.text)?;
        let is_grouped =
            value.all().iter().any(|part| part.unnested().is_some() && self.grouped.contains(part));
        Ok(
            match function.binding == Binding::Comparison
                && !is_grouped
                && self.unnested(&phrase.text).is_some()
            {
                true => Phrase::whole(per_row(&phrase.text)),
                false => phrase,
            },
        )
    }

    /// The arguments of a comparison of times, in the asker's zone. A date with no time of day stands
    /// for its whole day, whether it is a constant or a column.
    fn times_compared(
        &mut self,
        function: &Function,
        arguments: &[Value],
    ) -> Result<Option<Vec<Phrase>>, Error> {
        let constant = |value: &Value| match &value.op {
            Op::Text(text) if is_time_text(text) => {
                Some((text.parse::<DateTime>().ok()?, text.len() == 10))
            }
            _ => None,
        };
        let constants: Vec<_> = arguments.iter().filter_map(constant).collect();
        let others: Vec<_> = arguments.iter().filter(|it| constant(it).is_none()).collect();
        let is_literal = |value: &&Value| matches!(value.op, Op::Text(_) | Op::Number(_));
        if !ORDERINGS.contains(&function.name) || others.iter().any(is_literal) {
            return Ok(None);
        }
        for value in &others {
            let is_time = match value.op {
                Op::Time | Op::Bucket(_) | Op::Later(..) => true,
                // Only a date beside it shows that a number holds a time.
                _ if constants.is_empty() => {
                    let sql = self.sql(value)?;
                    self.writer.inputs.type_of(&self.source, &sql)?.is_any(&["Date"])
                }
                _ => self.timed(value)?.2.may_be(&["Date"]),
            };
            if !is_time {
                return Ok(None);
            }
        }
        let clocks = each(&others, |value| self.clock(value))?;
        let are_days = match others[..] {
            _ if clocks.iter().any(Clock::is_date) => {
                constants.iter().all(|(at, _)| at.time() == Time::midnight())
            }
            [subject] => {
                constants.iter().all(|(_, is_day)| *is_day) && !matches!(subject.op, Op::Bucket(_))
            }
            _ => false,
        };
        let (zone, mut clocks) = (&self.writer.calendar.zone.name, clocks.into_iter());
        let written = arguments.iter().filter_map(|value| match (constant(value), are_days) {
            (Some((at, _)), true) => Some(date(at.date())),
            (Some((at, _)), false) => Some(date_time(at, zone)),
            (None, true) => clocks.next().map(|clock| clock.day()),
            (None, false) => clocks.next().map(|clock| clock.timestamp()),
        });
        Ok(Some(written.map(Phrase::whole).collect()))
    }

    fn elapsed(&mut self, unit: Unit, ends: &[Value]) -> Result<String, Error> {
        let (from, to) = (self.clock(&ends[0])?, self.clock(&ends[1])?);
        let seconds = between(Unit::Second, &from.timestamp(), &to.timestamp());
        Ok(match unit {
            Unit::Minute => format!("{seconds} / 60"),
            Unit::Hour => format!("{seconds} / 3600"),
            Unit::Millisecond | Unit::Second => between(unit, &from.timestamp(), &to.timestamp()),
            _ => between(unit, &from.sql, &to.sql),
        })
    }

    pub fn clock(&mut self, value: &Value) -> Result<Clock<'a>, Error> {
        if let Op::Bucket(unit) = value.op {
            return self.writer.clock_of(&self.sql(value)?, unit);
        }
        let (table, timing, found) = self.timed(value)?;
        Clock::new(self.writer.calendar, &table, timing, found)
    }

    /// A value as a time: the table that holds it, how it is stored, and its type.
    fn timed(&mut self, value: &Value) -> Result<(String, Timing, Type), Error> {
        let (inputs, own) = (self.writer.inputs, self.source.table.table.clone());
        let timing = match &value.op {
            Op::Time => {
                let refusal =
                    || invalid(format!("{own} has no time. Leave out `period` and `grain`."));
                self.source.timing(self.source.time.as_ref().ok_or_else(refusal)?)?
            }
            Op::Field(field) if field.path.is_empty() => self.source.timing(&field.sql)?,
            Op::Field(field) => {
                let timing = inputs.source(&field.table)?.timing(&field.sql)?;
                let (found, sql) =
                    (self.type_of(field, &timing.sql)?, self.reach(field, &timing.sql)?);
                return Ok((field.table.clone(), Timing { sql, prune_by: None, ..timing }, found));
            }
            Op::Text(text) if let Ok(at) = text.parse::<DateTime>() => {
                let sql = date_time(at, &self.writer.calendar.zone.name);
                return Ok((own, Timing { sql, ..Timing::default() }, Type::parse("DateTime")));
            }
            Op::Function(function) if function.name == "null" => {
                let sql = "CAST(NULL AS Nullable(DateTime))".to_owned();
                return Ok((
                    own,
                    Timing { sql, ..Timing::default() },
                    Type::parse("Nullable(DateTime)"),
                ));
            }
            _ => Timing { sql: self.sql(value)?, ..Timing::default() },
        };
        let found = inputs.type_of(&self.source, &timing.sql)?;
        Ok((own, timing, found))
    }
}
