//! Runs stages 2 to 4 for each table and each path, and collects the readings that hold.

use plumbline_proto::MetricQuery;

use crate::api::Part;
use crate::stage1_input::{Input, Item};
use crate::stage2_meanings::{Meanings, ignorable};
use crate::stage3_clauses::{Clauses, Refusal, gather};
use crate::stage4_query::{Proposal, build};
use crate::vocabulary::TableWords;
use crate::words::{Role, Token};

/// The readings that are tried for one question, over all tables and rephrasings.
const MOST_READINGS: usize = 60_000;
/// What it costs to read from a table that isn't the authority.
const SUPPORTING: u32 = 8;

/// A reading that holds.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub table: &'a TableWords,
    pub proposal: Proposal,
    pub path: Vec<Item>,
    /// The tokens that the path is over: all of the question's, or one part's.
    pub tokens: Vec<Token>,
    /// It is a follow-up that stays with the earlier table.
    pub follows_up: bool,
}

impl<'a> Candidate<'a> {
    pub fn part(&self, input: &Input<'a>) -> Part {
        let domain = input.domain_of(self.table).cloned().unwrap_or_default();
        Part { domain, query: self.proposal.query.clone() }
    }
}

/// All that came of reading some tokens.
#[derive(Default)]
pub struct Search<'a> {
    /// Cheapest first, each query once.
    pub candidates: Vec<Candidate<'a>>,
    /// For each table in which every word had a meaning, why the likeliest reading was given up.
    pub refusals: Vec<(&'a TableWords, Refusal)>,
}

/// Reads the tokens as a whole question or, given a `base`, as a change to it.
pub fn search<'a>(input: &Input<'a>, base: Option<&MetricQuery>) -> Search<'a> {
    let mut search = Search::default();
    let own = base.and_then(|base| input.vocabulary.table_of(base));
    for table in input.tables() {
        let is_own = own.is_some_and(|own| std::ptr::eq(own, table));
        // A search cut short might have missed a competing reading, so it finds nothing.
        if input.tried.get() > MOST_READINGS {
            return Search::default();
        }
        search_table(input, table, base, is_own, &mut search);
    }
    search
        .candidates
        .sort_by_key(|candidate| (candidate.proposal.cost, candidate.proposal.tentative));
    let mut seen = Vec::new();
    search.candidates.retain(|candidate| {
        let query = &candidate.proposal.query;
        !seen.contains(query) && {
            seen.push(query.clone());
            true
        }
    });
    search
}

fn search_table<'a>(
    input: &Input<'a>,
    table: &'a TableWords,
    base: Option<&MetricQuery>,
    is_own: bool,
    search: &mut Search<'a>,
) {
    let meanings = Meanings::new(input, table);
    let mut first_refusal: Option<(bool, Refusal)> = None;
    let paths = meanings.paths();
    input.tried.set(input.tried.get() + paths.len() + input.tokens.len() / 4);
    for (cost, path) in paths {
        let outcomes = match gather(&input.tokens, &path) {
            Err(refusal) => {
                first_refusal.get_or_insert((false, refusal));
                continue;
            }
            Ok(clauses) if base.is_some() && !is_follow_up(&clauses, is_own) => continue,
            Ok(clauses) => build(input, table, &clauses, base),
        };
        for outcome in outcomes {
            match outcome {
                Ok(mut proposal) => {
                    proposal.cost +=
                        cost + SUPPORTING * u32::from(table.supporting) + u32::from(!is_own);
                    proposal.needs_lookup |=
                        path.iter().any(|item| ignorable::needs_lookup(input, item));
                    let path = path.iter().map(|item| (*item).clone()).collect();
                    search.candidates.push(Candidate {
                        table,
                        proposal,
                        path,
                        tokens: input.tokens.clone(),
                        follows_up: is_own,
                    });
                }
                // A path that got as far as a query says more about what went wrong.
                Err(refusal) if first_refusal.as_ref().is_none_or(|(far, _)| !far) => {
                    first_refusal = Some((true, refusal))
                }
                Err(_) => {}
            }
        }
    }
    search.refusals.extend(first_refusal.map(|(_, refusal)| (table, refusal)));
}

/// A follow-up names no metric and stays with its table, or says that it goes on from the last.
fn is_follow_up(clauses: &Clauses, is_own: bool) -> bool {
    let says_something =
        !(clauses.mentions.is_empty() && clauses.groups.is_empty() && clauses.periods.is_empty())
            || clauses.conditions().next().is_some()
            || clauses.rank.is_some()
            || clauses.record.is_some()
            || clauses.sort.is_some()
            || clauses.keywords.iter().any(|(role, _)| {
                matches!(
                    role,
                    Role::Share
                        | Role::Rows
                        | Role::Behind
                        | Role::Why
                        | Role::List
                        | Role::Trend
                        | Role::Cumulative
                        | Role::Rolling(_)
                        | Role::Over(_)
                        | Role::Direction { .. }
                )
            });
    let qualifies = |at: usize| {
        clauses.mentions[at].orders || clauses.bounds.iter().any(|bound| bound.mention == at)
    };
    let names_metric = (0..clauses.mentions.len()).any(|at| {
        !(clauses.mentions[at].words.is_empty() || clauses.groups.is_empty() && qualifies(at))
    });
    let follows_up = clauses.continues || clauses.has(Role::Also);
    says_something
        && if names_metric {
            follows_up
        } else {
            is_own && (follows_up || clauses.record.is_none())
        }
}
