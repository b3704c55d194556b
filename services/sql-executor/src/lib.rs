//! Internal: the sql-executor. It alone holds database credentials, opens sources and writes receipts.

mod cache;
mod callers;
mod checks;
mod confirmed;
mod export;
mod fact_source;
mod facts;
mod grant;
mod metric;
mod open;
mod outage;
mod overview;
mod probes;
mod quarantine;
mod rollups;
mod scope;
mod suggest;
mod tools;
mod value_search;
mod watch;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Bus, Diagnose, Entry, Key, Kind, Outcome, Service};
use plumbline_catalog::Contexts;
use plumbline_ops::Ops;
use plumbline_proto::{Column, Coverage, Fence, Receipt, ServiceStatus, SourceRequest, TableFacts};
use plumbline_runtime::{CancellationToken, settings};
use plumbline_sources::Sources;
use plumbline_warehouse::{Guarded, Rows, Warehouse};
use tokio::time::Instant;

use crate::cache::Cache;
use crate::outage::Outages;

/// How often the clones of the code repositories are checked for being due.
const REFRESH_CHECK: Duration = Duration::from_secs(5);

/// A verdict follows from the statement and the rights alone, so it is dropped only to free memory.
const VERDICTS_KEPT: Duration = Duration::from_secs(3600);
/// Most queries are over by then, and need no watch for a cancellation.
const WATCH_AFTER: Duration = Duration::from_millis(100);

settings! {
    /// The sql-executor's variables.
    pub struct Settings {
        warehouse: plumbline_warehouse::Settings,
        /// How long an export may take.
        export_time: Duration = "PLUMBLINE_EXPORT_SECONDS" or "600",
        /// How long it may take to gather one table's [facts](table-facts.md).
        facts_time: Duration = "PLUMBLINE_FACTS_SECONDS" or "20",
        /// How long the [probes](../design/sql-checks.md) of one query that a model wrote may take
        /// in all.
        probe_time: Duration = "PLUMBLINE_PROBE_SECONDS" or "10",
        /// The ClickHouse role of [the ops domain](ops.md), if the context gives it none.
        ops_role: Option<String> = "PLUMBLINE_OPS_ROLE",
        /// Lets it run confirmed actions, such as killing a query. Set it for the ops specialist
        /// too.
        control: bool = "AGENT_ENABLE_CONTROL_TOOLS" or "false",
        sources: plumbline_sources::Settings,
    }
}

pub struct Config {
    warehouse: Warehouse,
    sources: Sources,
    ops_role: Option<String>,
    control: bool,
    export_time: Duration,
    facts_time: Duration,
    probe_time: Duration,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        let Settings { warehouse, sources, ops_role, control, export_time, facts_time, probe_time } =
            Settings::from_env()?;
        let warehouse = Warehouse::new(plumbline_warehouse::Config::new(warehouse)?);
        let sources = Sources::new(plumbline_sources::Config::new(sources)?)?;
        Ok(Self { warehouse, sources, ops_role, control, export_time, facts_time, probe_time })
    }
}

struct Executor {
    bus: Bus,
    contexts: Contexts,
    warehouse: Warehouse,
    sources: Sources,
    ops: Ops,
    /// The ClickHouse role of the ops domain, where the context gives it none.
    ops_role: Option<String>,
    export_time: Duration,
    probe_time: Duration,
    types: Cache<Vec<Column>>,
    shapes: Cache<Arc<TableFacts>>,
    verdicts: Cache<Guarded>,
    known_facts: facts::Store,
    rollups: Cache<rollups::Permitted>,
    spans: Cache<Option<Coverage>>,
    /// For overviews.
    descriptions: Cache<Rows>,
    outages: Outages,
}

/// Serves until `shutdown`.
pub async fn serve(config: Config, bus: Bus, shutdown: CancellationToken) -> Result<()> {
    let Config { warehouse, sources, ops_role, control, export_time, facts_time, probe_time } =
        config;
    let executor = Arc::new(Executor {
        bus: bus.clone(),
        contexts: Contexts::new(&bus),
        warehouse,
        sources,
        ops: Ops::new(plumbline_ops::Config {
            writer_database: bus.writer_database().to_owned(),
            control,
        }),
        ops_role,
        export_time,
        probe_time,
        types: Cache::default(),
        shapes: Cache::default(),
        verdicts: Cache::keeping(VERDICTS_KEPT),
        known_facts: facts::Store::new(facts_time),
        rollups: Cache::default(),
        spans: Cache::default(),
        descriptions: Cache::default(),
        outages: Outages::default(),
    });
    let chores = async {
        tokio::try_join!(
            executor.serve_exports(),
            executor.serve_callers(),
            executor.refresh_facts(),
            executor.watch_sources()
        )
    };
    let chores = async { shutdown.run_until_cancelled(chores).await.transpose() };
    tokio::try_join!(bus.serve(executor.clone(), &shutdown), chores)?;
    executor.warehouse.close().await;
    Ok(())
}

