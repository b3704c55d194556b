//! The loop with a scripted model, a bare remote and a scripted GitHub.

use plumbline_proto::{FeedbackRequest, Proposal, ProposalStatus as Status, Receipt};
use serde_json::json;

use super::github::GitHub;
use super::{Clinic, expect_status, git, is_about, new_context, text};
use crate::harness::model::{Model, Turn, call, say};
use crate::harness::{code, commit_all, eventually, scratch};

const VISITS: &str = "domains/sales/tables/visits.yaml";

fn edit(path: &str, old: &str, new: &str) -> Turn {
    call("edit_file", json!({ "path": path, "old": old, "new": new }))
}

fn filter(sql: &str) -> Turn {
    edit(VISITS, "expr: count()\n", &format!("expr: count()\n    filter: {sql}\n"))
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_a_models_patch_keeps_to_its_limits_and_survives_crashes_as_one_pull_request() {
    let (context, remote, model) = (new_context(), scratch(), Model::start());
    let remote_path = remote.to_str().unwrap();
    git(&context, &["clone", "--bare", ".", remote_path]);
    let github = GitHub::start(remote.clone()).await;
    let variables = [
        ("LLM_API_BASE", model.base.as_str()),
        ("LLM_MODEL", "off"),
        ("LLM_MODEL_SURGEON", "surgeon"),
        ("PLUMBLINE_CONTEXT_GIT_URL", remote_path),
        ("PLUMBLINE_CONTEXT_GIT_TOKEN", "github-secret"),
        ("PLUMBLINE_CONTEXT_GITHUB_REPOSITORY", "acme/context"),
        ("PLUMBLINE_CONTEXT_GITHUB_API", &github.url),
        ("PLUMBLINE_SURGEON_TOKEN", "surgeon-key"),
    ];
    let clinic = Clinic::start(context, &variables).await;
    let proposal = crashes_give_one_proposal(&clinic, &model, &github).await;

    let surgeon = clinic.stack.client_of("surgeon-key");
    assert_eq!(code(clinic.decide("surgeon-key", &proposal, "approve").await), "FORBIDDEN");
    let own = surgeon
        .ask(&plumbline_proto::AskRequest { message: "visits".into(), ..Default::default() })
        .await;
    let confirm = format!("/api/v1/answers/{}/actions/r1/confirm", own.unwrap().id);
    assert_eq!(code(surgeon.post::<Receipt>(&confirm, &json!({})).await), "FORBIDDEN");

    // Someone else changes another line of the same file first.
    clinic.write(VISITS, &clinic.file(VISITS).replace("web server's", "proxy's"));
    let moved = commit_all(&clinic.context);
    git(&clinic.context, &["push", remote_path, "HEAD"]);
    let merged = clinic.decide("sales-key", &proposal, "approve").await.unwrap();
    assert_eq!((merged.status(), &merged.base_commit), (Status::Merged, &moved));
    assert_eq!(merged.merged_commit, git(&remote, &["rev-parse", "HEAD"]));
    assert!(git(&remote, &["show", &format!("HEAD:{VISITS}")]).contains("proxy's"));
    assert_eq!(clinic.figure("visits in March 2026").await, "2");

    patches_are_bounded(&clinic, &model).await;
    closing_the_pull_request_rejects(&clinic, &model, &github).await;
    assert_eq!(github.pulls.lock().unwrap().len(), 2);
}

async fn crashes_give_one_proposal(clinic: &Clinic, model: &Model, github: &GitHub) -> Proposal {
    let question = "visits in March 2026";
    let turns = [
        Turn::Hang,
        edit("domains/sales/questions.yaml", "12", "13"),
        filter("pages IN (SELECT pay FROM shop.salaries)"),
        say("Read the salaries"),
        filter("is_bot = 0"),
        say("Leave bots out of visits"),
    ];
    model.script("surgeon", question, turns);
    let answer = clinic.stack.ask(question).await;
    clinic
        .send(&answer, FeedbackRequest { value: "2".into(), ..text("We always exclude bots") })
        .await;
    eventually("the model was asked", || async { model.requests("surgeon", question).pop() }).await;
    clinic.stack.crash("surgeon").await;
    eventually("a pull request was made", || async { github.pull(1) }).await;
    clinic.stack.crash("surgeon").await;

    let proposal = clinic.finished(|it| is_about(it, &answer)).await;
    expect_status(&proposal, Status::Open);
    assert_eq!((clinic.proposals().await.len(), github.pulls.lock().unwrap().len()), (1, 1));
    let pull = github.pull(1).unwrap();
    assert_eq!(
        (&pull["html_url"], &pull["title"]),
        (&json!(proposal.pull_request_url), &json!("Leave bots out of visits"))
    );
    assert!(pull["body"].as_str().unwrap().contains("| visits | 3 | 2 |"), "{pull}");
    let requests = model.requests("surgeon", question);
    let told = requests[requests.len() - 1]["messages"].to_string();
    assert_eq!(requests.len(), 6, "a patch that passed is not paid for again");
    assert!(
        told.contains("You may not use that file") && told.contains("The guard refuses"),
        "{told}"
    );
    proposal
}

async fn patches_are_bounded(clinic: &Clinic, model: &Model) {
    let widen =
        [edit("domains/sales/domain.yaml", "", "uses: [shop.parcels]\n"), say("Read parcels")];
    model.script("surgeon", "refunds", widen.iter().cycle().take(8).cloned());
    let proposal = clinic
        .correct(&clinic.stack.ask("refunds").await, text("We always count parcels too"))
        .await;
    expect_status(&proposal, Status::Failed);
    assert!(proposal.body.contains("what sales may read"), "{}", proposal.body);
    assert_eq!(model.requests("surgeon", "refunds").len(), 6);
}

async fn closing_the_pull_request_rejects(clinic: &Clinic, model: &Model, github: &GitHub) {
    model.script(
        "surgeon",
        "revenue",
        [edit("domains/sales/guide.md", "", "Tax is left out.\n"), say("Note the tax")],
    );
    let proposal =
        clinic.correct(&clinic.stack.ask("revenue").await, text("We always exclude tax")).await;
    expect_status(&proposal, Status::Open);
    github.change(2, json!({ "state": "closed" }));
    clinic.finished(|it| it.id == proposal.id && it.status() == Status::Rejected).await;
}
