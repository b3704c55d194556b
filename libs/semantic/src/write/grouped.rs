//! A SELECT with GROUP BY whose columns are still to be chosen. The operator above chooses them, so a
//! simple query stays one SELECT.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_proto::Error;

use crate::plan::Slot;
use crate::sql::{Select, Statement, aliased, nested};
use crate::table::{Needs, Reading, Source};

pub struct Grouped {
    pub keys: Vec<String>,
    pub cells: BTreeMap<Slot, Cell>,
    pub input: Input,
    pub conditions: Vec<String>,
    pub having: Vec<String>,
    /// 0 for a group with rows that count, 1 for one with other rows in the period, and otherwise 2.
    pub blank: Option<String>,
}

pub enum Input {
    /// `parts` are subqueries that pick the table's rows, where a condition alone can't.
    Table { source: Box<Source>, parts: Vec<Select>, reading: Reading },
    /// What follows FROM.
    Text(Statement),
}

/// An aggregate's value in a group, as SQL.
#[derive(Clone, Default)]
pub struct Cell {
    pub value: String,
    pub has_rows: String,
    /// Where it has no rows it is 0, and otherwise NULL.
    pub is_zero: bool,
    pub is_decimal: bool,
    pub is_float: bool,
    /// For a distinct count: what goes before OVER to give it across groups.
    pub total: Option<String>,
    pub partial: Option<Partial>,
}

/// What an aggregate must keep so that several groups can become one.
#[derive(Clone)]
pub struct Partial {
    pub state: String,
    pub rows: String,
    /// Such as `quantileExactMerge`, and its parameters. It is `sum` where the state is a plain number.
    pub merge: (String, String),
}

impl Cell {
    pub fn blank(&self) -> &'static str {
        if self.is_zero { "0" } else { "NULL" }
    }

    /// The same aggregate as an operator above sees it.
    pub fn seen_as(&self, value: String, has_rows: String) -> Self {
        Self { value, has_rows, total: None, partial: None, ..self.clone() }
    }
}

impl Grouped {
    pub fn over(rows: &Statement, keys: Vec<String>) -> Self {
        Self::from(
            Input::Text(Statement { text: nested(&rows.text), tables: rows.tables.clone() }),
            keys,
        )
    }

    pub fn from(input: Input, keys: Vec<String>) -> Self {
        Self {
            keys,
            input,
            cells: BTreeMap::new(),
            conditions: Vec::new(),
            having: Vec::new(),
            blank: None,
        }
    }

    /// Completes a SELECT that has the keys among its columns, and groups by them.
    pub fn read(&self, mut select: Select) -> Result<Statement, Error> {
        select.conditions = self.conditions.clone();
        select.having.splice(0..0, self.having.clone());
        match &self.input {
            Input::Table { source, parts, reading } => {
                source.read_parts(select, parts.clone(), *reading)
            }
            Input::Text(from) => {
                let text = Select { from: from.text.clone(), ..select }.to_string();
                Ok(Statement { text, tables: from.tables.clone() })
            }
        }
    }

    /// Reads the keys under these names, and then the columns of `select`.
    pub fn read_keys(&self, names: &[String], mut select: Select) -> Result<Statement, Error> {
        select
            .columns
            .splice(0..0, self.keys.iter().zip(names).map(|(sql, name)| aliased(sql, name)));
        self.read(Select { group_by: names.to_vec(), ..select })
    }

    /// The names that its SQL reads, which an alias would hide.
    pub fn names_in_use(&self) -> BTreeSet<String> {
        let Input::Table { source, parts, .. } = &self.input else { return BTreeSet::new() };
        let mut parts = parts.clone();
        let of_parts = parts.iter_mut().flat_map(Select::fragments).map(|sql| sql.clone());
        let of_cells = self.cells.values().flat_map(|cell| [&cell.value, &cell.has_rows]);
        let own =
            self.keys.iter().chain(&self.conditions).chain(of_cells).chain(&source.time).cloned();
        let fragments: Vec<_> = own.chain(of_parts).chain(source.existence()).collect();
        Needs::of(&source.table, &fragments).names(&source.table)
    }
}

/// `OVER (…)`, within each value of these keys.
pub fn over(keys: &[String], rest: &str) -> String {
    let partition = (!keys.is_empty()).then(|| format!("PARTITION BY {}", keys.join(", ")));
    let clauses: Vec<_> =
        partition.into_iter().chain((!rest.is_empty()).then(|| rest.to_owned())).collect();
    format!("OVER ({})", clauses.join(" "))
}

/// The items in these places.
pub fn picked(items: &[String], places: &[usize]) -> Vec<String> {
    places.iter().map(|at| items[*at].clone()).collect()
}
