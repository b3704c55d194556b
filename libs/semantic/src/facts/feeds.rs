//! Finds materialized views that have added every version of a row to their target.

use plumbline_proto::{Error, Merging, Storage, cell};
use plumbline_sql_lexer::{Token, tokens};

use super::storage::follow;
use super::{columns, views};
use crate::database::{Database, attempt};

/// The tables with replaced rows whose every version a materialized view has added to this one. Such
/// a view sees each insert alone, so only its target can resolve versions.
pub async fn fed_with_versions(
    database: &impl Database,
    target: &Storage,
) -> Result<Vec<String>, Error> {
    let keeps_all =
        [Merging::None, Merging::Summing, Merging::Aggregating].contains(&target.merging());
    if !keeps_all || !target.version.is_empty() {
        return Ok(Vec::new());
    }
    let names = [("table", target.table.as_str()), ("holder", &target.holder)];
    let views = attempt(database.inspect(include_str!("sql/feeding_views.sql"), &names).await)?;
    let mut found = Vec::new();
    for row in views.unwrap_or_default().rows {
        let tokens = tokens(cell(&row, 0).unwrap_or_default());
        // Only the first table triggers the view.
        let Some(table) = views::reads(&tokens).into_iter().next().map(|read| read.table) else {
            continue;
        };
        let Ok(columns) = attempt(columns::read(database, &table).await)? else { continue };
        let (source, entry) = follow(database, &table, &columns).await?;
        let resolves = |token: &Token| token.text.starts_with("argMax") || token.is(&source.sign);
        let has_versions = matches!(source.merging(), Merging::Replacing | Merging::Collapsing);
        if tokens.iter().any(resolves) || !has_versions && source.version.is_empty() {
            continue;
        }
        // Many Replacing tables only guard against a repeated load, and never have had one.
        let is_mutable = !source.delete_markers.is_empty() || !source.sign.is_empty();
        let expires = entry.is_some_and(|entry| entry.create.contains(" TTL "));
        let has = |words: &[&str]| tokens.iter().any(|it| words.iter().any(|word| it.is(word)));
        let is_bounded = !expires && !has(&["JOIN", "arrayJoin", "UNION"]);
        // Rows that have a version are meant to be replaced, so those must be shown not to have been.
        let is_unprovable =
            !source.version.is_empty() && (!is_bounded || has(&["WHERE", "HAVING"]));
        if is_mutable
            || is_unprovable
            || has_replaced(database, &table, target, &tokens, is_bounded).await
        {
            found.push(table);
        }
    }
    Ok(found)
}

/// Whether the source has replaced rows or, since merges take them away, the target holds more than
/// the source does. That shows nothing unless it `is_bounded`: rows don't expire, and none is multiplied.
async fn has_replaced(
    database: &impl Database,
    source: &str,
    target: &Storage,
    select: &[Token<'_>],
    is_bounded: bool,
) -> bool {
    let (schema, table) = source.split_once('.').unwrap_or_default();
    let (target_schema, target_table) = target.table.split_once('.').unwrap_or_default();
    let tables = [
        ("database", schema),
        ("table", table),
        ("target_database", target_schema),
        ("target", target_table),
    ];
    let mut tests = vec![(include_str!("sql/has_replaced_rows.sql"), "", "")];
    if is_bounded {
        tests.push((include_str!("sql/has_more_rows.sql"), "", ""));
        let counts =
            select.windows(5).filter(|it| it[0].is("count") && it[2].is(")") && it[3].is("AS"));
        tests.extend(counts.map(|it| {
            (include_str!("sql/has_greater_count.sql"), "", it[4].name().unwrap_or_default())
        }));
        let sums =
            select.windows(6).filter(|it| it[0].is("sum") && it[3].is(")") && it[4].is("AS"));
        let sums = sums.filter_map(|it| it[2].name().zip(it[5].name()));
        tests.extend(
            sums.map(|(column, total)| (include_str!("sql/has_greater_sum.sql"), column, total)),
        );
    }
    for (sql, column, total) in tests {
        let values = [&tables[..], &[("column", column), ("total", total)]].concat();
        let found = database.inspect(sql, &values).await.unwrap_or_default();
        if found.rows.first().is_some_and(|row| cell(row, 0) == Some("1")) {
            return true;
        }
    }
    false
}
