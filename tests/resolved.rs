//! Questions that the router resolves with no model, and the writes that each makes.

use plumbline_bus::{Identity, Key, Kind, Step};
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{
    Answer, AskRequest, MetricQuery, PublishRequest, Receipt, SourceCall, SourceRequest, SqlCall,
    Stage, Verdict, event,
};

use crate::harness::model::{Turn, query, say};
use crate::harness::shop::shop;
use crate::harness::{Stack, expect, rows};

/// The entries on the ledger of an answered question, as `KIND.PARTY.STEP`.
async fn writes(stack: &Stack, answer: &Answer) -> Vec<String> {
    let admin = stack.bus(Identity::Admin).await;
    let mut entries = admin.history(&answer.id, None, 1, u64::MAX).await.unwrap();
    entries.extend(admin.history(&answer.id, Some(Kind::Answer), 1, u64::MAX).await.unwrap());
    entries.iter().map(|it| format!("{}.{}.{}", it.key.kind, it.key.party, it.key.step)).collect()
}

#[tokio::test]
async fn a_governed_question_makes_four_writes_and_two_more_for_each_further_query() {
    let stack = &shop().await.stack;
    let four =
        ["accepted._gateway.r", "request._router.r1", "receipt._router.r1", "answer._critic.r"];
    // A question that names another domain's metric becomes that domain's.
    for domain in ["", "sales", "stock"] {
        let rest = AskRequest { domain: domain.into(), ..Default::default() };
        let answer = stack.ask_with("revenue in March 2026", rest).await;
        expect(&answer, Verdict::Governed);
        assert_eq!((&*answer.domain, rows(&answer.receipts[0])), ("sales", vec!["281.35".into()]));
        assert_eq!(writes(stack, &answer).await, four);

        let rest = AskRequest { conversation_id: answer.conversation_id, ..Default::default() };
        let follow_up = stack.ask_with("and in April 2026?", rest).await;
        assert_eq!(rows(&follow_up.receipts[0]), ["318"]);
        assert_eq!(writes(stack, &follow_up).await, four);
    }

    let message = "revenue and shipped weight in March 2026".to_owned();
    let mut asking =
        stack.client().start(&AskRequest { message, ..Default::default() }).await.unwrap();
    let mut steps = Vec::new();
    let answer = loop {
        match asking.next().await.unwrap() {
            event::Kind::Progress(step) => steps.push((step.stage(), step.domain)),
            event::Kind::Answer(answer) => break answer,
        }
    };
    expect(&answer, Verdict::Governed);
    assert_eq!(Vec::from_iter(answer.receipts.iter().map(rows)), [["281.35"], ["43"]]);
    assert_eq!(writes(stack, &answer).await.len(), 6);
    let domains_at = |stage| {
        let mut domains = Vec::from_iter(steps.iter().filter(|it| it.0 == stage).map(|it| &*it.1));
        domains.sort();
        domains
    };
    assert_eq!([Stage::Routed, Stage::Checking].map(domains_at), [["sales"]; 2]);
    assert_eq!([Stage::ToolCalled, Stage::ToolFinished].map(domains_at), [["sales", "stock"]; 2]);
    assert_eq!(steps.last().unwrap().0, Stage::Checking);
}

#[tokio::test]
async fn a_compiled_query_that_the_server_refuses_goes_to_the_model() {
    let (shop, commit, question) = (shop().await, "cd".repeat(20), "returned crates");
    let mut files = shop.stack.client().context("").await.unwrap().files;
    let table = "table: shop.returns\nmetrics: [{name: returned_crates, expr: sum(crates)}]";
    files.insert("domains/stock/tables/returns.yaml".into(), table.into());
    let store =
        PublishRequest { commit: commit.clone(), files, store_only: true, ..Default::default() };
    shop.stack.client().publish(&store).await.unwrap();
    let turns = [query("SELECT count() FROM shop.parcels"), say("There are 2.")];
    shop.model.script("specialist", question, turns);

    let rest = AskRequest { context_commit: commit, ..Default::default() };
    let answer = shop.stack.ask_with(question, rest.clone()).await;
    expect(&answer, Verdict::Traced);
    assert_eq!((&*answer.domain, answer.receipts.len()), ("stock", 1));
    assert_eq!(writes(&shop.stack, &answer).await[2..4], ["receipt._router.r1", "task.stock.r-0"]);

    let answer = shop.stack.ask_with(question, AskRequest { no_model: true, ..rest }).await;
    expect(&answer, Verdict::Failed);
    assert!(answer.text.contains("crates"), "{}", answer.text);
}

#[tokio::test]
async fn the_router_can_run_no_sql_and_nothing_in_a_domain_that_is_closed_to_the_caller() {
    let (shop, question) = (shop().await, "Wait while the router asks");
    shop.model.script("specialist", question, [Turn::Hang]);
    let request =
        AskRequest { message: question.into(), domain: "sales".into(), ..Default::default() };
    let id = shop.stack.client_of("analyst-key").start(&request).await.unwrap().id;
    let router = shop.stack.bus(Identity::Router).await;
    let key = |kind, n| Key::new(&id, kind, Key::ROUTER, Step::first_attempt().lookup(n));
    let request = |domain: &str, call| SourceRequest {
        domain: domain.into(),
        call: Some(SourceCall { host_id: None, kind: Some(call) }),
        ..Default::default()
    };

    let wages = MetricQuery { metrics: vec!["wage_bill".into()], ..Default::default() };
    for (domain, n) in [("payroll", 101), ("", 102)] {
        let (asked, wages) = (key(Kind::Request, n), request(domain, Call::Metric(wages.clone())));
        let receipt: Receipt = router.call(&asked, &wages, &key(Kind::Receipt, n)).await.unwrap();
        assert_eq!(receipt.error.unwrap().code, "ACCESS_DENIED");
    }
    let sql = SqlCall { sql: "SELECT count() FROM shop.orders".into(), ..Default::default() };
    let (asked, sql) = (key(Kind::Request, 103), request("sales", Call::Sql(sql)));
    let receipt: Receipt = router.call(&asked, &sql, &key(Kind::Receipt, 103)).await.unwrap();
    assert_eq!(receipt.error.unwrap().code, "ACCESS_DENIED");

    let cancel = format!("/api/v1/answers/{id}/cancel");
    shop.stack.client_of("analyst-key").post::<Answer>(&cancel, &()).await.unwrap();
}
