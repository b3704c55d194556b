//! Opens the source that a call names, and makes its receipt.

use std::time::Duration;

use anyhow::Result;
use futures::future::join_all;
use plumbline_bus::{Entry, Identity, Key, Kind, evidence_of};
use plumbline_context::Source;
use plumbline_evidence::Evidence;
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::survey_call::Kind as Survey;
use plumbline_proto::{Code, Error, Receipt, ReceiptKind, SourceCall, SqlCall, TableFacts};
use plumbline_semantic::FactSource;
use plumbline_sources::Opened;
use plumbline_toolbox::tools::OPS;
use plumbline_warehouse::Rows;

use crate::Executor;
use crate::grant::Grant;

impl Executor {
    /// The inner error is the source's; the outer one is the bus's, and the call is tried again.
    pub async fn open(
        &self,
        grant: &Grant,
        entry: &Entry,
        call: SourceCall,
    ) -> Result<Result<Receipt, Error>> {
        let Some(kind) = &call.kind else {
            return Ok(Err(Error::new(
                Code::InvalidArgument,
                "This sql-executor doesn't know the call.",
            )));
        };
        let is_statement = matches!(kind, Call::Sql(_) | Call::Metric(_));
        let mut receipt = match kind {
            Call::Calculate(expression) => {
                let (question, attempt) = (&entry.key.question, entry.key.step.caller());
                let entries = self
                    .bus
                    .history(question, Some(Kind::Receipt), grant.since, entry.sequence)
                    .await?;
                let evidence: Vec<Evidence> =
                    evidence_of(&attempt, &entries)?.into_iter().map(Evidence::new).collect();
                plumbline_evidence::calculate(expression, &evidence)
            }
            Call::Watch(watch) if entry.key.party == Identity::DriftDetector.party() => {
                return Ok(Box::pin(self.watch(grant, watch)).await);
            }
            Call::CheckSql(id) if entry.key.party == Key::CRITIC => {
                return Box::pin(self.check_sql(grant, id)).await;
            }
            // Only a question has an acceptance on the ledger. Other callers hear of an outage at once.
            kind if grant.since > 0 => Box::pin(self.open_patiently(grant, kind)).await,
            kind => Box::pin(self.open_source(grant, kind)).await,
        };
        let is_for_model = is_statement && !entry.key.party.starts_with('_');
        if is_for_model && let Ok(receipt) = &mut receipt {
            receipt.missing_values = Box::pin(self.missing_values(grant, receipt)).await;
        }
        Ok(receipt.map(|receipt| Receipt {
            call: receipt.call.or((!is_statement).then_some(call)),
            ..receipt
        }))
    }

    pub async fn open_source(&self, grant: &Grant, call: &Call) -> Result<Receipt, Error> {
        let (sources, context) = (&self.sources, &*grant.published);
        let (documents, code) = (passages(ReceiptKind::Document), passages(ReceiptKind::Code));
        let schema = |rows| receipt(ReceiptKind::Schema, rows);
        match call {
            Call::Sql(call) if call.postgres => Box::pin(self.postgres(grant, call)).await,
            Call::Sql(call) => self.sql(grant, call).await,
            Call::Metric(query) => Box::pin(self.metric(grant, query)).await,
            Call::Confirmed(call) => Box::pin(self.confirmed(grant, call)).await,
            Call::Tool(call) => Box::pin(self.tool(grant, call)).await,
            // The gateway has checked the caller, and a specialist has a tool for this.
            Call::Findings(call) if grant.job.domain == OPS => {
                Box::pin(self.findings(grant, call)).await
            }
            Call::Lookup(lookup) => self.lookup(grant, lookup).await,
            Call::Overview(call) => Ok(Box::pin(self.overview(grant, call)).await),
            Call::SearchValues(search) => Ok(Box::pin(self.search_values(grant, search)).await),
            Call::Describe(table) => self.describe(grant, table).await.map(schema),
            Call::SearchDocuments(query) => {
                sources.search_documents(context, query).await.map(documents)
            }
            Call::ReadDocument(it) => {
                sources.read_document(context, &it.page, given(&it.heading)).await.map(documents)
            }
            Call::SearchCode(it) => sources
                .search_code(context, &it.pattern, given(&it.repository), given(&it.path_glob))
                .await
                .map(code),
            Call::ReadCode(it) => sources
                .read_code(context, &it.repository, &it.path, it.first_line, it.last_line)
                .await
                .map(code),
            Call::Catalogue(it) if grant.inspecting => {
                self.warehouse.catalogue(&grant.job, &it.databases).await.map(schema)
            }
            Call::Profile(table) if grant.inspecting => {
                let grant = grant.also_reading([table]);
                plumbline_semantic::profile(&self.surveyor(&grant), &grant.context, table).await
            }
            Call::Survey(call) if grant.inspecting => {
                let other = match &call.kind {
                    Some(Survey::Join(join)) => Some(&join.table),
                    _ => None,
                };
                let grant = grant.also_reading(other.into_iter().chain([&call.table]));
                plumbline_semantic::survey(&self.surveyor(&grant), &grant.context, call).await
            }
            Call::Suggest(it) if grant.inspecting => Box::pin(self.suggest(grant, it)).await,
            Call::AdviseRollup(entries) if grant.inspecting => {
                Box::pin(self.advise_rollup(grant, *entries)).await
            }
            Call::Facts(table) if grant.inspecting => self.table_facts(grant, table).await,
            Call::CheckTable(table) if grant.inspecting => self.check_table(grant, table).await,
            _ => Err(Error::new(Code::AccessDenied, "Only an admin may make this call.")),
        }
    }

