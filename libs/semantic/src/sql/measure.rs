//! A metric's value as SQL.

use plumbline_proto::Error;

use super::needs::Needs;
use super::scan::{Scan, Side};
use super::text::{conjunct, operand};
use super::{Known, arithmetic, guards};
use crate::invalid;
use crate::request::{Call, Formula, Kind, Leaf, Piece, Request};

pub struct Values<'a> {
    pub request: &'a Request,
    pub known: &'a Known,
    pub scan: &'a Scan<'a>,
}

impl Values<'_> {
    pub fn value(&self, formula: &Formula, side: Side) -> Result<String, Error> {
        self.formula(formula, &|leaf| self.leaf(leaf, side))
    }

    /// The value of a group that has no rows.
    pub fn blank(&self, formula: &Formula) -> Result<String, Error> {
        self.formula(formula, &|leaf| {
            let is_zero = leaf.call.as_ref().is_some_and(|call| call.kind != Kind::Other);
            Ok(if is_zero { "0" } else { "NULL" }.to_owned())
        })
    }

    /// Conditions on a group that fail the statement if the aggregate would be wrong.
    pub fn guards(&self, leaf: &Leaf, side: Side) -> Vec<String> {
        let Some(call) = &leaf.call else { return Vec::new() };
        let condition = self.condition(leaf, call, side);
        guards::of(self.request, self.known, leaf, call, condition.as_deref())
    }

    fn widened(&self, leaf: &Leaf, call: &Call) -> Call {
        arithmetic::widen(call, &self.known.of(&leaf.sql), self.known)
    }

    /// The value over all groups of a window. Distinct counts are merged, never added up.
    pub fn total(&self, formula: &Formula, over: &str) -> Result<String, Error> {
        self.formula(formula, &|leaf| match &leaf.call {
            Some(call) if call.kind == Kind::Distinct => {
                let condition = self.condition(leaf, call, Side::Current);
                let state = call.sql("", condition.as_deref(), "State");
                let function = call.function.trim_end_matches("Merge");
                let suffix = if condition.is_some() { "If" } else { "" };
                Ok(format!("{function}{suffix}Merge{}({state}) {over}", call.parameters))
            }
            _ => Ok(format!("sum({}) {over}", self.leaf(leaf, Side::Current)?)),
        })
    }

    /// ClickHouse cuts a quotient of decimals to the dividend's scale, so those divide as floats.
    fn formula(
        &self,
        formula: &Formula,
        write: &dyn Fn(&Leaf) -> Result<String, Error>,
    ) -> Result<String, Error> {
        let is_decimal = |leaf: &Leaf| {
            let is_widened =
                leaf.call.as_ref().is_some_and(|call| self.widened(leaf, call) != *call);
            is_widened || self.known.of(&leaf.sql).may_be(&["Decimal"])
        };
        let mut sql = String::new();
        for piece in &formula.pieces {
            let (text, is_decimal) = match piece {
                Piece::Sql(text) => (text.clone(), false),
                Piece::Leaf(leaf) => (write(leaf)?, is_decimal(leaf)),
                Piece::Metric(part) => (
                    operand(&self.formula(part, write)?),
                    part.leaves().into_iter().any(is_decimal),
                ),
            };
            let converts = formula.divides && is_decimal && !sql.ends_with("toFloat64(");
            sql += &if converts { format!("toFloat64({text})") } else { text };
        }
        Ok(sql)
    }

    fn condition(&self, leaf: &Leaf, call: &Call, side: Side) -> Option<String> {
        let own = call.condition.as_deref().map(conjunct);
        let all: Vec<_> = own.into_iter().chain(self.scan.rest(&leaf.rows, side)).collect();
        (!all.is_empty()).then(|| all.join(" AND "))
    }

    /// Over no rows a sum or count is zero, and anything else is NULL.
    fn leaf(&self, leaf: &Leaf, side: Side) -> Result<String, Error> {
        let Some(call) = &leaf.call else { return self.opaque(leaf, side) };
        let condition = self.condition(leaf, call, side);
        let mut call = self.widened(leaf, call);
        let mut nullable = self.known.of(&leaf.sql).nullable && !call.arguments.is_empty();
        if let Some(condition) = &condition {
            // `If` computes its arguments for every row, and another row's amount may be out of range.
            let has_amount =
                |sql: &&mut String| !Needs::of(self.request.table(), &[sql]).amounts.is_empty();
            for argument in call.arguments.iter_mut().filter(has_amount) {
                *argument = format!("if({condition}, {argument}, NULL)");
                nullable = true;
            }
        }
        let may_lack_rows = condition.is_some() || !self.request.is_grouped();
        let condition = condition.as_deref();
        let rows = condition.map_or("count()".to_owned(), |test| format!("countIf({test})"));
        let plain = call.sql("", condition, "");
        Ok(match call.kind {
            // With `OrNull`, the server would look for the state of another function.
            Kind::Other if may_lack_rows && call.function.ends_with("Merge") => {
                format!("if({rows} = 0, NULL, {plain})")
            }
            Kind::Other if may_lack_rows => call.sql("OrNull", condition, ""),
            Kind::Sum if may_lack_rows && nullable => format!("if({rows} = 0, 0, {plain})"),
            _ => plain,
        })
    }

    fn opaque(&self, leaf: &Leaf, side: Side) -> Result<String, Error> {
        if !self.scan.rest(&leaf.rows, side).is_empty() {
            return Err(invalid(format!(
                "`{}` uses an aggregate that can't be given a condition. Ask for it alone, for one period.",
                leaf.metric
            )));
        }
        let sql = &leaf.sql;
        Ok(if self.request.is_grouped() {
            sql.clone()
        } else {
            format!("if(count() = 0, NULL, {sql})")
        })
    }
}
