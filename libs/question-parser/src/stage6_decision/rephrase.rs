//! Puts queries back into a question, and proves it by reading that.

use std::borrow::Cow;

use plumbline_proto::{Filter, Grain, MetricQuery, Period, Threshold, ValueLookup};

use crate::api::{Found, Match, Part, Question};
use crate::stage1_input::Input;
use crate::stage4_query::{Series, WEEKDAY, conjuncts, taken_apart};
use crate::stage5_candidates::{merge, readings, settled, split};
use crate::vocabulary::{COMPARISONS, MetricWords, TableWords, written};
use crate::words::number::shift;
use crate::words::{self, unit_name};

/// The spellings of a metric that are tried before its full name.
const SPELLINGS: usize = 4;
/// The attempt that tells tables of one name apart by their domains.
const WITH_DOMAIN: usize = SPELLINGS + 1;

/// A question that resolves to exactly these parts.
pub fn question(input: &Input, parts: &[Part]) -> Option<String> {
    let parts = merge(input, parts.to_vec());
    let apart = parts.iter().flat_map(|part| split(input.vocabulary, part));
    let clauses: Vec<String> = apart.map(|part| clause(input, &part)).collect::<Option<_>>()?;
    let text = clauses.join(" and ");
    (clauses.len() == 1 || resolves(input, &text, &parts)).then_some(text)
}

