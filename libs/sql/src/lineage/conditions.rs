//! What a condition settles about the rows that pass it.

use super::scope::Scope;
use super::{Choice, Marker, Rows, Value};
use crate::outline::Outline;
use crate::outline::expr::{self, Tokens, inside, members, split};
use crate::tokens::{Kind, at};

/// All that is needed to read one SELECT's conditions.
pub(super) struct Filter<'f, 'a> {
    pub scope: &'f Scope<'a>,
    pub outline: &'f Outline<'f>,
    /// The rows of the queries that come before this one.
    pub earlier: &'f [Rows<'a>],
}

impl<'a> Filter<'_, 'a> {
    /// Records what the conditions make equal, and returns the choices of one row that they make, as `n = 1` does.
    pub fn link(&self, rows: &mut Rows<'a>, conditions: &[Tokens]) -> Vec<Choice> {
        let (mut choices, mut bounds) = (Vec::new(), Vec::new());
        for test in conditions.iter().flat_map(|condition| expr::conjuncts(condition)) {
            let sides = |operators| <[Tokens; 2]>::try_from(split(test, operators)).ok();
            if let Some(choice) = self.first_of_rank(test) {
                choices.push(choice);
            } else if split(test, &["OR", "NOT"]).first().is_none_or(|it| it.len() < test.len()) {
                continue;
            } else if let Some([left, right]) = sides(&["=", "==", "<=>"]) {
                let mut others = members(right).into_iter().map(|it| self.scope.value(it));
                for member in members(left) {
                    let other = others.next().unwrap_or_default();
                    rows.link(self.scope.value(member), other);
                }
            } else if let Some([left, right]) = sides(&["IN"]) {
                self.among(rows, left, right);
            } else if let Some([left, right]) = sides(&["BETWEEN", "<", "<=", ">", ">="]) {
                let pair = (self.scope.value(left), self.scope.value(right));
                let ends = if at(test, left.len(), &["BETWEEN"]) { 2 } else { 1 };
                let joins = !pair.0.origins.is_empty() && !pair.1.origins.is_empty();
                bounds.extend(std::iter::repeat_n(pair, if joins { ends } else { 0 }));
            }
        }
        // A time that lies between a row's start and its end picks that row.
        if bounds.len() > 1 {
            rows.links.extend(bounds);
        }
        choices
    }

    fn first_of_rank(&self, test: Tokens) -> Option<Choice> {
        let [numbered @ .., operator, bound] = test else { return None };
        let is_first = matches!((operator.text, bound.text), ("=" | "==" | "<=", "1") | ("<", "2"));
        is_first.then(|| self.scope.value(numbered).rank)?
    }

    fn among(&self, rows: &mut Rows<'a>, left: Tokens, right: Tokens) {
        let query = self.outline.subqueries.get(&right[0].start);
        let outputs = query.and_then(|query| self.earlier.get(*query)).map(|it| &it.columns.named);
        for (place, member) in members(left).into_iter().enumerate() {
            let value = self.scope.value(member);
            let is_one = match outputs {
                Some(outputs) => outputs.get(place).is_some_and(|(_, it)| it.is_picked),
                None => right[0].is_name() || split(inside(right, 0), &[","]).len() == 1,
            };
            for origin in &value.origins {
                rows.parts[origin.part].listed.insert(origin.column.clone());
            }
            if is_one {
                rows.link(value, Value::default());
            }
        }
    }

    /// Records the columns that the conditions read, and the tests for existence that they make.
    pub fn test(&self, rows: &mut Rows<'a>, conditions: &[Tokens]) {
        let read = Value::merged(conditions.iter().map(|it| self.scope.value(it)));
        for (index, part) in rows.parts.iter_mut().enumerate() {
            part.filtered.extend(read.columns_of(index).map(str::to_owned));
            let is_made = |marker: &&Marker| {
                conditions.iter().any(|condition| self.keeps_to(marker, index, condition))
            };
            let (made, rest): (Vec<_>, Vec<_>) = part.untested.iter().copied().partition(is_made);
            let early = made.into_iter().find(|marker| marker.is_deletion && part.has_versions);
            (part.untested, part.tested_early) = (rest, part.tested_early.or(early));
        }
    }

    /// `status != 'open'` doesn't stand for `status != 'test'`, but `status = 'paid'` does.
    fn keeps_to(&self, marker: &Marker, part: usize, condition: Tokens) -> bool {
        let settles = |test: &Tokens| {
            let value = self.scope.value(test);
            let has =
                |text: &String| test.iter().any(|it| it.kind == Kind::Text && it.value() == *text);
            let selects = test.iter().any(|it| it.is_any(&["=", "==", "IN"]))
                && !test.iter().any(|it| it.is("NOT"));
            marker.columns.iter().any(|column| value.reads(part, column))
                && (selects || marker.texts.iter().all(has))
        };
        expr::conjuncts(condition).iter().any(settles)
    }
}

impl Rows<'_> {
    pub(super) fn link(&mut self, left: Value, right: Value) {
        for (side, other) in [(&left, &right), (&right, &left)] {
            for (index, part) in self.parts.iter_mut().enumerate() {
                let is_version = |column: &str| match part.table.map(|it| (it, &it.version)) {
                    Some((_, Some(version))) => version == column,
                    Some((table, None)) => other.is_picked && table.may_change(column),
                    None => false,
                };
                // As in `(id, version) IN (SELECT id, max(version) …)`.
                if side.columns_of(index).any(is_version) && other.columns_of(index).count() == 0 {
                    part.has_versions = false;
                }
            }
        }
        self.links.push((left, right));
    }
}
