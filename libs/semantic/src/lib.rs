//! Internal: plans metric queries as SQL, and words their results. It reaches ClickHouse only through
//! the [`Database`] that it is given.
//!
//! A query goes through these stages, each of which knows only those before it:
//!
//! 1. `syntax` reads its expressions.
//! 2. `resolve` looks up their names in the context, and can read the result back in English.
//! 3. `plan` arranges its aggregates as a tree of operators.
//! 4. `write` writes that tree as one statement.
//! 5. `run` runs it, and `present` words the result.
//!
//! `analysis` runs several such queries to explain a change, and `rollup` knows what may stand in for a table.
//!
//! They all stand on `sql` (pieces of text), `table` (reading each row once), `time` (periods and
//! buckets), `calendars` (the periods of calendar tables), `facts` (what a table really is) and
//! `lookups` (what planning asks of the warehouse).

mod analysis;
mod basis;
mod calendars;
mod checks;
mod compile;
mod coverage;
mod database;
mod drafting;
mod existing;
mod facts;
mod lists;
mod lookups;
mod plan;
mod present;
mod resolve;
pub mod rollup;
mod run;
mod sql;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod time;
mod watch;
mod write;

pub use analysis::explain;
pub use basis::Basis;
pub use checks::{About, CheckKind, CheckPlan, check_sql};
pub use compile::{Plan, compile, first_table, plan};
pub use coverage::{coverage_note, coverage_sql};
pub use database::{Database, FactSource, as_refusal};
pub use drafting::{profile, survey};
pub use existing::{ExistingRows, existing_rows};
pub use facts::{
    Finding, Severity, facts_around, findings, gather, is_provisional, look_up, quantity_named,
    shape, totals,
};
use plumbline_context::Context;
use plumbline_proto::{Code, Error};
pub use present::{
    Bucket, FollowUp, Presented, Scale, Sheet, Timeline, cell_text, follow_ups, present, table_text,
};
pub use resolve::Role;
pub use sql::{Type, name as quoted_name};
pub use syntax::{without_aliases, without_references};
pub use table::Facts;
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

fn too_large() -> Error {
    invalid("Written out in full, the query is too large. Simplify it.")
}

fn no_figure(message: impl Into<String>) -> Error {
    Error::new(NO_RELIABLE_FIGURE, message)
}
