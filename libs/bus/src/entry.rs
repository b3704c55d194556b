//! One entry of the ledger.

use bytes::Bytes;
use plumbline_proto::{Receipt, ReceiptKind};

use crate::{Key, Kind, Step};

/// A protobuf message that can be an entry's payload.
pub trait Body: prost::Message + Default {}
impl<T: prost::Message + Default> Body for T {}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Key,
    /// The entry's place in the whole ledger.
    pub sequence: u64,
    /// As work: whether a worker may have had it before, and done some of it.
    pub redelivered: bool,
    pub(crate) payload: Bytes,
}

impl Entry {
    pub fn decode<T: Body>(&self) -> Result<T, prost::DecodeError> {
        T::decode(self.payload.clone())
    }
}

/// The evidence that a leg has seen, in the order in which it was asked for: its receipts with no
/// error, other than searches for values.
pub fn evidence_of(leg: &Step, entries: &[Entry]) -> anyhow::Result<Vec<Receipt>> {
    let seen = |entry: &&Entry| entry.key.kind == Kind::Receipt && leg.contains(&entry.key.step);
    let mut entries: Vec<&Entry> = entries.iter().filter(seen).collect();
    entries.sort_by_key(|entry| entry.key.step.order());
    let mut receipts: Vec<Receipt> =
        entries.into_iter().map(Entry::decode).collect::<Result<_, _>>()?;
    receipts.retain(|receipt| receipt.error.is_none() && receipt.kind() != ReceiptKind::Lookup);
    Ok(receipts)
}
