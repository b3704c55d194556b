//! The drift-detector's calls. It can name what the published context declares, and send no SQL.

use std::time::Duration;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use plumbline_bus::{Accepted, Identity, digest_of, question_id};
use plumbline_proto::watch_call::Kind as Watch;
use plumbline_proto::{
    AskRequest, Caller, Citation, Code, Error, ProbeWatch, Receipt, Role, Row, SchemaWatch,
    SourceRequest, WatchCall, row, source_call,
};
use plumbline_semantic::{Database, FactSource, Facts, NO_RELIABLE_FIGURE};
use plumbline_warehouse::Guarded;

use crate::Executor;
use crate::grant::Grant;

const CALL_TIME: SignedDuration = SignedDuration::from_secs(30);
/// Facts that a question or another scan has just gathered are not gathered again.
const FRESH_FACTS: Duration = Duration::from_secs(2);

impl Executor {
    pub async fn watch_grant(
        &self,
        question: &str,
        request: &SourceRequest,
    ) -> Result<Result<Grant, Error>> {
        let call = request.call.as_ref().and_then(|call| call.kind.as_ref());
        if !matches!(call, Some(source_call::Kind::Watch(_))) {
            return Ok(Err(Error::new(Code::AccessDenied, "The drift-detector may only watch.")));
        }
        let (user, now) = (Identity::DriftDetector.user(), Timestamp::now());
        let accepted = Accepted {
            request: AskRequest::default(),
            caller: Caller { groups: vec![user.clone()], user, role: Role::Admin.into() },
            accepted_at: now,
            deadline: now + CALL_TIME,
            pointers: self.bus.pointers().await?,
            history: Vec::new(),
            retry_of: String::new(),
            is_investigation: false,
            now: now.in_tz("UTC")?,
        };
        self.new_grant(question, accepted, &request.domain, request, false).await.map(Ok)
    }

    /// The receipt leaves out the SQL, so that scans take little of the ledger.
    pub async fn watch(&self, grant: &Grant, call: &WatchCall) -> Result<Receipt, Error> {
        let run = async |statement: Guarded| self.warehouse.run(&grant.job, &statement).await;
        let reader = self.reader(grant);
        let select = async |sql: String| {
            reader.select(sql).await.map(|it| Receipt { rows: it.rows, ..Default::default() })
        };
        let result = match call.kind.as_ref().ok_or_else(|| unknown("kind of call"))? {
            Watch::Schema(watch) => return self.schema(grant, watch).await,
            Watch::Probe(watch) => return self.probe(grant, watch).await.map(of_row),
            Watch::Rollup(watch) => {
                return Box::pin(self.reconcile(grant, watch)).await.map(of_row);
            }
            Watch::Source(citation) => return self.digest(grant, citation).await.map(of_row),
            Watch::Facts(table) => {
                return self
                    .facts(grant, table, Some(FRESH_FACTS))
                    .await
                    .map(|_| Receipt::default());
            }
            Watch::Describe(table) => self.describe(grant, table).await?,
            Watch::Span(table) => {
                let sql =
                    plumbline_semantic::coverage_sql(&grant.setting(), table, &reader).await?;
                return select(sql.ok_or_else(|| unknown("table with a time"))?).await;
            }
            Watch::Profile(watch) => {
                let facts = self.facts_to_watch(grant, &watch.table).await?;
                return select(plumbline_semantic::profile_sql(&grant.setting(), watch, &facts)?)
                    .await;
            }
            Watch::Question(id) => {
                let bank = grant.context.domains.get(&grant.job.domain).map(|it| &it.questions);
                let question = bank.into_iter().flatten().find(|question| question.id == *id);
                let sql = question.and_then(|it| it.sql.as_ref());
                let sql = sql.ok_or_else(|| unknown("question"))?;
                run(self.warehouse.guard(&grant.job, sql).await?).await?
            }
            Watch::BusyTables(least) => run(busy_tables(grant, *least)).await?,
        };
        Ok(Receipt { rows: result.rows, truncated: result.truncated, ..Default::default() })
    }

    async fn schema(&self, grant: &Grant, watch: &SchemaWatch) -> Result<Receipt, Error> {
        let mut found = self.warehouse.catalogue(&grant.job, &watch.databases).await?;
        if let Some(counts) = found.columns.iter().position(|it| it.name == "total_rows") {
            found.columns.remove(counts);
            found.rows.iter_mut().for_each(|row| drop(row.values.remove(counts)));
        }
        if digest_of(&found.rows) == watch.known {
            return Ok(Receipt::default());
        }
        self.forget_shapes();
        let (columns, rows, truncated) = (found.columns, found.rows, found.truncated);
        Ok(Receipt { columns, rows, truncated, ..Default::default() })
    }

    /// Whether it holds, as 1 or 0, and a detail. One that can't be run is an error.
    async fn probe(&self, grant: &Grant, watch: &ProbeWatch) -> Result<Row, Error> {
        let check = async || {
            let facts = self.facts_to_watch(grant, &watch.table).await?;
            let probes = plumbline_semantic::probes(&grant.setting(), &watch.table, &facts)?;
            let probe = probes.into_iter().find(|probe| probe.description == watch.description);
            self.check(grant, probe.ok_or_else(|| unknown("check"))?.kind).await
        };
        let (ok, detail) = match check().await {
            // It may have been compiled for the columns of a moment ago.
            Err(error) if error.code == Code::SqlError => {
                self.forget_shapes();
                check().await?
            }
            Err(error) if error.code == NO_RELIABLE_FIGURE => {
                let facts = self.facts(grant, &watch.table, Some(Duration::ZERO)).await?;
                // A grain that repeats stops every metric, and has a check of its own to report it.
                match facts.keys.iter().any(|key| key.repeated > 0) {
                    true => (true, String::new()),
                    false => check().await?,
                }
            }
            outcome => outcome?,
        };
        Ok(row([u8::from(ok).to_string(), detail].map(Some)))
    }

    async fn facts_to_watch(&self, grant: &Grant, table: &str) -> Result<Facts, Error> {
        self.facts_to_check(grant, table, self.reader(grant).facts(table).await?).await
    }

    async fn digest(&self, grant: &Grant, citation: &Citation) -> Result<Row, Error> {
        let (Citation { repository, path, .. }, context) = (citation, &grant.published);
        let mut passages = Vec::new();
        if repository.is_empty() {
            passages = self.sources.read_document(context, path, None).await?.passages;
        } else {
            loop {
                let next = passages.last().map_or(1, |last| last.last_line + 1);
                let read =
                    self.sources.read_code(context, repository, path, next, u32::MAX).await?;
                passages.extend(read.passages);
                if !read.truncated {
                    break;
                }
            }
        }
        let texts = passages.iter().flat_map(|it| [it.heading.as_str(), it.text.as_str()]);
        Ok(row([Some(question_id(&texts.collect::<Vec<_>>()))]))
    }
}

fn busy_tables(grant: &Grant, least: u32) -> Guarded {
    let described: Vec<&str> = grant.context.tables().map(|(_, it)| it.table.as_str()).collect();
    Guarded::fixed(include_str!("busy_tables.sql"))
        .reading(["system.query_log"])
        .with_params([("described", described.join("\n")), ("least", least.to_string())])
}

fn of_row(row: Row) -> Receipt {
    Receipt { rows: vec![row], ..Default::default() }
}

fn unknown(what: &str) -> Error {
    Error::new(Code::InvalidArgument, format!("The published context has no such {what}."))
}
