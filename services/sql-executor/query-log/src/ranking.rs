//! Makes suggestions of the definitions that the context lacks, the most used first.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_context::Metric;
use plumbline_language::{name_words, stem};
use plumbline_proto::{Suggestion, SuggestionKind as Kind};
use plumbline_sql_expression::{Expr, parse};

use crate::statement::Link;
use crate::tally::{Definition, Log, Usage};
use crate::{canonical, literals};

const MIN_QUERIES: f64 = 5.0;
/// A filter is the table's own if this share of the aggregates over it has it.
const NEARLY_ALL: f64 = 0.9;
const MAX_NAME_BYTES: usize = 40;
const MAX_USERS_NAMED: usize = 3;
const MAX_EXAMPLES: usize = 2;
/// Column names that say nothing of what a figure means.
const MEANINGLESS: [&str; 10] =
    ["count", "cnt", "sum", "avg", "value", "val", "total", "result", "metric", "num"];

pub struct Candidate {
    /// A join is given from each of its two tables, and the data decides which way it goes.
    pub ways: Vec<Suggestion>,
    /// The columns whose values it copies. Each must turn out to hold a few categories.
    pub categories: BTreeSet<String>,
}

impl Log<'_> {
    /// The candidates, and how many others have a literal that could be personal.
    pub fn candidates(&self) -> (Vec<Candidate>, usize) {
        let tally = self.tally();
        let mut used: Vec<_> =
            tally.definitions.iter().filter(|(_, it)| it.queries() >= MIN_QUERIES).collect();
        used.sort_by(|a, b| b.1.score().total_cmp(&a.1.score()));
        let (mut candidates, mut personal) = (Vec::new(), 0);
        for (definition, usage) in used {
            let (ways, exprs) = match definition {
                Definition::Join(link) => (self.joins(link), Vec::new()),
                Definition::Metric { table, expr, filter } => (
                    Vec::from_iter(self.metric(table, expr, filter, usage)),
                    filter.iter().chain([expr]).collect(),
                ),
                Definition::Filter { table, condition } => {
                    let share = usage.queries() / tally.reads[table];
                    (Vec::from_iter(self.filter(table, condition, share, usage)), vec![condition])
                }
            };
            let categories: Option<Vec<_>> =
                exprs.iter().map(|it| literals::categories(it)).collect();
            match categories {
                _ if ways.is_empty() => {}
                None => personal += 1,
                Some(all) => candidates.push(Candidate {
                    ways: ways.into_iter().map(|it| with_evidence(it, usage, &exprs)).collect(),
                    categories: all.into_iter().flatten().collect(),
                }),
            }
        }
        (candidates, personal)
    }

    fn metric(
        &self,
        table: &str,
        expr: &Expr,
        filter: &BTreeSet<Expr>,
        usage: &Usage,
    ) -> Option<Suggestion> {
        let is_it = |metric: &Metric| {
            let own = metric.expr.as_deref().and_then(parse).map(canonical::aggregate);
            own.is_some_and(|(own, inner)| {
                own == *expr
                    && BTreeSet::from_iter(
                        inner.into_iter().chain(canonical::declared(&metric.filter)),
                    ) == *filter
            })
        };
        let is_known = self.tables[table].file.metrics.iter().any(is_it);
        let name = alias(usage).or_else(|| {
            // BI tools count a table's rows and find a column's range by themselves.
            let Expr::Call { name, arguments, .. } = expr else { return None };
            let is_probe = ["min", "max"].contains(&name.as_str())
                || (filter.is_empty() && (arguments.is_empty() || name == "uniqExact"));
            let subject = if arguments.is_empty() {
                table.rsplit('.').next()?.to_owned()
            } else {
                words(expr)
            };
            let parts = [name.replace("uniqExact", "distinct"), subject]
                .into_iter()
                .chain(filter.iter().map(words));
            (!is_probe).then(|| plain_name(&Vec::from_iter(parts).join(" ")))
        });
        let filter = Expr::all(filter.iter().cloned()).map(|it| it.to_string()).unwrap_or_default();
        let found =
            Suggestion { name: name?, expr: expr.to_string(), filter, ..new(Kind::Metric, table) };
        (!is_known).then_some(found)
    }

    fn filter(
        &self,
        table: &str,
        condition: &Expr,
        share: f64,
        usage: &Usage,
    ) -> Option<Suggestion> {
        let segments = &self.tables[table].file.segments;
        let is_known =
            segments.iter().any(|it| canonical::declared([&it.filter]) == [condition.clone()]);
        let (kind, name) = match share >= NEARLY_ALL && usage.users.len() > 1 {
            true => (Kind::TableFilter, String::new()),
            false => (Kind::Segment, plain_name(&words(condition))),
        };
        // With one aggregate, it is only a part of that metric.
        let is_wanted = usage.aggregates.len() > 1 && !(is_known && kind == Kind::Segment);
        is_wanted.then(|| Suggestion { name, filter: condition.to_string(), ..new(kind, table) })
    }

    fn joins(&self, link: &Link) -> Vec<Suggestion> {
        let ways = [(0, 1), (1, 0)].map(|(own, other)| {
            let on: BTreeMap<_, _> =
                link.keys.iter().map(|pair| (pair[own].clone(), pair[other].clone())).collect();
            let key =
                on.keys().next().filter(|_| on.len() == 1).and_then(|key| key.strip_suffix("_id"));
            let table = link.tables[other].rsplit('.').next().unwrap_or_default();
            let name = key.map_or_else(|| stem::noun(&plain_name(table)), plain_name);
            Suggestion {
                name,
                other_table: link.tables[other].clone(),
                on,
                ..new(Kind::Join, &link.tables[own])
            }
        });
        let is_known = |way: &Suggestion| {
            self.tables[way.table.as_str()]
                .file
                .joins
                .iter()
                .any(|it| it.table == way.other_table && it.on == way.on)
        };
        if ways.iter().any(is_known) { Vec::new() } else { ways.into() }
    }
}

