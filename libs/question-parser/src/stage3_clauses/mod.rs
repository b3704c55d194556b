//! Stage 3: from one path of items to [`Clauses`].
//!
//! Each item is given to the rules for its kind, in [`rules`]. A rule looks at the item's [`Place`]
//! and changes nothing. The first rule that applies returns a [`Step`], which lists the clauses to
//! add. If none applies, the item stands where the grammar has no use for it, and the path is refused.
//!
//! [`Step`]: step::Step

mod clauses;
mod place;
mod rules;
mod step;

pub use self::clauses::*;
use self::place::Place;
use crate::stage1_input::Item;
use crate::words::{Aggregate, Token};

pub const MISPLACED: &str = "I don't understand these words where they stand.";

pub fn gather(tokens: &[Token], path: &[&Item]) -> Checked<Clauses> {
    let mut clauses = Clauses::default();
    let mut pending = None;
    for (here, item) in path.iter().enumerate() {
        let step = rules::step(&Place { tokens, path, here, clauses: &clauses, pending });
        let added;
        (added, pending) = step
            .and_then(|step| step.outcome(pending))
            .ok_or_else(|| Refusal { why: MISPLACED, at: item.at.clone() })?;
        added.into_iter().for_each(|clause| clauses.add(clause, item.at.clone()));
    }
    require(pending.is_none(), MISPLACED, &path.last().map_or(0..0, |last| last.at.clone()))?;
    share_words(&mut clauses.mentions);
    Ok(clauses)
}

/// "The total and average fare" names the fare twice.
fn share_words(mentions: &mut [Mention]) {
    let is_measure = |mention: &Mention| {
        mention.aggregates.iter().any(|word| !matches!(word, Aggregate::Count | Aggregate::Amount))
    };
    for next in (1..mentions.len()).rev() {
        let (before, after) = mentions.split_at_mut(next);
        let (own, next) = (&mut before[next - 1], &after[0]);
        let is_close = next.at.start <= own.at.end + 2 && !next.orders;
        if own.words.is_empty() && is_measure(own) && is_measure(next) && is_close {
            own.words.clone_from(&next.words);
        }
    }
}
