//! Each figure of a query, computed from the rows one by one. It shares no code with the planner.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ToSpan;
use jiff::civil::{Date, DateTime, date};
use jiff::tz::TimeZone;
use plumbline_context::Unit;

use super::queries::{Key, Metric, Plain, Query, Test, Window};
use super::world::{ENTITIES, Event, FIRST, LAST, World};

pub const NOW: &str = "2026-05-20T12:00:00Z";
const TODAY: Date = date(2026, 5, 20);
const ALL_TIME: [Date; 2] = [date(2000, 1, 1), date(2100, 1, 1)];

pub type Group = Vec<Option<String>>;

pub struct Oracle<'a> {
    world: &'a World,
    query: &'a Query,
    /// For each table of events.
    rows: Vec<Vec<Row<'a>>>,
}

struct Row<'a> {
    event: &'a Event,
    /// In the asker's zone. For a date, these are the start and the end of its day.
    at: DateTime,
    latest: DateTime,
    group: Group,
}

/// The rows that one figure is over.
#[derive(Clone)]
struct Scope<'a> {
    group: Option<&'a [Option<String>]>,
    tests: Vec<&'a Test>,
    period: [Date; 2],
    days: [Date; 2],
    bucket: Date,
    /// Where the bucket ends if the period, or today, cuts it short.
    cut: Date,
    is_clipped: bool,
    /// The sum of the offsets so far.
    back: i32,
}

fn floor(day: Date, unit: Unit) -> Date {
    match unit {
        Unit::Week => day - day.weekday().to_monday_zero_offset().days(),
        Unit::Month => day.first_of_month(),
        Unit::Quarter => date(day.year(), (day.month() - 1) / 3 * 3 + 1, 1),
        _ => day,
    }
}

fn divided(part: Option<f64>, whole: Option<f64>) -> Option<f64> {
    Some(part? / whole.filter(|it| *it != 0.0)?)
}

fn mean(values: &[f64]) -> Option<f64> {
    divided(Some(values.iter().sum()), Some(values.len() as f64))
}

fn count<T: Ord>(items: impl Iterator<Item = T>) -> Option<f64> {
    Some(items.collect::<BTreeSet<_>>().len() as f64)
}

fn aggregate(name: &str, rows: &[&Row]) -> Option<f64> {
    let mut amounts: Vec<_> = rows.iter().map(|row| f64::from(row.event.amount)).collect();
    amounts.sort_by(f64::total_cmp);
    match name {
        "sum" => Some(amounts.iter().sum()),
        "rows" => Some(rows.len() as f64),
        "buyers" => count(rows.iter().filter_map(|row| row.event.buyer)),
        "top" => amounts.last().copied(),
        "median" => mean(amounts.get(amounts.len().checked_sub(1)? / 2..=amounts.len() / 2)?),
        "mean_fee" => {
            mean(&rows.iter().filter_map(|row| row.event.fee.map(f64::from)).collect::<Vec<_>>())
        }
        _ => Some(rows.iter().filter(|row| row.event.kind == "web").count() as f64),
    }
}

fn by_buyer<'r, 'a>(rows: Vec<&'r Row<'a>>) -> impl Iterator<Item = Vec<&'r Row<'a>>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for row in rows.into_iter().filter(|row| row.event.buyer.is_some()) {
        all.entry(row.event.buyer).or_default().push(row);
    }
    all.into_values()
}

