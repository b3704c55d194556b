//! Reads the fields of a `MetricQuery`, and puts its [`Request`] together.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::DateTime;
use plumbline_context::{Metric, Table, Unit};
use plumbline_proto::{Comparison, Error, Grain, MetricQuery, Threshold};

use super::display::{Companion, companions};
use super::formula::{Origin, Rows};
use super::metrics::Resolved;
use super::names;
use super::ranking::Among;
use super::related::NEW_OR_RETURNING;
use super::request::{Key, Measure, Request, Shape, Test};
use super::resolver::{self, Resolver, Scope};
use super::selection::Selection;
use super::value::{Op, Value, fold_alike};
use crate::lists::{distinct, each};
use crate::lookups::Inputs;
use crate::syntax::{Expr, METRIC_TIME, parse, parse_named};
use crate::time::{Calendar, Span};
use crate::{Setting, invalid};

const MOST_NAMES: usize = 50;
const MOST_BYTES: usize = 50_000;
const MOST_NAME_CHARS: usize = 60;

/// An expression that names a column of the result.
#[derive(Clone)]
pub struct Given {
    pub text: String,
    pub expr: Expr,
    pub alias: Option<String>,
}

impl Given {
    /// A declared name is taken as it is, whatever characters it has.
    pub fn new(setting: &Setting, text: &str) -> Result<Self, Error> {
        let has = |table: &Table| {
            let name = names::local(table, text);
            let is_declared = table.metric(name).is_some() || table.dimension(name).is_some();
            let prefix = (name.len() < text.len()).then(|| table.table.clone());
            is_declared.then(|| prefix.into_iter().chain([name.to_owned()]).collect())
        };
        let (expr, alias) = match setting.tables().find_map(has) {
            Some(parts) => (Expr::Name(parts), None),
            None => parse_named(text)?,
        };
        Ok(Self { text: text.to_owned(), expr, alias })
    }
}

/// What only the resolved metrics can tell, and their groupings need.
#[derive(Clone, PartialEq)]
struct Implied {
    per: Vec<String>,
    companions: Vec<Companion>,
    default_grain: Unit,
    grain: Option<Unit>,
    period: Span,
}

impl Request {
    pub fn new(inputs: Inputs, query: &MetricQuery, now: Option<Timestamp>) -> Result<Self, Error> {
        check_size(query)?;
        check_shape(query)?;
        let calendar = Calendar::new(&inputs.setting, now)?;
        let period = Span::parse(query.period.as_ref(), &calendar.zone.rules)?;
        let mut implied = Implied {
            per: Vec::new(),
            companions: Vec::new(),
            default_grain: Unit::Day,
            grain: grain_of(query),
            period,
        };
        let mut request = Self::resolve(inputs, query, &calendar, &implied)?;
        // The default grain can change the finest one, and that the period.
        for _ in 0..2 {
            let mut found = request.implied(&inputs.setting)?;
            if found != implied {
                request = Self::resolve(inputs, query, &calendar, &found).or_else(|_| {
                    // Another metric's table may have the key, and no join to its record.
                    found.companions.clear();
                    Self::resolve(inputs, query, &calendar, &found)
                })?;
                implied = found;
            }
        }
        if request.query.time_range.take().is_some() {
            request.query.period = Some(request.period.written());
        }
        request.check_time()?;
        request.lay_out()?;
        request.fills = request.must_fill();
        request.look_at_data(inputs)?;
        Ok(request)
    }

