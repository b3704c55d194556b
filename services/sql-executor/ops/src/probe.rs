//! Runs a tool's statements on a server, and records each one in the tool's receipt.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use plumbline_context::Context;
use plumbline_proto::{Code, Column, Error, Reason, Receipt, ReceiptKind};
use plumbline_toolbox::tools::{Arguments, OWN_QUERIES, Spec, Statement, Template, Toolbox};
use plumbline_warehouse::{Guarded, Job, MASKED, Node, Nodes, Result, Rows, Warehouse};
use tokio::sync::OnceCell;

use crate::catalogue::Visibility;
use crate::{DataAccess, Ops, secrets};

/// How many rows of each statement a report's receipt keeps.
const PART_ROWS: usize = 20;
/// The system tables that silently leave out the tables which their reader may not see.
const PER_TABLE: &str = include_str!("per_table.txt");
const HIDDEN: &str = "The reader sees only the tables on which it has a grant. To check them all, \
    grant it SHOW ON *.*.";
/// Older servers create it at their first crash.
const CRASH_LOG: &str = "system.crash_log";
const EXISTS: &str = "SELECT 1 FROM {database:Identifier}.{table:Identifier} LIMIT 0";

#[derive(Clone)]
pub(crate) struct Probe<'a> {
    pub ops: &'a Ops,
    pub warehouse: &'a Warehouse,
    pub job: Job,
    pub context: &'a Context,
    pub toolbox: &'a Toolbox,
    pub access: &'a DataAccess,
    /// The host that the call picked, if it isn't about all of them.
    pub only: Option<u32>,
    nodes: Arc<OnceCell<Nodes>>,
    parts: Arc<Mutex<Vec<Receipt>>>,
    was_masked: Arc<AtomicBool>,
}

impl<'a> Probe<'a> {
    pub fn new(
        ops: &'a Ops,
        warehouse: &'a Warehouse,
        job: &Job,
        context: &'a Context,
        toolbox: &'a Toolbox,
        access: &'a DataAccess,
    ) -> Self {
        let (job, (only, nodes, parts, was_masked)) = (job.clone(), Default::default());
        Self { ops, warehouse, job, context, toolbox, access, only, nodes, parts, was_masked }
    }

    /// The probe for a call. A question's host is 0 unless it is given, so that picks no host.
    pub fn asked_with(self, arguments: &Arguments) -> Self {
        let only = arguments.host_id().or(Some(self.job.host_id).filter(|id| *id > 0));
        Self { only, ..self.on_host(only.unwrap_or(0)) }
    }

    pub async fn nodes(&self) -> Result<&Nodes> {
        self.nodes.get_or_try_init(|| self.warehouse.nodes(&self.job, self.only)).await
    }

    pub fn on_node(&self, node: &Node) -> Self {
        Self { job: node.job(&self.job), ..self.clone() }
    }

    /// The same probe, with a receipt of its own.
    pub fn apart(self) -> Self {
        Self { parts: Arc::default(), ..self }
    }

    /// A probe of another host, whose statements go into the same receipt.
    pub fn on_host(&self, host_id: u32) -> Self {
        Self { job: Job { host_id, replica: None, ..self.job.clone() }, ..self.clone() }
    }

    /// Whether the server has `db.table` or `db.table.column`, and the reader can see it.
    pub async fn has(&self, source: &str) -> Result<bool> {
        let (table, column) = match source.rsplit_once('.') {
            Some((table, column)) if table.contains('.') => (table, Some(column)),
            _ => (source, None),
        };
        let columns = self.ops.catalogue.columns(self.warehouse, &self.job, table).await?;
        Ok(column.map_or(!columns.is_empty(), |column| columns.contains(column)))
    }

