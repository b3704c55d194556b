//! Compiles and runs metric requests, and finds what span of time their tables cover.

use std::time::Duration;

use futures::future::join_all;
use plumbline_proto::{
    Code, Coverage, Error, Explain, MetricQuery, Receipt, ReceiptKind, ValueLookup, cell,
};
use plumbline_semantic::{Database, FactSource, Plan};
use plumbline_warehouse::{Job, is_outage};
use tokio::time::{Instant, timeout};

use crate::Executor;
use crate::fact_source::Reader;
use crate::grant::Grant;

/// An answer goes without its tables' freshness rather than wait longer for it.
const COVERAGE_PATIENCE: Duration = Duration::from_secs(3);

impl Executor {
    pub async fn metric(&self, grant: &Grant, query: &MetricQuery) -> Result<Receipt, Error> {
        let fill = query.fill || grant.accepted.request.fill;
        let query = grant.context.dated(&grant.accepted.now, MetricQuery { fill, ..query.clone() });
        let query = query.map_err(|why| Error::new(Code::InvalidMetricQuery, why))?;
        let plan = self.compile(grant, &query).await?;
        crate::quarantine::check(grant, &plan.compiled.metrics)?;
        if grant.inspecting {
            return Ok(Receipt {
                kind: ReceiptKind::Sql.into(),
                sql: plan.sql,
                tables: plan.tables,
                compiled: Some(plan.compiled),
                ..Default::default()
            });
        }
        if query.explain() != Explain::Unspecified {
            return Box::pin(self.explain(grant, &query, &plan.tables)).await;
        }
        let reader = self.reader(grant);
        let (receipt, coverage) =
            tokio::join!(plan.run(&reader), self.coverage(grant, &plan.tables));
        let mut receipt = Receipt { coverage, ..receipt? };
        receipt.tables.sort_by_key(|table| plan.tables.first() != Some(table));
        Ok(receipt)
    }

    async fn explain(
        &self,
        grant: &Grant,
        query: &MetricQuery,
        tables: &[String],
    ) -> Result<Receipt, Error> {
        let coverage = self.coverage(grant, tables).await;
        let own = coverage.iter().find(|it| Some(&it.table) == tables.first());
        let (now, newest) =
            (grant.accepted.now.timestamp(), own.and_then(|it| it.last.parse().ok()));
        let (reader, setting) = (self.surveyor(grant), grant.setting());
        let receipt = plumbline_semantic::explain(&setting, query, now, newest, &reader);
        Ok(Receipt { coverage, ..receipt.await? })
    }

    pub async fn compile<'a>(
        &self,
        grant: &'a Grant,
        query: &MetricQuery,
    ) -> Result<Plan<'a>, Error> {
        let now = grant.accepted.now.timestamp();
        plumbline_semantic::compile(&grant.setting(), query, now, &self.reader(grant)).await
    }

    pub async fn lookup(&self, grant: &Grant, lookup: &ValueLookup) -> Result<Receipt, Error> {
        let facts = self.reader(grant).facts(&lookup.table).await?;
        Ok(plumbline_semantic::look_up(&facts, lookup))
    }

    pub async fn coverage(&self, grant: &Grant, tables: &[String]) -> Vec<Coverage> {
        let spans = tables.iter().map(|table| timeout(COVERAGE_PATIENCE, self.span(grant, table)));
        join_all(spans).await.into_iter().filter_map(|span| span.ok()?.ok()?).collect()
    }

    async fn span(&self, grant: &Grant, table: &str) -> Result<Option<Coverage>, Error> {
        let patience = Instant::now() + COVERAGE_PATIENCE * 9 / 10;
        let job = Job { deadline: grant.job.deadline.min(patience), ..grant.job.probing() };
        let reader = Reader { job, ..self.reader(grant) };
        let Some(sql) = plumbline_semantic::coverage_sql(&grant.setting(), table, &reader).await?
        else {
            return Ok(None);
        };
        let load = async {
            let mut found = match reader.select(sql.clone()).await {
                Err(error) if is_outage(&error) => return Err(error),
                // A table too large to span in time is remembered as such, and not tried at every question.
                found => found.unwrap_or_default(),
            };
            Ok(found.rows.pop().map(|row| {
                let end = |index| cell(&row, index).unwrap_or_default().to_owned();
                Coverage { table: table.to_owned(), first: end(0), last: end(1) }
            }))
        };
        self.spans.get(&grant.job, &sql, load).await
    }
}
