//! A token's claims, and the caller that they make.

use openidconnect::AdditionalClaims;
use plumbline_proto::{Caller, Role};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::refused;
use crate::error::ApiError;
use crate::settings::OidcSettings;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Person {
    pub caller: Caller,
    /// For display only.
    pub name: String,
}

impl From<Caller> for Person {
    fn from(caller: Caller) -> Self {
        Self { name: caller.user.clone(), caller }
    }
}

/// The claims that OpenID Connect doesn't define.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OtherClaims(Map<String, Value>);

impl AdditionalClaims for OtherClaims {}

/// All that the provider has said of someone. The operator names some claims, so none has a type.
pub struct Claims(Map<String, Value>);

impl Claims {
    pub fn of(claims: &impl Serialize) -> Self {
        Self(serde_json::to_value(claims).and_then(serde_json::from_value).unwrap_or_default())
    }

    /// The claim of this name, or else at this path, as in `realm_access.roles`.
    pub fn get(&self, name: &str) -> &Value {
        let at_path = || {
            let (first, rest) = name.split_once('.')?;
            Some(rest.split('.').fold(self.0.get(first)?, |claim, part| &claim[part]))
        };
        self.0.get(name).or_else(at_path).unwrap_or(&Value::Null)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name).as_str()
    }

    /// A claim that may be one string or a list of them.
    pub fn texts(&self, name: &str) -> Vec<String> {
        let claim = self.get(name);
        let items = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
        items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.0.insert(name.to_owned(), value);
    }

    /// Takes from `more` the claims that are missing here.
    pub fn fill_from(&mut self, more: Self) {
        let is_other_email = self.text("email").is_some_and(|it| Some(it) != more.text("email"));
        for (name, value) in more.0 {
            if !(is_other_email && VERIFIED_FLAGS.contains(&name.as_str())) {
                self.0.entry(name).or_insert(value);
            }
        }
    }

    pub fn verified_email(&self) -> Option<&str> {
        // Amazon Cognito sends the flag as a string.
        let is_set = |flag: &&str| *self.get(flag) == true || *self.get(flag) == "true";
        self.text("email").filter(|_| VERIFIED_FLAGS.iter().any(is_set))
    }
}

/// Entra ID sends the second in place of the first, once it is added as an optional claim.
const VERIFIED_FLAGS: [&str; 2] = ["email_verified", "xms_edov"];

/// Which claims give the user and the groups, and which groups give a role.
pub struct Mapping {
    pub user_claim: String,
    pub groups_claim: String,
    pub owners: Vec<String>,
    pub admins: Vec<String>,
}

impl Mapping {
    pub fn from_settings(settings: &OidcSettings) -> Self {
        Self {
            user_claim: settings.user_claim.clone(),
            groups_claim: settings.groups_claim.clone(),
            owners: settings.owner_groups.clone(),
            admins: settings.admin_groups.clone(),
        }
    }

    /// Whether the groups were left out for their number, as Entra ID does above 200.
    pub fn has_too_many_groups(&self, claims: &Claims) -> bool {
        let has_pointer = !claims.get("_claim_names")[&self.groups_claim].is_null()
            || (self.groups_claim == "groups" && *claims.get("hasgroups") == true);
        has_pointer && claims.get(&self.groups_claim).is_null()
    }

    pub fn person(&self, claims: &Claims) -> Result<Person, ApiError> {
        let user = claims.text(&self.user_claim);
        let user = user.filter(|user| !user.is_empty() && !user.contains(char::is_control));
        let user = user.ok_or_else(|| refused("names no user"))?;
        let trusts_email = self.user_claim == "email" || self.groups_claim == "email";
        if trusts_email && claims.verified_email().is_none() {
            return Err(refused(
                "has an email address that is not verified by `email_verified` or, from Entra ID, \
                 the optional claim `xms_edov`",
            ));
        }
        if self.has_too_many_groups(claims) {
            return Err(refused(
                "leaves out the user's groups, because they are too many. Have the provider send \
                 only the groups that are assigned to this application",
            ));
        }
        let groups = claims.texts(&self.groups_claim);
        let is_among = |listed: &[String]| listed.iter().any(|group| groups.contains(group));
        let role = match (is_among(&self.admins), is_among(&self.owners)) {
            (true, _) => Role::Admin,
            (_, true) => Role::Owner,
            _ => Role::Asker,
        };
        let name = ["name", "email", "preferred_username"].iter().find_map(|it| claims.text(it));
        Ok(Person {
            // The prefix keeps the provider's users apart from those of keys and services.
            caller: Caller { user: format!("oidc:{user}"), groups, role: role.into() },
            name: name.unwrap_or(user).to_owned(),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_email_names_the_user_only_when_that_address_is_verified() {
        let (user_claim, groups_claim) = ("email".into(), "realm_access.roles".into());
        let mapping =
            Mapping { user_claim, groups_claim, owners: vec![], admins: vec!["a".into()] };
        for (token, user_info, is_known) in [
            (json!({ "email_verified": true }), json!({}), true),
            (json!({ "xms_edov": true, "tid": "t" }), json!({}), true),
            (json!({ "tid": "t" }), json!({}), false),
            (json!({}), json!({ "email": "u@corp.example", "email_verified": "true" }), true),
            (json!({}), json!({ "email": "v@corp.example", "email_verified": true }), false),
        ] {
            let mut claims = Claims::of(&token);
            claims.set("email", "u@corp.example".into());
            claims.set("realm_access", json!({ "roles": ["a"] }));
            claims.fill_from(Claims::of(&user_info));
            let caller = mapping.person(&claims).ok().map(|it| (it.caller.role(), it.caller.user));
            let expected = is_known.then(|| (Role::Admin, "oidc:u@corp.example".to_owned()));
            assert_eq!(caller, expected, "{token} {user_info}");
        }
    }
}
