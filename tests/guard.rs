//! A context's own SQL passes the guard, and its hidden columns reach no asker or model.

use std::path::Path;

use plumbline_proto::{AskRequest, PublishRequest, QueryRequest, Verdict};
use serde_json::json;

use crate::harness::model::call;
use crate::harness::shop::shop;
use crate::harness::{Stack, code, commit_all, expect, rows, scratch};

const TABLES: &str = "CREATE DATABASE guarded;
CREATE TABLE guarded.members (member_id UInt32, joined_on Date, tier String, email String,
    income UInt32, mailbox String ALIAS upper(email)) ENGINE = MergeTree ORDER BY member_id;
INSERT INTO guarded.members VALUES (1, '2026-03-01', 'gold', 'secret@example.com', 987654);
CREATE TABLE guarded.tiers ENGINE = MergeTree ORDER BY tier AS SELECT 'gold' AS tier, 'desk' AS email;
CREATE TABLE guarded.cards ENGINE = MergeTree ORDER BY id AS SELECT number AS id, toInt8(number) AS _peerdb_is_deleted FROM numbers(2);
CREATE TABLE guarded.staff ENGINE = MergeTree ORDER BY id AS SELECT 1 AS id;
";
const MEMBERS: &str = "domains/club/tables/members.yaml";
/// The second metric's subquery is in a form that only the server's parser can read.
const FILE: &str = "table: guarded.members
time: joined_on
hidden_columns: [email, income]
columns: {email: Such as secret@example.com., tier: The level.}
record: {names: [member]}
grain: [member_id]
dedupe_latest: joined_on
joins: [{name: plan, table: guarded.tiers, on: {tier: tier}}]
dimensions: [{name: tier}, {name: helpdesk, expr: plan.email}]
metrics:
  - {name: signups, expr: count()}
  - {name: insiders, expr: count(), filter: member_id IN (FROM guarded.staff SELECT id)}
";

const CARDS: &str = "table: guarded.cards
hidden_columns: [_peerdb_is_deleted, pin]
metrics: [{name: cards, expr: count()}]
";

fn write(folder: &Path, path: &str, text: &str) {
    std::fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    std::fs::write(folder.join(path), text).unwrap();
}

#[tokio::test]
async fn a_contexts_sql_is_guarded_and_its_hidden_columns_stay_hidden() {
    let (shop, folder) = (shop().await, scratch());
    shop.clickhouse.script(TABLES).await;
    write(&folder, "context.yaml", "format: 1\n");
    write(&folder, "domains/club/domain.yaml", "description: Members.\n");
    write(&folder, "domains/club/tables/tiers.yaml", "table: guarded.tiers\ngrain: [tier]\n");
    write(&folder, "domains/club/tables/cards.yaml", CARDS);
    write(&folder, MEMBERS, FILE);
    commit_all(&folder);
    let (host, path) = (shop.clickhouse.url(), folder.to_str().unwrap());
    let reader = [
        ("CLICKHOUSE_HOST", host.as_str()),
        ("CLICKHOUSE_USER", "admin"),
        ("CLICKHOUSE_PASSWORD", shop.clickhouse.server.admin_password()),
    ];
    let variables = [&reader, &shop.model.variables()[..]].concat();
    let stack = Stack::start(&["--context", path], &variables).await;

    let signups = stack.ask("signups by tier").await;
    expect(&signups, Verdict::Governed);
    assert_eq!(rows(&signups.receipts[0]), ["gold|1"]);
    // Another table's column of the same name is not hidden.
    assert_eq!(rows(&stack.ask("signups by helpdesk").await.receipts[0]), ["desk|1"]);
    assert_eq!(stack.ask("insiders").await.error.unwrap().code, "TABLE_NOT_ALLOWED");
    // Without its delete marker, the table's deleted row would be counted.
    let cards = stack.ask("cards").await;
    assert!(cards.error.as_ref().is_some_and(|it| it.message.contains("is hidden")), "{cards:?}");
    let live = stack.run(&["context", "check", "--live", path]).await;
    assert!(live.out.contains("guarded.cards has no column `pin`"), "{live:?}");

    let listed = stack.ask("list the members").await;
    assert_eq!(rows(&listed.receipts[0]), ["1|2026-03-01|gold"]);
    for sql in ["SELECT * FROM guarded.members", "SELECT mailbox FROM guarded.members"] {
        let query = QueryRequest { sql: sql.into(), ..Default::default() };
        assert_eq!(code(stack.client().query(&query).await), "ACCESS_DENIED");
    }
    let question = "Who is the richest of them all, and how do I write to them?";
    let turns = [
        call("get_table_schema", json!({ "table": "guarded.members" })),
        call("query", json!({ "sql": "SELECT max(income) FROM guarded.members" })),
        call("decline", json!({ "reason": "That is hidden." })),
    ];
    shop.model.script("specialist", question, turns);
    stack.ask_with(question, AskRequest { domain: "club".into(), ..Default::default() }).await;
    let told = [1, 2].map(|turn| shop.model.told(question, turn));
    assert!(told[0].contains("joined_on") && told[1].contains("is hidden"), "{told:?}");
    for word in ["secret", "987654", "mailbox"] {
        assert!(!told.concat().contains(word), "{word}: {told:?}");
    }

    let grants = stack.run(&["setup", "grants", path, "--readers", "a,b"]).await.out;
    let revoke = "REVOKE SELECT(`email`, `income`) ON `guarded`.`members` FROM `a`, `b`;";
    assert!(grants.contains(revoke), "{grants}");
    let fences = stack.run(&["fences", "--json"]).await.out;
    assert!(fences.contains("REVOKE SELECT(`email`, `income`, `mailbox`)"), "{fences}");

    let metrics = "  - {name: a, expr: count(), filter: member_id IN guarded.staff}
  - {name: b, expr: count(), filter: \"file('absent') = ''\"}\n";
    write(&folder, MEMBERS, &format!("{FILE}{metrics}"));
    let tool = "description: Staff.\ndomains: [club]\nsql: SELECT id FROM guarded.staff\n";
    write(&folder, "tools/staff.yaml", tool);
    let bank = "questions:\n  - {id: q, question: staff, sql: SELECT id FROM guarded.staff}\n";
    write(&folder, "domains/club/questions.yaml", bank);
    let commit = commit_all(&folder);
    let checked = stack.run(&["context", "check", path]).await;
    let files = plumbline_context::read_folder(&folder).unwrap();
    let request = PublishRequest { commit: commit.clone(), files, ..Default::default() };
    let refusal = stack.client().publish(&request).await.unwrap_err().to_string();
    for place in ["members.yaml:13", "members.yaml:14", "tools/staff.yaml:3", "questions.yaml:2"] {
        let said = format!("{place}: The guard refuses");
        assert!(!checked.ok && checked.out.contains(&said), "{checked:?}");
        assert!(refusal.contains(&said), "{refusal}");
    }

    // Such a commit still loads, and `up` still starts on it, if it was published earlier.
    let loaded = plumbline_catalog::Catalog::load(request.files, "plumbline").unwrap();
    assert_eq!(loaded.table("guarded.members").unwrap().1.metrics.len(), 4);
    let state = stack.stop().await;
    write(&state, ".plumbline/published", &commit);
    let stack = Stack::start_in(state, &["--context", path], &variables).await.unwrap();
    assert!(stack.log().contains("members.yaml:13: The guard refuses"), "{}", stack.log());
    stack.stop().await;
}
