//! One thing at a time goes wrong: an entry, a specialist, the database, a replica.

use std::time::Instant;

use async_nats::jetstream::stream::Config;
use futures::StreamExt;
use futures::future::{join_all, try_join_all};
use plumbline_bus::{Bus, Identity, Key, Kind, Retention, Step, question_id};
use plumbline_client::Asking;
use plumbline_proto::{Answer, QueryRequest, Task, Turn, Verdict, event};

use super::deployment::{Deployment, Part, answering_roles, specialist};
use super::questions::{Question, Way};
use crate::harness::{code, eventually, expect, scratch};

pub async fn answer_of(mut asking: Asking) -> Answer {
    loop {
        if let event::Kind::Answer(answer) = asking.next().await.unwrap() {
            return answer;
        }
    }
}

pub async fn ask_rightly(on: &Deployment, question: Question) {
    let answer = on.client().ask(&question.request()).await.unwrap();
    assert!(question.is_right(&answer), "{question:?}: {answer:?}");
}

/// Returns once the gateway has accepted them all.
pub async fn start_all(on: &Deployment, questions: &[Question]) -> Vec<Asking> {
    let client = on.client();
    try_join_all(questions.iter().map(async |it| client.start(&it.request()).await)).await.unwrap()
}

pub async fn all_end_rightly(questions: &[Question], askings: Vec<Asking>) {
    for (question, answer) in
        questions.iter().zip(join_all(askings.into_iter().map(answer_of)).await)
    {
        assert!(question.is_right(&answer), "{question:?}: {answer:?}");
    }
}

async fn count(admin: &Bus, kind: Kind) -> usize {
    admin.history("*", Some(kind), 1, u64::MAX).await.unwrap().len()
}

#[tokio::test]
async fn a_poison_entry_is_dead_lettered_and_its_asker_told() {
    let on = Deployment::start(1, answering_roles(), &[]).await;
    on.kill(&specialist("sales")).await;
    let questions = [0, 1, 2, 3].map(|n| Question::to("sales", Way::Governed, n));
    let askings = start_all(&on, &questions).await;
    let (sales, critic) = (Identity::Specialist("sales".into()), Identity::Critic);
    let (sales, critic, admin) =
        tokio::join!(on.bus(sales), on.bus(critic), on.bus(Identity::Admin));
    eventually("all were routed", || async {
        (count(&admin, Kind::Task).await == 4).then_some(())
    })
    .await;

    // A number is none of these messages. A task with no acceptance is one, and fails at each try.
    let leg = Step::first_leg();
    let key = |n: usize, kind, party, step| Key::new(&askings[n].id, kind, party, step);
    let poison = [
        key(0, Kind::Draft, "sales", leg.version(0)),
        key(1, Kind::Request, "sales", leg.call(1)),
        key(2, Kind::Referral, "sales", leg.call(1)),
        key(3, Kind::Task, "stock", leg.version(1)),
    ];
    for key in &poison[..3] {
        sales.write(key, &7_u64).await.unwrap();
    }
    critic.write(&poison[3], &Task::default()).await.unwrap();

    let workers = ["critic", "sql-executor", "router", "specialist-stock"];
    for ((asking, key), worker) in askings.into_iter().zip(poison).zip(workers) {
        let answer = answer_of(asking).await;
        expect(&answer, Verdict::Failed);
        assert!(answer.text.replace('\\', "").contains(worker), "{}", answer.text);
        assert_eq!(answer.error.unwrap().code, "DEAD_LETTER");
        let faults = admin.history(&key.question, Some(Kind::Fault), 1, u64::MAX).await.unwrap();
        assert_eq!(faults[0].decode::<plumbline_proto::Fault>().unwrap().subject, key.subject());
    }
    ask_rightly(&on, Question::to("stock", Way::Written, 4)).await;
}

#[tokio::test]
async fn what_waits_for_a_dead_specialist_or_database_holds_up_nothing_else() {
    let slots = [("PLUMBLINE_CONCURRENCY", "2"), ("PLUMBLINE_HOST_CONCURRENCY", "2")];
    let on = Deployment::start(1, answering_roles(), &slots).await;
    let admin = on.bus(Identity::Admin).await;
    on.kill(&specialist("sales")).await;
    // Of each sort, more than any service has slots.
    let sorts = [("sales", Way::Governed), ("sales", Way::Written), ("stock", Way::Consulted)];
    let question = |n: u32| {
        let (domain, way) = sorts[n as usize % 3];
        Question { n, domain, way, names_domain: n.is_multiple_of(2) }
    };
    let stuck: Vec<Question> = (0..12).map(question).collect();
    let askings = start_all(&on, &stuck).await;
    let consulting = || async { (count(&admin, Kind::Consult).await == 4).then_some(()) };
    eventually("stock consulted sales", consulting).await;
    let ways = [Way::Governed, Way::Written, Way::Revised].into_iter().cycle();
    let others = (20..26).zip(ways).map(|(n, way)| Question {
        n,
        domain: "stock",
        way,
        names_domain: n < 23,
    });
    join_all(others.map(|question| ask_rightly(&on, question))).await;
    assert_eq!(count(&admin, Kind::Answer).await, 6);
    on.run(specialist("sales")).await;
    all_end_rightly(&stuck, askings).await;

    on.kill(&Part::ClickHouse).await;
    let before = count(&admin, Kind::Request).await;
    let stuck = [30, 31].map(|n| Question::to("sales", Way::Governed, n));
    let stuck = [stuck, [32, 33].map(|n| Question::to("stock", Way::Written, n))].concat();
    let askings = start_all(&on, &stuck).await;
    let querying = || async { (count(&admin, Kind::Request).await == before + 4).then_some(()) };
    eventually("all had sent their queries", querying).await;
    let direct =
        QueryRequest { sql: "SELECT max(amount) FROM shop.orders".into(), ..Default::default() };
    assert_eq!(code(on.client().query(&direct).await), "SOURCE_UNAVAILABLE");
    on.run(Part::ClickHouse).await;
    all_end_rightly(&stuck, askings).await;
}

