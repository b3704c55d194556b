//! The oracle: one plain GROUP BY on the flat table for each aggregate, with the rest done in Rust.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use plumbline_proto::{Comparison, Filter, Grain, MetricQuery, Period};

use super::select;

pub type Key = Vec<Option<String>>;
pub type Expected = BTreeMap<Key, Vec<Option<f64>>>;

/// A metric's aggregate, its rows, and its value where it has none.
fn definition(metric: &str) -> (&'static str, &'static str, Option<f64>) {
    match metric {
        "revenue" => ("sum(revenue)", "status = 'paid'", Some(0.0)),
        "refunds" => ("sum(revenue)", "status = 'refunded'", Some(0.0)),
        "sales" => ("count()", "true", Some(0.0)),
        "buyers" => ("uniqExact(lower(buyer))", "status = 'paid'", Some(0.0)),
        "smallest" => ("min(revenue)", "status = 'open' OR channel = 'web'", None),
        "middle" => ("quantileExact(0.5)(revenue)", "true", None),
        "mean" => ("avg(revenue)", "true", None),
        "shipped" => ("count()", "shipped_at IS NOT NULL", Some(0.0)),
        "quantity" => (
            "sum(toFloat64(raw) / exp10(decimals))",
            "status = 'paid' AND decimals IS NOT NULL",
            Some(0.0),
        ),
        other => panic!("{other} is no aggregate"),
    }
}

fn divide(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    Some(a? / b.filter(|b| *b != 0.0)?)
}

fn subtract(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    Some(a? - b?)
}

/// A metric's value for each key, and for a key with no rows.
struct Values(BTreeMap<Key, Option<f64>>, Option<f64>);

impl Values {
    fn at(&self, key: &[Option<String>]) -> Option<f64> {
        self.0.get(key).copied().unwrap_or(self.1)
    }
}

pub struct Oracle<'a> {
    pub zone: &'a str,
    pub is_snapshot: bool,
    pub seen: RefCell<Option<Expected>>,
}

