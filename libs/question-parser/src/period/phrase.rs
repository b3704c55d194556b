//! Period phrases: points of the calendar, ranges of them, and stretches back from now.

use plumbline_proto::Grain;

use super::clock::Clock;
use super::cursor::Cursor;
use super::point::{Point, Yearly};
use super::span::{Length, Span};
use crate::words::{self, List, Token};

/// One meaning of a period phrase.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct When {
    /// `None` if the phrase only means something beside another period.
    pub point: Option<Point>,
    /// What it means beside another period, as "the month before" does.
    pub earlier: Option<Earlier>,
    /// The ends of a range, which a question about change compares.
    pub ends: Option<(Span, Span)>,
    pub form: Form,
    /// Its year could be another, which the asker has to rule out even if that one is still to come.
    pub unsure: bool,
    /// "Last November", which beside that very month is the one a year before.
    pub is_last_named: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Earlier {
    /// `Unknown` stands for the other period's own length.
    pub by: Length,
    /// The same stretch of the earlier unit, rather than all of it.
    pub same_stretch: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Plain,
    /// "The last 6 months".
    Rolling,
    /// "Year to date".
    ToDate,
    /// "As of 3 May": a state at a moment.
    State,
}

impl When {
    pub fn of(span: Span) -> Self {
        Self::at(Point::of(span))
    }

    fn at(point: Point) -> Self {
        Self { point: Some(point), ..Self::default() }
    }

    fn shaped(span: Span, form: Form) -> Self {
        Self { form, ..Self::of(span) }
    }

    pub fn span(&self) -> Option<Span> {
        self.point.map(|point| point.span)
    }
}

/// The longest period phrase with which the tokens begin: its length and its meanings.
pub fn leading(tokens: &[Token], clock: Clock) -> Option<(usize, Vec<When>)> {
    let mut start = Cursor { rest: tokens, clock, fiscal: false };
    let over = start.skip(List::Over);
    let readers = [
        Cursor::range,
        Cursor::open,
        Cursor::onwards,
        Cursor::rolling,
        Cursor::unit_so_far,
        Cursor::earlier,
        Cursor::single,
    ];
    let read = readers.into_iter().filter_map(|reader| {
        let mut cursor = start;
        let mut meanings = reader(&mut cursor).filter(|meanings| !meanings.is_empty())?;
        let unsure = clock.first_month() != 1 && meanings.len() > 1;
        let length = tokens.len() - cursor.rest.len();
        let is_last_named = matches!(&tokens[..length], [last, name]
            if words::has(List::Last, &last.word) && words::grain(&name.word).is_none());
        meanings.iter_mut().for_each(|when| *when = When { unsure, is_last_named, ..*when });
        Some((length, meanings))
    });
    // "Over 2000" is more often a threshold than a year.
    let is_threshold = |length: usize| over && length == 2 && tokens[1].word.parse::<u32>().is_ok();
    let longest = read.rev().max_by_key(|(length, _)| *length).filter(|(l, _)| !is_threshold(*l));
    longest.or_else(|| {
        let (length, _) = words::leading(List::AllTime, tokens)?;
        Some((length, vec![When::of(Span::default())]))
    })
}

