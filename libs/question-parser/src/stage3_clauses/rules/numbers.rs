//! A number, which is a threshold or says how many results to keep.

use plumbline_proto::Comparison;

use super::groups::axis_of;
use super::metrics::in_mention;
use crate::stage1_input::{Item, Meaning};
use crate::stage3_clauses::clauses::Clause;
use crate::stage3_clauses::place::{Place, Rule};
use crate::stage3_clauses::step::Step;
use crate::words::Role;
use crate::words::number::Number;

pub const RULES: &[Rule<Number>] = &[bound, before_trailing_bound, count];

/// "More than 100".
fn bound(place: &Place, number: &Number) -> Option<Step> {
    let Some(Role::Bound(comparison)) = place.pending else { return None };
    Some(in_mention(place, Clause::Bound { comparison, number: number.clone() }).using_pending())
}

/// The "100" of "100 or more", which [`trailing_bound`] completes.
fn before_trailing_bound(place: &Place, _: &Number) -> Option<Step> {
    let role = place.next()?.role().filter(|role| matches!(role, Role::BoundAfter(_)))?;
    Some(Step::accept().awaiting(role))
}

/// The "or more" of "100 or more".
pub fn trailing_bound(place: &Place, comparison: Comparison) -> Option<Step> {
    let Meaning::Number(number) = &place.previous()?.meaning else { return None };
    let bound = Clause::Bound { comparison, number: number.clone() };
    let applies = place.pending == Some(Role::BoundAfter(comparison));
    applies.then(|| in_mention(place, bound).using_pending())
}

/// "Top 5", "the 10 latest" or "3 countries". A question may have one.
fn count(place: &Place, number: &Number) -> Option<Step> {
    let takes_count = |role| matches!(role, Some(Role::Rank { .. } | Role::Latest | Role::Which));
    let applies = takes_count(place.role_before())
        || takes_count(place.next().and_then(Item::role))
        || place.next().and_then(axis_of).is_some();
    let count = number.count().filter(|_| applies && place.clauses.count.is_none())?;
    Some(Step::adding(Clause::Count(count)))
}
