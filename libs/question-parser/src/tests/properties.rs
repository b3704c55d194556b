//! What holds for whole families of questions.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::warehouse::{TRADES, notation};
use crate::{Reading, explain, read_period};

const METRICS: &[(&str, &str)] = &[
    ("revenue", "revenue"),
    ("the number of orders", "order_count"),
    ("average order value", "avg_order_value"),
    ("total units sold", "units_sold"),
];
const GROUPS: &[(&str, &str)] = &[
    ("", ""),
    ("by market", "by:country"),
    ("for each category", "by:product_category"),
    ("per month", "per:Month"),
];
const FILTERS: &[(&str, &str)] = &[
    ("", ""),
    ("in Germany", "country=Germany"),
    ("for the store channel", "channel=store"),
    ("excluding Spain", "country!=Spain"),
];
const PERIODS: &[(&str, &str)] = &[
    ("", ""),
    ("last year", "2025-01-01..2026-01-01"),
    ("in Q1", "2026-01-01..2026-04-01"),
    ("since March", "2026-03-01..2026-06-16"),
];
const QUALIFIERS: &[&str] = &[
    "never",
    "typical",
    "blended",
    "net",
    "new",
    "next",
    "first",
    "morning",
    "per capita",
    "unless",
    "zorp",
    "2x",
    "/",
    "-",
    "+",
    "17",
];

/// A plain question's clauses in any order, and its reading.
fn plain_question() -> impl Strategy<Value = (Vec<&'static str>, String)> {
    (select(METRICS), select(GROUPS), select(FILTERS), select(PERIODS)).prop_flat_map(
        |(metric, group, filter, period)| {
            let reading: Vec<_> = [metric.1, group.1, filter.1, period.1]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect();
            let clauses = Just(vec![group.0, filter.0, period.0]).prop_shuffle();
            let whole =
                clauses.prop_map(move |clauses| [vec!["What was", metric.0], clauses].concat());
            (whole, Just(reading.join(" ")))
        },
    )
}

/// Words of the test questions, in no order.
fn jumble() -> impl Strategy<Value = String> {
    let questions = include_str!("trades.cases").lines().filter_map(|line| line.split_once(" => "));
    let words: Vec<_> = questions.flat_map(|(question, _)| question.split(' ')).collect();
    prop::collection::vec(select(words), 0..7).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_order_of_clauses_changes_nothing((clauses, reading) in plain_question()) {
        prop_assert_eq!(notation(&TRADES.ask(&clauses.join(" "))), reading);
    }

    #[test]
    fn one_word_that_is_not_understood_stops_the_answer((mut clauses, _) in plain_question(), word in select(QUALIFIERS), at in 1..=5usize) {
        clauses.insert(at, word);
        let reading = TRADES.ask(&clauses.join(" "));
        prop_assert!(!matches!(reading, Reading::Resolved(_)), "{reading:?}");
    }

    #[test]
    fn whatever_is_offered_resolves(text in jumble()) {
        let offered = match TRADES.ask(&text) {
            Reading::Ambiguous { choices, .. } => choices,
            Reading::Unread { suggestion, .. } => suggestion.into_iter().collect(),
            _ => Vec::new(),
        };
        for text in offered {
            prop_assert!(matches!(TRADES.ask(&text), Reading::Resolved(_)), "{text}");
        }
    }

    #[test]
    fn any_text_is_quoted_only_in_its_own_words(start in jumble(), noise in "[-'\"“”`_.,/:#$%0-9 aé\u{301}İß💥]{0,16}", end in jumble()) {
        let text = format!("{start} {noise}{end}");
        TRADES.converse(["revenue by country in May", &text]);
        let question = TRADES.question(&text, None);
        let _ = read_period(&text, &question.now, &Default::default());
        let explanation = explain(&TRADES.vocabulary, &question, &[]);
        for words in explanation.leftover.iter().chain(explanation.matched.iter().map(|it| &it.words)) {
            prop_assert!(text.contains(words.as_str()));
        }
    }
}
