//! Fetches at sign-in what the provider has left out of the ID token.

use anyhow::{Context, Result};
use openidconnect::core::{CoreClient, CoreGenderClaim};
use openidconnect::{AccessToken, ClientId, SubjectIdentifier, UserInfoClaims};
use plumbline_proto::Code;
use serde::Deserialize;
use serde_json::json;

use super::Oidc;
use super::claims::{Claims, OtherClaims};
use super::provider::Published;
use crate::error::ApiError;

#[derive(Deserialize)]
struct MemberObjects {
    value: Vec<String>,
}

impl Oidc {
    pub(super) async fn complete(
        &self,
        claims: &mut Claims,
        client_id: &str,
        access: &AccessToken,
    ) -> Result<(), ApiError> {
        let published = self.provider.known().await?;
        let groups_claim = &self.mapping.groups_claim;
        if self.mapping.has_too_many_groups(claims) {
            let groups = self.groups_in_graph(&published, access).await.map_err(|error| {
                tracing::warn!(error = format!("{error:#}"), "can't fetch a user's groups");
                let message = "Your groups could not be fetched. The gateway's log says why.";
                ApiError::new(Code::GroupsUnknown, message)
            })?;
            claims.set(groups_claim, groups.into());
        } else if [groups_claim, "email"].iter().any(|name| claims.get(name).is_null()) {
            // Without these claims a person is admitted to less, so the sign-in can go on.
            match self.user_info(&published, claims, client_id, access).await {
                Ok(more) => more.into_iter().for_each(|more| claims.fill_from(more)),
                Err(error) => tracing::warn!(error = format!("{error:#}"), "can't fetch user info"),
            }
        }
        Ok(())
    }

    /// By the specification, a provider may give the claims of a scope only here.
    async fn user_info(
        &self,
        published: &Published,
        claims: &Claims,
        client_id: &str,
        access: &AccessToken,
    ) -> Result<Option<Claims>> {
        let Some(url) = published.user_info.clone() else { return Ok(None) };
        let (id, issuer) = (ClientId::new(client_id.to_owned()), self.provider.issuer.clone());
        let client = CoreClient::new(id, issuer, published.keys.clone()).set_user_info_url(url);
        let subject = SubjectIdentifier::new(claims.text("sub").unwrap_or_default().to_owned());
        let request = client.user_info(access.clone(), Some(subject));
        let info: UserInfoClaims<OtherClaims, CoreGenderClaim> =
            request.request_async(&self.provider).await?;
        Ok(Some(Claims::of(&info)))
    }

    /// Entra ID's token points to the retired Azure AD Graph, so the address comes from discovery.
    async fn groups_in_graph(
        &self,
        published: &Published,
        access: &AccessToken,
    ) -> Result<Vec<String>> {
        let graph =
            published.graph.as_ref().context("the provider names no Microsoft Graph host")?;
        let request = self.provider.http.post(graph.join("/v1.0/me/getMemberObjects")?);
        let request =
            request.bearer_auth(access.secret()).json(&json!({ "securityEnabledOnly": false }));
        let response = request.send().await?.error_for_status();
        let response = response.context("PLUMBLINE_OIDC_SCOPES must include User.Read")?;
        Ok(response.json::<MemberObjects>().await?.value)
    }
}
