use jiff::civil::date;
use plumbline_proto::{KnownValues, NullCount, TableProfile};

use super::{context, orders};
use crate::answers::is_closed;
use crate::checks::in_scan_order;
use crate::profile::compare;

#[test]
fn nulls_must_jump_by_more_than_chance() {
    let context = context();
    let profile = |(rows, nulls)| TableProfile {
        nulls: [("note".to_owned(), NullCount { rows, nulls })].into(),
        ..Default::default()
    };
    for (before, now, jumps) in [
        ((1_000_000, 1000), (1_000_500, 1400), true),
        ((1000, 0), (1000, 600), true),
        ((1000, 500), (2000, 1020), false),
        ((1000, 500), (1004, 504), false),
        ((1000, 0), (1002, 2), false),
        ((0, 0), (100, 90), false),
        ((1000, 500), (10, 0), false),
    ] {
        let (drifts, next) = compare(orders(&context), profile(before), &profile(now), |_| false);
        assert_eq!(drifts.len(), usize::from(jumps), "{before:?} {now:?}");
        assert!(!jumps || next == profile(before));
    }
}

#[test]
fn a_value_is_new_until_it_is_accepted_and_one_that_returns_is_not() {
    let context = context();
    let profile = |values: &str| {
        let values = values.split(' ').map(str::to_owned).collect();
        let values = [("country".to_owned(), KnownValues { values, ..Default::default() })].into();
        TableProfile { values, ..Default::default() }
    };
    let check = |before, now, accept| compare(orders(&context), before, &profile(now), |_| accept);
    let (drifts, next) = check(check(profile("a b"), "a", false).1, "a b c", false);
    assert_eq!((&drifts[0].values[..], &next), (&["c".to_owned()][..], &profile("a b")));
    assert_eq!(check(next, "a c", true), (vec![], profile("a b c")));
}

#[test]
fn a_period_is_closed_by_an_upper_bound_in_the_past() {
    for (condition, closed) in [
        ("t >= '2025-01-01' AND t < '2025-02-01'", true),
        ("t BETWEEN '2025-01-01' AND '2025-01-31'", true),
        ("t <= toDateTime('2025-02-01 10:00:00', 'UTC')", true),
        ("day = '2025-02-01'", true),
        ("t >= '2025-01-01'", false),
        ("t >= toDate('2025-01-01') AND a = 'b'", false),
        ("day <> '2025-02-01' AND day != '2025-02-02'", false),
        ("'2025-01-01' <= t", false),
        ("a = 1 AND '2025-01-01' <= t", false),
        ("t < '2025-07-01'", false),
        ("t < '2025-02-01' AND t > now() - 5", false),
        ("name = 'éééééééééééé'", false),
    ] {
        assert_eq!(is_closed(condition, date(2025, 6, 1)), closed, "{condition}");
    }
}

#[test]
fn what_was_skipped_comes_first_after_a_bounded_share_for_what_is_open() {
    let checks = "fedcba".chars().map(|name| (name.to_string(), ())).collect();
    let order = in_scan_order(checks, "d", 4, |name| "abc".contains(name));
    assert_eq!(order.into_iter().map(|(name, ())| name).collect::<String>(), "abdefc");
}
