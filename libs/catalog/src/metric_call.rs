//! The arguments of `query_metric`, and a query's periods in English.

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use plumbline_context::Settings;
use plumbline_proto::{Comparison, Filter, Grain, MetricQuery, Order, Period, Threshold};
use serde_json::{Map, Value};

use crate::{Arguments, Catalog};

/// Values of `relative_compare_to` that follow from the query's own period.
pub const PERIOD_BEFORE: &str = "the period before";
pub const YEAR_BEFORE: &str = "a year before";

impl Catalog {
    /// Periods are read as of `now`. The error is for the model that made the call.
    pub fn metric_query(
        &self,
        now: &ZonedDateTime,
        mut given: Arguments,
    ) -> Result<MetricQuery, String> {
        let metrics = [given.list("metrics")?, given.list("metric")?].concat();
        let (by, ascending): (Option<String>, bool) =
            (given.optional("order_by")?, given.or_default("ascending")?);
        let then_by = each(&mut given, "then_by", order)?;
        let by = by
            .filter(|by| !by.is_empty())
            .or_else(|| metrics.first().filter(|_| ascending || !then_by.is_empty()).cloned());
        let query = MetricQuery {
            metrics,
            group_by: given.list("group_by")?,
            filters: each(&mut given, "filters", filter)?,
            segments: given.list("segments")?,
            period: period(now, &self.settings, &given.or_default::<String>("period")?, "period")?,
            grain: grain(&given.or_default::<String>("grain")?)?.into(),
            order: by.map(|by| Order { by, ascending }),
            limit: given.or_default("limit")?,
            thresholds: each(&mut given, "thresholds", threshold)?,
            share: given.or_default("share")?,
            compare_to: period(
                now,
                &self.settings,
                &given.or_default::<String>("compare_to")?,
                "compare_to",
            )?,
            drivers: given.or_default("drivers")?,
            explain: match given.or_default("explain")? {
                true => plumbline_proto::Explain::Change.into(),
                false => 0,
            },
            rows_of: given.or_default("rows_of")?,
            r#where: given.or_default("where")?,
            having: given.or_default("having")?,
            then_by,
            within: given.list("within")?,
            columns: given.list("columns")?,
            fill: given.or_default("fill")?,
            ..MetricQuery::default()
        };
        given.none_left().map(|()| query)
    }

    /// The query with dates in place of its relative periods, as of `now`.
    pub fn dated(
        &self,
        now: &ZonedDateTime,
        mut query: MetricQuery,
    ) -> Result<MetricQuery, String> {
        let earlier =
            [PERIOD_BEFORE, YEAR_BEFORE].into_iter().find(|it| *it == query.relative_compare_to);
        if let Some(earlier) = earlier {
            query.relative_compare_to.clear();
            let query = self.dated(now, query)?;
            let compare_to = query.period.as_ref().and_then(|period| moved_back(period, earlier));
            let missing = || format!("`{earlier}` needs a period with a start and an end.");
            return Ok(MetricQuery { compare_to: Some(compare_to.ok_or_else(missing)?), ..query });
        }
        for (words, dates, name) in [
            (&mut query.relative_period, &mut query.period, "period"),
            (&mut query.relative_compare_to, &mut query.compare_to, "compare_to"),
        ] {
            let relative = format!("relative_{name}");
            if let Some(read) = period(now, &self.settings, &std::mem::take(words), &relative)?
                && dates.replace(read).is_some()
            {
                return Err(format!("Give `{name}` or `{relative}`, not both."));
            }
        }
        Ok(query)
    }
}

/// Whole months are compared with whole months, however long they are.
fn moved_back(period: &Period, words: &str) -> Option<Period> {
    let (start, end) =
        (period.start.parse::<DateTime>().ok()?, period.end.parse::<DateTime>().ok()?);
    let is_first = |at: DateTime| at == at.date().first_of_month().into();
    let length = match words {
        YEAR_BEFORE => jiff::Span::new().years(1),
        _ if is_first(start) && is_first(end) => end.since((jiff::Unit::Month, start)).ok()?.abs(),
        _ => end.since(start).ok()?,
    };
    let [start, end] = [start, end].map(|at| at.checked_sub(length).ok());
    let text = |at: DateTime| at.to_string().trim_end_matches("T00:00:00").to_owned();
    Some(Period { start: text(start?), end: text(end?) })
}

fn each<T>(
    given: &mut Arguments,
    name: &str,
    read: fn(&mut Arguments) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let one = |item| {
        let mut item = Arguments(item);
        let value = read(&mut item)?;
        item.none_left().map(|()| value)
    };
    let items: Vec<Map<String, Value>> = given.or_default(name)?;
    items
        .into_iter()
        .map(one)
        .collect::<Result<_, _>>()
        .map_err(|why| format!("in `{name}`, {why}"))
}

fn filter(given: &mut Arguments) -> Result<Filter, String> {
    Ok(Filter {
        typed: false,
        dimension: given.text("dimension")?,
        values: given.list("values")?,
        exclude: given.or_default("exclude")?,
    })
}

fn order(given: &mut Arguments) -> Result<Order, String> {
    Ok(Order { by: given.text("by")?, ascending: given.or_default("ascending")? })
}

fn threshold(given: &mut Arguments) -> Result<Threshold, String> {
    let comparison = match given.text("comparison")?.as_str() {
        ">" => Comparison::Greater,
        ">=" => Comparison::AtLeast,
        "<" => Comparison::Less,
        "<=" => Comparison::AtMost,
        "=" => Comparison::Equal,
        _ => return Err("`comparison` is one of > >= < <= =.".to_owned()),
    };
    Ok(Threshold {
        metric: given.text("metric")?,
        comparison: comparison.into(),
        value: given.text("value")?,
    })
}

fn grain(name: &str) -> Result<Grain, String> {
    if name.is_empty() {
        return Ok(Grain::Unspecified);
    }
    let grain = Grain::from_str_name(&format!("GRAIN_{}", name.to_uppercase()));
    grain.ok_or_else(|| "`grain` is minute, hour, day, week, month, quarter or year.".to_owned())
}

fn period(
    now: &ZonedDateTime,
    settings: &Settings,
    text: &str,
    name: &str,
) -> Result<Option<Period>, String> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    let period = plumbline_question_parser::read_period(text, now, settings);
    period.map(Some).map_err(|why| format!("`{name}`: {why}"))
}
