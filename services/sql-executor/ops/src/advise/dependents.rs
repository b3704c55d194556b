//! Works out what depends on a column.

use plumbline_context::{Context, Metric, Table};
use plumbline_sql_lexer::tokens;

use super::shape::Shape;
use super::syntax::{self, mentions};
use crate::diagnose::Record;

/// What happens to a dependent when the column is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropEffect {
    /// The server refuses the drop.
    Blocks,
    Breaks,
}

#[derive(Clone, Debug)]
pub struct Dependent {
    pub kind: &'static str,
    pub name: String,
    pub detail: String,
    pub effect: DropEffect,
}

fn breaks(kind: &'static str, name: impl Into<String>, detail: impl Into<String>) -> Dependent {
    Dependent { kind, name: name.into(), detail: detail.into(), effect: DropEffect::Breaks }
}

/// The parts of the table's own definition that use the column.
pub fn in_table(shape: &Shape, column: &str) -> Vec<Dependent> {
    let mut found = Vec::new();
    for (key, expression) in shape.keys_with(column) {
        found.push(breaks("key", key, expression));
    }
    for (keyword, kind) in [("INDEX", "skip index"), ("PROJECTION", "projection")] {
        let elements = shape.elements_with(keyword, column).into_iter();
        found.extend(elements.map(|(name, body)| breaks(kind, name, body)));
    }
    if mentions(&shape.ttl(), column) {
        found.push(breaks("TTL", shape.name(), shape.ttl()));
    }
    let expiring = shape.column_ttls().into_iter();
    let expiring = expiring.filter(|(name, rule)| name != column && mentions(rule, column));
    found.extend(expiring.map(|(name, rule)| breaks("TTL", name, rule)));
    let computed = shape.columns.iter().filter(|other| mentions(&other.default, column));
    found.extend(computed.map(|other| breaks("computed column", &other.name, &other.default)));
    found.iter_mut().for_each(|dependent| dependent.effect = DropEffect::Blocks);
    let constraints = shape.elements_with("CONSTRAINT", column).into_iter();
    found.extend(constraints.map(|(name, body)| breaks("constraint", name, body)));
    found
}

/// The use that a view, dictionary or proxy table, from `views.sql`, makes of the column.
pub fn in_view(shape: &Shape, column: &str, view: &Record) -> Option<Dependent> {
    let create = tokens(view.text("create_table_query"));
    let select = tokens(view.text("as_select"));
    let quoted = |name: &str| create.iter().any(|token| token.text.trim_matches('\'') == name);
    let is_table = |name: &String| {
        *name == shape.name() || (*name == shape.table && view.text("database") == shape.database)
    };
    let reads = syntax::names_after(&select, "FROM JOIN ,").iter().any(is_table);
    let writes = syntax::names_after(&create, "TO").iter().any(is_table);
    let named = syntax::names(&select, column);
    let used = named || syntax::selects_all(&select);
    let proxies = quoted(&shape.table) && syntax::names(&create, column);
    let (kind, effect) = match view.text("engine") {
        "MaterializedView" if reads && named => ("materialized view", DropEffect::Blocks),
        "MaterializedView" if (reads || writes) && used => {
            ("materialized view", DropEffect::Breaks)
        }
        "View" if reads && used => ("view", DropEffect::Breaks),
        "Dictionary" if proxies => ("dictionary", DropEffect::Breaks),
        "Distributed" | "Buffer" if proxies && quoted(&shape.database) => {
            ("table", DropEffect::Breaks)
        }
        _ => return None,
    };
    let name = format!("{}.{}", view.text("database"), view.text("name"));
    let detail = if select.is_empty() { view.text("engine").into() } else { syntax::text(&select) };
    Some(Dependent { kind, name, detail, effect })
}

pub fn in_policy(column: &str, policy: &Record) -> Option<Dependent> {
    let filter = policy.text("select_filter");
    mentions(filter, column).then(|| breaks("row policy", policy.text("short_name"), filter))
}

pub fn in_log(pattern: &Record) -> Dependent {
    let detail = pattern.fill("Runs: {runs} on {host}, the last at {latest}: {statement}");
    breaks("query", pattern.fill("{query_kind} by {users}"), detail)
}

/// The context's definitions that use the column, directly or through one another.
pub fn in_context(context: &Context, table: &str, column: &str) -> Vec<Dependent> {
    let mut found = Vec::new();
    for (_, file) in context.tables() {
        let mut names = Vec::from_iter((file.table == table).then(|| column.to_owned()));
        for join in file.joins.iter().filter(|join| join.table == table) {
            names.push(format!("{}.{column}", join.name));
            let filters = join.filter.as_deref().is_some_and(|sql| mentions(sql, column));
            if filters || join.on.values().any(|key| key == column) {
                found.push(breaks("context join", &join.name, &file.file));
            }
        }
        found.extend(in_file(file, names));
    }
    found
}

fn in_file(file: &Table, mut names: Vec<String>) -> Vec<Dependent> {
    let all = definitions(file);
    let mut used = vec![false; all.len()];
    let uses = |sql: &[&str], names: &[String]| {
        sql.iter().any(|sql| names.iter().any(|name| mentions(sql, name)))
    };
    while let Some(index) = (0..all.len()).find(|&i| !used[i] && uses(&all[i].2, &names)) {
        used[index] = true;
        if matches!(all[index].0, "context metric" | "context amount") {
            names.push(all[index].1.to_owned());
        }
    }
    let found = all.iter().zip(used).filter(|(_, used)| *used);
    let detail = |sql: &[&str]| format!("{}, in {}", sql.join("; "), file.file);
    found.map(|((kind, name, sql), _)| breaks(kind, *name, detail(sql))).collect()
}

/// Each definition's kind, name and pieces of SQL.
fn definitions(file: &Table) -> Vec<(&'static str, &str, Vec<&str>)> {
    let entity = file.snapshot.iter().flat_map(|snapshot| &snapshot.entity);
    let own = file.grain.iter().chain(&file.time).chain(&file.dedupe_latest).chain(entity);
    let mut all = vec![("context table", &*file.table, own.map(String::as_str).collect())];
    all.extend(file.metrics.iter().map(|m| ("context metric", &*m.name, metric_sql(m))));
    all.extend(
        file.amounts.iter().map(|a| ("context amount", &*a.name, vec![&*a.raw, &a.decimals])),
    );
    all.extend(file.segments.iter().map(|s| ("context segment", &*s.name, vec![&*s.filter])));
    for join in &file.joins {
        all.push(("context join", &join.name, join.on.keys().map(String::as_str).collect()));
    }
    for dimension in &file.dimensions {
        let sql = dimension.expr.as_deref().unwrap_or(&dimension.name);
        all.push(("context dimension", &dimension.name, vec![sql]));
    }
    all
}

fn metric_sql(metric: &Metric) -> Vec<&str> {
    let ratio = metric.ratio.iter().flat_map(|ratio| [&ratio.numerator, &ratio.denominator]);
    let own = [&metric.expr, &metric.filter, &metric.time, &metric.derived];
    own.into_iter().flatten().chain(ratio).map(String::as_str).collect()
}
