//! Queries over related tables, through each way in: the command, HTTP, gRPC, MCP and a model's tool.

use std::collections::BTreeSet;

use std::fs;

use plumbline_context::Files;
use plumbline_proto::{
    Answer, AskRequest, DriftKind, DriftReport, FeedbackRequest, MetricQuery, Proposal,
    ProposalList, ProposalStatus, Receipt, Verdict,
};
use plumbline_testkit::ClickHouse;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use crate::harness::model::{Model, call, query, say};
use crate::harness::shop::Shop;
use crate::harness::{Stack, code, commit_all, eventually, expect, rows, scratch};

const KEYS: &str = "[{key: analyst, user: analyst}, {key: clerk, user: clerk, groups: [people]}, \
                    {key: german, user: german, groups: [germany]}]";

/// Also gives the context's folder.
async fn start(variables: &[(&str, &str)]) -> (Shop, String) {
    let clickhouse = ClickHouse::start(include_str!("users.xml")).await;
    clickhouse.script(include_str!("schema.sql")).await;
    let folder = scratch();
    for (path, text) in serde_saphyr::from_str::<Files>(include_str!("context.yaml")).unwrap() {
        fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text).unwrap();
    }
    commit_all(&folder);
    let (model, host, folder) = (Model::start(), clickhouse.url(), folder.display().to_string());
    let usual = [
        ("CLICKHOUSE_HOST", host.as_str()),
        ("CLICKHOUSE_USER", "reader"),
        ("CLICKHOUSE_PASSWORD", "reader-secret"),
        ("PLUMBLINE_GROUP_ROLES", "*=world,germany=germany"),
        ("AGENT_API_TOKEN", "admin"),
        ("PLUMBLINE_API_KEYS", KEYS),
        ("LLM_MODEL_SURGEON", "off"),
    ];
    let variables = [&usual, &model.variables()[..], variables].concat();
    let stack = Stack::start(&["--context", &folder], &variables).await;
    (Shop { stack, model, clickhouse, postgres: None }, folder)
}

async fn market() -> &'static (Shop, String) {
    static MARKET: OnceCell<(Shop, String)> = OnceCell::const_new();
    MARKET.get_or_init(|| start(&[])).await
}

async fn post(stack: &Stack, key: &str, query: &Value) -> anyhow::Result<Receipt> {
    stack.client_of(key).post("/api/v1/metrics/query", query).await
}

/// The rows with `;` between them, or the refusal.
async fn outcome(stack: &Stack, key: &str, query: &Value) -> String {
    post(stack, key, query)
        .await
        .map_or_else(|error| format!("{error:?}"), |it| rows(&it).join(";"))
}

async fn mcp(stack: &Stack, key: &str, method: &str, params: Value) -> Value {
    let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let request =
        plumbline_runtime::http_client().build().unwrap().post(format!("{}/mcp", stack.url));
    let request = request.bearer_auth(key).header("accept", "application/json, text/event-stream");
    let text = request.json(&body).send().await.unwrap().text().await.unwrap();
    let data = text.lines().filter_map(|line| line.strip_prefix("data:")).next_back();
    serde_json::from_str::<Value>(data.unwrap_or(&text)).unwrap()["result"].take()
}

async fn ask(stack: &Stack, query: Value) -> Answer {
    let metric_query: Option<MetricQuery> = serde_json::from_value(query).unwrap();
    stack.ask_with("", AskRequest { metric_query, ..Default::default() }).await
}

