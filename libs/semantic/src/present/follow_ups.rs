//! Questions to offer next. Each stands alone, and is plain enough to need no model.

use plumbline_context::Context;
use plumbline_proto::{MetricQuery, Receipt};

use crate::resolve::{Op, Request, Value};
use crate::time::Span;

/// A question to offer.
#[derive(Clone, Debug, PartialEq)]
pub enum FollowUp {
    Whole(String),
    /// The answer has conditions, which only the question parser can put into words that it reads.
    /// `words` are a follow-up of `after`, which has those conditions.
    Filtered {
        after: Box<MetricQuery>,
        words: String,
    },
}

/// Up to three: the metric by another dimension, over time, and another metric of its table.
pub fn follow_ups(context: &Context, receipt: &Receipt) -> Vec<FollowUp> {
    let Some(request) = super::request_of(context, receipt) else { return Vec::new() };
    let table = &request.tables[0];
    let is_declared =
        |it: &&crate::resolve::Measure| it.given == format!("{}.{}", table.table, it.metric.name);
    let Some(measure) = request.measures.first().filter(is_declared) else { return Vec::new() };
    let no_data = receipt.compiled.as_ref().is_some_and(|compiled| compiled.no_data);
    let period =
        Some(request.period).filter(|span| span.is_whole_days() && !no_data).unwrap_or_default();
    let when = match request.period.is_all_time() {
        true => String::new(),
        false => format!(" {}", request.calendar.words(period)),
    };
    let metric = spoken(&measure.metric.name);

    let is_used = |name: &String| {
        let fixes =
            |value: &Value| match (&value.op, value.arguments.first().and_then(Value::field)) {
                (Op::Among(it), Some(field)) => {
                    field.dimension.name == *name && !it.exclude && it.values.len() == 1
                }
                _ => false,
            };
        request.query.group_by.contains(name) || request.rows.asked().any(fixes)
    };
    let dimension = table.dimensions.iter().find(|d| !d.identifier && !is_used(&d.name));
    let other = table.metrics.iter().find(|other| {
        !other.draft
            && request.measures.iter().all(|measure| measure.metric.name != other.name)
            && (table.time.is_some() || period.is_all_time())
    });
    let groupings = [dimension.map(|it| spoken(&it.name)), grain(&request, period).map(spoken)];
    let groupings = groupings.into_iter().flatten().map(|name| format!("by {name}"));
    let other = other.map(|other| spoken(&other.name));
    if request.rows.asked().next().is_none() {
        let topics = groupings.map(|by| format!("{metric} {by}")).chain(other);
        return topics.map(|topic| FollowUp::Whole(format!("Show {topic}{when}"))).collect();
    }
    let MetricQuery { filters, segments, r#where, .. } = request.query.clone();
    let metrics = vec![measure.given.clone()];
    let after = MetricQuery { metrics, filters, segments, r#where, ..MetricQuery::default() };
    let topics = groupings.chain(other.map(|other| format!("what about {other}")));
    let filtered = |topic| FollowUp::Filtered {
        after: Box::new(after.clone()),
        words: format!("{topic}{when}"),
    };
    topics.map(filtered).collect()
}

fn spoken(name: &str) -> String {
    name.replace('_', " ")
}

fn grain(request: &Request, period: Span) -> Option<&'static str> {
    if request.grain().is_some() || request.rows.time.is_none() {
        return None;
    }
    match period.start.zip(period.end).map(|(start, end)| end.duration_since(start).as_hours() / 24)
    {
        Some(..=1) => None,
        Some(..=45) => Some("day"),
        _ => Some("month"),
    }
}
