//! From the values that a filter names to those that are stored.

use plumbline_context::{Dimension, Table};
use plumbline_proto::{Error, Filter};

use super::{distinct, names};
use crate::invalid;

#[derive(Clone, Debug)]
pub struct Selection {
    pub dimension: Dimension,
    pub values: Vec<String>,
    pub exclude: bool,
}

impl Selection {
    pub fn new(table: &Table, filter: &Filter) -> Result<Self, Error> {
        let dimension = match filter.dimension.as_str() {
            // It is found in the data before the query runs.
            "" if filter.typed => Dimension {
                name: "some dimension".to_owned(),
                expr: Some("''".to_owned()),
                ..Dimension::default()
            },
            name => names::dimension(table, name)?.clone(),
        };
        if filter.values.is_empty() {
            let name = &dimension.name;
            return Err(invalid(format!("The filter on `{name}` needs at least one value.")));
        }
        let values = distinct(filter.values.iter().flat_map(|value| stored(&dimension, value)));
        Ok(Self { dimension, values, exclude: filter.exclude })
    }

    /// Whether it leaves one value of the dimension.
    pub fn fixes(&self, dimension: &str) -> bool {
        self.dimension.name == dimension && !self.exclude && self.values.len() == 1
    }
}

/// Whether the table's file knows the value, or a group or label of this name.
pub fn is_declared(dimension: &Dimension, value: &str) -> bool {
    let mut stored = dimension
        .values
        .keys()
        .chain(dimension.labels.keys())
        .chain(dimension.groups.values().flatten());
    stored.any(|it| it == value) || self::stored(dimension, value) != [value]
}

fn stored(dimension: &Dimension, value: &str) -> Vec<String> {
    let declared = || {
        let members = dimension.groups.values().flatten();
        dimension.values.keys().chain(dimension.labels.keys()).chain(members)
    };
    let alike = |word: &String| word.to_lowercase() == value.to_lowercase();
    if declared().any(|stored| stored == value) && !dimension.groups.contains_key(value) {
        return vec![value.to_owned()];
    }
    if let Some((_, members)) = dimension.groups.iter().find(|(name, _)| alike(name)) {
        return members.clone();
    }
    let synonyms = dimension.values.iter().flat_map(|(v, words)| words.iter().map(move |w| (v, w)));
    if let Some((stored, _)) = synonyms.chain(&dimension.labels).find(|(_, word)| *word == value) {
        return vec![stored.clone()];
    }
    // The data may hold either spelling.
    declared().find(|stored| alike(stored)).cloned().into_iter().chain([value.to_owned()]).collect()
}
