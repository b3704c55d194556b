//! A model's query is checked by running probes, through the ledger and under the asker's rights.

use plumbline_bus::{Identity, Key, Kind, Step};
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{Answer, AskRequest, Receipt, SourceCall, SourceRequest, SqlCall, Verdict};

use super::shop;
use crate::harness::expect;
use crate::harness::model::{Turn, query, say};

const CARELESS: &str = "SELECT sum(amount) FROM shop.payments";

/// The names of the critic's own entries that are kept with an answer.
async fn critics_steps(answer: &Answer) -> Vec<String> {
    let bus = shop().await.stack.bus(Identity::Admin).await;
    let steps = bus.read(&Key::answer(&answer.id)).await.unwrap().unwrap().steps;
    let own = steps.iter().filter(|step| step.key.party == Key::CRITIC);
    own.map(|step| format!("{}.{}", step.key.kind, step.key.step)).collect()
}

#[tokio::test]
async fn a_figure_that_bypasses_its_metric_goes_back_with_both_figures() {
    let (shop, question) = (shop().await, "What did we rake in?");
    let corrected = query(&format!("{CARELESS} WHERE status = 'settled'"));
    let turns =
        [query(CARELESS), say("Takings were 14,257."), corrected, say("Takings were 11,809.")];
    shop.model.script("critic", question, [say(r#"{"objections": []}"#)]);
    let answer = shop.play(question, turns).await;
    expect(&answer, Verdict::Traced);
    let told = shop.model.told(question, 2);
    assert!(told.contains("that gives 11809, and this query gives 14257"), "{told}");
    let checked = "In r2, the values that it filters on exist; it agrees with the metric takings.";
    assert_eq!(answer.checked, [checked]);
    assert!(answer.text.contains(&format!("**Checked:** {checked}")), "{}", answer.text);
    assert_eq!(answer.receipts.len(), 2);

    let reviewed = shop.model.requests("critic", question)[0].to_string();
    for given in ["never collected", "sum(amount)", "one_row_for_each", "MergeTree", checked] {
        assert!(reviewed.contains(given), "{given}: {reviewed}");
    }
}

#[tokio::test]
async fn a_finding_that_stands_is_not_traced_and_is_probed_only_once() {
    let answer =
        shop().await.play("Stand by it", [query(CARELESS), say("Takings were 14,257.")]).await;
    expect(&answer, Verdict::Unverified);
    assert!(answer.text.starts_with("Takings were (figure withheld)."), "{}", answer.text);
    assert!(answer.warnings.iter().any(|it| it.contains("agreed metric takings")), "{answer:?}");
    assert_eq!(critics_steps(&answer).await, ["request.r1", "receipt.r1"]);

    let turns = [query(CARELESS), say("All the attempts come to 14,257.")];
    let answer = shop().await.play("Call it something else", turns).await;
    expect(&answer, Verdict::Traced);
    assert_eq!(critics_steps(&answer).await, ["request.r1", "receipt.r1"]);
}

#[tokio::test]
async fn probes_show_no_value_that_a_row_policy_hides() {
    let (shop, question) = (shop().await, "Guess at a state");
    let guess = query("SELECT count() FROM shop.payments WHERE status = 'embargo'");
    let answer = shop.play(question, [guess, say("There are 0.")]).await;
    expect(&answer, Verdict::Unverified);
    let seen = format!("{} {answer:?}", shop.model.told(question, 2));
    assert!(seen.contains("'settled'") && !seen.contains("embargoed"), "{seen}");
}

#[tokio::test]
async fn every_kind_of_probe_passes_the_guard() {
    let sql = "WITH recent AS (SELECT * FROM shop.orders WHERE toYYYYMM(at) = 202603) \
        SELECT o.country, sum(l.quantity) AS units, sum(i.amount * l.line) AS weighted FROM shop.lines l \
        JOIN recent o ON o.id = l.order_id JOIN shop.invoices i FINAL ON i.id = l.line \
        WHERE o.state != 'Hesse' GROUP BY o.country ORDER BY units DESC LIMIT 1";
    let question = "Who led in March 2026, even on thin lines?";
    let answer = shop().await.play(question, [query(sql), say("It was DE, with 23.")]).await;
    expect(&answer, Verdict::Unverified);
    let dropped = "The join with shop.invoices drops 1 of the 4 rows of shop.lines";
    assert!(answer.warnings.iter().any(|it| it.contains(dropped)), "{answer:?}");
    assert_eq!(answer.checked[0].split("; ").count(), 5, "{answer:?}");
}

#[tokio::test]
async fn the_critic_can_run_no_sql_of_its_own() {
    let (shop, question) = (shop().await, "Wait while the critic asks");
    shop.model.script("specialist", question, [Turn::Hang]);
    let request =
        AskRequest { message: question.into(), domain: "sales".into(), ..Default::default() };
    let id = shop.stack.client().start(&request).await.unwrap().id;
    let critic = shop.stack.bus(Identity::Critic).await;
    let own = Call::Sql(SqlCall { sql: CARELESS.into(), ..Default::default() });
    for (n, call, code) in
        [(1, own, "ACCESS_DENIED"), (2, Call::CheckSql("r2".into()), "INVALID_ARGUMENT")]
    {
        let key = |kind| Key::new(&id, kind, Key::CRITIC, Step::first_attempt().call(n));
        let call = Some(SourceCall { host_id: None, kind: Some(call) });
        let request = SourceRequest { domain: "sales".into(), call, ..Default::default() };
        let receipt: Receipt =
            critic.call(&key(Kind::Request), &request, &key(Kind::Receipt)).await.unwrap();
        assert_eq!(receipt.error.unwrap().code, code);
    }
    let cancel = format!("/api/v1/answers/{id}/cancel");
    shop.stack.client().post::<Answer>(&cancel, &()).await.unwrap();
}
