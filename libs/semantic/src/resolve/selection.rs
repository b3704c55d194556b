//! From the values that a filter names to those that are stored.

use plumbline_context::Dimension;

use crate::lists::{distinct, list};

/// A dimension is one of some values, or none of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// As they are stored.
    pub values: Vec<String>,
    /// As an answer shows them.
    pub labels: Vec<String>,
    pub exclude: bool,
    /// An exclusion keeps the rows that have no value. In SQL's own logic it doesn't.
    pub keeps_nulls: bool,
}

impl Selection {
    pub fn new(dimension: &Dimension, given: &[String], exclude: bool) -> Self {
        let values = distinct(given.iter().flat_map(|value| stored(dimension, value)));
        let shown = |value: &String| match dimension.labels.get(value) {
            Some(label) => label.clone(),
            None if value.is_empty() => "empty".to_owned(),
            None => value.clone(),
        };
        Self { labels: values.iter().map(shown).collect(), values, exclude, keeps_nulls: false }
    }

    pub fn words(&self, subject: &str) -> String {
        let verb = if self.exclude { "is not" } else { "is" };
        format!("{subject} {verb} {}", list(&self.labels, "or"))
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
