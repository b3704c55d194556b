//! What the ledger holds of one question. The critic believes this, and nothing in a draft.

use anyhow::{Context as _, Result};
use jiff::Timestamp;
use plumbline_bus::{Accepted, Body, Bus, Entry, Key, Kind, Step, evidence_of};
use plumbline_proto::{
    Acceptance, Answer, Code, Error, Receipt, Review, SourceRequest, Turn, Usage, Verdict,
    source_call,
};

pub struct Record {
    pub id: String,
    pub accepted: Accepted,
    acceptance: Entry,
    entries: Vec<Entry>,
    /// A review that was written after the entries were read.
    review: Review,
}

impl Record {
    /// The question's entries up to this one. `None` if it was never accepted, or has its answer.
    pub async fn of_open_question(bus: &Bus, entry: &Entry) -> Result<Option<Self>> {
        let id = entry.key.question.clone();
        let (answer, accepted) = (Key::answer(&id), Key::accepted(&id));
        let (answer, acceptance) =
            tokio::try_join!(bus.read(&answer), bus.read_confirmed(&accepted))?;
        if answer.is_some() {
            return Ok(None);
        }
        let is_result = matches!(entry.key.kind, Kind::Draft | Kind::Receipt);
        let Some(acceptance) = acceptance else {
            // The gateway cancels its own queries too, and those have no acceptance.
            anyhow::ensure!(!is_result, "the question's acceptance is missing");
            return Ok(None);
        };
        let last = if is_result { entry.sequence } else { u64::MAX };
        let entries = bus.history(&id, None, acceptance.sequence + 1, last).await?;
        // A leader that was just elected may not have caught up with the queue.
        let is_whole = entries.last().is_some_and(|last| last.sequence == entry.sequence);
        anyhow::ensure!(is_whole || !is_result, "the ledger ends before the {}", entry.key.kind);
        let accepted = Accepted::new(Some(acceptance.decode()?))?;
        Ok(Some(Self { id, accepted, acceptance, entries, review: Review::default() }))
    }

    /// What is kept with the answer.
    pub fn into_steps(self) -> Vec<Entry> {
        [self.acceptance].into_iter().chain(self.entries).collect()
    }

    pub fn acceptance(&self) -> Result<Acceptance> {
        Ok(self.acceptance.decode()?)
    }

