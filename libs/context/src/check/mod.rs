//! What must hold in a repo beyond the shape of its files.

mod access;
mod collisions;
mod confirmed;
mod fragment;
mod grains;
mod hidden;
mod metrics;
mod references;
mod repo;
mod sql;
mod table;

use std::collections::BTreeSet;

pub use repo::bank;
pub use sql::Sql;

use crate::limits::LIST_LENGTH;
use crate::report::{Place, Report};
use crate::{Context, suggest};

/// Among the unparsed, stands for a table whose very name couldn't be read.
pub const ANY_TABLE: &str = "*";

pub fn all(context: &Context, unparsed: &BTreeSet<String>, report: &mut Report) {
    repo::settings(&context.settings, report);
    for (domain, table) in context.tables() {
        let lengths = [
            table.metrics.len(),
            table.dimensions.len(),
            table.segments.len(),
            table.joins.len(),
            table.amounts.len(),
        ];
        if lengths.iter().any(|length| *length > LIST_LENGTH) {
            let message = format!("A list in the file has over {LIST_LENGTH} items.");
            return report.error(
                &Place::of(&table.file),
                message,
                "Keep those that people ask about.",
            );
        }
        table::check(table, report);
        metrics::check(context, domain, table, report);
        hidden::check(context, table, report);
    }
    references::check(context, unparsed, report);
    if unparsed.is_empty() {
        context.domains.values().for_each(|domain| confirmed::check(context, domain, report));
    }
    access::check(context, unparsed.is_empty(), report);
    collisions::check(context, report);
    grains::check(context, report);
}

/// Each name is given, and given once.
fn unique<T>(kind: &str, items: &[(Place, &T)], name: fn(&T) -> &String, report: &mut Report) {
    let mut seen = BTreeSet::new();
    for (place, item) in items {
        let name = name(item);
        if name.trim().is_empty() {
            report.error(place, format!("This {kind} has an empty name."), "Name it.");
        } else if !seen.insert(name) {
            report.error(
                place,
                format!("The {kind} `{name}` is declared twice."),
                "Rename or remove one.",
            );
        }
    }
}

/// `name` is one of `known`.
fn exists<'a>(
    place: &Place,
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'a String> + Clone,
    report: &mut Report,
) {
    if !known.clone().any(|other| other == name) {
        report.error(
            place,
            format!("There is no {kind} `{name}`."),
            suggest(name, known.map(String::as_str)),
        );
    }
}
