//! Internal: reads plain questions as metric queries, with no model and no I/O.
//!
//! The parser answers only if it has accounted for every word. A question goes through six stages,
//! and each imports only the stages before it. The example is "online revenue by country in May".
//!
//! | Stage | Result | For the example |
//! |---|---|---|
//! | [`stage1_input`] | `Input`: tokens, and the meanings that no table changes | "by" is a keyword, "May" a period |
//! | [`stage2_meanings`] | `Meanings`: what each phrase could be in one table, and the paths through them | "online" is a value of `channel` |
//! | [`stage3_clauses`] | `Clauses`: one path, gathered into metrics, groups, filters and periods | group by `country` |
//! | [`stage4_query`] | `Proposal`: a `MetricQuery` with a cost, or a refusal | `revenue`, where `channel` is `online` |
//! | [`stage5_candidates`] | `Shortlist`: the best proposals, over every table and path | one candidate |
//! | [`stage6_decision`] | [`Reading`]: an answer, a lookup, a question back or a decline | `Resolved` |
//!
//! The stages share [`words`] (general English, from the files under `data/`), [`period`] and
//! [`vocabulary`] (the words of one context).
//!
//! # Adding a form of question
//!
//! 1. Give its words a meaning: a section of `data/grammar.txt` and a `Role` for general English,
//!    or a phrase in `vocabulary` for something that the context declares.
//! 2. If the words form a new clause, add a `Clause` and a rule in stage 3. A keyword that applies
//!    to the whole question needs neither.
//! 3. Add a step to `Builder::finish` in stage 4, which puts the clause into the query or refuses.
//!    `final_checks.rs` doesn't compile until it says what a new role requires of the query.
//! 4. Put the new part of the query back into words in `stage6_decision/rephrase.rs`, so that it
//!    can be offered as a choice, and add lines to `tests/*.cases`.

mod api;
mod explain;
mod period;
mod stage1_input;
mod stage2_meanings;
mod stage3_clauses;
mod stage4_query;
mod stage5_candidates;
mod stage6_decision;
#[cfg(test)]
mod tests;
mod vocabulary;
mod words;

pub use self::api::{Found, Lookup, Match, Part, Previous, Question, Reading};
pub use self::explain::{Explanation, Matched, explain};
pub use self::period::{Bounds, Mention, mentioned_periods, read_period};
pub use self::vocabulary::{Ranking, Vocabulary};

/// Reads a question, given the results of the lookups asked for so far.
pub fn read(vocabulary: &Vocabulary, question: &Question, found: &[Found]) -> Reading {
    let previous = by_table(vocabulary, question);
    let question =
        stage1_input::resolve_reply(&Question { previous: previous.as_ref(), ..question.clone() });
    let Some(input) = stage1_input::Input::new(vocabulary, &question, found) else {
        return stage6_decision::too_long();
    };
    // This runs stages 2 to 4 for each table that the question could be about.
    let (shortlist, search) = stage5_candidates::readings(&input);
    stage6_decision::decide(&input, &shortlist, &search)
}

/// Words a follow-up as a question that means the same in any conversation, if there is one.
pub fn standing_alone(vocabulary: &Vocabulary, question: &Question) -> Option<String> {
    let input = stage1_input::Input::new(vocabulary, question, &[])?;
    let parts = stage5_candidates::settled(&input, &stage5_candidates::readings(&input).0)?;
    let keeps_conditions = |part: &Part| {
        input.earlier().iter().all(|Part { query, .. }| {
            let own = &part.query;
            (own.filters.len(), own.segments.len(), own.r#where.is_empty())
                == (query.filters.len(), query.segments.len(), query.r#where.is_empty())
        })
    };
    parts.iter().all(keeps_conditions).then(|| stage6_decision::rephrased(&input, &parts))?
}

/// The previous exchange, with one part for each table.
fn by_table(vocabulary: &Vocabulary, question: &Question) -> Option<Previous> {
    let previous = question.previous?;
    let parts = previous.parts.iter().flat_map(|part| stage5_candidates::split(vocabulary, part));
    Some(Previous { parts: parts.collect(), ..previous.clone() })
}
