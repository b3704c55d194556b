//! No word that could change an answer is dropped or guessed. The questions are model-written.

use plumbline_bus::{Identity, Kind};
use plumbline_proto::{Answer, AskRequest, SourceRequest, Verdict, source_call};
use plumbline_testkit::ClickHouse;
use tokio::sync::OnceCell;

use crate::harness::{Stack, expect, repository, rows};

async fn club() -> &'static (Stack, ClickHouse) {
    static CLUB: OnceCell<(Stack, ClickHouse)> = OnceCell::const_new();
    let start = || async {
        let clickhouse = ClickHouse::start("").await;
        clickhouse.script(include_str!("wording/schema.sql")).await;
        let (host, context) = (clickhouse.url(), repository("tests/wording/context"));
        let reader = [
            ("CLICKHOUSE_HOST", host.as_str()),
            ("CLICKHOUSE_USER", "admin"),
            ("CLICKHOUSE_PASSWORD", clickhouse.server.admin_password()),
        ];
        (Stack::start(&["--context", context.to_str().unwrap()], &reader).await, clickhouse)
    };
    CLUB.get_or_init(start).await
}

/// The answer to the last of some messages, which `>>` separates, on 15 June 2026.
async fn ask(messages: &str) -> Answer {
    let mut answer = Answer::default();
    for message in messages.split(" >> ") {
        let (as_of, conversation_id) = ("2026-06-15T12:00:00Z".into(), answer.conversation_id);
        let rest = AskRequest { as_of, conversation_id, ..Default::default() };
        answer = club().await.0.ask_with(message, rest).await;
    }
    answer
}

async fn governed(messages: &str) -> Vec<String> {
    let answer = ask(messages).await;
    expect(&answer, Verdict::Governed);
    rows(&answer.receipts[0])
}

/// The text of a decline.
async fn declined(messages: &str) -> String {
    let answer = ask(messages).await;
    expect(&answer, Verdict::Declined);
    answer.text
}

async fn choices(messages: &str) -> Vec<String> {
    let answer = ask(messages).await;
    assert!(answer.receipts.is_empty(), "{}", answer.text);
    answer.choices
}

#[tokio::test]
async fn a_value_beats_a_filler_word() {
    assert_eq!(governed("show US revenue last month").await, ["100"]);
    assert_eq!(governed("show us the revenue last month").await, ["140"]);
    assert_eq!(choices("show us revenue last month").await.len(), 2);
}

#[tokio::test]
async fn a_pronoun_keeps_the_previous_conditions_or_is_declined() {
    let its = "revenue in Germany last month >> what is its average order value?";
    assert_eq!(governed(its).await, ["20"]);
    let of_them = "how many orders in Germany last month >> how many of them were delivered?";
    assert_eq!(governed(of_them).await, ["1"]);
    let their = "top 1 country by revenue last month >> and their orders?";
    assert_eq!(governed(their).await, ["US|100|1"]);
    assert!(declined("what is its average order value?").await.contains("refers to"));
}

#[tokio::test]
async fn a_period_dates_the_event_that_was_asked_about() {
    assert_eq!(governed("how many parcels were delivered in May").await, ["2"]);
    let unclear = "how many orders were delivered in May";
    assert_eq!(choices(unclear).await, ["Number of orders for status \"delivered\" in May 2026"]);
    assert_eq!(governed(&format!("{unclear} >> yes")).await, ["1"]);
}

#[tokio::test]
async fn a_level_and_a_flow_do_not_answer_for_each_other() {
    assert_eq!(governed("how many seats did we have last month").await, ["3"]);
    assert!(declined("how many seats did we get last month").await.contains("a level"));
    assert_eq!(governed("how many members did we get last month").await, ["2"]);
    assert!(
        declined("how many members did we have in May").await.contains("not all that there were")
    );
}

#[tokio::test]
async fn the_best_is_at_the_end_that_the_metric_declares() {
    assert_eq!(governed("best carrier by cost per parcel").await, ["Thrift|4"]);
    assert_eq!(governed("worst carrier by cost per parcel").await, ["Swift|10"]);
    assert_eq!(governed("best carrier by days to door >> lowest").await, ["Swift|3"]);
}

