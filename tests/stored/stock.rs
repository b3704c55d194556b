//! Uses a stack until it holds every kind of entry and record, and notes what it then serves.

use std::collections::BTreeMap;

use futures::TryStreamExt;
use plumbline_client::{Client, Method};
use plumbline_proto::{
    Answer, AskRequest, ProposalList, ProposalStatus, PublishRequest, QueryRequest, SavedRun,
    Verdict,
};
use serde_json::{Value, json};

use super::nats::{DAMAGED, Nats};
use super::{Site, gateway_on};
use crate::harness::model::{call, query, say};
use crate::harness::{Stack, eventually, expect};

/// The commit of a bundle that is stored in parts.
const LARGE: &str = "0123456789012345678901234567890123456789";

/// Replies by `WHO PATH`, where WHO is a caller, or a store of history that Ann reads.
pub type Served = BTreeMap<String, Value>;

fn large_page() -> String {
    "Parcels leave the depot at noon.\n".repeat(20_000)
}

async fn post(client: &Client, path: &str, body: Value) -> Value {
    client.post(&format!("/api/v1/{path}"), &body).await.unwrap()
}

async fn ask(client: &Client, request: Value) -> Answer {
    client.ask(&serde_json::from_value(request).unwrap()).await.unwrap()
}

pub async fn stock(site: &Site, stack: &Stack) -> Served {
    let mut routes = [questions(site, stack).await, ops(site, stack).await].concat();
    routes.extend(lessons(stack).await);
    routes.extend(posts(site, stack).await);
    routes.extend(["admin context".into(), "ann conversations".into()]);

    let admin = stack.client();
    let mut files = admin.context("").await.unwrap().files;
    files.insert("docs/large.md".into(), large_page());
    let large =
        PublishRequest { commit: LARGE.into(), files, store_only: true, ..Default::default() };
    admin.publish(&large).await.unwrap();
    let sql = "SELECT repeat('x', 1000) FROM shop.clicks LIMIT 600".to_owned();
    admin.query(&QueryRequest { sql, ..Default::default() }).await.unwrap();
    let damaged = format!("answers.{}.feedback._gateway.r1", "d".repeat(32));
    Nats::of(&stack.folder, "gateway").await.put(&damaged, "1", DAMAGED).await;

    let mut served = Served::new();
    for store in site.stores() {
        let (_gateway, ann) = gateway_on(stack, store).await;
        ask(&ann, json!({ "message": "revenue", "conversationId": store })).await;
        let path = format!("conversations/{store}");
        served
            .insert(format!("{store} {path}"), ann.get(&format!("/api/v1/{path}")).await.unwrap());
    }
    settle(site, stack).await;
    for route in routes {
        let (who, path) = route.split_once(' ').unwrap();
        let reply =
            stack.client_of(&format!("{who}-key")).get(&format!("/api/v1/{path}")).await.unwrap();
        served.insert(route, reply);
    }
    served
}

async fn questions(site: &Site, stack: &Stack) -> Vec<String> {
    let ann = stack.client_of("ann-key");
    let first =
        ask(&ann, json!({ "message": "revenue in March 2026", "conversationId": "one" })).await;
    expect(&first, Verdict::Governed);
    ask(&ann, json!({ "message": "and by country?", "conversationId": "one" })).await;
    post(&ann, &format!("answers/{}/share", first.id), json!({})).await;
    post(&ann, &format!("answers/{}/cancel", first.id), json!({})).await;
    ask(&ann, json!({ "message": "returns", "conversationId": "gone" })).await;
    ann.send(ann.request(Method::DELETE, "/api/v1/conversations/gone")).await.unwrap();
    ask(&ann, json!({ "message": "wholesale revenue", "noModel": true })).await;

    let (whole, part) = ("How light is a parcel?", "What is the lightest parcel?");
    let lightest = query("SELECT min(kg) AS kg FROM shop.parcels");
    site.model.script("specialist", part, [lightest, say("12 kg.")]);
    let consult = call("consult", json!({ "domain": "stock", "question": part }));
    site.model.script("specialist", whole, [consult, say("12 kg.")]);
    let traced = ask(&ann, json!({ "message": whole, "domain": "sales" })).await;
    expect(&traced, Verdict::Traced);
    vec![
        "ann conversations/one".into(),
        format!("bo answers/{}", first.id),
        format!("ann answers/{}", traced.id),
    ]
}

/// An answer that proposes to compact a table.
pub async fn propose(site: &Site, stack: &Stack, table: &str) -> Answer {
    let question = format!("Compact {table}");
    let turns = [call("optimize_table", json!({ "table": table })), say("Proposed.")];
    site.model.script("specialist", &question, turns);
    ask(&stack.client(), json!({ "message": question, "domain": "ops" })).await
}

pub async fn confirm(client: &Client, answer: &Answer) -> anyhow::Result<Value> {
    let action = &answer.actions[0];
    let path = format!("/api/v1/answers/{}/actions/{}/confirm", answer.id, action.id);
    client.post(&path, &json!({ "statement": action.statement })).await
}

async fn ops(site: &Site, stack: &Stack) -> Vec<String> {
    let finding = json!({ "severity": "critical", "category": "disk", "title": "Nearly full" });
    site.model.script("specialist", "Note that", [call("record_finding", finding), say("Noted.")]);
    ask(&stack.client(), json!({ "message": "Note that", "domain": "ops" })).await;
    let answer = propose(site, stack, "shop.parcels").await;
    confirm(&stack.client(), &answer).await.unwrap();
    vec![format!("admin answers/{}", answer.id)]
}

