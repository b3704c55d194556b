//! Puts a span back into words that are read as the same span.

use jiff::civil::{DateTime, Time};

use super::clock::Clock;
use super::phrase::leading;
use super::span::{Length, Span};
use crate::words::{self, List, tokenize};

impl Span {
    /// Such as "in May 2026", or "last month" if those words are in what was asked.
    pub fn words(self, clock: Clock, asked: &str) -> String {
        let means_this = |phrase: &&&str| {
            let span = leading(&tokenize(phrase), clock).and_then(|(_, when)| when.first()?.span());
            span.is_some_and(|span| (span.start, span.end) == (self.start, self.end))
        };
        if let Some(usual) = words::usual(List::UsualPeriods)
            .iter()
            .filter(|phrase| asked.to_lowercase().contains(**phrase))
            .find(means_this)
        {
            return (*usual).to_owned();
        }
        if let Length::Minutes(minutes) = self.length
            && self.end == Some(clock.now.datetime())
        {
            return match minutes % 60 {
                0 if minutes > 60 => format!("in the last {} hours", minutes / 60),
                _ => format!("in the last {minutes} minutes"),
            };
        }
        let calendar = if clock.first_month() == 1 { "" } else { "calendar " };
        let last = |end: DateTime| match Length::Days(1).add(end, -1) {
            Some(day) if end.time() == Time::MIN => moment(day),
            _ => moment(end),
        };
        match (self.start, self.end) {
            (None, None) => "over all time".to_owned(),
            (None, Some(end)) => format!("before {}", moment(end)),
            (Some(start), None) => format!("since {}", moment(start)),
            (Some(start), Some(end)) => match Self::between(self.start, self.end).length {
                Length::Days(1) => format!("on {}", moment(start)),
                Length::Months(1) => format!("in {}", start.strftime("%B %Y")),
                Length::Months(3) if start.month() % 3 == 1 && calendar.is_empty() => {
                    format!("in Q{} {}", start.month() / 3 + 1, start.year())
                }
                Length::Months(12) if start.month() == 1 => {
                    format!("in {calendar}{}", start.year())
                }
                _ => format!("from {} to {}", moment(start), last(end)),
            },
        }
    }
}

fn moment(time: DateTime) -> String {
    let format = if time.time() == Time::MIN { "%-d %B %Y" } else { "%Y-%m-%dT%H:%M:%S" };
    time.strftime(format).to_string()
}
