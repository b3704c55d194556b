use plumbline_proto::{Code, FenceOutcome};
use plumbline_testkit::Postgres;
use tokio::sync::OnceCell;

use super::{login, shown, tls, until};
use crate::{Config, Format, Job, PostgresConfig, Warehouse};

async fn server() -> &'static Postgres {
    static SERVER: OnceCell<Postgres> = OnceCell::const_new();
    let start = async || {
        let (certificate, key) = &*tls::IDENTITY;
        let files = [
            ("data/postgresql.auto.conf", "ssl = on"),
            ("data/server.crt", certificate),
            ("data/server.key", key),
        ];
        let server = Postgres::start_with(&files).await;
        server.sql(include_str!("app.sql")).await;
        server
    };
    SERVER.get_or_init(start).await
}

async fn connect(user: &str, options: &str, roots: Option<rustls::RootCertStore>) -> Warehouse {
    let url = server().await.url(user) + options;
    let postgres = PostgresConfig::new(&url, login(user).password, roots).unwrap();
    Warehouse::new(Config { postgres: Some(postgres), ..Config::default() })
}

async fn reader(user: &str) -> Warehouse {
    connect(user, "", None).await
}

fn job() -> Job {
    Job {
        tables: vec!["app.users".into(), "app.secrets".into(), "pg_catalog.pg_stat_ssl".into()],
        ..super::job()
    }
}

