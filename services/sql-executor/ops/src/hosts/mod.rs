//! Runs a tool on the servers that a call covers.

mod merge;

use futures::future::join_all;
use plumbline_proto::{Code, Error, Receipt, ReceiptKind};
use plumbline_toolbox::tools::{Arguments, Spec};
use plumbline_warehouse::{Job, Node, Nodes, Result, Unseen};

use crate::diagnose::Record;
use crate::probe::{self, Probe};
use crate::{dispatch, secrets};

const QUERY_ALL_HOSTS: &str = "query_all_hosts";

/// A tool's result, and its arguments with the names of tables resolved.
type Outcome = (Receipt, Arguments);

pub(crate) async fn run(probe: &Probe<'_>, spec: &Spec, arguments: &Arguments) -> Result<Outcome> {
    let (mut receipt, arguments) = match spec.reads_each_host() {
        true => on_each(probe, spec, arguments).await?,
        false => on_first(probe, spec, arguments).await?,
    };
    let limit = arguments.number("limit").map_or(usize::MAX, |limit| limit as usize);
    receipt.warnings.extend(spec.caveat(&arguments, receipt.rows.len().min(limit)));
    Ok((receipt, arguments))
}

/// On the host that was named, or else on the first that answers and has what the call names.
async fn on_first(probe: &Probe<'_>, spec: &Spec, arguments: &Arguments) -> Result<Outcome> {
    let elsewhere =
        |error: &Error| [Code::NotFound, Code::SourceUnavailable].contains(&error.code());
    let first = on_one(probe, spec, arguments).await;
    // A context's own tool may read data, which another host could hold other rows of.
    if probe.only.is_none() && spec.one_host && first.as_ref().is_err_and(elsewhere) {
        for host_id in 1..probe.warehouse.hosts() {
            if let Ok(outcome) = on_one(&probe.on_host(host_id).apart(), spec, arguments).await {
                return Ok(outcome);
            }
        }
    }
    first
}

async fn on_each(probe: &Probe<'_>, spec: &Spec, arguments: &Arguments) -> Result<Outcome> {
    let Nodes { seen, unseen } = probe.nodes().await?;
    if seen.len() == 1 && unseen.is_empty() && spec.name != QUERY_ALL_HOSTS {
        return on_one(&probe.on_node(&seen[0]), spec, arguments).await;
    }
    let run = async |node: &Node| on_one(&probe.on_node(node).apart(), spec, arguments).await;
    let (answers, unseen) = probe.sort_out(join_all(seen.iter().map(run)).await).await?;
    let arguments = answers[0].1.1.clone();
    let receipts = answers.into_iter().map(|(label, (receipt, _))| (label, receipt)).collect();
    let mut receipt = merge::merged(spec, &arguments, receipts, &unseen);
    receipt.host_id = probe.job.host_id;
    if spec.name == QUERY_ALL_HOSTS {
        receipt.sql = arguments.text("sql").unwrap_or_default().to_owned();
    }
    Ok((receipt, arguments))
}

async fn on_one(probe: &Probe<'_>, spec: &Spec, arguments: &Arguments) -> Result<Outcome> {
    let arguments = probe.begin(spec, arguments).await?;
    let mut receipt = match &spec.sql {
        Some(sql) => {
            let is_built_in = probe.toolbox.is_built_in(&spec.name);
            probe::receipt(probe.guarded_query(sql, &arguments, is_built_in).await?)
        }
        None if spec.name == QUERY_ALL_HOSTS => callers_query(probe, &arguments).await?,
        // Boxed, because its future holds that of every tool.
        None => {
            Box::pin(dispatch::run(&spec.name, probe, &arguments)).await?.receipt(probe.parts())
        }
    };
    if receipt.sql.is_empty() {
        receipt.set_kind(ReceiptKind::Report);
    }
    Ok((Receipt { host_id: probe.job.host_id, ..receipt }, arguments))
}

/// A caller's SELECT, under the same guard and rules for hidden columns as any other.
async fn callers_query(probe: &Probe<'_>, arguments: &Arguments) -> Result<Receipt> {
    let mut job: Job = probe.job.clone();
    job.tables.retain(|table| table.starts_with("system."));
    let guarded = probe.warehouse.guard(&job, arguments.text("sql").unwrap_or_default()).await?;
    if !guarded.is_select() {
        return Err(Error::new(Code::NotARead, "Give one SELECT."));
    }
    let mut rows = probe.warehouse.run(&job, &guarded).await?;
    secrets::hide(&mut rows);
    rows.sql = guarded.sql().to_owned();
    Ok(probe::receipt(rows))
}

/// One statement's rows on all servers.
pub(crate) struct Everywhere {
    pub rows: Vec<Record>,
    /// For each server that was not read, a sentence that says why.
    pub gaps: Vec<String>,
}

impl Probe<'_> {
    /// Runs a statement on each server. Each row gets the column `host`.
    pub async fn everywhere(&self, sql: &'static str, arguments: &Arguments) -> Result<Everywhere> {
        let run = async |node: &Node| {
            let rows = self.on_node(node).query(sql, arguments).await?;
            match rows.truncated {
                true => Err(Error::new(Code::Unavailable, "Its result is too large to keep.")),
                false => Ok(rows),
            }
        };
        let results = join_all(self.nodes().await?.seen.iter().map(run)).await;
        let (answers, unseen) = self.sort_out(results).await?;
        let named = answers.iter().flat_map(|(label, rows)| {
            Record::all(rows).into_iter().map(move |row| row.with("host", label))
        });
        Ok(Everywhere { rows: named.collect(), gaps: unseen.iter().map(merge::not_seen).collect() })
    }

    /// Parts the results, one for each node, into answers and gaps. It fails if there is no answer.
    pub async fn sort_out<T>(
        &self,
        results: Vec<Result<T>>,
    ) -> Result<(Vec<(String, T)>, Vec<Unseen>)> {
        let nodes = self.nodes().await?;
        // ClickHouse skips a replica that has gone, whose lack of rows must not pass for an answer.
        let still_there = match nodes.seen.iter().any(|node| node.replica.is_some()) {
            true => self.warehouse.nodes(&self.job, self.only).await?.seen,
            false => nodes.seen.clone(),
        };
        let (mut answers, mut unseen) = (Vec::new(), Vec::new());
        for (node, result) in nodes.seen.iter().zip(results) {
            let gone = || Error::new(Code::SourceUnavailable, "It stopped answering.");
            match result.and_then(|it| still_there.contains(node).then_some(it).ok_or_else(gone)) {
                Ok(answer) => answers.push((node.label.clone(), answer)),
                Err(error) if error.code == Code::Cancelled => return Err(error),
                Err(reason) => unseen.push(Unseen { label: node.label.clone(), reason }),
            }
        }
        unseen.extend(nodes.unseen.iter().cloned());
        if !answers.is_empty() {
            return Ok((answers, unseen));
        }
        let others: String =
            nodes.unseen.iter().map(|it| format!(" {}", merge::not_seen(it))).collect();
        let mut error = unseen.swap_remove(0).reason;
        error.message += &others;
        Err(error)
    }
}
