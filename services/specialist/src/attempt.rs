//! One specialist's part of one question, and everything that it sends on the bus.

use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use plumbline_bus::{Accepted, Body, Bus, Entry, Key, Kind, Step};
use plumbline_catalog::{Catalog, Contexts};
use plumbline_context::Domain;
use plumbline_proto::consult::Ask;
use plumbline_proto::{
    Code, Consult, Draft, Exchange, HandOff, OverviewCall, Receipt, Referral, Reply, SourceCall,
    SourceRequest, Task, Turn, draft, referral, source_call,
};
use plumbline_question_parser::Found;
use plumbline_runtime::telemetry::Span;

pub struct Attempt {
    bus: Bus,
    /// The question, this domain, and the attempt's own step.
    key: Key,
    known: Arc<Catalog>,
    control: bool,
    pub accepted: Accepted,
    /// What another domain asked, if this attempt is a consultation.
    pub consulted: Option<Ask>,
    /// The searches for values that the router has made.
    pub found: Vec<Found>,
    /// What the question came to with no model, if it has been read for this domain already.
    pub without_model: Option<draft::Kind>,
    /// The number of the draft that is wanted, from 0.
    pub version: u32,
    /// Whether some of its turns may be on the ledger already.
    resumed: bool,
    calls: u32,
    lookups: u32,
}

/// What the decisions without I/O may know of an attempt.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub context: &'a Catalog,
    pub domain: &'a Domain,
    pub accepted: &'a Accepted,
    pub question: &'a str,
    pub history: &'a [Exchange],
    /// A consulted specialist can't refer in its turn, so no two ever wait for each other.
    pub may_refer: bool,
    pub may_control: bool,
}

pub enum Ending {
    /// With the receipts that it rests on, which only a consulting domain needs to be told.
    Draft(Draft, Vec<String>),
    HandedOff,
}

impl From<draft::Kind> for Ending {
    fn from(kind: draft::Kind) -> Self {
        let receipts = match &kind {
            draft::Kind::Governed(governed) => governed.receipt_ids.clone(),
            _ => Vec::new(),
        };
        Self::Draft(Draft { kind: Some(kind), ..Default::default() }, receipts)
    }
}

impl Attempt {
    pub async fn new(bus: &Bus, contexts: &Contexts, entry: &Entry, control: bool) -> Result<Self> {
        let task: Task = entry.decode()?;
        let (step, version) = entry.key.step.split_version().context("the task has no version")?;
        let accepted = Accepted::new(task.acceptance)?;
        let known = contexts.get(&accepted.pointers).await?.seen_by(&accepted.caller);
        let domain = &entry.key.party;
        ensure!(known.domains.contains_key(domain), "the context has no domain {domain}");
        let (bus, key) = (bus.clone(), entry.key.sibling(Kind::Task, step));
        let found = task.lookups.iter().filter_map(Found::from_receipt).collect();
        let consulted = task.consult.and_then(|consult| consult.ask);
        Ok(Self {
            bus,
            key,
            known,
            control,
            accepted,
            consulted,
            found,
            without_model: task.without_model.and_then(|draft| draft.kind),
            version,
            resumed: entry.redelivered || version > 0,
            calls: 0,
            lookups: 0,
        })
    }

