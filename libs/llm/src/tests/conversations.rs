//! Whole questions against the stand-ins, in every protocol and from one to another.

use serde_json::{Value, json};

use super::question::{MODELS, Question, client, client_of, times_in_last};
use super::server::{Server, fail};
use super::stand_ins::{ANSWER, ARGUMENTS, provider};
use crate::{Message, Role};

#[tokio::test]
async fn a_question_resumed_at_every_turn_keeps_its_tools_and_reasoning_and_is_never_refused() {
    let reasoning =
        [r#""encrypted_content":"#, r#""encrypted_content":"#, "signature", "thinking", ""];
    for (model, reasoning) in MODELS.into_iter().zip(reasoning) {
        let (server, mut question) = (Server::start(vec![provider(9999)]).await, Question::new());
        for _ in 0..3 {
            let reply = question.turn(&client(&server, model, &[])).await.unwrap();
            assert_eq!((&*reply.calls[0].name, &*reply.calls[0].arguments), ("query", ARGUMENTS));
        }
        let reply = question.last_turn(&client(&server, model, &[])).await.unwrap();
        let seen = server.seen();
        assert_eq!((&*reply.text, seen.len()), (ANSWER, 4), "{model}");
        let tokens = seen[3].body.to_string().len() as u32 / 4;
        assert_eq!(
            (reply.prompt_tokens, reply.cached_tokens, reply.completion_tokens),
            (tokens, 5, 9)
        );
        assert!(reasoning.is_empty() || times_in_last(&server, reasoning) == 3, "{model}");
        // Ollama has no `tool_choice`.
        let last_tools = if model == "ollama:m" { &Value::Null } else { &seen[0].body["tools"] };
        assert_eq!(&seen[3].body["tools"], last_tools, "{model}");
    }
}

#[tokio::test]
async fn a_fallback_takes_over_in_mid_question_and_hands_back() {
    for (first, second) in MODELS.into_iter().flat_map(|a| MODELS.map(|b| (a, b))) {
        if first == second {
            continue;
        }
        let script = vec![provider(9999), fail(503, json!("down")), provider(9999)];
        let (server, mut question) = (Server::start(script).await, Question::new());
        let client = client(&server, first, &[("LLM_FALLBACK_MODEL", second)]);
        for expected in [first, second, first] {
            assert_eq!(question.turn(&client).await.unwrap().model, expected, "{first} {second}");
        }
        assert_eq!(question.last_turn(&client).await.unwrap().text, ANSWER);
        assert_eq!(server.seen().len(), 5, "{first} {second}");
        if first == "anthropic:claude" {
            assert_eq!(times_in_last(&server, "signature"), 2);
        }
    }
}

#[tokio::test]
async fn a_turn_stored_before_there_were_protocols_continues_in_any_of_them() {
    for model in MODELS {
        let stored = json!({"text": "", "cut_off": false, "prompt_tokens": 100, "completion_tokens": 10,
            "model": model, "reasoning": {"reasoning_content": "hm"},
            "calls": [{"id": "call:1", "name": "query", "arguments": "{\"sql\": "}]});
        let (server, mut question) = (Server::start(vec![provider(9999)]).await, Question::new());
        question.messages.push(Message::Assistant(serde_json::from_value(stored).unwrap()));
        question.messages.push(Message::Tool { call_id: "call:1".into(), content: "Error".into() });
        question.turn(&client(&server, model, &[])).await.unwrap();
        assert_eq!(times_in_last(&server, "reasoning_content"), usize::from(model == "other"));
    }
}

#[tokio::test]
async fn claudes_thinking_is_left_out_once_its_prompt_has_changed() {
    let (server, mut question) = (Server::start(vec![provider(9999)]).await, Question::new());
    let client = client(&server, "anthropic:claude", &[]);
    question.turn(&client).await.unwrap();
    question.messages[0] = Message::System("You are a careful analyst.".into());
    for kept in [0, 1, 2] {
        question.turn(&client).await.unwrap();
        assert_eq!(times_in_last(&server, "signature"), kept);
    }
    assert_eq!(server.seen().len(), 4);
}

#[tokio::test]
async fn reasoning_that_the_provider_can_no_longer_read_is_dropped() {
    for (model, field) in [("openai:gpt", "encrypted_content"), ("anthropic:claude", "signature")] {
        let (server, mut question) = (Server::start(vec![provider(9999)]).await, Question::new());
        let client = client(&server, model, &[]);
        question.turn(&client).await.unwrap();
        let Message::Assistant(reply) = &mut question.messages[4] else { unreachable!() };
        reply.items[0][field] = "of another account".into();
        assert_eq!(question.last_turn(&client).await.unwrap().text, ANSWER);

        let mut next = Question::new();
        next.turn(&client).await.unwrap();
        next.turn(&client).await.unwrap();
        assert_eq!(times_in_last(&server, &format!("\"{field}\":")), 1, "{model}");
    }
}

#[tokio::test]
async fn each_protocol_is_sent_the_roles_effort_and_told_to_store_and_drop_nothing() {
    let marker = json!({"type": "ephemeral"});
    for (model, protocol, expected) in [
        (
            "openai:gpt",
            "",
            json!({"/reasoning/effort": "xhigh", "/store": false, "/tools/0/strict": false}),
        ),
        ("openai:old", "chat", json!({"/reasoning_effort": "xhigh", "/store": false})),
        ("other", "", json!({"/reasoning_effort": "xhigh", "/store": null, "/plugins": null})),
        ("ollama:m", "", json!({"/think": "high", "/truncate": false, "/options/num_ctx": 32768})),
        (
            "anthropic:claude",
            "",
            json!({"/output_config/effort": "xhigh", "/thinking/type": "adaptive",
                "/system/0/cache_control": marker, "/messages/2/content/0/cache_control": marker}),
        ),
        (
            "openrouter:anthropic/claude",
            "",
            json!({"/reasoning/effort": "xhigh", "/plugins/0/enabled": false,
                "/messages/0/content/0/cache_control": marker, "/messages/3/content/0/cache_control": marker}),
        ),
    ] {
        let server = Server::start(vec![provider(9999)]).await;
        let vars = [
            ("LLM_EFFORT", "low"),
            ("LLM_EFFORT_CRITIC", "xhigh"),
            ("OPENAI_API_PROTOCOL", protocol),
        ];
        Question::new().turn(&client_of(Role::Critic, &server, model, &vars)).await.unwrap();
        let body = &server.seen()[0].body;
        for (path, value) in expected.as_object().unwrap() {
            assert_eq!(body.pointer(path).unwrap_or(&Value::Null), value, "{path} in {body}");
        }
    }
}
