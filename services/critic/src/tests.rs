//! The critic's decisions, with no bus.

use std::sync::Arc;

use plumbline_bus::Accepted;
use plumbline_catalog::Catalog;
use plumbline_context::Files;
use plumbline_proto::{
    Acceptance, AskRequest, Caller, Column, Compiled, Coverage, Decline, Filter, Governed,
    MetricQuery, Period, Receipt, ReceiptKind, Verdict, draft, row,
};
use serde::Deserialize;

use crate::judge::Case;
use crate::review;

const ORDERS: &str = "
table: shop.orders
time: at
dimensions:
  - {name: country, values: {DE: [Germany], FR: [France], US: [America]}}
  - {name: status, values: {paid: [], cancelled: []}}
  - {name: city}
segments: [{name: large_orders, filter: total > 500}]
metrics:
  - {name: revenue, expr: sum(total), synonyms: [sales]}
  - {name: net_revenue, expr: sum(total - tax)}
  - {name: shipping, expr: sum(postage)}
  - {name: orders, expr: count()}
  - {name: customers, expr: uniqExact(buyer)}
  - {name: wait, expr: avg(waited), unit: ms}
";

fn case(question: &str, receipts: Vec<Receipt>, text: &str) -> Case {
    case_at("2026-06-15T12:00:00Z", question, receipts, text)
}

fn case_at(now: &str, question: &str, receipts: Vec<Receipt>, text: &str) -> Case {
    static CONTEXT: std::sync::LazyLock<Arc<Catalog>> = std::sync::LazyLock::new(|| {
        let files = Files::from([
            ("context.yaml".into(), "format: 1".into()),
            ("domains/shop/domain.yaml".into(), "description: A shop.".into()),
            ("domains/shop/tables/orders.yaml".into(), ORDERS.into()),
        ]);
        Arc::new(Catalog::load(files, "plumbline").unwrap())
    });
    let (message, as_of, timezone) = (question.into(), now.into(), "UTC".into());
    let request = Some(AskRequest { message, as_of, timezone, ..Default::default() });
    let acceptance = Acceptance { request, caller: Some(Caller::default()), ..Default::default() };
    let mut case =
        Case::new(CONTEXT.clone(), Accepted::new(Some(acceptance)).unwrap(), receipts, text);
    case.had_model = true;
    case
}

/// A compiled result, from lines of cells separated by `|`. The first line names the columns.
fn compiled(metric: &str, query: MetricQuery, table: &str) -> Receipt {
    let query = Some(MetricQuery { metrics: vec![format!("shop.orders.{metric}")], ..query });
    let mut lines = table.lines().map(|line| line.split('|'));
    let (first, last) = ("2025-01-01T00:00:00Z".into(), "2026-06-15T00:00:00Z".into());
    Receipt {
        id: "r1".into(),
        kind: ReceiptKind::Sql.into(),
        sql: format!("SELECT {} FROM shop.orders", table.lines().next().unwrap()),
        tables: vec!["shop.orders".into()],
        columns: lines
            .next()
            .unwrap()
            .map(|name| Column { name: name.into(), ..Default::default() })
            .collect(),
        rows: lines.map(|cells| row(cells.map(Some))).collect(),
        coverage: vec![Coverage { table: "shop.orders".into(), first, last }],
        compiled: Some(Compiled { query, timezone: "UTC".into(), ..Default::default() }),
        ..Default::default()
    }
}

fn during(start: &str, end: &str) -> MetricQuery {
    MetricQuery {
        period: Some(Period { start: start.into(), end: end.into() }),
        ..Default::default()
    }
}

fn filtered(dimension: &str, values: &[&str], exclude: bool) -> MetricQuery {
    let values = values.iter().map(|it| (*it).to_owned()).collect();
    let filter = Filter { dimension: dimension.into(), values, exclude, ..Default::default() };
    MetricQuery { filters: vec![filter], ..Default::default() }
}

#[derive(Deserialize)]
struct Labelled {
    id: String,
    question: String,
    receipts: Vec<Receipt>,
    answer: String,
    /// The figure that was made wrong.
    corrupted: Option<String>,
}

#[test]
fn ninety_nine_corrupted_answers_in_a_hundred_are_caught_and_two_right_ones_at_most_are_flagged() {
    let (mut totals, mut misjudged) = ([0; 2], [Vec::new(), Vec::new()]);
    for line in include_str!("../../../tests/data/critic-cases.jsonl").lines() {
        let Labelled { id, question, receipts, answer, corrupted } =
            serde_json::from_str(line).unwrap();
        let corrupted = corrupted.is_some();
        let receipts = receipts
            .into_iter()
            .map(|it| Receipt { kind: ReceiptKind::Sql.into(), ..it })
            .collect();
        // In these cases, yesterday is 11 June 2025.
        let objections = case_at("2025-06-12T12:00:00Z", &question, receipts, &answer)
            .judge(&answer)
            .objections();
        totals[usize::from(corrupted)] += 1;
        misjudged[usize::from(corrupted)]
            .extend((objections.is_empty() == corrupted).then_some((id, objections)));
    }
    let ([right, corrupted], [flagged, missed]) = (totals, misjudged);
    println!(
        "flagged {} of {right}: {flagged:?}\nmissed {} of {corrupted}: {missed:?}",
        flagged.len(),
        missed.len()
    );
    assert!(flagged.len() * 50 <= right && missed.len() * 100 <= corrupted);
}

