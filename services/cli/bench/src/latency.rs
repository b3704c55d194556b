//! One request at a time, each beside the same SQL sent straight to ClickHouse.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};
use plumbline_proto::Verdict;
use tokio::time::Instant;

use crate::floor::Floor;
use crate::report::{Report, Target};
use crate::rig::Rig;
use crate::shop;

/// The router's choice, the query, the answer and the review.
const MODEL_CALLS: usize = 4;
/// The entries that a guarded query, a governed question and a question with unknown words write,
/// and how many of those another service must take from its queue.
const WRITES: [(usize, usize); 3] = [(2, 1), (4, 3), (15, 7)];

pub async fn measure(rig: &Rig, rounds: usize, report: &mut Report) -> Result<()> {
    let (compiled, floor) = (rig.governed().await?, Floor::start(rig).await?);
    let mut add = |name, most: Option<f64>, (own, direct): (f64, f64)| {
        let detail = format!("{own:.1} ms, {direct:.1} ms direct");
        report.add(name, (own / direct, "×"), most.map(Target::AtMost), detail);
    };
    let (new_sql, same_sql) = (|| rig.new_sql(), || compiled.clone());
    let least = |writes, queued| {
        let floor = &floor;
        beside(rig, rounds / 4, new_sql, move || floor.request(rig, writes, queued, new_sql()))
    };
    let names = ["Guarded query", "Governed question", "Unknown words and a model's query"];
    let guarded = beside(rig, rounds, new_sql, || rig.guarded()).await?;
    let governed = beside(rig, rounds, same_sql, || rig.governed()).await?;
    ensure!(rig.model.calls.load(Relaxed) == 0, "a governed question called a model");
    let modelled = beside(rig, rounds, new_sql, || rig.modelled(shop::NEARLY_GOVERNED)).await?;
    let results = [(1.8, guarded), (2.2, governed), (3.5, modelled)];
    for ((name, (target, times)), (writes, queued)) in names.into_iter().zip(results).zip(WRITES) {
        add(name, Some(target), times);
        add("  its floor", None, least(writes, 0).await?);
        add("  with its queues", None, least(writes, queued).await?);
    }
    floor.stop().await;
    let calls = rig.model.calls.load(Relaxed);
    ensure!(calls <= rounds * MODEL_CALLS, "{rounds} questions made {calls} model calls");
    statements(rig, rounds, report).await
}

/// Counts what ClickHouse is sent for governed questions, each of which is about another period.
async fn statements(rig: &Rig, rounds: usize, report: &mut Report) -> Result<()> {
    let mut answers = Vec::new();
    for last in jiff::civil::date(2025, 1, 2).series(jiff::Span::new().days(1)).take(rounds / 4) {
        let question = format!("{} from 2025-01-01 to {last}", shop::GOVERNED);
        let answer = rig.ask(&question, Verdict::Governed).await?;
        let sql = format!(
            "SELECT country, count() FROM shop.orders WHERE toDate(ordered_at, 'UTC') <= '{last}' GROUP BY country"
        );
        rig.agrees(&answer.receipts[0], &sql).await?;
        answers.push(answer);
    }
    let mut counts = Vec::new();
    for answer in answers.chunks(1).step_by(answers.len().div_ceil(9)) {
        counts.push(rig.statements(answer, "1").await? as f64);
    }
    let detail =
        format!("the median; {} for all {}", rig.statements(&answers, "1").await?, answers.len());
    report.add(
        "Statements for a governed question",
        (median(counts), ""),
        Some(Target::AtMost(1.0)),
        detail,
    );
    Ok(())
}

/// The median milliseconds of `request` and of `sql`. They take turns, so that both meet the same
/// machine, but in runs of ten, so that the direct query doesn't pay for what a request left to do.
pub async fn beside<T, F: Future<Output = Result<T>>>(
    rig: &Rig,
    rounds: usize,
    sql: impl Fn() -> String,
    request: impl Fn() -> F,
) -> Result<(f64, f64)> {
    const RUN: usize = 10;
    let (mut own, mut direct) = (Vec::new(), Vec::new());
    while own.len() < rounds {
        let run = RUN.min(rounds - own.len());
        for _ in 0..run {
            own.push(timed(request()).await?);
        }
        for _ in 0..run {
            direct.push(timed(rig.direct(&sql())).await?);
        }
    }
    Ok((median(own), median(direct)))
}

/// In milliseconds.
pub async fn timed<T>(work: impl Future<Output = Result<T>>) -> Result<f64> {
    let started = Instant::now();
    work.await?;
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
