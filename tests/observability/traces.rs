//! One trace for each question, with nothing of the question in it.

use plumbline_client::Method;
use plumbline_proto::{AskRequest, QueryRequest, Verdict};
use serde_json::{Value, json};

use super::collector::Span;
use super::{get, to, watched};
use crate::harness::model::{Turn, call, query, say};
use crate::harness::shop::shop;
use crate::harness::{code, eventually, expect, rows};

const ROOT: &str = "gateway: POST /api/v1/agent";
const ROUTER: &str = "router: process accepted";
const SPECIALIST: &str = "specialist-sales: process task";
const MODEL: &str = "specialist-sales: chat specialist";
const TOOL: &str = "specialist-sales: execute_tool query";
const EXECUTOR: &str = "sql-executor: process request";
const SELECT: &str = "sql-executor: SELECT";
const CRITIC: &str = "critic: process draft";

/// The span that is reached from the root by these titles.
#[track_caller]
fn at<'a>(spans: &'a [Span], path: &[&str]) -> &'a Span {
    let lineage = |span: &'a Span| {
        let up = std::iter::successors(Some(span), |it| spans.iter().find(|up| up.id == it.parent));
        up.map(|it| it.title.as_str()).eq(path.iter().rev().copied())
    };
    spans.iter().find(|span| lineage(span)).unwrap_or_else(|| panic!("no {path:?} in {spans:#?}"))
}

#[track_caller]
fn has(span: &Span, attributes: &[(&str, &str)]) {
    for (key, value) in attributes {
        assert_eq!(
            span.attributes.get(*key).map(String::as_str),
            Some(*value),
            "{key} of {span:#?}"
        );
    }
}

