//! A metric as a value of each row: that of the row's own entity, such as its customer's orders.

use plumbline_context::Dimension;
use plumbline_proto::Error;

use super::events::events_of;
use super::formula::{Aggregate, Formula, Piece};
use super::join_paths::Path;
use super::metrics::Resolved;
use super::names::row_name;
use super::resolver::{Key, Place, Resolver, Scope};
use super::value::{Op, Value, fold_alike};
use crate::lists::{each, list};
use crate::sql::{self, tidy};
use crate::syntax::{Call, Expr};
use crate::{invalid, no_figure};

pub const FUNCTIONS: [&str; 4] = ["related", "first_time", "new_or_returning", "each"];

pub const NEW_OR_RETURNING: &str = "new or returning";

/// What `by` gives for the two sides: `a = b`, or one expression for both.
pub fn sides(by: &[Expr]) -> (Vec<&Expr>, Vec<&Expr>) {
    by.iter().map(|by| by.arguments_of("=").map_or((by, by), |pair| (&pair[0], &pair[1]))).unzip()
}

impl<'a> Resolver<'a> {
    pub fn of_metric(&mut self, place: &Place<'a>, call: &Call) -> Result<Value, Error> {
        let ([metric], None) = (&call.arguments[..], &call.having) else {
            return Err(invalid(format!(
                "`{0}` takes one metric, as in `{0}(orders by customer)`.",
                call.name
            )));
        };
        let scope =
            Scope { home: Some(place.table), is_declared: place.is_declared, ..Scope::default() };
        if call.name == "each" {
            return self.amount_of_row(place, metric, &scope);
        }
        let per = self.used.per.len();
        let (keys, mut arguments) = self.matched(place, metric, &call.by, &scope)?;
        let mut resolved = self.by_itself(|it| it.metric(metric, &scope.apart(keys)))?;
        fold_alike(
            arguments.len(),
            resolved.formula.keys_mut().into_iter().chain([&mut arguments]).collect(),
        );
        let entity = match call.by.is_empty() {
            true => row_name(place.table).to_owned(),
            false => list(&arguments.iter().map(|it| it.words().text).collect::<Vec<_>>(), "and"),
        };
        let mixed = self.used.per.split_off(per);
        let words = resolved.words.enclosed();
        if call.name == "related" {
            let is_key = |name: &&String| {
                arguments.iter().any(|it| it.field().is_some_and(|it| it.dimension.name == **name))
            };
            if let Some(name) = mixed.iter().find(|name| !is_key(name)) {
                return Err(no_figure(format!(
                    "{words} means nothing across `{name}`. Add that to `by`."
                )));
            }
            let words = format!("the {entity}'s {words} over all time");
            return Ok(Value {
                op: Op::Related { formula: Box::new(resolved.formula), words },
                arguments,
            });
        }
        let mut leaf = resolved.only_leaf(&call.name)?;
        leaf.rows = events_of(&leaf);
        leaf.aggregate = Aggregate::Call(sql::Call::of("min", ""), vec![Value::of(Op::Time)]);
        (leaf.is_zero_without_rows, leaf.metric) = (false, None);
        let formula = Box::new(Formula::of(Piece::Leaf(Box::new(leaf))));
        let first = Value {
            op: Op::Related { formula, words: format!("the {entity}'s first {words}") },
            arguments,
        };
        if call.name == "first_time" { Ok(first) } else { self.new_or_returning(place, first) }
    }

