//! One named stretch of the calendar: a day, week, month, quarter, half or year.

use jiff::civil::{Date, DateTime};
use plumbline_proto::Grain;

use super::cursor::Cursor;
use super::span::{Length, Span};
use super::year::{Year, year_of};
use crate::words;

/// A stretch that comes round every year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yearly {
    /// A quarter or a half, counted from zero, of a year that starts in the month `year_start`.
    Part {
        nth: i8,
        months: i8,
        year_start: i8,
    },
    Month(i8),
    Day {
        month: i8,
        day: i8,
    },
}

impl Yearly {
    /// The occurrence in the year that starts on a date.
    fn within(self, start: Date) -> Option<Span> {
        let date = |month: i8, day| {
            Date::new(start.year() + i16::from(month < start.month()), month, day).ok()
        };
        match self {
            Self::Part { nth, months, .. } => {
                let length = Length::Months(months.into());
                Span::starting(length.add(start.into(), nth.into())?, length)
            }
            Self::Month(month) => Span::starting(date(month, 1)?.into(), Length::Months(1)),
            Self::Day { month, day } => Span::day(date(month, day)?),
        }
    }

    /// The occurrence so many years after the one in the same year as a date.
    pub fn near(self, date: Date, ahead: i16) -> Option<Span> {
        let month = if let Self::Part { year_start, .. } = self { year_start } else { 1 };
        let year = date.year() - i16::from(date.month() < month) + ahead;
        self.within(Date::new(year, month, 1).ok()?)
    }

    /// The latest occurrence that starts by a date. 29 February can be eight years back.
    pub fn latest(self, by: Date) -> Option<Span> {
        let mut spans = (0..=8).filter_map(|back| self.near(by, -back));
        spans.find(|span| span.start <= Some(by.into()))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub span: Span,
    pub yearly: Option<Yearly>,
    /// Its year was written.
    pub dated: bool,
}

impl Point {
    pub fn of(span: Span) -> Self {
        Self { span, ..Self::default() }
    }

    /// How it comes round, if no year was written.
    pub fn floating(self) -> Option<Yearly> {
        self.yearly.filter(|_| !self.dated)
    }

    /// A day in its year, if that was written.
    pub fn anchor(self) -> Option<Date> {
        self.span.start.filter(|_| self.dated).map(|start| start.date())
    }
}

impl Cursor<'_> {
    /// The point that comes next. There are several if the day and month could be either way
    /// round, or if the year could be one of several.
    pub fn points(&mut self) -> Option<Vec<Point>> {
        self.attempt(|c| {
            c.skip("the");
            c.basis();
            let one = |point: Point| vec![point];
            c.attempt(Self::numeric)
                .or_else(|| c.attempt(Self::week_of).map(one))
                .or_else(|| c.attempt(Self::days_of).map(one))
                .or_else(|| c.attempt(Self::weekend).map(one))
                .or_else(|| c.attempt(Self::named))
                .or_else(|| c.attempt(Self::relative).map(one))
                .or_else(|| c.attempt(Self::weekday).map(one))
                .or_else(|| c.attempt(Self::whole_year))
        })
    }

    /// Each occurrence that a stretch and its year, if it has one, may mean.
    pub fn dated(&self, mut yearly: Yearly, year: Option<Year>) -> Option<Vec<Point>> {
        if let Yearly::Part { year_start, .. } = &mut yearly {
            *year_start = self.clock.first_month();
        }
        let point = |span| Point { span, yearly: Some(yearly), dated: year.is_some() };
        let Some(year) = year else { return Some(vec![point(yearly.latest(self.clock.today())?)]) };
        let starts = match (yearly, year, self.calendar_start(year)) {
            (Yearly::Part { .. }, ..) | (.., None) => self.own_starts(year),
            (_, Year::Numbered(_), Some(calendar)) => vec![calendar],
            (_, Year::Back(_), Some(calendar)) => [vec![calendar], self.own_starts(year)].concat(),
        };
        let mut points: Vec<_> =
            starts.into_iter().filter_map(|start| yearly.within(start)).map(point).collect();
        points.dedup();
        Some(points).filter(|points| !points.is_empty())
    }

