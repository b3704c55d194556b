//! Metrics of what an entity does next: funnels, conversions and retention.

use plumbline_context::Unit;
use plumbline_proto::Error;
use plumbline_sql_lexer::columns;

use super::formula::{Aggregate, Condition, Credit, Formula, Leaf, Origin, Piece, Rows};
use super::functions::{Phrase, length_words};
use super::metrics::{PERCENT, Resolved};
use super::related::sides;
use super::resolver::{Resolver, Scope};
use super::value::{Op, Sequel, Step, Value, fold_alike};
use crate::lists::{each, list};
use crate::syntax::{Call, Expr};
use crate::{invalid, no_figure, sql};

pub const FUNCTIONS: [&str; 6] =
    ["funnel", "funnel_rate", "conversions", "conversion_rate", "retained", "retention"];

/// The first metric's rows, with the query's keys and conditions, and the metrics that follow them.
struct Events {
    first: Resolved,
    start: Leaf,
    /// Over the first metric's rows.
    entity: Vec<Value>,
    /// Each has the entity as its keys.
    later: Vec<Resolved>,
    length: Option<(i32, Unit)>,
}

impl<'a> Resolver<'a> {
    pub fn events(&mut self, call: &Call, scope: &Scope<'a>) -> Result<Resolved, Error> {
        let name = call.name.as_str();
        let (steps, length) = match &call.arguments[..] {
            [steps @ .., Expr::Length(count @ 1.., unit)] => (steps, Some((*count, *unit))),
            steps => (steps, None),
        };
        let (is_funnel, is_retention) = (name.starts_with("funnel"), name.starts_with("ret"));
        let fits = if is_funnel { (1..=10).contains(&steps.len()) } else { steps.len() == 2 };
        if !fits || call.by.is_empty() || is_retention && length.is_none() {
            return Err(invalid(format!(
                "Write `{name}` as in `{name}(signups, orders, 7 days by customer)`."
            )));
        }
        let (own, theirs) = sides(&call.by);
        let first = self.metric(&steps[0], scope)?;
        let start = first.clone().only_leaf(name)?;
        let mut place =
            self.place(self.inputs.setting.table(&start.rows.table)?, &scope.apart([]))?;
        place.time = start.rows.time.clone();
        let mut entity = each(own, |expr| self.value(&place, expr))?;
        let apart = scope.apart(theirs.into_iter().map(|it| scope.key(it)));
        let mut later = each(&steps[1..], |step| self.metric(step, &apart))?;
        let keys = later.iter_mut().flat_map(|step| step.formula.keys_mut());
        fold_alike(call.by.len(), keys.chain([&mut entity]).collect());
        let events = Events { first, start, entity, later, length };
        let (part, whole) = match () {
            _ if is_funnel => self.funnel(name, &events)?,
            _ if is_retention => self.retention(name, &events)?,
            _ => self.conversions(name, &events, scope)?,
        };
        let is_open = length.is_some_and(|(count, unit)| {
            let now = self.calendar.now.map(|now| self.calendar.local(now).datetime());
            self.period
                .end
                .zip(now)
                .is_none_or(|(end, now)| end.saturating_add(unit.times(count)) > now)
        });
        if let Some((count, unit)) = length.filter(|_| is_open && !is_retention) {
            self.note(format!(
                "Those who started in the last {} may still convert.",
                length_words(count, unit)
            ));
        }
        if !name.ends_with("rate") && name != "retention" {
            let pieces = vec![Piece::Part(part.formula), Piece::Unused(whole.formula)];
            return Ok(Resolved {
                formula: Formula { pieces, is_linear: true, ..Formula::default() },
                ..part
            });
        }
        let words = Phrase::clause(format!(
            "{}, as a share of {}",
            part.words.text,
            whole.words.enclosed()
        ));
        Ok(Resolved {
            words,
            unit: None,
            format: PERCENT,
            ..Resolved::call("/", vec![part, whole])
        })
    }

