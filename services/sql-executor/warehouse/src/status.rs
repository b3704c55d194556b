//! Whether each source is reachable, and whether its reader is set up safely.

use futures::future::{OptionFuture, join, join_all};
use plumbline_proto::{Code, SourceStatus};

use crate::clickhouse::{Host, grants};
use crate::postgres::Postgres;
use crate::{Job, Result, Warehouse};

/// How many excess privileges a warning names.
const NAMED: usize = 6;
const CANNOT_STOP: &str = "The reader can't stop its own queries, so one that is cancelled or out \
    of time runs on. Grant it SELECT ON system.processes, or set readonly = 2 in its profile.";
const UNSHARED: &str = "SELECT concat(database, '.', name) FROM system.tables \
    WHERE startsWith(comment, 'Plumbline format') AND NOT match(engine, '^(Replicated|Shared)')";

/// A source's description, and warnings about it.
type Found = (String, Vec<String>);

impl Warehouse {
    pub async fn sources(&self) -> Vec<SourceStatus> {
        let hosts = self.hosts.iter().enumerate().map(async |(id, host)| {
            status(format!("clickhouse {id}"), self.clickhouse_status(host).await)
        });
        let postgres = self.postgres.as_ref().map(async |postgres| {
            status("postgres".to_owned(), Job::own("doctor").bound(postgres_status(postgres)).await)
        });
        let (mut all, postgres) = join(join_all(hosts), OptionFuture::from(postgres)).await;
        all.extend(postgres);
        all
    }

    async fn clickhouse_status(&self, host: &Host) -> Result<Found> {
        let session = host.own_session("doctor");
        let version = session.fetch("SELECT version()").await?;
        let (reader, user) = (host.reader(&session).await?, &self.config.reader.user);
        // Older servers can't list what a user holds through roles.
        let mut held = reader.grants.clone();
        if let Ok(with_roles) = session.fetch("SHOW GRANTS FINAL").await {
            held = with_roles.firsts().map(str::to_owned).collect();
        }
        let mut warnings = Vec::new();
        let mut excess = grants::beyond_reading(&held);
        // The ops domain needs it to read other replicas, and the guard refuses remote() to callers.
        excess.retain(|name| name != "REMOTE");
        if !excess.is_empty() {
            excess.truncate(NAMED);
            warnings.push(format!(
                "The reader {user} is over-privileged: it may do more than read ({}). Use a user \
                 with only SELECT grants, as in docs/reference/sql-guard.md.",
                excess.join(", ")
            ));
        }
        if !self.config.group_roles.is_empty() {
            warnings.extend(grants::require_roles_only(&reader.grants).err().map(|e| e.message));
        }
        let stops = reader.settings.cancels_on_close()
            || self.config.control.is_some()
            || session.fetch("SELECT 1 FROM system.processes LIMIT 0").await.is_ok();
        if !stops {
            warnings.push(CANNOT_STOP.to_owned());
        }
        warnings.extend(self.unshared_tables(host).await);
        Ok((format!("ClickHouse {} as {user}", version.firsts().collect::<String>()), warnings))
    }

    /// A warning if the writer's rows would be scattered over the servers behind a load balancer.
    async fn unshared_tables(&self, host: &Host) -> Option<String> {
        let session = self.writing("doctor", "").ok().filter(|_| host.url == self.hosts[0].url)?;
        let found = session.fetch(UNSHARED).await.ok()?;
        let tables = Vec::from_iter(found.firsts()).join(", ");
        (!tables.is_empty() && host.servers().await.len() > 1).then(|| {
            format!(
                "Several servers answer at this address, and each has its own rows of {tables}. \
                 Make these tables replicated, as in docs/reference/ops.md."
            )
        })
    }
}

async fn postgres_status(postgres: &Postgres) -> Result<Found> {
    let connection = postgres.connect("plumbline doctor").await?;
    let about =
        "SELECT 'PostgreSQL ' || current_setting('server_version') || ' as ' || current_user";
    let powers = connection.firsts(include_str!("postgres/powers.sql")).await?.join(", ");
    let warning = (!powers.is_empty()).then(|| {
        format!("The reader is over-privileged: it {powers}. Use a role with only SELECT grants, as in docs/reference/sql-guard.md.")
    });
    Ok((connection.firsts(about).await?.concat(), Vec::from_iter(warning)))
}

fn status(name: String, found: Result<Found>) -> SourceStatus {
    match found {
        Ok((detail, warnings)) => SourceStatus { name, reachable: true, detail, warnings },
        Err(error) if error.code == Code::Timeout => SourceStatus {
            name,
            detail: "It did not answer in time.".to_owned(),
            ..SourceStatus::default()
        },
        Err(error) => SourceStatus { name, detail: error.message, ..SourceStatus::default() },
    }
}
