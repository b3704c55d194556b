//! Creates the streams and the queues. Running it again changes only what differs.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use async_nats::jetstream::ErrorCode;
use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::{self, DiscardPolicy, Republish};
use futures::TryStreamExt;
use futures::future::try_join_all;
use plumbline_proto::{check_format_label, format_label};
use plumbline_runtime::env;

use crate::backup::{STREAMS, UNFINISHED};
use crate::worker::ACK_WAIT;
use crate::{Bus, Identity, Queue};

/// The oldest NATS on which streams may have replicas.
const CLUSTER_VERSION: (i64, i64, i64) = (2, 10, 27);

/// A few versions of a record are kept, so that a forged message can't push out the true one.
pub(crate) const RECORD_VERSIONS: i64 = 4;

/// How much of the ledger is kept, and in how many copies.
pub struct Retention {
    pub(crate) age: Duration,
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
        self.check_replicas(retention)?;
        self.check_streams().await?;
        self.create_streams(retention).await
    }

    pub(crate) fn check_replicas(&self, retention: &Retention) -> Result<()> {
        // Older servers count refused writes differently on each replica, which then drift apart.
        let (major, minor, patch) = CLUSTER_VERSION;
        ensure!(
            retention.replicas == 1 || self.client.is_server_compatible(major, minor, patch),
            "PLUMBLINE_NATS_REPLICAS is {}, and NATS {} can corrupt a replicated stream when a node \
             crashes. Use NATS {major}.{minor}.{patch} or later, or 1 replica.",
            retention.replicas,
            self.client.server_info().version
        );
        Ok(())
    }

    /// Refuses streams of a newer format, and those of a restore that was cut short.
    pub(crate) async fn check_streams(&self) -> Result<()> {
        for name in STREAMS {
            let label = self.stream_info(name).await?.and_then(|info| info.config.description);
            let label = label.unwrap_or_default();
            ensure!(label != UNFINISHED, "a restore did not finish. Run `plumbline restore` again");
            check_format_label(&format!("The stream {name}"), &label)?;
        }
        Ok(())
    }

    pub(crate) async fn stream_info(&self, name: &str) -> Result<Option<stream::Info>> {
        let request = serde_json::json!({});
        let reply = self.jetstream.request(format!("STREAM.INFO.{name}"), &request).await;
        match reply.with_context(|| format!("can't look at the stream {name}"))? {
            Response::Ok(info) => Ok(Some(info)),
            Response::Err { error } if error.error_code() == ErrorCode::STREAM_NOT_FOUND => {
                Ok(None)
            }
            Response::Err { error } => bail!("can't look at the stream {name}: {error}"),
        }
    }

    pub(crate) async fn create_streams(&self, retention: &Retention) -> Result<()> {
        let stream = |name: &str| stream::Config {
            name: name.to_owned(),
            // NATS 2.9 has no metadata.
            description: Some(format_label()),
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
            let held: i64 =
                self.stream_info(name).await?.map_or(0, |it| it.state.bytes).try_into()?;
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
