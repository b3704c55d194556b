//! A scripted model that keeps no state of a question, can be told to fail, and logs every request.
//! Each reply's count of completion tokens is its number in that log, which so reaches the ledger.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::questions::{Question, Way, day, other, table};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Stall,
    Cut,
    TooMany,
}

#[derive(Clone, Debug)]
pub struct Asked {
    /// The role, the question and the turn or draft: what is to be paid for once.
    pub step: String,
    pub trouble: Option<Trouble>,
}

#[derive(Default)]
pub struct Script {
    /// How long each reply takes.
    pub pause: Duration,
    pub trouble: Option<Trouble>,
    /// Request number `n` is at `n - 1`.
    pub log: Vec<Asked>,
}

#[derive(Clone)]
pub struct Model {
    pub base: String,
    script: Arc<Mutex<Script>>,
}

impl Model {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base = format!("http://{}/v1", listener.local_addr().unwrap());
        let model = Self { base, script: Arc::default() };
        let app = Router::new().route("/v1/chat/completions", axum::routing::post(reply));
        tokio::spawn(axum::serve(listener, app.with_state(model.clone())).into_future());
        model
    }

    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.script.lock().unwrap()
    }
}

/// The step that a request is for, and the reply's delta.
fn play(request: &Value) -> (String, Value) {
    let messages = request["messages"].as_array().unwrap();
    let of = |role: &'static str| messages.iter().filter(move |it| it["role"] == role);
    let told = of("user").next().unwrap()["content"].as_str().unwrap();
    let words = told.rsplit_once("Puzzle x").unwrap().1.split([' ', '"']);
    let [n, domain, way] = words.take(3).collect::<Vec<_>>()[..] else { panic!("{told}") };
    let (role, turn) = (request["model"].as_str().unwrap(), of("assistant").count());
    let is_revised = told.contains("On reflection");
    let say = |text: &str| json!({ "content": text });
    let call = |name: &str, arguments: Value| {
        let function = json!({ "name": name, "arguments": arguments.to_string() });
        json!({ "tool_calls": [{ "index": 0, "id": "call", "type": "function", "function": function }] })
    };
    let delta = match (role, turn) {
        ("router", _) => say(domain),
        ("critic", _) if way == "Revised" && !is_revised => say(r#"{"objections": ["Reflect."]}"#),
        ("critic", _) => say(r#"{"objections": []}"#),
        (_, 0) if way == "Consulted" => {
            let part = Question::to(other(domain), Way::Governed, n.parse().unwrap());
            call("consult", json!({ "domain": part.domain, "question": part.text() }))
        }
        (_, 0) => {
            let (table, day) = (table(domain), day(n.parse().unwrap()));
            let sql = format!("SELECT max(amount) AS result FROM {table} WHERE day = '{day}'");
            call("query", json!({ "sql": sql }))
        }
        _ => {
            // It knows only what its tool gave it.
            let shown = of("tool").next().unwrap()["content"].as_str().unwrap();
            let row = shown.lines().find_map(|it| serde_json::from_str::<[String; 1]>(it).ok());
            let lead = if turn > 1 { "On reflection, the" } else { "The" };
            say(&row.map_or("I could not tell.".into(), |[it]| format!("{lead} result is {it}.")))
        }
    };
    (format!("{role} {n} {domain} {way} {}", turn + usize::from(is_revised)), delta)
}

async fn reply(State(model): State<Model>, Json(request): Json<Value>) -> Response {
    let (step, delta) = play(&request);
    let (trouble, pause, number) = {
        let mut script = model.script();
        let trouble = script.trouble;
        script.log.push(Asked { step, trouble });
        (trouble, script.pause, script.log.len())
    };
    let event = |chunk: Value| Ok(format!("data: {chunk}\n\n"));
    let half = stream::iter([event(json!({ "choices": [{ "delta": { "content": "It is 4" } }] }))]);
    let body = match trouble {
        Some(Trouble::TooMany) => {
            return (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response();
        }
        Some(Trouble::Stall) => half.chain(stream::pending()).boxed(),
        // Half end as if all were well, and half break the connection.
        Some(Trouble::Cut) if number % 2 == 0 => half.boxed(),
        Some(Trouble::Cut) => {
            let cut = async move {
                tokio::time::sleep(pause).await;
                Err(std::io::Error::other("cut"))
            };
            half.chain(stream::once(cut)).boxed()
        }
        None => {
            tokio::time::sleep(pause).await;
            let usage = json!({ "prompt_tokens": 100, "completion_tokens": number });
            let choices = json!([{ "delta": delta, "finish_reason": "stop" }]);
            stream::iter([event(json!({ "choices": choices, "usage": usage }))]).boxed()
        }
    };
    ([("content-type", "text/event-stream")], Body::from_stream(body)).into_response()
}
