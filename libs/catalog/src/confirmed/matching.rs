//! Recognises a confirmed question. Every word must be one of its own, its period, a value of one of its
//! dimensions, or a courtesy.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ZonedDateTime;
use plumbline_context::{Confirmed, Domain};
use plumbline_language::{Kind, Token, stem, tokenize};
use plumbline_proto::{ConfirmedCall, Period, ValueLookup};
use plumbline_question_parser::{Found, Lookup, read_period};

use super::period::Days;
use crate::Catalog;

const MAX_WORDS: usize = 80;
const MAX_ARGUMENT_WORDS: usize = 9;
/// The most ways to divide a question among the parameters that are tried.
const MAX_STEPS: usize = 2_000;
const COURTESIES: [&str; 6] = ["please", "the", "?", "!", ".", ","];
const OPENINGS: [[&str; 2]; 5] =
    [["can", "you"], ["could", "you"], ["tell", "me"], ["show", "me"], ["give", "me"]];
/// These may come before a period, or be left out.
const BEFORE_PERIOD: [&str; 5] = ["in", "for", "during", "on", "over"];

pub enum Recognised {
    /// The domain, and the call to make in it.
    Call(String, ConfirmedCall),
    /// Make these lookups, and try again.
    NeedsValues(Vec<Lookup>),
    No,
}

enum Piece<'a> {
    Word(String),
    Parameter(&'a str),
}

/// The text that each parameter takes.
type Division<'a> = BTreeMap<&'a str, &'a str>;

impl Catalog {
    /// A question that fits two confirmed ones, or one in two ways, is neither.
    pub fn recognise(
        &self,
        domains: &[&Domain],
        text: &str,
        now: &ZonedDateTime,
        found: &[Found],
    ) -> Recognised {
        let (mut calls, mut wanted) = (Vec::new(), Vec::new());
        for domain in domains {
            let zone = now.time_zone().iana_name();
            let in_zone =
                |it: &&Confirmed| it.timezone.as_deref().is_none_or(|own| Some(own) == zone);
            for confirmed in domain.confirmed.iter().filter(in_zone) {
                for division in divisions(confirmed, text) {
                    let mut lookups = Vec::new();
                    let call = self.call(confirmed, &division, now, found, &mut lookups);
                    calls.extend(call.map(|call| (domain.name.clone(), call)));
                    let in_domain = |lookup| Lookup { domain: domain.name.clone(), lookup };
                    wanted.extend(lookups.into_iter().map(in_domain));
                }
            }
        }
        calls.dedup();
        wanted.dedup();
        match calls.pop() {
            _ if !wanted.is_empty() => Recognised::NeedsValues(wanted),
            Some((domain, call)) if calls.is_empty() => Recognised::Call(domain, call),
            _ => Recognised::No,
        }
    }

    /// The domain's confirmed questions that share most words with this one, best first. With
    /// `is_scored`, none that could be the question itself.
    pub fn nearest_confirmed<'a>(
        domain: &'a Domain,
        text: &str,
        is_scored: bool,
    ) -> Vec<&'a Confirmed> {
        let stems = |text| -> BTreeSet<String> {
            plumbline_language::words(text)
                .filter(|it| it.len() > 3)
                .map(|it| stem::noun(&it))
                .collect()
        };
        let own = stems(text);
        let others =
            domain.confirmed.iter().filter(|it| !is_scored || divisions(it, text).is_empty());
        let mut shared: Vec<_> =
            others.map(|it| (stems(&it.question).intersection(&own).count(), it)).collect();
        shared.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        shared.into_iter().filter(|(count, _)| *count > 0).map(|(_, it)| it).collect()
    }

    fn call(
        &self,
        confirmed: &Confirmed,
        division: &Division,
        now: &ZonedDateTime,
        found: &[Found],
        wanted: &mut Vec<ValueLookup>,
    ) -> Option<ConfirmedCall> {
        let mut call = ConfirmedCall { name: confirmed.name.clone(), ..Default::default() };
        if let Some(text) = division.get(Confirmed::PERIOD) {
            call.period = Some(self.period(confirmed, text, now)?);
        }
        let value = |(name, dimension): (&String, &String)| {
            Some((
                name.clone(),
                self.value(dimension, division.get(name.as_str())?, found, wanted)?,
            ))
        };
        // Every value is tried, so that one round of lookups finds them all.
        let values: Vec<_> = confirmed.values.iter().map(value).collect();
        call.values = values.into_iter().collect::<Option<_>>()?;
        super::fill(confirmed, &call).is_ok().then_some(call)
    }

    fn period(&self, confirmed: &Confirmed, text: &str, now: &ZonedDateTime) -> Option<Period> {
        let period = read_period(without(text, &BEFORE_PERIOD), now, &self.settings).ok()?;
        let shape = Days::of(&period).map(Days::shape);
        (!period.start.is_empty() && (confirmed.period.is_none() || confirmed.period == shape))
            .then_some(period)
    }

    /// The one stored value that the words name.
    fn value(
        &self,
        dimension: &str,
        text: &str,
        found: &[Found],
        wanted: &mut Vec<ValueLookup>,
    ) -> Option<String> {
        let (table, name) = dimension.rsplit_once('.')?;
        let dimension = self.table(table)?.1.dimension(name)?;
        let mut phrases = vec![text.to_lowercase(), without(text, &["the"]).to_lowercase()];
        phrases.dedup();
        let is_named = |word: &String| phrases.contains(&word.to_lowercase());
        let synonyms =
            dimension.values.iter().flat_map(|(value, all)| all.iter().map(move |it| (value, it)));
        let declared = synonyms.chain(&dimension.labels).filter(|(_, word)| is_named(word));
        let mut values: BTreeSet<_> = declared.map(|(value, _)| value.clone()).collect();
        values.extend(dimension.values.keys().filter(|value| is_named(value)).cloned());
        if values.is_empty() {
            let lookup =
                ValueLookup { table: table.into(), dimensions: vec![name.into()], phrases };
            match found.iter().find(|it| it.lookup == lookup) {
                Some(it) => values
                    .extend(it.matches.iter().filter(|it| !it.near).map(|it| it.value.clone())),
                None => wanted.push(lookup),
            }
        }
        values.pop_first().filter(|_| values.is_empty())
    }
}

