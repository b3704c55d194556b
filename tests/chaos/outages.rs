//! One thing at a time goes wrong: an entry, a specialist, the database, the gateway.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use futures::future::{join_all, try_join_all};
use plumbline_bus::{Bus, Identity, Key, Kind, Step, question_id};
use plumbline_client::Asking;
use plumbline_proto::{
    Acceptance, Answer, AskRequest, QueryRequest, SourceRequest, Task, Verdict, event,
};

use super::deployment::{Deployment, Part, answering_roles, specialist};
use super::questions::{Question, Way};
use crate::harness::{code, eventually, expect, rows};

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

pub async fn count(admin: &Bus, kind: Kind) -> usize {
    admin.history("*", Some(kind), 1, u64::MAX).await.unwrap().len()
}

#[tokio::test]
async fn a_poison_entry_is_dead_lettered_and_its_asker_told() {
    let on = Deployment::start(1, answering_roles(), &[]).await;
    on.kill(&specialist("sales")).await;
    let questions = [0, 1, 2, 3].map(|n| Question::to("sales", Way::Written, n));
    let askings = start_all(&on, &questions).await;
    let (sales, critic) = (Identity::Specialist("sales".into()), Identity::Critic);
    let (sales, critic, admin) =
        tokio::join!(on.bus(sales), on.bus(critic), on.bus(Identity::Admin));
    eventually("all were routed", || async {
        (count(&admin, Kind::Task).await == 4).then_some(())
    })
    .await;

    // A number is none of these messages. A task with no acceptance is one, and fails at each try.
    let attempt = Step::first_attempt();
    let key = |n: usize, kind, party, step| Key::new(&askings[n].id, kind, party, step);
    let poison = [
        key(0, Kind::Draft, "sales", attempt.version(0)),
        key(1, Kind::Request, "sales", attempt.call(1)),
        key(2, Kind::Referral, "sales", attempt.call(1)),
        key(3, Kind::Task, "stock", attempt.version(1)),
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
    let sorts = [("sales", Way::Revised), ("sales", Way::Written), ("stock", Way::Consulted)];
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
    // A governed question needs no specialist.
    ask_rightly(&on, Question::to("sales", Way::Governed, 26)).await;
    assert_eq!(count(&admin, Kind::Answer).await, 7);
    on.run(specialist("sales")).await;
    all_end_rightly(&stuck, askings).await;

    on.kill(&Part::ClickHouse).await;
    // A question can make several requests, such as one for its tables' facts.
    let requesting = async || {
        let requests = admin.history("*", Some(Kind::Request), 1, u64::MAX).await.unwrap();
        HashSet::<String>::from_iter(requests.into_iter().map(|it| it.key.question)).len()
    };
    let before = requesting().await;
    let stuck = [30, 31].map(|n| Question::to("sales", Way::Governed, n));
    let stuck = [stuck, [32, 33].map(|n| Question::to("stock", Way::Written, n))].concat();
    let askings = start_all(&on, &stuck).await;
    let querying = || async { (requesting().await == before + 4).then_some(()) };
    eventually("all had sent their queries", querying).await;
    let direct =
        QueryRequest { sql: "SELECT max(amount) FROM shop.orders".into(), ..Default::default() };
    assert_eq!(code(on.client().query(&direct).await), "SOURCE_UNAVAILABLE");
    on.run(Part::ClickHouse).await;
    all_end_rightly(&stuck, askings).await;
}

#[tokio::test]
async fn a_conversation_keeps_a_question_whose_gateway_died_as_it_accepted_it() {
    let on = Deployment::start(1, answering_roles(), &[]).await;
    let (client, gateway) = (on.client(), on.bus(Identity::Gateway).await);
    let request = |n| {
        let request = Question::to("sales", Way::Governed, n).request();
        AskRequest { conversation_id: "talk".into(), ..request }
    };
    let acceptance = async |answer: &Answer| {
        gateway.get::<Acceptance>(&Key::accepted(&answer.id)).await.unwrap().unwrap()
    };
    // The second question's acceptance is all that its gateway wrote.
    let mut second = acceptance(&client.ask(&request(1)).await.unwrap()).await;
    second.accepted_at_ms += 1;
    second.request.as_mut().unwrap().message = request(2).message;
    let id =
        question_id(&["question", &second.caller.clone().unwrap().user, &request(2).request_id]);
    gateway.write(&Key::accepted(&id), &second).await.unwrap();

    assert_eq!(client.ask(&request(2)).await.unwrap().id, id);
    client.ask(&request(1)).await.unwrap();
    let third = acceptance(&client.ask(&request(3)).await.unwrap()).await;
    assert_eq!(third.history.last().unwrap().answer_id, id);
}

#[tokio::test]
async fn a_router_that_died_between_two_requests_is_followed_by_one_that_sends_the_rest() {
    let on = Deployment::start(1, answering_roles(), &[]).await;
    let (router, client) = (on.bus(Identity::Router).await, on.client());
    let asking = |message: &str| AskRequest { message: message.into(), ..Default::default() };
    let whole = client.ask(&asking("revenue and tonnage on 1 January 2000")).await.unwrap();
    let first = |id: &str| Key::resolved(id, Kind::Request, 1);
    let request: SourceRequest = router.get(&first(&whole.id)).await.unwrap().unwrap();

    on.kill(&Part::Service(Identity::Router)).await;
    let open = client.start(&asking("revenue on 2 January 2000")).await.unwrap();
    router.write(&first(&open.id), &request).await.unwrap();
    on.run(Part::Service(Identity::Router)).await;
    let results = |answer: &Answer| Vec::from_iter(answer.receipts.iter().map(rows));
    assert_eq!((results(&answer_of(open).await), whole.receipts.len()), (results(&whole), 2));
}

#[tokio::test]
async fn a_queue_that_forgets_its_deliveries_costs_no_model_call() {
    let on = Deployment::start(1, answering_roles(), &[]).await;
    // Its six calls outlast an election.
    on.model.script().pause = Duration::from_millis(600);
    let question = Question { names_domain: false, ..Question::to("sales", Way::Revised, 0) };
    ask_rightly(&on, question).await;
    let calls = on.model.script().log.len();

    let ledger = on.jetstream().await.unwrap().get_stream("WORK_0").await.unwrap();
    for queue in ["router-accepted", "specialist-sales-task", "critic-draft"] {
        let config = ledger.consumer_info(queue).await.unwrap().config;
        ledger.delete_consumer(queue).await.unwrap();
        ledger.create_consumer(config).await.unwrap();
        let is_done = || async {
            let info = ledger.consumer_info(queue).await.unwrap();
            let is_idle = info.num_pending == 0 && info.num_ack_pending == 0;
            (is_idle && info.delivered.consumer_sequence > 0).then_some(())
        };
        eventually("its entries were handled again", is_done).await;
    }
    assert_eq!((calls, on.model.script().log.len()), (6, 6));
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
        let stuck = take("sales", Way::Written, BACKLOG);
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