    fn resolve(
        inputs: Inputs,
        query: &MetricQuery,
        calendar: &Calendar,
        implied: &Implied,
    ) -> Result<Self, Error> {
        let (setting, mut query) = (inputs.setting, query.clone());
        let mut resolver = Resolver::new(inputs, calendar, implied.period);
        (resolver.default_grain, resolver.grain) = (implied.default_grain, implied.grain);
        resolver.compares = query.compare_to.is_some();
        let metrics = each(distinct(&query.metrics), |text| Given::new(&setting, text))?;
        let mut scope = Scope { home: home(&setting, &query, &metrics)?, ..Scope::default() };
        scope.conditions = conditions(&query, scope.home, &implied.per)?;
        let mut keys = groupings(&setting, &mut query, scope.home, &implied.per)?;
        let asked = keys.len();
        keys.extend(implied.companions.iter().map(Companion::given));
        let goes_with = |at: usize| Some(implied.companions.get(at.checked_sub(asked)?)?.of);
        let grouped = keys.iter().map(|key| scope.key(&key.expr)).collect();
        scope.keys = grouped;

        let mut measures: Vec<Measure> = Vec::new();
        for given in &metrics {
            let measure = resolver.measure(given, &scope)?;
            measures.extend(measures.iter().all(|it| it.given != measure.given).then_some(measure));
        }
        query.metrics = measures.iter().map(|measure| measure.given.clone()).collect();
        let mut tests = resolver.tests_of(&query, &scope)?;
        let all = measures.iter_mut().chain(tests.iter_mut().map(|test| &mut test.measure));
        fold_alike(keys.len(), all.flat_map(|it| it.formula.keys_mut()).collect());
        let (shape, rows) =
            match measures.first().and_then(|it| it.formula.leaves().first().copied()) {
                _ if !query.rows_of.is_empty() => resolver.listing(&query, &measures, &scope)?,
                Some(leaf) => (
                    Shape::Metrics,
                    Rows { keys: leaf.rows.keys[..keys.len()].to_vec(), ..leaf.rows.clone() },
                ),
                None => resolver.values(&query, &keys, &scope)?,
            };
        let previous =
            query.compare_to.as_ref().map(|period| Span::parse(Some(period), &calendar.zone.rules));
        let mut request = Self {
            keys: keys
                .iter()
                .zip(&rows.keys)
                .enumerate()
                .map(|(at, (given, value))| Key {
                    goes_with: goes_with(at),
                    ..resolver.key(given, value)
                })
                .collect(),
            domain: setting.domain.to_owned(),
            calendar: calendar.clone(),
            tables: Vec::new(),
            period: implied.period,
            previous: previous.transpose()?,
            share: None,
            outputs: Vec::new(),
            sorts: Vec::new(),
            within: Vec::new(),
            fills: false,
            among: Among::All,
            extent: None,
            is_of_days: false,
            state_words: None,
            used: resolver.used,
            query,
            shape,
            rows,
            measures,
            tests,
        };
        let tables = distinct(
            [&request.rows]
                .into_iter()
                .chain(request.leaves().map(|it| &it.rows))
                .map(|it| &it.table),
        );
        request.tables = each(tables, |name| setting.table(name).cloned().map(Arc::new))?;
        Ok(request)
    }

    fn implied(&self, setting: &Setting) -> Result<Implied, Error> {
        let of_metrics = self.measures.iter().map(|it| it.metric.grain.unwrap_or(Unit::Day));
        let of_metrics = of_metrics.max().unwrap_or(Unit::Day);
        let of_events = self.leaves().filter_map(|leaf| Some(&leaf.credit.as_ref()?.events));
        let of_rows = self.leaves().map(|leaf| &leaf.rows).chain(of_events);
        let default_grain = of_rows.filter_map(|rows| rows.grain).fold(of_metrics, Unit::max);
        let mut period = self.period;
        if let Some(range) = &self.query.time_range {
            let asked = self
                .keys
                .iter()
                .filter(|key| key.given.contains(METRIC_TIME) || key.given == "time");
            let unit =
                asked.filter_map(Key::grain).min().unwrap_or(default_grain).max(Unit::Second);
            let [first, last] =
                [&range.first, &range.last].map(|text| match text.parse::<DateTime>() {
                    _ if text.is_empty() => Ok(None),
                    Ok(at) if (1900..2298).contains(&at.year()) => {
                        Ok(Some(self.calendar.floor(at, unit)))
                    }
                    _ => Err(invalid(format!(
                        "`{text}` is no local date or time in the years 1900 to 2297."
                    ))),
                });
            period = Span::between(first?, last?.map(|last| last.saturating_add(unit.times(1))));
            if period.start.zip(period.end).is_some_and(|(start, end)| start >= end) {
                return Err(invalid("The time range ends before it starts."));
            }
        }
        let asked = self.keys.iter().filter(|key| key.goes_with.is_none()).count();
        let grouped = if matches!(self.shape, Shape::Metrics) { asked } else { 0 };
        Ok(Implied {
            companions: companions(setting, &self.rows.keys[..grouped]),
            per: if self.lists_rows() { Vec::new() } else { distinct(self.used.per.clone()) },
            default_grain,
            grain: self.grain(),
            period,
        })
    }

