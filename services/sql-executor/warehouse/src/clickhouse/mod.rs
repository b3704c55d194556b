//! One ClickHouse host, and what is known of the reader on it.

mod applied;
mod balancer;
pub(crate) mod definition;
pub(crate) mod errors;
pub(crate) mod grants;
pub(crate) mod pitfalls;
pub(crate) mod policies;
mod session;
mod settings;
mod stop;
mod tsv;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use balancer::KILL_TRIES;
use clickhouse::Client;
use hyper_util::rt::TokioExecutor;
use plumbline_proto::Code;
use plumbline_sql::{Hidden, TableName, quote_text};
pub(crate) use session::Session;
pub(crate) use settings::Settings;
use tokio::sync::Mutex;
use tokio::time::Instant;
use tokio_util::task::TaskTracker;

use crate::hidden::Derived;
use crate::observe::Server;
use crate::queue::Queue;
use crate::{Config, Job, Login, Result, tls};

/// How soon a change to the reader's grants or profile is noticed.
const READER_TTL: Duration = Duration::from_secs(10);
/// Below the three seconds after which older servers close an idle connection.
const IDLE_TIME: Duration = Duration::from_secs(2);
/// ClickHouse Cloud may stop a service that has had no query for this long.
const SLEEPS_AFTER: Duration = Duration::from_secs(300);

pub(crate) struct Host {
    pub url: String,
    link: Link,
    queue: Queue,
    reader: Mutex<Option<(Instant, Arc<Reader>)>>,
    /// When the server may have gone to sleep, if nothing is sent before.
    pub(crate) awake_until: Mutex<Instant>,
}

/// What it takes to send a statement to a host, and to stop it.
#[derive(Clone)]
struct Link {
    client: Client,
    /// Opens a connection for each statement, so that a load balancer chooses a server again.
    unpooled: Client,
    servers: Arc<balancer::Servers>,
    server: Server,
    reader: Login,
    control: Option<Login>,
    cleanup: TaskTracker,
}

/// How the reader is set up.
pub(crate) struct Reader {
    pub settings: Settings,
    /// What is granted to the user itself, as `SHOW GRANTS` prints it.
    pub grants: Vec<String>,
    /// The rows of each table that was asked about, where the server knows them.
    sizes: Mutex<HashMap<String, Option<u64>>>,
    /// The lists of parameters that were seen to take effect.
    applied: Mutex<HashSet<Vec<String>>>,
    /// For some roles and a table, why its row policies don't hold, if they don't.
    policy_gaps: Mutex<HashMap<RolesAndTable, Option<String>>>,
    /// For a context's hidden columns, the tables that would show them.
    derived: Mutex<HashMap<Hidden, Arc<Derived>>>,
}

type RolesAndTable = (Vec<String>, String);

impl Reader {
    /// What the server's tables would show of the job's hidden columns. The catalogue is read under
    /// all of the reader's roles, to see the most, and is read again if one of `tables` is new.
    pub async fn derived(&self, session: &Session, tables: &[String]) -> Result<Arc<Derived>> {
        let mut known = session.job.bound(async { Ok(self.derived.lock().await) }).await?;
        let is_complete = |it: &&Arc<Derived>| {
            tables.iter().all(|table| table.starts_with("system.") || it.knows(table))
        };
        if let Some(derived) = known.get(&session.job.hidden).filter(is_complete) {
            return Ok(derived.clone());
        }
        let derived = Arc::new(Derived::load(&session.under(grants::roles(&self.grants))).await?);
        known.insert(session.job.hidden.clone(), derived.clone());
        Ok(derived)
    }

    /// The rows that these tables hold together. A view's, for one, are not known.
    pub async fn rows_of(&self, session: &Session, tables: &[String]) -> Option<u64> {
        let mut total = 0_u64;
        for table in tables {
            let known = self.sizes.lock().await.get(table).copied();
            let size = match known {
                Some(size) => size,
                None => size_of(session, table).await,
            };
            self.sizes.lock().await.insert(table.clone(), size);
            total = total.saturating_add(size?);
        }
        Some(total)
    }
}

/// Tells the server's verdict on a statement, the inner error, from a failure to get one.
pub(crate) fn attempt<T>(result: Result<T>) -> Result<Result<T>> {
    let passing = [Code::SourceUnavailable, Code::Timeout, Code::Cancelled];
    match result {
        Err(error) if passing.contains(&error.code()) => Err(error),
        result => Ok(result),
    }
}

