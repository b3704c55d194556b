//! Period phrases, placed in the calendar by the asker's clock and the context's fiscal year.

mod clock;
mod cursor;
mod mentions;
mod phrase;
mod point;
mod span;
mod write;
mod year;

use jiff::ZonedDateTime;
use plumbline_context::Settings;
use plumbline_proto::Period;

pub use self::clock::Clock;
pub use self::mentions::{Bounds, Mention, mentioned_periods};
pub use self::phrase::{Form, When, leading};
pub use self::point::Point;
pub use self::span::{Length, Span};
pub use self::year::is_fiscal;
use crate::words;

pub const NO_FISCAL_YEAR: &str = "I don't know when your fiscal year starts. \
                                  An owner can set `fiscal_year_start` in context.yaml.";

/// Reads a text that is one period and nothing else. All time has two empty ends.
pub fn read_period(text: &str, now: &ZonedDateTime, settings: &Settings) -> Result<Period, String> {
    let unknown = "That isn't a period. Write one like `last month`, `Q2 2025`, `since March` or \
                   `2025-03-01 to 2025-03-15`.";
    let tokens = words::tokens_of(text).ok_or(unknown)?;
    let clock = Clock::new(now, settings);
    if clock.year_start.is_none() && tokens.iter().any(is_fiscal) {
        return Err(NO_FISCAL_YEAR.to_owned());
    }
    let lead = words::roles(&tokens).find(|(_, role)| *role == words::Role::In);
    let whole = |skip: usize| {
        leading(&tokens[skip..], clock).filter(|(length, _)| skip + length == tokens.len())
    };
    let (_, meanings) = whole(0).or_else(|| whole(lead?.0)).ok_or(unknown)?;
    let spans: Vec<_> = meanings.iter().filter_map(When::span).collect();
    match spans[..] {
        [] => Err(unknown.to_owned()),
        [only] => Ok(clock.period(only).unwrap_or_default()),
        _ => {
            let meanings: Vec<_> = spans.iter().map(|span| span.words(clock, "")).collect();
            Err(format!("That period has several meanings. Write one: {}.", meanings.join(", or ")))
        }
    }
}
