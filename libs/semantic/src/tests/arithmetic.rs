//! Sums that would wrap, quotients that would be cut short, and rows that would be skipped.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use super::case::{Case, case};

fn with<'a>(case: &Case<'a>, expr: &str) -> Case<'a> {
    case.described(&format!(
        "table: db.t, dimensions: [{{name: kind}}], metrics: [{{name: m, expr: \"{expr}\"}}]"
    ))
}

#[test]
fn sums_and_products_do_not_wrap() {
    let case = case(
        "CREATE TABLE db.t (kind UInt8, big UInt64, signed Int64, wide UInt128, price Decimal(38, 18), huge UInt256,
            state AggregateFunction(sum, UInt64)) ENGINE = MergeTree ORDER BY kind;
        INSERT INTO db.t SELECT 1, 18000000000000000000 AS big, -9000000000000000000, toUInt128('300000000000000000000000000000000000000'),
            toDecimal128('90000000000000000000', 18), toUInt256(concat('1', repeat('0', 77))), initializeAggregation('sumState', big) FROM numbers(2)",
    );
    for (expr, exact) in [
        ("sum(big)", "36000000000000000000"),
        ("sumIf(big, kind = 1) - sum(signed)", "54000000000000000000"),
        ("avg(big)", "18000000000000000000"),
        ("sumMerge(state)", "36000000000000000000"),
        ("sum(big * 2)", "72000000000000000000"),
        ("sum(if(kind = 1, big - signed, 0))", "54000000000000000000"),
        ("sum(CASE WHEN kind = 1 THEN big + big ELSE 0 END)", "72000000000000000000"),
        ("sum(wide)", "600000000000000000000000000000000000000"),
        ("sum(price)", "180000000000000000000"),
        ("max(price * kind * 10)", "900000000000000000000"),
        ("sum(big) / 1e18", "36"),
        ("sum(big / 1e18)", "36"),
        ("sum(big / 1000000000000000000)", "36"),
        ("sum(arraySum([big, big]))", "72000000000000000000"),
        ("sum(2 * big)", "72000000000000000000"),
    ] {
        assert_eq!(with(&case, expr).value("m"), exact, "{expr}");
    }
    with(&case, "sum(huge)").declines(json!({"metrics": ["m"]}), "more than 256 bits");
}

