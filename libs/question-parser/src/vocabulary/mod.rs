//! A context's words, indexed for reading and for ranking.

mod dimension;
mod metric;
mod name;
mod naming;
mod ranking;
mod shape;
mod table;
mod text;

use std::collections::{BTreeSet, HashMap, HashSet};

use plumbline_context::{Context, Settings, Source, Status};

pub(crate) use self::dimension::{DimensionWords, Direction, Sense};
pub(crate) use self::metric::MetricWords;
pub(crate) use self::name::{Name, Naming};
use self::ranking::Rankings;
pub(crate) use self::shape::Kind;
pub(crate) use self::table::TableWords;
use self::text::roots;
use crate::words::{self, Token, key};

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
        words::load();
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
