//! The values, segments and keys that choose rows.

use super::groups::group;
use crate::stage1_input::{Condition, Item, Meaning, Value};
use crate::stage3_clauses::clauses::{Axis, Clause, Selection, Typed};
use crate::stage3_clauses::place::{Place, Rule};
use crate::stage3_clauses::step::Step;
use crate::words::{self, Aggregate, Role};

pub const RULES: &[Rule<Value>] = &[further_value, filter, adjective, agent, members_of_group];

/// The "France" of "Spain or France", or of "compare Spain with France".
fn further_value(place: &Place, value: &Value) -> Option<Step> {
    if !is_of_dimension(place.before(Role::is_link)?, value) {
        return None;
    }
    let nearest = place.before(Role::is_ignorable).and_then(Item::role);
    let connector = match nearest.is_some_and(|role| compares(place, role)) {
        true => Role::Versus,
        false => place.earlier().map_while(Item::role).find(|role| role.is_connector())?,
    };
    Some(Step::adding(Clause::FurtherValue { value: value.clone(), connector }))
}

/// "In Spain" or "excluding Spain".
fn filter(place: &Place, value: &Value) -> Option<Step> {
    let applies = matches!(place.pending, None | Some(Role::Exclude));
    applies.then(|| Step::adding(selection(place, value)).using_pending())
}

/// In "by European region", "by" belongs to the noun.
fn adjective(place: &Place, value: &Value) -> Option<Step> {
    // But "placed by premium members" says who did it.
    let noun = place.next().map(|it| &place.tokens[it.at.end - 1]);
    let are_agents = noun.is_some_and(|it| it.is_plural() && words::is_person(it))
        && matches!(place.next_meaning(), Some(Meaning::Dimension(_)))
        && is_agent(place) == Some(true);
    let applies = is_adjective_after_by(place) && !are_agents;
    applies.then(|| Step::adding(selection(place, value)).keeping_pending())
}

/// In "placed by Acme", "by" names who did it.
fn agent(place: &Place, value: &Value) -> Option<Step> {
    is_agent(place)?.then(|| Step::adding(selection(place, value)).using_pending())
}

/// After a verb, or before a noun in the plural, as in "orders by German buyers".
fn is_agent(place: &Place) -> Option<bool> {
    let by = &place.before(|role| role == Role::Article)?.at;
    let verb = &place.tokens[by.start.checked_sub(1)?..by.start];
    let noun = place.path[place.here..].iter().find(|it| !matches!(it.meaning, Meaning::Value(_)));
    let is_many = noun
        .is_some_and(|it| it.meaning == Meaning::Owner && place.tokens[it.at.end - 1].is_plural());
    let has_verb =
        verb[0].is_participle() || words::roles(verb).any(|(_, role)| role == Role::Verb);
    let is_by = by.len() == 1 && place.tokens[by.start].word == "by";
    Some(place.pending == Some(Role::By) && is_by && (has_verb || is_many))
}

/// The "buyers" of "from German buyers" or "buyers in Germany" adds nothing to the value, unless they
/// are what is counted, ranked or listed.
pub fn owner(place: &Place) -> Step {
    let is_value = |item: &Item| matches!(item.meaning, Meaning::Value(_));
    let has_value = place.previous().is_some_and(is_value)
        || place.after(|role| role.is_link() || role == Role::Exclude).is_some_and(is_value);
    let in_phrase = |role: Role| role.is_article() || role.is_connector();
    let lead = place.earlier().find(|it| !is_value(it) && !it.role().is_some_and(in_phrase));
    let modifies = matches!(place.next_meaning(), Some(Meaning::Word(_)))
        && !place.tokens[place.at().end].is_participle()
        && (lead.is_none() || !place.tokens[place.at().end - 1].is_plural());
    let is_subject = lead.is_none_or(|lead| match lead.meaning {
        Meaning::Number(_) => true,
        Meaning::Role(role) => matches!(
            role,
            Role::Rank { .. }
                | Role::Which
                | Role::List
                | Role::Show
                | Role::Aggregate(Aggregate::Count | Aggregate::Distinct)
        ),
        _ => false,
    });
    let is_follow_up = place.clauses.continues && place.after(Role::is_link).is_none_or(is_value);
    let step = Step::accept().provided(has_value && (!is_subject || modifies || is_follow_up));
    match place.pending {
        Some(Role::Exclude) => step.keeping_pending(),
        _ if is_agent(place) == Some(true) => step.using_pending(),
        _ => step,
    }
}

/// "Over $200" or "on weekends". Of these, only days can be excluded.
pub fn condition(place: &Place, condition: &Condition) -> Step {
    match condition {
        Condition::Weekdays(days) if place.pending == Some(Role::Exclude) => {
            let others = (1..=7).filter(|day| !days.contains(day)).collect();
            Step::adding(Clause::Condition(Condition::Weekdays(others))).using_pending()
        }
        // The "5-star" of "top sellers by 5-star orders".
        _ if is_adjective_after_by(place) => {
            Step::adding(Clause::Condition(condition.clone())).keeping_pending()
        }
        _ => Step::adding(Clause::Condition(condition.clone())),
    }
}

/// "For each stablecoin" lists the members of a value group.
fn members_of_group(place: &Place, value: &Value) -> Option<Step> {
    (value.group && matches!(place.pending, Some(Role::By | Role::Per))).then(|| {
        let group = group(place, Axis::Dimension(value.dimension), place.pending);
        Step::adding(group).and(selection(place, value)).using_pending()
    })
}

/// "Gift orders".
pub fn segment(place: &Place, name: &str) -> Step {
    let step = Step::adding(Clause::Segment(name.to_owned()));
    if is_adjective_after_by(place) { step.keeping_pending() } else { step }
}

/// "For INV-2041" or "excluding INV-2041". A question may have one.
pub fn typed_value(place: &Place, text: &str) -> Step {
    let exclude = place.pending == Some(Role::Exclude);
    let typed = Typed { text: text.to_owned(), at: place.at(), exclude, via: place.role_before() };
    let step = Step::adding(Clause::Typed(typed)).provided(place.clauses.typed.is_none());
    if exclude { step.using_pending() } else { step }
}

/// "Order 42". A question may have one.
pub fn record(place: &Place, key: &str) -> Step {
    Step::adding(Clause::Record(key.to_owned())).provided(place.clauses.record.is_none())
}

fn selection(place: &Place, value: &Value) -> Clause {
    let lead = place.before(Role::is_ignorable);
    let via = lead.and_then(|item| Some((item.role()?, item.at.start)));
    Clause::Selection(Selection {
        value: value.clone(),
        at: place.at(),
        exclude: place.pending == Some(Role::Exclude),
        via: via.filter(|(role, _)| role.is_preposition()),
        connectors: Vec::new(),
    })
}

fn is_adjective_after_by(place: &Place) -> bool {
    place.pending == Some(Role::By)
        && matches!(place.next_meaning(), Some(Meaning::Word(_) | Meaning::Dimension(_)))
}

fn is_of_dimension(item: &Item, value: &Value) -> bool {
    matches!(&item.meaning, Meaning::Value(own) if own.dimension == value.dimension)
}

/// Whether two items are values of one dimension.
pub fn are_alternatives(first: &Item, second: &Item) -> bool {
    matches!(&second.meaning, Meaning::Value(value) if is_of_dimension(first, value))
}

/// Whether a role is the "with" or "to" that goes with an earlier "compare".
pub fn compares(place: &Place, role: Role) -> bool {
    matches!(role, Role::With | Role::To) && place.clauses.has(Role::Compare)
}
