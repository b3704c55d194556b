//! A context's words, indexed for reading and for ranking.

mod dimension;
mod metric;
mod names;
mod shape;
mod table;

use std::collections::{BTreeSet, HashMap, HashSet};

use plumbline_context::{Context, Settings, Source, Status};

pub(crate) use self::dimension::{DimensionWords, Direction};
pub(crate) use self::metric::MetricWords;
pub(crate) use self::names::{Name, Naming};
pub(crate) use self::shape::Kind;
pub(crate) use self::table::{Sense, TableWords};
use crate::ranking::Rankings;
use crate::text::{Token, key, root, tokenize};
use crate::words;

/// The longest name or value, in words.
pub(crate) const LONGEST_PHRASE: usize = 10;

/// All the words of one context. Build it once and share it.
#[derive(Debug)]
pub struct Vocabulary {
    pub(crate) tables: Vec<TableWords>,
    pub(crate) settings: Settings,
    /// The tables that a word could be about, by its root.
    about: HashMap<String, Vec<usize>>,
    /// The words of every name of every metric.
    metric_phrases: HashSet<String>,
    rankings: Rankings,
}

impl Vocabulary {
    pub fn new(context: &Context) -> Self {
        let live = || context.tables().filter(|(_, table)| table.status != Status::Deprecated);
        let entities = live().filter_map(|(_, table)| table::own_name(table).pop());
        let entities: HashSet<String> = entities.map(|noun| noun.root).collect();
        let tables: Vec<_> = live()
            .filter(|(_, table)| table.source == Source::Clickhouse)
            .map(|(domain, table)| TableWords::new(context, domain, table, &entities))
            .collect();
        let mut about = HashMap::<_, Vec<_>>::new();
        for (at, table) in tables.iter().enumerate() {
            for root in &table.subjects {
                about.entry(root.clone()).or_default().push(at);
            }
        }
        let names = tables.iter().flat_map(|table| &table.metrics).flat_map(|metric| &metric.names);
        Self {
            metric_phrases: names.map(|name| name.words.join(" ")).collect(),
            tables,
            settings: context.settings.clone(),
            about,
            rankings: Rankings::new(context),
        }
    }

    /// The domains that share words with a text, best first.
    pub fn rank_domains(&self, text: &str) -> Vec<(String, f64)> {
        self.rankings.domains.rank(text)
    }

    /// The tables, as `db.table`, that share words with a text. Authority weighs in.
    pub fn rank_tables(&self, text: &str) -> Vec<(String, f64)> {
        self.rankings.tables.rank(text)
    }

    /// The metrics, as `db.table.name`, that share words with a text, best first.
    pub fn rank_metrics(&self, text: &str) -> Vec<(String, f64)> {
        self.rankings.metrics.rank(text)
    }

    pub(crate) fn tables_about(&self, tokens: &[Token]) -> impl Iterator<Item = &TableWords> {
        let roots = tokens.iter().flat_map(|t| t.root.split(' ').chain(t.stem.split(' ')));
        let tables: BTreeSet<_> = roots.filter_map(|root| self.about.get(root)).flatten().collect();
        tables.into_iter().map(|at| &self.tables[*at])
    }

    /// The table of a query.
    pub(crate) fn table_of(&self, query: &plumbline_proto::MetricQuery) -> Option<&TableWords> {
        let holds = |table: &&TableWords| match query.metrics.first() {
            Some(metric) => table.metric(metric).is_some(),
            None => table.name == query.rows_of,
        };
        let mut tables = self.tables.iter().filter(holds);
        tables.next().filter(|_| tables.next().is_none())
    }

    pub(crate) fn is_metric(&self, tokens: &[Token]) -> bool {
        [key(tokens), roots(tokens).join(" ")]
            .iter()
            .any(|phrase| self.metric_phrases.contains(phrase))
    }
}

/// The words of a name from the context, which may be in `snake_case` or `camelCase`.
fn name_words(name: &str) -> Vec<Token> {
    let mut spaced = String::new();
    let letters: Vec<char> = name.chars().collect();
    for (at, letter) in letters.iter().enumerate() {
        let lower = |at: usize| letters.get(at).is_some_and(|c| c.is_lowercase());
        if at > 0 && letter.is_uppercase() && lower(at - 1) && lower(at + 1) {
            spaced.push(' ');
        }
        spaced.push(*letter);
    }
    tokenize(&spaced)
}

/// The meaningful words of a table's or a column's name.
fn column_words(name: &str) -> Vec<Token> {
    let mut tokens = name_words(name.rsplit('.').next().unwrap_or(name));
    tokens.retain(|token| !words::has("name noise", &token.word));
    tokens
}

/// The names in some SQL, less those of functions and what is quoted.
fn columns_in(sql: &str) -> impl Iterator<Item = &str> {
    let code = sql.split('\'').step_by(2);
    let words = code.flat_map(|code| {
        code.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != '.')
    });
    let names = words.filter(|word| word.starts_with(char::is_alphabetic) && !word.ends_with('('));
    names.map(|name| name.trim_end_matches(|c: char| !c.is_alphanumeric()))
}

/// The roots in the name of the column that a time is, or is first made from.
fn time_words(sql: &str) -> Vec<String> {
    columns_in(sql).next().map(|column| roots(&column_words(column))).unwrap_or_default()
}

fn first_sentence(description: &str) -> Vec<Token> {
    tokenize(description.split(". ").next().unwrap_or_default())
}

/// The start of a description, as far as it says what a thing is rather than what it isn't.
fn plain_start(sentence: &[Token]) -> &[Token] {
    // In "card and cash payments", neither kind alone is what the thing is.
    if sentence.iter().any(|token| words::has("description alternatives", &token.word)) {
        return &[];
    }
    let ends = |token: &Token| token.word == "," || words::has("description ends", &token.word);
    sentence.split(ends).next().unwrap_or_default()
}

/// The words and literals of some SQL.
fn sql_words(sql: &str) -> Vec<Token> {
    name_words(&sql.replace(|c: char| !c.is_alphanumeric(), " "))
}

fn roots(tokens: &[Token]) -> Vec<String> {
    tokens.iter().map(|token| token.root.clone()).collect()
}

/// The roots of the verbs that a noun may come from: "pay" for "payment".
fn verbs_of(noun: &str) -> impl Iterator<Item = String> {
    let verbs = words::usual("noun endings").iter().filter_map(|ending| noun.strip_suffix(ending));
    verbs.filter(|verb| verb.len() > 2).chain(words::respell("noun verbs", noun)).map(root)
}

/// Whether a word, singular or plural, is in a list.
pub(crate) fn is_in(list: &str, token: &Token) -> bool {
    words::has(list, &token.word)
        || words::has(list, &token.stem)
        || token.word.strip_suffix('s').is_some_and(|singular| words::has(list, singular))
}
