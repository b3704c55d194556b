//! Internal: the router. It gives each question to a domain, and passes specialists' referrals on.
//! It holds no rule about any domain.

mod choose;
mod model;
mod referrals;

use std::sync::Arc;

use anyhow::Result;
use futures::future::try_join_all;
use plumbline_bus::{Accepted, Bus, Contexts, Diagnose, Entry, Key, Kind, Outcome, Service, Step};
use plumbline_llm::{Client, Role};
use plumbline_proto::{
    Acceptance, Error, Fault, Receipt, ServiceStatus, SourceCall, SourceRequest, Task, Usage,
    source_call,
};
use plumbline_question_parser::Lookup;
use plumbline_runtime::CancellationToken;

use crate::choose::Choice;

/// After this share of the question's time, it is routed without the searches for values.
const LOOK_UP_UNTIL: f64 = 0.1;

pub struct Config {
    model: Option<Client>,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        Ok(Self { model: Client::from_env(Role::Router, None)? })
    }
}

struct Router {
    bus: Bus,
    contexts: Contexts,
    model: Option<Client>,
}

/// Serves until `shutdown`.
pub async fn serve(config: Config, bus: Bus, shutdown: CancellationToken) -> Result<()> {
    let router = Router { contexts: Contexts::new(&bus), bus: bus.clone(), model: config.model };
    bus.serve(Arc::new(router), &shutdown).await
}

impl Service for Router {
    async fn handle(&self, entry: Entry) -> Result<Outcome> {
        match entry.key.kind {
            Kind::Referral => self.refer(&entry).await?,
            _ => self.route(&entry).await?,
        }
        Ok(Outcome::Done)
    }
}

impl Router {
    async fn route(&self, entry: &Entry) -> Result<()> {
        let question = &entry.key.question;
        let acceptance: Acceptance = entry.decode()?;
        let accepted = Accepted::new(Some(acceptance.clone()))?;
        if accepted.time_left().is_zero() || self.was_routed(entry).await? {
            return Ok(());
        }
        let known = self.contexts.get(&accepted.pointers).await?.seen_by(&accepted.caller);
        let model = self.model.as_ref().filter(|_| !accepted.request.no_model);
        let mut lookups = None;
        let (domain, routing) = loop {
            match (choose::by_words(&known, &accepted, lookups.as_deref()), model) {
                (Choice::LookUp(wanted), _) => {
                    lookups = Some(self.look_up(question, &accepted, wanted).await?)
                }
                (Choice::Guess(guess), Some(client)) => {
                    let (named, usage) = model::choose(client, &known, &accepted).await;
                    break (named.unwrap_or(guess), usage);
                }
                (Choice::Sure(domain) | Choice::Guess(domain), _) => {
                    break (domain, Usage::default());
                }
                (Choice::Nobody(reason), _) => return self.decline(question, reason).await,
            }
        };
        let task = Task {
            acceptance: Some(acceptance),
            routing: Some(routing),
            lookups: lookups.unwrap_or_default(),
            routing_model: model.map(Client::model).unwrap_or_default().to_owned(),
            ..Default::default()
        };
        let key = Key::new(question, Kind::Task, &domain, Step::first_leg().version(0));
        self.bus.write(&key, &task).await.map(drop)
    }

    async fn look_up(
        &self,
        question: &str,
        accepted: &Accepted,
        wanted: Vec<Lookup>,
    ) -> Result<Vec<Receipt>> {
        let party = self.bus.identity().party();
        let searches = wanted.into_iter().zip(1..).map(async |(Lookup { domain, lookup }, n)| {
            let key = |kind| Key::new(question, kind, &party, Step::first_leg().lookup(n));
            let call =
                Some(SourceCall { host_id: None, kind: Some(source_call::Kind::Lookup(lookup)) });
            let request = SourceRequest { call, domain, acceptance: None };
            self.bus.call(&key(Kind::Request), &request, &key(Kind::Receipt)).await
        });
        let receipts =
            tokio::time::timeout_at(accepted.instant_at(LOOK_UP_UNTIL), try_join_all(searches));
        receipts.await.unwrap_or(Ok(Vec::new()))
    }

    /// A model asked twice may choose differently, and two specialists would then both work.
    async fn was_routed(&self, entry: &Entry) -> Result<bool> {
        let tasks =
            self.bus.history(&entry.key.question, Some(Kind::Task), entry.sequence, u64::MAX);
        Ok(entry.redelivered && !tasks.await?.is_empty())
    }

    async fn decline(&self, question: &str, reason: &str) -> Result<()> {
        let error = Some(Error::new("NO_DOMAIN", reason));
        let key = Key::new(question, Kind::Fault, &self.bus.identity().party(), Step::first_leg());
        self.bus.write(&key, &Fault { error, declined: true, ..Default::default() }).await.map(drop)
    }
}

impl Diagnose for Router {
    async fn status(&self, _: bool) -> Result<ServiceStatus> {
        self.contexts.published().await?;
        Ok(ServiceStatus { detail: Client::summary(self.model.as_ref()), ..Default::default() })
    }
}
