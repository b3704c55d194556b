//! The client against a real Ollama, which serves all four protocols. This checks the protocols, so
//! the smallest chat model will do.

use std::time::Duration;

use anyhow::ensure;
use plumbline_runtime::retry;
use tokio::process::Command;

use super::question::Question;
use crate::{Client, Error, Message, Protocol, Reply, Role, ToolCall};

/// Ollama takes tools only for a model whose template shows them.
const TEMPLATE: &str = r#"{{ if .Tools }}<|im_start|>system
Tools: {{ .Tools }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ range .ToolCalls }}<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"#;

#[tokio::test]
#[ignore = "needs ollama and a model: make test-ollama MODEL=PATH"]
async fn real_ollama_takes_every_protocol_and_drops_no_prompt_unnoticed() {
    let home = tempfile::tempdir().unwrap();
    let host = format!("127.0.0.1:{}", plumbline_devstack::free_port().unwrap());
    let ollama = |arguments: &[&str]| {
        let mut command = Command::new("ollama");
        command.args(arguments).current_dir(&home).env("HOME", home.path()).kill_on_drop(true);
        command.envs([
            ("OLLAMA_HOST", &*host),
            ("OLLAMA_NO_CLOUD", "1"),
            ("OLLAMA_CONTEXT_LENGTH", "512"),
        ]);
        command
    };
    let mut server = ollama(&["serve"]).stderr(std::process::Stdio::null()).spawn().unwrap();
    let from = std::env::var("PLUMBLINE_OLLAMA_MODEL").unwrap();
    let modelfile =
        format!("FROM {from}\nTEMPLATE \"\"\"{TEMPLATE}\"\"\"\nPARAMETER temperature 0\n");
    std::fs::write(home.path().join("Modelfile"), modelfile).unwrap();
    let create = || async {
        let output = ollama(&["create", "small"]).output().await?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    };
    retry::for_up_to(Duration::from_secs(60), create).await.unwrap();

    let base = format!("http://{host}/v1");
    let client = |protocol, length| {
        let vars = [
            ("LLM_API_BASE", &*base),
            ("LLM_MODEL", "small"),
            ("LLM_API_PROTOCOL", protocol),
            ("LLM_EXTRA_MODELS", length),
            ("PLUMBLINE_LLM_STALL_SECONDS", "120"),
        ];
        Client::from_vars(Role::Specialist, None, &vars).unwrap().unwrap()
    };
    let question = |result: &str| {
        let mut question = Question { max_tokens: Some(8), ..Question::new() };
        let (id, name, arguments) = ("a".into(), "query".into(), r#"{"sql": "SELECT 7"}"#.into());
        let calls = vec![ToolCall { id, name, arguments, ..ToolCall::default() }];
        question.messages.push(Message::Assistant(Reply { calls, ..Reply::default() }));
        question.messages.push(Message::Tool { call_id: "a".into(), content: result.into() });
        question
    };
    let mut moving = question("7");
    let mut replies = Vec::new();
    for protocol in Protocol::ALL {
        replies.push(moving.turn(&client(protocol.name(), "small|512")).await);
        replies.push(moving.last_turn(&client(protocol.name(), "small|512")).await);
        moving.messages.push(Message::User("Say more.".into()));
    }
    // Each digit is a token, so the estimate is too low and only the server can tell.
    let digits = "1".repeat(1200);
    let found = question(&digits).turn(&client("", "small|512")).await;
    let cut = question(&"seven ".repeat(1500)).turn(&client("chat", "")).await;

    // A kill would leave its runner behind.
    let stop = Command::new("kill").arg(server.id().unwrap().to_string()).status().await;
    assert!(stop.unwrap().success() && server.wait().await.is_ok());
    for (n, reply) in replies.into_iter().enumerate() {
        let reply = reply.unwrap();
        assert!(reply.protocol == Protocol::ALL[n / 2] && !reply.text.is_empty(), "{reply:?}");
    }
    assert!(matches!(&found, Err(Error::TooLong(why)) if why.contains("context")), "{found:?}");
    assert!(matches!(&cut, Err(Error::TooLong(why)) if why.contains("dropped")), "{cut:?}");
}
