//! Checks a JSON Web Token: an ID token at sign-in, or a bearer token of the API.

use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};
use jiff::Timestamp;
use openidconnect::core::{CoreGenderClaim, CoreJwsSigningAlgorithm};
use openidconnect::core::{CoreIdTokenVerifier, CoreJweContentEncryptionAlgorithm};
use openidconnect::{
    ClaimsVerificationError, ClientId, IdToken, JsonWebTokenType, Nonce, SignatureVerificationError,
};

use super::claims::{Claims, OtherClaims};
use super::provider::Published;
use super::{Oidc, refused};
use crate::error::ApiError;
use crate::settings::OidcSettings;

/// How far the provider's clock may be from ours.
const LEEWAY: Duration = Duration::from_secs(30);
/// Only algorithms with a public key: no `none`, and no HMAC.
const ALGORITHMS: [&str; 7] = ["RS256", "RS384", "RS512", "PS256", "ES256", "ES384", "EdDSA"];
/// The `typ` of ID tokens and access tokens. A logout token, for one, has another.
const TYPES: [&str; 3] = ["jwt", "jose", "at+jwt"];

pub type Token = IdToken<
    OtherClaims,
    CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm,
>;

pub struct Algorithms(Vec<CoreJwsSigningAlgorithm>);

impl Algorithms {
    pub fn from_settings(settings: &OidcSettings) -> Result<Self> {
        let names = &settings.algorithms;
        let algorithm = |name: &str| {
            if !ALGORITHMS.contains(&name) {
                bail!(
                    "PLUMBLINE_OIDC_ALGORITHMS has {name:?}. Give some of {}.",
                    ALGORITHMS.join(", ")
                );
            }
            Ok(serde_json::from_value(name.into())?)
        };
        names.split(',').map(str::trim).map(algorithm).collect::<Result<_>>().map(Self)
    }
}

pub struct Expected<'a> {
    pub audiences: &'a [String],
    /// Set for the ID token of a sign-in.
    pub nonce: Option<&'a Nonce>,
}

/// A token of the right shape, which proves nothing yet.
pub fn parse(text: &str) -> Result<Token, ApiError> {
    text.parse().map_err(|_| refused("is neither a known key nor a JWT with iss, sub, iat and exp"))
}

impl Oidc {
    pub(super) async fn verify(
        &self,
        token: &Token,
        expected: &Expected<'_>,
    ) -> Result<Claims, ApiError> {
        let mut published = self.provider.known().await?;
        let mut signed = self.signed_claims(token, &published);
        if matches!(signed, Err(ClaimsVerificationError::SignatureVerification(_))) {
            // The provider may have a new key.
            published = self.provider.latest().await?;
            signed = self.signed_claims(token, &published);
        }
        let claims = signed.map_err(|error| refused(reason(&error)))?;
        expected.check(&claims, &published).map_err(refused)?;
        Ok(claims)
    }

    /// The claims, if the provider signed them and they have not expired.
    fn signed_claims(
        &self,
        token: &Token,
        published: &Published,
    ) -> Result<Claims, ClaimsVerificationError> {
        let types =
            TYPES.iter().filter_map(|it| JsonWebTokenType::new(it.to_string()).normalize().ok());
        // The library takes one issuer and one audience, so `Expected::check` compares those.
        let (no_client, issuer) = (ClientId::new(String::new()), self.provider.issuer.clone());
        let verifier =
            CoreIdTokenVerifier::new_public_client(no_client, issuer, published.keys.clone())
                .require_issuer_match(false)
                .require_audience_match(false)
                .set_allowed_algs(self.algorithms.0.clone())
                .set_allowed_jose_types(types)
                .set_time_fn(|| (SystemTime::now() - LEEWAY).into());
        token.claims(&verifier, |_: Option<&Nonce>| Ok(())).map(Claims::of)
    }
}

impl Expected<'_> {
    fn check(&self, claims: &Claims, published: &Published) -> Result<(), &'static str> {
        let is_ours = |party: &String| self.audiences.contains(party);
        let is_other_sign_in = |nonce: &Nonce| {
            claims.text("nonce") != Some(nonce.secret()) || !claims.texts("azp").iter().all(is_ours)
        };
        let latest_start = (Timestamp::now() + LEEWAY).as_second() as f64;
        if claims.text("iss") != Some(&published.issuer_of(claims.text("tid"))) {
            Err("is from another issuer")
        } else if !claims.texts("aud").iter().any(is_ours) {
            Err("is for another audience")
        } else if claims.get("nbf").as_f64().is_some_and(|start| start > latest_start) {
            Err("is not valid yet")
        } else if self.nonce.is_some_and(is_other_sign_in) {
            Err("is from another sign-in")
        } else {
            Ok(())
        }
    }
}

/// The library's own messages quote the token, which anyone may have written.
fn reason(error: &ClaimsVerificationError) -> &'static str {
    use SignatureVerificationError::{DisallowedAlg, NoSignature, UnsupportedAlg};
    match error {
        ClaimsVerificationError::Expired(_) => "has expired",
        ClaimsVerificationError::SignatureVerification(
            DisallowedAlg(_) | NoSignature | UnsupportedAlg(_),
        ) => "is signed with an algorithm that is not allowed",
        ClaimsVerificationError::SignatureVerification(_) => "was not signed by the provider",
        _ => "is of a type that is not supported",
    }
}
