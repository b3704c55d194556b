//! Where the databases are, who signs in to them, and the limits on a query.

use std::collections::BTreeSet;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use plumbline_runtime::{Secret, settings};
use reqwest::Url;
use rustls::RootCertStore;
use tokio_postgres::config::SslMode;

use crate::{Identity, Settings, tls};

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The URLs of hosts 0, 1, …
    pub hosts: Vec<String>,
    /// Their names, in the same order, or none.
    pub host_names: Vec<String>,
    /// The cluster whose replicas stand behind an address. By default, the largest that it is in.
    pub cluster: Option<String>,
    pub reader: Login,
    pub writer: Option<Login>,
    pub control: Option<Login>,
    /// Where to look for a table whose name alone is ambiguous.
    pub database: Option<String>,
    /// The authorities to trust, if not the system's.
    pub roots: Option<RootCertStore>,
    pub postgres: Option<PostgresConfig>,
    /// Writes only Plumbline's own tables, in any PostgreSQL database.
    pub postgres_writer: Option<PostgresConfig>,
    pub limits: Limits,
    pub group_roles: GroupRoles,
}

#[derive(Clone, Debug, Default)]
pub struct Login {
    pub user: String,
    pub password: Option<Secret>,
}

#[derive(Clone, Debug)]
pub struct PostgresConfig {
    pub connection: tokio_postgres::Config,
    pub password: Option<Secret>,
    /// The authorities to trust, if not the system's. Naming them makes TLS compulsory.
    pub roots: Option<RootCertStore>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most rows kept of a result.
    pub rows: usize,
    /// The most bytes kept of a result.
    pub bytes: usize,
    pub time: Duration,
    /// The most rows that a ClickHouse query may read.
    pub scan_rows: u64,
    /// The most queries at once on one host.
    pub concurrency: usize,
}

/// The ClickHouse roles of each group of callers. The group `*` holds everyone.
#[derive(Clone, Debug, Default)]
pub struct GroupRoles(Vec<(String, String)>);

impl Config {
    pub fn new(settings: Settings) -> Result<Self> {
        ensure!(
            !settings.hosts.is_empty(),
            "CLICKHOUSE_HOST is not set. Give a URL such as http://localhost:8123."
        );
        ensure!(
            [0, settings.hosts.len()].contains(&settings.host_names.len()),
            "PLUMBLINE_HOST_NAMES must have one name for each URL of CLICKHOUSE_HOST."
        );
        let postgres = |prefix: &str, url: &Option<String>, password: &Option<Secret>, ca_file| {
            let Some(url) = url else { return anyhow::Ok(None) };
            let roots = tls::roots_if_named(&format!("{prefix}_CA_FILE"), ca_file)?;
            let config = PostgresConfig::new(url, password.clone(), roots);
            let mut config = config.with_context(|| format!("{prefix}_URL can't be used"))?;
            let mode = settings.libpq_mode.as_deref().filter(|_| !url.contains("sslmode"));
            config.follow_libpq(mode, settings.libpq_ca_file.as_deref())?;
            Ok(Some(config))
        };
        Ok(Self {
            hosts: settings.hosts.iter().map(|host| host_url(host)).collect::<Result<_>>()?,
            limits: Limits::of(&settings),
            roots: tls::roots_if_named("PLUMBLINE_CLICKHOUSE_CA_FILE", &settings.ca_file)?,
            postgres: postgres(
                "PLUMBLINE_POSTGRES",
                &settings.postgres_url,
                &settings.postgres_password,
                &settings.postgres_ca_file,
            )?,
            postgres_writer: postgres(
                "PLUMBLINE_WRITER_POSTGRES",
                &settings.history_url,
                &settings.history_password,
                &settings.history_ca_file,
            )?,
            host_names: settings.host_names,
            cluster: settings.cluster,
            reader: Login { user: settings.user, password: settings.password },
            writer: Login::optional(
                "PLUMBLINE_WRITER",
                settings.writer_user,
                settings.writer_password,
            )?,
            control: Login::optional(
                "PLUMBLINE_CONTROL",
                settings.control_user,
                settings.control_password,
            )?,
            database: settings.database,
            group_roles: settings.group_roles.unwrap_or_default().parse()?,
        })
    }

