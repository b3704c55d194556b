//! What a receipt must record of a table, so that its statement can be followed later.

use std::collections::HashSet;

use plumbline_proto::{Storage, TableFacts};

use crate::tokens;

/// How a table is stored, and which of the statement's names are its columns.
pub fn storage(table: &TableFacts, sql: &str) -> Option<Storage> {
    let tokens = tokens::scan(sql).unwrap_or_default();
    let names: HashSet<_> = tokens.iter().filter(|it| it.is_name()).map(|it| it.value()).collect();
    // The columns of a Nested are `items.price`, and a statement may name them as `items`.
    let columns = table.columns.iter().filter_map(|column| column.name.split('.').next());
    let mut named_columns: Vec<_> =
        columns.filter(|it| names.contains(*it)).map(str::to_owned).collect();
    named_columns.dedup();
    Some(Storage { named_columns, ..table.storage.clone()? })
}