    /// The metric's keys, and the values of this row that they must equal.
    fn matched(
        &mut self,
        place: &Place<'a>,
        metric: &Expr,
        by: &[Expr],
        scope: &Scope<'a>,
    ) -> Result<(Vec<Key>, Vec<Value>), Error> {
        if !by.is_empty() {
            let (inner, outer) = sides(by);
            let keys = inner.into_iter().map(|it| scope.key(it)).collect();
            return Ok((keys, each(outer, |expr| self.value(place, expr))?));
        }
        let start = self.metric(metric, scope)?.first_leaf()?.rows.table.clone();
        let path = self.inputs.path_to(self.inputs.setting.table(&start)?, &place.table.table);
        let path =
            path.map_err(|error| invalid(format!("{} Give the key with `by`.", error.message)))?;
        let pairs = path.joins.last().into_iter().flat_map(|(_, join)| {
            join.on.values().map(|column| (column, join.ignore_case.contains(column)))
        });
        let pairs = pairs.map(|(column, ignore_case)| {
            let dimension = Dimension { ignore_case, identifier: true, ..Dimension::default() };
            let key = Key::Link { table: place.table.table.clone(), column: column.clone() };
            (key, self.at_end_of(&Path::at(place.table), dimension, tidy(column)))
        });
        Ok(pairs.unzip())
    }

    /// An entity is new in the bucket, or else the period, of its first row. With neither, only that row is.
    fn new_or_returning(&mut self, place: &Place<'a>, first: Value) -> Result<Value, Error> {
        let (time, words) = (Value::of(Op::Time), first.words().text);
        let (start, span) = match (self.grain, self.period.start) {
            (Some(unit), _) => (self.bucket(place, unit, time)?, unit.name()),
            (None, Some(_)) if self.compares => {
                return Err(invalid(
                    "Who is new depends on the period. Ask for each period alone, or for a series.",
                ));
            }
            (None, Some(start)) => (Value::of(Op::Text(start.to_string())), "period"),
            (None, None) => (time, "row"),
        };
        let first = match self.grain {
            Some(unit) => first.under(Op::Bucket(unit)),
            None => first,
        };
        self.note(format!("“New” means that {words} is in the same {span}, or later."));
        let [new, returning] =
            ["new", "returning"].map(|word| Value::of(Op::Text(word.to_owned())));
        let [is_new, has_returned] =
            [">=", "<"].map(|test| Value::call(test, vec![first.clone(), start.clone()]));
        let otherwise =
            Value::call("if", vec![has_returned, returning, Value::call("null", Vec::new())]);
        Ok(Value::call("if", vec![is_new, new, otherwise]).under(Op::Called(NEW_OR_RETURNING)))
    }

    /// What a metric such as `sum(total)` takes from each row.
    fn amount_of_row(
        &mut self,
        place: &Place<'a>,
        metric: &Expr,
        scope: &Scope<'a>,
    ) -> Result<Value, Error> {
        let resolved = self.metric(metric, scope)?;
        let (sql, table) = resolved.amount()?;
        let path = match table == place.table.table {
            true => Path::at(place.table),
            false => self.inputs.path_to(place.table, &table)?,
        };
        let label = match path.joins.is_empty() {
            true => format!("the {}'s {}", row_name(path.table), resolved.words.text),
            false => resolved.words.text,
        };
        Ok(self.at_end_of(&path, Dimension { label: Some(label), ..Dimension::default() }, sql))
    }
}

impl Resolved {
    /// The SQL that the metric adds up or averages, and its table.
    pub fn amount(&self) -> Result<(String, String), Error> {
        let leaf = self.clone().only_leaf("each")?;
        // A division by a constant, as of cents by 100, holds for each row. Other arithmetic doesn't.
        let divisor = match &self.formula.pieces[..] {
            [Piece::Leaf(_), Piece::Sql(rest)] => rest.trim().strip_prefix('/').map(str::trim),
            _ => None,
        };
        let divisor = divisor.filter(|digits| digits.parse::<f64>().is_ok_and(|it| it > 0.0));
        let is_bare =
            divisor.is_some() || !self.formula.has(&|piece| matches!(piece, Piece::Sql(_)));
        let call = leaf.call().filter(|call| {
            is_bare && ["sum", "avg", "min", "max"].contains(&call.function.as_str())
        });
        let refusal = || {
            invalid(format!("{} is no plain sum or average of each row's amount.", self.words.text))
        };
        let amount = call.and_then(|call| call.arguments.first()).ok_or_else(refusal)?;
        let amount = divisor.map_or(amount.clone(), |by| format!("toFloat64({amount}) / {by}"));
        Ok((amount, leaf.rows.table.clone()))
    }
}
