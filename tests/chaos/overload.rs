//! More work than there is room for.

use std::time::{Duration, Instant};

use plumbline_bus::{Identity, Key, Kind, Step};
use plumbline_client::{Method, Response};
use plumbline_proto::{Answer, AskRequest, QueryRequest};
use prost::Message;
use serde::Serialize;

use super::deployment::{Deployment, Part, answering_roles, specialist};
use super::outages::{all_end_rightly, ask_rightly, start_all};
use super::questions::{Question, Way};
use crate::harness::eventually;

async fn send(on: &Deployment, path: &str, body: &impl Serialize) -> Response {
    let client = on.client();
    client.deliver(client.request(Method::POST, path).json(body)).await.unwrap()
}

async fn expect_refusal(response: Response, why: &str) {
    assert_eq!(response.status(), 429);
    assert_eq!(response.headers()["retry-after"], "5");
    let text = response.text().await.unwrap();
    assert!(text.contains("OVERLOADED") && text.contains(why), "{text}");
}

async fn expect_grpc_refusal(on: &Deployment, request: &AskRequest) {
    let message = request.encode_to_vec();
    let frame = [&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat();
    let client = on.client();
    let call = client.request(Method::POST, "/plumbline.v1.AgentService/Ask").body(frame);
    let response = client.deliver(call.header("content-type", "application/grpc")).await.unwrap();
    let told = ["grpc-status", "retry-after", "grpc-retry-pushback-ms"];
    assert_eq!(told.map(|name| &response.headers()[name]), ["8", "5", "5000"]);
}

#[tokio::test]
async fn a_full_domain_is_refused_and_takes_no_room_from_the_others() {
    let rooms = [("PLUMBLINE_MAX_WAITING_QUESTIONS", "3"), ("PLUMBLINE_MAX_WAITING_QUERIES", "2")];
    let on = Deployment::start(1, answering_roles(), &rooms).await;
    let (admin, sales) =
        (on.bus(Identity::Admin).await, |n| Question::to("sales", Way::Governed, n));
    ask_rightly(&on, sales(0)).await;
    on.kill(&specialist("sales")).await;
    let stuck = [1, 2, 3].map(sales);
    for question in &stuck {
        // Each client hangs up.
        let accepted = || async { on.client().start(&question.request()).await.ok().map(drop) };
        eventually("it was accepted", accepted).await;
    }
    expect_refusal(send(&on, "/api/v1/agent", &sales(4).request()).await, "that domain").await;
    expect_grpc_refusal(&on, &sales(4).request()).await;
    assert_eq!(admin.history("*", Some(Kind::Accepted), 1, u64::MAX).await.unwrap().len(), 4);

    // What was accepted may be sent again, whether it is answered or waits.
    ask_rightly(&on, sales(0)).await;
    let askings = start_all(&on, &stuck).await;
    for n in 10..15 {
        let unnamed = Question { names_domain: false, ..sales(n) };
        let answer = on.client().ask(&unnamed.request()).await.unwrap();
        assert_eq!(answer.error.unwrap().code, "OVERLOADED");
        ask_rightly(&on, Question { domain: "stock", ..unnamed }).await;
    }
    on.run(specialist("sales")).await;
    all_end_rightly(&stuck, askings).await;
    eventually("there was room", || async { on.client().ask(&sales(4).request()).await.ok() })
        .await;

    on.kill(&Part::Service(Identity::Executor)).await;
    let query =
        QueryRequest { sql: "SELECT max(amount) FROM shop.orders".into(), ..Default::default() };
    let on_ledger = async |kind, wanted| {
        let look = || async {
            let entries = admin.history("*", Some(kind), 1, u64::MAX).await.unwrap();
            (entries.iter().filter(|it| it.key.party == Key::GATEWAY).count() == wanted)
                .then_some(())
        };
        eventually("the gateway wrote them", look).await;
    };
    tokio::select! {
        sent = futures::future::join_all([(); 2].map(|()| send(&on, "/api/v1/query", &query))) => panic!("{sent:?}"),
        () = on_ledger(Kind::Request, 2) => {}
    }
    // Those two clients have hung up, and their requests still wait. Five questions were given up above.
    on_ledger(Kind::Cancel, 5 + 2).await;
    expect_refusal(send(&on, "/api/v1/query", &query).await, "queries").await;
    on.run(Part::Service(Identity::Executor)).await;
    eventually("there was room", || async { on.client().query(&query).await.ok() }).await;
}

#[tokio::test]
async fn a_flood_is_refused_before_it_pushes_work_in_hand_off_the_ledger() {
    const MOST: u64 = 4 << 20;
    let on =
        Deployment::start(1, answering_roles(), &[("PLUMBLINE_LEDGER_BYTES", &MOST.to_string())])
            .await;
    let sql = "SELECT day, amount, repeat('x', 100) FROM shop.orders LIMIT 500";
    let query = QueryRequest { sql: sql.into(), ..Default::default() };
    let admin = on.bus(Identity::Admin).await;
    while admin.fill().await.unwrap().first <= 1 {
        on.client().query(&query).await.unwrap();
    }

    on.kill(&specialist("sales")).await;
    let question = Question::to("sales", Way::Governed, 0);
    let asking = start_all(&on, std::slice::from_ref(&question)).await.remove(0);
    let refusal = loop {
        assert!(
            admin.read(&Key::accepted(&asking.id)).await.unwrap().is_some(),
            "it was pushed off"
        );
        assert!(admin.fill().await.unwrap().bytes <= MOST);
        let response = send(&on, "/api/v1/query", &query).await;
        if !response.status().is_success() {
            break response;
        }
    };
    expect_refusal(refusal, "off the ledger").await;
    on.run(specialist("sales")).await;
    let answer: Answer = super::outages::answer_of(asking).await;
    assert!(question.is_right(&answer), "{answer:?}");
    eventually("there was room", || async { on.client().query(&query).await.ok() }).await;
}

#[tokio::test]
async fn a_question_that_is_pushed_off_all_the_same_is_logged_and_its_asker_told() {
    let small = [("PLUMBLINE_LEDGER_BYTES", "1048576"), ("PLUMBLINE_DEADLINE_SECONDS", "5")];
    let on = Deployment::start(1, vec![Identity::Gateway], &small).await;
    let mut asking = start_all(&on, &[Question::to("sales", Way::Governed, 0)]).await.remove(0);
    // As the results of work that was accepted before would.
    let executor = on.bus(Identity::Executor).await;
    for n in 1..=4 {
        let key = Key::new(&"0".repeat(32), Kind::Receipt, "stock", Step::first_leg().call(n));
        executor.write(&key, &"x".repeat(400_000)).await.unwrap();
    }
    let error = loop {
        if let Err(error) = asking.next().await {
            break error.to_string();
        }
    };
    assert!(error.contains("The ledger filled up"), "{error}");
    let log = std::fs::read_to_string(on.folder.join("gateway.log")).unwrap();
    assert!(log.lines().any(|it| it.contains("pushed off") && it.contains(&asking.id)), "{log}");
}

/// With every setting at its default.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes a minute of every core: run it with `make chaos`"]
async fn make_chaos_with_a_thousand_at_once_on_a_slow_model() {
    let on = Deployment::start(1, answering_roles(), &[]).await;
    on.model.script().pause = Duration::from_secs(2);
    let questions: Vec<_> = (0..1000).map(|n| Question::to("sales", Way::Written, n)).collect();
    let started = Instant::now();
    all_end_rightly(&questions, start_all(&on, &questions).await).await;
    println!(
        "1000 at once to one domain, with 2 s a model call: all right in {:.0?}",
        started.elapsed()
    );
}
