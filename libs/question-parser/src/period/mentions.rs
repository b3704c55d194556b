//! The periods in a text whose other words need not be understood.

use std::ops::Range;

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use plumbline_context::Settings;

use super::{Clock, Form, Length, Span, When, leading};
use crate::words;

/// A local start and end, of which the end is not included. `None` is no bound.
pub type Bounds = (Option<DateTime>, Option<DateTime>);

/// How far a statement's `now()` may be from the time at which the question was asked.
const CLOCK_SLACK: Length = Length::Minutes(10);

/// A period phrase.
#[derive(Clone, Debug)]
pub struct Mention {
    /// Bytes of the text.
    pub at: Range<usize>,
    /// For each meaning: what every fair reading of it covers, and what none goes beyond. The two
    /// differ for a period such as "the last 30 days", which may or may not include today.
    pub meanings: Vec<(Bounds, Bounds)>,
    /// The two ends of a range, which a question about change compares.
    pub ends: Vec<Bounds>,
    /// It names a moment, as "as of 3 May" does.
    pub is_state: bool,
    /// Its year was not written.
    pub is_floating: bool,
}

/// Every period phrase of a text, other than those for all time.
pub fn mentioned_periods(text: &str, now: &ZonedDateTime, settings: &Settings) -> Vec<Mention> {
    let (tokens, clock) = (words::tokens_of(text).unwrap_or_default(), Clock::new(now, settings));
    let (mut found, mut next) = (Vec::new(), 0);
    while next < tokens.len() {
        let (length, whens) = leading(&tokens[next..], clock).unwrap_or_default();
        let end = next + length.max(1);
        found.push((tokens[next].start..tokens[end - 1].end, whens));
        next = end;
    }
    let points = found.iter().flat_map(|(_, whens)| whens).filter_map(|when| when.point);
    let years: Vec<_> = points.filter_map(|point| point.anchor()).collect();
    let mention = |(at, whens): (Range<usize>, Vec<When>)| {
        let mut meanings = Vec::new();
        for when in &whens {
            // In "January and February 2025", January is of that year too.
            let yearly = when.point.and_then(|point| point.floating());
            let others = years.iter().filter_map(|date| yearly?.near(*date, 0));
            let spans = when.span().into_iter().chain(others);
            let bounded = spans.filter(|span| span.start.is_some() || span.end.is_some());
            meanings.extend(bounded.filter_map(|span| readings(span, when.form, clock)));
        }
        let ends = whens.iter().flat_map(|when| when.ends).flat_map(|(first, last)| [first, last]);
        (!meanings.is_empty()).then(|| Mention {
            at,
            meanings,
            ends: ends.map(|span| (span.start, span.end)).collect(),
            is_state: whens.iter().any(|when| when.form == Form::State),
            is_floating: whens.iter().any(|when| when.point.and_then(|it| it.floating()).is_some()),
        })
    };
    found.into_iter().filter_map(mention).collect()
}

fn readings(span: Span, form: Form, clock: Clock) -> Option<(Bounds, Bounds)> {
    let (Span { start, end, length, .. }, today) = (span, DateTime::from(clock.today()));
    Some(match (form, length) {
        (_, Length::Minutes(_)) if end == Some(clock.now.datetime()) => (
            (CLOCK_SLACK.add(start?, 1), CLOCK_SLACK.add(end?, -1)),
            (CLOCK_SLACK.add(start?, -1), None),
        ),
        (Form::Rolling, Length::Months(_)) => {
            ((Length::Months(1).add(start?, 1), end), (start, None))
        }
        (Form::Rolling, Length::Days(_)) => {
            let back = length.add(today, -1)?;
            let latest = Length::Days(1).add(back, 1).max(start);
            ((latest, end.min(Some(today))), (start.min(Some(back)), None))
        }
        _ if start < Some(today) && end.is_none_or(|end| end > today) => {
            ((start, Some(today)), (start, None))
        }
        _ => ((start, end), (start, end)),
    })
}
