//! What an untouched draft of `plumbline context init` finds, and which questions it answers.

use std::collections::BTreeSet;
use std::fs;

use plumbline_context::{Context, Status};
use plumbline_proto::Verdict;
use plumbline_testkit::ClickHouse;
use serde_json::{Value, json};

use crate::harness::model::{Model, say};
use crate::harness::{Stack, expect, program, repository, rows};
use crate::real_data;

/// Drafts these databases in a folder of the first one's name, and publishes it.
async fn draft(stack: &Stack, databases: &str, more: &[&str]) -> Value {
    let folder = databases.split(',').next().unwrap();
    let init = ["context", "init", "--json", "--database", databases, folder];
    let report = stack.run(&[&init, more].concat()).await.json();
    let published = stack.run(&["context", "publish", folder]).await;
    assert!(published.ok, "{published:?}");
    report
}

/// Checks the joins, each of which is written `table.column+column>table`.
#[track_caller]
fn assert_joins(report: &Value, expected: &str) {
    let name = |table: &Value| table.as_str().unwrap().split_once('.').unwrap().1.to_owned();
    let join = |it: &Value| {
        let columns = it["columns"].as_array().unwrap().iter().filter_map(Value::as_str);
        format!(
            "{}.{}>{}",
            name(&it["from"]),
            columns.collect::<Vec<_>>().join("+"),
            name(&it["to"])
        )
    };
    let found: BTreeSet<_> = report["relationships"].as_array().unwrap().iter().map(join).collect();
    assert_eq!(
        found,
        expected.split_whitespace().map(str::to_owned).collect(),
        "{:#}",
        report["unsure"]
    );
}

