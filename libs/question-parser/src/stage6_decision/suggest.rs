//! A question that would run in place of a declined one, if there is one about the same thing.

use super::rephrase;
use crate::stage1_input::{Input, Item, Meaning};
use crate::stage5_candidates::{best, search};
use crate::vocabulary::{Naming, TableWords};
use crate::words::{self, List, Role};

/// With more unknown words than this, what is left is another question.
const MOST_UNKNOWN: usize = 2;

pub struct Suggestion {
    pub question: String,
    /// The tokens of the declined question that mean something, and that this one lacks.
    pub dropped: Vec<usize>,
}

/// The question less the words at fault; or else the metric that it names first, for its period.
pub fn suggest<'a>(
    input: &Input<'a>,
    table: &'a TableWords,
    path: &[Item],
    faults: &[usize],
) -> Option<Suggestion> {
    let is_word = |item: &Item| matches!(item.meaning, Meaning::Word(_));
    let run = path.chunk_by(|a, b| is_word(a) && is_word(b) && a.at.end == b.at.start);
    let subject = run.into_iter().find(|run| is_word(&run[0]))?;
    let subject = subject[0].at.start..subject[subject.len() - 1].at.end;
    let is_unknown = |at: &usize| {
        !path.iter().any(|item| item.at.contains(at))
            && !words::changes_meaning(&input.tokens[*at].word)
    };
    let unknown: Vec<_> = faults.iter().copied().filter(is_unknown).collect();
    // "Organic revenue" is revenue, but neither "order weight" nor "the weight of orders" is orders.
    let is_elsewhere = |at: &usize| *at + 1 < subject.start || *at == subject.end;
    if unknown.len() > MOST_UNKNOWN || unknown.iter().any(is_elsewhere) {
        return None;
    }
    let of_only = |keep: &dyn Fn(&Item) -> bool| {
        let kept = path.iter().filter(|item| keep(item));
        let rest =
            input.over(kept.flat_map(|item| &input.tokens[item.at.clone()]).cloned().collect());
        let [only] = &best(input, &search(&rest, None))[..] else { return None };
        let is_named = only.proposal.naming < Naming::Partial && std::ptr::eq(only.table, table);
        let question = rephrase::question(input, &[only.part(input)]).filter(|_| is_named)?;
        let is_idle =
            |role: Role| role.is_ignorable() || role.is_preposition() || role == Role::Comma;
        let is_covered = |at: &usize| {
            let mut items = path.iter().filter(|item| item.at.contains(at));
            items.any(|item| keep(item) || item.role().is_some_and(is_idle) && !faults.contains(at))
        };
        let dropped = (0..input.tokens.len()).filter(|at| !is_covered(at)).collect();
        Some(Suggestion { question, dropped })
    };
    // Without its "not", a filter would say the opposite.
    let negated = faults.iter().any(|at| words::has(List::Negations, &input.tokens[*at].word));
    let is_sound = |item: &Item| {
        let is_condition =
            matches!(item.meaning, Meaning::Value(_) | Meaning::Segment(_) | Meaning::Condition(_));
        !(item.at.clone().any(|at| faults.contains(&at))
            || negated && is_condition
            || item.role().is_some_and(Role::is_preposition))
    };
    let in_subject = |item: &Item| subject.contains(&item.at.start);
    let is_period = |item: &Item| matches!(item.meaning, Meaning::Period(_));
    let keeps_subject = path.iter().filter(|item| in_subject(item)).all(is_sound);
    let nearby = keeps_subject.then(|| of_only(&is_sound)).flatten();
    // "How many countries had orders" is about countries.
    let is_dimension = |item: &Item| matches!(item.meaning, Meaning::Dimension(_));
    if path.iter().any(|item| is_dimension(item) && item.at.start < subject.start) {
        return nearby;
    }
    let is_aggregate = |item: &Item| matches!(item.role(), Some(Role::Aggregate(_)));
    nearby
        .or_else(|| of_only(&|item| in_subject(item) || is_period(item) || is_aggregate(item)))
        .or_else(|| of_only(&|item| in_subject(item) || is_period(item)))
        .or_else(|| of_only(&in_subject))
}
