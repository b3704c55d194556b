//! Runs a plan, and the further statements that its result calls for.

mod values;
mod zones;

use bigdecimal::{BigDecimal, Signed, Zero};
use plumbline_proto::{Compiled, Error, Receipt, ReceiptKind, Row, cell};
pub use values::verified_filters;

use crate::database::{FactSource, attempt};
use crate::resolve::{Among, Request, Role};
use crate::{Plan, write};

/// The ids of a ranking's parts, which end up after that of its receipt.
pub const APART: &str = "apart";
pub const TIED: &str = "tied";
const MOST_APART: u32 = 10;
const MOST_TIED: u32 = 25;

impl Plan<'_> {
    pub async fn run(&self, source: &impl FactSource) -> Result<Receipt, Error> {
        if self.compiled.rollups.is_empty() {
            return self.run_as_written(source).await;
        }
        match attempt(self.run_as_written(source).await)? {
            Ok(receipt) => Ok(Receipt { tables: self.tables.clone(), ..receipt }),
            Err(_) => self.without_rollups(source).await?.run_as_written(source).await,
        }
    }

    /// Runs only its one statement.
    pub(crate) async fn select(&self, source: &impl FactSource) -> Result<Receipt, Error> {
        match attempt(source.select(self.sql.clone()).await)? {
            Err(_) if !self.compiled.rollups.is_empty() => {
                source.select(self.without_rollups(source).await?.sql).await
            }
            outcome => outcome,
        }
    }

    async fn without_rollups(&self, source: &impl FactSource) -> Result<Self, Error> {
        let lookups = self.lookups.clone().without_rollups();
        Self::of(self.setting, self.request.clone(), lookups, source).await
    }

    async fn run_as_written(&self, source: &impl FactSource) -> Result<Receipt, Error> {
        let mut receipt = source.select(self.sql.clone()).await?;
        let mut plan = self.clone();
        if plan.zeros_would_lead(&receipt.rows) {
            plan = Self::of(
                plan.setting,
                Request { fills: true, ..plan.request },
                plan.lookups,
                source,
            )
            .await?;
            receipt = source.select(plan.sql.clone()).await?;
        }
        if plan.shows_the_unranked(&receipt.rows) {
            let apart =
                source.select(plan.among(Among::Apart, MOST_APART, source).await?.sql).await?;
            plan = plan.among(Among::Ranked, plan.request.query.limit, source).await?;
            receipt = source.select(plan.sql.clone()).await?;
            receipt.parts.push(part(APART, apart));
        }
        if plan.may_be_empty(&receipt.rows) {
            // The metrics' own filters are left out: where there are other rows, a zero is a true one.
            let request = &plan.request;
            let sql = plan.lookups.settle(plan.setting, source, |inputs| {
                inputs.checked(write::has_rows(inputs, request)?)
            });
            let found = source.select(sql.await?).await?;
            plan.compiled.no_data = found.rows.first().is_none_or(|row| cell(row, 0) == Some("0"));
        }
        if plan.is_cut_among_zeros(&receipt.rows) && !plan.compiled.no_data {
            let tied = source.select(plan.among(Among::Tied, MOST_TIED, source).await?.sql).await?;
            if tied.rows.iter().any(|row| !receipt.rows.contains(row)) {
                receipt.parts.push(part(TIED, tied));
            }
        }
        if plan.request.lists_rows() {
            plan.compiled.notes.extend(zones::note(&receipt, source).await);
        }
        let compiled = Compiled { query: self.compiled.query.clone(), ..plan.compiled };
        Ok(Receipt { kind: ReceiptKind::Sql.into(), compiled: Some(compiled), ..receipt })
    }

    async fn among(
        &self,
        among: Among,
        limit: u32,
        source: &impl FactSource,
    ) -> Result<Self, Error> {
        let mut request = Request { among, ..self.request.clone() };
        request.query.limit = limit;
        // A group with no name and no rows is nothing to report.
        request.fills &= among != Among::Apart;
        Self::of(self.setting, request, self.lookups.clone(), source).await
    }

    /// The cells by which a limited ranking is ordered.
    fn ranked<'a>(&self, rows: &'a [Row]) -> Vec<Option<&'a str>> {
        let role = self.request.ranked_by().filter(|_| self.request.query.limit > 0).map(|it| it.0);
        let column = self.request.outputs.iter().position(|output| Some(output.role) == role);
        column.map(|column| rows.iter().map(|row| cell(row, column)).collect()).unwrap_or_default()
    }

    fn zeros_would_lead(&self, rows: &[Row]) -> bool {
        let request = &self.request;
        let is_negative = |cell: &Option<&str>| number(*cell).is_some_and(|it| it.is_negative());
        !request.fills
            && request.can_fill()
            && request.ranks_zeros()
            && self.ranked(rows).iter().any(is_negative)
    }

    fn shows_the_unranked(&self, rows: &[Row]) -> bool {
        let (request, figures) = (&self.request, self.ranked(rows));
        let has_no_name = |row: &Row| {
            request.ranked_groups().any(|(column, group)| {
                cell(row, column)
                    .is_none_or(|it| it.is_empty() && !group.dimension.labels.contains_key(""))
            })
        };
        let is_infinite =
            |cell: &Option<&str>| cell.is_some() && number(*cell).is_none() && is_float(*cell);
        !figures.is_empty() && (rows.iter().any(has_no_name) || figures.iter().any(is_infinite))
    }

    fn is_cut_among_zeros(&self, rows: &[Row]) -> bool {
        let is_zero = |cell: &Option<&str>| number(*cell).is_some_and(|it| it.is_zero());
        let is_full = rows.len() == self.request.query.limit as usize;
        self.request.fills
            && self.request.within.is_empty()
            && is_full
            && self.ranked(rows).last().is_some_and(is_zero)
    }

    /// Whether this result could be an aggregate over no rows.
    fn may_be_empty(&self, rows: &[Row]) -> bool {
        let outputs = self.request.outputs.iter().enumerate();
        let values = outputs.filter(|(_, output)| matches!(output.role, Role::Value(_)));
        let mut cells =
            values.flat_map(|(column, _)| rows.iter().map(move |row| cell(row, column)));
        let is_blank =
            |cell: Option<&str>| cell.is_none() || number(cell).is_some_and(|it| it.is_zero());
        let has_tables = self.request.lists_rows() || self.request.leaves().next().is_some();
        has_tables
            && (rows.is_empty()
                || !self.request.measures.is_empty()
                    && !self.request.lists_rows()
                    && cells.all(is_blank))
    }
}

fn number(cell: Option<&str>) -> Option<BigDecimal> {
    cell?.parse().ok()
}

fn is_float(cell: Option<&str>) -> bool {
    cell.is_some_and(|text| text.parse::<f64>().is_ok())
}

fn part(id: &str, receipt: Receipt) -> Receipt {
    Receipt { id: id.to_owned(), kind: ReceiptKind::Sql.into(), ..receipt }
}
