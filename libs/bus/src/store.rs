//! Low-level storage on a stream's subject: compare-and-set writes, values of any size, and detection of forged
//! messages.

use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::RawMessageErrorKind;
use async_nats::jetstream::{ErrorCode, publish::PublishAck};
use async_nats::{HeaderMap, Message, StatusCode, header};
use bytes::Bytes;
use jiff::Timestamp;
use plumbline_proto::{FORMAT, check_format};
use ring::digest;

use crate::layout::{ANSWERS, stream_of};
use crate::removal::Removal;
use crate::{Body, Bus, observe, storage_full};

const FORMAT_HEADER: &str = "Plumbline-Format";
const SUBJECT_HEADER: &str = "Plumbline-Subject";
/// `HASH COUNT`, on a value that is kept in parts under `SUBJECT.HASH-N`.
const PARTS_HEADER: &str = "Plumbline-Parts";
/// In hexadecimal, the user against whose share the message counts.
const OWNER_HEADER: &str = "Plumbline-Owner";
/// On a migrated message: when it was first written, in Unix milliseconds.
const WRITTEN_HEADER: &str = "Plumbline-Written";
/// On a migrated entry: `[QUEUE QUEUE]`, the queues that had finished with it.
const HANDLED_HEADER: &str = "Plumbline-Handled";
/// What NATS's file store adds to a message, and the framing of its headers.
const RECORD_OVERHEAD: usize = 46;
/// Half of NATS's default limit on a message.
const PART_BYTES: usize = 512 * 1024;
const MAX_PARTS: usize = 128;
/// Newer servers report a lost compare-and-set with this code too.
const WRONG_LAST_SEQUENCE_IN_CLUSTER: ErrorCode = ErrorCode(10164);
const NO_LEADER: ErrorCode = ErrorCode(10008);

/// The headers above that a writer may add.
#[derive(Clone, Default)]
pub(crate) struct Labels {
    pub owner: Option<String>,
    pub written_at_ms: Option<i64>,
    pub handled: Option<String>,
}

/// A message as a stream holds it.
#[derive(Clone)]
pub(crate) struct Stored {
    pub subject: String,
    pub sequence: u64,
    /// False if the message was not written to this subject by a user who may write there.
    ///
    /// NATS doesn't check a request's reply subject against the requester's permissions, so a user can make the
    /// server copy one of its own entries to any subject. Such a copy lacks our headers, names another subject,
    /// or has an extra `Nats-Subject` header.
    pub authentic: bool,
    /// When the stream stored it, in Unix milliseconds. Only reads from the leader have this.
    stored_at_ms: i64,
    payload_bytes: usize,
    headers: HeaderMap,
    payload: Bytes,
}

impl Stored {
    /// A message from a consumer or from the stream's leader, which add no headers.
    pub fn plain(subject: &str, sequence: u64, headers: HeaderMap, payload: Bytes) -> Self {
        let authentic = names(&headers, subject) && headers.get(header::NATS_SUBJECT).is_none();
        let (subject, payload_bytes) = (subject.to_owned(), payload.len());
        Self { subject, sequence, authentic, stored_at_ms: 0, payload_bytes, headers, payload }
    }

    pub fn from_leader(found: StreamMessage) -> Self {
        let stored_at_ms = (found.time.unix_timestamp_nanos() / 1_000_000) as i64;
        let stored = Self::plain(&found.subject, found.sequence, found.headers, found.payload);
        Self { stored_at_ms, ..stored }
    }

    /// A message from a direct get or a republish, which add its subject and sequence.
    pub fn relayed(message: Message) -> Self {
        let headers = message.headers.unwrap_or_default();
        let last = |name| headers.get_last(name).map_or("", |value| value.as_str());
        let subject = last(header::NATS_SUBJECT).to_owned();
        let sequence = last(header::NATS_SEQUENCE).parse().unwrap_or_default();
        let authentic =
            names(&headers, &subject) && headers.get_all(header::NATS_SUBJECT).count() == 1;
        Self { authentic, ..Self::plain(&subject, sequence, headers, message.payload) }
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.as_str())
    }

    pub fn owner(&self) -> Option<String> {
        let owner = self.header(OWNER_HEADER).filter(|_| self.authentic)?;
        String::from_utf8(hex::decode(owner).ok()?).ok()
    }

    pub fn written_at_ms(&self) -> i64 {
        self.header(WRITTEN_HEADER).and_then(|it| it.parse().ok()).unwrap_or(self.stored_at_ms)
    }

    pub fn age(&self) -> Duration {
        let age = Timestamp::now().as_millisecond().saturating_sub(self.written_at_ms());
        Duration::from_millis(age.try_into().unwrap_or_default())
    }

    /// `None` unless it was migrated.
    pub fn was_handled_by(&self, queue: &str) -> Option<bool> {
        Some(self.header(HANDLED_HEADER)?.split([' ', '[', ']']).any(|name| name == queue))
    }

    /// The space that it takes in its stream.
    pub fn size(&self) -> u64 {
        let headers = self.headers.iter().flat_map(|(name, values)| {
            values.iter().map(|value| AsRef::<str>::as_ref(name).len() + value.as_str().len() + 4)
        });
        (RECORD_OVERHEAD + self.subject.len() + headers.sum::<usize>() + self.payload_bytes) as u64
    }
}