    /// How many different values `counted` has among the first metric's rows that pass the conditions.
    fn distinct(
        &mut self,
        events: &Events,
        counted: &[Value],
        conditions: Vec<Value>,
        words: String,
    ) -> Resolved {
        let mut leaf = Leaf { rows: events_of(&events.start), ..events.start.clone() };
        leaf.rows
            .conditions
            .extend(conditions.into_iter().map(|value| Condition { value, origin: Origin::Moved }));
        leaf.aggregate = Aggregate::Call(sql::Call::of("uniqExact", ""), counted.to_vec());
        (leaf.id, leaf.metric, leaf.is_zero_without_rows) = (self.new_id(), None, true);
        Resolved::plain(Formula::of(Piece::Leaf(Box::new(leaf))), Phrase::clause(words))
    }

    fn funnel(&mut self, name: &str, events: &Events) -> Result<(Resolved, Resolved), Error> {
        let (mut steps, mut words) = (
            Vec::new(),
            format!(
                "count of each {} with {}",
                events.entity_words(),
                events.first.words.enclosed()
            ),
        );
        let whole = self.distinct(events, &events.entity, Vec::new(), words.clone());
        let mut before = vec![events_of(&events.start)];
        for step in &events.later {
            let rows = later_rows(step, name)?;
            let overlaps = before
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((at, further_tests(&rows, it)?)));
            steps.push(Step { overlaps: overlaps.collect(), rows: rows.clone() });
            before.push(rows);
            words += &format!(", then {}", step.words.enclosed());
        }
        let follows =
            (!steps.is_empty()).then(|| events.followed(Sequel::Steps(steps, events.length)));
        Ok((
            self.distinct(
                events,
                &events.entity,
                follows.into_iter().collect(),
                words + &events.within(),
            ),
            whole,
        ))
    }

    fn retention(&mut self, name: &str, events: &Events) -> Result<(Resolved, Resolved), Error> {
        let ((count, unit), rows) =
            (events.length.unwrap_or((1, Unit::Day)), later_rows(&events.later[0], name)?);
        let extent = rows
            .time
            .as_ref()
            .map(|time| self.inputs.extent(&rows.table, time, &self.calendar.zone.name));
        let data_end = extent.transpose()?.flatten().map(|extent| {
            let last = self.calendar.local(extent.last).datetime();
            let step = if extent.is_dense { unit.min(Unit::Day) } else { unit };
            self.calendar.floor(last, step).saturating_add(step.times(1))
        });
        let now = self.calendar.now.map(|now| self.calendar.local(now).datetime());
        let bucket = Value::of(Op::Time).under(Op::Bucket(unit));
        // One whose later bucket is not over could still return, and would lower the rate.
        let limit = now
            .into_iter()
            .chain(data_end)
            .min()
            .map(|end| self.calendar.floor(end, unit).saturating_sub(unit.times(count)));
        let is_ripe = limit.map(|limit| {
            Value::call("<", vec![bucket.clone(), Value::of(Op::Text(limit.to_string()))])
        });
        self.note(format!("Only those whose later {} is over are counted.", unit.name()));
        let counted = [&events.entity[..], &[bucket]].concat();
        let words = format!(
            "count of each {} and {} with {}",
            events.entity_words(),
            unit.name(),
            events.first.words.enclosed()
        );
        let returned = format!(
            "{words}, and with {} {} later",
            events.later[0].words.enclosed(),
            length_words(count, unit)
        );
        let conditions =
            is_ripe.iter().cloned().chain([events.followed(Sequel::Return(rows, count, unit))]);
        let mut part = self.distinct(events, &counted, conditions.collect(), returned);
        // A cohort that has not had its time has no count, which is not zero.
        if let Some(bucket) = events.start.rows.bucket().filter(|_| events.start.moves.is_empty()) {
            part =
                part.only(Vec::from_iter(limit.and_then(|at| self.bucket_test(bucket, "<", at))));
        }
        Ok((part, self.distinct(events, &counted, is_ripe.into_iter().collect(), words)))
    }

    fn conversions(
        &mut self,
        name: &str,
        events: &Events,
        scope: &Scope<'a>,
    ) -> Result<(Resolved, Resolved), Error> {
        let mut converted = events.later[0].clone();
        let (later, mut starts) = (later_rows(&converted, name)?, events_of(&events.start));
        starts.conditions.retain(|it| !matches!(it.origin, Origin::Query | Origin::Per));
        let is_within = |a, b| further_tests(a, b).is_some_and(|tests| tests.is_empty());
        if !scope.is_declared && (is_within(&later, &starts) || is_within(&starts, &later)) {
            return Err(no_figure(format!(
                "A row of {} would be its own conversion. Use `funnel`, in which a row can't follow itself.",
                later.table
            )));
        }
        // MetricFlow takes each row of the first metric for a start, whatever its value.
        let follows_metricflow = self.inputs.setting.time_spines().next().is_some();
        let starts =
            if follows_metricflow { rows_of(&events.start) } else { events_of(&events.start) };
        for leaf in converted.formula.leaves_mut() {
            let own = std::mem::replace(&mut leaf.rows, starts.clone());
            leaf.credit =
                Some(Credit { events: own, entity: events.entity.clone(), window: events.length });
            leaf.moves = events.start.moves.clone();
        }
        let (first, entity) = (events.first.words.enclosed(), events.entity_words());
        let words = format!(
            "{} that follow the same {entity}'s {first}{}",
            converted.words.enclosed(),
            events.within()
        );
        Ok((Resolved { words: Phrase::clause(words), ..converted }, events.first.clone()))
    }
}