/// The text without its first word, if that is one of these.
fn without<'a>(text: &'a str, words: &[&str]) -> &'a str {
    let parts = text.split_once(' ').filter(|(first, _)| words.contains(&&*first.to_lowercase()));
    parts.map_or(text, |(_, rest)| rest.trim_start())
}

fn words(text: &str) -> Vec<Token> {
    let mut tokens = tokenize(text);
    loop {
        let is_opening = |pair: &[&str; 2]| tokens.iter().take(2).map(|it| &it.text).eq(pair);
        match tokens.first() {
            Some(first) if first.text == "please" => tokens.drain(..1),
            _ if OPENINGS.iter().any(is_opening) => tokens.drain(..2),
            _ => return tokens,
        };
    }
}

fn key(token: &Token) -> String {
    if token.kind == Kind::Word { stem::noun(&token.text) } else { token.text.clone() }
}

fn is_courtesy(token: &Token) -> bool {
    COURTESIES.contains(&token.text.as_str())
}

fn pieces(confirmed: &Confirmed) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    for (at, part) in confirmed.question.split(['{', '}']).enumerate() {
        if at.is_multiple_of(2) {
            let tokens = if at == 0 { words(part) } else { tokenize(part) };
            pieces
                .extend(tokens.iter().filter(|it| !is_courtesy(it)).map(|it| Piece::Word(key(it))));
            continue;
        }
        pieces.pop_if(|last| {
            part == Confirmed::PERIOD
                && matches!(last, Piece::Word(it) if BEFORE_PERIOD.contains(&it.as_str()))
        });
        pieces.push(Piece::Parameter(part));
    }
    pieces
}

/// Each way in which the text has the question's own words, in their order.
fn divisions<'a>(confirmed: &'a Confirmed, text: &'a str) -> Vec<Division<'a>> {
    if text.len() > MAX_WORDS * 20 {
        return Vec::new();
    }
    let (pieces, tokens) = (pieces(confirmed), words(text));
    let (mut whole, mut open) = (Vec::new(), vec![(&pieces[..], &tokens[..], Division::new())]);
    for _ in 0..MAX_STEPS {
        let Some((pieces, tokens, taken)) = open.pop() else { return whole };
        let next = tokens.iter().position(|it| !is_courtesy(it));
        match (pieces.split_first(), next) {
            (None, None) => whole.push(taken),
            (Some((Piece::Word(word), rest)), Some(at)) if key(&tokens[at]) == *word => {
                open.push((rest, &tokens[at + 1..], taken));
            }
            (Some((Piece::Parameter(name), rest)), Some(_)) => {
                let tokens = &tokens[usize::from(tokens[0].text == ",")..];
                let ends = tokens.iter().enumerate().take(MAX_ARGUMENT_WORDS);
                for (at, last) in ends.filter(|(_, last)| !is_courtesy(last)) {
                    let mut taken = taken.clone();
                    taken.insert(name, &text[tokens[0].start..last.end]);
                    open.push((rest, &tokens[at + 1..], taken));
                }
            }
            _ => {}
        }
    }
    Vec::new()
}