impl Oracle<'_> {
    /// Every row of the result, before any limit.
    pub fn expected(&self, query: &MetricQuery) -> Expected {
        let variant = |change: &dyn Fn(&mut MetricQuery)| {
            let mut changed = query.clone();
            change(&mut changed);
            query.metrics.iter().map(|metric| self.values(metric, &changed)).collect::<Vec<_>>()
        };
        let current = variant(&|_| {});
        let previous =
            query.compare_to.as_ref().map(|_| variant(&|q| q.period = q.compare_to.clone()));
        let whole = query.share.then(|| {
            variant(&|q| match q.group_by.is_empty() {
                true => (q.filters, q.segments) = (vec![], vec![]),
                false => q.group_by.clear(),
            })
        });
        let tested: Vec<_> =
            query.thresholds.iter().map(|t| self.values(&t.metric, query)).collect();
        let sources = current.iter().chain(previous.iter().flatten()).chain(&tested);
        let sources = sources.chain(whole.iter().flatten().filter(|_| query.group_by.is_empty()));
        let mut keys: BTreeSet<Key> = sources.flat_map(|values| values.0.keys().cloned()).collect();
        if query.group_by.is_empty() && query.grain == 0 {
            keys.insert(Vec::new());
        }
        for (threshold, values) in query.thresholds.iter().zip(&tested) {
            let bar: f64 = threshold.value.parse().unwrap();
            let is_least = threshold.comparison() == Comparison::AtLeast;
            keys.retain(|key| values.at(key).is_some_and(|value| (value >= bar) == is_least));
        }
        let figures = |key: &Key, index: usize| {
            let value = current[index].at(key);
            let bucket = &key[..usize::from(query.grain != 0)];
            let share = whole.iter().map(|whole| divide(value, whole[index].at(bucket)));
            let changes = previous.iter().flat_map(|previous| {
                let before = previous[index].at(key);
                let change = subtract(value, before);
                [before, change, divide(change, before.map(f64::abs))]
            });
            [value].into_iter().chain(share).chain(changes).collect::<Vec<_>>()
        };
        let row = |key: &Key| (0..current.len()).flat_map(|index| figures(key, index)).collect();
        keys.iter().map(|key| (key.clone(), row(key))).collect()
    }

    /// The first and the last bucket of each time, which a period or the data may cut short.
    pub fn edge_buckets(&self, query: &MetricQuery) -> Vec<Option<String>> {
        let series =
            MetricQuery { period: query.period.clone(), grain: query.grain, ..Default::default() };
        let each =
            ["sales", "shipped"].into_iter().filter(|_| query.grain != 0).flat_map(|metric| {
                let buckets: Vec<_> = self.values(metric, &series).0.into_keys().collect();
                [buckets.first().cloned(), buckets.last().cloned()]
            });
        each.flatten().map(|key| key[0].clone()).collect()
    }

    /// Whether any row counts towards the group, even if a threshold then leaves the group out.
    pub fn has_rows(&self, query: &MetricQuery, key: &[Option<String>]) -> bool {
        let mut seen = self.seen.borrow_mut();
        let all = MetricQuery { thresholds: Vec::new(), ..query.clone() };
        seen.get_or_insert_with(|| self.expected(&all)).contains_key(key)
    }

    fn values(&self, metric: &str, query: &MetricQuery) -> Values {
        let pair = |a, b, combine: fn(_, _) -> _| {
            let (a, b) = (self.values(a, query), self.values(b, query));
            let keys = a.0.keys().chain(b.0.keys());
            let each = keys.map(|key| (key.clone(), combine(a.at(key), b.at(key))));
            Values(each.collect(), combine(a.1, b.1))
        };
        match metric.rsplit('.').next().unwrap() {
            "net" => pair("revenue", "refunds", subtract),
            "per_buyer" => pair("revenue", "buyers", divide),
            "ship_rate" => pair("shipped", "sales", divide),
            aggregate => self.aggregate(aggregate, query),
        }
    }

    fn aggregate(&self, metric: &str, query: &MetricQuery) -> Values {
        let (aggregate, rows, empty) = definition(metric);
        let time = if metric == "shipped" { "shipped_at" } else { "at" };
        let local = format!("toString({time}, '{}')", self.zone);
        let bucket = bucket(&local, query.grain());
        let mut period = query.period.clone();
        let mut conditions = vec![format!("({rows})")];
        conditions.extend(query.filters.iter().map(filter));
        conditions
            .extend(query.segments.iter().map(|_| "revenue NOT BETWEEN 100 AND 800".to_owned()));
        if self.is_snapshot {
            period.iter_mut().for_each(|period| period.start.clear());
            let before_end = within(&local, period.as_ref());
            conditions.push(format!(
                "id IN (SELECT argMax(id, at) FROM shop.levels WHERE {before_end} GROUP BY store, buyer)"
            ));
        }
        conditions.push(within(&local, period.as_ref()));
        let keys: Vec<_> =
            bucket.into_iter().chain(query.group_by.iter().map(|name| key(name))).collect();
        let sql = format!(
            "SELECT {} FROM shop.truth WHERE {} GROUP BY ALL HAVING count() > 0",
            [keys, vec![aggregate.to_owned()]].concat().join(", "),
            conditions.join(" AND ")
        );
        let entry = |mut row: Key| {
            let value = row.pop().unwrap().map(|value| value.parse().unwrap());
            (row, value)
        };
        Values(select(&sql).into_iter().map(entry).collect(), empty)
    }
}

/// Buckets and periods are worked out on the local time as text.
fn bucket(local: &str, grain: Grain) -> Option<String> {
    let day = format!("toDate(left({local}, 10))");
    Some(match grain {
        Grain::Unspecified => return None,
        Grain::Minute => format!("left({local}, 16) || ':00'"),
        Grain::Hour => format!("left({local}, 13) || ':00:00'"),
        Grain::Day => format!("left({local}, 10)"),
        Grain::Week => format!("toString(toMonday({day}))"),
        Grain::Month => format!("left({local}, 7) || '-01'"),
        Grain::Quarter => {
            format!("left({local}, 5) || ['01', '04', '07', '10'][toQuarter({day})] || '-01'")
        }
        Grain::Year => format!("left({local}, 4) || '-01-01'"),
    })
}

fn within(local: &str, period: Option<&Period>) -> String {
    let Some(Period { start, end }) = period else { return "true".to_owned() };
    let end = if end.is_empty() { "9999" } else { end };
    format!("{local} >= '{}' AND {local} < '{}'", start.replace('T', " "), end.replace('T', " "))
}

fn key(dimension: &str) -> String {
    if dimension == "buyer" { "lower(buyer)".to_owned() } else { format!("toString({dimension})") }
}

fn filter(filter: &Filter) -> String {
    let stored = filter.values.iter().flat_map(|value| match value.as_str() {
        "remote" => vec!["web".to_owned(), "phone".to_owned()],
        _ => vec![value.to_lowercase()],
    });
    let hex = |text: String| text.bytes().map(|byte| format!("{byte:02X}")).collect::<String>();
    let tests = stored.map(|value| format!("hex({}) = '{}'", key(&filter.dimension), hex(value)));
    format!("ifNull({}, 0) != {}", tests.collect::<Vec<_>>().join(" OR "), u8::from(filter.exclude))
}
