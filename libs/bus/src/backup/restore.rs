//! Restores all of a backup's streams, or none.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use async_nats::RequestErrorKind;
use bytes::Bytes;
use futures::TryStreamExt;
use futures::future::join_all;
use plumbline_runtime::{env, retry};
use serde_json::json;

use super::{Backup, STREAMS, StreamCopy, UNFINISHED, folder};
use crate::{Bus, Identity, Retention};

const QUEUES_PATIENCE: Duration = Duration::from_secs(60);

impl Bus {
    /// Returns how many entries it held back as dead letters. The streams must be absent or empty.
    pub async fn restore(&self, backup: &Backup) -> Result<usize> {
        let retention = retention_of(&backup.manifest.streams)?;
        self.check_replicas(&retention)?;
        self.check_vacant().await?;
        self.delete_streams().await?;
        let restored = self.unpack_all(backup, &retention).await;
        if restored.is_err() {
            // What is left if this fails too is still marked as unfinished.
            self.delete_streams().await.ok();
        }
        restored.context("nothing was restored")
    }

    async fn check_vacant(&self) -> Result<()> {
        let mut streams = Vec::new();
        for name in STREAMS {
            streams.extend(self.stream_info(name).await?);
        }
        for info in streams.iter().filter(|it| it.config.description.as_deref() != Some(UNFINISHED))
        {
            ensure!(
                info.state.messages == 0,
                "the stream {} holds {} messages, and a restore writes over nothing. \
                 Restore into an empty NATS, or a new --dir",
                info.config.name,
                info.state.messages
            );
        }
        let services = [Identity::services([]), vec![Identity::Slack]].concat();
        let users = join_all(services.iter().map(|it| self.user_if_running(it))).await;
        let running: Vec<_> = users.into_iter().flatten().collect();
        ensure!(
            running.is_empty(),
            "services are running: {}. Stop them first",
            running.join(", ")
        );
        Ok(())
    }

    /// A service that has no streams is slow to reply, so only nobody listening means none.
    async fn user_if_running(&self, service: &Identity) -> Option<String> {
        let reply = self.client.request(format!("call.{}.status", service.user()), Bytes::new());
        let is_absent = reply.await.is_err_and(|it| it.kind() == RequestErrorKind::NoResponders);
        (!is_absent).then(|| service.user())
    }

    /// A cluster makes a restored stream's queues only afterwards. One that we made first would
    /// start from the beginning of the ledger.
    async fn await_queues(&self, copy: &StreamCopy) -> Result<()> {
        let stream = self.jetstream.get_stream_no_info(copy.name()).await?;
        retry::for_up_to(QUEUES_PATIENCE, || async {
            let queues: Vec<_> = stream.consumers().try_collect().await?;
            let (found, wanted) = (queues.len() as u64, copy.count("consumer_count"));
            ensure!(found >= wanted, "{} has {found} of its {wanted} queues", copy.name());
            Ok(())
        })
        .await
    }

    async fn delete_streams(&self) -> Result<()> {
        for name in STREAMS {
            if self.stream_info(name).await?.is_some() {
                self.jetstream.delete_stream(name).await?;
            }
        }
        Ok(())
    }

    async fn unpack_all(&self, backup: &Backup, retention: &Retention) -> Result<usize> {
        for copy in &backup.manifest.streams {
            let (name, mut config) = (folder::snapshot_of(copy.name()), copy.config.clone());
            config["description"] = json!(UNFINISHED);
            config["num_replicas"] = json!(retention.replicas);
            if copy.name() == "LEDGER" {
                config["max_age"] = json!(u64::try_from(retention.age.as_nanos())?);
                config["max_bytes"] = json!(retention.bytes);
            }
            let file = backup.file(&name)?.with_context(|| format!("{name} is missing"))?;
            let last = self.unpack(&StreamCopy { config, state: copy.state.clone() }, file).await;
            let last = last.with_context(|| format!("can't restore {name}"))?;
            ensure!(last >= copy.count("last_seq"), "{name} lacks the end of its stream");
            self.await_queues(copy).await?;
        }
        let held = self.resume().await?;
        self.create_streams(retention).await?;
        // A domain may have been published between the snapshots of the ledger and of the context.
        let domains = self.pointers().await?.domains;
        self.create_queues(&Identity::services(domains.keys())).await?;
        Ok(held)
    }
}

/// The streams keep the backup's limits unless others are given, since the defaults may be lower.
fn retention_of(streams: &[StreamCopy]) -> Result<Retention> {
    let limit = |variable: &str, stream: &str, name: &str| {
        let copy = streams.iter().find(|it| it.name() == stream)?;
        copy.config[name].as_i64().filter(|limit| *limit > 0 && env::text(variable).is_none())
    };
    let given = Retention::from_env()?;
    let age = limit("PLUMBLINE_LEDGER_DAYS", "LEDGER", "max_age");
    Ok(Retention {
        age: age.map_or(given.age, |nanoseconds| Duration::from_nanos(nanoseconds.unsigned_abs())),
        bytes: limit("PLUMBLINE_LEDGER_BYTES", "LEDGER", "max_bytes").unwrap_or(given.bytes),
        kept_bytes: limit("PLUMBLINE_RECORDS_BYTES", "RECORDS", "max_bytes")
            .unwrap_or(given.kept_bytes),
        ..given
    })
}
