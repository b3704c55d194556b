//! A table's metrics and checks.

use std::collections::{BTreeMap, BTreeSet};

use super::{exists, unique};
use crate::report::{Place, Report};
use crate::{Check, Context, Domain, Metric, Table};
use plumbline_sql_lexer::tokens;

const ESTIMATES: [&str; 5] = ["uniq", "uniqIf", "uniqCombined", "uniqCombined64", "uniqHLL12"];

pub fn check(context: &Context, domain: &Domain, table: &Table, report: &mut Report) {
    let file = Place::of(&table.file);
    let metrics = file.each("metrics", &table.metrics);
    unique("metric", &metrics, |metric| &metric.name, report);
    let parts: BTreeMap<_, _> = table.metrics.iter().map(|m| (&m.name, m.operands())).collect();
    for (place, metric) in metrics {
        definition(&place, metric, report);
        let key = if metric.ratio.is_some() { "ratio" } else { "derived" };
        let is_elsewhere = |part: &String| {
            context.tables_of(domain).any(|other| {
                let own = part.strip_prefix(&other.table).and_then(|it| it.strip_prefix('.'));
                other.metric(own.unwrap_or(part)).is_some()
            })
        };
        for part in parts[&metric.name].iter().filter(|part| !is_elsewhere(part)) {
            exists(&place.key(key), "metric", part, parts.keys().copied(), report);
        }
        if is_built_from_itself(&metric.name, &parts) {
            let message = format!("`{}` is built from itself.", metric.name);
            report.error(&place.key(key), message, "Define one of its parts with `expr`.");
        }
        for name in &metric.per {
            exists(
                &place.key("per"),
                "dimension",
                name,
                table.dimensions.iter().map(|d| &d.name),
                report,
            );
        }
    }
    for (place, check) in file.each("checks", &table.checks) {
        declared_check(&place, check, report);
        if let Some(name) = &check.metric {
            exists(
                &place.key("metric"),
                "metric of this table",
                name,
                parts.keys().copied(),
                report,
            );
        }
    }
}

fn is_built_from_itself(name: &String, parts: &BTreeMap<&String, Vec<String>>) -> bool {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![name]);
    while let Some(next) = pending.pop() {
        pending.extend(parts.get(next).into_iter().flatten().filter(|part| seen.insert(*part)));
    }
    seen.contains(name)
}

fn definition(place: &Place, metric: &Metric, report: &mut Report) {
    let name = &metric.name;
    if name.contains(['.', '`', '\\']) {
        let message = format!("`{name}` can't name a metric.");
        report.error(
            &place.key("name"),
            message,
            "Use letters, digits and `_`, and put the rest in `label`.",
        );
    }
    let ways = [
        metric.expr.is_some(),
        metric.ratio.is_some(),
        metric.derived.is_some(),
        metric.formula.is_some(),
    ];
    if ways.iter().filter(|given| **given).count() != 1 {
        let message = format!("`{name}` needs one definition.");
        report.error(
            place,
            message,
            "Give exactly one of `expr`, `ratio`, `derived` and `formula`.",
        );
    }
    if metric.derived.is_some() && metric.operands().is_empty() {
        let message = format!("`{name}` is derived from no metric.");
        report.error(&place.key("derived"), message, "Name other metrics, or use `expr`.");
    }
    let Some(expr) = &metric.expr else { return };
    let tokens = tokens(expr);
    let mut calls = tokens
        .windows(2)
        .filter(|pair| pair[1].is("("))
        .filter_map(|pair| pair[0].name())
        .peekable();
    if calls.peek().is_none() && !tokens.is_empty() {
        let fix = "Write one such as `sum(total)`, or use `derived` for arithmetic over metrics.";
        report.error(&place.key("expr"), format!("`{name}` has no aggregate."), fix);
    } else if let Some(function) = calls.find(|function| ESTIMATES.contains(function)) {
        let message = format!("`{function}` only estimates.");
        report.warn(&place.key("expr"), message, "Use `uniqExact`, or say so in a caveat.");
    }
}

fn declared_check(place: &Place, check: &Check, report: &mut Report) {
    let has_bounds = check.min.is_some() || check.max.is_some();
    let subjects = (&check.not_null, &check.column, &check.metric, &check.reconciles_with);
    let is_whole = match subjects {
        (None, None, Some(_), Some(_)) => !has_bounds,
        _ if check.tolerance.is_some() => false,
        (Some(_), None, None, None) => !has_bounds,
        (None, Some(_), None, None) | (None, None, Some(_), None) => has_bounds,
        _ => false,
    };
    if !is_whole {
        let fix = "Give `not_null`; or `column` or `metric` with `min` or `max`; or `metric` with `reconciles_with`.";
        report.error(place, "These keys make no check.", fix);
    }
    let is_finite = [check.min, check.max, check.tolerance].iter().flatten().all(|n| n.is_finite());
    let is_reversed = check.min.zip(check.max).is_some_and(|(min, max)| min > max);
    if !is_finite || is_reversed || check.tolerance.is_some_and(|tolerance| tolerance < 0.0) {
        let fix = "Use finite numbers, with `min` at most `max` and `tolerance` at least 0.";
        report.error(place, "Nothing can be within these bounds.", fix);
    }
}
