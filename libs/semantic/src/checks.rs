//! What to run to see that a table's file fits its data.

use plumbline_context::{Check, Join, Source as Database, Status, Table};
use plumbline_proto::{Error, Grain, MetricQuery, Order};

use crate::basis::SERIES;
use crate::compile::plan_any;
use crate::lookups::{Columns, Inputs, Lookups};
use crate::resolve::Request;
use crate::sql::{self, Select, aliased, name, nested, operand, tidy};
use crate::table::{Reading, Resolution, Source, join_rows, key_names};
use crate::{Facts, Setting, invalid, write};

#[derive(Clone, Debug)]
pub struct CheckPlan {
    pub description: String,
    pub about: About,
    pub kind: CheckKind,
}

/// What a check tries. A join or a declared check is given by its place in the file's list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum About {
    Metric(String),
    Rows,
    /// A dimension or a segment.
    Slice,
    Grain,
    Join(usize),
    Declared(usize),
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there are few, and callers match on them")]
pub enum CheckKind {
    /// Passes if it runs.
    Metric(MetricQuery),
    /// Returns one row: `ok`, which is 1 or 0, and `detail`. An error if it can't be written.
    Sql(Result<String, Error>),
}

/// Every metric with the dimensions, every dimension and segment, the keys, and the declared checks.
/// A PostgreSQL or deprecated table has none.
pub fn check_sql(setting: &Setting, table: &str, facts: &Facts) -> Result<Vec<CheckPlan>, Error> {
    let is_exempt = |t: &Table| t.source == Database::Postgres || t.status == Status::Deprecated;
    if setting.context.table(table).is_some_and(|(_, table)| is_exempt(table)) {
        return Ok(Vec::new());
    }
    let table = setting.table(table)?;
    let checker =
        Checker { setting, table, facts, source: Source::new(setting.context, table, facts) };
    let mut statements = Vec::from_iter(checker.grain().map(|it| (About::Grain, it)));
    for (index, join) in table.joins.iter().enumerate() {
        if setting
            .table(&join.table)
            .is_ok_and(|other| other.validity.is_none() && other.partitioned_by.is_empty())
        {
            statements.push((About::Join(index), checker.join(join)));
        }
    }
    for (index, check) in table.checks.iter().enumerate() {
        statements.push((About::Declared(index), checker.declared(check)));
    }
    let check = |about, description, kind| CheckPlan { description, about, kind };
    let queries = queries(setting, table, &checker.source).into_iter();
    let queries = queries.map(|(about, text, query)| check(about, text, CheckKind::Metric(query)));
    let statements = statements.into_iter();
    let statements = statements.map(|(about, (text, sql))| check(about, text, CheckKind::Sql(sql)));
    Ok(queries.chain(statements).collect())
}

fn queries(setting: &Setting, table: &Table, source: &Source) -> Vec<(About, String, MetricQuery)> {
    let plain = table.dimensions.iter().filter(|dimension| {
        !dimension.identifier && sql::Unnested::of(&sql::dimension_sql(dimension)).is_none()
    });
    let group_by: Vec<_> = plain.map(|dimension| dimension.name.clone()).collect();
    let mut queries = Vec::new();
    for metric in &table.metrics {
        let is_timed = table.time.is_some() || metric.time.is_some();
        let timing =
            metric.time.as_ref().or(table.time.as_ref()).and_then(|it| source.timing(it).ok());
        let is_weekly = timing.is_some_and(|it| matches!(it.resolution, Some(Resolution::Week(_))));
        let query = |grain: Grain, group_by: &[String]| MetricQuery {
            metrics: vec![format!("{}.{}", table.table, metric.name)],
            group_by: group_by.to_vec(),
            grain: grain.into(),
            limit: 1,
            ..MetricQuery::default()
        };
        // A metric over several tables or times makes no sense in every query, so those are not tried.
        let is_plain = metric.expr.is_some();
        let fits = |query: &MetricQuery| {
            is_plain || plan_any(setting, query).is_ok_and(|plan| !plan.compiled.ad_hoc)
        };
        let grains = is_weekly.then_some(Grain::Week).into_iter().chain(SERIES);
        let series = grains.filter(|_| is_timed || !is_plain).map(|it| query(it, &[])).find(fits);
        // Where nothing fits, running it alone says why.
        let alone = Some(query(Grain::Unspecified, &[])).filter(|it| series.is_none() || fits(it));
        let mut add = |how: &str, query: Option<MetricQuery>| {
            let description = format!("metric {} runs{how}", metric.name);
            queries.extend(query.map(|it| (About::Metric(metric.name.clone()), description, it)));
        };
        add("", alone);
        add(" over time", series);
        for dimensions in group_by.chunks(10) {
            let grouped = Some(query(Grain::Unspecified, dimensions)).filter(fits);
            add(&format!(" by {}", dimensions.join(", ")), grouped);
        }
    }
    let one_row = MetricQuery { rows_of: table.table.clone(), limit: 1, ..MetricQuery::default() };
    queries.push((About::Rows, "its rows can be listed".to_owned(), one_row.clone()));
    for dimension in &table.dimensions {
        let order = Some(Order { by: dimension.name.clone(), ascending: true });
        queries.push((
            About::Slice,
            format!("dimension {} runs", dimension.name),
            MetricQuery { order, ..one_row.clone() },
        ));
    }
    for segment in &table.segments {
        let segments = vec![segment.name.clone()];
        queries.push((
            About::Slice,
            format!("segment {} runs", segment.name),
            MetricQuery { segments, ..one_row.clone() },
        ));
    }
    queries
}

