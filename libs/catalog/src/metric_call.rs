//! The arguments of `query_metric`.

use jiff::ZonedDateTime;
use plumbline_context::Settings;
use plumbline_proto::{Comparison, Filter, Grain, MetricQuery, Order, Period, Threshold};
use serde_json::{Map, Value};

use crate::{Arguments, Catalog};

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
        let by = by
            .filter(|by| !by.is_empty())
            .or_else(|| metrics.first().filter(|_| ascending).cloned());
        let query = MetricQuery {
            metrics,
            group_by: given.list("group_by")?,
            filters: each(&mut given, "filters", filter)?,
            segments: given.list("segments")?,
            period: period(now, &self.settings, &mut given, "period")?,
            grain: grain(&given.or_default::<String>("grain")?)?.into(),
            order: by.map(|by| Order { by, ascending }),
            limit: given.or_default("limit")?,
            thresholds: each(&mut given, "thresholds", threshold)?,
            share: given.or_default("share")?,
            compare_to: period(now, &self.settings, &mut given, "compare_to")?,
            drivers: given.or_default("drivers")?,
            rows_of: given.or_default("rows_of")?,
            ..MetricQuery::default()
        };
        given.none_left().map(|()| query)
    }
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
    given: &mut Arguments,
    name: &str,
) -> Result<Option<Period>, String> {
    let text: String = given.or_default(name)?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    let period = plumbline_question_parser::read_period(&text, now, settings);
    period.map(Some).map_err(|why| format!("`{name}`: {why}"))
}
