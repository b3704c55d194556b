//! More work than there is room for.

use std::time::{Duration, Instant};

use plumbline_bus::{Identity, Key, Kind};
use plumbline_client::{Method, Response};
use plumbline_proto::{AskRequest, QueryRequest};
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
        (on.bus(Identity::Admin).await, |n| Question::to("sales", Way::Written, n));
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
    // A question that the router resolves counts for its domain too, though no specialist has it.
    let governed = |n| Question { names_domain: false, ..Question::to("stock", Way::Governed, n) };
    let waiting = [20, 21, 22].map(|n| Question { names_domain: true, ..governed(n) });
    let askings = start_all(&on, &waiting).await;
    let answer = on.client().ask(&governed(23).request()).await.unwrap();
    assert_eq!((&*answer.error.unwrap().code, &*answer.domain), ("OVERLOADED", "stock"));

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
    // Those two clients have hung up, and their requests still wait. Six questions were given up above.
    on_ledger(Kind::Cancel, 6 + 2).await;
    expect_refusal(send(&on, "/api/v1/query", &query).await, "queries").await;
    on.run(Part::Service(Identity::Executor)).await;
    all_end_rightly(&waiting, askings).await;
    eventually("there was room", || async { on.client().query(&query).await.ok() }).await;
}

#[tokio::test]
async fn new_work_is_refused_before_its_partition_is_full_and_none_in_hand_is_lost() {
    let on = Deployment::start(1, answering_roles(), &[("PLUMBLINE_WORK_BYTES", "1000000")]).await;
    on.kill(&specialist("sales")).await;
    let (admin, mut stuck) = (on.bus(Identity::Admin).await, Vec::new());
    let large = |question: &Question| {
        let request = question.request();
        AskRequest { message: request.message.clone() + &" ".repeat(30_000), ..request }
    };
    let mut askings = Vec::new();
    while admin.fills().await.unwrap().work[0].fraction() < 0.75 {
        let question = Question::to("sales", Way::Written, stuck.len() as u32);
        if let Ok(asking) = on.client().start(&large(&question)).await {
            askings.push(asking);
            stuck.push(question);
        }
    }
    let query =
        QueryRequest { sql: "SELECT max(amount) FROM shop.orders".into(), ..Default::default() };
    let refused = || async {
        Some(send(&on, "/api/v1/query", &query).await).filter(|it| !it.status().is_success())
    };
    expect_refusal(eventually("it was refused", refused).await, "nearly full").await;
    on.run(specialist("sales")).await;
    all_end_rightly(&stuck, askings).await;
    eventually("there was room", || async { on.client().query(&query).await.ok() }).await;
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
