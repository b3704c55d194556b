//! Rollups, explanations and watches, for two roles of which one has a row policy.

use plumbline_client::Client;
use plumbline_proto::{
    Alert, Answer, AskRequest, ChangeFinding, DriftKind, DriftReport, QueryRequest, Receipt,
    ReplayReport, RunOutcome, SavedQuestion, SavedRun, Verdict,
};
use plumbline_testkit::ClickHouse;

use crate::harness::{Stack, code, expect, repository, rows};
use crate::slack::office::{Deliveries, receiver};

const USERS: &str = "<roles>
    <clerk><grants><query>GRANT SELECT ON shop.*</query></grants></clerk>
    <manager><grants><query>GRANT SELECT ON shop.*</query></grants></manager>
  </roles><users><reader><password>reader-secret</password><profile>default</profile>
    <grants><query>GRANT clerk, manager</query></grants>
    <databases><shop><visits><filter>country != 'DE' OR has(currentRoles(), 'manager')</filter></visits></shop></databases>
  </reader></users>";
const KEYS: &str = "[{key: admin-key, user: boss, groups: [board], role: admin}, {key: clerk-key, user: clerk, groups: [desk]}]";

async fn start(more: &[(&str, &str)]) -> (ClickHouse, Stack) {
    let clickhouse = ClickHouse::start(USERS).await;
    clickhouse.script(include_str!("analysis/schema.sql")).await;
    let (host, context) = (clickhouse.url(), repository("tests/analysis/context"));
    let variables = [
        ("CLICKHOUSE_HOST", host.as_str()),
        ("CLICKHOUSE_USER", "reader"),
        ("CLICKHOUSE_PASSWORD", "reader-secret"),
        ("AGENT_API_TOKEN", "operator-key"),
        ("PLUMBLINE_API_KEYS", KEYS),
        ("PLUMBLINE_GROUP_ROLES", "board=manager,admin=manager,drift-detector=manager,desk=clerk"),
    ];
    let stack =
        Stack::start(&["--context", context.to_str().unwrap()], &[&variables, more].concat()).await;
    (clickhouse, stack)
}

async fn ask(client: &Client, question: &str) -> Answer {
    let answer =
        client.ask(&AskRequest { message: question.into(), ..Default::default() }).await.unwrap();
    expect(&answer, Verdict::Governed);
    answer
}

async fn create_advised_rollup(clickhouse: &ClickHouse, stack: &Stack) {
    let advice = stack.run_with(Some("admin-key"), &["context", "rollup"]).await;
    assert!(advice.ok && advice.out.contains("CREATE MATERIALIZED VIEW"), "{advice:?}");
    let statements: Vec<_> = advice.out.lines().filter(|line| !line.starts_with("--")).collect();
    clickhouse.script(statements.join("\n").trim().trim_end_matches(';')).await;
}

