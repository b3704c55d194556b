//! A statement taken apart, with what is known of its tables.

mod expression;
mod reach;
pub mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use plumbline_context::Table;
use plumbline_proto::{ColumnFacts, TableFacts};
use plumbline_sql::TableName;
use plumbline_sql::outline::expr::{self, Reference, Tokens};
use plumbline_sql::outline::{Outline, Relation, Select, Source};
use plumbline_sql_lexer::{columns, identifier};

pub use self::expression::{Expression, Field};
pub use self::reach::{Condition, Reach};

/// A statement with more than this many SELECTs is not followed.
const MAX_SELECTS: usize = 60;

/// A table that the statement reads.
pub struct Known<'a> {
    pub file: &'a Table,
    pub facts: Arc<TableFacts>,
}

impl Known<'_> {
    pub fn column(&self, name: &str) -> Option<&ColumnFacts> {
        self.facts.columns.iter().find(|column| column.name == name)
    }

    /// Its name as SQL.
    pub fn sql(&self) -> String {
        self.file.table.splitn(2, '.').map(identifier).collect::<Vec<_>>().join(".")
    }

    /// Whether the column says which rows exist.
    pub fn is_marker(&self, name: &str) -> bool {
        let marks = |storage: &plumbline_proto::Storage| {
            storage.sign == name || storage.delete_markers.iter().any(|it| it.column == name)
        };
        self.facts.storage.iter().any(marks)
            || self.file.filter.iter().flat_map(|sql| columns(sql)).any(|it| it == name)
    }

    pub fn is_time(&self, name: &str) -> bool {
        self.column(name).is_some_and(|column| column.r#type.contains("Date"))
            || self.file.time.iter().any(|sql| columns(sql) == [name])
    }
}

/// Bytes of the statement, and the text that takes their place.
pub type Edit = (Range<usize>, String);

pub struct Statement<'a> {
    pub sql: &'a str,
    pub tokens: Tokens<'a>,
    pub outline: Outline<'a>,
    pub tables: BTreeMap<&'a str, Known<'a>>,
    /// The names of each query's columns.
    names: Vec<BTreeSet<String>>,
}

impl<'a> Statement<'a> {
    /// `None` if it is no SELECT, or too large.
    pub fn new(
        sql: &'a str,
        tokens: Tokens<'a>,
        tables: BTreeMap<&'a str, Known<'a>>,
    ) -> Option<Self> {
        let outline = Outline::new(tokens);
        let mut statement = Self { sql, tokens, outline, tables, names: Vec::new() };
        let selects = statement.selects();
        let is_whole = selects.iter().all(|select| !select.items.is_empty());
        if selects.is_empty() || selects.len() > MAX_SELECTS || !is_whole {
            return None;
        }
        for query in 0..statement.outline.queries.len() {
            let mut names = BTreeSet::new();
            if let Some(first) = statement.outline.queries[query].first() {
                names.extend(first.items.iter().filter_map(|item| item.name()));
                let has_star = first.items.iter().any(|item| item.is_star());
                let starred = first.sources.iter().filter(|_| has_star);
                names.extend(starred.flat_map(|source| statement.names_of(source)));
            }
            statement.names.push(names);
        }
        Some(statement)
    }

