//! Which readings the asker may have meant.
//!
//! Within a table the cheapest reading wins. Between tables cost says little, since one owner's
//! name is another's synonym, so a table drops out only for a reason.

use crate::lattice::Meaning;
use crate::reader::{Candidate, Reader, Search};
use crate::text::Token;
use crate::vocabulary::{Naming, TableWords};
use crate::words::Role;

/// The likeliest reading, and those that nothing tells from it.
pub fn best<'a>(reader: &Reader<'a>, search: &Search<'a>) -> Vec<Candidate<'a>> {
    let Some(first) = search.candidates.first() else { return Vec::new() };
    // Once the asker has to be asked, near misses are worth offering too.
    let most = first.built.cost + if first.built.tentative { 2 } else { 0 };
    let mut rivals: Vec<&Candidate> = Vec::new();
    for other in &search.candidates {
        let mut of_table = rivals.iter().filter(|rival| std::ptr::eq(rival.table, other.table));
        let is_cheapest = of_table.next().is_none_or(|own| own.built.cost == other.built.cost);
        if other.built.cost <= most || is_cheapest && !is_ruled_out(other, first) {
            rivals.push(other);
        }
    }
    let is_chosen = |rival: &&Candidate<'a>| {
        reader.domain_of(rival.table).map(String::as_str) == reader.question.prefer
    };
    if rivals.iter().any(is_chosen) {
        rivals.retain(is_chosen);
    }
    rivals.into_iter().cloned().collect()
}

fn is_ruled_out(other: &Candidate, first: &Candidate) -> bool {
    // "Orders shipped" are `shipped_orders`, rather than all the orders of another table.
    let mut words = first.path.iter().filter(|item| matches!(item.meaning, Meaning::Word(_)));
    let passes = |candidate: &Candidate, at: usize| candidate.built.passed & (1 << at) != 0;
    words.any(|word| passes(other, word.at.start) && !passes(first, word.at.start))
        || other.built.naming > first.built.naming
        || other.built.naming == Naming::Partial
        || gives_way(other.table, first)
}

/// Whether a table yields to a reading whatever its own words are.
fn gives_way(table: &TableWords, first: &Candidate) -> bool {
    first.goes_on || table.supporting && !first.table.supporting
}

/// Whether another table would be a rival, if its data held the values that a reading uses.
pub fn may_have_rival(reader: &Reader, first: &Candidate) -> bool {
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
    reader.over(metric).search(None).candidates.iter().any(|other| {
        !std::ptr::eq(other.table, first.table)
            && !gives_way(other.table, first)
            && other.built.naming <= first.built.naming
    })
}
