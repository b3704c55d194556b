//! The tools that change a server. A call only writes the statement; running it is a second step,
//! which the caller takes after a person has confirmed that statement.

use futures::future::join_all;
use plumbline_context::Context;
use plumbline_proto::{Code, Error, Receipt, ToolCall};
use plumbline_sql::{TableName, quote_text};
use plumbline_toolbox::tools::{Arguments, Toolbox};
use plumbline_warehouse::{Guarded, Identity, Job, Killed, Node, Result, Rows, Warehouse};

use crate::probe::{self, Probe};
use crate::report::Report;
use crate::{DataAccess, Ops, secrets};

const PARTS: &str = include_str!("sql/optimize_target.sql");
const QUERY: &str = "SELECT user, round(elapsed) AS seconds FROM system.processes \
    WHERE query_id = {queryId:String}";
const MUTATION: &str = "SELECT parts_to_do FROM system.mutations WHERE NOT is_done \
    AND concat(database, '.', table) = {table:String} AND mutation_id = {mutationId:String}";
const TTL: &str = "SELECT match(create_table_query, ' TTL ') AS has_ttl FROM system.tables \
    WHERE concat(database, '.', name) = {table:String}";
const KILL_ROUTE: &str = "The statement is repeated until it reaches a replica that has it. If the \
    address leads to none, it is sent ON CLUSTER.";
const ANY_ROUTE: &str = "The statement runs on whichever replica the address leads to.";

/// An action that awaits a person's confirmation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    /// The host to perform it on.
    pub host_id: u32,
    pub statement: String,
    /// What the statement will do, in words.
    pub effect: String,
}

impl Ops {
    /// Checks a control tool's call and that its target exists. It changes nothing.
    pub async fn propose(
        &self,
        warehouse: &Warehouse,
        job: &Job,
        context: &Context,
        toolbox: &Toolbox,
        call: &ToolCall,
    ) -> Result<Proposal> {
        self.require_control(warehouse)?;
        let spec = toolbox.find(&job.domain, &call.name)?;
        let (arguments, access) = (spec.arguments(&call.arguments)?, DataAccess::default());
        let probe =
            Probe::new(self, warehouse, job, context, toolbox, &access).asked_with(&arguments);
        let propose = async |node: &Node| {
            let probe = probe.on_node(node);
            let arguments = probe.begin(spec, &arguments).await?;
            let (statement, effect) = match spec.name.as_str() {
                "optimize_table" => optimize_table(&probe, &arguments).await?,
                "kill_query" => kill_query(&probe, &arguments).await?,
                "kill_mutation" => kill_mutation(&probe, &arguments).await?,
                name => return Err(Error::new(Code::UnknownTool, format!("{name} only reads."))),
            };
            Ok(Proposal { host_id: node.host_id, statement, effect })
        };
        let nodes = probe.nodes().await?;
        let (found, _) = probe.sort_out(join_all(nodes.seen.iter().map(propose)).await).await?;
        let places = Vec::from_iter(found.iter().map(|(label, _)| label.as_str())).join(" and ");
        let mut proposal = found[0].1.clone();
        if found.iter().any(|(_, other)| other.host_id != proposal.host_id) {
            let message =
                format!("The target is on {places}. Give the hostId of the one you mean.");
            return Err(Error::new(Code::BadArguments, message));
        }
        if nodes.seen.iter().any(|node| node.host_id == proposal.host_id && node.replica.is_some())
        {
            let route = if proposal.statement.starts_with("KILL") { KILL_ROUTE } else { ANY_ROUTE };
            proposal.effect += &format!(" The target is on {places}. {route}");
        }
        Ok(proposal)
    }

    /// Runs a confirmed proposal's statement on the job's host, under the control identity.
    pub async fn perform(
        &self,
        warehouse: &Warehouse,
        job: &Job,
        statement: &str,
    ) -> Result<Receipt> {
        self.require_control(warehouse)?;
        let Some(guarded) = Guarded::control(statement) else {
            let message = "Only a statement that a control tool proposed can be performed.";
            return Err(Error::new(Code::BadArguments, message));
        };
        let (outcome, mut rows) = match statement.starts_with("KILL") {
            false => {
                ("done".to_owned(), warehouse.execute(Identity::Control, job, &guarded).await?)
            }
            true => match warehouse.kill(job, &guarded).await? {
                Killed::Found(rows) => (kill_status(&rows), rows),
                Killed::OnCluster(rows) => ("told to stop, on every replica".to_owned(), rows),
                Killed::Gone(rows) => ("nothing to stop: it had already ended".to_owned(), rows),
            },
        };
        secrets::hide(&mut rows);
        let mut report = Report::new(&["statement", "outcome"]);
        report.row([statement, &outcome]);
        let part = Receipt { host_id: job.host_id, ..probe::receipt(rows) };
        Ok(Receipt {
            domain: job.domain.clone(),
            host_id: job.host_id,
            ..report.receipt(vec![part])
        })
    }

