//! One entry of the ledger.

use bytes::Bytes;
use plumbline_proto::{Receipt, ReceiptKind, Resolution, SourceRequest, Task, Usage};

use crate::{Accepted, Key, Kind, Step};

/// About what a message's subject and headers take.
const MESSAGE_OVERHEAD: u64 = 400;

/// A protobuf message that can be an entry's payload.
pub trait Body: prost::Message + Default {}
impl<T: prost::Message + Default> Body for T {}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Key,
    /// The entry's sequence in its stream. Sequences can be compared only within one question's work.
    pub sequence: u64,
    /// Whether a worker may have received this entry before, and done part of the work.
    pub redelivered: bool,
    /// About how much space it takes in its stream.
    pub stored_bytes: u64,
    /// For an answer, the entries that led to it, starting with the acceptance. A receipt's rows are left out
    /// if the answer has them or has failed.
    pub steps: Vec<Entry>,
    pub(crate) payload: Bytes,
}

impl Entry {
    pub(crate) fn new(key: Key, sequence: u64, payload: Bytes) -> Self {
        let stored_bytes = payload.len() as u64 + MESSAGE_OVERHEAD;
        Self { key, sequence, redelivered: false, stored_bytes, steps: Vec::new(), payload }
    }

    /// The size of its value and its steps, uncompressed.
    pub fn whole_bytes(&self) -> usize {
        self.payload.len() + self.steps.iter().map(Self::whole_bytes).sum::<usize>()
    }

    pub fn step(&self, key: &Key) -> Option<&Self> {
        self.steps.iter().find(|step| step.key == *key)
    }

    /// The question of an acceptance, or of an answer.
    pub fn accepted(&self) -> anyhow::Result<Accepted> {
        Accepted::new(Some(self.steps.first().unwrap_or(self).decode()?))
    }

    /// The router's parsed form of the question, if this entry is the request that carries it.
    pub fn resolution(&self) -> Option<Resolution> {
        let is_first = self.key == Key::resolved(&self.key.question, Kind::Request, 1);
        is_first.then(|| self.decode::<SourceRequest>().ok()?.resolution)?
    }

    /// The domain that is to answer the question from this entry on.
    pub fn routed_to(&self) -> Option<String> {
        match self.key.kind {
            Kind::Task => Some(self.key.party.clone()),
            _ => Some(self.resolution()?.domain),
        }
    }

    /// The domain that this entry gives the question, or a part of it, to.
    pub fn given_to(&self) -> Option<String> {
        match self.key.kind {
            Kind::Task | Kind::Consult => Some(self.key.party.clone()),
            Kind::Request if self.key.party == Key::ROUTER && !self.key.step.is_lookup() => {
                Some(self.decode::<SourceRequest>().ok()?.domain)
            }
            _ => None,
        }
    }

    /// The router's model and what it spent, if this entry records its choice of a domain.
    pub fn routing(&self) -> Option<(String, Usage)> {
        match self.key.kind {
            Kind::Task => {
                self.decode().ok().and_then(|it: Task| Some((it.routing_model, it.routing?)))
            }
            _ => self.resolution().and_then(|it| Some((it.routing_model, it.routing?))),
        }
    }

    pub fn decode<T: Body>(&self) -> Result<T, prost::DecodeError> {
        T::decode(self.payload.clone())
    }
}

/// The receipts that a specialist has seen during one attempt, in the order of their requests. Errors and value
/// lookups are left out, and so are the receipts of the router's and the critic's requests.
pub fn evidence_of(attempt: &Step, entries: &[Entry]) -> anyhow::Result<Vec<Receipt>> {
    let seen = |Entry { key, .. }: &&Entry| {
        key.kind == Kind::Receipt && !key.party.starts_with('_') && attempt.contains(&key.step)
    };
    let mut entries: Vec<&Entry> = entries.iter().filter(seen).collect();
    entries.sort_by_key(|entry| entry.key.step.order());
    let mut receipts: Vec<Receipt> =
        entries.into_iter().map(Entry::decode).collect::<Result<_, _>>()?;
    receipts.retain(|receipt| receipt.error.is_none() && receipt.kind() != ReceiptKind::Lookup);
    Ok(receipts)
}
