//! The least that a request could take: its durable writes and its query, one after another. Between
//! services, each write must also be delivered.

use anyhow::{Context, Result, anyhow};
use async_nats::jetstream::consumer::pull;
use async_nats::jetstream::{self, stream};
use futures::StreamExt;
use plumbline_devstack::{Process, nats};
use tokio::sync::Mutex;

use crate::rig::Rig;

/// About the size of an entry.
const ENTRY: &[u8] = &[0; 512];

/// A NATS of its own, which syncs each write as that of `plumbline up` does.
pub struct Floor {
    jetstream: jetstream::Context,
    deliveries: Mutex<pull::Stream>,
    process: Process,
}

impl Floor {
    pub async fn start(rig: &Rig) -> Result<Self> {
        let folder = rig.folder().join("floor");
        let server = nats::Server::prepare(&folder, serde_json::json!({})).await?;
        let process = server.start(&folder.join("log")).await?;
        let jetstream = jetstream::new(async_nats::connect(server.url()).await?);
        jetstream.create_stream(stream::Config::from("floor")).await?;
        let relay = jetstream.create_stream(stream::Config::from("relay")).await?;
        let queue = pull::Config { durable_name: Some("next".to_owned()), ..Default::default() };
        let deliveries = Mutex::new(relay.create_consumer(queue).await?.messages().await?);
        Ok(Self { jetstream, deliveries, process })
    }

    /// `queued` of the writes are each taken from a durable queue before the next is made.
    pub async fn request(
        &self,
        rig: &Rig,
        writes: usize,
        queued: usize,
        sql: String,
    ) -> Result<()> {
        let mut deliveries = self.deliveries.lock().await;
        for _ in 0..queued {
            self.jetstream.publish("relay", ENTRY.into()).await?.await?;
            let message = deliveries.next().await.context("the queue has ended")??;
            message.ack().await.map_err(|error| anyhow!(error))?;
        }
        for _ in queued..writes {
            self.jetstream.publish("floor", ENTRY.into()).await?.await?;
        }
        rig.direct(&sql).await
    }

    pub async fn stop(mut self) {
        self.process.stop().await;
    }
}
