//! What an owner decides: changed results, drafts and confirmed questions.

use plumbline_proto::{
    Answer, AskRequest, ConfirmQuestionRequest, DraftDecision, FeedbackRequest, OwnerReview,
    Proposal, ProposalStatus as Status, QuestionToConfirm, Verdict,
};
use serde_json::json;

use super::{Clinic, expect_status, git, is_about, new_context, text};
use crate::harness::model::{Model, call, query, say};
use crate::harness::{code, commit_all, expect, rows};

const SALES: &str = "table: mart.sales
grain: [sale_id]
time: sold_on
joins:
  - {name: buyer, table: mart.customers, on: {customer_id: id}, draft: true}
dimensions: [{name: channel}]
metrics:
  # A guess.
  - name: sale_count
    expr: count()
    draft: true
  - name: units_sold
    expr: sum(units)
    draft: true
  - name: house_units
    description: Units of the house brand.
    expr: sum(units)
    filter: dictGet('mart.brands', 'brand', sku) = 'b1'
";

async fn start() -> (Clinic, Model) {
    let (context, model) = (new_context(), Model::start());
    std::fs::create_dir_all(context.join("domains/mart/tables")).unwrap();
    for (name, text) in [
        ("domain", "{description: The mart, owner: sales-data}"),
        ("tables/sales", SALES),
        ("tables/customers", "table: mart.customers\ngrain: [id]\ndimensions: [{name: tier}]\n"),
        ("tables/products", "table: mart.products\ndimensions: [{name: brand}]\n"),
        ("tables/tickets", "table: mart.tickets\ntime: opened_on\n"),
        ("tables/brands", "table: mart.brands\n"),
    ] {
        std::fs::write(context.join(format!("domains/mart/{name}.yaml")), text).unwrap();
    }
    commit_all(&context);
    let variables = [
        ("LLM_API_BASE", model.base.as_str()),
        ("LLM_MODEL", "off"),
        ("LLM_MODEL_SPECIALIST", "specialist"),
    ];
    (Clinic::start(context, &variables).await, model)
}

/// The parts share a stack, and each changes its context, so they run in turn.
#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_owners_accept_results_review_drafts_confirm_questions_and_take_suggestions() {
    let (clinic, model) = &start().await;
    a_changed_result_is_accepted(clinic).await;
    a_dictionarys_metric_is_corrected_twice(clinic).await;
    a_proposal_is_closed_when_its_drift_goes_away(clinic).await;
    a_question_is_confirmed_and_then_governed_for_another_month_and_value(clinic, model).await;
    each_decision_on_a_draft_is_a_commit(clinic).await;
    super::suggest::used_definitions_are_found_among_noise(clinic).await;
}

fn sql(sql: &str) -> FeedbackRequest {
    FeedbackRequest { sql: sql.into(), ..Default::default() }
}

async fn ask(clinic: &Clinic, message: &str, no_model: bool) -> Answer {
    let request = AskRequest {
        message: message.into(),
        domain: "mart".into(),
        no_model,
        ..Default::default()
    };
    clinic.stack.client_of("sales-key").ask(&request).await.unwrap()
}

async fn a_changed_result_is_accepted(clinic: &Clinic) {
    let first = clinic.stack.ask("refunds in January 2026").await;
    let next = AskRequest { conversation_id: first.conversation_id, ..Default::default() };
    let answer = clinic.stack.ask_with("what about March 2026?", next).await;
    let right = "SELECT sum(amount) FROM shop.refunds WHERE channel = 'web' AND toYYYYMM(refunded_on) = 202603";
    let proposal = clinic.correct(&answer, sql(right)).await;
    expect_status(&proposal, Status::Failed);
    let [change] = &proposal.result_changes[..] else { panic!("{proposal:?}") };
    assert_eq!([&change.id, &change.before, &change.after], ["refunds-february", "12", "5"]);

    let path = format!("/api/v1/proposals/{}/accept", proposal.id);
    let accept = async |key, id| {
        clinic.stack.client_of(key).post::<Proposal>(&path, &json!({ "questions": [id] })).await
    };
    assert_eq!(code(accept("stock-key", "refunds-february").await), "NOT_FOUND");
    assert_eq!(code(accept("sales-key", "revenue-february").await), "INVALID_ARGUMENT");
    let accepted = accept("sales-key", "refunds-february").await.unwrap();
    expect_status(&accepted, Status::Open);
    assert_eq!(accepted.result_changes[0].accepted_by, "lead");
    clinic.decide("sales-key", &proposal, "approve").await.unwrap();
    assert_eq!(clinic.figure("refunds in March 2026").await, "11");
    let bank = clinic.file("domains/sales/questions.yaml");
    assert!(
        bank.contains("February 2026, rows: [[\"5\"]]")
            && bank.contains("after: [refunds in January 2026]"),
        "{bank}"
    );
}

