use crate::parse;

#[test]
fn spellings_of_one_expression_are_printed_alike() {
    for (written, printed) in [
        ("((`a`) + (\"b\" * 2))", "a + b * 2"),
        ("a - (b - c) - (d / e) / (f * g)", "a - (b - c) - d / e / (f * g)"),
        ("not a <> 1 and (b or c) AND (d and e)", "NOT (a != 1) AND (b OR c) AND d AND e"),
        ("a between 1 and 2 or b not in ['x', 'y']", "a >= 1 AND a <= 2 OR b NOT IN ('x', 'y')"),
        ("case a when 1 then - -b end", "CASE WHEN a = 1 THEN -(-b) END"),
        ("count(*) filter (where a is null)", "count(CASE WHEN a IS NULL THEN 1 END)"),
        ("p(0.5) within group (order by t.a)", "p(0.5)(t.a)"),
        (
            "m['k']::Nullable(Int8) + interval 1 day",
            "CAST(m['k'] AS Nullable(Int8)) + INTERVAL 1 DAY",
        ),
        ("extract(year from date '2026-01-01')", "EXTRACT(YEAR FROM CAST('2026-01-01' AS DATE))"),
        (r"'it\'s' || `a b` -- why", r"'it\'s' || `a b`"),
    ] {
        assert_eq!(parse(written).unwrap().to_string(), printed);
    }
}

#[test]
fn other_forms_and_huge_expressions_are_refused() {
    let (deep, long) = ("(".repeat(10_000), "a + ".repeat(10_000) + "a");
    let doubling = format!("a{}", " BETWEEN 1 AND 2".repeat(100));
    for sql in
        ["", "a b", "a IN (SELECT 1)", "sum(a) OVER ()", "f(x -> x)", &deep, &long, &doubling]
    {
        assert_eq!(parse(sql), None, "{sql:.40}");
    }
}

#[test]
fn what_is_printed_is_read_back_as_the_same_tree() {
    let words = "a t.b 1 'x' NULL ( ( ) ) f( , + - * / || = < AND OR NOT IS IN BETWEEN CASE WHEN THEN END [ ]";
    let (words, mut dice) = (Vec::from_iter(words.split(' ')), fastrand::Rng::with_seed(7));
    let mut parsed = 0;
    for _ in 0..40_000 {
        // Every other word is more often a value, so that many of the texts are expressions.
        let length = dice.usize(1..10);
        let word =
            |at: usize| words[dice.usize(..if at.is_multiple_of(2) { 8 } else { words.len() })];
        let sql = Vec::from_iter((0..length).map(word)).join(" ");
        let Some(tree) = parse(&sql) else { continue };
        assert_eq!(parse(&tree.to_string()), Some(tree), "{sql}");
        parsed += 1;
    }
    assert!(parsed > 1000, "{parsed}");
}
