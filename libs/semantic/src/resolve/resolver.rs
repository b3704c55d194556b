//! What is carried down a query's expressions while their names are looked up, and what is
//! gathered on the way.

use plumbline_context::{Metric, Table, Unit};
use plumbline_proto::{Error, Filter};

use super::formula::{Condition, Move, Origin, Rows};
use super::names;
use super::value::{Field, Value};
use crate::invalid;
use crate::lists::each;
use crate::lookups::Inputs;
use crate::sql::tidy;
use crate::syntax::Expr;
use crate::time::{Calendar, Span};

/// How many expressions one query may come to, with its metrics' definitions written out.
const MOST_STEPS: usize = 20_000;
/// How deep those may be nested. This also ends a metric that is defined by itself.
const MOST_DEPTH: usize = 60;
/// Some functions repeat an argument, so a short query could otherwise double at each level.
const MOST_SIZE: usize = 200_000;

pub struct Resolver<'a> {
    pub inputs: Inputs<'a>,
    pub calendar: &'a Calendar,
    pub period: Span,
    pub compares: bool,
    /// The grain of `metric_time` where the query gives none.
    pub default_grain: Unit,
    /// The finest bucket that the query is grouped by.
    pub grain: Option<Unit>,
    pub used: Used,
    steps: usize,
    depth: usize,
    size: usize,
    ids: usize,
}

/// What a query rests on.
#[derive(Clone, Debug, Default)]
pub struct Used {
    /// Each with its table.
    pub metrics: Vec<(String, Metric)>,
    /// Dimensions, segments and joins, as `db.table.name`.
    pub subsets: Vec<String>,
    pub has_draft_join: bool,
    /// It has an offset or a window, so it may read rows outside its period.
    pub has_moves: bool,
    pub columns: Vec<String>,
    /// The query itself, and not a definition, names a column or makes an aggregate.
    pub has_own_column: bool,
    pub has_own_aggregate: bool,
    /// It gives a text that isn't just compared with, and so can end up among the result's cells.
    pub has_own_label: bool,
    /// The dimensions across which some metric means nothing.
    pub per: Vec<String>,
    /// The quoted texts that the query itself gives.
    pub texts: Vec<String>,
    /// Values that the query's expressions compare dimensions with, which may be misspelt.
    pub compared: Vec<(Field, Vec<String>)>,
    pub notes: Vec<String>,
}

/// What holds for every aggregate below some point of an expression.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub keys: Vec<Key>,
    pub conditions: Vec<(Test<'a>, Origin)>,
    pub moves: Vec<Move>,
    pub time: Option<Time<'a>>,
    pub pick: Option<PickBy>,
    /// The table in which a name is looked for first.
    pub home: Option<&'a Table>,
    /// The expression is from the context, and not from the query.
    pub is_declared: bool,
}

#[derive(Clone)]
pub enum Key {
    Asked(Expr),
    Declared(Expr),
    /// What a join to this table compares with this column of it.
    Link {
        table: String,
        column: String,
    },
}

#[derive(Clone)]
pub enum Test<'a> {
    Asked(Expr),
    Declared(Expr),
    Filter(Filter),
    Segment(String),
    Sql(&'a Table, &'a str),
}

#[derive(Clone)]
pub enum Time<'a> {
    Sql(&'a Table, &'a str),
    Named(Expr),
}

#[derive(Clone)]
pub struct PickBy {
    pub is_last: bool,
    pub time: Option<Expr>,
    pub entity: Vec<Expr>,
}

/// The table whose rows an expression is over.
#[derive(Clone)]
pub struct Place<'a> {
    pub table: &'a Table,
    /// SQL for the time by which the metric is placed.
    pub time: Option<String>,
    pub is_declared: bool,
}

impl Place<'_> {
    /// The finest unit of its time, if the file gives one.
    pub fn grain(&self) -> Option<Unit> {
        crate::table::declared_grain(self.table, self.time.as_deref()?)
    }
}

impl<'a> Scope<'a> {
    /// With one more condition of a metric's own.
    pub fn narrowed(mut self, test: Test<'a>) -> Self {
        let origin = if self.moves.is_empty() { Origin::Metric } else { Origin::Moved };
        self.conditions.push((test, origin));
        self
    }

    pub fn key(&self, expr: &Expr) -> Key {
        if self.is_declared { Key::Declared(expr.clone()) } else { Key::Asked(expr.clone()) }
    }

    pub fn filtered(self, condition: &Expr) -> Self {
        let test = if self.is_declared { Test::Declared } else { Test::Asked };
        self.narrowed(test(condition.clone()))
    }

    /// For a metric that is computed apart from the query's own groups and conditions.
    pub fn apart(&self, keys: impl IntoIterator<Item = Key>) -> Self {
        let keys = keys.into_iter().collect();
        Self { keys, home: self.home, is_declared: self.is_declared, ..Self::default() }
    }
}