async fn a_dictionarys_metric_is_corrected_twice(clinic: &Clinic) {
    let right = sql(
        "SELECT sum(units) FROM mart.sales WHERE dictGet('mart.brands', 'brand', sku) = 'b1' AND units > 1",
    );
    let proposal = clinic.correct(&clinic.stack.ask("house units").await, right.clone()).await;
    expect_status(&proposal, Status::Open);
    assert!(proposal.diff.contains("= 'b1' AND units > 1"), "{}", proposal.diff);
    assert!(proposal.body.contains("was written for its old definition"), "{}", proposal.body);
    clinic.decide("sales-key", &proposal, "reject").await.unwrap();

    let again = clinic.stack.ask("house units").await;
    clinic.send(&again, FeedbackRequest { sql: right.sql, ..text("Samples don't count.") }).await;
    let reopened = clinic.finished(|it| is_about(it, &again)).await;
    expect_status(&reopened, Status::Open);
    assert!(
        reopened.id == proposal.id && reopened.body.contains("Samples don't count."),
        "{reopened:?}"
    );
}

async fn a_proposal_is_closed_when_its_drift_goes_away(clinic: &Clinic) {
    let proposal =
        clinic.after("shop.shelves", "ALTER TABLE shop.shelves RENAME COLUMN metres TO span").await;
    expect_status(&proposal, Status::Open);
    clinic.clickhouse.script("ALTER TABLE shop.shelves RENAME COLUMN span TO metres").await;
    clinic.scan().await;
    clinic.finished(|it| it.id == proposal.id && it.status() == Status::Closed).await;
}

async fn each_decision_on_a_draft_is_a_commit(clinic: &Clinic) {
    for question in ["units sold", "units sold by buyer tier", "wholesale units sold"] {
        assert_ne!(ask(clinic, question, true).await.verdict(), Verdict::Governed);
    }
    let review = async |key| clinic.stack.client_of(key).get::<OwnerReview>("/api/v1/review").await;
    let own = review("sales-key").await.unwrap();
    let names = Vec::from_iter(own.drafts.iter().map(|it| format!("{} {}", it.name, it.asked)));
    assert_eq!(names, ["mart.sales.units_sold 2", "mart.sales.buyer 1", "mart.sales.sale_count 0"]);
    assert!(own.declined_words.iter().any(|it| it.word == "wholesale"), "{own:?}");
    assert_eq!(review("stock-key").await.unwrap().drafts, []);
    assert_eq!(code(review("asker-key").await), "FORBIDDEN");
    let listed = clinic.stack.run(&["review", "list"]).await;
    let parts = ["mart.sales.units_sold", "wholesale", "Lesson"];
    assert!(listed.ok && parts.iter().all(|it| listed.out.contains(it)), "{listed:?}");
    let shown = clinic.stack.run(&["review", "show", "buyer"]).await;
    assert!(
        shown.out.contains("matched_rows") && shown.out.matches("1200").count() == 2,
        "{shown:?}"
    );

    let decide = async |key, decision| {
        clinic.stack.client_of(key).post::<Proposal>("/api/v1/review", &decision).await
    };
    let filtered = |sql: &str| DraftDecision {
        name: "units_sold".into(),
        filter: Some(sql.into()),
        ..Default::default()
    };
    assert_eq!(code(decide("stock-key", filtered("NOT is_test")).await), "NOT_FOUND");
    for wrong in ["no_such_column", "sale_id IN (SELECT pay FROM shop.salaries)"] {
        assert_eq!(code(decide("sales-key", filtered(wrong)).await), "GATE_FAILED");
    }
    decide("sales-key", filtered("NOT is_test")).await.unwrap();
    let confirmed = ask(clinic, "units sold", true).await;
    expect(&confirmed, Verdict::Governed);
    assert_eq!(rows(&confirmed.receipts[0]), ["3576"]);
    expect(&ask(clinic, "units sold by buyer tier", true).await, Verdict::Traced);
    for arguments in [["review", "confirm", "buyer"], ["review", "drop", "sale_count"]] {
        let run = clinic.stack.run(&arguments).await;
        assert!(run.ok, "{run:?}");
    }
    expect(&ask(clinic, "units sold by buyer tier", true).await, Verdict::Governed);
    let log = git(&clinic.context, &["log", "-3", "--format=%s"]);
    assert_eq!(log.lines().last(), Some("Confirm mart.sales.units_sold, by lead"), "{log}");
    let file = clinic.file("domains/mart/tables/sales.yaml");
    assert!(!file.contains("draft") && !file.contains("sale_count"), "{file}");
}

