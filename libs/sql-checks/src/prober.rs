//! Runs the probes of one statement, and no more of them than the budget allows.

use plumbline_proto::{Code, Error, MetricQuery, Receipt, cells};

use crate::{Warehouse, results};

/// The sql-executor also limits their time.
pub const MAX_PROBES: usize = 16;

/// Why a check has no outcome, in words for the asker.
#[derive(Debug)]
pub struct Unchecked(pub String);

pub type Tried<T> = Result<T, Unchecked>;

impl Unchecked {
    pub fn because(why: &str) -> Self {
        Self(why.to_owned())
    }
}

impl From<Error> for Unchecked {
    fn from(error: Error) -> Self {
        match error.code() {
            Code::Timeout => Self::because("the time for probes ran out"),
            Code::ScanBudget => Self::because("a probe would read too many rows"),
            _ => Self(format!("a probe failed with {}", error.code)),
        }
    }
}

pub struct Prober<'a, W> {
    warehouse: &'a W,
    receipt: &'a Receipt,
    left: usize,
    /// The statement has given the same result a second time.
    is_steady: bool,
}

impl<'a, W: Warehouse> Prober<'a, W> {
    pub fn new(warehouse: &'a W, receipt: &'a Receipt) -> Self {
        Self { warehouse, receipt, left: MAX_PROBES, is_steady: false }
    }

    fn spend(&mut self) -> Tried<()> {
        let spent = || Unchecked(format!("it needs more than {MAX_PROBES} probes"));
        self.left = self.left.checked_sub(1).ok_or_else(spent)?;
        Ok(())
    }

    pub async fn run(&mut self, sql: String) -> Tried<Receipt> {
        self.spend()?;
        Ok(self.warehouse.run(sql).await?)
    }

    pub async fn metric(&mut self, query: MetricQuery) -> Tried<Receipt> {
        self.spend()?;
        Ok(self.warehouse.metric(query).await?)
    }

    /// Runs a statement whose result is one row of counts.
    pub async fn counts(&mut self, sql: String) -> Tried<Vec<u64>> {
        let result = self.run(sql).await?;
        let row = result.rows.first().ok_or_else(|| Unchecked::because("a probe gave no row"))?;
        Ok(cells(row).map(|cell| cell.and_then(|it| it.parse().ok()).unwrap_or(0)).collect())
    }

    /// A later result that differs from the receipt proves nothing if rows have arrived since, or
    /// if the statement's result varies by itself.
    pub async fn ensure_steady(&mut self) -> Tried<()> {
        if !self.is_steady {
            let again = self.run(self.receipt.sql.clone()).await?;
            if results::difference(self.receipt, &again).is_some() {
                return Err(Unchecked::because("its result changes from one run to the next"));
            }
            self.is_steady = true;
        }
        Ok(())
    }
}
