//! Finds who sent each request, once, before any route of HTTP or gRPC sees it.

use std::sync::Arc;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{Extensions, HeaderMap, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use plumbline_bus::{Key, Kind, RecordKind, Step, question_id};
use plumbline_proto::{Caller, Code};

use crate::accept::new_id;
use crate::error::ApiError;
use crate::observe::GRPC;
use crate::oidc::{Person, SignIn, SignedIn};
use crate::{Gateway, sites};

pub const SESSION_COOKIE: &str = "plumbline_session";
/// Browsers drop a cookie of over 4096 bytes, and some proxies refuse a response's head of that size.
const MOST_COOKIE_BYTES: usize = 2500;

/// Who is calling, or why that is not known. Only a route that needs a caller refuses.
#[derive(Clone)]
pub struct Visitor(pub Result<Person, ApiError>);

impl Visitor {
    pub fn caller(extensions: &Extensions) -> Result<Caller, ApiError> {
        let visitor = extensions.get::<Self>().cloned().ok_or_else(unknown)?;
        Ok(visitor.0?.caller)
    }
}

pub async fn identify(
    State(gateway): State<Arc<Gateway>>,
    request: Request,
    next: Next,
) -> Response {
    let (mut parts, body) = request.into_parts();
    if let Err(refusal) = gateway.check_site(&parts) {
        return refusal.into_response();
    }
    let visitor = Visitor(gateway.person(&parts.headers).await);
    match &visitor.0 {
        Ok(_) => plumbline_runtime::listener::trust(&parts.extensions),
        // tonic would read the whole message before the service could refuse it.
        Err(refusal) if parts.uri.path().starts_with(GRPC) => {
            return tonic::Status::from(refusal.clone()).into_http();
        }
        Err(_) => {}
    }
    parts.extensions.insert(visitor);
    let is_api = ["/api/", "/auth/"].iter().any(|prefix| parts.uri.path().starts_with(prefix));
    let mut response = next.run(Request::from_parts(parts, body)).await;
    if is_api {
        // A proxy's cache would not know that a reply depends on the cookie.
        let never = header::HeaderValue::from_static("no-store");
        response.headers_mut().entry(header::CACHE_CONTROL).or_insert(never);
    }
    response
}

impl Gateway {
    fn check_site(&self, Parts { method, headers, .. }: &Parts) -> Result<(), ApiError> {
        let (config, public_url) = (&self.config, self.config.public_url.as_ref());
        let has_session = self.cookie(headers, SESSION_COOKIE).is_some();
        let message = if config.is_open()
            && config.listen.ip().is_loopback()
            && sites::is_rebound(headers, public_url)
        {
            "A gateway with no authentication answers only its own address, or PLUMBLINE_PUBLIC_URL."
        } else if (config.is_open() || has_session)
            && sites::is_foreign(method, headers, public_url)
        {
            "Another site's page may not call this gateway."
        } else if has_session && sites::is_plain_text(headers) {
            "With a session's cookie, send the body as application/json."
        } else {
            return Ok(());
        };
        Err(ApiError::new(Code::Forbidden, message))
    }

    async fn person(&self, headers: &HeaderMap) -> Result<Person, ApiError> {
        let header = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        if let Some(channel) = self.config.slack.caller(header) {
            return channel.map(Person::from);
        }
        let Some(oidc) = &self.config.oidc else {
            return self.config.auth.caller(header).map(Person::from);
        };
        if let Some(token) = crate::auth::bearer(header) {
            return match self.config.auth.find(token) {
                Some(caller) => Ok(caller.clone().into()),
                None => oidc.bearer(token.trim()).await,
            };
        }
        match self.session(headers) {
            Some(it) if self.bus.read(&sign_out_key(&it)).await?.is_none() => {
                self.with_groups(it).await
            }
            _ => Err(unknown()),
        }
    }

    async fn with_groups(&self, session: SignedIn) -> Result<Person, ApiError> {
        let mut person = session.person;
        if session.has_stored_groups {
            let id = membership_id(&person.caller);
            person.caller =
                self.bus.record(RecordKind::MEMBERSHIPS, &id).await?.ok_or_else(unknown)?;
        }
        Ok(person)
    }

    /// The new session's cookie. Groups that don't fit in it are stored, in one record for each user.
    pub async fn start_session(&self, sign_in: &SignIn, person: Person) -> Result<String> {
        let mut session = SignedIn { id: new_id(), person, has_stored_groups: false };
        let cookie = sign_in.cookie_of(&session)?;
        if cookie.len() <= MOST_COOKIE_BYTES {
            return Ok(cookie);
        }
        let caller = &session.person.caller;
        let change =
            |stored: Option<Caller>| (stored.as_ref() != Some(caller)).then(|| caller.clone());
        self.bus.change_record(RecordKind::MEMBERSHIPS, &membership_id(caller), change).await?;
        session.person.caller.groups.clear();
        sign_in.cookie_of(&SignedIn { has_stored_groups: true, ..session })
    }

    fn session(&self, headers: &HeaderMap) -> Option<SignedIn> {
        self.config.sign_in()?.1.session(self.cookie(headers, SESSION_COOKIE)?)
    }

    /// Ends the session on every replica, so that a copy of its cookie is worth nothing.
    pub async fn sign_out(&self, headers: &HeaderMap) -> Result<()> {
        let Some(session) = self.session(headers) else { return Ok(()) };
        self.bus.replace(&sign_out_key(&session), &()).await
    }

    /// Over TLS a cookie gets the prefix that keeps a sibling host from setting it.
    pub fn cookie_name(&self, name: &str) -> String {
        if self.config.has_tls() { format!("__Host-{name}") } else { name.to_owned() }
    }

    pub fn cookie<'a>(&self, headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
        let prefix = format!("{}=", self.cookie_name(name));
        let lines = headers.get_all(header::COOKIE).into_iter();
        // Another program on this host may have set a cookie that isn't ASCII.
        let lines = lines.filter_map(|line| str::from_utf8(line.as_bytes()).ok());
        lines.flat_map(|line| line.split(';')).find_map(|pair| pair.trim().strip_prefix(&prefix))
    }
}

fn sign_out_key(session: &SignedIn) -> Key {
    Key::new(&session.id, Kind::Ended, Key::GATEWAY, Step::first_attempt())
}

fn membership_id(caller: &Caller) -> String {
    question_id(&["membership", &caller.user])
}

fn unknown() -> ApiError {
    let message = "Sign in, or send a key or token as `Authorization: Bearer TOKEN`.";
    ApiError::new(Code::Unauthenticated, message)
}
