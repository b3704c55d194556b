//! A cell's meaning, whatever its format.

use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};

use super::number::{Number, Shaping};

/// The formats of a day or a month. Each is paired with the text that is added to make it a full date.
const DATE_FORMATS: [(&str, &str); 10] = [
    ("", "%Y/%m/%d"),
    ("", "%d %B %Y"),
    ("", "%d %b %Y"),
    ("", "%B %d, %Y"),
    ("", "%b %d, %Y"),
    ("1 ", "%d %Y-%m"),
    ("1 ", "%d %Y/%m"),
    ("1 ", "%d %B %Y"),
    ("1 ", "%d %b %Y"),
    ("1 ", "%d %b-%Y"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Null,
    /// A number, with the start of the period that it could stand for. For example, 202503 could be a month.
    Number(Number, Option<DateTime>),
    Time(Time),
    /// In lower case.
    Text(String),
}

/// A moment, or a period by its start.
#[derive(Clone, Debug, PartialEq)]
pub struct Time {
    written: DateTime,
    /// For a time with an offset: the instant, and the same instant in the asker's time zone.
    fixed: Option<(Timestamp, DateTime)>,
}

impl Cell {
    pub fn read(text: Option<&str>, shaping: &Shaping, zone: &TimeZone) -> Self {
        let Some(text) = text else { return Self::Null };
        // A FixedString is padded with NULs.
        let lower = text.trim_end_matches('\0').to_lowercase();
        let text = match lower.as_str() {
            // An average of no rows is NaN or NULL, by the column's type alone.
            "nan" | "-nan" => return Self::Null,
            "true" => "1",
            "false" => "0",
            text => text,
        };
        if let Some(number) = Number::parse(text, shaping) {
            return Self::Number(number, numbered_period(text).map(DateTime::from));
        }
        Time::parse(text, zone).map_or(Self::Text(lower), Self::Time)
    }

    pub fn number(&self) -> Option<&Number> {
        match self {
            Self::Number(number, _) => Some(number),
            _ => None,
        }
    }

    /// This cell as a fraction, if it is a percentage.
    pub fn hundredth(&self) -> Self {
        self.number().map_or(self.clone(), |number| Self::Number(number.hundredth(), None))
    }

    /// Whether `given` means the same as this expected cell.
    pub fn accepts(&self, given: &Self) -> bool {
        match (self, given) {
            (Self::Number(expected, _), Self::Number(given, _)) => expected.accepts(given),
            (Self::Time(expected), Self::Time(given)) => expected.is(given),
            (Self::Time(time), Self::Number(_, start))
            | (Self::Number(_, start), Self::Time(time)) => {
                start.is_some_and(|start| time.reads(start))
            }
            _ => self == given,
        }
    }
}

impl Time {
    fn parse(text: &str, zone: &TimeZone) -> Option<Self> {
        let Ok(pieces) = Pieces::parse(text) else {
            return Some(Self { written: named_period(text)?.into(), fixed: None });
        };
        let written = pieces.date().to_datetime(pieces.time().unwrap_or(civil::Time::midnight()));
        let instant =
            pieces.to_numeric_offset().and_then(|offset| offset.to_timestamp(written).ok());
        Some(Self { written, fixed: instant.map(|instant| (instant, zone.to_datetime(instant))) })
    }

    fn is(&self, other: &Self) -> bool {
        match (self.fixed, other.fixed) {
            (Some((one, _)), Some((other, _))) => one == other,
            (Some(_), None) => self.reads(other.written),
            (None, _) => other.reads(self.written),
        }
    }

    fn reads(&self, clock: DateTime) -> bool {
        self.written == clock || self.fixed.is_some_and(|(_, local)| local == clock)
    }
}

/// A year, month or day as `toYear`, `toYYYYMM` and `toYYYYMMDD` write it.
fn numbered_period(text: &str) -> Option<Date> {
    let rest = match text.len() {
        4 => "0101",
        6 => "01",
        8 => "",
        _ => return None,
    };
    format!("{text}{rest}").parse().ok()
}

fn named_period(text: &str) -> Option<Date> {
    let parse =
        |(before, format): (&str, &str)| Date::strptime(format, format!("{before}{text}")).ok();
    let date = quarter(text).or_else(|| DATE_FORMATS.into_iter().find_map(parse));
    // "10-12" is a range, not December of the year 10.
    date.filter(|date| date.year() >= 1000)
}

fn quarter(text: &str) -> Option<Date> {
    let (left, right) = text.split_once(['-', ' '])?;
    let (year, quarter) = if left.starts_with('q') { (right, left) } else { (left, right) };
    let quarter: i8 = quarter.strip_prefix('q')?.parse().ok().filter(|n| (1..=4).contains(n))?;
    Date::new(year.parse().ok()?, quarter * 3 - 2, 1).ok()
}
