//! "In", "with", "from", "to" and "across all".

use super::filters::{are_alternatives, compares};
use super::groups::axis_of;
use crate::stage1_input::{Item, Meaning};
use crate::stage3_clauses::clauses::Clause;
use crate::stage3_clauses::place::{Place, Rule};
use crate::stage3_clauses::step::Step;
use crate::words::Role;

pub const RULES: &[Rule<Role>] = &[
    before_ignorable_word,
    without_object,
    between_compared_values,
    before_compared_period,
    before_compared_metric,
    up_to_period,
    ratio,
    from_how_many,
    with_metric,
    preposition,
];

/// What follows a preposition is never ignored: in "revenue in at last month", "at" is a country.
/// "That were placed" and "which country did they come from in May" need no object.
fn before_ignorable_word(place: &Place, role: &Role) -> Option<Step> {
    let next = place.after(Role::is_article)?.role()?;
    let is_relative = *role == Role::With && !place.first_word().starts_with("wit");
    let is_stranded = place.clauses.has(Role::Which)
        && place.previous().is_some_and(|verb| {
            matches!(verb.role(), Some(Role::Verb | Role::Be))
                || place.tokens[verb.at.start].is_participle()
        });
    let is_ignored = next.is_ignorable() && next != Role::Overall || next.is_preposition();
    (is_ignored && !is_relative && !is_stranded).then(Step::refuse)
}

/// "Which country did most orders come from?"
fn without_object(place: &Place, role: &Role) -> Option<Step> {
    let is_last = place.next().and_then(Item::role) != Some(Role::Indefinite);
    let holds = is_last && place.clauses.has(Role::Which)
        || *role == Role::With && place.clauses.rank.is_some();
    let applies = object(place).is_none_or(|item| item.role() == Some(Role::Comma));
    applies.then(|| Step::accept().keeping_pending().provided(holds))
}

/// "Compare Spain with France". The rule for the second value records the comparison.
fn between_compared_values(place: &Place, role: &Role) -> Option<Step> {
    let joins = are_alternatives(place.before(Role::is_link)?, object(place)?);
    (joins && compares(place, *role)).then(Step::accept)
}

/// "Compare May to April".
fn before_compared_period(place: &Place, role: &Role) -> Option<Step> {
    let is_second =
        matches!(object(place)?.meaning, Meaning::Period(_)) && !place.clauses.periods.is_empty();
    (is_second && compares(place, *role)).then(|| keyword(place, *role))
}

/// "Compare revenue with tips".
fn before_compared_metric(place: &Place, role: &Role) -> Option<Step> {
    let is_metric =
        matches!(object(place)?.meaning, Meaning::Word(_) | Meaning::Role(Role::Aggregate(_)));
    (is_metric && compares(place, *role)).then(|| keyword(place, *role).and(Clause::EndOfMention))
}

/// "To May" and "through May" may be all that came up to its end.
fn up_to_period(place: &Place, role: &Role) -> Option<Step> {
    let is_period = matches!(object(place)?.meaning, Meaning::Period(_));
    (is_period && (*role == Role::To || place.first_word() == "through")).then(Step::refuse)
}

/// "Refunds to sales" is a ratio that no metric defines.
fn ratio(place: &Place, role: &Role) -> Option<Step> {
    (*role == Role::To && matches!(object(place)?.meaning, Meaning::Word(_))).then(Step::refuse)
}

/// "From how many orders?" leaves out what came from them.
fn from_how_many(place: &Place, _: &Role) -> Option<Step> {
    let object = object(place)?;
    let applies = matches!(object.role(), Some(Role::Aggregate(_)))
        && place.tokens[object.at.start].word == "how"
        && place.before(Role::is_link).is_none();
    applies.then(Step::refuse)
}

/// "Countries with…" goes on to another metric.
fn with_metric(place: &Place, role: &Role) -> Option<Step> {
    let applies = *role == Role::With && axis_of(place.before(Role::is_link)?).is_some();
    applies.then(|| keyword(place, *role).and(Clause::EndOfMention))
}

/// "In Spain" or "for May".
fn preposition(place: &Place, role: &Role) -> Option<Step> {
    Some(keyword(place, *role))
}

fn object<'a>(place: &Place<'a>) -> Option<&'a Item> {
    place.after(Role::is_ignorable)
}

/// Only a negation may wait across a preposition, as in "not from Spain".
fn keyword(place: &Place, role: Role) -> Step {
    let step = Step::adding(Clause::Keyword(role));
    if place.pending == Some(Role::Exclude) { step.keeping_pending() } else { step }
}
