//! From a correction or a drift to a merged change, with real git, ClickHouse and NATS.

mod github;
mod owners;
mod suggest;
mod with_model;
mod without_model;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use plumbline_proto::case::About;
use plumbline_proto::{
    Answer, DriftReport, FeedbackRequest, Proposal, ProposalList, ProposalStatus as Status,
};
use plumbline_testkit::ClickHouse;
use serde_json::Value;

use crate::harness::{Stack, commit_all, eventually, repository, scratch};

const KEYS: &str = "[{key: asker-key, user: analyst, groups: [logistics]}, \
                    {key: sales-key, user: lead, groups: [sales-data], role: owner}, \
                    {key: stock-key, user: logistics, role: owner}]";

struct Clinic {
    stack: Stack,
    clickhouse: ClickHouse,
    /// The context's repository, with its branch checked out.
    context: PathBuf,
}

/// A repository of the test's context.
fn new_context() -> PathBuf {
    let folder = scratch();
    for (name, text) in
        plumbline_client::bundle::files_in(&repository("tests/proposals/context")).unwrap()
    {
        fs::create_dir_all(folder.join(&name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
    commit_all(&folder);
    folder
}

fn git(folder: &Path, arguments: &[&str]) -> String {
    let output = Command::new("git").args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn text(words: &str) -> FeedbackRequest {
    FeedbackRequest { text: words.to_owned(), ..Default::default() }
}

impl Clinic {
    async fn start(context: PathBuf, variables: &[(&str, &str)]) -> Self {
        let clickhouse = ClickHouse::start(include_str!("../shop/users.xml")).await;
        clickhouse.script(include_str!("schema.sql")).await;
        clickhouse.script(include_str!("mart.sql")).await;
        let host = clickhouse.url();
        let usual = [
            ("CLICKHOUSE_HOST", host.as_str()),
            ("CLICKHOUSE_USER", "reader"),
            ("CLICKHOUSE_PASSWORD", "reader-secret"),
            ("AGENT_API_TOKEN", "admin-key"),
            ("PLUMBLINE_API_KEYS", KEYS),
            ("PLUMBLINE_SURGEON_POLL_SECONDS", "0.5"),
        ];
        let arguments = ["--context", context.to_str().unwrap()];
        let stack = Stack::start(&arguments, &[&usual, variables].concat()).await;
        let clinic = Self { stack, clickhouse, context };
        clinic.scan().await;
        clinic
    }

    async fn scan(&self) -> DriftReport {
        self.stack.client().post("/api/v1/drift", &()).await.unwrap()
    }

    /// The proposal that a change to one of the warehouse's tables leads to.
    async fn after(&self, table: &str, change: &str) -> Proposal {
        self.clickhouse.script(change).await;
        let report = self.scan().await;
        let drift = report.drifts.iter().find(|drift| drift.table == table);
        let id = &drift.unwrap_or_else(|| panic!("{report:#?}")).id;
        self.finished(|proposal| proposal.id == *id).await
    }

    async fn send(&self, answer: &Answer, feedback: FeedbackRequest) {
        let feedback = FeedbackRequest { answer_id: answer.id.clone(), ..feedback };
        self.stack.client().post::<Value>("/api/v1/feedback", &feedback).await.unwrap();
    }

    /// The proposal that feedback on an answer leads to.
    async fn correct(&self, answer: &Answer, feedback: FeedbackRequest) -> Proposal {
        self.send(answer, feedback).await;
        self.finished(|proposal| is_about(proposal, answer)).await
    }

    async fn proposals(&self) -> Vec<Proposal> {
        self.stack.client().get::<ProposalList>("/api/v1/proposals").await.unwrap().proposals
    }

    async fn finished(&self, wanted: impl Fn(&Proposal) -> bool) -> Proposal {
        let is_finished = |it: &Proposal| it.status() != Status::Working || !it.problem.is_empty();
        let find = || async {
            self.proposals().await.into_iter().find(|it| wanted(it) && is_finished(it))
        };
        eventually("the surgeon finished", find).await
    }

    async fn decide(&self, key: &str, proposal: &Proposal, verb: &str) -> anyhow::Result<Proposal> {
        self.stack
            .client_of(key)
            .post(&format!("/api/v1/proposals/{}/{verb}", proposal.id), &())
            .await
    }

    async fn again(&self, answer: &Answer) -> Answer {
        self.stack.client().get(&format!("/api/v1/answers/{}", answer.id)).await.unwrap()
    }

    /// The one cell of a question's result.
    async fn figure(&self, question: &str) -> String {
        let answer = self.stack.ask(question).await;
        answer.receipts.last().map_or(answer.text, |it| crate::harness::rows(it).concat())
    }

    fn file(&self, path: &str) -> String {
        fs::read_to_string(self.context.join(path)).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.context.join(path), text).unwrap();
    }
}

fn is_about(proposal: &Proposal, answer: &Answer) -> bool {
    match proposal.case.as_ref().and_then(|case| case.about.as_ref()) {
        Some(About::Lesson(lesson)) => lesson.examples.iter().any(|it| it.answer_id == answer.id),
        _ => false,
    }
}

#[track_caller]
fn expect_status(proposal: &Proposal, status: Status) {
    assert_eq!(
        proposal.status(),
        status,
        "{}\n{}\n{}",
        proposal.problem,
        proposal.body,
        proposal.diff
    );
}