async fn a_question_is_confirmed_and_then_governed_for_another_month_and_value(
    clinic: &Clinic,
    model: &Model,
) {
    let loyal = |channel: &str, start: &str, end: &str| {
        format!(
            "SELECT count() AS loyal FROM (SELECT customer_id FROM mart.sales WHERE channel = '{channel}' \
             AND sold_on >= '{start}' AND sold_on < '{end}' GROUP BY customer_id HAVING count() > 1)"
        )
    };
    let written =
        [query(&loyal("web", "2026-03-01", "2026-04-01")), say("There were {{r1.loyal[1]}}.")];
    let filters = json!([{ "dimension": "channel", "values": ["web"] }]);
    let spread = json!({ "metrics": ["max(sales.units) - min(sales.discount)"], "filters": filters, "period": "March 2026" });
    let compiled = [call("query_metric", spread), call("present", json!({ "receipts": ["r1"] }))];
    let expected = clinic.clickhouse.sql(&loyal("app", "2026-02-01", "2026-03-01")).await;
    let mut names = Vec::new();
    for (words, turns, expected) in [
        ("How many loyal folk came via", written, expected.trim()),
        ("How wide was the spread on", compiled, "5"),
    ] {
        let (first, other) =
            (format!("{words} web in March 2026?"), format!("{words} app in February 2026"));
        model.script("specialist", &first, turns);
        let answer = ask(clinic, &first, false).await;
        expect(&answer, Verdict::Traced);
        expect(&ask(clinic, &other, true).await, Verdict::Declined);

        let path = format!("/api/v1/answers/{}/confirm", answer.id);
        let confirm = async |key| {
            clinic
                .stack
                .client_of(key)
                .post::<QuestionToConfirm>(&path, &ConfirmQuestionRequest::default())
                .await
        };
        assert_eq!(
            [code(confirm("asker-key").await), code(confirm("stock-key").await)],
            ["FORBIDDEN", "NOT_FOUND"]
        );
        let added = confirm("sales-key").await.unwrap();
        assert_eq!(added.pattern, format!("{words} {{channel}} in {{period}}?"));

        let governed = clinic.stack.ask(&other).await;
        expect(&governed, Verdict::Governed);
        assert_eq!(
            (governed.usage.unwrap().rounds, rows(&governed.receipts[0]).concat()),
            (0, expected.to_owned())
        );
        assert!(governed.text.contains("**Confirmed:** by lead on "), "{}", governed.text);
        for different in [format!("{other} by tier"), other.replace("app", "fax")] {
            expect(&ask(clinic, &different, true).await, Verdict::Declined);
        }
        names.push((added.name, other));
    }

    let (name, question) = &names[0];
    assert!(clinic.stack.run(&["quarantine", name, "--reason", "Under review"]).await.ok);
    assert!(clinic.stack.ask(question).await.text.contains("Under review"));
    assert!(clinic.stack.run(&["quarantine", name, "--release"]).await.ok);

    model.script(
        "specialist",
        "Are loyal folk rare?",
        [call("decline", json!({ "reason": "No." }))],
    );
    ask(clinic, "Are loyal folk rare?", false).await;
    assert!(model.told("Are loyal folk rare?", 0).contains("HAVING count() > 1"));

    let renamed =
        clinic.after("mart.sales", "ALTER TABLE mart.sales RENAME COLUMN sold_on TO day").await;
    expect_status(&renamed, Status::Open);
    assert!(renamed.diff.contains("AND day >= {start}"), "{}", renamed.diff);
    clinic.clickhouse.script("ALTER TABLE mart.sales RENAME COLUMN day TO sold_on").await;
    clinic.scan().await;
}
