//! Puts queries back into a question, and proves it by reading that.

use plumbline_proto::{Comparison, Filter, Grain, MetricQuery, Period, Threshold, ValueLookup};

use crate::api::{Found, Match, Part, Question};
use crate::stage1_input::Input;
use crate::stage5_candidates::{merge, readings, settled};
use crate::vocabulary::{MetricWords, TableWords};
use crate::words;
use crate::words::number::shift;

/// The spellings of a metric that are tried before its full name.
const SPELLINGS: usize = 4;
/// The attempt that tells tables of one name apart by their domains.
const WITH_DOMAIN: usize = SPELLINGS + 1;

/// A question that resolves to exactly these parts.
pub fn question(input: &Input, parts: &[Part]) -> Option<String> {
    let parts = merge(input, parts.to_vec());
    let clauses: Vec<String> =
        parts.iter().map(|part| clause(input, part)).collect::<Option<_>>()?;
    let text = clauses.join(" and ");
    (parts.len() == 1 || resolves(input, &text, &parts)).then_some(text)
}

fn clause(input: &Input, part: &Part) -> Option<String> {
    let table = input.vocabulary.table_of(&part.query)?;
    let write = |attempt| {
        [true, false].map(|superlative| {
            Writer { input, table, query: &part.query, attempt, superlative }.text()
        })
    };
    let mut texts: Vec<_> = (0..=WITH_DOMAIN + 1).flat_map(write).collect();
    texts.dedup();
    texts.into_iter().find(|text| resolves(input, text, std::slice::from_ref(part)))
}

fn resolves(input: &Input, text: &str, parts: &[Part]) -> bool {
    // The text spells each value as it is stored, so a lookup would find it as that.
    let as_stored = |found: &Found| {
        let stored =
            found.matches.iter().map(|hit| Match { phrase: hit.value.clone(), ..hit.clone() });
        Found { lookup: found.lookup.clone(), matches: stored.collect() }
    };
    let mut found: Vec<_> = input.found.iter().map(as_stored).collect();
    found.extend(parts.iter().filter_map(|part| carried(input, &part.query)));
    let question = Question { text, previous: None, ..input.question.clone() };
    let again = Input::new(input.vocabulary, &question, &found).map(|again| Input {
        tried: input.tried.clone(),
        takes_typed: input.takes_typed,
        ..again
    });
    let read = again.and_then(|again| settled(&again, &readings(&again).0));
    let plain = |part: &Part| {
        let mut query = part.query.clone();
        query.group_by.sort();
        query.filters.iter_mut().for_each(|filter| filter.typed = false);
        query
    };
    read.is_some_and(|read| read.iter().map(plain).eq(parts.iter().map(plain)))
}

/// A query's own values, which an earlier question's lookup may have found.
fn carried(input: &Input, query: &MetricQuery) -> Option<Found> {
    let table = input.vocabulary.table_of(query)?.name.clone();
    let matches = query.filters.iter().flat_map(|filter| {
        filter.values.iter().map(|value| Match {
            dimension: filter.dimension.clone(),
            phrase: value.clone(),
            value: value.clone(),
            near: false,
        })
    });
    Some(Found { lookup: ValueLookup { table, ..Default::default() }, matches: matches.collect() })
}

struct Writer<'a> {
    input: &'a Input<'a>,
    table: &'a TableWords,
    query: &'a MetricQuery,
    attempt: usize,
    /// Write "with the highest" rather than "top 1".
    superlative: bool,
}

