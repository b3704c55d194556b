//! Tells when a count of rows would be taken for a quantity that the rows hold.

use plumbline_language::stem::{self, is_plural};
use plumbline_proto::{ColumnFacts, TableFacts};

use super::words;
use crate::sql::Type;

/// A name that ends with one of these, or starts with a period, is of amounts and not of things.
const QUANTITIES: &str = include_str!("quantities.txt");
/// The words with which a column's name says that it is a number of something.
const COUNT_WORDS: [&str; 4] = ["count", "cnt", "num", "n"];

/// What a name is a number of: `calls`, `call_count` and `total_calls` all give `call`.
fn nouns(name: &str) -> Vec<String> {
    let all = words(name).into_iter();
    let nouns = all.filter(|word| !COUNT_WORDS.contains(&word.as_str()) && word != "total");
    nouns.map(|word| stem::noun(&word)).collect()
}

/// The columns whose values a rollup's engine combines.
pub fn totals(facts: &TableFacts) -> impl Iterator<Item = &ColumnFacts> {
    facts.columns.iter().filter(|column| {
        let function = Type::parse(&column.r#type).function;
        let keeps_one =
            function.as_ref().is_some_and(|it| it.starts_with("any") || it.starts_with("arg"));
        let is_combined =
            facts.storage.as_ref().is_some_and(|it| it.combined.contains_key(&column.name));
        !keeps_one && (function.is_some() || is_combined)
    })
}

/// Whether this name of a metric is also the name of the column.
pub fn names_column(name: &str, column: &ColumnFacts) -> bool {
    nouns(name) == nouns(&column.name)
}

/// What someone who asks for this name wants, if that is not the number of the table's rows.
pub fn quantity_named(name: &str, facts: &TableFacts) -> Option<String> {
    let asked = nouns(name);
    let counts_them = |column: &&ColumnFacts| {
        let (all, counted) = (words(&column.name), nouns(&column.name));
        let is_many =
            all.iter().any(|word| is_plural(word) || COUNT_WORDS.contains(&word.as_str()));
        let is_numbering = all.len() > 1 && all.last().is_some_and(|word| word == "num");
        let is_same = counted.iter().all(|word| asked.contains(word));
        Type::parse(&column.r#type).is_number() && is_many && !is_numbering && is_same
    };
    let is_quantity =
        |word: &str| QUANTITIES.split_whitespace().any(|it| stem::noun(it) == stem::noun(word));
    let all = words(name);
    let ends = [all.last(), all.first().filter(|word| word.ends_with("ly"))];
    let column = facts.columns.iter().find(counts_them).or_else(|| totals(facts).next());
    let named = ends.into_iter().flatten().any(|word| is_quantity(word)).then(|| name.to_owned());
    column.map(|column| column.name.clone()).or(named)
}
