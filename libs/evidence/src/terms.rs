//! What the context calls things, so that an answer can't give a result a name that it didn't earn.

use std::collections::HashSet;

use plumbline_context::{Context, Dimension, Metric, Segment, Table};
use plumbline_proto::{MetricQuery, Receipt, cells};
use plumbline_sql_lexer::{columns, tokens_with_operators};

/// The context's words for what one statement did and didn't compute.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// The declared values, groups and segments of the tables that it read.
    pub subsets: Vec<Subset>,
    /// For a compiled query: its own metrics, and the others of its domain.
    pub metrics: Vec<MetricNames>,
    /// What owners wrote of its tables and metrics, whose words are all fair to use.
    pub descriptions: Vec<String>,
    /// It read snapshots, so a period's figure is also that of the period's last day.
    pub is_state: bool,
}

/// Some of a table's rows.
#[derive(Clone, Debug)]
pub struct Subset {
    /// The stored value or the name, and then the other words for it.
    pub names: Vec<String>,
    pub treatment: Treatment,
}

/// What a statement did with a subset's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// It counted them with all others.
    Ignored,
    Kept,
    LeftOut,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct MetricNames {
    /// The name, which is also its column's, and then its label and synonyms.
    pub names: Vec<String>,
    pub is_queried: bool,
    pub is_count: bool,
    pub unit: Option<String>,
}

/// What one statement says and shows, in lower case.
struct Statement<'a> {
    query: Option<&'a MetricQuery>,
    names: HashSet<String>,
    /// Its literals and its result's cells.
    values: HashSet<String>,
    negates: bool,
}

/// The terms of the tables that a receipt read.
pub fn terms(context: &Context, receipt: &Receipt) -> Terms {
    let read: Vec<_> = receipt.tables.iter().filter_map(|name| context.table(name)).collect();
    if read.is_empty() {
        return Terms::default();
    }
    let statement = Statement::new(receipt);
    let mut terms = Terms::default();
    for (domain, table) in &read {
        terms.subsets.extend(table.dimensions.iter().flat_map(|it| statement.values_of(it)));
        terms.subsets.extend(statement.segments(table));
        terms.is_state |= table.snapshot.is_some();
        let texts = [&domain.name, &domain.spec.description, &table.table, &table.description];
        terms.descriptions.extend(texts.map(String::clone));
    }
    let Some((compiled, query)) = receipt.compiled.as_ref().zip(statement.query) else {
        return terms;
    };
    let expressions = query.metrics.iter().filter(|it| !compiled.metrics.contains(it));
    let words = expressions.flat_map(|it| tokens_with_operators(it));
    let words: Vec<_> = words.filter_map(|token| token.name()).collect();
    let mut seen = HashSet::new();
    let tables = read.iter().flat_map(|(domain, _)| context.tables_of(domain));
    for table in tables.filter(|table| seen.insert(&table.table)) {
        for metric in &table.metrics {
            let full = format!("{}.{}", table.table, metric.name);
            // A part of a declared metric is not queried, but one that an expression names is.
            let is_queried = query.metrics.contains(&full)
                || compiled.metrics.contains(&full) && words.contains(&metric.name.as_str());
            terms.metrics.push(names(metric, is_queried));
            let texts = [Some(&metric.description), metric.unit.as_ref()];
            terms.descriptions.extend(texts.into_iter().flatten().filter(|_| is_queried).cloned());
        }
    }
    terms
}

fn names(metric: &Metric, is_queried: bool) -> MetricNames {
    let names = [&metric.name].into_iter().chain(&metric.label).chain(&metric.synonyms);
    let function = metric.expr.as_deref().unwrap_or_default().trim().to_lowercase();
    MetricNames {
        names: names.cloned().collect(),
        is_queried,
        is_count: function.starts_with("count") || function.starts_with("uniq"),
        unit: metric.unit.clone(),
    }
}

/// Whether a request's name, which may be `db.table.name`, is this one.
fn is_named(full: &str, name: &str) -> bool {
    full.rsplit('.').next() == Some(name)
}