impl Service for Executor {
    async fn handle(&self, entry: Entry) -> Result<Outcome> {
        if entry.key.kind == Kind::Confirmation {
            return Box::pin(self.perform(&entry)).await.map(|()| Outcome::Done);
        }
        let key = entry.key.sibling(Kind::Receipt, entry.key.step.clone());
        if entry.redelivered && self.bus.read(&key).await?.is_some() {
            return Ok(Outcome::Done);
        }
        let (request, started): (SourceRequest, _) = (entry.decode()?, Instant::now());
        let (grant, quarantines) =
            tokio::try_join!(self.grant(&entry.key, &request), self.quarantines_for(&request))?;
        let grant = grant.map(|grant| grant.under(quarantines));
        let outcome = match grant {
            Ok(grant) => {
                let cancel = async {
                    tokio::time::sleep(WATCH_AFTER).await;
                    self.bus.wait_for(&Key::cancel(&key.question)).await?;
                    // The query is left to end by itself, so that it is also killed on the server.
                    grant.job.cancel.cancel();
                    std::future::pending().await
                };
                let call = request.call.unwrap_or_default();
                let outcome: Result<_> = tokio::select! {
                    outcome = self.open(&grant, &entry, call) => outcome,
                    failure = cancel => failure,
                };
                // A tool's arguments may name another host than the call's.
                let host =
                    |it: &Receipt| if it.tool().is_some() { it.host_id } else { grant.job.host_id };
                outcome?.map(|it| Receipt { host_id: host(&it), domain: grant.job.domain, ..it })
            }
            Err(refusal) => Err(refusal),
        };
        if let Err(error) = &outcome {
            plumbline_runtime::telemetry::Span::with_current(|span| span.fail_or_refuse(error));
        }
        let mut receipt = Receipt {
            id: key.step.to_string(),
            elapsed_ms: started.elapsed().as_millis().try_into().unwrap_or(u32::MAX),
            ..outcome.unwrap_or_else(|error| Receipt { error: Some(error), ..Default::default() })
        };
        for part in receipt.parts.iter_mut().filter(|_| receipt.compiled.is_some()) {
            part.id = format!("{}_{}", receipt.id, part.id);
            (part.domain, part.host_id) = (receipt.domain.clone(), receipt.host_id);
        }
        self.bus.write(&key, &receipt).await?;
        Ok(Outcome::Done)
    }
}

impl Executor {
    /// Logs what is wrong with the databases at start, then keeps the clones fresh.
    async fn watch_sources(&self) -> Result<()> {
        for source in self.warehouse.sources_within(&self.scope().await).await {
            let unreachable = (!source.reachable).then_some(source.detail);
            for warning in unreachable.into_iter().chain(source.warnings) {
                tracing::warn!(source = source.name, warning, "a source needs attention");
            }
        }
        loop {
            if let Ok(context) = self.contexts.published().await {
                self.sources.refresh(&context).await;
            }
            tokio::time::sleep(REFRESH_CHECK).await;
        }
    }
}

impl Diagnose for Executor {
    async fn status(&self, with_sources: bool) -> Result<ServiceStatus> {
        let context = self.contexts.published().await?;
        let hosts = Some(self.warehouse.hosts());
        let mut status = ServiceStatus { hosts, ..Default::default() };
        if with_sources {
            let scope = self.scope().await;
            let (databases, texts) =
                tokio::join!(self.warehouse.sources_within(&scope), self.sources.status(&context));
            status.sources = [databases, texts].concat();
        }
        Ok(status)
    }

    async fn fences(&self) -> Vec<Fence> {
        let scope = self.scope().await;
        let (databases, texts) =
            tokio::join!(self.warehouse.fences_within(&scope), self.sources.fences());
        let service = self.bus.identity().user();
        databases
            .into_iter()
            .chain(texts)
            .map(|it| Fence { service: service.clone(), ..it })
            .collect()
    }
}