fn names(headers: &HeaderMap, subject: &str) -> bool {
    headers.get(SUBJECT_HEADER).is_some_and(|value| value.as_str() == subject)
}

impl Bus {
    /// The same connection, whose writes to the stream of answers count against this user's share.
    pub fn on_behalf_of(&self, user: &str) -> Self {
        self.labelled(Labels { owner: Some(user.to_owned()), ..self.labels.clone() })
    }

    pub(crate) fn labelled(&self, labels: Labels) -> Self {
        Self { labels, ..self.clone() }
    }

    fn headers_for(&self, subject: &str) -> HeaderMap {
        let Labels { owner, written_at_ms, handled } = &self.labels;
        let mut headers = HeaderMap::new();
        for (name, value) in [
            (FORMAT_HEADER, Some(FORMAT.to_string())),
            (SUBJECT_HEADER, Some(subject.to_owned())),
            (
                OWNER_HEADER,
                owner.as_ref().filter(|_| stream_of(subject) == ANSWERS).map(hex::encode),
            ),
            (WRITTEN_HEADER, written_at_ms.map(|it| it.to_string())),
            (HANDLED_HEADER, handled.clone()),
            (observe::TRACEPARENT, observe::traceparent(subject)),
        ] {
            value.into_iter().for_each(|value| headers.insert(name, value));
        }
        headers
    }

    /// Writes a small value, and removes the one before it, unless that has a newer format.
    pub(crate) async fn put_over(&self, subject: &str, value: Bytes) -> Result<()> {
        let before = self.last(subject).await?;
        if let Some(before) = before.as_ref().filter(|it| it.authentic) {
            check_format(subject, before.header(FORMAT_HEADER))?;
        }
        self.put(subject, value, None).await?;
        // Readers use the last version, so an old one that can't be removed only wastes space.
        self.remove_all(Vec::from_iter(before), Removal::Unlink).await.ok();
        Ok(())
    }

    /// Writes `value` and returns its sequence; or `None` if `expected` is given and is not the
    /// sequence of the subject's last value, where 0 means that it has none.
    pub(crate) async fn put(
        &self,
        subject: &str,
        value: Bytes,
        expected: Option<u64>,
    ) -> Result<Option<u64>> {
        let mut headers = self.headers_for(subject);
        if let Some(sequence) = expected {
            headers.insert(header::NATS_EXPECTED_LAST_SUBJECT_SEQUENCE, sequence.to_string());
        }
        if value.len() <= PART_BYTES {
            return self.publish(subject, headers, value).await;
        }
        let count = value.len().div_ceil(PART_BYTES);
        anyhow::ensure!(
            count <= MAX_PARTS,
            "{subject} would hold {} bytes, which is too many",
            value.len()
        );
        // Competing writers to one subject store their parts under different hashes.
        let hash = hex::encode(&digest::digest(&digest::SHA256, &value).as_ref()[..8]);
        for (index, part) in value.chunks(PART_BYTES).enumerate() {
            let subject = format!("{subject}.{hash}-{index}");
            self.publish(&subject, self.headers_for(&subject), value.slice_ref(part)).await?;
        }
        headers.insert(PARTS_HEADER, format!("{hash} {count}"));
        self.publish(subject, headers, Bytes::new()).await
    }

