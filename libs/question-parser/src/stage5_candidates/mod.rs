//! Stage 5: from every proposal that holds to a [`Shortlist`] of those that the asker may have meant.

mod multi_part;
mod search;
mod shortlist;

use plumbline_proto::MetricQuery;

pub use self::multi_part::{merge, split};
pub use self::search::{Candidate, Search, search};
pub use self::shortlist::{Shortlist, best, may_fit_another_table};
use crate::api::Part;
use crate::stage1_input::{Input, Meaning};
use crate::stage4_query::Proposal;
use crate::words::{Aggregate, Role};

/// The best readings as one question, as several, or as a follow-up.
pub fn readings<'a>(input: &Input<'a>) -> (Shortlist<'a>, Search<'a>) {
    let mut whole_search = search(input, None);
    let opens_with =
        |role| input.general.first().into_iter().flatten().any(|item| item.role() == Some(role));
    // "Now revenue by country" goes on, rather than half naming something that has a current state.
    let is_unsure = whole_search.candidates.iter().all(|candidate| candidate.proposal.tentative);
    let follows_up = opens_with(Role::And) || opens_with(Role::Again) && is_unsure;
    if !follows_up || input.question.previous.is_none() {
        let mut whole = best(input, &whole_search);
        whole.extend(with_earlier_conditions(input, &whole));
        let whole = Some(vec![whole]).filter(|_| !whole_search.candidates.is_empty());
        if let Some(shortlist) = whole.or_else(|| multi_part::parts(input)) {
            return (shortlist, whole_search);
        }
    }
    let follow_ups: Vec<_> =
        input.earlier().iter().map(|part| search(input, Some(&part.query))).collect();
    let mut shortlist: Shortlist = follow_ups.iter().map(|search| best(input, search)).collect();
    if shortlist.iter().any(Vec::is_empty) {
        shortlist.clear();
    }
    whole_search.refusals.splice(0..0, follow_ups.into_iter().flat_map(|search| search.refusals));
    (shortlist, whole_search)
}

/// After "revenue in May", a bare "what was the margin?" may be about May as well as all time.
fn with_earlier_conditions<'a>(
    input: &Input<'a>,
    whole: &[Candidate<'a>],
) -> Option<Candidate<'a>> {
    let ([only], [earlier]) = (whole, input.earlier()) else { return None };
    let (own, earlier) = (&only.proposal.query, &earlier.query);
    let is_past = input.tokens.iter().any(|token| matches!(&*token.word, "was" | "were" | "did"));
    let says_when = only.path.iter().any(|item| {
        matches!(
            item.meaning,
            Meaning::Period(_) | Meaning::Role(Role::Overall | Role::Aggregate(Aggregate::Total))
        )
    });
    let is_bare = *own
        == MetricQuery {
            metrics: own.metrics.clone(),
            filters: own.filters.clone(),
            ..MetricQuery::default()
        };
    // It asks for another metric of the same rows, or for a part of the same metric.
    let is_next_step = own.filters.is_empty() != (own.metrics == earlier.metrics)
        && own
            .filters
            .iter()
            .all(|new| earlier.filters.iter().all(|old| old.dimension != new.dimension));
    let is_same_table = input.earlier_tables().all(|table| std::ptr::eq(table, only.table));
    let MetricQuery { mut filters, segments, r#where, period, .. } = earlier.clone();
    filters.extend(own.filters.iter().cloned());
    let query = MetricQuery { filters, segments, r#where, period, ..own.clone() };
    let holds = is_past && !says_when && is_bare && is_next_step && is_same_table && query != *own;
    holds.then(|| Candidate {
        proposal: Proposal { query, ..only.proposal.clone() },
        ..only.clone()
    })
}

/// The parts, if each has exactly one reading that needs no confirming.
pub fn settled<'a>(input: &Input<'a>, shortlist: &Shortlist<'a>) -> Option<Vec<Part>> {
    let only = |shortlist: &Vec<Candidate<'a>>| match &shortlist[..] {
        [only] if !only.proposal.tentative => Some(only.part(input)),
        _ => None,
    };
    let parts: Vec<_> = shortlist.iter().map(only).collect::<Option<_>>()?;
    (!parts.is_empty()).then(|| merge(input, parts))
}