    fn week_of(&mut self) -> Option<Point> {
        self.take("week of")?;
        let [day] = self.attempt(Self::named).or_else(|| self.numeric())?[..] else { return None };
        let start = day.span.start.filter(|_| day.span.length == Length::Days(1))?;
        Span::starting(self.clock.floor(start.date(), Grain::Week)?, Length::Days(7)).map(Point::of)
    }

    /// "The first 10 days of May" or "the last day of last month".
    fn days_of(&mut self) -> Option<Point> {
        let end = ["first", "last"].into_iter().find(|list| self.skip(list))?;
        let (count, Grain::Day) = self.stretch().or_else(|| Some((1, self.unit()?)))? else {
            return None;
        };
        self.take("of")?;
        let [Point { span: whole, .. }] = self.points()?[..] else { return None };
        let days = Length::Days(count);
        let start = if end == "first" { whole.start? } else { days.add(whole.end?, -1)? };
        let fits = count < whole.days()? && (end == "first" || !whole.running);
        Span::starting(start, days).filter(|_| fits).map(Point::of)
    }

    /// The latest Saturday and Sunday that are over.
    fn weekend(&mut self) -> Option<Point> {
        self.take("weekend")?;
        let today = self.clock.today();
        let back = Length::Days(i64::from(today.weekday().to_monday_zero_offset()) + 2);
        Span::starting(back.add(today.into(), -1)?, Length::Days(2)).map(Point::of)
    }

