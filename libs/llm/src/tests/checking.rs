//! The check that `plumbline doctor` makes.

use plumbline_proto::{ModelCheck, SourceStatus};
use serde_json::json;

use super::question::{MODELS, client, client_of};
use super::server::{Server, fail, say};
use super::stand_ins::provider;
use crate::{Client, Role, check_models};

async fn check_all(client: &Client) -> Vec<SourceStatus> {
    let names = check_models(Some(client), ModelCheck::default()).await;
    assert_eq!(names.results, []);
    check_models(Some(client), names).await.results
}

#[tokio::test]
async fn each_model_that_a_specialist_may_use_gets_one_call() {
    let (server, extras) = (Server::start(vec![provider(999)]).await, MODELS.join(","));
    let vars = [("LLM_FALLBACK_MODEL", MODELS[1]), ("LLM_EXTRA_MODELS", &extras)];
    let results = check_all(&client(&server, MODELS[0], &vars)).await;
    assert_eq!((results.len(), server.seen().len()), (5, 5));
    for (result, model) in results.iter().zip(MODELS) {
        assert_eq!(result.name, format!("model {model}"));
        assert!(result.reachable && result.detail.starts_with("called a tool"), "{result:?}");
    }
}

#[tokio::test]
async fn a_failure_is_reported_at_once_and_a_missing_ability_by_whether_the_role_needs_it() {
    let no_tools = || vec![fail(400, json!("m does not support tools")), say("Ready")];
    let no_effort = vec![fail(400, json!("m does not support thinking")), provider(999)];
    for (role, script, reachable, warnings, detail) in [
        (Role::Specialist, vec![fail(503, json!("Down today"))], false, 0, "Down today"),
        (Role::Specialist, no_tools(), false, 0, "does not support tools"),
        (Role::Router, no_tools(), true, 0, "without a tool call"),
        (Role::Surgeon, vec![say("Ready")], true, 1, "without a tool call"),
        (Role::Specialist, no_effort, true, 1, "called a tool"),
    ] {
        let server = Server::start(script).await;
        let vars = [("LLM_EFFORT", "low"), ("PLUMBLINE_LLM_RETRIES", "")];
        let result = check_all(&client_of(role, &server, "m", &vars)).await.remove(0);
        assert_eq!((result.reachable, result.warnings.len()), (reachable, warnings), "{result:?}");
        assert!(result.detail.contains(detail) && server.seen().len() <= 2, "{result:?}");
    }
}

#[tokio::test]
async fn roles_share_a_check_only_if_they_call_the_model_in_the_same_way() {
    let server = Server::start(vec![say("Ready")]).await;
    let name = async |role, vars: &[(&str, &str)]| {
        check_models(Some(&client_of(role, &server, "m", vars)), ModelCheck::default()).await.models
    };
    let usual = name(Role::Specialist, &[]).await;
    assert_eq!(name(Role::Critic, &[]).await, usual);
    assert_ne!(name(Role::Critic, &[("LLM_API_KEY", "another")]).await, usual);
    assert_ne!(name(Role::Critic, &[("LLM_EFFORT_CRITIC", "low")]).await, usual);
}
