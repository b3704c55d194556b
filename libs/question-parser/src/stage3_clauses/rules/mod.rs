//! The rules, with one file for each kind of item. Each file starts with its rules in order.

mod connectors;
mod filters;
mod groups;
mod ignorable;
mod keywords;
mod metrics;
mod numbers;
mod periods;
mod prepositions;
mod pronouns;

use super::clauses::Axis;
use super::place::{Place, Rule};
use super::step::Step;
use crate::stage1_input::Meaning;
use crate::words::{Aggregate, Role};

/// The step of the first rule that applies to the item.
pub fn step(place: &Place) -> Option<Step> {
    match &place.path[place.here].meaning {
        Meaning::Word(root) => Some(metrics::word(place, root)),
        Meaning::Dimension(at) => first(groups::RULES, place, &Axis::Dimension(*at)),
        Meaning::Value(value) => first(filters::RULES, place, value),
        Meaning::Segment(name) => Some(filters::segment(place, name)),
        Meaning::Typed(text) => Some(filters::typed_value(place, text)),
        Meaning::Record(key) => Some(filters::record(place, key)),
        Meaning::Owner => Some(filters::owner(place)),
        Meaning::Condition(condition) => Some(filters::condition(place, condition)),
        Meaning::Divisor(divisor) => Some(metrics::divisor(place, divisor)),
        Meaning::Period(when) => first(periods::RULES, place, when),
        Meaning::Number(number) => first(numbers::RULES, place, number),
        Meaning::Role(role) => match *role {
            _ if role.is_ignorable() => first(ignorable::RULES, place, role),
            _ if role.is_connector() => first(connectors::RULES, place, role),
            _ if role.is_preposition() => first(prepositions::RULES, place, role),
            Role::TimeUnit(grain) => first(groups::RULES, place, &Axis::Time(grain)),
            Role::Aggregate(word) => Some(metrics::aggregate(place, word)),
            Role::OfTotal if !place.clauses.has(Role::Share) => {
                Some(metrics::aggregate(place, Aggregate::Total))
            }
            Role::BoundAfter(comparison) => numbers::trailing_bound(place, comparison),
            Role::That => first(pronouns::RULES, place, role),
            _ => first(keywords::RULES, place, role),
        },
    }
}

fn first<T>(rules: &[Rule<T>], place: &Place, meaning: &T) -> Option<Step> {
    rules.iter().find_map(|rule| rule(place, meaning))
}
