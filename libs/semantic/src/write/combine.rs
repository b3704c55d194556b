//! The operators that read other operators' groups: putting them side by side, and aggregating them.

use std::collections::BTreeMap;

use plumbline_proto::Error;

use super::formula::Formulas;
use super::grouped::{Cell, Grouped, over, picked};
use super::{Use, Writer};
use crate::lists::each;
use crate::plan::{Node, Regroup, Slot};
use crate::sql::{Kind, Select, Statement, aliased};
use crate::time::add;

/// The columns that carry one aggregate through a union.
struct Carried {
    cell: Cell,
    value: String,
    has_rows: String,
    total: Option<String>,
    /// A grid has rows for it too, which hold no value.
    is_filled: bool,
}

impl Writer<'_> {
    /// A union and a GROUP BY, unlike a full join, match NULL keys and depend on no setting.
    pub(super) fn combine(&self, nodes: &[Node], purpose: Use) -> Result<Grouped, Error> {
        let inputs = each(nodes, |node| self.node(node, purpose))?;
        let keys = self.names("key", inputs.first().map_or(0, |input| input.keys.len()));
        let mut carried = BTreeMap::<Slot, Carried>::new();
        for (slot, cell) in inputs.iter().flat_map(|input| &input.cells) {
            carried.entry(*slot).and_modify(|it| it.is_filled = true).or_insert_with(|| Carried {
                cell: cell.clone(),
                value: self.name("value"),
                has_rows: self.name("has_rows"),
                total: (cell.total.is_some() && matches!(purpose, Use::Totalled(_)))
                    .then(|| self.name("total")),
                is_filled: false,
            });
        }
        let blank = inputs.iter().any(|input| input.blank.is_some()).then(|| self.name("blank"));
        let window = match purpose {
            Use::Totalled(partition) => over(&picked(&keys, partition), ""),
            _ => String::new(),
        };
        let branches = each(&inputs, |input| {
            let mut select = Select::default();
            for (slot, names) in &carried {
                let cell = input.cells.get(slot);
                let nullable = |sql: Option<String>| {
                    sql.map_or("NULL".to_owned(), |it| format!("toNullable({it})"))
                };
                select
                    .columns
                    .push(aliased(&nullable(cell.map(|it| it.value.clone())), &names.value));
                select.columns.push(aliased(cell.map_or("0", |it| &it.has_rows), &names.has_rows));
                let total =
                    cell.and_then(|it| it.total.as_ref()).map(|total| format!("{total} {window}"));
                select
                    .columns
                    .extend(names.total.iter().map(|name| aliased(&nullable(total.clone()), name)));
            }
            select.columns.extend(
                blank.iter().map(|name| aliased(input.blank.as_deref().unwrap_or("0"), name)),
            );
            input.read_keys(&keys, select)
        })?;
        let cells = carried.into_iter().map(|(slot, it)| {
            let (any, has_rows) = (format!("any({})", it.value), format!("max({})", it.has_rows));
            let value = match it.cell.is_zero {
                true if it.is_filled => format!("ifNull({any}, 0)"),
                true => format!("if({has_rows}, {any}, 0)"),
                false => any,
            };
            let total = it.total.map(|total| format!("max(any({total}))"));
            (slot, Cell { total, ..it.cell.seen_as(value, has_rows) })
        });
        let blank = blank.map(|name| format!("min({name})"));
        Ok(Grouped {
            cells: cells.collect(),
            blank,
            ..Grouped::over(&Statement::union(branches), keys)
        })
    }

    pub(super) fn regroup(&self, regroup: &Regroup) -> Result<Grouped, Error> {
        let (nested, side) = (&regroup.nested, regroup.side);
        let grouped = self.node(&regroup.input, Use::Aggregated)?;
        let (keys, value) = (self.names("key", grouped.keys.len()), self.name("value"));
        let formulas = Formulas {
            grouped: &grouped,
            keys: &keys,
            ranked_within: keys[..nested.kept].to_vec(),
        };
        let mut select = Select::of([aliased(&formulas.value(&nested.value, side), &value)]);
        let mut conditions = Vec::new();
        if let Some(test) = &nested.test {
            conditions.push(self.name("passes"));
            select.columns.push(aliased(&formulas.value(test, side), &conditions[0]));
        }
        let finer = keys[nested.kept..].iter().filter(|_| nested.needs_keys);
        conditions.extend(finer.map(|key| format!("{key} IS NOT NULL")));
        if let Some((key, unit, starts)) = &regroup.skipped {
            conditions.extend(
                starts
                    .iter()
                    .map(|it| format!("{} != {}", keys[*key], self.calendar.constant(it, *unit))),
            );
        }
        let mut call = nested.call.clone();
        call.arguments.extend((call.function != "count").then_some(value));
        call.arguments.extend(keys.last().filter(|_| call.function.starts_with("arg")).cloned());
        let is_zero = call.kind != Kind::Other;
        let is_exact =
            ["count", "uniqExact", "sum", "min", "max"].contains(&call.function.as_str());
        let cell = Cell {
            value: match call.function.as_str() {
                "sum" => format!("if(count() = 0, 0, {})", call.sql("", None, "")),
                _ => call.sql(if is_zero { "" } else { "OrNull" }, None, ""),
            },
            has_rows: "count() > 0".to_owned(),
            is_zero,
            is_decimal: true,
            is_float: !is_exact || formulas.may_be_infinite(&nested.value, side),
            ..Cell::default()
        };
        let rows = grouped.read_keys(&keys, select)?;
        let cells = [((nested.id, side), cell)].into();
        let outer =
            nested.value.leaves().first().map(|it| it.rows.keys.clone()).unwrap_or_default();
        let shown = keys[..nested.kept].iter().zip(outer).map(|(name, key)| {
            let offsets = nested.offsets.iter().filter(|_| key.is_of_time());
            offsets.fold(name.clone(), |time, (count, unit)| add(*unit, &time, count))
        });
        Ok(Grouped { cells, conditions, ..Grouped::over(&rows, shown.collect()) })
    }
}
