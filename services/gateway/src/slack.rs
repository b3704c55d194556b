//! The Slack channels that are listed, and their rights. The Slack service's token gives no rights of
//! its own: with it, the service calls as one channel at a time.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use plumbline_proto::{Caller, Code, Role};
use plumbline_runtime::Secret;
use ring::digest::{Digest, SHA256, digest};
use serde::Deserialize;
use subtle::ConstantTimeEq;

use crate::error::ApiError;

const VARIABLE: &str = "PLUMBLINE_SLACK_CHANNELS";

pub struct Channels {
    token: Option<Digest>,
    /// By the id of a channel or, for direct messages, of a member.
    groups: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    id: String,
    #[serde(default)]
    groups: Vec<String>,
}

impl Channels {
    pub fn from_settings(settings: &crate::Settings) -> Result<Self> {
        Self::new(
            Secret::read(&settings.slack_token)?.as_deref(),
            Secret::read(&settings.slack_channels)?.as_deref(),
        )
    }

    fn new(token: Option<&str>, yaml: Option<&str>) -> Result<Self> {
        let listed: Vec<Listed> = serde_saphyr::from_str(yaml.unwrap_or("[]"))
            .map_err(|error| anyhow!("{VARIABLE} must be a list of {{id, groups}}: {error}"))?;
        let mut channels = BTreeMap::new();
        for Listed { id, groups } in listed {
            let is_id = id.starts_with(['C', 'G', 'U', 'W'])
                && id.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
            ensure!(
                is_id,
                "{VARIABLE} lists {id:?}. Give the id of a channel (C…) or of a member (U…), not a name."
            );
            ensure!(!channels.contains_key(&id), "{VARIABLE} lists {id} twice. Keep one.");
            channels.insert(id, groups);
        }
        let token = token.map(str::trim).filter(|token| !token.is_empty());
        Ok(Self { token: token.map(|token| digest(&SHA256, token.as_bytes())), groups: channels })
    }

    pub fn is_set_up(&self) -> bool {
        self.token.is_some()
    }

    /// A channel is always an asker, since nobody in it has signed in.
    pub fn rights_of(&self, id: &str) -> Result<Caller, ApiError> {
        let groups = self.groups.get(id).cloned().ok_or_else(|| {
            let message = format!(
                "Plumbline is not open to {id:.32}. An operator can list it in {VARIABLE}."
            );
            ApiError::new(Code::ChannelNotListed, message)
        })?;
        Ok(Caller { user: format!("{}{id}", Caller::SLACK), groups, role: Role::Asker.into() })
    }

    /// `None` unless the header is `Bearer _slack:ID:TOKEN`. One that is wrong is refused even where
    /// there is no authentication, which would make it an admin's.
    pub fn caller(&self, header: Option<&str>) -> Option<Result<Caller, ApiError>> {
        let key = header?.split_once(' ')?.1.strip_prefix(Caller::SLACK)?;
        let (id, token) = key.split_once(':').unwrap_or_default();
        let given = digest(&SHA256, token.trim().as_bytes());
        if self.token.is_some_and(|known| known.as_ref().ct_eq(given.as_ref()).into()) {
            return Some(self.rights_of(id));
        }
        let message = "The gateway and the Slack service need the same PLUMBLINE_SLACK_TOKEN.";
        Some(Err(ApiError::new(Code::Forbidden, message)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_gives_a_listed_channels_rights_and_nothing_else() {
        let listed = Some("[{id: C1, groups: [risk]}]");
        let channels = Channels::new(Some("hush"), listed).unwrap();
        let caller = |key: &str| channels.caller(Some(&format!("Bearer {key}")));
        let known = caller("_slack:C1:hush").unwrap().unwrap();
        assert_eq!((known.role(), known.groups), (Role::Asker, vec!["risk".to_owned()]));
        for key in ["_slack:C2:hush", "_slack:C1:other", "_slack:C1", "_slack:"] {
            assert!(caller(key).unwrap().is_err(), "{key}");
        }
        assert!(caller("hush").is_none());
        let tokenless = Channels::new(Some(" "), listed).unwrap();
        assert!(tokenless.caller(Some("Bearer _slack:C1:")).unwrap().is_err());
    }

    #[test]
    fn a_name_a_repeat_or_a_role_stops_the_start() {
        for yaml in ["[{id: general}]", "[{id: C1}, {id: C1}]", "[{id: C1, role: admin}]", "C1"] {
            let error = Channels::new(None, Some(yaml)).err().expect(yaml);
            assert!(error.to_string().contains(VARIABLE), "{error}");
        }
    }
}