    fn check_time(&self) -> Result<(), Error> {
        let has_spine = matches!(self.shape, Shape::Values(_, true));
        for rows in self.leaves().map(|leaf| &leaf.rows).chain([&self.rows]).filter(|_| !has_spine)
        {
            if rows.time.is_none()
                && (rows.keys.iter().any(Value::reads_time) || !self.period.is_all_time())
            {
                return Err(invalid(format!(
                    "{} has no time. Leave out `period` and `grain`.",
                    rows.table
                )));
            }
        }
        let moved = self.leaves().filter(|leaf| !leaf.moves.is_empty()).map(|leaf| &leaf.rows);
        let values = moved
            .flat_map(|rows| rows.keys.iter().chain(rows.conditions.iter().map(|it| &it.value)));
        let has_new = values.flat_map(Value::all).any(|it| it.op == Op::Called(NEW_OR_RETURNING));
        if has_new && self.grain().is_none() && self.period.start.is_some() {
            return Err(invalid(
                "Who is new depends on the period, so an offset or a window needs a `grain`.",
            ));
        }
        if self.previous.is_some_and(|span| span.is_all_time() || self.period.is_all_time()) {
            return Err(invalid("A comparison needs dates in both `period` and `compare_to`."));
        }
        if self.previous.is_some() && self.grain().is_some() {
            return Err(invalid(
                "Leave out `grain` to compare two periods. For a series, add a metric such as \
                 `offset(revenue, 1 year)` or `growth(revenue, 1 year)`.",
            ));
        }
        if !self.tests.is_empty() && !self.is_grouped() {
            return Err(invalid(
                "Thresholds keep groups, not single rows. Add `group_by` or a `grain`, or use `where`.",
            ));
        }
        Ok(())
    }
}

impl<'a> Resolver<'a> {
    fn measure(&mut self, given: &Given, scope: &Scope<'a>) -> Result<Measure, Error> {
        let resolved = self.metric(&given.expr, scope)?;
        resolved.first_leaf()?;
        let Resolved { formula, words, unit, format } = resolved;
        let (mut text, mut metric) =
            (given.text.clone(), Metric { name: column_name(&words.text), ..Metric::default() });
        if let Expr::Name(parts) = &given.expr {
            let (table, declared) =
                names::metric(&self.inputs.setting, scope.home, &parts.join("."))?;
            text = if given.alias.is_none() {
                format!("{}.{}", table.table, declared.name)
            } else {
                text
            };
            metric = declared.clone();
        }
        let name = given.alias.clone().unwrap_or(metric.name);
        Ok(Measure {
            metric: Metric { name, label: Some(words.text), unit, format, ..metric },
            given: text,
            is_phrase: words.binding < super::Binding::Whole,
            formula,
        })
    }

