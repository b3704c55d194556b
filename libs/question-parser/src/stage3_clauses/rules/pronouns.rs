//! "That", "it", "of them" and the like, which may refer to the previous answer.

use crate::stage1_input::Meaning;
use crate::stage3_clauses::clauses::{Clause, Pronoun};
use crate::stage3_clauses::place::{Place, Rule};
use crate::stage3_clauses::step::Step;
use crate::words::{self, List, Role};

pub const RULES: &[Rule<Role>] = &[then_as_adverb, relative_that, ones_as_noun, pronoun];

/// "Then" refers to a period only at the end of a question.
fn then_as_adverb(place: &Place, _: &Role) -> Option<Step> {
    (place.first_word() == "then" && place.next().is_some()).then(Step::refuse)
}

/// "Orders that came from Spain" or "members who joined in May".
fn relative_that(place: &Place, _: &Role) -> Option<Step> {
    let applies = place.tokens[place.at()]
        .iter()
        .all(|token| matches!(&*token.word, "that" | "who"))
        && place.previous()?.role().is_none()
        && !matches!(place.next_meaning()?, Meaning::Role(Role::TimeUnit(_)) | Meaning::Period(_));
    applies.then(Step::accept)
}

/// In "orders, excluding cancelled ones", they are orders.
fn ones_as_noun(place: &Place, _: &Role) -> Option<Step> {
    let applies = place.first_word() == "ones"
        && !place.clauses.mentions.is_empty()
        && matches!(place.previous()?.meaning, Meaning::Value(_) | Meaning::Segment(_));
    applies.then(Step::accept)
}

/// "Break that down".
fn pronoun(place: &Place, role: &Role) -> Option<Step> {
    let step = Step::adding(Clause::Keyword(*role)).and(reference(place));
    Some(step.provided(place.first_word() != "who"))
}

/// The item as a reference to the previous answer, unless its antecedent is in the question.
pub fn reference(place: &Place) -> Option<Clause> {
    let (at, first, last) = (place.at(), place.first_word(), place.last_word());
    let partitive = first == "of" || at.start > 0 && place.tokens[at.start - 1].word == "among";
    if !partitive && has_antecedent(place, words::has(List::Possessives, first)) {
        return None;
    }
    Some(Clause::Pronoun(Pronoun {
        plural: [first, last].iter().any(|word| words::has(List::PluralPronouns, word)),
        partitive,
        demonstrative: matches!(last, "that" | "this" | "those" | "these"),
        axis: None,
        at,
    }))
}

/// "Countries and their revenue", "rank countries by their revenue", or "which had the most
/// orders, and what was it?" In "which channel had its most orders", "its" is something else.
fn has_antecedent(place: &Place, is_possessive: bool) -> bool {
    let clauses = place.clauses;
    let link = place.before(|role| role.is_ignorable() || role == Role::Which);
    let Some((role, link)) = link.and_then(|item| Some((item.role()?, item.at.start))) else {
        return false;
    };
    if !is_possessive {
        let has_metric = clauses.mentions.iter().any(|mention| !mention.words.is_empty());
        return role.is_connector() && clauses.rank.is_some() && has_metric;
    }
    // "By channel, what is its revenue" breaks something else down.
    let is_each =
        |start: usize| start > 0 && matches!(&*place.tokens[start - 1].word, "each" | "every");
    let mut subjects = clauses.groups.iter().filter(|it| it.via.is_none() || is_each(it.at.start));
    let has_subject = subjects.any(|group| group.at.end <= link);
    match role {
        Role::By | Role::Sort | Role::With | Role::Comma => has_subject,
        // "Revenue and its growth", but not "revenue and its orders".
        Role::And => {
            let is_owned = place.first_word() == "their"
                || place.next().is_some_and(|next| {
                    matches!(
                        next.role(),
                        Some(
                            Role::Growth
                                | Role::Change
                                | Role::Share
                                | Role::Trend
                                | Role::Breakdown
                        )
                    )
                });
            has_subject
                || is_owned && clauses.mentions.iter().any(|mention| !mention.words.is_empty())
        }
        _ => false,
    }
}
