//! From a bearer token to a caller.

use anyhow::{Context, Result, anyhow, ensure};
use plumbline_proto::{Caller, Code, Role};
use plumbline_runtime::Secret;
use ring::digest::{Digest, SHA256, digest};
use serde::Deserialize;
use subtle::ConstantTimeEq;

use crate::error::ApiError;

/// The users of the shared token, and of a gateway with no authentication.
const TOKEN_USER: &str = "api-token";
const OPEN_USER: &str = "local";

/// One item of `PLUMBLINE_API_KEYS`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedKey {
    key: String,
    user: String,
    #[serde(default)]
    groups: Vec<String>,
    #[serde(default)]
    role: KeyRole,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum KeyRole {
    #[default]
    Asker,
    Owner,
    Admin,
}

pub struct Auth {
    /// Keys are held as hashes, so that comparing them takes the same time whatever their length.
    keys: Vec<(Digest, Caller)>,
}

impl Auth {
    pub fn from_settings(settings: &crate::Settings) -> Result<Self> {
        let mut auth = Self::new(
            Secret::read(&settings.admin_token)?.as_deref(),
            Secret::read(&settings.api_keys)?.as_deref(),
        )?;
        if let Some(token) = Secret::read(&settings.surgeon_token)? {
            let added = auth.add(&token, admin(Caller::SURGEON));
            added.context("PLUMBLINE_SURGEON_TOKEN can't be used")?;
        }
        Ok(auth)
    }

    fn new(token: Option<&str>, keys: Option<&str>) -> Result<Self> {
        let mut auth = Self { keys: Vec::new() };
        if let Some(token) = token {
            auth.add(token, admin(TOKEN_USER)).context("AGENT_API_TOKEN can't be used")?;
        }
        if let Some(keys) = keys {
            auth.add_named(keys).context("PLUMBLINE_API_KEYS can't be used")?;
        }
        Ok(auth)
    }

    fn add_named(&mut self, yaml: &str) -> Result<()> {
        // The parser's own message would quote the line, and so the key.
        let keys: Vec<NamedKey> = serde_saphyr::from_str(yaml).map_err(|error| {
            let line = error.location().map_or(1, |place| place.line());
            anyhow!("line {line} is wrong. Give a list of {{key, user, groups, role: asker|owner|admin}}")
        })?;
        ensure!(!keys.is_empty(), "it lists no key");
        for NamedKey { key, user, groups, role } in keys {
            ensure!(
                ![TOKEN_USER, OPEN_USER, Caller::SURGEON, ""].contains(&user.trim())
                    && !user.starts_with(Caller::SLACK),
                "the user name {user:?} is reserved"
            );
            let role = match role {
                KeyRole::Asker => Role::Asker,
                KeyRole::Owner => Role::Owner,
                KeyRole::Admin => Role::Admin,
            };
            self.add(&key, Caller { user, groups, role: role.into() })?;
        }
        Ok(())
    }

    fn add(&mut self, key: &str, caller: Caller) -> Result<()> {
        ensure!(!key.trim().is_empty(), "the key of {} is empty", caller.user);
        ensure!(self.find(key).is_none(), "{} has the same key as another user", caller.user);
        self.keys.push((digest(&SHA256, key.trim().as_bytes()), caller));
        Ok(())
    }

    pub fn find(&self, key: &str) -> Option<&Caller> {
        let given = digest(&SHA256, key.trim().as_bytes());
        let found = self.keys.iter().find(|(known, _)| known.as_ref().ct_eq(given.as_ref()).into());
        found.map(|(_, caller)| caller)
    }

    /// The rights that a user's keys give now. With no authentication, there is one user.
    pub fn callers_named(&self, user: &str, is_open: bool) -> Vec<Caller> {
        let callers = self.keys.iter().map(|(_, caller)| caller.clone());
        callers.chain(is_open.then(|| admin(OPEN_USER))).filter(|it| it.user == user).collect()
    }

    pub fn is_open(&self) -> bool {
        self.people() == 0
    }

    /// How many keys there are, other than the surgeon's.
    fn people(&self) -> usize {
        self.keys.iter().filter(|(_, caller)| caller.is_person()).count()
    }

    pub fn summary(&self) -> String {
        if self.is_open() {
            "no authentication".to_owned()
        } else {
            format!("keys: {}", self.people())
        }
    }

    /// The caller that an `Authorization` header names.
    pub fn caller(&self, header: Option<&str>) -> Result<Caller, ApiError> {
        let known = bearer(header).and_then(|key| self.find(key)).cloned();
        known.or_else(|| self.is_open().then(|| admin(OPEN_USER))).ok_or_else(|| {
            let message = "Send a known key as `Authorization: Bearer KEY`.";
            ApiError::new(Code::Unauthenticated, message)
        })
    }
}

/// The token of an `Authorization` header.
pub fn bearer(header: Option<&str>) -> Option<&str> {
    let (scheme, token) = header?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

fn admin(user: &str) -> Caller {
    Caller { user: user.to_owned(), groups: Vec::new(), role: Role::Admin.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_give_their_user_groups_and_role() {
        let keys = "\u{feff}- {key: k1, user: ana, groups: [risk]}\r\n- {key: 12345, user: bo, role: owner}\r\n";
        let auth = Auth::new(Some("shared\n"), Some(keys)).unwrap();
        let ana = auth.caller(Some("bearer k1")).unwrap();
        assert_eq!(
            (ana.user.as_str(), ana.role(), ana.groups),
            ("ana", Role::Asker, vec!["risk".to_owned()])
        );
        assert_eq!(auth.caller(Some("Bearer 12345")).unwrap().role(), Role::Owner);
        assert!(auth.caller(Some("Bearer shared")).unwrap().is_admin());
        for header in [None, Some("k1"), Some("Bearer "), Some("Bearer k"), Some("Basic k1")] {
            assert!(auth.caller(header).is_err(), "{header:?}");
        }
    }

    #[test]
    fn bad_keys_stop_the_start_and_are_not_quoted() {
        for keys in [
            "- {key: hush, user: a, role: root}",
            "- {key: hush, user: a}\n- {key: hush, user: b}",
            "- {key: hush, user: api-token}",
            "- {key: '', user: a}",
            "hush",
            "[]",
        ] {
            let error = format!("{:#}", Auth::new(None, Some(keys)).err().expect(keys));
            assert!(error.contains("PLUMBLINE_API_KEYS") && !error.contains("hush"), "{error}");
        }
        assert!(Auth::new(Some(" "), None).is_err());
    }
}
