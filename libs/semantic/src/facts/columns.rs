//! A table's columns: their types and ranges, and how its dates and times relate.

use plumbline_context::Table;
pub use plumbline_language::name_words as words;
use plumbline_proto::{Code, ColumnFacts, Error, TableFacts, cell};
use plumbline_sql_lexer::columns as columns_in;

use super::survey::Measurement;
use crate::database::Database;
use crate::sql::{Type, literal, name, tidy};

/// The columns after these get no range, unless they are the table's time.
const MOST_RANGES: usize = 200;
const DATE_WORDS: [&str; 4] = ["date", "day", "dt", "on"];
const TIME_WORDS: [&str; 6] = ["time", "timestamp", "datetime", "ts", "at", "utc"];
const LOAD_WORDS: [&str; 8] =
    ["updated", "modified", "loaded", "inserted", "ingested", "synced", "processed", "version"];
const ROLLUP_WORDS: [&str; 7] =
    ["bucket", "period", "window", "interval", "rollup", "agg", "summary"];
/// For each resolution: the words for it in a column's or a table's name, and its test, coarsest first.
const RESOLUTIONS: [(&str, &[&str], &str); 4] = [
    ("month", &["month", "monthly"], "toDayOfMonth({}) = 1 AND {midnight}"),
    ("week", &["week", "weekly"], "toDayOfWeek({}) IN (1, 7) AND {midnight}"),
    ("day", &["day", "date", "daily"], "{midnight}"),
    ("hour", &["hour", "hourly", "day", "daily"], "toMinute({}) + toSecond({}) = 0"),
];

