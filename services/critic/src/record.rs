//! What the ledger holds of one question. The critic believes this, and nothing in a draft.

use anyhow::Result;
use jiff::Timestamp;
use plumbline_bus::{Accepted, Body, Bus, Entry, Key, Kind, Step, evidence_of};
use plumbline_proto::{
    Answer, Error, Receipt, Review, SourceRequest, Task, Turn, Usage, Verdict, source_call,
};

pub struct Record {
    id: String,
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
        let (answer, acceptance) = tokio::try_join!(bus.read(&answer), bus.read_surely(&accepted))?;
        if answer.is_some() {
            return Ok(None);
        }
        let Some(acceptance) = acceptance else {
            // The gateway cancels its own queries too, and those have no acceptance.
            anyhow::ensure!(entry.key.kind != Kind::Draft, "the question's acceptance is missing");
            return Ok(None);
        };
        let last = if entry.key.kind == Kind::Draft { entry.sequence } else { u64::MAX };
        let entries = bus.history(&id, None, acceptance.sequence + 1, last).await?;
        // A leader that was just elected may not have caught up with the queue.
        let is_whole = entries.last().is_some_and(|last| last.sequence == entry.sequence);
        anyhow::ensure!(
            is_whole || entry.key.kind != Kind::Draft,
            "the ledger ends before the draft"
        );
        let accepted = Accepted::new(Some(acceptance.decode()?))?;
        Ok(Some(Self { id, accepted, acceptance, entries, review: Review::default() }))
    }

    /// What is kept with the answer.
    pub fn into_steps(self) -> Vec<Entry> {
        [self.acceptance].into_iter().chain(self.entries).collect()
    }

    pub fn get<T: Body>(&self, key: &Key) -> Option<T> {
        self.entries.iter().find(|entry| entry.key == *key)?.decode().ok()
    }

    fn of_kind(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.key.kind == kind)
    }

    fn all<T: Body>(&self, kind: Kind) -> impl Iterator<Item = T> {
        self.of_kind(kind).filter_map(|entry| entry.decode().ok())
    }

    pub fn receipts_of(&self, leg: &Step) -> Result<Vec<Receipt>> {
        evidence_of(leg, &self.entries)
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
        let holder = match self.entries.last().map(|entry| (entry.key.kind, &entry.key.party)) {
            None | Some((Kind::Referral, _)) => "the router".to_owned(),
            Some((Kind::Request, _)) => "the sql-executor".to_owned(),
            Some((Kind::Draft | Kind::Review, _)) => "the critic".to_owned(),
            Some((_, domain)) => format!("the {domain} specialist"),
        };
        Error::new("TIMEOUT", format!("The deadline passed while the question was with {holder}."))
    }

    pub fn count(&mut self, review: Option<Review>) {
        self.review = review.unwrap_or_default();
    }

    /// Fills in what the ledger says of the question.
    pub fn sign(&self, mut answer: Answer) -> Answer {
        if answer.domain.is_empty() {
            answer.domain = self
                .of_kind(Kind::Task)
                .next_back()
                .map(|it| it.key.party.clone())
                .unwrap_or_default();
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
        let routing = self.all::<Task>(Kind::Task).filter_map(|task| task.routing);
        let reviews = self.all::<Review>(Kind::Review).chain([self.review.clone()]);
        let spent = (routing.map(|it| (it.prompt_tokens, it.completion_tokens)))
            .chain(self.all::<Turn>(Kind::Turn).map(|it| (it.prompt_tokens, it.completion_tokens)))
            .chain(reviews.map(|it| (it.prompt_tokens, it.completion_tokens)));
        let (prompt_tokens, completion_tokens) = spent.fold((0_u32, 0_u32), |sum, it| {
            (sum.0.saturating_add(it.0), sum.1.saturating_add(it.1))
        });
        let latency = Timestamp::now().duration_since(self.accepted.accepted_at).as_millis();
        Usage {
            prompt_tokens,
            completion_tokens,
            rounds: self.of_kind(Kind::Turn).count() as u32,
            latency_ms: latency.try_into().unwrap_or_default(),
        }
    }
}
