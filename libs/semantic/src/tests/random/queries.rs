//! Random queries, as trees that can be both written in the query language and computed directly.

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::Date;
use plumbline_context::Unit;
use serde_json::{Value, json};

use super::pick;
use super::world::{ENTITIES, FACTS, FIRST, KINDS, LABELS, World};

#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    /// That of the table at the end of these joins from the buyer or the seller.
    Label {
        of_buyer: bool,
        path: Vec<usize>,
    },
    Kind,
    Band,
    /// Whether the buyer is the buyer, or else the seller, in at least this many of a table's rows.
    IsBusy {
        fact: usize,
        as_buyer: bool,
        least: usize,
    },
    /// The month of the buyer's first web row in a table.
    Cohort(usize),
    Weekday,
    IsNew(usize),
}

#[derive(Clone, Debug)]
pub enum Test {
    Among { key: Key, values: Vec<&'static str>, exclude: bool },
    IsNull(Key),
    Holds(Key),
    FeeOver(i32),
    After(Date),
    Not(Box<Test>),
    Both(Box<[Test; 2]>),
    Either(Box<[Test; 2]>),
}

/// One of a table's declared metrics, maybe over only some rows.
#[derive(Clone, Debug)]
pub struct Plain {
    pub fact: usize,
    pub name: &'static str,
    pub test: Option<Test>,
}

#[derive(Clone, Debug)]
pub enum Metric {
    Plain(Plain),
    Where(Box<Metric>, Test),
    Ratio(Box<[Metric; 2]>),
    Minus(Box<[Metric; 2]>),
    /// By this many of the query's buckets.
    Offset(Box<Metric>, i32),
    Growth(Box<Metric>),
    Window(Box<Metric>, Window),
    PerBuyer(&'static str, Plain),
    /// How many buyers have over this much, or what share of them.
    BuyersOver {
        of: Plain,
        bar: i32,
        is_share: bool,
    },
    DailyAverage(Plain),
    Picked {
        of: Plain,
        is_last: bool,
    },
    Funnel {
        steps: Vec<Plain>,
        days: Option<i32>,
        is_rate: bool,
    },
    Conversions {
        start: Plain,
        then: Plain,
        days: i32,
    },
    Retention {
        start: Plain,
        then: Plain,
        unit: Unit,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Window {
    Running,
    Cumulative,
    Rolling(i32, Unit),
    QuarterToDate,
}

#[derive(Debug, Default)]
pub struct Query {
    pub metrics: Vec<Metric>,
    pub keys: Vec<Key>,
    pub test: Option<Test>,
    pub grain: Option<Unit>,
    pub period: Option<[Date; 2]>,
    pub previous: Option<[Date; 2]>,
    pub share: bool,
    pub fill: bool,
}

const ALL: [&str; 8] = ["sum", "rows", "buyers", "webs", "flags", "top", "mean_fee", "median"];
const SUMS: [&str; 2] = ["sum", "rows"];
const STEPS: [&str; 3] = ["rows", "webs", "flags"];

struct Maker<'a> {
    rng: &'a mut Rng,
    world: &'a World,
    /// Keys and tests may read the time. Offsets and windows would refuse those.
    reads_time: bool,
    grain: Option<Unit>,
    /// Only metrics that have shares are wanted.
    adds_up: bool,
    /// A running total can be moved: the period starts long enough after the rows do.
    has_history: bool,
}

impl Query {
    pub fn new(rng: &mut Rng, world: &World) -> Self {
        let grain = pick(
            rng,
            &[None, None, Some(Unit::Day), Some(Unit::Week), Some(Unit::Month), Some(Unit::Month)],
        );
        let (reads_time, share) = (rng.u8(..5) == 0, rng.u8(..4) == 0);
        let mut it = Maker { rng, world, reads_time, grain, adds_up: share, has_history: true };
        let period = (grain == Some(Unit::Day) || it.rng.bool()).then(|| it.period());
        it.has_history =
            period.zip(grain).is_none_or(|(days, unit)| days[0] - unit.times(4) >= FIRST);
        let compares = period.is_some() && grain.is_none() && !reads_time && it.rng.bool();
        let keys = crate::lists::distinct((0..pick(it.rng, &[0, 1, 1, 2])).map(|_| it.key()));
        let test = it.rng.bool().then(|| it.test(2));
        Self {
            metrics: (0..it.rng.u8(1..=3)).map(|_| it.metric(2)).collect(),
            previous: compares.then(|| it.period()),
            share: share && (test.is_some() || !keys.is_empty()),
            fill: it.rng.u8(..4) == 0,
            keys,
            test,
            grain,
            period,
        }
    }

    pub fn json(&self) -> Value {
        let period = |it: Option<[Date; 2]>| {
            it.map(|[start, end]| json!({"start": start.to_string(), "end": end.to_string()}))
        };
        let metrics = self
            .metrics
            .iter()
            .zip(0..)
            .map(|(it, at)| format!("{} as m{at}", it.text(self.grain)));
        let mut json = json!({
            "metrics": metrics.collect::<Vec<_>>(),
            "groupBy": self.keys.iter().map(Key::text).collect::<Vec<_>>(),
            "where": self.test.as_ref().map(Test::text),
            "grain": self.grain.map(|unit| format!("GRAIN_{}", unit.name().to_uppercase())),
            "period": period(self.period), "compareTo": period(self.previous),
            "share": self.share, "fill": self.fill,
        });
        json.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        json
    }
}

impl Maker<'_> {
    /// It ends in the past, and neither end is on a day that some month lacks.
    fn period(&mut self) -> [Date; 2] {
        let start = FIRST + self.rng.i32(-15..110).days();
        let end =
            start + self.rng.i32(6..if self.grain == Some(Unit::Day) { 20 } else { 100 }).days();
        let end = end.min(jiff::civil::date(2026, 5, 1));
        [start, end].map(|day| if day.day() > 28 { day.last_of_month() + 1.day() } else { day })
    }

    fn label(&mut self) -> Key {
        Key::Label { of_buyer: self.rng.bool(), path: self.world.path(self.rng.usize(..=ENTITIES)) }
    }

    fn is_busy(&mut self) -> Key {
        Key::IsBusy {
            fact: self.rng.usize(..FACTS),
            as_buyer: self.rng.bool(),
            least: self.rng.usize(5..9),
        }
    }

    fn key(&mut self) -> Key {
        match self.rng.u8(..if self.reads_time { 13 } else { 7 }) {
            0..3 => self.label(),
            3 => Key::Kind,
            4 => Key::Band,
            5 => self.is_busy(),
            6 => Key::Cohort(self.rng.usize(..FACTS)),
            7..10 => Key::Weekday,
            _ => Key::IsNew(self.rng.usize(..FACTS)),
        }
    }

    fn test(&mut self, depth: u8) -> Test {
        let among = |rng: &mut Rng, key, all: &[&'static str]| Test::Among {
            key,
            values: (0..rng.u8(1..=2)).map(|_| pick(rng, all)).collect(),
            exclude: rng.bool(),
        };
        match self.rng.u8(..if depth == 0 { 7 } else { 11 }) {
            0 | 1 => {
                let key = self.label();
                among(self.rng, key, &LABELS)
            }
            2 => Test::IsNull(self.label()),
            3 => Test::Holds(self.is_busy()),
            4 => Test::FeeOver(self.rng.i32(0..4)),
            5 if self.reads_time => Test::After(FIRST + self.rng.i32(0..60).days()),
            5 | 6 => among(self.rng, Key::Kind, &KINDS),
            7 => Test::Not(Box::new(self.test(depth - 1))),
            8 => Test::Both(Box::new([(); 2].map(|()| self.test(depth - 1)))),
            _ => Test::Either(Box::new([(); 2].map(|()| self.test(depth - 1)))),
        }
    }

    fn plain(&mut self, names: &[&'static str]) -> Plain {
        let test = (self.rng.u8(..4) == 0).then(|| self.test(0));
        Plain { fact: self.rng.usize(..FACTS), name: pick(self.rng, names), test }
    }

    /// One that an offset or a window can go around.
    fn movable(&mut self) -> Metric {
        match self.rng.u8(..if self.adds_up { 5 } else { 9 }) {
            0..4 => Metric::Plain(self.plain(if self.adds_up { &ALL[..5] } else { &ALL })),
            4 | 5 => Metric::Funnel {
                steps: (0..self.rng.u8(2..=3)).map(|_| self.plain(&STEPS)).collect(),
                days: pick(self.rng, &[None, Some(2), Some(10), Some(30)]),
                is_rate: !self.adds_up && self.rng.bool(),
            },
            6 => Metric::PerBuyer(pick(self.rng, &["avg", "max", "count"]), self.plain(&SUMS)),
            7 => Metric::BuyersOver {
                of: self.plain(&SUMS),
                bar: pick(self.rng, &[1, 50]),
                is_share: self.rng.bool(),
            },
            _ => Metric::Retention {
                start: self.plain(&STEPS),
                then: self.plain(&STEPS),
                unit: pick(self.rng, &[Unit::Week, Unit::Month]),
            },
        }
    }

    fn moved(&mut self, grain: Unit, is_inside: bool) -> Metric {
        let windows = [
            if is_inside && !self.has_history { Window::Cumulative } else { Window::Running },
            Window::Cumulative,
            Window::QuarterToDate,
            Window::Rolling(self.rng.i32(1..4), grain),
            Window::Rolling(self.rng.i32(1..45), Unit::Day),
        ];
        let inner = |it: &mut Self| {
            Box::new(if !is_inside && it.rng.bool() { it.moved(grain, true) } else { it.movable() })
        };
        match self.rng.u8(..7) {
            _ if self.adds_up => {
                Metric::Window(Box::new(Metric::Plain(self.plain(&SUMS))), pick(self.rng, &windows))
            }
            0 => Metric::Offset(inner(self), pick(self.rng, &[1, 2, -1])),
            1 => Metric::Growth(inner(self)),
            2 => {
                let offset = Metric::Offset(Box::new(self.movable()), pick(self.rng, &[1, 2, -1]));
                let windows = windows.into_iter().filter(|it| match it {
                    Window::Running => self.has_history,
                    other => !matches!(other, Window::QuarterToDate),
                });
                let windows: Vec<_> = windows.collect();
                Metric::Window(Box::new(offset), pick(self.rng, &windows))
            }
            3 => Metric::Offset(Box::new(Metric::DailyAverage(self.plain(&SUMS))), 1),
            _ => Metric::Window(Box::new(self.movable()), pick(self.rng, &windows)),
        }
    }

    fn metric(&mut self, depth: u8) -> Metric {
        let pair = |it: &mut Self| Box::new([(); 2].map(|()| it.metric(depth - 1)));
        match (self.rng.u8(..14), self.grain) {
            (0, _) if depth > 0 => Metric::Where(Box::new(self.metric(depth - 1)), self.test(1)),
            (1, _) if depth > 0 => Metric::Minus(pair(self)),
            (2, _) if depth > 0 && !self.adds_up => Metric::Ratio(pair(self)),
            (3, _) if !self.reads_time && !self.adds_up => Metric::DailyAverage(self.plain(&SUMS)),
            (4, _) if !self.reads_time => {
                Metric::Picked { of: self.plain(&SUMS), is_last: self.rng.bool() }
            }
            (5, _) => {
                let (start, then) = (self.plain(&STEPS), self.plain(&ALL[..3]));
                let then = Plain { fact: (start.fact + self.rng.usize(1..FACTS)) % FACTS, ..then };
                Metric::Conversions { start, then, days: pick(self.rng, &[1, 7, 30]) }
            }
            (6..11, Some(grain)) if !self.reads_time => self.moved(grain, false),
            _ => self.movable(),
        }
    }
}

impl Key {
    pub fn text(&self) -> String {
        match self {
            Self::Label { of_buyer, path } => {
                let joins = path
                    .iter()
                    .map(|at| if *at == ENTITIES { "v.".to_owned() } else { format!("e{at}.") });
                format!("{}.{}label", role(*of_buyer), joins.collect::<String>())
            }
            Self::Kind => "kind".to_owned(),
            Self::Band => "band(amount, 20, 60)".to_owned(),
            Self::IsBusy { fact, as_buyer, least } => {
                format!("(related(rows{fact} by {} = buyer) >= {least})", role(*as_buyer))
            }
            Self::Cohort(fact) => format!("month(first_time(webs{fact} by buyer))"),
            Self::Weekday => "weekday".to_owned(),
            Self::IsNew(fact) => format!("new_or_returning(rows{fact} by buyer)"),
        }
    }
}

fn role(is_buyer: bool) -> &'static str {
    if is_buyer { "buyer" } else { "seller" }
}

impl Test {
    fn text(&self) -> String {
        match self {
            Self::Among { key, values, exclude } => format!(
                "{} {}in ('{}')",
                key.text(),
                if *exclude { "not " } else { "" },
                values.join("', '")
            ),
            Self::IsNull(key) => format!("{} is null", key.text()),
            Self::Holds(key) => key.text(),
            Self::FeeOver(bar) => format!("fee > {bar}"),
            Self::After(day) => format!("'{day}' < time"),
            Self::Not(test) => format!("not ({})", test.text()),
            Self::Both(all) => format!("({} and {})", all[0].text(), all[1].text()),
            Self::Either(all) => format!("({} or {})", all[0].text(), all[1].text()),
        }
    }
}

impl Plain {
    fn text(&self) -> String {
        let name = format!("{}{}", self.name, self.fact);
        self.test.as_ref().map_or(name.clone(), |test| format!("({name} where {})", test.text()))
    }
}

impl Metric {
    pub fn text(&self, grain: Option<Unit>) -> String {
        let (text, unit) = (|it: &Self| it.text(grain), grain.map_or("", Unit::name));
        match self {
            Self::Plain(plain) => plain.text(),
            Self::Where(of, test) => format!("({} where {})", text(of), test.text()),
            Self::Ratio(of) => format!("({} / {})", text(&of[0]), text(&of[1])),
            Self::Minus(of) => format!("({} - {})", text(&of[0]), text(&of[1])),
            Self::Offset(of, count) => format!("offset({}, {count} {unit})", text(of)),
            Self::Growth(of) => format!("growth({})", text(of)),
            Self::Window(of, Window::Running) => format!("running_total({})", text(of)),
            Self::Window(of, Window::Cumulative) => format!("cumulative({})", text(of)),
            Self::Window(of, Window::QuarterToDate) => format!("to_date({}, quarter)", text(of)),
            Self::Window(of, Window::Rolling(count, unit)) => {
                format!("rolling({}, {count} {})", text(of), unit.name())
            }
            Self::PerBuyer(function, of) => format!("{function}({} by buyer)", of.text()),
            Self::BuyersOver { of, bar, is_share } => format!(
                "{}({} > {bar} by buyer)",
                if *is_share { "avg" } else { "count" },
                of.text()
            ),
            Self::DailyAverage(of) => format!("avg({} by day)", of.text()),
            Self::Picked { of, is_last } => {
                format!("{}({} by buyer)", if *is_last { "last" } else { "first" }, of.text())
            }
            Self::Funnel { steps, days, is_rate } => {
                let all =
                    steps.iter().map(Plain::text).chain(days.map(|days| format!("{days} days")));
                format!(
                    "funnel{}({} by buyer)",
                    if *is_rate { "_rate" } else { "" },
                    all.collect::<Vec<_>>().join(", ")
                )
            }
            Self::Conversions { start, then, days } => {
                format!("conversions({}, {}, {days} days by buyer)", start.text(), then.text())
            }
            Self::Retention { start, then, unit } => {
                format!("retention({}, {}, 1 {} by buyer)", start.text(), then.text(), unit.name())
            }
        }
    }
}
