//! Internal: how services talk. Each hop of a question is one entry on the ledger, which is both
//! the record and the next service's work. Acks, retries, dead letters and draining live here.

mod acceptance;
mod archive;
mod backup;
mod calls;
mod cluster;
mod contexts;
mod dead_letters;
mod drifts;
mod entry;
mod fences;
mod follow;
mod history;
mod identity;
mod in_flight;
mod key;
mod layout;
mod ledger;
mod migrate;
mod observe;
mod recall;
mod records;
mod removal;
mod setup;
mod space;
mod store;
mod sweep;
mod worker;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use acceptance::Accepted;
use anyhow::{Context, Result};
pub use archive::conversation_id;
use async_nats::{Client, ConnectOptions, Event, jetstream};
pub use backup::{Backup, Draft, Manifest, StreamCopy};
pub use calls::{Call, Diagnose};
pub use contexts::is_commit;
pub use dead_letters::Letter;
pub use drifts::{digest_of, rollup_check};
pub use entry::{Body, Entry, evidence_of};
pub use follow::Following;
pub use identity::{Identity, authorization};
pub use in_flight::{free_slot, free_slot_if_slow};
pub use key::{Key, Kind, Step, is_question_id, question_id};
pub use ledger::Written;
use plumbline_runtime::{Secret, settings};
pub use recall::Recalled;
pub use records::{RecordKind, usage_cursor_id};
pub use removal::FinishedWork;
pub use setup::{Retention, StreamSettings};
pub use space::{StorageUsage, StreamUsage, storage_full};
pub use sweep::HistoryLookup;
use tokio::sync::broadcast;
pub use worker::{Outcome, Queue, Service};

settings! {
    /// What every user of the bus reads.
    pub struct Settings {
        /// The NATS servers, comma-separated. A service connects as the user named after its role,
        /// and a specialist as `specialist-DOMAIN`.
        url: Option<String> = "PLUMBLINE_NATS_URL",
        /// That user's password.
        password: Option<Secret> = "PLUMBLINE_NATS_PASSWORD",
        /// Requires TLS to NATS, and trusts the certificate authority in this file.
        ca_file: Option<String> = "PLUMBLINE_NATS_CA_FILE",
        /// The most entries of one queue that a replica works on at once.
        concurrency: usize = "PLUMBLINE_CONCURRENCY" or "256",
        /// How long a service may take to finish its work at shutdown. It then hands the work back.
        drain: Duration = "PLUMBLINE_DRAIN_SECONDS" or "20",
        /// The ClickHouse database of [the writer](#the-writer). Set the same name for every
        /// service.
        writer_database: String = "PLUMBLINE_WRITER_DATABASE" or "plumbline",
    }
}

/// Where NATS is, and who connects.
#[derive(Clone)]
pub struct Config {
    pub url: String,
    pub identity: Identity,
    pub password: Option<Secret>,
    pub ca_file: Option<String>,
    /// How long unfinished work may continue at shutdown, before it is returned to its queue.
    pub drain: Duration,
    /// Every service needs it, since the usage domain is a part of each context.
    pub writer_database: String,
}

impl Config {
    pub fn from_env(identity: Identity) -> Result<Self> {
        let Settings { url, password, ca_file, drain, .. } = Settings::from_env()?;
        let url = url.context(
            "PLUMBLINE_NATS_URL is not set. Give the NATS address, or use `plumbline up`",
        )?;
        Ok(Self {
            url,
            identity,
            password,
            ca_file,
            drain,
            writer_database: Self::writer_database()?,
        })
    }

    pub fn writer_database() -> Result<String> {
        let name = Settings::from_env()?.writer_database;
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        anyhow::ensure!(
            is_plain,
            "PLUMBLINE_WRITER_DATABASE must be a letter, then letters, digits and underscores"
        );
        Ok(name)
    }
}

/// A connection to NATS under one identity. Clones share it.
#[derive(Clone)]
pub struct Bus {
    client: Client,
    jetstream: jetstream::Context,
    config: Arc<Config>,
    /// The server's error messages. A denied publish gets no reply, only such a message.
    server_errors: broadcast::Sender<String>,
    directory: Arc<Mutex<layout::Directory>>,
    /// NATS has left a write unanswered since [`Self::check_writes`] was last called.
    lost_write: Arc<AtomicBool>,
    /// What this clone adds to each message that it writes.
    labels: store::Labels,
}

impl Bus {
    pub async fn connect(config: Config) -> Result<Self> {
        plumbline_runtime::init_tls();
        let user = config.identity.user();
        let (server_errors, _) = broadcast::channel(64);
        let errors = server_errors.clone();
        let mut options = ConnectOptions::new()
            .name(&user)
            .custom_inbox_prefix(config.identity.inbox())
            .request_timeout(Some(Duration::from_secs(5)))
            // A node that has lost its power or its network closes no connection.
            .ping_interval(Duration::from_secs(2))
            .reconnect_delay_callback(|attempts| {
                Duration::from_millis(100 * attempts.min(10) as u64)
            })
            .event_callback(move |event| {
                if let Event::ServerError(error) = event {
                    errors.send(error.to_string()).ok();
                }
                std::future::ready(())
            });
        if let Some(password) = &config.password {
            options = options.user_and_password(user.clone(), password.reveal()?);
        }
        if let Some(path) = &config.ca_file {
            options = options.add_root_certificates(path.into()).require_tls(true);
        }
        let servers: Vec<&str> = config.url.split(',').map(str::trim).collect();
        let client = options.connect(servers).await;
        let client = client.with_context(|| format!("can't connect to NATS as {user}"))?;
        let jetstream = jetstream::new(client.clone());
        let (directory, lost_write, labels) = Default::default();
        Ok(Self {
            client,
            jetstream,
            config: Arc::new(config),
            server_errors,
            directory,
            lost_write,
            labels,
        })
    }

    pub fn identity(&self) -> &Identity {
        &self.config.identity
    }

    /// How long unfinished work may continue at shutdown.
    pub fn drain(&self) -> Duration {
        self.config.drain
    }

    /// Sends what is still buffered, such as acks. Call it last.
    pub async fn close(&self) {
        tokio::time::timeout(Duration::from_secs(1), self.client.flush()).await.ok();
    }
}
