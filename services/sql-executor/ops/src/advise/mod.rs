//! The tools that advise on a statement or a table. A caller's statement is never run.

mod alter;
mod conversion;
mod counting;
mod dependents;
mod design;
mod effects;
mod fix;
mod layout;
mod lints;
mod note;
mod optimization;
mod repair;
mod schema_change;
mod shape;
mod syntax;
#[cfg(test)]
mod tests;
mod unused;
mod usage;

pub use counting::DataAccess;
pub(crate) use design::recommend_table_design;
pub(crate) use optimization::analyze_query_optimization;
pub(crate) use repair::repair_query;
pub(crate) use schema_change::analyze_schema_change;
pub(crate) use unused::get_unused_objects;
pub(crate) use usage::get_column_usage;
