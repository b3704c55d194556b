//! The words of the grammar that have no file of their own.

use super::groups::group;
use crate::stage1_input::Meaning;
use crate::stage3_clauses::clauses::{Axis, Clause, Rank};
use crate::stage3_clauses::place::{Place, Rule};
use crate::stage3_clauses::step::Step;
use crate::words::{Role, Superlative};

pub const RULES: &[Rule<Role>] = &[
    repeated_by,
    needs_object,
    new_after_by,
    series,
    ranking,
    idle_which,
    follow_up,
    share_as_name,
    keyword,
];

/// "Broken down by each country".
fn repeated_by(place: &Place, role: &Role) -> Option<Step> {
    (*role == Role::By && place.pending == Some(Role::By)).then(|| Step::accept().keeping_pending())
}

/// "By", "per", "sorted by", "excluding" and "more than" wait for their object.
fn needs_object(_: &Place, role: &Role) -> Option<Step> {
    matches!(role, Role::By | Role::Per | Role::Sort | Role::Exclude | Role::Bound(_))
        .then(|| Step::adding(Clause::Keyword(*role)).awaiting(*role))
}

/// In "top regions by new customers", "by" belongs to the noun.
fn new_after_by(place: &Place, role: &Role) -> Option<Step> {
    let applies = *role == Role::Begun && place.pending == Some(Role::By);
    applies.then(|| Step::adding(Clause::Keyword(*role)).keeping_pending())
}

/// "Daily sales". Stage 4 takes the group back if it is what an average is over.
fn series(place: &Place, role: &Role) -> Option<Step> {
    let Role::Every(grain) = *role else { return None };
    Some(Step::adding(group(place, Axis::Time(grain), Some(*role))).and(Clause::Keyword(*role)))
}

/// A question may have one ranking. "The top 5 with the highest revenue" is one.
fn ranking(place: &Place, role: &Role) -> Option<Step> {
    let Role::Rank { kind, ascending } = *role else { return None };
    let restates = |first: &Rank| {
        first.kind == Superlative::Top
            && kind != first.kind
            && place.clauses.mentions.iter().all(|mention| mention.at.start < first.at.start)
            && (first.ascending == ascending || ascending)
    };
    let step = Step::adding(Clause::Rank(Rank { kind, ascending, at: place.at() }));
    Some(
        step.and(Clause::Keyword(*role)).provided(place.clauses.rank.as_ref().is_none_or(restates)),
    )
}

/// "What is the revenue" and "the country which…" ask for no choice, unlike "what orders…".
fn idle_which(place: &Place, role: &Role) -> Option<Step> {
    let asks_for_rows = matches!(place.next_meaning(), Some(Meaning::Word(_)))
        && place.tokens[place.at().end].is_plural();
    let is_what = place.first_word() == "what" && !asks_for_rows;
    let is_relative =
        place.previous().is_some_and(|it| matches!(it.meaning, Meaning::Dimension(_)));
    (*role == Role::Which && (is_what || is_relative)).then(Step::accept)
}

/// "What about April?" and "now by month" follow up, but "and MRR now?" is about the present.
fn follow_up(place: &Place, role: &Role) -> Option<Step> {
    matches!(role, Role::About | Role::Again).then(|| {
        let is_present = place.first_word() == "now"
            && place.before(|role| role.is_ignorable() || role.is_connector()).is_some();
        Step::adding(Clause::FollowUp).and(Clause::Keyword(*role)).provided(!is_present)
    })
}

/// "Share events" may be a kind of event.
fn share_as_name(place: &Place, role: &Role) -> Option<Step> {
    let applies = *role == Role::Share
        && place.first_word().starts_with("share")
        && place.clauses.mentions.is_empty()
        && matches!(place.next_meaning(), Some(Meaning::Word(_)));
    applies.then(Step::refuse)
}

/// Any other keyword, such as "why" or "trend", is left for stage 4.
fn keyword(_: &Place, role: &Role) -> Option<Step> {
    Some(Step::adding(Clause::Keyword(*role)))
}
