//! A metric as arithmetic over aggregates, each of which says in full which rows it is over.

use plumbline_context::Unit;
use plumbline_sql_lexer::columns;

use super::value::{Op, Value};
use crate::calendars::PeriodKind;
use crate::sql::{Call, Kind, Unnested};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula {
    pub pieces: Vec<Piece>,
    /// An owner's arithmetic here has a division, for which decimals must become floats.
    pub divides: bool,
    /// Its own arithmetic only adds, subtracts and scales.
    pub is_linear: bool,
    /// It has no value where none of its aggregates has rows.
    pub needs_rows: bool,
    /// It is true or false.
    pub is_test: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Sql(String),
    Leaf(Box<Leaf>),
    Nested(Box<Nested>),
    Part(Formula),
    /// Adds nothing to the value, but its groups are in the result.
    Unused(Formula),
    /// A window function that ranks the result's groups by the formula, highest first.
    Rank(&'static str, Formula),
    Only(Box<Only>),
}

/// An aggregate over the rows of one table.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    pub id: usize,
    /// The declared metric that it is part of, if any.
    pub metric: Option<String>,
    /// What a message calls it.
    pub name: String,
    pub aggregate: Aggregate,
    pub rows: Rows,
    /// From the time in the result to the times of its rows, in order.
    pub moves: Vec<Move>,
    pub pick: Option<Pick>,
    pub credit: Option<Credit>,
    /// It is zero over no rows, and otherwise would have no value.
    pub is_zero_without_rows: bool,
    /// Its series has every bucket of the time spine.
    pub fills: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Aggregate {
    /// The call's arguments are SQL from the table's file, and these values come after them.
    Call(Call, Vec<Value>),
    /// An owner's expression that couldn't be taken apart.
    Opaque(String),
}

/// Some rows of a table, and the group that each is in.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    pub table: String,
    /// SQL for the time by which they are placed.
    pub time: Option<String>,
    /// That time is a metric's own, and not the table's.
    pub has_own_time: bool,
    /// The finest unit of that time, if the file gives one.
    pub grain: Option<Unit>,
    pub keys: Vec<Value>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub value: Value,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// The query's own. The whole of a share is without it.
    Query,
    /// The query's own, on a dimension across which a metric means nothing.
    Per,
    Metric,
    /// Inside an offset or a window, so that its time is that of the rows.
    Moved,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Back(i32, Unit),
    /// By a calendar's periods.
    BackIn(i32, PeriodKind),
    ToStartOf(Unit),
    Window(Window),
}

/// The times that lead up to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Window {
    Rolling(i32, Unit),
    ToDate(Unit),
    ToDateIn(PeriodKind),
    /// Since the start of the query's period.
    Running,
    Ever,
}

/// Only the first or last rows count, for each entity and bucket.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    pub is_last: bool,
    pub time: Value,
    pub entity: Vec<Value>,
}

/// The aggregate is over `events`. Each counts for the latest of the leaf's rows that has the same
/// entity, and is not later.
#[derive(Clone, Debug, PartialEq)]
pub struct Credit {
    /// Their keys are the entity's.
    pub events: Rows,
    pub entity: Vec<Value>,
    pub window: Option<(i32, Unit)>,
}

/// An aggregate of a metric's values in finer groups.
#[derive(Clone, Debug, PartialEq)]
pub struct Nested {
    pub id: usize,
    pub call: Call,
    /// Its aggregates have the outer keys first, and then the finer ones.
    pub value: Formula,
    pub test: Option<Formula>,
    /// How many keys that is, and how many of them are the outer ones.
    pub keys: usize,
    pub kept: usize,
    /// Buckets with no rows take part, as zero.
    pub fills: bool,
    /// Buckets that are not whole take no part.
    pub needs_whole_buckets: bool,
    /// Neither do rows with no value for a finer key: all guests together are not one customer.
    pub needs_keys: bool,
    /// It is computed this much earlier, as a whole, and shown at the result's time.
    pub offsets: Vec<(i32, Unit)>,
}

/// A formula that has a value only at some times.
#[derive(Clone, Debug, PartialEq)]
pub struct Only {
    pub formula: Formula,
    pub tests: Vec<KeyTest>,
}

/// Some keys, and the SQL that follows them. Before `IN`, the keys are turned into text.
pub type KeyTest = (Vec<usize>, String);

/// What a statement computes for a formula to use.
#[derive(Clone, Copy)]
pub enum Term<'a> {
    Leaf(&'a Leaf),
    Nested(&'a Nested),
}

impl Term<'_> {
    pub fn id(self) -> usize {
        match self {
            Self::Leaf(leaf) => leaf.id,
            Self::Nested(nested) => nested.id,
        }
    }
}

impl Nested {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        [&self.value].into_iter().chain(&self.test)
    }
}

