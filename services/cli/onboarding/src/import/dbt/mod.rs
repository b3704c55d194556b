//! dbt's semantic models and metrics as table files that keep MetricFlow's meaning.

mod manifest;
mod metrics;
mod tables;

use std::path::Path;

use anyhow::{Context as _, Result};

use self::manifest::Manifest;
use super::Definitions;

pub fn read(file: &Path) -> Result<Definitions> {
    let bytes = std::fs::read(file).with_context(|| format!("can't read {}", file.display()))?;
    let manifest = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0);
    let manifest: Manifest = manifest
        .with_context(|| format!("{} is no dbt manifest with semantic models", file.display()))?;
    let mut definitions = Definitions { source: "dbt", ..Definitions::default() };
    tables::add(&manifest, &mut definitions);
    metrics::add(&manifest, &mut definitions);
    for query in manifest.saved_queries.iter() {
        definitions.leave_out(
            &query.name,
            "A saved query is not imported. Run it with `plumbline query`.",
        );
    }
    Ok(definitions)
}