    /// `2025-03-04`, `2025-03`, `2025q1`, `2025-03-04t10:00`, `03/04` or `03/04/2025`.
    fn numeric(&mut self) -> Option<Vec<Point>> {
        let word = self.word().filter(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
        if word.contains(':') {
            let moment: DateTime = word.parse().ok().filter(|t: &DateTime| t.year() > 0)?;
            return Some(vec![Point::of(Span::between(Some(moment), Some(moment)))]);
        }
        let numbered = |year| year_of(year).map(Year::Numbered);
        if let Some((year, quarter)) = word.split_once('q') {
            let nth = quarter.parse::<i8>().ok().filter(|q| (1..=4).contains(q))? - 1;
            return self.dated(self.part(nth, 3), Some(numbered(year)?));
        }
        let day = |month: &str, day: &str, year| {
            self.dated(Yearly::Day { month: month.parse().ok()?, day: day.parse().ok()? }, year)
        };
        let either = |a, b, year| day(a, b, year).into_iter().chain(day(b, a, year)).flatten();
        let parts: Vec<&str> = word.split(['-', '/', '.']).collect();
        let mut points: Vec<Point> = match parts[..] {
            [year, month] if year.len() == 4 && !word.contains('.') => {
                self.dated(Yearly::Month(month.parse().ok()?), Some(numbered(year)?))?
            }
            [year, m, d] if year.len() == 4 => day(m, d, Some(numbered(year)?))?,
            [a, b] if word.contains('/') => either(a, b, None).collect(),
            [a, b, year] => either(a, b, Some(numbered(year)?)).collect(),
            _ => return None,
        };
        points.dedup();
        Some(points).filter(|points| !points.is_empty())
    }

    /// "3 May", "May 3rd, 2024", "March last year", "2025 Q2" or "last March".
    fn named(&mut self) -> Option<Vec<Point>> {
        if let Some((year, months)) = self.attempt(|c| Some((c.numbered_year()?, c.months()?))) {
            return self.dated(months, Some(year));
        }
        let today = self.clock.today();
        if let Some(months) = self.attempt(|c| c.take("last").and_then(|_| c.months())) {
            let latest = months.latest(today)?;
            let is_over = latest.end <= Some(today.into());
            let span = if is_over { latest } else { latest.back(Length::Months(12))? };
            return Some(vec![Point::of(span)]);
        }
        if let Some(months) = self.attempt(|c| c.take("this").and_then(|_| c.months())) {
            return self.dated(months, Some(Year::Back(0)));
        }
        self.skip("month noun");
        let day_first = self.attempt(|c| {
            let day = c.day_number()?;
            c.skip("of");
            Some(Yearly::Day { month: c.month()?, day })
        });
        let yearly = day_first
            .or_else(|| {
                self.attempt(|c| Some(Yearly::Day { month: c.month()?, day: c.day_number()? }))
            })
            .or_else(|| self.months())?;
        let year = self.year_after();
        self.dated(yearly, year)
    }

    fn month(&mut self) -> Option<i8> {
        self.take("months").map(|month| month as i8 + 1)
    }

    fn months(&mut self) -> Option<Yearly> {
        self.month().map(Yearly::Month).or_else(|| {
            self.basis();
            [("quarters", 3), ("halves", 6)].into_iter().find_map(|(list, months)| {
                let nth = self.take(list)? as i8;
                Some(self.part(nth, months))
            })
        })
    }

    fn part(&self, nth: i8, months: i8) -> Yearly {
        Yearly::Part { nth, months, year_start: self.clock.first_month() }
    }

    /// "3", "3rd" or "the 3rd".
    pub fn day_number(&mut self) -> Option<i8> {
        self.attempt(|c| {
            c.skip("the");
            let word = c.word()?;
            let digits = word.trim_end_matches(char::is_alphabetic);
            let ending = &word[digits.len()..];
            let is_day = ending.is_empty() || words::has("ordinal endings", ending);
            digits.parse().ok().filter(|day| is_day && (1..=31).contains(day))
        })
    }

    fn whole_year(&mut self) -> Option<Vec<Point>> {
        let year = self.numbered_year()?;
        let mut starts =
            [Vec::from_iter(self.calendar_start(year)), self.own_starts(year)].concat();
        starts.dedup();
        let whole = |start: Date| Span::starting(start.into(), Length::Months(12)).map(Point::of);
        starts.into_iter().map(whole).collect()
    }

    /// "yesterday", "this month", "last week" or "3 days ago".
    fn relative(&mut self) -> Option<Point> {
        let clock = self.clock;
        let ago = |count: i64, unit| {
            let length = Length::of(1, unit);
            Span::starting(length.add(clock.floor(clock.today(), unit)?, -count)?, length)
        };
        let span = if let Some(days) = self.take("near days") {
            ago(days as i64, Grain::Day)?
        } else if self.skip("this") {
            self.complete();
            let unit = self.unit()?;
            self.clock.this(unit)?
        } else if self.skip("last") {
            self.complete();
            let unit = self.unit()?;
            self.clock.last(1, unit)?
        } else if let Some(unit) = self.attempt(|c| {
            c.unit().filter(|_| c.skip("before") && c.skip("last") && c.unit().is_none())
        }) {
            ago(2, unit)?
        } else {
            let (count, unit) = self.stretch()?;
            self.take("ago")?;
            // "Two months ago" may be a day or a month.
            ago(count, Some(unit).filter(|unit| *unit == Grain::Day)?)?
        };
        Some(Point::of(span))
    }

    /// "Monday", "last Friday" or "Tuesday last week".
    fn weekday(&mut self) -> Option<Point> {
        let last = self.skip("last");
        let weekday = self.take("weekdays")? as i64;
        let offset = |date: Date| i64::from(date.weekday().to_monday_zero_offset());
        let week = self.attempt(|c| {
            c.skip("of");
            c.relative().filter(|week| week.span.length == Length::Days(7))
        });
        let today = self.clock.today();
        let day = match week.and_then(|week| week.span.start) {
            Some(start) => {
                Length::Days((weekday - offset(start.date())).rem_euclid(7)).add(start, 1)?
            }
            None => {
                let back = (offset(today) - weekday).rem_euclid(7);
                Length::Days(if last && back == 0 { 7 } else { back }).add(today.into(), -1)?
            }
        };
        Span::day(day.date()).map(Point::of)
    }
}
