//! Apache Ossie's semantic models: the document, and SQL in and out of it.
//!
//! What Ossie has no place for is kept in custom extensions, which other tools ignore.

mod document;
pub mod export;
pub mod import;
mod metrics;
mod sql;
