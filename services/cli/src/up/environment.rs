//! Which variables each service's process is given. A secret goes only to the roles that use it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::LazyLock;

use anyhow::Result;
use plumbline_bus::Identity;
use plumbline_runtime::env;
use plumbline_runtime::settings::{Variable, variables};
use regex::Regex;

pub type Variables = BTreeMap<OsString, OsString>;

/// Whole families of variables, which also hold those that no settings struct names, such as
/// `PGPASSWORD` or a model provider's key. With no roles, a family goes to all.
const FAMILIES: [(&str, &[&str]); 7] = [
    ("^PLUMBLINE_WRITER_DATABASE$", &[]),
    (
        "^(CLICKHOUSE_|PG|PLUMBLINE_(CLICKHOUSE|POSTGRES|WRITER|CONTROL|CODE|GITHUB)_)",
        &["sql-executor"],
    ),
    ("^PLUMBLINE_CONTEXT_GIT", &["surgeon"]),
    ("^SLACK_", &["slack"]),
    ("^PLUMBLINE_(OIDC|SESSION)_", &["gateway"]),
    ("_API_KEY(_FILE)?$", &["router", "specialist", "critic", "surgeon"]),
    ("^(OTEL_|SSL_CERT_FILE$|GIT_SSL_CAINFO$)", &[]),
];

/// The first rule that matches a variable says which roles get it. The chart has the same rules.
pub static RULES: LazyLock<Vec<(Regex, Vec<&str>)>> = LazyLock::new(|| {
    let mut readers = BTreeMap::<_, Vec<_>>::new();
    for (role, variables) in roles() {
        for secret in variables.iter().filter(|it| it.is_secret) {
            readers.entry(format!("^{}(_FILE)?$", secret.name)).or_default().push(role);
        }
    }
    let families = FAMILIES.map(|(pattern, roles)| (pattern.to_owned(), roles.to_vec()));
    let rules = readers.into_iter().chain(families);
    rules.map(|(pattern, roles)| (Regex::new(&pattern).expect("a pattern"), roles)).collect()
});

/// The variables of each role's own settings. The router and the critic have none.
pub fn roles() -> [(&'static str, Vec<Variable>); 7] {
    [
        ("gateway", variables::<plumbline_gateway::Settings>()),
        ("specialist", variables::<plumbline_specialist::Settings>()),
        ("sql-executor", variables::<plumbline_sql_executor::Settings>()),
        ("drift-detector", variables::<plumbline_drift_detector::Settings>()),
        ("feedback-ingestor", variables::<plumbline_feedback_ingestor::Settings>()),
        ("surgeon", variables::<plumbline_surgeon::Settings>()),
        ("slack", variables::<plumbline_slack::Settings>()),
    ]
}

/// Finds a bad setting before anything is fetched or started.
pub fn check() -> Result<()> {
    plumbline_runtime::Settings::from_env()?;
    plumbline_gateway::Config::from_env()?;
    plumbline_surgeon::Config::from_env()?;
    plumbline_router::Config::from_env()?;
    plumbline_specialist::Config::from_env()?;
    plumbline_critic::Config::from_env()?;
    plumbline_feedback_ingestor::Config::from_env()?;
    plumbline_bus::Retention::from_env()?;
    plumbline_bus::Config::writer_database()?;
    plumbline_drift_detector::Settings::from_env()?;
    plumbline_sql_executor::Settings::from_env()?;
    let slack = plumbline_slack::Settings::from_env()?;
    if plumbline_slack::is_wanted() {
        plumbline_slack::Workspace::new(&slack)?;
    }
    if env::text("CLICKHOUSE_HOST").is_some() {
        plumbline_sql_executor::Config::from_env()?;
    }
    Ok(())
}

/// This process's own variables and `more`, without those that are not for `identity`.
pub fn of(identity: &Identity, more: &Variables) -> Variables {
    let all = std::env::vars_os().chain(more.clone());
    all.filter(|(name, _)| is_for(identity, &name.to_string_lossy())).collect()
}

fn is_for(identity: &Identity, name: &str) -> bool {
    // Each service gets a NATS login of its own, and none needs the operator's key.
    let is_operators = ["PLUMBLINE_TOKEN", "PLUMBLINE_NATS_"].iter().any(|it| name.starts_with(it));
    let rule = RULES.iter().find(|(pattern, _)| pattern.is_match(name));
    !is_operators
        && rule.is_none_or(|(_, roles)| roles.is_empty() || roles.contains(&identity.role()))
}