#[test]
fn a_draft_cannot_call_a_models_query_governed() {
    let case = case("How much?", vec![Receipt { id: "r1".into(), ..Default::default() }], "");
    for receipt_ids in [vec!["r1".to_owned()], vec!["r2".to_owned()], vec![]] {
        assert_eq!(
            case.word(draft::Kind::Governed(Governed { receipt_ids }), "").verdict(),
            Verdict::Failed
        );
    }
}

#[test]
fn confirmed_sql_that_a_lint_finds_wrong_is_declined_without_its_figure() {
    let answer = |sql: &str| {
        let receipt = Receipt {
            sql: sql.into(),
            compiled: None,
            confirmed: Some(Default::default()),
            ..compiled("revenue", MetricQuery::default(), "revenue\n4217")
        };
        let draft = draft::Kind::Governed(Governed { receipt_ids: vec!["r1".into()] });
        case("How much?", vec![receipt], "").word(draft, "")
    };
    let sum = "SELECT sum(total) AS revenue FROM shop.orders";
    assert_eq!(answer(sum).verdict(), Verdict::Governed);
    let wrong = answer(&format!("{sum} ARRAY JOIN tags"));
    assert_eq!(wrong.verdict(), Verdict::Declined, "{}", wrong.text);
    assert!(!wrong.text.contains("217") && wrong.figures.is_empty(), "{}", wrong.text);
}

#[test]
fn a_decline_carries_no_markup_and_no_unmarked_figure() {
    let reason = "No data, but about $4,200. ![x](http://127.0.0.1/x) <b>".to_owned();
    let decline = draft::Kind::Decline(Decline { reason, suggestions: Vec::new() });
    let text = case("How much?", Vec::new(), "").word(decline, "").text;
    assert!(
        text.contains(r"!\[x\](") && text.contains(r"\<b>") && text.contains("not verified"),
        "{text}"
    );
}

#[test]
fn a_review_is_read_through_a_code_fence_and_never_guessed_at() {
    assert_eq!(
        review::read("Here:\n```json\n{\"objections\": [\"Wrong month.\", \" \"]}\n```").objections,
        ["Wrong month."]
    );
    assert_eq!(review::read("{\"objections\": []}").unavailable, "");
    assert_ne!(review::read("Looks fine to me.").unavailable, "");
}

