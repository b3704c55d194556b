//! The client against a server on loopback.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::server::{Server, Step, delta, events, fail, finish, http, say, stream};
use crate::{Client, Error, Message, Reply, Request, Role, Tool, ToolCall};

const KEY: &str = "sk-made-up";

fn client(server: &Server, more: &[(&str, &str)]) -> Client {
    let vars =
        [("LLM_API_BASE", server.base.as_str()), ("LLM_API_KEY", KEY), ("LLM_MODEL", "first")];
    Client::from_vars(Role::Specialist, None, &[&vars, more].concat()).unwrap().unwrap()
}

fn request(messages: &[Message]) -> Request<'_> {
    let deadline = Instant::now() + Duration::from_secs(600);
    Request { messages, tools: &[], forbid_tools: false, max_tokens: Some(50), deadline }
}

async fn ask(client: &Client) -> Result<Reply, Error> {
    client.complete(&request(&[Message::User("Hello".into())])).await
}

fn models(server: &Server) -> Vec<Value> {
    server.seen().iter().map(|seen| seen.body["model"].clone()).collect()
}

fn call(id: &str, arguments: &str) -> Value {
    delta(
        json!({"tool_calls": [{"index": 0, "id": id, "function": {"name": "query", "arguments": arguments}}]}),
    )
}

#[tokio::test]
async fn a_reply_carries_its_text_usage_and_model() {
    let usage = json!({"choices": [], "usage": {"prompt_tokens": 11, "completion_tokens": 3}});
    let chunks = [
        delta(json!({"content": "It is "})),
        delta(json!({"content": "12."})),
        finish("stop"),
        usage,
    ];
    let server = Server::start(vec![stream(&chunks), say("<think>hm</think>Twelve")]).await;
    let reply = ask(&client(&server, &[])).await.unwrap();
    assert_eq!((&*reply.text, &*reply.model), ("It is 12.", "first"));
    assert_eq!((reply.prompt_tokens, reply.completion_tokens), (11, 3));
    let seen = &server.seen()[0];
    assert!(seen.head.starts_with("POST /v1/chat/completions "));
    assert!(seen.head.contains(&format!("authorization: Bearer {KEY}\r\n")));
    let expected = json!({"model": "first", "messages": [{"role": "user", "content": "Hello"}],
        "stream": true, "stream_options": {"include_usage": true}, "max_tokens": 50});
    assert_eq!(seen.body, expected);

    let estimated = ask(&client(&server, &[])).await.unwrap();
    assert_eq!((&*estimated.text, estimated.completion_tokens), ("Twelve", 6));
    assert!(estimated.prompt_tokens > 0);
}

