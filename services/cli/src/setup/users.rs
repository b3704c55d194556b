//! The NATS users of a deployment, in the forms that a NATS server and its chart take.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use plumbline_bus::{Identity, authorization};
use serde_json::{Map, Value, json};

/// Each user, by the variable that holds its password. The chart works out the same names.
pub type Users = BTreeMap<String, Identity>;

#[derive(clap::Args)]
pub struct Domains {
    /// The context's domains, comma-separated. The built-in ones are always included
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    domains: Vec<String>,
    /// Also take the domains from this context repo's folder
    #[arg(long, value_name = "FOLDER")]
    context: Option<PathBuf>,
}

impl Domains {
    fn names(&self) -> Result<Vec<String>> {
        let context = self.context.as_deref().map(super::read_context).transpose()?;
        let names = context.into_iter().flat_map(|it| it.domains.into_keys());
        Ok(names.chain(self.domains.clone()).collect())
    }

    /// Values for Plumbline's chart. A later values file can still override a domain's, or disable it.
    pub fn as_helm_values(&self) -> Result<String> {
        let users = self.users()?;
        let domains = users.values().filter_map(Identity::domain);
        let domains = Map::from_iter(domains.map(|name| (name.to_owned(), json!({}))));
        Ok(serde_json::to_string_pretty(&json!({ "domains": domains }))?)
    }

    pub fn users(&self) -> Result<Users> {
        let names = self.names()?;
        for name in &names {
            ensure!(
                plumbline_context::is_domain_name(name),
                "{name:?} is not a valid domain name. Give the names of the folders under domains/."
            );
        }
        let mut users = Users::new();
        let others = [Identity::Admin, Identity::Slack];
        for identity in Identity::services(&names).into_iter().chain(others) {
            let user = identity.user();
            let variable = format!("NATS_PASSWORD_{}", user.to_uppercase().replace('-', "_"));
            if let Some(other) = users.insert(variable.clone(), identity) {
                bail!("{} and {user} would share {variable}. Rename one domain.", other.user());
            }
        }
        Ok(users)
    }
}

/// A block for `nats.conf`, or for a file that it includes.
pub fn as_configuration(users: &Users) -> Result<String> {
    let mut block = serde_json::to_string_pretty(&with_references(users))?;
    for variable in users.keys() {
        // NATS looks up only a reference that has no quotes.
        block = block.replace(&format!("\"{}\"", reference(variable)), &format!("${variable}"));
    }
    Ok(format!("authorization: {block}"))
}

/// JSON, which Helm reads as YAML.
pub fn as_helm_values(users: &Users, secret: &str) -> Result<String> {
    let from_secret = |variable: &String| {
        let source = json!({ "secretKeyRef": { "name": secret, "key": variable } });
        (variable.clone(), json!({ "valueFrom": source }))
    };
    Ok(serde_json::to_string_pretty(&json!({
        "container": { "env": users.keys().map(from_secret).collect::<Map<_, _>>() },
        "config": { "merge": { "authorization": with_references(users) } },
    }))?)
}

fn with_references(users: &Users) -> Value {
    let references: Vec<String> = users.keys().map(|variable| reference(variable)).collect();
    authorization(users.values().zip(&references))
}

/// The official chart writes what is between these brackets without quotes.
fn reference(variable: &str) -> String {
    format!("<< ${variable} >>")
}
