//! Finds the columns that the context uses, and the metrics and bank questions that depend on each.

use std::collections::BTreeSet;

use plumbline_catalog::Catalog;
use plumbline_context::{BankQuestion, Context, Dimension, Join, Metric, Table};
use plumbline_semantic::Basis;
use plumbline_sql_lexer::{Token, TokenKind, is_column, tokens};

const OWN_WORDS: &str = include_str!("own_words.txt");

pub fn quoted(name: &str) -> String {
    format!("`{name}`")
}

pub fn dimension_sql(dimension: &Dimension) -> String {
    dimension.expr.clone().unwrap_or_else(|| quoted(&dimension.name))
}

/// Every word of a fragment that could be a column.
pub fn words(sql: &str) -> Vec<&str> {
    let tokens = tokens(sql);
    let is_free = |at: &usize| {
        !tokens[..*at].last().is_some_and(|before| before.is("."))
            && !tokens.get(at + 1).is_some_and(|next| next.is("("))
    };
    (0..tokens.len()).filter(is_free).filter_map(|at| tokens[at].name()).collect()
}

pub fn names(sql: &str, column: &str) -> bool {
    words(sql).contains(&column)
}

/// The words that are certainly columns. The result is empty for a fragment with a lambda, a subquery, a cast
/// or date arithmetic, whose words may be something else.
pub fn certain_columns<'a>(table: &Table, sql: &'a str) -> Vec<&'a str> {
    let tokens = tokens(sql);
    let is_odd = |token: &Token| OWN_WORDS.split_whitespace().any(|word| token.is(word));
    if sql.contains("->") || sql.contains("::") || tokens.iter().any(is_odd) {
        return Vec::new();
    }
    let is_plain = |at: &usize| {
        // What comes right before a literal is its type, as in `DATE '2026-01-01'`.
        let is_prefix = |next: &Token| next.is(".") || next.kind == TokenKind::Text;
        is_column(&tokens, *at) && !tokens.get(at + 1).is_some_and(is_prefix)
    };
    let found = (0..tokens.len()).filter(is_plain).filter_map(|at| tokens[at].name());
    // The catalogue lists no virtual column, such as `_part`.
    found
        .filter(|it| !it.starts_with('_') && !table.amounts.iter().any(|a| a.name == *it))
        .collect()
}

/// The SQL of a table's dimensions and segments.
fn slices(table: &Table) -> impl Iterator<Item = String> {
    let segments = table.segments.iter().map(|segment| segment.filter.clone());
    table.dimensions.iter().map(dimension_sql).chain(segments)
}

fn own_fragments(table: &Table) -> Vec<String> {
    let metrics = table.metrics.iter().flat_map(|it| [&it.expr, &it.filter, &it.time]);
    let checks = table.checks.iter().flat_map(|it| [&it.not_null, &it.column]);
    let optional =
        [&table.time, &table.dedupe_latest, &table.filter].into_iter().chain(metrics).chain(checks);
    let written = (optional.flatten().chain(&table.grain))
        .chain(table.record.iter().flat_map(|record| &record.show))
        .chain(table.snapshot.iter().flat_map(|snapshot| &snapshot.entity))
        .chain(table.validity.iter().flat_map(|it| [&it.from, &it.until]))
        .chain(table.joins.iter().flat_map(|join| join.on.keys()))
        .chain(table.amounts.iter().flat_map(|amount| [&amount.raw, &amount.decimals]));
    written.cloned().chain(slices(table)).chain(table.columns.keys().map(|it| quoted(it))).collect()
}

/// The parts of these fragments that read a joined table, rewritten as SQL over that table.
fn through(join: &Join, fragments: &[String]) -> Vec<String> {
    let column = |three: &[Token]| {
        let is_joined = three[0].name() == Some(&join.name) && three[1].is(".");
        three[2].name().filter(|_| is_joined).map(quoted)
    };
    let read = |sql: &String| tokens(sql).windows(3).filter_map(column).collect::<Vec<_>>();
    let keys = join.on.values().map(|key| quoted(key)).chain(join.filter.clone());
    fragments.iter().flat_map(read).chain(keys).collect()
}

/// All the SQL over a table: its own file's, and that of the tables which join it.
pub fn fragments(context: &Context, table: &Table) -> Vec<String> {
    let mut all = own_fragments(table);
    for (_, other) in context.tables() {
        let joins = other.joins.iter().filter(|join| join.table == table.table);
        all.extend(joins.flat_map(|join| through(join, &own_fragments(other))));
    }
    all
}

/// The table's columns that expressions in the query language seem to name, in any table's metrics.
pub fn in_formulas<'a>(context: &'a Catalog, table: &'a Table) -> impl Iterator<Item = &'a str> {
    context.bases().values().flat_map(|basis| Basis::within(&table.table, &basis.columns))
}

