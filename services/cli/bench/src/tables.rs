//! A context of many tables and domains: the memory that serving it takes, and the time to plan in it.

use anyhow::{Result, ensure};
use plumbline_context::Context;
use plumbline_proto::{AskRequest, MetricQuery, Verdict};
use plumbline_semantic::Setting;

use crate::latency::{median, timed};
use crate::planning::Remembered;
use crate::report::{Report, Target};
use crate::rig::{Rig, Setup};
use crate::shop;

/// For 1,000 tables, that is 30 domains.
const TABLES_A_DOMAIN: usize = 34;
const ROWS: usize = 80;

/// Each table's domain and name. A name has no digit, so that it is one word of a question.
fn tables(count: usize) -> impl Iterator<Item = (String, String)> {
    let word =
        |n: usize| String::from_iter(n.to_string().bytes().map(|it| char::from(it - b'0' + b'a')));
    (0..count)
        .map(move |n| (format!("area{}", word(n / TABLES_A_DOMAIN)), format!("lot{}k", word(n))))
}

pub fn setup(count: usize) -> Setup {
    let mut setup = Setup::default();
    for (domain, name) in tables(count) {
        setup.statements.push(shop::create(&name, ROWS));
        let files =
            [shop::domain_file(&domain, "Some lots."), shop::table_file(&domain, &name, &name)];
        setup.files.extend(files);
    }
    setup
}

pub async fn measure(rig: &Rig, count: usize, report: &mut Report) -> Result<()> {
    let by_country =
        |name: &str| format!("SELECT country, count() FROM shop.{name} GROUP BY country");
    for (n, (domain, name)) in tables(count).enumerate() {
        let answer = rig.ask(&format!("{name} count by country"), Verdict::Governed).await?;
        rig.agrees(&answer.receipts[0], &by_country(&name)).await?;
        // A specialist indexes its domain for its first question that needs a model.
        if n % TABLES_A_DOMAIN == 0 {
            let message = format!("{} {domain}", shop::OPEN);
            rig.model.script(&message, by_country(&name), "Here they are.");
            let answer =
                rig.client.ask(&AskRequest { message, domain, ..Default::default() }).await?;
            ensure!(answer.verdict() == Verdict::Traced, "a specialist answered: {}", answer.text);
            rig.agrees(&answer.receipts[0], &by_country(&name)).await?;
        }
    }
    let processes = rig.processes_now()?;
    let detail = format!("{count} tables; PSS of {} processes", processes.0.len() - 2);
    let memory = (processes.proportional()?, " MB");
    report.add("Memory for many tables", memory, Some(Target::AtMost(400.0)), detail);

    let context =
        Context::load(shop::context(&[]).into_iter().chain(setup(count).files).collect())?;
    let (source, mut times) = (Remembered::new(rig, &context), Vec::new());
    for (domain, name) in tables(count).step_by(10) {
        let setting = Setting { context: &context, domain: &domain, timezone: "" };
        let query: MetricQuery = serde_json::from_value(serde_json::json!({
            "metrics": [format!("{name}_count")], "groupBy": ["country"],
            "period": {"start": "2024-12-01", "end": "2025-02-01"},
        }))?;
        let now = jiff::Timestamp::now();
        let plan = async || Ok(plumbline_semantic::compile(&setting, &query, now, &source).await?);
        let first: Result<_> = plan().await;
        ensure!(
            rig.rows(&first?.sql).await? == rig.rows(&by_country(&name)).await?,
            "a plan was wrong"
        );
        times.push(timed(plan()).await?);
    }
    let detail = format!("the median of {}, with the facts known", times.len());
    report.add("Planning a query there", (median(times), " ms"), Some(Target::AtMost(1.0)), detail);
    Ok(())
}
