//! The NATS users, and all that each may publish and read. This is the one definition of them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{Queue, Shelf};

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
        let built_in = plumbline_knowledge::BUILT_IN_DOMAINS.map(str::to_owned);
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

    /// The party under which it writes.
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
        let party = self.party();
        let own = |kinds: &[&str]| {
            kinds.iter().map(|kind| format!("ledger.*.{kind}.{party}.>")).collect()
        };
        let any = |kinds: &[&str]| kinds.iter().map(|kind| format!("ledger.*.{kind}.>")).collect();
        let shelves = |shelves: &[Shelf]| shelves.iter().map(|shelf| shelf.subjects()).collect();
        let lists: [Vec<String>; 2] = match self {
            Self::Admin => {
                let usual = ["$JS.API.>", "context.>", "call.*.status"];
                let backups = ["$JS.SNAPSHOT.>", "$JS.ACK.LEDGER.>", "ledger.filler"];
                [
                    [usual, backups].concat().into_iter().map(String::from).collect(),
                    any(&["fault", "outcome._slack"]),
                ]
            }
            Self::Gateway => [
                own(&[
                    "accepted",
                    "cancel",
                    "request",
                    "thread",
                    "share",
                    "ended",
                    "confirmation",
                    "feedback",
                    "decision",
                    "post",
                ]),
                // Publishing a context with a new domain makes that domain's queues.
                [
                    ["context.>", "call.>", "$JS.API.CONSUMER.CREATE.LEDGER.>"]
                        .map(String::from)
                        .into(),
                    vec!["$JS.API.STREAM.INFO.LEDGER".to_owned()],
                    any(&["retry"]),
                    shelves(&[Shelf::ALLOWANCES, Shelf::HISTORY, Shelf::QUARANTINES, Shelf::SAVED]),
                    shelves(&[Shelf::MEMBERSHIPS]),
                ]
                .concat(),
            ],
            Self::Router => [own(&["request", "fault"]), any(&["task", "consult", "reply"])],
            Self::Specialist(_) => {
                [own(&["turn", "request", "referral", "draft"]), own(&["fault"])]
            }
            Self::Executor => [own(&["fault", "claim", "outcome"]), any(&["receipt"])],
            Self::Critic => [own(&["answer", "fault"]), any(&["task", "review"])],
            Self::FeedbackIngestor => {
                let usage = vec!["call.sql-executor.usage".to_owned()];
                [
                    own(&["case", "note", "fault", "outcome"]),
                    [shelves(&[Shelf::LESSONS, Shelf::CURSORS]), usage].concat(),
                ]
            }
            Self::DriftDetector => [
                own(&["case", "request", "fault", "outcome"]),
                shelves(&[Shelf::DRIFTS, Shelf::BASELINES]),
            ],
            Self::Slack => [own(&["chat", "outcome"]), own(&["fault"])],
            Self::Surgeon => {
                [own(&["fault", "outcome"]), shelves(&[Shelf::PROPOSALS, Shelf::RECALLS])]
            }
        };
        lists.concat()
    }

    /// The ends of the subjects, after `ledger.` or `live.`, that it may read.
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
        if *self != Self::Slack {
            publish.push("$JS.API.DIRECT.GET.CONTEXT.context.>".to_owned());
        }
        for end in self.reads() {
            publish.push(format!("$JS.API.DIRECT.GET.LEDGER.ledger.{end}"));
            subscribe.push(format!("live.{end}"));
        }
        if self.is_trusted() {
            publish.push("$JS.API.DIRECT.GET.RECORDS.records.>".to_owned());
            publish.push("$JS.API.STREAM.MSG.GET.*".to_owned());
        }
        if *self == Self::Gateway {
            // It reports every queue's lag.
            publish.push("$JS.API.CONSUMER.LIST.LEDGER".to_owned());
        }
        for queue in Queue::of(self) {
            let name = queue.name();
            publish.push(format!("$JS.API.CONSUMER.INFO.LEDGER.{name}"));
            publish.push(format!("$JS.API.CONSUMER.MSG.NEXT.LEDGER.{name}"));
            publish.push(format!("$JS.ACK.LEDGER.{name}.>"));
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
