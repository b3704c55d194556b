//! Handles what can happen in a NATS cluster: lost requests during an election or a node's failure, replicas
//! that are behind, and uneven leaders.

use std::collections::BTreeMap;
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

use crate::layout::stream_of;
use crate::store::Stored;
use crate::{Body, Bus, Entry, Identity, Key};

/// A worker keeps retrying for as long as NATS may take to restart, so that it doesn't lose a result such as a
/// model's reply.
const WORKER_TIMEOUT: Duration = Duration::from_secs(60);
/// When a client is waiting, retry only for long enough to cover an election.
const CLIENT_TIMEOUT: Duration = Duration::from_secs(10);
const ASK_ANOTHER_AFTER: Duration = Duration::from_millis(150);

impl Bus {
    /// Sends a request until NATS answers it. One that got no answer may still have been carried out.
    pub(crate) async fn with_retries<T, F: Future<Output = Result<T>>>(
        &self,
        request: impl FnMut() -> F,
    ) -> Result<T> {
        let has_client = matches!(self.identity(), Identity::Gateway | Identity::Admin);
        retry::for_up_to(if has_client { CLIENT_TIMEOUT } else { WORKER_TIMEOUT }, request).await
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

    /// Like [`Self::read`], but confirms with the stream's leader that an entry is missing. It also finds a
    /// step that has been archived with its answer. A missing entry costs more round trips. A specialist may
    /// use it only for a key that it may write.
    pub async fn read_confirmed(&self, key: &Key) -> Result<Option<Entry>> {
        if let Some(entry) = self.read(key).await? {
            return Ok(Some(entry));
        }
        if self.identity().is_trusted() {
            return match self.read_from_leader(key).await? {
                None if key.kind.is_work() => {
                    let answer = self.read_from_leader(&Key::answer(&key.question)).await?;
                    Ok(answer.and_then(|answer| answer.step(key).cloned()))
                }
                found => Ok(found),
            };
        }
        let subject = self.address(key).await?;
        if !self.with_retries(|| self.is_taken(&subject)).await? {
            return Ok(None);
        }
        let stored = || async { self.last(&subject).await?.context("the replicas are behind") };
        self.entry(self.with_retries(stored).await?).await
    }

    pub async fn get_confirmed<T: Body>(&self, key: &Key) -> Result<Option<T>> {
        Ok(self.read_confirmed(key).await?.map(|entry| entry.decode()).transpose()?)
    }

    /// Reads from the leader in one round trip. Use it for an entry that is usually absent. Specialists may not
    /// call it.
    pub async fn read_from_leader(&self, key: &Key) -> Result<Option<Entry>> {
        let subject = self.address(key).await?;
        match self.with_retries(|| self.last_from_leader(&subject)).await? {
            Some(stored) if stored.authentic => self.entry(stored).await,
            Some(_) => self.read(key).await,
            None => Ok(None),
        }
    }

    async fn last_from_leader(&self, subject: &str) -> Result<Option<Stored>> {
        let stream = self.jetstream.get_stream_no_info(stream_of(subject)).await?;
        match stream.raw_message_builder().last_by_subject(subject).send().await {
            Ok(it) => Ok(Some(Stored::from_leader(it))),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("can't read {subject}")),
        }
    }

    /// Asks the leader whether the subject has a message. NATS can't limit reads from the leader to some
    /// subjects, so this sends a write with an impossible expected sequence instead. The refusal names the
    /// subject's last sequence.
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

    /// Makes each node that leads too many of these streams give one up. NATS chooses the next leader, so this
    /// may take several rounds. An uneven result is only slower, so it is not an error.
    pub(crate) async fn spread_leaders(&self, streams: &[String]) -> Result<()> {
        for _ in 0..streams.len() * 4 {
            let mut led = BTreeMap::<String, Vec<&String>>::new();
            for stream in streams {
                let (leader, followers) = self.with_retries(|| self.nodes_of(stream)).await?;
                for follower in followers {
                    led.entry(follower).or_default();
                }
                led.entry(leader).or_default().push(stream);
            }
            let fewest = led.values().map(Vec::len).min().unwrap_or_default();
            let Some(most) = led.values().find(|it| it.len() > fewest + 1) else { break };
            let request = format!("$JS.API.STREAM.LEADER.STEPDOWN.{}", most[0]);
            self.client.request(request, Bytes::new()).await?;
        }
        Ok(())
    }

    /// The stream's leader, and its followers that are up.
    async fn nodes_of(&self, stream: &str) -> Result<(String, Vec<String>)> {
        let info = self.stream_info(stream).await?.context("a stream is missing")?;
        let Some(cluster) = info.cluster else { return Ok(Default::default()) };
        let followers = cluster.replicas.into_iter().filter(|it| !it.offline).map(|it| it.name);
        Ok((cluster.leader.context("a stream has no leader")?, followers.collect()))
    }
}
