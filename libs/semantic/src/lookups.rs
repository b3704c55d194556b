//! What planning needs to know of the warehouse.
//!
//! Planning itself does no I/O. Where it needs something that is not known yet, it notes that and
//! goes on with a careful default. [`Lookups::settle`] then fetches what was noted, and plans again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use futures::future::join_all;
use jiff::Timestamp;
use plumbline_context::{Source as Database, Table, Unit, suggest};
use plumbline_proto::{Code, Column, Error, Receipt, TableFacts, cell};

use crate::calendars::Periods;
use crate::database::{FactSource, attempt};
use crate::lists::distinct;
use crate::rollup::Rollup;
use crate::sql::{Known, Select, Statement, Type, aliased, literal, tidy};
use crate::table::{Facts, Reading, Source};
use crate::time::Extent;
use crate::{Setting, invalid};

/// A table with more rows than this is taken to have some on every day.
const DENSE_ROWS: u64 = 1_000_000;
/// Each level of nested queries needs a few rounds, and no more.
const MOST_ROUNDS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Want {
    Shape(String),
    Facts(String),
    /// The columns of a SELECT.
    Types(String),
    /// The row of a SELECT that gives an [`Extent`].
    Extent(String),
    /// The row of a SELECT that gives [`Periods`].
    Periods(String),
    Rollups(String),
}

#[derive(Clone, Debug)]
enum Found {
    Facts(Arc<TableFacts>),
    Types(Vec<Column>),
    Extent(Option<Extent>),
    Periods(Periods),
    Rollups(Vec<Rollup>),
}

/// Which names are columns, where the warehouse can't be asked.
#[derive(Clone, Debug, Default)]
pub enum Columns {
    /// Those in the facts that were given.
    #[default]
    OfFacts,
    /// These, each as `db.table.column`.
    Listed(Vec<String>),
    /// Any name that is nothing else.
    Any,
}

#[derive(Clone, Debug, Default)]
pub struct Lookups {
    pub facts: Facts,
    pub columns: Columns,
    /// The warehouse can be asked.
    pub is_live: bool,
    found: BTreeMap<Want, Result<Found, Error>>,
    wanted: Arc<Mutex<BTreeSet<Want>>>,
}

impl Lookups {
    pub fn live() -> Self {
        Self { is_live: true, ..Self::default() }
    }

    pub fn offline(facts: Facts, columns: Columns) -> Self {
        Self { facts, columns, ..Self::default() }
    }

    /// The same, but plans read no rollup.
    pub fn without_rollups(mut self) -> Self {
        for (_, found) in self.found.iter_mut().filter(|it| matches!(it.0, Want::Rollups(_))) {
            *found = Ok(Found::Rollups(Vec::new()));
        }
        self
    }

    /// Whether a statement reads this table as a rollup.
    pub fn is_rollup(&self, table: &str) -> bool {
        self.found.values().any(
            |found| matches!(found, Ok(Found::Rollups(all)) if all.iter().any(|it| it.table == table)),
        )
    }

    /// Repeats a step of planning until it has all that it asks for.
    pub async fn settle<T>(
        &mut self,
        setting: Setting<'_>,
        source: &impl FactSource,
        step: impl Fn(Inputs) -> Result<T, Error>,
    ) -> Result<T, Error> {
        for _ in 0..MOST_ROUNDS {
            let outcome = step(Inputs { setting, lookups: self });
            let mut wanted =
                std::mem::take(&mut *self.wanted.lock().unwrap_or_else(PoisonError::into_inner));
            if wanted.is_empty() {
                return outcome;
            }
            // A statement that was written without a table's facts may be the wrong one to run.
            let is_of_table = |want: &Want| matches!(want, Want::Shape(_) | Want::Facts(_));
            if wanted.iter().any(is_of_table) {
                wanted.retain(is_of_table);
            }
            let found = join_all(wanted.iter().map(|want| fetch(source, want))).await;
            for (want, found) in wanted.into_iter().zip(found) {
                self.keep(want, attempt(found)?);
            }
        }
        Err(invalid("The query is nested too deeply. Simplify it."))
    }

