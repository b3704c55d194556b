//! Records are values that last until they are changed. Each is the latest message under `records.KIND.ID`, and
//! is updated by compare-and-set.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use bytes::Bytes;

use crate::layout::RECORDS;
use crate::{Body, Bus, Kind, is_question_id, question_id, storage_full};

/// A kind of record. Each has one writer, which the NATS permissions enforce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordKind(pub(crate) &'static str);

impl RecordKind {
    /// What each caller has used of their limits.
    pub const ALLOWANCES: Self = Self("allowance");
    pub const LESSONS: Self = Self("lesson");
    /// How much of the stream of answers is in the usage tables.
    pub const CURSORS: Self = Self("cursor");
    pub const DRIFTS: Self = Self("drift");
    /// What the drift-detector last saw.
    pub const BASELINES: Self = Self("baseline");
    pub const PROPOSALS: Self = Self("proposal");
    /// The latest correction of each definition, and of each answer that led to one.
    pub const RECALLS: Self = Self("recall");
    pub const QUARANTINES: Self = Self("quarantine");
    /// The bytes that each caller has in the stream of answers.
    pub const SPACE: Self = Self("space");
    /// The merged proposals whose superseded answers have been announced in Slack.
    pub const NOTICES: Self = Self("notice");
    pub const SAVED: Self = Self("saved");
    pub const BOARDS: Self = Self("board");
    /// The groups of each signed-in user who has too many for a cookie.
    pub const MEMBERSHIPS: Self = Self("membership");

    /// Whether these records must be updated even when the stream is full. They are few and small.
    fn is_essential(self) -> bool {
        [Self::ALLOWANCES, Self::CURSORS, Self::MEMBERSHIPS, Self::SPACE].contains(&self)
    }

    /// The subjects of all its records, and of their parts.
    pub(crate) fn subjects(self) -> String {
        format!("records.{}.>", self.0)
    }

    fn subject(self, id: &str) -> Result<String> {
        ensure!(is_question_id(id), "a record's id is 32 hexadecimal digits");
        Ok(format!("records.{}.{id}", self.0))
    }
}

/// The id on [`RecordKind::CURSORS`] of the cursor for entries of this kind.
pub fn usage_cursor_id(kind: Kind) -> String {
    question_id(&["answers", &kind.to_string()])
}

impl Bus {
    /// Reads a record. Ids come from [`crate::question_id`], and any other text gives `None`.
    pub async fn record<T: Body>(&self, record_kind: RecordKind, id: &str) -> Result<Option<T>> {
        let Ok(subject) = record_kind.subject(id) else { return Ok(None) };
        Ok(self.latest(&subject).await?.0)
    }

    /// Reads every record of one kind, by id. It costs a round trip for each stored version.
    pub async fn records<T: Body>(&self, record_kind: RecordKind) -> Result<BTreeMap<String, T>> {
        let record = |(subject, value): (String, Bytes)| {
            Ok((subject.rsplit('.').next().unwrap_or_default().to_owned(), T::decode(value)?))
        };
        self.latest_values(&format!("records.{}.*", record_kind.0))
            .await?
            .into_iter()
            .map(record)
            .collect()
    }

    /// The last authentic value of each subject that matches.
    pub(crate) async fn latest_values(&self, filter: &str) -> Result<BTreeMap<String, Bytes>> {
        let (mut from, mut latest) = (1, BTreeMap::new());
        while let Some(stored) = self.next(filter, from).await? {
            from = stored.sequence + 1;
            if stored.authentic {
                latest.insert(stored.subject.clone(), stored);
            }
        }
        let mut values = BTreeMap::new();
        for (subject, stored) in latest {
            values.insert(subject, self.value_of(stored).await?);
        }
        Ok(values)
    }

    /// Applies `change` to the record, unless it returns `None`, and returns the stored value. If another
    /// replica writes first, `change` is called again. When the stream is full, a record may still shrink, so
    /// that deleting and revoking work.
    pub async fn change_record<T: Body + Clone>(
        &self,
        record_kind: RecordKind,
        id: &str,
        mut change: impl FnMut(Option<T>) -> Option<T>,
    ) -> Result<Option<T>> {
        let subject = record_kind.subject(id)?;
        for _ in 0..20 {
            let (current, sequence) = self.latest::<T>(&subject).await?;
            let Some(next) = change(current.clone()) else { return Ok(current) };
            let is_smaller = current.is_some_and(|it| next.encoded_len() < it.encoded_len());
            if !is_smaller && !record_kind.is_essential() {
                self.check_room(next.encoded_len() as u64).await?;
            }
            if self.put(&subject, next.encode_to_vec().into(), Some(sequence)).await?.is_some() {
                return Ok(Some(next));
            }
        }
        bail!("others kept changing {subject} at the same moment")
    }

    async fn check_room(&self, bytes: u64) -> Result<()> {
        let limit = self.layout().await?.0.record_bytes;
        let fill = self.with_retries(|| self.fill(RECORDS, limit)).await?;
        ensure!(fill.bytes + bytes <= limit, storage_full(RECORDS));
        Ok(())
    }
}
