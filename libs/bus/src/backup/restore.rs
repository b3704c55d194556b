//! Restores all of a backup's streams, or none.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use async_nats::RequestErrorKind;
use bytes::Bytes;
use futures::TryStreamExt;
use futures::future::join_all;
use plumbline_proto::{StorageLayout, format_label};
use plumbline_runtime::{env, retry};
use serde_json::json;

use super::{Backup, StreamCopy, UNFINISHED, folder};
use crate::layout::{CONTEXT, LAYOUT, OLD_LEDGER, RECORDS};
use crate::{Bus, Identity, Retention};

const QUEUES_TIMEOUT: Duration = Duration::from_secs(60);

impl Bus {
    /// Restores the backup, and returns how many entries it turned into dead letters. The streams must be
    /// absent or empty.
    pub async fn restore(&self, backup: &Backup) -> Result<usize> {
        let retention = Retention::from_env()?;
        self.check_server()?;
        self.check_vacant().await?;
        self.delete_streams().await?;
        let restored = self.unpack_all(backup, retention).await;
        if restored.is_err() {
            // If the deletion fails too, the remaining streams are still marked as unfinished.
            self.delete_streams().await.ok();
        }
        restored.context("nothing was restored")
    }

    async fn check_vacant(&self) -> Result<()> {
        let streams = self.streams().await?;
        let is_unfinished =
            streams.iter().any(|it| it.config.description.as_deref() == Some(UNFINISHED));
        for info in streams.iter().filter(|_| !is_unfinished) {
            let (name, mut messages) = (&info.config.name, info.state.messages);
            if name == CONTEXT {
                // Setting the streams up writes these.
                messages = messages.saturating_sub(self.matching(LAYOUT).await?.len() as u64);
            }
            ensure!(
                messages == 0,
                "the stream {name} holds {messages} messages, and a restore never overwrites data. \
                 Restore into an empty NATS, or a new --dir"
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

    /// A service without streams is slow to reply, so it counts as running unless NATS reports that nobody is
    /// listening.
    async fn user_if_running(&self, service: &Identity) -> Option<String> {
        let reply = self.client.request(format!("call.{}.status", service.user()), Bytes::new());
        let is_absent = reply.await.is_err_and(|it| it.kind() == RequestErrorKind::NoResponders);
        (!is_absent).then(|| service.user())
    }

    /// Waits for a restored stream's queues, which a cluster creates later. If we created a queue first, it
    /// would start from the beginning of the ledger.
    async fn await_queues(&self, copy: &StreamCopy) -> Result<()> {
        let stream = self.jetstream.get_stream_no_info(copy.name()).await?;
        retry::for_up_to(QUEUES_TIMEOUT, || async {
            let queues: Vec<_> = stream.consumers().try_collect().await?;
            let (found, wanted) = (queues.len() as u64, copy.count("consumer_count"));
            ensure!(found >= wanted, "{} has {found} of its {wanted} queues", copy.name());
            Ok(())
        })
        .await
    }

    async fn delete_streams(&self) -> Result<()> {
        // Delete the last partition first, so that an interruption leaves no gap in their numbers.
        for info in self.streams().await?.into_iter().rev() {
            self.jetstream.delete_stream(info.config.name).await?;
        }
        Ok(())
    }

    async fn unpack_all(&self, backup: &Backup, given: Retention) -> Result<usize> {
        for copy in &backup.manifest.streams {
            let (name, mut config) = (folder::snapshot_of(copy.name()), copy.config.clone());
            config["description"] = json!(UNFINISHED);
            config["num_replicas"] = json!(given.replicas);
            if copy.name() == OLD_LEDGER {
                // Nothing may expire before it is migrated.
                (config["max_age"], config["max_bytes"]) = (json!(0), json!(-1));
            }
            let file = backup.file(&name)?.with_context(|| format!("{name} is missing"))?;
            let last = self.unpack(&StreamCopy { config, state: copy.state.clone() }, file).await;
            let last = last.with_context(|| format!("can't restore {name}"))?;
            ensure!(last >= copy.count("last_seq"), "{name} lacks the end of its stream");
            self.await_queues(copy).await?;
        }
        let limits = self.stored_layout().await?.unwrap_or_else(|| old_limits(backup));
        let retention = keeping(&limits, given);
        self.create_streams(&retention, UNFINISHED).await?;
        let held = self.resume().await?;
        self.create_streams(&retention, &format_label()).await?;
        Ok(held)
    }
}

/// Format 1 had its limits in the streams' settings. 0 stands for none.
fn old_limits(backup: &Backup) -> StorageLayout {
    let setting = |stream: &str, name: &str| {
        let copy = backup.manifest.streams.iter().find(|it| it.name() == stream);
        copy.and_then(|it| it.config[name].as_u64()).unwrap_or_default()
    };
    StorageLayout {
        retention_seconds: Duration::from_nanos(setting(OLD_LEDGER, "max_age")).as_secs(),
        answer_bytes: setting(OLD_LEDGER, "max_bytes"),
        record_bytes: setting(RECORDS, "max_bytes"),
        ..Default::default()
    }
}

/// The streams keep the backup's limits unless others are given, since the defaults may be lower.
fn keeping(limits: &StorageLayout, given: Retention) -> Retention {
    let kept = |variable, limit: u64| (limit > 0 && env::text(variable).is_none()).then_some(limit);
    let age = kept("PLUMBLINE_LEDGER_DAYS", limits.retention_seconds);
    Retention {
        age: age.map_or(given.age, Duration::from_secs),
        bytes: kept("PLUMBLINE_LEDGER_BYTES", limits.answer_bytes).unwrap_or(given.bytes),
        kept_bytes: kept("PLUMBLINE_RECORDS_BYTES", limits.record_bytes)
            .unwrap_or(given.kept_bytes),
        work_bytes: kept("PLUMBLINE_WORK_BYTES", limits.work_bytes).unwrap_or(given.work_bytes),
        ..given
    }
}
