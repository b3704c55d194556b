//! The NATS users, and all that each may publish and read. This is the one definition of them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{Kind, Queue, RecordKind};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Identity {
    /// Creates, backs up and restores the streams. No running service has it.
    Admin,
    Gateway,
    Router,
    Specialist(String),
    Executor,
    Critic,
    FeedbackIngestor,
    DriftDetector,
    Surgeon,
    /// Runs only where Slack is set up, so it is not among [`Self::services`].
    Slack,
}

impl Identity {
    /// The identities of a deployment's services.
    pub fn services<'a>(domains: impl IntoIterator<Item = &'a String>) -> Vec<Self> {
        let built_in = plumbline_proto::BUILT_IN_DOMAINS.map(str::to_owned);
        let domains: BTreeSet<String> = domains.into_iter().cloned().chain(built_in).collect();
        let specialists = domains.into_iter().map(Self::Specialist);
        [Self::Gateway, Self::Router, Self::Executor, Self::Critic]
            .into_iter()
            .chain([Self::FeedbackIngestor, Self::DriftDetector, Self::Surgeon])
            .chain(specialists)
            .collect()
    }

    /// The name that `plumbline serve` takes.
    pub fn role(&self) -> &'static str {
        match self {
            Self::Admin => "admin",
            Self::Gateway => "gateway",
            Self::Router => "router",
            Self::Specialist(_) => "specialist",
            Self::Executor => "sql-executor",
            Self::Critic => "critic",
            Self::FeedbackIngestor => "feedback-ingestor",
            Self::DriftDetector => "drift-detector",
            Self::Surgeon => "surgeon",
            Self::Slack => "slack",
        }
    }

    pub fn domain(&self) -> Option<&str> {
        match self {
            Self::Specialist(domain) => Some(domain),
            _ => None,
        }
    }

    /// The NATS user's name.
    pub fn user(&self) -> String {
        self.domain().map_or(self.role().to_owned(), |domain| format!("specialist-{domain}"))
    }

    /// Its name in the keys of the entries that it writes.
    pub fn party(&self) -> String {
        self.domain().map_or(format!("_{}", self.role()), str::to_owned)
    }

    /// A shared inbox prefix would show each user everyone's replies.
    pub(crate) fn inbox(&self) -> String {
        format!("_INBOX_{}", self.user())
    }

    /// Whether it may read the whole ledger.
    pub(crate) fn is_trusted(&self) -> bool {
        !matches!(self, Self::Specialist(_) | Self::Slack)
    }

    fn writes(&self) -> Vec<String> {
        use Kind::*;

        let party = self.party();
        let entries = |kinds: &[Kind], party: &str| {
            let subjects = |kind: &Kind| {
                let prefix = if kind.is_work() { "work.*" } else { "answers" };
                format!("{prefix}.*.{kind}.{party}.>")
            };
            kinds.iter().map(subjects).collect::<Vec<_>>()
        };
        let (own, any) = (|kinds| entries(kinds, &party), |kinds| entries(kinds, "*"));
        let records = |records: &[RecordKind]| {
            records.iter().map(|record_kind| record_kind.subjects()).collect()
        };
        let plain = |subjects: &[&str]| subjects.iter().map(|it| (*it).to_owned()).collect();
        let lists: Vec<Vec<String>> = match self {
            Self::Admin => vec![
                plain(&["$JS.API.>", "context.>", "call.*.status"]),
                // For restores and migrations.
                plain(&["$JS.SNAPSHOT.>", "$JS.ACK.>", "work.>", "answers.>"]),
                plain(&["history.>", "records.>"]),
            ],
            Self::Gateway => vec![
                own(&[Accepted, Cancel, Request, Thread, Share, Ended]),
                own(&[Confirmation, Feedback, Case, Decision, Post]),
                any(&[Retry]),
                // Publishing a context with a new domain makes that domain's queues.
                plain(&["context.>", "call.>", "history.>", "$JS.API.CONSUMER.CREATE.>"]),
                // It measures the streams and the queues, and removes what is finished or deleted.
                plain(&["$JS.API.STREAM.INFO.*", "$JS.API.CONSUMER.LIST.*"]),
                plain(&["$JS.API.CONSUMER.INFO.>"]),
                plain(&["work.*.filler", "answers.filler", "records.filler"]),
                plain(&["$JS.API.STREAM.MSG.DELETE.*", "$JS.API.STREAM.PURGE.*"]),
                records(&[
                    RecordKind::ALLOWANCES,
                    RecordKind::SPACE,
                    RecordKind::QUARANTINES,
                    RecordKind::SAVED,
                ]),
                records(&[RecordKind::BOARDS, RecordKind::MEMBERSHIPS, RecordKind::NOTICES]),
            ],
            Self::Router => vec![own(&[Request, Fault]), any(&[Task, Consult, Reply])],
            Self::Specialist(_) => vec![own(&[Turn, Request, Referral, Draft, Fault])],
            Self::Executor => vec![own(&[Fault, Claim, Outcome]), any(&[Receipt])],
            Self::Critic => vec![own(&[Answer, Request, Fault]), any(&[Task, Review])],
            Self::FeedbackIngestor => vec![
                own(&[Case, Note, Fault, Outcome]),
                records(&[RecordKind::LESSONS, RecordKind::CURSORS]),
                plain(&["call.sql-executor.usage"]),
            ],
            Self::DriftDetector => vec![
                own(&[Case, Request, Fault, Outcome]),
                records(&[RecordKind::DRIFTS, RecordKind::BASELINES]),
            ],
            Self::Slack => vec![own(&[Chat, Outcome, Fault])],
            Self::Surgeon => {
                vec![own(&[Fault, Outcome]), records(&[RecordKind::PROPOSALS, RecordKind::RECALLS])]
            }
        };
        lists.concat()
    }

    /// The subjects that it may read, starting from the question's id.
    fn reads(&self) -> Vec<String> {
        match self.domain() {
            Some(domain) => vec![format!("*.*.{domain}.>"), "*.cancel.>".to_owned()],
            None if *self == Self::Slack => {
                vec![format!("*.*.{}.>", self.party()), "*.post.>".to_owned()]
            }
            None => vec![">".to_owned()],
        }
    }

    fn permissions(&self) -> Value {
        let mut publish = self.writes();
        let mut subscribe = vec![format!("{}.>", self.inbox()), format!("call.{}.>", self.user())];
        let context = if *self == Self::Slack { "layout" } else { ">" };
        publish.push(format!("$JS.API.DIRECT.GET.CONTEXT.context.{context}"));
        for end in self.reads() {
            publish.push(format!("$JS.API.DIRECT.GET.*.work.*.{end}"));
            publish.push(format!("$JS.API.DIRECT.GET.ANSWERS.answers.{end}"));
            subscribe.push(format!("live.{end}"));
        }
        if self.is_trusted() {
            publish.push("$JS.API.DIRECT.GET.RECORDS.records.>".to_owned());
            publish.push("$JS.API.DIRECT.GET.ANSWERS.history.>".to_owned());
            publish.push("$JS.API.STREAM.MSG.GET.*".to_owned());
            publish.push("$JS.API.STREAM.INFO.RECORDS".to_owned());
        }
        for queue in Queue::of(self) {
            let name = queue.name();
            publish.push(format!("$JS.API.CONSUMER.INFO.*.{name}"));
            publish.push(format!("$JS.API.CONSUMER.MSG.NEXT.*.{name}"));
            publish.push(format!("$JS.ACK.*.{name}.>"));
        }
        json!({
            "publish": { "allow": publish },
            "subscribe": { "allow": subscribe },
            // One reply to each diagnostic or export call that it receives.
            "allow_responses": { "max": 1, "expires": "10m" },
        })
    }
}

/// The `authorization` block of a NATS configuration, for identities and their passwords.
pub fn authorization<'a>(users: impl IntoIterator<Item = (&'a Identity, &'a String)>) -> Value {
    let user = |(identity, password): (&Identity, &String)| json!({ "user": identity.user(), "password": password, "permissions": identity.permissions() });
    json!({ "users": users.into_iter().map(user).collect::<Vec<_>>() })
}
