//! Internal: compiles metric queries to SQL, and words their results. It reaches ClickHouse only
//! through the [`Database`] that it is given.
//!
//! `facts` finds what a table really is, `request` checks a query against those and the context, `sql`
//! writes it, `run` runs it, and `present` words the result.

mod checks;
mod coverage;
mod database;
mod facts;
mod plan;
mod present;
mod request;
mod run;
mod sql;
#[cfg(test)]
mod tests;
mod watch;

pub use checks::{About, CheckKind, CheckPlan, check_sql};
pub use coverage::{coverage_note, coverage_sql};
pub use database::{Database, FactSource, as_refusal};
pub use facts::{
    Facts, Finding, Severity, facts_around, findings, gather, is_provisional, look_up,
    quantity_named, shape, totals,
};
pub use plan::{Plan, compile, plan};
use plumbline_context::Context;
use plumbline_proto::{Code, Error};
pub use present::{Presented, follow_ups, present};
pub use sql::Type;
pub use watch::{probes, profile_sql};

/// The code of a refusal to give a figure that could be wrong.
pub const NO_RELIABLE_FIGURE: Code = Code::NoReliableFigure;

/// Who is asking, and of what.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub context: &'a Context,
    /// Only this domain's tables, and those that it `uses`, are read.
    pub domain: &'a str,
    /// The asker's IANA time zone. Empty means the context's.
    pub timezone: &'a str,
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::InvalidMetricQuery, message)
}

fn no_figure(message: impl Into<String>) -> Error {
    Error::new(NO_RELIABLE_FIGURE, message)
}