#[tokio::test]
async fn a_term_that_implies_a_grain_gives_a_figure_for_each() {
    let mut days = governed("DAU for the last 7 days").await;
    days.retain(|day| !day.ends_with("|0"));
    assert_eq!(days, ["2026-06-09|2", "2026-06-10|1"]);
    assert_eq!(governed("active users for the last 7 days").await, ["2"]);
    let context = repository("tests/wording/context");
    let check = club().await.0.run(&["context", "check", context.to_str().unwrap()]).await;
    let said = check.out + &check.err;
    assert!(check.ok && said.contains("{term: DAU, means: [active_users], grain: day}"), "{said}");
}

#[tokio::test]
async fn quarters_and_years_follow_the_fiscal_year() {
    assert_eq!(governed("revenue in Q3").await, ["1000"]);
    assert_eq!(governed("revenue last year").await, ["3000"]);
    assert_eq!(governed("revenue this year").await, ["1345"]);
    assert_eq!(governed("revenue in calendar Q1").await, ["2000"]);
    assert_eq!(choices("revenue in FY26").await.len(), 2);
}

#[tokio::test]
async fn a_year_before_1970_is_answered() {
    assert_eq!(governed("total donations in calendar 1968").await, ["7"]);
}

#[tokio::test]
async fn a_question_for_operations_looks_no_value_up() {
    let (stack, _) = club().await;
    let bus = stack.bus(Identity::Admin).await;
    for (question, domain, wanted) in [
        ("how many parts does club.orders have", "", false),
        ("sorting key of the orders table", "", false),
        ("why are inserts into orders slow", "ops", false),
        ("revenue for Acme", "", true),
    ] {
        let rest = AskRequest { domain: domain.into(), ..Default::default() };
        let answer = stack.ask_with(question, rest).await;
        let requests = bus.history(&answer.id, Some(Kind::Request), 1, u64::MAX).await.unwrap();
        let mut calls =
            requests.iter().filter_map(|it| it.decode::<SourceRequest>().ok()?.call?.kind);
        assert_eq!(
            calls.any(|call| matches!(call, source_call::Kind::Lookup(_))),
            wanted,
            "{question}"
        );
    }
}

#[tokio::test]
async fn a_rolling_window_is_real_time_when_the_clocks_go_back() {
    let (as_of, timezone) = ("2025-10-26T01:45:00Z".into(), "Europe/Berlin".into());
    let rest = AskRequest { as_of, timezone, ..Default::default() };
    let answer = club().await.0.ask_with("how many visits in the last 2 hours", rest).await;
    expect(&answer, Verdict::Governed);
    assert_eq!(rows(&answer.receipts[0]), ["2"]);
}

#[tokio::test]
async fn an_unfinished_month_is_compared_like_for_like_in_a_follow_up_too() {
    for messages in
        ["revenue this month vs last month", "orders this month vs last month >> and revenue?"]
    {
        let answer = ask(messages).await;
        expect(&answer, Verdict::Governed);
        assert!(rows(&answer.receipts[0])[0].starts_with("5|100|"), "{}", answer.text);
        assert!(!answer.receipts[0].compiled.as_ref().unwrap().notes.is_empty(), "{messages}");
    }
}

#[tokio::test]
async fn an_answer_says_that_it_follows_the_fiscal_year() {
    assert!(ask("revenue in Q3").await.text.contains("fiscal year starts in February"));
}

#[tokio::test]
async fn a_value_newer_than_the_facts_works_and_a_misspelt_one_is_suggested() {
    assert!(declined("revenue for Globx").await.contains("Did you mean “Globex”?"));
    assert!(declined("revenue for customer Globx").await.contains("Did you mean “Globex”?"));
    let newer = "INSERT INTO club.orders VALUES (9, '2020-03-01 10:00:00', NULL, 'FR', 'placed', 'Initech', 77)";
    club().await.1.script(newer).await;
    assert_eq!(governed("revenue for customer initech").await, ["77"]);
    assert_eq!(governed("revenue for \"Initech\"").await, ["77"]);
}
