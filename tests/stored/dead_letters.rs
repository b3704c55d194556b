//! Dead letters come of a damaged record, and are retried once it is mended.

use plumbline_bus::question_id;
use plumbline_proto::{
    Answer, AskRequest, DeadLetter, DeadLetterList, DeadLetterState as State, Fault, LessonList,
    Verdict,
};
use prost::Message;
use serde_json::{Value, json};

use super::nats::{DAMAGED, Nats};
use super::{gateway_with, letter, letters, retry, shop_settings};
use crate::harness::shop::shop;
use crate::harness::{Stack, code, eventually, expect, rows};
use crate::observability::metric;

async fn stack() -> Stack {
    shop().await.own_stack(&shop_settings()).await
}

#[tokio::test]
async fn a_failed_question_is_asked_again_once_as_its_asker() {
    let stack = stack().await;
    assert_eq!(stack.run(&["dead-letters", "list"]).await.out, "There are no dead letters.\n");
    let critic = &stack.metrics_addresses()["critic"];
    let given_up = || metric(critic, "dead_letters_total", &[]);
    assert_eq!(given_up().await, Some(0.0));
    // The critic reads this record for every draft.
    let board = format!("records.baseline.{}", question_id(&["drift board"]));
    let detector = Nats::of(&stack.folder, "drift-detector").await;
    detector.put(&board, "1", DAMAGED).await;
    let (bo, ann) = (stack.client_of("bo-key"), stack.client_of("ann-key"));
    let asking = |message: &str| AskRequest {
        message: message.into(),
        no_model: true,
        ..Default::default()
    };
    let (failed, barred) =
        (bo.ask(&asking("wage bill")).await.unwrap(), ann.ask(&asking("wage bill")).await.unwrap());
    assert_eq!(failed.error.as_ref().unwrap().code, "DEAD_LETTER");
    eventually("both were counted", || async { given_up().await.filter(|it| *it == 2.0) }).await;
    detector.put(&board, "1", &[]).await;

    let dead = letter(&stack, |it| it.question_id == failed.id).await;
    assert_eq!((dead.state(), &*dead.service, &*dead.user), (State::Retryable, "critic", "bo"));
    let demoted = ("PLUMBLINE_API_KEYS", "[{key: bo-key, user: bo}]");
    let (_gateway, other) = gateway_with(&stack, &[demoted]).await;
    let path = format!("/api/v1/dead-letters/{}/retry", dead.id);
    let refusal = other.with_token("admin-key".into()).post::<Value>(&path, &()).await;
    assert!(refusal.unwrap_err().to_string().contains("no longer has the rights"));

    let command = ["dead-letters", "retry", &dead.id, "--json"];
    let (first, second) = tokio::join!(stack.run(&command), stack.run(&command));
    assert_eq!(first.json()["retryId"], second.json()["retryId"]);
    let done = letter(&stack, |it| it.id == dead.id && it.state() == State::RetrySucceeded).await;
    assert_eq!(retry(&stack, &dead).await.unwrap(), done);
    assert_eq!(
        Nats::of(&stack.folder, "admin").await.messages("answers.*.answer.*.*").await.len(),
        3
    );
    let answer = async |client: &plumbline_client::Client, id: &str| {
        client.get::<Answer>(&format!("/api/v1/answers/{id}")).await
    };
    let again = answer(&bo, &done.retry_id).await.unwrap();
    assert_eq!((rows(&again.receipts[0]).concat(), &again.retry_of), ("11300".into(), &failed.id));
    assert_eq!(answer(&bo, &failed.id).await.unwrap(), failed);
    assert_eq!(code(answer(&stack.client(), &again.id).await), "NOT_FOUND");
    let conversation: Value =
        bo.get(&format!("/api/v1/conversations/{}", failed.conversation_id)).await.unwrap();
    assert_eq!(conversation["turns"][1]["answerId"], again.id);

    // The admin's rights are not lent to an asker who may not ask payroll.
    let dead =
        retry(&stack, &letter(&stack, |it| it.question_id == barred.id).await).await.unwrap();
    let again =
        eventually("it was answered", || async { answer(&ann, &dead.retry_id).await.ok() }).await;
    expect(&again, Verdict::Declined);
    let listed = stack.run(&["dead-letters", "list"]).await.out;
    assert!(listed.contains("critic  was retried") && listed.contains("GOVERNED"), "{listed}");
    stack.stop().await;
}

#[tokio::test]
async fn feedback_is_handed_back_to_its_worker_and_the_list_is_paged() {
    let stack = stack().await;
    let (admin, nats) = (stack.client(), Nats::of(&stack.folder, "feedback-ingestor").await);
    let complain = async || {
        let body = json!({ "answerId": stack.ask("revenue").await.id, "text": "The rows were loaded twice" });
        admin.post::<Value>("/api/v1/feedback", &body).await.unwrap();
    };
    complain().await;
    let lesson =
        eventually("it was learnt", || async { nats.messages("records.lesson.*").await.pop() })
            .await;
    nats.put(&lesson.subject, "1", DAMAGED).await;
    complain().await;

    let first = letter(&stack, |it| it.service == "feedback-ingestor").await;
    retry(&stack, &first).await.unwrap();
    let failed = letter(&stack, |it| it.id == first.id && it.state() == State::RetryFailed).await;
    let second = letter(&stack, |it| it.state() == State::Retryable).await;
    assert!(failed.detail.contains(&second.id) && second.subject == first.subject, "{failed:?}");
    assert!(!stack.run(&["dead-letters", "retry", &first.id]).await.ok);

    nats.put(&lesson.subject, "1", &lesson.payload).await;
    retry(&stack, &second).await.unwrap();
    letter(&stack, |it| it.id == second.id && it.state() == State::RetrySucceeded).await;
    assert_eq!(admin.get::<LessonList>("/api/v1/feedback").await.unwrap().lessons[0].count, 2);
    assert_eq!(letters(&stack).await.len(), 2);

    // Every other fault is a decline, which is no dead letter.
    for number in 0..600 {
        let id = question_id(&[&number.to_string()]);
        let subject = if number % 2 == 0 {
            format!("ledger.{id}.request._gateway.r1")
        } else {
            String::new()
        };
        let fault = Fault { subject, ..Default::default() }.encode_to_vec();
        nats.put(&format!("answers.{id}.fault._feedback-ingestor.r"), "1", &fault).await;
    }
    let (mut all, mut before): (Vec<DeadLetter>, _) = (Vec::new(), String::new());
    for expected in [200, 102] {
        let page: DeadLetterList =
            admin.get(&format!("/api/v1/dead-letters?limit=200&before={before}")).await.unwrap();
        assert_eq!(page.dead_letters.len(), expected);
        all.extend(page.dead_letters);
        before = page.next;
    }
    assert!(
        before.is_empty() && all.is_sorted_by(|a, b| a.id.parse::<u64>().ok() > b.id.parse().ok())
    );
    assert_eq!(code(retry(&stack, &all[0]).await), "NOT_RETRYABLE");
    for query in ["limit=201", "limit=-1", "before=x"] {
        assert_eq!(
            code(admin.get::<Value>(&format!("/api/v1/dead-letters?{query}")).await),
            "INVALID_REQUEST"
        );
    }
    for id in ["0", "x", "18446744073709551615"] {
        assert_eq!(
            code(retry(&stack, &DeadLetter { id: id.into(), ..Default::default() }).await),
            "NOT_FOUND"
        );
    }
    stack.stop().await;
}
