//! The metric query that has a statement's own conditions, period and groupings.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_proto::{Grain, MetricQuery};
use plumbline_sql::outline::expr;
use plumbline_sql_lexer::{columns, identifier};

use super::FIGURE;
use super::claims::{Claim, is_plain};
use crate::checks::Case;
use crate::checks::period::Matched;
use crate::checks::windows::{self, timed};
use crate::statement::syntax::{self, Argument, aggregate_calls};
use crate::statement::{Condition, Expression, Field, Reach};
use crate::wording::Words;

/// By table: the joins that lead to it from the metric's table, each followed by a dot.
type Paths<'a> = BTreeMap<&'a str, String>;

/// `None` if the statement does something that a metric query can't repeat.
pub fn of<'a>(case: &'a Case<'a>, claim: &Claim<'a>, matched: &[Matched]) -> Option<MetricQuery> {
    let (statement, select) = (&case.statement, claim.select);
    let reach = statement.reach(select);
    let is_simple = !reach.is_partial
        && !reach.selects[1..].iter().any(|it| syntax::picks_rows(it))
        && reach.selects.iter().all(|it| it.array_joins.is_empty());
    let paths = paths(case, claim, &reach).filter(|_| is_simple)?;
    let mut conditions = reach.conditions.clone();
    conditions.retain(|it| it.aggregate.is_none() && !it.is_having);
    conditions.extend(own_conditions(case, claim)?);

    let (mut query, mut metric, mut tests) = (MetricQuery::default(), claim.id(), Vec::new());
    let own_time = claim.metric.time.as_ref().or(claim.table.time.as_ref());
    match &windows::of(statement, select, &conditions)[..] {
        [] => {}
        [window] if window.table != claim.table.table => return None,
        [_] if claim.table.snapshot.is_some()
            && case.wording.periods.is_empty()
            && is_plain(case) => {}
        [window] => {
            let same = |it: &&Matched| {
                (&it.window.table, &it.window.condition) == (&window.table, &window.condition)
            };
            query.period = Some(matched.iter().find(same)?.period.clone());
            // "Orders delivered in May" are dated by their delivery.
            let is_asked = Words::of_name(&window.time)
                .plain
                .first()
                .is_some_and(|it| case.wording.conversation.mentions(it));
            let is_chosen = is_asked || (claim.metric.time.is_none() && !is_plain(case));
            if own_time != Some(&window.time) && is_chosen {
                metric = format!("dated_by({metric}, {})", window.time);
            }
        }
        _ => return None,
    }
    for condition in conditions.iter().filter(|it| timed(statement, it).is_none()) {
        let expression =
            condition.expression.as_ref().filter(|it| !it.has_subquery && !it.is_picked)?;
        let fields = expression.fields();
        let is_marker = |field: &&Field| statement.known(field).is_marker(&field.name);
        let is_key =
            expression.of_one_scan().is_none() && expr::split(condition.tokens, &["="]).len() == 2;
        // In a question whose every word is known, a value that it doesn't have wasn't asked for.
        let is_unasked =
            claim.is_named && is_plain(case) && !syntax::texts(condition.tokens).is_empty();
        if !(fields.iter().all(is_marker) || is_key || is_unasked) {
            tests.push(format!("({})", name(case, expression, &paths)));
        }
    }
    for group in select.groups() {
        let expression = statement.expand_item(select, &group).filter(|it| !it.is_picked)?;
        let fields = expression.fields();
        if !fields.iter().any(|field| statement.known(field).is_time(&field.name)) {
            query.group_by.push(name(case, &expression, &paths));
            continue;
        }
        let is_own = |it: &&Field| {
            it.table == claim.table.table
                && own_time.is_some_and(|sql| columns(sql) == [it.name.as_str()])
        };
        (fields.iter().all(is_own) && query.grain() == Grain::Unspecified).then_some(())?;
        let is_calendars = |grain: &Grain| {
            case.asked.context.settings.fiscal_year_start == 1
                || !matches!(grain, Grain::Year | Grain::Quarter)
        };
        query.set_grain(windows::grain(&expression.sql()).filter(is_calendars)?);
    }
    let has_subtotals = syntax::clause(select, "GROUP")
        .is_some_and(|it| it.iter().any(|it| it.is_any(&["ROLLUP", "CUBE", "TOTALS", "SETS"])));
    (!has_subtotals).then(|| MetricQuery {
        metrics: vec![format!("{metric} as {FIGURE}")],
        r#where: tests.join(" and "),
        ..query
    })
}