    async fn publish(
        &self,
        subject: &str,
        headers: HeaderMap,
        payload: Bytes,
    ) -> Result<Option<u64>> {
        let write = || async {
            let (to, headers) = (subject.to_owned(), headers.clone());
            let reply = self.client.request_with_headers(to, headers, payload.clone()).await?;
            match serde_json::from_slice::<Response<PublishAck>>(&reply.payload)? {
                Response::Err { error } if error.error_code() == NO_LEADER => bail!(error),
                response => Ok(response),
            }
        };
        let response = self.with_retries(write).await;
        self.lost_write.fetch_or(response.is_err(), Ordering::Relaxed);
        let lost = [ErrorCode::STREAM_WRONG_LAST_SEQUENCE, WRONG_LAST_SEQUENCE_IN_CLUSTER];
        match response.with_context(|| format!("can't write {subject}"))? {
            Response::Ok(ack) => Ok(Some(ack.sequence)),
            Response::Err { error } if lost.contains(&error.error_code()) => Ok(None),
            Response::Err { error } if error.to_string().contains("maximum bytes exceeded") => {
                bail!(storage_full(&stream_of(subject)))
            }
            Response::Err { error } => bail!("can't write {subject}: {error}"),
        }
    }

    /// The subject's last message. On a cluster, a recent one may be missed: see [`Self::read_confirmed`].
    pub(crate) async fn last(&self, subject: &str) -> Result<Option<Stored>> {
        self.with_retries(|| self.try_last(subject)).await
    }

    pub(crate) async fn try_last(&self, subject: &str) -> Result<Option<Stored>> {
        let request = format!("$JS.API.DIRECT.GET.{}.{subject}", stream_of(subject));
        let reply = self.ask_any_replica(&request).await;
        let reply = reply.with_context(|| format!("can't read {subject}"))?;
        match reply.status {
            None => Ok(Some(Stored::relayed(reply))),
            Some(StatusCode::NOT_FOUND) => Ok(None),
            Some(status) => bail!("can't read {subject}: status {status}"),
        }
    }

    /// The first message at or after `from` that matches `filter`, from the stream's leader.
    pub(crate) async fn next(&self, filter: &str, from: u64) -> Result<Option<Stored>> {
        self.with_retries(|| self.try_next(filter, from)).await
    }

    async fn try_next(&self, filter: &str, from: u64) -> Result<Option<Stored>> {
        let stream = self.jetstream.get_stream_no_info(stream_of(filter)).await?;
        match stream.raw_message_builder().next_by_subject(filter).sequence(from).send().await {
            Ok(found) => Ok(Some(Stored::from_leader(found))),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("can't read {filter}")),
        }
    }

    /// Every message that matches, without its payload.
    pub(crate) async fn matching(&self, filter: &str) -> Result<Vec<Stored>> {
        let mut all: Vec<Stored> = Vec::new();
        while let Some(next) = self.next(filter, all.last().map_or(1, |it| it.sequence + 1)).await?
        {
            all.push(Stored { payload: Bytes::new(), ..next });
        }
        Ok(all)
    }

    /// A subject's last authentic value, and the sequence that a write must expect.
    pub(crate) async fn latest<T: Body>(&self, subject: &str) -> Result<(Option<T>, u64)> {
        let Some(mut stored) = self.last(subject).await? else { return Ok((None, 0)) };
        let sequence = stored.sequence;
        if !stored.authentic {
            anyhow::ensure!(self.identity().is_trusted(), "{subject} was not written by a service");
            let (mut from, mut found) = (1, None);
            while let Some(next) = self.next(subject, from).await? {
                from = next.sequence + 1;
                found = Some(next).filter(|next| next.authentic).or(found);
            }
            let Some(found) = found else { return Ok((None, sequence)) };
            stored = found;
        }
        Ok((Some(T::decode(self.value_of(stored).await?)?), sequence))
    }

    /// A message's whole value.
    pub(crate) async fn value_of(&self, stored: Stored) -> Result<Bytes> {
        let subject = &stored.subject;
        check_format(subject, stored.header(FORMAT_HEADER))?;
        let Some(parts) = stored.headers.get(PARTS_HEADER) else { return Ok(stored.payload) };
        let (hash, count) = parts.as_str().split_once(' ').context("a malformed list of parts")?;
        anyhow::ensure!(hex::decode(hash).is_ok(), "a malformed list of parts");
        let mut value = Vec::new();
        for index in 0..count.parse::<usize>()?.min(MAX_PARTS) {
            let part = self
                .last(&format!("{subject}.{hash}-{index}"))
                .await?
                .filter(|part| part.authentic);
            value.extend(
                part.with_context(|| format!("part {index} of {subject} is missing"))?.payload,
            );
        }
        Ok(value.into())
    }
}
