//! What the release of format 1 stored is migrated where it lies.

use futures::TryStreamExt;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use plumbline_devstack::{Process, Stop, nats};
use plumbline_proto::Answer;
use serde_json::{Value, json};

use super::format_1::OldStreams;
use super::nats::Nats;
use super::stock::{Served, holds};
use super::{run_in, shop_settings};
use crate::harness::shop::shop;
use crate::harness::{Stack, code, program, repository, scratch};

const PADDING: u32 = 400;

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_a_migration_that_is_killed_is_finished_by_the_next_start() {
    let (folder, fixture) = (scratch(), repository("tests/stored/fixtures/format-1"));
    let server = nats::Server::prepare(&folder.join(".plumbline/nats"), json!({})).await.unwrap();
    let mut process = server.start(&folder.join("nats.log")).await.unwrap();
    let jetstream = async_nats::jetstream::new(async_nats::connect(server.url()).await.unwrap());
    let (old, url) = (OldStreams(jetstream), server.url());
    old.unpack(&fixture.join("backup")).await;
    let padding = old.answer_many("bo", PADDING).await;
    let login = [("PLUMBLINE_NATS_URL", url.as_str())];
    assert!(run_in(&folder, &["backup", "before"], &login).await.ok);
    let manifest = std::fs::read(folder.join("before/backup.json")).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&manifest).unwrap()["format"], 1);

    for copied in [0, 10, PADDING / 2] {
        let mut command = program(&folder);
        command.args(["setup", "streams"]).envs(login);
        let setup = Process::spawn(command, Stop::Terminate, &folder.join("setup.log")).unwrap();
        let held =
            async || Some(old.0.get_stream("ANSWERS").await.ok()?.cached_info().state.messages);
        while held().await < Some(copied.into()) {
            assert!(!setup.has_ended(), "see {folder:?}");
        }
        kill(Pid::from_raw(setup.pid().cast_signed()), Signal::SIGKILL).unwrap();
        setup.ended().await;
    }
    assert!(old.0.get_stream("LEDGER").await.unwrap().cached_info().config.sealed);
    assert!(run_in(&folder, &["backup", "midway"], &login).await.err.contains("did not finish"));
    process.stop().await;

    let (host, context) = (shop().await.clickhouse.url(), repository("tests/shop/context"));
    let variables = [shop_settings(), vec![("CLICKHOUSE_HOST", &host)]].concat();
    let arguments = ["--context", context.to_str().unwrap()];
    let stack = Stack::start_in(folder, &arguments, &variables).await.unwrap();
    assert!(stack.log().contains("Migrating"));
    let served = std::fs::read(fixture.join("served.json")).unwrap();
    for (route, then) in serde_json::from_slice::<Served>(&served).unwrap() {
        if let Some((who @ ("ann" | "bo"), path)) = route.split_once(' ') {
            let now = stack.client_of(&format!("{who}-key")).get(&format!("/api/v1/{path}")).await;
            assert!(holds(&now.expect(&route), &then), "{route}");
        }
    }
    let (ann, bo) = (stack.client_of("ann-key"), stack.client_of("bo-key"));
    for answer in padding.iter().step_by(20) {
        let now: Answer = bo.get(&format!("/api/v1/answers/{}", answer.id)).await.unwrap();
        assert_eq!(now, *answer);
    }
    assert_eq!(code(ann.get::<Value>("/api/v1/conversations/gone").await), "NOT_FOUND");

    let nats = Nats::of(&stack.folder, "admin").await;
    let mut streams: Vec<_> = nats.0.stream_names().try_collect().await.unwrap();
    streams.sort();
    assert_eq!(streams, ["ANSWERS", "CONTEXT", "RECORDS", "WORK_0"]);
    assert!(nats.messages("records.history.>").await.iter().all(|it| it.payload.is_empty()));
    let answers = nats.messages("answers.*.answer.*.*").await;
    let ids = std::collections::BTreeSet::from_iter(answers.iter().map(|it| &it.subject[..40]));
    assert!(ids.len() == answers.len() && ids.len() > PADDING as usize);
    stack.stop().await;
}
