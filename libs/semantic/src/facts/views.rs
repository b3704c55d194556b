//! Finds ordinary views that pass on the replaced or deleted rows of the tables which they read.

use plumbline_proto::{DeleteMarker, Error, Merging, Storage};
use plumbline_sql_lexer::{Token, tokens};

use super::columns;
use super::definition::table_at;
use super::storage::{first_match, follow};
use crate::database::{Database, attempt};
use crate::sql::closing;

/// One table in the FROM or JOIN of one SELECT.
pub struct Read<'a> {
    /// As `db.table`, in which the table may be a pattern.
    pub table: String,
    is_pattern: bool,
    is_final: bool,
    /// That SELECT, and the same without its subqueries.
    whole: &'a [Token<'a>],
    own: Vec<Token<'a>>,
}

pub fn reads<'a>(tokens: &'a [Token<'a>]) -> Vec<Read<'a>> {
    let keywords = (0..tokens.len()).filter(|at| tokens[*at].is("FROM") || tokens[*at].is("JOIN"));
    keywords.filter_map(|at| Read::at(tokens, at + 1)).collect()
}

impl<'a> Read<'a> {
    fn at(tokens: &'a [Token<'a>], at: usize) -> Option<Self> {
        let is = |at: usize, word: &str| tokens.get(at).is_some_and(|token| token.is(word));
        let text = |at: usize| Some(tokens.get(at)?.text.trim_matches('\'').replace("\\\\", "\\"));
        let is_pattern = is(at, "merge") && is(at + 3, ",");
        let (table, end) = match is_pattern {
            true => (format!("{}.{}", text(at + 2)?, text(at + 4)?), at + 6),
            false => (table_at(tokens, at)?, at + 3),
        };
        let is_final = is(end, "FINAL") || is(end, "AS") && is(end + 2, "FINAL");
        let extent = |start: usize| {
            let mut depth = 0;
            let ends = |at: &usize| {
                depth += i32::from(is(*at, "(")) - i32::from(is(*at, ")"));
                depth < 0 || depth == 0 && is(*at, "UNION")
            };
            start..(start..tokens.len()).find(ends).unwrap_or(tokens.len())
        };
        let selects = (0..at).rev().filter(|start| is(*start, "SELECT"));
        let whole = &tokens[selects.map(extent).find(|range| range.contains(&at))?];
        let (mut own, mut next) = (Vec::new(), 0);
        while let Some(token) = whole.get(next) {
            let is_subquery = whole.get(next + 1).is_some_and(|it| it.is("SELECT"));
            next = closing(whole, next).filter(|_| is_subquery).unwrap_or(next) + 1;
            own.push(*token);
        }
        Some(Self { table, is_pattern, is_final, whole, own })
    }

    fn has(&self, word: &str) -> bool {
        self.own
            .iter()
            .any(|token| token.name().is_some_and(|name| name.eq_ignore_ascii_case(word)))
    }

    /// Whether the SELECT itself keeps one version of each row.
    fn picks_versions(&self, version: &str) -> bool {
        let adds_up = ["sum", "sumIf", "count", "countIf", "avg"].iter().any(|it| self.has(it));
        let has_window = self.has("PARTITION") && self.has("OVER");
        let has_limit = self.own.windows(3).any(|it| it[0].is("LIMIT") && it[2].is("BY"));
        let takes_max = self.whole.windows(3).any(|it| it[0].is("max") && it[2].is(version));
        let is_subquery = self.whole.iter().skip(1).any(|token| token.is("SELECT"));
        let picks = has_window || has_limit || (self.has("argMax") || takes_max) && !adds_up;
        (version.is_empty() || self.has(version)) && (picks || takes_max && is_subquery)
    }

    /// Whether rows are tested for the marker before their versions are compared, which brings an
    /// earlier version back.
    fn filters_first(&self, marker: &DeleteMarker) -> bool {
        let from_where = self.own.iter().skip_while(|it| !it.is("WHERE") && !it.is("PREWHERE"));
        let mut conditions =
            from_where.take_while(|it| !["GROUP", "ORDER", "QUALIFY", "LIMIT"].contains(&it.text));
        let is_by_subquery = self.whole.iter().skip(1).any(|token| token.is("SELECT"));
        !is_by_subquery && conditions.any(|token| token.name() == Some(&marker.column))
    }

    fn resolves(&self, storage: &Storage) -> bool {
        let has_versions = match storage.merging() {
            Merging::Replacing | Merging::Collapsing => true,
            Merging::Summing | Merging::Aggregating => return self.is_final || self.has("GROUP"),
            Merging::None | Merging::Unspecified => !storage.version.is_empty(),
        };
        let is_signed = !storage.sign.is_empty() && self.has(&storage.sign) && self.has("sum");
        let is_picked = self.picks_versions(&storage.version)
            && !storage.delete_markers.iter().any(|marker| self.filters_first(marker));
        !has_versions || self.is_final || is_signed || is_picked
    }
}

/// The tables whose replaced or deleted rows a view passes on.
pub async fn unresolved(
    database: &impl Database,
    select: &str,
    hops: usize,
) -> Result<Vec<String>, Error> {
    let tokens = tokens(select);
    let has = |word: &str| tokens.iter().any(|token| token.name().unwrap_or(token.text) == word);
    let mut found = Vec::new();
    for read in reads(&tokens) {
        let table = match read.is_pattern {
            true => first_match(database, &read.table).await?.unwrap_or_default(),
            false => read.table.clone(),
        };
        let Ok(columns) = attempt(columns::read(database, &table).await)? else { continue };
        let (storage, holder) = follow(database, &table, &columns).await?;
        if let Some(view) = holder.filter(|entry| entry.engine == "View" && hops > 0) {
            let below = Box::pin(unresolved(database, &view.select, hops - 1)).await?;
            found.extend(below.into_iter().filter(|_| !read.picks_versions("")));
            continue;
        }
        let is_lost = |marker: &DeleteMarker| {
            !(has(&marker.column) || has("*") || marker.by_engine && read.is_final)
        };
        if !read.resolves(&storage) || storage.delete_markers.iter().any(is_lost) {
            found.push(table);
        }
    }
    Ok(found)
}
