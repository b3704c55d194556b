//! Where the values that lookups found in the data stand in the question.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::stage1_input::{Input, Value};
use crate::vocabulary::{DimensionWords, TableWords};
use crate::words::{self, List, key, spelling, tokenize};

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Declared,
    Found,
}

/// A value and its place among the tokens.
pub type Placed<T> = (Value, Range<usize>, T);

/// Where the question says that a flag is true.
pub fn flag_at(input: &Input, dimension: &DimensionWords) -> Option<Range<usize>> {
    let flag = Some(&dimension.flag).filter(|flag| !flag.is_empty())?;
    let start = input.tokens.windows(flag.len()).position(|words| key(words) == key(flag))?;
    Some(start..start + flag.len())
}

pub fn found_in(input: &Input, table: &TableWords) -> Vec<Placed<Origin>> {
    // By place and dimension, then by whether the spelling differs.
    let mut places = BTreeMap::<_, BTreeMap<bool, BTreeSet<String>>>::new();
    let hits = input.found.iter().flat_map(|found| {
        found.matches.iter().filter(|hit| !hit.near).flat_map(move |hit| {
            let declared = (found.lookup.table.as_str(), hit.dimension.as_str());
            let holds = move |at: &usize| table.declared(&table.dimensions[*at]) == declared;
            (0..table.dimensions.len()).filter(holds).map(move |at| (hit, at))
        })
    });
    for (hit, dimension) in hits {
        if let Some(at) = flag_at(input, &table.dimensions[dimension])
            .filter(|_| words::has(List::True, &hit.phrase))
        {
            let spellings = places.entry((at.start, at.end, dimension)).or_default();
            spellings.entry(false).or_default().insert(hit.value.clone());
        }
        let phrase = tokenize(&hit.phrase);
        let wanted = key(&phrase);
        for start in 0..input.tokens.len() {
            for end in [start + 1, start + phrase.len().max(1)] {
                if let Some(typed) =
                    input.tokens.get(start..end).filter(|typed| key(typed) == wanted)
                {
                    let spellings = places.entry((start, end, dimension)).or_default();
                    spellings
                        .entry(spelling(typed) != spelling(&phrase))
                        .or_default()
                        .insert(hit.value.clone());
                }
            }
        }
    }
    let placed = places.into_iter().filter_map(|((start, end, dimension), spellings)| {
        let values = spellings.into_values().next()?.into_iter().collect();
        Some((Value { dimension, values, ..Value::default() }, start..end, Origin::Found))
    });
    placed.collect()
}