#[tokio::test]
async fn one_trace_follows_a_question_through_every_service() {
    let (it, shop, question) = (watched().await, shop().await, "Leave a trail");
    shop.model.script("router", question, [say("sales")]);
    let turns = [query("SELECT count() FROM shop.orders"), say("4 orders.")];
    shop.model.script("specialist", question, turns);
    let (client, theirs) = (it.stack.client(), "0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331");
    let request =
        client.request(Method::POST, "/api/v1/agent").json(&json!({ "message": question }));
    let request = request.header("traceparent", format!("00-{theirs}-01"));
    let events = client.send(request.header("accept", "text/event-stream")).await.unwrap();
    let events = events.text().await.unwrap();
    assert!(events.contains("VERDICT_TRACED"), "{events}");
    let id = &events.split_once(r#""messageId":""#).unwrap().1[..32];

    let last = ["drift-detector: process answer", "feedback-ingestor: process answer"];
    let leaves =
        ["router: chat router", MODEL, MODEL, SELECT, EXECUTOR, TOOL, "critic: chat critic"];
    let spans = it.collector.trace(id, &[&leaves[..], &last].concat()).await;
    assert_eq!(spans.iter().filter(|it| it.parent.is_empty()).count(), 1, "{spans:#?}");
    assert!(spans.iter().all(|it| !it.has_failed && it.title != "critic: process accepted"));
    let root = at(&spans, &[ROOT]);
    assert_eq!(root.links, [theirs]);
    has(root, &[("http.response.status_code", "200"), ("deployment.environment.name", "test")]);
    at(&spans, &[ROOT, ROUTER, "router: chat router"]);
    has(
        at(&spans, &[ROOT, ROUTER, SPECIALIST, MODEL]),
        &[
            ("gen_ai.operation.name", "chat"),
            ("gen_ai.provider.name", "openai"),
            ("gen_ai.request.model", "specialist"),
            ("gen_ai.usage.input_tokens", "100"),
            ("gen_ai.usage.output_tokens", "10"),
        ],
    );
    has(at(&spans, &[ROOT, ROUTER, SPECIALIST, TOOL]), &[("gen_ai.tool.name", "query")]);
    has(
        at(&spans, &[ROOT, ROUTER, SPECIALIST, TOOL, EXECUTOR, SELECT]),
        &[
            ("db.system.name", "clickhouse"),
            ("db.operation.name", "SELECT"),
            ("server.address", "127.0.0.1"),
        ],
    );
    has(at(&spans, &[ROOT, ROUTER, SPECIALIST, CRITIC]), &[("plumbline.verdict", "traced")]);
    for title in ["critic: chat critic", last[0], last[1]] {
        at(&spans, &[ROOT, ROUTER, SPECIALIST, CRITIC, title]);
    }
    let (headers, _) = it.collector.requests.lock().unwrap()[0].clone();
    assert_eq!(headers["content-type"], "application/x-protobuf");
    assert_eq!(headers["x-tenant"], "shop");
}

#[tokio::test]
async fn a_postgres_statement_has_its_span() {
    let it = watched().await;
    let top = call("query_postgres", json!({ "sql": "SELECT max(credit) FROM app.customers" }));
    let answer = it.play("sales", "Trail the top credit", vec![top, say("450.50.")]).await;
    let tool = "specialist-sales: execute_tool query_postgres";
    // The survey of the domain's tables may have sent statements in this trace too.
    let spans = eventually("the statement's span came", async || {
        let spans = it.collector.trace(&answer.id, &[SELECT]).await;
        let system = |span: &Span| span.attributes.get("db.system.name").cloned();
        spans.iter().filter_map(system).any(|name| name == "postgresql").then_some(spans)
    })
    .await;
    let statement = at(&spans, &[ROOT, ROUTER, SPECIALIST, tool, EXECUTOR, SELECT]);
    has(statement, &[("db.system.name", "postgresql"), ("db.operation.name", "SELECT")]);
}

#[tokio::test]
async fn no_text_value_or_error_message_reaches_a_span_or_a_metric() {
    let (it, question) = (watched().await, "Find the marked-question");
    let turns = vec![
        query("SELECT toUInt8(concat('marked-', country)) FROM shop.orders"),
        query("SELECT * FROM marked_database.marked_table"),
        query("marked_statement"),
        call("marked_tool", json!({ "marked": "marked-argument" })),
        query("SELECT country AS marked_column FROM shop.orders WHERE note != 'marked-literal'"),
        say("The marked-answer is Norway."),
    ];
    let answer = it.play("sales", question, turns).await;
    assert!(answer.text.contains("marked-answer") && rows(&answer.receipts[0])[0] == "Norway");
    let told = shop().await.model.told(question, 1);
    assert!(told.contains("marked-Norway"), "the server's error quotes a value: {told}");

    let client = it.stack.client_of("marked-key");
    let sql = "SELECT toUInt8(concat('marked-', country)) FROM shop.orders".to_owned();
    assert_eq!(code(client.query(&QueryRequest { sql, ..Default::default() }).await), "SQL_ERROR");
    assert_eq!(code(client.get::<Value>("/api/v1/marked-route?marked=1").await), "NOT_FOUND");
    assert_eq!(code(client.ask(&to("marked-domain", "revenue")).await), "UNKNOWN_DOMAIN");
    let (request_id, conversation_id) = ("marked-request".into(), "marked-conversation".into());
    let governed = AskRequest { request_id, conversation_id, ..to("sales", "revenue in Norway") };
    let governed = client.ask(&governed).await.unwrap();
    expect(&governed, Verdict::Governed);

    // Each service sends its spans in order, so the last question's come after all the others.
    it.collector.trace(&governed.id, &[SELECT, "critic: process receipt"]).await;
    let unknown = "specialist-sales: execute_tool unknown";
    let spans = it.collector.trace(&answer.id, &[unknown, CRITIC]).await;
    let refusals: Vec<_> =
        spans.iter().filter_map(|it| it.attributes.get("plumbline.refusal")).collect();
    assert!(refusals.contains(&&"SQL_ERROR".to_owned()), "{refusals:?}");
    let requests = it.collector.requests.lock().unwrap().clone();
    let mut shown: Vec<_> =
        requests.iter().map(|it| String::from_utf8_lossy(&it.1).into_owned()).collect();
    for address in it.stack.metrics_addresses().values() {
        shown.push(get(address, "/metrics").await.unwrap().1);
    }
    for text in shown {
        // "scripted" is what a failing model says.
        for secret in ["marked", "Norway", "1204.5", "scripted"] {
            assert!(!text.contains(secret), "{secret} is in {text}");
        }
    }
}

#[tokio::test]
async fn a_failed_model_call_is_named_in_the_trace_and_the_logs_carry_its_id() {
    let it = watched().await;
    let answer = it.play("sales", "Fail with a trail", vec![Turn::Fail]).await;
    expect(&answer, Verdict::Failed);
    let spans = it.collector.trace(&answer.id, &[MODEL, CRITIC]).await;
    for (path, cause) in [
        (&[ROOT, ROUTER, SPECIALIST, MODEL][..], "400"),
        (&[ROOT, ROUTER, SPECIALIST], "MODEL_FAILED"),
    ] {
        assert!(at(&spans, path).has_failed);
        has(at(&spans, path), &[("error.type", cause)]);
    }
    assert!(!format!("{spans:?}").contains("scripted"));

    let log = std::fs::read_to_string(it.stack.folder.join(".plumbline/logs/critic.log")).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let line = lines.iter().find(|line| line["trace_id"] == answer.id).unwrap();
    assert_eq!(line["span_id"], at(&spans, &[ROOT, ROUTER, SPECIALIST, CRITIC]).id);
    assert_eq!([&line["service"], &line["code"]], ["critic", "MODEL_FAILED"]);
}
