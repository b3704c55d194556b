//! The ops domain, and what every domain has: skills, workflows, plans and charts.

use plumbline_client::Method;
use plumbline_proto::{AskRequest, ConfirmRequest, PlanStatus, Receipt, Verdict};
use serde_json::{Value, json};

use crate::harness::model::{Turn, call, query, say};
use crate::harness::shop::shop;
use crate::harness::{code, demo, expect, rows};

#[tokio::test]
async fn with_no_model_a_plain_request_runs_its_tool_and_any_other_is_declined() {
    let stack = demo().await;
    let largest = stack.ask("largest tables").await;
    expect(&largest, Verdict::Traced);
    assert!(largest.domain == "ops" && largest.text.contains("dex_swaps"), "{}", largest.text);
    let other = stack.ask("which merges are running backwards?").await;
    expect(&other, Verdict::Declined);
    for question in other
        .follow_ups
        .iter()
        .map(String::as_str)
        .chain(["why is the cluster slow?", "when will the disk fill?"])
    {
        let answer = stack.ask(question).await;
        expect(&answer, Verdict::Traced);
        assert!(
            stack
                .run(&["replay", &answer.id])
                .await
                .out
                .lines()
                .all(|line| !line.contains("It now fails"))
        );
    }
}

#[tokio::test]
async fn only_those_with_the_right_reach_the_server_or_its_findings() {
    let stack = &shop().await.stack;
    let question =
        AskRequest { message: "which queries are running?".into(), ..Default::default() };
    let (sre, analyst) = (stack.client_of("sre-key"), stack.client_of("analyst-key"));
    assert_eq!(sre.ask(&question).await.unwrap().domain, "ops");
    assert!(analyst.ask(&question).await.unwrap().receipts.is_empty());
    assert_eq!(code(analyst.get::<Value>("/api/v1/findings").await), "FORBIDDEN");

    let (shop, question) = (shop().await, "Peek at the server");
    let peek = Turn::Call(vec![
        ("get_running_queries", json!({})),
        ("query", json!({ "sql": "SELECT * FROM system.processes" })),
    ]);
    assert!(shop.play(question, [peek, say("I can't.")]).await.receipts.is_empty());
    assert!(
        ["no such tool", "TABLE_NOT_ALLOWED"]
            .iter()
            .all(|it| shop.model.told(question, 1).contains(it))
    );
}

