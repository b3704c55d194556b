//! Explains a metric's change: where it is, and when it began. It claims no cause.
//!
//! `study` runs the queries. `change` and `series` judge the metric's days, and `search` and `segments`
//! find the segment. docs/design/explanations.md has the method.

mod change;
mod search;
mod segments;
mod series;
mod study;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use plumbline_proto::{
    ChangeFinding, Column, Error, Explain, Explanation, MetricQuery, Period, Receipt, ReceiptKind,
    SegmentValue, cell, row,
};

use self::change::Change;
use self::search::Found;
use self::segments::Kind;
#[cfg(test)]
pub use self::series::Series;
use self::series::{Days, before, each_day};
use self::study::{Study, number, period, within};
use crate::database::{FactSource, attempt};
use crate::lists::distinct;
use crate::resolve::Role;
use crate::time::Span;
use crate::{Plan, Setting, invalid, no_figure};

/// The ids of an explanation's parts: the compiled breakdown, and the figures that code worked out.
pub const GROUPS: &str = "groups";
pub const FIGURES: &str = "figures";
/// A day is unusual if it is this many typical errors from its forecast.
pub const UNUSUAL: f64 = 3.75;
const LONGEST_PERIOD: usize = 732;
/// The days that are read, at least, to know the noise of a change and the range of a watch.
const HISTORY: i32 = 42;
const WATCH_HISTORY: i32 = 112;

/// Runs a query that has `explain`. `source` must give results whole. `newest` is the time of the
/// newest row of the metric's table.
pub async fn explain<'a>(
    setting: &Setting<'a>,
    query: &MetricQuery,
    now: Timestamp,
    newest: Option<Timestamp>,
    source: &'a impl FactSource,
) -> Result<Receipt, Error> {
    let timeless = MetricQuery { period: None, compare_to: None, explain: 0, ..query.clone() };
    let (query, asked) = (crate::without_aliases(timeless), query);
    let mut study =
        Study { setting: *setting, query, now, source, weighs: false, parts: Vec::new() };
    let whole = study.plan(&study.query).await?;
    let (request, is_watch) = (&whole.request, asked.explain() == Explain::Unusual);
    if request.measures.len() != 1 || request.is_grouped() || request.outputs.len() != 1 {
        return Err(invalid("`explain` takes one metric, with no groups, grain or share."));
    }
    let today = request.calendar.local(now).date();
    let periods = match is_watch {
        true => [(before(today, 8), before(today, 7)), (before(today, 1), today)],
        false => whole_days(asked, &whole, today)?,
    };
    let compared = MetricQuery {
        period: period(periods[1]),
        compare_to: period(periods[0]),
        ..study.query.clone()
    };
    let plan = study.plan(&compared).await?;
    let mut receipt = Box::pin(plan.run(source)).await?;

    let formula = &request.measures[0].formula;
    let adds_up = formula.is_made_of(&[crate::sql::Kind::Sum]) && !request.is_of_states();
    let is_mean = |leaf: &&crate::resolve::Leaf| leaf.call().is_some_and(|it| it.function == "avg");
    study.weighs = !adds_up && (formula.leaves().len() > 1 || formula.leaves().iter().any(is_mean));
    let spans = spans(periods, if is_watch { WATCH_HISTORY } else { HISTORY });
    let daily = study.daily(&Vec::new(), &spans).await?;
    let figure = |role| {
        let at = plan.request.outputs.iter().position(|it| it.role == role)?;
        number(cell(receipt.rows.first()?, at))
    };
    let totals = [Role::Previous(0), Role::Value(0)].map(figure);
    let change = Change::new(periods, spans, daily, totals.map(Option::unwrap_or_default), adds_up);
    study.weighs &= change.kind == Kind::Ratio;

    let (mut explanation, mut figures) = (Explanation::default(), Vec::new());
    let [then, later] = change.totals;
    explanation.against_premise = match asked.explain() {
        Explain::Rise => later <= then,
        Explain::Fall => later >= then,
        _ => false,
    };
    let mut is_normal = change.is_normal();
    if is_watch {
        let range = change.series().expected(periods[1].0, UNUSUAL).ok_or_else(|| {
            no_figure("A watch needs four weeks of history, and this metric has less.")
        })?;
        figures.extend(["expected_low", "expected", "expected_high"].into_iter().zip(range));
        is_normal = (range[0]..=range[2]).contains(&later) || totals[1].is_none();
    } else if change.kind == Kind::Total && (change.scale() - 1.0).abs() > 0.001 {
        figures.push(("expected", then * change.scale()));
    }
    let gap = change.first_gap().filter(|day| !is_watch || *day >= periods[1].0);
    let missing = match gap {
        None if !is_normal && later < then => {
            study.unfinished_day(&whole, periods[1], newest).await?
        }
        gap => gap,
    };
    explanation.unusual = is_watch && (!is_normal || missing.is_some());
    if let Some(day) = missing {
        explanation.set_finding(ChangeFinding::MissingData);
        explanation.began = day.to_string();
    } else if totals.contains(&None) && !is_watch
        || change.daily.range(periods[0].0..periods[0].1).next().is_none() && !is_normal
    {
        explanation.set_finding(ChangeFinding::MissingData);
    } else if is_normal {
        explanation.set_finding(ChangeFinding::Normal);
    } else {
        let table = setting.table(&request.rows.table)?;
        let found = Box::pin(study.search(table, &change, &mut explanation)).await?;
        figures.extend(figures_of(&change, &found));
        explanation.set_finding(found.finding);
        let groups =
            Box::pin(study.breakdown(&compared, &found, &change, &mut explanation)).await?;
        receipt.parts.extend(groups);
    }
    receipt.parts.extend((!figures.is_empty()).then(|| worked_out(&figures)));
    receipt.parts.append(&mut study.parts);
    Ok(finished(receipt, explanation, asked.explain))
}

