//! The measures, their targets, and their table.

use std::collections::BTreeMap;
use std::fmt;

use comfy_table::{Table, presets};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Only a whole run of a release build is held to the targets.
    judged: bool,
    cores: usize,
    measures: Vec<Measure>,
    /// What each process spends on one question under load.
    pub(crate) cpu_ms: BTreeMap<String, f64>,
}

#[derive(Serialize)]
struct Measure {
    name: &'static str,
    value: f64,
    unit: &'static str,
    target: Option<Target>,
    detail: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Target {
    AtMost(f64),
    AtLeast(f64),
}

impl Measure {
    fn is_missed(&self) -> bool {
        match self.target {
            Some(Target::AtMost(most)) => self.value > most,
            Some(Target::AtLeast(least)) => self.value < least,
            None => false,
        }
    }
}

impl Report {
    pub(crate) fn new(quick: bool) -> Self {
        Self {
            judged: !quick && !cfg!(debug_assertions),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            measures: Vec::new(),
            cpu_ms: BTreeMap::new(),
        }
    }

    pub(crate) fn add(
        &mut self,
        name: &'static str,
        (value, unit): (f64, &'static str),
        target: Option<Target>,
        detail: String,
    ) {
        self.measures.push(Measure { name, value, unit, target, detail });
    }

    pub fn missed_a_target(&self) -> bool {
        self.judged && self.measures.iter().any(Measure::is_missed)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::new();
        table.load_style(presets::UTF8_FULL_CONDENSED);
        table.set_header(["Measure", "Result", "Target", "From"]);
        for measure in &self.measures {
            let Measure { name, value, unit, detail, .. } = measure;
            let target = match measure.target {
                Some(Target::AtMost(most)) => format!("at most {most}{unit}"),
                Some(Target::AtLeast(least)) => format!("at least {least}{unit}"),
                None => String::new(),
            };
            let mark = if self.judged && measure.is_missed() { " MISSED" } else { "" };
            table.add_row([*name, &format!("{value:.1}{unit}{mark}"), &target, detail]);
        }
        write!(f, "{table}\nOn {} cores.", self.cores)?;
        if !self.cpu_ms.is_empty() {
            let spent = self.cpu_ms.iter().filter(|(_, ms)| **ms >= 0.05);
            let spent: Vec<String> = spent.map(|(name, ms)| format!("{name} {ms:.1}")).collect();
            write!(f, "\nCPU for one question under load, in ms: {}.", spent.join(", "))?;
        }
        if !self.judged {
            write!(f, "\nThe targets hold only for a release build, without --quick.")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_missed_only_beyond_its_bound_and_only_in_a_judged_run() {
        for (judged, value, target, missed) in [
            (true, 2.5, Target::AtMost(2.5), false),
            (true, 2.6, Target::AtMost(2.5), true),
            (true, 24.0, Target::AtLeast(25.0), true),
            (true, 26.0, Target::AtLeast(25.0), false),
            (false, 9.0, Target::AtMost(2.5), false),
        ] {
            let mut report = Report { judged, ..Report::new(false) };
            report.add("A measure", (value, "×"), Some(target), String::new());
            assert_eq!(report.missed_a_target(), missed, "{value}");
            assert_eq!(report.to_string().contains("MISSED"), missed, "{value}");
        }
    }
}
