//! Questions that need more than one query.

use std::ops::Range;

use plumbline_proto::MetricQuery;

use super::search::{Candidate, search};
use super::shortlist::{Shortlist, best};
use crate::api::Part;
use crate::stage1_input::{Condition, Input, Item, Meaning};
use crate::stage4_query::{Series, renamed};
use crate::vocabulary::{LONGEST_PHRASE, TableWords, Vocabulary};
use crate::words::{Role, Token};

const MOST_PARTS: usize = 4;

pub fn parts<'a>(input: &Input<'a>) -> Option<Shortlist<'a>> {
    // "Revenue and tips combined" is one figure.
    let mut later = input.general.iter().skip(1).flatten();
    if later.any(|item| {
        item.role() == Some(Role::Overall) && input.tokens[item.at.start].word != "overall"
    }) {
        return None;
    }
    metric_list(input).or_else(|| joined_questions(input))
}

fn read<'a>(input: &Input<'a>, tokens: Vec<Token>) -> Option<Vec<Candidate<'a>>> {
    Some(best(input, &search(&input.over(tokens), None))).filter(|shortlist| !shortlist.is_empty())
}

/// The token after a run of roles that starts at `at`.
fn skip(input: &Input, mut at: usize, wanted: impl Fn(Role) -> bool) -> usize {
    let next =
        |at: usize| input.general.get(at)?.iter().find(|item| item.role().is_some_and(&wanted));
    while let Some(item) = next(at) {
        at = item.at.end;
    }
    at
}

fn is_separator(role: Role) -> bool {
    matches!(role, Role::And | Role::Comma | Role::Versus)
}

/// The metric's name at a token, with any "the total" before it.
fn metric_at(input: &Input, start: usize) -> Option<Range<usize>> {
    let bare = skip(input, start, |role| matches!(role, Role::Article | Role::Aggregate(_)));
    let ends = |from: usize| {
        (from + 1..=input.tokens.len().min(from + LONGEST_PHRASE))
            .rev()
            .find(|end| input.vocabulary.is_metric(&input.tokens[from..*end]))
    };
    (start..=bare).filter_map(ends).max().map(|end| start..end)
}

/// "Revenue and tickets by month": each metric is read with all the words around the list.
fn metric_list<'a>(input: &Input<'a>) -> Option<Shortlist<'a>> {
    let list = (0..input.tokens.len()).find_map(|start| {
        let mut list = vec![metric_at(input, start)?];
        loop {
            let end = list[list.len() - 1].end;
            match Some(skip(input, end, is_separator))
                .filter(|next| *next > end)
                .and_then(|next| metric_at(input, next))
            {
                Some(next) => list.push(next),
                None => return (2..=MOST_PARTS).contains(&list.len()).then_some(list),
            }
        }
    })?;
    let start = skip(input, 0, |role| role == Role::Compare);
    let (before, after) =
        (input.tokens.get(start..list[0].start)?, &input.tokens[list[list.len() - 1].end..]);
    let shortlist: Shortlist = list
        .iter()
        .map(|own| read(input, [before, &input.tokens[own.clone()], after].concat()))
        .collect::<Option<_>>()?;
    let plain = |candidate: &Candidate| {
        let query = &candidate.proposal.query;
        // "Cancelled orders and tickets" may not mean cancelled tickets.
        let modifies = candidate.path.iter().any(|item| {
            item.at.end == before.len()
                && matches!(
                    item.meaning,
                    Meaning::Value(_) | Meaning::Segment(_) | Meaning::Word(_)
                )
        });
        query.order.is_none()
            && query.thresholds.is_empty()
            && query.rows_of.is_empty()
            && !query.share
            && candidate.path.iter().all(|item| !is_about_its_noun(item))
            && !modifies
    };
    shortlist.iter().flatten().all(plain).then_some(shortlist)
}

/// In "refunds and orders over $200" or "revenue and orders per session", the end may be about one.
fn is_about_its_noun(item: &Item) -> bool {
    match &item.meaning {
        Meaning::Condition(condition) => !matches!(condition, Condition::Weekdays(_)),
        other => matches!(other, Meaning::Divisor(_)),
    }
}

/// Whole questions joined by "and", each with its own period or none with any condition.
fn joined_questions<'a>(input: &Input<'a>) -> Option<Shortlist<'a>> {
    let tokens = &input.tokens;
    (1..tokens.len()).find_map(|end| {
        let next = Some(skip(input, end, is_separator))
            .filter(|next| *next > end && *next < tokens.len())?;
        let (left, right) =
            (read(input, tokens[..end].to_vec())?, read(input, tokens[next..].to_vec())?);
        let (first, second) = (&left[0].proposal.query, &right[0].proposal.query);
        let conditions = |query: &MetricQuery| {
            query.filters.len()
                + query.segments.len()
                + query.r#where.len()
                + query.limit as usize
                + query.thresholds.len()
        };
        let both_dated = first.period.is_some() && second.period.is_some();
        let both_bare = first.period.is_none()
            && second.period.is_none()
            && first.group_by.is_empty() == second.group_by.is_empty()
            && first.grain == second.grain;
        // "Orders in Spain in May and revenue in June" may still be about Spain.
        let own_conditions = (conditions(first) == 0) == (conditions(second) == 0);
        ((both_dated || both_bare) && own_conditions).then(|| vec![left, right])
    })
}

