//! Numbers that repeat what was asked: the question's own, and a query's period, limit and filters.

use crate::figures::checks::StatedColumn;
use crate::figures::claims::Claim;
use crate::figures::sources::phrases;
use crate::figures::text::{Bound, Class, Unit, seconds};

/// A question's number may be repeated, but not reported as the value of a column that differs.
pub fn is_repeated(claim: Claim) -> bool {
    let is_reported = || {
        let column = StatedColumn::new(claim);
        claim.number.bound == Bound::None
            && claim.before(1).has(Class::FINDING)
            && !claim.says(Class::PREMISE | Class::THRESHOLD)
            && claim.sources.measures().any(|(_, measure)| column.names(measure))
    };
    claim.sources.parameters.asked.iter().any(|it| it.equals(claim.number)) && !is_reported()
}

pub fn is_parameter(claim: Claim) -> bool {
    let (known, value) = (&claim.sources.parameters, claim.number.amount.approximate());
    // "Code 241", where the query has `exception_code = 241`.
    let noun = claim.before(1 + isize::from(claim.before(1).among(&["=", "#", "id"])));
    let is_key =
        known.equalities.iter().any(|(stems, key)| *key == value && stems.contains(&noun.stem));
    // "The 750ml bottle", where a label has "750ml".
    let is_in_label = |phrase| claim.sources.results.iter().any(|it| it.phrases.contains(&phrase));
    let is_factor = claim.before(1).is("by")
        && claim.before(2).among(&["divided", "dividing", "multiplied", "multiplying", "scaled"])
        && known.literals.contains(&value);
    is_key
        || is_factor
        || phrases(claim.text(), claim.number.at).any(is_in_label)
        || is_threshold(claim, value)
        || (claim.number.amount.unit == Unit::Plain
            && (is_period(claim, value) || is_limit(claim, value)))
}

/// "The last 30 days", but not "it was 30 days".
fn is_period(claim: Claim, count: f64) -> bool {
    let unit = seconds(&claim.number.unit_word(claim.text()).text);
    (!claim.before(1).has(Class::AMOUNT) || claim.after(1).attached)
        && unit.is_some_and(|unit| claim.sources.parameters.has_period(count, unit))
}

/// "The top 5" and "limited to 5".
fn is_limit(claim: Claim, count: f64) -> bool {
    let picks = claim.before(1).has(Class::RANK)
        || claim.after(1).has(Class::RANK)
        || (claim.before(1).among(&["limit", "to"]) && claim.before(2).has(Class::PARTIAL));
    let has_enough = |rows: usize| claim.number.amount.count().is_some_and(|count| count <= rows);
    picks
        && (claim.sources.parameters.ranks.contains(&count)
            || claim.sources.results.iter().any(|it| has_enough(it.receipt.rows.len())))
}

/// "Orders over $1,000", where the query compares with 1000.
fn is_threshold(claim: Claim, value: f64) -> bool {
    let share = if claim.number.amount.unit == Unit::Percent { value / 100.0 } else { value };
    // "Revenue was over 1,000" is a finding, and "orders that were over 1,000" is a filter.
    let is_finding = claim.before(1).among(&["was", "is", "reached", "totalled", "totaled"])
        && !claim.clause().any(|it| it.among(&["that", "which", "where", "whose", "if", "when"]));
    let is_called_so =
        (-5..=2).any(|steps| claim.text().near(claim.number.at, steps).has(Class::THRESHOLD));
    ((matches!(claim.number.bound, Bound::Over | Bound::Under) && !is_finding) || is_called_so)
        && claim.sources.parameters.thresholds.iter().any(|it| [value, share].contains(it))
}
