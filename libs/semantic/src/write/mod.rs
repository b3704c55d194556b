//! Writes a plan as ClickHouse SQL. No statement has a SETTINGS clause or depends on a setting.

mod aggregate;
mod combine;
mod formula;
mod grid;
mod grouped;
mod grouping_first;
mod guards;
mod listing;
mod pairing;
mod result;
mod rollup;
mod scan;
mod selection;
mod sequels;
mod sets;
mod shift;
mod snapshot;
mod standing;
mod storage;
mod values;

use std::cell::{Cell, RefCell};

pub use listing::has_rows;
use plumbline_proto::Error;
pub use selection::among;

use self::grouped::Grouped;
use crate::lookups::Inputs;
use crate::plan::Node;
use crate::resolve::{Request, Shape};
use crate::rollup::Demand;
use crate::sql::Statement;
use crate::time::Calendar;

pub fn statement(inputs: Inputs, request: &Request) -> Result<Statement, Error> {
    let writer = Writer::new(inputs, request);
    match &request.shape {
        Shape::Rows(listing) => writer.listing(request, listing),
        Shape::Metrics | Shape::Values(..) => writer.result(request),
    }
}

/// What each of the statement's passes over a table would need of a rollup.
pub fn demands(inputs: Inputs, request: &Request) -> Vec<Demand> {
    let writer = Writer { demands: Some(Vec::new()).into(), ..Writer::new(inputs, request) };
    let is_written = !request.lists_rows() && writer.result(request).is_ok();
    writer.demands.take().filter(|_| is_written).unwrap_or_default()
}

/// ClickHouse's default `max_query_size`.
const MOST_BYTES: usize = 256 * 1024;
/// For all the expressions that are written on the way to one statement.
const MOST_BYTES_IN_ALL: usize = 8 * MOST_BYTES;

struct Writer<'a> {
    inputs: Inputs<'a>,
    calendar: &'a Calendar,
    names: Cell<usize>,
    bytes: Cell<usize>,
    /// Set while they are being collected.
    demands: RefCell<Option<Vec<Demand>>>,
}

/// What the operator above does with an operator's groups.
#[derive(Clone, Copy, PartialEq)]
enum Use<'a> {
    /// Each is shown, so one that has no value misleads nobody.
    Shown,
    /// They are added up, within each value of these keys.
    Totalled(&'a [usize]),
    Aggregated,
}

impl<'a> Writer<'a> {
    fn new(inputs: Inputs<'a>, request: &'a Request) -> Self {
        let (names, bytes, demands) = Default::default();
        Self { inputs, calendar: &request.calendar, names, bytes, demands }
    }

    /// Some functions repeat an argument, so a short expression could otherwise double at each level.
    fn check_size(&self, sql: &str) -> Result<(), Error> {
        self.bytes.set(self.bytes.get() + sql.len());
        let fits = sql.len() <= MOST_BYTES && self.bytes.get() <= MOST_BYTES_IN_ALL;
        if fits { Ok(()) } else { Err(crate::too_large()) }
    }

    /// A name for a column that no other in the statement has, since an alias hides its namesakes.
    fn name(&self, stem: &str) -> String {
        self.names.set(self.names.get() + 1);
        format!("_{stem}_{}", self.names.get())
    }

    fn names(&self, stem: &str, count: usize) -> Vec<String> {
        (0..count).map(|_| self.name(stem)).collect()
    }

    fn node(&self, node: &Node, purpose: Use) -> Result<Grouped, Error> {
        match node {
            Node::Scan(scan) => self.scan(scan, purpose),
            Node::Shift(shift) => self.shift(shift),
            Node::Regroup(regroup) => self.regroup(regroup),
            Node::Grid(grid) => self.grid(grid),
            Node::Combine(nodes) => self.combine(nodes, purpose),
        }
    }
}