    /// Runs SQL of Plumbline's own, written as in a tool's file: `{name:Type}` takes an argument,
    /// and `-- if has`, `-- if lacks` and `-- if given` end optional lines. A missing or forbidden
    /// source is the error `UNAVAILABLE`.
    pub async fn query(&self, sql: &'static str, arguments: &Arguments) -> Result<Rows> {
        let statement = self.fill(&Template::new(sql), arguments).await?;
        let tables = statement.tables().into_iter().filter(|table| table.starts_with("system."));
        let guarded = Guarded::fixed_lines(&statement.lines_in(sql)).reading(tables);
        let guarded = guarded.with_params(statement.parameters);
        Ok(self.keep(self.read(&guarded, statement.written).await?))
    }

    /// Adds a statement that ran to the receipt.
    pub fn keep(&self, rows: Rows) -> Rows {
        let part = as_part(Receipt { host_id: self.job.host_id, ..receipt(rows.clone()) });
        if !part.sql.is_empty() {
            self.parts.lock().unwrap_or_else(PoisonError::into_inner).push(part);
        }
        rows
    }

    pub fn parts(&self) -> Vec<Receipt> {
        self.parts.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The warning for the tool's receipt, if any statement read a masked system table.
    pub fn masking(&self) -> Option<String> {
        self.was_masked.load(Ordering::Relaxed).then(|| MASKED.to_owned())
    }

    /// Checks that the server has what a call needs and names, and gives each table as `db.table`.
    pub async fn begin(&self, spec: &Spec, arguments: &Arguments) -> Result<Arguments> {
        self.require(&spec.needs).await?;
        self.resolve(spec, arguments.clone()).await
    }

    /// Runs SQL that may not be Plumbline's own, if the guard allows it on the job's tables.
    pub async fn guarded_query(
        &self,
        sql: &Template,
        arguments: &Arguments,
        is_built_in: bool,
    ) -> Result<Rows> {
        let Statement { sql, parameters, written, .. } = self.fill(sql, arguments).await?;
        let guarded = self.warehouse.guard_with(&self.job, &sql, parameters).await?;
        self.read(&if is_built_in { guarded.built_in() } else { guarded }, written).await
    }

    /// Runs SQL that was written for one table's columns, if the guard allows it on that table.
    pub async fn sample(&self, table: &str, sql: &str) -> Result<Rows> {
        let job = Job { tables: vec![table.to_owned()], ..self.job.clone() };
        let guarded = self.warehouse.guard(&job, sql).await?.without_pitfalls();
        Ok(self.keep(self.read(&guarded, sql.to_owned()).await?))
    }

    async fn fill(&self, template: &Template, arguments: &Arguments) -> Result<Statement> {
        let mut present = BTreeSet::new();
        for source in template.conditions() {
            if self.has(source).await? {
                present.insert(source);
            }
        }
        template.fill(&present, &arguments.with(OWN_QUERIES, Job::PROBE_IDS))
    }

    async fn read(&self, guarded: &Guarded, written: String) -> Result<Rows> {
        match self.require(guarded.tables()).await {
            Err(error) if is_absent(&error) && guarded.tables() == [CRASH_LOG] => {
                let time = Column { name: "event_time".into(), r#type: "DateTime".into() };
                return Ok(Rows { columns: vec![time], ..Rows::default() });
            }
            checked => checked?,
        }
        let mut rows = self.warehouse.run(&self.job, guarded).await.map_err(|error| {
            let is_system = guarded.tables().iter().any(|table| table.starts_with("system."));
            match is_system && error.why() == Some(Reason::NotGranted) {
                true => self.forbidden(&guarded.tables().join(", ")),
                false => unavailable_if_so(error),
            }
        })?;
        let node = self.nodes.get().and_then(|nodes| {
            nodes.seen.iter().find(|it| it.replica.is_some() && it.replica == self.job.replica)
        });
        rows.sql = node.map(|it| format!("-- On the replica {}\n", it.label)).unwrap_or_default()
            + &written;
        // A check takes any warning to mean that rows may be missing, and masking leaves none out.
        let is_masked = rows.warnings.extract_if(.., |warning| warning == MASKED).count() > 0;
        self.was_masked.fetch_or(is_masked, Ordering::Relaxed);
        if rows.tables.iter().any(|table| table.starts_with("system.")) {
            secrets::hide(&mut rows);
        }
        if rows.tables.iter().any(|table| PER_TABLE.lines().any(|listed| listed == table)) {
            match self.ops.catalogue.visibility(self.warehouse, &self.job).await? {
                Visibility::All => {}
                Visibility::OnlySystem if rows.rows.is_empty() => {
                    let message = format!("The reader can see no table. {HIDDEN}");
                    return Err(Error::new(Code::Unavailable, message));
                }
                Visibility::Some | Visibility::OnlySystem => rows.warnings.push(HIDDEN.to_owned()),
            }
        }
        Ok(rows)
    }

    async fn require(&self, sources: &[String]) -> Result<()> {
        for source in sources {
            if self.has(source).await? {
                continue;
            }
            let mut names = source.split('.');
            let names = ["database", "table"].map(|part| (part, names.next().unwrap_or_default()));
            let attempt = Guarded::fixed(EXISTS).with_params(names);
            match self.warehouse.run(&self.on_host(self.job.host_id).job, &attempt).await {
                Err(error) if error.code == Code::AccessDenied => {
                    return Err(self.forbidden(source));
                }
                Err(error) if error.code != Code::SqlError => return Err(error),
                _ => {}
            }
            let mut message = format!("{source} is unavailable: the server doesn't have it.");
            if source.ends_with("_log") {
                message += " A log exists once the server's configuration turns it on and its \
                            first entry is written.";
            }
            return Err(Error::new(Code::Unavailable, message).due_to(Reason::UnknownTable));
        }
        Ok(())
    }

    fn forbidden(&self, source: &str) -> Error {
        let is_system = source.starts_with("system.");
        let advice = match is_system {
            true => self.grant_advice(),
            false => format!("Grant {} SELECT on it.", self.warehouse.grantee(&self.job)),
        };
        let message = format!("{source} is unavailable: the reader may not read it. {advice}");
        Error::new(Code::Unavailable, message).due_to(is_system.then_some(Reason::SystemNotGranted))
    }

    pub(crate) fn grant_advice(&self) -> String {
        let grantee = self.warehouse.grantee(&self.job);
        format!(
            "To let the reader see the system tables, an admin can run: GRANT SELECT ON system.* TO \
             {grantee}; GRANT SHOW, SHOW ACCESS ON *.* TO {grantee}; On ClickHouse Cloud, the first is \
             GRANT CURRENT GRANTS(SELECT ON system.*) TO {grantee};"
        )
    }
}

/// Whether a source is unavailable because the server doesn't have it.
pub(crate) fn is_absent(error: &Error) -> bool {
    error.code == Code::Unavailable && error.why() == Some(Reason::UnknownTable)
}

/// A statement's receipt, with only its first rows.
pub(crate) fn as_part(mut part: Receipt) -> Receipt {
    part.truncated |= part.rows.len() > PART_ROWS;
    part.rows.truncate(PART_ROWS);
    part
}

pub(crate) fn receipt(rows: Rows) -> Receipt {
    let Rows { sql, query_id, columns, rows, truncated, tables, elapsed_ms, warnings } = rows;
    let kind = ReceiptKind::Sql.into();
    let rest = Receipt::default();
    Receipt { kind, sql, query_id, columns, rows, truncated, tables, elapsed_ms, warnings, ..rest }
}

/// Converts the server's errors for a missing table or column into `UNAVAILABLE`.
fn unavailable_if_so(error: Error) -> Error {
    use Reason::{NoKeeper, NotConfigured, UnknownColumn, UnknownTable};
    let is_missing =
        matches!(error.why(), Some(UnknownTable | UnknownColumn | NoKeeper | NotConfigured));
    if !is_missing && error.code != Code::AccessDenied {
        return error;
    }
    let said = error.message.split(" In scope ").next().unwrap_or_default();
    // The table was just seen in the catalogue, so it isn't known to be absent.
    let why = error.why().filter(|why| *why != UnknownTable);
    Error::new(Code::Unavailable, format!("A source is unavailable: {said}")).due_to(why)
}
