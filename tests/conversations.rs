//! What a follow-up builds on, and what an answer offers next.

use plumbline_proto::{Answer, AskRequest, Verdict};

use crate::harness::shop::shop;
use crate::harness::{expect, rows};

async fn ask(message: &str, conversation: &str, follows: &str) -> Answer {
    let (conversation_id, follows) = (conversation.to_owned(), follows.to_owned());
    let rest = AskRequest { conversation_id, follows, no_model: true, ..Default::default() };
    shop().await.stack.ask_with(message, rest).await
}

#[tokio::test]
async fn declined_follow_ups_leave_the_last_good_answer_as_the_context() {
    let first = ask("revenue by country in March 2026", "", "").await;
    let conversation = &first.conversation_id;
    for mistyped in ["what about Aprl 2026?", "hello"] {
        let answer = ask(mistyped, conversation, "").await;
        expect(&answer, Verdict::Declined);
        assert!(!answer.follow_ups.is_empty(), "{}", answer.text);
    }
    let corrected = ask("what about April 2026?", conversation, "").await;
    assert_eq!(rows(&corrected.receipts[0]), ["Kenya|318"]);

    // An answer that is gone is not replaced by one that the asker may not have seen.
    let gone = "0".repeat(first.id.len());
    expect(&ask("what about April 2026?", conversation, &gone).await, Verdict::Declined);
}

#[tokio::test]
async fn the_questions_that_a_filtered_answer_offers_keep_its_filter() {
    let answer = ask("revenue in Norway in March 2026", "", "").await;
    let offered = ask(&answer.follow_ups[0], "", "").await;
    assert_eq!(rows(&offered.receipts[0]), ["2026-03-01|204.25"], "{:?}", answer.follow_ups);
}

#[tokio::test]
async fn a_list_of_rows_names_the_zone_of_its_times() {
    let rest = AskRequest { timezone: "America/Los_Angeles".into(), ..Default::default() };
    let answer = shop().await.stack.ask_with("list orders in April 2026", rest).await;
    assert!(answer.text.contains("The rows' times are in UTC time."), "{}", answer.text);
}
