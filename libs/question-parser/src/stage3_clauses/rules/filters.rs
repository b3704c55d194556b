//! The values, segments and keys that choose rows.

use super::groups::group;
use crate::stage1_input::{Item, Meaning, Value};
use crate::stage3_clauses::clauses::{Axis, Clause, Selection, Typed};
use crate::stage3_clauses::place::{Place, Rule};
use crate::stage3_clauses::step::Step;
use crate::words::{self, Role};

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
    is_adjective_after_by(place).then(|| Step::adding(selection(place, value)).keeping_pending())
}

/// In "placed by Acme", "by" names who did it.
fn agent(place: &Place, value: &Value) -> Option<Step> {
    let by = &place.before(|role| role == Role::Article)?.at;
    let verb = &place.tokens[by.start.checked_sub(1)?..by.start];
    let applies = place.pending == Some(Role::By)
        && by.len() == 1
        && place.tokens[by.start].word == "by"
        && (verb[0].is_participle() || words::roles(verb).any(|(_, role)| role == Role::Verb));
    applies.then(|| Step::adding(selection(place, value)).using_pending())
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
