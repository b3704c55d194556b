//! What a specialist's model is told of its tables: their columns, storage and values, under the
//! asker's rights. Whatever can't be had in time is left out, and the prompt says so.

use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use plumbline_context::{Source, Table};
use plumbline_proto::{
    DimensionValues, OverviewCall, Receipt, ReceiptKind, TableFacts, ValueSearch,
};
use plumbline_semantic::FactSource;
use tokio::time::{Instant, timeout_at};

use crate::Executor;
use crate::grant::Grant;
use crate::value_search::{self, Listed};

const PATIENCE: Duration = Duration::from_secs(5);
const MAX_TABLES: usize = 24;
const TABLES_AT_ONCE: usize = 4;
/// For each dimension.
const MAX_VALUES: usize = 30;
/// It gets the warning that any outer join of this caller's would get.
const OUTER_JOIN: &str =
    "SELECT b.k FROM (SELECT 1 AS k) AS a LEFT JOIN (SELECT 2 AS k) AS b ON a.k = b.k";

impl Executor {
    pub async fn overview(&self, grant: &Grant, call: &OverviewCall) -> Receipt {
        let (tables, deadline) = (tables(grant, &call.tables), Instant::now() + PATIENCE);
        let parts: Vec<_> = tables.iter().map(|table| self.part(grant, table, deadline)).collect();
        let (parts, listed, warnings) = tokio::join!(
            stream::iter(parts).buffered(TABLES_AT_ONCE).collect::<Vec<_>>(),
            self.listed(grant, &tables, deadline),
            timeout_at(deadline, self.outer_join_warnings(grant)),
        );
        let mut parts: Vec<Receipt> = parts.into_iter().flatten().collect();
        let mut receipt = value_search::named_in(&listed, &call.question);
        // Whoever reads the answer must have the right to every table whose values the model saw.
        receipt.tables.clear();
        for Listed { table, facts } in listed.iter().filter(|it| !it.facts.values.is_empty()) {
            receipt.tables.push(table.table.clone());
            if let Some(part) = parts.iter_mut().find(|part| part.tables[0] == table.table) {
                let values = facts.values.iter().map(|(name, all)| (name.clone(), first(all)));
                part.facts.get_or_insert_default().values = values.collect();
            }
        }
        Receipt { parts, warnings: warnings.unwrap_or_default(), ..receipt }
    }

    pub async fn search_values(&self, grant: &Grant, search: &ValueSearch) -> Receipt {
        let tables = tables(grant, &search.tables);
        let listed = self.listed(grant, &tables, Instant::now() + PATIENCE).await;
        value_search::search(&listed, search)
    }

    /// A table's columns and storage.
    async fn part(&self, grant: &Grant, table: &Table, deadline: Instant) -> Option<Receipt> {
        let (name, job) = (&table.table, &grant.job);
        let key = format!("{} {name} {:?} {:?}", job.domain, table.hidden_columns, job.hidden);
        let columns = self.descriptions.get(job, &key, self.describe(grant, name));
        let columns = timeout_at(deadline, columns).await.ok()?.ok()?;
        let mut storage = None;
        if table.source == Source::Clickhouse
            && let Ok(Ok(shape)) = timeout_at(deadline, self.reader(grant).shape(name)).await
        {
            storage = shape.storage.clone();
        }
        Some(Receipt {
            kind: ReceiptKind::Schema.into(),
            tables: vec![name.clone()],
            columns: columns.columns,
            rows: columns.rows,
            truncated: columns.truncated,
            facts: Some(TableFacts { storage, ..Default::default() }),
            ..Default::default()
        })
    }

    /// The tables that have dimensions, each with its facts, which are empty if they came too late.
    async fn listed<'a>(
        &self,
        grant: &Grant,
        tables: &[&'a Table],
        deadline: Instant,
    ) -> Vec<Listed<'a>> {
        let tables: Vec<&Table> =
            tables.iter().copied().filter(|table| !table.dimensions.is_empty()).collect();
        let facts: Vec<_> =
            tables.iter().map(|table| self.facts_by(grant, &table.table, deadline)).collect();
        let facts: Vec<Option<Arc<TableFacts>>> =
            stream::iter(facts).buffered(TABLES_AT_ONCE).collect().await;
        let both = tables.into_iter().zip(facts);
        both.map(|(table, facts)| Listed { table, facts: facts.unwrap_or_default() }).collect()
    }

    async fn outer_join_warnings(&self, grant: &Grant) -> Vec<String> {
        let (warehouse, job) = (&self.warehouse, &grant.job.probing());
        let run = async { warehouse.run(job, &warehouse.guard(job, OUTER_JOIN).await?).await };
        let rows = self.descriptions.get(job, OUTER_JOIN, run).await;
        rows.map(|rows| rows.warnings).unwrap_or_default()
    }
}

/// Those of the named tables that the domain may read.
fn tables<'a>(grant: &'a Grant, names: &[String]) -> Vec<&'a Table> {
    let domain = grant.context.domains.get(&grant.job.domain);
    let own = domain.into_iter().flat_map(|domain| grant.context.tables_of(domain));
    let names = &names[..names.len().min(MAX_TABLES)];
    own.filter(|table| names.contains(&table.table)).collect()
}

fn first(all: &DimensionValues) -> DimensionValues {
    let values: Vec<String> = all.values.iter().take(MAX_VALUES).cloned().collect();
    DimensionValues { omitted: (all.values.len() - values.len()) as u32, values }
}
