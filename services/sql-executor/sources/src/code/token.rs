//! The token for private repositories: a secret that may rotate, or a GitHub App's hourly one.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use plumbline_runtime::Secret;
use reqwest::{Url, redirect};
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;

use super::remote::is_private;
use crate::{Config, GithubApp};

/// A token is renewed when it has less left than the longest fetch takes.
const MARGIN_SECONDS: i64 = 600;

pub struct Tokens {
    secret: Option<Secret>,
    app: Option<GithubApp>,
    http: reqwest::Client,
    /// The App's token, and the second at which it expires.
    issued: Mutex<Option<(String, i64)>>,
}

#[derive(Deserialize)]
struct Issued {
    token: String,
    expires_at: String,
}

impl Tokens {
    pub fn new(config: &Config) -> Result<Self> {
        ensure!(
            !config.token_host.contains(['/', '@']),
            "PLUMBLINE_CODE_TOKEN_HOST must be a host alone, such as github.com"
        );
        if let Some(app) = &config.github_app {
            ensure!(
                config.token.is_none(),
                "set PLUMBLINE_CODE_TOKEN or PLUMBLINE_GITHUB_APP_ID, not both"
            );
            let is_safe = Url::parse(&app.api).is_ok_and(|api| is_private(&api));
            ensure!(is_safe, "PLUMBLINE_GITHUB_API must be an https address");
            key(app)?;
        }
        let http = plumbline_runtime::http_client().redirect(redirect::Policy::none());
        Ok(Self {
            secret: config.token.clone(),
            app: config.github_app.clone(),
            http: http.timeout(Duration::from_secs(15)).build()?,
            issued: Mutex::default(),
        })
    }

    pub async fn current(&self) -> Result<Option<String>> {
        let Some(app) = &self.app else {
            let token = self.secret.as_ref().map(Secret::reveal).transpose();
            let token = token.map_err(|_| anyhow!("PLUMBLINE_CODE_TOKEN_FILE can't be read"))?;
            return Ok(token
                .map(|token| token.trim().to_owned())
                .filter(|token| !token.is_empty()));
        };
        let mut issued = self.issued.lock().await;
        let now = Timestamp::now().as_second();
        if issued.as_ref().is_none_or(|(_, expiry)| expiry - now < MARGIN_SECONDS) {
            *issued = Some(self.issue(app, now).await.context("the GitHub App got no token")?);
        }
        Ok(issued.as_ref().map(|(token, _)| token.clone()))
    }

    /// Drops the App's token after a failed fetch, in case it was revoked.
    pub async fn forget(&self) {
        self.issued.lock().await.take();
    }

    async fn issue(&self, app: &GithubApp, now: i64) -> Result<(String, i64)> {
        let api = app.api.trim_end_matches('/');
        let request = self
            .http
            .post(format!("{api}/app/installations/{}/access_tokens", app.installation_id));
        let request =
            request.bearer_auth(jwt(app, now)?).header("accept", "application/vnd.github+json");
        // The token can only read, whatever else the App may do.
        let response = request.json(&json!({"permissions": {"contents": "read"}})).send().await?;
        ensure!(
            response.status().is_success(),
            "HTTP {}; check the App's id, installation, key and right to read contents",
            response.status().as_u16()
        );
        // A parser's error could quote the token.
        let issued = response.json::<Issued>().await.ok().filter(|issued| !issued.token.is_empty());
        let issued = issued.context("the reply holds no token")?;
        Ok((issued.token, issued.expires_at.parse::<Timestamp>()?.as_second()))
    }
}

/// GitHub takes a JWT that lasts ten minutes at most. It starts early to allow for clock drift.
fn jwt(app: &GithubApp, now: i64) -> Result<String> {
    let claims = json!({"iss": app.app_id, "iat": now - 60, "exp": now + 540});
    let parts = [json!({"alg": "RS256", "typ": "JWT"}), claims];
    let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let key = key(app)?;
    let mut signature = vec![0; key.public().modulus_len()];
    let outcome =
        key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature);
    outcome.map_err(|_| anyhow!("its key can't sign"))?;
    Ok(format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature)))
}

fn key(app: &GithubApp) -> Result<RsaKeyPair> {
    let key = match PrivateKeyDer::from_pem_file(&app.key_file) {
        Ok(PrivateKeyDer::Pkcs1(key)) => RsaKeyPair::from_der(key.secret_pkcs1_der()).ok(),
        Ok(PrivateKeyDer::Pkcs8(key)) => RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()).ok(),
        _ => None,
    };
    key.context("PLUMBLINE_GITHUB_KEY_FILE must name a readable RSA private key in PEM")
}
