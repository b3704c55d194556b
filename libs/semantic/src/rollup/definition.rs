//! Reads what a rollup holds from the materialized view that fills it.

use plumbline_context::Unit;
use plumbline_proto::{Error, Merging, Storage, TableFacts, cell};
use plumbline_sql_expression::{Expr, parse};
use plumbline_sql_lexer::{Token, tokens};

use super::state::{has_expiring_column, parts};
use super::{Key, Rollup, TimeKey, Total};
use crate::database::{Database, attempt};
use crate::facts::shape;
use crate::sql::{Call, Type, spell, split, tidy};

/// The aggregates whose parts merge into exactly what one pass over the rows gives.
pub const MERGING: [&str; 7] = ["sum", "count", "min", "max", "avg", "uniq", "uniqExact"];
/// Each rounding of a time, its unit, and whether it gives a date.
const ROUNDINGS: [(&str, Unit, bool); 5] = [
    ("toStartOfMinute", Unit::Minute, false),
    ("toStartOfHour", Unit::Hour, false),
    ("toStartOfDay", Unit::Day, false),
    ("toDate", Unit::Day, true),
    ("toStartOfMonth", Unit::Month, true),
];
/// With one of these, a view's rows are more than totals of one table's rows.
const OTHER_CLAUSES: [&str; 11] = [
    "JOIN",
    "arrayJoin",
    "UNION",
    "HAVING",
    "LIMIT",
    "WITH",
    "SAMPLE",
    "PREWHERE",
    "OVER",
    "ROLLUP",
    "GROUPING",
];

/// A materialized view that reads the base table.
struct View {
    name: String,
    /// The table that it writes to, which may be the view itself.
    target: String,
    select: String,
    uuid: String,
    server_zone: String,
}

impl View {
    /// Where a view with no `TO` keeps its rows. A view in an Ordinary database has no UUID.
    fn inner_table(&self) -> String {
        let (database, name) = self.name.split_once('.').unwrap_or_default();
        match self.uuid.trim_matches(['0', '-']).is_empty() {
            true => format!("{database}..inner.{name}"),
            false => format!("{database}..inner_id.{}", self.uuid),
        }
    }
}

/// The tables that could be this table's rollups.
pub async fn find(database: &impl Database, table: &str) -> Result<Vec<String>, Error> {
    let base = shape(database, table).await?;
    let mut found = Vec::new();
    for view in views(database, &base).await? {
        if describe(database, table, &view.target).await?.is_ok() {
            found.push(view.target);
        }
    }
    Ok(found)
}

/// The inner error says why `rollup` can't answer for `table`.
pub async fn describe(
    database: &impl Database,
    table: &str,
    rollup: &str,
) -> Result<Result<Rollup, String>, Error> {
    let base = shape(database, table).await?;
    let stored = match attempt(shape(database, rollup).await)? {
        Ok(stored) => stored,
        Err(error) => return Ok(Err(error.message)),
    };
    let holder = storage(&stored).holder;
    let mut views = views(database, &base).await?;
    views
        .retain(|view| [&view.name, &view.target].iter().any(|it| **it == holder || *it == rollup));
    let [view] = &views[..] else {
        return Ok(Err(format!(
            "It must be filled from {table} by exactly one materialized view that the reader can \
             see, and that runs on each insert."
        )));
    };
    let holder = if holder == view.name { view.inner_table() } else { holder };
    let holders = [storage(&base).holder, holder];
    if holders[0] != table || parts(database, &holders).await?.is_none() {
        return Ok(Err(format!(
            "{table} and {} must be MergeTree tables on this server, granted to the reader, or \
             changes to them would go unnoticed.",
            holders[1]
        )));
    }
    if has_expiring_column(database, table).await? {
        return Ok(Err(format!("A TTL changes values in {table}, and no view passes that on.")));
    }
    Ok(read(view, &base, &stored).map(|it| Rollup { table: rollup.to_owned(), holders, ..it }))
}

fn storage(facts: &TableFacts) -> Storage {
    facts.storage.clone().unwrap_or_default()
}

async fn views(database: &impl Database, base: &TableFacts) -> Result<Vec<View>, Error> {
    let holder = storage(base).holder;
    let found = database.inspect(include_str!("views.sql"), &[("holder", &holder)]).await?;
    let view = |row| {
        let [name, select, create, uuid, server_zone] =
            [0, 1, 2, 3, 4].map(|at| cell(row, at).unwrap_or_default().to_owned());
        let words = tokens(&create);
        let head = words.split(|it| it.is("(") || it.is("AS")).next().unwrap_or_default();
        let to = head.split(|it| it.is("TO")).nth(1).map(plumbline_context::dotted_name);
        let target = to.map_or(name.clone(), |parts| parts.join("."));
        View { name, target, select, uuid, server_zone }
    };
    Ok(found.rows.iter().map(view).collect())
}

