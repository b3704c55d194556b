//! Statements over single rows: listing them, and finding whether there are any.

use plumbline_proto::{ColumnFacts, Error};

use super::grouped::{Grouped, Input};
use super::scan::any_of;
use super::values::Binder;
use super::{Use, Writer};
use crate::lists::{distinct, each};
use crate::lookups::Inputs;
use crate::plan::{Item, Node, Scan, Side};
use crate::resolve::{Leaf, Listing, Origin, Request, Rows, Shape, Value};
use crate::sql::{Select, Statement, Type, aliased, direction, name, tidy};
use crate::table::Reading;

/// Gives 1 if the period has rows that pass the query's own conditions, and otherwise 0.
pub fn has_rows(inputs: Inputs, request: &Request) -> Result<Statement, Error> {
    let (writer, is_listed) =
        (Writer::new(inputs, request), matches!(request.shape, Shape::Rows(_)));
    let all =
        request.leaves().map(|leaf| &leaf.rows).chain(is_listed.then_some(&request.rows)).map(
            |rows| {
                let mut rows = Rows { keys: Vec::new(), ..rows.clone() };
                rows.conditions.retain(|it| matches!(it.origin, Origin::Query | Origin::Per));
                rows
            },
        );
    let scans = distinct(all).into_iter().enumerate().map(|(id, rows)| {
        Node::Scan(Scan::of(Item::new(&Leaf::presence(id, rows), Side::Current, request.period)))
    });
    let grouped = writer.node(&Node::Combine(scans.collect()), Use::Shown)?;
    let tests: Vec<_> = grouped.cells.values().map(|cell| cell.has_rows.as_str()).collect();
    grouped.read(Select::of([format!("toUInt8({})", tests.join(" OR "))]))
}

impl Writer<'_> {
    pub(super) fn listing(&self, request: &Request, listing: &Listing) -> Result<Statement, Error> {
        let (rows, period) = (&request.rows, request.period);
        let mut binder = self.binder(rows, period)?;
        binder.source.versions.clone()?;
        let is_state = binder.source.table.snapshot.is_some() && !request.measures.is_empty();
        let mut conditions =
            if is_state { Vec::new() } else { binder.within(period, rows.has_own_time)? };
        let lists =
            each(&listing.rows, |rows| each(&rows.conditions, |it| binder.condition(&it.value)))?;
        binder.source.open_markers(&lists.concat().join(" "));
        conditions.extend(any_of(&distinct(lists)));
        let parts = is_state.then(|| binder.latest_states(rows, period, &mut [])).transpose()?;

        let shown = each(&listing.columns, |(_, value)| binder.whole_row(value))?;
        let asked = each(&listing.order, |(value, ascends)| {
            binder.whole_row(value).map(|sql| direction(&sql, *ascends))
        })?;
        let first_by = each(&listing.within, |value| binder.key(value))?;
        let newest = rows.time.iter().map(|time| direction(&tidy(time), false));
        let ties = binder.source.table.grain.iter().map(|column| tidy(column));
        let mut select = Select {
            order_by: distinct(asked.into_iter().chain(newest).chain(ties)),
            ..Select::default()
        };
        match request.query.limit {
            limit if first_by.is_empty() || limit == 0 => select.limit = limit,
            limit => (select.first_by, select.limit_each) = (first_by, limit),
        }
        select.columns = own_columns(&binder);
        let parts = parts.into_iter().map(|(part, _)| part).collect();
        let input =
            Input::Table { source: Box::new(binder.source), parts, reading: Reading::Exact };
        let read = [&shown[..], &select.order_by, &select.first_by].concat();
        let grouped = Grouped { conditions, ..Grouped::from(input, read) };
        if !shown.is_empty() {
            let mut taken = grouped.names_in_use();
            let columns = listing.columns.iter().zip(&shown).map(|((key, _), sql)| {
                let mut alias = key.name.clone();
                while name(&alias) != *sql && !taken.insert(alias.clone()) {
                    alias.push('_');
                }
                aliased(sql, &alias)
            });
            select.columns = columns.collect();
        }
        grouped.read(select)
    }
}

impl Binder<'_> {
    /// An array is shown whole, so that its row is listed once.
    fn whole_row(&mut self, value: &Value) -> Result<String, Error> {
        let sql = self.sql(value)?;
        Ok(self.unnested(&sql).map_or(sql, |unnested| unnested.mapped()))
    }
}

/// Those that the table's file shows, or else all that are stored.
fn own_columns(binder: &Binder) -> Vec<String> {
    let source = &binder.source;
    let shown: Vec<_> =
        source.table.record.iter().flat_map(|record| &record.show).map(|sql| tidy(sql)).collect();
    let stored: Vec<_> =
        source.facts.columns.iter().filter(|column| !column.computed).map(shown_column).collect();
    [shown, stored].into_iter().find(|all| !all.is_empty()).unwrap_or_else(|| vec!["*".to_owned()])
}

/// The state of an aggregate is bytes, so its value is shown.
fn shown_column(column: &ColumnFacts) -> String {
    match Type::parse(&column.r#type).is_any(&["AggregateFunction"]) {
        true => aliased(
            &format!("finalizeAggregation({})", name(&column.name)),
            &format!("{}_value", column.name),
        ),
        false => name(&column.name),
    }
}