    fn keep(&mut self, want: Want, found: Result<Found, Error>) {
        if let (Want::Shape(table) | Want::Facts(table), Ok(Found::Facts(facts))) = (&want, &found)
            && !self.found.contains_key(&Want::Facts(table.clone()))
        {
            self.facts = std::mem::take(&mut self.facts).with(table, facts.clone());
        }
        self.found.insert(want, found);
    }

    fn get(&self, want: Want) -> Result<Option<&Found>, Error> {
        let whole = match &want {
            Want::Shape(table) => self.found.get(&Want::Facts(table.clone())),
            _ => None,
        };
        match whole.or(self.found.get(&want)) {
            Some(found) => found.as_ref().map(Some).map_err(Error::clone),
            None if self.is_live => {
                self.wanted.lock().unwrap_or_else(PoisonError::into_inner).insert(want);
                Ok(None)
            }
            None => Ok(None),
        }
    }
}

async fn fetch(source: &impl FactSource, want: &Want) -> Result<Found, Error> {
    Ok(match want {
        Want::Shape(table) => Found::Facts(source.shape(table).await?),
        Want::Facts(table) => Found::Facts(source.facts(table).await?),
        Want::Rollups(table) => Found::Rollups(source.rollups(table).await),
        Want::Periods(sql) => Found::Periods(Periods::read(&source.select(sql.clone()).await?)?),
        Want::Types(sql) => Found::Types(source.describe(sql).await?),
        Want::Extent(sql) => Found::Extent(extent_in(&source.select(sql.clone()).await?)),
    })
}

fn extent_in(found: &Receipt) -> Option<Extent> {
    let text = |column: usize| found.rows.first().and_then(|row| cell(row, column));
    let instant = |column: usize| text(column)?.parse::<Timestamp>().ok();
    let (first, last) = (instant(0)?, instant(1)?);
    let all_days = last.duration_since(first).as_hours() / 24 + 1;
    let days = text(2).and_then(|days| days.parse().ok()).unwrap_or(all_days);
    Some(Extent { first, last, is_dense: all_days >= 7 && days * 10 >= all_days * 9 })
}

/// One row: `_first` and `_last` in RFC 3339, or NULL with no rows, and then `more`.
pub fn span_sql(
    source: &Source,
    time: &str,
    zone: &str,
    more: Option<String>,
) -> Result<Statement, Error> {
    let (time, zone) = (source.timing(time)?.sql, literal(zone));
    let end = |function: &str, alias: &str| {
        let at = format!("toDateTime64({function}({time}), 0, {zone})");
        aliased(&format!("if(count() = 0, NULL, formatDateTime({at}, '%FT%TZ', 'UTC'))"), alias)
    };
    let ends = [end("min", "_first"), end("max", "_last")];
    source.read(Select::of(ends.into_iter().chain(more)), Reading::Loose)
}

impl<'a> Setting<'a> {
    /// The domain's own tables, and those that it `uses`.
    pub(crate) fn tables(&self) -> impl Iterator<Item = &'a Table> + use<'a> {
        let context = self.context;
        context.domains.get(self.domain).into_iter().flat_map(|domain| context.tables_of(domain))
    }

    /// The tables whose dates the domain's series follow, each with its grain.
    pub(crate) fn time_spines(&self) -> impl Iterator<Item = (&'a Table, Unit)> + use<'a> {
        self.tables().filter_map(|table| {
            Some((table, table.calendar.as_ref().filter(|it| it.time_spine)?.grain))
        })
    }

    /// A ClickHouse table that the domain may read.
    pub(crate) fn table(&self, name: &str) -> Result<&'a Table, Error> {
        let Some(table) = self.tables().find(|table| table.table == name) else {
            let advice = suggest(name, self.tables().map(|table| table.table.as_str()));
            let message =
                format!("`{name}` is not a table of the {} domain. {advice}", self.domain);
            return Err(Error::new(Code::TableNotAllowed, message));
        };
        if table.source == Database::Postgres {
            return Err(invalid(format!("`{name}` is in PostgreSQL. Query it there, with SQL.")));
        }
        Ok(table)
    }
}