    /// Every SELECT, once. Those that another one reads come before it.
    pub fn selects(&self) -> Vec<&Select<'a>> {
        let mut seen = BTreeSet::new();
        let all = self.outline.queries.iter().flatten();
        all.filter(|select| seen.insert(select.clauses.first().map(|it| it[0].start))).collect()
    }

    /// Whether its rows are the statement's.
    pub fn is_root(&self, select: &Select) -> bool {
        let start = |select: &Select| select.clauses.first().map(|it| it[0].start);
        self.outline.root().iter().any(|root| start(root) == start(select))
    }

    pub fn table_of(&self, source: &Source) -> Option<&Known<'a>> {
        let Relation::Table(written) = &source.relation else { return None };
        self.tables.values().find(|known| {
            let own = TableName::parse(&known.file.table);
            own.name == written.name
                && (written.database.is_none() || written.database == own.database)
        })
    }

    /// The SELECT that a source is, unless it is a table or a union.
    pub fn select_of(&self, source: &Source) -> Option<&Select<'a>> {
        let Relation::Query(query) = source.relation else { return None };
        let [only] = self.outline.queries.get(query)?.as_slice() else { return None };
        Some(only)
    }

    /// The table whose rows, or groups of rows, a source has.
    pub fn base_of(&self, source: &Source) -> Option<&Known<'a>> {
        self.table_of(source).or_else(|| self.base_of(self.select_of(source)?.sources.first()?))
    }

    fn names_of(&self, source: &Source) -> BTreeSet<String> {
        match (&source.relation, self.table_of(source)) {
            (_, Some(known)) => known.facts.columns.iter().map(|it| it.name.clone()).collect(),
            (Relation::Query(query), _) => self.names.get(*query).cloned().unwrap_or_default(),
            _ => BTreeSet::new(),
        }
    }

    pub fn has_column(&self, source: &Source, name: &str) -> bool {
        match source.relation {
            Relation::Query(query) => self.names.get(query).is_some_and(|it| it.contains(name)),
            _ => self.table_of(source).is_some_and(|known| known.column(name).is_some()),
        }
    }

    /// The place of the source that has a column.
    pub fn source_of(&self, select: &Select, column: &Reference) -> Option<usize> {
        let mut sources = select.sources.iter();
        match &column.qualifier {
            Some(qualifier) => sources.position(|source| source.name == *qualifier),
            None => sources.position(|source| self.has_column(source, &column.name)),
        }
    }

    /// The places of the sources that an expression reads, itself or through the SELECT's aliases.
    pub fn sources_read(&self, select: &Select, tokens: Tokens) -> BTreeSet<usize> {
        let (mut read, mut followed) = (BTreeSet::new(), BTreeSet::new());
        let mut open = expr::references(tokens);
        while let Some(column) = open.pop() {
            let aliased = select.items.iter().chain(&select.array_joins).find(|item| {
                column.qualifier.is_none() && item.alias.as_ref() == Some(&column.name)
            });
            let own = self.source_of(select, &column);
            // In `sum(total) AS total`, the argument is the column.
            match aliased.filter(|item| own.is_none() || !expr::aggregates(item.expr)) {
                Some(item) if followed.insert(column.name.clone()) => {
                    open.extend(expr::references(item.expr));
                }
                _ => read.extend(own),
            }
        }
        read
    }

    /// The columns that a subquery in place of a table must have.
    pub fn columns_needed(&self, known: &Known) -> Vec<String> {
        let has_star = self.selects().iter().flat_map(|it| &it.items).any(|item| item.is_star());
        let is_named = |name: &str| {
            let root = name.split('.').next().unwrap_or_default();
            self.tokens.iter().any(|token| token.is_name() && token.value() == root)
        };
        let all = known.facts.columns.iter().enumerate();
        let needed =
            all.filter(|(at, it)| *at == 0 || is_named(&it.name) || (has_star && !it.computed));
        needed.map(|(_, column)| column.name.clone()).collect()
    }

    pub fn text(&self, tokens: Tokens) -> &'a str {
        &self.sql[syntax::span(tokens)]
    }

    /// Some bytes of the statement, with the edits that lie within them.
    pub fn edited(&self, span: Range<usize>, edits: &[Edit]) -> String {
        let mut edits: Vec<_> = edits.iter().collect();
        edits.sort_by_key(|(at, _)| (at.start, at.end));
        let (mut text, mut done) = (String::new(), span.start);
        for (at, new) in edits {
            if at.start >= done && at.end <= span.end {
                text += &self.sql[done..at.start];
                text += new;
                done = at.end;
            }
        }
        text + &self.sql[done..span.end]
    }

    /// The whole statement, with edits.
    pub fn rewritten(&self, edits: &[Edit]) -> String {
        self.edited(0..self.sql.len(), edits)
    }

    /// The WITH clause that a part of a SELECT needs in order to run alone.
    pub fn with_clause(&self, select: &Select) -> String {
        let all: Vec<_> = select.definitions.iter().map(|it| self.text(it)).collect();
        if all.is_empty() { String::new() } else { format!("WITH {} ", all.join(", ")) }
    }

    /// One SELECT from its keyword on, with edits.
    pub fn body(&self, select: &Select, edits: &[Edit]) -> String {
        let clauses = select.clauses.iter().filter(|clause| !clause[0].is("SETTINGS"));
        clauses.map(|it| self.edited(syntax::span(it), edits)).collect::<Vec<_>>().join(" ")
    }
}
