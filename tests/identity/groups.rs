//! A domain's groups hold against another domain's `uses`, and a source's against a search.

use plumbline_proto::{Answer, AskRequest, PublishRequest, QueryRequest, Verdict};
use serde_json::{Value, json};

use super::{json_of, send_as};
use crate::harness::model::{call, query, say};
use crate::harness::shop::{Shop, shop};
use crate::harness::{Stack, code, expect, rows};

const KEYS: &str = "[{key: analyst, user: analyst}, {key: clerk, user: clerk, groups: [people]}, {key: peer, user: peer, groups: [people]}]";
const SETTINGS: &str = "format: 1
documents:
  - {name: handbook, path: docs, groups: ['*']}
  - {name: personnel, path: docs/people, groups: [people]}
code: [{name: etl, url: etl}]
";
const SALARIES: &str = "SELECT sum(pay) FROM shop.salaries";

#[tokio::test]
async fn groups_protect_used_tables_documents_and_code_on_every_path() {
    let shop = shop().await;
    let root = crate::harness::scratch();
    std::fs::create_dir(root.join("etl")).unwrap();
    std::fs::write(root.join("etl/bonus.sql"), "SELECT bonus -- in doubloons\n").unwrap();
    crate::harness::commit_all(&root.join("etl"));
    let variables = [
        ("AGENT_API_TOKEN", "admin"),
        ("PLUMBLINE_API_KEYS", KEYS),
        ("PLUMBLINE_CODE_ROOT", root.to_str().unwrap()),
        ("LLM_MODEL_ROUTER", "off"),
        ("LLM_MODEL_CRITIC", "off"),
    ];
    let stack = shop.own_stack(&variables).await;
    publish(&stack, "a1", "").await;
    a_used_table_keeps_its_owners_groups(shop, &stack).await;
    sources_are_searched_only_by_their_groups(shop, &stack).await;

    publish(&stack, "a2", "shares: [shop.salaries]").await;
    let shared = ask(&stack, "analyst", "wage bill", "").await;
    expect(&shared, Verdict::Governed);
    assert_eq!(rows(&shared.receipts[0]), ["11300"]);
    stack.stop().await;
}

async fn publish(stack: &Stack, commit: &str, payroll: &str) {
    let mut files = stack.client().context("").await.unwrap().files;
    let payroll = format!("description: Salaries.\ngroups: [people]\n{payroll}");
    for (path, text) in [
        ("context.yaml", SETTINGS),
        ("docs/people/bonus.md", "# Bonus\nThe bonus is paid in doubloons."),
        ("domains/sales/domain.yaml", "description: Orders.\nuses: [shop.salaries]"),
        ("domains/payroll/domain.yaml", &payroll),
    ] {
        files.insert(path.into(), text.into());
    }
    let request = PublishRequest { commit: commit.repeat(20), files, ..Default::default() };
    stack.client().publish(&request).await.unwrap();
}

async fn ask(stack: &Stack, key: &str, message: &str, conversation: &str) -> Answer {
    let (message, conversation_id) = (message.into(), conversation.into());
    let request =
        AskRequest { message, conversation_id, domain: "sales".into(), ..Default::default() };
    stack.client_of(key).ask(&request).await.unwrap()
}

/// The clerk shares the answer. Only the clerk's peer can read it.
async fn assert_shared_within_the_group(stack: &Stack, answer: &Answer) {
    let path = format!("/api/v1/answers/{}", answer.id);
    json_of(send_as(stack, "clerk", &format!("POST {path}/share"), &json!({})).await).await;
    assert_eq!(code(stack.client_of("analyst").get::<Answer>(&path).await), "FORBIDDEN");
    assert!(stack.client_of("peer").get::<Answer>(&path).await.is_ok());
}

async fn a_used_table_keeps_its_owners_groups(shop: &Shop, stack: &Stack) {
    let allowed = ask(stack, "clerk", "wage bill", "").await;
    assert_eq!(rows(&allowed.receipts[0]), ["11300"]);
    assert_shared_within_the_group(stack, &allowed).await;

    let direct = QueryRequest { sql: SALARIES.into(), ..Default::default() };
    assert_eq!(code(stack.client_of("analyst").query(&direct).await), "TABLE_NOT_ALLOWED");

    let question = "wage bill please";
    let turns = [
        query(SALARIES),
        call("query_metric", json!({ "metrics": ["wage_bill"] })),
        call("get_table_schema", json!({ "table": "shop.salaries" })),
        call("decline", json!({ "reason": "Not known here." })),
    ];
    shop.model.script("specialist", question, turns);
    expect(&ask(stack, "analyst", question, "").await, Verdict::Declined);
    let requests = shop.model.requests("specialist", question);
    assert!(!requests[0].to_string().contains("salaries"), "{}", requests[0]);
    let told = Value::from(requests).to_string();
    assert!(!told.contains("11300") && !told.contains("sum(pay)."), "{told}");
    assert!(shop.model.told(question, 1).contains("TABLE_NOT_ALLOWED"));
    assert!(shop.model.told(question, 3).contains("TABLE_NOT_ALLOWED"));

    for (name, arguments) in [
        ("query_metric", json!({ "domain": "sales", "metrics": ["wage_bill"] })),
        ("get_table_schema", json!({ "table": "shop.salaries" })),
    ] {
        let params = json!({ "name": name, "arguments": arguments });
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        for (key, is_refused) in [("analyst", true), ("clerk", false)] {
            let reply = json_of(send_as(stack, key, "POST /mcp", &body).await).await;
            assert_eq!(reply["result"]["isError"] == true, is_refused, "{reply}");
        }
    }
}

async fn sources_are_searched_only_by_their_groups(shop: &Shop, stack: &Stack) {
    let openings = [
        call("search_documents", json!({ "query": "bonus" })),
        call("read_document", json!({ "page": "docs/people/bonus.md" })),
        call("search_code", json!({ "pattern": "bonus" })),
        call("read_code", json!({ "repository": "etl", "path": "bonus.sql" })),
    ];
    for (key, may_read) in [("analyst", false), ("clerk", true)] {
        let question = format!("How is the bonus of the {key} paid?");
        shop.model.script(
            "specialist",
            &question,
            openings.iter().cloned().chain([say("So it is.")]),
        );
        ask(stack, key, &question, "bonus").await;
        for turn in 1..=openings.len() {
            let told = shop.model.told(&question, turn);
            assert_eq!(told.contains("doubloons"), may_read, "{told}");
        }
        let prompt = shop.model.requests("specialist", &question)[0].to_string();
        assert_eq!((prompt.contains("handbook"), prompt.contains("personnel")), (true, may_read));
    }
    let question = "Is the bonus a secret?";
    let decline = call("decline", json!({ "reason": "It only says doubloons." }));
    shop.model.script("specialist", question, [openings[0].clone(), decline]);
    assert_shared_within_the_group(stack, &ask(stack, "clerk", question, "").await).await;
    // A model could quote the earlier answer in any follow-up.
    assert_shared_within_the_group(stack, &ask(stack, "clerk", "revenue", "bonus").await).await;
}
