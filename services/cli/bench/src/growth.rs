//! The same work with ten times the history or the rows.

use anyhow::{Result, ensure};
use plumbline_client::Method;
use plumbline_proto::{PublishRequest, Verdict};

use crate::latency::{beside, timed};
use crate::load::{AT_ONCE, many};
use crate::report::{Report, Target};
use crate::rig::Rig;
use crate::shop;

/// A job that is no larger should cost the same. The margin is for noise.
const SAME: f64 = 1.1;
const TENFOLD: f64 = 10.0;

/// What a job took, in milliseconds or as a ratio, and the highest peak of any service in megabytes.
struct Cost {
    time: f64,
    memory: f64,
}

pub async fn measure(rig: &Rig, size: impl Fn(usize) -> usize, report: &mut Report) -> Result<()> {
    let mut add = |names: [&'static str; 2], most, unit: &str, n: usize, [a, b]: [Cost; 2]| {
        let costs = [(a.time, b.time, unit), (a.memory, b.memory, " MB")];
        for (name, (a, b, unit)) in names.into_iter().zip(costs) {
            let detail = format!("{a:.1}{unit} with {n}, {b:.1}{unit} with {}", n * 10);
            report.add(name, (b / a, "×"), Some(Target::AtMost(most)), detail);
        }
    };
    let (n, rounds) = (size(1000), size(300));
    let costs = [history(rig, n, rounds).await?, history(rig, n * 9, rounds).await?];
    add(["10× the history: time", "10× the history: memory"], SAME, "× direct", n, costs);
    let n = size(100_000);
    let costs = [export(rig, n).await?, export(rig, n * 10).await?];
    add(["10× the rows: time", "10× the rows: memory"], TENFOLD, " ms", n, costs);
    Ok(())
}

async fn cost(rig: &Rig, job: impl Future<Output = Result<f64>>) -> Result<Cost> {
    rig.processes.calm().await?;
    rig.processes.forget_peaks()?;
    Ok(Cost { time: job.await?, memory: rig.processes.highest_peak()?.1 })
}

/// Adds `more` answers to the ledger, then times a question.
async fn history(rig: &Rig, more: usize, rounds: usize) -> Result<Cost> {
    let question = || rig.modelled(shop::OPEN);
    many(more, AT_ONCE, question).await?;
    let times = beside(rig, rounds, || rig.new_sql(), question);
    cost(rig, async { times.await.map(|(own, direct)| own / direct) }).await
}

/// Streams the whole result of an answer's query.
async fn export(rig: &Rig, rows: usize) -> Result<Cost> {
    let table = format!("orders_{rows}");
    rig.clickhouse.admin(shop::create(&table, rows), &[]).await?;
    let (commit, files) = (format!("{rows:040x}"), shop::context(std::slice::from_ref(&table)));
    rig.client.publish(&PublishRequest { commit, files, ..Default::default() }).await?;
    let question = format!("{} all of {table}", shop::OPEN);
    rig.model.script(&question, format!("SELECT * FROM shop.{table}"), "Here they are.");
    let id = rig.ask(&question, Verdict::Traced).await?.id;
    let job = async {
        let path = format!("/api/v1/answers/{id}/receipts/r1/export?format=csv");
        let mut response = rig.client.send(rig.client.request(Method::GET, &path)).await?;
        let mut lines = 0;
        while let Some(chunk) = response.chunk().await? {
            lines += chunk.iter().filter(|byte| **byte == b'\n').count();
        }
        ensure!(lines == rows + 1, "an export of {rows} rows had {lines} lines");
        Ok(())
    };
    cost(rig, timed(job)).await
}
