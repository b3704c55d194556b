//! Groups a large table by its join keys before it is joined, so that only the groups are looked up.

use plumbline_proto::Error;

use super::Writer;
use super::grouped::{Cell, Grouped, Input, Partial};
use crate::lists::distinct;
use crate::plan::Scan;
use crate::resolve::{Op, Value};
use crate::sql::{Select, aliased, name};
use crate::table::{Needs, Reading, Source};

/// Aggregates whose states are small.
const CHEAP: [&str; 5] = ["sum", "count", "min", "max", "avg"];
/// How many rows there must be, at least, for each group that there could be.
const ROWS_PER_GROUP: u64 = 20;
/// How many weeks, or longer buckets, a series is taken to have.
const BUCKETS: u64 = 100;

/// The joins and the columns from which the keys of related tables can be found.
struct Links {
    joins: Vec<String>,
    columns: Vec<String>,
}

impl Writer<'_> {
    /// The same groups as `plain`, which is the scan with its joins made for every row.
    pub(super) fn grouping_first(&self, scan: &Scan, plain: Grouped) -> Result<Grouped, Error> {
        let Input::Table { source, parts, reading } = &plain.input else { return Ok(plain) };
        let is_cheap = scan.items.iter().all(|item| {
            let leaf = &item.leaf;
            leaf.call().is_some_and(|call| CHEAP.contains(&call.function.as_str()))
                && leaf.pick.is_none()
                && leaf.credit.is_none()
                && leaf.elements().is_none()
        });
        let fits = is_cheap && source.is_large() && parts.is_empty() && plain.having.is_empty();
        let Some(links) = fits.then(|| links(source, &scan.rows().keys, &plain)).flatten() else {
            return Ok(plain);
        };

        let columns: Vec<_> = links.columns.iter().map(|column| name(column)).collect();
        let mut select = Select { group_by: columns.clone(), ..Select::of(columns) };
        let mut keys = plain.keys.clone();
        for key in keys.iter_mut().filter(|sql| !source.reads_join(sql)) {
            let alias = self.name("key");
            select.columns.push(aliased(key, &alias));
            select.group_by.push(alias.clone());
            *key = alias;
        }
        let mut cells = plain.cells.clone();
        for cell in cells.values_mut() {
            let Some(partial) = cell.partial.take() else { return Ok(plain) };
            let (state, count) = (self.name("part"), self.name("rows"));
            select
                .columns
                .extend([aliased(&partial.state, &state), aliased(&partial.rows, &count)]);
            let ((merge, parameters), rows) = (&partial.merge, format!("sum({count})"));
            *cell = Cell {
                value: format!("if({rows} > 0, {merge}{parameters}({state}), {})", cell.blank()),
                has_rows: format!("{rows} > 0"),
                partial: Some(Partial {
                    state: match merge.as_str() {
                        "sum" => format!("sum({state})"),
                        _ => format!("{merge}State{parameters}({state})"),
                    },
                    rows,
                    merge: partial.merge.clone(),
                }),
                ..cell.clone()
            };
        }
        let (conditions, early) =
            plain.conditions.iter().cloned().partition(|sql| links.can_give(source, sql));
        select.conditions = early;
        let source = Box::new(source.with_rows(source.read(select, *reading)?));
        let input = Input::Table { source, parts: Vec::new(), reading: Reading::Exact };
        Ok(Grouped { cells, conditions, ..Grouped::from(input, keys) })
    }
}

impl Links {
    fn can_give(&self, source: &Source, sql: &str) -> bool {
        let needs = Needs::of(&source.table, &[sql]);
        !needs.joins.is_empty()
            && needs.amounts.is_empty()
            && needs.joins.keys().all(|join| self.joins.contains(join))
            && needs.columns.iter().all(|column| self.columns.contains(column))
    }
}

/// None unless there are far fewer groups than rows, and nothing else needs those joins for each row.
fn links(source: &Source, keys: &[Value], plain: &Grouped) -> Option<Links> {
    let (related, own): (Vec<_>, Vec<_>) =
        keys.iter().zip(&plain.keys).partition(|(_, sql)| source.reads_join(sql));
    let joins = distinct(
        related.iter().flat_map(|(_, sql)| Needs::of(&source.table, &[sql]).joins.into_keys()),
    );
    let used = source.table.joins.iter().filter(|join| joins.contains(&join.name));
    let on = Needs::of(&source.table, &used.flat_map(|join| join.on.keys()).collect::<Vec<_>>());
    let links = Links { joins, columns: on.columns.into_iter().collect() };

    let values = own.iter().map(|(key, _)| match &key.op {
        Op::Bucket(unit) if *unit >= plumbline_context::Unit::Week => Some(BUCKETS),
        Op::Field(field) => {
            Some(source.facts.values.get(&field.dimension.name)?.values.len() as u64)
        }
        _ => None,
    });
    let mut sizes = links.joins.iter().map(|join| source.joined_rows(join)).chain(values);
    let rows_needed = sizes.try_fold(ROWS_PER_GROUP, |product, size| product.checked_mul(size?))?;

    let states = plain.cells.values().filter_map(|cell| Some(cell.partial.as_ref()?.state.clone()));
    let early = plain.conditions.iter().filter(|sql| !links.can_give(source, sql)).cloned();
    let for_each_row = Needs::of(
        &source.table,
        &states.chain(early).chain(source.existence()).collect::<Vec<_>>(),
    );
    let fits = !related.is_empty()
        && rows_needed <= source.facts.rows?
        && related.iter().all(|(_, sql)| links.can_give(source, sql))
        && links.columns.iter().all(|column| source.column_type(&name(column)).is_some())
        && links.joins.iter().all(|join| !for_each_row.joins.contains_key(join));
    fits.then_some(links)
}
