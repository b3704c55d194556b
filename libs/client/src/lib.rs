//! Internal: the client of the gateway's HTTP routes, and what the programs that use it share.

mod asking;
pub mod bundle;
pub mod inspect;
pub mod output;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, anyhow};
pub use asking::Asking;
use plumbline_proto::{
    Answer, AskRequest, Bundle, Error, InspectRequest, Pointers, PublishRequest, QueryRequest,
    Receipt,
};
use plumbline_runtime::settings::Field;
use plumbline_runtime::{Secret, settings};
use reqwest::header::{ACCEPT, HeaderValue};
pub use reqwest::{Method, RequestBuilder, Response};
use reqwest::{StatusCode, Url, redirect};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

settings! {
    /// What the commands that call the gateway read.
    pub struct Settings {
        /// The gateway's address.
        url: String = "PLUMBLINE_URL" or "http://127.0.0.1:7480",
        /// The caller's key or token. If it is unset, `AGENT_API_TOKEN` is used.
        token: Option<Secret> = "PLUMBLINE_TOKEN",
    }
}

/// A gateway's address and a caller's token. Clones share their connections.
///
/// The gateway's own refusals are errors that downcast to [`plumbline_proto::Error`].
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    token: Option<String>,
}

#[derive(Deserialize)]
struct Refusal {
    error: Error,
}

impl Client {
    pub fn from_env() -> Result<Self> {
        Self::at(&Settings::from_env()?.url)
    }

    /// A client of the gateway at `url`, with the environment's token.
    pub fn at(url: &str) -> Result<Self> {
        let secret = match Settings::from_env()?.token {
            None => Field::read("AGENT_API_TOKEN", "", &|name| std::env::var(name).ok())?,
            own => own,
        };
        Self::new(url, Secret::read(&secret)?)
    }

    pub fn new(url: &str, token: Option<String>) -> Result<Self> {
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https") && url.password().or(url.query()).is_none()
        };
        let url = Url::parse(url).ok().filter(is_plain).context(
            "PLUMBLINE_URL must be a plain http or https address, such as http://127.0.0.1:7480",
        )?;
        let token = token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
        HeaderValue::from_str(token.as_deref().unwrap_or_default())
            .map_err(|_| anyhow!("the token holds a control character. Check PLUMBLINE_TOKEN"))?;
        let mut http = plumbline_runtime::http_client().redirect(redirect::Policy::none());
        if url.host_str().is_some_and(plumbline_runtime::is_loopback) {
            http = http.no_proxy();
        }
        Ok(Self { http: http.build()?, url: url.as_str().trim_end_matches('/').to_owned(), token })
    }

    /// A client of the same gateway, as another caller.
    pub fn with_token(&self, token: String) -> Self {
        Self { token: Some(token), ..self.clone() }
    }

    /// A request to a path such as `/api/v1/doctor`, with the token.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.url));
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    /// Sends a request. Any status but a success is an error.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        self.checked(self.deliver(request).await?).await
    }

    /// Sends a request, and returns the response whatever its status.
    pub async fn deliver(&self, request: RequestBuilder) -> Result<Response> {
        request.send().await.map_err(|error| self.unreachable(error))
    }

    /// The response if it is a success, and otherwise its refusal.
    pub async fn checked(&self, response: Response) -> Result<Response> {
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let Ok(Refusal { mut error }) = response.json().await else {
            return Err(self.not_a_gateway(&format!("HTTP {status}")));
        };
        if status == StatusCode::UNAUTHORIZED {
            error.message.push_str(" Set PLUMBLINE_TOKEN to a token that this gateway takes.");
        }
        Err(error.into())
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.json(self.request(Method::GET, path)).await
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T> {
        self.json(self.request(Method::POST, path).json(body)).await
    }

    /// Asks, and waits for the answer.
    pub async fn ask(&self, request: &AskRequest) -> Result<Answer> {
        self.post("/api/v1/agent", request).await
    }

    pub async fn query(&self, request: &QueryRequest) -> Result<Receipt> {
        self.post("/api/v1/query", request).await
    }

    pub async fn inspect(&self, request: &InspectRequest) -> Result<Receipt> {
        self.post("/api/v1/inspect", request).await
    }

    pub async fn publish(&self, request: &PublishRequest) -> Result<Pointers> {
        self.post("/api/v1/context", request).await
    }

    /// The stored bundle of a full commit id or, given an empty one, the published context.
    pub async fn context(&self, commit: &str) -> Result<Bundle> {
        self.get(&format!("/api/v1/context?commit={commit}")).await
    }

    async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let response = self.send(request.header(ACCEPT, "application/json")).await?;
        let body = response.bytes().await.map_err(|error| self.unreachable(error))?;
        serde_json::from_slice(&body)
            .map_err(|_| self.not_a_gateway("a body that is not the expected JSON"))
    }

    fn unreachable(&self, error: reqwest::Error) -> anyhow::Error {
        anyhow!(
            "can't reach Plumbline at {} ({}). Run `plumbline up`, or set PLUMBLINE_URL to its gateway.",
            self.url,
            anyhow::Error::new(error).root_cause()
        )
    }

    fn not_a_gateway(&self, reply: &str) -> anyhow::Error {
        anyhow!(
            "{} answered with {reply}. Check that PLUMBLINE_URL names Plumbline's gateway.",
            self.url
        )
    }
}
