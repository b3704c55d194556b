//! The webhooks that the operator lists. A saver gives a name, and never an address.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use plumbline_proto::{Caller, Code, Error, SavedPost};
use plumbline_runtime::{Secret, retry};
use reqwest::{StatusCode, Url, redirect};
use serde::Deserialize;

use crate::error::ApiError;

const VARIABLE: &str = "PLUMBLINE_WEBHOOKS";
const PATIENCE: Duration = Duration::from_secs(10);
const RETRIES: usize = 3;

pub struct Webhooks {
    http: reqwest::Client,
    listed: BTreeMap<String, Webhook>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Webhook {
    name: String,
    /// Often a secret, so no message quotes it.
    url: String,
    /// Sent as a bearer token.
    token: Option<String>,
    /// Who may post to it. With none, everyone.
    #[serde(default)]
    groups: Vec<String>,
}

impl Webhooks {
    pub fn from_settings(settings: &crate::Settings) -> Result<Self> {
        let yaml = Secret::read(&settings.webhooks)?;
        Self::new(yaml.as_deref().unwrap_or("[]"))
            .with_context(|| format!("{VARIABLE} can't be used"))
    }

    fn new(yaml: &str) -> Result<Self> {
        let webhooks: Vec<Webhook> = serde_saphyr::from_str(yaml).map_err(|error| {
            let line = error.location().map_or(1, |place| place.line());
            anyhow!("line {line} is wrong. Give a list of {{name, url, token, groups}}")
        })?;
        let mut listed = BTreeMap::new();
        for webhook in webhooks {
            let name = webhook.name.clone();
            ensure!(super::is_name(&name), "a name is letters, digits, hyphens and underscores");
            let is_web =
                Url::parse(&webhook.url).is_ok_and(|it| matches!(it.scheme(), "http" | "https"));
            ensure!(is_web, "the url of {name} must be an http or https address");
            ensure!(listed.insert(name.clone(), webhook).is_none(), "{name} is listed twice");
        }
        let http = plumbline_runtime::http_client().redirect(redirect::Policy::none());
        Ok(Self { http: http.timeout(PATIENCE).build()?, listed })
    }

    pub fn check(&self, saver: &Caller, name: &str) -> Result<(), ApiError> {
        let open = self.listed.values().filter(|webhook| saver.may_ask(&webhook.groups));
        let open: Vec<&str> = open.map(|webhook| webhook.name.as_str()).collect();
        if open.contains(&name) {
            return Ok(());
        }
        let yours = if open.is_empty() { "none".to_owned() } else { open.join(", ") };
        let message = format!(
            "Give the name of a webhook that the operator lists in {VARIABLE}. Yours are: {yours}."
        );
        Err(ApiError::new(Code::WebhookNotListed, message))
    }

    /// Tries again only after no connection, a 429 or a 5xx: a request that timed out may have arrived.
    pub async fn post(&self, name: &str, run: &str, post: &SavedPost) -> Result<(), Error> {
        let failed =
            |why: String| Error::new(Code::PostFailed, format!("The webhook {name} {why}."));
        let webhook = self.listed.get(name).ok_or_else(|| failed("is no longer listed".into()))?;
        let mut delays = retry::delays(Duration::from_millis(500), PATIENCE).take(RETRIES);
        loop {
            let mut request =
                self.http.post(&webhook.url).header("Idempotency-Key", run).json(post);
            if let Some(token) = &webhook.token {
                request = request.bearer_auth(token);
            }
            let (why, may_pass) = match request.send().await.map(|response| response.status()) {
                Ok(status) if status.is_success() => return Ok(()),
                Ok(status) => (
                    format!("answered {status}"),
                    status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS,
                ),
                Err(error) if error.is_connect() => ("can't be reached".to_owned(), true),
                Err(_) => ("did not answer".to_owned(), false),
            };
            match delays.next().filter(|_| may_pass) {
                Some(delay) => tokio::time::sleep(delay).await,
                None => return Err(failed(why)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_list_stops_the_start_and_is_not_quoted() {
        for yaml in [
            "[{name: a, url: 'file:///hush'}]",
            "[{name: a, url: 'http://127.0.0.1/hush', extra: 1}]",
            "[{name: 'http://127.0.0.1/hush', url: 'http://127.0.0.1/'}]",
            "[{name: a, url: 'http://127.0.0.1/hush'}, {name: a, url: 'http://127.0.0.1/'}]",
        ] {
            let error = format!("{:#}", Webhooks::new(yaml).err().expect(yaml));
            assert!(!error.contains("hush"), "{error}");
        }
    }
}
