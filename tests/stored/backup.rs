//! Backs a used stack up, restores it, and tries what a restore must refuse.

use std::fs;
use std::path::{Path, PathBuf};

use futures::TryStreamExt;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use plumbline_bus::{Identity, authorization};
use plumbline_devstack::{Process, Stop};
use plumbline_proto::{DeadLetterState as State, SavedQuestionList, SavedRecord, SavedRun};
use prost::Message;
use serde_json::{Value, json};

use super::nats::Nats;
use super::stock::{check, confirm, propose, settle, stock};
use super::{Site, letter, retry, run_in};
use crate::harness::{Stack, code, eventually, program, repository, scratch};

fn signal(stack: &Stack, names: &[&str], signal: Signal) {
    names.iter().for_each(|name| kill(Pid::from_raw(stack.pid(name)), signal).unwrap());
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_a_restored_stack_is_whole_and_repeats_nothing_that_it_did_outside() {
    let site = Site::new().await;
    let stack = site.start(scratch()).await.unwrap();
    let served = stock(&site, &stack).await;

    // The backup is made while a post, an action and a schedule are waiting.
    let (admin, nats) = (stack.client(), Nats::of(&stack.folder, "gateway").await);
    let proposed = propose(&site, &stack, "shop.orders").await;
    let has = async |filter, count| (nats.messages(filter).await.len() == count).then_some(());
    let back_up = async {
        eventually("the post was waiting", || has("answers.*.post.*.*", 2)).await;
        signal(&stack, &["sql-executor"], Signal::SIGSTOP);
        let back_up = async {
            eventually("the action was waiting", || has("answers.*.confirmation.*.*", 2)).await;
            signal(&stack, &["gateway"], Signal::SIGSTOP);
            let stored = nats.messages("records.saved.*").await.pop().unwrap();
            let mut record = SavedRecord::decode(stored.payload.clone()).unwrap();
            record.saved.as_mut().unwrap().next_run_at = "2026-01-01T09:00:00Z".into();
            record.leased_until_ms = 0;
            nats.put(&stored.subject, "1", &record.encode_to_vec()).await;
            let run = run_in(&stack.folder, &["backup", "backup"], &[]).await;
            nats.put(&stored.subject, "1", &stored.payload).await;
            signal(&stack, &["gateway", "sql-executor", "slack"], Signal::SIGCONT);
            assert!(run.ok, "{run:?}");
        };
        tokio::join!(confirm(&admin, &proposed), back_up).0.unwrap();
    };
    signal(&stack, &["slack"], Signal::SIGSTOP);
    tokio::join!(admin.post::<SavedRun>("/api/v1/saved/yearly/run", &()), back_up).0.unwrap();
    let refused = run_in(&stack.folder, &["restore", "backup"], &[]).await;
    assert!(!refused.ok && refused.err.contains("another `plumbline up`"), "{refused:?}");
    let old = stack.stop().await;
    let refused = run_in(&old, &["restore", "backup"], &[]).await;
    assert!(!refused.ok && refused.err.contains("never overwrites data"), "{refused:?}");
    lose_and_restore_the_tables(&site, &old).await;

    let (folder, posted) = (scratch(), site.slack.workspace().messages.len());
    let run =
        run_in(&folder, &["restore", old.join("backup").to_str().unwrap(), "--json"], &[]).await;
    assert_eq!(run.json()["heldBack"], 2, "{run:?}");
    let stack = site.start(folder).await.unwrap();
    eventually("the missed run was skipped", || async {
        let list: SavedQuestionList = stack.client().get("/api/v1/saved").await.unwrap();
        list.saved[0].next_run_at.starts_with("2999").then_some(())
    })
    .await;
    check(&site, &stack, &served).await;

    assert_eq!(site.slack.workspace().messages.len(), posted);
    assert_eq!(site.model.requests("specialist", "How light is a parcel?").len(), 2);
    let action = letter(&stack, |it| it.subject.contains(".confirmation.")).await;
    assert_eq!(code(retry(&stack, &action).await), "NOT_RETRYABLE");
    let post = letter(&stack, |it| it.subject.contains(".post.")).await;
    retry(&stack, &post).await.unwrap();
    letter(&stack, |it| it.id == post.id && it.state() == State::RetrySucceeded).await;
    retry(&stack, &post).await.unwrap();
    settle(&site, &stack).await;
    assert_eq!(site.slack.workspace().messages.len(), posted + 1);
    let twice = "SELECT count() - uniqExact(answer_id) FROM plumbline.answers";
    assert_eq!(site.clickhouse.sql(twice).await, "0\n");
    site.clickhouse.sql("SYSTEM FLUSH LOGS").await;
    let actions = "SELECT count() FROM system.query_log WHERE query LIKE 'OPTIMIZE%' AND type = 'QueryFinish'";
    assert_eq!(site.clickhouse.sql(actions).await, "2\n");
    stack.stop().await;
}

/// With the commands of docs/reference/stored-data.md.
async fn lose_and_restore_the_tables(site: &Site, folder: &Path) {
    let tables =
        "SELECT name, comment FROM system.tables WHERE database = 'plumbline' ORDER BY name";
    let before = site.clickhouse.sql(tables).await;
    assert_eq!(before.matches("\tPlumbline format 1\n").count(), 6, "{before}");
    site.clickhouse.sql("BACKUP DATABASE plumbline TO File('monday')").await;
    site.clickhouse.sql("DROP DATABASE plumbline SYNC").await;
    site.clickhouse.sql("RESTORE DATABASE plumbline FROM File('monday')").await;
    assert_eq!(site.clickhouse.sql(tables).await, before);

    let Some(postgres) = &site.postgres else { return };
    let dump = folder.join("plumbline.dump");
    let dump = dump.to_str().unwrap();
    site.postgres_program("pg_dump", &["--schema=plumbline", "--format=custom", "--file", dump])
        .await;
    postgres.sql("DROP SCHEMA plumbline CASCADE").await;
    site.postgres_program("pg_restore", &["--single-transaction", dump]).await;
    let comment = postgres.sql("SELECT obj_description('plumbline.conversations'::regclass)").await;
    assert_eq!(comment.trim(), "Plumbline format 1");
}

/// A copy of the first fixture's backup, with one file changed or, given `None`, removed.
fn changed(name: &str, change: impl Fn(Vec<u8>) -> Option<Vec<u8>>) -> PathBuf {
    let copy = scratch();
    for file in fs::read_dir(repository("tests/stored/fixtures/format-1/backup")).unwrap().flatten()
    {
        let bytes = fs::read(file.path()).unwrap();
        if let Some(bytes) = if file.file_name() == name { change(bytes) } else { Some(bytes) } {
            fs::write(copy.join(file.file_name()), bytes).unwrap();
        }
    }
    copy
}

/// The backup, with checksums that vouch for it as it now is.
fn summed(backup: PathBuf) -> PathBuf {
    let sums = fs::read_to_string(backup.join("SHA256SUMS")).unwrap();
    let line = |name: &str| {
        let sum =
            ring::digest::digest(&ring::digest::SHA256, &fs::read(backup.join(name)).unwrap());
        format!(
            "{}  {name}\n",
            String::from_iter(sum.as_ref().iter().map(|it| format!("{it:02x}")))
        )
    };
    fs::write(backup.join("SHA256SUMS"), String::from_iter(sums.lines().map(|it| line(&it[66..]))))
        .unwrap();
    backup
}

#[tokio::test]
async fn an_empty_nats_takes_a_whole_backup_once_and_nothing_of_a_damaged_one() {
    let (folder, password) = (scratch(), "admin-secret".to_owned());
    let settings = json!({ "authorization": authorization([(&Identity::Admin, &password), (&Identity::Critic, &password)]) });
    let store = folder.join(".plumbline/nats");
    let server = plumbline_devstack::nats::Server::prepare(&store, settings).await.unwrap();
    let mut process = server.start(&folder.join("log")).await.unwrap();
    let (nats, url) = (Nats::of(&folder, "admin").await, server.url());
    let login = [("PLUMBLINE_NATS_URL", url.as_str()), ("PLUMBLINE_NATS_PASSWORD", &password)];
    let run = async |verb, backup: &Path| {
        run_in(&folder, &[verb, backup.to_str().unwrap(), "--json"], &login).await
    };

    let half = |bytes: Vec<u8>| Some(bytes[..bytes.len() / 2].to_vec());
    let flip = |bytes: Vec<u8>| Some([&bytes[..99], &[!bytes[99]], &bytes[100..]].concat());
    let newer = |bytes| {
        Some(String::from_utf8(bytes).unwrap().replace("\"format\": 1", "\"format\": 3").into())
    };
    for (backup, words) in [
        (changed("LEDGER.tar.s2", half), "LEDGER.tar.s2 is cut short or damaged"),
        (changed("CONTEXT.tar.s2", flip), "CONTEXT.tar.s2 is cut short or damaged"),
        (changed("backup.json", flip), "backup.json is cut short or damaged"),
        (changed("RECORDS.tar.s2", |_| None), "RECORDS.tar.s2, in SHA256SUMS, can't be read"),
        (changed("SHA256SUMS", half), "SHA256SUMS"),
        (changed("SHA256SUMS", |_| None), "SHA256SUMS can't be read"),
        (summed(changed("backup.json", newer)), "backup.json has format 3"),
        // Only NATS can tell, when two streams are restored already.
        (summed(changed("CONTEXT.tar.s2", half)), "can't restore CONTEXT.tar.s2"),
    ] {
        let refused = run("restore", &backup).await;
        assert!(!refused.ok && refused.err.contains(words), "{words}: {refused:?}");
        assert_eq!(nats.0.stream_names().try_collect::<Vec<_>>().await.unwrap(), [""; 0]);
    }
    let failed = run("backup", &folder.join("of-nothing")).await;
    assert!(!failed.ok && !folder.join("of-nothing").exists(), "{failed:?}");

    let (whole, log) = (changed("", Some), folder.join("critic.log"));
    let mut command = program(&folder);
    command.args(["serve", "critic"]).envs(login);
    let mut critic = Process::spawn(command, Stop::Terminate, &log).unwrap();
    let is_waiting =
        || async { fs::read_to_string(&log).unwrap().contains("can't take work").then_some(()) };
    eventually("the critic looked for work", is_waiting).await;
    let refused = run("restore", &whole).await;
    assert!(refused.err.contains("services are running: critic"), "{refused:?}");
    critic.stop().await;

    assert!(run("restore", &whole).await.ok);
    let first: Value = run("backup", &folder.join("first")).await.json();
    let refused = run("restore", &whole).await;
    assert!(!refused.ok && refused.err.contains("never overwrites data"), "{refused:?}");
    assert!(!run("backup", &whole).await.ok && whole.join("SHA256SUMS").exists());

    // As a restore that was killed leaves them.
    for stream in ["RECORDS", "WORK_0", "ANSWERS", "CONTEXT"] {
        nats.describe(stream, "Plumbline is restoring this stream").await;
    }
    assert!(run("backup", &folder.join("again")).await.err.contains("did not finish"));
    assert!(run("restore", &whole).await.ok);
    assert_eq!(run("backup", &folder.join("again")).await.json()["streams"], first["streams"]);
    process.stop().await;
}