impl Cursor<'_> {
    fn single(&mut self) -> Option<Vec<When>> {
        let so_far = self.skip(List::SoFar);
        if so_far {
            self.skip(List::Of);
        }
        let mut points = self.points()?;
        // A moment is an end of a range, but no period.
        points.retain(|point| point.span.start != point.span.end);
        let end = self.clock.end_of_today();
        if points.iter().all(|point| point.span.end >= end) && (so_far || self.skip(List::SoFar)) {
            for Point { span, .. } in &mut points {
                *span = Span { end, running: span.running || span.end > end, ..*span };
            }
        }
        Some(points.into_iter().map(When::at).collect())
    }

    fn unit_so_far(&mut self) -> Option<Vec<When>> {
        self.skip(List::The);
        self.basis();
        let unit = *[Grain::Week, Grain::Month, Grain::Quarter, Grain::Year]
            .get(self.take(List::ToDate)?)?;
        Some(vec![When::shaped(self.clock.this(unit)?, Form::ToDate)])
    }

    /// "The last 7 days", "the past month" or "the previous week".
    fn rolling(&mut self) -> Option<Vec<When>> {
        self.skip(List::The);
        let list =
            [List::Last, List::Past, List::Previous].into_iter().find(|list| self.skip(*list))?;
        let whole = self.complete();
        let stretch = self.stretch();
        let (count, unit) = stretch.or_else(|| Some((1, self.unit()?)))?;
        let form = if count > 1 { Form::Rolling } else { Form::Plain };
        let mut when = When::shaped(self.clock.last(count, unit)?, form);
        if let (Grain::Day, Some(_)) = (unit, stretch)
            && self.skip(List::IncludingToday)
        {
            let days = Length::Days(count);
            return Some(vec![When::shaped(
                Span::starting(days.add(self.clock.end_of_today()?, -1)?, days)?,
                form,
            )]);
        }
        if list == List::Previous {
            when.earlier = Some(Earlier { by: Length::of(count, unit), same_stretch: false });
        }
        let mut meanings = vec![when];
        // People use "the past week" both for last week and for the last 7 days.
        if list == List::Past && stretch.is_none() && !whole {
            let other = match unit {
                Grain::Day => self.clock.last(24, Grain::Hour),
                Grain::Week => self.clock.last(7, Grain::Day),
                Grain::Month => self.clock.last(30, Grain::Day),
                Grain::Quarter => self.clock.last(90, Grain::Day),
                Grain::Year => self.clock.last(12, Grain::Month),
                _ => None,
            };
            meanings.extend(other.map(|span| When::shaped(span, Form::Rolling)));
        }
        Some(meanings)
    }

    /// "The previous period", "the week before", "a year ago" or "the same month last year".
    fn earlier(&mut self) -> Option<Vec<When>> {
        self.skip(List::The);
        let (by, same_stretch) = if self.skip(List::Same) {
            self.take(List::Period).or_else(|| self.time_unit().map(|_| 0))?;
            self.skip(List::Of);
            self.skip(List::The);
            let by = if self.skip(List::Last) || self.skip(List::Previous) {
                self.basis();
                Length::of(1, self.unit()?)
            } else {
                let (count, unit) = self.stretch().or_else(|| Some((1, self.unit()?)))?;
                self.take(List::Ago).or_else(|| self.take(List::Earlier))?;
                Length::of(count, unit)
            };
            (by, true)
        } else if self
            .attempt(|c| c.take(List::Previous).and_then(|_| c.take(List::Period)))
            .is_some()
            || self.attempt(|c| c.take(List::Period).and_then(|_| c.take(List::Earlier))).is_some()
        {
            (Length::Unknown, true)
        } else {
            let stretch = self.stretch();
            let (count, unit) = stretch.or_else(|| Some((1, self.unit()?)))?;
            let ago = stretch.is_some() && count == 1 && self.skip(List::Ago);
            // In "by month before 2024" and "the week before March", "before" has an object.
            if !ago && (self.take(List::Earlier).is_none() || self.points().is_some()) {
                return None;
            }
            (Length::of(count, unit), stretch.is_some() && count == 1)
        };
        Some(vec![When { earlier: Some(Earlier { by, same_stretch }), ..When::default() }])
    }

    /// A point, or the instant at which it starts or ends.
    fn bounds(&mut self) -> Option<Vec<Point>> {
        let edge = self.attempt(|c| {
            c.skip(List::The);
            [List::StartOf, List::EndOf].into_iter().find(|list| c.skip(*list))
        });
        let this_unit = |c: &mut Self| {
            c.skip(List::The);
            c.basis();
            let unit = c.unit()?;
            Some(vec![Point::of(c.clock.this(unit)?)])
        };
        let mut points = self.points().or_else(|| edge.and_then(|_| self.attempt(this_unit)))?;
        if let Some(edge) = edge {
            for point in &mut points {
                let moment = if edge == List::StartOf { point.span.start } else { point.span.end };
                *point = Point::of(Span::between(moment, moment));
            }
        }
        Some(points)
    }

    /// "Since March", "before 2024", "until yesterday" or "as of 3 May".
    fn open(&mut self) -> Option<Vec<When>> {
        let lists =
            [List::AtEndOf, List::AsOf, List::Since, List::After, List::Before, List::Until];
        let list = lists.into_iter().find(|list| self.skip(*list))?;
        let today = self.clock.end_of_today();
        if list == List::Since
            && let Some(time) = self.parse(plumbline_language::date::time_of_day)
        {
            let start = self.clock.today().at(time.0, time.1, 0, 0);
            return (start <= self.clock.now.datetime())
                .then(|| vec![When::of(Span::between(Some(start), today))]);
        }
        let meanings = self.bounds()?.into_iter().map(|Point { span, .. }| match list {
            List::AtEndOf => When::shaped(span, Form::State),
            List::AsOf => When::shaped(Span::between(None, span.end), Form::State),
            List::Since => When::of(Span::between(span.start, today)),
            List::After => When::of(Span::between(span.end, today)),
            List::Before => When::of(Span::between(None, span.start)),
            _ => When::of(Span::between(None, span.end)),
        });
        Some(meanings.collect())
    }

    /// "From March onwards"; and "from March", which may mean in it or since it.
    fn onwards(&mut self) -> Option<Vec<When>> {
        let from = self.skip(List::RangeFrom);
        let points = self.bounds()?;
        let today = self.clock.end_of_today();
        let since = points.iter().map(|point| When::of(Span::between(point.span.start, today)));
        if self.skip(List::Onwards) {
            return Some(since.collect());
        }
        let unclear = from && points.iter().all(|point| point.yearly.is_some());
        unclear.then(|| points.iter().copied().map(When::at).chain(since).collect())
    }

    /// "Between 1 and 15 May", "from March to June 2024" or "May 1-15".
    fn range(&mut self) -> Option<Vec<When>> {
        let between = self.skip(List::Between);
        if !between {
            self.skip(List::RangeFrom);
        }
        let firsts = self.attempt(Self::bounds);
        let first_day = if firsts.is_none() { Some(self.day_number()?) } else { None };
        let hyphenated = self.rest.first().is_some_and(|token| token.hyphenated);
        if !(between && self.skip(List::BetweenAnd) || self.skip(List::RangeTo) || hyphenated) {
            return None;
        }
        let clock = self.clock;
        let same_month = |c: &Self, other: &Point, day, year| match other.yearly? {
            Yearly::Day { month, .. } => c.dated(Yearly::Day { month, day }, year),
            _ => None,
        };
        let mut one_month = first_day.is_some();
        let lasts = match self.attempt(Self::bounds) {
            Some(lasts) => lasts,
            None if self.skip(List::Now) => vec![Point::of(Span::day(clock.today())?)],
            None => {
                let (day, year) = (self.day_number()?, self.year_after());
                one_month = true;
                same_month(self, firsts.as_ref()?.first()?, day, year)?
            }
        };
        let firsts = match first_day {
            Some(day) => same_month(self, lasts.first()?, day, None)?,
            None => firsts?,
        };
        self.skip(List::Inclusive);
        // Two dates in digits are written the same way round, and two years numbered the same way.
        let pairs: Vec<(Point, Point)> = if firsts.len() == lasts.len() {
            firsts.into_iter().zip(lasts).collect()
        } else {
            firsts.iter().flat_map(|a| lasts.iter().map(|b| (*a, *b))).collect()
        };
        let meanings = pairs.into_iter().filter_map(|(first, last)| {
            let (first, last) = place(first, last, clock)?;
            let span = Span::between(first.start, last.end);
            let in_order = first.start <= last.start && span.start < span.end;
            (in_order && !(one_month && span.days()? > 31))
                .then_some(When { ends: Some((first, last)), ..When::of(span) })
        });
        Some(meanings.collect())
    }
}

/// Gives the ends of a range the years that were left out.
fn place(first: Point, last: Point, clock: Clock) -> Option<(Span, Span)> {
    let following = |yearly: Yearly, first: Span| {
        let start = first.start?.date();
        (0..=1).filter_map(|ahead| yearly.near(start, ahead)).find(|s| s.start >= first.start)
    };
    match (first.floating(), last.floating()) {
        (None, None) => Some((first.span, last.span)),
        (None, Some(yearly)) => Some((first.span, following(yearly, first.span)?)),
        (Some(yearly), None) => Some((yearly.latest(last.span.start?.date())?, last.span)),
        (Some(from), Some(to)) => match following(to, first.span)? {
            // A range that has begun this year is meant even if it isn't over.
            end if to.near(clock.today(), 0).is_none_or(|it| end.start <= it.start) => {
                Some((first.span, end))
            }
            _ => Some((from.latest(last.span.start?.date())?, last.span)),
        },
    }
}
