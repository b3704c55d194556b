//! Runs the model-written answers in `cases/`. In an answer, `{right//wrong//wrong}` marks a place
//! where each wrong form must be caught, and the answer with every right form must pass.

use plumbline_proto::{Passage, Receipt, ReceiptKind};
use serde::Deserialize;

use crate::{Evidence, Setting, Trace, calculate};

const FILES: [&str; 8] = [
    include_str!("cases/claims.yaml"),
    include_str!("cases/idioms.yaml"),
    include_str!("cases/reports.yaml"),
    include_str!("cases/rows.yaml"),
    include_str!("cases/time.yaml"),
    include_str!("cases/numbers.yaml"),
    include_str!("cases/sources.yaml"),
    include_str!("cases/wording.yaml"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    question: String,
    /// A skill that the model loaded.
    #[serde(default)]
    guidance: Vec<String>,
    #[serde(default)]
    today: String,
    receipts: Vec<Source>,
    answers: Vec<String>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Source {
    sql: String,
    rows: String,
    truncated: bool,
    constants: Vec<usize>,
    calculate: Option<String>,
    path: String,
    passage: Option<String>,
}

impl Source {
    fn evidence(&self, id: String, earlier: &[Evidence]) -> Evidence {
        let receipt = if let Some(expression) = &self.calculate {
            calculate(expression, earlier).unwrap()
        } else if let Some(text) = self.passage.clone() {
            let passages = vec![Passage { path: self.path.clone(), text, ..Passage::default() }];
            Receipt { kind: ReceiptKind::Document.into(), passages, ..Receipt::default() }
        } else {
            super::result(&id, &self.sql, &self.rows).receipt
        };
        Evidence {
            receipt: Receipt { id, truncated: self.truncated, ..receipt },
            constant_columns: self.constants.clone(),
            ..Evidence::default()
        }
    }
}

/// The right answer, and each answer with one wrong form.
fn variants(marked: &str) -> (String, Vec<String>) {
    let parts: Vec<_> = marked.split(['{', '}']).collect();
    let forms = |at: usize| parts[at].split(if at % 2 == 1 { "//" } else { "{" });
    let right: Vec<_> = (0..parts.len()).filter_map(|at| forms(at).next()).collect();
    let with = |at: usize, form| [&right[..at], &[form], &right[at + 1..]].concat().concat();
    let wrong = (0..parts.len()).flat_map(|at| forms(at).skip(1).map(move |form| (at, form)));
    (right.concat(), wrong.map(|(at, form)| with(at, form)).collect())
}

fn for_each_answer(mut visit: impl FnMut(&str, &dyn Fn(&str) -> Trace)) {
    for case in FILES.iter().flat_map(|file| serde_saphyr::from_str::<Vec<Case>>(file).unwrap()) {
        let mut evidence = Vec::new();
        for source in &case.receipts {
            evidence.push(source.evidence(format!("r{}", evidence.len() + 1), &evidence));
        }
        let Case { question, guidance, today, .. } = &case;
        let setting = Setting { questions: &[question], guidance, today, is_fiscal: false };
        let trace = |answer: &str| crate::trace(answer, &setting, &evidence);
        case.answers.iter().for_each(|answer| visit(answer, &trace));
    }
}

/// The answers that are judged wrongly today must be exactly those of one heading in the list.
fn assert_listed(heading: &str, misjudged: &[String], count: usize) {
    let sections = include_str!("cases/misjudged.txt").split("# ");
    let listed = sections.filter_map(|section| section.strip_prefix(heading)).flat_map(str::lines);
    let listed: Vec<_> = listed.filter(|line| !line.is_empty()).collect();
    let misjudged = Vec::from_iter(misjudged.iter().map(|it| it.replace('\n', "\\n")));
    println!("{heading}: {} of {count}", misjudged.len());
    assert!(listed == misjudged, "{heading}:\n{}", misjudged.join("\n"));
}

#[test]
fn right_answers_pass() {
    let (mut count, mut flagged) = (0, Vec::new());
    for_each_answer(|marked, trace| {
        let (right, _) = variants(marked);
        count += 1;
        let Trace { faults, contradiction, .. } = trace(&right);
        if let Some(message) = faults.first().map(|it| it.message.clone()).or(contradiction) {
            println!("{message}");
            flagged.push(right);
        }
    });
    assert_listed("Right answers flagged", &flagged, count);
}

#[test]
fn corrupted_answers_are_caught() {
    let (mut count, mut missed) = (0, Vec::new());
    for_each_answer(|marked, trace| {
        let (_, wrong) = variants(marked);
        count += wrong.len();
        missed.extend(wrong.into_iter().filter(|w| trace(w).faults.is_empty()));
    });
    assert_listed("Corrupted answers missed", &missed, count);
}
