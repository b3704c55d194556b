//! Which readings the asker may have meant.
//!
//! Within a table the cheapest reading wins. Between tables cost says little, since one owner's
//! name is another's synonym, so a table drops out only for a reason.

use super::search::{Candidate, Search, search};
use crate::stage1_input::{Input, Meaning};
use crate::vocabulary::{Naming, TableWords};
use crate::words::{Role, Token};

/// The readings that are as good as the best: one list for each part of the question.
pub type Shortlist<'a> = Vec<Vec<Candidate<'a>>>;

/// The likeliest reading, and those that nothing tells from it.
pub fn best<'a>(input: &Input<'a>, search: &Search<'a>) -> Vec<Candidate<'a>> {
    let Some(first) = search.candidates.first() else { return Vec::new() };
    // Once the asker has to be asked, near misses are worth offering too.
    let most = first.proposal.cost + if first.proposal.tentative { 2 } else { 0 };
    let mut shortlist: Vec<&Candidate> = Vec::new();
    for other in &search.candidates {
        let mut of_table =
            shortlist.iter().filter(|candidate| std::ptr::eq(candidate.table, other.table));
        let is_cheapest =
            of_table.next().is_none_or(|own| own.proposal.cost == other.proposal.cost);
        if other.proposal.cost <= most || is_cheapest && !is_ruled_out(other, first) {
            shortlist.push(other);
        }
    }
    let is_chosen = |candidate: &&Candidate<'a>| {
        input.domain_of(candidate.table).map(String::as_str) == input.question.prefer
    };
    if shortlist.iter().any(is_chosen) {
        shortlist.retain(is_chosen);
    }
    shortlist.into_iter().cloned().collect()
}

fn is_ruled_out(other: &Candidate, first: &Candidate) -> bool {
    // "Orders shipped" are `shipped_orders`, rather than all the orders of another table.
    let mut words = first.path.iter().filter(|item| matches!(item.meaning, Meaning::Word(_)));
    let passes = |candidate: &Candidate, at: usize| candidate.proposal.ignored & (1 << at) != 0;
    words.any(|word| passes(other, word.at.start) && !passes(first, word.at.start))
        || other.proposal.naming > first.proposal.naming
        || other.proposal.naming == Naming::Partial
        // A table's own dimension is meant before one that another table has by way of a join.
        || other.proposal.is_joined && !first.proposal.is_joined && other.proposal.naming == first.proposal.naming
        || is_outranked(other.table, first)
}

/// Whether a table loses to a reading, whatever its own words are.
fn is_outranked(table: &TableWords, first: &Candidate) -> bool {
    first.follows_up || table.supporting && !first.table.supporting
}

/// Whether another table would compete, if its data held the values that a reading uses.
pub fn may_fit_another_table(input: &Input, first: &Candidate) -> bool {
    let tokens_of = |keep: fn(&Meaning) -> bool| -> Vec<Token> {
        let items = first.path.iter().filter(|item| keep(&item.meaning));
        items.flat_map(|item| &first.tokens[item.at.clone()]).cloned().collect()
    };
    let values = tokens_of(|meaning| matches!(meaning, Meaning::Value(_) | Meaning::Segment(_)));
    if values.is_empty() {
        return false;
    }
    let metric = tokens_of(|meaning| {
        matches!(meaning, Meaning::Word(_) | Meaning::Role(Role::Aggregate(_)))
    });
    search(&input.over(metric), None).candidates.iter().any(|other| {
        !std::ptr::eq(other.table, first.table)
            && !is_outranked(other.table, first)
            && other.proposal.naming <= first.proposal.naming
    })
}