/// Both periods as whole days. If the later one is still running, each is cut to the days that are over.
fn whole_days(query: &MetricQuery, plan: &Plan, today: Date) -> Result<[Days; 2], Error> {
    let days = |period: &Option<Period>| -> Result<Days, Error> {
        let span = Span::parse(period.as_ref(), &plan.request.calendar.zone.rules)?;
        let ends = span.start.zip(span.end).filter(|_| span.is_whole_days());
        let days = ends.map(|(start, end)| (start.date(), end.date()));
        days.filter(|days| each_day(*days).nth(LONGEST_PERIOD).is_none()).ok_or_else(|| {
            invalid("`explain` needs `period` and `compare_to`: whole days, and at most two years each.")
        })
    };
    let (mut then, mut now) = (days(&query.compare_to)?, days(&query.period)?);
    if now.1 > today {
        now.1 = today;
        then.1 = then.1.min(before(then.0, -(each_day(now).count() as i32)));
    }
    match now.0 < now.1 && then.1 <= now.0 {
        true => Ok([then, now]),
        false => Err(no_figure(
            "A change can be explained only from an earlier period to a later one that has a whole day.",
        )),
    }
}

/// The days to read: both periods, and enough before the later one's end to know the noise.
fn spans([then, now]: [Days; 2], history: i32) -> Vec<Days> {
    let later = (now.0.min(before(now.1, history)), now.1);
    if then.1 < later.0 { vec![then, later] } else { vec![(then.0.min(later.0), later.1)] }
}

fn figures_of(change: &Change, found: &Found) -> Vec<(&'static str, f64)> {
    let part = change.part(&found.daily, found.finding).filter(|_| !found.segment.is_empty());
    let mut figures = Vec::from_iter(part.map(|part| ("part_of_change", part)));
    if part.is_some() && change.kind == Kind::Ratio {
        let [mix, inside, outside] = change.effects(&found.daily);
        let [then, now] = change.cell(&found.daily).shares(&change.cell(&change.daily));
        figures.extend([("mix_effect", mix), ("rate_effect", inside + outside)]);
        figures.extend([("share_before", then), ("share_after", now)]);
    }
    figures
}