async fn score(stack: &Stack, bank: &str) {
    let bank = repository(&format!("tests/drafts/{bank}.yaml"));
    let run = stack.run(&["eval", "--bank", bank.to_str().unwrap(), "--min-right", "80%"]).await;
    println!("{}", run.out);
    assert!(run.ok, "{}", run.err);
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_drafts_find_the_true_relationships_and_answer_plain_questions() {
    let clickhouse = ClickHouse::start("").await;
    let traps =
        include_str!("traps.sql").replace("ADMIN_PASSWORD", clickhouse.server.admin_password());
    clickhouse.script(&traps).await;
    for schema in ["subscriptions", "marketplace"].map(|it| format!("tests/{it}/schema.sql")) {
        clickhouse.script(&fs::read_to_string(repository(&schema)).unwrap()).await;
    }
    let stack = Stack::on(&clickhouse, &[]).await;
    lookalikes_are_told_apart(&stack).await;
    a_spent_budget_leaves_joins_out(&stack).await;
    a_model_proposes_words_and_domains(&stack).await;

    assert_joins(
        &draft(&stack, "subs", &[]).await,
        "orders.customer_id>customers subscriptions.customer_id>customers refunds.order_id>orders
         orders.currency>fx_rates payments.currency>fx_rates",
    );
    score(&stack, "subscriptions").await;
    assert_joins(
        &draft(&stack, "market", &[]).await,
        "members.country_code>countries orders.buyer_id>members orders.seller_id>members
         orders.product_id>products refunds.order_id>orders sessions.member_id>members",
    );
    score(&stack, "marketplace").await;
    stack.stop().await;
}

async fn lookalikes_are_told_apart(stack: &Stack) {
    let node = |name| json!({"resource_type": "seed", "schema": "trade", "name": name});
    let test = json!({"resource_type": "test", "column_name": "checker", "depends_on": {"nodes": ["staff", "claims"]},
        "test_metadata": {"name": "relationships", "kwargs": {"to": "ref('Employee')", "field": "EmployeeId"}}});
    let manifest =
        json!({"nodes": {"staff": node("Employee"), "claims": node("claims"), "test": test}});
    fs::write(stack.folder.join("manifest.json"), manifest.to_string()).unwrap();
    let report = draft(stack, "trade", &["--dbt", "manifest.json"]).await;
    assert_joins(
        &report,
        "Employee.ReportsTo>Employee customer.c_country>countries customer.c_patch>regions
         orders.cust_id>customer orders.salesperson_id>Employee orders.status_id>order_statuses
         order_lines.order_id>orders order_lines.sku>products shipments.order_id>orders
         claims.order_id>orders claims.order_id+line_no>order_lines claims.handler>Employee claims.checker>Employee
         notes.subject_id>orders notes.subject_id>products notes.about>claims
         depots.region_id>regions pickups.region_id>regions pickups.depot_id>depots pickups.pickup_date_key>dim_date",
    );
    let checked = stack.run(&["context", "check", "--live", "trade"]).await;
    assert!(checked.ok, "{checked:?}");
    let hidden = [
        "Employee.Contact",
        "Employee.PasswordHash",
        "customer.c_address",
        "customer.c_phone",
        "orders.extras",
    ];
    assert_eq!(report["hidden"], json!(hidden.map(|column| format!("trade.{column}"))));
    let unsure = report["unsure"].to_string();
    assert!(unsure.contains("`product_id` may refer to trade.products, but only 35%"), "{unsure}");
    assert!(unsure.contains("`store_id` looks like a reference"), "{unsure}");

    let context =
        Context::load(plumbline_client::bundle::files_in(&stack.folder.join("trade")).unwrap())
            .unwrap();
    let supporting = context.tables().filter(|(_, table)| table.status == Status::Supporting);
    assert_eq!(
        supporting.map(|(_, table)| &table.table[6..]).collect::<Vec<_>>(),
        ["region_names", "sales_daily", "sales_daily_mv", "shipments_raw"]
    );
    for (question, expected) in [
        ("top 2 salespeople by number of orders", "5|Eve Stone|400 6|Eve Stone|300"),
        ("order value", "EUR|7875 GBP|2625"),
        ("shipment cost", "EUR|150 GBP|50"),
        ("pickups by depot id", "1/1|2 1/2|1 2/1|1"),
        ("products by finish", "gloss|25 matte|25"),
        ("how many firms", "190"),
    ] {
        let answer = stack.ask(question).await;
        expect(&answer, Verdict::Traced);
        assert_eq!(rows(answer.receipts.last().unwrap()).join(" "), expected, "{question}");
    }
    assert!(!stack.run(&["sql", "SELECT Contact FROM trade.Employee"]).await.ok);
}

async fn a_spent_budget_leaves_joins_out(stack: &Stack) {
    let init = ["context", "init", "--json", "--database", "trade", "--max-tests", "0", "untested"];
    let report = stack.run(&init).await.json();
    assert_joins(&report, "");
    assert!(report["unsure"].to_string().contains("trade.customer, but that was not tested"));
}

async fn a_model_proposes_words_and_domains(stack: &Stack) {
    let (model, question) = (Model::start(), "Describe these tables");
    let tables =
        |names: &str| Vec::from_iter(names.split(' ').map(|name| format!("market.{name}")));
    let proposal = json!({
        "tables": {"market.orders": {"description": "One row per purchase.", "synonyms": {"commission": ["take"]}}},
        "domains": {
            "sales": {"description": "Purchases.", "tables": tables("orders refunds products")},
            "growth": {"description": "People.", "tables": tables("members countries sessions marketing_spend")}}});
    model.script("drafter", question, [say(&format!("```json\n{proposal}\n```"))]);
    let mut init = tokio::process::Command::from(program(&stack.folder));
    init.args(["context", "init", "--database", "market", "proposed"])
        .env("PLUMBLINE_URL", &stack.url);
    let output = init.envs(model.variables()).env("LLM_MODEL", "drafter").output().await.unwrap();
    assert!(output.status.success(), "{output:?}");

    let files = plumbline_client::bundle::files_in(&stack.folder.join("proposed")).unwrap();
    let orders = &files["domains/sales/tables/orders.yaml"];
    assert!(
        orders.contains("# Draft, proposed by a model: the description, the synonym \"take\""),
        "{orders}"
    );
    let context = Context::load(files).unwrap();
    assert_eq!(context.domains["sales"].spec.uses, ["market.countries", "market.members"]);
    assert_eq!(
        context.table("market.orders").unwrap().1.metric("commission").unwrap().synonyms,
        ["take"]
    );
    let told = model.requests("drafter", question)[0].to_string();
    assert!(told.contains("payment_method") && !told.contains("paypal"), "{told}");
}

#[tokio::test]
#[ignore = "needs the shared data packs: make test-real"]
async fn a_draft_of_broker_ewallet_finds_its_relationships_and_answers_plain_questions() {
    let clickhouse = real_data::load("broker_ewallet").await;
    let stack = Stack::on(&clickhouse, &[]).await;
    assert_joins(
        &draft(&stack, "broker,consumer_div", &[]).await,
        "sbDailyPrice.sbDpTickerId>sbTicker sbTransaction.sbTxCustId>sbCustomer sbTransaction.sbTxTickerId>sbTicker
         coupons.merchant_id>merchants notifications.user_id>users user_sessions.user_id>users
         user_setting_snapshot.user_id>users wallet_user_balance_daily.user_id>users
         wallet_merchant_balance_daily.merchant_id>merchants wallet_transactions_daily.coupon_id>coupons
         wallet_transactions_daily.sender_id>users wallet_transactions_daily.sender_id>merchants
         wallet_transactions_daily.receiver_id>users wallet_transactions_daily.receiver_id>merchants",
    );
    score(&stack, "broker_ewallet").await;
    stack.stop().await;
}
