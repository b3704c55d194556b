//! Who the caller is, the models that they may choose, and signing in and out.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use plumbline_bus::Identity;
use plumbline_proto::{Code, ModelList, Session};
use plumbline_toolbox::tools::OPS;
use serde::Deserialize;

use super::extract::{Options, Who, text};
use super::{Reply, Shared};
use crate::Gateway;
use crate::error::ApiError;
use crate::oidc::{ATTEMPT_TIME, Oidc, SignIn};
use crate::visitor::{SESSION_COOKIE, Visitor};

const ATTEMPT_COOKIE: &str = "plumbline_sign_in";
/// Set from a sign-in until its sign-out. Only with it may the provider sign someone in unasked.
const RETURNING_COOKIE: &str = "plumbline_returning";
const RETURNING_TIME: Duration = Duration::from_secs(90 * 86_400);
const PAGE: &str = "/agents";
const MODELS_PATIENCE: Duration = Duration::from_secs(5);

pub fn routes() -> Router<Arc<Gateway>> {
    Router::new()
        .route("/api/v1/session", get(session))
        .route("/api/v1/models", get(models))
        .route("/auth/login", get(login))
        .route("/auth/callback", get(callback))
        .route("/auth/logout", post(logout))
}

async fn session(State(gateway): Shared, Extension(visitor): Extension<Visitor>) -> Reply<Session> {
    let sign_in_offered = gateway.config.sign_in().is_some();
    match visitor.0 {
        Ok(person) => Ok(Json(Session {
            user: person.caller.user,
            name: person.name,
            groups: person.caller.groups,
            role: person.caller.role,
            sign_in_needed: false,
            sign_in_offered,
            server_history: gateway.config.history.is_some(),
        })),
        Err(error) if error.is(Code::Unauthenticated) => {
            Ok(Json(Session { sign_in_needed: true, sign_in_offered, ..Default::default() }))
        }
        Err(error) => Err(error),
    }
}

/// The gateway holds no model's key, so it asks the specialist that every deployment has.
async fn models(State(gateway): Shared, _: Who) -> Reply<ModelList> {
    let specialist = Identity::Specialist(OPS.to_owned());
    let mut list: ModelList = gateway.bus.ask(&specialist, "models", &(), MODELS_PATIENCE).await?;
    list.models.retain(|model| plumbline_llm::is_listed(&model.id).unwrap_or_default());
    Ok(Json(list))
}

#[derive(Deserialize)]
struct LoginOptions {
    next: Option<String>,
}

async fn login(
    State(gateway): Shared,
    headers: HeaderMap,
    Options(options): Options<LoginOptions>,
) -> Result<Response, ApiError> {
    let (oidc, sign_in) = offered(&gateway)?;
    let next = options.next.as_deref().filter(|next| is_own_path(next)).unwrap_or(PAGE);
    let must_ask = gateway.cookie(&headers, RETURNING_COOKIE).is_none();
    Ok(match sign_in.begin(oidc, next, must_ask).await {
        Ok((provider, attempt)) => {
            redirect(&gateway, provider.as_str(), &[(ATTEMPT_COOKIE, &attempt, ATTEMPT_TIME)])
        }
        Err(error) => failure(&gateway, &headers, error),
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CallbackOptions {
    code: String,
    state: String,
    error: Option<String>,
}

async fn callback(
    State(gateway): Shared,
    headers: HeaderMap,
    Options(options): Options<CallbackOptions>,
) -> Result<Response, ApiError> {
    let (oidc, sign_in) = offered(&gateway)?;
    let signing_in = async {
        if let Some(error) = options.error {
            let message = format!("The provider did not sign you in: {error:.64}.");
            return Err(ApiError::new(Code::SignInFailed, message));
        }
        let attempt = gateway.cookie(&headers, ATTEMPT_COOKIE).unwrap_or_default();
        let (next, person) = sign_in.finish(oidc, attempt, &options.state, &options.code).await?;
        // A session whose cookie is about to be replaced could never be signed out.
        gateway.sign_out(&headers).await?;
        let session = gateway.start_session(sign_in, person).await?;
        let cookies = [
            (SESSION_COOKIE, &*session, sign_in.session_time),
            (RETURNING_COOKIE, "1", RETURNING_TIME),
            (ATTEMPT_COOKIE, "", Duration::ZERO),
        ];
        Ok(redirect(&gateway, &next, &cookies))
    };
    Ok(signing_in.await.unwrap_or_else(|error| failure(&gateway, &headers, error)))
}

/// A browser goes back to the page, which explains the code, and may then choose another account.
fn failure(gateway: &Gateway, headers: &HeaderMap, error: ApiError) -> Response {
    tracing::info!(code = error.error.code, reason = error.error.message, "a sign-in failed");
    if !text(headers, header::ACCEPT).is_some_and(|accepted| accepted.contains("text/html")) {
        return error.into_response();
    }
    error.note();
    let page = format!("{PAGE}?signInError={}", error.error.code);
    redirect(gateway, &page, &[(RETURNING_COOKIE, "", Duration::ZERO)])
}

async fn logout(State(gateway): Shared, headers: HeaderMap) -> Result<Response, ApiError> {
    gateway.sign_out(&headers).await?;
    let cookies = [SESSION_COOKIE, RETURNING_COOKIE, ATTEMPT_COOKIE];
    Ok(redirect(&gateway, PAGE, &cookies.map(|name| (name, "", Duration::ZERO))))
}

fn offered(gateway: &Gateway) -> Result<(&Oidc, &SignIn), ApiError> {
    let message = "Sign-in is not set up. The operator sets PLUMBLINE_OIDC_CLIENT_ID.";
    gateway.config.sign_in().ok_or_else(|| ApiError::not_found(message))
}

/// Browsers read `//host` and `/\host` as another site, and skip tabs and line ends in between.
fn is_own_path(path: &str) -> bool {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    is_plain && path.len() <= 1024 && path.starts_with('/') && !path.starts_with("//")
}

/// Each cookie is a name, a value and a life.
fn redirect(gateway: &Gateway, to: &str, cookies: &[(&str, &str, Duration)]) -> Response {
    let secure = if gateway.config.has_tls() { "; Secure" } else { "" };
    let cookies = cookies.iter().map(|(name, value, life)| {
        let (name, life) = (gateway.cookie_name(name), life.as_secs());
        let cookie =
            format!("{name}={value}; Max-Age={life}; Path=/; HttpOnly; SameSite=Lax{secure}");
        (header::SET_COOKIE, cookie)
    });
    (AppendHeaders(cookies), Redirect::to(to)).into_response()
}

#[cfg(test)]
mod tests {
    #[test]
    fn sign_in_returns_only_to_a_path_of_this_site() {
        assert!(super::is_own_path("/agents?host=1#/answers/a"));
        for next in ["", "https://b.example", "//b.example", "/\\b.example", "/\t/b.example", "/é"]
        {
            assert!(!super::is_own_path(next), "{next}");
        }
    }
}