#[tokio::test]
async fn two_calls_at_index_zero_ending_in_stop_both_arrive_with_ids_new_to_the_conversation() {
    let chunks = [call("a", r#"{"sql":"1"}"#), call("b", r#"{"sql":"2"}"#), finish("stop")];
    let server = Server::start(vec![stream(&chunks)]).await;
    let client = client(&server, &[]);
    let first = ask(&client).await.unwrap();
    let second = client.complete(&request(&[Message::Assistant(first.clone())])).await.unwrap();
    let calls = first.calls.iter().chain(&second.calls);
    let calls: Vec<_> = calls.map(|call| format!("{} {}", call.id, call.arguments)).collect();
    assert_eq!(
        calls,
        [
            r#"a {"sql":"1"}"#,
            r#"b {"sql":"2"}"#,
            r#"call00001 {"sql":"1"}"#,
            r#"call00002 {"sql":"2"}"#
        ]
    );
}

#[tokio::test]
async fn reasoning_survives_storage_and_is_echoed_only_to_its_own_model() {
    let details = json!([{"type": "reasoning.encrypted", "data": "opaque", "index": 0}]);
    let signed = json!({"id": "a", "type": "function", "function": {"name": "query", "arguments": "{}"},
        "extra_content": {"google": {"thought_signature": "sig"}}});
    let chunks = [
        delta(json!({"reasoning_content": "First ", "content": null})),
        delta(json!({"reasoning_content": "look.", "reasoning_details": details})),
        delta(json!({"reasoning_content": null, "tool_calls": [signed]})),
        finish("tool_calls"),
    ];
    let server = Server::start(vec![stream(&chunks), say("Done")]).await;
    let client = client(&server, &[("LLM_EXTRA_MODELS", "other")]);
    let stored = serde_json::to_string(&ask(&client).await.unwrap()).unwrap();
    let history = [
        Message::Assistant(serde_json::from_str(&stored).unwrap()),
        Message::Tool { call_id: "a".into(), content: "1".into() },
    ];
    client.complete(&request(&history)).await.unwrap();
    let expected = json!([
        {"role": "assistant", "content": null, "reasoning_content": "First look.",
            "reasoning_details": details, "tool_calls": [signed]},
        {"role": "tool", "tool_call_id": "a", "content": "1"},
    ]);
    assert_eq!(server.seen()[1].body["messages"], expected);

    client.with_model("other").unwrap().complete(&request(&history)).await.unwrap();
    let sent = server.seen()[2].body.to_string();
    assert!(
        sent.contains("tool_calls") && !sent.contains("reasoning") && !sent.contains("sig"),
        "{sent}"
    );
}

#[tokio::test]
async fn cut_off_calls_are_marked_and_go_back_as_valid_json() {
    let server =
        Server::start(vec![stream(&[call("a", r#"{"sql":"SEL"#), finish("length")])]).await;
    let client = client(&server, &[]);
    let reply = ask(&client).await.unwrap();
    assert!(reply.cut_off);
    client.complete(&request(&[Message::Assistant(reply)])).await.unwrap();
    assert_eq!(
        server.seen()[1].body["messages"][0]["tool_calls"][0]["function"]["arguments"],
        "{}"
    );
}

#[tokio::test]
async fn forbidden_tools_stay_listed_and_are_not_returned() {
    let chunks = [delta(json!({"content": "So far"})), call("a", "{}"), finish("stop")];
    let server = Server::start(vec![stream(&chunks)]).await;
    let tools =
        [Tool { name: "query".into(), description: "Runs SQL".into(), parameters: json!({}) }];
    for (forbid_tools, calls) in [(false, 1), (true, 0)] {
        let reply = client(&server, &[])
            .complete(&Request { tools: &tools, forbid_tools, ..request(&[]) })
            .await;
        assert_eq!(reply.unwrap().calls.len(), calls);
    }
    let function = json!({"name": "query", "description": "Runs SQL", "parameters": {}});
    assert_eq!(server.seen()[0].body["tools"], json!([{"type": "function", "function": function}]));
    assert_eq!(server.seen()[1].body["tools"], server.seen()[0].body["tools"]);
    assert_eq!(server.seen()[1].body["tool_choice"], "none");
}

#[tokio::test]
async fn passing_faults_are_retried_and_leave_nothing_in_the_reply() {
    let half = delta(json!({"content": "Half"}));
    let faults =
        [408, 409, 429, 500, 503].map(|status| fail(status, json!("busy"))).into_iter().chain([
            stream(&[half.clone(), json!({"choices": [], "error": {"message": "overloaded"}})]),
            Step::Send(http(200, "", events(&[half]))),
            Step::Send(String::new()),
            say(" \n"),
            say("<think>only thoughts</think>"),
        ]);
    for fault in faults {
        let server = Server::start(vec![fault, say("Whole")]).await;
        assert_eq!(ask(&client(&server, &[])).await.unwrap().text, "Whole");
    }
}

#[tokio::test]
async fn with_no_fallback_a_run_of_faults_is_waited_out() {
    let busy = || Step::Send(http(429, "retry-after: 0\r\n", "{}"));
    let server = Server::start(vec![busy(), busy(), busy(), say("Whole")]).await;
    assert_eq!(ask(&client(&server, &[])).await.unwrap().text, "Whole");
}

#[tokio::test]
async fn lasting_faults_are_reported_after_one_request_and_without_the_key() {
    let api = |status, message: &str| Error::Api { status, message: message.into() };
    let cases = [
        (
            fail(401, json!({"message": "bad key sk-ma***up, or ****e-up"})),
            Error::KeyRefused { status: 401, message: "bad key [key] or [key]".into() },
        ),
        (fail(402, json!({})), Error::NoQuota("it gave no reason".into())),
        (
            fail(429, json!({"code": "insufficient_quota", "message": "Pay first"})),
            Error::NoQuota("Pay first".into()),
        ),
        (
            fail(403, json!({"message": "Flagged", "metadata": {"reasons": "violence"}})),
            api(403, "Flagged: violence"),
        ),
        (
            fail(
                400,
                json!({"message": "Provider returned error", "metadata":
                {"provider_name": "Acme", "raw": r#"{"error": {"message": "no tools"}}"#}}),
            ),
            api(400, "Provider returned error: Acme: no tools"),
        ),
        (Step::Send(http(403, "", "Blocked by policy\n")), api(403, "Blocked by policy")),
        (fail(400, json!({"message": format!("not\nfor {KEY}")})), api(400, "not for [key]")),
        (stream(&[json!({"error": {"code": 400, "message": "too long"}})]), api(400, "too long")),
        (Step::Send(http(404, "", "<html>")), api(404, "it gave no reason")),
        (
            Step::Send(http(429, "retry-after: 300\r\n", r#"[{"error":"later"}]"#)),
            api(429, "later"),
        ),
        (stream(&[delta(json!({"reasoning": "hm"})), finish("length")]), Error::OutOfTokens),
        (
            stream(&[delta(json!({"content": "Half"})), finish("content_filter")]),
            Error::Filtered(String::new()),
        ),
        (say(&"x".repeat(600 << 10)), Error::TooLarge("512 KiB")),
    ];
    for (step, expected) in cases {
        let server = Server::start(vec![step]).await;
        assert_eq!(ask(&client(&server, &[])).await, Err(expected));
        assert_eq!(server.seen().len(), 1);
    }
}

#[tokio::test]
async fn the_fallback_follows_the_retries_and_gets_only_its_own_key() {
    let first = Server::start(vec![fail(500, json!("down"))]).await;
    let second = Server::start(vec![say("Here")]).await;
    let vars = [("LLM_FALLBACK_MODEL", "ollama:small:1b"), ("OLLAMA_API_BASE", &second.base)];
    let reply = ask(&client(&first, &vars)).await.unwrap();
    assert_eq!((&*reply.text, &*reply.model), ("Here", "ollama:small:1b"));
    assert_eq!((first.seen().len(), models(&second)), (3, vec![json!("small:1b"); 2]));
    assert!(!second.seen()[0].head.contains("authorization"));
}

#[tokio::test]
async fn when_the_fallback_fails_too_both_reasons_are_given() {
    let server = Server::start(vec![fail(400, json!("one")), fail(400, json!("two"))]).await;
    let error = ask(&client(&server, &[("LLM_FALLBACK_MODEL", "second")])).await.unwrap_err();
    let said = error.to_string();
    assert!(said.contains("one. The fallback model failed too") && said.ends_with("two"), "{said}");
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let other = Server::start(vec![say("Here")]).await;
    let location = format!("location: {}/chat/completions\r\n", other.base);
    let server = Server::start(vec![Step::Send(http(307, &location, ""))]).await;
    assert_eq!(ask(&client(&server, &[])).await, Err(Error::Redirected));
    assert!(other.seen().is_empty());
}

#[tokio::test]
async fn refused_fields_are_changed_and_remembered() {
    let script = vec![
        fail(400, json!({"message": "Use 'max_completion_tokens' instead."})),
        Step::Send(http(422, "", json!({"detail": [{"loc": ["body", "stream_options"]}]}))),
        say("Fine"),
    ];
    let server = Server::start(script).await;
    let client = client(&server, &[("PLUMBLINE_LLM_RETRIES", "0")]);
    ask(&client).await.unwrap();
    ask(&client).await.unwrap();
    let body = &server.seen()[3].body;
    assert_eq!(body["max_completion_tokens"], 50);
    assert!(body.get("max_tokens").is_none() && body.get("stream_options").is_none());
}

#[tokio::test]
async fn a_silent_server_meets_each_limit() {
    let server = Server::start(vec![Step::Hang(http(200, "", ": waiting\n\n"))]).await;
    let short = Duration::from_millis(50);
    for (name, expected) in [
        ("PLUMBLINE_LLM_STALL_SECONDS", Error::Stalled(short)),
        ("PLUMBLINE_LLM_SECONDS", Error::TimedOut(short)),
    ] {
        assert_eq!(
            ask(&client(&server, &[(name, "0.05"), ("PLUMBLINE_LLM_RETRIES", "0")])).await,
            Err(expected)
        );
    }
    let request = Request { deadline: Instant::now() + short, ..request(&[]) };
    assert_eq!(client(&server, &[]).complete(&request).await, Err(Error::Deadline));
}

#[tokio::test]
async fn a_stalled_model_gives_way_to_the_fallback_at_once() {
    let server = Server::start(vec![Step::Hang(String::new()), say("Here")]).await;
    let vars = [("PLUMBLINE_LLM_STALL_SECONDS", "1"), ("LLM_FALLBACK_MODEL", "second")];
    assert_eq!(ask(&client(&server, &vars)).await.unwrap().model, "second");
}

#[tokio::test]
async fn done_ends_a_stream_that_the_server_keeps_open() {
    let Step::Send(bytes) = say("Here") else { unreachable!() };
    let server = Server::start(vec![Step::Hang(bytes)]).await;
    assert_eq!(ask(&client(&server, &[])).await.unwrap().text, "Here");
}

#[tokio::test]
async fn dropping_a_call_closes_its_connection() {
    let server = Server::start(vec![Step::Hang(http(200, "", ""))]).await;
    let client = client(&server, &[]);
    let calling = tokio::spawn(async move { ask(&client).await });
    server.hanging.notified().await;
    calling.abort();
    tokio::time::timeout(Duration::from_secs(30), server.hung_up.notified()).await.unwrap();
}

#[tokio::test]
async fn a_rotated_key_file_is_read_again() {
    let (server, file) =
        (Server::start(vec![say("Here")]).await, tempfile::NamedTempFile::new().unwrap());
    let client = client(&server, &[("LLM_API_KEY_FILE", file.path().to_str().unwrap())]);
    for (turn, key) in ["old", "new"].into_iter().enumerate() {
        std::fs::write(&file, format!("{key}\n")).unwrap();
        ask(&client).await.unwrap();
        assert!(server.seen()[turn].head.contains(&format!("Bearer {key}\r\n")));
    }
}

#[test]
fn a_stored_reply_loads_with_fields_missing_or_unknown() {
    let reply: Reply =
        serde_json::from_str(r#"{"calls": [{"name": "query", "new": 1}], "new": 1}"#).unwrap();
    assert_eq!(reply.calls, [ToolCall { name: "query".into(), ..ToolCall::default() }]);
}

#[test]
fn the_wait_that_a_server_asks_for_is_read() {
    let now = "2026-01-01T00:00:00Z".parse().unwrap();
    let cases: [(&[(&str, &str)], _); 6] = [
        (&[("retry-after", "9"), ("retry-after-ms", "1500")], Some(1500)),
        (&[("retry-after", "2")], Some(2000)),
        (&[("retry-after", "Thu, 01 Jan 2026 00:00:07 GMT")], Some(7000)),
        (&[("retry-after", "Wed, 31 Dec 2025 00:00:00 GMT")], Some(0)),
        (&[("retry-after", "-1")], None),
        (&[("retry-after", "NaN")], None),
    ];
    for (headers, expected) in cases {
        let headers =
            headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        assert_eq!(
            crate::error::retry_after(&headers.collect(), now),
            expected.map(Duration::from_millis)
        );
    }
}

#[tokio::test]
async fn a_refusal_over_the_data_policy_is_explained_and_never_relaxes_it() {
    let refusal = json!({"code": 404, "message": "No endpoints found matching your data policy"});
    let server = Server::start(vec![fail(404, refusal)]).await;
    let models = [("LLM_MODEL", "openrouter:a/b"), ("LLM_FALLBACK_MODEL", "openrouter:c/d")];
    assert_eq!(ask(&client(&server, &models)).await.unwrap_err(), Error::DataPolicy);
    let sent: Vec<_> = server.seen().iter().map(|seen| seen.body["provider"].clone()).collect();
    assert_eq!(sent, vec![json!({"data_collection": "deny"}); 2]);
}