impl Writer<'_> {
    fn text(&self) -> String {
        let query = self.query;
        let mut words = vec![self.head()];
        words.extend(query.segments.iter().map(|segment| format!("for {}", spaced(segment))));
        let (excluded, kept): (Vec<_>, Vec<_>) =
            query.filters.iter().partition(|filter| filter.exclude);
        words.extend(kept.into_iter().chain(excluded).map(filter));
        words.extend(query.period.iter().map(|period| self.period(period)));
        words.extend(query.compare_to.iter().map(|period| {
            let period = self.period(period);
            format!("compared with {}", period.trim_start_matches("in ").trim_start_matches("on "))
        }));
        let text = words.join(" ");
        let mut letters = text.chars();
        let is_name = text.split(' ').next().is_some_and(|first| first.contains('.'));
        letters
            .next()
            .filter(|_| !is_name)
            .map_or(text.clone(), |first| first.to_uppercase().chain(letters).collect())
    }

    fn head(&self) -> String {
        let query = self.query;
        let metrics: Vec<_> = query.metrics.iter().map(|name| self.metric(name)).collect();
        let metrics = metrics.join(" and ");
        let mut axes: Vec<_> = query.group_by.iter().map(|name| spaced(name)).collect();
        let grain = Some(query.grain()).filter(|grain| *grain != Grain::Unspecified);
        axes.extend(grain.map(|grain| format!("{grain:?}").to_lowercase()));
        let axes = axes.join(" and ");
        let by = if axes.is_empty() { String::new() } else { format!(" by {axes}") };
        let share = if query.share { "share of " } else { "" };
        let bounds: Vec<_> = query.thresholds.iter().map(|it| self.bound(it)).collect();
        let with = if bounds.is_empty() {
            String::new()
        } else {
            format!(" with {}", bounds.join(" and "))
        };
        match &query.order {
            _ if !query.rows_of.is_empty() && !metrics.is_empty() => {
                format!("rows behind {metrics}")
            }
            _ if !query.rows_of.is_empty() && self.attempt == WITH_DOMAIN => {
                format!("list {} {}", self.domain(), self.noun())
            }
            _ if !query.rows_of.is_empty() => format!("list {} rows", self.noun()),
            _ if query.drivers => format!("which {axes} drove the change in {metrics}"),
            Some(order) if query.limit == 1 && self.superlative && query.metrics.len() == 1 => {
                let end = if order.ascending { "lowest" } else { "highest" };
                format!("{axes} with the {end} {share}{metrics}{with}")
            }
            Some(order) if query.limit > 0 => {
                let end = if order.ascending { "bottom" } else { "top" };
                format!("{end} {} {axes} by {share}{metrics}{with}", query.limit)
            }
            Some(order) => {
                let key = if order.by == "time" && query.grain() != Grain::Unspecified {
                    "date".to_owned()
                } else {
                    self.metric(&order.by)
                };
                let direction = if order.ascending { "ascending" } else { "descending" };
                format!("{share}{metrics}{by}{with} sorted by {key} {direction}")
            }
            None => format!("{share}{metrics}{by}{with}"),
        }
    }

    fn bound(&self, threshold: &Threshold) -> String {
        let Threshold { metric, value, .. } = threshold;
        let percent = self.words_of(metric).is_some_and(|metric| metric.percent);
        let value = if percent { format!("{}%", shift(value, 2)) } else { value.clone() };
        format!("{} {value} {}", sign(threshold.comparison()), self.metric(metric))
    }

    fn domain(&self) -> String {
        spaced(&self.table.domains[0])
    }

    fn noun(&self) -> String {
        self.table.nouns.first().map(|noun| words::spelling(noun)).unwrap_or_default()
    }

    fn words_of(&self, name: &str) -> Option<&MetricWords> {
        self.table.metric(name).map(|at| &self.table.metrics[at])
    }

    /// Each attempt tries another spelling, then the table's noun or its domain, then the full name.
    fn metric(&self, name: &str) -> String {
        let Some(metric) = self.words_of(name) else { return spaced(name) };
        let spelling = metric.spellings.get(self.attempt).filter(|_| self.attempt < SPELLINGS);
        let spelling = spelling.unwrap_or(&metric.spellings[0]);
        let is_noun = metric.kind.counts()
            && !self.query.share
            && self.query.rows_of.is_empty()
            && spelling.ends_with('s')
            && !spelling.starts_with("num")
            && !spelling.starts_with("total");
        match self.attempt {
            // Only "new" says that lasting things are counted from when they began.
            1 if is_noun && metric.counts_rows && metric.spellings.len() == 1 => {
                format!("number of new {spelling}")
            }
            SPELLINGS => format!("{} {spelling}", self.noun()),
            WITH_DOMAIN if is_noun => format!("number of {} {spelling}", self.domain()),
            WITH_DOMAIN => format!("{} {spelling}", self.domain()),
            attempt if attempt > WITH_DOMAIN => metric.id.clone(),
            _ if is_noun => format!("number of {spelling}"),
            _ => spelling.clone(),
        }
    }

    fn period(&self, period: &Period) -> String {
        let clock = self.input.clock;
        clock
            .span_of(period)
            .map(|span| span.words(clock, self.input.question.text))
            .unwrap_or_default()
    }
}

fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

fn filter(filter: &Filter) -> String {
    let mut values: Vec<_> = filter.values.iter().map(|value| format!("\"{value}\"")).collect();
    values.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
    let lead = if filter.exclude { "excluding" } else { "for" };
    let lead = format!("{lead} {}", spaced(&filter.dimension));
    format!("{} {}", lead.trim_end(), values.join(" or "))
}

fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Greater => "more than",
        Comparison::AtLeast => "at least",
        Comparison::Less => "less than",
        Comparison::AtMost => "at most",
        Comparison::Equal | Comparison::Unspecified => "exactly",
    }
}