#[tokio::test]
async fn tools_are_described_by_group_and_run_by_name_with_one_tool_list() {
    let (shop, question) = (shop().await, "Anything amiss in storage?");
    let turns = [
        call("get_table_parts", json!({ "table": "shop.orders" })),
        call("load_tools", json!({ "groups": ["storage"] })),
        call(
            "run_tool",
            json!({ "name": "get_table_parts", "arguments": r#"{"table": "shop.orders"}"# }),
        ),
        query("SELECT count() AS n FROM system.databases WHERE name = 'shop'"),
        say("Nothing is amiss."),
    ];
    let answer = shop.play_in("ops", question, turns).await;
    expect(&answer, Verdict::Traced);
    assert_eq!(answer.receipts.len(), 3);
    let describes = |n: usize| shop.model.told(question, n).contains("\"get_detached_parts\"");
    assert_eq!([1, 2].map(describes), [false, true]);
    let requests = shop.model.requests("specialist", question);
    assert!(requests.iter().all(|request| request["tools"] == requests[0]["tools"]));
}

#[tokio::test]
async fn a_finding_is_recorded_once_and_listed() {
    let shop = shop().await;
    let finding = json!({ "severity": "critical", "category": "disk", "title": "Nearly full", "metric": "free", "value": 2.5 });
    let answer = shop
        .play_in("ops", "Note that down", [call("record_finding", finding), say("Noted.")])
        .await;
    assert_eq!(rows(&answer.receipts[0]), ["yes|NULL"]);
    assert!(shop.stack.run(&["replay", &answer.id]).await.ok);
    let list = async |filter: &str| {
        shop.stack.client_of("sre-key").get::<Value>(&format!("/api/v1/findings?{filter}")).await
    };
    let found = list("host=0&severity=critical&since=1h&limit=5").await.unwrap();
    let first = &found["findings"][0];
    assert_eq!(
        (&found["count"], &first["title"], &first["value"], &first["host_id"]),
        (&json!(1), &json!("Nearly full"), &json!(2.5), &json!(0))
    );
    assert_eq!(list("since=2999-01-01").await.unwrap()["count"], 0);
    assert_eq!(
        [code(list("since=lately").await), code(list("limit=x").await)],
        ["INVALID_ARGUMENT", "INVALID_REQUEST"]
    );
}

#[tokio::test]
async fn an_action_runs_once_and_only_after_an_authorised_person_confirms_it_exactly() {
    let (shop, question) = (shop().await, "Compact the parcels. I confirm.");
    let turns = [call("optimize_table", json!({ "table": "shop.parcels" })), say("Confirmed.")];
    shop.model.script("specialist", question, turns);
    let sre = shop.stack.client_of("sre-key");
    let answer = sre
        .ask(&AskRequest { message: question.into(), domain: "ops".into(), ..Default::default() })
        .await
        .unwrap();
    assert!(answer.text.contains("Proposed, and not run"), "{}", answer.text);
    let runs = async || {
        shop.clickhouse.sql("SYSTEM FLUSH LOGS").await;
        let sql = "SELECT user FROM system.query_log WHERE query LIKE 'OPTIMIZE%parcels%' AND type = 'QueryFinish'";
        shop.clickhouse.sql(sql).await
    };
    let action = &answer.actions[0];
    let path = format!("/api/v1/answers/{}/actions/{}/confirm", answer.id, action.id);
    let saying =
        |statement: &str| ConfirmRequest { statement: statement.into(), ..Default::default() };
    assert_eq!(code(sre.post::<Receipt>(&path, &saying(&action.statement)).await), "FORBIDDEN");
    assert_eq!(
        code(
            shop.stack.client().post::<Receipt>(&path, &saying("OPTIMIZE TABLE shop.orders")).await
        ),
        "INVALID_REQUEST"
    );
    assert_eq!(runs().await, "");

    let confirm = ["confirm", &answer.id, &action.id, &action.statement];
    let (first, second) = tokio::join!(shop.stack.run(&confirm), shop.stack.run(&confirm));
    assert!(first.ok && first.out == second.out, "{first:?} {second:?}");
    assert_eq!(runs().await, "control\n");
}

#[tokio::test]
async fn a_workflows_plan_is_streamed_and_revised() {
    let (shop, question) = (shop().await, "Go through it properly");
    let steps = json!({ "steps": [{ "title": "Look", "status": "in_progress" }, { "title": "Tell", "status": "in_progress" }] });
    let first = Turn::Call(vec![
        ("start_workflow", json!({ "name": "health-check" })),
        ("load_skill", json!({ "name": "troubleshooting" })),
    ]);
    let answer =
        shop.play_in("ops", question, [first, call("update_plan", steps), say("Done.")]).await;
    assert_eq!(
        answer
            .plan
            .iter()
            .map(|step| step.status())
            .filter(|it| *it == PlanStatus::InProgress)
            .count(),
        1
    );
    assert!(
        shop.model.told(question, 1).contains("Workflow health-check")
            && !shop.model.told(question, 1).contains("Error:")
    );

    let client = shop.stack.client();
    let events = client
        .send(client.request(Method::GET, &format!("/api/v1/answers/{}/events", answer.id)))
        .await;
    assert_eq!(events.unwrap().text().await.unwrap().matches("STAGE_PLANNED").count(), 2);
    let skills: Value = client.get("/api/v1/agent/skills").await.unwrap();
    assert_eq!(
        (skills["data"].as_array().unwrap().len(), &skills["data"][0]["source"]),
        (13, &json!("builtin"))
    );
}

#[tokio::test]
async fn a_charts_data_is_its_receipt() {
    let sql = "SELECT country, count() AS n FROM shop.orders GROUP BY country ORDER BY country";
    let chart = call(
        "query_and_visualize",
        json!({ "sql": sql, "kind": "bar", "title": "All 7,777 of them" }),
    );
    let answer = shop().await.play("Draw me something", [chart, say("Norway leads.")]).await;
    assert_eq!(rows(&answer.receipts[0]), ["Chile|1", "Kenya|1", "Norway|2"]);
    let chart = serde_json::to_value(&answer.charts[0]).unwrap();
    assert_eq!(chart["spec"]["data"]["values"].as_array().unwrap().len(), 3);
    assert!(chart["receiptId"] == "r1" && !chart.to_string().contains("7,777"), "{chart}");
}

#[tokio::test]
async fn a_health_check_fits_a_terminal() {
    let printed = demo().await.run(&["ask", "health check"]).await.out;
    let table = Vec::from_iter(printed.lines().filter(|line| line.starts_with('│')));
    assert!(table.len() > 20 && table.iter().all(|line| line.chars().count() <= 120), "{printed}");
}

#[tokio::test]
async fn a_models_sql_on_all_hosts_is_evidence_only_for_what_it_read() {
    let sql = "SELECT count() AS found, 4242 AS made_up FROM system.databases WHERE name = 'shop'";
    let ask = async |question, text| {
        let turns =
            [call("query_all_hosts", json!({ "sql": sql })), say(text), say(text), say(text)];
        shop().await.play_in("ops", question, turns).await
    };
    let answer = ask("Is shop on every host?", "It is on the one host.").await;
    assert_eq!(rows(&answer.receipts[0]), ["host 0|1|4242"]);
    expect(&ask("How many copies of shop?", "There are 4,242 copies.").await, Verdict::Unverified);
}