impl<'a> Oracle<'a> {
    pub fn new(world: &'a World, query: &'a Query, zone: &str) -> Self {
        let zone = TimeZone::get(zone).unwrap();
        let row = |fact: usize, event: &'a Event| {
            let (at, length) = match world.holds_dates(fact) {
                true => (TimeZone::UTC.to_datetime(event.at), 86_399),
                false => (zone.to_datetime(event.at), 0),
            };
            Row { event, at, latest: at + length.seconds(), group: Vec::new() }
        };
        let rows = world
            .facts
            .iter()
            .enumerate()
            .map(|(fact, all)| all.iter().map(|it| row(fact, it)).collect());
        let mut oracle = Self { world, query, rows: rows.collect() };
        let group = |row: &Row| query.keys.iter().map(|key| oracle.key(key, row)).collect();
        let groups: Vec<Group> = oracle.rows.iter().flatten().map(group).collect();
        oracle.rows.iter_mut().flatten().zip(groups).for_each(|(row, group)| row.group = group);
        oracle
    }

    /// The keys of every row that the result could have, with the bucket first.
    pub fn candidates(&self) -> Vec<Group> {
        let groups: BTreeSet<_> = self.rows.iter().flatten().map(|row| row.group.clone()).collect();
        let Some(grain) = self.query.grain else { return groups.into_iter().collect() };
        let [start, end] = self.query.period.unwrap_or(ALL_TIME);
        let last = (end - 1.day()).min(if self.query.fill { TODAY } else { LAST });
        let days = start.max(FIRST).series(1.day()).take_while(|day| *day <= last);
        let buckets: BTreeSet<_> = days.map(|day| floor(day, grain).to_string()).collect();
        let with = |bucket: String| {
            groups.iter().map(move |group| [vec![Some(bucket.clone())], group.clone()].concat())
        };
        buckets.into_iter().flat_map(with).collect()
    }

    /// The figures in the row of the result that has these keys.
    pub fn figures(&self, keys: &[Option<String>]) -> Vec<Option<f64>> {
        let (query, mut all) = (self.query, Vec::new());
        let scope = self.scope(keys, query.period.unwrap_or(ALL_TIME));
        for metric in &query.metrics {
            let value = self.value(metric, &scope);
            all.push(value);
            if query.share {
                let whole = match query.keys.is_empty() {
                    true => Scope { tests: Vec::new(), ..scope.clone() },
                    false => Scope { group: None, ..scope.clone() },
                };
                all.push(divided(value, self.value(metric, &whole)));
            }
            if let Some(period) = query.previous {
                let previous = self.value(metric, &self.scope(keys, period));
                let change = value.zip(previous).map(|(now, then)| now - then);
                all.extend([previous, change, divided(change, previous.map(f64::abs))]);
            }
        }
        all
    }

    fn scope<'s>(&'s self, keys: &'s [Option<String>], period: [Date; 2]) -> Scope<'s> {
        let (whole, group) = match self.query.grain {
            Some(grain) => {
                let start: Date = keys[0].as_ref().unwrap().parse().unwrap();
                ([start, start + grain.times(1)], &keys[1..])
            }
            None => (period, keys),
        };
        let days = [whole[0].max(period[0]), whole[1].min(period[1])];
        Scope {
            group: Some(group),
            tests: self.query.test.iter().collect(),
            period,
            days,
            bucket: whole[0],
            cut: days[1].min(TODAY + 1.day()),
            is_clipped: days != whole || whole[1] > TODAY,
            back: 0,
        }
    }

    fn key(&self, key: &Key, row: &Row) -> Option<String> {
        let event = row.event;
        let own = |fact: usize| {
            self.rows[fact]
                .iter()
                .filter(|it| it.event.buyer.is_some() && it.event.buyer == event.buyer)
        };
        Some(match key {
            Key::Label { of_buyer, path } => {
                let (mut table, mut id) = (0, if *of_buyer { event.buyer? } else { event.seller });
                for next in path {
                    let entity = self.world.entities[table].get(usize::from(id))?;
                    if *next == ENTITIES {
                        let mut all = self.world.versions.iter().filter(|it| it.owner == id);
                        let valid = all.find(|it| {
                            it.since <= event.at && it.until.is_none_or(|end| event.at < end)
                        });
                        return valid.map(|it| it.label.to_owned());
                    }
                    (table, id) = (*next, entity.links[*next]?);
                }
                self.world.entities[table].get(usize::from(id))?.label?.to_owned()
            }
            Key::Kind => event.kind.to_owned(),
            Key::Band => match event.amount {
                ..20 => "under 20",
                20..60 => "20 to under 60",
                _ => "60 or more",
            }
            .to_owned(),
            Key::IsBusy { fact, as_buyer, least } => {
                let (id, all) = (event.buyer?, self.world.facts[*fact].iter());
                let found =
                    all.filter(|it| if *as_buyer { it.buyer == Some(id) } else { it.seller == id });
                u8::from(found.count() >= *least).to_string()
            }
            Key::Cohort(fact) => {
                let first = own(*fact).filter(|it| it.event.kind == "web").map(|it| it.at).min()?;
                floor(first.date(), Unit::Month).to_string()
            }
            Key::Weekday => row.at.weekday().to_monday_one_offset().to_string(),
            Key::IsNew(fact) => {
                let start = match (self.query.grain, self.query.period) {
                    (Some(grain), _) => floor(row.at.date(), grain).into(),
                    (None, Some([start, _])) => start.into(),
                    (None, None) => row.at,
                };
                if own(*fact).map(|it| it.latest).min()? >= start { "new" } else { "returning" }
                    .to_owned()
            }
        })
    }

    /// None is SQL's unknown.
    fn holds(&self, test: &Test, row: &Row) -> Option<bool> {
        let joined =
            |all: &[Test; 2], decisive: bool| match all.each_ref().map(|it| self.holds(it, row)) {
                both if both.contains(&Some(decisive)) => Some(decisive),
                [one, other] => one.and(other),
            };
        match test {
            Test::Among { key, values, exclude } => {
                Some(values.contains(&self.key(key, row)?.as_str()) != *exclude)
            }
            Test::IsNull(key) => Some(self.key(key, row).is_none()),
            Test::Holds(key) => Some(self.key(key, row)? == "1"),
            Test::FeeOver(bar) => Some(row.event.fee? > *bar),
            Test::After(day) => Some(row.at.date() > *day),
            Test::Not(test) => Some(!self.holds(test, row)?),
            Test::Both(all) => joined(all, false),
            Test::Either(all) => joined(all, true),
        }
    }

    fn counts(&self, plain: &Plain, row: &Row) -> bool {
        plain.test.iter().all(|test| self.holds(test, row) == Some(true))
    }

    fn is_step(&self, plain: &Plain, row: &Row) -> bool {
        (plain.name == "rows" || row.event.kind == "web") && self.counts(plain, row)
    }

    fn rows(&self, plain: &Plain, scope: &Scope) -> Vec<&Row<'a>> {
        let fits = |row: &&Row| {
            (scope.days[0]..scope.days[1]).contains(&row.at.date())
                && scope.group.is_none_or(|group| group == row.group)
                && scope.tests.iter().all(|test| self.holds(test, row) == Some(true))
                && self.counts(plain, row)
        };
        self.rows[plain.fact].iter().filter(fits).collect()
    }

    /// The rows of a first step that have a buyer.
    fn starts(&self, plain: &Plain, scope: &Scope) -> Vec<&Row<'a>> {
        let all = self.rows(plain, scope).into_iter();
        all.filter(|row| row.event.buyer.is_some() && self.is_step(plain, row)).collect()
    }

    fn value<'s>(&self, metric: &'s Metric, scope: &Scope<'s>) -> Option<f64> {
        let per_buyer = |of: &Plain| {
            by_buyer(self.rows(of, scope))
                .filter_map(|rows| aggregate(of.name, &rows))
                .collect::<Vec<_>>()
        };
        match metric {
            Metric::Plain(of) => aggregate(of.name, &self.rows(of, scope)),
            Metric::Where(of, test) => self
                .value(of, &Scope { tests: [&scope.tests[..], &[test]].concat(), ..scope.clone() }),
            Metric::Ratio(of) => divided(self.value(&of[0], scope), self.value(&of[1], scope)),
            Metric::Minus(of) => Some(self.value(&of[0], scope)? - self.value(&of[1], scope)?),
            Metric::Offset(of, count) => self.value_before(of, scope, *count),
            Metric::Growth(_) if scope.is_clipped => None,
            Metric::Growth(of) => {
                let previous = self.value_before(of, scope, 1)?;
                divided(Some(self.value(of, scope)? - previous), Some(previous.abs()))
            }
            Metric::Window(inner, window) if let Metric::Offset(of, count) = &**inner => {
                let scope = self.earlier(scope, *count).filter(|it| self.is_full(metric, it))?;
                self.value(of, &Scope { days: self.window(&scope, *window)?, ..scope })
            }
            Metric::Window(of, window) => {
                self.value(of, &Scope { days: self.window(scope, *window)?, ..scope.clone() })
            }
            Metric::PerBuyer("avg", of) => mean(&per_buyer(of)),
            Metric::PerBuyer("max", of) => per_buyer(of).into_iter().reduce(f64::max),
            Metric::PerBuyer(_, of) => Some(per_buyer(of).len() as f64),
            Metric::BuyersOver { of, bar, is_share } => {
                let flags: Vec<_> =
                    per_buyer(of).iter().map(|it| f64::from(*it > f64::from(*bar))).collect();
                if *is_share { mean(&flags) } else { Some(flags.iter().sum()) }
            }
            Metric::DailyAverage(of) => {
                let days = match self.query.grain.filter(|_| scope.back != 0) {
                    Some(grain) => {
                        let last = if self.query.fill { TODAY } else { LAST };
                        let last = (scope.period[1] + grain.times(scope.back) - 1.day()).min(last);
                        let end = floor(last, grain) + grain.times(1 - scope.back);
                        [floor(scope.period[0], grain), end]
                    }
                    None => scope.period,
                };
                let is_known = self.query.keys.is_empty()
                    || !self.rows(of, &Scope { days, ..scope.clone() }).is_empty();
                let days =
                    (scope.days[1].min(LAST + 1.day()) - scope.days[0].max(FIRST)).get_days();
                divided(aggregate(of.name, &self.rows(of, scope)), Some(days.max(0).into()))
                    .filter(|_| is_known)
            }
            Metric::Picked { of, is_last } => {
                let picked = by_buyer(self.rows(of, &Scope { group: None, ..scope.clone() }))
                    .flat_map(|rows| {
                        let times = rows.iter().map(|row| row.at);
                        let end = if *is_last { times.max() } else { times.min() };
                        rows.into_iter().filter(move |row| Some(row.at) == end)
                    });
                aggregate(
                    of.name,
                    &picked
                        .filter(|row| scope.group.is_none_or(|it| it == row.group))
                        .collect::<Vec<_>>(),
                )
            }
            Metric::Funnel { steps, days, is_rate } => {
                let starts = self.starts(&steps[0], scope);
                let finish = starts.iter().filter(|row| self.goes_on(steps, &[**row], *days));
                let finished = count(finish.map(|row| row.event.buyer));
                if *is_rate {
                    divided(finished, count(starts.iter().map(|row| row.event.buyer)))
                } else {
                    finished
                }
            }
            Metric::Conversions { start, then, days } => {
                self.conversions(start, then, *days, scope)
            }
            Metric::Retention { start, then, unit } => {
                let cohort = |row: &Row, later: i32| {
                    (row.event.buyer, floor(row.at.date(), *unit) + unit.times(later))
                };
                let returns = self.rows[then.fact].iter().filter(|row| self.is_step(then, row));
                let returns: BTreeSet<_> = returns.map(|row| cohort(row, 0)).collect();
                let due = self.starts(start, scope).into_iter().map(|row| cohort(row, 1));
                let due = due.filter(|(_, bucket)| *bucket <= LAST);
                divided(count(due.clone().filter(|it| returns.contains(it))), count(due))
            }
        }
    }

    fn value_before<'s>(&self, metric: &'s Metric, scope: &Scope<'s>, count: i32) -> Option<f64> {
        self.value(metric, &self.earlier(scope, count).filter(|it| self.is_full(metric, it))?)
    }

    /// Whether no window in the metric reaches back past the first bucket that has rows.
    fn is_full(&self, metric: &Metric, scope: &Scope) -> bool {
        let start = match metric {
            Metric::Offset(of, _) | Metric::Growth(of) => return self.is_full(of, scope),
            Metric::Window(_, Window::Rolling(count, unit)) => scope.days[1] - unit.times(*count),
            Metric::Window(_, Window::QuarterToDate) => floor(scope.bucket, Unit::Quarter),
            _ => return true,
        };
        self.query.grain.is_some_and(|grain| start >= floor(FIRST, grain))
    }

    /// None where the tables have no data.
    fn earlier<'s>(&self, scope: &Scope<'s>, count: i32) -> Option<Scope<'s>> {
        let grain = self.query.grain?;
        let (moved, back) = (|day: Date| day - grain.times(count), scope.back + count);
        let bucket = moved(scope.bucket);
        (bucket >= floor(FIRST, grain) && (back >= 0 || bucket <= LAST)).then(|| Scope {
            days: [bucket, bucket + grain.times(1)],
            period: scope.period.map(moved),
            cut: moved(scope.cut),
            bucket,
            back,
            ..scope.clone()
        })
    }

    fn window(&self, scope: &Scope, window: Window) -> Option<[Date; 2]> {
        let (grain, end) = (self.query.grain?, scope.days[1]);
        let quarter_to = |end: Date| [floor(end - 1.day(), Unit::Quarter), end];
        Some(match window {
            Window::Running => [scope.period[0], end],
            Window::Cumulative => [ALL_TIME[0], end],
            Window::Rolling(count, unit) if unit == grain => {
                [scope.bucket - unit.times(count - 1), end]
            }
            Window::Rolling(count, unit) => [scope.cut - unit.times(count), scope.cut],
            Window::QuarterToDate => quarter_to(if grain == Unit::Week { scope.cut } else { end }),
        })
    }

    /// Whether any choice of later rows finishes a funnel whose first steps are `taken`.
    fn goes_on(&self, steps: &[Plain], taken: &[&Row], days: Option<i32>) -> bool {
        let Some(step) = steps.get(taken.len()) else {
            return days
                .is_none_or(|days| taken[taken.len() - 1].at <= taken[0].latest + days.days());
        };
        // An earlier row that is one of this step too must be over before this step can begin.
        let earliest = taken.iter().zip(steps).map(|(row, own)| {
            match own.fact == step.fact && self.is_step(step, row) {
                true => row.latest + 1.second(),
                false => row.at,
            }
        });
        let earliest = earliest.max().unwrap();
        let mut next = self.rows[step.fact].iter().filter(|row| {
            row.event.buyer == taken[0].event.buyer
                && row.latest >= earliest
                && self.is_step(step, row)
        });
        next.any(|row| self.goes_on(steps, &[taken, &[row]].concat(), days))
    }

    fn conversions(&self, start: &Plain, then: &Plain, days: i32, scope: &Scope) -> Option<f64> {
        let by_day = self.world.holds_dates(start.fact) || self.world.holds_dates(then.fact);
        let at = |row: &Row| if by_day { row.at.date().into() } else { row.at };
        let mut starts =
            self.starts(start, &Scope { group: None, days: scope.period, ..scope.clone() });
        // Of several at one time, the first by its keys takes the credit.
        starts.sort_by_key(|row| {
            (
                std::cmp::Reverse(at(row)),
                row.group.iter().map(|it| (it.is_none(), it.clone())).collect::<Vec<_>>(),
            )
        });
        let own = self.starts(start, scope);
        let is_credited = |row: &&Row| {
            let latest =
                starts.iter().find(|it| it.event.buyer == row.event.buyer && at(it) <= at(row));
            latest.is_some_and(|it| {
                at(it) > at(row) - days.days()
                    && own.iter().any(|own| std::ptr::eq(own.event, it.event))
            })
        };
        let rows =
            self.rows[then.fact].iter().filter(is_credited).filter(|row| self.counts(then, row));
        aggregate(then.name, &rows.collect::<Vec<_>>())
    }
}