impl Pick {
    /// Whether each value of this key has its own first or last rows.
    pub fn divides_by(&self, key: &Value) -> bool {
        let source = |value: &Value| value.all().last().map(|it| it.op.clone());
        key.arguments.len() == 1 && source(key) == source(&self.time) || *key == self.time
    }
}

impl Leaf {
    /// An aggregate that repeated rows don't change, for when only its groups matter.
    pub fn presence(id: usize, rows: Rows) -> Self {
        let aggregate =
            Aggregate::Call(Call::of("max", ""), vec![Value::of(Op::Number("1".to_owned()))]);
        let (name, moves) = (String::new(), Vec::new());
        Self {
            id,
            metric: None,
            name,
            aggregate,
            rows,
            moves,
            pick: None,
            credit: None,
            is_zero_without_rows: false,
            fills: false,
        }
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.aggregate {
            Aggregate::Call(call, _) => Some(call),
            Aggregate::Opaque(_) => None,
        }
    }

    /// The array over whose elements it aggregates.
    pub fn elements(&self) -> Option<String> {
        let unnested = match &self.aggregate {
            Aggregate::Call(call, values) => {
                Unnested::of(&call.sql("", call.condition.as_deref(), ""))
                    .or_else(|| values.iter().find_map(Value::unnested))
            }
            Aggregate::Opaque(sql) => Unnested::of(sql),
        };
        unnested.map(|it| it.array)
    }

    /// Whether, over a snapshot table, it takes each entity's latest state. The first rows of a period
    /// are not among those.
    pub fn takes_latest_states(&self) -> bool {
        self.credit.is_none() && self.pick.as_ref().is_none_or(|pick| pick.is_last)
    }

    pub fn window(&self) -> Option<Window> {
        Move::window_among(&self.moves)
    }
}

impl Move {
    pub fn window_among(moves: &[Self]) -> Option<Window> {
        moves.iter().find_map(|step| match step {
            Self::Window(window) => Some(*window),
            _ => None,
        })
    }

    pub fn period_kind(self) -> Option<PeriodKind> {
        match self {
            Self::BackIn(_, kind) | Self::Window(Window::ToDateIn(kind)) => Some(kind),
            _ => None,
        }
    }
}

impl Rows {
    /// The finest bucket of the metric's time among the keys, with its place.
    pub fn bucket(&self) -> Option<(usize, Unit)> {
        let buckets =
            self.keys.iter().enumerate().filter_map(|(at, it)| Some((at, it.time_bucket()?)));
        buckets.min_by_key(|(_, unit)| *unit)
    }

    pub fn has_time_key(&self) -> bool {
        self.keys.iter().any(Value::is_of_time)
    }

    pub fn has_period_key(&self) -> bool {
        self.keys.iter().any(|key| matches!(key.op, Op::Period { .. }) && key.is_of_time())
    }

    /// Whether their series is by a calendar's periods, and not also by the day.
    pub fn is_by_periods(&self) -> bool {
        self.has_period_key() && self.bucket().is_none_or(|(_, unit)| unit > Unit::Day)
    }

    /// Whether a series of them, with these moves, needs the dates of a calendar's periods.
    pub fn follows_calendar(&self, moves: &[Move]) -> bool {
        self.has_time_key() && moves.iter().any(|step| step.period_kind().is_some())
            || self.is_by_periods() && Move::window_among(moves).is_some()
    }

    /// Whether the value reads their time, under that name or as a column.
    pub fn depends_on_time(&self, value: &Value) -> bool {
        let own = columns(self.time.as_deref().unwrap_or_default());
        value.all().iter().any(|part| match &part.op {
            Op::Field(field) if field.path.is_empty() => {
                columns(&field.sql).iter().any(|it| own.contains(it))
            }
            Op::Sql { sql, .. } => columns(sql).iter().any(|it| own.contains(it)),
            other => *other == Op::Time,
        })
    }

    /// The conditions that the query itself gives.
    pub fn asked(&self) -> impl Iterator<Item = &Value> {
        let asked =
            self.conditions.iter().filter(|it| matches!(it.origin, Origin::Query | Origin::Per));
        asked.map(|condition| &condition.value)
    }
}

impl Formula {
    pub fn of(piece: Piece) -> Self {
        Self { pieces: vec![piece], is_linear: true, ..Self::default() }
    }

