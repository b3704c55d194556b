//! The conditions on rows that hold no amount, and what a metric is divided by.

use plumbline_language::date;
use plumbline_proto::Comparison;

use super::reader::Reader;
use crate::stage1_input::{Condition, Divisor, Input, Item, Meaning};
use crate::vocabulary::{LONGEST_PHRASE, MetricWords, Referrer, Side, TableWords};
use crate::words::{self, List, Role, Token, key};

/// What it costs to go to another table, so that a value of this one, such as "refunded", wins.
const REFERRED: u32 = 8;

pub fn items(input: &Input, table: &TableWords, start: usize) -> Vec<Item> {
    let reader = Reader { tokens: &input.tokens, at: start };
    let referred = table.referrers.iter().enumerate().filter_map(|(at, referrer)| {
        input.vocabulary.table(&referrer.table).filter(|other| input.reads_both(table, other))?;
        Some((referred(reader, at, referrer)?, REFERRED))
    });
    let own = presence(reader, table).into_iter().chain(weekdays(reader, table));
    let conditions = own.map(|found| (found, 1)).chain(referred);
    let conditions = conditions.map(|((end, it), cost)| (end, Meaning::Condition(it), cost));
    let divisors =
        divisors(input, reader, table).into_iter().map(|(end, it)| (end, Meaning::Divisor(it), 0));
    let all = conditions.chain(divisors);
    all.map(|(end, meaning, cost)| Item::new(meaning, start, end - start, cost)).collect()
}

/// "With a coupon" or "without one".
fn presence(mut reader: Reader, table: &TableWords) -> Option<(usize, Condition)> {
    let is_there = reader.skip(List::HavingOne) || reader.take(List::Lacking).map(|_| false)?;
    let rest = reader.rest();
    (1..=rest.len().min(LONGEST_PHRASE)).rev().find_map(|length| {
        let optional =
            table.optionals.iter().position(|it| it.names.contains(&key(&rest[..length])))?;
        Some((reader.at + length, Condition::Presence { optional, is_there }))
    })
}

/// "Mondays", "weekends" or the "weekend" of "weekend orders". "The weekend" is one weekend.
fn weekdays(mut reader: Reader, table: &TableWords) -> Option<(usize, Condition)> {
    let before = reader.tokens[..reader.at].last().map_or("", |token| &token.word);
    let word = reader.token(Some).filter(|_| table.timed && !table.snapshot)?;
    let days = match &*word.stem {
        "weekend" => vec![6, 7],
        "weekday" => vec![1, 2, 3, 4, 5],
        day => vec![date::weekday(day).filter(|_| word.is_plural() && day.ends_with("day"))?],
    };
    let has_noun =
        reader.rest().first().is_some_and(|next| table.metric_words.contains(&next.root));
    let is_general = word.is_plural() || has_noun && !matches!(before, "the" | "last" | "this");
    is_general.then_some((reader.at, Condition::Weekdays(days)))
}

/// "Who have never ordered", "with no sessions" or "who placed at least 3 orders".
fn referred(mut reader: Reader, at: usize, referrer: &Referrer) -> Option<(usize, Condition)> {
    let skip_links = |reader: &mut Reader| while reader.skip(List::AbsenceLinks) {};
    let start = reader.at;
    reader.skip(List::Relatives);
    skip_links(&mut reader);
    let counted = |reader: &mut Reader| {
        let before = reader.bound_before();
        let count = reader.number().filter(|it| it.count().is_some())?.value;
        Some((before.or_else(|| reader.bound_after())?, count))
    };
    let (comparison, count) = match reader.skip(List::Absences) {
        true => (Comparison::Equal, "0".to_owned()),
        false => reader.attempt(counted).unwrap_or((Comparison::Greater, "0".to_owned())),
    };
    skip_links(&mut reader);
    // In "new members and orders", the orders are another metric.
    let has_lead = reader.at > start;
    let word = reader.token(Some).filter(|word| has_lead || word.is_participle())?;
    let side = Side::doing(word).filter(|_| referrer.is_trade && word.stem != "spend");
    let is_its = (referrer.words.contains(&word.root) || side.is_some())
        && referrer.side.is_none_or(|own| side == Some(own));
    reader.skip(List::AbsenceEndings);
    is_its.then_some((reader.at, Condition::Referred { referrer: at, comparison, count }))
}

/// "Per session", "divided by orders", or the "to revenue" of a ratio.
fn divisors(input: &Input, mut reader: Reader, table: &TableWords) -> Vec<(usize, Divisor)> {
    let is_ratio =
        input.general[..reader.at].iter().flatten().any(|it| it.role() == Some(Role::Ratio));
    let to = |token: &Token| (is_ratio && token.word == "to").then_some(1);
    let start = reader.at;
    let Some(way) = reader.take(List::Divisions).or_else(|| reader.token(to)) else {
        return Vec::new();
    };
    let wants_count = way == 0 && reader.at == start + 1;
    while reader
        .token(|it| (way > 0 && matches!(&*it.word, "the" | "total")).then_some(()))
        .is_some()
    {}
    let rest = reader.rest();
    let mut found = Vec::new();
    for phrase in (1..=rest.len().min(LONGEST_PHRASE)).map(|length| &rest[..length]) {
        // Another table counts customers by when they joined, which "per customer" doesn't mean.
        let lasts = matches!(phrase, [noun] if words::is_in(List::Lasting, noun));
        let fits = |(other, metric): &(&TableWords, &MetricWords)| {
            input.reads_both(table, other)
                && (!lasts || other.name == table.name)
                && (!wants_count || metric.kind.counts() || metric.quantity)
                && (way > 0 || wants_count || metric.money)
        };
        let mut all: Vec<_> = input.vocabulary.divisors(phrase).filter(fits).collect();
        if all.iter().any(|(other, _)| other.name == table.name) {
            all.retain(|(other, _)| other.name == table.name);
        }
        found.extend(all.into_iter().map(|(_, metric)| {
            (
                reader.at + phrase.len(),
                Divisor { metric: metric.id.clone(), as_percentage: way == 2 },
            )
        }));
    }
    found
}
