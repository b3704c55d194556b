//! What a cluster adds: requests that go unanswered while it elects a leader or loses a node, and
//! replicas that are behind.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use async_nats::jetstream::publish::PublishAck;
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::RawMessageErrorKind;
use async_nats::{HeaderMap, Message, header};
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use plumbline_runtime::retry;
use tokio::time::timeout;

use crate::store::Stored;
use crate::{Body, Bus, Entry, Identity, Key};

/// A worker holds on to what it has, such as a model's reply, for as long as NATS may take to restart.
const WORKER_PATIENCE: Duration = Duration::from_secs(60);
/// Where a client waits: enough for an election.
const CLIENT_PATIENCE: Duration = Duration::from_secs(10);
const ASK_ANOTHER_AFTER: Duration = Duration::from_millis(150);

impl Bus {
    /// Sends a request until NATS answers it. One that got no answer may still have been carried out.
    pub(crate) async fn patiently<T, F: Future<Output = Result<T>>>(
        &self,
        request: impl FnMut() -> F,
    ) -> Result<T> {
        let has_client = matches!(self.identity(), Identity::Gateway | Identity::Admin);
        retry::for_up_to(if has_client { CLIENT_PATIENCE } else { WORKER_PATIENCE }, request).await
    }

    /// NATS picks a replica at random, and for minutes goes on picking one that has fallen silent. So a
    /// read that is slow is sent again, and the first reply counts.
    pub(crate) async fn ask_any_replica(&self, request: &str) -> Result<Message> {
        let (mut reads, mut wait) = (FuturesUnordered::new(), ASK_ANOTHER_AFTER);
        loop {
            reads.push(self.client.request(request.to_owned(), Bytes::new()));
            if let Ok(Some(reply)) = timeout(wait, reads.next()).await {
                return Ok(reply?);
            }
            wait *= 2;
        }
    }

    /// As [`Self::read`], but only the stream's leader is believed that there is no entry. It costs a
    /// second round trip then. A specialist may use it only for a key that it may write.
    pub async fn read_surely(&self, key: &Key) -> Result<Option<Entry>> {
        if let Some(entry) = self.read(key).await? {
            return Ok(Some(entry));
        }
        let subject = key.subject();
        if self.identity().is_trusted() {
            return match self.patiently(|| self.last_on_leader(&subject)).await? {
                Some(stored) => self.entry(stored).await,
                None => Ok(None),
            };
        }
        if !self.patiently(|| self.is_taken(&subject)).await? {
            return Ok(None);
        }
        let stored = || async { self.last(&subject).await?.context("the replicas are behind") };
        self.entry(self.patiently(stored).await?).await
    }

    pub async fn get_surely<T: Body>(&self, key: &Key) -> Result<Option<T>> {
        Ok(self.read_surely(key).await?.map(|entry| entry.decode()).transpose()?)
    }

    async fn last_on_leader(&self, subject: &str) -> Result<Option<Stored>> {
        let stream = self.jetstream.get_stream_no_info("LEDGER").await?;
        match stream.raw_message_builder().last_by_subject(subject).send().await {
            Ok(it) => Ok(Some(Stored::plain(subject, it.sequence, it.headers, it.payload))),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("can't read {subject}")),
        }
    }

    /// A permission can't limit the leader's reads to some subjects. But the leader also judges writes,
    /// and in refusing one that expects an impossible sequence, it names the subject's last.
    async fn is_taken(&self, subject: &str) -> Result<bool> {
        let mut headers = HeaderMap::new();
        headers.insert(header::NATS_EXPECTED_LAST_SUBJECT_SEQUENCE, (1_u64 << 53).to_string());
        let reply = self.client.request_with_headers(subject.to_owned(), headers, Bytes::new());
        let reply = reply.await.with_context(|| format!("can't read {subject}"))?;
        let Response::<PublishAck>::Err { error } = serde_json::from_slice(&reply.payload)? else {
            bail!("NATS ignored a write's expected sequence");
        };
        let said = error.to_string();
        let (_, last) = said.split_once("wrong last sequence: ").context(error)?;
        Ok(!last.starts_with('0'))
    }
}