    pub fn terms(&self) -> Vec<Term<'_>> {
        let terms = self.pieces.iter().flat_map(|piece| match piece {
            Piece::Sql(_) => Vec::new(),
            Piece::Leaf(leaf) => vec![Term::Leaf(leaf)],
            Piece::Nested(nested) => vec![Term::Nested(nested)],
            Piece::Part(part) | Piece::Unused(part) | Piece::Rank(_, part) => part.terms(),
            Piece::Only(only) => only.formula.terms(),
        });
        terms.collect()
    }

    /// Its own, and those of its nested aggregates.
    pub fn leaves(&self) -> Vec<&Leaf> {
        let leaves = self.terms().into_iter().flat_map(|term| match term {
            Term::Leaf(leaf) => vec![leaf],
            Term::Nested(nested) => nested.formulas().flat_map(Self::leaves).collect(),
        });
        leaves.collect()
    }

    /// Its own only.
    pub fn leaves_mut(&mut self) -> Vec<&mut Leaf> {
        let leaves = self.pieces.iter_mut().flat_map(|piece| match piece {
            Piece::Sql(_) | Piece::Nested(_) => Vec::new(),
            Piece::Leaf(leaf) => vec![&mut **leaf],
            Piece::Part(part) | Piece::Unused(part) | Piece::Rank(_, part) => part.leaves_mut(),
            Piece::Only(only) => only.formula.leaves_mut(),
        });
        leaves.collect()
    }

    /// The keys of each of its aggregates, nested or not.
    pub fn keys_mut(&mut self) -> Vec<&mut Vec<Value>> {
        let keys = self.pieces.iter_mut().flat_map(|piece| match piece {
            Piece::Sql(_) => Vec::new(),
            Piece::Leaf(leaf) => vec![&mut leaf.rows.keys],
            Piece::Nested(nested) => {
                let Nested { value, test, .. } = &mut **nested;
                [value].into_iter().chain(test).flat_map(Self::keys_mut).collect()
            }
            Piece::Part(part) | Piece::Unused(part) | Piece::Rank(_, part) => part.keys_mut(),
            Piece::Only(only) => only.formula.keys_mut(),
        });
        keys.collect()
    }

    /// A rough measure of what it takes to plan and write.
    pub fn size(&self) -> usize {
        let sizes = self.pieces.iter().map(|piece| match piece {
            Piece::Sql(sql) => 1 + sql.len() / 10,
            Piece::Leaf(_) => 100,
            Piece::Nested(nested) => nested.formulas().map(Self::size).sum(),
            Piece::Part(part) | Piece::Unused(part) => 1 + part.size(),
            Piece::Rank(_, part) => 2 * part.size(),
            Piece::Only(only) => 1 + only.formula.size(),
        });
        sizes.sum()
    }

    /// Whether it, or any part of it, compares one thing with another.
    pub fn has_test(&self) -> bool {
        self.is_test || self.has(&|piece| matches!(piece, Piece::Part(part) if part.is_test))
    }

    /// Whether it only adds and scales terms that pass the test.
    fn is_sum_of(&self, test: &impl Fn(Term) -> bool) -> bool {
        let fits = |piece: &Piece| match piece {
            Piece::Sql(_) | Piece::Unused(_) => true,
            Piece::Leaf(leaf) => test(Term::Leaf(leaf)),
            Piece::Nested(nested) => test(Term::Nested(nested)),
            Piece::Part(part) => part.is_sum_of(test),
            Piece::Rank(..) | Piece::Only(_) => false,
        };
        self.is_linear && self.pieces.iter().all(fits)
    }

    /// Whether it only adds and scales aggregates of these kinds, so that it has a total.
    pub fn is_made_of(&self, kinds: &[Kind]) -> bool {
        self.is_sum_of(&|term| match term {
            Term::Leaf(leaf) => leaf.call().is_some_and(|call| {
                kinds.contains(&call.kind) && (call.kind == Kind::Sum || leaf.moves.is_empty())
            }),
            Term::Nested(_) => false,
        })
    }

    /// Whether it is a sum in each bucket in which it has a value.
    pub fn adds_up_over_time(&self) -> bool {
        let fits = |piece: &Piece| match piece {
            Piece::Part(part) => part.adds_up_over_time(),
            Piece::Only(only) => only.formula.adds_up_over_time(),
            other => Self::of(other.clone()).is_made_of(&[Kind::Sum]),
        };
        self.is_linear && self.pieces.iter().all(fits)
    }

    pub fn is_zero_without_rows(&self) -> bool {
        self.is_sum_of(&|term| match term {
            Term::Leaf(leaf) => leaf.is_zero_without_rows,
            Term::Nested(nested) => nested.call.kind == Kind::Sum,
        })
    }

    /// Whether any part of it passes the test.
    pub fn has(&self, test: &impl Fn(&Piece) -> bool) -> bool {
        self.pieces.iter().any(|piece| match piece {
            _ if test(piece) => true,
            Piece::Part(part) | Piece::Rank(_, part) => part.has(test),
            Piece::Only(only) => only.formula.has(test),
            _ => false,
        })
    }

    pub fn ranks(&self) -> bool {
        self.has(&|piece| matches!(piece, Piece::Rank(..)))
    }
}