/// The SQL over a table that a metric runs, apart from that of its parts.
fn basis_fragments(context: &Context, basis: &Basis, table: &Table) -> Vec<String> {
    let mut all: Vec<_> = Basis::within(&table.table, &basis.columns).map(quoted).collect();
    all.extend(table.filter.iter().chain(&table.dedupe_latest).cloned());
    all.extend(table.validity.iter().flat_map(|it| [it.from.clone(), it.until.clone()]));
    all.extend(table.calendar.as_ref().and(table.time.clone()));
    for (_, owner) in basis.tables.iter().filter_map(|name| context.table(name)) {
        let used: Vec<_> = Basis::within(&owner.table, &basis.subsets).collect();
        let is_used = |name: &String| used.contains(&name.as_str());
        let dimensions = owner.dimensions.iter().filter(|it| is_used(&it.name)).map(dimension_sql);
        let segments =
            owner.segments.iter().filter(|it| is_used(&it.name)).map(|it| it.filter.clone());
        let keys =
            owner.joins.iter().filter(|it| is_used(&it.name)).flat_map(|it| it.on.keys().cloned());
        let sql: Vec<_> = dimensions.chain(segments).chain(keys).collect();
        for join in owner.joins.iter().filter(|join| join.table == table.table) {
            if is_used(&join.name) || sql.iter().any(|sql| names(sql, &join.name)) {
                all.extend(through(join, &sql));
            }
        }
        if owner.table == table.table {
            all.extend(sql);
        }
    }
    all
}

/// The SQL that a metric always runs.
fn metric_fragments(table: &Table, metric: &Metric) -> Vec<String> {
    let time = metric.time.as_ref().or(table.time.as_ref());
    let grain = table.grain.iter().filter(|_| table.dedupe_latest.is_some());
    let entity = table.snapshot.iter().flat_map(|snapshot| &snapshot.entity);
    let written =
        [&metric.expr, &metric.filter, &table.dedupe_latest, &table.filter].into_iter().flatten();
    let mut all: Vec<String> = written.chain(time).chain(grain).chain(entity).cloned().collect();
    all.extend(metric.per.iter().filter_map(|name| table.dimension(name)).map(dimension_sql));
    let ratio = metric.ratio.iter().flat_map(|it| [it.numerator.as_str(), it.denominator.as_str()]);
    let parts = ratio.chain(metric.derived.iter().flat_map(|formula| words(formula)));
    all.extend(parts.filter_map(|it| table.metric(it)).flat_map(|it| metric_fragments(table, it)));
    for amount in &table.amounts {
        if all.iter().any(|sql| names(sql, &amount.name)) {
            all.extend([amount.raw.clone(), amount.decimals.clone()]);
        }
    }
    for join in &table.joins {
        if all.iter().any(|sql| names(sql, &join.name)) {
            all.extend(join.on.keys().cloned());
        }
    }
    all
}

/// The metrics, as `db.table.name`, that read the column, or the table if `column` is empty. A column in a
/// dimension or segment affects all of its table's metrics.
pub fn metrics(context: &Catalog, table: &Table, column: &str) -> Vec<String> {
    let has_it = |sql: &String| column.is_empty() || names(sql, column);
    let reads = |owner: &Table, metric: &Metric| {
        let sql = metric_fragments(owner, metric);
        let is_used = |join: &&Join| sql.iter().any(|sql| names(sql, &join.name));
        let mut joins = owner.joins.iter().filter(|it| it.table == table.table).filter(is_used);
        (owner.table == table.table
            && (sql.iter().any(has_it) || slices(table).any(|it| has_it(&it))))
            || joins.any(|join| through(join, &sql).iter().any(has_it))
    };
    let all =
        context.tables().flat_map(|(_, it)| it.metrics.iter().map(move |metric| (it, metric)));
    let reading = all.filter(|(owner, metric)| reads(owner, metric));
    let mut found: Vec<_> =
        reading.map(|(owner, metric)| format!("{}.{}", owner.table, metric.name)).collect();
    let rests_on_it = |basis: &Basis| {
        basis.metrics.iter().any(|part| found.contains(part))
            || basis.tables.contains(&table.table)
                && (column.is_empty() || basis_fragments(context, basis, table).iter().any(has_it))
    };
    let others =
        context.bases().iter().filter(|(name, it)| !found.contains(name) && rests_on_it(it));
    let others: Vec<_> = others.map(|(name, _)| name.clone()).collect();
    found.extend(others);
    found
}

/// The `db.table` names in a statement.
pub fn tables_in(sql: &str) -> BTreeSet<String> {
    let name = |three: &[Token]| {
        let (database, table) = three[0].name().zip(three[2].name())?;
        three[1].is(".").then(|| format!("{database}.{table}"))
    };
    tokens(sql).windows(3).filter_map(name).collect()
}

/// Whether a question's SQL reads the column. One with no SQL counts if it names one of the metrics.
pub fn concerns(question: &BankQuestion, table: &Table, column: &str, metrics: &[String]) -> bool {
    if let Some(sql) = &question.sql {
        let has_column = || tokens(sql).iter().any(|token| token.name() == Some(column));
        return tables_in(sql).contains(&table.table) && (column.is_empty() || has_column());
    }
    let is_listed = |it: &&Metric| metrics.contains(&format!("{}.{}", table.table, it.name));
    let listed = table.metrics.iter().filter(is_listed);
    let mut phrases = listed.flat_map(|it| it.synonyms.iter().chain([&it.name]).chain(&it.label));
    let text = question.question.to_lowercase();
    phrases.any(|phrase| text.contains(&phrase.to_lowercase().replace('_', " ")))
}
