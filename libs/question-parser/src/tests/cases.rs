//! Runs the `.cases` files. A line is `question => reading`, and `>>` separates earlier messages.

use plumbline_semantic::{Setting, first_table};

use super::warehouse::{
    DEMO, FIRMS, MARKET, SUBSCRIPTIONS, TRADES, TWINS, WORDING, Warehouse, notation,
};
use crate::Reading;

fn check(warehouse: &Warehouse, cases: &str) {
    let mut mistakes = Vec::new();
    for line in cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (messages, expected) = line.split_once(" => ").unwrap_or((line, ""));
        let reading = warehouse.converse(messages.split(" >> "));
        let offered = match &reading {
            Reading::Ambiguous { choices, .. } => choices.clone(),
            Reading::Unread { suggestion, .. } => suggestion.iter().cloned().collect(),
            _ => Vec::new(),
        };
        let broken =
            offered.iter().filter(|text| !matches!(warehouse.ask(text), Reading::Resolved(_)));
        mistakes
            .extend(broken.map(|text| format!("{messages} offers what doesn't resolve: {text}")));
        let refusals = refusals(warehouse, &reading).into_iter();
        mistakes.extend(refusals.map(|why| format!("{messages} can't be planned: {why}")));
        let got = notation(&reading);
        let is_aside = expected == "aside" && !matches!(reading, Reading::Resolved(_));
        if got != expected && !is_aside {
            let why =
                if let Reading::Unread { reason, .. } = &reading { reason.as_str() } else { "" };
            mistakes.push(format!("{messages} => {got} {why}"));
        }
    }
    assert!(mistakes.is_empty(), "\n{}", mistakes.join("\n"));
}

/// Why the planner would refuse the queries of a reading.
fn refusals(warehouse: &Warehouse, reading: &Reading) -> Vec<String> {
    let Reading::Resolved(parts) = reading else { return Vec::new() };
    let refusals = parts.iter().filter_map(|part| {
        let setting = Setting { context: &warehouse.context, domain: &part.domain, timezone: "" };
        first_table(&setting, &part.query, true).err()
    });
    refusals.map(|error| error.message).collect()
}

#[test]
fn reads_questions_that_need_related_tables_and_expressions() {
    check(&MARKET, include_str!("market.cases"));
}

#[test]
fn makes_figures_from_filtered_and_scaled_metrics() {
    check(&SUBSCRIPTIONS, include_str!("subscriptions.cases"));
}

#[test]
fn reads_questions_about_the_demo() {
    check(&DEMO, include_str!("demo.cases"));
}

#[test]
fn reads_questions_about_sparse_contexts() {
    check(&TRADES, include_str!("trades.cases"));
}

#[test]
fn reads_questions_as_analysts_type_them() {
    check(&FIRMS, include_str!("firms.cases"));
}

#[test]
fn tells_tables_and_columns_apart_or_asks() {
    check(&TWINS, include_str!("twins.cases"));
}

#[test]
fn passes_over_no_word_that_could_change_the_answer() {
    check(&WORDING, include_str!("wording.cases"));
}

#[test]
fn steps_aside_from_traps() {
    let traps = include_str!("traps.cases")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    check(&TRADES, &traps.map(|line| format!("{line} => aside\n")).collect::<String>());
}