#[test]
fn prose_that_contradicts_a_compiled_query_goes_back() {
    let (all, revenue) = (MetricQuery::default, "revenue\n281.35");
    let compared = MetricQuery {
        compare_to: during("2026-02-01", "2026-03-01").period,
        ..during("2026-03-01", "2026-04-01")
    };
    let by_country = MetricQuery { group_by: vec!["country".into()], ..all() };
    let cases: [(Receipt, &[&str], &[&str]); 10] = [
        (
            compiled("revenue", during("2026-03-01", "2026-04-01"), revenue),
            &[
                "Sales were $281.35 in March.",
                "Customers paid $281.35 in March.",
                "Orders totalled $281.35.",
                "Last quarter ended well: March brought in $281.35.",
                "For the month of March 2026 (1–31 March), revenue totalled **$281.35**.",
                "Between 1 March and 31 March 2026, the shop took $281.35.",
                "Revenue for 2026-03-01 to 2026-04-01 was $281.35.",
                "Revenue was $281.35 in March, the last month of Q1.",
                "In the last month of Q1, revenue was $281.35.",
                "Spring began in March with $281.35 of revenue. I did not look at April.",
                "Revenue was $281.35 before shipping and refunds.",
                "Revenue, which includes shipping, was $281.35.",
                "### Revenue in March\n\n| Metric | Value |\n|---|---|\n| Revenue | $281.35 |",
                "We took $281.35 across Germany and France.",
                "That gives us revenue of $281.35.",
            ],
            &[
                "Revenue was $281.35 in June.",
                "Here is June's revenue. It was $281.35.",
                "We did have sales in June.",
                "Revenue last month was $281.35.",
                "Revenue in Germany was $281.35.",
                "Germany had $281.35 in revenue.",
                "US revenue was $281.35.",
                "Revenue in Peru was $281.35.",
                "Revenue from cancelled orders was $281.35.",
                "Revenue from large orders was $281.35.",
                "Revenue was $281.35, excluding France.",
                "Net revenue was $281.35.",
                "Shipping came to $281.35.",
                "Profit was $281.35.",
                "June 2026 revenue: $281.35",
                "Revenue for June 2026 totalled **$281.35** (USD).",
                "The shop made $281.35 during the second quarter.",
                "Revenue from German customers in Norway was $281.35.",
                "Norway's revenue in March was $281.35.",
                "Revenue for Norway in March 2026 was $281.35.",
                "In March, Norway brought in $281.35.",
                "Gross profit in March was $281.35.",
                "We had $281.35 in refunds.",
            ],
        ),
        (
            compiled("revenue", all(), revenue),
            &["Revenue to date is $281.35.", "Revenue since January 2025 is $281.35."],
            &["Revenue in March was $281.35.", "In 2026, revenue was $281.35."],
        ),
        (
            compiled("revenue", during("2026-06-01", "2026-06-15T02:30:00+02:00"), revenue),
            &["Revenue in June is $281.35 so far.", "Revenue this month is $281.35."],
            &["Revenue in May was $281.35."],
        ),
        (
            compiled("revenue", compared, "revenue|revenue_previous|revenue_change\n281|190|91"),
            &[
                "Revenue was 281 in March, up 91 on February.",
                "It was 281 in March against 190 in February.",
            ],
            &["Revenue in February was 281."],
        ),
        (
            compiled("revenue", filtered("country", &["DE"], false), revenue),
            &["Revenue in Germany was $281.35."],
            &["Revenue in France was $281.35.", "Revenue outside Germany was $281.35."],
        ),
        (
            compiled("revenue", filtered("country", &["DE"], true), revenue),
            &["Revenue excluding Germany was $281.35."],
            &["Revenue in Germany was $281.35."],
        ),
        (
            compiled("revenue", filtered("city", &["Lima"], false), revenue),
            &["Revenue in Lima was $281.35."],
            &["Revenue in Quito was $281.35."],
        ),
        (
            compiled("revenue", by_country, "country|revenue\nDE|281\nFR|190"),
            &["Germany had 281 and France 190."],
            &["France had 281 and Germany 190.", "Revenue in America was 190."],
        ),
        (
            compiled("customers", all(), "customers\n31"),
            &["31 customers placed orders.", "We have 31 buyers."],
            &["We had 31 orders."],
        ),
        (compiled("wait", all(), "wait\n2412"), &["The wait is 2.4 s."], &["The wait is 2,412 s."]),
    ];
    let mut misjudged = Vec::new();
    for (receipt, right, wrong) in cases {
        for text in right.iter().chain(wrong) {
            let case = case("How did we do?", vec![receipt.clone()], text);
            let judged = case.judge(text);
            let expected = if right.contains(text) { Verdict::Traced } else { Verdict::Unverified };
            if case.conclude(text, &judged, "").verdict() != expected {
                misjudged.push((text, judged.objections()));
            }
        }
    }
    assert!(misjudged.is_empty(), "{misjudged:#?}");
}

#[test]
fn a_filter_value_cannot_carry_a_models_words_into_a_governed_answer() {
    for (values, verdict) in [
        (&["Lima", "Quito"][..], Verdict::Governed),
        (&["Lima", "La Paz"], Verdict::Governed),
        (&["San José"], Verdict::Governed),
        (&["Lima", "where fraud halved it"], Verdict::Unverified),
    ] {
        let receipt = compiled("revenue", filtered("city", values, false), "revenue\n5");
        let case = case("And with la paz?", vec![receipt], "");
        let presentation = case.present(&["r1".into()]).unwrap();
        let judged = case.judge_choice(&presentation);
        assert_eq!(case.publish(presentation, judged, "").verdict(), verdict, "{values:?}");
    }
}

#[test]
fn a_compiled_results_notes_and_parts_reach_the_answer() {
    let note = "The last week is not over, so it is not ranked.";
    let mut ranking = compiled("revenue", MetricQuery::default(), "revenue\n281");
    ranking.compiled.as_mut().unwrap().notes.push(note.into());
    let part = compiled("revenue", MetricQuery::default(), "revenue\n94");
    ranking.parts.push(Receipt { id: "r1_apart".into(), compiled: None, ..part });

    let governed = draft::Kind::Governed(Governed { receipt_ids: vec!["r1".into()] });
    let presented = case("Top?", vec![ranking.clone()], "").word(governed, "");
    let text = "The best had 281, and the one left out 94.";
    let case = case("Top?", vec![ranking], text);
    let written = case.conclude(text, &case.judge(text), "");
    assert_eq!((presented.verdict(), written.verdict()), (Verdict::Governed, Verdict::Traced));
    assert_eq!(written.figures[1].receipt_id, "r1_apart");
    for answer in [presented, written] {
        assert_eq!(answer.text.matches(note).count(), 1, "{}", answer.text);
        assert!(answer.receipts.iter().map(|it| &it.id).eq(["r1", "r1_apart"]));
        assert_eq!(answer.results().count(), 1);
    }
}

#[tokio::test]
async fn the_critics_thread_goes_on_while_a_draft_is_worked_on() {
    let (other_question, waiting) = std::sync::mpsc::channel();
    let long_draft = crate::off_thread(move || waiting.recv().is_ok());
    let (finished, ()) = tokio::join!(long_draft, async { other_question.send(()).unwrap() });
    assert!(finished.unwrap());
}