/// A merged correction, which recalls its answer, an open proposal, a drift and a quarantine.
async fn lessons(stack: &Stack) -> Vec<String> {
    let (admin, mut routes) = (stack.client(), Vec::new());
    let sql = "SELECT sum(kg) FROM shop.parcels WHERE depot = 'North'";
    for (question, mut feedback, title) in [
        ("shipped weight", json!({ "sql": sql }), "shipped_weight"),
        ("takings in March 2026", json!({ "text": "takings means revenue" }), "takings"),
    ] {
        let domain = if title == "takings" { "sales" } else { "stock" };
        let answer =
            ask(&admin, json!({ "message": question, "domain": domain, "noModel": true })).await;
        feedback["answerId"] = json!(answer.id);
        post(&admin, "feedback", feedback).await;
        let proposal = eventually("the surgeon finished", || async {
            let all = admin.get::<ProposalList>("/api/v1/proposals").await.unwrap().proposals;
            let is_it = |case| serde_json::to_string(&case).unwrap().contains(&answer.id);
            all.into_iter()
                .find(|it| it.status() != ProposalStatus::Working && is_it(it.case.clone()))
        })
        .await;
        assert!(
            proposal.status() == ProposalStatus::Open && proposal.title.contains(title),
            "{proposal:?}"
        );
        if domain == "stock" {
            post(&admin, &format!("proposals/{}/approve", proposal.id), json!({})).await;
        }
        routes.extend([format!("answers/{}", answer.id), format!("proposals/{}", proposal.id)]);
    }
    post(&admin, "drift", json!({})).await;
    post(&admin, "quarantines", json!({ "metric": "wage_bill", "reason": "Counted twice" })).await;
    routes.extend(["feedback".into(), "quarantines".into()]);
    routes.into_iter().map(|path| format!("admin {path}")).collect()
}

async fn posts(site: &Site, stack: &Stack) -> Vec<String> {
    site.slack.ask("CSALES", None, "<@UBOT> revenue in April 2026").await;
    // Its schedule is one that no test lives to see.
    let saved = json!({ "name": "yearly", "question": "revenue", "slack": "CSALES", "schedule": "0 0 9 1 1 * 2999" });
    post(&stack.client(), "saved", saved).await;
    let run: SavedRun = stack.client().post("/api/v1/saved/yearly/run", &()).await.unwrap();
    assert!(run.posted, "{run:?}");
    vec!["admin saved".into()]
}

/// Waits until no queue but the critic's for deadlines has work, and usage has caught up.
pub async fn settle(site: &Site, stack: &Stack) {
    let nats = Nats::of(&stack.folder, "admin").await;
    eventually("the stack was idle", || async {
        let mut queues = Vec::new();
        for name in ["WORK_0", "ANSWERS"] {
            let stream = nats.0.get_stream_no_info(name).await.unwrap();
            queues.extend(stream.consumers().try_collect::<Vec<_>>().await.unwrap());
        }
        queues.retain(|it| it.name != "critic-accepted");
        queues.iter().all(|it| it.num_pending == 0 && it.num_ack_pending == 0).then_some(())
    })
    .await;
    let last = stack.ask("returns").await.id;
    let sql = format!("SELECT count() FROM plumbline.answers WHERE answer_id = '{last}'");
    eventually("usage was recorded", || async {
        site.clickhouse.server.admin(sql.clone(), &[]).await.ok().filter(|it| it == "1\n")
    })
    .await;
}

/// Checks that the stack serves all that was noted, and goes on from there.
pub async fn check(site: &Site, stack: &Stack, served: &Served) {
    for (route, then) in served {
        let (who, path) = route.split_once(' ').unwrap();
        let (_gateway, client) = match who {
            "admin" | "ann" | "bo" => (None, stack.client_of(&format!("{who}-key"))),
            _ if !site.stores().contains(&who) => continue,
            _ => {
                let (gateway, client) = gateway_on(stack, who).await;
                (Some(gateway), client)
            }
        };
        let now: Value = client.get(&format!("/api/v1/{path}")).await.expect(route);
        assert!(holds(&now, then), "{route} was\n{then}\nand is\n{now}");
    }
    assert!(stack.client().context(LARGE).await.unwrap().files["docs/large.md"] == large_page());
    assert_eq!(
        stack.client().get::<Value>("/api/v1/findings").await.unwrap()["findings"][0]["title"],
        "Nearly full"
    );
    super::letter(stack, |it| it.service == "feedback-ingestor").await;

    let follow_up = AskRequest {
        message: "and in April 2026?".into(),
        conversation_id: "one".into(),
        ..Default::default()
    };
    let ann = stack.client_of("ann-key");
    assert_eq!(
        crate::harness::rows(&ann.ask(&follow_up).await.unwrap().receipts[0]),
        ["Kenya|318"]
    );
    // The merged correction is in force, and its repository is there for the open one.
    assert_eq!(crate::harness::rows(&stack.ask("shipped weight").await.receipts[0]), ["12"]);
    let open = served.iter().find(|(_, it)| it["status"] == "PROPOSAL_STATUS_OPEN").unwrap().1;
    post(
        &stack.client(),
        &format!("proposals/{}/approve", open["id"].as_str().unwrap()),
        json!({}),
    )
    .await;
    expect(&stack.ask("takings in March 2026").await, Verdict::Governed);
    settle(site, stack).await;
}

/// Whether `now` is `then`, but for fields that were added since.
pub fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, then)| now.get(name).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}
