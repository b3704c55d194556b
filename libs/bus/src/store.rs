//! Bytes on a stream's subject: compare-and-set writes, values of any size, and authenticity.

use anyhow::{Context, Result, bail};
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::RawMessageErrorKind;
use async_nats::jetstream::{ErrorCode, publish::PublishAck};
use async_nats::{HeaderMap, Message, StatusCode, header};
use bytes::Bytes;
use plumbline_proto::{FORMAT, check_format};
use ring::digest;

use crate::{Body, Bus, observe};

const FORMAT_HEADER: &str = "Plumbline-Format";
const SUBJECT_HEADER: &str = "Plumbline-Subject";
/// `HASH COUNT`, on a value that is kept in parts under `SUBJECT.HASH-N`.
const PARTS_HEADER: &str = "Plumbline-Parts";
/// Half of NATS's default limit on a message.
const PART_BYTES: usize = 512 * 1024;
const MOST_PARTS: usize = 128;
/// Newer servers report a lost compare-and-set with this code too.
const WRONG_LAST_SEQUENCE_IN_CLUSTER: ErrorCode = ErrorCode(10164);
const NO_LEADER: ErrorCode = ErrorCode(10008);

/// A message as a stream holds it.
pub(crate) struct Stored {
    pub subject: String,
    pub sequence: u64,
    /// False when it was not written to this subject by a user with the right to.
    ///
    /// NATS doesn't check a request's reply subject against the requester's permissions, so a user
    /// can have the server send one of its own entries anywhere. Such a copy lacks our headers, names
    /// another subject, or has one `Nats-Subject` more than the way by which we read it adds.
    pub authentic: bool,
    headers: HeaderMap,
    payload: Bytes,
}

impl Stored {
    /// A message from a consumer or from the stream's leader, which add no headers.
    pub fn plain(subject: &str, sequence: u64, headers: HeaderMap, payload: Bytes) -> Self {
        let authentic = names(&headers, subject) && headers.get(header::NATS_SUBJECT).is_none();
        Self { subject: subject.to_owned(), sequence, authentic, headers, payload }
    }

    /// A message from a direct get or a republish of `subject`, which add its subject and sequence.
    pub fn relayed(subject: &str, message: Message) -> Self {
        let headers = message.headers.unwrap_or_default();
        let added = headers.get_all(header::NATS_SUBJECT).map(|value| value.as_str());
        let authentic = names(&headers, subject) && added.eq([subject]);
        let sequence =
            headers.get_last(header::NATS_SEQUENCE).and_then(|n| n.as_str().parse().ok());
        let (subject, sequence) = (subject.to_owned(), sequence.unwrap_or_default());
        Self { subject, sequence, authentic, headers, payload: message.payload }
    }
}

fn names(headers: &HeaderMap, subject: &str) -> bool {
    headers.get(SUBJECT_HEADER).is_some_and(|value| value.as_str() == subject)
}

fn stream_of(subject: &str) -> &'static str {
    match subject.split('.').next() {
        Some("context") => "CONTEXT",
        Some("records") => "RECORDS",
        _ => "LEDGER",
    }
}

impl Bus {
    /// Writes `value` and returns its sequence; or `None` if `expected` is given and is not the
    /// sequence of the subject's last value, where 0 means that it has none.
    pub(crate) async fn put(
        &self,
        subject: &str,
        value: Bytes,
        expected: Option<u64>,
    ) -> Result<Option<u64>> {
        let mut headers = headers_for(subject);
        if let Some(sequence) = expected {
            headers.insert(header::NATS_EXPECTED_LAST_SUBJECT_SEQUENCE, sequence.to_string());
        }
        if value.len() <= PART_BYTES {
            return self.publish(subject, headers, value).await;
        }
        let count = value.len().div_ceil(PART_BYTES);
        anyhow::ensure!(
            count <= MOST_PARTS,
            "{subject} would hold {} bytes, which is too many",
            value.len()
        );
        // Rivals for one subject write their parts under different hashes.
        let hash = hex::encode(&digest::digest(&digest::SHA256, &value).as_ref()[..8]);
        for (index, part) in value.chunks(PART_BYTES).enumerate() {
            let subject = format!("{subject}.{hash}-{index}");
            self.publish(&subject, headers_for(&subject), value.slice_ref(part)).await?;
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
        let response = self.patiently(write).await;
        let lost = [ErrorCode::STREAM_WRONG_LAST_SEQUENCE, WRONG_LAST_SEQUENCE_IN_CLUSTER];
        match response.with_context(|| format!("can't write {subject}"))? {
            Response::Ok(ack) => Ok(Some(ack.sequence)),
            Response::Err { error } if lost.contains(&error.error_code()) => Ok(None),
            Response::Err { error } => bail!("can't write {subject}: {error}"),
        }
    }

    /// The subject's last message. On a cluster, a recent one may be missed: see [`Self::read_surely`].
    pub(crate) async fn last(&self, subject: &str) -> Result<Option<Stored>> {
        let request = format!("$JS.API.DIRECT.GET.{}.{subject}", stream_of(subject));
        let reply = self.patiently(|| self.ask_any_replica(&request)).await;
        let reply = reply.with_context(|| format!("can't read {subject}"))?;
        match reply.status {
            None => Ok(Some(Stored::relayed(subject, reply))),
            Some(StatusCode::NOT_FOUND) => Ok(None),
            Some(status) => bail!("can't read {subject}: status {status}"),
        }
    }

    /// The first message at or after `from` that matches `filter`, from the stream's leader.
    pub(crate) async fn next(&self, filter: &str, from: u64) -> Result<Option<Stored>> {
        self.patiently(|| self.try_next(filter, from)).await
    }

    async fn try_next(&self, filter: &str, from: u64) -> Result<Option<Stored>> {
        let stream = self.jetstream.get_stream_no_info(stream_of(filter)).await?;
        match stream.raw_message_builder().next_by_subject(filter).sequence(from).send().await {
            Ok(found) => Ok(Some(Stored::plain(
                &found.subject,
                found.sequence,
                found.headers,
                found.payload,
            ))),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("can't read {filter}")),
        }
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
        check_format(subject, stored.headers.get(FORMAT_HEADER).map(|value| value.as_str()))?;
        let Some(parts) = stored.headers.get(PARTS_HEADER) else { return Ok(stored.payload) };
        let (hash, count) = parts.as_str().split_once(' ').context("a malformed list of parts")?;
        anyhow::ensure!(hex::decode(hash).is_ok(), "a malformed list of parts");
        let mut value = Vec::new();
        for index in 0..count.parse::<usize>()?.min(MOST_PARTS) {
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

fn headers_for(subject: &str) -> HeaderMap {
    let mut headers = HeaderMap::new();
    headers.insert(FORMAT_HEADER, FORMAT.to_string());
    headers.insert(SUBJECT_HEADER, subject);
    if let Some(parent) = observe::traceparent(subject) {
        headers.insert(observe::TRACEPARENT, parent);
    }
    headers
}
