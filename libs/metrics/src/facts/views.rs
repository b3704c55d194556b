//! Finds views that count the replaced or deleted rows of the tables which they read.

use plumbline_context::sql_text::{Token, tokens};
use plumbline_proto::{DeleteMarker, Error, Merging, Storage, cell};

use super::columns;
use super::definition::table_at;
use super::storage::follow;
use crate::database::{Database, attempt};

fn sources(tokens: &[Token]) -> Vec<String> {
    let keywords = (0..tokens.len()).filter(|at| tokens[*at].is("FROM") || tokens[*at].is("JOIN"));
    keywords.filter_map(|at| table_at(tokens, at + 1)).collect()
}

/// The tables whose replaced or deleted rows a view passes on.
pub async fn unresolved(
    database: &impl Database,
    select: &str,
    hops: usize,
) -> Result<Vec<String>, Error> {
    let tokens = tokens(select);
    let has = |word: &str| tokens.iter().any(|token| token.is(word));
    let picks_rows = ["FINAL", "argMax", "argMaxIf", "OVER"].into_iter().any(has)
        || tokens.windows(3).any(|words| words[0].is("LIMIT") && words[2].is("BY"));
    let mut found = Vec::new();
    for table in sources(&tokens) {
        let Ok(columns) = attempt(columns::read(database, &table).await)? else { continue };
        let (storage, holder) = follow(database, &table, &columns).await?;
        if let Some(view) = holder.filter(|entry| entry.engine == "View" && hops > 0) {
            let below = Box::pin(unresolved(database, &view.select, hops - 1)).await?;
            found.extend(below.into_iter().filter(|_| !picks_rows));
            continue;
        }
        let takes_latest = |words: &[Token]| words[0].is("max") && words[2].is(&storage.version);
        let resolves = picks_rows || has(&storage.sign) || tokens.windows(3).any(takes_latest);
        let has_versions = matches!(storage.merging(), Merging::Replacing | Merging::Collapsing);
        let is_lost = |marker: &DeleteMarker| {
            !(has(&marker.column) || has("*") || marker.by_engine && has("FINAL"))
        };
        if has_versions && !resolves || storage.delete_markers.iter().any(is_lost) {
            found.push(table);
        }
    }
    Ok(found)
}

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
        let Some(table) = sources(&tokens).into_iter().next() else { continue };
        let Ok(columns) = attempt(columns::read(database, &table).await)? else { continue };
        let (source, _) = follow(database, &table, &columns).await?;
        let resolves = |token: &Token| token.text.starts_with("argMax") || token.is(&source.sign);
        let has_versions = matches!(source.merging(), Merging::Replacing | Merging::Collapsing);
        if tokens.iter().any(resolves) || !has_versions && source.version.is_empty() {
            continue;
        }
        // Many Replacing tables only guard against a repeated load, and never have had one.
        let (schema, own) = table.split_once('.').unwrap_or_default();
        let names = [("database", schema), ("table", own)];
        let has_replaced = async || {
            let found = database.inspect(include_str!("sql/has_replaced_rows.sql"), &names).await;
            found.is_ok_and(|it| it.rows.first().is_some_and(|row| cell(row, 0) == Some("1")))
        };
        if !source.delete_markers.is_empty() || !source.sign.is_empty() || has_replaced().await {
            found.push(table.clone());
        }
    }
    Ok(found)
}