fn read(view: &View, base: &TableFacts, stored: &TableFacts) -> Result<Rollup, String> {
    let (source, target) = (storage(base), storage(stored));
    if source.merging() != Merging::None || !source.version.is_empty() {
        return Err(format!("{} replaces or merges rows, and a view counts each.", source.table));
    }
    if !matches!(target.merging(), Merging::None | Merging::Summing | Merging::Aggregating) {
        return Err(format!("Its engine, {}, doesn't keep totals.", target.engine));
    }
    let (items, conditions) = clauses(&tokens(&view.select))
        .ok_or("Its view must be a plain SELECT … FROM … [WHERE …] GROUP BY … of one table.")?;
    let mut rollup =
        Rollup { view: format!("{} {}", view.uuid, view.select), conditions, ..Rollup::default() };
    let is_merged = target.merging() != Merging::None;
    for (sql, column) in items {
        let Some(found) = type_of(stored, &column) else { continue };
        let mut keys = target.sorting_key.iter().chain(&target.partition_key);
        let survives = !is_merged || keys.any(|it| *it == crate::sql::name(&column));
        let combined = target.combined.get(&column);
        match parse(&sql) {
            Some(Expr::Name(name)) if survives && name.len() == 1 => {
                let kind = |it: &str| it.replace("LowCardinality(", "").replace(')', "");
                let is_same = type_of(base, &name[0]).is_some_and(|it| kind(it) == kind(found));
                rollup.keys.extend(is_same.then(|| Key { of: name[0].clone(), column }));
            }
            Some(call) if survives && is_rounding(&call) => {
                let key = time_key(&call, column, &Type::parse(found), base, &view.server_zone);
                rollup.time = rollup.time.into_iter().chain(key).min_by_key(|it| it.unit);
            }
            _ => rollup.totals.extend(total(&sql, column, found).filter(|it| {
                !is_merged || combined.is_some_and(|by| by == it.merge.trim_end_matches("Merge"))
            })),
        }
    }
    if rollup.totals.is_empty() {
        return Err(format!("It has no total that merges: {}.", MERGING.join(", ")));
    }
    if target.merging() == Merging::Summing && rollup.row_count().is_none() {
        return Err("It needs a count(), or its engine drops groups whose sums are 0.".to_owned());
    }
    Ok(rollup)
}

fn type_of<'a>(facts: &'a TableFacts, column: &str) -> Option<&'a str> {
    Some(&facts.columns.iter().find(|it| it.name == column)?.r#type)
}

/// Each selected expression with its name.
type Items = Vec<(String, String)>;

/// What a grouping SELECT gives, and its conditions.
fn clauses(select: &[Token]) -> Option<(Items, Vec<Expr>)> {
    let place = |word: &str| select.iter().position(|token| token.is(word));
    let (from, group) = (place("FROM")?, place("GROUP")?);
    let is_plain =
        |token: &Token| !token.is("SELECT") && !OTHER_CLAUSES.iter().any(|it| token.is(it));
    if !select[1..].iter().all(is_plain) || select[1].is("DISTINCT") {
        return None;
    }
    let conditions = match place("WHERE") {
        Some(start) => parse(&spell(select.get(start + 1..group)?))?.conjuncts(),
        None => Vec::new(),
    };
    let item = |text: &String| match &tokens(text)[..] {
        [sql @ .., word, alias] if word.is("AS") => Some((spell(sql), alias.name()?.to_owned())),
        [column] => Some((text.clone(), column.name()?.to_owned())),
        _ => None,
    };
    Some((split(&select[1..from]).iter().filter_map(item).collect(), conditions))
}

fn is_rounding(expr: &Expr) -> bool {
    matches!(expr, Expr::Call { name, .. } if ROUNDINGS.iter().any(|it| it.0 == name))
}

fn time_key(
    rounding: &Expr,
    column: String,
    stored: &Type,
    base: &TableFacts,
    server_zone: &str,
) -> Option<TimeKey> {
    let Expr::Call { name, arguments, .. } = rounding else { return None };
    let (_, unit, is_date) = ROUNDINGS.iter().find(|it| it.0 == name)?;
    let (Expr::Name(of), given) = (arguments.first()?, arguments.get(1)) else { return None };
    let declared = type_of(base, &of[0])?;
    let found = Type::parse(declared);
    let fits = found.is_any(&["Date"])
        && !found.nullable
        && stored.is_any(&["Date"])
        && stored.is_date() == *is_date
        && (*is_date || !found.is_date());
    let zone = match given {
        Some(Expr::Text(zone)) => zone.trim_matches('\''),
        Some(_) => return None,
        None => declared.split('\'').nth(1).unwrap_or(server_zone),
    };
    fits.then(|| TimeKey {
        key: Key { of: of[0].clone(), column },
        sql: rounding.to_string(),
        unit: *unit,
        zone: (!found.is_date()).then(|| zone.to_owned()),
    })
}

fn total(sql: &str, column: String, stored: &str) -> Option<Total> {
    let (function, rest) = sql.split_at(sql.find('(')?);
    let plain = function.trim_end_matches("State").trim_end_matches("Simple");
    let text = tidy(&format!("{plain}{rest}"));
    let words = tokens(&text);
    let (of, length) = Call::parse(&words)?;
    let (is_of_integers, stored) = (stored.contains("Int"), Type::parse(stored));
    let merge = match of.function.as_str() {
        function if stored.family == "AggregateFunction" => format!("{function}Merge"),
        "count" | "sum" => "sum".to_owned(),
        function @ ("min" | "max") => function.to_owned(),
        _ => return None,
    };
    let merges = MERGING.contains(&of.function.as_str()) && of.condition.is_none();
    (merges && length == words.len()).then_some(Total { of, column, stored, is_of_integers, merge })
}