impl<'a> Resolver<'a> {
    pub fn new(inputs: Inputs<'a>, calendar: &'a Calendar, period: Span) -> Self {
        let (used, default_grain) = (Used::default(), Unit::Day);
        Self {
            inputs,
            calendar,
            period,
            compares: false,
            default_grain,
            grain: None,
            used,
            steps: 0,
            depth: 0,
            size: 0,
            ids: 0,
        }
    }

    /// A number that no other aggregate of the query has.
    pub fn new_id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    /// Resolves a formula that is planned by itself. Its ids start again, so that it equals every other
    /// copy of itself and is computed once.
    pub fn by_itself<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.ids);
        let outcome = step(self);
        self.ids = outer;
        outcome
    }

    /// Counts what has been built against the limit.
    pub fn grow(&mut self, size: usize) -> Result<(), Error> {
        self.size += size;
        if self.size > MOST_SIZE { Err(crate::too_large()) } else { Ok(()) }
    }

    /// Takes one step down an expression, within the limits.
    pub fn descend<T>(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth >= MOST_DEPTH {
            return Err(invalid(
                "With its metrics' definitions, the query is too large, or a metric is built from \
                 itself. Simplify it.",
            ));
        }
        self.depth += 1;
        let outcome = step(self);
        self.depth -= 1;
        outcome
    }

    pub fn note(&mut self, note: String) {
        self.used.notes.push(note);
    }

    pub fn place(&mut self, table: &'a Table, scope: &Scope<'a>) -> Result<Place<'a>, Error> {
        let mut place = Place { table, time: table.time.clone(), is_declared: scope.is_declared };
        match &scope.time {
            Some(Time::Sql(owner, sql)) => place.time = Some(own_sql(owner, table, "time", sql)?),
            Some(Time::Named(name)) => {
                let value = self.value(&place, name)?;
                if !matches!(name, Expr::Name(_)) {
                    return Err(invalid("`dated_by` takes the name of a time, and no expression."));
                }
                let own =
                    value.all().into_iter().find_map(Value::field).filter(|it| it.path.is_empty());
                let refusal =
                    || invalid(format!("`dated_by` takes a time of {} itself.", table.table));
                let is_same = value.reads_time().then(|| place.time.clone()).flatten();
                place.time =
                    Some(own.map(|field| field.sql.clone()).or(is_same).ok_or_else(refusal)?);
            }
            None => {}
        }
        Ok(place)
    }

    /// The scope's keys and conditions, over one table.
    pub fn rows(&mut self, place: &Place<'a>, scope: &Scope<'a>) -> Result<Rows, Error> {
        let table = place.table;
        names::refuse_deprecated(table)?;
        self.inputs.setting.table(&table.table)?;
        let keys = each(&scope.keys, |key| match key {
            Key::Asked(expr) => self.value(&Place { is_declared: false, ..place.clone() }, expr),
            Key::Declared(expr) => self.value(&Place { is_declared: true, ..place.clone() }, expr),
            Key::Link { table, column } => self.link(place, table, column),
        })?;
        let mut conditions = Vec::new();
        for (test, origin) in &scope.conditions {
            let values = self.tests(place, test)?;
            conditions.extend(values.into_iter().map(|value| Condition { value, origin: *origin }));
        }
        let time = place.time.as_deref().map(tidy);
        Ok(Rows {
            table: table.table.clone(),
            has_own_time: time != table.time.as_deref().map(tidy),
            time: place.time.clone(),
            grain: place.grain(),
            keys,
            conditions,
        })
    }

    fn tests(&mut self, place: &Place<'a>, test: &Test<'a>) -> Result<Vec<Value>, Error> {
        match test {
            Test::Asked(expr) | Test::Declared(expr) => {
                let place =
                    Place { is_declared: matches!(test, Test::Declared(_)), ..place.clone() };
                each(expr.conjuncts(), |expr| self.value(&place, expr))
            }
            Test::Filter(filter) => Ok(vec![self.filter(place, filter)?]),
            Test::Segment(name) => Ok(vec![self.segment(place, name)?]),
            Test::Sql(owner, sql) => {
                Ok(vec![Value::sql(&own_sql(owner, place.table, "filter", sql)?)])
            }
        }
    }
}

/// SQL in a table's file is over that table alone.
fn own_sql(owner: &Table, table: &Table, key: &str, sql: &str) -> Result<String, Error> {
    if owner.table == table.table {
        return Ok(sql.to_owned());
    }
    Err(invalid(format!(
        "A metric of {} has a `{key}`, which can't apply to its part in {}. Its owner must give that \
         part its own, or use `where`.",
        owner.table, table.table
    )))
}
