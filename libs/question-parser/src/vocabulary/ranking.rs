//! Lexical ranking of domains, tables and metrics: rare words count most, and names more than prose.

use std::collections::{BTreeSet, HashMap};

use plumbline_context::{Context, Metric, Status, Table};

use crate::words::{self, List, Token, tokenize};

const NAME: f64 = 3.0;
const PART: f64 = 1.5;
const PROSE: f64 = 0.7;

/// Only the start of a longer text is ranked.
const LONGEST_TEXT: usize = 4_000;

impl Ranking {
    pub fn of_domains(context: &Context) -> Self {
        let mut ranking = Self::default();
        for domain in context.domains.values() {
            let mut terms = Terms::default();
            terms.add(&domain.name, NAME);
            terms.add(&domain.spec.description, NAME);
            for table in &domain.tables {
                terms.merge(&with_metrics(context, table), authority(table));
            }
            ranking.insert(domain.name.clone(), terms, 1.0);
        }
        ranking
    }

    /// Ranks these tables, as `db.table`. Authority weighs in.
    pub fn of_tables<'a>(context: &Context, tables: impl Iterator<Item = &'a Table>) -> Self {
        let mut ranking = Self::default();
        for table in tables {
            ranking.insert(table.table.clone(), with_metrics(context, table), authority(table));
        }
        ranking
    }

    /// Ranks every metric, as `db.table.name`.
    pub(super) fn of_metrics(context: &Context) -> Self {
        let mut ranking = Self::default();
        for (_, table) in context.tables() {
            let surroundings = table_terms(context, table);
            for metric in &table.metrics {
                let mut terms = metric_terms(context, table, metric);
                terms.merge(&surroundings, 0.15);
                ranking.insert(format!("{}.{}", table.table, metric.name), terms, authority(table));
            }
        }
        ranking
    }
}

fn authority(table: &Table) -> f64 {
    match table.status {
        Status::Authoritative => 1.0,
        Status::Supporting => 0.6,
        Status::Deprecated => 0.2,
    }
}

fn with_metrics(context: &Context, table: &Table) -> Terms {
    let mut terms = table_terms(context, table);
    table.metrics.iter().for_each(|it| terms.merge(&metric_terms(context, table, it), 0.8));
    terms
}

fn table_terms(context: &Context, table: &Table) -> Terms {
    let mut terms = Terms::default();
    terms.add_name(table.table.rsplit('.').next().unwrap_or_default());
    table.record.iter().flat_map(|record| &record.names).for_each(|name| terms.add_name(name));
    terms.add(&table.description, PART);
    for (column, note) in &table.columns {
        terms.add(column, PART);
        terms.add(note, PROSE);
    }
    let shared = context.settings.dimensions.iter();
    let shared = shared.filter(|shared| table.dimensions.iter().any(|own| own.name == shared.name));
    for dimension in table.dimensions.iter().chain(shared) {
        let values = dimension.values.iter().chain(&dimension.groups);
        let values = values.flat_map(|(value, others)| others.iter().chain([value]));
        let names = dimension.synonyms.iter().chain([&dimension.name]).chain(&dimension.label);
        names.chain(values).for_each(|name| terms.add(name, PART));
    }
    let segments = table.segments.iter().flat_map(|s| s.synonyms.iter().chain([&s.name]));
    segments.for_each(|name| terms.add(name, PART));
    terms
}

fn metric_terms(context: &Context, table: &Table, metric: &Metric) -> Terms {
    let (id, mut terms) = (format!("{}.{}", table.table, metric.name), Terms::default());
    let glossary = context.glossary.terms.iter();
    let meant = glossary.filter(|term| term.means.iter().any(|m| *m == id || *m == metric.name));
    let spellings = meant.flat_map(|term| term.synonyms.iter().chain([&term.term]));
    let spellings = spellings.chain([&metric.name]).chain(&metric.label).chain(&metric.synonyms);
    spellings.for_each(|spelling| terms.add_name(spelling));
    terms.add(&metric.description, PROSE);
    terms
}

/// The roots of a text's words, and of its pairs of neighbouring words.
fn terms_of(text: &str) -> Vec<String> {
    let mut tokens = tokenize(&text.replace('.', " "));
    let is_word = |token: &Token| token.word.starts_with(char::is_alphanumeric);
    tokens.retain(|token| is_word(token) && !words::has(List::Common, &token.word));
    let roots: Vec<_> = tokens.iter().flat_map(|token| token.root.split(' ')).collect();
    let pairs = roots.windows(2).map(|pair| pair.join(" "));
    roots.iter().map(|root| (*root).to_owned()).chain(pairs).collect()
}

/// One thing's terms, each with its greatest weight.
#[derive(Default)]
struct Terms(HashMap<String, f64>);

impl Terms {
    fn raise(&mut self, term: String, weight: f64) {
        let known = self.0.entry(term).or_default();
        *known = known.max(weight);
    }

    fn add(&mut self, text: &str, weight: f64) {
        terms_of(text).into_iter().for_each(|term| self.raise(term, weight));
    }

    /// A word that is a whole name says more than one that is a part of it.
    fn add_name(&mut self, name: &str) {
        let terms = terms_of(name);
        let weight = NAME + 1.0 / terms.len().max(1) as f64;
        terms.into_iter().for_each(|term| self.raise(term, weight));
    }

    fn merge(&mut self, other: &Self, factor: f64) {
        other.0.iter().for_each(|(term, weight)| self.raise(term.clone(), weight * factor));
    }
}

/// An index of the words of some domains, tables or metrics.
#[derive(Debug, Default)]
pub struct Ranking {
    names: Vec<String>,
    postings: HashMap<String, Vec<(usize, f64)>>,
}

impl Ranking {
    fn insert(&mut self, name: String, terms: Terms, authority: f64) {
        for (term, weight) in terms.0 {
            self.postings.entry(term).or_default().push((self.names.len(), weight * authority));
        }
        self.names.push(name);
    }

    /// Those that share words with a text, best first.
    pub fn rank(&self, text: &str) -> Vec<(String, f64)> {
        let text = &text[..text.floor_char_boundary(LONGEST_TEXT)];
        let mut scores = vec![0.0; self.names.len()];
        let terms: BTreeSet<_> = terms_of(text).into_iter().collect();
        for postings in terms.iter().filter_map(|term| self.postings.get(term)) {
            let rarity = (1.0 + self.names.len() as f64 / postings.len() as f64).ln();
            postings.iter().for_each(|(at, weight)| scores[*at] += weight * rarity);
        }
        let scored = self.names.iter().zip(scores).filter(|(_, score)| *score > 0.0);
        let mut ranked: Vec<_> = scored.map(|(name, score)| (name.clone(), score)).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        ranked
    }
}
