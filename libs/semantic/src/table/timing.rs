//! What a table's `time` really is: an instant or a day, however it is stored.

use std::ops::RangeInclusive;

use jiff::civil::{Date, Weekday};
use plumbline_context::{Table, Unit};
use plumbline_proto::{ColumnFacts, Error};
use plumbline_sql_lexer::tokens;

use super::Source;
use crate::no_figure;
use crate::sql::{Type, closing, dimension_sql, literal, name, split, tidy};

/// How the names start of the conversions with which an owner may have wrapped a column.
const CONVERSIONS: [&str; 9] = [
    "toDate",
    "fromUnixTimestamp",
    "parseDateTimeBestEffort",
    "parseDateTime64BestEffort",
    "CAST",
    "toInt",
    "toUInt",
    "toString",
    "assumeNotNull",
];
/// These make a bucket in the server's zone, which need not be the asker's.
const ROUNDINGS: [&str; 6] =
    ["toDate", "toDate32", "toStartOfDay", "toStartOfWeek", "toMonday", "toStartOfMonth"];

/// The numbers that each way of storing a time gives, for the years that data has.
const ENCODINGS: [(RangeInclusive<i128>, Encoding); 8] = [
    (190_001..=229_912, Encoding::Month),
    (19_000_101..=22_991_231, Encoding::Day),
    (1_990_010_100..=2_099_123_123, Encoding::Hour),
    (100_000_000..=9_999_999_999, Encoding::Epoch(0)),
    (100_000_000_000..=9_999_999_999_999, Encoding::Epoch(3)),
    (19_000_101_000_000..=22_991_231_235_959, Encoding::Second),
    (100_000_000_000_000..=9_999_999_999_999_999, Encoding::Epoch(6)),
    (100_000_000_000_000_000..=9_223_372_036_854_775_807, Encoding::Epoch(9)),
];

/// How a column holds a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    /// As digits, from `YYYYMM` to `YYYYMMDDhhmmss`.
    Month,
    Day,
    Hour,
    Second,
    /// Since 1970, in units with this many decimals of a second.
    Epoch(u32),
    /// As a `Date`, in a time zone that isn't known.
    Date,
}

/// The steps in which a rollup's time moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resolution {
    Hour,
    Week(Weekday),
    Month,
}

#[derive(Clone, Debug, Default)]
pub struct Timing {
    pub sql: String,
    /// The file's own conversion gives other times.
    pub is_corrected: bool,
    /// A column to compare with constants too, since partitions and keys can't be pruned by `sql`.
    pub prune_by: Option<(String, Encoding)>,
    pub resolution: Option<Resolution>,
    /// It is known to be a day, which is the same in every zone.
    pub is_date: bool,
    /// The first and the last day that it had when the facts were gathered.
    pub days: Option<(Date, Date)>,
}

/// The `grain` of the dimension that is this time.
pub fn declared_grain(table: &Table, time: &str) -> Option<Unit> {
    let time = tidy(time);
    table.dimensions.iter().filter(|it| dimension_sql(it) == time).find_map(|it| it.grain)
}

impl Source {
    /// An owner who declares a finer grain knows better than a guess from the rows so far.
    pub fn timing(&self, time: &str) -> Result<Timing, Error> {
        let mut timing = self.observed_timing(time)?;
        let declared = declared_grain(&self.table, time);
        let is_guess = !matches!(timing.prune_by, Some((_, Encoding::Month)));
        timing.resolution.take_if(|resolution| {
            *resolution != Resolution::Hour && is_guess && declared == Some(Unit::Day)
        });
        Ok(timing)
    }

