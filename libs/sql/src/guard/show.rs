//! `SHOW` and `EXISTS`. The server's syntax tree says too little about them, so only these forms
//! are taken, and a listing is replaced by a SELECT that sees only the allowed tables.

use super::Read;
use crate::quote_text;
use crate::tables::{not_allowed, resolve_all};
use crate::tokens::{Kind, Token};
use crate::{Allowed, ColumnUse, Refusal, TableName};

/// The tokens not yet read.
struct Rest<'t, 'a>(&'t [Token<'a>]);

enum Shown {
    Table(TableName, Part),
    Listing(String),
}

/// What is shown of a table.
#[derive(PartialEq)]
enum Part {
    Existence,
    Columns,
    /// Its defaults, enumerations and indexes can quote a column's values.
    Definition,
}

pub(super) fn judge(sql: &str, tokens: &[Token], allowed: &Allowed) -> Result<Read, Refusal> {
    let mut rest = Rest(tokens);
    match shown(&mut rest, allowed).filter(|_| rest.0.is_empty()) {
        Some(Shown::Listing(sql)) => Ok(Read { sql, is_select: true, ..Read::default() }),
        Some(Shown::Table(table, part)) => {
            let (tables, database) = resolve_all(&[table], allowed)?;
            let use_of = |table: &String| match part {
                Part::Definition => ColumnUse::through(table, "its definition"),
                Part::Existence | Part::Columns => ColumnUse::of(table),
            };
            let uses: Vec<_> = tables.iter().map(use_of).collect();
            allowed.check_columns(&uses)?;
            let lists_columns = part == Part::Columns;
            Ok(Read {
                sql: sql.to_owned(),
                tables,
                database,
                uses,
                lists_columns,
                ..Read::default()
            })
        }
        None => Err(not_allowed(
            "This would show more than your tables. Write SHOW DATABASES, SHOW TABLES [FROM db] \
             [LIKE '…'], SHOW CREATE TABLE db.table or DESCRIBE db.table.",
            &TableName::parse(""),
            allowed,
        )),
    }
}

fn shown(rest: &mut Rest, allowed: &Allowed) -> Option<Shown> {
    const KINDS: &[&str] = &["TABLE", "VIEW", "DICTIONARY"];
    if rest.eat(&["EXISTS"]) {
        rest.eat(KINDS);
        return rest.table().map(|table| Shown::Table(table, Part::Existence));
    }
    let definition = |table| Shown::Table(table, Part::Definition);
    rest.eat(&["SHOW"]);
    let create = rest.eat(&["CREATE"]);
    if rest.eat(KINDS) {
        return rest.table().map(definition);
    }
    if create {
        // `SHOW CREATE users` is about accounts, whatever tables there are.
        return rest.table().filter(|table| table.database.is_some()).map(definition);
    }
    while rest.eat(&["EXTENDED", "FULL"]) {}
    let part = if rest.eat(&["COLUMNS", "FIELDS"]) { Part::Columns } else { Part::Definition };
    if part == Part::Columns || rest.eat(&["INDEX", "INDEXES", "INDICES", "KEYS"]) {
        let mut table = rest.eat(&["FROM", "IN"]).then(|| rest.table())??;
        if table.database.is_none() && rest.eat(&["FROM", "IN"]) {
            table.database = Some(rest.name()?);
        }
        return rest.narrowing().map(|_| Shown::Table(table, part));
    }
    let mut scope = visible(allowed);
    let shown = if rest.eat(&["DATABASES"]) {
        "database"
    } else if !rest.eat(&["TABLES"]) {
        return None;
    } else if rest.eat(&["FROM", "IN"]) {
        scope = format!("({scope}) AND database = {}", quote_text(&rest.name()?));
        "name"
    } else {
        "concat(database, '.', name)"
    };
    let names =
        format!("SELECT DISTINCT {shown} AS shown FROM system.tables WHERE {scope} ORDER BY shown");
    Some(Shown::Listing(format!("SELECT shown AS name FROM ({names}){}", rest.narrowing()?)))
}

/// The condition on `system.tables` that keeps the allowed ones.
fn visible(allowed: &Allowed) -> String {
    let entries: Vec<_> = allowed.entries().map(|entry| quote_text(&entry.to_string())).collect();
    format!(
        "hasAny([{}], [concat(database, '.', name), concat(database, '.*')])",
        entries.join(", ")
    )
}

impl Rest<'_, '_> {
    fn take(&mut self, wanted: impl Fn(&Token) -> bool) -> Option<Token<'_>> {
        let (first, rest) = self.0.split_first().filter(|(first, _)| wanted(first))?;
        self.0 = rest;
        Some(*first)
    }

    fn eat(&mut self, texts: &[&str]) -> bool {
        self.take(|token| token.is_any(texts)).is_some()
    }

    fn name(&mut self) -> Option<String> {
        self.take(|token| token.is_name()).map(|token| token.value().into_owned())
    }

    fn table(&mut self) -> Option<TableName> {
        let mut parts = vec![self.name()?];
        if self.eat(&["."]) {
            parts.push(self.name()?);
        }
        Some(TableName::from_parts(parts))
    }

    /// `[NOT] [I]LIKE 'pattern'` and `LIMIT n`, as the clauses of a SELECT of `name`.
    fn narrowing(&mut self) -> Option<String> {
        let mut clauses = String::new();
        let not = if self.eat(&["NOT"]) { "NOT " } else { "" };
        if let Some(like) = self.take(|t| t.is_any(&["LIKE", "ILIKE"])).map(|t| t.text.to_owned()) {
            let pattern = self.take(|token| token.kind == Kind::Text)?.text;
            // With no database given, a name is listed as db.table.
            clauses = format!(" WHERE {not}(splitByChar('.', name)[-1] {like} {pattern})");
        }
        if self.eat(&["LIMIT"]) {
            clauses += &format!(" LIMIT {}", self.take(|token| token.kind == Kind::Number)?.text);
        }
        Some(clauses)
    }
}
