//! A private remote: `git http-backend` behind a token check, and a scripted GitHub token endpoint.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{any, post};
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use plumbline_runtime::Secret;
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use super::{Yard, code_at, serve};
use crate::{Config, GithubApp, Sources};

#[derive(Default)]
struct Host {
    root: PathBuf,
    token: String,
    /// Each request's `Authorization`, or an empty string.
    seen: Vec<String>,
    public_key: Vec<u8>,
    lifetime: i64,
    issued: usize,
}

type Shared = Arc<Mutex<Host>>;

fn basic(token: &str) -> String {
    BASE64_STANDARD.encode(format!("x-access-token:{token}"))
}

fn header(headers: &HeaderMap, name: &str) -> String {
    headers.get(name).map_or("", |value| value.to_str().unwrap()).to_owned()
}

async fn backend(
    State(host): State<Shared>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let given = header(&headers, "authorization");
    let (root, token) = {
        let mut host = host.lock().unwrap();
        host.seen.push(given.clone());
        (host.root.clone(), host.token.clone())
    };
    if given != format!("Basic {}", basic(&token)) {
        return (StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic")]).into_response();
    }
    if uri.path().starts_with("/echo") {
        return (StatusCode::FORBIDDEN, format!("not for {token} or {given}")).into_response();
    }
    let mut git = tokio::process::Command::new("git");
    git.arg("http-backend").env("GIT_PROJECT_ROOT", root).env("GIT_HTTP_EXPORT_ALL", "1");
    git.env("REQUEST_METHOD", method.as_str())
        .env("CONTENT_TYPE", header(&headers, "content-type"));
    git.env("PATH_INFO", uri.path()).env("QUERY_STRING", uri.query().unwrap_or_default());
    git.env("GIT_PROTOCOL", header(&headers, "git-protocol"));
    let mut child = git.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&body).await.unwrap();
    let output = child.wait_with_output().await.unwrap().stdout;
    let (head, body) =
        output.split_at(output.windows(4).position(|gap| gap == b"\r\n\r\n").unwrap() + 4);
    let kind =
        str::from_utf8(head).unwrap().lines().find_map(|line| line.strip_prefix("Content-Type: "));
    ([("content-type", kind.unwrap().to_owned())], body.to_vec()).into_response()
}

async fn issue(
    State(host): State<Shared>,
    headers: HeaderMap,
    Json(asked): Json<Value>,
) -> Response {
    let (mut host, jwt) =
        (host.lock().unwrap(), header(&headers, "authorization").replace("Bearer ", ""));
    let decode = |part: &str| BASE64_URL_SAFE_NO_PAD.decode(part).unwrap();
    let (signed, signature) = jwt.rsplit_once('.').unwrap();
    let key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, &host.public_key);
    if key.verify(signed.as_bytes(), &decode(signature)).is_err() {
        return StatusCode::UNAUTHORIZED.into_response();
    }
    let parts: Vec<Value> =
        signed.split('.').map(|part| serde_json::from_slice(&decode(part)).unwrap()).collect();
    let now = Timestamp::now().as_second();
    assert_eq!((&parts[0]["alg"], &parts[1]["iss"]), (&json!("RS256"), &json!("7")));
    assert!(
        parts[1]["iat"].as_i64().unwrap() <= now
            && (now..=now + 600).contains(&parts[1]["exp"].as_i64().unwrap())
    );
    assert_eq!(asked, json!({"permissions": {"contents": "read"}}));
    host.issued += 1;
    host.token = format!("issued-{}", host.issued);
    let expires_at = Timestamp::from_second(now + host.lifetime).unwrap().to_string();
    (StatusCode::CREATED, Json(json!({"token": host.token, "expires_at": expires_at})))
        .into_response()
}

async fn host(yard: &Yard, token: &str) -> (Shared, String) {
    yard.commit(&[("a", "one")]);
    let host = Arc::new(Mutex::new(Host {
        root: yard.path("root"),
        token: token.into(),
        ..Host::default()
    }));
    let routes =
        Router::new().route("/app/installations/9/access_tokens", post(issue)).fallback(backend);
    let address = serve(routes.with_state(host.clone())).await;
    (host, address)
}

fn with_token(yard: &Yard, token: Secret, host: &str) -> Sources {
    Sources::new(Config { token: Some(token), token_host: host.into(), ..yard.config() }).unwrap()
}

