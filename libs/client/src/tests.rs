use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Json, Router};
use plumbline_proto::{AskRequest, Code, Error, QueryRequest};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::Client;

async fn listener() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    (listener, url)
}

async fn client_of(routes: Router) -> Client {
    let (listener, url) = listener().await;
    tokio::spawn(async { axum::serve(listener, routes).await });
    Client::new(&url, Some("key\n".to_owned())).unwrap()
}

#[tokio::test]
async fn a_question_carries_the_token_and_asks_for_json() {
    let echo = async |headers: HeaderMap| {
        let seen =
            ["authorization", "accept"].map(|name| headers[name].to_str().unwrap().to_owned());
        Json(json!({"text": seen.join("; ")}))
    };
    let client = client_of(Router::new().route("/api/v1/agent", post(echo))).await;
    let answer = client.ask(&AskRequest::default()).await.unwrap();
    assert_eq!(answer.text, "Bearer key; application/json");
}

#[tokio::test]
async fn a_refusal_keeps_its_code_and_message() {
    let body = json!({"error": {"code": "TABLE_NOT_ALLOWED", "message": "Not yours."}});
    let refuse = post(async || (StatusCode::FORBIDDEN, Json(body)));
    let client = client_of(Router::new().route("/api/v1/query", refuse)).await;
    let error = client.query(&QueryRequest::default()).await.unwrap_err();
    assert_eq!(error.downcast_ref(), Some(&Error::new(Code::TableNotAllowed, "Not yours.")));
}

#[tokio::test]
async fn another_kind_of_server_is_not_taken_for_a_gateway() {
    let client = client_of(Router::new().route("/page", get(async || "<html>"))).await;
    for path in ["/page", "/missing"] {
        let error = client.get::<Value>(path).await.unwrap_err().to_string();
        assert!(error.contains("Check that PLUMBLINE_URL"), "{error}");
    }
}

#[tokio::test]
async fn an_unreachable_gateway_says_how_to_start_one() {
    let (listener, url) = listener().await;
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let error = Client::new(&url, None).unwrap().get::<Value>("/").await.unwrap_err();
    assert!(error.to_string().contains("Run `plumbline up`, or set PLUMBLINE_URL"), "{error}");
}

#[test]
fn a_bad_address_is_refused_without_being_repeated() {
    for url in ["localhost:7480", "", "ftp://127.0.0.1", "http://me:secret@127.0.0.1"] {
        let error = Client::new(url, None).err().unwrap().to_string();
        assert!(error.starts_with("PLUMBLINE_URL must be") && !error.contains("secret"), "{error}");
    }
}
