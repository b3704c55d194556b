//! Stage 2: from an [`Input`] to the [`Meanings`] that its words could have in one table.

mod amounts;
mod conditions;
mod found;
pub mod ignorable;
mod names;
mod owners;
mod reader;
mod typed_values;
mod values;

pub use self::found::flag_at;
use self::found::{Origin, found_in};
use self::names::{fits, is_as_written, is_command, metric_words, record, senses};
pub use self::typed_values::LONGEST_VALUE;
use crate::stage1_input::{Input, Item, Meaning, Value};
use crate::vocabulary::{Sense, TableWords};
use crate::words::key;

/// The paths through a question that are tried, for one table.
const MOST_PATHS: usize = 160;

/// The items of one question and one table. They may overlap. A path is a sequence of items that
/// covers each token once.
pub struct Meanings {
    /// The items that start at each token.
    starting: Vec<Vec<Item>>,
}

impl Meanings {
    pub fn new(input: &Input, table: &TableWords) -> Self {
        let tokens = &input.tokens[..];
        let mut starting: Vec<Vec<Item>> = vec![Vec::new(); tokens.len()];
        let mut values = found_in(input, table);
        let mut names = Vec::new();
        for start in 0..tokens.len() {
            let general = input.general[start].iter();
            starting[start].extend(general.filter(|item| fits(item, tokens, table)).cloned());
            starting[start].extend(amounts::items(input, table, start));
            starting[start].extend(conditions::items(input, table, start));
            if is_command(&tokens[start..]) && !input.is_name(start) {
                continue;
            }
            starting[start].extend(metric_words(tokens, start, table));
            for (length, sense, cost) in senses(&tokens[start..], table) {
                let item = |meaning| Item::new(meaning, start, length, cost);
                match sense.clone() {
                    Sense::Name => {
                        starting[start].push(item(Meaning::Word(key(&tokens[start..][..length]))))
                    }
                    Sense::Segment(name) => starting[start].push(item(Meaning::Segment(name))),
                    Sense::Dimension(at) => names.push((at, item(Meaning::Dimension(at)))),
                    Sense::Value { dimension, value, group } => {
                        let value =
                            Value { dimension, values: vec![value], group, ..Value::default() };
                        values.push((value, start..start + length, Origin::Declared));
                    }
                    Sense::Record => starting[start].extend(record(input, start, length)),
                    Sense::Owner(_) => {}
                }
            }
        }
        let items = values::items(input, table, &values, &names)
            .into_iter()
            .map(|(value, at, cost)| Item::new(Meaning::Value(value), at.start, at.len(), cost));
        for item in items.chain(names.into_iter().map(|(_, item)| item)) {
            starting[item.at.start].push(item);
        }
        ignorable::add_value_readings(input, &values, &mut starting);
        for items in &mut starting {
            items.retain(|item| is_as_written(item, tokens, table));
        }
        owners::settle(input, table, &mut starting);
        if input.takes_typed {
            for item in typed_values::items(input, &starting) {
                starting[item.at.start].push(item);
            }
        }
        Self { starting }
    }

    /// Whether some words could be a value that is taken as typed.
    pub fn has_typed(&self) -> bool {
        self.starting.iter().flatten().any(|item| {
            matches!(item.meaning, Meaning::Typed(_) | Meaning::Value(Value { typed: true, .. }))
        })
    }

    /// The other meanings of an item's words.
    pub fn alternatives(&self, item: &Item) -> impl Iterator<Item = &Item> {
        let same_start = self.starting[item.at.start].iter();
        same_start.filter(move |other| other.at == item.at && other.meaning != item.meaning)
    }

    /// The cheapest sequences of items that cover every token, cheapest first.
    pub fn paths(&self) -> Vec<(u32, Vec<&Item>)> {
        // For each position: the cost from there on, the first item, and the rank of the rest.
        let mut best: Vec<Vec<(u32, Option<&Item>, usize)>> = vec![Vec::new(); self.starting.len()];
        best.push(vec![(0, None, 0)]);
        for (start, items) in self.starting.iter().enumerate().rev() {
            let mut ways = Vec::new();
            for item in items {
                let rests = best[item.at.end].iter().enumerate();
                ways.extend(rests.map(|(rank, (cost, ..))| (cost + item.cost, Some(item), rank)));
            }
            ways.sort_by_key(|(cost, ..)| *cost);
            ways.truncate(MOST_PATHS);
            best[start] = ways;
        }
        let unfold = |&(cost, mut next, mut rank): &(u32, Option<_>, usize)| {
            let mut path: Vec<&Item> = Vec::new();
            while let Some(item) = next {
                path.push(item);
                (_, next, rank) = best[path[path.len() - 1].at.end][rank];
            }
            (cost, path)
        };
        best[0].iter().map(unfold).collect()
    }

    /// The path that leaves out the fewest tokens, and those tokens.
    pub fn nearest(&self) -> (Vec<&Item>, Vec<usize>) {
        const SKIP: u32 = 1_000;
        let mut best: Vec<(u32, Option<&Item>)> = vec![(0, None); self.starting.len() + 1];
        for (start, items) in self.starting.iter().enumerate().rev() {
            let ways = items.iter().map(|item| (item.cost + best[item.at.end].0, Some(item)));
            let skip = (SKIP + best[start + 1].0, None);
            best[start] =
                ways.min_by_key(|(cost, _)| *cost).filter(|way| way.0 < skip.0).unwrap_or(skip);
        }
        let (mut path, mut left, mut at) = (Vec::new(), Vec::new(), 0);
        while at < self.starting.len() {
            match best[at].1 {
                Some(item) => path.push(item),
                None => left.push(at),
            }
            at = best[at].1.map_or(at + 1, |item| item.at.end);
        }
        (path, left)
    }
}
