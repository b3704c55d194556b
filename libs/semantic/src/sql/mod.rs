//! Writes a request as ClickHouse SQL. No statement has a SETTINGS clause or depends on a setting.

mod aggregate;
mod arithmetic;
mod arrays;
mod fill;
mod filter;
mod from;
mod guards;
mod measure;
mod needs;
mod probes;
mod scan;
mod select;
mod snapshot;
mod source;
mod standing;
mod text;
mod time;
mod timing;
mod types;
mod versions;

pub use arrays::{Unnested, per_row};
pub use filter::condition;
pub use from::{join_rows, key_names};
use plumbline_proto::{ColumnFacts, Error};
pub use probes::probes;
use scan::{Scan, Side};
pub use select::{Select, aliased, nested};
pub use snapshot::carries_forward;
pub use source::{Reading, Source, Statement};
pub use text::{closing, dimension_sql, literal, name, operand, spell, split, table_name, tidy};
pub use time::Clock;
pub use timing::Resolution;
pub use types::{Known, Type};
pub use versions::{Versions, row_key};

use crate::request::{Request, Rows};

pub fn statement(request: &Request, known: &Known) -> Result<Statement, Error> {
    if request.lists_rows { listing(request, known) } else { aggregate::statement(request, known) }
}

/// Counts the rows of the period that pass the filters and segments.
pub fn count(request: &Request, known: &Known) -> Result<Statement, Error> {
    let mut all = rows_read(request);
    all.iter_mut().for_each(|rows| rows.filters.clear());
    let wanted: Vec<_> = all.iter().map(|rows| (rows, Side::Current)).collect();
    let scan = Scan::new(request, known, &wanted)?;
    scan.read(Select::of(["count()".to_owned()]))
}

fn rows_read(request: &Request) -> Vec<Rows> {
    if request.measures.is_empty() {
        return vec![Rows::default()];
    }
    let leaves = request.leaves().map(|leaf| {
        let own = leaf.call.as_ref().and_then(|call| call.condition.clone());
        Rows {
            filters: leaf.rows.filters.iter().cloned().chain(own).collect(),
            ..leaf.rows.clone()
        }
    });
    leaves.collect()
}

fn listing(request: &Request, known: &Known) -> Result<Statement, Error> {
    let (table, all) = (request.table(), rows_read(request));
    let wanted: Vec<_> = all.iter().map(|rows| (rows, Side::Current)).collect();
    let shown = table.record.iter().flat_map(|record| &record.show);
    let mut select = Select::of(shown.map(|sql| tidy(sql)));
    if select.columns.is_empty() {
        let stored = request.source.facts.columns.iter().filter(|column| !column.computed);
        select.columns = stored.map(shown_column).collect();
    }
    if select.columns.is_empty() {
        select.columns.push("*".to_owned());
    }
    let asked = request.sort.as_ref().map(|sort| direction(&tidy(&sort.by), sort.ascending));
    let newest = request.row_time().map(|time| direction(&tidy(&time), false));
    let ties = table.grain.iter().map(|column| tidy(column));
    select.order_by = crate::request::distinct(asked.into_iter().chain(newest).chain(ties));
    select.limit = request.query.limit;
    Scan::new(request, known, &wanted)?.read(select)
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

fn direction(sql: &str, ascending: bool) -> String {
    if ascending { sql.to_owned() } else { format!("{sql} DESC") }
}
