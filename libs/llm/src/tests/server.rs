//! A scripted HTTP server that controls every byte of its responses.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

/// A response. The last of a script is repeated.
#[derive(Clone)]
pub enum Step {
    Send(String),
    /// Sends this, then keeps the connection open.
    Hang(String),
    /// Computes the response from the request.
    Serve(Arc<dyn Fn(&Seen) -> String + Send + Sync>),
}

#[derive(Clone)]
pub struct Seen {
    pub head: String,
    pub body: Value,
}

impl Seen {
    pub fn path(&self) -> &str {
        self.head.split(' ').nth(1).unwrap()
    }
}

#[derive(Default)]
pub struct Server {
    pub base: String,
    pub hanging: Notify,
    pub hung_up: Notify,
    seen: Mutex<Vec<Seen>>,
}

impl Server {
    pub async fn start(script: Vec<Step>) -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base = format!("http://{}/v1", listener.local_addr().unwrap());
        let server = Arc::new(Self { base, ..Self::default() });
        let serving = server.clone();
        tokio::spawn(async move {
            for turn in 0.. {
                let (socket, _) = listener.accept().await.unwrap();
                tokio::spawn(
                    serving.clone().answer(socket, script[turn.min(script.len() - 1)].clone()),
                );
            }
        });
        server
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    async fn answer(self: Arc<Self>, socket: TcpStream, step: Step) {
        let (mut socket, mut head) = (BufReader::new(socket), String::new());
        while socket.read_line(&mut head).await.unwrap() > 2 {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        socket.read_exact(&mut body).await.unwrap();
        let seen = Seen { head, body: serde_json::from_slice(&body).unwrap() };
        let bytes = match &step {
            Step::Send(bytes) | Step::Hang(bytes) => bytes.clone(),
            Step::Serve(respond) => respond(&seen),
        };
        self.seen.lock().unwrap().push(seen);
        let sent = socket.write_all(bytes.as_bytes()).await;
        if sent.is_ok() && matches!(step, Step::Hang(_)) {
            self.hanging.notify_one();
            drop(socket.read_to_end(&mut body).await);
            self.hung_up.notify_one();
        }
    }
}

pub fn http(status: u16, headers: &str, body: impl std::fmt::Display) -> String {
    format!("HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}\r\n{body}")
}

pub fn events(chunks: &[Value]) -> String {
    chunks.iter().map(|chunk| format!("data: {chunk}\n\n")).collect()
}

pub fn delta(delta: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]})
}

pub fn finish(reason: &str) -> Value {
    json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
}

pub fn stream(chunks: &[Value]) -> Step {
    Step::Send(http(
        200,
        "content-type: text/event-stream\r\n",
        events(chunks) + "data: [DONE]\n\n",
    ))
}

pub fn say(text: &str) -> Step {
    stream(&[delta(json!({"content": text})), finish("stop")])
}

pub fn fail(status: u16, error: Value) -> Step {
    Step::Send(http(status, "retry-after-ms: 0\r\n", json!({"error": error})))
}
