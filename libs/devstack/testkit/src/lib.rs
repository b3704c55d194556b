//! Internal: real database servers for tests. Each ends when it is dropped, or with the test
//! program, and none is tied to an async runtime, so tests may share one through a static.

#![allow(clippy::unwrap_used)]

use plumbline_devstack::{Process, clickhouse, postgres};
use tempfile::TempDir;

/// A test program has no `main` of its own in which to become the ClickHouse server.
#[ctor::ctor]
fn host_clickhouse_if_asked() {
    clickhouse::host_if_asked();
}

/// A ClickHouse server with a user `admin`, who has every right.
pub struct ClickHouse {
    pub server: clickhouse::Server,
    pub process: Process,
    _folder: TempDir,
}

impl ClickHouse {
    /// `users` is XML for the inside of a users file: `<users>`, `<roles>`, `<profiles>`.
    pub async fn start(users: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let server = clickhouse::Server::prepare(folder.path(), users).await.unwrap();
        Self::run(server, folder).await
    }

    /// Two servers that are the shards of two clusters. In `pair` they reach each other as `admin`.
    /// `trusted` has an interserver secret, so a query keeps its user and roles.
    pub async fn pair(users: &str) -> [Self; 2] {
        Self::pair_with([users; 2]).await
    }

    /// The same, with each server's own users.
    pub async fn pair_with(users: [&str; 2]) -> [Self; 2] {
        let (mut prepared, mut shards, mut trusted) = (Vec::new(), String::new(), String::new());
        for users in users {
            let (folder, port) =
                (tempfile::tempdir().unwrap(), plumbline_devstack::free_port().unwrap());
            let server = clickhouse::Server::prepare(folder.path(), users).await.unwrap();
            shards += &format!(
                "<shard><replica><host>127.0.0.1</host><port>{port}</port><user>admin</user>\
                 <password>{}</password></replica></shard>",
                server.admin_password()
            );
            trusted += &format!(
                "<shard><replica><host>127.0.0.1</host><port>{port}</port></replica></shard>"
            );
            prepared.push((server, folder, port));
        }
        let second = &shards[shards.rfind("<shard>").unwrap()..];
        let config = format!(
            "<remote_servers><pair>{shards}</pair><second>{second}</second>\
             <trusted><secret>shared</secret>{trusted}</trusted></remote_servers>"
        );
        let mut start = async || {
            let (mut server, folder, port) = prepared.remove(0);
            server.join_cluster(port, &config).unwrap();
            Self::run(server, folder).await
        };
        [start().await, start().await]
    }

    async fn run(server: clickhouse::Server, folder: TempDir) -> Self {
        let process = server.start(&folder.path().join("log")).await.unwrap();
        // The log tables are otherwise made some seconds later, which a test would race.
        server.admin("SYSTEM FLUSH LOGS".to_owned(), &[]).await.unwrap();
        Self { server, process, _folder: folder }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// Runs one statement as `admin` and returns its output, tab-separated unless it names a format.
    pub async fn sql(&self, sql: &str) -> String {
        let output = self.server.admin(sql.to_owned(), &[]).await;
        output.unwrap_or_else(|error| panic!("{error:#}\nin: {sql}"))
    }

    /// Runs statements that each end with `;` and a new line.
    pub async fn script(&self, script: &str) {
        self.server.admin_script(script, &[]).await.unwrap();
    }
}

/// A PostgreSQL server whose superuser and database are both `postgres`.
pub struct Postgres {
    pub process: Process,
    pub server: postgres::Server,
    _logs: TempDir,
}

impl Postgres {
    pub fn is_installed() -> bool {
        postgres::programs().is_some()
    }

    pub async fn start() -> Self {
        Self::start_with(&[]).await
    }

    /// Starts after writing files, such as `data/postgresql.auto.conf` and a certificate.
    pub async fn start_with(files: &[(&str, &str)]) -> Self {
        let server = postgres::Server::prepare()
            .await
            .unwrap()
            .expect("the tests need PostgreSQL installed");
        for (path, text) in files {
            server.write(path, text).unwrap();
        }
        let logs = tempfile::tempdir().unwrap();
        let process = server.start(&logs.path().join("log")).await.unwrap();
        Self { process, server, _logs: logs }
    }

    /// The address for `user`, with no password in it.
    pub fn url(&self, user: &str) -> String {
        format!("postgres://{user}@127.0.0.1:{}/postgres", self.server.port())
    }

    /// Runs statements as the superuser and returns their rows, with `|` between cells.
    pub async fn sql(&self, sql: &str) -> String {
        self.server.admin(sql).await.unwrap()
    }
}