/// The columns that the reader may see. A date's `day_of` is a guess, until [`measurements`] test it.
pub async fn read(database: &impl Database, table: &str) -> Result<Vec<ColumnFacts>, Error> {
    let (schema, own) = table.split_once('.').unwrap_or_default();
    let values = [("database", schema), ("table", own)];
    let found = database.inspect(include_str!("sql/columns.sql"), &values).await?;
    let rows =
        found.rows.iter().map(|row| [0, 1, 2, 3].map(|at| cell(row, at).unwrap_or_default()));
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        let message = format!("{table} does not exist, or is not granted to you. Check its name.");
        return Err(Error::new(Code::SqlError, message));
    }
    let timestamps = rows.iter().filter(|row| Type::parse(row[1]).is_any(&["DateTime"]));
    let timestamps: Vec<&str> = timestamps.map(|row| row[0]).collect();
    let column = |[name, r#type, kind, default]: [&str; 4]| {
        let is_twin = |time: &&&str| match default {
            "" => stem(name, &DATE_WORDS) == stem(time, &TIME_WORDS),
            _ => columns_in(default) == [**time],
        };
        // A date with a name of its own may go with any timestamp, but hardly with that of a load.
        let mut events = timestamps.iter().filter(|time| {
            !time.starts_with('_')
                && !words(time).iter().any(|word| LOAD_WORDS.contains(&word.as_str()))
        });
        let twin = timestamps
            .iter()
            .find(is_twin)
            .or_else(|| events.next().filter(|_| default.is_empty()));
        let twin = twin.filter(|_| Type::parse(r#type).is_date());
        ColumnFacts {
            name: name.to_owned(),
            r#type: r#type.to_owned(),
            computed: matches!(kind, "MATERIALIZED" | "ALIAS"),
            day_of: twin.map(|time| (*time).to_owned()).unwrap_or_default(),
            ..ColumnFacts::default()
        }
    };
    Ok(rows.iter().copied().map(column).collect())
}

fn stem(name: &str, without: &[&str]) -> Vec<String> {
    words(name).into_iter().filter(|word| !without.contains(&word.as_str())).collect()
}

pub fn measurements(table: &Table, facts: &TableFacts, zone: &str) -> Vec<Measurement> {
    let own_times = table.metrics.iter().filter_map(|metric| metric.time.as_ref());
    let times: Vec<_> =
        table.time.iter().chain(own_times).flat_map(|t| columns_in(&tidy(t))).collect();
    let mut all = Vec::new();
    for (at, column) in facts.columns.iter().enumerate() {
        let (found, is_time) = (Type::parse(&column.r#type), times.contains(&column.name));
        if is_time && found.is_text()
            || (found.is_number() || found.is_any(&["Date"])) && (is_time || at < MOST_RANGES)
        {
            all.push(range(at, column, is_time));
        }
        if !column.day_of.is_empty() {
            all.push(twin(at, column, zone));
        }
        if found.is_any(&["Date"]) {
            all.extend(resolution(at, column, &table.table, facts));
        }
    }
    all
}

fn range(at: usize, column: &ColumnFacts, is_time: bool) -> Measurement {
    let sql = name(&column.name);
    Measurement {
        input: match Type::parse(&column.r#type) {
            found if found.is_number() => format!("nullIf({sql}, 0)"),
            found if found.is_text() => format!("nullIf(toString({sql}), '')"),
            _ => sql,
        },
        aggregate: "concat(toString(minOrNull({})), '|', toString(maxOrNull({})))".to_owned(),
        record: Box::new(move |facts, range| {
            let (least, greatest) = range.and_then(|it| it.split_once('|')).unwrap_or_default();
            let column = &mut facts.columns[at];
            (column.least, column.greatest) = (least.to_owned(), greatest.to_owned());
            is_time
        }),
    }
}

/// A date is a timestamp's day if it is so in the timestamp's zone, in UTC or in the context's zone.
fn twin(at: usize, column: &ColumnFacts, zone: &str) -> Measurement {
    let (date, time) = (name(&column.name), name(&column.day_of));
    let zones = [String::new(), ", 'UTC'".to_owned(), format!(", {}", literal(zone))];
    let differs = |(zone, bit): (&String, u8)| {
        format!(
            "ifNull({date} != toDate32({time}{zone}), isNull({date}) != isNull({time})) * {bit}"
        )
    };
    Measurement {
        input: zones.iter().zip([1, 2, 4]).map(differs).collect::<Vec<_>>().join(" + "),
        aggregate: "groupBitOr({})".to_owned(),
        record: Box::new(move |facts, mismatches| {
            let holds = mismatches != Some("7");
            if !holds {
                facts.columns[at].day_of.clear();
            }
            holds
        }),
    }
}

/// Events can all fall on the first of a month by chance, so a name or the engine must say that these
/// are totals. Where that doesn't name the unit, it takes several different values to show it.
fn resolution(
    at: usize,
    column: &ColumnFacts,
    table: &str,
    facts: &TableFacts,
) -> Option<Measurement> {
    let is_date = Type::parse(&column.r#type).is_date();
    let named = [words(&column.name), words(table.rsplit('.').next().unwrap_or(table))].concat();
    let has_any = |words: &[&str]| named.iter().any(|word| words.contains(&word.as_str()));
    let is_rollup = has_any(&ROLLUP_WORDS) || super::totals(facts).next().is_some();
    let midnight = if is_date { "true" } else { "toStartOfDay({}) = {}" };
    let branch = |(unit, words, test): &(&str, &[&str], &str)| {
        let is_shown = match *unit {
            "day" | "hour" if is_date => return None,
            _ if has_any(words) => "",
            "day" if is_rollup => "",
            _ if is_rollup => " AND uniqUpTo(2)({}) > 2",
            _ => return None,
        };
        Some(format!("min({}) = 1{is_shown}, '{unit}', ", test.replace("{midnight}", midnight)))
    };
    let branches: String = RESOLUTIONS.iter().filter_map(branch).collect();
    (!branches.is_empty()).then(|| Measurement {
        input: name(&column.name),
        aggregate: format!("multiIf({branches}'')"),
        record: Box::new(move |facts, unit| {
            facts.columns[at].resolution = unit.unwrap_or_default().to_owned();
            !facts.columns[at].resolution.is_empty()
        }),
    })
}