/// A description and its statement.
type Described = (String, Result<String, Error>);

struct Checker<'a> {
    setting: &'a Setting<'a>,
    table: &'a Table,
    facts: &'a Facts,
    source: Source,
}

impl Checker<'_> {
    fn rows(&self, select: Select, what: &str) -> Result<String, Error> {
        Ok(none_of(&self.source.read(select, Reading::Exact)?.text, what))
    }

    fn grain(&self) -> Option<Described> {
        let keys: Vec<_> = self.table.grain.iter().map(|column| tidy(column)).collect();
        let description = format!("one row for each {}", keys.join(", "));
        (!keys.is_empty()).then(|| (description, self.rows(repeated(keys), "repeated keys")))
    }

    fn join(&self, join: &Join) -> Described {
        let rows = join_rows(&self.source, join, repeated(key_names(join)), Reading::Exact);
        let sql = rows.map(|rows| none_of(&rows.text, "repeated keys"));
        (format!("join {} finds at most one row", join.name), sql)
    }

    fn declared(&self, check: &Check) -> Described {
        let breaking = |condition: String| Select {
            conditions: vec![condition],
            ..Select::of(["1".to_owned()])
        };
        match (&check.not_null, &check.column, &check.metric, &check.reconciles_with) {
            (Some(column), ..) => {
                let rows = breaking(format!("{} IS NULL", operand(column)));
                (format!("{column} is never NULL"), self.rows(rows, "rows with NULL"))
            }
            (_, Some(column), ..) => {
                let rows = breaking(outside(&format!("toFloat64({})", tidy(column)), check));
                (format!("{column} is {}", bounds(check)), self.rows(rows, "rows out of bounds"))
            }
            (_, _, Some(metric), None) => {
                let ok = format!("count(_value) > 0 AND countIf({}) = 0", outside("_value", check));
                let detail = "concat('found ', arrayStringConcat(arrayDistinct([toString(minOrNull(_value)), toString(maxOrNull(_value))]), ' to '))";
                let values = self.values(&format!("{}.{metric}", self.table.table));
                (
                    format!("{metric} is {}", bounds(check)),
                    values.map(|it| verdict(&ok, detail, nested(it))),
                )
            }
            (_, _, Some(metric), Some(other)) => (
                format!("{metric} reconciles with {other}"),
                self.reconciliation(metric, other, check),
            ),
            _ => (
                "a check".to_owned(),
                Err(invalid("A check needs `not_null`, `column` or `metric`.")),
            ),
        }
    }

    /// A metric's all-time value as `_value`, in a row for each value of its `per`.
    fn values(&self, metric: &str) -> Result<Select, Error> {
        let query = MetricQuery { metrics: vec![metric.to_owned()], ..MetricQuery::default() };
        let lookups = Lookups::offline(self.facts.clone(), Columns::OfFacts);
        let inputs = Inputs { setting: *self.setting, lookups: &lookups };
        let request = Request::new(inputs, &query, None)?;
        let column = request.outputs.last().map(|output| name(&output.name)).unwrap_or_default();
        let from = nested(write::statement(inputs, &request)?.text);
        Ok(Select { from, ..Select::of([aliased(&format!("toFloat64({column})"), "_value")]) })
    }

    fn reconciliation(&self, metric: &str, other: &str, check: &Check) -> Result<String, Error> {
        let total = |metric: &str, alias: &str| {
            let sum = Select {
                from: nested(self.values(metric)?),
                ..Select::of(["sum(_value)".to_owned()])
            };
            Ok::<_, Error>(aliased(&nested(sum), alias))
        };
        let totals =
            [total(&format!("{}.{metric}", self.table.table), "here")?, total(other, "there")?];
        // Sums of floats differ in their last digits with the order of adding.
        let tolerance = check.tolerance.unwrap_or(0.0).max(1e-12);
        let ok = format!("abs(here - there) <= {tolerance:e} * greatest(abs(here), abs(there))");
        let detail = "concat(toString(here), ' against ', toString(there))";
        Ok(verdict(&ok, detail, nested(Select::of(totals))))
    }
}

fn repeated(keys: Vec<String>) -> Select {
    Select {
        group_by: keys,
        having: vec!["count() > 1".to_owned()],
        ..Select::of(["1".to_owned()])
    }
}

fn none_of(rows: &str, what: &str) -> String {
    verdict("count() = 0", &format!("concat('{what}: ', toString(count()))"), nested(rows))
}

fn verdict(ok: &str, detail: &str, from: String) -> String {
    let columns =
        [format!("ifNull({ok}, 0) AS ok"), format!("ifNull({detail}, 'no value') AS detail")];
    Select { from, ..Select::of(columns) }.to_string()
}

fn outside(value: &str, check: &Check) -> String {
    let tests = [
        check.min.map(|min| format!("{value} < {min:?}")),
        check.max.map(|max| format!("{value} > {max:?}")),
    ];
    format!("({})", tests.into_iter().flatten().collect::<Vec<_>>().join(" OR "))
}

fn bounds(check: &Check) -> String {
    let words = [
        check.min.map(|min| format!("at least {min}")),
        check.max.map(|max| format!("at most {max}")),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" and ")
}