    pub(crate) fn login(&self, identity: Identity) -> Option<&Login> {
        match identity {
            Identity::Writer => self.writer.as_ref(),
            Identity::Control => self.control.as_ref(),
        }
    }
}

/// No error repeats the text, which may hold a password.
pub(crate) fn host_url(text: &str) -> Result<String> {
    const SHAPE: &str = "CLICKHOUSE_HOST must list URLs of the HTTP interface, such as \
                         http://localhost:8123 or https://example.com:8443";
    let url = Url::parse(text).context(SHAPE)?;
    ensure!(matches!(url.scheme(), "http" | "https"), SHAPE);
    ensure!(
        url.username().is_empty() && url.password().is_none() && url.query().is_none(),
        "CLICKHOUSE_HOST may hold no user, password or parameters. Use CLICKHOUSE_USER, \
         CLICKHOUSE_PASSWORD and CLICKHOUSE_DATABASE."
    );
    Ok(url.into())
}

impl Login {
    fn optional(
        prefix: &str,
        user: Option<String>,
        password: Option<Secret>,
    ) -> Result<Option<Self>> {
        ensure!(
            user.is_some() || password.is_none(),
            "{prefix}_PASSWORD is set, but not {prefix}_USER. Set both, or neither."
        );
        Ok(user.map(|user| Self { user, password }))
    }
}

impl PostgresConfig {
    pub fn new(url: &str, password: Option<Secret>, roots: Option<RootCertStore>) -> Result<Self> {
        // The driver knows neither mode by name, but its `require` verifies as much.
        let url = url.replace("sslmode=verify-full", "sslmode=require");
        let url = url.replace("sslmode=verify-ca", "sslmode=require");
        let mut connection: tokio_postgres::Config = url.parse().map_err(|_| {
            anyhow!(
                "it must look like \
                 postgres://user@host:5432/database?sslmode=require. Name a CA's certificate in \
                 the _CA_FILE variable, not in the URL."
            )
        })?;
        // The driver starts TLS only to a host with a name.
        if connection.get_hosts().is_empty() {
            for address in connection.get_hostaddrs().to_vec() {
                connection.host(address.to_string());
            }
        }
        if roots.is_some() {
            connection.ssl_mode(SslMode::Require);
        }
        Ok(Self { connection, password, roots })
    }

    /// libpq's variables may make TLS stricter than the URL does, and never weaker.
    pub(crate) fn follow_libpq(&mut self, mode: Option<&str>, ca_file: Option<&str>) -> Result<()> {
        if matches!(mode, Some("require" | "verify-ca" | "verify-full"))
            || ca_file == Some("system")
        {
            self.connection.ssl_mode(SslMode::Require);
        }
        let verifies = self.connection.get_ssl_mode() == SslMode::Require && self.roots.is_none();
        if let Some(file) = ca_file.filter(|file| verifies && *file != "system") {
            self.roots = Some(tls::roots_from_file("PGSSLROOTCERT", file)?);
        }
        Ok(())
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::of(&settings::defaults())
    }
}

impl Limits {
    fn of(settings: &Settings) -> Self {
        let Settings { rows, bytes, time, scan_rows, concurrency, .. } = *settings;
        Self { rows, bytes, time, scan_rows, concurrency: concurrency.into() }
    }
}

impl GroupRoles {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn all(&self) -> BTreeSet<String> {
        self.0.iter().map(|(_, role)| role.clone()).collect()
    }

    pub(crate) fn of(&self, groups: &[String]) -> Vec<String> {
        let held = self.0.iter().filter(|(group, _)| group == "*" || groups.contains(group));
        held.map(|(_, role)| role.clone()).collect()
    }
}

impl FromStr for GroupRoles {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let pair = |item: &str| match item.rsplit_once('=').map(|(a, b)| (a.trim(), b.trim())) {
            Some((group, role)) if !group.is_empty() && !role.is_empty() => {
                Ok((group.to_owned(), role.to_owned()))
            }
            _ => Err(anyhow!(
                "PLUMBLINE_GROUP_ROLES holds {item:?}. Give pairs such as finance=finance_reader,*=basic."
            )),
        };
        let items = text.split(',').filter(|item| !item.trim().is_empty());
        items.map(pair).collect::<Result<_>>().map(Self)
    }
}