    fn tests_of(&mut self, query: &MetricQuery, scope: &Scope<'a>) -> Result<Vec<Test>, Error> {
        let mut tests = each(&query.thresholds, |threshold| {
            let bound = Some(checked_bound(threshold)?);
            Ok::<_, Error>(Test {
                measure: self
                    .measure(&Given::new(&self.inputs.setting, &threshold.metric)?, scope)?,
                bound,
            })
        })?;
        let having = (!query.having.is_empty()).then(|| parse(&query.having)).transpose()?;
        for mut expr in having.iter().flat_map(Expr::conjuncts) {
            let mut bound = None;
            for (name, comparison) in COMPARISONS {
                if let (Some([metric, Expr::Number(number)]), None) =
                    (expr.arguments_of(name), &bound)
                {
                    (expr, bound) = (metric, Some((comparison, number.clone())));
                }
            }
            let given = Given { text: String::new(), expr: expr.clone(), alias: None };
            tests.push(Test { measure: self.measure(&given, scope)?, bound });
        }
        Ok(tests)
    }

    pub fn key(&self, given: &Given, value: &Value) -> Key {
        let field = value.all().into_iter().find_map(Value::field);
        let name = match (&given.expr, field) {
            (Expr::Name(parts), Some(field))
                if !parts.concat().contains("__") && field.dimension.grain.is_none() =>
            {
                let roles = field.path.iter().filter(|_| parts.len() > 1);
                roles.chain([&field.dimension.name]).cloned().collect::<Vec<_>>().join("_")
            }
            // MetricFlow's names say their grain.
            (Expr::Name(parts), _)
                if let [word] = &parts[..]
                    && (word == METRIC_TIME || word.contains("__")) =>
            {
                match (&value.op, self.split(word).and_then(|(_, function)| function)) {
                    (Op::Bucket(unit), None) => format!("{word}__{}", unit.name()),
                    _ => word.clone(),
                }
            }
            (Expr::Name(parts), _) => parts.last().cloned().unwrap_or_default(),
            _ => column_name(&value.words().text),
        };
        Key::new(value, given.alias.clone().unwrap_or(name), &given.text)
    }
}

const COMPARISONS: [(&str, Comparison); 5] = [
    (">", Comparison::Greater),
    (">=", Comparison::AtLeast),
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("=", Comparison::Equal),
];

/// The table that is listed, or else the one that has all the metrics which are given by name alone.
fn home<'a>(
    setting: &Setting<'a>,
    query: &MetricQuery,
    metrics: &[Given],
) -> Result<Option<&'a Table>, Error> {
    if !query.rows_of.is_empty() {
        return setting.table(&query.rows_of).map(Some);
    }
    let names = metrics.iter().filter_map(|given| match &given.expr {
        Expr::Name(parts) => Some(parts.join(".")),
        _ => None,
    });
    let names: Vec<_> = names.collect();
    let tables = if names.is_empty() { Vec::new() } else { names::tables_with(setting, &names) };
    Ok(names::best(setting, tables).unwrap_or_default())
}

fn local<'n>(home: Option<&Table>, name: &'n str) -> &'n str {
    let own = home.map(|table| (table, names::local(table, name)));
    own.filter(|(table, own)| table.dimension(own).is_some()).map_or(name, |(_, own)| own)
}

