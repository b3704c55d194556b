//! Internal: the web page's files. They hold no data, so anyone may fetch them.

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};

/// Where the page is, on the gateway.
pub const PATH: &str = "/agents";

static FILES: Dir = include_dir!("$OUT_DIR/dist");

/// Only the gateway's own files and API: no inline script or style, no `eval`, and no other site.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let index = get(async |headers: HeaderMap| file("index.html", "no-cache", &headers));
    Router::new()
        .route("/", get(async || Redirect::temporary(PATH)))
        .route("/agents", index.clone())
        .route("/agents/", index.clone())
        .route("/agents/{*view}", index)
        .route("/agents/assets/{name}", get(asset))
}

/// An asset's name holds a hash of its content.
async fn asset(Path(name): Path<String>, headers: HeaderMap) -> Response {
    file(&format!("assets/{name}"), "public, max-age=31536000, immutable", &headers)
}

fn file(path: &str, caching: &'static str, request: &HeaderMap) -> Response {
    let content_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    let packed = FILES.get_file(format!("{path}.gz")).filter(|_| takes_gzip(request));
    let Some(file) = packed.or(FILES.get_file(path)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, caching),
        (header::VARY, "accept-encoding"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    let mut response = (headers, file.contents()).into_response();
    if packed.is_some() {
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    response
}

fn takes_gzip(request: &HeaderMap) -> bool {
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    accepted.is_some_and(|list| list.split(',').any(|coding| coding.trim() == "gzip"))
}
