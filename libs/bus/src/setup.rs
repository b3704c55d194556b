//! Creates the streams and the queues, and migrates those of format 1. Running it again changes only
//! what differs.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use async_nats::jetstream::ErrorCode;
use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::{self, DiscardPolicy, Republish};
use futures::TryStreamExt;
use futures::future::try_join_all;
use jiff::Timestamp;
use plumbline_proto::{Partitioning, StorageLayout, check_format_label, format_label};
use plumbline_runtime::settings;
use prost::Message;

use crate::backup::UNFINISHED;
use crate::layout::{
    ANSWERS, CONTEXT, LAYOUT, OLD_LEDGER, RECORDS, REFRESH_EVERY, prefix_of, work_stream,
};
use crate::worker::ACK_WAIT;
use crate::{Bus, Identity, Queue};

/// Older servers can't sync each write, and can corrupt a replicated stream when a node crashes.
const OLDEST_NATS: [i64; 3] = [2, 10, 27];

/// A few versions of a record are kept, so that a forged message can't push out the true one.
const RECORD_VERSIONS: i64 = 4;
const MAX_PARTITIONS: u32 = 64;
const MIN_RESERVE: u64 = 1 << 20;

settings! {
    /// What the commands that create the streams read.
    pub struct StreamSettings {
        /// [How long](stored-data.md#how-long-things-last) an answer is kept.
        days: u16 = "PLUMBLINE_LEDGER_DAYS" or "30",
        /// The most space that all answers take.
        answer_bytes: i64 = "PLUMBLINE_LEDGER_BYTES" or "1073741824",
        /// The [most space](../design/faults.md#disk) that each of the streams `RECORDS` and
        /// `CONTEXT` takes.
        record_bytes: i64 = "PLUMBLINE_RECORDS_BYTES" or "1073741824",
        /// The most space that the questions in progress take.
        work_bytes: i64 = "PLUMBLINE_WORK_BYTES" or "536870912",
        /// The number of [streams](stored-data.md#partitions) over which work is spread, up to 64.
        /// If it is unset, the number starts as that of the replicas, and then stays.
        partitions: Option<u32> = "PLUMBLINE_WORK_PARTITIONS",
        /// The number of copies of each stream.
        replicas: usize = "PLUMBLINE_NATS_REPLICAS" or "1",
    }
}

/// How much is kept, for how long, and in how many copies and partitions.
pub struct Retention {
    /// How long an answer is kept if nothing refers to it.
    pub age: Duration,
    /// The most that the stream of answers holds.
    pub bytes: u64,
    /// The most that each of `RECORDS` and `CONTEXT` holds.
    pub kept_bytes: u64,
    /// The most that all the partitions of work hold together.
    pub work_bytes: u64,
    pub replicas: usize,
    /// `None` keeps the current number. A new installation then gets one partition for each replica.
    pub partitions: Option<u32>,
}

impl Retention {
    pub fn from_env() -> Result<Self> {
        let StreamSettings { days, answer_bytes, record_bytes, work_bytes, partitions, replicas } =
            StreamSettings::from_env()?;
        ensure!(
            partitions.is_none_or(|count| count <= MAX_PARTITIONS),
            "PLUMBLINE_WORK_PARTITIONS may be at most {MAX_PARTITIONS}"
        );
        Ok(Self {
            age: Duration::from_secs(u64::from(days) * 24 * 60 * 60),
            bytes: answer_bytes.unsigned_abs(),
            kept_bytes: record_bytes.unsigned_abs(),
            work_bytes: work_bytes.unsigned_abs(),
            replicas,
            partitions,
        })
    }

    fn layout_after(&self, before: Option<&StorageLayout>) -> Result<StorageLayout> {
        let mut partitionings = before.map(|it| it.partitionings.clone()).unwrap_or_default();
        match (partitionings.last().map(|it| it.count), self.partitions) {
            (None, wanted) => {
                let count = wanted.unwrap_or(self.replicas.try_into()?);
                partitionings.push(Partitioning { count, from_ms: 0 });
            }
            (Some(now), Some(count)) if count > now => {
                // By then every service has read it.
                let from_ms = (Timestamp::now() + REFRESH_EVERY * 3).as_millisecond();
                partitionings.push(Partitioning { count, from_ms });
            }
            (Some(now), Some(count)) if count < now => bail!(
                "PLUMBLINE_WORK_PARTITIONS is {count}, and there are {now}. It can only be raised."
            ),
            _ => {}
        }
        Ok(StorageLayout {
            partitionings,
            retention_seconds: self.age.as_secs(),
            answer_bytes: self.bytes,
            record_bytes: self.kept_bytes,
            work_bytes: self.work_bytes,
        })
    }
}

