//! Searches the dimension values in table facts, for a model. No row is read.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use plumbline_context::{Dimension, Table};
use plumbline_proto::{
    Column, Receipt, ReceiptKind, TableFacts, ValueLookup, ValueSearch, cell, row,
};

const MAX_MATCHES: usize = 60;
const MAX_NAMED: usize = 12;
/// A value of more words is not looked for in a question, nor is any value past this many words.
const MAX_VALUE_WORDS: usize = 5;
const MAX_QUESTION_WORDS: usize = 300;
/// A value this short is a code, such as `IN`, and only matches a question's word in the same case.
const CODE_BYTES: usize = 3;
const MAX_UNSEARCHED: usize = 20;

pub struct Listed<'a> {
    pub table: &'a Table,
    pub facts: Arc<TableFacts>,
}

/// A table, a dimension and a value.
type Found<'a> = [&'a str; 3];

impl Listed<'_> {
    fn values(&self) -> impl Iterator<Item = (&Dimension, &String)> {
        self.table.dimensions.iter().flat_map(|dimension| {
            let listed = self.facts.values.get(&dimension.name);
            listed.into_iter().flat_map(|it| &it.values).map(move |value| (dimension, value))
        })
    }

    /// The values of which `text` may be a misspelling.
    fn near(&self, text: &str) -> HashSet<String> {
        let lookup = ValueLookup {
            dimensions: self.facts.values.keys().cloned().collect(),
            phrases: vec![text.to_owned()],
            ..Default::default()
        };
        let rows = plumbline_semantic::look_up(&self.facts, &lookup).rows;
        rows.iter().filter_map(|row| cell(row, 2)).map(str::to_owned).collect()
    }
}

/// First the values that equal the text or have it as another name, then those that contain it, then
/// those that it may be a misspelling of. A warning names the dimensions that have no list.
pub fn search(tables: &[Listed], search: &ValueSearch) -> Receipt {
    let text = search.text.trim().to_lowercase();
    let is_wanted = |it: &Dimension| search.dimension.is_empty() || it.name == search.dimension;
    let (mut ranked, mut unsearched) = (Vec::<(u8, Found)>::new(), Vec::new());
    for listed in tables {
        let (table, near) = (&listed.table.table, listed.near(&text));
        for (dimension, value) in listed.values().filter(|(dimension, _)| is_wanted(dimension)) {
            let folded = value.to_lowercase();
            let synonyms = dimension.values.get(value).into_iter().flatten();
            let mut names = synonyms.chain(dimension.labels.get(value));
            let rank = if folded == text || names.any(|name| name.to_lowercase() == text) {
                0
            } else if folded.contains(&text) {
                1
            } else if near.contains(value) {
                2
            } else {
                continue;
            };
            ranked.push((rank, [table.as_str(), dimension.name.as_str(), value.as_str()]));
        }
        let wanted = listed.table.dimensions.iter().filter(|it| is_wanted(it));
        let unlisted = wanted.filter(|it| !listed.facts.values.contains_key(&it.name));
        unsearched.extend(unlisted.map(|it| format!("{table}.{}", it.name)));
    }
    ranked.sort_unstable();
    let mut receipt = receipt(ranked.into_iter().map(|(_, found)| found).collect(), MAX_MATCHES);
    if !unsearched.is_empty() {
        let more = unsearched.len().saturating_sub(MAX_UNSEARCHED);
        unsearched.truncate(MAX_UNSEARCHED);
        unsearched.extend((more > 0).then(|| format!("and {more} more")));
        receipt.warnings.push(format!(
            "These have no list of values, so only a query can search them: {}.",
            unsearched.join(", ")
        ));
    }
    receipt
}

/// The values that occur in a question as whole words, the longest first.
pub fn named_in(tables: &[Listed], question: &str) -> Receipt {
    let words: Vec<&str> = question.split_whitespace().take(MAX_QUESTION_WORDS).collect();
    let mut phrases = HashSet::new();
    for run in (1..=MAX_VALUE_WORDS).flat_map(|length| words.windows(length)) {
        let phrase = run.join(" ");
        let bare = phrase.trim_matches(|c: char| !c.is_alphanumeric()).trim_end_matches("'s");
        phrases.extend([comparable(bare), comparable(&phrase)]);
    }
    let mut named: Vec<Found> = Vec::new();
    for listed in tables {
        for (dimension, value) in listed.values() {
            if value.contains(char::is_alphabetic) && phrases.contains(&comparable(value)) {
                named.push([listed.table.table.as_str(), dimension.name.as_str(), value.as_str()]);
            }
        }
    }
    named.sort_by_key(|[_, _, value]| std::cmp::Reverse(value.len()));
    receipt(named, MAX_NAMED)
}

fn comparable(text: &str) -> String {
    if text.len() <= CODE_BYTES { text.to_owned() } else { text.to_lowercase() }
}

fn receipt(mut found: Vec<Found>, limit: usize) -> Receipt {
    let truncated = found.len() > limit;
    found.truncate(limit);
    let column = |name: &str| Column { name: name.to_owned(), r#type: "String".to_owned() };
    let tables: BTreeSet<&str> = found.iter().map(|[table, ..]| *table).collect();
    Receipt {
        kind: ReceiptKind::Lookup.into(),
        columns: ["table", "dimension", "value"].map(column).into(),
        tables: tables.into_iter().map(str::to_owned).collect(),
        rows: found.into_iter().map(|cells| row(cells.map(Some))).collect(),
        truncated,
        ..Default::default()
    }
}

#[cfg(test)]
mod tests {
    use plumbline_proto::DimensionValues;

    use super::*;

    fn table() -> Table {
        let dimension = |name: &str| Dimension { name: name.into(), ..Default::default() };
        let labels = [("IN".to_owned(), "India".to_owned())].into();
        let country = Dimension { labels, ..dimension("country") };
        let dimensions = vec![country, dimension("shop"), dimension("sku")];
        Table { table: "a.b".into(), dimensions, ..Default::default() }
    }

    fn listed(table: &Table) -> [Listed<'_>; 1] {
        let list = |name: &str, values: &str| {
            let values = values.split('|').map(str::to_owned).collect();
            (name.to_owned(), DimensionValues { values, omitted: 0 })
        };
        let values = [list("country", "IN|US"), list("shop", "5|Indian Spice|Indie|Tech Mart")];
        [Listed {
            table,
            facts: Arc::new(TableFacts { values: values.into(), ..Default::default() }),
        }]
    }

    fn values(receipt: &Receipt) -> Vec<&str> {
        receipt.rows.iter().filter_map(|row| cell(row, 2)).collect()
    }

    #[test]
    fn a_search_ranks_names_then_parts_then_misspellings_and_says_what_it_left_out() {
        let table = table();
        let found = |dimension: &str, text: &str| {
            let (dimension, text) = (dimension.into(), text.into());
            search(&listed(&table), &ValueSearch { dimension, text, ..Default::default() })
        };
        assert_eq!(values(&found("", "india")), ["IN", "Indian Spice", "Indie"]);
        assert!(found("", "india").warnings[0].ends_with(": a.b.sku."));
        assert_eq!(values(&found("country", "")), ["IN", "US"]);
        assert!(found("country", "").warnings.is_empty());
    }

    #[test]
    fn a_question_names_a_value_by_whole_words_and_a_code_by_its_letter_case() {
        let table = table();
        let named = named_in(&listed(&table), "Top 5 in the US, and tech mart's indies?");
        assert_eq!(values(&named), ["Tech Mart", "US"]);
    }
}
