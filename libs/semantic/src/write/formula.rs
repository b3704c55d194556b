//! A metric's value as SQL, from those of its aggregates.

use super::grouped::{Cell, Grouped, over};
use crate::lists::distinct;
use crate::plan::Side;
use crate::resolve::{Formula, KeyTest, Only, Piece};
use crate::sql::operand;

pub struct Formulas<'a> {
    pub grouped: &'a Grouped,
    /// The names of the keys, in the SELECT that the formulas are for.
    pub keys: &'a [String],
    /// Those within which a rank starts again.
    pub ranked_within: Vec<String>,
}

impl Formulas<'_> {
    fn cell(&self, id: usize, side: Side) -> &Cell {
        &self.grouped.cells[&(id, side)]
    }

    fn cells(&self, formula: &Formula, side: Side) -> impl Iterator<Item = &Cell> {
        formula
            .terms()
            .into_iter()
            .map(|term| self.cell(term.id(), side))
            .collect::<Vec<_>>()
            .into_iter()
    }

    pub fn may_be_infinite(&self, formula: &Formula, side: Side) -> bool {
        self.cells(formula, side).any(|cell| cell.is_float)
    }

    pub fn value(&self, formula: &Formula, side: Side) -> String {
        self.written(formula, side, &|cell| cell.value.clone())
    }

    /// The value over all groups of a window. Distinct counts are merged, never added up.
    pub fn total(&self, formula: &Formula, over: &str) -> String {
        self.written(formula, Side::Current, &|cell| match &cell.total {
            Some(total) if cell.is_zero => format!("ifNull({total} {over}, 0)"),
            Some(total) => format!("{total} {over}"),
            None => format!("sum({}) {over}", cell.value),
        })
    }

    /// ClickHouse cuts a quotient of decimals to the dividend's scale, so those divide as floats.
    fn written(&self, formula: &Formula, side: Side, write: &dyn Fn(&Cell) -> String) -> String {
        let (mut sql, is_alone) = (String::new(), formula.pieces.len() == 1);
        let part = |part: &Formula| {
            let sql = self.written(part, side, write);
            (
                if is_alone { sql } else { operand(&sql) },
                self.cells(part, side).any(|it| it.is_decimal),
            )
        };
        let term = |id: usize| (write(self.cell(id, side)), self.cell(id, side).is_decimal);
        for piece in &formula.pieces {
            let (text, is_decimal) = match piece {
                Piece::Sql(text) => (text.clone(), false),
                Piece::Leaf(leaf) => term(leaf.id),
                Piece::Nested(nested) => term(nested.id),
                Piece::Part(inner) => part(inner),
                Piece::Unused(_) => continue,
                Piece::Rank(function, by) => {
                    let by = operand(&part(by).0);
                    let window = over(&self.ranked_within, &format!("ORDER BY {by} DESC"));
                    (format!("if({by} IS NULL, NULL, {function}() {window})"), false)
                }
                Piece::Only(only) => {
                    let (value, is_decimal) = part(&only.formula);
                    (self.only(only, value), is_decimal)
                }
            };
            let converts = formula.divides && is_decimal && !sql.ends_with("toFloat64(");
            sql += &if converts { format!("toFloat64({text})") } else { text };
        }
        let gives_default = |piece: &Piece| match piece {
            Piece::Sql(sql) => {
                ["ifNull(", "coalesce(", "if(", "CASE"].iter().any(|it| sql.contains(it))
            }
            _ => false,
        };
        if formula.needs_rows
            && (formula.has(&gives_default) || self.cells(formula, side).any(|it| it.is_zero))
        {
            let tests = distinct(self.cells(formula, side).map(|cell| cell.has_rows.clone()));
            return format!("if({}, {sql}, NULL)", tests.join(" OR "));
        }
        sql
    }

    fn only(&self, only: &Only, value: String) -> String {
        let test = |(keys, rest): &KeyTest| {
            let key = |at: &usize| match rest.starts_with("IN ") {
                true => format!("toString({})", self.keys[*at]),
                false => self.keys[*at].clone(),
            };
            match &keys.iter().map(key).collect::<Vec<_>>()[..] {
                [] => rest.clone(),
                [one] => format!("{one} {rest}"),
                all => format!("({}) {rest}", all.join(", ")),
            }
        };
        let tests: Vec<_> = only.tests.iter().map(test).collect();
        if tests.is_empty() { value } else { format!("if({}, {value}, NULL)", tests.join(" AND ")) }
    }
}
