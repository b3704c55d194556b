//! Our requests against the types of OpenAI's and Anthropic's own SDKs. The TypeScript compiler
//! refuses a literal that has an unknown field, lacks a required one, or has a wrong value.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::json;

use super::question::{Question, client};
use super::server::Server;
use super::stand_ins::provider;

const IMPORTS: &str = "
import type { ResponseCreateParamsStreaming as responses } from 'openai/resources/responses/responses';
import type { ChatCompletionCreateParamsStreaming as completions } from 'openai/resources/chat/completions';
import type { MessageCreateParamsStreaming as messages } from '@anthropic-ai/sdk/resources/messages';
";

fn compile(clients: &Path, declarations: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(clients.join("node_modules"), folder.path().join("node_modules"))
        .unwrap();
    std::fs::write(folder.path().join("requests.ts"), IMPORTS.to_owned() + declarations).unwrap();
    let mut tsc = Command::new(clients.join("node_modules/.bin/tsc"));
    tsc.args(["--noEmit", "--strict", "--skipLibCheck", "requests.ts"]);
    tsc.current_dir(&folder).output().unwrap()
}

#[tokio::test]
async fn every_kind_of_request_has_the_official_sdks_type() {
    let server = Server::start(vec![provider(9999)]).await;
    for effort in ["", "none", "minimal", "low", "medium", "high", "xhigh", "max"] {
        let mut question =
            Question { max_tokens: (effort == "low").then_some(99), ..Question::new() };
        let clients = [("openai:gpt", ""), ("anthropic:claude", ""), ("openai:old", "chat")].map(
            |(model, protocol)| {
                client(&server, model, &[("LLM_EFFORT", effort), ("OPENAI_API_PROTOCOL", protocol)])
            },
        );
        for client in &clients {
            question.turn(client).await.unwrap();
            question.last_turn(client).await.unwrap();
            question.messages.push(crate::Message::User("Correct it.".into()));
        }
        for client in &clients {
            question.turn(client).await.unwrap();
        }
    }
    let mut declarations = String::new();
    for (n, seen) in server.seen().iter().enumerate() {
        let kind = seen.path().rsplit('/').next().unwrap();
        declarations += &format!("const request{n}: {kind} = {};\n", seen.body);
    }
    // The compiler fails if this one passes, which shows that it checks nested fields.
    let mut wrong = server.seen()[0].body.clone();
    wrong["tools"][0]["input_schema"] = json!({});
    declarations += &format!("// @ts-expect-error\nconst wrong: responses = {wrong};\n");

    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut make = Command::new("make");
    assert!(
        make.args(["-s", "tests/clients/node_modules"])
            .current_dir(&repository)
            .status()
            .unwrap()
            .success()
    );
    let output = compile(&repository.join("tests/clients"), &declarations);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
}
