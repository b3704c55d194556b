//! What the two checks of joins share.

use plumbline_sql::outline::expr::{self, Item};
use plumbline_sql::outline::{Select, Source};
use plumbline_sql::quote_name;

use super::Case;
use crate::statement::syntax::{self, span};
use crate::statement::{Edit, Statement};
use crate::wording::{Words, row_nouns};

/// The phrases after which a question says what it counts.
const COUNTING: &[&str] = &[
    "how many",
    "number of",
    "count of",
    "share of",
    "percent of",
    "percentage of",
    "fraction of",
    "proportion of",
];

/// The column that tells the rows of the source at this place apart.
pub fn tag(place: usize) -> String {
    format!("_row_{place}")
}

/// Gives each row of a source its tag. Unlike a row number, a UUID needs no order, so conditions
/// still prune the table, and it is unique across shards.
pub fn tagged(statement: &Statement, select: &Select, place: usize) -> Edit {
    let source = &select.sources[place];
    let columns = statement.table_of(source).map_or("*".to_owned(), |known| {
        statement
            .columns_needed(known)
            .iter()
            .map(|it| quote_name(it))
            .collect::<Vec<_>>()
            .join(", ")
    });
    let name =
        if source.name.is_empty() { format!("_source_{place}") } else { source.name.clone() };
    let (tag, from, name) = (tag(place), statement.text(source.tokens), quote_name(&name));
    (
        span(source.tokens),
        format!("(SELECT {columns}, generateUUIDv4() AS {tag} FROM {from}) AS {name}"),
    )
}

/// A source as a message names it.
pub fn name(statement: &Statement, source: &Source) -> String {
    match statement.table_of(source) {
        Some(known) => known.file.table.clone(),
        None if source.name.is_empty() => "a subquery".to_owned(),
        None => format!("the subquery {}", source.name),
    }
}

/// The roots of the words for a source's rows.
pub fn nouns(statement: &Statement, source: &Source) -> Vec<String> {
    let inner = statement.select_of(source);
    let is_grouped = inner.is_some_and(|it| syntax::aggregates(it) || it.is_distinct);
    let base = statement.base_of(source).filter(|_| !is_grouped);
    let own = Words::of_name(&source.name).roots().last().filter(|it| it.len() > 2).cloned();
    base.map(|known| row_nouns(known.file)).unwrap_or_default().into_iter().chain(own).collect()
}

/// What a count is said to be of.
pub enum Counted {
    /// The rows of the source at this place.
    Source(usize),
    /// The values of a join key, as SQL.
    Key(String),
}

/// Goes by the count's alias or, for the statement's only figure, by the question.
pub fn counted(case: &Case, select: &Select, item: &Item) -> Option<Counted> {
    let statement = &case.statement;
    let alias = Words::of_name(item.alias.as_deref().unwrap_or_default());
    let figures = select.items.iter().filter(|it| expr::aggregates(it.expr)).count();
    let asked = case.wording.question.after(COUNTING, 3).iter();
    let asked = asked.filter(|_| figures == 1 && statement.is_root(select));
    alias.roots().iter().rev().chain(asked).find_map(|noun| {
        let mut sources = select.sources.iter();
        let source = sources.position(|source| nouns(statement, source).contains(noun));
        let mut keys = select.sources.iter().flat_map(|source| expr::references(source.keys));
        let key = keys.find(|key| Words::of_name(&key.name).roots() == [noun.as_str(), "id"]);
        let key = key.map(|key| {
            let parts: Vec<_> =
                key.qualifier.iter().chain([&key.name]).map(|it| quote_name(it)).collect();
            Counted::Key(parts.join("."))
        });
        source.map(Counted::Source).or(key)
    })
}
