use plumbline_context::Expectation;
use plumbline_proto::{Answer, Figure, Receipt, ReceiptKind, Usage, Verdict};

use crate::judge::Outcome::{self, Declined, Failed, Right, Wrong};
use crate::render::Junit;
use crate::report::{Report, Scored, Tally};
use crate::threshold::{Threshold, shortfalls};

fn report(outcomes: &[(&str, Outcome)]) -> Report {
    let scores = outcomes.iter().zip(1..).map(|(&(domain, outcome), number)| Scored {
        domain: domain.to_owned(),
        id: format!("q{number}"),
        question: "a < b & \"c\"\u{1b}".to_owned(),
        expect: Expectation::Rows,
        outcome,
        reason: "Why.".to_owned(),
        verdict: match outcome {
            Right => Verdict::Governed,
            Wrong => Verdict::Traced,
            Declined => Verdict::Declined,
            Failed => Verdict::Failed,
        },
        compiled: true,
        answer_id: "id".to_owned(),
        answered_by: domain.to_owned(),
        context_commit: String::new(),
        sql: Vec::new(),
        usage: Usage {
            prompt_tokens: 10,
            cached_tokens: 4,
            completion_tokens: 1,
            rounds: 2,
            latency_ms: number * 100,
        },
    });
    Report::new(String::new(), None, [].into(), scores.collect())
}

#[test]
fn outcomes_and_costs_are_counted_apart_for_each_domain() {
    let text = report(&[("a", Right), ("a", Wrong), ("b", Declined), ("b", Failed)]).to_string();
    let lines: Vec<_> =
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in [
        "a 2 1 1 0 0 22 4 100 200 8 100% 50%",
        "b 2 0 0 1 1 22 4 300 400 8 - -",
        "total 4 1 1 1 1 44 8 200 400 16 100% 50%",
    ] {
        assert!(lines.iter().any(|it| it == line), "{text}");
    }
}

#[test]
fn a_saved_run_is_compared_question_by_question() {
    let saved = serde_json::to_string(&report(&[("a", Right), ("a", Right)])).unwrap();
    let mut after = report(&[("a", Right), ("a", Wrong), ("b", Right)]);
    after.compare_with(&serde_json::from_str(&saved).unwrap());
    let text = after.to_string();
    assert!(
        text.ends_with("changed: 2\n  a/q2: right -> wrong\n  b/q3: not asked -> right\n"),
        "{text}"
    );
}

#[test]
fn an_answer_is_compiled_only_if_no_figure_can_come_from_written_sql() {
    let receipt = |id: &str| Receipt {
        id: id.to_owned(),
        kind: if id == "sum" { ReceiptKind::Calculation } else { ReceiptKind::Sql }.into(),
        compiled: (id == "metric").then(Default::default),
        ..Default::default()
    };
    let cases: [(&[&str], &[&str], bool); 5] = [
        (&["sql", "metric"], &["metric"], true),
        (&["sql", "metric"], &["metric", "sql"], false),
        (&["metric", "sum"], &["sum"], true),
        (&["sql", "metric", "sum"], &["metric", "sum"], false),
        (&[], &[], false),
    ];
    for (made, cited, expected) in cases {
        let figure = |id: &&str| Figure { receipt_id: (*id).to_owned(), ..Default::default() };
        let answer = Answer {
            receipts: made.iter().copied().map(receipt).collect(),
            figures: cited.iter().map(figure).collect(),
            ..Default::default()
        };
        assert_eq!(crate::judge::is_compiled(&answer), expected, "{made:?} {cited:?}");
    }
}

#[test]
fn a_report_saved_without_shares_or_cached_tokens_opens() {
    let mut saved = serde_json::to_value(report(&[("a", Right)])).unwrap();
    for part in ["/total", "/domains/a", "/questions/0", "/questions/0/usage"] {
        let part = saved.pointer_mut(part).unwrap().as_object_mut().unwrap();
        part.retain(|key, _| {
            !["compiled", "governed", "answered", "cachedTokens"].contains(&&**key)
        });
    }
    let old: Report = serde_json::from_value(saved).unwrap();
    assert_eq!((old.total.right, old.total.answered), (1, 0));
}

#[test]
fn junit_keeps_a_question_as_text() {
    let xml = Junit(&report(&[("a", Wrong), ("a", Declined)])).to_string();
    assert!(xml.contains(r#"<testsuite name="a" tests="2" failures="1" errors="0" skipped="1">"#));
    assert!(
        xml.contains("<failure message=\"Why.\">a &lt; b &amp; &quot;c&quot; \n</failure>"),
        "{xml}"
    );
}

#[test]
fn thresholds_are_counts_or_shares() {
    let total = Tally { questions: 100, right: 7, wrong: 29, ..Tally::default() };
    let passes = |total: &Tally, least: &str, most: &str| {
        shortfalls(total, least.parse().unwrap(), most.parse().unwrap()).is_empty()
    };
    assert!(passes(&total, "7", "29") && passes(&total, "7%", "0.29"));
    assert!(
        !passes(&total, "8", "29") && !passes(&total, "7.1%", "29") && !passes(&total, "0", "28%")
    );
    assert!(!passes(&Tally { failed: 1, ..total }, "0", "100%"));
    assert!(["-1", "1.5", "101%", "nan", ""].iter().all(|text| text.parse::<Threshold>().is_err()));
}