#[test]
fn generated_arithmetic_agrees_with_the_same_in_floats() {
    let case = case(
        "CREATE TABLE db.t (kind UInt8, total Decimal(18, 2), qty UInt32, rate Decimal(38, 18), cents Int64, part Float64) ENGINE = Memory;
        INSERT INTO db.t VALUES (1, 10.00, 3, 1234.5, 9000000000000000007, 0.25), (1, 0.07, 7, 0.125, 7000000000000000001, 1.5)",
    );
    let leaf = prop::sample::select(&["total", "qty", "rate", "cents", "part", "100"][..]);
    let leaf = leaf.prop_map(|name| (name.to_owned(), format!("toFloat64({name})")));
    let expression = leaf.prop_recursive(2, 4, 2, |inner| {
        let shapes = &[
            "A + B",
            "A * B",
            "A / B",
            "(A + B)",
            "(A / B)",
            "abs(A * B)",
            "if(kind = 1, A / B, 0)",
        ][..];
        (inner.clone(), inner, prop::sample::select(shapes)).prop_map(|(a, b, shape)| {
            let fill = |a: &str, b: &str| shape.replace('A', a).replace('B', b);
            (fill(&a.0, &b.0), fill(&a.1, &b.1))
        })
    });
    let config = Config {
        cases: 80,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&expression, |(written, in_floats)| {
        let wanted: f64 = with(&case, &format!("sum({in_floats})")).value("m").parse().unwrap();
        // The server refuses some mixes of types, which gives no wrong figure.
        let Ok(receipt) =
            with(&case, &format!("sum({written})")).try_ask(json!({"metrics": ["m"]}))
        else {
            return Err(TestCaseError::reject("no figure"));
        };
        let got: f64 = super::brief(&super::cells_of(&receipt)).parse().unwrap();
        prop_assert!(
            (got - wanted).abs() <= 1e-9 * wanted.abs() + 1e-15,
            "{got}, not {wanted}, by {}",
            receipt.sql
        );
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn a_quotient_of_decimals_keeps_its_digits() {
    let case = case(
        "CREATE TABLE db.t (kind UInt8, total Decimal(18, 2), qty Decimal(9, 0)) ENGINE = Memory;
        INSERT INTO db.t VALUES (1, 1.00, 8), (1, 1.00, 8)",
    );
    for expr in [
        "sum(total / qty)",
        "sum(total / nullIf(qty, 0))",
        "2 * avg(total / qty)",
        "2 * median(total / qty)",
    ] {
        assert_eq!(with(&case, expr).value("m"), "0.25", "{expr}");
    }
}

#[test]
fn rows_that_a_null_would_take_out_of_a_sum_stop_it() {
    let case = case(
        "CREATE TABLE db.t (kind UInt8, raw UInt64, decimals Nullable(UInt8), total UInt32, discount Nullable(UInt32)) ENGINE = Memory;
        INSERT INTO db.t VALUES (1, 1000, 2, 10, 1), (1, 500, 2, 10, NULL), (2, 700, NULL, 10, 2)",
    );
    let units = case.described(
        "table: db.t, dimensions: [{name: kind}], amounts: [{name: units, raw: raw, decimals: decimals}], metrics: [{name: m, expr: sum(units)}]",
    );
    units.declines(json!({"metrics": ["m"]}), "decimals are not known");
    assert_eq!(units.rows(json!({"metrics": ["m"], "groupBy": ["kind"]})), "1,15;2,NULL");
    with(&case, "sum(total - discount)").declines(json!({"metrics": ["m"]}), "`discount` is NULL");
    assert_eq!(with(&case, "sum(total - ifNull(discount, 0))").value("m"), "27");
    assert_eq!(with(&case, "sum(discount)").value("m"), "3");
}

#[test]
fn a_join_key_that_repeats_stops_the_figures_that_it_would_change() {
    let case = case(
        "CREATE TABLE db.people (id UInt8, tier String) ENGINE = MergeTree ORDER BY id;
        INSERT INTO db.people VALUES (1, 'gold'), (1, 'gold'), (2, 'gold');
        CREATE TABLE db.t (person UInt8, amount UInt8) ENGINE = MergeTree ORDER BY person;
        INSERT INTO db.t VALUES (1, 1), (2, 2)",
    );
    let case = case.described(
        "table: db.t, joins: [{name: buyer, table: db.people, on: {person: id}}],
         dimensions: [{name: tier, expr: buyer.tier}, {name: person}], metrics: [{name: m, expr: sum(amount)}] --- table: db.people",
    );
    let by_tier = || json!({"metrics": ["m"], "groupBy": ["tier"]});
    assert_eq!(case.rows(by_tier()), "gold,3");
    // The facts are not gathered again.
    case.change("INSERT INTO db.people VALUES (2, 'basic')");
    case.declines(by_tier(), "The join `buyer` finds several");
    for tier in ["gold", "basic"] {
        case.declines(
            json!({"metrics": ["m"], "filters": [{"dimension": "tier", "values": [tier]}]}),
            "The join `buyer`",
        );
    }
    let first = json!({"metrics": ["m"], "groupBy": ["tier"], "filters": [{"dimension": "person", "values": ["1"]}]});
    assert_eq!(case.rows(first), "gold,1");
    assert_eq!(case.value("m"), "3");
}

#[test]
fn a_row_s_amount_is_divided_as_its_metric_is() {
    let case = case(
        "CREATE TABLE db.t (kind UInt8, cents Decimal(18, 0)) ENGINE = Memory;
        INSERT INTO db.t VALUES (1, 150), (1, 1999), (2, 20000)",
    );
    let dollars = with(&case, "sum(cents) / 100");
    assert_eq!(dollars.value("median(each(m))"), "19.99");
    assert_eq!(dollars.value("m where each(m) > 19.99"), "200");
    let refusal = with(&case, "sum(cents) / 100 + 1").refusal(json!({"metrics": ["max(each(m))"]}));
    assert!(refusal.contains("no plain sum"), "{refusal}");
}
