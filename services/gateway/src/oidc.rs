//! An OpenID Connect provider's tokens, for the API, and its sign-in, for the page.

mod admission;
mod claims;
mod more_claims;
mod provider;
mod seal;
mod sign_in;
mod token;

use anyhow::{Context, Result, ensure};
use plumbline_proto::Code;
use reqwest::Url;

use self::admission::Admission;
pub use self::claims::Person;
use self::claims::{Claims, Mapping};
use self::provider::Provider;
pub use self::sign_in::{ATTEMPT_TIME, SignIn, SignedIn};
use self::token::{Algorithms, Expected};
use crate::error::ApiError;
use crate::settings::OidcSettings;

pub struct Oidc {
    provider: Provider,
    /// What a bearer token must be made out to.
    audiences: Vec<String>,
    algorithms: Algorithms,
    mapping: Mapping,
    admission: Admission,
    pub sign_in: Option<SignIn>,
    /// `None` without a public URL.
    pub mcp_resource: Option<McpResource>,
}

/// The MCP endpoint, as OAuth discovery describes it.
pub struct McpResource {
    pub url: Url,
    pub scopes: Vec<String>,
}

impl Oidc {
    pub fn new(settings: &OidcSettings, public_url: Option<&Url>) -> Result<Option<Self>> {
        let admission = Admission::from_settings(settings);
        let sign_in = SignIn::new(settings, public_url, &admission)?;
        let mut audiences = settings.audiences.clone();
        let Some(issuer) = settings.issuer.clone() else {
            ensure!(
                sign_in.is_none() && audiences.is_empty() && admission.is_empty(),
                "PLUMBLINE_OIDC_ISSUER is not set. Give the provider's issuer URL."
            );
            return Ok(None);
        };
        if audiences.is_empty() {
            let client = sign_in.as_ref().map(|sign_in| sign_in.client_id.clone());
            audiences.push(client.context(
                "PLUMBLINE_OIDC_ISSUER needs PLUMBLINE_OIDC_AUDIENCE or PLUMBLINE_OIDC_CLIENT_ID",
            )?);
        }
        let scopes = settings.mcp_scopes.iter().flat_map(|it| it.split_whitespace());
        let scopes = scopes.map(str::to_owned).collect();
        let url = public_url.map(|url| url.join("/mcp")).transpose()?;
        let mcp_resource = url.map(|url| McpResource { url, scopes });
        // An MCP client asks the provider for a token that is made out to this address (RFC 8707).
        audiences.extend(mcp_resource.as_ref().map(|it| it.url.to_string()));
        let provider = Provider::new(issuer)?;
        admission.check_enough_for(&provider.issuer)?;
        let (algorithms, mapping) =
            (Algorithms::from_settings(settings)?, Mapping::from_settings(settings));
        Ok(Some(Self {
            provider,
            audiences,
            algorithms,
            mapping,
            admission,
            sign_in,
            mcp_resource,
        }))
    }

    pub fn issuer(&self) -> &str {
        self.provider.issuer.as_str()
    }

    /// The person that a bearer token names.
    pub async fn bearer(&self, token: &str) -> Result<Person, ApiError> {
        let expected = Expected { audiences: &self.audiences, nonce: None };
        self.admit(&self.verify(&token::parse(token)?, &expected).await?)
    }

    fn admit(&self, claims: &Claims) -> Result<Person, ApiError> {
        let person = self.mapping.person(claims)?;
        if !self.admission.admits(&self.provider.issuer, claims, &person.caller.groups) {
            let message = "This account is not among those that may use Plumbline.";
            return Err(ApiError::new(Code::NotAdmitted, message));
        }
        Ok(person)
    }
}

/// `reason` is the end of a sentence that begins "The token".
fn refused(reason: &str) -> ApiError {
    ApiError::new(Code::Unauthenticated, format!("The token {reason}."))
}