#[tokio::test]
async fn each_kind_of_operator_passes_the_guard_and_gives_its_rows() {
    let stack = &market().await.0.stack;
    let by = |metric: &str, key: &str| json!({ "metrics": [metric], "groupBy": [key] });
    let mut faults = Vec::new();
    for (query, expected) in [
        (by("revenue", "customer.region.name"), "North|350;South|40"),
        (by("revenue", "tier"), "gold|290;NULL|70;basic|30"),
        (by("price_of_a_signup", "country"), "DE|20;FR|0;IT|0;ES|NULL"),
        (json!({ "metrics": ["signups"], "where": "related(orders) >= 2" }), "2"),
        (
            json!({ "metrics": ["running_total(revenue)", "offset(revenue, 1 month)", "cumulative(buyers)"], "grain": "GRAIN_MONTH" }),
            "2026-01-01|30|NULL|2;2026-02-01|90|30|2;2026-03-01|90|60|2;2026-04-01|390|0|3",
        ),
        (json!({ "metrics": ["repeat_rate"] }), "0.6666666666666666"),
        (by("visits_that_sell", "source"), "mail|1;ad|0.3333333333333333"),
        (by("conversions(visits, revenue, 30 days by customer)", "source"), "mail|90;ad|30"),
        (
            json!({ "metrics": ["orders"], "grain": "GRAIN_MONTH", "fill": true, "period": { "start": "2026-02-01", "end": "2026-05-01" } }),
            "2026-02-01|2;2026-03-01|0;2026-04-01|2",
        ),
        (
            json!({ "rowsOf": "shop.customers", "columns": ["name", "region.name"], "where": "related(orders) = 0" }),
            "Dan|NULL",
        ),
        (json!({ "rowsOf": "shop.orders", "within": ["customer"], "limit": 1 }), "6;5;4"),
        (
            json!({ "groupBy": ["orders.channel", "customer.country"] }),
            "shop|DE;shop|FR;web|DE;web|FR",
        ),
        (
            json!({ "metrics": ["revenue"], "relativePeriod": "last month", "relativeCompareTo": "January 2026", "asOf": "2026-03-09T12:00:00Z" }),
            "60|30|30|1",
        ),
    ] {
        let found = outcome(stack, "analyst", &query).await;
        faults.extend((found != expected).then(|| format!("{query} gave {found}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
    let twice = json!({ "metrics": ["revenue"], "relativePeriod": "today", "period": { "start": "2026-01-01" } });
    assert_eq!(code(post(stack, "analyst", &twice).await), "INVALID_METRIC_QUERY");
}

#[tokio::test]
async fn the_command_and_grpcurl_give_the_same_rows_and_a_question_gives_them_in_words() {
    let (stack, expected) = (&market().await.0.stack, ["shop|Ann|250", "web|Ann|50"]);
    let flags = "query --metrics revenue --group-by channel,customer__name --within channel --limit 1 --json";
    let run = stack.run(&flags.split(' ').collect::<Vec<_>>()).await;
    assert_eq!(rows(&serde_json::from_value(run.json()).unwrap()), expected, "{run:?}");

    let query = json!({ "metrics": ["revenue"], "groupBy": ["channel", "customer.name"], "within": ["channel"], "limit": 1 });
    let mut grpcurl = tokio::process::Command::new("grpcurl");
    grpcurl.args(["-plaintext", "-H", "authorization: Bearer analyst", "-d", &query.to_string()]);
    grpcurl.args([&stack.url.replace("http://", ""), "plumbline.v1.AgentService/QueryMetric"]);
    let output = grpcurl.output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(rows(&serde_json::from_slice(&output.stdout).unwrap()), expected);

    let answer = ask(stack, query).await;
    expect(&answer, Verdict::Governed);
    assert_eq!(rows(&answer.receipts[0]), expected);
    let wrong = ask(stack, json!({ "metrics": ["revenue"], "groupBy": ["chanel"] })).await;
    assert!(wrong.error.unwrap().message.contains("`channel`"));
    assert_eq!(wrong.usage.unwrap().rounds, 0);
}

#[tokio::test]
async fn a_closed_table_is_neither_read_nor_named_on_any_path() {
    let stack = &market().await.0.stack;
    for (mut query, expected) in [
        (json!({ "metrics": ["revenue"], "groupBy": ["customer.manager.name"] }), "Eve|300;Fay|90"),
        (json!({ "metrics": ["revenue"], "where": "manager.pay > 99" }), "300"),
        (
            json!({ "metrics": ["signups"], "where": "related(wage_bill by id = manager_id) > 99" }),
            "1",
        ),
        (json!({ "metrics": ["revenue / wage_bill"] }), "2"),
        (json!({ "metrics": ["output"] }), "2"),
        (json!({ "metrics": ["sum(shop.staff.pay)"] }), "195"),
    ] {
        query["domain"] = json!("sales");
        assert_eq!(outcome(stack, "clerk", &query).await, expected);
        assert_eq!(code(post(stack, "analyst", &query).await), "INVALID_METRIC_QUERY", "{query}");
    }
    for (key, is_named) in [("clerk", true), ("analyst", false)] {
        let page: Value = stack.client_of(key).get("/api/v1/catalogue").await.unwrap();
        let listed = mcp(stack, key, "tools/call", json!({ "name": "list_metrics" })).await;
        for text in [page.to_string(), listed.to_string()] {
            assert!(text.contains("growth(revenue)") && text.contains("shop.regions"), "{text}");
            assert_eq!([text.contains("shop.staff"), text.contains("wage_bill")], [is_named; 2]);
        }
    }
}

#[tokio::test]
async fn a_related_tables_hidden_column_and_row_policy_hold() {
    let stack = &market().await.0.stack;
    for query in [
        json!({ "metrics": ["revenue"], "groupBy": ["customer.email"] }),
        json!({ "metrics": ["revenue"], "where": "starts_with(customer.email, 'a')" }),
        json!({ "metrics": ["max(customers.email)"] }),
        json!({ "rowsOf": "shop.orders", "columns": ["customer.email"] }),
        json!({ "rowsOf": "shop.orders", "order": { "by": "customer.email" } }),
    ] {
        assert_eq!(code(post(stack, "analyst", &query).await), "INVALID_METRIC_QUERY", "{query}");
    }
    let listed = outcome(stack, "analyst", &json!({ "rowsOf": "shop.customers" })).await;
    assert!(listed.contains("Bertrand") && !listed.contains('@'), "{listed}");

    for (query, of_all, of_germany) in [
        (
            json!({ "metrics": ["revenue"], "groupBy": ["country"] }),
            "DE|350;FR|40",
            "DE|350;NULL|40",
        ),
        (json!({ "metrics": ["trusted_revenue"] }), "90", "50"),
        (json!({ "metrics": ["revenue / signups"] }), "97.5", "195"),
        (json!({ "groupBy": ["customer.name"], "fill": true }), "Ann;Bertrand;Cat;Dan", "Ann;Cat"),
    ] {
        assert_eq!(outcome(stack, "analyst", &query).await, of_all);
        assert_eq!(outcome(stack, "german", &query).await, of_germany);
    }
    let misspelt = json!({ "metrics": ["revenue"], "where": "customer.name = 'Bertrant'" });
    assert!(outcome(stack, "analyst", &misspelt).await.contains("Bertrand"));
    assert!(!outcome(stack, "german", &misspelt).await.contains("Bertrand"));
}

#[tokio::test]
async fn a_live_check_passes_on_metrics_across_tables() {
    let (shop, folder) = market().await;
    let run = shop.stack.run(&["context", "check", "--live", folder]).await;
    assert!(run.ok, "{run:?}");
}

#[tokio::test]
async fn a_models_result_across_tables_is_governed_unless_its_own_words_are_in_it() {
    let shop = &market().await.0;
    let present = |id: &str| call("present", json!({ "receipts": [id] }));
    let metric = |arguments: Value| call("query_metric", arguments);
    let question = "What did each land's newcomers set us back?";
    let cost = json!({ "metrics": ["advertising / signups as theft"], "group_by": ["country"], "where": "country = 'DE'", "order_by": "theft" });
    let answer = shop.play(question, [metric(cost), present("r1")]).await;
    expect(&answer, Verdict::Governed);
    assert_eq!(rows(&answer.receipts[0]), ["DE|20"]);
    assert!(!json!(answer).to_string().contains("theft"), "{answer:?}");
    let prompt = shop.model.told(question, 0);
    for shown in [
        "has one customer: shop.customers ON customer_id = customer.id",
        "= growth(revenue)",
        "where customer.credit >= 200",
    ] {
        assert!(prompt.contains(shown), "{shown} is not in {prompt}");
    }

    let labelled =
        json!({ "metrics": ["revenue"], "group_by": ["if(channel = 'web', 'honest', 'stolen')"] });
    for (question, arguments) in [
        ("How big is a middling sale?", json!({ "metrics": ["median(orders.total)"] })),
        ("Which takings are clean?", labelled),
    ] {
        expect(&shop.play(question, [metric(arguments), present("r1")]).await, Verdict::Traced);
    }
    let running = json!({ "metrics": ["running_total(revenue)"], "grain": "year" });
    let turns = [metric(running), say("Revenue reached 390.")];
    expect(&shop.play("How far have we come?", turns).await, Verdict::Traced);

    let claim = json!({ "metrics": ["revenue"], "where": "channel != 'the board has resigned'" });
    let turns = [
        query("SELECT 'the board has resigned' AS c FROM shop.orders LIMIT 1"),
        metric(claim),
        present("r2"),
    ];
    expect(&shop.play("Anything afoot?", turns).await, Verdict::Unverified);
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_each_example_that_a_model_is_shown_runs() {
    let shop = &market().await.0;
    let question = "Which tools are there?";
    shop.play(question, [call("decline", json!({ "reason": "None." }))]).await;
    let find = |tools: &Value, pointer: &str| {
        let mut tools = tools["tools"].as_array().unwrap().iter();
        tools.find(|it| it.pointer(pointer) == Some(&json!("query_metric"))).unwrap().clone()
    };
    let own = find(&shop.model.requests("specialist", question)[0], "/function/name");
    let listed = find(&mcp(&shop.stack, "analyst", "tools/list", json!({})).await, "/name");
    // This market's names, for the examples' placeholders.
    let names = [
        ("(m)", "(revenue)"),
        ("(m,", "(revenue,"),
        ("(m by", "(revenue by"),
        ("(x", "(orders.total"),
        ("(a, b)", "(time, shipped_at)"),
        ("(name,", "(customer.name,"),
        ("orders.price * orders.quantity", "orders.total * orders.id"),
        ("carts", "visits"),
        ("related(orders)", "related(visits by customer)"),
    ];
    let mut faults = Vec::new();
    for field in ["metrics", "group_by", "where", "having"] {
        let descriptions = [&listed["inputSchema"], &own["function"]["parameters"]]
            .map(|schema| schema["properties"][field]["description"].as_str().unwrap());
        let examples: BTreeSet<_> =
            descriptions.iter().flat_map(|text| text.split('`').skip(1).step_by(2)).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let example = names.iter().fold(example.to_owned(), |text, (a, b)| text.replace(a, b));
            let mut arguments =
                json!({ "domain": "sales", "metrics": "revenue", "grain": "month" });
            arguments[field] = json!(example);
            let params = json!({ "name": "query_metric", "arguments": arguments });
            let result = mcp(&shop.stack, "analyst", "tools/call", params).await;
            let has_run = result["structuredContent"]["rows"].is_array();
            faults.extend((!has_run).then(|| format!("{example}: {}", result["content"])));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

async fn open_proposal(stack: &Stack) -> Proposal {
    let find = || async {
        let list: ProposalList = stack.client().get("/api/v1/proposals").await.unwrap();
        let is_over = [ProposalStatus::Working, ProposalStatus::Merged];
        list.proposals
            .into_iter()
            .find(|it| !is_over.contains(&it.status()) || !it.problem.is_empty())
    };
    let proposal = eventually("the surgeon finished", find).await;
    assert_eq!(proposal.status(), ProposalStatus::Open, "{proposal:#?}");
    proposal
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_quarantine_recall_and_drift_follow_a_metric_into_another_table() {
    let (shop, _) = start(&[("PLUMBLINE_SURGEON_POLL_SECONDS", "0.5")]).await;
    let (stack, admin) = (&shop.stack, shop.stack.client());
    let scan = async || admin.post::<DriftReport>("/api/v1/drift", &()).await.unwrap().drifts;
    let approve = async |proposal: &Proposal| {
        admin
            .post::<Proposal>(&format!("/api/v1/proposals/{}/approve", proposal.id), &())
            .await
            .unwrap()
    };
    assert_eq!(scan().await, []);

    let price = json!({ "metrics": ["price_of_a_signup"] });
    assert!(stack.run(&["quarantine", "advertising", "--reason", "Fees are missing"]).await.ok);
    for query in
        [&price, &json!({ "metrics": ["signups"], "where": "related(advertising by country) > 0" })]
    {
        assert_eq!(code(post(stack, "analyst", query).await), "QUARANTINED");
    }
    assert!(stack.run(&["quarantine", "advertising", "--release"]).await.ok);

    let (earlier, unrelated) =
        (ask(stack, price).await, ask(stack, json!({ "metrics": ["signups"] })).await);
    let (answer_id, sql) =
        (stack.ask("advertising").await.id, "SELECT sum(cost + fee) FROM shop.spend".into());
    let feedback = FeedbackRequest { answer_id, sql, ..Default::default() };
    admin.post::<Value>("/api/v1/feedback", &feedback).await.unwrap();
    let proposal = open_proposal(stack).await;
    let changes = proposal.metric_changes.iter().map(|it| [&*it.metric, &*it.before, &*it.after]);
    assert_eq!(
        changes.collect::<Vec<_>>(),
        [["advertising", "48", "52"], ["price_of_a_signup", "12", "13"]]
    );
    approve(&proposal).await;
    for (answer, is_recalled) in [(earlier, true), (unrelated, false)] {
        let again: Answer = admin.get(&format!("/api/v1/answers/{}", answer.id)).await.unwrap();
        assert_eq!(again.superseded.is_some(), is_recalled, "{}", again.text);
    }

    // Only a condition in the file of another table names this column.
    shop.clickhouse.script("SYSTEM START MERGES shop.customers;\nALTER TABLE shop.customers RENAME COLUMN credit TO allowance").await;
    let drifts = scan().await;
    let found: Vec<_> =
        drifts.iter().map(|it| (it.kind(), &*it.table, it.metrics.join(" "))).collect();
    assert_eq!(
        found,
        [(DriftKind::ColumnRenamed, "shop.customers", "shop.orders.trusted_revenue".to_owned())]
    );
    let proposal = open_proposal(stack).await;
    assert!(proposal.diff.contains("where: customer.allowance >= 200"), "{}", proposal.diff);
    approve(&proposal).await;
    assert_eq!(outcome(stack, "analyst", &json!({ "metrics": ["trusted_revenue"] })).await, "90");
    assert_eq!(scan().await, []);
    shop.stack.stop().await;
}
