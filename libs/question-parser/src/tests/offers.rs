//! What is offered in place of a declined question, and after an answered one.

use super::warehouse::{DEMO, MARKET, TRADES, Warehouse, notation};
use crate::{Previous, Question, Reading, standing_alone};

/// The reason, and all that is offered.
fn declined(reading: Reading) -> (String, Vec<String>) {
    let Reading::Unread { reason, suggestion, others, .. } = reading else { panic!("{reading:?}") };
    (reason, suggestion.into_iter().chain(others).collect())
}

#[test]
fn a_greeting_or_a_question_about_nothing_known_gets_examples_that_resolve() {
    for text in ["help", "Hello!", "hi, what can you do?", "tell me a joke"] {
        let (reason, offered) = declined(DEMO.ask(text));
        assert_eq!(reason.contains("DEX volume"), text != "tell me a joke", "{text}: {reason}");
        assert_eq!(offered.len(), 3, "{text}");
        assert!(
            offered.iter().all(|it| matches!(DEMO.ask(it), Reading::Resolved(_))),
            "{offered:?}"
        );
    }
    assert!(declined(DEMO.converse(["DEX volume", "hello"])).0.contains("metrics include"));
    assert!(matches!(DEMO.ask("hello, DEX volume"), Reading::Resolved(_)));
}

#[test]
fn help_and_corrections_name_nothing_from_a_closed_domain() {
    let domains = ["perps".to_owned()];
    for text in ["help", "bridg volume"] {
        let reading = DEMO.read(&Question { domains: &domains, ..DEMO.question(text, None) });
        let said = format!("{:?}", declined(reading)).to_lowercase();
        assert!(!said.contains("dex") && !said.contains("bridge"), "{said}");
    }
}

#[test]
fn a_misspelt_word_is_corrected_and_the_rest_is_kept() {
    let cases: [(&Warehouse, _, _, _); 5] = [
        (&DEMO, "DEX volme", "volume", "DEX volume"),
        (&DEMO, "DEX volume by chian last month", "chain", "DEX volume by chain last month"),
        (&TRADES, "revneue in Germany in May", "revenue", "revenue in Germany in May"),
        (&TRADES, "revenue in Febuary", "february", "revenue in February"),
        (&TRADES, "revenue by country >> what about Aprl", "april", "revenue by country in April"),
    ];
    for (warehouse, typed, word, meant) in cases {
        let (reason, offered) = declined(warehouse.converse(typed.split(" >> ")));
        assert!(reason.ends_with(&format!("Did you mean “{word}”?")), "{typed}: {reason}");
        assert_eq!(warehouse.ask(&offered[0]), warehouse.ask(meant), "{typed}");
    }
}

#[test]
fn a_suggestion_says_what_it_leaves_out() {
    for (text, dropped) in [
        ("organic revenue by country in May", "organic"),
        ("revenue in Germany at Whitsun", "Whitsun"),
        ("revenue during Diwali 2025", "Diwali"),
    ] {
        let (reason, offered) = declined(TRADES.ask(text));
        let said = reason.split_once("leaves out: ").map(|(_, words)| words);
        assert!(offered.len() == 1 && said.is_some_and(|it| it.contains(dropped)), "{reason}");
    }
}

#[test]
fn a_follow_up_that_stands_alone_keeps_the_conditions() {
    let cases: [(&Warehouse, _, _); 3] = [
        (&DEMO, "DEX volume on Base", "by day in May 2026"),
        (&TRADES, "revenue excluding Germany", "by month over all time"),
        (&MARKET, "revenue from orders over $200", "by channel in May 2026"),
    ];
    for (warehouse, first, words) in cases {
        let Reading::Resolved(parts) = warehouse.ask(first) else { panic!("{first}") };
        let previous = Previous { parts, ..Previous::default() };
        let question = warehouse.question(words, Some(&previous));
        let alone = standing_alone(&warehouse.vocabulary, &question).expect(first);
        assert_eq!(notation(&warehouse.ask(&alone)), notation(&warehouse.converse([first, words])));
    }
}
