//! A value, a pronoun or a qualifier put anywhere in a question changes its query, or stops it.

use std::sync::LazyLock;

use plumbline_context::Files;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::warehouse::{TRADES, Warehouse, notation};
use crate::Reading;
use crate::words::{self, List};

const VALUES: &[&str] = &["US", "IT", "Spain", "Toys", "refunded", "PayPal", "Acme", "urgent"];
const PRONOUNS: &[&str] = &["its", "their", "of them", "of those", "for it", "they", "among these"];
const QUALIFIERS: &[&str] = &[
    "partial",
    "my",
    "your",
    "not",
    "net",
    "other",
    "remaining",
    "pending",
    "unpaid",
    "nearly",
    "twice",
    "next",
    "same",
    "in full",
    "are used",
    "get processed",
    "did I make",
];

/// The words of each case that stands alone and resolves, with its reading.
static QUESTIONS: LazyLock<Vec<(Vec<&str>, &str)>> = LazyLock::new(|| {
    let cases = include_str!("trades.cases").lines().filter_map(|line| line.split_once(" => "));
    let resolves = |reading: &str| reading != "no" && !reading.starts_with("ask:");
    let cases = cases.filter(|(question, reading)| resolves(reading) && !question.contains(">>"));
    cases.map(|(question, reading)| (question.split(' ').collect(), reading)).collect()
});

fn insert(question: &[&str], word: &str, at: Index) -> String {
    let (before, after) = question.split_at(at.index(question.len() + 1));
    [before, &[word], after].concat().join(" ")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_value_is_never_dropped((question, reading) in select(&QUESTIONS[..]), value in select(VALUES), at: Index) {
        // "Refunded" says nothing new of refunds, nor "US" of dollars.
        prop_assume!(!reading.contains(value) && !reading.contains("refund"));
        let text = insert(&question, value, at);
        prop_assert_ne!(notation(&TRADES.ask(&text)), reading, "{}", text);
    }

    #[test]
    fn a_qualifier_is_never_dropped((question, reading) in select(&QUESTIONS[..]), word in select(QUALIFIERS), at: Index) {
        let text = insert(&question, word, at);
        prop_assert_ne!(notation(&TRADES.ask(&text)), reading, "{}", text);
    }

    #[test]
    fn a_pronoun_is_never_dropped((question, reading) in select(&QUESTIONS[..]), word in select(PRONOUNS), at: Index) {
        // In "countries and their revenue", the question itself says whose it is.
        let has_antecedent = ["by:", "per:"].iter().any(|it| reading.contains(it)) || question.contains(&"and");
        prop_assume!(!reading.contains("customer_name=") && (!has_antecedent || word.starts_with("of") || word.starts_with("among")));
        let text = insert(&question, word, at);
        let got = notation(&TRADES.converse(["revenue for Williams", &text]));
        prop_assert_ne!(got, reading, "{}", text);
    }
}

#[test]
fn no_ignorable_word_hides_a_value_spelt_like_it() {
    let words = words::ignorable_phrases().into_iter().flat_map(|phrase| phrase.split(' '));
    let mut words: Vec<_> =
        words.filter(|word| word.len() > 1 && !word.contains('\'') && *word != "may").collect();
    words.sort_unstable();
    words.dedup();
    for word in words {
        let value = word.to_uppercase();
        let table = format!(
            "{{table: db.t, time: at, dimensions: [{{name: tag, values: {{'{value}': []}}}}], \
             metrics: [{{name: revenue, expr: sum(x)}}]}}"
        );
        let files = [
            ("context.yaml", "format: 1"),
            ("domains/d/domain.yaml", "description: D."),
            ("domains/d/tables/t.yaml", &table),
        ];
        let warehouse = Warehouse::new(
            Files::from(files.map(|(path, text)| (path.to_owned(), text.to_owned()))),
            "",
        );
        for text in [
            format!("show {value} revenue"),
            format!("revenue for {value} in May"),
            format!("revenue for {word} yesterday"),
        ] {
            if let Reading::Resolved(parts) = warehouse.ask(&text) {
                // "For all yesterday" is idle English, unless it is in capitals.
                let is_idle = (words::has(List::FunctionWords, word) || word == "just")
                    && !text.contains(&value);
                assert!(is_idle || !parts[0].query.filters.is_empty(), "{text}");
            }
        }
    }
}
