//! A dimension or a unit of time, which usually asks for a breakdown.

use crate::stage1_input::{Item, Meaning};
use crate::stage3_clauses::clauses::{Axis, Clause, Group};
use crate::stage3_clauses::place::{Place, Rule};
use crate::stage3_clauses::step::Step;
use crate::words::{Role, Token};

pub const RULES: &[Rule<Axis>] = &[sort_key, noun_of_pronoun, all_but_one, all_together, breakdown];

/// "Sorted by country".
fn sort_key(place: &Place, axis: &Axis) -> Option<Step> {
    (place.pending == Some(Role::Sort)).then(|| Step::adding(Clause::Sort(*axis)).using_pending())
}

/// "That country" is the one that was asked about.
fn noun_of_pronoun(place: &Place, axis: &Axis) -> Option<Step> {
    let pronoun = place.clauses.pronouns.last().filter(|_| place.pending.is_none())?;
    pronoun.points_to(&place.at()).then(|| Step::adding(Clause::NounOfPronoun(*axis)))
}

/// "In countries other than Spain" asks for no breakdown.
fn all_but_one(place: &Place, axis: &Axis) -> Option<Step> {
    let [except, Item { meaning: Meaning::Value(value), .. }, ..] = place.path[place.here + 1..]
    else {
        return None;
    };
    let lead = place.before(Role::is_article).filter(|_| place.pending.is_none())?;
    let applies = matches!(&*place.tokens[lead.at.start].word, "in" | "from")
        && except.role() == Some(Role::Exclude)
        && *axis == Axis::Dimension(value.dimension);
    applies.then(Step::accept)
}

/// "Across all countries" asks for no breakdown.
fn all_together(place: &Place, _: &Axis) -> Option<Step> {
    let applies = place.pending.is_none() && place.role_before() == Some(Role::Whole);
    applies.then(|| Step::accept().provided(is_plural(place)))
}

/// "By country", "per month" or "which country".
fn breakdown(place: &Place, axis: &Axis) -> Option<Step> {
    let applies = place.pending != Some(Role::Exclude);
    applies.then(|| Step::adding(group(place, *axis, place.pending)).using_pending())
}

pub fn group(place: &Place, axis: Axis, via: Option<Role>) -> Clause {
    Clause::Group(Group { axis, at: place.at(), via, plural: is_plural(place) })
}

fn is_plural(place: &Place) -> bool {
    place.tokens[place.at()].iter().any(Token::is_plural)
}

/// What an item would group by.
pub fn axis_of(item: &Item) -> Option<Axis> {
    match item.meaning {
        Meaning::Dimension(dimension) => Some(Axis::Dimension(dimension)),
        Meaning::Role(Role::TimeUnit(grain)) => Some(Axis::Time(grain)),
        _ => None,
    }
}
