//! Who a caller is, what each route lets them do, their limits and their history.

mod groups;
mod history;
mod limits;
mod oidc;
mod provider;
mod routes;
mod stalls;

use reqwest::{Method, Response};
use serde_json::Value;

use crate::harness::Stack;

/// The shop's domains have no model, so that no test here needs a script.
const NO_MODEL: [(&str, &str); 4] = [
    ("LLM_MODEL_ROUTER", "off"),
    ("LLM_MODEL_SPECIALIST", "off"),
    ("LLM_MODEL_CRITIC", "off"),
    ("LLM_MODEL_SURGEON", "off"),
];

/// Sends `METHOD /path` and follows no redirect.
async fn send(stack: &Stack, route: &str, headers: &[(&str, &str)], body: &Value) -> Response {
    let (method, path) = route.split_once(' ').unwrap();
    let method: Method = method.parse().unwrap();
    let mut request = browser().request(method.clone(), format!("{}{path}", stack.url));
    if method != Method::GET {
        request = request.json(body);
    }
    let headers = headers.iter().chain(&[("accept", "application/json")]);
    headers
        .fold(request, |request, (name, value)| request.header(*name, *value))
        .send()
        .await
        .unwrap()
}

async fn send_as(stack: &Stack, key: &str, route: &str, body: &Value) -> Response {
    send(stack, route, &[("authorization", &format!("Bearer {key}"))], body).await
}

fn browser() -> reqwest::Client {
    plumbline_runtime::http_client().redirect(reqwest::redirect::Policy::none()).build().unwrap()
}

async fn json_of(response: Response) -> Value {
    let (status, body) = (response.status(), response.text().await.unwrap());
    assert!(status.is_success(), "{status}: {body}");
    serde_json::from_str(&body).unwrap()
}
