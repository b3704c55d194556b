use plumbline_proto::{ReceiptKind, cell, source_call};

use super::result;
use crate::{Evidence, calculate};

fn evidence() -> Vec<Evidence> {
    let mut cut = result("r3", "", "amount\n5\n7");
    cut.receipt.truncated = true;
    let table = "name | revenue | count()\na | 0.1 | 3\nb | 0.2 | 0\nc | NULL | 9007199254740993";
    let constant = Evidence { constant_columns: vec![0], ..result("r2", "", "guess\n987654") };
    vec![
        result("r1", "", table),
        constant,
        cut,
        result("r4", "", "empty"),
        result("r5_1", "", "x\n1e-7"),
    ]
}

#[test]
fn arithmetic_is_exact() {
    for (expression, expected) in [
        ("r1.revenue[1] + r1.revenue[2]", "0.3"),
        ("sum(r1.revenue)", "0.3"),
        ("AVG(r1.Revenue)", "0.15"),
        ("max(r1.`count()`) - min(r1.revenue)", "9007199254740992.9"),
        ("count(r1.name)", "3"),
        ("r1.revenue[1] / r1.\"count()\"[1]", "0.033333333333333333333"),
        ("r1.revenue[1] / 7 * 7", "0.1"),
        ("(r1.revenue[1] / r1.revenue[2] - 1) * 100", "-50"),
        ("round(-r1.revenue[2] / sum(r1.revenue), 2)", "-0.67"),
        ("abs(r3.amount[1] - r3.amount[2])", "2"),
        ("(r3.amount[1] + r3.amount[2]) / 2", "6"),
        ("r5_1 / 1e18", "0.0000000000000000000000001"),
    ] {
        let receipt = calculate(expression, &evidence()).unwrap();
        assert_eq!(cell(&receipt.rows[0], 0), Some(expected), "{expression}");
        assert_eq!(receipt.kind(), ReceiptKind::Calculation);
        assert_eq!(
            receipt.call.unwrap().kind,
            Some(source_call::Kind::Calculate(expression.into()))
        );
    }
}

#[test]
fn a_made_up_constant_is_refused() {
    for expression in [
        "987654",
        "100 * 10",
        "r2.guess",
        "sum(r2.guess)",
        "r1.revenue[1] * 0 + 987654",
        "r1.revenue[1] * 9876540",
        "r3.amount[1] + 1",
        "r1.revenue[1] / r1.revenue[1] * 1000",
        "r3.amount[1] + r3.amount[2] / r3.amount[2]",
        "sum(r1.revenue) - r1.revenue[1] - r1.revenue[2]",
        "r3.amount[1] * 7 * 12 * 31 * 52",
        "round(r1.revenue[1] / r1.revenue[1]) * 100",
    ] {
        let error = calculate(expression, &evidence()).unwrap_err();
        assert_eq!(error.code, "CONSTANT_NOT_ALLOWED", "{expression}");
    }
}

#[test]
fn a_refusal_says_what_to_do() {
    for (expression, advice) in [
        ("sum(r3.amount)", "Aggregate in SQL"),
        ("r9.revenue[1]", "r1, r2, r3"),
        ("r1.profit[1]", "name, revenue, count()"),
        ("r1.revenue", "has 3 rows"),
        ("r1.revenue[0]", "from 1"),
        ("r1.revenue[3]", "is `NULL`"),
        ("sum(r1.name)", "a cell with a number"),
        ("sum(r4.empty)", "no data"),
        ("sum(r1.revenue[1])", "whole column"),
        ("r1.revenue[1] / r1.\"count()\"[2]", "undefined"),
        ("sqrt(r1.revenue[1])", "Use sum, avg"),
        ("r1.revenue[1] +", "Expected a cell at the end"),
        ("r1.revenue[1] * 1e999", "600 digits"),
        ("r1.revenue[1] * 1e999999999", "Expected a number"),
        (&"(".repeat(100), "Split it"),
        (&"r5_1 + ".repeat(500), "in SQL"),
    ] {
        let message = calculate(expression, &evidence()).unwrap_err().message;
        assert!(message.contains(advice), "{expression}: {message}");
    }
}