#[tokio::test]
async fn cells_are_exact_and_results_are_capped() {
    let warehouse = reader("reader").await;
    let rows = warehouse.run_postgres(&job(), "SELECT * FROM users ORDER BY id;").await.unwrap();
    assert_eq!(shown(&rows), "1|=a|12345678901.123456789012345678\n2||NULL");
    assert_eq!((&*rows.columns[2].r#type, &*rows.tables[0]), ("numeric", "app.users"));
    let rows = warehouse.run_postgres(&job(), "SELECT generate_series(1, 50000000)").await.unwrap();
    assert_eq!((rows.rows.len(), rows.truncated), (1000, true));
    let described = warehouse.describe_postgres(&job(), "app.users").await.unwrap();
    assert_eq!(shown(&described), "id|integer|The key.\nname|text|\ncredit|numeric|");
    let file = warehouse
        .export_postgres(&job(), "SELECT name, -id AS n FROM users ORDER BY id", Format::Csv)
        .await;
    assert_eq!(super::export::bytes(file).await, "\"name\",\"n\"\r\n\"'=a\",-1\r\n\"\",-2\r\n");
}

#[tokio::test]
async fn failures_are_classed() {
    let warehouse = reader("reader").await;
    for (sql, code) in [
        ("SELECT * FROM app.secrets", Code::AccessDenied),
        ("SELECT 1 / (3 - n) FROM generate_series(1, 5) n", Code::SqlError),
        ("SELECT * FROM app.other", Code::TableNotAllowed),
    ] {
        assert_eq!(warehouse.run_postgres(&job(), sql).await.unwrap_err().code, code, "{sql}");
    }
}

#[tokio::test]
async fn the_transaction_stops_a_write_that_the_guard_cannot_see() {
    let error =
        reader("owner").await.run_postgres(&job(), "SELECT wipe() FROM users").await.unwrap_err();
    assert_eq!(error.code, Code::AccessDenied, "{error}");
}

#[tokio::test]
async fn a_cancelled_query_leaves_the_server() {
    let (warehouse, job) = (reader("reader").await, job());
    let sql = format!(
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND application_name LIKE '{}%'",
        job.question_id
    );
    let is_running = async || server().await.sql(&sql).await.trim() != "0";
    let cancel = async {
        until(&is_running).await;
        job.cancel.cancel();
    };
    let (result, ()) = tokio::join!(warehouse.run_postgres(&job, "SELECT pg_sleep(600)"), cancel);
    assert_eq!(result.unwrap_err().code, Code::Cancelled);
    until(async || !is_running().await).await;
}

#[tokio::test]
async fn a_role_that_may_write_is_warned_of_and_fails_its_fence() {
    use FenceOutcome::{Denied, Succeeded};
    for (user, outcome) in [("reader", Denied), ("editor", Succeeded), ("owner", Succeeded)] {
        let warehouse = reader(user).await;
        let (fence, status) =
            (warehouse.fences().await.remove(0), warehouse.sources().await.remove(0));
        assert_eq!(fence.outcome(), outcome, "{fence:?}");
        assert_eq!(
            (status.reachable, status.warnings.is_empty()),
            (true, outcome == Denied),
            "{status:?}"
        );
    }
    let left = "SELECT count(*), (SELECT count(*) FROM app.users) FROM pg_tables WHERE tablename LIKE '%fence%'";
    assert_eq!(server().await.sql(left).await.trim(), "0|2");
}

#[tokio::test]
async fn tls_is_verified() {
    let sql = "SELECT bool_or(ssl) FROM pg_catalog.pg_stat_ssl";
    let trusting = connect("reader", "", Some(tls::roots())).await;
    assert_eq!(shown(&trusting.run_postgres(&job(), sql).await.unwrap()), "t");
    let error = connect("reader", "?sslmode=verify-full", None)
        .await
        .run_postgres(&job(), sql)
        .await
        .unwrap_err();
    assert!(
        error.code == Code::SourceUnavailable
            && error.message.contains("certificate")
            && !crate::is_outage(&error),
        "{error}"
    );
}

/// Whether the connection is encrypted, or why there is none.
async fn encryption(postgres: PostgresConfig) -> String {
    let warehouse = Warehouse::new(Config { postgres: Some(postgres), ..Config::default() });
    let tables = ["pg_catalog.pg_stat_ssl", "pg_catalog.pg_stat_activity"].map(String::from).into();
    let job = Job { tables, ..job() };
    let sql = format!(
        "SELECT ssl FROM pg_catalog.pg_stat_ssl JOIN pg_catalog.pg_stat_activity USING (pid) \
         WHERE application_name LIKE '{}%'",
        job.question_id
    );
    warehouse.run_postgres(&job, &sql).await.map_or_else(|error| error.message, |it| shown(&it))
}

#[tokio::test]
async fn an_untrusted_certificate_never_leads_to_a_plain_connection() {
    let url = server().await.url("reader");
    let at = |url: &str| PostgresConfig::new(url, login("reader").password, None).unwrap();
    let port = at(&url).connection.get_ports()[0];
    for (url, expected) in [
        (url.clone(), "t"),
        (format!("{url}?sslmode=prefer&channel_binding=require"), "t"),
        (format!("hostaddr=127.0.0.1 port={port} user=reader dbname=postgres"), "t"),
        (format!("{url}?sslmode=disable"), "f"),
    ] {
        assert_eq!(encryption(at(&url)).await, expected, "{url}");
    }
    assert!(encryption(at(&format!("{url}?sslmode=require"))).await.contains("certificate"));

    let mut strict = at(&url);
    strict.follow_libpq(Some("verify-full"), None).unwrap();
    assert!(encryption(strict.clone()).await.contains("certificate"));
    let authority = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&authority, &tls::IDENTITY.0).unwrap();
    strict.follow_libpq(None, authority.path().to_str()).unwrap();
    assert_eq!(encryption(strict).await, "t");
}

#[tokio::test]
async fn a_certificate_made_with_openssl_is_taken_and_a_failed_handshake_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let script = "openssl req -new -newkey rsa:2048 -nodes -keyout key -subj /CN=db -out request \
                  && openssl x509 -req -in request -signkey key -out certificate";
    let mut openssl = std::process::Command::new("sh");
    assert!(openssl.args(["-c", script]).current_dir(&folder).output().unwrap().status.success());
    let [certificate, key] = ["certificate", "key"]
        .map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
    let files = [
        ("data/postgresql.auto.conf", "ssl = on"),
        ("data/server.crt", &certificate),
        ("data/server.key", &key),
    ];
    let server = Postgres::start_with(&files).await;
    server.sql(include_str!("app.sql")).await;
    let config =
        PostgresConfig::new(&server.url("reader"), login("reader").password, None).unwrap();
    assert_eq!(encryption(config.clone()).await, "t");

    // rustls has no cipher in common with this.
    let weaken = "ALTER SYSTEM SET ssl_max_protocol_version = 'TLSv1.2'; \
                  ALTER SYSTEM SET ssl_ciphers = 'AES128-SHA'; SELECT pg_reload_conf()";
    server.sql(weaken).await;
    until(async || encryption(config.clone()).await != "t").await;
    assert!(encryption(config).await.contains("HandshakeFailure"));
}

