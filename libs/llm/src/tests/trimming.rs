//! Conversations that outgrow a model's context length.

use serde_json::json;

use super::question::{MODELS, Question, client, times_in_last};
use super::server::{Server, delta, finish, stream};
use super::stand_ins::{ANSWER, provider};
use crate::{Error, Message};

const NOTE: &str = "This result was removed";

/// Each result is about 1,000 tokens.
fn long_question() -> Question {
    Question { result: "rows ".repeat(800), ..Question::new() }
}

#[tokio::test]
async fn the_oldest_results_give_way_seldom_and_nothing_is_refused() {
    for model in MODELS {
        let (server, mut question) = (Server::start(vec![provider(8000)]).await, long_question());
        let (length, mut omitted) = (format!("{model}|8000"), Vec::new());
        for _ in 0..14 {
            let client = client(&server, model, &[("LLM_EXTRA_MODELS", &length)]);
            let reply = question.turn(&client).await.unwrap();
            assert_eq!(times_in_last(&server, NOTE), reply.omitted_results as usize);
            omitted.push(reply.omitted_results);
        }
        assert_eq!(server.seen().len(), 14, "{model}");
        let sent = server.seen()[13].body.to_string();
        assert!(sent.rfind(NOTE).unwrap() < sent.find("rows").unwrap(), "{model}");
        assert!(omitted.is_sorted() && omitted[5] == 0, "{model} {omitted:?}");
        omitted.dedup();
        assert!(omitted.len() <= 5, "{model} {omitted:?}");
    }
}

#[tokio::test]
async fn a_length_that_nobody_stated_is_learnt_from_refusals() {
    for model in MODELS {
        let (server, mut question) = (Server::start(vec![provider(4000)]).await, long_question());
        let client = client(&server, model, &[]);
        for _ in 0..6 {
            question.turn(&client).await.unwrap();
        }
        let reply = question.last_turn(&client).await.unwrap();
        assert_eq!(reply.text, ANSWER);
        assert!((3..6).contains(&reply.omitted_results), "{model} {reply:?}");
    }
}

#[tokio::test]
async fn a_prompt_that_cannot_fit_is_an_error_and_is_not_sent_if_that_is_known() {
    for (model, (stated, requests)) in
        MODELS.into_iter().flat_map(|it| [(it, (true, 0)), (it, (false, 1))])
    {
        let (server, mut question) = (Server::start(vec![provider(500)]).await, Question::new());
        question.messages.push(Message::User("words ".repeat(800)));
        let length = if stated { format!("{model}|500") } else { String::new() };
        let outcome =
            question.turn(&client(&server, model, &[("LLM_EXTRA_MODELS", &length)])).await;
        assert!(matches!(outcome, Err(Error::TooLong(_))), "{model} {outcome:?}");
        assert_eq!(server.seen().len(), requests);
    }
}

#[tokio::test]
async fn a_reply_to_a_prompt_that_the_server_cut_is_not_used() {
    for (counted, fingerprint, is_cut) in [
        (4096, "", true),
        (2050, "", true),
        (700, "fp_ollama", true),
        (700, "", false),
        (16_384, "", false),
    ] {
        let usage = json!({"usage": {"prompt_tokens": counted}, "system_fingerprint": fingerprint});
        let step = stream(&[delta(json!({"content": "Seven"})), finish("stop"), usage]);
        let (server, mut question) = (Server::start(vec![step]).await, Question::new());
        question.messages.push(Message::User("word ".repeat(16_000)));
        let outcome = question.turn(&client(&server, "m", &[("LLM_API_PROTOCOL", "chat")])).await;
        assert_eq!(matches!(outcome, Err(Error::TooLong(_))), is_cut, "{counted} {outcome:?}");
        assert_eq!(server.seen().len(), 1);
    }
}
