//! Counts who uses each definition, and tells a standing filter from a slice that someone chose.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_sql_expression::Expr;

use crate::statement::{self, Link, Uses};
use crate::{Tables, canonical};

/// A condition is a dashboard's parameter unless this share of a query's runs has it.
const CONSTANT: f64 = 0.75;
/// Across the log, a condition is one slice among others if it has less than this share of those on its columns.
const STANDING: f64 = 0.2;
const MAX_EXAMPLES: usize = 6;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Definition {
    Metric { table: String, expr: Expr, filter: BTreeSet<Expr> },
    Join(Link),
    Filter { table: String, condition: Expr },
}

#[derive(Default)]
pub struct Usage<'a> {
    /// Queries, by user.
    pub users: BTreeMap<&'a str, f64>,
    /// Queries, by the name that they gave it.
    pub aliases: BTreeMap<String, f64>,
    pub examples: Vec<&'a str>,
    /// For a filter: the aggregates that it was used with.
    pub aggregates: BTreeSet<Expr>,
}

pub struct Tally<'a> {
    pub definitions: BTreeMap<Definition, Usage<'a>>,
    /// Queries, by table.
    pub reads: BTreeMap<String, f64>,
}

/// One SELECT of a sampled query, which stands for `weight` runs.
struct Sample {
    user: String,
    sql: String,
    weight: f64,
    uses: Uses,
}

pub struct Log<'a> {
    pub(crate) tables: &'a Tables<'a>,
    samples: Vec<Sample>,
    /// How many queries have been added that could be read.
    pub queries: u64,
}

impl<'a> Log<'a> {
    pub fn new(tables: &'a Tables<'a>) -> Self {
        Self { tables, samples: Vec::new(), queries: 0 }
    }

    /// Adds a user's `runs` of a query whose text differs only in its literals, from a sample of them.
    pub fn add(&mut self, user: &str, database: &str, runs: u64, texts: &[&str]) {
        let read: Vec<_> =
            texts.iter().map(|sql| statement::read(sql, database, self.tables)).collect();
        let mut counts = BTreeMap::<_, f64>::new();
        for selects in &read {
            let conditions: BTreeSet<_> =
                selects.iter().flat_map(|it| it.conditions.clone()).collect();
            conditions.into_iter().for_each(|it| *counts.entry(it).or_default() += 1.0);
        }
        self.queries += if read.iter().all(Vec::is_empty) { 0 } else { runs };
        let (size, weight) = (texts.len() as f64, runs as f64 / texts.len() as f64);
        for (sql, selects) in texts.iter().zip(read) {
            for mut uses in selects {
                uses.conditions.retain(|it| counts[it] >= CONSTANT * size && !self.is_implied(it));
                self.samples.push(Sample {
                    user: user.to_owned(),
                    sql: (*sql).to_owned(),
                    weight,
                    uses,
                });
            }
        }
    }

    /// Whether every compiled read of the table has the condition anyway.
    fn is_implied(&self, (table, condition): &(String, Expr)) -> bool {
        let known = &self.tables[table.as_str()];
        let markers = known.shape.storage.iter().flat_map(|it| &it.delete_markers);
        canonical::declared(markers.map(|it| &it.live).chain(&known.file.filter))
            .contains(condition)
    }

    /// Those conditions that few people wrote, among many others on the same columns.
    fn slices(&self) -> BTreeSet<&(String, Expr)> {
        let mut weights = BTreeMap::<_, BTreeMap<_, f64>>::new();
        for sample in &self.samples {
            for condition in &sample.uses.conditions {
                let rivals = weights.entry((&condition.0, condition.1.names())).or_default();
                *rivals.entry(condition).or_default() += sample.weight.sqrt();
            }
        }
        let rare = weights.into_values().flat_map(|rivals| {
            let most = rivals.values().copied().fold(0.0, f64::max);
            let is_open = rivals.values().filter(|it| **it >= STANDING * most).count() > 4;
            let total: f64 = rivals.values().sum();
            rivals.into_iter().filter(move |(_, weight)| is_open && *weight < STANDING * total)
        });
        rare.map(|(condition, _)| condition).collect()
    }

    pub(crate) fn tally(&self) -> Tally<'_> {
        let (slices, mut tally) =
            (self.slices(), Tally { definitions: BTreeMap::new(), reads: BTreeMap::new() });
        for sample in &self.samples {
            let Uses { tables, conditions, aggregates, joins, is_obscure } = &sample.uses;
            let standing: Vec<_> = conditions.iter().filter(|it| !slices.contains(it)).collect();
            for table in tables.iter().filter(|_| !aggregates.is_empty()) {
                *tally.reads.entry(table.clone()).or_default() += sample.weight;
            }
            for link in joins {
                tally.count(Definition::Join(link.clone()), sample);
            }
            for (table, condition) in standing.iter().filter(|_| !aggregates.is_empty()) {
                let usage = tally.count(
                    Definition::Filter { table: table.clone(), condition: condition.clone() },
                    sample,
                );
                usage.aggregates.extend(aggregates.iter().map(|it| it.expr.clone()));
            }
            // Without a condition that it rests on, a metric would give another figure.
            for it in aggregates
                .iter()
                .filter(|it| !is_obscure && standing.iter().all(|(table, _)| *table == it.table))
            {
                let filter = standing
                    .iter()
                    .map(|(_, condition)| condition)
                    .chain(&it.conditions)
                    .cloned()
                    .collect();
                let usage = tally.count(
                    Definition::Metric { table: it.table.clone(), expr: it.expr.clone(), filter },
                    sample,
                );
                if let Some(alias) = &it.alias {
                    *usage.aliases.entry(alias.clone()).or_default() += sample.weight;
                }
            }
        }
        tally
    }
}

impl<'a> Tally<'a> {
    fn count(&mut self, definition: Definition, sample: &'a Sample) -> &mut Usage<'a> {
        let usage = self.definitions.entry(definition).or_default();
        if !usage.users.contains_key(sample.user.as_str()) && usage.examples.len() < MAX_EXAMPLES {
            usage.examples.push(&sample.sql);
        }
        *usage.users.entry(&sample.user).or_default() += sample.weight;
        usage
    }
}

impl Usage<'_> {
    pub fn queries(&self) -> f64 {
        self.users.values().sum()
    }

    /// Each user counts for more the more they use it, but one dashboard doesn't outweigh a team.
    pub fn score(&self) -> f64 {
        self.users.values().map(|queries| (1.0 + queries).log2()).sum()
    }
}
