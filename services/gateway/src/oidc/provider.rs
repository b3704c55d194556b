//! The provider's endpoints and public keys, fetched when needed and kept for a while.

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use openidconnect::core::CoreJsonWebKeySet;
use openidconnect::{
    AsyncHttpClient, AuthType, AuthUrl, HttpRequest, HttpResponse, IssuerUrl, TokenUrl, UserInfoUrl,
};
use plumbline_proto::Code;
use plumbline_runtime::is_loopback;
use reqwest::{Url, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::time::Instant;

use crate::error::ApiError;

/// How soon a key that the provider has withdrawn stops working.
const FRESH: Duration = Duration::from_secs(5 * 60);
/// How long the keys serve while the provider is away.
const USABLE: Duration = Duration::from_secs(60 * 60);
/// The least time between fetches, since anyone can send a token that names an unknown key.
const PAUSE: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(5);
/// Entra ID's names for many tenants at once, and what its discovery puts in their place.
const SHARED_TENANTS: [&str; 2] = ["/common/", "/organizations/"];
const ANY_TENANT: &str = "{tenantid}";

pub struct Provider {
    pub issuer: IssuerUrl,
    pub http: reqwest::Client,
    last: Mutex<Option<Arc<Published>>>,
    /// When the next fetch may start. It is held during one.
    turn: tokio::sync::Mutex<Instant>,
}

pub struct Published {
    issuer: String,
    pub authorization: AuthUrl,
    pub token: TokenUrl,
    pub user_info: Option<UserInfoUrl>,
    /// Microsoft Graph, where the provider is Entra ID.
    pub graph: Option<Url>,
    /// How the client's secret is sent.
    pub authentication: AuthType,
    pub keys: CoreJsonWebKeySet,
    at: Instant,
}

impl Published {
    /// The `iss` of a token from this tenant.
    pub fn issuer_of(&self, tenant: Option<&str>) -> String {
        self.issuer.replace(ANY_TENANT, tenant.unwrap_or_default())
    }
}

/// The library's discovery refuses Entra ID's shared issuers, and providers that only issue API tokens.
#[derive(Deserialize)]
struct Discovery {
    issuer: String,
    jwks_uri: String,
    authorization_endpoint: Option<String>,
    token_endpoint: Option<String>,
    userinfo_endpoint: Option<String>,
    msgraph_host: Option<String>,
    #[serde(default)]
    token_endpoint_auth_methods_supported: Vec<String>,
}

impl Provider {
    pub fn new(issuer: String) -> Result<Self> {
        secure(&issuer).context("PLUMBLINE_OIDC_ISSUER can't be used")?;
        let issuer = IssuerUrl::new(issuer)?;
        let http = plumbline_runtime::http_client().redirect(redirect::Policy::none());
        let http = http.timeout(PATIENCE).build()?;
        Ok(Self { issuer, http, last: Mutex::default(), turn: Instant::now().into() })
    }

    pub async fn known(&self) -> Result<Arc<Published>, ApiError> {
        // While one request refreshes the keys, the others go on with the old ones.
        let age = if self.turn.try_lock().is_ok() { FRESH } else { USABLE };
        match self.younger_than(age) {
            Some(published) => Ok(published),
            None => self.latest().await,
        }
    }

    /// Fetches again, unless that was just tried.
    pub async fn latest(&self) -> Result<Arc<Published>, ApiError> {
        let mut turn = self.turn.lock().await;
        if *turn <= Instant::now() {
            match self.fetch().await {
                Ok(published) => *self.last() = Some(Arc::new(published)),
                Err(error) => {
                    tracing::warn!(error = format!("{error:#}"), "the OIDC provider failed");
                }
            }
            *turn = Instant::now() + PAUSE;
        }
        self.younger_than(USABLE).ok_or_else(unavailable)
    }

    fn last(&self) -> MutexGuard<'_, Option<Arc<Published>>> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn younger_than(&self, age: Duration) -> Option<Arc<Published>> {
        self.last().clone().filter(|published| published.at.elapsed() < age)
    }

    async fn fetch(&self) -> Result<Published> {
        let base = self.issuer.trim_end_matches('/');
        let found: Discovery =
            self.get(&format!("{base}/.well-known/openid-configuration")).await?;
        let stands_for = |shared: &&str| found.issuer.replace(&format!("/{ANY_TENANT}/"), shared);
        ensure!(
            found.issuer == *self.issuer && !found.issuer.contains(ANY_TENANT)
                || is_multi_tenant(&self.issuer)
                    && SHARED_TENANTS.iter().any(|it| stands_for(it) == *self.issuer),
            "its issuer is {:?}. Set PLUMBLINE_OIDC_ISSUER to exactly that",
            found.issuer
        );
        let offers =
            |method| found.token_endpoint_auth_methods_supported.iter().any(|it| it == method);
        // A provider that only issues API tokens may publish neither endpoint.
        let endpoint = |url: &Option<String>| secure(url.as_ref().unwrap_or(&self.issuer));
        let needs_form = offers("client_secret_post") && !offers("client_secret_basic");
        let graph =
            found.msgraph_host.map(|host| format!("{}://{host}", self.issuer.url().scheme()));
        Ok(Published {
            authorization: AuthUrl::from_url(endpoint(&found.authorization_endpoint)?),
            token: TokenUrl::from_url(endpoint(&found.token_endpoint)?),
            user_info: found
                .userinfo_endpoint
                .and_then(|it| secure(&it).ok())
                .map(UserInfoUrl::from_url),
            graph: graph.and_then(|url| secure(&url).ok()),
            authentication: if needs_form { AuthType::RequestBody } else { AuthType::BasicAuth },
            keys: self.get(&found.jwks_uri).await?,
            issuer: found.issuer,
            at: Instant::now(),
        })
    }

    async fn get<T: DeserializeOwned>(&self, url: &str) -> Result<T> {
        Ok(self.http.get(secure(url)?).send().await?.error_for_status()?.json().await?)
    }
}

/// The library's own client is an older reqwest, with another TLS setup.
impl<'c> AsyncHttpClient<'c> for Provider {
    type Error = reqwest::Error;
    type Future = Pin<Box<dyn Future<Output = Result<HttpResponse, Self::Error>> + Send + 'c>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let received = self.http.execute(request.try_into()?).await?;
            let mut response = HttpResponse::default();
            *response.status_mut() = received.status();
            *response.headers_mut() = received.headers().clone();
            *response.body_mut() = received.bytes().await?.into();
            Ok(response)
        })
    }
}

pub fn is_google(issuer: &IssuerUrl) -> bool {
    issuer.url().host_str() == Some("accounts.google.com")
}

/// Whether this is one of Entra ID's issuers for every organisation.
pub fn is_multi_tenant(issuer: &IssuerUrl) -> bool {
    SHARED_TENANTS.iter().any(|shared| issuer.url().path().starts_with(shared))
}

pub fn unavailable() -> ApiError {
    let message = "The identity provider can't be used now. The gateway's log says why.";
    ApiError::new(Code::Unavailable, message)
}

fn secure(text: &str) -> Result<Url> {
    let is_secure = |url: &Url| match url.scheme() {
        "http" => url.host_str().is_some_and(is_loopback),
        scheme => scheme == "https",
    };
    let url = Url::parse(text).ok().filter(is_secure);
    url.with_context(|| format!("{text:?} must be an https URL, or an http one on loopback"))
}