/// The conditions that all of the figure's aggregates have.
fn own_conditions<'a>(case: &'a Case<'a>, claim: &Claim<'a>) -> Option<Vec<Condition<'a>>> {
    let (statement, calls) = (&case.statement, aggregate_calls(claim.item.expr));
    let mut each = Vec::new();
    for call in &calls {
        let argument = Argument::of(call);
        // The test in `avg(status = 'failed')` is what a rate measures, and no filter.
        let is_rate = claim.metric.expr.is_none() && call.name.starts_with("avg");
        let tests = if is_rate { Vec::from_iter(argument.filter) } else { argument.conditions() };
        let skips_nulls = call.name == "count"
            && call.adds_up()
            && argument.values.iter().any(|value| {
                let fields = statement.expand(claim.select, value);
                let mut fields = fields.iter().flat_map(|it| it.fields());
                fields.any(|it| {
                    statement
                        .known(it)
                        .column(&it.name)
                        .is_some_and(|it| it.r#type.contains("Nullable"))
                })
            });
        if skips_nulls || (!is_rate && tests.len() < argument.tests.len()) {
            return None;
        }
        each.push(Vec::from_iter(
            tests.into_iter().flat_map(|it| statement.conditions(claim.select, it)),
        ));
    }
    let mut common = each.pop()?;
    let text = |condition: &Condition| statement.text(condition.tokens);
    common.retain(|own| each.iter().all(|other| other.iter().any(|it| text(it) == text(own))));
    Some(common)
}

/// `None` unless every other table is read once, and joined as the context declares.
fn paths<'a>(case: &'a Case<'a>, claim: &Claim<'a>, reach: &Reach<'_, 'a>) -> Option<Paths<'a>> {
    let links = reach.conditions.iter().filter_map(|it| it.expression.as_ref());
    let links = links.filter(|it| it.of_one_scan().is_none()).flat_map(|it| it.fields());
    let using = reach.selects.iter().flat_map(|it| &it.sources).flat_map(|it| &it.using);
    let keys: BTreeSet<&String> = links.map(|field| &field.name).chain(using).collect();
    let mut paths = Paths::from([(claim.table.table.as_str(), String::new())]);
    for _ in &reach.tables {
        for (table, path) in paths.clone() {
            for join in &case.statement.tables[table].file.joins {
                let mut used = join
                    .on
                    .iter()
                    .flat_map(|(own, other)| [columns(own), columns(other)])
                    .flatten();
                if reach.tables.contains(&join.table.as_str()) && used.all(|it| keys.contains(&it))
                {
                    paths.entry(&join.table).or_insert_with(|| format!("{path}{}.", join.role()));
                }
            }
        }
    }
    (paths.len() == reach.tables.len()).then_some(paths)
}

/// An expression in the terms of a metric query.
fn name(case: &Case, expression: &Expression, paths: &Paths) -> String {
    let path = |field: &Field| paths.get(field.table.as_str()).map_or("", String::as_str);
    let mut sql =
        expression.written(&|field| format!("{}{}", path(field), identifier(&field.name)));
    // An expression that the query language lacks may be a dimension's.
    if let Some(field) = expression.of_one_scan().filter(|field| path(field).is_empty()) {
        for dimension in &case.statement.known(field).file.dimensions {
            if let Some(expr) = dimension.expr.as_ref().filter(|it| it.contains(['(', '['])) {
                sql = sql.replace(expr, &dimension.name);
            }
        }
    }
    // It is usually there to take the padding off a FixedString, which the planner does anyway.
    sql.replace("toString(", "(")
}
