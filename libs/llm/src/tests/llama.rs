//! The client against a real llama-server. It checks the protocol, so the smallest chat model will do.

use std::time::Duration;

use plumbline_runtime::retry;
use serde_json::json;
use tokio::time::Instant;

use crate::{Client, Message, Reply, Request, Role, Tool, ToolCall};

const PATIENCE: Duration = Duration::from_secs(300);

#[tokio::test]
#[ignore = "needs llama-server and a model: make test-llama GGUF=FILE"]
async fn llama_server_streams_counts_takes_tools_and_refuses_a_wrong_key() {
    let port = plumbline_devstack::free_port().unwrap();
    let _server = tokio::process::Command::new("llama-server")
        .args(["--model", &std::env::var("PLUMBLINE_GGUF").unwrap(), "--port", &port.to_string()])
        .args(
            "--host 127.0.0.1 --api-key right --jinja --ctx-size 2048 --temp 0 --log-disable"
                .split(' '),
        )
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let base = format!("http://127.0.0.1:{port}/v1");
    let ask = async |key, messages: &[Message], tools: &[Tool], most| {
        let vars = [("LLM_API_BASE", &*base), ("LLM_API_KEY", key), ("LLM_MODEL", "local")];
        let client = Client::from_vars(Role::Specialist, None, &vars).unwrap().unwrap();
        let deadline = Instant::now() + PATIENCE;
        client
            .complete(&Request {
                messages,
                tools,
                forbid_tools: false,
                max_tokens: Some(most),
                deadline,
            })
            .await
    };

    let story = [Message::User("Tell a long story.".into())];
    let cut = retry::for_up_to(PATIENCE, || ask("right", &story, &[], 8)).await.unwrap();
    assert!(cut.cut_off && cut.completion_tokens == 8 && !cut.text.is_empty(), "{cut:?}");

    let parameters = json!({ "type": "object", "properties": { "sql": { "type": "string" } } });
    let tools = [Tool { name: "query".into(), description: "Runs SQL.".into(), parameters }];
    let call = ToolCall {
        id: "a".into(),
        name: "query".into(),
        arguments: r#"{"sql": "SELECT 7"}"#.into(),
        ..Default::default()
    };
    let round = [
        Message::User("How many orders are there?".into()),
        Message::Assistant(Reply { calls: vec![call], ..Default::default() }),
        Message::Tool { call_id: "a".into(), content: "7".into() },
    ];
    let reply = ask("right", &round, &tools, 64).await.unwrap();
    assert!(reply.prompt_tokens > cut.prompt_tokens, "{reply:?}");

    let refusal = ask("wrong", &story, &[], 8).await.unwrap_err().to_string();
    assert!(refusal.contains("refused the key"), "{refusal}");
}
