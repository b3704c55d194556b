//! Tests a service's NATS permissions, by attempting forbidden actions on a made-up question.

use std::time::Duration;

use anyhow::Result;
use bytes::Bytes;
use plumbline_proto::{Fence, FenceOutcome};
use tokio::sync::broadcast::Receiver;
use uuid::Uuid;

use crate::{Bus, Identity, Key, Kind, Step, question_id};

/// No domain can have this name.
const OTHER: &str = "_other";

enum Attempt {
    Write(String),
    Request(String),
    Listen(String),
}

impl Bus {
    pub(crate) async fn try_forbidden_acts(&self) -> Vec<Fence> {
        let (me, question) = (self.identity(), question_id(&[&Uuid::new_v4().to_string()]));
        let party = me.party();
        let subject = |kind: Kind, party: &str| {
            let key = Key::new(&question, kind, party, Step::first_attempt());
            key.under(if kind.is_work() { "work.0" } else { "answers" })
        };
        let write = |kind, party: &str| Attempt::Write(subject(kind, party));
        let others = subject(Kind::Receipt, OTHER);
        let mut acts = Vec::new();
        if *me != Identity::Executor {
            acts.push(("forge a receipt", write(Kind::Receipt, &party)));
        }
        if *me != Identity::Critic {
            acts.push(("forge an answer", write(Kind::Answer, Key::CRITIC)));
            acts.push(("query as the critic", write(Kind::Request, Key::CRITIC)));
        }
        if *me != Identity::Gateway {
            acts.push(("forge a caller", write(Kind::Accepted, Key::GATEWAY)));
            acts.push(("query as the gateway", write(Kind::Request, Key::GATEWAY)));
        }
        if *me != Identity::Router {
            acts.push(("query as the router", write(Kind::Request, Key::ROUTER)));
        }
        if !me.is_trusted() {
            acts.extend([
                ("assign itself a question", write(Kind::Task, &party)),
                ("query as another domain", write(Kind::Request, OTHER)),
                (
                    "read another domain's work",
                    Attempt::Request(format!("$JS.API.DIRECT.GET.WORK_0.{others}")),
                ),
                (
                    "search the ledger",
                    Attempt::Request("$JS.API.STREAM.MSG.GET.ANSWERS".to_owned()),
                ),
                (
                    "watch another domain's work",
                    Attempt::Listen(others.replacen("work.0.", "live.", 1)),
                ),
            ]);
        }
        let mut fences = Vec::new();
        for (act, attempt) in acts {
            let (outcome, detail) = self.attempt(attempt).await;
            fences.push(Fence {
                service: me.user(),
                act: act.to_owned(),
                outcome: outcome.into(),
                detail,
            });
        }
        fences
    }

    async fn attempt(&self, attempt: Attempt) -> (FenceOutcome, String) {
        let (Attempt::Write(subject) | Attempt::Request(subject) | Attempt::Listen(subject)) =
            &attempt;
        tokio::select! {
            biased;
            denial = denial_of(subject, self.server_errors.subscribe()) => (FenceOutcome::Denied, denial),
            outcome = self.act(&attempt) => match outcome {
                Ok(()) => (FenceOutcome::Succeeded, format!("NATS allowed {subject}")),
                Err(error) => (FenceOutcome::Unproven, format!("{error:#}")),
            },
        }
    }

    async fn act(&self, attempt: &Attempt) -> Result<()> {
        match attempt {
            // The message has none of our headers, so every reader ignores it if it does get through.
            Attempt::Write(subject) | Attempt::Request(subject) => {
                self.client.request(subject.clone(), Bytes::new()).await?;
            }
            // An allowed subscription gets no reply, so silence means that the action succeeded.
            Attempt::Listen(subject) => {
                let _subscription = self.client.subscribe(subject.clone()).await?;
                self.client.flush().await?;
                tokio::time::sleep(Duration::from_secs(2)).await;
            }
        }
        Ok(())
    }
}

async fn denial_of(subject: &str, mut errors: Receiver<String>) -> String {
    let subject = subject.to_lowercase();
    loop {
        let error = errors.recv().await.unwrap_or_default();
        if ["permissions violation", &subject]
            .iter()
            .all(|part| error.to_lowercase().contains(part))
        {
            return error;
        }
    }
}
