//! ClickHouse as the metric compiler sees it: under one caller's rights, and behind the guard.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use plumbline_proto::{Code, Column, Error, Receipt, ReceiptKind, TableFacts};
use plumbline_semantic::rollup::Rollup;
use plumbline_semantic::{Database, FactSource};
use plumbline_warehouse::{Guarded, Job};

use crate::Executor;
use crate::grant::Grant;
use crate::open::receipt;

pub struct Reader<'a> {
    pub executor: &'a Executor,
    pub grant: &'a Grant,
    pub job: Job,
    /// Its results are facts, which the limits on a receipt's size don't apply to.
    pub is_survey: bool,
}

impl Executor {
    pub fn reader<'a>(&'a self, grant: &'a Grant) -> Reader<'a> {
        Reader { executor: self, grant, job: grant.job.clone(), is_survey: false }
    }

    pub fn surveyor<'a>(&'a self, grant: &'a Grant) -> Reader<'a> {
        Reader { is_survey: true, ..self.reader(grant) }
    }
}

impl Reader<'_> {
    /// The guard's verdict depends on what may be read, so that is part of a cache's key.
    pub fn key(&self, sql: &str) -> String {
        let mut tables = DefaultHasher::new();
        (&self.job.tables, &self.job.hidden).hash(&mut tables);
        format!("{} {sql}", tables.finish())
    }

    async fn run(&self, sql: &str) -> Result<Receipt, Error> {
        let Executor { warehouse, verdicts, .. } = self.executor;
        let (job, key) = (&self.job, self.key(&plumbline_warehouse::without_dates(sql)));
        let guarded = verdicts.get(job, &key, warehouse.guard(job, sql)).await?;
        let guarded = match guarded.with_other_dates(sql) {
            Some(guarded) => guarded,
            None => warehouse.guard(job, sql).await?,
        };
        let guarded = guarded.without_pitfalls();
        let rows = match self.is_survey {
            true => warehouse.survey(job, &guarded).await,
            false => warehouse.run_shared(job, &guarded).await,
        };
        Ok(receipt(ReceiptKind::Sql, rows.map_err(plumbline_semantic::as_refusal)?))
    }
}

impl Database for Reader<'_> {
    async fn select(&self, sql: String) -> Result<Receipt, Error> {
        let rollups = self.rollups_in(&sql).await;
        let reader = Reader { job: self.job_with(&rollups), ..*self };
        let (found, unchanged) = tokio::join!(reader.run(&sql), self.unchanged(&rollups));
        let (found, fresh) = (found?, self.job_with(&unchanged).tables);
        let is_stale = |table: &String| reader.job.tables.contains(table) && !fresh.contains(table);
        match found.tables.iter().find(|table| is_stale(table)) {
            // The planner then asks the table itself.
            Some(table) => {
                Err(Error::new(Code::TableNotAllowed, format!("{table} may be out of date.")))
            }
            None => Ok(found),
        }
    }

    async fn inspect(
        &self,
        sql: &'static str,
        values: &[(&'static str, &str)],
    ) -> Result<Receipt, Error> {
        let statement = Guarded::about_catalogue(sql).with_params(values.iter().copied());
        Ok(receipt(
            ReceiptKind::Schema,
            self.executor.warehouse.survey(&self.job, &statement).await?,
        ))
    }
}

impl FactSource for Reader<'_> {
    async fn describe(&self, sql: &str) -> Result<Vec<Column>, Error> {
        let described = async {
            let job = self.job_with(&self.rollups_in(sql).await);
            self.executor.warehouse.result_columns(&job, sql).await
        };
        self.executor.types.get(&self.job, &self.key(sql), described).await
    }

    async fn shape(&self, table: &str) -> Result<Arc<TableFacts>, Error> {
        self.grant.check_table(table)?;
        // The storage is found from all columns, so a hidden delete marker is never overlooked:
        // a query that needs it is refused.
        let shape = async {
            let mut shape = plumbline_semantic::shape(self, table).await?;
            let hidden = self.executor.warehouse.hidden_in(&self.job, table).await?;
            shape.columns.retain(|column| !hidden.covers(&column.name));
            for column in shape.columns.iter_mut().filter(|column| hidden.covers(&column.day_of)) {
                column.day_of.clear();
            }
            Ok(Arc::new(shape))
        };
        let key = format!("{table} {:?}", self.job.hidden.get(table));
        self.executor.shapes.get(&self.job, &key, shape).await
    }

    async fn rollups(&self, table: &str) -> Vec<Rollup> {
        self.reconciled_rollups(table).await.into_iter().map(|(rollup, _)| rollup).collect()
    }

    async fn facts(&self, table: &str) -> Result<Arc<TableFacts>, Error> {
        Box::pin(self.executor.facts(self.grant, table, None)).await
    }
}
