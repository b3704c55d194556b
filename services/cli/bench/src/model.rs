//! A scripted model behind the streamed OpenAI chat protocol. Each role asks for a model of its name.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::serve::ListenerExt;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpSocket;

/// Room for a crowd's connections, which all come at once.
const BACKLOG: u32 = 4096;

#[derive(Default)]
pub struct Model {
    /// The query to write and the answer to give, for each question.
    scripts: Mutex<HashMap<String, (String, &'static str)>>,
    pub delay_ms: AtomicU64,
    pub calls: AtomicUsize,
    waiting: AtomicUsize,
    pub most_waiting: AtomicUsize,
}

#[derive(Deserialize)]
struct Request {
    model: String,
    messages: Vec<Message>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    content: Option<String>,
}

impl Model {
    /// Returns it and its base URL.
    pub fn start() -> Result<(Arc<Self>, String)> {
        let (socket, model) = (TcpSocket::new_v4()?, Arc::new(Self::default()));
        socket.bind(([127, 0, 0, 1], 0).into())?;
        let base = format!("http://{}/v1", socket.local_addr()?);
        let listener = socket.listen(BACKLOG)?.tap_io(|socket| drop(socket.set_nodelay(true)));
        let app = Router::new().route("/v1/chat/completions", axum::routing::post(reply));
        tokio::spawn(axum::serve(listener, app.with_state(model.clone())).into_future());
        Ok((model, base))
    }

    pub fn script(&self, question: &str, sql: String, answer: &'static str) {
        self.scripts().insert(question.to_owned(), (sql, answer));
    }

    fn scripts(&self) -> MutexGuard<'_, HashMap<String, (String, &'static str)>> {
        self.scripts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn specialist(&self, messages: &[Message]) -> Option<Value> {
        let asked = messages.iter().find(|it| it.role == "user")?.content.as_ref()?;
        let (sql, answer) = self.scripts().get(asked.rsplit("Question: ").next()?)?.clone();
        if messages.iter().any(|it| it.role == "tool") {
            return Some(json!({ "content": answer }));
        }
        let function = json!({ "name": "query", "arguments": json!({ "sql": sql }).to_string() });
        let call = json!({ "index": 0, "id": "call", "type": "function", "function": function });
        Some(json!({ "tool_calls": [call] }))
    }
}

async fn reply(State(model): State<Arc<Model>>, Json(request): Json<Request>) -> impl IntoResponse {
    model.calls.fetch_add(1, Relaxed);
    if let delay @ 1.. = model.delay_ms.load(Relaxed) {
        model.most_waiting.fetch_max(model.waiting.fetch_add(1, Relaxed) + 1, Relaxed);
        tokio::time::sleep(Duration::from_millis(delay)).await;
        model.waiting.fetch_sub(1, Relaxed);
    }
    let delta = match request.model.as_str() {
        "router" => json!({ "content": "sales" }),
        "critic" => json!({ "content": r#"{"objections": []}"# }),
        _ => model.specialist(&request.messages).unwrap_or_default(),
    };
    let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10 });
    let chunk = json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }], "usage": usage });
    ([("content-type", "text/event-stream")], format!("data: {chunk}\n\ndata: [DONE]\n\n"))
}
