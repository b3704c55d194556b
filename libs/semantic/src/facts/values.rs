//! The values of each dimension that has few enough, and the search for a question's words among them.

use std::collections::HashMap;

use plumbline_proto::{
    Column, DimensionValues, Receipt, ReceiptKind, TableFacts, ValueLookup, row,
};

use super::survey::Measurement;
use crate::sql::{Unnested, dimension_sql};
use crate::table::Source;

/// A dimension with more values than this has none listed.
const MOST_VALUES: usize = 10_000;
/// Nobody types a longer value, so it is left out.
const MOST_VALUE_BYTES: usize = 200;
/// For all of a table's dimensions together.
const MOST_BYTES: usize = 2 << 20;
const MOST_NEAR_MISSES: usize = 20;

pub fn measurements(source: &Source) -> Vec<Measurement> {
    let measure = |dimension: &plumbline_context::Dimension| {
        let sql = dimension_sql(dimension);
        let (input, combinator) = match Unnested::of(&sql) {
            Some(unnested) => (unnested.mapped(), "Array"),
            None => (sql, ""),
        };
        let values = format!("groupUniqArray{combinator}({})({{}})", MOST_VALUES + 1);
        let texts = format!("arrayMap(_value -> hex(toString(_value)), {values})");
        let name = dimension.name.clone();
        Measurement {
            input,
            aggregate: format!(
                "if(length({values}) > {MOST_VALUES}, NULL, arrayStringConcat({texts}, ' '))"
            ),
            record: Box::new(move |facts, values| keep(facts, &name, values)),
        }
    };
    source.table.dimensions.iter().map(measure).collect()
}

/// The values come in hexadecimal, since a ClickHouse string may hold any bytes.
fn keep(facts: &mut TableFacts, dimension: &str, listed: Option<&str>) -> bool {
    facts.values.remove(dimension);
    let Some(listed) = listed else { return false };
    let texts = listed.split(' ').filter_map(|it| String::from_utf8(hex::decode(it).ok()?).ok());
    let mut values: Vec<_> =
        texts.filter(|it| (1..=MOST_VALUE_BYTES).contains(&it.len())).collect();
    values.sort();
    let kept = facts.values.values().flat_map(|listed| &listed.values);
    let fits = kept.chain(&values).map(String::len).sum::<usize>() <= MOST_BYTES;
    if fits {
        facts.values.insert(dimension.to_owned(), DimensionValues { values, omitted: 0 });
    }
    fits
}

/// A row for each phrase that is a value in some letter case, or may be a misspelling of one.
pub fn look_up(facts: &TableFacts, lookup: &ValueLookup) -> Receipt {
    let mut by_fold = HashMap::<String, Vec<&String>>::new();
    for phrase in &lookup.phrases {
        by_fold.entry(phrase.to_lowercase()).or_default().push(phrase);
    }
    let (mut exact, mut near) = (Vec::new(), Vec::new());
    for (dimension, listed) in facts.values.iter().filter(|it| lookup.dimensions.contains(it.0)) {
        for value in &listed.values {
            let folded = value.to_lowercase();
            let found = |phrase: &&String, kind: &str| {
                [dimension.as_str(), phrase, value, kind].map(str::to_owned)
            };
            exact.extend(by_fold.get(&folded).into_iter().flatten().map(|it| found(it, "exact")));
            if near.len() < MOST_NEAR_MISSES {
                let alike = by_fold.iter().filter(|(phrase, _)| slips(phrase, &folded).is_some());
                near.extend(alike.flat_map(|(_, typed)| typed).map(|it| found(it, "near")));
            }
        }
    }
    near.retain(|miss| !exact.iter().any(|hit| hit[1] == miss[1]));
    exact.sort();
    near.sort();
    let column = |name: &str| Column { name: name.to_owned(), r#type: "String".to_owned() };
    Receipt {
        kind: ReceiptKind::Lookup.into(),
        columns: ["dimension", "phrase", "value", "match"].map(column).into(),
        rows: exact.into_iter().chain(near).map(|cells| row(cells.map(Some))).collect(),
        tables: vec![lookup.table.clone()],
        ..Receipt::default()
    }
}

/// The value of which `typed` is most likely a misspelling.
pub fn near_miss<'a>(typed: &str, values: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let typed = typed.to_lowercase();
    let scored = values.filter_map(|value| Some((slips(&typed, &value.to_lowercase())?, value)));
    scored.min().map(|(_, value)| value)
}

/// How many slips of the finger turn one into the other, if that is few enough to be a misspelling.
fn slips(typed: &str, value: &str) -> Option<usize> {
    let most = match typed.len().max(value.len()) {
        ..4 => return None,
        4..8 => 1,
        _ => 2,
    };
    let is_plausible = typed.len().abs_diff(value.len()) <= most
        && typed.bytes().zip(value.bytes()).take(2).any(|(a, b)| a == b)
        && typed.contains(char::is_alphabetic);
    is_plausible.then(|| strsim::osa_distance(typed, value)).filter(|it| (1..=most).contains(it))
}