/// Adds spare space above a stream's limit, for writes that must not be refused: the answers to accepted
/// questions, sign-outs and deletions.
fn with_reserve(limit: u64) -> u64 {
    limit.saturating_add((limit / 8).max(MIN_RESERVE))
}

impl Bus {
    /// Needs the admin identity.
    pub async fn set_up(&self, retention: &Retention) -> Result<()> {
        self.check_server()?;
        self.check_streams().await?;
        self.create_streams(retention, &format_label()).await
    }

    /// Whether there is a stream of format 1, which [`Self::set_up`] will migrate.
    pub async fn needs_migration(&self) -> Result<bool> {
        Ok(self.stream_info(OLD_LEDGER).await?.is_some())
    }

    pub(crate) fn check_server(&self) -> Result<()> {
        let [major, minor, patch] = OLDEST_NATS;
        ensure!(
            self.client.is_server_compatible(major, minor, patch),
            "NATS is version {}. Upgrade it to {major}.{minor}.{patch} or later.",
            self.client.server_info().version
        );
        Ok(())
    }

    /// Lists Plumbline's existing streams. Each comes before those that it refers to: a record may hold the
    /// sequence of an answer, work may end in an answer, and any entry may name a bundle.
    pub(crate) async fn streams(&self) -> Result<Vec<stream::Info>> {
        let mut streams = Vec::from_iter(self.stream_info(RECORDS).await?);
        for name in (0..MAX_PARTITIONS).map(work_stream) {
            let Some(info) = self.stream_info(&name).await? else { break };
            streams.push(info);
        }
        for name in [OLD_LEDGER, ANSWERS, CONTEXT] {
            streams.extend(self.stream_info(name).await?);
        }
        Ok(streams)
    }

    /// Refuses streams of a newer format, and those of a restore that was cut short.
    pub(crate) async fn check_streams(&self) -> Result<()> {
        for stream::Config { name, description, .. } in
            self.streams().await?.into_iter().map(|it| it.config)
        {
            let label = description.unwrap_or_default();
            ensure!(label != UNFINISHED, "a restore did not finish. Run `plumbline restore` again");
            check_format_label(&format!("The stream {name}"), &label)?;
        }
        Ok(())
    }

    pub(crate) async fn stream_info(&self, name: &str) -> Result<Option<stream::Info>> {
        let request = serde_json::json!({});
        let reply = self.jetstream.request(format!("STREAM.INFO.{name}"), &request).await;
        match reply.with_context(|| format!("can't read the state of the stream {name}"))? {
            Response::Ok(info) => Ok(Some(info)),
            Response::Err { error } if error.error_code() == ErrorCode::STREAM_NOT_FOUND => {
                Ok(None)
            }
            Response::Err { error } => bail!("can't read the state of the stream {name}: {error}"),
        }
    }

    /// `label` becomes each stream's description.
    pub(crate) async fn create_streams(&self, retention: &Retention, label: &str) -> Result<()> {
        let old = self.stream_info(OLD_LEDGER).await?;
        let before = self.stored_layout().await?;
        let wanted = retention.layout_after(before.as_ref())?;
        let layout = self.use_layout(wanted.clone());
        let configure = async |name: &str, limit| {
            self.configure_stream(name, limit, retention.replicas, label).await
        };
        for name in [RECORDS, CONTEXT] {
            configure(name, Some(retention.kept_bytes)).await?;
        }
        if let Some(old) = &old {
            self.seal_old_ledger(old).await?;
        }
        // All that format 1 held is migrated, whatever the limits.
        let configure_ledger = async |is_limited: bool| {
            configure(ANSWERS, is_limited.then_some(retention.bytes)).await?;
            let each = retention.work_bytes / u64::from(layout.partitions());
            for name in layout.work_streams() {
                configure(&name, is_limited.then_some(each)).await?;
            }
            anyhow::Ok(())
        };
        configure_ledger(old.is_none()).await?;
        let mut domains = self.domains_with_queues(&work_stream(0)).await?;
        // A domain may have been published between a backup's snapshots of the work and the context.
        domains.extend(self.pointers().await?.domains.into_keys());
        if old.is_some() {
            domains.extend(self.domains_with_queues(OLD_LEDGER).await?);
        }
        self.create_queues(&[Identity::services(&domains), vec![Identity::Slack]].concat()).await?;
        if old.is_some() && before.is_none() {
            self.copy_old_ledger().await.context("can't migrate the stream LEDGER")?;
        }
        if before.as_ref() != Some(&wanted) {
            // The notice of more partitions counts from now, however long their streams took.
            let wanted = self.use_layout(retention.layout_after(before.as_ref())?).0;
            self.put(LAYOUT, wanted.encode_to_vec().into(), None).await?;
        }
        if old.is_some() {
            self.drop_old_ledger().await?;
            configure(RECORDS, Some(retention.kept_bytes)).await?;
            configure_ledger(true).await?;
        }
        self.spread_leaders(&layout.work_streams()).await
    }