fn worked_out(figures: &[(&str, f64)]) -> Receipt {
    let column = |name: &str| Column { name: name.to_owned(), r#type: "Float64".to_owned() };
    Receipt {
        id: FIGURES.to_owned(),
        kind: ReceiptKind::Report.into(),
        columns: figures.iter().map(|it| column(it.0)).collect(),
        rows: vec![row(figures.iter().map(|it| Some(it.1.to_string())))],
        ..Receipt::default()
    }
}

/// The receipt rests on all that its parts do, so that rights, drafts and recalls follow them.
fn finished(mut receipt: Receipt, explanation: Explanation, explain: i32) -> Receipt {
    let (parts, compiled) = (&receipt.parts, receipt.compiled.get_or_insert_default());
    for part in parts.iter().flat_map(|it| &it.compiled) {
        compiled.draft |= part.draft;
        compiled.subsets = distinct([compiled.subsets.clone(), part.subsets.clone()].concat());
    }
    compiled.query.get_or_insert_default().explain = explain;
    let tables = receipt.tables.iter().chain(parts.iter().flat_map(|it| &it.tables));
    Receipt { tables: distinct(tables.cloned()), explanation: Some(explanation), ..receipt }
}

impl<S: FactSource> Study<'_, S> {
    /// The day on which the rows stop, if there were rows later on that day a week before.
    async fn unfinished_day(
        &self,
        whole: &Plan<'_>,
        (start, end): Days,
        newest: Option<Timestamp>,
    ) -> Result<Option<Date>, Error> {
        let Some(newest) = newest.map(|at| whole.request.calendar.local(at).datetime()) else {
            return Ok(None);
        };
        let from = newest.saturating_add(SignedDuration::from_hours(2 - 7 * 24));
        let until = before(newest.date(), 6);
        if !(start..end).contains(&newest.date()) || from.date() >= until {
            return Ok(None);
        }
        let period =
            Period { start: from.strftime("%FT%H:00:00").to_string(), end: until.to_string() };
        let query = MetricQuery { period: Some(period), ..self.query.clone() };
        let run = async { Box::pin(self.plan(&query).await?.run(self.source)).await };
        let had_rows =
            attempt(run.await)?.is_ok_and(|it| it.compiled.is_some_and(|it| !it.no_data));
        Ok(had_rows.then(|| newest.date()))
    }

    /// The compiled comparison that shows the segment among the other values of its last dimension.
    async fn breakdown(
        &self,
        compared: &MetricQuery,
        found: &Found,
        change: &Change,
        explanation: &mut Explanation,
    ) -> Result<Option<Receipt>, Error> {
        let (last, outer) = found.segment.split_last().unzip();
        let Some(dimension) = last.map(|it| &it.0).or(found.dimension.as_ref()) else {
            return Ok(None);
        };
        let query = MetricQuery {
            group_by: vec![dimension.clone()],
            drivers: change.kind == Kind::Total,
            ..within(compared, outer.unwrap_or_default())
        };
        let plan = self.plan(&query).await?;
        let groups = Box::pin(plan.run(self.source)).await?;
        if let Some((_, value)) = last {
            let key = plan.request.groups().next().map_or(0, |(at, _)| at);
            let place = groups.rows.iter().position(|row| cell(row, key) == value.as_deref());
            let changed = || no_figure("The data changed while it was searched. Ask again.");
            explanation.row = place.ok_or_else(changed)? as u32;
        }
        let value = |(dimension, value)| SegmentValue { dimension, value };
        explanation.segment = found.segment.iter().cloned().map(value).collect();
        Ok(Some(Receipt { id: GROUPS.to_owned(), parts: Vec::new(), ..groups }))
    }
}
