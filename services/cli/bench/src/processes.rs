//! The memory and CPU time of the stack's processes, from /proc.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};

/// Linux counts CPU time in hundredths of a second.
const MS_PER_TICK: f64 = 10.0;
const CALM_FOR: Duration = Duration::from_millis(500);
const CALM_MS: f64 = 40.0;
/// The longest that background work is waited for, in periods of [`CALM_FOR`].
const MOST_WAITS: usize = 120;
const SERVERS: [&str; 2] = ["nats", "clickhouse"];

/// Each process's id, by name.
pub struct Processes(pub BTreeMap<String, u32>);

impl Processes {
    /// The proportional memory of Plumbline's processes together, in which shared pages count once.
    pub fn proportional(&self) -> Result<f64> {
        self.services().map(|(name, pid)| megabytes(name, *pid, "smaps_rollup", "Pss:")).sum()
    }

    /// The service with the highest peak of resident memory since [`Self::forget_peaks`], in megabytes.
    pub fn highest_peak(&self) -> Result<(&str, f64)> {
        let mut most = ("", 0.0);
        for (name, pid) in self.services() {
            let peak = megabytes(name, *pid, "status", "VmHWM:")?;
            if peak > most.1 {
                most = (name, peak);
            }
        }
        Ok(most)
    }

    pub fn forget_peaks(&self) -> Result<()> {
        self.services()
            .try_for_each(|(_, pid)| Ok(fs::write(format!("/proc/{pid}/clear_refs"), "5")?))
    }

    fn services(&self) -> impl Iterator<Item = (&String, &u32)> {
        self.0.iter().filter(|(name, _)| !SERVERS.contains(&name.as_str()))
    }

    /// The milliseconds of CPU that each has used.
    pub fn cpu_ms(&self) -> Result<BTreeMap<String, f64>> {
        let used = |(name, pid): (&String, &u32)| {
            let stat = read(name, *pid, "stat")?;
            let after_name = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
            let ticks = after_name.skip(11).take(2).map(str::parse::<f64>);
            Ok((name.clone(), ticks.sum::<Result<f64, _>>()? * MS_PER_TICK))
        };
        self.0.iter().map(used).collect()
    }

    /// Waits until the services have no background work left, such as recording usage. NATS counts
    /// with them, since a service that waits on it uses little itself.
    pub async fn calm(&self) -> Result<()> {
        let total = || -> Result<f64> {
            let used = self.cpu_ms()?;
            Ok(self.services().map(|(name, _)| used[name]).sum::<f64>() + used["nats"])
        };
        for _ in 0..MOST_WAITS {
            let before = total()?;
            tokio::time::sleep(CALM_FOR).await;
            if total()? - before <= CALM_MS {
                break;
            }
        }
        Ok(())
    }
}

fn megabytes(name: &str, pid: u32, file: &str, field: &str) -> Result<f64> {
    let text = read(name, pid, file)?;
    let line = text.lines().find_map(|line| line.strip_prefix(field)).unwrap_or_default();
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
}

fn read(name: &str, pid: u32, file: &str) -> Result<String> {
    fs::read_to_string(format!("/proc/{pid}/{file}"))
        .with_context(|| format!("the {name} stopped during the benchmark"))
}