fn clause(input: &Input, part: &Part) -> Option<String> {
    let table = input.vocabulary.table_of(&part.query)?;
    let (query, series) = taken_apart(&part.query, table);
    let write = |attempt| {
        [true, false].map(|superlative| {
            Writer { input, table, query: &query, series, attempt, superlative }.text()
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
    found.extend(parts.iter().flat_map(|part| carried(input, &part.query)));
    let question = Question { text, previous: None, ..input.question.clone() };
    let again = Input::new(input.vocabulary, &question, &found).map(|again| Input {
        tried: input.tried.clone(),
        takes_typed: input.takes_typed,
        ..again
    });
    let read = again.and_then(|again| settled(&again, &readings(&again).0));
    let plain = |part: &Part| {
        let table = input.vocabulary.table_of(&part.query);
        let (mut query, series) =
            table.map_or((part.query.clone(), None), |it| taken_apart(&part.query, it));
        query.group_by.sort();
        query.filters.iter_mut().for_each(|filter| filter.typed = false);
        (query, series)
    };
    read.is_some_and(|read| read.iter().map(plain).eq(parts.iter().map(plain)))
}

/// A query's own values, which an earlier question's lookup may have found.
fn carried(input: &Input, query: &MetricQuery) -> Vec<Found> {
    let found = query.filters.iter().filter_map(|filter| {
        let table = input.vocabulary.table_of(query)?;
        let (source, name) = table.declared(table.dimension(table.own_name(&filter.dimension))?);
        let matches = filter.values.iter().map(|value| Match {
            dimension: name.to_owned(),
            phrase: value.clone(),
            value: value.clone(),
            near: false,
        });
        let lookup = ValueLookup { table: source.to_owned(), ..Default::default() };
        Some(Found { lookup, matches: matches.collect() })
    });
    found.collect()
}

struct Writer<'a> {
    input: &'a Input<'a>,
    table: &'a TableWords,
    query: &'a MetricQuery,
    series: Option<Series>,
    attempt: usize,
    /// Write "with the highest" rather than "top 1".
    superlative: bool,
}

impl Writer<'_> {
    fn text(&self) -> String {
        let query = self.query;
        let mut words = vec![self.head()];
        words.extend(query.segments.iter().map(|segment| format!("for {}", spaced(segment))));
        words.extend(self.row_conditions());
        let (excluded, kept): (Vec<_>, Vec<_>) =
            query.filters.iter().partition(|filter| filter.exclude);
        words.extend(kept.into_iter().chain(excluded).map(|it| self.filter(it)));
        words.extend(query.period.iter().map(|period| self.period(period)));
        words.extend(query.compare_to.iter().map(|period| {
            let period = self.period(period);
            format!("compared with {}", period.trim_start_matches("in ").trim_start_matches("on "))
        }));
        words.extend(
            (self.series == Some(Series::YearEarlier))
                .then(|| "vs the same period last year".to_owned()),
        );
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
        let metrics = self.series_words() + &metrics.join(" and ");
        let time = (query.grain() != Grain::Unspecified).then(|| "time".to_owned());
        let names = query.group_by.iter().chain(&time).filter(|name| !query.within.contains(name));
        let axes = names.map(|name| self.axis(name)).collect::<Vec<_>>().join(" and ");
        let by = if axes.is_empty() { String::new() } else { format!(" by {axes}") };
        let share = if query.share { "share of " } else { "" };
        let bounds: Vec<_> = query.thresholds.iter().map(|it| self.bound(it)).collect();
        let mut with = if bounds.is_empty() {
            String::new()
        } else {
            format!(" with {}", bounds.join(" and "))
        };
        with.extend(query.within.iter().map(|name| format!(" in each {}", self.axis(name))));
        match &query.order {
            _ if !query.rows_of.is_empty() && !metrics.is_empty() => {
                format!("rows behind {metrics}")
            }
            _ if !query.rows_of.is_empty() && self.attempt == WITH_DOMAIN => {
                format!("list {} {}", self.domain(), self.noun())
            }
            _ if !query.rows_of.is_empty() => format!("list {} rows", self.noun()),
            _ if query.explain != 0 => format!("what drove the change in {metrics}"),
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

    fn axis(&self, name: &str) -> String {
        match self.table.dimension(name) {
            Some(dimension) => dimension.spoken.clone(),
            None if name == "time" => unit_name(self.query.grain()),
            None => spaced(name),
        }
    }

    fn series_words(&self) -> String {
        match self.series {
            Some(Series::RunningTotal) => "cumulative ".to_owned(),
            Some(Series::Rolling(window)) => {
                let kind = if window.averages { "moving average" } else { "rolling total" };
                format!("{}-{} {kind} of ", window.count, unit_name(window.unit))
            }
            Some(Series::Growth(unit)) => format!("{0} over {0} growth in ", unit_name(unit)),
            Some(Series::YearEarlier) | None => String::new(),
        }
    }

    /// Such as "for orders with quantity at least 3". One that has no words is left out, so that
    /// reading the text proves it wrong.
    fn row_conditions(&self) -> Option<String> {
        let table = self.table;
        let describe = |conjunct: &String| {
            let test = |sql: &str| conjunct.strip_prefix(sql)?.strip_prefix(' ');
            let of_amount = table.amounts.iter().find_map(|amount| {
                let (sign, number) = test(&amount.sql)?.split_once(' ')?;
                let (.., words) = COMPARISONS.iter().find(|it| it.1 == sign)?;
                let unit = amount.metric.unit.as_deref().unwrap_or_default();
                Some(
                    format!("with {} of {words} {number} {unit}", amount.spoken)
                        .trim_end()
                        .to_owned(),
                )
            });
            let of_optional = table.optionals.iter().find_map(|optional| {
                let lead = if test(&optional.sql)? == "is null" { "without" } else { "with" };
                Some(format!("{lead} a {}", optional.spoken))
            });
            let days = [("in (6, 7)", "on weekends"), ("in (1, 2, 3, 4, 5)", "on weekdays")];
            let of_days = days.into_iter().find(|(sql, _)| test(WEEKDAY) == Some(*sql));
            of_amount.or(of_optional).or(of_days.map(|(_, words)| words.to_owned()))
        };
        let all: Vec<_> = conjuncts(&self.query.r#where).iter().filter_map(describe).collect();
        let rows = format!("{}s", table.row_noun.as_ref().filter(|_| !all.is_empty())?);
        let lead =
            if self.head().ends_with(&rows) { String::new() } else { format!("for {rows} ") };
        Some(lead + &all.join(" and "))
    }

    fn filter(&self, filter: &Filter) -> String {
        let mut values: Vec<_> = filter.values.iter().map(|value| format!("\"{value}\"")).collect();
        values.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        let lead = if filter.exclude { "excluding" } else { "for" };
        let lead = format!("{lead} {}", self.axis(&filter.dimension));
        format!("{} {}", lead.trim_end(), values.join(" or "))
    }

    fn bound(&self, threshold: &Threshold) -> String {
        let Threshold { metric, value, .. } = threshold;
        let percent = self.words_of(metric).is_some_and(|metric| metric.percent);
        let value = if percent { format!("{}%", shift(value, 2)) } else { value.clone() };
        format!("{} {value} {}", written(threshold.comparison()).1, self.metric(metric))
    }

    fn domain(&self) -> String {
        spaced(&self.table.domains[0])
    }

    fn noun(&self) -> String {
        self.table.nouns.first().map(|noun| words::spelling(noun)).unwrap_or_default()
    }

    fn words_of(&self, name: &str) -> Option<Cow<'_, MetricWords>> {
        self.input.vocabulary.figure(self.table, name)
    }

    /// Each attempt tries another spelling, then the table's noun or its domain, then the full name.
    fn metric(&self, name: &str) -> String {
        let Some(metric) = self.words_of(name) else { return self.axis(name) };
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
