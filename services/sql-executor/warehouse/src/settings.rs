//! The variables of the databases. [`crate::Config`] checks that they fit together.

use std::time::Duration;

use plumbline_runtime::{Secret, settings};

settings! {
    /// A part of the sql-executor's settings.
    pub struct Settings {
        /// The URLs of ClickHouse's HTTP interface, comma-separated. They are hosts 0, 1 and so on.
        /// It is required, except under `plumbline up`.
        pub(crate) hosts: Vec<String> = "CLICKHOUSE_HOST",
        /// A name for each of those hosts, comma-separated, to show in the ops domain's answers.
        pub(crate) host_names: Vec<String> = "PLUMBLINE_HOST_NAMES",
        /// The cluster whose [replicas](ops.md#hosts-and-replicas) the ops domain reads. By
        /// default, it is the largest one that a host belongs to.
        pub(crate) cluster: Option<String> = "PLUMBLINE_CLICKHOUSE_CLUSTER",
        /// The ClickHouse user that [reads](sql-guard.md).
        pub(crate) user: String = "CLICKHOUSE_USER" or "default",
        /// That user's password.
        pub(crate) password: Option<Secret> = "CLICKHOUSE_PASSWORD",
        /// The database of a table whose bare name fits several allowed tables.
        pub(crate) database: Option<String> = "CLICKHOUSE_DATABASE",
        /// PEM certificates to trust for ClickHouse, instead of the system's.
        pub(crate) ca_file: Option<String> = "PLUMBLINE_CLICKHOUSE_CA_FILE",
        /// The ClickHouse role of each group of callers, as comma-separated `group=role` pairs. The
        /// group `*` holds everyone.
        pub(crate) group_roles: Option<String> = "PLUMBLINE_GROUP_ROLES",
        /// [The writer](#the-writer), which keeps Plumbline's own tables.
        pub(crate) writer_user: Option<String> = "PLUMBLINE_WRITER_USER",
        /// That user's password.
        pub(crate) writer_password: Option<Secret> = "PLUMBLINE_WRITER_PASSWORD",
        /// The ClickHouse user that runs confirmed actions, and kills queries that the reader
        /// can't.
        pub(crate) control_user: Option<String> = "PLUMBLINE_CONTROL_USER",
        /// That user's password.
        pub(crate) control_password: Option<Secret> = "PLUMBLINE_CONTROL_PASSWORD",
        /// The application database, as `postgres://user@host:5432/database`.
        pub(crate) postgres_url: Option<String> = "PLUMBLINE_POSTGRES_URL",
        /// That user's password.
        pub(crate) postgres_password: Option<Secret> = "PLUMBLINE_POSTGRES_PASSWORD",
        /// PEM certificates to trust for it, instead of the system's. Naming them requires TLS.
        pub(crate) postgres_ca_file: Option<String> = "PLUMBLINE_POSTGRES_CA_FILE",
        /// The PostgreSQL database that keeps conversations, with
        /// `AGENT_CONVERSATION_STORE=postgres`.
        pub(crate) history_url: Option<String> = "PLUMBLINE_WRITER_POSTGRES_URL",
        /// That user's password.
        pub(crate) history_password: Option<Secret> = "PLUMBLINE_WRITER_POSTGRES_PASSWORD",
        /// PEM certificates to trust for it, instead of the system's.
        pub(crate) history_ca_file: Option<String> = "PLUMBLINE_WRITER_POSTGRES_CA_FILE",
        /// As for libpq, if the URL has no `sslmode`. It can make TLS stricter, but never weaker.
        pub(crate) libpq_mode: Option<String> = "PGSSLMODE",
        /// As for libpq: the certificates to trust when TLS is required.
        pub(crate) libpq_ca_file: Option<String> = "PGSSLROOTCERT",
        /// The most rows that are kept of a result. A longer one is marked as truncated.
        pub(crate) rows: usize = "PLUMBLINE_MAX_ROWS" or "1000",
        /// The most bytes that are kept of a result. No cell is cut.
        pub(crate) bytes: usize = "PLUMBLINE_MAX_BYTES" or "524288",
        /// How long one query may take, once its turn has come.
        pub(crate) time: Duration = "PLUMBLINE_QUERY_SECONDS" or "30",
        /// The most rows that one ClickHouse query may read.
        pub(crate) scan_rows: u64 = "PLUMBLINE_SCAN_ROWS" or "1000000000",
        /// The most queries that one replica runs at once on a host.
        pub(crate) concurrency: u16 = "PLUMBLINE_HOST_CONCURRENCY" or "8",
    }
}