/// Joins the parts that differ only in their metrics. Those of different tables are joined only if
/// they have groups in common, so that the figures can be read side by side.
pub fn merge(input: &Input, parts: Vec<Part>) -> Vec<Part> {
    let mut merged: Vec<(Vec<&TableWords>, Part)> = Vec::new();
    for part in parts {
        let table = input.vocabulary.table_of(&part.query);
        let joined = merged.iter_mut().find_map(|(tables, known)| {
            let frame = shared_frame(input, tables, known, table?, &part)?;
            Some((frame, tables, known))
        });
        let Some((frame, tables, known)) = joined else {
            merged.push((Vec::from_iter(table), part));
            continue;
        };
        let (mut metrics, new) = (std::mem::take(&mut known.query.metrics), part.query.metrics);
        metrics.extend(Vec::from_iter(new.into_iter().filter(|name| !metrics.contains(name))));
        known.query = MetricQuery { metrics, ..frame };
        tables.extend(table.filter(|new| tables.iter().all(|known| known.name != new.name)));
    }
    merged.into_iter().map(|(_, part)| part).collect()
}

/// All but the metrics of one query that would answer for two parts.
fn shared_frame(
    input: &Input,
    tables: &[&TableWords],
    known: &Part,
    table: &TableWords,
    part: &Part,
) -> Option<MetricQuery> {
    let frame = |part: &Part| MetricQuery { metrics: Vec::new(), ..part.query.clone() };
    if tables.iter().all(|known| known.name == table.name) {
        return (!tables.is_empty() && frame(known) == frame(part)).then(|| frame(part));
    }
    let is_plain = |table: &TableWords, part: &Part| {
        let mut metrics =
            part.query.metrics.iter().filter_map(|it| input.vocabulary.figure(table, it));
        metrics
            .all(|it| !it.is_level && !it.is_formula && it.per.is_empty() && it.others.is_empty())
    };
    let own = frame(part);
    let holds = known.domain == part.domain
        && (!own.group_by.is_empty() || own.grain != 0)
        && is_side_by_side(&own)
        && is_plain(table, part)
        && tables.iter().all(|table| is_plain(table, known));
    let mut frames = tables.iter().map(|other| {
        let beside = |part: &Part, own: &TableWords, other: &TableWords| {
            renamed(&frame(part), |name| {
                Some(own.name_beside(own.own_name(name), other)?.to_owned())
            })
        };
        beside(part, table, other).filter(|ours| Some(ours) == beside(known, other, table).as_ref())
    });
    let first = frames.next()??;
    let is_kept = tables.len() == 1 || first == frame(known);
    (holds && is_kept && frames.all(|other| other.as_ref() == Some(&first))).then_some(first)
}

/// Whether each of a query's metrics would have the same figures in a query of its own.
fn is_side_by_side(query: &MetricQuery) -> bool {
    let MetricQuery { metrics, group_by, filters, period, grain, compare_to, .. } = query.clone();
    *query
        == MetricQuery {
            metrics,
            group_by,
            filters,
            period,
            grain,
            compare_to,
            ..MetricQuery::default()
        }
}

/// Undoes [`merge`], so that a follow-up is read against each table.
pub fn split(vocabulary: &Vocabulary, part: &Part) -> Vec<Part> {
    let mut plain = part.query.clone();
    let series = Series::take_from(&mut plain);
    let parts = plain.metrics.iter().map(|metric| {
        let query = MetricQuery { metrics: vec![metric.clone()], ..plain.clone() };
        Some((vocabulary.table_of(&query)?, metric.clone()))
    });
    let Some(all) = parts.collect::<Option<Vec<_>>>().filter(|_| is_side_by_side(&plain)) else {
        return vec![part.clone()];
    };
    let runs: Vec<_> = all.chunk_by(|a, b| a.0.name == b.0.name).collect();
    let own = |run: &&[(&TableWords, String)]| {
        let metrics: Vec<_> = run.iter().map(|(_, metric)| metric.clone()).collect();
        let metrics = series.map_or(metrics.clone(), |series| series.add_to(&metrics));
        Part { domain: part.domain.clone(), query: MetricQuery { metrics, ..plain.clone() } }
    };
    if runs.len() < 2 { vec![part.clone()] } else { runs.iter().map(own).collect() }
}
