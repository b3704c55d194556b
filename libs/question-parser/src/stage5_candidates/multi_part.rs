//! Questions that need more than one query.

use std::ops::Range;

use plumbline_proto::MetricQuery;

use super::search::{Candidate, search};
use super::shortlist::{Shortlist, best};
use crate::api::Part;
use crate::stage1_input::{Input, Meaning};
use crate::vocabulary::LONGEST_PHRASE;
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
            && !modifies
    };
    shortlist.iter().flatten().all(plain).then_some(shortlist)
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

/// Joins the parts that differ only in their metrics, over one table.
pub fn merge(input: &Input, parts: Vec<Part>) -> Vec<Part> {
    let frame = |part: &Part| {
        let table = input.vocabulary.table_of(&part.query).map(|table| &table.name);
        (table, MetricQuery { metrics: Vec::new(), ..part.query.clone() })
    };
    let mut merged: Vec<Part> = Vec::new();
    for part in parts {
        match merged.iter_mut().find(|known| frame(known) == frame(&part)) {
            Some(known) => {
                let new: Vec<_> = part
                    .query
                    .metrics
                    .into_iter()
                    .filter(|name| !known.query.metrics.contains(name))
                    .collect();
                known.query.metrics.extend(new);
            }
            None => merged.push(part),
        }
    }
    merged
}
