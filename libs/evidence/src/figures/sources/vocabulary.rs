//! The words that an answer may use of a result, and those that name rows or metrics it lacks.

use std::collections::{HashMap, HashSet};

use plumbline_proto::Receipt;

use super::statement::Statement;
use crate::figures::text::{Class, stems};
use crate::terms::{MetricNames, Terms, Treatment};

pub struct Vocabulary<'a> {
    /// The stems of each name of a subset, by the first of them.
    pub subsets: HashMap<String, Vec<(Vec<String>, Treatment)>>,
    /// Each metric, with the stems of each of its names.
    pub metrics: Vec<(&'a MetricNames, Vec<Vec<String>>)>,
    /// The stems of the names of its columns and metrics.
    pub own: HashSet<String>,
    /// The stems of its statement.
    pub queried: HashSet<String>,
    /// The stems of its labels and filter values, and of what owners wrote about it.
    pub described: HashSet<String>,
    /// The values that it filters on, in lower case.
    pub filter_values: Vec<String>,
}

fn all_stems<'t>(texts: impl IntoIterator<Item = &'t String>) -> HashSet<String> {
    texts.into_iter().flat_map(|text| stems(text, Class::NONE)).collect()
}

impl<'a> Vocabulary<'a> {
    pub fn new(receipt: &Receipt, sql: &Statement, terms: &'a Terms) -> Self {
        let mut subsets = HashMap::<_, Vec<_>>::new();
        for subset in &terms.subsets {
            for name in subset.names.iter().map(|name| stems(&name.to_lowercase(), Class::NONE)) {
                let Some(first) = name.first().cloned() else { continue };
                subsets.entry(first).or_default().push((name, subset.treatment));
            }
        }
        let names = |metric: &MetricNames| {
            let names = metric.names.iter().map(|name| stems(name, Class::GENERIC | Class::STOP));
            names.filter(|it| !it.is_empty()).collect()
        };
        let filter_values = match receipt.compiled.as_ref().and_then(|it| it.query.as_ref()) {
            Some(query) => {
                let texts = receipt.compiled.iter().flat_map(|it| &it.texts);
                let values = query.filters.iter().flat_map(|it| &it.values).chain(texts);
                values.map(|it| it.to_lowercase()).collect()
            }
            None => sql.values(),
        };
        let queried = terms.metrics.iter().filter(|it| it.is_queried).flat_map(|it| &it.names);
        let descriptions = Vec::from_iter(terms.descriptions.iter().map(|it| it.to_lowercase()));
        Self {
            subsets,
            metrics: terms.metrics.iter().map(|metric| (metric, names(metric))).collect(),
            own: all_stems(receipt.columns.iter().map(|column| &column.name).chain(queried)),
            queried: all_stems(&sql.parts),
            described: all_stems(descriptions.iter().chain(&filter_values)),
            filter_values,
        }
    }
}
