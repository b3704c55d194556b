//! Adds the groups and buckets that have no rows.

use jiff::SignedDuration;
use plumbline_context::Dimension;
use plumbline_proto::Error;
use plumbline_sql_lexer::columns;

use super::measure::Values;
use super::time::{Clock, all_buckets};
use super::{Resolution, Select, Statement, aliased, dimension_sql, filter, nested};
use crate::request::{Request, Span, distinct};

/// 0 for a group with rows that count, 1 for one with other rows in the period, and otherwise 2.
pub const BLANK: &str = "_blank";
/// A large table is searched for its groups only as far back as `LOOK_BACK`, or the period's length.
const LOOK_BACK: SignedDuration = SignedDuration::from_hours(35 * 24);

/// The rows of `select`, and a row of `blanks` for each key that it lacks.
pub fn filled(
    values: &Values,
    mut select: Select,
    blanks: Vec<String>,
) -> Result<Statement, Error> {
    let (request, keys) = (values.request, select.group_by.clone());
    select.columns.push(aliased("0", BLANK));
    let found = values.scan.read(select)?;
    let (bucket, groups) = keys.split_at(usize::from(request.grain.is_some()));
    let mut blank = Select::default();
    if let Some(bucket) = bucket.first() {
        let all = all_buckets(request)?.unwrap_or_else(|| "[]".to_owned());
        blank.columns.push(format!("arrayJoin({all}) AS {bucket}"));
    }
    blank.columns.extend(groups.iter().cloned().chain(blanks));
    if groups.is_empty() {
        blank.columns.push(aliased("1", BLANK));
    } else {
        blank.columns.push(aliased("2 - _is_recent", BLANK));
        (blank.from, blank.conditions) = known_groups(values, groups)?;
    }
    let both = Select {
        from: nested(format!("{}\nUNION ALL\n{blank}", found.text)),
        order_by: vec![BLANK.to_owned()],
        first_by: keys,
        ..Select::of(["*".to_owned()])
    };
    Ok(Statement { text: both.to_string(), ..found })
}

/// The groups that the table has had, and the conditions for those that the question is about.
///
/// A filter may say what a group is (cities in Germany) or which of its rows count (countries, by
/// their refunded orders). It is the first kind if most groups that pass it do so with all their rows.
fn known_groups(values: &Values, aliases: &[String]) -> Result<(String, Vec<String>), Error> {
    let (request, known) = (values.request, values.known);
    let keys = request.groups.iter().map(|group| filter::group_key(request, group, known));
    let mut select = Select {
        group_by: aliases.to_vec(),
        ..Select::of(keys.zip(aliases).map(|(key, alias)| match key == *alias {
            true => key,
            false => format!("{key} AS {alias}"),
        }))
    };
    let of_groups: Vec<_> =
        request.groups.iter().flat_map(|it| columns(&dimension_sql(it))).collect();
    let is_on_groups = |sql: &String| columns(sql).iter().all(|column| of_groups.contains(column));
    let selections = request.selections.iter().map(|it| filter::condition(request, it, known));
    let segments = request.segments.iter().map(|it| filter::declared(request, &it.filter));
    let mut narrowing: Vec<_> = selections.chain(segments).collect();
    // What a metric's own filter rules out for a whole group is not at zero: it is something else.
    let own = request.leaves().map(|leaf| leaf.rows.filters.iter().filter(|it| is_on_groups(it)));
    if let [same] = &distinct(own.map(Vec::from_iter))[..] {
        select.conditions.extend(same.iter().map(|sql| filter::declared(request, sql)));
    }
    select.conditions.extend(narrowing.extract_if(.., |sql| is_on_groups(sql)));

    let mut is_recent = "true".to_owned();
    let time = request.table().time.clone().or(request.row_time());
    if let Some(time) = time.filter(|_| !request.period.is_all_time()) {
        let clock = Clock::new(request, &time, known)?;
        select.conditions.extend(clock.within(searched(request))?);
        is_recent = clock.within(request.period)?.join(" AND ");
        if !request.query.fill && request.groups.iter().any(|it| may_be_fleeting(request, it)) {
            narrowing.push(is_recent.clone());
        }
    }
    let flag = |function: &str, sql: &String| format!("{function}(toUInt8(ifNull({sql}, 0) != 0))");
    select.columns.push(aliased(&flag("max", &is_recent), "_is_recent"));
    let mut kept = Vec::new();
    for (condition, number) in narrowing.iter().zip(1..) {
        let (any, all) = (flag("max", condition), flag("min", condition));
        let picks_rows =
            format!("sum({any} > {all}) OVER () * 2 >= greatest(sum({any}) OVER (), 1)");
        select.columns.push(aliased(&format!("{any} OR {picks_rows}"), &format!("_fits{number}")));
        kept.push(format!("_fits{number}"));
    }
    let reading = request.reading_needed();
    Ok((nested(request.source.read(select, reading)?.text), kept))
}

/// The time in which groups are looked for: up to the period's end.
fn searched(request: &Request) -> Span {
    let period = request.period;
    let is_small = crate::facts::is_small(&request.source.facts);
    let start = period.start.filter(|_| !is_small).map(|start| {
        let length = period.end.map_or(LOOK_BACK, |end| end.duration_since(start).max(LOOK_BACK));
        start.saturating_sub(length).date()
    });
    let resolution =
        request.table().time.as_ref().and_then(|time| request.source.timing(time).ok()?.resolution);
    let start = start.filter(|_| resolution.is_none_or(|it| it == Resolution::Hour));
    Span { start: start.map(Into::into), end: period.end, offsets: [None, period.offsets[1]] }
}

/// Whether each of the dimension's values may belong to one moment, as an order's number or its
/// month does. Such a value is not at zero at other times.
fn may_be_fleeting(request: &Request, dimension: &Dimension) -> bool {
    let (table, read) = (request.table(), columns(&dimension_sql(dimension)));
    let is_time =
        |column: &String| request.source.column_type(column).is_some_and(|it| it.is_any(&["Date"]));
    let is_listed =
        request.source.facts.values.get(&dimension.name).is_some_and(|it| it.values.len() <= 300);
    let names_id =
        |column: &String| crate::facts::words(column).last().is_some_and(|it| it == "id");
    dimension.identifier
        || !is_listed
        || read
            .iter()
            .any(|column| table.grain.contains(column) || is_time(column) || names_id(column))
}
