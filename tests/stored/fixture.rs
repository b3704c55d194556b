//! What released builds stored, which every later build must open.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use plumbline_bus::{Identity, Kind};
use serde_json::Value;

use super::nats::Nats;
use super::stock::{check, stock};
use super::{Site, run_in};
use crate::harness::{Stack, repository, scratch};

const FIXTURES: &str = "tests/stored/fixtures";
/// The columns from which the tables' time limits count.
const TIMES: [&str; 3] = ["asked_at", "given_at", "event_time"];
/// In the first fixture: a cancellation that came after its answer, and a direct query's receipt.
const NEVER_READ: [&str; 2] = ["ledger cancel", "ledger receipt, in parts"];

#[tokio::test]
async fn what_each_released_format_stored_is_served_whole() {
    let fixtures: Vec<_> = fs::read_dir(repository(FIXTURES)).unwrap().flatten().collect();
    assert!(!fixtures.is_empty());
    for fixture in fixtures.iter().map(fs::DirEntry::path) {
        let (site, folder) = (Site::new().await, scratch());
        let read = |name| fs::read_to_string(fixture.join(name)).unwrap();
        load_tables(&site, &fixture).await;
        let run =
            run_in(&folder, &["restore", fixture.join("backup").to_str().unwrap()], &[]).await;
        assert!(run.ok, "{run:?}");
        let stack = site.start(folder).await.unwrap();
        check(&site, &stack, &serde_json::from_str(&read("served.json")).unwrap()).await;

        let kept: BTreeSet<String> = read("kinds.txt").lines().map(str::to_owned).collect();
        let found = kinds_in(&stack).await;
        let lost: Vec<_> =
            kept.difference(&found).filter(|it| !NEVER_READ.contains(&&***it)).collect();
        assert!(lost.is_empty(), "{lost:?}");
        assert_eq!(site.slack.workspace().messages, Vec::<Value>::new());
        let usage = stack.ask("questions asked by channel").await;
        assert!(
            crate::harness::rows(&usage.receipts[0]).contains(&"slack|1".into()),
            "{}",
            usage.text
        );
        stack.stop().await;
    }
}

/// The rows are made today's, so that no time limit drops them.
async fn load_tables(site: &Site, fixture: &Path) {
    site.clickhouse.script(&fs::read_to_string(fixture.join("clickhouse.sql")).unwrap()).await;
    let now = jiff::Timestamp::now().strftime("%F %T").to_string();
    for line in fs::read_to_string(fixture.join("clickhouse.rows")).unwrap().lines() {
        let (table, row) = line.split_once(' ').unwrap();
        let mut row: Value = serde_json::from_str(row).unwrap();
        for column in TIMES {
            row.get_mut(column).into_iter().for_each(|time| *time = now.as_str().into());
        }
        site.clickhouse
            .sql(&format!("INSERT INTO plumbline.{table} FORMAT JSONEachRow {row}"))
            .await;
    }
    if let Some(postgres) = &site.postgres {
        postgres.sql(&fs::read_to_string(fixture.join("postgres.sql")).unwrap()).await;
    }
}

/// Each kind of entry and record in the streams, such as `ledger answer`, and those in parts.
async fn kinds_in(stack: &Stack) -> BTreeSet<String> {
    let (nats, mut kinds) = (Nats::of(&stack.folder, "admin").await, BTreeSet::new());
    for (filter, store, place) in [
        ("answers.>", "ledger", 2),
        ("records.>", "records", 1),
        ("history.>", "records", 0),
        ("context.>", "context", 1),
    ] {
        for message in nats.messages(filter).await {
            let kind = message.subject.split('.').nth(place).unwrap_or_default();
            let parts = message.headers.get("Plumbline-Parts").map_or("", |_| ", in parts");
            kinds.insert(format!("{store} {kind}{parts}"));
        }
    }
    for step in steps_in(stack).await {
        kinds.insert(format!("ledger {}", step.key.kind));
    }
    kinds
}

