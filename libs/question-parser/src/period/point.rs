//! One named stretch of the calendar: a day, week, month, quarter, half or year.

use jiff::civil::{Date, DateTime};
use plumbline_language::date;
use plumbline_proto::Grain;

use super::cursor::Cursor;
use super::span::{Length, Span};
use super::year::Year;
use crate::words::List;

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
            c.skip(List::The);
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
        self.take(List::WeekOf)?;
        let [day] = self.attempt(Self::named).or_else(|| self.numeric())?[..] else { return None };
        let start = day.span.start.filter(|_| day.span.length == Length::Days(1))?;
        Span::starting(self.clock.floor(start.date(), Grain::Week)?, Length::Days(7)).map(Point::of)
    }

    /// "The first 10 days of May" or "the last day of last month".
    fn days_of(&mut self) -> Option<Point> {
        let end = [List::First, List::Last].into_iter().find(|list| self.skip(*list))?;
        let (count, Grain::Day) = self.stretch().or_else(|| Some((1, self.unit()?)))? else {
            return None;
        };
        self.take(List::Of)?;
        let [Point { span: whole, .. }] = self.points()?[..] else { return None };
        let days = Length::Days(count);
        let start = if end == List::First { whole.start? } else { days.add(whole.end?, -1)? };
        let fits = count < whole.days()? && (end == List::First || !whole.running);
        Span::starting(start, days).filter(|_| fits).map(Point::of)
    }

    /// The latest Saturday and Sunday that are over.
    fn weekend(&mut self) -> Option<Point> {
        self.take(List::Weekend)?;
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
        let meanings = date::in_digits(word).into_iter();
        let points = meanings
            .filter_map(|date| self.dated(self.yearly(date)?, date.year.map(Year::Numbered)));
        let points: Vec<Point> = points.flatten().collect();
        Some(points).filter(|points| !points.is_empty())
    }

    /// "3 May", "May 3rd, 2024", "March last year", "2025 Q2" or "last March".
    fn named(&mut self) -> Option<Vec<Point>> {
        if let Some((year, months)) = self.attempt(|c| Some((c.numbered_year()?, c.months()?))) {
            return self.dated(months, Some(year));
        }
        let today = self.clock.today();
        if let Some(months) = self.attempt(|c| c.take(List::Last).and_then(|_| c.months())) {
            let latest = months.latest(today)?;
            let is_over = latest.end <= Some(today.into());
            let span = if is_over { latest } else { latest.back(Length::Months(12))? };
            return Some(vec![Point::of(span)]);
        }
        if let Some(months) = self.attempt(|c| c.take(List::This).and_then(|_| c.months())) {
            return self.dated(months, Some(Year::Back(0)));
        }
        self.skip(List::MonthNoun);
        let day = self.parse(date::day_and_month).and_then(|day| self.yearly(day));
        let yearly = day.or_else(|| self.months())?;
        let year = self.year_after();
        self.dated(yearly, year)
    }

    /// A month, or a quarter or half of the calendar or the fiscal year.
    fn months(&mut self) -> Option<Yearly> {
        let has_basis = self.basis();
        let part = self.parse(date::part_of_year)?;
        self.yearly(part).filter(|_| !has_basis || part.month.is_none())
    }

    fn yearly(&self, date: date::Date) -> Option<Yearly> {
        let year_start = self.clock.first_month();
        let part = |nth: i8, months| Yearly::Part { nth: nth - 1, months, year_start };
        match (date.month, date.day) {
            (Some(month), Some(day)) => Some(Yearly::Day { month, day }),
            (Some(month), None) => Some(Yearly::Month(month)),
            _ => date.quarter.map(|nth| part(nth, 3)).or(date.half.map(|nth| part(nth, 6))),
        }
    }

    /// "3", "3rd" or "the 3rd".
    pub fn day_number(&mut self) -> Option<i8> {
        self.attempt(|c| {
            c.skip(List::The);
            c.word_as(date::day)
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
        let span = if let Some(days) = self.take(List::NearDays) {
            ago(days as i64, Grain::Day)?
        } else if self.skip(List::This) {
            self.complete();
            let unit = self.unit()?;
            self.clock.this(unit)?
        } else if self.skip(List::Last) {
            self.complete();
            let unit = self.unit()?;
            self.clock.last(1, unit)?
        } else if let Some(unit) = self.attempt(|c| {
            c.unit().filter(|_| c.skip(List::Before) && c.skip(List::Last) && c.unit().is_none())
        }) {
            ago(2, unit)?
        } else {
            let (count, unit) = self.stretch()?;
            self.take(List::Ago)?;
            // "Two months ago" may be a day or a month.
            ago(count, Some(unit).filter(|unit| *unit == Grain::Day)?)?
        };
        Some(Point::of(span))
    }

    /// "Monday", "last Friday" or "Tuesday last week".
    fn weekday(&mut self) -> Option<Point> {
        let last = self.skip(List::Last);
        let weekday = i64::from(self.word_as(date::weekday)? - 1);
        let offset = |date: Date| i64::from(date.weekday().to_monday_zero_offset());
        let week = self.attempt(|c| {
            c.skip(List::Of);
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
