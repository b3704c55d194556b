//! Comparisons of a row's amount: "over $200", "with a quantity of 3 or more", "longer than 10 minutes".

use plumbline_language::date::Unit;
use plumbline_language::stem;
use plumbline_proto::Comparison;

use super::reader::Reader;
use crate::stage1_input::{Condition, Input, Item, Meaning};
use crate::vocabulary::{Amount, TableWords, verbs_of};
use crate::words::number::Number;
use crate::words::{self, List, Token};

/// In the order of `[duration bounds]` in `data/lists.txt`.
const DURATION_BOUNDS: [Comparison; 3] =
    [Comparison::Greater, Comparison::Less, Comparison::AtMost];

/// The longest comparisons that start at a token.
pub fn items(input: &Input, table: &TableWords, start: usize) -> Vec<Item> {
    let read = table.amounts.iter().enumerate().filter_map(|(at, amount)| {
        // Metrics that differ only in their filters have the same amount in each row.
        let first = table.amounts.iter().position(|it| it.is_same_in_a_row(amount)).unwrap_or(at);
        let mut reader = Reader { tokens: &input.tokens, at: start };
        let phrase = Phrase::read(&mut reader, amount, table)?;
        let is_bare = phrase.is_of(amount, table)?;
        let is_year = |at: usize| {
            input.general[at].iter().any(|item| matches!(item.meaning, Meaning::Period(_)))
        };
        // "More than 2 refunds" is no amount, and "between 2024 and 2025" is a period.
        let has_noun = input.general.get(reader.at).is_some_and(Vec::is_empty);
        let is_loose =
            is_bare || phrase.unit.is_none() && !matches!(phrase.bounds[..], [(Some(_), _)]);
        if is_bare && has_noun || is_loose && (start..reader.at).any(is_year) {
            return None;
        }
        let condition =
            Condition::Amount { amount: first, bounds: phrase.bounds_in(amount)?, is_bare };
        Some(Item::new(Meaning::Condition(condition), start, reader.at - start, 1))
    });
    let mut items: Vec<_> = read.collect();
    let end = items.iter().map(|item| item.at.end).max();
    items.retain(|item| Some(item.at.end) == end);
    items
}

#[derive(Default)]
struct Phrase {
    /// The roots of the amount's name, as far as they were said.
    name: Vec<String>,
    /// With no comparison, a number is one that the amount equals.
    bounds: Vec<(Option<Comparison>, Number)>,
    unit: Option<&'static str>,
    /// It says "worth" or the like.
    is_of_value: bool,
    /// It says "took" or "longer than".
    is_of_time: bool,
}

impl Phrase {
    fn read(reader: &mut Reader, amount: &Amount, table: &TableWords) -> Option<Self> {
        let (is_of_value, is_of_time) = (reader.skip(List::Worth), reader.skip(List::Taking));
        let mut phrase = Self { is_of_value, is_of_time, ..Self::default() };
        // The "order" of "with an order value of".
        let is_named = reader.attempt(|ahead| {
            ahead.token(|it| (table.row_heads.contains(&it.root) && !it.is_plural()).then_some(()));
            phrase.name(ahead, amount)
        });
        if is_named.is_some() {
            // The "at" of "rated at least 4" is no link.
            reader.attempt(|ahead| {
                ahead.bound_before().is_none().then(|| ahead.skip(List::AmountLinks))
            });
        }
        reader.attempt(|ahead| phrase.range(ahead)).or_else(|| phrase.bound(reader))?;
        if is_named.is_none() {
            reader.attempt(|ahead| {
                ahead.skip(List::AmountLinks);
                phrase.name(ahead, amount)
            });
        } else {
            // The "stars" of "a rating of 4 stars".
            phrase.name(reader, amount);
        }
        if let [(open @ None, _)] = &mut phrase.bounds[..] {
            *open = reader.bound_after();
        }
        Some(phrase)
    }

    /// Takes the words of any of the amount's names. "Deliver" stands for "delivery".
    fn name(&mut self, reader: &mut Reader, amount: &Amount) -> Option<()> {
        let own = |token: &Token| {
            if amount.is_value && token.word == "total" {
                return Some(stem::verb("value"));
            }
            let mut roots = amount.names.iter().flat_map(|name| &name.words);
            roots
                .find(|root| **root == token.root || verbs_of(root).any(|it| it == token.root))
                .cloned()
        };
        let before = self.name.len();
        self.name.extend(std::iter::from_fn(|| reader.token(own)));
        (self.name.len() > before).then_some(())
    }

    fn number(&mut self, reader: &mut Reader) -> Option<Number> {
        // The "a" of "under a minute".
        let one = |rest: &[Token]| {
            let is_one = matches!(rest, [a, unit, ..] if words::has(List::One, &a.word) && milliseconds(&unit.word).is_some());
            is_one.then(|| (1, Number { value: "1".to_owned(), ..Number::default() }))
        };
        let number = reader.number().or_else(|| reader.parse(one));
        let number = number.filter(|number| !number.percent && !number.times)?;
        // Lists give durations in the plural.
        let of_time = |token: &Token| words::respell(List::Measures, &format!("{}s", token.word));
        let weeks = |token: &Token| (token.stem == "week").then_some("weeks");
        let unit =
            reader.parse(words::unit).or_else(|| reader.token(|it| of_time(it).or(weeks(it))));
        let unit = unit.or(number.currency);
        let agrees = unit.zip(self.unit).is_none_or(|(own, other)| own == other);
        self.unit = unit.or(self.unit);
        agrees.then_some(number)
    }

