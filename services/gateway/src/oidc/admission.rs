//! Which of the provider's accounts may use Plumbline at all.

use anyhow::{Result, ensure};
use openidconnect::IssuerUrl;

use super::claims::Claims;
use super::provider::{is_google, is_multi_tenant};
use crate::settings::OidcSettings;

/// The item that makes a rule admit everyone.
const ANY: &str = "*";

/// Issuers at which anyone can open an account, as a host and the start of a path.
const PUBLIC_ISSUERS: [&str; 17] = [
    "accounts.google.com/",
    "account.apple.com/",
    "api.login.yahoo.com/",
    "appleid.apple.com/",
    "codeberg.org/",
    "gitlab.com/",
    "huggingface.co/",
    "id.twitch.tv/",
    "login.live.com/",
    // The tenant of all personal Microsoft accounts.
    "login.microsoftonline.com/9188040d-6c67-4c5b-b112-36a304b66dad/",
    "login.microsoftonline.com/consumers/",
    "login.salesforce.com/",
    "orcid.org/",
    "slack.com/",
    "token.actions.githubusercontent.com/",
    "www.facebook.com/",
    "www.linkedin.com/",
];

/// An account must pass every rule that is set.
#[derive(Default)]
pub struct Admission {
    /// Email domains, and single addresses.
    domains: Vec<String>,
    tenants: Vec<String>,
    groups: Vec<String>,
}

impl Admission {
    pub fn from_settings(settings: &OidcSettings) -> Self {
        Self {
            domains: settings.allowed_domains.clone(),
            tenants: settings.allowed_tenants.clone(),
            groups: settings.allowed_groups.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rules().iter().all(|rule| rule.is_empty())
    }

    /// Text that differs whenever the rules do. It is empty when there are none.
    pub fn fingerprint(&self) -> String {
        if self.is_empty() { String::new() } else { format!("{:?}", self.rules()) }
    }

    fn rules(&self) -> [&[String]; 3] {
        [&self.domains, &self.tenants, &self.groups]
    }

    pub fn check_enough_for(&self, issuer: &IssuerUrl) -> Result<()> {
        // Each tenant names its own groups and roles, so no other rule can take this one's place.
        ensure!(
            !is_multi_tenant(issuer) || !self.tenants.is_empty(),
            "PLUMBLINE_OIDC_ISSUER is shared by every organisation's tenant. List yours in \
             PLUMBLINE_OIDC_ALLOWED_TENANTS."
        );
        let url = issuer.url();
        let place = format!("{}{}/", url.host_str().unwrap_or_default(), url.path());
        let is_public = PUBLIC_ISSUERS.iter().any(|it| place.starts_with(it));
        ensure!(
            !is_public || !self.domains.is_empty() || !self.groups.is_empty(),
            "Anyone can open an account at PLUMBLINE_OIDC_ISSUER. Say who may use Plumbline, in \
             PLUMBLINE_OIDC_ALLOWED_DOMAINS or PLUMBLINE_OIDC_ALLOWED_GROUPS."
        );
        Ok(())
    }

    pub fn admits(&self, issuer: &IssuerUrl, claims: &Claims, groups: &[String]) -> bool {
        let email = claims.verified_email();
        // A personal Google account can have a verified address at any domain, and keeps it when its
        // owner leaves. Only `hd` says that the domain's organisation manages the account.
        let of_email = email.filter(|_| !is_google(issuer)).and_then(|it| it.rsplit_once('@'));
        let domain = claims.text("hd").or(of_email.map(|(_, domain)| domain));
        let is =
            |claim: Option<&str>, item: &str| claim.is_some_and(|it| it.eq_ignore_ascii_case(item));
        passes(&self.domains, |item| is(if item.contains('@') { email } else { domain }, item))
            && passes(&self.tenants, |item| is(claims.text("tid"), item))
            && passes(&self.groups, |item| groups.iter().any(|group| group == item))
    }
}

fn passes(rule: &[String], matches: impl Fn(&str) -> bool) -> bool {
    rule.is_empty() || rule.iter().any(|item| item == ANY || matches(item))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const GOOGLE: &str = "https://accounts.google.com";
    const ENTRA: &str = "https://login.microsoftonline.com/organizations/v2.0";
    const OWN: &str = "https://id.corp.example";

    /// From `domains;tenants;groups`.
    fn rules(text: &str) -> Admission {
        let mut lists = text.split(';').map(|it| it.split_whitespace().map(String::from).collect());
        let mut next = || lists.next().unwrap_or_default();
        Admission { domains: next(), tenants: next(), groups: next() }
    }

    fn issuer(text: &str) -> IssuerUrl {
        IssuerUrl::new(text.to_owned()).unwrap()
    }

    #[test]
    fn an_issuer_that_anyone_can_join_needs_a_rule() {
        for (url, rule, starts) in [
            (GOOGLE, "", false),
            ("https://Accounts.Google.com/", "", false),
            (GOOGLE, "corp.example", true),
            (GOOGLE, "*", true),
            ("https://gitlab.com", ";;corp", true),
            (ENTRA, "corp.example;;staff", false),
            (ENTRA, ";t1", true),
            (
                "https://login.microsoftonline.com/9188040d-6c67-4c5b-b112-36a304b66dad/v2.0",
                "",
                false,
            ),
            ("https://login.microsoftonline.com/t1/v2.0", "", true),
            (OWN, "", true),
        ] {
            assert_eq!(rules(rule).check_enough_for(&issuer(url)).is_ok(), starts, "{url} {rule}");
        }
    }

    #[test]
    fn an_account_must_pass_every_rule() {
        let email = |address: &str| json!({ "email": address, "email_verified": true });
        for (url, rule, claims, is_admitted) in [
            (GOOGLE, "corp.example", json!({ "hd": "corp.example" }), true),
            (GOOGLE, "corp.example", json!({ "hd": "other.example" }), false),
            (GOOGLE, "corp.example", email("u@corp.example"), false),
            (GOOGLE, "corp.example u@mail.example", email("U@mail.example"), true),
            (OWN, "corp.example", email("u@CORP.example"), true),
            (OWN, "corp.example", email("u@notcorp.example"), false),
            (OWN, "corp.example", email("corp.example@other.example"), false),
            (OWN, "corp.example", json!({ "email": "u@corp.example" }), false),
            (ENTRA, ";t1", json!({ "tid": "t1" }), true),
            (ENTRA, ";t1;staff", json!({ "tid": "t2", "groups": ["staff"] }), false),
            (ENTRA, ";t1;staff", json!({ "tid": "t1", "groups": ["guests"] }), false),
            (OWN, ";;staff", json!({ "groups": ["a", "staff"] }), true),
            (OWN, "", json!({}), true),
        ] {
            let all = Claims::of(&claims);
            let admitted = rules(rule).admits(&issuer(url), &all, &all.texts("groups"));
            assert_eq!(admitted, is_admitted, "{url} {rule} {claims}");
        }
    }
}