    fn require_control(&self, warehouse: &Warehouse) -> Result<()> {
        if !self.config.control {
            let message = "Control tools are off. AGENT_ENABLE_CONTROL_TOOLS=true turns them on.";
            return Err(Error::new(Code::UnknownTool, message));
        }
        if !warehouse.has(Identity::Control) {
            let message = "Control tools need their own identity. Set PLUMBLINE_CONTROL_USER.";
            return Err(Error::new(Code::Unavailable, message));
        }
        Ok(())
    }
}

fn kill_status(rows: &Rows) -> String {
    match rows.rows.first().and_then(|row| rows.get(row, "kill_status")).unwrap_or_default() {
        "waiting" => "told to stop",
        "finished" => "stopped",
        status => status,
    }
    .to_owned()
}

async fn optimize_table(probe: &Probe<'_>, arguments: &Arguments) -> Result<(String, String)> {
    let table = arguments.text("table").unwrap_or_default();
    let mut statement = format!("OPTIMIZE TABLE {}", TableName::parse(table).quoted());
    let mut target = table.to_owned();
    if let Some(partition) = arguments.text("partitionId") {
        statement += &format!(" PARTITION ID {}", quote_text(partition));
        target = format!("Partition {partition} of {table}");
    }
    let missing = format!("{target} has no parts to merge. get_table_parts lists the parts.");
    let [parts, size] = found(probe, PARTS, arguments, missing).await?;
    let cost = if arguments.flag("final") {
        statement += " FINAL";
        "All of it is rewritten, which needs as much free disk again and competes with queries."
    } else {
        "One round of merges starts, which may leave several parts."
    };
    let [has_ttl] = found(probe, TTL, arguments, format!("{table} has gone.")).await?;
    let expiry = match has_ttl.as_str() {
        "1" => " The merges also apply the table's TTL, and delete for good what has expired.",
        _ => "",
    };
    Ok((statement, format!("{target} has {parts} parts, of {size} in all. {cost}{expiry}")))
}

async fn kill_query(probe: &Probe<'_>, arguments: &Arguments) -> Result<(String, String)> {
    let id = quote_text(arguments.text("queryId").unwrap_or_default());
    let missing = format!("No query {id} is running. get_running_queries lists those that are.");
    let [user, seconds] = found(probe, QUERY, arguments, missing).await?;
    let effect = format!(
        "Stops this query of the user {user}, which has run for {seconds} s. Its client gets an \
         error, and any rows that it has already inserted stay."
    );
    Ok((format!("KILL QUERY WHERE query_id = {id} AND user = {}", quote_text(&user)), effect))
}

async fn kill_mutation(probe: &Probe<'_>, arguments: &Arguments) -> Result<(String, String)> {
    let table = arguments.text("table").unwrap_or_default();
    let id = quote_text(arguments.text("mutationId").unwrap_or_default());
    let missing = format!("{table} has no unfinished mutation {id}. get_mutations lists them.");
    let [parts] = found(probe, MUTATION, arguments, missing).await?;
    let (database, name) = table.split_once('.').unwrap_or_default();
    let statement = format!(
        "KILL MUTATION WHERE database = {} AND table = {} AND mutation_id = {id}",
        quote_text(database),
        quote_text(name)
    );
    let effect = format!(
        "Stops this mutation of {table}, with {parts} parts still to do. Parts that it has already \
         changed stay changed."
    );
    Ok((statement, effect))
}

/// The first cells of the row that describes a target.
async fn found<const N: usize>(
    probe: &Probe<'_>,
    sql: &'static str,
    arguments: &Arguments,
    missing: String,
) -> Result<[String; N]> {
    let rows = probe.query(sql, arguments).await?;
    let row = rows.rows.first().ok_or_else(|| Error::new(Code::NotFound, missing))?;
    Ok(std::array::from_fn(|index| plumbline_proto::cell(row, index).unwrap_or("").to_owned()))
}
