//! Other people's clients: MCP's, the Vercel AI SDK's, gRPC's and an OpenAPI validator. The programs are
//! in tests/clients and examples/.

use std::process::Stdio;

use plumbline_client::Method;
use plumbline_proto::{Answer, LessonList};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::{Mutex, OnceCell};

use crate::harness::model::Turn;
use crate::harness::shop::shop;
use crate::harness::{Stack, code, eventually, repository, rows};

const PROGRAM: &str = env!("CARGO_BIN_EXE_plumbline");
const CONVERSATION: [&str; 3] =
    ["revenue in March 2026", "and by country?", "Chile's rows were loaded twice"];

async fn stack() -> &'static Stack {
    static STACK: OnceCell<Stack> = OnceCell::const_new();
    let variables = [
        ("AGENT_API_TOKEN", "admin-key"),
        ("PLUMBLINE_API_KEYS", "[{key: ann-key, user: ann}]"),
        ("LLM_MODEL_ROUTER", "off"),
        ("LLM_MODEL_SURGEON", "off"),
        ("PLUMBLINE_CONTROL_USER", "control"),
        ("PLUMBLINE_CONTROL_PASSWORD", "control-secret"),
        ("AGENT_ENABLE_CONTROL_TOOLS", "true"),
    ];
    let start = async || {
        shop().await.model.script("specialist", "Muse on the orders", [Turn::Hang]);
        shop().await.own_stack(&variables).await
    };
    STACK.get_or_init(start).await
}

/// Runs a program from the repository's root as a client of the stack, and returns what it printed.
async fn run(line: &[&str]) -> String {
    let mut command = Command::new("env");
    command.args(line).current_dir(repository("")).env("PLUMBLINE", PROGRAM);
    command.env("PLUMBLINE_URL", &stack().await.url).env("PLUMBLINE_TOKEN", "ann-key");
    let output = command.output().await.unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{line:?}: {out}{err}");
    out.into_owned()
}

async fn install(target: &str) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::const_new(());
    let _turn = ONE_AT_A_TIME.lock().await;
    run(&["make", target]).await;
}

async fn python(arguments: &[&str]) -> String {
    install("tests/clients/venv/ready").await;
    run(&[&["tests/clients/venv/bin/python"], arguments].concat()).await
}

/// Each program ends by naming the answer that it corrected, which must become part of a lesson.
async fn expect_lesson(printed: &str) {
    let id = printed.trim_end().rsplit_once("Corrected ").unwrap().1.to_owned();
    eventually("the correction was in a lesson", || async {
        let list: LessonList = stack().await.client().get("/api/v1/feedback").await.unwrap();
        list.lessons.iter().any(|lesson| lesson.answer_ids.contains(&id)).then_some(())
    })
    .await;
}

#[tokio::test]
async fn mcps_python_client_converses_and_reads_within_its_rights_over_http() {
    for mode in ["auto", "legacy"] {
        expect_lesson(&python(&["tests/clients/mcp_client.py", "http", mode]).await).await;
    }
}

#[tokio::test]
async fn mcps_python_client_converses_and_reads_within_its_rights_over_stdio() {
    for mode in ["auto", "legacy"] {
        expect_lesson(&python(&["tests/clients/mcp_client.py", "stdio", mode]).await).await;
    }
}

#[tokio::test]
async fn the_ai_sdks_chat_asks_follows_up_corrects_edits_and_resumes() {
    install("tests/clients/node_modules").await;
    expect_lesson(&run(&["node", "tests/clients/chat.js"]).await).await;
}

#[tokio::test]
async fn pythons_validator_accepts_the_openapi_document_and_replies_conform_to_it() {
    python(&["tests/clients/openapi.py"]).await;
}

#[tokio::test]
async fn the_python_example_asks_follows_up_and_corrects() {
    let printed = python(&[&["examples/grpc_client.py"][..], &CONVERSATION].concat()).await;
    assert!(printed.contains("$281.35") && printed.contains("['Norway', '204.25']"), "{printed}");
    expect_lesson(&printed).await;
}

