//! Measures the lints and the checks together, on the queries in `tests/sql_checks/`.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use futures::{StreamExt, stream};
use plumbline_evidence::{lint, with_checks};
use plumbline_testkit::ClickHouse;
use serde::Deserialize;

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

#[derive(Deserialize)]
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

#[tokio::test]
async fn wrong_queries_are_caught_and_right_ones_pass() {
    let (server, mut contexts) = (ClickHouse::start("").await, BTreeMap::new());
    let files = std::fs::read_dir(tests_folder().join("sql_checks")).unwrap();
    let mut files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    files.sort();
    let mut surprises = Vec::new();
    for file in files {
        let bank: Bank = serde_saphyr::from_str(&std::fs::read_to_string(&file).unwrap()).unwrap();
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
                let line =
                    format!("{label} ({}): {} {faults:?} {unchecked:?}", case.fault, case.question);
                if !(faults.is_empty() && unchecked.is_empty()) {
                    println!("{line}");
                }
                let is_misjudged = faults.is_empty() == (label == "wrong");
                if is_misjudged != (case.misjudged.as_deref() == Some(label)) {
                    surprises.push(format!("{line} {}", case.why));
                }
            }
        }
        let (name, probes) = (file.file_name().unwrap(), reader.probes.load(Ordering::Relaxed));
        println!("== {name:?}: {tallies:?}, {probes} probes");
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}
