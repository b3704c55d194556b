//! Measures the lints and the checks together, on the queries in `tests/sql_checks/`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use futures::{StreamExt, stream};
use plumbline_context::{QuestionBank, read_folder};
use plumbline_evidence::{lint, with_checks};
use plumbline_testkit::ClickHouse;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::server::Reader;
use super::{check, load, tests_folder};
use crate::{not_checked, results};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bank {
    /// The folder of `tests/` that has the schema and the context.
    data: String,
    as_of: String,
    cases: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    question: String,
    right: Option<String>,
    wrong: Option<String>,
    #[serde(default)]
    fault: String,
    #[serde(default)]
    why: String,
    /// The checks are known to misjudge this one of its queries: `right` or `wrong`.
    misjudged: Option<String>,
}

#[derive(Debug, Default)]
struct Tally {
    queries: usize,
    /// By the lints alone.
    linted: usize,
    flagged: usize,
    /// Some check had no outcome.
    unchecked: usize,
}

struct Judged {
    label: &'static str,
    is_linted: bool,
    faults: Vec<String>,
    unchecked: Vec<String>,
}

async fn judge(reader: &Reader<'_>, case: &Case) -> Vec<Judged> {
    let (mut all, mut receipts) = (Vec::new(), Vec::new());
    for (label, sql) in [("right", &case.right), ("wrong", &case.wrong)] {
        let Some(sql) = sql else { continue };
        let receipt = reader.receipt(sql).await;
        let lints = lint(reader.context, &receipt, &case.question);
        let is_linted = lints.iter().any(|lint| lint.kind.makes_result_wrong());
        let checks = check(reader, reader, &case.question, &receipt).await;
        let faults =
            with_checks(lints, &checks).into_iter().filter(|it| it.kind.makes_result_wrong());
        let faults = faults.map(|lint| lint.message).collect();
        all.push(Judged { label, is_linted, faults, unchecked: not_checked("it", &checks) });
        receipts.push(receipt);
    }
    if let [right, wrong] = &receipts[..]
        && results::difference(right, wrong).is_none()
    {
        println!("Both queries give the same result: {}", case.question);
    }
    all
}

/// Prints each bank's figures, and returns a line for each query that is judged unexpectedly.
async fn measure(banks: &[(String, Bank)]) -> Vec<String> {
    let (server, mut contexts) = (ClickHouse::start("").await, BTreeMap::new());
    let mut surprises = Vec::new();
    for (name, bank) in banks {
        if !contexts.contains_key(&bank.data) {
            contexts.insert(bank.data.clone(), load(&server, &bank.data).await);
        }
        let reader = Reader::new(&server, &contexts[&bank.data], &bank.as_of);
        let judged = stream::iter(&bank.cases).map(|case| judge(&reader, case)).buffered(3);
        let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
        for (case, judged) in bank.cases.iter().zip(judged.collect::<Vec<_>>().await) {
            for Judged { label, is_linted, faults, unchecked } in judged {
                let tally = tallies.entry(label).or_default();
                tally.queries += 1;
                tally.linted += usize::from(is_linted);
                tally.flagged += usize::from(!faults.is_empty());
                tally.unchecked += usize::from(!unchecked.is_empty());
                let is_misjudged = faults.is_empty() == (label == "wrong");
                if is_misjudged != (case.misjudged.as_deref() == Some(label)) {
                    let Case { question, fault, why, .. } = case;
                    surprises.push(format!(
                        "{label}: {question} {faults:?} {unchecked:?} {fault} {why}"
                    ));
                }
            }
        }
        println!("{name}: {tallies:?}, {} probes", reader.probes.load(Ordering::Relaxed));
    }
    surprises
}

/// The files of a folder, by name.
fn read<T: DeserializeOwned>(folder: &str) -> Vec<(String, T)> {
    let files = std::fs::read_dir(tests_folder().join(folder)).unwrap();
    let files: BTreeSet<_> = files.map(|file| file.unwrap().path()).collect();
    let parse = |file: PathBuf| {
        let contents = serde_saphyr::from_str(&std::fs::read_to_string(&file).unwrap()).unwrap();
        (format!("{folder}/{}", file.file_name().unwrap().display()), contents)
    };
    files.into_iter().map(parse).collect()
}

#[tokio::test]
async fn wrong_queries_are_caught_and_right_ones_pass() {
    let surprises = measure(&read("sql_checks")).await;
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

#[tokio::test]
#[ignore = "takes a minute"]
async fn few_gold_queries_of_the_question_banks_are_flagged() {
    let mut banks = Vec::new();
    for data in ["marketplace", "subscriptions"] {
        let files = read_folder(&tests_folder().join(data).join("context")).unwrap();
        let own = files.into_iter().filter(|(path, _)| path.ends_with("questions.yaml"));
        let own = own.map(|(path, text)| (path, serde_saphyr::from_str(&text).unwrap()));
        for (name, bank) in read::<QuestionBank>(&format!("{data}/banks")).into_iter().chain(own) {
            let alone = bank.questions.into_iter().filter(|it| {
                it.sql.is_some()
                    && it.after.is_empty()
                    && it.timezone.is_none()
                    && it.as_of.is_none()
            });
            let cases =
                alone.map(|it| Case { question: it.question, right: it.sql, ..Case::default() });
            let (data, as_of) = (data.to_owned(), bank.as_of.unwrap());
            banks.push((name, Bank { data, as_of, cases: cases.collect() }));
        }
    }
    let (flagged, all) =
        (measure(&banks).await, banks.iter().map(|it| it.1.cases.len()).sum::<usize>());
    println!("{} of {all} are flagged:\n{}", flagged.len(), flagged.join("\n"));
    assert!(flagged.len() * 100 <= all * 3);
}