#[tokio::test]
async fn the_grpcurl_and_jq_example_asks_follows_up_and_corrects() {
    let printed = run(&[&["examples/grpcurl.sh"][..], &CONVERSATION].concat()).await;
    assert!(printed.contains("$281.35") && printed.contains(r#"["Norway","204.25"]"#), "{printed}");
    expect_lesson(&printed).await;
}

#[tokio::test]
async fn a_chat_needs_no_copy_of_an_answer_and_must_end_with_a_question() {
    let client = stack().await.client();
    let (question, filler) = (json!({ "role": "user", "content": "revenue" }), "x".repeat(2 << 20));
    let reply = json!({ "role": "assistant", "parts": [] });
    let long = json!({ "messages": [question, reply, question] });
    let answer: Answer = client.post("/api/v1/agent", &long).await.unwrap();
    assert_eq!(rows(&answer.receipts[0]), ["1599.6"]);
    for (body, expected) in [
        (json!({ "messages": [] }), "INVALID_REQUEST"),
        (json!({ "messages": "revenue" }), "INVALID_REQUEST"),
        (json!({ "messages": [question, { "role": "assistant" }] }), "INVALID_REQUEST"),
        (json!({ "messages": [question], "message": "returns" }), "INVALID_REQUEST"),
        (json!({ "messages": [question], "id": "x".repeat(257) }), "INVALID_REQUEST"),
        (
            json!({ "messages": [{ "role": "assistant", "content": filler }, question] }),
            "TOO_LARGE",
        ),
    ] {
        assert_eq!(code(client.post::<Value>("/api/v1/agent", &body).await), expected);
    }
}

fn tool_call(name: &str, arguments: Value) -> Value {
    let params = json!({ "name": name, "arguments": arguments });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params })
}

#[tokio::test]
async fn mcp_refuses_strangers_and_malformed_messages() {
    let stack = stack().await;
    let query = tool_call("query", json!({ "sql": "SELECT 1" }));
    assert_eq!(
        code(stack.client_of("nobody").post::<Value>("/mcp", &query).await),
        "UNAUTHENTICATED"
    );
    let large = tool_call("query", json!({ "sql": "x".repeat(1 << 20) }));
    assert_eq!(code(stack.client().post::<Value>("/mcp", &large).await), "TOO_LARGE");

    let mut modern = query.clone();
    modern["params"]["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    for (body, version, expected) in [
        ("{".to_owned(), "2025-11-25", -32700),
        (json!([query]).to_string(), "2025-11-25", -32600),
        (query.to_string(), "2026-07-28", -32602),
        (modern.to_string().replace("query", "ask"), "2026-07-28", -32020),
        (modern.to_string().replace("2026-07-28", "2999-01-01"), "2999-01-01", -32022),
    ] {
        let request = stack.client().request(Method::POST, "/mcp").body(body);
        let request = request.header("mcp-method", "tools/call").header("mcp-name", "query");
        let reply = request.header("mcp-protocol-version", version).send().await.unwrap();
        assert_eq!(reply.status(), 400);
        assert_eq!(reply.json::<Value>().await.unwrap()["error"]["code"], expected);
    }
    assert_eq!(stack.client().request(Method::GET, "/mcp").send().await.unwrap().status(), 405);
}

#[tokio::test]
async fn mcp_needs_no_session_and_keeps_to_the_site_check_and_the_rate_limit() {
    let stack = shop().await.own_stack(&[("PLUMBLINE_RATE_PER_MINUTE", "1")]).await;
    let client = stack.client();
    let metric = tool_call("query_metric", json!({ "domain": "sales", "metrics": ["revenue"] }));
    let foreign = client.request(Method::POST, "/mcp").header("origin", "http://127.0.0.1:1");
    assert_eq!(code(client.send(foreign.json(&metric)).await), "FORBIDDEN");

    let result = async |call| {
        client.post::<Value>("/mcp", call).await.unwrap()["result"]["structuredContent"].take()
    };
    assert_eq!(result(&metric).await["rows"], json!([["1599.6"]]));
    let others = [
        tool_call("ask", json!({ "message": "revenue" })),
        tool_call("get_running_queries", json!({})),
    ];
    for call in others.iter().chain([&metric]) {
        // A new minute may have begun.
        let outcomes = [result(call).await, result(call).await, result(call).await];
        assert!(outcomes.iter().any(|it| it["error"]["code"] == "RATE_LIMIT"), "{outcomes:?}");
    }
}

#[tokio::test]
async fn over_stdio_a_bad_line_or_a_refused_token_gets_an_error_and_the_next_line_is_served() {
    let mut command = Command::new(PROGRAM);
    command.arg("mcp").env("PLUMBLINE_URL", &stack().await.url).env("PLUMBLINE_TOKEN", "nobody");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let long = tool_call("query", json!({ "sql": "x".repeat(3 << 20) }));
    let lines = format!("{{\n\n[]\n{long}\n{}", tool_call("list_tables", json!({})));
    child.stdin.take().unwrap().write_all(lines.as_bytes()).await.unwrap();
    let output = child.wait_with_output().await.unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let code = |line| serde_json::from_str::<Value>(line).unwrap()["error"]["code"].take();
    assert_eq!(printed.lines().map(code).collect::<Vec<_>>(), [-32600, -32600, -32603]);
    assert!(output.status.success() && printed.contains("Set PLUMBLINE_TOKEN"), "{printed}");
}
