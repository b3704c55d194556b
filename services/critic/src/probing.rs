//! Has the sql-executor check the queries that a model wrote, and weighs the outcomes.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context as _, Result};
use futures::future::try_join_all;
use plumbline_bus::{Key, Kind, Step};
use plumbline_catalog::Catalog;
use plumbline_proto::{
    Receipt, ReceiptKind, SourceCall, SourceRequest, SqlCheck, SqlCheckKind, SqlCheckOutcome,
    source_call,
};
use plumbline_sql_checks::{names_metric, unchecked};
use tokio::time::{Instant, timeout_at};

use crate::Critic;
use crate::record::Record;

/// For one draft.
const MAX_QUERIES: usize = 6;
const MAX_QUERIES_OF_REPORT: usize = 16;
/// After this share of the question's time, the answer goes without the checks.
const WAIT_UNTIL: f64 = 0.9;
/// Time enough to read outcomes that were written before a redelivery.
const MIN_WAIT: Duration = Duration::from_secs(1);

/// By the id of the receipt whose query was checked.
pub type Checks = BTreeMap<String, Vec<SqlCheck>>;

impl Critic {
    /// Adds an entry to `checks` for each of these receipts.
    pub async fn probe(
        &self,
        record: &Record,
        receipts: &[&Receipt],
        checks: &mut Checks,
    ) -> Result<()> {
        let limit =
            if record.accepted.is_investigation { MAX_QUERIES_OF_REPORT } else { MAX_QUERIES };
        let (within, beyond) =
            receipts.split_at(receipts.len().min(limit.saturating_sub(checks.len())));
        let mut asked = Vec::new();
        for receipt in within {
            asked.push(self.checks_of(record, receipt));
        }
        let ids = receipts.iter().map(|receipt| receipt.id.clone());
        let mut outcomes = try_join_all(asked).await?;
        let too_many = format!("the answer rests on more than {limit} queries");
        outcomes.extend(vec![all_unchecked(&too_many); beyond.len()]);
        checks.extend(ids.zip(outcomes));
        Ok(())
    }

    /// The request is named after the receipt, so a revision or a redelivery finds it answered.
    async fn checks_of(&self, record: &Record, receipt: &Receipt) -> Result<Vec<SqlCheck>> {
        if receipt.kind() == ReceiptKind::Postgres {
            return Ok(all_unchecked("only queries on ClickHouse are probed"));
        }
        let step = Step::parse(&receipt.id).context("a receipt's id is no step")?;
        let [asking, answering] = [Kind::Request, Kind::Receipt]
            .map(|kind| Key::new(&record.id, kind, Key::CRITIC, step.clone()));
        let kind = Some(source_call::Kind::CheckSql(receipt.id.clone()));
        let request = SourceRequest {
            call: Some(SourceCall { host_id: Some(receipt.host_id), kind }),
            domain: receipt.domain.clone(),
            ..Default::default()
        };
        let until = record.accepted.instant_at(WAIT_UNTIL).max(Instant::now() + MIN_WAIT);
        let Ok(reply) =
            timeout_at(until, self.bus.call::<Receipt>(&asking, &request, &answering)).await
        else {
            return Ok(all_unchecked("the question's time ran out"));
        };
        let reply = reply?;
        Ok(match reply.error {
            Some(error) => all_unchecked(&format!("the probes failed with {}", error.code)),
            None => reply.sql_checks,
        })
    }
}

fn all_unchecked(why: &str) -> Vec<SqlCheck> {
    vec![unchecked(SqlCheckKind::Unspecified, why)]
}

/// Settles the outcomes that depend on the answer's text or on its other queries.
pub fn weigh(mut checks: Checks, context: &Catalog, receipts: &[Receipt], text: &str) -> Checks {
    let compiled = || receipts.iter().filter_map(|receipt| receipt.compiled.as_ref());
    let is_period = |check: &SqlCheck, outcome| {
        check.kind() == SqlCheckKind::Period && check.outcome() == outcome
    };
    let has_period =
        checks.values().flatten().any(|check| is_period(check, SqlCheckOutcome::Passed))
            || compiled().flat_map(|it| &it.query).any(|query| query.period.is_some());
    let is_named = |id: &str| {
        let metric =
            id.rsplit_once('.').and_then(|(table, name)| context.table(table)?.1.metric(name));
        metric.is_some_and(|metric| names_metric(text, metric))
    };
    for own in checks.values_mut() {
        own.retain(|check| {
            check.outcome() != SqlCheckOutcome::WrongIfNamed || is_named(&check.metric)
        });
        for check in own {
            // Beside the period or the metric itself, another one is there for comparison.
            if check.outcome() == SqlCheckOutcome::WrongIfNamed {
                let is_beside = compiled().any(|it| it.metrics.contains(&check.metric));
                check.set_outcome(if is_beside {
                    SqlCheckOutcome::Noted
                } else {
                    SqlCheckOutcome::Wrong
                });
            } else if has_period && is_period(check, SqlCheckOutcome::Wrong) {
                check.set_outcome(SqlCheckOutcome::Noted);
            }
        }
    }
    checks
}
