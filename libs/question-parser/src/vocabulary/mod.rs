//! A context's words, indexed for reading and for ranking.

mod amount;
mod dimension;
mod figure;
mod metric;
mod name;
mod naming;
mod ranking;
mod referrer;
mod related;
mod shape;
mod table;
mod text;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};

use plumbline_context::{Context, Settings, Source, Status};

pub(crate) use self::amount::Amount;
pub(crate) use self::dimension::{Axis, DimensionWords, Direction, Sense, Side};
pub(crate) use self::figure::{COMPARISONS, Figure, written};
pub(crate) use self::metric::MetricWords;
pub(crate) use self::name::{Name, Naming};
pub use self::ranking::Ranking;
pub(crate) use self::referrer::Referrer;
pub(crate) use self::related::Owner;
pub(crate) use self::shape::Kind;
pub(crate) use self::table::TableWords;
use self::text::roots;
pub(crate) use self::text::verbs_of;
use crate::words::{self, Token, key, tokenize};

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
    /// The tables and metrics that a phrase names, among those that another can be divided by.
    divisors: HashMap<String, Vec<(usize, usize)>>,
    table_ranking: Ranking,
    metric_ranking: Ranking,
}

impl Vocabulary {
    pub fn new(context: &Context) -> Self {
        words::load();
        let live = || context.tables().filter(|(_, table)| table.status != Status::Deprecated);
        let entities = live().filter_map(|(_, table)| table::own_name(table).pop());
        let entities: HashSet<String> = entities.map(|noun| noun.root).collect();
        let read = || live().filter(|(_, table)| table.source == Source::Clickhouse);
        let mut tables: Vec<_> = read()
            .map(|(domain, table)| TableWords::new(context, domain, table, &entities))
            .collect();
        for (at, (domain, table)) in read().enumerate() {
            for (name, referrer) in Referrer::all(context, domain, table, &tables[at]) {
                if let Some(referred) = tables.iter_mut().find(|table| table.name == name) {
                    referred.referrers.push(referrer);
                }
            }
        }
        let mut about = HashMap::<_, Vec<_>>::new();
        for (at, table) in tables.iter().enumerate() {
            for root in &table.subjects {
                about.entry(root.clone()).or_default().push(at);
            }
        }
        let names = tables.iter().flat_map(|table| &table.metrics).flat_map(|metric| &metric.names);
        Self {
            metric_phrases: names.map(|name| name.words.join(" ")).collect(),
            divisors: divisors(&tables),
            tables,
            settings: context.settings.clone(),
            about,
            table_ranking: Ranking::of_tables(context, context.tables().map(|(_, table)| table)),
            metric_ranking: Ranking::of_metrics(context),
        }
    }

    /// The tables, as `db.table`, that share words with a text, best first.
    pub(crate) fn rank_tables(&self, text: &str) -> Vec<(String, f64)> {
        self.table_ranking.rank(text)
    }

    /// The metrics, as `db.table.name`, that share words with a text, best first.
    pub fn rank_metrics(&self, text: &str) -> Vec<(String, f64)> {
        self.metric_ranking.rank(text)
    }

    pub(crate) fn tables_about(&self, tokens: &[Token]) -> impl Iterator<Item = &TableWords> {
        let roots = tokens.iter().flat_map(|t| t.root.split(' ').chain(t.stem.split(' ')));
        let tables: BTreeSet<_> = roots.filter_map(|root| self.about.get(root)).flatten().collect();
        tables.into_iter().map(|at| &self.tables[*at])
    }

    /// The table of a query.
    pub(crate) fn table_of(&self, query: &plumbline_proto::MetricQuery) -> Option<&TableWords> {
        let holds = |table: &&TableWords| match query.metrics.first() {
            Some(metric) => self.figure(table, metric).is_some(),
            None => table.name == query.rows_of,
        };
        let mut tables = self.tables.iter().filter(holds);
        tables.next().filter(|_| tables.next().is_none())
    }

    pub(crate) fn table(&self, name: &str) -> Option<&TableWords> {
        self.tables.iter().find(|table| table.name == name)
    }

    /// A metric by its full name, with its table.
    pub(crate) fn metric(&self, id: &str) -> Option<(&TableWords, &MetricWords)> {
        let table = self.table(id.rsplit_once('.')?.0)?;
        Some((table, &table.metrics[table.metric(id)?]))
    }

    /// One of a table's metrics by its name, or a figure by its expression.
    pub(crate) fn figure<'a>(
        &self,
        table: &'a TableWords,
        text: &str,
    ) -> Option<Cow<'a, MetricWords>> {
        match table.metric(text) {
            Some(at) => Some(Cow::Borrowed(&table.metrics[at])),
            None if text.contains(&table.name) => Figure::read(text, table, self).map(Cow::Owned),
            None => None,
        }
    }

    pub(crate) fn divisors(
        &self,
        phrase: &[Token],
    ) -> impl Iterator<Item = (&TableWords, &MetricWords)> {
        let all = self.divisors.get(&key(phrase)).into_iter().flatten();
        all.map(|(table, metric)| (&self.tables[*table], &self.tables[*table].metrics[*metric]))
    }

    pub(crate) fn is_metric(&self, tokens: &[Token]) -> bool {
        [key(tokens), roots(tokens).join(" ")]
            .iter()
            .any(|phrase| self.metric_phrases.contains(phrase))
    }
}

/// Sums and counts go by their declared names, and a count of rows also by what the rows are called.
fn divisors(tables: &[TableWords]) -> HashMap<String, Vec<(usize, usize)>> {
    let mut all = HashMap::<_, Vec<_>>::new();
    for (at, table) in tables.iter().enumerate() {
        let metrics = table.metrics.iter().enumerate();
        for (position, metric) in metrics.filter(|(_, metric)| metric.is_plain_total()) {
            let is_of_rows = metric.counts_rows && metric.time_words == table.time_words;
            let noun = table.row_noun.iter().filter(|_| is_of_rows);
            let phrases = metric.spellings.iter().chain(noun).map(|it| key(&tokenize(it)));
            for phrase in BTreeSet::from_iter(phrases) {
                all.entry(phrase).or_default().push((at, position));
            }
        }
    }
    all
}
