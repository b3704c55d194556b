//! Clients that send or read too little, against a listener on loopback.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::http::Extensions;
use axum::routing::{get, post};
use futures::{FutureExt, stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::listener::{Limits, serve, trust};

const SHORT: Duration = Duration::from_millis(300);
const NEVER: Duration = Duration::from_secs(3600);
const PATIENCE: Duration = Duration::from_secs(60);
const WORK: &str = "GET /work HTTP/1.1\r\nconnection: close\r\n\r\n";

#[derive(Default)]
struct Signals {
    working: Notify,
    finish: CancellationToken,
    /// An endless response was dropped.
    dropped: CancellationToken,
    shutdown: CancellationToken,
}

async fn start(limits: Limits) -> (SocketAddr, Arc<Signals>) {
    let signals = Arc::new(Signals::default());
    let (for_work, for_endless) = (signals.clone(), signals.clone());
    let work = async move |extensions: Extensions| {
        trust(&extensions);
        for_work.working.notify_one();
        for_work.finish.cancelled().await;
        "done"
    };
    let endless = async move |extensions: Extensions| {
        trust(&extensions);
        let guard = for_endless.dropped.clone().drop_guard();
        Body::from_stream(stream::repeat_with(move || {
            let _held = &guard;
            Ok::<_, Infallible>(vec![b'x'; 1 << 20])
        }))
    };
    let app = Router::new()
        .route("/", get(async || "hello"))
        .route("/echo", post(async |body: Bytes| body))
        .route("/stranger", get(std::future::pending::<()>))
        .route("/work", get(work))
        .route("/endless", get(endless));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(serve(listener, app, limits, signals.shutdown.clone()));
    (address, signals)
}

async fn send(address: SocketAddr, text: &str) -> TcpStream {
    let mut socket = TcpStream::connect(address).await.unwrap();
    socket.write_all(text.as_bytes()).await.unwrap();
    socket
}

/// All that the server sends before it closes the connection.
async fn until_closed(mut socket: TcpStream) -> String {
    let mut received = Vec::new();
    timeout(PATIENCE, socket.read_to_end(&mut received)).await.expect("it stayed open").ok();
    String::from_utf8_lossy(&received).into_owned()
}

#[tokio::test]
async fn idle_and_half_sent_connections_are_closed_and_a_trusted_request_outlasts_them() {
    let (address, signals) = start(Limits { request: SHORT, idle: SHORT, connections: 100 }).await;
    let working = send(address, WORK).await;
    signals.working.notified().await;
    let mut sockets = Vec::new();
    for text in [
        "",
        "GET / HTTP/1.1\r\nhost: loc",
        "GET / HTTP/1.1\r\n\r\n",
        "GET / HTTP/1.1\r\n\r\nGET / HT",
        "POST /echo HTTP/1.1\r\ncontent-length: 10\r\n\r\nhalf",
        "GET /stranger HTTP/1.1\r\n\r\n",
        "PRI * HTTP/2.0\r\n",
        // HTTP/2's preface and an empty SETTINGS frame.
        "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0",
    ] {
        sockets.push(send(address, text).await);
    }
    for socket in sockets {
        until_closed(socket).await;
    }
    signals.finish.cancel();
    assert!(until_closed(working).await.ends_with("done"));
}

#[tokio::test]
async fn a_body_that_trickles_in_is_refused_and_a_large_one_comes_back_whole() {
    let (address, _) = start(Limits { request: SHORT, idle: NEVER, connections: 100 }).await;
    let head = "POST /echo HTTP/1.1\r\nconnection: close\r\ncontent-length: 300000\r\n\r\n";
    let mut slow = send(address, head).await;
    let trickle = async {
        let mut pace = tokio::time::interval(SHORT / 10);
        while slow.write_all(b"x").await.is_ok() {
            pace.tick().await;
        }
    };
    timeout(PATIENCE, trickle).await.expect("the server went on reading");

    let (address, _) = start(Limits::default()).await;
    let body = "0123456789".repeat(30_000);
    let reply = until_closed(send(address, &format!("{head}{body}")).await).await;
    assert!(reply.contains("content-length: 300000") && reply.ends_with(&body));
}

#[tokio::test]
async fn a_response_that_is_not_read_is_given_up() {
    let (address, signals) = start(Limits { request: NEVER, idle: SHORT, connections: 100 }).await;
    let _unread = send(address, "GET /endless HTTP/1.1\r\n\r\n").await;
    timeout(PATIENCE, signals.dropped.cancelled()).await.expect("the response was kept");
}

#[tokio::test]
async fn at_the_cap_the_longest_idle_connection_makes_room_and_one_in_use_never_does() {
    let (address, signals) = start(Limits { request: NEVER, idle: NEVER, connections: 3 }).await;
    let working = send(address, WORK).await;
    signals.working.notified().await;
    let (oldest, mut newer) = (send(address, "").await, send(address, "").await);
    let newcomer = send(address, "GET / HTTP/1.1\r\nconnection: close\r\n\r\n").await;
    assert!(until_closed(newcomer).await.ends_with("hello"));
    assert_eq!(until_closed(oldest).await, "");
    assert!(newer.read_u8().now_or_never().is_none());

    signals.shutdown.cancel();
    assert_eq!(until_closed(newer).await, "");
    signals.finish.cancel();
    assert!(until_closed(working).await.ends_with("done"));
}
