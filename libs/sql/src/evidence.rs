//! What the critic needs to know of a statement, besides its result.

use std::collections::HashSet;

use plumbline_evidence::Evidence;
use plumbline_proto::{Receipt, ReceiptKind, Storage, TableFacts};

use crate::{constant_columns, lex, literals};

/// Adds what the statement chose rather than found, which tracing must not take for data.
pub fn evidence(receipt: Receipt) -> Evidence {
    // Only a model's own SQL can smuggle a constant in.
    let by_model = matches!(receipt.kind(), ReceiptKind::Sql | ReceiptKind::Postgres)
        && receipt.compiled.is_none()
        && receipt.call.is_none();
    let constant_columns =
        if by_model { constant_columns(&receipt.sql, &receipt.columns) } else { Vec::new() };
    Evidence { constant_columns, literals: literals(&receipt.sql), receipt, ..Evidence::default() }
}

/// How a table is stored, and which of the statement's names are its columns.
pub fn storage(table: &TableFacts, sql: &str) -> Option<Storage> {
    let tokens = lex::scan(sql).unwrap_or_default();
    let names: HashSet<_> = tokens.iter().filter(|it| it.is_name()).map(|it| it.value()).collect();
    // The columns of a Nested are `items.price`, and a statement may name them as `items`.
    let columns = table.columns.iter().filter_map(|column| column.name.split('.').next());
    let mut named_columns: Vec<_> =
        columns.filter(|it| names.contains(*it)).map(str::to_owned).collect();
    named_columns.dedup();
    Some(Storage { named_columns, ..table.storage.clone()? })
}
