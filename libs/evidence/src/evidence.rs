//! A receipt, with what the checks need to know about its statement.

use plumbline_proto::{Receipt, ReceiptKind};

use crate::terms::Terms;

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub receipt: Receipt,
    /// The result's columns, from 0, whose values the statement itself supplied.
    pub constant_columns: Vec<usize>,
    /// A lint found the statement wrong, so no figure may come from it.
    pub is_wrong: bool,
    pub terms: Terms,
}

impl Evidence {
    pub fn new(receipt: Receipt) -> Self {
        // Only a model's own SQL can pass a constant off as data.
        let by_model = matches!(receipt.kind(), ReceiptKind::Sql | ReceiptKind::Postgres)
            && receipt.compiled.is_none()
            && receipt.call.is_none();
        let constants = || plumbline_sql::constant_columns(&receipt.sql, &receipt.columns);
        let mut constant_columns = if by_model { constants() } else { Vec::new() };
        // This tool runs a model's SQL too, and puts the host's name before its columns.
        if receipt.tool().is_some_and(|call| call.name == "query_all_hosts") {
            let own = receipt.columns.get(1..).unwrap_or_default();
            let constants = plumbline_sql::constant_columns(&receipt.sql, own);
            constant_columns = constants.into_iter().map(|index| index + 1).collect();
        }
        Self { constant_columns, receipt, ..Self::default() }
    }

    /// A failed query or a search for values proves nothing.
    pub(crate) fn is_usable(&self) -> bool {
        self.receipt.error.is_none() && self.receipt.kind() != ReceiptKind::Lookup
    }
}
