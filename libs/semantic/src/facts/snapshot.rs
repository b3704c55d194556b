//! Tells the two kinds of snapshot apart, from how each entity's rows follow one another.

use plumbline_context::SnapshotKind;
use plumbline_proto::{Error, SnapshotFacts, cell};
use plumbline_sql_lexer::columns as columns_in;

use super::{hash, sample_by};
use crate::database::Database;
use crate::no_figure;
use crate::sql::{Select, Type, aliased, name, nested, tidy};
use crate::table::{Reading, Source};

/// The rows of one snapshot may be written over some time. These periods are tried, coarsest first.
const PERIODS: [&str; 3] = ["day", "hour", "minute"];
/// Fewer rows than this can't contradict what an owner has declared.
const ENOUGH: u64 = 20;

/// The kind that the file declares or else that the data shows. None if it could be either.
pub fn kind(source: &Source) -> Result<Option<SnapshotKind>, Error> {
    let declared = source.table.snapshot.as_ref().and_then(|snapshot| snapshot.kind);
    let Some(found) = source.facts.snapshot.as_ref().filter(|found| found.successors > 0) else {
        return Ok(declared);
    };
    let percent = |count: u64| count * 100 / found.successors;
    let has_gaps = percent(found.consecutive) <= 50;
    Ok(match declared {
        Some(SnapshotKind::Periodic) if has_gaps && found.successors >= ENOUGH => {
            return Err(no_figure(format!(
                "{} is declared a periodic snapshot, but its entities skip most periods. If a row is \
                 written only on a change, its owner must write `snapshot.kind: changes`.",
                source.table.table
            )));
        }
        Some(declared) => Some(declared),
        // A table of changes has no reason to repeat a state, and a periodic one leaves no gaps.
        None if is_dense(found) && percent(found.unchanged) >= 10 => Some(SnapshotKind::Periodic),
        None if has_gaps && percent(found.unchanged) < 5 => Some(SnapshotKind::Changes),
        None => None,
    })
}

fn is_dense(found: &SnapshotFacts) -> bool {
    found.successors > 0 && found.consecutive * 10 >= found.successors * 9
}

/// The same for all the rows of one snapshot.
pub fn period_sql(time: &str, period: &str) -> String {
    match period {
        "day" => format!("toDate({time})"),
        "hour" => format!("toStartOfHour({time})"),
        "minute" => format!("toStartOfMinute({time})"),
        _ => time.to_owned(),
    }
}

pub async fn measure(
    database: &impl Database,
    source: &Source,
) -> Result<Option<SnapshotFacts>, Error> {
    let Some((snapshot, time)) = source.table.snapshot.as_ref().zip(source.table.time.as_ref())
    else {
        return Ok(None);
    };
    if snapshot.kind == Some(SnapshotKind::Changes) {
        return Ok(None);
    }
    let entity: Vec<_> = snapshot.entity.iter().map(|column| tidy(column)).collect();
    let time = source.timing(time)?.sql;
    let (exact, _, is_timestamp) = take(database, source, &entity, &time, "").await?;
    if is_timestamp && !is_dense(&exact) {
        for period in PERIODS {
            let (found, crowded, _) = take(database, source, &entity, &time, period).await?;
            if crowded * 20 <= found.successors && found.consecutive >= exact.consecutive {
                return Ok(Some(found));
            }
        }
    }
    Ok(Some(exact))
}

/// Also how many rows share a period with an earlier one of their entity, and whether times have hours.
async fn take(
    database: &impl Database,
    source: &Source,
    entity: &[String],
    time: &str,
    period: &str,
) -> Result<(SnapshotFacts, u64, bool), Error> {
    let rows = Select {
        conditions: sample_by(source, entity).into_iter().collect(),
        ..Select::of([
            aliased(&hash(entity), "_entity"),
            aliased(time, "_time"),
            aliased(
                &format!("dense_rank() OVER (ORDER BY {})", period_sql(time, period)),
                "_period",
            ),
            aliased(&hash(&state(source, time)), "_state"),
        ])
    };
    let rows = source.read(rows, Reading::Exact)?;
    let window = "OVER (PARTITION BY _entity ORDER BY _time ROWS 1 PRECEDING)";
    let steps = Select {
        from: nested(rows.text),
        ..Select::of([
            "_time".to_owned(),
            format!("_time != any(_time) {window} AS _follows"),
            format!("_period - any(_period) {window} AS _step"),
            format!("_state = any(_state) {window} AS _same"),
        ])
    };
    let counts = ["true", "_step = 1", "_same", "_step = 0"];
    let counts = counts.map(|test| format!("countIf(_follows AND {test})"));
    let is_timestamp = "toUInt8(any(toTypeName(_time)) LIKE '%DateTime%')".to_owned();
    let sql =
        Select { from: nested(steps), ..Select::of(counts.into_iter().chain([is_timestamp])) };
    let row = database.select(sql.to_string()).await?.rows.pop().unwrap_or_default();
    let [successors, consecutive, unchanged, crowded, is_timestamp] =
        [0, 1, 2, 3, 4].map(|at| cell(&row, at).and_then(|it| it.parse().ok()).unwrap_or(0));
    let found = SnapshotFacts { successors, consecutive, unchanged, period: period.to_owned() };
    Ok((found, crowded, is_timestamp == 1))
}

/// The columns that hold an entity's state: all but times, versions and a loader's own.
fn state(source: &Source, time: &str) -> Vec<String> {
    let mut skipped = columns_in(time);
    skipped.extend(source.table.dedupe_latest.clone());
    skipped.extend(source.facts.storage.as_ref().map(|storage| storage.version.clone()));
    let columns = source.facts.columns.iter().filter(|column| {
        !(skipped.contains(&column.name)
            || column.name.starts_with('_')
            || Type::parse(&column.r#type).is_any(&["Date", "AggregateFunction"]))
    });
    columns.map(|column| name(&column.name)).collect()
}
