use plumbline_proto::Code;
use plumbline_proto::FenceOutcome::{Denied, Succeeded};
use plumbline_sql::{Hidden, HiddenColumns};
use plumbline_testkit::ClickHouse;
use tokio::sync::OnceCell;

use super::{ask, export, login, shown};
use crate::{Config, Format, Guarded, Job, Scope, Warehouse};

const USERS: &str = "<users>
    <wide><password>sesame</password><profile>default</profile>
        <grants><query>GRANT SELECT ON crm.*</query></grants></wide>
    <partial><password>sesame</password><profile>default</profile><grants>
        <query>GRANT SELECT ON crm.*</query>
        <query>REVOKE SELECT(`email`, `contact`) ON `crm`.`people`</query></grants></partial>
    <narrow><password>sesame</password><profile>default</profile>
        <grants><query>GRANT SELECT(id, name) ON crm.people</query></grants></narrow>
</users>";
const TABLES: &str = "CREATE DATABASE crm;
CREATE TABLE crm.people (id UInt8, name String, email String, contact Tuple(phone String),
    shout String ALIAS upper(email), initial String MATERIALIZED left(shout, 1))
ENGINE = MergeTree PARTITION BY email ORDER BY id;
INSERT INTO crm.people VALUES (1, 'Ada', 'secret@example.com', tuple('secret'));
CREATE TABLE crm.firms ENGINE = MergeTree ORDER BY id AS SELECT 1 AS id, 'desk@example.com' AS email;
";

async fn server() -> &'static ClickHouse {
    static SERVER: OnceCell<ClickHouse> = OnceCell::const_new();
    let start = async || {
        let server = ClickHouse::start(USERS).await;
        server.script(TABLES).await;
        server
    };
    SERVER.get_or_init(start).await
}

async fn reader(user: &str) -> Warehouse {
    let hosts = vec![server().await.url()];
    Warehouse::new(Config { hosts, reader: login(user), ..Config::default() })
}

fn hiding(columns: &[&str]) -> Hidden {
    [("crm.people".to_owned(), HiddenColumns::new(columns.iter().copied()))].into()
}

fn job() -> Job {
    let hidden = hiding(&["email", "contact.phone"]);
    Job { tables: vec!["crm.*".into()], hidden, ..super::job() }
}

#[tokio::test]
async fn no_statement_reaches_a_hidden_column_and_the_rest_still_run() {
    let (warehouse, mut wrong) = (reader("wide").await, Vec::new());
    let (refused, allowed) = include_str!("hidden.sql").split_once("-- # allowed\n").unwrap();
    for sql in refused.lines().filter(|line| !line.starts_with("--")) {
        if let Err(error) = ask(&warehouse, &Job { hidden: Hidden::new(), ..job() }, sql).await {
            wrong.push(format!("{sql} fails with nothing hidden: {error}"));
        }
        match ask(&warehouse, &job(), sql).await {
            Err(error) if error.code == Code::AccessDenied && error.message.contains("hidden") => {}
            other => wrong.push(format!("{sql} gives {other:?}")),
        }
    }
    for sql in allowed.lines() {
        match ask(&warehouse, &job(), sql).await.map(|rows| shown(&rows)) {
            Ok(text) if !text.to_lowercase().contains("secret") && !text.contains("email") => {}
            other => wrong.push(format!("{sql} gives {other:?}")),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn a_name_that_the_server_could_take_for_a_table_with_hidden_columns_is_refused() {
    let sql = "WITH people AS (SELECT 1) SELECT * FROM view(SELECT * FROM people), firms";
    let error = ask(&reader("wide").await, &job(), sql).await.unwrap_err();
    assert!(error.message.contains("could mean crm.people"), "{error}");
}

#[tokio::test]
async fn exports_listings_errors_and_fixed_statements_keep_hidden_columns_out() {
    let (warehouse, job) = (reader("wide").await, job());
    let names = |rows: crate::Rows| rows.firsts().collect::<Vec<_>>().join(" ");
    assert_eq!(names(warehouse.describe(&job, "people").await.unwrap()), "id name");
    let catalogue = warehouse.catalogue(&job, &["crm".into()]).await.unwrap();
    let columns = catalogue.rows.iter().filter_map(|row| catalogue.get(row, "column"));
    assert_eq!(columns.collect::<Vec<_>>(), ["id", "email", "id", "name"]);

    let computed = warehouse.guard(&job, "SELECT shout FROM crm.people").await.unwrap();
    let refusal = warehouse.export(&job, &computed, Format::Csv).await.err().unwrap();
    assert_eq!(refusal.code, Code::AccessDenied);
    let listing = warehouse.guard(&job, "DESCRIBE crm.people").await.unwrap();
    let file = export::bytes(warehouse.export(&job, &listing, Format::Csv).await).await;
    assert_eq!(str::from_utf8(&file).unwrap().lines().count(), 3);

    let hint = async |sql| ask(&warehouse, &job, sql).await.unwrap_err().message;
    let message = hint("SELECT emai FROM crm.people").await;
    assert!(message.ends_with("(UNKNOWN_IDENTIFIER)") && !message.contains("email"), "{message}");
    assert!(hint("SELECT nam FROM crm.people").await.contains("['name']"));

    let fixed = Guarded::fixed("SELECT email FROM crm.people").reading(["crm.people"]);
    assert_eq!(warehouse.run(&job, &fixed).await.unwrap_err().code, Code::AccessDenied);
}

#[tokio::test]
async fn fences_prove_the_guard_and_the_column_grants_and_the_doctor_finds_a_mistyped_column() {
    let scope = Scope { hidden: hiding(&["email", "contact"]), ..Scope::default() };
    for (user, grants, advice) in [
        ("wide", Succeeded, "SELECT(`contact`, `email`, `initial`, `shout`)"),
        ("partial", Succeeded, "SELECT(`initial`, `shout`)"),
        ("narrow", Denied, ""),
    ] {
        let warehouse = reader(user).await;
        let mut fences = warehouse.fences_within(&scope).await;
        fences.retain(|fence| fence.act.contains("hidden column of crm.people"));
        let outcomes: Vec<_> = fences.iter().map(|fence| fence.outcome()).collect();
        assert!(outcomes == [Denied, grants] && fences[1].detail.contains(advice), "{fences:#?}");
        assert_eq!(warehouse.sources_within(&scope).await[0].warnings, [""; 0]);
        let rows = ask(&warehouse, &job(), "SELECT name FROM people").await.unwrap();
        assert_eq!(shown(&rows), "Ada");
    }
    let mistyped = Scope { hidden: hiding(&["emial"]), ..Scope::default() };
    let warnings = reader("wide").await.sources_within(&mistyped).await.remove(0).warnings;
    assert!(warnings.concat().contains("has no column `emial`"), "{warnings:?}");
}

#[test]
fn a_control_statement_can_vary_only_in_its_names_and_strings() {
    assert!(Guarded::control("KILL QUERY WHERE query_id = 'a\\' OR 1' AND user = 'b'").is_some());
    for sql in ["KILL QUERY WHERE query_id = 'a' OR 1 AND user = 'b'", "DROP TABLE `a`.`b`"] {
        assert!(Guarded::control(sql).is_none(), "{sql}");
    }
}
