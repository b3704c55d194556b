//! Warns of a phrase that stands for two things, since a question that uses it can't be read.

use std::collections::{BTreeMap, BTreeSet};

use crate::report::{Place, Report};
use crate::{Context, Status, Table};

/// Something that a question can name.
struct Named<'a> {
    place: Place,
    what: String,
    phrases: Vec<&'a String>,
}

pub fn check(context: &Context, report: &mut Report) {
    let explained = context.glossary.terms.iter().filter(|term| !term.means.is_empty());
    let explained = explained.flat_map(|term| term.synonyms.iter().chain([&term.term]));
    let explained: BTreeSet<_> = explained.map(|phrase| spoken(phrase)).collect();
    let tables =
        || context.tables().map(|(_, table)| table).filter(|t| t.status != Status::Deprecated);

    let fix = "Remove one, or list both under a term's `means` in glossary.yaml.";
    collide(tables().flat_map(metrics).collect(), &explained, fix, report);
    for table in tables() {
        let file = Place::of(&table.file);
        let dimensions = file.each("dimensions", &table.dimensions);
        let mut named = Vec::new();
        for (place, d) in &dimensions {
            let phrases = [&d.name].into_iter().chain(&d.label).chain(&d.synonyms).collect();
            named.push(Named {
                place: place.clone(),
                what: format!("the dimension {}", d.name),
                phrases,
            });
            let values = d.values.iter().map(|(value, words)| Named {
                place: place.key("values").key(value),
                what: format!("the value {value}"),
                phrases: words.iter().chain([value]).collect(),
            });
            let groups = d.groups.keys().map(|group| Named {
                place: place.key("groups").key(group),
                what: format!("the group {group}"),
                phrases: vec![group],
            });
            collide(values.chain(groups).collect(), &BTreeSet::new(), "Remove one.", report);
        }
        named.extend(file.each("segments", &table.segments).into_iter().map(|(place, s)| Named {
            place,
            what: format!("the segment {}", s.name),
            phrases: s.synonyms.iter().chain([&s.name]).collect(),
        }));
        collide(named, &BTreeSet::new(), "Remove or rename one.", report);
    }
}

fn metrics(table: &Table) -> impl Iterator<Item = Named<'_>> {
    let metrics = Place::of(&table.file).each("metrics", &table.metrics).into_iter();
    metrics.map(|(place, metric)| Named {
        place,
        what: format!("the metric {}.{}", table.table, metric.name),
        phrases: [&metric.name].into_iter().chain(&metric.label).chain(&metric.synonyms).collect(),
    })
}

fn collide(all: Vec<Named>, explained: &BTreeSet<String>, fix: &str, report: &mut Report) {
    let mut owners = BTreeMap::new();
    for named in &all {
        let phrases: BTreeSet<_> = named.phrases.iter().map(|phrase| spoken(phrase)).collect();
        for phrase in phrases.difference(explained) {
            let first = *owners.entry(phrase.clone()).or_insert(&named.what);
            if *first != named.what {
                report.warn(
                    &named.place,
                    format!("\"{phrase}\" means both {first} and {}.", named.what),
                    fix,
                );
            }
        }
    }
}

pub fn spoken(phrase: &str) -> String {
    phrase.to_lowercase().replace(['_', '-'], " ").split_whitespace().collect::<Vec<_>>().join(" ")
}
