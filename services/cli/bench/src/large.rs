//! A large table: a question that its rollup can answer, and the explanation of a change that is planted in it.

use anyhow::{Context, Result, ensure};
use plumbline_proto::{DriftReport, Verdict};

use crate::latency::{median, timed};
use crate::report::{Report, Target};
use crate::rig::{Rig, Setup};

const ROUNDS: usize = 7;
const TABLE: &str = "table: shop.sales\ntime: sold_at\nrollups: [shop.sales_daily]\n\
    dimensions: [{name: country}, {name: channel}, {name: device}, {name: plan}]\n\
    metrics: [{name: takings, expr: sum(cents)}, {name: tips, expr: \"sum(intDiv(cents, 10))\"}]\n";
const BY_COUNTRY: &str = "SELECT country, sum(cents) FROM shop.sales GROUP BY country";

pub fn setup(rows: usize) -> Setup {
    let script = include_str!("large.sql").replace("ROWS", &rows.to_string());
    Setup {
        statements: script.split(';').map(str::to_owned).collect(),
        files: [("domains/sales/tables/sales.yaml".to_owned(), TABLE.to_owned())].into(),
        variables: Vec::new(),
    }
}

pub async fn measure(rig: &Rig, report: &mut Report) -> Result<()> {
    rig.clickhouse.admin("SYSTEM STOP MERGES", &[]).await?;
    let scan: DriftReport = rig.client.post("/api/v1/drift", &()).await?;
    ensure!(scan.drifts.is_empty(), "the rollup was not reconciled: {scan:?}");

    let rolled_up = async || {
        let answer = rig.ask("takings by country", Verdict::Governed).await?;
        let compiled = answer.receipts[0].compiled.as_ref().context("it was not compiled")?;
        ensure!(!compiled.rollups.is_empty(), "the rollup was not read: {scan:?}");
        Ok(answer)
    };
    rig.agrees(&rolled_up().await?.receipts[0], BY_COUNTRY).await?;
    let (own, raw) = in_turns(rolled_up, async || rig.rows(BY_COUNTRY).await).await?;
    let (detail, target) =
        (format!("{own:.0} ms, {raw:.0} ms for the raw SQL"), Target::AtLeast(10.0));
    report.add("Speed-up by a rollup", (raw / own, "×"), Some(target), detail);

    // The rollup doesn't have this metric.
    let grouped =
        rig.ask("tips by country in November 2025 vs October 2025", Verdict::Governed).await?;
    let explained = async || {
        let answer = rig.ask("Why did tips drop in November 2025?", Verdict::Governed).await?;
        let found = answer.receipts[0].explanation.clone().unwrap_or_default();
        let segment: Vec<_> = found.segment.iter().map(|it| it.value()).collect();
        ensure!(
            segment == ["DE", "app"] && found.began == "2025-11-10",
            "it said: {}",
            answer.text
        );
        Ok(())
    };
    let (own, one) = in_turns(explained, async || rig.rows(&grouped.receipts[0].sql).await).await?;
    let detail = format!("{own:.0} ms, {one:.0} ms for one grouped query");
    report.add("Explaining a change", (own / one, "×"), Some(Target::AtMost(5.0)), detail);
    Ok(())
}

/// The median milliseconds of each.
async fn in_turns<A, B>(
    first: impl AsyncFn() -> Result<A>,
    second: impl AsyncFn() -> Result<B>,
) -> Result<(f64, f64)> {
    let (mut firsts, mut seconds) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        firsts.push(timed(first()).await?);
        seconds.push(timed(second()).await?);
    }
    Ok((median(firsts), median(seconds)))
}
