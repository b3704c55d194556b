use plumbline_proto::Code;

use std::path::Path;

use super::{ask, config, job, reader, server, shown};
use crate::{Job, Warehouse};

/// A port of the test's own for statements that name an address, and proof that none reached it.
struct Listener(std::net::TcpListener);

impl Listener {
    fn new() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn named_in(&self, sql: &str) -> String {
        sql.replace("LISTENER", &self.0.local_addr().unwrap().to_string())
    }

    fn was_reached(&self) -> bool {
        self.0.accept().is_ok()
    }
}

#[tokio::test]
async fn each_statement_gets_the_verdict_of_its_heading() {
    let (listener, mut wrong) = (Listener::new(), Vec::new());
    for user in ["full", "strict"] {
        let (warehouse, mut expected) = (reader(user).await, "");
        for line in include_str!("guard.sql").lines().skip(1).filter(|line| !line.is_empty()) {
            if let Some(heading) = line.strip_prefix("-- ") {
                expected = heading;
                continue;
            }
            let verdict = warehouse.guard(&job(), &listener.named_in(line)).await;
            if verdict.as_ref().map_or_else(|error| &*error.code, |_| "ALLOWED") != expected {
                wrong.push(format!("{user}: {line} gave {:?}", verdict.err()));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(!listener.was_reached());
    assert_eq!(server().await.sql("SELECT count() FROM shop.orders").await, "50000\n");
}

#[tokio::test]
#[ignore = "needs the shared data packs: make test-real"]
async fn the_shared_cases_pass_with_a_reader_that_has_full_rights() {
    let shared = std::env::var("PLUMBLINE_SHARED").unwrap();
    let cases = std::fs::read_to_string(Path::new(&shared).join("data/sql-cases.jsonl")).unwrap();
    let (warehouse, listener) = (reader("full").await, Listener::new());
    for line in cases.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let job = Job { tables: vec!["onchain.*".into()], ..job() };
        let verdict =
            warehouse.guard(&job, &listener.named_in(case["sql"].as_str().unwrap())).await;
        assert_eq!(verdict.is_ok(), case["expect"] == "allow", "{line}: {verdict:?}");
        let about_table = verdict.is_err_and(|error| error.code == Code::TableNotAllowed);
        assert_eq!(about_table, case["why"] == "table not allowed", "{line}");
    }
    assert!(!listener.was_reached());
}

#[tokio::test]
async fn under_one_in_two_hundred_documented_reads_is_refused() {
    let warehouse = reader("full").await;
    let session = warehouse.hosts[0].session(&job(), None).await.unwrap();
    let examples = session.fetch(include_str!("examples.sql")).await.unwrap();
    let warehouse =
        Warehouse::new(crate::Config { database: Some("shop".into()), ..config("strict").await });
    let (mut judged, mut refused) = (0, Vec::new());
    for sql in examples.firsts().filter(|sql| !sql.contains("INTO OUTFILE")) {
        // Any word might be a database's name.
        let words = sql.split(|c: char| !c.is_alphanumeric() && c != '_').chain(["shop"]);
        let job = Job { tables: words.map(|word| format!("{word}.*")).collect(), ..job() };
        match warehouse.guard(&job, sql).await {
            Err(error)
                if [Code::SettingsNotAllowed, Code::OutsideSource].contains(&error.code()) =>
            {
                continue;
            }
            Err(error) => refused.push(format!("{sql}: {error}")),
            Ok(_) => {}
        }
        judged += 1;
    }
    println!("{} of {judged} refused: {refused:#?}", refused.len());
    assert!(judged > 2000 && refused.len() * 200 < judged);
}

#[tokio::test]
async fn listings_show_only_allowed_tables() {
    let warehouse = reader("full").await;
    for (sql, expected) in [
        ("SHOW DATABASES", "shop"),
        ("SHOW TABLES", "shop.items\nshop.orders"),
        ("SHOW TABLES FROM shop LIKE 'o%'", "orders"),
        ("SHOW TABLES FROM private", ""),
        ("EXISTS items", "1"),
    ] {
        assert_eq!(shown(&ask(&warehouse, &job(), sql).await.unwrap()), expected, "{sql}");
    }
}

#[tokio::test]
async fn a_bare_name_means_the_one_allowed_table_or_the_configured_database() {
    let job = Job { tables: vec!["shop.*".into(), "private.*".into()], ..job() };
    let error = reader("full").await.guard(&job, "SELECT * FROM hidden").await.unwrap_err();
    assert!(error.message.contains("private.hidden or shop.hidden"), "{error}");
    let mut config = config("full").await;
    config.database = Some("shop".into());
    assert_eq!(
        ask(&Warehouse::new(config), &job, "SELECT * FROM hidden").await.unwrap().tables,
        ["shop.hidden"]
    );
}

#[tokio::test]
async fn a_name_that_could_fall_back_on_a_hidden_table_does_not_run() {
    let warehouse = reader("full").await;
    for sql in
        ["SELECT 42 IN (hidden) FROM items", "SELECT 42 IN private.hidden FROM items AS private"]
    {
        assert_eq!(
            ask(&warehouse, &job(), sql).await.unwrap_err().code,
            Code::TableNotAllowed,
            "{sql}"
        );
    }
    assert_eq!(
        shown(&ask(&warehouse, &job(), "SELECT 5 IN (price) FROM items").await.unwrap()),
        "1"
    );
}
