//! Internal: runs the tools that diagnose ClickHouse itself. Only the sql-executor uses it.
//!
//! A tool whose file holds SQL needs no code. The others are listed in `dispatch.rs`, and reach the
//! server through a `Probe`.

mod advise;
mod catalogue;
mod charts;
mod control;
mod diagnose;
mod dispatch;
mod explain;
mod facts;
mod findings;
mod hosts;
mod names;
mod probe;
mod report;
mod secrets;
mod stacks;
#[cfg(test)]
mod tests;

pub use advise::DataAccess;
pub use control::Proposal;
pub use findings::Filter;
use plumbline_context::Context;
use plumbline_proto::{Code, Error, Receipt, SourceCall, ToolCall, source_call};
use plumbline_toolbox::tools::Toolbox;
use plumbline_warehouse::{Job, Result, Warehouse};

use crate::catalogue::Catalogue;
use crate::probe::Probe;

#[derive(Clone, Debug)]
pub struct Config {
    /// Where the writer keeps Plumbline's own tables. The executor gives that of its bus.
    pub writer_database: String,
    /// Whether the control tools exist.
    pub control: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self { writer_database: "plumbline".to_owned(), control: false }
    }
}

/// Runs tools, and remembers which tables and columns each server has.
#[derive(Default)]
pub struct Ops {
    config: Config,
    catalogue: Catalogue,
}

impl Ops {
    pub fn new(config: Config) -> Self {
        Self { config, catalogue: Catalogue::default() }
    }

    /// Runs a tool that the job's domain may use. The receipt's `call` has the defaults filled in.
    pub async fn run(
        &self,
        warehouse: &Warehouse,
        job: &Job,
        context: &Context,
        toolbox: &Toolbox,
        call: &ToolCall,
        access: &DataAccess,
    ) -> Result<Receipt> {
        let spec = toolbox.find(&job.domain, &call.name)?;
        if spec.control {
            let message = format!("{} runs only after a person has confirmed it.", spec.name);
            return Err(Error::new(Code::NeedsConfirmation, message));
        }
        let arguments = spec.arguments(&call.arguments)?;
        let probe =
            Probe::new(self, warehouse, job, context, toolbox, access).asked_with(&arguments);
        let (mut receipt, arguments) = hosts::run(&probe, spec, &arguments).await?;
        receipt.warnings.extend(probe.masking());
        let host_id = receipt.host_id;
        let call = ToolCall { name: spec.name.clone(), arguments: arguments.json() };
        let call = SourceCall { host_id: Some(host_id), kind: Some(source_call::Kind::Tool(call)) };
        Ok(Receipt { domain: job.domain.clone(), call: Some(call), ..receipt })
    }
}
