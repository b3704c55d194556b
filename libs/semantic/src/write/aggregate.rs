//! One aggregate of a pass over a table, as SQL.

use plumbline_proto::Error;

use super::grouped::{Cell, Partial};
use super::guards;
use super::values::Binder;
use crate::lists::each;
use crate::lookups::Inputs;
use crate::plan::Item;
use crate::resolve::Aggregate;
use crate::sql::{Call, Kind, Known, arithmetic, conjunct, operand};
use crate::table::{Needs, Source};

/// An aggregate, with its arguments and conditions as SQL.
#[derive(Clone)]
pub struct Bound {
    pub metric: Option<String>,
    pub name: String,
    /// As it was written.
    pub sql: String,
    /// Absent for an expression that couldn't be taken apart.
    pub call: Option<Call>,
    /// All that its rows pass. Later, only what WHERE doesn't test.
    pub conditions: Vec<String>,
    /// Those of them that are not the query's, nor the period's.
    pub own: Vec<String>,
    is_zero: bool,
    /// It is known to fit its type, so it needs no wider one.
    fits: bool,
}

impl Bound {
    pub fn new(binder: &mut Binder, item: &Item) -> Result<Self, Error> {
        let leaf = &item.leaf;
        let (sql, call) = match &leaf.aggregate {
            Aggregate::Opaque(sql) => (sql.clone(), None),
            Aggregate::Call(call, values) => {
                let mut call = call.clone();
                let counts = call.kind == Kind::Distinct;
                call.arguments.extend(each(values, |it| {
                    if counts { binder.folded_value(it) } else { binder.sql(it) }
                })?);
                (call.sql("", call.condition.as_deref(), ""), Some(call))
            }
        };
        let (metric, name, is_zero) =
            (leaf.metric.clone(), leaf.name.clone(), leaf.is_zero_without_rows);
        let (conditions, own) = Default::default();
        Ok(Self { metric, name, sql, call, conditions, own, is_zero, fits: false })
    }

    /// The same aggregate, computed by this call over a rollup's totals.
    pub fn merged(&self, call: Call, may_wrap: bool) -> Self {
        let sql = call.sql("", call.condition.as_deref(), "");
        Self { sql, call: Some(call), fits: !may_wrap, ..self.clone() }
    }

    fn condition(&self) -> Option<String> {
        let own = self.call.as_ref().and_then(|call| call.condition.as_deref()).map(conjunct);
        let all: Vec<_> = own.into_iter().chain(self.conditions.clone()).collect();
        (!all.is_empty()).then(|| all.join(" AND "))
    }
}

pub struct Cells<'a> {
    source: &'a Source,
    known: Known,
    is_grouped: bool,
}

impl<'a> Cells<'a> {
    /// Learns the types of the aggregates, and of the numbers in them.
    pub fn new(
        inputs: Inputs,
        source: &'a Source,
        all: &[Bound],
        is_grouped: bool,
    ) -> Result<Self, Error> {
        let arguments = all.iter().filter_map(|it| it.call.as_ref()?.arguments.first());
        let operands: Vec<_> =
            arguments.flat_map(|argument| arithmetic::operands(argument)).collect();
        let mut known = Known::default();
        inputs.learn(source, &operands, &mut known)?;
        inputs.learn(
            source,
            &all.iter().map(|it| it.sql.clone()).collect::<Vec<_>>(),
            &mut known,
        )?;
        Ok(Self { source, known, is_grouped })
    }

    /// Conditions on a group that fail the statement if the aggregate would be wrong.
    pub fn guards(&self, bound: &Bound, is_shown: bool) -> Vec<String> {
        let Some(call) = &bound.call else { return Vec::new() };
        guards::of(
            self.source,
            &self.known,
            bound,
            call,
            bound.condition().as_deref(),
            is_shown && self.is_grouped,
        )
    }

    /// Whether ClickHouse would get it wrong without wider types.
    pub fn may_wrap(&self, bound: &Bound) -> bool {
        let found = self.known.of(&bound.sql);
        bound.call.as_ref().is_some_and(|it| arithmetic::widen(it, &found, &self.known) != *it)
    }

    /// Whether each row adds what the owner's SQL gives for it, with no arithmetic corrected.
    pub fn is_as_written(&self, bound: &Bound) -> bool {
        let is_sum_of_column = |call: &Call| {
            call.function == "sum" && self.source.column_type(&call.arguments[0]).is_some()
        };
        !self.may_wrap(bound) || bound.call.as_ref().is_some_and(is_sum_of_column)
    }