async fn size_of(session: &Session, table: &str) -> Option<u64> {
    let TableName { database, name } = TableName::parse(table);
    let (database, name) = (quote_text(&database?), quote_text(&name));
    let sql = format!(
        "SELECT total_rows FROM system.tables WHERE database = {database} AND name = {name}"
    );
    session.fetch(&sql).await.ok()?.firsts().next()?.parse().ok()
}

impl Host {
    pub fn all(config: &Config, cleanup: &TaskTracker) -> Vec<Self> {
        // Loading the system's authorities is slow, and plain HTTP needs none.
        let plain = config.hosts.iter().all(|url| url.starts_with("http:"));
        let roots = if plain { Some(rustls::RootCertStore::empty()) } else { config.roots.clone() };
        let connector = hyper_rustls::HttpsConnectorBuilder::new()
            .with_tls_config(tls::client(roots))
            .https_or_http()
            .enable_http1()
            .build();
        let [client, unpooled] = [usize::MAX, 0].map(|kept| {
            let http = hyper_util::client::legacy::Client::builder(TokioExecutor::new())
                .pool_idle_timeout(IDLE_TIME)
                .pool_max_idle_per_host(kept)
                .build(connector.clone());
            Client::with_http_client(http).with_product_info("plumbline", env!("CARGO_PKG_VERSION"))
        });
        let host = |url: &String| Self {
            url: url.clone(),
            link: Link {
                client: client.clone().with_url(url),
                unpooled: unpooled.clone().with_url(url),
                servers: Arc::default(),
                server: Server::clickhouse(url),
                reader: config.reader.clone(),
                control: config.control.clone(),
                cleanup: cleanup.clone(),
            },
            queue: Queue::new(config.limits.concurrency),
            reader: Mutex::default(),
            awake_until: Mutex::new(Instant::now() + SLEEPS_AFTER),
        };
        config.hosts.iter().map(host).collect()
    }

    /// The same server with another reader, and a queue of its own.
    pub fn read_by(&self, reader: Login, config: &Config) -> Self {
        let (link, queue) =
            (Link { reader, ..self.link.clone() }, Queue::new(config.limits.concurrency));
        let awake_until = Mutex::new(Instant::now() + SLEEPS_AFTER);
        Self { url: self.url.clone(), link, queue, reader: Mutex::default(), awake_until }
    }

    /// Waits for the job's turn. `time` counts from then.
    pub async fn session(&self, job: &Job, time: Option<Duration>) -> Result<Session> {
        self.wake(job).await?;
        let slot = self.queue.enter(job).await?;
        let job = job.within(time.unwrap_or(Duration::MAX));
        Ok(Session::new(self.link.clone(), job, Some(slot)))
    }

    /// An idle service of ClickHouse Cloud holds its first query while it starts. That wait is
    /// bounded by the job's deadline, and doesn't count against a statement's time limit.
    async fn wake(&self, job: &Job) -> Result<()> {
        if Instant::now() > *self.awake_until.lock().await {
            let session = Session::new(self.link.clone(), job.clone(), None);
            session.fetch("SELECT 1").await.map_err(|error| match error.code() {
                Code::Timeout => errors::unavailable("it was idle, and may still be starting"),
                _ => error,
            })?;
        }
        *self.awake_until.lock().await = Instant::now() + SLEEPS_AFTER;
        Ok(())
    }

    /// The names of the servers that answer at this address: several behind a load balancer.
    pub async fn servers(&self) -> Vec<String> {
        self.link.servers().await
    }

    /// A session outside the queue, so that a busy host isn't reported as unreachable.
    pub fn own_session(&self, purpose: &str) -> Session {
        Session::new(self.link.clone(), Job::own(purpose), None)
    }

    pub async fn reader(&self, session: &Session) -> Result<Arc<Reader>> {
        if let Some((read_at, reader)) = &*self.reader.lock().await
            && read_at.elapsed() < READER_TTL
        {
            return Ok(reader.clone());
        }
        let settings = Settings::new(&session.fetch(include_str!("settings.sql")).await?);
        let grants = session.fetch("SHOW GRANTS").await?.firsts().map(str::to_owned).collect();
        let (sizes, applied, policy_gaps, derived) = Default::default();
        let reader = Arc::new(Reader { settings, grants, sizes, applied, policy_gaps, derived });
        *self.reader.lock().await = Some((Instant::now(), reader.clone()));
        Ok(reader)
    }
}
