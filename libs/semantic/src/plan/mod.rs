//! From a request to a tree of operators. Each operator gives one row for each group, with a value
//! for some of the request's aggregates.

mod filling;
mod moves;
mod periods;
mod scans;

use std::fmt;

use jiff::ZonedDateTime;
use plumbline_context::Unit;
use plumbline_proto::Error;

use crate::lists::distinct;
use crate::lookups::Inputs;
use crate::resolve::{Formula, Leaf, Move, Nested, Request, Rows, Shape, Share, Term, Value};
use crate::time::{Buckets, Calendar, Extent, Span};

/// One of the values that a query wants of a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Current,
    Previous,
    /// The current period without the query's conditions, as the whole of a share.
    Whole,
}

/// An aggregate's id, and which of its values is meant.
pub type Slot = (usize, Side);

pub enum Node {
    Scan(Scan),
    Shift(Box<Shift>),
    Regroup(Box<Regroup>),
    Grid(Box<Grid>),
    /// The groups of all of these, with each one's aggregates side by side.
    Combine(Vec<Node>),
}

/// One pass over a table. Its aggregates have the same keys and time, and each its own conditions.
pub struct Scan {
    pub items: Vec<Item>,
    /// No row outside these periods is needed. Empty means that any may be.
    pub needed: Vec<Span>,
}

pub struct Item {
    pub slot: Slot,
    pub leaf: Leaf,
    pub span: Span,
}

/// Aggregates for each step of time, handed on to the times that an offset or a window gives them to.
pub struct Shift {
    /// Its first key is the step, and the rest are those of `keys` that are not of time.
    pub scan: Scan,
    pub spine: Spine,
    pub keys: Vec<Value>,
    /// For each of the scan's items.
    pub moves: Vec<Vec<Move>>,
}

/// The times that a series has.
#[derive(Clone, PartialEq)]
pub struct Spine {
    pub step: Unit,
    pub span: Span,
    pub times: Times,
    pub conditions: Vec<Value>,
}

#[derive(Clone, PartialEq)]
pub enum Times {
    OfTable(String),
    Generated(Buckets),
}

/// An aggregate of a formula's values in finer groups.
pub struct Regroup {
    pub side: Side,
    pub nested: Nested,
    pub input: Node,
    /// A key, and the buckets of it that take no part.
    pub skipped: Option<(usize, Unit, Vec<ZonedDateTime>)>,
}

/// Groups with no aggregates of their own: each of some times with each of some groups.
pub struct Grid {
    /// One that is not of time is NULL if there are no `groups`.
    pub keys: Vec<Value>,
    pub spine: Option<Spine>,
    pub groups: Option<Groups>,
    /// The aggregates that count as having rows here.
    pub present: Vec<Slot>,
    /// Has the keys of time. Its buckets are left out.
    pub except: Option<Node>,
}

pub enum Groups {
    Of(Node),
    /// Those that the table has had, and that the query is about.
    Known(Box<KnownGroups>),
}

pub struct KnownGroups {
    /// With the query's own conditions.
    pub rows: Rows,
    /// The other conditions of each aggregate.
    pub own: Vec<Vec<Value>>,
    pub period: Span,
    /// The query asked for them, and didn't only rank or test them.
    pub is_asked: bool,
}

/// An aggregate to compute, for one period.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    term: Term<'a>,
    side: Side,
    span: Span,
}

pub struct Planner<'a> {
    inputs: Inputs<'a>,
    calendar: &'a Calendar,
    /// Each table and time that the query aggregates. Its series run over the rows of them all.
    times: Vec<(String, String)>,
    /// Series go on past the last row, to now.
    until_now: bool,
    /// The groups are added up, which takes the states of distinct counts.
    adds_up: bool,
}

