//! "And", "or", "versus" and the comma, whose meaning depends on what stands on either side.

use super::filters::are_alternatives;
use super::groups::axis_of;
use crate::stage1_input::{Item, Meaning};
use crate::stage3_clauses::clauses::Clause;
use crate::stage3_clauses::place::{Place, Rule};
use crate::stage3_clauses::step::Step;
use crate::words::{self, Role};

pub const RULES: &[Rule<Role>] =
    &[at_end, at_start, between_values, between_groups, between_clauses];

/// Only a comma may have nothing after it, as in "revenue, please".
fn at_end(place: &Place, role: &Role) -> Option<Step> {
    let applies = place.after(Role::is_link).is_none();
    applies.then(|| Step::accept().keeping_pending().provided(*role == Role::Comma))
}

/// "And by channel?" follows up on the previous question.
fn at_start(place: &Place, role: &Role) -> Option<Step> {
    place.before(Role::is_link).is_none().then(|| {
        let follow_up = (*role != Role::Comma).then_some(Clause::FollowUp);
        Step::adding(Clause::Keyword(*role)).and(follow_up).provided(*role != Role::Or)
    })
}

/// "Spain or France". The rule for the second value records the connector.
fn between_values(place: &Place, _: &Role) -> Option<Step> {
    are_alternatives(place.before(Role::is_link)?, place.after(Role::is_link)?).then(Step::accept)
}

/// "By country and month" goes on grouping.
fn between_groups(place: &Place, role: &Role) -> Option<Step> {
    let (before, after) = (place.before(Role::is_link)?, place.after(Role::is_link)?);
    let group = place.clauses.groups.last().filter(|group| axis_of(before) == Some(group.axis))?;
    // In "for each country, show the month", a new clause starts.
    let next = place.after(Role::is_connector).and_then(Item::role);
    let starts_clause = next.is_some_and(|next| next != Role::Article && next.is_ignorable());
    // In "revenue by country and customers by channel", customers are a metric.
    let is_alike = group.plural || !place.tokens[after.at.end - 1].is_plural();
    (axis_of(after).is_some() && group.via.is_some() && is_alike && !starts_clause).then(|| {
        let step = Step::accept().using_pending().awaiting(Role::By);
        step.provided(matches!(role, Role::And | Role::Comma))
    })
}

/// "Revenue and orders", "May vs April" or "in Spain, by month".
fn between_clauses(place: &Place, role: &Role) -> Option<Step> {
    let (before, after) = (place.before(Role::is_link)?, place.after(Role::is_link)?);
    let applies = *role == Role::Comma || *role != Role::Or && can_join(*role, before, after);
    let end = ends_mention(place, *role, after).then_some(Clause::EndOfMention);
    applies.then(|| Step::adding(Clause::Keyword(*role)).and(end))
}

fn can_join(role: Role, before: &Item, after: &Item) -> bool {
    match &after.meaning {
        Meaning::Period(_) => role == Role::Versus || matches!(before.meaning, Meaning::Period(_)),
        Meaning::Value(value) => {
            value.labelled
                && role == Role::And
                && matches!(before.meaning, Meaning::Value(_) | Meaning::Period(_))
        }
        Meaning::Segment(_) | Meaning::Record(_) | Meaning::Number(_) | Meaning::Typed(_) => false,
        Meaning::Owner | Meaning::Divisor(_) => false,
        Meaning::Word(_) | Meaning::Role(Role::Aggregate(_)) => true,
        _ => role == Role::And,
    }
}

/// Whether the metric's words after the connector name another metric.
fn ends_mention(place: &Place, role: Role, after: &Item) -> bool {
    let has_words = place.clauses.mentions.last().is_some_and(|mention| !mention.words.is_empty());
    // "Revenue in May, in dollars" names one metric.
    let gives_unit = place.next().and_then(Item::role) == Some(Role::In)
        && words::unit(&place.tokens[after.at.clone()]).is_some();
    let continues =
        matches!(after.meaning, Meaning::Period(_) | Meaning::Value(_) | Meaning::Condition(_))
            || role == Role::Comma && (gives_unit || !has_words);
    !continues
}
