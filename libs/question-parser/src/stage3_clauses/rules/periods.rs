//! A period.

use super::groups::group;
use crate::period::{Form, When};
use crate::stage3_clauses::clauses::{Axis, Clause};
use crate::stage3_clauses::place::{Place, Rule};
use crate::stage3_clauses::step::Step;
use crate::words::{self, Role};

pub const RULES: &[Rule<When>] = &[each_of, period];

/// "Each of the last 3 months" is a grain too.
fn each_of(place: &Place, when: &When) -> Option<Step> {
    let by = place.before(|role| role == Role::Article)?;
    let applies = place.pending == Some(Role::By)
        && when.form == Form::Rolling
        && place.tokens[by.at.end - 1].word == "of";
    let axis = Axis::Time(words::grain(place.last_word()).filter(|_| applies)?);
    Some(Step::adding(group(place, axis, place.pending)).and(Clause::Period(*when)).using_pending())
}

/// It uses no pending keyword: "by March" is a deadline, and "excluding March" can't be expressed.
fn period(_: &Place, when: &When) -> Option<Step> {
    Some(Step::adding(Clause::Period(*when)))
}
