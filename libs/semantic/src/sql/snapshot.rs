//! Picks the rows of a snapshot table that give the state at the end of a period, or of each bucket.

use plumbline_context::SnapshotKind;
use plumbline_proto::Error;

use super::text::{literal, name, tidy};
use super::time::{Clock, all_buckets};
use super::{Reading, Select, aliased, nested};
use crate::facts::snapshot::{kind, period_sql};
use crate::request::{Request, Span, distinct};

pub struct Pick<'a> {
    pub request: &'a Request,
    /// Absent for all time with no grain.
    pub clock: Option<&'a Clock<'a>>,
    pub span: Span,
    /// The period is on a metric's own time, such as when an entity began, and not on the snapshot's.
    pub is_own_time: bool,
}

/// Whether an entity's state goes on into buckets in which it has no row.
pub fn carries_forward(request: &Request) -> bool {
    let Some(snapshot) = request.table().snapshot.as_ref().filter(|_| !request.measures.is_empty())
    else {
        return false;
    };
    match kind(&request.source) {
        Ok(None) => !snapshot.entity.is_empty(),
        kind => kind == Ok(Some(SnapshotKind::Changes)),
    }
}

/// Makes `part`, which has the period's conditions, keep one row for each entity and bucket. Gives
/// the bucket as the outer SELECT sees it, and a guard for when the kind of snapshot is not known.
pub fn pick(
    pick: &Pick,
    bucket: Option<String>,
    part: &mut Select,
) -> Result<(Option<String>, Option<String>), Error> {
    let (request, source) = (pick.request, &pick.request.source);
    let (table, kind) = (request.table(), kind(source)?);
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
    let carries = carries_forward(request);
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
    let outer = match (bucket, if carries { all_buckets(request)? } else { None }) {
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
