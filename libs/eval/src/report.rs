//! A run's results and totals, as they are saved, and what changed between two runs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use plumbline_context::Expectation;
use plumbline_proto::{Usage, Verdict};
use serde::{Deserialize, Serialize};

use crate::judge::Outcome;

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub started_at: String,
    /// The model that the run asked for, if it named one.
    pub model: Option<String>,
    /// The `written_by` of each bank.
    pub written_by: BTreeSet<String>,
    pub total: Tally,
    pub domains: BTreeMap<String, Tally>,
    pub questions: Vec<Scored>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

/// One question's result.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scored {
    pub domain: String,
    pub id: String,
    pub question: String,
    pub expect: Expectation,
    pub outcome: Outcome,
    pub reason: String,
    pub verdict: Verdict,
    pub answer_id: String,
    pub answered_by: String,
    pub context_commit: String,
    pub sql: Vec<String>,
    /// Whether the compiler wrote every query that the answer rests on.
    #[serde(default)]
    pub compiled: bool,
    pub usage: Usage,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tally {
    pub questions: usize,
    pub right: usize,
    pub wrong: usize,
    pub declined: usize,
    pub failed: usize,
    /// The questions that got a governed, traced or unverified answer.
    pub answered: usize,
    /// Of those, the ones that rest only on compiled queries.
    pub compiled: usize,
    pub governed: usize,
    pub tokens: u64,
    /// The part of `tokens` that providers read from their prompt caches.
    pub cached_tokens: u64,
    pub rounds: u64,
    pub p50_ms: u32,
    pub p95_ms: u32,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Comparison {
    pub before: Tally,
    pub changes: Vec<Change>,
}

/// A question whose outcome differs between two runs. The outcome is `None` for a run that didn't ask it.
#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub struct Change {
    pub domain: String,
    pub id: String,
    pub before: Option<Outcome>,
    pub after: Option<Outcome>,
}

impl Report {
    pub fn new(
        started_at: String,
        model: Option<String>,
        written_by: BTreeSet<String>,
        questions: Vec<Scored>,
    ) -> Self {
        let names: BTreeSet<_> = questions.iter().map(|scored| &scored.domain).collect();
        let of =
            |name: &String| Tally::of(questions.iter().filter(|scored| scored.domain == *name));
        let domains = names.into_iter().map(|name| (name.clone(), of(name))).collect();
        Self {
            started_at,
            model,
            written_by,
            total: Tally::of(&questions),
            domains,
            questions,
            comparison: None,
        }
    }

    pub fn read(file: &Path) -> Result<Self> {
        let read = || {
            anyhow::Ok(serde_json::from_str(
                fs::read_to_string(file)?.trim_start_matches('\u{feff}'),
            )?)
        };
        read().with_context(|| format!("{} isn't a report. Save one with --output", file.display()))
    }

    pub fn compare_with(&mut self, before: &Self) {
        let (old, new) = (before.outcomes(), self.outcomes());
        let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let changes = keys.into_iter().map(|key| Change {
            domain: key.0.to_owned(),
            id: key.1.to_owned(),
            before: old.get(key).copied(),
            after: new.get(key).copied(),
        });
        let changes = changes.filter(|change| change.before != change.after).collect();
        self.comparison = Some(Comparison { before: before.total.clone(), changes });
    }

    fn outcomes(&self) -> BTreeMap<(&str, &str), Outcome> {
        self.questions
            .iter()
            .map(|scored| ((&*scored.domain, &*scored.id), scored.outcome))
            .collect()
    }
}

impl Tally {
    fn of<'a>(scores: impl IntoIterator<Item = &'a Scored>) -> Self {
        let (mut tally, mut latencies) = (Self::default(), Vec::new());
        for Scored { outcome, verdict, compiled, usage, answer_id, .. } in scores {
            tally.questions += 1;
            *match outcome {
                Outcome::Right => &mut tally.right,
                Outcome::Wrong => &mut tally.wrong,
                Outcome::Declined => &mut tally.declined,
                Outcome::Failed => &mut tally.failed,
            } += 1;
            tally.tokens += u64::from(usage.prompt_tokens) + u64::from(usage.completion_tokens);
            if matches!(verdict, Verdict::Governed | Verdict::Traced | Verdict::Unverified) {
                tally.answered += 1;
                tally.compiled += usize::from(*compiled);
                tally.governed += usize::from(*verdict == Verdict::Governed);
            }
            tally.cached_tokens += u64::from(usage.cached_tokens);
            tally.rounds += u64::from(usage.rounds);
            if !answer_id.is_empty() {
                latencies.push(usage.latency_ms);
            }
        }
        latencies.sort_unstable();
        let percentile = |percent: usize| {
            let rank = (latencies.len() * percent).div_ceil(100);
            latencies.get(rank.saturating_sub(1)).copied().unwrap_or(0)
        };
        Self { p50_ms: percentile(50), p95_ms: percentile(95), ..tally }
    }
}
