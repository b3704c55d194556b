//! What models cost.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

/// US dollars for a million prompt tokens and for a million completion tokens, by model.
#[derive(Debug)]
pub struct Prices(BTreeMap<String, (f64, f64)>);

/// One model's tokens.
pub struct Spent {
    pub model: String,
    pub prompt_tokens: u32,
    pub completion_tokens: u32,
}

impl FromStr for Prices {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let dollars =
            |text: &str| text.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
        let price = |entry: &str| {
            let (model, prices) = entry.rsplit_once('=')?;
            let (prompt, completion) = prices.split_once('/')?;
            Some((model.trim().to_owned(), (dollars(prompt)?, dollars(completion)?)))
        };
        let entries = text.split(',').filter(|entry| !entry.trim().is_empty());
        let prices = entries.map(|entry| {
            price(entry).with_context(|| {
                format!("{entry:?} is not MODEL=PROMPT/COMPLETION, such as small=0.15/0.6")
            })
        });
        prices.collect::<Result<_>>().map(Self)
    }
}

impl Prices {
    /// Each role counts its own tokens, and Prometheus multiplies them by these.
    pub fn export(&self) {
        for (model, (prompt, completion)) in &self.0 {
            plumbline_runtime::telemetry::metrics::price(model, prompt / 1e6, completion / 1e6);
        }
    }

    /// Returns `None` if any model that was used has no price, because a partial cost would be mistaken for the
    /// total.
    pub fn cost(&self, spent: &[Spent]) -> Option<f64> {
        let mut used = spent.iter().filter(|it| it.prompt_tokens > 0 || it.completion_tokens > 0);
        used.try_fold(0.0, |sum, it| {
            let (prompt, completion) = self.0.get(&it.model)?;
            Some(
                sum + (f64::from(it.prompt_tokens) * prompt
                    + f64::from(it.completion_tokens) * completion)
                    / 1e6,
            )
        })
    }
}
