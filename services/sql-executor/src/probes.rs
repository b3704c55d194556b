//! Checks a model's query for the critic. The critic names only a receipt, so it can have no SQL of
//! its own run, and each probe passes the guard under the rights that the query itself had.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Key, Kind, Step};
use plumbline_proto::{Code, Error, MetricQuery, Receipt, ReceiptKind, TableFacts};
use plumbline_semantic::FactSource;
use plumbline_sql_checks::{Asked, Warehouse};
use tokio::time::{Instant, timeout_at};

use crate::Executor;
use crate::grant::Grant;
use crate::open::receipt;

/// After this share of the question's time, the critic would have none left to use the outcomes.
const PROBE_UNTIL: f64 = 0.85;
/// The model waits for its result meanwhile.
const MISSING_VALUES_TIME: Duration = Duration::from_secs(5);

impl Executor {
    pub async fn check_sql(&self, grant: &Grant, id: &str) -> Result<Result<Receipt, Error>> {
        let key = |step| Key::new(&grant.job.question_id, Kind::Receipt, &grant.job.domain, step);
        let found: Option<Receipt> = match Step::parse(id) {
            Some(step) => self.bus.get_confirmed(&key(step)).await?,
            None => None,
        };
        let Some(checked) = found.filter(|it| it.kind() == ReceiptKind::Sql) else {
            let message = "The domain ran no such query for this question.";
            return Ok(Err(Error::new(Code::InvalidArgument, message)));
        };
        let (accepted, mut probing) = (&grant.accepted, grant.clone());
        probing.job.host_id = checked.host_id;
        probing.job.is_probe = true;
        probing.job.deadline =
            accepted.instant_at(PROBE_UNTIL).min(Instant::now() + self.probe_time);
        let asked = Asked {
            context: &grant.context,
            question: &accepted.request.message,
            earlier: accepted.history.iter().map(|it| it.question.as_str()).collect(),
            now: &accepted.now,
            timezone: &accepted.request.timezone,
        };
        let probes = Probes { executor: self, grant: &probing };
        let sql_checks = Box::pin(plumbline_sql_checks::check(&asked, &checked, &probes)).await;
        Ok(Ok(Receipt { kind: ReceiptKind::Lookup.into(), sql_checks, ..Default::default() }))
    }

    /// The filter values of a model's query that were not found, each with the real values.
    pub async fn missing_values(&self, grant: &Grant, receipt: &Receipt) -> Vec<String> {
        if receipt.kind() != ReceiptKind::Sql {
            return Vec::new();
        }
        let mut probing = grant.clone();
        probing.job.is_probe = true;
        let time = self.probe_time.min(MISSING_VALUES_TIME);
        probing.job.deadline = grant.job.deadline.min(Instant::now() + time);
        let probes = Probes { executor: self, grant: &probing };
        plumbline_sql_checks::missing_values(&grant.context, receipt, &probes).await
    }
}

struct Probes<'a> {
    executor: &'a Executor,
    grant: &'a Grant,
}

impl Probes<'_> {
    /// Gathering facts has a time limit of its own, which may be longer.
    async fn in_time<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let outcome = timeout_at(self.grant.job.deadline, work).await;
        outcome.unwrap_or_else(|_| Err(Error::new(Code::Timeout, "The time for probes ran out.")))
    }
}

impl Warehouse for Probes<'_> {
    async fn run(&self, sql: String) -> Result<Receipt, Error> {
        let (warehouse, job) = (&self.executor.warehouse, &self.grant.job);
        let guarded = warehouse.guard(job, &sql).await?;
        Ok(receipt(ReceiptKind::Sql, warehouse.run(job, &guarded).await?))
    }

    async fn metric(&self, query: MetricQuery) -> Result<Receipt, Error> {
        self.in_time(Box::pin(self.executor.metric(self.grant, &query))).await
    }

    async fn facts(&self, table: &str) -> Result<Arc<TableFacts>, Error> {
        self.in_time(self.executor.reader(self.grant).facts(table)).await
    }
}
