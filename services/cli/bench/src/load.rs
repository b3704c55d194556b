//! Many questions at once.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};

use crate::latency::timed;
use crate::report::{Report, Target};
use crate::rig::Rig;
use crate::shop;

pub const AT_ONCE: usize = 64;
const SLOW_MODEL_MS: u64 = 2000;

pub async fn throughput(rig: &Rig, count: usize, report: &mut Report) -> Result<()> {
    let direct = async || rig.direct(&rig.new_sql()).await;
    let question = || rig.modelled(shop::OPEN);
    many(AT_ONCE, AT_ONCE, question).await?;
    rig.processes.calm().await?;

    let mut direct_ms = many(count / 2, AT_ONCE, &direct).await?;
    let before = rig.processes.cpu_ms()?;
    let own_ms = many(count, AT_ONCE, question).await?;
    rig.processes.calm().await?;
    for (name, used) in rig.processes.cpu_ms()? {
        report.cpu_ms.insert(name.clone(), (used - before[&name]) / count as f64);
    }
    direct_ms += many(count / 2, AT_ONCE, &direct).await?;

    let [own, direct] = [own_ms, direct_ms].map(|ms| count as f64 * 1000.0 / ms);
    let detail = format!("{own:.0} a second, {direct:.0} direct");
    let (share, target) = (100.0 * own / direct, Some(Target::AtLeast(45.0)));
    report.add("A model's questions, 64 at once", (share, "%"), target, detail);

    let own = count as f64 * 1000.0 / many(count, AT_ONCE, || rig.governed_anew()).await?;
    let detail = format!("{own:.0} a second, {direct:.0} direct");
    report.add("Governed questions, 64 at once", (100.0 * own / direct, "%"), target, detail);
    Ok(())
}

pub async fn crowd(rig: &Rig, count: usize, report: &mut Report) -> Result<()> {
    rig.model.delay_ms.store(SLOW_MODEL_MS, Relaxed);
    let seconds = many(count, count, || rig.modelled(shop::OPEN)).await? / 1000.0;
    let ((name, peak), calls) = (rig.processes.highest_peak()?, &rig.model.most_waiting);
    let detail = format!(
        "{name}; {count} right in {seconds:.0} s, up to {} calls waiting",
        calls.load(Relaxed)
    );
    report.add("A crowd on a 2 s model", (peak, " MB"), Some(Target::AtMost(200.0)), detail);
    Ok(())
}

/// The milliseconds that `count` requests take.
pub async fn many<T, F: Future<Output = Result<T>>>(
    count: usize,
    at_once: usize,
    request: impl Fn() -> F,
) -> Result<f64> {
    let requests = stream::iter(0..count).map(|_| request()).buffer_unordered(at_once);
    timed(requests.try_for_each(async |_| Ok(()))).await
}
