//! Questions under faults, on servers and services that these tests start themselves. See docs/design/faults.md.

mod audit;
mod deployment;
mod dice;
mod faults;
mod model;
mod network;
mod outages;
mod overload;
mod partitions;
mod questions;
mod streams;
mod upgrade;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use audit::{audit, read_ledger};
use deployment::{Deployment, Part, all_roles};
use faults::Fault;
use futures::future::{join_all, try_join_all};
use plumbline_bus::Identity;
use plumbline_runtime::env;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_every_question_has_one_answer_through_a_round_of_every_fault() {
    survive(1, 100).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes: run it with `make chaos`"]
async fn make_chaos_with_every_fault() {
    let now = jiff::Timestamp::now().as_second().unsigned_abs();
    let seed = env::text("SEED").map_or(now, |it| it.parse().unwrap());
    let questions = env::text("QUESTIONS").map_or(1000, |it| it.parse().unwrap());
    assert!((1..=100_000).contains(&questions), "QUESTIONS must be from 1 to 100000");
    let deployment = survive(seed, questions).await;
    join_all(all_roles().into_iter().map(async |it| deployment.kill(&Part::Replica(it)).await))
        .await;
    outages::print_slowdown(&deployment, questions).await;
}

async fn survive(seed: u64, questions: u32) -> Deployment {
    let (planned, answered) = (questions - upgrade::ASKED, questions.clamp(300, 1000));
    let plan = faults::plan(seed, planned);
    let keys = "[{key: asker-key, user: asker}, {key: flood-key, user: flood}]";
    let variables = [("PLUMBLINE_LLM_STALL_SECONDS", "3"), ("PLUMBLINE_API_KEYS", keys)];
    let on = Deployment::start_servers(3, &variables).await;
    println!("seed {seed}, {questions} questions, logs in {}", on.folder.display());
    on.model.script().pause = Duration::from_millis(150);
    let old_answers = upgrade::stage(&on, answered, planned).await;
    join_all(all_roles().into_iter().map(|role| on.run(Part::Replica(role)))).await;
    on.start_services(&all_roles()).await;

    let started = Instant::now();
    let during_migration = upgrade::migrate(&on, answered, planned).await;
    let leaders = partitions::leaders(&on, 3).await;
    println!(
        "{answered} answers migrated in {:.0?}; the partitions' leaders: {leaders:?}",
        started.elapsed()
    );
    assert_eq!(BTreeSet::from_iter(leaders).len(), 3);
    let (struck, askings) = plan.run(&on).await;
    let asked = try_join_all(askings.into_iter().chain(during_migration)).await.unwrap();
    let took = started.elapsed();
    println!("the clients were done in {took:.0?}");

    upgrade::check_answers(&on, &old_answers).await;
    let mut ledger = read_ledger(&on.bus(Identity::Admin).await).await;
    ledger.retain(|id, _| !id.is_empty() && !id.starts_with("old "));
    let log = on.model.script().log.clone();
    let mut tally = audit(&asked, &ledger, &log);
    println!("{:<32}questions in flight, each time", "fault");
    for fault in faults::lanes().concat() {
        let times = struck.iter().filter(|(it, _)| *it == fault).map(|(_, at)| at.as_millisecond());
        let in_flight = |at| ledger.values().filter(|it| it.flight().contains(&at)).count();
        let in_flight: Vec<usize> = times.map(in_flight).collect();
        let met = match fault {
            Fault::Model(it) => Some(log.iter().filter(|asked| asked.trouble == Some(it)).count()),
            _ => None,
        };
        let calls = met.map(|met| format!(", and {met} calls met it")).unwrap_or_default();
        println!("{:<32}{in_flight:?}{calls}", format!("{fault:?}"));
        if in_flight.iter().all(|count| *count == 0) || met == Some(0) {
            tally.breaches.push(format!("{fault:?} never met a question"));
        }
    }
    tally.breaches.extend(on.dead().iter().map(|part| format!("{part:?} stopped by itself")));

    let mut times: Vec<i64> =
        ledger.values().map(|it| it.flight().end - it.flight().start).collect();
    times.sort();
    let audit::Tally { accepted, answers, right, failures, saved, asked_again, breaches } = tally;
    println!(
        "on the ledger: {accepted} accepted, {answers} answers, {right} right, failures {failures:?}"
    );
    println!(
        "model: {} calls, {saved} replies saved, {asked_again} of them asked for again",
        log.len()
    );
    println!(
        "{took:.0?} in all; to an answer: median {} ms, longest {} ms",
        times[times.len() / 2],
        times[times.len() - 1]
    );
    for name in ["WORK_0", "WORK_1", "WORK_2", "WORK_3", "ANSWERS", "RECORDS", "CONTEXT"] {
        let info = on.stream(name).await;
        println!("{name}: {} writes, {} bytes now", info.state.last_sequence, info.state.bytes);
        assert!(info.config.max_bytes > 0 && info.config.num_replicas == 3, "{info:?}");
    }
    assert!(breaches.is_empty(), "with the seed {seed}:\n{}", breaches.join("\n"));
    on
}
