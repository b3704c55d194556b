//! The loop with no model, on a local repository. Each test has tables of its own.

use plumbline_client::Method;
use plumbline_proto::{
    AskRequest, Expected, FeedbackRequest, GateOutcome, ProposalList, ProposalStatus as Status,
    Quarantine, ReplayReport, Verdict,
};
use tokio::sync::{Mutex, MutexGuard, OnceCell};

use super::{Clinic, expect_status, git, is_about, new_context, text};
use crate::harness::{code, commit_all, expect};

/// One test at a time, since each gate asks the questions of them all.
async fn clinic() -> MutexGuard<'static, Clinic> {
    static CLINIC: OnceCell<Mutex<Clinic>> = OnceCell::const_new();
    CLINIC
        .get_or_init(async || Mutex::new(Clinic::start(new_context(), &[]).await))
        .await
        .lock()
        .await
}

#[tokio::test]
async fn a_renamed_column_is_followed_once_its_owner_approves() {
    let (clinic, question) = (clinic().await, "shipped weight in March 2026");
    let (path, earlier) = ("domains/stock/tables/parcels.yaml", clinic.stack.ask(question).await);
    let file = clinic.file(path);
    let proposal =
        clinic.after("shop.parcels", "ALTER TABLE shop.parcels RENAME COLUMN kg TO weight").await;
    expect_status(&proposal, Status::Open);
    let gate = proposal.gate.as_ref().unwrap();
    assert_eq!((gate.outcome(), gate.expected()), (GateOutcome::Passed, Expected::LastGoodResult));
    assert!(gate.questions[0].added && gate.questions[0].after == "right", "{gate:?}");
    assert_eq!(proposal.gold_changes[0].question, "stock/weight-march");
    let values = &proposal.metric_changes[0];
    assert_eq!((&*values.before, &*values.after), ("fails", "43"));
    assert_eq!(git(&clinic.context, &["rev-parse", &proposal.branch]), proposal.commit);
    assert_ne!(clinic.figure(question).await, "43");

    assert_eq!(code(clinic.decide("asker-key", &proposal, "approve").await), "FORBIDDEN");
    assert_eq!(code(clinic.decide("sales-key", &proposal, "approve").await), "NOT_FOUND");
    let theirs: ProposalList =
        clinic.stack.client_of("sales-key").get("/api/v1/proposals").await.unwrap();
    assert!(theirs.proposals.iter().all(|it| it.domain == "sales"));
    let shown = clinic.stack.run(&["proposals", "show", &proposal.id]).await;
    assert!(
        shown.out.contains("Passed") && shown.out.contains("+    expr: sum(weight)"),
        "{shown:?}"
    );

    // Uncommitted work in the checkout is never written over.
    clinic.write(path, &format!("{file}# In progress.\n"));
    assert_eq!(code(clinic.decide("stock-key", &proposal, "approve").await), "MERGE_REFUSED");
    clinic.write(path, &file);

    let merged = clinic.decide("stock-key", &proposal, "approve").await.unwrap();
    assert_eq!((merged.status(), &*merged.decided_by), (Status::Merged, "logistics"));
    assert_eq!(clinic.file(path), file.replace("sum(kg)", "sum(weight)"));
    assert_eq!(clinic.figure(question).await, "43");
    assert!(clinic.scan().await.drifts.iter().all(|drift| drift.table != "shop.parcels"));
    assert_eq!(clinic.again(&earlier).await.superseded, None);
    assert_eq!(clinic.decide("stock-key", &proposal, "approve").await.unwrap(), merged);
    assert_eq!(code(clinic.decide("stock-key", &proposal, "reject").await), "WRONG_STATUS");
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_a_correction_moves_the_authority_and_supersedes_old_answers() {
    let clinic = clinic().await;
    let (wrong, other) = (
        clinic.stack.ask("revenue in March 2026").await,
        clinic.stack.ask("revenue by country").await,
    );
    let unrelated = clinic.stack.ask("refunds").await;
    let feedback = FeedbackRequest { value: "200".into(), ..text("no, use the settled table") };
    let proposal = clinic.correct(&wrong, feedback).await;
    expect_status(&proposal, Status::Open);
    assert_eq!(proposal.gate.as_ref().unwrap().expected(), Expected::FromPerson);
    let values = &proposal.metric_changes[0];
    assert_eq!([&values.metric, &values.before, &values.after], ["revenue", "370", "300"]);
    assert_eq!(clinic.figure("revenue in March 2026").await, "270");

    clinic.write("glossary.yaml", "terms: [{term: depot, definition: A warehouse.}]\n");
    let moved = commit_all(&clinic.context);
    let merged = clinic.decide("sales-key", &proposal, "approve").await.unwrap();
    assert_eq!((merged.status(), &merged.base_commit), (Status::Merged, &moved));
    assert!(
        clinic.file("domains/sales/tables/settled.yaml").contains("authoritative  # Filled by")
    );
    let right = clinic.stack.ask("revenue in March 2026").await;
    assert_eq!(
        (&right.receipts[0].tables[0], &right.superseded),
        (&"shop.settled".to_owned(), &None)
    );

    for old in [&wrong, &other] {
        let again = clinic.again(old).await;
        expect(&again, Verdict::Governed);
        assert!(again.text.starts_with("**Superseded.**") && again.text.ends_with(&old.text));
        assert_eq!(again.superseded.unwrap().proposal_id, proposal.id);
    }
    assert_eq!(clinic.again(&unrelated).await, unrelated);
    let (client, path) = (clinic.stack.client(), format!("/api/v1/answers/{}", other.id));
    let events = client.send(client.request(Method::GET, &format!("{path}/events"))).await.unwrap();
    assert!(events.text().await.unwrap().contains("**Superseded.**"));
    let replay: ReplayReport = client.post(&format!("{path}/replay"), &()).await.unwrap();
    assert!(replay.superseded.is_some());
}

#[tokio::test]
async fn a_correction_that_passes_its_own_question_but_breaks_another_is_stopped() {
    let clinic = clinic().await;
    let sql = "SELECT sum(amount) FROM shop.refunds WHERE channel = 'web' AND toYYYYMM(refunded_on) = 202603";
    let answer = clinic.stack.ask("refunds in March 2026").await;
    let proposal =
        clinic.correct(&answer, FeedbackRequest { sql: sql.into(), ..Default::default() }).await;
    expect_status(&proposal, Status::Failed);
    let questions = proposal.gate.as_ref().unwrap().questions.iter();
    let outcomes: Vec<_> = questions.map(|it| (it.added, &*it.before, &*it.after)).collect();
    assert_eq!(outcomes, [(true, "wrong", "right"), (false, "right", "wrong")]);
    assert!(proposal.body.contains("sales/refunds-february was right and is now wrong"));
    assert_eq!(code(clinic.decide("admin-key", &proposal, "approve").await), "WRONG_STATUS");
    assert!(!git(&clinic.context, &["branch"]).contains(&proposal.id[..12]));
    assert_eq!(clinic.figure("refunds in March 2026").await, "24");
    expect_status(&clinic.decide("sales-key", &proposal, "retry").await.unwrap(), Status::Failed);
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_each_cause_lands_at_its_own_layer() {
    let clinic = clinic().await;
    let ask = async |message| {
        clinic
            .stack
            .ask_with(message, AskRequest { domain: "sales".into(), ..Default::default() })
            .await
    };
    let fine = ask("visits").await;
    clinic.send(&fine, text("never mind, my mistake")).await;

    let unlisted = FeedbackRequest { table: "shop.salaries".into(), ..Default::default() };
    for (feedback, advice) in [
        (text("the rows are duplicated in the table"), "The cause is in the data"),
        (text("there is no tool to send this by email"), "No tool does"),
        (unlisted, "may not widen"),
    ] {
        let proposal = clinic.correct(&ask("visits").await, feedback).await;
        expect_status(&proposal, Status::Recommendation);
        assert!(proposal.body.contains(advice) && proposal.diff.is_empty(), "{}", proposal.body);
    }

    let word =
        clinic.correct(&ask("footfall in March 2026").await, text("footfall means visits")).await;
    expect_status(&word, Status::Open);
    assert!(word.diff.contains("+    synonyms: [footfall]") && word.diff.contains("# Unconfirmed"));

    let note =
        clinic.correct(&ask("page views").await, text("We always exclude the spring fair.")).await;
    expect_status(&note, Status::Open);
    assert_eq!(note.gate.as_ref().unwrap().outcome(), GateOutcome::Untested);
    assert!(note.diff.contains("+++ b/domains/sales/guide.md"), "{}", note.diff);
    let rejected =
        clinic.stack.run(&["proposals", "reject", &note.id, "--reason", "Not so", "--json"]).await;
    assert_eq!(rejected.json()["reason"], "Not so");
    assert!(!clinic.proposals().await.iter().any(|it| is_about(it, &fine)));

    // A merge made with git itself is noticed, and published.
    git(&clinic.context, &["merge", "--ff-only", &word.branch]);
    clinic.finished(|it| it.id == word.id && it.status() == Status::Merged).await;
    assert_eq!(clinic.figure("footfall in March 2026").await, "3");
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_a_renamed_table_is_untested_and_needs_an_admin() {
    let clinic = clinic().await;
    let proposal = clinic.after("shop.pallets", "RENAME TABLE shop.pallets TO shop.skids").await;
    expect_status(&proposal, Status::Open);
    assert_eq!(proposal.gate.as_ref().unwrap().outcome(), GateOutcome::Untested);
    assert_eq!(code(clinic.decide("stock-key", &proposal, "approve").await), "FORBIDDEN");
    clinic.decide("admin-key", &proposal, "approve").await.unwrap();
    assert_eq!(clinic.figure("pallets").await, "2");
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_a_patch_is_not_merged_once_the_warehouse_has_changed_back() {
    let clinic = clinic().await;
    let proposal =
        clinic.after("shop.shelves", "ALTER TABLE shop.shelves RENAME COLUMN metres TO span").await;
    expect_status(&proposal, Status::Open);
    assert_eq!(proposal.gate.as_ref().unwrap().expected(), Expected::Unconfirmed);
    clinic.clickhouse.script("ALTER TABLE shop.shelves RENAME COLUMN span TO metres").await;
    assert_eq!(code(clinic.decide("stock-key", &proposal, "approve").await), "GATE_FAILED");
    expect_status(
        &clinic.decide("stock-key", &proposal, "reject").await.unwrap(),
        Status::Rejected,
    );
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_a_quarantined_metric_is_refused_until_it_is_released() {
    let (clinic, path) = (clinic().await, "/api/v1/quarantines");
    let request = Quarantine {
        metric: "page_views".into(),
        reason: "Bots are counted".into(),
        ..Default::default()
    };
    let put = async |key| clinic.stack.client_of(key).post::<Quarantine>(path, &request).await;
    assert_eq!(code(put("asker-key").await), "FORBIDDEN");
    assert_eq!(code(put("stock-key").await), "NOT_FOUND");
    assert_eq!(put("sales-key").await.unwrap().metric, "shop.visits.page_views");
    for question in ["page views", "depth"] {
        let answer = clinic.stack.ask(question).await;
        expect(&answer, Verdict::Declined);
        assert!(answer.text.contains("Bots are counted"), "{}", answer.text);
    }
    assert_eq!(clinic.figure("visits").await, "3");
    assert!(clinic.stack.run(&["quarantine"]).await.out.contains("Bots are counted"));
    assert!(clinic.stack.run(&["quarantine", "page_views", "--release"]).await.ok);
    assert_eq!(clinic.figure("page views").await, "48");
}
