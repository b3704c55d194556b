//! Internal: the SQL guard and column lineage. There is no I/O here.

mod constants;
pub mod guard;
mod hidden;
pub mod lineage;
mod lists;
pub mod outline;
pub mod postgres;
mod refusal;
mod tables;
#[cfg(test)]
mod tests;
pub mod tokens;

pub use constants::{constant_columns, literals};
pub use hidden::{ColumnUse, Hidden, HiddenColumns, PARTITION_COLUMNS, hidden_columns};
pub use lineage::storage;
pub use plumbline_sql_lexer::{quote_name, quote_text};
pub use refusal::Refusal;
pub use tables::{Allowed, TableName, resolve};
