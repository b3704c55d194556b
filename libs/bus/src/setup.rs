//! Creates the streams and the queues. Running it again changes only what differs.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::context::GetStreamErrorKind;
use async_nats::jetstream::stream::{self, DiscardPolicy, Republish};
use futures::TryStreamExt;
use futures::future::try_join_all;
use plumbline_runtime::env;

use crate::worker::ACK_WAIT;
use crate::{Bus, Identity, Queue};

/// The oldest NATS on which streams may have replicas.
const CLUSTER_VERSION: (i64, i64, i64) = (2, 10, 27);

/// A few versions of a record are kept, so that a forged message can't push out the true one.
pub(crate) const RECORD_VERSIONS: i64 = 4;

/// How much of the ledger is kept, and in how many copies.
pub struct Retention {
    age: Duration,
    pub bytes: i64,
    /// The most that each of the streams holds from which nothing expires.
    pub kept_bytes: i64,
    pub replicas: usize,
}

impl Retention {
    pub fn from_env() -> Result<Self> {
        let days: u16 = env::positive("PLUMBLINE_LEDGER_DAYS", 30)?;
        Ok(Self {
            age: Duration::from_secs(u64::from(days) * 24 * 60 * 60),
            bytes: env::positive("PLUMBLINE_LEDGER_BYTES", 1 << 30)?,
            kept_bytes: env::positive("PLUMBLINE_RECORDS_BYTES", 1 << 30)?,
            replicas: env::positive("PLUMBLINE_NATS_REPLICAS", 1)?,
        })
    }
}

impl Bus {
    /// Needs the admin identity.
    pub async fn set_up(&self, retention: &Retention) -> Result<()> {
        // Older servers count refused writes differently on each replica, which then drift apart.
        let (major, minor, patch) = CLUSTER_VERSION;
        ensure!(
            retention.replicas == 1 || self.client.is_server_compatible(major, minor, patch),
            "PLUMBLINE_NATS_REPLICAS is {}, and NATS {} can corrupt a replicated stream when a node \
             crashes. Use NATS {major}.{minor}.{patch} or later, or 1 replica.",
            retention.replicas,
            self.client.server_info().version
        );
        let stream = |name: &str| stream::Config {
            name: name.to_owned(),
            subjects: vec![format!("{}.>", name.to_lowercase())],
            num_replicas: retention.replicas,
            allow_direct: true,
            deny_delete: true,
            deny_purge: true,
            ..Default::default()
        };
        let (source, destination) = ("ledger.>".to_owned(), "live.>".to_owned());
        let ledger = stream::Config {
            max_age: retention.age,
            max_bytes: retention.bytes,
            // The oldest entries are of questions answered long ago; work in hand is the newest.
            discard: DiscardPolicy::Old,
            republish: Some(Republish { source, destination, headers_only: false }),
            ..stream("LEDGER")
        };
        let kept = async |name: &str| {
            // NATS would meet a limit below what a stream holds by deleting from it.
            let held = match self.jetstream.get_stream(name).await {
                Ok(stream) => stream.cached_info().state.bytes.try_into()?,
                Err(error) if matches!(error.kind(), GetStreamErrorKind::JetStream(it) if it.code() == 404) => {
                    0
                }
                Err(error) => {
                    return Err(error).with_context(|| format!("can't read the stream {name}"));
                }
            };
            let most = retention.kept_bytes;
            ensure!(
                held <= most,
                "{name} holds {held} bytes. Set PLUMBLINE_RECORDS_BYTES to more."
            );
            Ok(stream::Config { max_bytes: most, discard: DiscardPolicy::New, ..stream(name) })
        };
        let records =
            stream::Config { max_messages_per_subject: RECORD_VERSIONS, ..kept("RECORDS").await? };
        for config in [ledger, records, kept("CONTEXT").await?] {
            let name = config.name.clone();
            let made = self.jetstream.create_or_update_stream(config).await;
            made.with_context(|| format!("can't create the stream {name}"))?;
        }
        self.create_queues(&[Identity::services([]), vec![Identity::Slack]].concat()).await
    }

    /// The domains for which a question is waiting. Needs the admin identity. NATS counts a
    /// queue by searching the ledger, so the queues of services that are `running` are left alone.
    pub async fn domains_with_work(&self, running: &[Identity]) -> Result<Vec<String>> {
        let stream = self.jetstream.get_stream_no_info("LEDGER").await?;
        let served: Vec<String> = running.iter().flat_map(Queue::of).map(|it| it.name()).collect();
        let mut names: Vec<String> = stream.consumer_names().try_collect().await?;
        names.retain(|name| name.starts_with("specialist-") && !served.contains(name));
        let queues = try_join_all(names.iter().map(|name| stream.consumer_info(name))).await?;
        let waiting = queues.iter().filter(|queue| queue.num_pending > 0);
        let parties = waiting.filter_map(|queue| queue.config.filter_subject.split('.').nth(3));
        Ok(parties.map(str::to_owned).collect())
    }

    pub(crate) async fn create_queues(&self, identities: &[Identity]) -> Result<()> {
        for queue in identities.iter().flat_map(Queue::of) {
            let config = pull::Config {
                durable_name: Some(queue.name()),
                filter_subject: queue.filter(),
                ack_policy: AckPolicy::Explicit,
                ack_wait: ACK_WAIT,
                // Workers bound what they hold, and count deliveries, themselves.
                max_ack_pending: -1,
                ..Default::default()
            };
            let made = self.jetstream.create_consumer_on_stream(config, "LEDGER").await;
            made.with_context(|| format!("can't create the queue {}", queue.name()))?;
        }
        Ok(())
    }
}