    fn observed_timing(&self, time: &str) -> Result<Timing, Error> {
        let written = Timing { sql: tidy(time), ..Timing::default() };
        let Conversion { function, subject, zone } = Conversion::of(&written.sql);
        let Some(column) = self.facts.columns.iter().find(|it| name(&it.name) == subject) else {
            return Ok(written);
        };
        let (found, function, zone) =
            (Type::parse(&column.r#type), function.as_deref(), zone.as_ref());
        let is_digits = column.greatest.parse::<f64>().is_ok();
        let parses_digits =
            function.is_some_and(|it| it.starts_with("parse")) && column.greatest.len() > 8;
        if found.is_number() || found.is_text() && is_digits && !parses_digits {
            return self.decoded(column, function, zone, written);
        }
        if found.is_text() && column.greatest.len() == 10 && column.greatest.parse::<Date>().is_ok()
        {
            return Ok(Timing {
                sql: format!("toDate32OrNull({subject})"),
                is_date: true,
                ..written
            });
        }
        let takes_day = function.is_some_and(|it| ROUNDINGS.contains(&it));
        // A snapshot's day, or one in a zone that the owner named, is the business's own.
        let follows_asker = self.table.snapshot.is_none() && zone.is_none();
        Ok(match found.is_date() {
            _ if !found.is_any(&["Date"]) => written,
            _ if takes_day && !follows_asker => match function {
                Some("toStartOfDay") => {
                    Timing { sql: format!("toDate({})", written.sql), is_date: true, ..written }
                }
                _ => Timing { is_date: true, ..written },
            },
            true if follows_asker && !column.day_of.is_empty() => Timing {
                sql: name(&column.day_of),
                prune_by: Some((subject.clone(), Encoding::Date)),
                ..self.timing(&name(&column.day_of))?
            },
            true => of_column(column, true),
            false if function.is_some() && !takes_day => written,
            false => Timing { prune_by: self.pruning_day(column), ..of_column(column, false) },
        })
    }

    /// The date column that is this timestamp's day, if the table is partitioned or sorted by it.
    fn pruning_day(&self, time: &ColumnFacts) -> Option<(String, Encoding)> {
        let storage = self.facts.storage.as_ref()?;
        let keys = storage.partition_key.iter().chain(&storage.sorting_key);
        let keys: Vec<_> = keys.flat_map(|sql| plumbline_sql_lexer::columns(sql)).collect();
        let mut days = self.facts.columns.iter().filter(|column| column.day_of == time.name);
        days.find(|day| keys.contains(&day.name)).map(|day| (name(&day.name), Encoding::Date))
    }

    fn decoded(
        &self,
        column: &ColumnFacts,
        function: Option<&str>,
        zone: Option<&String>,
        written: Timing,
    ) -> Result<Timing, Error> {
        let stored = Type::parse(&column.r#type);
        let sql = match name(&column.name) {
            sql if stored.is_text() => format!("toInt64OrNull({sql})"),
            sql if stored.bits().is_none() => format!("toInt64({sql})"),
            sql => sql,
        };
        let encoding = |text: &String| {
            let number = text.split('.').next()?.parse().ok()?;
            ENCODINGS.iter().find(|(range, _)| range.contains(&number)).map(|(_, found)| *found)
        };
        let Some(found) = encoding(&column.greatest) else { return Ok(written) };
        let least = encoding(&column.least).unwrap_or(found);
        let zone = zone.cloned().unwrap_or_else(|| literal(&self.zone));
        let converted = match (least, found) {
            // An expiry or a typing error can put a time in seconds as late as these digits.
            (Encoding::Epoch(0), Encoding::Epoch(0) | Encoding::Hour) => {
                let is_right = function
                    .is_some_and(|it| it.starts_with("toDateTime") || it == "fromUnixTimestamp");
                if is_right { written.sql.clone() } else { format!("toDateTime({sql}, 'UTC')") }
            }
            _ if least != found => {
                return Err(no_figure(format!(
                    "The times in `{}` of {} run from {} to {}, which are in different units. Its \
                     owner must convert each in `time`.",
                    column.name, self.table.table, column.least, column.greatest
                )));
            }
            (_, Encoding::Month) => format!("makeDate32(intDiv({sql}, 100), {sql} % 100, 1)"),
            (_, Encoding::Day) => format!("YYYYMMDDToDate32({sql})"),
            (_, Encoding::Hour) => format!("YYYYMMDDhhmmssToDateTime({sql} * 10000, {zone})"),
            (_, Encoding::Second) => format!("YYYYMMDDhhmmssToDateTime({sql}, {zone})"),
            (_, Encoding::Epoch(3)) => format!("fromUnixTimestamp64Milli(toInt64({sql}), 'UTC')"),
            (_, Encoding::Epoch(6)) => format!("fromUnixTimestamp64Micro(toInt64({sql}), 'UTC')"),
            _ => format!("fromUnixTimestamp64Nano(toInt64({sql}), 'UTC')"),
        };
        let is_seconds = least == Encoding::Epoch(0);
        let is_own = |it: &str| {
            it.starts_with("parse")
                || it.starts_with("fromUnixTimestamp64")
                || written.sql.contains("toString")
        };
        Ok(Timing {
            sql: converted,
            is_corrected: function.is_some_and(|it| !is_own(it)) && !is_seconds,
            prune_by: (!is_seconds && stored.is_number()).then(|| (name(&column.name), found)),
            resolution: match least {
                Encoding::Month => Some(Resolution::Month),
                Encoding::Hour => Some(Resolution::Hour),
                _ => None,
            },
            is_date: matches!(found, Encoding::Month | Encoding::Day),
            days: None,
        })
    }
}

/// An expression with the conversions around it taken off.
struct Conversion {
    /// The outermost one.
    function: Option<String>,
    subject: String,
    zone: Option<String>,
}

impl Conversion {
    fn of(sql: &str) -> Self {
        let tokens = tokens(sql);
        let function = tokens.first().map_or("", |token| token.text);
        let converts = ROUNDINGS.contains(&function)
            || CONVERSIONS
                .iter()
                .any(|start| function.starts_with(start) || function.eq_ignore_ascii_case(start));
        let inside = match closing(&tokens, 1).filter(|close| converts && close + 1 == tokens.len())
        {
            Some(close) => &tokens[2..close],
            None => match tokens.iter().position(|token| token.is(":")) {
                Some(1) => &tokens[..1],
                _ => return Self { function: None, subject: sql.to_owned(), zone: None },
            },
        };
        let is_cast = !converts || function.eq_ignore_ascii_case("CAST");
        let arguments = split(inside.split(|token| token.is("AS")).next().unwrap_or_default());
        let inner = Self::of(arguments.first().map_or("", String::as_str));
        let zone = arguments.last().filter(|it| !is_cast && it.starts_with('\'')).cloned();
        let function = if is_cast { "CAST" } else { function };
        Self { function: Some(function.to_owned()), zone: zone.or(inner.zone), ..inner }
    }
}

/// A rollup's timestamps that are all midnights are days, in the column's own zone.
fn of_column(column: &ColumnFacts, is_date: bool) -> Timing {
    let day = |text: &String| text.get(..10)?.parse::<Date>().ok();
    let days = day(&column.least).zip(day(&column.greatest));
    let is_days = matches!(column.resolution.as_str(), "day" | "week" | "month");
    let sql = name(&column.name);
    Timing {
        sql: if is_days && !is_date { format!("toDate({sql})") } else { sql },
        resolution: match column.resolution.as_str() {
            "hour" => Some(Resolution::Hour),
            "week" => days.map(|(_, last)| Resolution::Week(last.weekday())),
            "month" => Some(Resolution::Month),
            _ => None,
        },
        is_date: is_date || is_days,
        days,
        ..Timing::default()
    }
}