/// What is kept, compressed, with the answers.
async fn steps_in(stack: &Stack) -> Vec<plumbline_bus::Entry> {
    let admin = stack.bus(Identity::Admin).await;
    let answers = admin.history("*", Some(Kind::Answer), 1, u64::MAX).await.unwrap();
    answers.into_iter().flat_map(|answer| answer.steps).collect()
}

/// A fixture is committed, so it must hold no secret of the stack's and no path of this machine.
#[track_caller]
fn assert_clean(what: &str, bytes: &[u8]) {
    let (text, home) = (String::from_utf8_lossy(bytes), std::env::var("HOME").unwrap());
    let checkout = repository("").canonicalize().unwrap();
    let paths = [env!("CARGO_TARGET_TMPDIR"), checkout.to_str().unwrap(), "/tmp/", &home];
    for word in paths.into_iter().chain(["-secret", "admin-key", "ann-key", "xoxb-", "xapp-"]) {
        assert!(!text.contains(word), "{what} holds {word}");
    }
}

#[tokio::test]
#[ignore = "`make fixture` runs it, with a released build"]
async fn writes_a_fixture() {
    let variable = |name| std::env::var(name).expect("run `make fixture`");
    let fixture = repository(FIXTURES).join(variable("PLUMBLINE_FIXTURE"));
    assert!(!fixture.exists(), "a fixture is never written again");
    let site = Site::new().await;
    let stack = site.start_build(variable("PLUMBLINE_FIXTURE_BY").into(), scratch()).await.unwrap();
    let served = stock(&site, &stack).await;
    let nats = Nats::of(&stack.folder, "admin").await;
    for filter in ["work.>", "answers.>", "history.>", "records.>", "context.>"] {
        nats.messages(filter).await.iter().for_each(|it| assert_clean(&it.subject, &it.payload));
    }
    let kinds = kinds_in(&stack).await.into_iter().map(|kind| kind + "\n").collect();
    let folder = stack.stop().await;

    let (mut tables, mut rows) = ("CREATE DATABASE plumbline;\n".to_owned(), String::new());
    for table in site.clickhouse.sql("SHOW TABLES FROM plumbline").await.lines() {
        let definition = format!("SHOW CREATE TABLE plumbline.{table} FORMAT TSVRaw");
        tables += &format!("{};\n", site.clickhouse.sql(&definition).await.trim());
        let all = format!("SELECT * FROM plumbline.{table} FORMAT JSONEachRow");
        rows.extend(site.clickhouse.sql(&all).await.lines().map(|row| format!("{table} {row}\n")));
    }
    let dump = site.postgres_program("pg_dump", &["-t", "plumbline.*", "--inserts"]).await;
    // Its comments, settings and commands for psql are those of one version of PostgreSQL.
    let is_own =
        |line: &&str| !["--", "\\", "SET ", "SELECT "].iter().any(|it| line.starts_with(it));
    let dump = dump.lines().filter(|it| !it.is_empty()).filter(is_own).map(|it| format!("{it}\n"));

    fs::create_dir_all(&fixture).unwrap();
    // Git's sample hooks are large, and its logs name this machine.
    for name in ["hooks", "logs"] {
        fs::remove_dir_all(folder.join(".plumbline/context/.git").join(name)).ok();
    }
    let run = run_in(&folder, &["backup", fixture.join("backup").to_str().unwrap()], &[]).await;
    assert!(run.ok, "{run:?}");
    assert_clean("folder.tar", &fs::read(fixture.join("backup/folder.tar")).unwrap());
    for (name, text) in [
        ("served.json", serde_json::to_string_pretty(&served).unwrap() + "\n"),
        ("kinds.txt", kinds),
        ("clickhouse.sql", tables),
        ("clickhouse.rows", rows),
        ("postgres.sql", dump.collect()),
    ] {
        assert_clean(name, text.as_bytes());
        fs::write(fixture.join(name), text).unwrap();
    }
}