    fn entry(&self, key: &Key) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == *key)
    }

    pub fn get<T: Body>(&self, key: &Key) -> Option<T> {
        self.entry(key)?.decode().ok()
    }

    /// The domain and the receipts of a question that the router resolved, once all are written.
    /// The record ends at the entry in hand, so that is only so for the last receipt.
    pub fn resolved(&self) -> Result<Option<(String, Vec<Receipt>)>> {
        let first = self.entry(&Key::resolved(&self.id, Kind::Request, 1));
        let resolution = first.and_then(Entry::resolution);
        let resolution = resolution.context("the router did not resolve the question")?;
        let mut receipts = Vec::new();
        for n in 1..=resolution.other_requests.len() as u32 + 1 {
            let Some(entry) = self.entry(&Key::resolved(&self.id, Kind::Receipt, n)) else {
                return Ok(None);
            };
            receipts.push(entry.decode()?);
        }
        Ok(Some((resolution.domain, receipts)))
    }

    fn of_kind(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.key.kind == kind)
    }

    fn all<T: Body>(&self, kind: Kind) -> impl Iterator<Item = T> {
        self.of_kind(kind).filter_map(|entry| entry.decode().ok())
    }

    pub fn receipts_of(&self, attempt: &Step) -> Result<Vec<Receipt>> {
        evidence_of(attempt, &self.entries)
    }

    /// The metrics that were asked for and gave an error.
    pub fn failed_metrics(&self) -> Vec<String> {
        let failed = |entry: &Entry| {
            let receipt = entry.key.sibling(Kind::Receipt, entry.key.step.clone());
            self.get::<Receipt>(&receipt)?.error?;
            match entry.decode::<SourceRequest>().ok()?.call?.kind? {
                source_call::Kind::Metric(query) => Some(query.metrics),
                _ => None,
            }
        };
        self.of_kind(Kind::Request).filter_map(failed).flatten().collect()
    }

    pub fn had_model(&self) -> bool {
        self.of_kind(Kind::Turn).next().is_some()
    }

    /// The replies of one domain's model.
    pub fn turns_of(&self, domain: &str) -> Vec<Turn> {
        let own = self.of_kind(Kind::Turn).filter(|entry| entry.key.party == domain);
        own.filter_map(|entry| entry.decode().ok()).collect()
    }

    /// A specialist can't end a question that it was not given.
    pub fn may_give_up(&self, party: &str) -> bool {
        let mut given = self.of_kind(Kind::Task).chain(self.of_kind(Kind::Consult));
        party.starts_with('_') || given.any(|entry| entry.key.party == party)
    }

    /// Names the service that had the question when its time ran out.
    pub fn timeout(&self) -> Error {
        let is_waiting = |request: &Entry| {
            self.entry(&request.key.sibling(Kind::Receipt, request.key.step.clone())).is_none()
        };
        let holder = match self.entries.last().map(|entry| &entry.key) {
            None | Some(Key { kind: Kind::Referral, .. }) => "the router".to_owned(),
            Some(Key { kind: Kind::Request, .. }) => "the sql-executor".to_owned(),
            Some(Key { kind: Kind::Draft | Kind::Review, .. }) => "the critic".to_owned(),
            Some(key) if key.party == Key::CRITIC => "the critic".to_owned(),
            Some(key) if key.party != Key::ROUTER => format!("the {} specialist", key.party),
            _ if self.of_kind(Kind::Request).any(is_waiting) => "the sql-executor".to_owned(),
            Some(key) if key.step.is_lookup() => "the router".to_owned(),
            Some(_) => "the critic".to_owned(),
        };
        Error::new(
            Code::Timeout,
            format!("The deadline passed while the question was with {holder}."),
        )
    }

    pub fn count(&mut self, review: Option<Review>) {
        self.review = review.unwrap_or_default();
    }

    /// Fills in what the ledger says of the question.
    pub fn sign(&self, mut answer: Answer) -> Answer {
        if answer.domain.is_empty() {
            answer.domain =
                self.entries.iter().rev().find_map(Entry::routed_to).unwrap_or_default();
        }
        let pointers = &self.accepted.pointers;
        // A plan is in a model's words, of which a governed answer has none.
        let plans = self.all::<Turn>(Kind::Turn).filter(|_| answer.verdict() != Verdict::Governed);
        let plan = plans.map(|turn| turn.plan).filter(|it| !it.is_empty()).last();
        Answer {
            id: self.id.clone(),
            conversation_id: self.accepted.request.conversation_id.clone(),
            context_commit: pointers.domains.get(&answer.domain).unwrap_or(&pointers.base).clone(),
            retry_of: self.accepted.retry_of.clone(),
            usage: Some(self.usage()),
            plan: plan.unwrap_or_default(),
            ..answer
        }
    }

    fn usage(&self) -> Usage {
        let routing = self.entries.iter().filter_map(Entry::routing).map(|(_, usage)| usage);
        let reviews = self.all::<Review>(Kind::Review).chain([self.review.clone()]);
        let routing = routing.map(|it| [it.prompt_tokens, it.cached_tokens, it.completion_tokens]);
        let turns = self.all::<Turn>(Kind::Turn);
        let spent = routing
            .chain(turns.map(|it| [it.prompt_tokens, it.cached_tokens, it.completion_tokens]))
            .chain(reviews.map(|it| [it.prompt_tokens, it.cached_tokens, it.completion_tokens]));
        let [prompt_tokens, cached_tokens, completion_tokens] =
            spent.fold([0_u32; 3], |sum, it| std::array::from_fn(|n| sum[n].saturating_add(it[n])));
        let latency = Timestamp::now().duration_since(self.accepted.accepted_at).as_millis();
        Usage {
            prompt_tokens,
            cached_tokens,
            completion_tokens,
            rounds: self.of_kind(Kind::Turn).count() as u32,
            latency_ms: latency.try_into().unwrap_or_default(),
        }
    }
}
