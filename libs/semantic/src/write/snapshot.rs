//! Picks the rows of a snapshot table that give the state at the end of a period, or of each bucket.

use plumbline_context::SnapshotKind;
use plumbline_proto::Error;

use super::values::Binder;
use crate::facts::snapshot::{kind, period_sql};
use crate::invalid;
use crate::lists::distinct;
use crate::resolve::{Op, Rows, Value};
use crate::sql::{Select, aliased, literal, name, nested, tidy};
use crate::table::{Reading, Source};
use crate::time::{Clock, Span};

struct Pick<'a> {
    source: &'a Source,
    /// Absent for all time with no grain.
    clock: Option<&'a Clock<'a>>,
    span: Span,
    /// The period is on a metric's own time, such as when an entity began, and not on the snapshot's.
    is_own_time: bool,
    /// An array of every bucket in which an entity could have a state.
    buckets: Option<String>,
}

impl Binder<'_> {
    /// A subquery that keeps one row for each entity and bucket, and a guard for when the kind of
    /// snapshot is not known. The key that is the bucket becomes the one that the subquery gives.
    pub fn latest_states(
        &mut self,
        rows: &Rows,
        span: Span,
        keys: &mut [String],
    ) -> Result<(Select, Option<String>), Error> {
        let (writer, bucket) = (self.writer, rows.bucket());
        if rows.keys.iter().filter(|key| key.reads_time()).count() > usize::from(bucket.is_some()) {
            return Err(invalid(format!(
                "{} holds states, so it can be grouped by only one grain of time.",
                rows.table
            )));
        }
        let is_timed = bucket.is_some() || !span.is_all_time() || rows.has_own_time;
        let clock = is_timed.then(|| self.clock(&Value::of(Op::Time))).transpose()?;
        let mut part =
            Select { conditions: self.within(span, rows.has_own_time)?, ..Select::default() };
        let mut buckets = None;
        if let Some((_, unit)) = bucket.filter(|_| carries_forward(&self.source)) {
            let time = self.source.table.time.as_deref().unwrap_or_default();
            let extent = writer.inputs.extent(&rows.table, time, &writer.calendar.zone.name)?;
            // A state lasts, so it goes on past the table's last row.
            let all = extent
                .map(|extent| writer.calendar.buckets(span, unit, extent, span.end.is_some()));
            buckets = all.map(|all| writer.calendar.array(&all)).transpose()?;
        }
        let states = Pick {
            source: &self.source,
            clock: clock.as_ref(),
            span,
            is_own_time: rows.has_own_time,
            buckets,
        };
        let (outer, guard) = pick(&states, bucket.map(|(key, _)| keys[key].clone()), &mut part)?;
        if let Some(((key, _), outer)) = bucket.zip(outer) {
            keys[key] = outer;
        }
        Ok((part, guard))
    }
}

/// Whether an entity's state goes on into buckets in which it has no row.
fn carries_forward(source: &Source) -> bool {
    match kind(source) {
        Ok(None) => source.table.snapshot.as_ref().is_some_and(|it| !it.entity.is_empty()),
        kind => kind == Ok(Some(SnapshotKind::Changes)),
    }
}

/// `part` has the period's conditions. Gives the bucket as the outer SELECT sees it, and the guard.
fn pick(
    pick: &Pick,
    bucket: Option<String>,
    part: &mut Select,
) -> Result<(Option<String>, Option<String>), Error> {
    let source = pick.source;
    let (table, kind) = (&source.table, kind(source)?);
    let entity: Vec<_> =
        table.snapshot.iter().flat_map(|it| &it.entity).map(|it| tidy(it)).collect();
    let time = source.timing(table.time.as_deref().unwrap_or_default())?.sql;
    let versions = source.facts.storage.iter().filter(|it| !it.version.is_empty());
    let newest = distinct([time.clone()].into_iter().chain(versions.map(|it| name(&it.version))));
    part.order_by = newest.iter().map(|sql| format!("{sql} DESC")).collect();
    part.first_by = entity.iter().cloned().chain(bucket.clone()).collect();
    part.limit = u32::from(part.first_by.is_empty());

    let period = period_sql(&time, source.facts.snapshot.as_ref().map_or("", |it| &it.period));
    let latest = Select {
        conditions: part.conditions.clone(),
        group_by: bucket.iter().cloned().collect(),
        ..Select::of([format!("max({period})")])
    };
    let is_latest =
        format!("{period} GLOBAL IN {}", nested(source.read(latest, Reading::Exact)?.text));
    let carries = carries_forward(source);
    let is_in_doubt = carries && kind.is_none();
    if is_in_doubt {
        let is_stale =
            if pick.is_own_time { "false".to_owned() } else { format!("NOT {is_latest}") };
        part.columns.push(aliased(&is_stale, "_is_stale"));
    }
    match pick.clock {
        _ if pick.is_own_time => {}
        Some(clock) if carries => {
            part.conditions = clock.within(Span { start: None, ..pick.span })?
        }
        _ if !carries && !entity.is_empty() => part.conditions.push(is_latest),
        _ => {}
    }

    let mut is_stale = "_is_stale".to_owned();
    let outer = match (bucket, &pick.buckets) {
        (Some(bucket), Some(all)) => {
            let until = if pick.is_own_time {
                format!("{bucket} + 1")
            } else {
                next_bucket(&bucket, &entity)
            };
            part.columns.extend([aliased(&bucket, "_since"), aliased(&until, "_until")]);
            let each = format!(
                "arrayJoin(arrayFilter(_each -> ifNull(_each >= _since, 0) AND ifNull(_each < _until, 1), {all}))"
            );
            is_stale += &format!(" OR {each} != _since");
            Some(each)
        }
        (Some(bucket), None) => {
            part.columns.push(aliased(&bucket, "_bucket"));
            Some("_bucket".to_owned())
        }
        (None, _) => None,
    };
    let message = literal(&format!(
        "Some entities of {} have no row in its latest snapshot, and nothing says whether they have \
         ended or stayed the same. Its owner must write `snapshot.kind: periodic` or `snapshot.kind: changes`.",
        table.table
    ));
    Ok((outer, is_in_doubt.then(|| format!("throwIf(countIf({is_stale}) > 0, {message}) = 0"))))
}

/// The next bucket in which the entity has a row, or NULL.
fn next_bucket(bucket: &str, entity: &[String]) -> String {
    let partition = match entity {
        [] => String::new(),
        _ => format!("PARTITION BY {} ", entity.join(", ")),
    };
    format!(
        "min(toNullable({bucket})) OVER ({partition}ORDER BY toInt64(assumeNotNull({bucket})) DESC \
         RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)"
    )
}
