//! The least that a request could take: its durable writes and its query, one after another.

use anyhow::Result;
use async_nats::jetstream::{self, stream};
use plumbline_devstack::{Process, nats};

use crate::rig::Rig;

/// About the size of an entry.
const ENTRY: &[u8] = &[0; 512];

/// A NATS of its own, which syncs each write as that of `plumbline up` does.
pub struct Floor {
    jetstream: jetstream::Context,
    process: Process,
}

impl Floor {
    pub async fn start(rig: &Rig) -> Result<Self> {
        let folder = rig.folder().join("floor");
        let server = nats::Server::prepare(&folder, serde_json::json!({})).await?;
        let process = server.start(&folder.join("log")).await?;
        let jetstream = jetstream::new(async_nats::connect(server.url()).await?);
        jetstream.create_stream(stream::Config::from("floor")).await?;
        Ok(Self { jetstream, process })
    }

    pub async fn request(&self, rig: &Rig, writes: usize, sql: String) -> Result<()> {
        for _ in 0..writes {
            self.jetstream.publish("floor", ENTRY.into()).await?.await?;
        }
        rig.direct(&sql).await
    }

    pub async fn stop(mut self) {
        self.process.stop().await;
    }
}