/// All that a step of planning may read.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub setting: Setting<'a>,
    pub lookups: &'a Lookups,
}

impl Inputs<'_> {
    pub fn facts(&self, table: &Table) -> Result<Arc<TableFacts>, Error> {
        self.lookups.get(Want::Facts(table.table.clone()))?;
        Ok(self.lookups.facts.of(&table.table))
    }

    /// Those that may answer for the table now.
    pub fn rollups(&self, table: &Table) -> Result<&[Rollup], Error> {
        if table.rollups.is_empty() {
            return Ok(&[]);
        }
        Ok(match self.lookups.get(Want::Rollups(table.table.clone()))? {
            Some(Found::Rollups(all)) => all,
            _ => &[],
        })
    }

    pub fn source(&self, table: &str) -> Result<Source, Error> {
        let table = self.setting.table(table)?;
        self.facts(table)?;
        Ok(Source::new(self.setting.context, table, &self.lookups.facts))
    }

    /// Whether the table is known to have a column of this name that is not hidden.
    pub fn has_column(&self, table: &Table, column: &str) -> Result<bool, Error> {
        self.lookups.get(Want::Shape(table.table.clone()))?;
        let facts = self.lookups.facts.of(&table.table);
        Ok(!table.hides(column)
            && match &self.lookups.columns {
                Columns::Listed(all) => all.contains(&format!("{}.{column}", table.table)),
                Columns::OfFacts | Columns::Any => facts.columns.iter().any(|it| it.name == column),
            })
    }

    /// The statement's text, once the domain is seen to have the right to each of its tables.
    pub fn checked(&self, statement: Statement) -> Result<String, Error> {
        for table in statement.tables.iter().filter(|it| !self.lookups.is_rollup(it)) {
            self.setting.table(table)?;
            self.lookups.get(Want::Shape(table.clone()))?;
        }
        Ok(statement.text)
    }

    /// Adds the types of these expressions to `known`. Either all are aggregates, or none is.
    pub fn learn(
        &self,
        source: &Source,
        subjects: &[String],
        known: &mut Known,
    ) -> Result<(), Error> {
        let mut subjects = distinct(subjects.iter().map(|sql| tidy(sql)));
        subjects
            .retain(|sql| source.column_type(sql).map(|found| known.learn(sql, found)).is_none());
        if subjects.is_empty() || !self.lookups.is_live {
            return Ok(());
        }
        let columns = subjects.iter().zip(0..).map(|(sql, at)| aliased(sql, &format!("_type{at}")));
        let probe = self.checked(source.read(Select::of(columns), Reading::Types)?)?;
        if let Some(Found::Types(columns)) = self.lookups.get(Want::Types(probe))? {
            for (sql, column) in subjects.iter().zip(columns) {
                let found = Type::parse(&column.r#type);
                known.learn(
                    sql,
                    Type { nullable: found.nullable || source.reads_join(sql), ..found },
                );
            }
        }
        Ok(())
    }

    pub fn type_of(&self, source: &Source, sql: &str) -> Result<Type, Error> {
        let mut known = Known::default();
        self.learn(source, &[sql.to_owned()], &mut known)?;
        Ok(known.of(sql))
    }

    pub fn periods_by(&self, sql: String) -> Result<Option<&Periods>, Error> {
        Ok(match self.lookups.get(Want::Periods(sql))? {
            Some(Found::Periods(periods)) => Some(periods),
            _ => None,
        })
    }

    /// When a table's rows begin and end, by this time. None if there are none.
    pub fn extent(&self, table: &str, time: &str, zone: &str) -> Result<Option<Extent>, Error> {
        let source = self.source(table)?;
        // This reads every row, unlike the two ends, which the server may know from its partitions.
        let days = format!("uniqExact(toDate32({}))", source.timing(time)?.sql);
        let is_small = source.facts.rows.is_some_and(|rows| rows <= DENSE_ROWS);
        let sql = self.checked(span_sql(&source, time, zone, is_small.then_some(days))?)?;
        Ok(match self.lookups.get(Want::Extent(sql))? {
            Some(Found::Extent(extent)) => *extent,
            _ => None,
        })
    }
}
