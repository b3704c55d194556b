//! Internal: the SQL guard, lineage and lints, without I/O.

mod constants;
mod evidence;
pub mod guard;
mod hidden;
mod lex;
mod lineage;
mod lint;
mod lists;
mod outline;
pub mod postgres;
mod refusal;
mod tables;
#[cfg(test)]
mod tests;

pub use constants::{constant_columns, literals};
pub use evidence::{evidence, storage};
pub use hidden::{ColumnUse, Hidden, HiddenColumns, PARTITION_COLUMNS, hidden_columns};
pub use lex::{quote_name, quote_text};
pub use lint::{Lint, LintKind, lint};
pub use refusal::Refusal;
pub use tables::{Allowed, TableName, resolve};