    /// All of its type that shows in its value.
    pub fn kind_of(&self, bound: &Bound) -> (bool, bool, bool, u32) {
        let found = self.known.of(&bound.sql);
        (found.nullable, found.is_number(), found.is_any(&["Float"]), found.scale)
    }

    pub fn cell(&self, bound: &Bound) -> Cell {
        let (found, condition) = (self.known.of(&bound.sql), bound.condition());
        let rows =
            condition.as_ref().map_or("count()".to_owned(), |test| format!("countIf({test})"));
        let mut cell = Cell {
            has_rows: format!("{rows} > 0"),
            is_zero: bound.is_zero,
            is_decimal: found.may_be(&["Decimal"]),
            is_float: found.is_any(&["Float"]),
            ..Cell::default()
        };
        let Some(written) = &bound.call else {
            let sql = &bound.sql;
            cell.value =
                if self.is_grouped { sql.clone() } else { format!("if(count() = 0, NULL, {sql})") };
            return cell;
        };
        let mut call = match bound.fits {
            true => written.clone(),
            false => arithmetic::widen(written, &found, &self.known),
        };
        cell.is_decimal |= call != *written;
        let mut nullable = found.nullable && !call.arguments.is_empty();
        if let Some(condition) = &condition {
            // `If` computes its arguments for every row, and another row's amount may be out of range.
            let has_amount =
                |sql: &&mut String| !Needs::of(&self.source.table, &[sql]).amounts.is_empty();
            for argument in call.arguments.iter_mut().filter(has_amount) {
                *argument = format!("if({condition}, {argument}, NULL)");
                nullable = true;
            }
        }
        let may_lack_rows = condition.is_some() || !self.is_grouped;
        let (condition, merge) =
            (condition.as_deref(), format!("{}Merge", call.function.trim_end_matches("Merge")));
        let plain = call.sql("", condition, "");
        cell.value = match call.kind {
            _ if !may_lack_rows => plain,
            // With `OrNull`, the server would look for the state of another function.
            Kind::Other if !call.function.ends_with("Merge") => call.sql("OrNull", condition, ""),
            Kind::Distinct if bound.is_zero || !self.is_grouped => plain,
            Kind::Sum if bound.is_zero && !nullable => plain,
            _ => format!("if({rows} = 0, {}, {plain})", cell.blank()),
        };
        let certain = condition.map(|test| format!("ifNull({test}, 0)"));
        let state = call.sql("State", certain.as_deref(), "");
        cell.total =
            (call.kind == Kind::Distinct).then(|| format!("{merge}{}({state})", call.parameters));
        // With a condition, the state forgets that it has seen only NULLs, and merges to 0 or NaN.
        let rows = match condition
            .filter(|_| nullable && !bound.is_zero && call.kind != Kind::Distinct)
        {
            Some(test) => {
                let known =
                    call.arguments.iter().map(|sql| format!(" AND {} IS NOT NULL", operand(sql)));
                format!("countIf({test}{})", known.collect::<String>())
            }
            // A group has a row, so there is no need to count.
            None if !may_lack_rows => "1".to_owned(),
            None => rows,
        };
        let adds_up = ["sum", "count"].contains(&call.function.as_str())
            && !(nullable && condition.is_some());
        let (state, merge) = match self.as_bitmap(&call) {
            Some(call) => (call.sql("State", certain.as_deref(), ""), call.function + "Merge"),
            None if adds_up => (call.sql("", certain.as_deref(), ""), "sum".to_owned()),
            None => (state, merge),
        };
        cell.partial = Some(Partial { state, rows, merge: (merge, call.parameters) });
        cell
    }

    /// The same distinct count with states that merge several times faster, if it is of small integers.
    fn as_bitmap(&self, call: &Call) -> Option<Call> {
        let [argument] = &call.arguments[..] else { return None };
        let found = self.source.column_type(argument).filter(|it| !it.nullable)?;
        let fits = ["UInt8", "UInt16", "UInt32"].contains(&found.family.as_str());
        (fits && call.function == "uniqExact")
            .then(|| Call { function: "groupBitmap".to_owned(), ..call.clone() })
    }
}
