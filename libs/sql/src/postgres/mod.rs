//! Decides whether a PostgreSQL statement may run. What sqlparser can't read is refused.

mod columns;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use sqlparser::ast::{
    Ident, ObjectName, Query, Select, SetExpr, Statement, TableAlias, TableFactor, Visit, Visitor,
};
use sqlparser::dialect::PostgreSqlDialect;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, Tokenizer};

use crate::lists::{COMMANDS, POSTGRES_HARMLESS, POSTGRES_OUTSIDE};
use crate::tables::resolve_all;
use crate::{Allowed, ColumnUse, Refusal, TableName, resolve};

/// A chain of operators makes a tree as deep as it is long, and the tree is walked by recursion.
const MAX_TOKENS: usize = 5000;

/// A statement that may run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Read {
    /// The tables read, as `schema.table`.
    pub tables: Vec<String>,
    /// The schema in which to look up tables named without one.
    pub schema: Option<String>,
    /// What it may read of each table that has hidden columns, and the names that it takes for
    /// that table's columns. Each must be one: `row.name` can also call a function on the row.
    pub uses: Vec<(ColumnUse, BTreeSet<String>)>,
}

/// The guard for PostgreSQL.
pub fn check(sql: &str, allowed: &Allowed) -> Result<Read, Refusal> {
    Refusal::check_text(sql)?;
    let dialect = PostgreSqlDialect {};
    let mut tokens = Tokenizer::new(&dialect, sql).tokenize().map_err(|e| unreadable(e.into()))?;
    tokens.retain(|token| !matches!(token, Token::Whitespace(_)));
    screen(&tokens)?;
    let statements = Parser::parse_sql(&dialect, sql).map_err(unreadable)?;
    let query = match statements.as_slice() {
        [Statement::Query(query)] => query,
        [Statement::Explain { statement, .. }] => match &**statement {
            Statement::Query(query) => query,
            _ => return Err(Refusal::not_a_read("What this explains")),
        },
        [] => return Err(Refusal::empty()),
        [_] => return Err(Refusal::not_a_read("This statement")),
        _ => return Err(Refusal::several()),
    };
    let mut walk = Walk::default();
    if let ControlFlow::Break(refusal) = query.visit(&mut walk) {
        return Err(refusal);
    }
    // PostgreSQL looks in its own catalogue first, whatever the search path.
    for table in walk.tables.iter_mut().filter(|table| table.name.starts_with("pg_")) {
        table.database.get_or_insert_with(|| "pg_catalog".to_owned());
    }
    let (tables, schema) = resolve_all(&walk.tables, allowed)?;
    let hides = |name: &&String| allowed.with_hidden_columns(&TableName::parse(name)).count() > 0;
    let mut uses = Vec::new();
    for table in tables.iter().filter(hides) {
        let is_it =
            |name: &TableName| resolve(name, allowed).is_ok_and(|it| it.to_string() == *table);
        let sources: Vec<_> = walk.sources.iter().filter(|it| is_it(&it.table)).collect();
        let (found, fields) = columns::use_of(table, &sources, &tokens);
        allowed.check_columns(std::slice::from_ref(&found))?;
        uses.push((found, fields));
    }
    Ok(Read { tables, schema, uses })
}

fn unreadable(error: ParserError) -> Refusal {
    match error {
        ParserError::RecursionLimitExceeded => Refusal::too_large("50 nested expressions"),
        ParserError::TokenizerError(reason) | ParserError::ParserError(reason) => {
            Refusal::syntax(format!("{reason}. Write one SELECT in standard PostgreSQL."))
        }
    }
}

