//! A scripted model behind the streamed OpenAI chat protocol. Each role asks for a model of its name.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

#[derive(Clone)]
pub enum Turn {
    Say(String),
    Call(Vec<(&'static str, Value)>),
    Fail,
    Hang,
}

pub fn say(text: &str) -> Turn {
    Turn::Say(text.to_owned())
}

pub fn call(tool: &'static str, arguments: Value) -> Turn {
    Turn::Call(vec![(tool, arguments)])
}

pub fn query(sql: &str) -> Turn {
    call("query", json!({ "sql": sql }))
}

struct Script {
    role: String,
    question: String,
    /// The last is repeated for ever.
    turns: VecDeque<Turn>,
    requests: Vec<Value>,
}

#[derive(Clone)]
pub struct Model {
    pub base: String,
    scripts: Arc<Mutex<Vec<Script>>>,
}

impl Model {
    /// On a thread of its own, so that it outlives the test that started it.
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let model = Self {
            base: format!("http://{}/v1", listener.local_addr().unwrap()),
            scripts: Arc::default(),
        };
        let app = Router::new()
            .route("/v1/chat/completions", axum::routing::post(reply))
            .with_state(model.clone());
        let serving =
            async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), app).await };
        std::thread::spawn(|| tokio::runtime::Runtime::new().unwrap().block_on(serving));
        model
    }

    pub fn variables(&self) -> Vec<(&str, &str)> {
        let roles = [
            ("LLM_MODEL_ROUTER", "router"),
            ("LLM_MODEL_SPECIALIST", "specialist"),
            ("LLM_MODEL_CRITIC", "critic"),
        ];
        [("LLM_API_BASE", self.base.as_str()), ("LLM_API_KEY", "model-secret")]
            .into_iter()
            .chain(roles)
            .collect()
    }

    /// What the role's model replies to this question. With no script, it has no objection.
    pub fn script(&self, role: &str, question: &str, turns: impl IntoIterator<Item = Turn>) {
        let (role, question, turns) =
            (role.to_owned(), question.to_owned(), turns.into_iter().collect());
        let is_taken = self
            .scripts
            .lock()
            .unwrap()
            .iter()
            .any(|it| it.role == role && it.question == question);
        assert!(!is_taken, "another test has scripted {question:?}");
        self.scripts.lock().unwrap().push(Script { role, question, turns, requests: Vec::new() });
    }

    pub fn requests(&self, role: &str, question: &str) -> Vec<Value> {
        let scripts = self.scripts.lock().unwrap();
        scripts
            .iter()
            .find(|it| it.role == role && it.question == question)
            .unwrap()
            .requests
            .clone()
    }

    /// All that the specialist's model was told in its request number `n`.
    pub fn told(&self, question: &str, n: usize) -> String {
        let request = &self.requests("specialist", question)[n];
        let messages =
            request["messages"].as_array().unwrap().iter().filter(|it| it["role"] != "assistant");
        messages.filter_map(|message| message["content"].as_str()).collect::<Vec<_>>().join("\n")
    }

    fn next(&self, request: &Value) -> (Turn, usize) {
        let asks = |question: &str| {
            let mut contents = request["messages"]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(|it| it["content"].as_str());
            contents.any(|text| {
                text.ends_with(&format!("Question: {question}"))
                    || text.contains(&format!("\"question\":\"{question}\""))
            })
        };
        let mut scripts = self.scripts.lock().unwrap();
        let Some(script) =
            scripts.iter_mut().find(|it| request["model"] == it.role && asks(&it.question))
        else {
            let is_doctor = request["tools"][0]["function"]["name"] == "echo";
            let echo = call("echo", json!({ "word": "ready" }));
            return (if is_doctor { echo } else { say(r#"{"objections": []}"#) }, 0);
        };
        script.requests.push(request.clone());
        let turn = if script.turns.len() > 1 {
            script.turns.pop_front()
        } else {
            script.turns.front().cloned()
        };
        (turn.unwrap(), script.requests.len())
    }
}

async fn reply(State(model): State<Model>, Json(request): Json<Value>) -> Response {
    let delta = match model.next(&request) {
        (Turn::Say(text), _) => json!({ "content": text }),
        (Turn::Call(calls), n) => {
            let call = |(index, (name, arguments)): (usize, &(&str, Value))| {
                let function = json!({ "name": name, "arguments": arguments.to_string() });
                json!({ "index": index, "id": format!("call-{n}-{index}"), "type": "function", "function": function })
            };
            json!({ "tool_calls": calls.iter().enumerate().map(call).collect::<Vec<_>>() })
        }
        (Turn::Fail, _) => {
            return (StatusCode::BAD_REQUEST, Json(json!({ "error": "scripted" }))).into_response();
        }
        (Turn::Hang, _) => std::future::pending().await,
    };
    let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10, "prompt_tokens_details": { "cached_tokens": 30 } });
    let chunk = json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }], "usage": usage });
    ([("content-type", "text/event-stream")], format!("data: {chunk}\n\ndata: [DONE]\n\n"))
        .into_response()
}