pub fn plan(inputs: Inputs, request: &Request) -> Result<Node, Error> {
    let planner = Planner {
        until_now: request.query.fill,
        adds_up: request.share.is_some(),
        ..Planner::new(inputs, &request.calendar, request.leaves())
    };
    let wanted = |formula, side, span| {
        Formula::terms(formula).into_iter().map(move |term| Wanted { term, side, span })
    };
    let crosses_spine = matches!(request.shape, Shape::Values(_, true));
    let period = if crosses_spine { Span::default() } else { request.period };
    let mut all: Vec<_> =
        request.formulas().flat_map(|it| wanted(it, Side::Current, period)).collect();
    for formula in request.measures.iter().map(|measure| &measure.formula) {
        all.extend(
            request.previous.into_iter().flat_map(|span| wanted(formula, Side::Previous, span)),
        );
        all.extend(
            wanted(formula, Side::Whole, period)
                .filter(|_| request.share == Some(Share::Unfiltered)),
        );
    }
    let mut nodes = planner.nodes(all)?;
    if crosses_spine {
        return planner.crossed(request, (!nodes.is_empty()).then(|| combined(nodes)));
    }
    if request.fills {
        nodes.push(planner.empty_groups(request)?);
    }
    Ok(combined(nodes))
}

/// For a metric over all time, apart from any query.
pub fn plan_formula(inputs: Inputs, calendar: &Calendar, formula: &Formula) -> Result<Node, Error> {
    let planner = Planner::new(inputs, calendar, formula.leaves().into_iter());
    let wanted = formula.terms().into_iter().map(|term| Wanted {
        term,
        side: Side::Current,
        span: Span::default(),
    });
    planner.nodes(wanted.collect()).map(combined)
}

fn combined(mut nodes: Vec<Node>) -> Node {
    if nodes.len() == 1 { nodes.remove(0) } else { Node::Combine(nodes) }
}

impl<'a> Planner<'a> {
    fn new<'l>(
        inputs: Inputs<'a>,
        calendar: &'a Calendar,
        leaves: impl Iterator<Item = &'l Leaf>,
    ) -> Self {
        let times =
            leaves.filter_map(|leaf| Some((leaf.rows.table.clone(), leaf.rows.time.clone()?)));
        Self { inputs, calendar, times: distinct(times), until_now: false, adds_up: false }
    }

    fn extent(&self) -> Result<Option<Extent>, Error> {
        let mut all = Vec::new();
        for (table, time) in &self.times {
            all.extend(self.inputs.extent(table, time, &self.calendar.zone.name)?);
        }
        Ok(Extent::of_all(all))
    }

    fn nodes(&self, wanted: Vec<Wanted>) -> Result<Vec<Node>, Error> {
        let (mut items, mut nodes) = (Vec::new(), Vec::new());
        for Wanted { term, side, span } in wanted {
            match term {
                Term::Leaf(leaf) => items.push(Item::new(leaf, side, span)),
                Term::Nested(nested) => nodes.push(self.regroup(nested, side, span)?),
            }
        }
        nodes.splice(0..0, self.scans(items)?);
        Ok(nodes)
    }

    fn regroup(&self, nested: &Nested, side: Side, span: Span) -> Result<Node, Error> {
        let span = if nested.offsets.is_empty() { span } else { self.earlier(nested, span)? };
        let terms = nested.formulas().flat_map(Formula::terms);
        let mut nodes = self.nodes(terms.map(|term| Wanted { term, side, span }).collect())?;
        let leaves: Vec<_> = nested.formulas().flat_map(Formula::leaves).collect();
        let mut skipped = None;
        if let Some(first) = leaves.first().filter(|_| nested.fills) {
            nodes.push(self.empty_buckets(&leaves, nested.keys, span)?);
            let finer = first.rows.keys[..nested.keys].iter().enumerate().skip(nested.kept);
            let finest =
                finer.filter_map(|(at, key)| Some((at, key.time_bucket()?))).min_by_key(|it| it.1);
            if let Some((key, unit)) = finest.filter(|_| nested.needs_whole_buckets) {
                skipped = Some((key, unit, self.calendar.clipped(span, unit, self.extent()?)));
            }
        }
        Ok(Node::Regroup(Box::new(Regroup {
            side,
            nested: nested.clone(),
            input: combined(nodes),
            skipped,
        })))
    }
}

/// The operators and their tables, such as `combine(scan(shop.orders), shift(shop.visits))`.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scan(scan) => write!(f, "scan({})", scan.rows().table),
            Self::Shift(shift) => write!(f, "shift({})", shift.scan.rows().table),
            Self::Regroup(regroup) => write!(f, "regroup({})", regroup.input),
            Self::Grid(_) => write!(f, "grid"),
            Self::Combine(all) => {
                write!(
                    f,
                    "combine({})",
                    all.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}