fn new(kind: Kind, table: &str) -> Suggestion {
    Suggestion { kind: kind.into(), table: table.to_owned(), ..Default::default() }
}

/// The name that most queries give it.
fn alias(usage: &Usage) -> Option<String> {
    let mut names = BTreeMap::<_, f64>::new();
    for (alias, queries) in usage.aliases.iter().filter(|(it, _)| !it.contains(['(', '\'', '@'])) {
        *names.entry(plain_name(alias)).or_default() += queries;
    }
    names.retain(|name, _| {
        name.len() > 2
            && !MEANINGLESS.contains(&name.trim_end_matches(|c: char| !c.is_alphabetic()))
    });
    names.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(name, _)| name)
}

/// An expression's columns and values, with the words for what negates or compares them.
fn words(expr: &Expr) -> String {
    let inner = Vec::from_iter(expr.operands().map(words));
    match expr {
        Expr::Name(name) => name.concat(),
        Expr::Text(text) | Expr::Number(text) => text.clone(),
        Expr::Operation("=", sides) if sides[1].is("0") => format!("not {}", inner[0]),
        Expr::Operation("=", sides) if sides[1].is("1") => inner[0].clone(),
        Expr::Operation("!=" | "NOT IN" | "NOT" | "IS NULL", _) => {
            format!("not {}", inner.join(" "))
        }
        Expr::Operation(">" | ">=", _) => inner.join(" over "),
        Expr::Operation("<" | "<=", _) => inner.join(" under "),
        _ => inner.join(" "),
    }
}

fn plain_name(text: &str) -> String {
    let words = name_words(text).into_iter().filter(|word| word.is_ascii());
    let mut name =
        Vec::from_iter(words.skip_while(|it| it.starts_with(|c: char| c.is_ascii_digit())))
            .join("_");
    name.truncate(MAX_NAME_BYTES);
    name.trim_end_matches('_').to_owned()
}

fn with_evidence(suggestion: Suggestion, usage: &Usage, exprs: &[&Expr]) -> Suggestion {
    let mut users = Vec::from_iter(&usage.users);
    users.sort_by(|a, b| b.1.total_cmp(a.1));
    let kept: Vec<_> = exprs.iter().flat_map(|it| it.parts()).collect();
    let mut examples: Vec<_> =
        usage.examples.iter().filter_map(|sql| literals::masked(sql, &kept)).collect();
    examples.sort_by_key(String::len);
    examples.dedup();
    examples.truncate(MAX_EXAMPLES);
    Suggestion {
        users: users.len() as u32,
        queries: usage.queries().round() as u64,
        top_users: users
            .iter()
            .take(MAX_USERS_NAMED)
            .map(|(user, _)| (**user).to_owned())
            .collect(),
        examples,
        ..suggestion
    }
}
