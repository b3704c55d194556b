//! Servers that differ from their protocol, and say so in a refusal.

use serde_json::json;

use super::question::{Question, client, times_in_last};
use super::server::{Server, Step, delta, fail, finish, http, say, stream};
use super::stand_ins::{ANSWER, provider};
use crate::{Error, Protocol};

fn paths(server: &Server) -> Vec<String> {
    server.seen().iter().map(|seen| seen.path().replace("/v1", "")).collect()
}

#[tokio::test]
async fn strict_chat_servers_take_over_another_models_conversation() {
    for model in ["gemini", "deepseek", "mistral"] {
        let (server, mut question) = (Server::start(vec![provider(9999)]).await, Question::new());
        question.turn(&client(&server, "anthropic:claude", &[])).await.unwrap();
        let client = client(&server, model, &[]);
        question.turn(&client).await.unwrap();
        assert_eq!(question.last_turn(&client).await.unwrap().text, ANSWER);
        assert_eq!(server.seen().len(), 4, "{model} is refused once");
    }
}

#[tokio::test]
async fn a_model_that_takes_tools_only_on_responses_is_called_there_unless_chat_is_set() {
    let (server, mut question) = (Server::start(vec![provider(9999)]).await, Question::new());
    let free = client(&server, "gpt", &[]);
    question.turn(&free).await.unwrap();
    question.turn(&free).await.unwrap();
    assert_eq!(paths(&server), ["/chat/completions", "/responses", "/responses"]);

    let fixed = client(&server, "gpt", &[("LLM_API_PROTOCOL", "chat")]);
    let said = question.turn(&fixed).await.unwrap_err().to_string();
    assert!(said.contains("Use /v1/responses"), "{said}");
}

#[tokio::test]
async fn a_gateway_with_only_chat_completions_is_found_but_an_unknown_model_is_reported() {
    let server = Server::start(vec![Step::Send(http(404, "", "Not Found")), say("Here")]).await;
    let reply = Question::new().turn(&client(&server, "openai:m", &[])).await.unwrap();
    assert_eq!((reply.protocol, paths(&server)[1].as_str()), (Protocol::Chat, "/chat/completions"));

    let server = Server::start(vec![fail(404, json!("The model `m` does not exist"))]).await;
    let error = Question::new().turn(&client(&server, "openai:m", &[])).await.unwrap_err();
    assert!(error.to_string().ends_with("does not exist") && server.seen().len() == 1, "{error}");
}

#[tokio::test]
async fn servers_that_point_at_each_other_end_in_an_error() {
    let to_responses = || fail(400, json!("Use /v1/responses"));
    let script = vec![to_responses(), fail(404, json!("Not found")), to_responses()];
    let server = Server::start(script).await;
    let error = Question::new().turn(&client(&server, "m", &[])).await.unwrap_err();
    assert!(matches!(error, Error::Api { status: 400, .. }) && server.seen().len() == 3);
}

#[tokio::test]
async fn a_model_that_does_not_reason_is_called_without_effort() {
    let script = vec![
        fail(400, json!("Unsupported parameter: 'reasoning.effort'")),
        fail(400, json!("Encrypted content is not supported with this model.")),
        provider(9999),
    ];
    let (server, mut question) = (Server::start(script).await, Question::new());
    let client = client(&server, "openai:old", &[("LLM_EFFORT", "high")]);
    question.turn(&client).await.unwrap();
    question.turn(&client).await.unwrap();
    assert_eq!((server.seen().len(), times_in_last(&server, "reasoning")), (4, 0));
}

#[tokio::test]
async fn tools_are_left_out_for_a_server_that_refuses_or_ignores_tool_choice() {
    let call =
        json!({"tool_calls": [{"id": "a", "function": {"name": "query", "arguments": "{}"}}]});
    for first in
        [fail(400, json!("tool_choice is unknown")), stream(&[delta(call), finish("stop")])]
    {
        let server = Server::start(vec![first, say("Here")]).await;
        let reply = Question::new().last_turn(&client(&server, "m", &[])).await.unwrap();
        assert_eq!((&*reply.text, times_in_last(&server, "tool")), ("Here", 0));
    }
}

#[tokio::test]
async fn ollama_behind_any_address_is_asked_again_through_its_own_api() {
    let mut chunk = delta(json!({"content": "From half a prompt"}));
    chunk["system_fingerprint"] = "fp_ollama".into();
    let server = Server::start(vec![stream(&[chunk, finish("stop")]), provider(9999)]).await;
    let reply = Question::new().last_turn(&client(&server, "m", &[])).await.unwrap();
    assert_eq!((&*reply.text, reply.protocol), (ANSWER, Protocol::Ollama));
}