/// Refuses what the tokens give away, and spellings that sqlparser reads otherwise than the server.
fn screen(tokens: &[Token]) -> Result<(), Refusal> {
    let end = tokens.iter().position(|token| *token == Token::SemiColon).unwrap_or(tokens.len());
    if tokens[end..].iter().any(|token| *token != Token::SemiColon) {
        return Err(Refusal::several());
    }
    if let Some(Token::Word(first)) = tokens.first()
        && COMMANDS.has(&first.value)
    {
        return Err(Refusal::not_a_read(&first.value.to_uppercase()));
    }
    if tokens.len() > MAX_TOKENS {
        return Err(Refusal::too_large(&format!("{MAX_TOKENS} words and symbols")));
    }
    for index in 0..tokens.len() {
        let dotted = index > 0 && tokens[index - 1] == Token::Period;
        match &tokens[index..] {
            [Token::EscapedStringLiteral(_), Token::SingleQuotedString(_), ..] => {
                return Err(Refusal::syntax("Join adjacent strings with ||."));
            }
            [Token::Word(u), Token::Ampersand, Token::Word(name), ..]
                if u.value.eq_ignore_ascii_case("u") && name.quote_style.is_some() =>
            {
                return Err(Refusal::syntax("Write names without U& escapes."));
            }
            [Token::Word(word), ..] if !dotted && word.keyword == Keyword::TABLE => {
                return Err(Refusal::syntax("Write SELECT * FROM name in place of TABLE name."));
            }
            [Token::Word(word), ..] if !dotted && word.keyword == Keyword::INTO => {
                return Err(Refusal::not_a_read("A statement with INTO"));
            }
            // Only the built-in functions are known to read no other table.
            [Token::Word(schema), Token::Period, Token::Word(name), Token::LParen, ..]
                if !schema.value.eq_ignore_ascii_case("pg_catalog") =>
            {
                return Err(Refusal::outside(&format!("{schema}.{name}")));
            }
            [Token::Word(word), rest @ ..] => {
                // `(argument).function` is a call too, but `pg_catalog.name` may be a table.
                let field = dotted
                    && !matches!(&tokens[index.saturating_sub(2)], Token::Word(w) if w.value == "pg_catalog");
                let called = field || rest.first() == Some(&Token::LParen);
                let name = &word.value;
                if called && POSTGRES_OUTSIDE.has(name) && !POSTGRES_HARMLESS.has(name) {
                    return Err(Refusal::outside(name));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// The CTEs of one query, in order.
struct Scope {
    names: Vec<String>,
    recursive: bool,
    /// How many of the query's subqueries have been left. Its CTEs are the first of them.
    finished: usize,
}

#[derive(Default)]
struct Walk {
    scopes: Vec<Scope>,
    tables: Vec<TableName>,
    sources: Vec<columns::Source>,
    /// For each SELECT that is open, what in it takes all of a table's columns.
    takes_all: Vec<Option<&'static str>>,
}

impl Walk {
    fn table(&mut self, name: &ObjectName, alias: Option<&TableAlias>) {
        let part = |part: &sqlparser::ast::ObjectNamePart| part.as_ident().map(folded);
        let table = TableName::from_parts(name.0.iter().filter_map(part).collect());
        let is_cte = self.scopes.iter().any(|scope| {
            let visible = if scope.recursive { usize::MAX } else { scope.finished };
            scope.names.iter().take(visible).any(|name| *name == table.name)
        });
        if table.database.is_some() || !is_cte {
            let takes_all = self.takes_all.last().copied().flatten();
            self.sources.push(columns::Source::new(table.clone(), alias, takes_all));
            self.tables.push(table);
        }
    }
}

impl Visitor for Walk {
    type Break = Refusal;

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<Refusal> {
        if !query.locks.is_empty() {
            return ControlFlow::Break(Refusal::not_a_read("FOR UPDATE or FOR SHARE"));
        }
        if matches!(*query.body, SetExpr::Table(_)) {
            return ControlFlow::Break(Refusal::syntax("Write SELECT * FROM name."));
        }
        let ctes = query.with.iter().flat_map(|with| &with.cte_tables);
        self.scopes.push(Scope {
            names: ctes.map(|cte| folded(&cte.alias.name)).collect(),
            recursive: query.with.as_ref().is_some_and(|with| with.recursive),
            finished: 0,
        });
        ControlFlow::Continue(())
    }

    fn post_visit_query(&mut self, _: &Query) -> ControlFlow<Refusal> {
        self.scopes.pop();
        if let Some(outer) = self.scopes.last_mut() {
            outer.finished += 1;
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_select(&mut self, select: &Select) -> ControlFlow<Refusal> {
        self.takes_all.push(columns::takes_all(select));
        ControlFlow::Continue(())
    }

    fn post_visit_select(&mut self, _: &Select) -> ControlFlow<Refusal> {
        self.takes_all.pop();
        ControlFlow::Continue(())
    }

    fn pre_visit_statement(&mut self, _: &Statement) -> ControlFlow<Refusal> {
        ControlFlow::Break(Refusal::not_a_read("A statement inside this query"))
    }

    fn pre_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<Refusal> {
        if let TableFactor::Table { name, args, alias, .. } = factor {
            // sqlparser takes `ONLY (t)` for a call, and `ONLY t` for a table with an alias.
            if name.to_string().eq_ignore_ascii_case("only") {
                return ControlFlow::Break(Refusal::syntax("Write the table without ONLY."));
            }
            if args.is_none() {
                self.table(name, alias.as_ref());
            }
        }
        ControlFlow::Continue(())
    }
}

/// A name as PostgreSQL looks it up.
fn folded(name: &Ident) -> String {
    if name.quote_style.is_some() { name.value.clone() } else { name.value.to_ascii_lowercase() }
}