/// No real replica can be held behind at will, so one read is answered as by such a replica.
#[tokio::test]
async fn a_replica_that_is_behind_hides_no_saved_turn() {
    let (folder, settings) = (scratch(), serde_json::json!({}));
    let server = plumbline_embedded::nats::Server::prepare(&folder, settings).await.unwrap();
    let _process = server.start(&folder.join("log")).await.unwrap();
    let connect = async |identity| {
        let (url, drain, writer_database) = (server.url(), Default::default(), "plumbline".into());
        let config = plumbline_bus::Config {
            url,
            identity,
            password: None,
            ca_file: None,
            drain,
            writer_database,
        };
        Bus::connect(config).await.unwrap()
    };
    let admin = connect(Identity::Admin).await;
    admin.set_up(&Retention::from_env().unwrap()).await.unwrap();
    let key = |n| Key::new(&question_id(&["a"]), Kind::Turn, "sales", Step::first_leg().version(n));
    let turn = Turn { reply: "saved".into(), ..Default::default() };
    admin.write(&key(0), &turn).await.unwrap();

    let client = async_nats::connect(server.url()).await.unwrap();
    let jetstream = async_nats::jetstream::new(client.clone());
    let config = jetstream.get_stream("LEDGER").await.unwrap().cached_info().config.clone();
    for bus in [admin.clone(), connect(Identity::Specialist("sales".into())).await] {
        let mut reads = client.subscribe("$JS.API.DIRECT.GET.LEDGER.>").await.unwrap();
        jetstream.update_stream(Config { allow_direct: false, ..config.clone() }).await.unwrap();
        let behind = async {
            let reply = reads.next().await.unwrap().reply.unwrap();
            jetstream.update_stream(&config).await.unwrap();
            // The client library can't send a status.
            let status = "NATS/1.0 404 Message Not Found\r\n\r\n";
            let lines = format!(
                "CONNECT {{\"headers\":true}}\r\nHPUB {reply} {0} {0}\r\n{status}\r\n",
                status.len()
            );
            let mut socket =
                std::net::TcpStream::connect(&server.url()["nats://".len()..]).unwrap();
            std::io::Write::write_all(&mut socket, lines.as_bytes()).unwrap();
            socket
        };
        let saved = key(0);
        let (found, _socket) = tokio::join!(bus.get_surely::<Turn>(&saved), behind);
        assert_eq!(found.unwrap().as_ref(), Some(&turn));
        assert_eq!(bus.get_surely::<Turn>(&key(1)).await.unwrap(), None);
    }
    assert_eq!(count(&admin, Kind::Turn).await, 1);
}

/// Times one domain's questions while the other's specialist is up, and down with a backlog, in turns.
pub async fn print_slowdown(on: &Deployment, mut next: u32) {
    const TURNS: usize = 3;
    const TIMED: u32 = 40;
    const BACKLOG: u32 = 200;
    on.model.script().pause = Default::default();
    let mut take = |domain, way, count| {
        next += count;
        Vec::from_iter((next - count..next).map(|n| Question::to(domain, way, n)))
    };
    let (client, mut up, mut down) = (on.client(), Vec::new(), Vec::new());
    let time = async |questions: Vec<Question>, times: &mut Vec<f64>| {
        for question in questions {
            let started = Instant::now();
            assert!(question.is_right(&client.ask(&question.request()).await.unwrap()));
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
    };
    for _ in 0..TURNS {
        time(take("stock", Way::Written, TIMED), &mut up).await;
        on.kill(&specialist("sales")).await;
        let stuck = take("sales", Way::Governed, BACKLOG);
        let askings = start_all(on, &stuck).await;
        time(take("stock", Way::Written, TIMED), &mut down).await;
        on.run(specialist("sales")).await;
        all_end_rightly(&stuck, askings).await;
    }
    let [up, down] = [up, down].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!(
        "with sales down and {BACKLOG} of its questions waiting, stock took {:.2} times as long \
         (medians of {down:.0} and {up:.0} ms)",
        down / up
    );
}
