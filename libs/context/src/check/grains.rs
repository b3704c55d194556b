//! Warns of a word for a metric, such as DAU, that implies a unit of time which no term declares.

use super::collisions::spoken;
use crate::report::{Place, Report};
use crate::{Context, Status, TermGrain};

pub fn check(context: &Context, report: &mut Report) {
    let terms = Place::of("glossary.yaml").each("terms", &context.glossary.terms);
    let mut declared = Vec::new();
    let mut phrases = Vec::new();
    for (place, term) in terms {
        let own = [&term.term].into_iter().chain(&term.synonyms);
        match (term.grain, term.means.is_empty()) {
            (Some(_), true) => report.warn(
                &place.key("grain"),
                "This `grain` applies to no metric.",
                "Name the metric under `means`.",
            ),
            (Some(_), false) => declared.extend(own.map(|phrase| spoken(phrase))),
            (None, false) => phrases.push((place, own.collect::<Vec<_>>(), term.means[0].clone())),
            (None, true) => {}
        }
    }
    // A snapshot's metrics are already read at one moment.
    let tables = context.tables().map(|(_, table)| table);
    for table in tables.filter(|it| it.status != Status::Deprecated && it.snapshot.is_none()) {
        let metrics = Place::of(&table.file).each("metrics", &table.metrics);
        for (place, metric) in metrics.into_iter().filter(|(_, metric)| metric.expr.is_some()) {
            let own = [&metric.name].into_iter().chain(&metric.label).chain(&metric.synonyms);
            phrases.push((place, own.collect(), metric.name.clone()));
        }
    }
    for (place, own, metric) in phrases {
        let mut open = own.into_iter().filter(|phrase| !declared.contains(&spoken(phrase)));
        if let Some((phrase, grain)) = open.find_map(|it| Some((it, TermGrain::implied_by(it)?))) {
            let unit = grain.name();
            report.warn(
                &place,
                format!("\"{phrase}\" implies one figure for each {unit}, but no term says so."),
                format!(
                    "In glossary.yaml, write `{{term: {phrase}, means: [{metric}], grain: {unit}}}`."
                ),
            );
        }
    }
}
