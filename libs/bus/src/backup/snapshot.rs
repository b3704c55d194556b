//! JetStream's snapshot and restore protocols, which async-nats 0.53 doesn't have.

use std::io::{Read, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use async_nats::Request;
use async_nats::jetstream::response::Response;
use bytes::Bytes;
use futures::StreamExt;
use serde_json::{Value, json};

use super::StreamCopy;
use crate::Bus;

const CHUNK_BYTES: usize = 128 * 1024;
const CHUNK_TIMEOUT: Duration = Duration::from_secs(60);
/// The server unpacks the whole stream before it replies to the last chunk.
const UNPACK_TIMEOUT: Duration = Duration::from_secs(3600);

impl Bus {
    pub(super) async fn snapshot(&self, stream: &str, mut file: impl Write) -> Result<StreamCopy> {
        let inbox = self.client.new_inbox();
        let mut chunks = self.client.subscribe(inbox.clone()).await?;
        let request = json!({ "deliver_subject": inbox, "chunk_size": CHUNK_BYTES });
        let begin = format!("$JS.API.STREAM.SNAPSHOT.{stream}");
        let copy = self.exchange(&begin, request.to_string().into(), CHUNK_TIMEOUT).await?;
        let copy = serde_json::from_value(copy)?;
        let mut count = 0_u64;
        loop {
            let chunk = tokio::time::timeout(CHUNK_TIMEOUT, chunks.next()).await.ok().flatten();
            let chunk = chunk.context("NATS stopped sending it")?;
            if let Some(status) = chunk.status.filter(|it| !it.is_success()) {
                bail!("NATS aborted it: {status} {}", chunk.description.unwrap_or_default());
            }
            if chunk.payload.is_empty() {
                return Ok(copy);
            }
            file.write_all(&chunk.payload)?;
            count += 1;
            // A snapshot has no checksum of its own, but a chunk's reply subject ends in its number.
            if let Some(reply) = chunk.reply {
                ensure!(reply.ends_with(&format!(".{count}")), "a part of it was lost on the way");
                self.client.publish(reply, Bytes::new()).await?;
            }
        }
    }

    /// Makes the stream from its snapshot, and returns its last sequence.
    pub(super) async fn unpack(&self, copy: &StreamCopy, mut file: impl Read) -> Result<u64> {
        let begin = format!("$JS.API.STREAM.RESTORE.{}", copy.name());
        let begun = self.exchange(&begin, serde_json::to_vec(copy)?.into(), CHUNK_TIMEOUT).await?;
        let subject = begun["deliver_subject"].as_str().context("NATS named no subject for it")?;
        let mut buffer = vec![0; CHUNK_BYTES];
        while let count @ 1.. = file.read(&mut buffer)? {
            self.exchange(subject, buffer[..count].to_vec().into(), CHUNK_TIMEOUT).await?;
        }
        let made = self.exchange(subject, Bytes::new(), UNPACK_TIMEOUT).await?;
        made["state"]["last_seq"].as_u64().context("NATS did not say that it was restored")
    }

    /// Sends a request. An empty reply is returned as `null`, and a refusal as an error.
    async fn exchange(&self, subject: &str, payload: Bytes, time_limit: Duration) -> Result<Value> {
        let request = Request::new().payload(payload).timeout(Some(time_limit));
        let reply = self.client.send_request(subject.to_owned(), request).await?.payload;
        match serde_json::from_slice::<Response<Value>>(&reply) {
            Ok(Response::Ok(value)) => Ok(value),
            Ok(Response::Err { error }) => bail!("NATS said: {error}"),
            Err(_) if reply.is_empty() => Ok(Value::Null),
            Err(_) => bail!("NATS said: {}", String::from_utf8_lossy(&reply)),
        }
    }
}
