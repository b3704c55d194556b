//! One request at a time, each beside the same SQL sent straight to ClickHouse.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::time::Instant;

use crate::report::{Report, Target};
use crate::rig::Rig;
use crate::shop;

/// The router's choice, the query, the answer and the review.
const MODEL_CALLS: usize = 4;
const IDLE_FOR: Duration = Duration::from_secs(6);

pub async fn measure(rig: &Rig, rounds: usize, report: &mut Report) -> Result<()> {
    let compiled = rig.governed().await?;
    let mut add = |name, most: Option<f64>, (own, direct): (f64, f64)| {
        let detail = format!("{own:.1} ms, {direct:.1} ms direct");
        report.add(name, (own / direct, "×"), most.map(Target::AtMost), detail);
    };
    let new_sql = || rig.new_sql();
    add("Guarded query", Some(2.5), beside(rig, rounds, new_sql, || rig.guarded()).await?);
    let governed = beside(rig, rounds, || compiled.clone(), || rig.governed()).await?;
    add("Governed question", Some(3.0), governed);
    ensure!(rig.model.calls.load(Relaxed) == 0, "a governed question called a model");
    let modelled = beside(rig, rounds, new_sql, || rig.modelled(shop::OPEN)).await?;
    add("Question with a model's query", Some(4.5), modelled);
    let calls = rig.model.calls.load(Relaxed);
    ensure!(calls == rounds * MODEL_CALLS, "{rounds} questions made {calls} model calls");
    let searched = beside(rig, rounds, new_sql, || rig.modelled(shop::NEARLY_GOVERNED)).await?;
    add("The same, after a search for values", None, searched);

    rig.processes.calm().await?;
    tokio::time::sleep(IDLE_FOR).await;
    let (name, megabytes) = rig.processes.largest()?;
    let detail = format!("{name}, after those requests");
    report.add("Largest idle service", (megabytes, " MB"), Some(Target::AtMost(25.0)), detail);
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

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