    /// "Between $50 and $100", "from 2 to 4" or "$50-$100". Both ends are included.
    fn range(&mut self, reader: &mut Reader) -> Option<()> {
        let is_between = reader.skip(List::Between);
        let _ = is_between || reader.skip(List::RangeFrom);
        let low = self.number(reader)?;
        reader.take(if is_between { List::BetweenAnd } else { List::RangeTo })?;
        let high = self.number(reader)?;
        let value = |number: &Number| number.value.parse::<f64>().ok();
        // In "between 1 and 5k", the first number may be in thousands too.
        let is_clear = value(&low)? < value(&high)? && (low.abbreviated || !high.abbreviated);
        let bounds = vec![(Some(Comparison::AtLeast), low), (Some(Comparison::AtMost), high)];
        is_clear.then(|| self.bounds = bounds)
    }

    /// "Over $200", "3 or more", "5" or "over $50 but under $100".
    fn bound(&mut self, reader: &mut Reader) -> Option<()> {
        let of_time = reader.take(List::DurationBounds).map(|at| DURATION_BOUNDS[at]);
        self.is_of_time |= of_time.is_some() && of_time != Some(Comparison::AtMost);
        let before = of_time.or_else(|| reader.bound_before());
        let number = self.number(reader)?;
        if of_time.is_some() && self.unit.is_none_or(|unit| milliseconds(unit).is_none()) {
            return None;
        }
        let low = number.value.parse::<f64>().ok()?;
        self.bounds.push((before.or_else(|| reader.bound_after()), number));
        let upper = reader.attempt(|ahead| {
            ahead.token(|it| matches!(&*it.word, "and" | "but").then_some(()))?;
            let is_upper = |it: &Comparison| matches!(it, Comparison::Less | Comparison::AtMost);
            let (comparison, high) = (ahead.bound_before().filter(is_upper)?, self.number(ahead)?);
            let is_range =
                before.is_some_and(|it| !is_upper(&it)) && low < high.value.parse::<f64>().ok()?;
            is_range.then_some((Some(comparison), high))
        });
        self.bounds.extend(upper);
        Some(())
    }

    /// `None` unless the phrase is about this amount. Otherwise, whether nothing in it says so.
    fn is_of(&self, amount: &Amount, table: &TableWords) -> Option<bool> {
        let is_general =
            |root: &String| amount.is_duration() && words::has_root(List::Lengths, root);
        let is_named = !self.name.is_empty()
            && amount.names.iter().any(|name| {
                name.words.iter().all(|root| self.name.contains(root) || is_general(root))
            });
        let is_equality = self.bounds.iter().any(|(comparison, _)| comparison.is_none());
        let in_money = self.unit.is_some_and(|unit| words::has(List::Currencies, unit));
        let is_only_duration =
            table.amounts.iter().all(|it| !it.is_duration() || it.is_same_in_a_row(amount));
        let suits = (!self.is_of_value || amount.metric.money)
            && (!self.is_of_time || amount.is_duration())
 // "Delivered in 3 days" may be in 2 as well.
 && !(is_equality && amount.is_duration());
        let is_implied = match self.unit {
            _ if !self.name.is_empty() || is_equality => false,
            _ if in_money => amount.is_value,
            Some(_) if amount.is_duration() => {
                // "Sessions over 7 days" may be those of a week.
                let is_short = self.unit.and_then(milliseconds) <= milliseconds("minutes");
                amount.is_length() && (is_short || self.is_of_time)
                    || self.is_of_time && is_only_duration
            }
            Some(unit) => {
                table.amounts.iter().filter(|it| it.metric.unit.as_deref() == Some(unit)).count()
                    == 1
            }
            None => amount.is_value,
        };
        let is_bare = !is_named && self.unit.is_none() && !self.is_of_value;
        (suits && (is_named || is_implied)).then_some(is_bare)
    }

    /// The numbers in the amount's own unit, if they can be had exactly.
    fn bounds_in(&self, amount: &Amount) -> Option<Vec<(Comparison, String)>> {
        let factor = match (self.unit, amount.metric.unit.as_deref()) {
            (Some(unit), _) if words::has(List::Currencies, unit) => {
                amount.is_in(unit).then_some(1)?
            }
            (Some(unit), Some(own)) if unit != own => {
                let (said, own) = (milliseconds(unit)?, milliseconds(own)?);
                (said % own == 0).then_some(said / own)?
            }
            (Some(_), None) => return None,
            // With no unit, "200" is neither cents nor milliseconds to an asker.
            (None, _) if amount.is_duration() || amount.currency() == Some("cents") => return None,
            _ => 1,
        };
        let bounds = self.bounds.iter().map(|(comparison, number)| {
            let value = match (factor, number.value.parse::<u64>()) {
                _ if number.abbreviated && !amount.metric.money => return None,
                (1, _) => number.value.clone(),
                (_, whole) => whole.ok()?.checked_mul(factor)?.to_string(),
            };
            Some((comparison.unwrap_or(Comparison::Equal), value))
        });
        bounds.collect()
    }
}

fn milliseconds(unit: &str) -> Option<u64> {
    let named = Unit::named(unit).filter(|unit| *unit <= Unit::Week);
    named.map(|unit| u64::from(unit.seconds()) * 1000).or((unit == "ms").then_some(1))
}
