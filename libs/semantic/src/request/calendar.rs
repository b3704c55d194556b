//! The buckets of a grain, in the asker's zone and the context's calendar.

use jiff::civil::{Date, Weekday};
use jiff::{SignedDuration, Span as Length, Timestamp, ToSpan, ZonedDateTime};
use plumbline_context::WeekStart;
use plumbline_proto::Grain;

use super::{Request, distinct};

/// When a table's rows begin and end.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub first: Timestamp,
    pub last: Timestamp,
    /// Nearly every day in between has rows, so a day before or after is missing, not empty.
    pub is_dense: bool,
}

pub fn length(grain: Grain) -> Length {
    match grain {
        Grain::Minute => 1.minute(),
        Grain::Hour => 1.hour(),
        Grain::Day | Grain::Unspecified => 1.day(),
        Grain::Week => 1.week(),
        Grain::Month => 1.month(),
        Grain::Quarter => 3.months(),
        Grain::Year => 1.year(),
    }
}

impl Request {
    pub fn is_fiscal(&self) -> bool {
        self.year_start != 1
    }

    pub fn local(&self, at: Timestamp) -> ZonedDateTime {
        at.to_zoned_datetime(self.zone.rules.clone())
    }

    /// The first day of the bucket that holds this day.
    pub fn first_day(&self, day: Date, grain: Grain) -> Date {
        let week_start = match self.week_start {
            WeekStart::Monday => Weekday::Monday,
            WeekStart::Sunday => Weekday::Sunday,
        };
        let months = (day.month() - self.year_start).rem_euclid(12);
        match grain {
            Grain::Week => day.saturating_sub(day.weekday().since(week_start).days()),
            Grain::Month => day.first_of_month(),
            Grain::Quarter => day.first_of_month().saturating_sub((months % 3).months()),
            Grain::Year => day.first_of_month().saturating_sub(months.months()),
            _ => day,
        }
    }

    /// The start of the bucket that holds this instant.
    pub fn bucket_of(&self, at: Timestamp, grain: Grain) -> ZonedDateTime {
        let at = self.local(at);
        let seconds = SignedDuration::new(at.second().into(), at.subsec_nanosecond());
        match grain {
            Grain::Minute => at.saturating_sub(seconds),
            Grain::Hour => {
                at.saturating_sub(seconds + SignedDuration::from_mins(at.minute().into()))
            }
            _ => self
                .first_day(at.date(), grain)
                .to_zoned_datetime(self.zone.rules.clone())
                .unwrap_or(at),
        }
    }

    /// The starts of the buckets that the period cuts short, or that are still under way.
    pub fn clipped(&self) -> Vec<ZonedDateTime> {
        let Some(grain) = self.grain.filter(|_| self.table().snapshot.is_none()) else {
            return Vec::new();
        };
        let [start, end] = self.period.instants(&self.zone.rules);
        let is_inside =
            |at: &Timestamp| start.is_none_or(|it| it <= *at) && end.is_none_or(|it| *at < it);
        let cuts = |at: Timestamp| Some(self.bucket_of(at, grain)).filter(|it| it.timestamp() < at);
        let under_way = self.now.filter(is_inside).map(|now| self.bucket_of(now, grain));
        let mut all: Vec<_> = [start, end].into_iter().flatten().filter_map(cuts).collect();
        all.extend(under_way);
        if let Some(extent) = self.extent.filter(|extent| extent.is_dense && self.ranks_lowest()) {
            let ends =
                [(extent.first, 0), (extent.last, 1)].into_iter().filter(|it| is_inside(&it.0));
            let ends =
                ends.map(|(at, days)| (at, self.local(at).date().saturating_add(days.days())));
            let cut = ends.filter(|(_, edge)| self.first_day(*edge, grain) != *edge);
            all.extend(cut.map(|(at, _)| self.bucket_of(at, grain)));
        }
        all.sort();
        distinct(all)
    }

    /// The first bucket in which there could be rows, and how many buckets that is with the rest.
    pub fn buckets(&self) -> Option<(ZonedDateTime, i64)> {
        let (grain, extent) = self.grain.zip(self.extent)?;
        let [start, end] = self.period.instants(&self.zone.rules);
        // A state lasts, and an alert must see that rows have stopped. Otherwise they may be late.
        let lasts = self.table().snapshot.is_some() && end.is_some() || self.query.fill;
        let last = self.now.filter(|_| lasts).map_or(extent.last, |now| now.max(extent.last));
        let end = end.and_then(|end| end.checked_sub(1.second()).ok());
        let first = self.bucket_of(start.map_or(extent.first, |it| it.max(extent.first)), grain);
        let last = self.bucket_of(end.map_or(last, |end| end.min(last)), grain);
        let months = |at: &ZonedDateTime| i64::from(at.year()) * 12 + i64::from(at.month());
        let days = last.date().duration_since(first.date()).as_hours() / 24;
        let steps = match grain {
            Grain::Minute => last.duration_since(&first).as_mins(),
            Grain::Hour => last.duration_since(&first).as_hours(),
            Grain::Day | Grain::Unspecified => days,
            Grain::Week => days / 7,
            Grain::Month => months(&last) - months(&first),
            Grain::Quarter => (months(&last) - months(&first)) / 3,
            Grain::Year => (months(&last) - months(&first)) / 12,
        };
        Some((first, (steps + 1).max(0)))
    }

    /// How an answer names the bucket that starts on this day.
    pub fn bucket_name(&self, first: Date, grain: Grain) -> String {
        let last = first.saturating_add(length(grain)).saturating_sub(1.day());
        match grain {
            Grain::Month => first.strftime("%B %Y").to_string(),
            Grain::Quarter | Grain::Year if self.is_fiscal() => {
                format!("{} to {}", first.strftime("%B %Y"), last.strftime("%B %Y"))
            }
            Grain::Quarter => format!("Q{} {}", (first.month() + 2) / 3, first.year()),
            Grain::Year => first.year().to_string(),
            _ => first.to_string(),
        }
    }
}
