//! The authorization code flow, with PKCE. All that it must remember is in sealed cookies.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use openidconnect::core::{CoreAuthPrompt, CoreAuthenticationFlow, CoreClient};
use openidconnect::{
    AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointNotSet, EndpointSet, Nonce,
    OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RequestTokenError,
    Scope, TokenResponse,
};
use plumbline_proto::Code;
use plumbline_runtime::Secret;
use reqwest::Url;
use serde::{Deserialize, Serialize};

use super::admission::Admission;
use super::provider::{is_google, unavailable};
use super::seal::Seal;
use super::token::{self, Expected};
use super::{Oidc, Person};
use crate::error::ApiError;
use crate::settings::OidcSettings;

/// How long a person has at the provider.
pub const ATTEMPT_TIME: Duration = Duration::from_secs(10 * 60);

/// A client that knows the authorization and token endpoints.
type Client = CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;

pub struct SignIn {
    pub(super) client_id: String,
    client_secret: Option<Secret>,
    scopes: String,
    callback: Url,
    pub session_time: Duration,
    attempts: Seal,
    sessions: Seal,
}

/// A sign-in that has begun.
#[derive(Serialize, Deserialize)]
struct Attempt {
    state: String,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
    /// The path to return to.
    next: String,
}

#[derive(Serialize, Deserialize)]
pub struct SignedIn {
    pub id: String,
    pub person: Person,
    /// The groups are too many for a cookie, and are in the user's record instead.
    #[serde(default)]
    pub has_stored_groups: bool,
}

impl SignIn {
    pub(super) fn new(
        settings: &OidcSettings,
        public_url: Option<&Url>,
        admission: &Admission,
    ) -> Result<Option<Self>> {
        let Some(client_id) = settings.client_id.clone() else { return Ok(None) };
        let public_url = public_url.context(
            "PLUMBLINE_OIDC_CLIENT_ID needs PLUMBLINE_PUBLIC_URL, the address that browsers use",
        )?;
        let secret = Secret::read(&settings.session_secret)?;
        let secret = secret.filter(|secret| secret.len() >= 32).context(
            "PLUMBLINE_OIDC_CLIENT_ID needs PLUMBLINE_SESSION_SECRET. Give 32 random characters \
             or more, the same on every replica",
        )?;
        let session_time = settings.session_time;
        ensure!(
            session_time.as_secs() <= 30 * 86_400,
            "PLUMBLINE_SESSION_SECONDS is over 30 days. Give 2592000 or less."
        );
        Ok(Some(Self {
            client_id,
            client_secret: settings.client_secret.clone(),
            scopes: settings.scopes.clone(),
            callback: public_url.join("/auth/callback")?,
            session_time,
            attempts: Seal::new(&secret, "attempt"),
            // A change to the admission rules ends every session that began under the old ones.
            sessions: Seal::new(&secret, &format!("session{}", admission.fingerprint())),
        }))
    }

    pub fn session(&self, cookie: &str) -> Option<SignedIn> {
        self.sessions.open(cookie)
    }

    pub fn cookie_of(&self, session: &SignedIn) -> Result<String> {
        self.sessions.close(session, self.session_time)
    }

    /// The provider's address to send the browser to, and the attempt's cookie. With `must_ask`,
    /// the provider asks who is there even if it has a session of its own.
    pub async fn begin(
        &self,
        oidc: &Oidc,
        next: &str,
        must_ask: bool,
    ) -> Result<(Url, String), ApiError> {
        let client = self.client(oidc).await?;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        // The library adds `openid`.
        let scopes = self.scopes.split_whitespace().filter(|scope| *scope != "openid");
        let flow = CoreAuthenticationFlow::AuthorizationCode;
        let mut request = client
            .authorize_url(flow, CsrfToken::new_random, Nonce::new_random)
            .add_scopes(scopes.map(|scope| Scope::new(scope.to_owned())))
            .set_pkce_challenge(challenge);
        if must_ask {
            // Google has no `prompt=login`.
            request = request.add_prompt(match is_google(&oidc.provider.issuer) {
                true => CoreAuthPrompt::SelectAccount,
                false => CoreAuthPrompt::Login,
            });
        }
        let (url, state, nonce) = request.url();
        let attempt =
            Attempt { state: state.into_secret(), nonce, verifier, next: next.to_owned() };
        Ok((url, self.attempts.close(&attempt, ATTEMPT_TIME)?))
    }

    /// The path to return to, and who has signed in.
    pub async fn finish(
        &self,
        oidc: &Oidc,
        attempt: &str,
        state: &str,
        code: &str,
    ) -> Result<(String, Person), ApiError> {
        let attempt = self.attempts.open::<Attempt>(attempt).filter(|it| it.state == state);
        let attempt = attempt.ok_or_else(|| failed("It began elsewhere, or too long ago."))?;
        let client = self.client(oidc).await?;
        let request = client.exchange_code(AuthorizationCode::new(code.to_owned()));
        let tokens =
            request.set_pkce_verifier(attempt.verifier).request_async(&oidc.provider).await;
        let tokens = tokens.map_err(|error| match error {
            RequestTokenError::ServerResponse(refusal) => {
                failed(&format!("The provider sent \"{:.64}\".", refusal.error().as_ref()))
            }
            RequestTokenError::Parse(..) => failed("The provider's reply holds no valid tokens."),
            error => {
                let error = format!("{:#}", anyhow::Error::new(error));
                tracing::warn!(error, "the OIDC provider failed");
                unavailable()
            }
        })?;
        let id_token = tokens.id_token().ok_or_else(|| failed("The provider sent no ID token."))?;
        // The client's type of token drops the claims that it doesn't know, such as the groups.
        let id_token = token::parse(&id_token.to_string())?;
        let audiences = std::slice::from_ref(&self.client_id);
        let expected = Expected { audiences, nonce: Some(&attempt.nonce) };
        let mut claims = oidc.verify(&id_token, &expected).await?;
        oidc.complete(&mut claims, &self.client_id, tokens.access_token()).await?;
        Ok((attempt.next, oidc.admit(&claims)?))
    }

    async fn client(&self, oidc: &Oidc) -> Result<Client, ApiError> {
        let (published, id) = (oidc.provider.known().await?, ClientId::new(self.client_id.clone()));
        let client = CoreClient::new(id, oidc.provider.issuer.clone(), published.keys.clone())
            .set_auth_uri(published.authorization.clone())
            .set_token_uri(published.token.clone())
            .set_auth_type(published.authentication.clone())
            .set_redirect_uri(RedirectUrl::from_url(self.callback.clone()));
        Ok(match &self.client_secret {
            Some(secret) => client.set_client_secret(ClientSecret::new(secret.reveal()?)),
            None => client,
        })
    }
}

fn failed(reason: &str) -> ApiError {
    let message = format!("Sign-in failed. {reason} Start again at /auth/login.");
    ApiError::new(Code::SignInFailed, message)
}