fn holds(path: &Path, text: &str) -> bool {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().any(|entry| holds(&entry.path(), text)),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).contains(text),
    }
}

#[tokio::test]
async fn a_rotated_token_file_is_read_again_and_the_token_is_never_kept_or_shown() {
    let yard = Yard::new();
    let (host, address) = host(&yard, "old-secret").await;
    fs::write(yard.path("token"), "old-secret\n").unwrap();
    let sources = with_token(&yard, Secret::File(yard.path("token")), &address);
    let context = code_at(&format!("http://{address}/jobs"));
    let text = async || {
        sources.read_code(&context, "jobs", "a", 1, 0).await.unwrap().passages.remove(0).text
    };
    assert_eq!(text().await, "one");

    yard.commit(&[("a", "two")]);
    host.lock().unwrap().token = "new-secret".into();
    assert!(
        sources.status(&context).await[0]
            .detail
            .starts_with("the host refused the token; serving commit")
    );
    assert_eq!(text().await, "one");
    fs::write(yard.path("token"), "new-secret\n").unwrap();
    sources.refresh(&context).await;
    assert_eq!(text().await, "two");

    let echoed = sources.status(&code_at(&format!("http://{address}/echo"))).await.remove(0).detail;
    assert!(echoed.contains("not for [token] or Basic [token]"), "{echoed}");
    for secret in ["-secret", &basic("old-secret"), &basic("new-secret")] {
        assert!(!holds(&yard.path("clones"), secret));
    }
}

#[tokio::test]
async fn a_token_goes_to_no_other_host_even_by_redirect() {
    let yard = Yard::new();
    let (other, address) = host(&yard, "secret").await;
    let target = format!("http://{address}/jobs/info/refs?service=git-upload-pack");
    let named =
        serve(Router::new().fallback(any(async move || Redirect::temporary(&target)))).await;
    let sources = with_token(&yard, Secret::Value("secret".into()), &named);
    assert!(!sources.status(&code_at(&format!("http://{named}/jobs"))).await[0].reachable);
    assert!(other.lock().unwrap().seen.is_empty());

    let error =
        sources.search_code(&code_at(&format!("http://{address}/jobs")), "one", None, None).await;
    assert!(error.unwrap_err().message.contains("PLUMBLINE_CODE_TOKEN_HOST"));
    assert_eq!(other.lock().unwrap().seen, [""]);
}

fn openssl(yard: &Yard, arguments: &str) -> Vec<u8> {
    let output = Command::new("openssl")
        .current_dir(yard.path(""))
        .args(arguments.split(' '))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

#[tokio::test]
async fn an_apps_token_is_reused_then_renewed_before_it_expires() {
    let yard = Yard::new();
    let (host, address) = host(&yard, "none yet").await;
    openssl(&yard, "genrsa -out pkcs8.pem 2048");
    openssl(&yard, "rsa -in pkcs8.pem -traditional -out pkcs1.pem");
    host.lock().unwrap().public_key =
        openssl(&yard, "rsa -in pkcs8.pem -RSAPublicKey_out -outform DER");
    let start = |key: &str| {
        let api = format!("http://{address}/");
        let app =
            GithubApp { app_id: "7".into(), installation_id: 9, key_file: yard.path(key), api };
        Sources::new(Config { github_app: Some(app), token_host: address.clone(), ..yard.config() })
    };
    let context = code_at(&format!("http://{address}/jobs"));
    for (key, lifetime, issued) in [("pkcs8.pem", 3600, 1), ("pkcs1.pem", 300, 3)] {
        host.lock().unwrap().lifetime = lifetime;
        let sources = start(key).unwrap();
        for _ in 0..2 {
            let status = sources.status(&context).await.remove(0);
            assert!(status.reachable, "{status:?}");
        }
        assert_eq!(host.lock().unwrap().issued, issued);
    }

    host.lock().unwrap().lifetime = 3600;
    let sources = start("pkcs1.pem").unwrap();
    sources.refresh(&context).await;
    host.lock().unwrap().token = "revoked".into();
    assert!(!sources.status(&context).await[0].reachable);
    assert!(sources.status(&context).await[0].reachable);

    host.lock().unwrap().public_key.clear();
    assert!(
        start("pkcs1.pem").unwrap().status(&context).await[0]
            .detail
            .contains("got no token: HTTP 401")
    );
    assert!(start("missing.pem").err().unwrap().to_string().contains("PLUMBLINE_GITHUB_KEY_FILE"));
}
