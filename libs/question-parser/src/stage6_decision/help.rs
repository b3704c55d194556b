//! Says what can be asked, to someone who greets, asks for help or names no metric.

use plumbline_proto::{Grain, MetricQuery};

use super::rephrase;
use crate::api::{Part, Reading};
use crate::stage1_input::Input;
use crate::vocabulary::TableWords;
use crate::words::{self, List};

const MOST_EXAMPLES: usize = 3;
const MOST_METRICS: usize = 8;

/// Whether the message is nothing but greetings and requests for help.
pub fn is_asked_for(input: &Input) -> bool {
    let mut rest = &input.tokens[..];
    while let Some(first) = rest.first() {
        let length = words::leading(List::Greetings, rest).map(|(length, _)| length);
        let Some(length) = length.or((first.word == ",").then_some(1)) else { return false };
        rest = &rest[length..];
    }
    !input.tokens.is_empty() && !input.vocabulary.is_metric(&input.tokens)
}

pub fn reply(input: &Input) -> Reading {
    let tables = open_tables(input);
    // Each table's first metric, then each one's second.
    let metrics =
        (0..MOST_METRICS).flat_map(|n| tables.iter().filter_map(move |it| it.metrics.get(n)));
    let mut names: Vec<&str> = Vec::new();
    for name in metrics.filter_map(|metric| metric.spellings.first()) {
        if names.len() < MOST_METRICS && !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    let reason = match names.is_empty() {
        true => "I answer questions about data, but no metric is open to you yet.".to_owned(),
        false => format!(
            "I answer questions about your data. Name a metric, and add a breakdown, a filter or a \
             period if you like. The metrics include: {}.",
            names.join(", ")
        ),
    };
    let (leftover, others) = (Vec::new(), examples(input));
    Reading::Unread { domain: None, leftover, reason, suggestion: None, others }
}

/// Questions that resolve, about different tables where there are several.
pub fn examples(input: &Input) -> Vec<String> {
    let tables = open_tables(input);
    let example = |table: &'_ TableWords, domain: &String, by_time: bool| {
        let mut query =
            MetricQuery { metrics: vec![table.metrics[0].id.clone()], ..Default::default() };
        match by_time {
            true if table.timed => query.set_grain(Grain::Month),
            true => {}
            false => query.group_by.push(table.dimensions.first()?.name.clone()),
        }
        rephrase::question(input, &[Part { domain: domain.clone(), query }])
    };
    let tried = [true, false]
        .into_iter()
        .flat_map(|by_time| tables.iter().take(MOST_EXAMPLES).map(move |table| (*table, by_time)));
    let worded =
        tried.filter_map(|(table, by_time)| example(table, input.domain_of(table)?, by_time));
    worded.take(MOST_EXAMPLES).collect()
}

/// Those with metrics that the caller may ask, the authoritative ones first.
fn open_tables<'a>(input: &Input<'a>) -> Vec<&'a TableWords> {
    let is_open =
        |table: &&'a TableWords| input.domain_of(table).is_some() && !table.metrics.is_empty();
    let mut tables: Vec<_> = input.vocabulary.tables.iter().filter(is_open).collect();
    tables.sort_by_key(|table| table.supporting);
    tables
}