impl Events {
    fn entity_words(&self) -> String {
        list(&self.entity.iter().map(|it| it.words().text).collect::<Vec<_>>(), "and")
    }

    fn within(&self) -> String {
        self.length
            .map(|(count, unit)| format!(" within {}", length_words(count, unit)))
            .unwrap_or_default()
    }

    fn followed(&self, sequel: Sequel) -> Value {
        Value { op: Op::Followed(Box::new(sequel)), arguments: self.entity.clone() }
    }
}

/// The rows that count towards an aggregate, with the condition of an `If` combinator among the others.
pub fn rows_of(leaf: &Leaf) -> Rows {
    let mut rows = leaf.rows.clone();
    let own = leaf.call().and_then(|call| call.condition.as_deref()).map(Value::sql);
    rows.conditions.extend(own.map(|value| Condition { value, origin: Origin::Metric }));
    rows
}

/// The rows in which what a metric counts has happened. `sum(is_signup)` and `count(shipped_at)` pick
/// theirs by what they aggregate.
pub fn events_of(leaf: &Leaf) -> Rows {
    let mut rows = rows_of(leaf);
    let Aggregate::Call(call, values) = &leaf.aggregate else { return rows };
    let own =
        call.arguments.iter().filter(|sql| !columns(sql).is_empty()).map(|sql| Value::sql(sql));
    let tests =
        own.chain(values.iter().cloned()).filter_map(|value| match call.function.as_str() {
            "sum" => Some(Value::call("!=", vec![value, Value::of(Op::Number("0".to_owned()))])),
            function if function.ends_with("Merge") => None,
            _ => Some(Value::call("is not null", vec![value])),
        });
    rows.conditions.extend(tests.map(|value| Condition { value, origin: Origin::Metric }));
    rows
}

/// What one of `others` must pass to be one of `rows` too. None if they are different events.
fn further_tests(rows: &Rows, others: &Rows) -> Option<Vec<Value>> {
    let tests = rows.conditions.iter().map(|it| &it.value);
    let tests = tests.filter(|test| others.conditions.iter().all(|it| it.value != **test));
    ((&rows.table, &rows.time) == (&others.table, &others.time)).then(|| tests.cloned().collect())
}

fn later_rows(step: &Resolved, function: &str) -> Result<Rows, Error> {
    let leaf = step.clone().only_leaf(function)?;
    if !leaf.moves.is_empty() || leaf.rows.time.is_none() {
        return Err(no_figure(format!(
            "`{function}` needs events that have a time, which {} are not.",
            step.words.text
        )));
    }
    Ok(events_of(&leaf))
}
