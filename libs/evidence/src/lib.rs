//! Internal: what the critic checks. There is no I/O here.
//!
//! [`trace`] finds where each figure of an answer came from, [`lint`] finds mistakes in a model's
//! query, and [`citations`] checks what an answer says about its sources. [`calculate`] does a
//! model's arithmetic, so that the result can be traced too.

mod calculate;
pub mod citations;
mod evidence;
mod figures;
mod lints;
mod terms;
mod values;

pub use calculate::{calculate, find_cell};
pub use evidence::Evidence;
pub use figures::{Fault, Setting, Trace, trace, withhold};
pub use lints::{Lint, LintKind, is_models_query, lint, with_checks};
pub use terms::{Terms, terms};
