//! Compiles and runs metric requests, and finds what span of time their tables cover.

use std::time::Duration;

use futures::future::{join_all, try_join_all};
use plumbline_metrics::{Plan, Types};
use plumbline_proto::{Coverage, Error, MetricQuery, Receipt, ReceiptKind, ValueLookup, cell};
use plumbline_warehouse::{Guarded, Job, is_outage};
use tokio::time::Instant;

use crate::Executor;
use crate::grant::Grant;
use crate::open::receipt;

/// An answer goes without its tables' freshness rather than wait longer for it.
const COVERAGE_PATIENCE: Duration = Duration::from_secs(3);
/// A search for values comes before the model, and must leave it its time.
const LOOKUP_PATIENCE: Duration = Duration::from_secs(10);

impl Executor {
    pub async fn metric(&self, grant: &Grant, query: &MetricQuery) -> Result<Receipt, Error> {
        let (plan, types) = self.compile(grant, query).await?;
        let statement = |sql| Guarded::compiled(sql, plan.tables.clone());
        let mut compiled = plan.compiled.clone();
        if grant.inspecting {
            let (kind, sql) = (ReceiptKind::Sql.into(), plan.sql(&types));
            return Ok(Receipt {
                kind,
                sql,
                tables: plan.tables,
                compiled: Some(compiled),
                ..Default::default()
            });
        }
        let receipt = self.run_with_coverage(grant, &statement(plan.sql(&types))).await?;
        if plan.may_be_empty(&receipt.rows) {
            let count = self.warehouse.run(&grant.job, &statement(plan.count_sql(&types))).await?;
            compiled.no_data = count.rows.first().is_none_or(|row| cell(row, 0) == Some("0"));
        }
        Ok(Receipt { compiled: Some(compiled), ..receipt })
    }

    pub async fn compile(
        &self,
        grant: &Grant,
        query: &MetricQuery,
    ) -> Result<(Plan, Types), Error> {
        let plan = plumbline_metrics::plan(&grant.setting(), query)?;
        grant.check_tables(&plan.tables)?;
        let job = &grant.job;
        let probes = plan
            .type_probes
            .iter()
            .map(|sql| self.types.get(job, sql, self.warehouse.result_columns(job, sql)));
        let types = try_join_all(probes).await?;
        plan.refusal(&types).map_or(Ok((plan, types)), Err)
    }

    pub async fn lookup(&self, grant: &Grant, lookup: &ValueLookup) -> Result<Receipt, Error> {
        let (sql, tables) =
            (plumbline_metrics::lookup_sql(&grant.setting(), lookup)?, vec![lookup.table.clone()]);
        grant.check_tables(&tables)?;
        Ok(receipt(
            ReceiptKind::Lookup,
            self.warehouse
                .run(&within(&grant.job, LOOKUP_PATIENCE), &Guarded::compiled(sql, tables))
                .await?,
        ))
    }

    pub async fn run_with_coverage(
        &self,
        grant: &Grant,
        statement: &Guarded,
    ) -> Result<Receipt, Error> {
        let spans = join_all(statement.tables().iter().map(|table| self.coverage(grant, table)));
        let (rows, spans) = tokio::join!(self.warehouse.run(&grant.job, statement), spans);
        Ok(Receipt {
            coverage: spans.into_iter().flatten().collect(),
            ..receipt(ReceiptKind::Sql, rows?)
        })
    }

    async fn coverage(&self, grant: &Grant, table: &str) -> Option<Coverage> {
        let sql = plumbline_metrics::coverage_sql(&grant.setting(), table)?;
        let job = within(&grant.job, COVERAGE_PATIENCE);
        let load = async {
            let rows = self
                .warehouse
                .run(&job, &Guarded::compiled(sql.clone(), vec![table.to_owned()]))
                .await;
            if let Some(outage) = rows.as_ref().err().filter(|error| is_outage(error)) {
                return Err(outage.clone());
            }
            // A table too large to span in time is remembered as such, and not tried at every question.
            let Some(row) = rows.ok().and_then(|mut result| result.rows.pop()) else {
                return Ok(None);
            };
            let end = |index| cell(&row, index).unwrap_or_default().to_owned();
            Ok(Some(Coverage { table: table.to_owned(), first: end(0), last: end(1) }))
        };
        self.spans.get(&job, &sql, load).await.ok().flatten()
    }
}

fn within(job: &Job, time: Duration) -> Job {
    Job { deadline: job.deadline.min(Instant::now() + time), ..job.clone() }
}
