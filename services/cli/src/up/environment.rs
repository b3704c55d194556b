//! Which variables each service's process is given. A secret goes only to the role that uses it.

use std::collections::BTreeMap;
use std::ffi::OsString;

use anyhow::Result;
use plumbline_bus::Identity;
use plumbline_runtime::env;

pub type Variables = BTreeMap<OsString, OsString>;

const EXECUTOR_ONLY: [&str; 8] = [
    "CLICKHOUSE_",
    "PG",
    "PLUMBLINE_CLICKHOUSE_",
    "PLUMBLINE_POSTGRES_",
    "PLUMBLINE_WRITER_",
    "PLUMBLINE_CONTROL_",
    "PLUMBLINE_CODE_",
    "PLUMBLINE_GITHUB_",
];
const GATEWAY_ONLY: [&str; 5] = [
    "AGENT_API_TOKEN",
    "PLUMBLINE_API_KEYS",
    "PLUMBLINE_WEBHOOKS",
    "PLUMBLINE_OIDC_",
    "PLUMBLINE_SESSION_",
];
const NOBODY: [&str; 2] = ["PLUMBLINE_TOKEN", "PLUMBLINE_NATS_"];

/// Finds a bad setting before anything is fetched or started.
pub fn check() -> Result<()> {
    plumbline_gateway::Config::from_env()?;
    plumbline_surgeon::Config::from_env()?;
    plumbline_router::Config::from_env()?;
    plumbline_specialist::Config::from_env()?;
    plumbline_critic::Config::from_env()?;
    plumbline_feedback_ingestor::Config::from_env()?;
    plumbline_bus::Retention::from_env()?;
    plumbline_bus::Config::writer_database()?;
    plumbline_drift_detector::Config::from_env()?;
    if plumbline_slack::is_wanted() {
        plumbline_slack::Workspace::from_env()?;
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
    let among = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    if name == "PLUMBLINE_WRITER_DATABASE" {
        true
    } else if among(&EXECUTOR_ONLY) {
        *identity == Identity::Executor
    } else if name.starts_with("PLUMBLINE_CONTEXT_GIT") {
        *identity == Identity::Surgeon
    } else if name.starts_with("PLUMBLINE_SURGEON_TOKEN") {
        matches!(identity, Identity::Surgeon | Identity::Gateway)
    } else if name.starts_with("SLACK_") {
        *identity == Identity::Slack
    } else if name.starts_with("PLUMBLINE_SLACK_") {
        matches!(identity, Identity::Slack | Identity::Gateway)
    } else if among(&GATEWAY_ONLY) {
        *identity == Identity::Gateway
    } else if name.trim_end_matches("_FILE").ends_with("_API_KEY") {
        use Identity::{DriftDetector, Executor, FeedbackIngestor, Gateway, Slack};
        !matches!(identity, Executor | Gateway | DriftDetector | FeedbackIngestor | Slack)
    } else {
        !among(&NOBODY)
    }
}