impl<'a> Statement<'a> {
    fn new(receipt: &'a Receipt) -> Self {
        let sql = tokens_with_operators(&receipt.sql);
        let shown = receipt.rows.iter().flat_map(cells).flatten().map(str::to_lowercase);
        let written = plumbline_sql::literals(&receipt.sql);
        let written = written.iter().map(|literal| literal.trim_matches('%').to_lowercase());
        Self {
            query: receipt.compiled.as_ref().and_then(|compiled| compiled.query.as_ref()),
            names: sql.iter().filter_map(|token| token.name()).map(str::to_lowercase).collect(),
            values: written.chain(shown).collect(),
            negates: sql.iter().any(|token| ["NOT", "!=", "<>"].iter().any(|it| token.is(it))),
        }
    }

    fn reads(&self, sql: &str) -> bool {
        columns(sql).iter().any(|column| self.names.contains(&column.to_lowercase()))
    }

    fn has(&self, value: &str) -> bool {
        self.values.contains(&value.to_lowercase())
    }

    fn values_of(&self, dimension: &Dimension) -> Vec<Subset> {
        let Dimension { values, labels, groups, .. } = dimension;
        let mut stored: Vec<&String> =
            values.keys().chain(labels.keys()).chain(groups.values().flatten()).collect();
        stored.sort_unstable();
        stored.dedup();
        let picks_some = stored.iter().any(|value| self.has(value));
        let value = |value: &&String| {
            let others = values.get(*value).into_iter().flatten().chain(labels.get(*value));
            Subset {
                names: [*value].into_iter().chain(others).cloned().collect(),
                treatment: self.treatment(dimension, value, picks_some),
            }
        };
        let group = |(name, members): (&String, &Vec<String>)| {
            let mut each = members.iter().map(|it| self.treatment(dimension, it, picks_some));
            let first = each.next().filter(|first| each.all(|other| other == *first));
            Subset { names: vec![name.clone()], treatment: first.unwrap_or(Treatment::Unknown) }
        };
        stored.iter().map(value).chain(groups.iter().map(group)).collect()
    }

    /// `picks_some` says whether the statement has any of the dimension's declared values.
    fn treatment(&self, dimension: &Dimension, value: &str, picks_some: bool) -> Treatment {
        let is_read = self.reads(dimension.expr.as_ref().unwrap_or(&dimension.name));
        let filters = self.query.iter().flat_map(|query| &query.filters);
        let mut filters = filters.filter(|it| is_named(&it.dimension, &dimension.name)).peekable();
        let keeps_some = filters.peek().is_some_and(|filter| !filter.exclude);
        let is_it = |given: &String| {
            let members = dimension.groups.get(given).into_iter().flatten();
            members.chain([given]).any(|it| it.eq_ignore_ascii_case(value))
        };
        match filters.find(|filter| filter.values.iter().any(is_it)) {
            Some(filter) if filter.exclude => Treatment::LeftOut,
            Some(_) => Treatment::Kept,
            None if self.has(value) => Treatment::Unknown,
            None if keeps_some => Treatment::LeftOut,
            None if !is_read => Treatment::Ignored,
            None if picks_some && !self.negates => Treatment::LeftOut,
            None => Treatment::Unknown,
        }
    }

    fn segments(&self, table: &Table) -> Vec<Subset> {
        let asked = self.query.map_or(&[][..], |query| &query.segments);
        let subset = |segment: &Segment| Subset {
            names: [&segment.name].into_iter().chain(&segment.synonyms).cloned().collect(),
            treatment: match asked.iter().any(|name| is_named(name, &segment.name)) {
                true => Treatment::Kept,
                false if self.may_apply(&segment.filter) => Treatment::Unknown,
                false => Treatment::Ignored,
            },
        };
        table.segments.iter().map(subset).collect()
    }

    /// A compiled statement that applies a condition has its literals. Another may word it otherwise.
    fn may_apply(&self, condition: &str) -> bool {
        let literals = plumbline_sql::literals(condition);
        self.reads(condition) && (self.query.is_none() || literals.iter().all(|it| self.has(it)))
    }
}
