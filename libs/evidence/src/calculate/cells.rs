//! Finds the cells that a reference names.

use bigdecimal::BigDecimal;
use plumbline_proto::{Code, Error, Receipt, cell};

use super::constants::refused;
use super::parse::{Reference, invalid};
use crate::evidence::Evidence;
use crate::values::{decimal, excerpt};

/// One column of a receipt.
pub struct Source<'a> {
    pub receipt: &'a Receipt,
    pub column: usize,
}

impl<'a> Source<'a> {
    pub fn find(reference: &Reference, evidence: &'a [Evidence]) -> Result<Self, Error> {
        let results = || evidence.iter().filter(|e| e.is_usable() && !e.receipt.columns.is_empty());
        let id = excerpt(&reference.receipt);
        let item =
            results().find(|item| item.receipt.id == reference.receipt).ok_or_else(|| {
                let known = listed(results().map(|item| &item.receipt.id));
                invalid(format!("`{id}` is not a result. The results so far: {known}."))
            })?;
        let names = || item.receipt.columns.iter().map(|column| &column.name);
        let column = match &reference.column {
            Some(wanted) => names()
                .position(|name| name == wanted)
                .or_else(|| names().position(|name| name.eq_ignore_ascii_case(wanted))),
            None => (names().len() == 1).then_some(0),
        };
        let column = column.ok_or_else(|| {
            let known = listed(names());
            invalid(format!("Name a column of {id}, in double quotes if it has symbols: {known}."))
        })?;
        if item.constant_columns.contains(&column) {
            return Err(refused(format!(
                "That column of {id} is a constant of its query, not data."
            )));
        }
        Ok(Self { receipt: &item.receipt, column })
    }

    /// The place, from 0, of the row that a reference counts from 1.
    pub fn row(&self, row: Option<usize>) -> Result<usize, Error> {
        let (id, rows) = (&self.receipt.id, self.receipt.rows.len());
        let row = row.or((rows == 1).then_some(1)).filter(|row| (1..=rows).contains(row));
        let missing = || invalid(format!("{id} has {rows} rows. Name one, from 1, as in `[1]`."));
        Ok(row.ok_or_else(missing)? - 1)
    }

    /// The rows that aren't NULL, which are those that SQL would aggregate.
    pub fn filled_rows(&self) -> Result<Vec<usize>, Error> {
        let Receipt { id, rows, truncated, .. } = self.receipt;
        if *truncated {
            let message = format!("{id} is truncated, so rows are missing. Aggregate in SQL.");
            return Err(Error::new(Code::ResultTruncated, message));
        }
        Ok((0..rows.len()).filter(|row| cell(&rows[*row], self.column).is_some()).collect())
    }

    pub fn number(&self, row: usize) -> Result<BigDecimal, Error> {
        let written = cell(&self.receipt.rows[row], self.column);
        written.and_then(decimal).ok_or_else(|| {
            let (id, name) = (&self.receipt.id, excerpt(&self.receipt.columns[self.column].name));
            let held = excerpt(written.unwrap_or("NULL"));
            invalid(format!("{id}.{name}[{}] is `{held}`. Name a cell with a number.", row + 1))
        })
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let names: Vec<_> = names.take(30).map(|name| excerpt(name)).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}