#[tokio::test]
async fn hidden_columns_hold_in_postgres() {
    let tables = "CREATE TABLE app.people (id int, email text, shout text GENERATED ALWAYS AS (upper(email)) STORED);
        INSERT INTO app.people VALUES (1, 'secret@example.com');
        CREATE TABLE app.firms AS SELECT 1 AS id, 'desk@example.com' AS email;
        GRANT SELECT ON app.people, app.firms TO reader";
    server().await.sql(tables).await;
    let hidden = [("app.people".to_owned(), plumbline_sql::HiddenColumns::new(["email"]))].into();
    let open = Job { tables: vec!["app.people".into(), "app.firms".into()], ..job() };
    let (warehouse, job) = (reader("reader").await, Job { hidden, ..open.clone() });
    for sql in [
        "SELECT EMAIL FROM people",
        "SELECT shout FROM people",
        "SELECT app.people.\"email\" FROM app.people",
        "SELECT * FROM people",
        "SELECT p.* FROM people p",
        "SELECT p FROM people p",
        "SELECT row_to_json(people) FROM people",
        "SELECT p.row_to_json FROM people p",
        "SELECT (p).email FROM people p",
        "SELECT b FROM people AS p (a, b)",
        "SELECT j FROM (people CROSS JOIN firms) AS j",
        "SELECT 1 FROM people NATURAL JOIN firms",
        "SELECT 1 FROM people JOIN firms USING (email)",
        "SELECT x FROM people p, LATERAL (SELECT email AS x) AS l",
        "SELECT id FROM people WHERE email::int = 1 AND false",
    ] {
        warehouse.run_postgres(&open, sql).await.unwrap_or_else(|error| panic!("{sql}: {error}"));
        assert!(warehouse.run_postgres(&job, sql).await.is_err(), "{sql}");
        assert!(warehouse.export_postgres(&job, sql, Format::Csv).await.is_err(), "{sql}");
    }
    let sql = "SELECT count(*), f.* FROM people p JOIN (SELECT * FROM firms) f ON f.id = p.id \
               GROUP BY f.id, f.email";
    assert_eq!(shown(&warehouse.run_postgres(&job, sql).await.unwrap()), "1|1|desk@example.com");
    assert_eq!(shown(&warehouse.describe_postgres(&job, "people").await.unwrap()), "id|integer|");

    let scope = crate::Scope { hidden_in_postgres: job.hidden.clone(), ..Default::default() };
    let outcomes = async || {
        let fences = warehouse.fences_within(&scope).await;
        fences[1..].iter().map(|fence| fence.outcome()).collect::<Vec<_>>()
    };
    assert_eq!(outcomes().await, [FenceOutcome::Denied, FenceOutcome::Succeeded]);
    let narrow =
        "REVOKE SELECT ON app.people FROM reader; GRANT SELECT (id) ON app.people TO reader";
    server().await.sql(narrow).await;
    assert_eq!(outcomes().await, [FenceOutcome::Denied; 2]);
}

#[tokio::test]
async fn a_postgres_view_or_partition_that_would_show_a_hidden_column_is_refused() {
    let tables = "CREATE SCHEMA hr;
        CREATE TABLE hr.staff (id int, pay int, bonus int GENERATED ALWAYS AS (pay / 10) STORED) PARTITION BY LIST (id);
        CREATE TABLE hr.first PARTITION OF hr.staff FOR VALUES IN (1);
        INSERT INTO hr.staff VALUES (1, 5100);
        CREATE VIEW hr.renamed AS SELECT id, pay AS amount FROM hr.staff;
        CREATE VIEW hr.listed AS SELECT id, pay AS amount FROM hr.staff;
        CREATE VIEW hr.bonuses AS SELECT bonus FROM hr.staff;
        CREATE VIEW hr.whole AS SELECT id, row_to_json(staff) FROM hr.staff;
        CREATE MATERIALIZED VIEW hr.stored AS SELECT amount FROM hr.renamed;
        CREATE VIEW hr.ids AS SELECT id FROM hr.staff;
        CREATE VIEW hr.listed_ids AS SELECT id FROM hr.listed;
        GRANT USAGE ON SCHEMA hr TO reader;
        GRANT SELECT ON ALL TABLES IN SCHEMA hr TO reader";
    server().await.sql(tables).await;
    let hidden = [("hr.staff", "pay"), ("hr.listed", "amount")];
    let hidden = hidden.map(|(table, it)| (table.into(), plumbline_sql::HiddenColumns::new([it])));
    let open = Job { tables: vec!["hr.*".into()], ..job() };
    let (warehouse, job) = (reader("reader").await, Job { hidden: hidden.into(), ..open.clone() });
    for table in ["first", "renamed", "bonuses", "whole", "stored"] {
        let sql = format!("SELECT * FROM hr.{table}");
        warehouse.run_postgres(&open, &sql).await.unwrap();
        let refusal = warehouse.run_postgres(&job, &sql).await.unwrap_err();
        assert!(refusal.message.contains("is made from hr.staff"), "{table}: {refusal}");
    }
    for table in ["ids", "listed", "listed_ids"] {
        let rows = warehouse.run_postgres(&job, &format!("SELECT id FROM hr.{table}")).await;
        assert_eq!(shown(&rows.unwrap()), "1", "{table}");
    }
}