fn conditions<'a>(
    query: &MetricQuery,
    home: Option<&Table>,
    per: &[String],
) -> Result<Vec<(resolver::Test<'a>, Origin)>, Error> {
    let filters = query.filters.iter().map(|filter| {
        let is_per = per.iter().any(|name| name == local(home, &filter.dimension));
        (resolver::Test::Filter(filter.clone()), if is_per { Origin::Per } else { Origin::Query })
    });
    let segments = query.segments.iter().map(|name| resolver::Test::Segment(name.clone()));
    let asked = (!query.r#where.trim().is_empty()).then(|| parse(&query.r#where)).transpose()?;
    Ok(filters
        .chain(segments.chain(asked.map(resolver::Test::Asked)).map(|test| (test, Origin::Query)))
        .collect())
}

/// The grain, then `group_by`, to which each dimension of `per` is added unless a filter fixes it.
fn groupings(
    setting: &Setting,
    query: &mut MetricQuery,
    home: Option<&Table>,
    per: &[String],
) -> Result<Vec<Given>, Error> {
    let is_fixed = |name: &&String| {
        let dimension =
            home.into_iter().chain(setting.tables()).find_map(|table| table.dimension(name));
        query.filters.iter().filter(|it| local(home, &it.dimension) == **name && !it.exclude).any(
            |filter| {
                dimension
                    .is_some_and(|it| Selection::new(it, &filter.values, false).values.len() == 1)
            },
        )
    };
    let all = query.group_by.iter().chain(per.iter().filter(|name| !is_fixed(name)));
    query.group_by = distinct(all.map(|name| local(home, name).to_owned()));
    let time = grain_of(query).map(|unit| Given {
        text: "time".to_owned(),
        expr: Expr::bucket(unit),
        alias: None,
    });
    time.into_iter()
        .map(Ok)
        .chain(query.group_by.iter().map(|text| Given::new(setting, text)))
        .collect()
}

fn grain_of(query: &MetricQuery) -> Option<Unit> {
    Unit::named(query.grain().as_str_name().trim_start_matches("GRAIN_"))
}

/// A name for a column, from its English.
fn column_name(words: &str) -> String {
    let words: Vec<_> =
        words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let name: String = words.join("_").to_lowercase().chars().take(MOST_NAME_CHARS).collect();
    if name.is_empty() { "value".to_owned() } else { name }
}

fn check_size(query: &MetricQuery) -> Result<(), Error> {
    let lists = [&query.metrics, &query.group_by, &query.segments, &query.within, &query.columns];
    let others = query.filters.len() + query.thresholds.len() + query.then_by.len();
    if lists.iter().map(|list| list.len()).sum::<usize>() + others > MOST_NAMES {
        return Err(invalid(format!(
            "A query may hold {MOST_NAMES} metrics, dimensions and conditions. Split it."
        )));
    }
    let values = query.filters.iter().flat_map(|filter| &filter.values);
    let texts = values.chain(lists.into_iter().flatten()).chain([&query.r#where, &query.having]);
    if texts.map(|text| text.len() + 10).sum::<usize>() > MOST_BYTES {
        return Err(invalid(format!("A query may hold {MOST_BYTES} bytes. Use fewer values.")));
    }
    Ok(())
}

fn check_shape(query: &MetricQuery) -> Result<(), Error> {
    let (lists_rows, compares) = (!query.rows_of.is_empty(), query.compare_to.is_some());
    let groups = !query.group_by.is_empty() || query.grain != 0;
    let computes =
        compares || query.share || !query.thresholds.is_empty() || !query.having.is_empty();
    let mistake = if query.metrics.is_empty() && !lists_rows && (!groups || computes) {
        "Name at least one metric in `metrics`, or a table in `rows_of`."
    } else if lists_rows && (groups || computes) {
        "`rows_of` takes only `metrics`, `columns`, conditions on rows, a period, orders, `limit` and `within`."
    } else if !lists_rows && !query.columns.is_empty() {
        "`columns` goes with `rows_of`. For groups, use `group_by`."
    } else if Grain::try_from(query.grain).is_err() {
        "`grain` is minute, hour, day, week, month, quarter or year."
    } else if query.drivers && !compares {
        "`drivers` needs `period`, `compare_to` and one dimension in `group_by`."
    } else if query.period.is_some() && query.time_range.is_some() {
        "Give `period` or `time_range`, not both."
    } else {
        return Ok(());
    };
    Err(invalid(mistake))
}

fn checked_bound(threshold: &Threshold) -> Result<(Comparison, String), Error> {
    let value = &threshold.value;
    let Ok(Expr::Number(number)) = parse(value) else {
        return Err(invalid(format!("`{value}` is no plain number. Write one such as 1500.25.")));
    };
    if threshold.comparison() == Comparison::Unspecified {
        return Err(invalid("A threshold needs a `comparison`, such as COMPARISON_GREATER."));
    }
    Ok((threshold.comparison(), number))
}
