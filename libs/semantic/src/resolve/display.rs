//! A record's key and its display name always group together. The name makes a key readable, and
//! the key keeps two records with one name apart.

use plumbline_context::Table;
use plumbline_sql_lexer::columns;

use super::query::Given;
use super::value::{Field, Value};
use crate::Setting;
use crate::sql::{dimension_sql, name, tidy};
use crate::syntax::Expr;

/// A grouping that the query didn't ask for.
#[derive(Clone, PartialEq)]
pub struct Companion {
    /// The place of the grouping that it goes with.
    pub of: usize,
    name: Vec<String>,
}

impl Companion {
    pub fn given(&self) -> Given {
        // The result's column is `customer_name`, and not `customer_customer_name`.
        let alias = match &self.name[..] {
            [.., role, own] if own.starts_with(role.as_str()) => Some(own.clone()),
            _ => None,
        };
        Given { text: self.name.join("."), expr: Expr::Name(self.name.clone()), alias }
    }
}

/// The companions that these groupings lack.
pub fn companions(setting: &Setting, keys: &[Value]) -> Vec<Companion> {
    let halves = keys.iter().map(|key| Half::of(setting, key.field()?));
    let halves: Vec<_> = halves.enumerate().filter_map(|(at, it)| Some((at, it?))).collect();
    let is_alone = |half: &Half| halves.iter().filter(|(_, it)| it.path == half.path).count() == 1;
    let companion = |(of, half): &(usize, Half)| {
        let mut name = half.path.clone();
        if name.is_empty() {
            name.extend(half.table.table.split('.').map(str::to_owned));
        }
        name.push(half.other.to_owned());
        Companion { of: *of, name }
    };
    halves.iter().filter(|(_, half)| is_alone(half)).map(companion).collect()
}

/// A grouping that is a record's key or its display name.
struct Half<'a> {
    /// The joins that lead to the record's table.
    path: Vec<String>,
    table: &'a Table,
    /// The dimension that is the other half.
    other: &'a str,
}

impl<'a> Half<'a> {
    fn of(setting: &Setting<'a>, field: &Field) -> Option<Self> {
        let table = setting.table(&field.table).ok()?;
        if let Some([key, display]) = names_of(table) {
            let path = field.path.clone();
            if is_sql_of(table, key, &field.sql) {
                return Some(Self { path, table, other: display });
            } else if is_sql_of(table, display, &field.sql) {
                return Some(Self { path, table, other: key });
            }
        }
        table.joins.iter().find_map(|join| {
            let table = setting.table(&join.table).ok()?;
            let ([key, display], (own, theirs)) = (names_of(table)?, join.on.first_key_value()?);
            let is_key = join.on.len() == 1 && is_sql_of(table, key, theirs);
            let path = [&field.path[..], std::slice::from_ref(&join.name)].concat();
            // A name can change between versions, which would split the record's group.
            (is_key && reads_only(own, &field.sql) && table.validity.is_none()).then_some(Self {
                path,
                table,
                other: display,
            })
        })
    }
}

fn names_of(table: &Table) -> Option<[&str; 2]> {
    let record = table.record.as_ref()?;
    Some([record.key.as_deref()?, record.display.as_deref()?])
}

/// A join's key may be a conversion of its column.
fn reads_only(key: &str, sql: &str) -> bool {
    tidy(key) == sql || matches!(&columns(key)[..], [column] if name(column) == sql)
}

fn is_sql_of(table: &Table, dimension: &str, sql: &str) -> bool {
    table.dimension(dimension).is_some_and(|it| dimension_sql(it) == tidy(sql))
}
