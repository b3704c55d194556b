//! Internal: finds the joins, aggregates and standing filters that logged queries use. There is no I/O
//! here. What it finds is only a candidate, until the data has confirmed its keys and its values.

mod canonical;
mod literals;
mod ranking;
mod statement;
mod tally;

use std::collections::BTreeMap;

use plumbline_context::Table;
use plumbline_proto::TableFacts;
pub use ranking::Candidate;
pub use tally::Log;

/// A table of the context, with its visible columns and its storage.
pub struct Known<'a> {
    pub file: &'a Table,
    pub shape: &'a TableFacts,
}

pub type Tables<'a> = BTreeMap<&'a str, Known<'a>>;

impl Known<'_> {
    fn type_of(&self, column: &str) -> Option<&str> {
        self.shape.columns.iter().find(|it| it.name == column).map(|it| it.r#type.as_str())
    }
}