    pub fn scope(&self) -> Scope<'_> {
        let (question, history) = match &self.consulted {
            Some(Ask::Question(question)) => (question, &[][..]),
            _ => (&self.accepted.request.message, &self.accepted.history[..]),
        };
        Scope {
            context: &self.known,
            domain: &self.known.domains[&self.key.party],
            accepted: &self.accepted,
            question,
            history,
            may_refer: self.consulted.is_none(),
            may_control: self.control && self.consulted.is_none(),
        }
    }

    pub fn next_call(&mut self) -> Step {
        self.calls += 1;
        self.key.step.call(self.calls)
    }

    pub fn next_lookup(&mut self) -> Step {
        self.lookups += 1;
        self.key.step.lookup(self.lookups)
    }

    /// Has the sql-executor open a source. The receipt may carry an error.
    pub async fn open(&self, step: Step, call: SourceCall) -> Result<Receipt> {
        let request = SourceRequest { call: Some(call), ..Default::default() };
        self.call(step, Kind::Request, &request, Kind::Receipt).await
    }

    /// It is on the ledger like any result, so resumed work builds the same prompt.
    pub async fn overview(&self, call: OverviewCall) -> Result<Receipt> {
        let kind = Some(source_call::Kind::Overview(call));
        self.open(self.key.step.overview(), SourceCall { host_id: None, kind }).await
    }

    pub async fn consult(&self, step: Step, domain: &str, ask: Ask) -> Result<Reply> {
        let consult = referral::Kind::Consult(Consult { ask: Some(ask) });
        plumbline_bus::free_slot_if_slow(self.refer(step, domain, consult)).await
    }

    pub async fn hand_off(&self, step: Step, domain: &str) -> Result<Reply> {
        self.refer(step, domain, referral::Kind::HandOff(HandOff {})).await
    }

    async fn refer(&self, step: Step, domain: &str, kind: referral::Kind) -> Result<Reply> {
        let referral = Referral { domain: domain.to_owned(), kind: Some(kind) };
        self.call(step, Kind::Referral, &referral, Kind::Reply).await
    }

    async fn call<T: Body>(
        &self,
        step: Step,
        kind: Kind,
        body: &impl Body,
        back: Kind,
    ) -> Result<T> {
        let (request, response) =
            (self.key.sibling(kind, step.clone()), self.key.sibling(back, step));
        self.bus.call(&request, body, &response).await
    }

    /// The attempt's turn number `n`.
    pub async fn saved_turn(&self, n: u32) -> Result<Option<Turn>> {
        let key = self.key.sibling(Kind::Turn, self.key.step.version(n));
        if self.resumed { self.bus.get_confirmed(&key).await } else { self.bus.get(&key).await }
    }

    /// What the critic held against the draft before number `n`, which is at most this attempt's version.
    pub async fn objections(&self, n: u32) -> Result<Vec<String>> {
        let key = self.key.sibling(Kind::Task, self.key.step.version(n));
        Ok(self.bus.wait_for(&key).await?.decode::<Task>()?.objections)
    }

    /// Returns what stands, which is a rival replica's if that was saved first.
    pub async fn save<T: Body>(&self, kind: Kind, n: u32, body: T) -> Result<T> {
        self.bus.get_or_write(&self.key.sibling(kind, self.key.step.version(n)), body).await
    }

    /// Sends the draft to the critic, or to the domain that consulted this one.
    pub async fn end(&self, ending: Ending) -> Result<()> {
        let Ending::Draft(draft, receipts) = ending else { return Ok(()) };
        Span::with_current(|span| match &draft.kind {
            // A source's failure is counted by the sql-executor.
            Some(draft::Kind::Failure(error)) if error.code == Code::ModelFailed => {
                span.fail(&error.code)
            }
            Some(draft::Kind::Decline(_)) => span.refuse("DECLINED"),
            _ => {}
        });
        if self.consulted.is_none() {
            return self.save(Kind::Draft, self.version, draft).await.map(drop);
        }
        let text = match draft.kind {
            Some(draft::Kind::Text(text)) => text,
            Some(draft::Kind::QuestionBack(back)) => {
                format!("Ask again, more exactly. {} {}", back.question, back.choices.join(" | "))
            }
            Some(draft::Kind::Decline(decline)) => {
                format!("{} {}", decline.reason, decline.suggestions.join(" | "))
            }
            Some(draft::Kind::Failure(error)) => error.to_string(),
            Some(draft::Kind::Governed(_)) | None => String::new(),
        };
        let receipts =
            receipts.into_iter().map(|id| Receipt { id, ..Default::default() }).collect();
        let kind = Some(referral::Kind::Reply(Reply { text, receipts, refused: false }));
        let key = self.key.sibling(Kind::Referral, self.key.step.clone());
        self.bus.write(&key, &Referral { kind, ..Default::default() }).await.map(drop)
    }
}