#[tokio::test]
async fn a_recommended_rollup_is_read_once_reconciled_and_only_under_the_same_policies() {
    let (clickhouse, stack) = start(&[]).await;
    let (boss, clerk) = (stack.client_of("admin-key"), stack.client_of("clerk-key"));
    let takings = async |client: &Client| {
        let receipt = ask(client, "takings by country").await.receipts.remove(0);
        (rows(&receipt), receipt.compiled.unwrap().rollups.len())
    };
    let scan = async || {
        let report: DriftReport = boss.post("/api/v1/drift", &()).await.unwrap();
        Vec::from_iter(report.drifts.iter().map(|it| it.kind()))
    };
    assert_eq!(scan().await, [DriftKind::RollupDiffers]);
    let ((all, _), (some, _)) = (takings(&boss).await, takings(&clerk).await);
    assert_eq!((all.len(), some.len()), (3, 2));

    let without_a_role = stack.run(&["context", "rollup"]).await;
    assert!(!without_a_role.ok && without_a_role.err.contains("role"), "{without_a_role:?}");
    create_advised_rollup(&clickhouse, &stack).await;
    assert_eq!(takings(&boss).await, (all.clone(), 0));
    assert_eq!(scan().await, []);
    assert_eq!((takings(&boss).await, takings(&clerk).await), ((all.clone(), 1), (some, 0)));

    let query =
        QueryRequest { sql: "SELECT country FROM shop.visits_rollup".into(), ..Default::default() };
    assert_eq!(code::<Receipt>(clerk.query(&query).await), "TABLE_NOT_ALLOWED");
    let id = ask(&boss, "takings by country").await.id;
    let replay: ReplayReport =
        boss.post(&format!("/api/v1/answers/{id}/replay"), &()).await.unwrap();
    assert_eq!(replay.steps[0].changes, [""; 0]);

    let drafted =
        stack.run_with(Some("admin-key"), &["context", "init", "drafted", "--no-model"]).await;
    let file =
        std::fs::read_to_string(stack.folder.join("drafted/domains/shop/tables/visits.yaml"));
    assert!(file.is_ok_and(|text| text.contains("shop.visits_rollup")), "{drafted:?}");

    clickhouse.sql("ALTER TABLE shop.visits UPDATE spent = 11 WHERE country = 'ES' SETTINGS mutations_sync = 2").await;
    let (changed, rollups) = takings(&boss).await;
    assert!(changed != all && rollups == 0, "The very next question must see a mutation.");
    assert_eq!(scan().await, [DriftKind::RollupDiffers]);
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_a_paused_rollup_that_still_agrees_is_read_again_with_no_full_scan() {
    let (clickhouse, stack) = start(&[]).await;
    let boss = stack.client_of("admin-key");
    let reads_rollup = async || {
        let receipt = ask(&boss, "takings by country").await.receipts.remove(0);
        !receipt.compiled.unwrap().rollups.is_empty()
    };
    assert!(!reads_rollup().await);
    create_advised_rollup(&clickhouse, &stack).await;
    boss.post::<DriftReport>("/api/v1/drift", &()).await.unwrap();
    assert!(reads_rollup().await);

    clickhouse
        .sql("ALTER TABLE shop.visits UPDATE spent = 10 WHERE 1 SETTINGS mutations_sync = 2")
        .await;
    assert!(!reads_rollup().await);
    for _ in 0..60 {
        tokio::time::sleep(std::time::Duration::from_secs(10)).await;
        if reads_rollup().await {
            return;
        }
    }
    panic!("the rollup was not read again");
}

#[tokio::test]
async fn a_change_is_explained_within_the_askers_rights_and_a_watch_posts_it_once() {
    let deliveries = Deliveries::default();
    let webhooks = format!("[{{name: log, url: '{}/log'}}]", receiver(deliveries.clone()));
    let (clickhouse, stack) = start(&[("PLUMBLINE_WEBHOOKS", &webhooks)]).await;
    let (boss, clerk) = (stack.client_of("admin-key"), stack.client_of("clerk-key"));

    let answer = ask(&boss, "Why did takings drop yesterday?").await;
    assert!(
        answer.text.contains("Most of the change is where **country is DE**"),
        "{}",
        answer.text
    );
    assert_eq!(answer.charts[0].receipt_id, "r1_groups");
    for figure in &answer.figures {
        let receipt = answer.receipts.iter().find(|it| it.id == figure.receipt_id).unwrap();
        assert!(
            plumbline_proto::cell(&receipt.rows[figure.row as usize], figure.column as usize)
                .is_some()
        );
    }
    let answer = ask(&clerk, "Why did takings drop yesterday?").await;
    assert!(
        answer.text.contains("within normal variation") && !format!("{answer:?}").contains("DE\""),
        "{}",
        answer.text
    );

    let watch = |question: &str| SavedQuestion {
        name: "watch".into(),
        question: question.into(),
        webhook: "log".into(),
        schedule: "0 0 9 1 1 * 2999".into(),
        alert: Some(Alert { unusual: true, ..Default::default() }),
        ..Default::default()
    };
    let save = async |question| boss.post::<SavedQuestion>("/api/v1/saved", &watch(question)).await;
    let run = async || {
        let run: SavedRun = boss.post("/api/v1/saved/watch/run", &()).await.unwrap();
        (run.outcome(), run.posted)
    };
    let posted = || deliveries.lock().unwrap().pop().unwrap().2.answer.unwrap();
    assert_eq!(code(save("takings by country").await), "THRESHOLD_UNUSABLE");
    save("takings in FR").await.unwrap();
    assert_eq!(run().await, (RunOutcome::Within, false));
    save("takings").await.unwrap();
    assert_eq!(
        [run().await, run().await],
        [(RunOutcome::Crossed, true), (RunOutcome::Crossed, false)]
    );
    assert!(posted().text.contains("**country is DE**"));

    clickhouse.sql("ALTER TABLE shop.visits DELETE WHERE at >= toDate(now('UTC')) - 1 SETTINGS mutations_sync = 2").await;
    save("takings").await.unwrap();
    assert_eq!(run().await, (RunOutcome::Crossed, true));
    assert_eq!(
        posted().receipts[0].explanation.as_ref().unwrap().finding(),
        ChangeFinding::MissingData
    );
}
