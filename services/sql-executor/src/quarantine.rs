//! Refuses a metric that its owner has put in quarantine, and any metric computed from it.

use anyhow::Result;
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{Code, Error, MetricQuery, Quarantine, SourceCall, SourceRequest};

use crate::Executor;
use crate::grant::Grant;

impl Executor {
    /// Those that may hold for this request.
    pub async fn quarantines_for(&self, request: &SourceRequest) -> Result<Vec<Quarantine>> {
        match request.call {
            Some(SourceCall { kind: Some(Call::Metric(_)), .. }) => self.bus.quarantines().await,
            _ => Ok(Vec::new()),
        }
    }
}

/// An unpublished bundle is exempt, so that an admin or the gate can test the mend.
pub fn refusal(quarantines: &[Quarantine], grant: &Grant, query: &MetricQuery) -> Option<Error> {
    let is_exempt = grant.inspecting || !grant.accepted.request.context_commit.is_empty();
    if is_exempt || quarantines.is_empty() {
        return None;
    }
    let used = metrics_used(grant, query);
    let it = quarantines.iter().find(|it| used.contains(&it.metric))?;
    let message = format!("{} is quarantined by {}: {}", it.metric, it.user, it.reason);
    Some(Error::new(Code::Quarantined, message))
}

/// As `db.table.name`. A query that doesn't compile uses none, and is refused when it is run.
fn metrics_used(grant: &Grant, query: &MetricQuery) -> Vec<String> {
    let Ok(plan) = plumbline_semantic::plan(&grant.setting(), query) else { return Vec::new() };
    let query = plan.compiled.query.unwrap_or_default();
    let home = query.metrics.first().and_then(|name| name.rsplit_once('.'));
    let Some((_, table)) = home.and_then(|(table, _)| grant.context.table(table)) else {
        return Vec::new();
    };
    let names = (query.metrics.iter())
        .chain(query.thresholds.iter().map(|threshold| &threshold.metric))
        .chain(query.order.iter().map(|order| &order.by));
    names
        .flat_map(|name| table.metric_with_parts(name.rsplit('.').next().unwrap_or(name)))
        .map(|metric| format!("{}.{}", table.table, metric.name))
        .collect()
}