    pub async fn sql(&self, grant: &Grant, call: &SqlCall) -> Result<Receipt, Error> {
        // A replay runs a compiled statement again, which may read a rollup.
        let job = self.reader(grant).job_for(&call.sql).await;
        let guarded = self.warehouse.guard(&job, &call.sql).await?;
        let grant = grant.narrowed_to(guarded.tables())?;
        if call.check_only {
            let (sql, tables) = (guarded.sql().to_owned(), guarded.tables().to_vec());
            return Ok(Receipt {
                kind: ReceiptKind::Sql.into(),
                sql,
                tables,
                ..Default::default()
            });
        }
        let reader = self.reader(&grant);
        let shapes = join_all(guarded.tables().iter().map(|table| reader.shape(table)));
        let (rows, coverage, shapes) = tokio::join!(
            self.warehouse.run(&grant.job, &guarded),
            self.coverage(&grant, guarded.tables()),
            shapes
        );
        let storage = shapes.into_iter().flatten();
        let storage =
            storage.filter_map(|shape| plumbline_sql::storage(&shape, &call.sql)).collect();
        Ok(Receipt { coverage, storage, ..receipt(ReceiptKind::Sql, rows?) })
    }

    /// For `context init`. It has no dimension values, which are rows' contents.
    async fn table_facts(&self, grant: &Grant, table: &str) -> Result<Receipt, Error> {
        let grant = grant.also_reading([table]);
        self.forget_shapes();
        let facts = self.facts(&grant, table, Some(Duration::ZERO)).await?;
        let rollups = plumbline_semantic::rollup::find(&self.reader(&grant), table).await?;
        let facts = TableFacts { values: Default::default(), rollups, ..TableFacts::clone(&facts) };
        Ok(Receipt { kind: ReceiptKind::Schema.into(), facts: Some(facts), ..Default::default() })
    }

    async fn postgres(&self, grant: &Grant, call: &SqlCall) -> Result<Receipt, Error> {
        let (job, kind) = (grant.postgres_job(), ReceiptKind::Postgres);
        if call.check_only {
            let tables = self.warehouse.check_postgres(&job, &call.sql).await?;
            return Ok(Receipt {
                kind: kind.into(),
                sql: call.sql.clone(),
                tables,
                ..Default::default()
            });
        }
        Ok(receipt(kind, self.warehouse.run_postgres(&job, &call.sql).await?))
    }

    pub async fn describe(&self, grant: &Grant, table: &str) -> Result<Rows, Error> {
        match grant.context.table(table).map(|(_, table)| table.source) {
            Some(Source::Postgres) => {
                self.warehouse.describe_postgres(&grant.postgres_job(), table).await
            }
            _ => self.warehouse.describe(&grant.job, table).await,
        }
    }
}

pub fn receipt(kind: ReceiptKind, rows: Rows) -> Receipt {
    let Rows { sql, query_id, columns, rows, truncated, tables, warnings, .. } = rows;
    Receipt {
        kind: kind.into(),
        sql,
        query_id,
        columns,
        rows,
        truncated,
        tables,
        warnings,
        ..Default::default()
    }
}

fn passages(kind: ReceiptKind) -> impl Fn(Opened) -> Receipt {
    move |Opened { passages, truncated }| Receipt {
        kind: kind.into(),
        passages,
        truncated,
        ..Default::default()
    }
}

pub fn given(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}