    /// Reads the layout from the leader. A stale replica could make a finished migration run again.
    pub(crate) async fn stored_layout(&self) -> Result<Option<StorageLayout>> {
        if self.stream_info(CONTEXT).await?.is_none() {
            return Ok(None);
        }
        let value = self.latest_values(LAYOUT).await?.remove(LAYOUT);
        Ok(value.map(StorageLayout::decode).transpose()?)
    }

    /// No stream ever drops a message to make room, or to meet a lower limit.
    async fn configure_stream(
        &self,
        name: &str,
        limit: Option<u64>,
        replicas: usize,
        label: &str,
    ) -> Result<()> {
        let before = self.stream_info(name).await?;
        let (held, had) = before.map_or((0, 0), |it| (it.state.bytes, it.config.max_bytes));
        let is_permanent = [RECORDS, CONTEXT].contains(&name);
        if let Some(limit) = limit.filter(|_| is_permanent) {
            let is_lowered = had.try_into().is_ok_and(|had: u64| with_reserve(limit) < had);
            ensure!(
                held <= limit || !is_lowered,
                "{name} holds {held} bytes. Set PLUMBLINE_RECORDS_BYTES to more."
            );
        }
        let most = limit.map(|limit| with_reserve(limit).max(held + MIN_RESERVE / 2));
        let own = format!("{}.>", prefix_of(name));
        let live =
            Republish { source: own.clone(), destination: "live.>".into(), headers_only: false };
        let history = (name == ANSWERS).then(|| "history.>".to_owned());
        let config = stream::Config {
            name: name.to_owned(),
            description: Some(label.to_owned()),
            subjects: [own].into_iter().chain(history).collect(),
            num_replicas: replicas,
            max_bytes: most.map_or(-1, |most| most.try_into().unwrap_or(i64::MAX)),
            max_messages_per_subject: if name == RECORDS { RECORD_VERSIONS } else { -1 },
            discard: DiscardPolicy::New,
            allow_direct: true,
            deny_delete: is_permanent,
            deny_purge: is_permanent,
            republish: (!is_permanent).then_some(live),
            ..Default::default()
        };
        let made = self.jetstream.create_or_update_stream(config).await;
        made.map(drop).with_context(|| format!("can't create the stream {name}"))
    }

    async fn domains_with_queues(&self, stream: &str) -> Result<BTreeSet<String>> {
        let stream = self.jetstream.get_stream_no_info(stream).await?;
        let names: Vec<String> = stream.consumer_names().try_collect().await?;
        let domain = |name: &String| {
            Some(name.strip_prefix("specialist-")?.strip_suffix("-task")?.to_owned())
        };
        Ok(names.iter().filter_map(domain).collect())
    }

    /// Lists the domains that have a question waiting. It needs the admin identity. Counting a queue makes NATS
    /// search its stream, so the queues of the `running` services are skipped.
    pub async fn domains_with_work(&self, running: &[Identity]) -> Result<Vec<String>> {
        let mut waiting = Vec::new();
        for name in self.layout().await?.work_streams() {
            let stream = self.jetstream.get_stream_no_info(&name).await?;
            for domain in self.domains_with_queues(&name).await? {
                let identity = Identity::Specialist(domain.clone());
                if running.contains(&identity) {
                    continue;
                }
                let names: Vec<_> = Queue::of(&identity).iter().map(Queue::name).collect();
                let queues = try_join_all(names.iter().map(|it| stream.consumer_info(it))).await?;
                waiting.extend(queues.iter().any(|it| it.num_pending > 0).then_some(domain));
            }
        }
        Ok(waiting)
    }

    pub(crate) async fn create_queues(&self, identities: &[Identity]) -> Result<()> {
        let layout = self.layout().await?;
        for queue in identities.iter().flat_map(Queue::of) {
            let create = async |stream: String| {
                let config = pull::Config {
                    durable_name: Some(queue.name()),
                    filter_subject: queue.filter(&stream),
                    ack_policy: AckPolicy::Explicit,
                    ack_wait: ACK_WAIT,
                    // Workers limit their own concurrency and count deliveries themselves.
                    max_ack_pending: -1,
                    ..Default::default()
                };
                self.jetstream.create_consumer_on_stream(config, stream).await
            };
            let made = try_join_all(queue.streams(&layout).into_iter().map(create)).await;
            made.with_context(|| format!("can't create the queue {}", queue.name()))?;
        }
        Ok(())
    }
}
