//! Metrics of what an entity does next: funnels, conversions and retention.

use plumbline_context::Unit;
use plumbline_proto::Error;

use super::formula::{Aggregate, Condition, Credit, Formula, Leaf, Origin, Piece, Rows};
use super::functions::{Phrase, length_words};
use super::metrics::{PERCENT, Resolved};
use super::related::sides;
use super::resolver::{Resolver, Scope};
use super::value::{Op, Sequel, Value};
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
        let entity = each(own, |expr| self.value(&place, expr))?;
        let apart = scope.apart(theirs.into_iter().map(|it| scope.key(it)));
        let later = each(&steps[1..], |step| self.metric(step, &apart))?;
        let events = Events { first, start, entity, later, length };
        let (part, whole) = match () {
            _ if is_funnel => self.funnel(name, &events)?,
            _ if is_retention => self.retention(name, &events)?,
            _ => self.conversions(name, &events)?,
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
        let mut leaf = Leaf { rows: rows_of(&events.start), ..events.start.clone() };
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
        let mut before = rows_of(&events.start);
        for step in &events.later {
            let rows = later_rows(step, name)?;
            let own = |rows: &Rows| {
                let own = rows
                    .conditions
                    .iter()
                    .filter(|it| rows.asked().all(|asked| *asked != it.value));
                (
                    rows.table.clone(),
                    rows.time.clone(),
                    own.map(|it| it.value.clone()).collect::<Vec<_>>(),
                )
            };
            // Where every row of the step before is one of this step too, a row must not follow itself.
            let ((table, time, tests), earlier) = (own(&rows), own(&before));
            let is_repeat = (table, time) == (earlier.0, earlier.1)
                && tests.iter().all(|it| earlier.2.contains(it));
            before = rows.clone();
            steps.push((rows, is_repeat));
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
        let is_ripe = now.into_iter().chain(data_end).min().map(|end| {
            let limit = self.calendar.floor(end, unit).saturating_sub(unit.times(count));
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
        let part = self.distinct(events, &counted, conditions.collect(), returned);
        Ok((part, self.distinct(events, &counted, is_ripe.into_iter().collect(), words)))
    }

    fn conversions(&mut self, name: &str, events: &Events) -> Result<(Resolved, Resolved), Error> {
        let mut converted = events.later[0].clone();
        later_rows(&converted, name)?;
        for leaf in converted.formula.leaves_mut() {
            let own = std::mem::replace(&mut leaf.rows, rows_of(&events.start));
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

fn later_rows(step: &Resolved, function: &str) -> Result<Rows, Error> {
    let leaf = step.clone().only_leaf(function)?;
    if !leaf.moves.is_empty() || leaf.rows.time.is_none() {
        return Err(no_figure(format!(
            "`{function}` needs events that have a time, which {} are not.",
            step.words.text
        )));
    }
    Ok(rows_of(&leaf))
}
