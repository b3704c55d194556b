//! Domains, and what one file says about another.

use std::collections::{BTreeMap, BTreeSet};

use super::{ANY_TABLE, exists, unique};
use crate::report::{Place, Report};
use crate::{Context, Domain, Source, Status, Table, suggest};

pub fn check(context: &Context, unparsed: &BTreeSet<String>, report: &mut Report) {
    let mut tables = BTreeMap::<_, &Table>::new();
    for (_, table) in context.tables() {
        let first = tables.entry(table.table.as_str()).or_insert(table);
        if first.file != table.file {
            let message = format!("{} is also described in {}.", table.table, first.file);
            let fix = "Keep one file, and list the table under `uses` in other domains.";
            report.error(&Place::of(&table.file).key("table"), message, fix);
        }
    }
    let mut references = References { tables, unparsed, report };
    context.domains.values().for_each(|domain| references.domain(domain));
    references.glossary(context);
}

struct References<'a, 'r, 'f> {
    tables: BTreeMap<&'a str, &'a Table>,
    unparsed: &'a BTreeSet<String>,
    report: &'r mut Report<'f>,
}

fn spec_file(domain: &Domain) -> String {
    format!("domains/{}/domain.yaml", domain.name)
}

impl<'a> References<'a, '_, '_> {
    fn table(&mut self, place: &Place, name: &str) -> Option<&'a Table> {
        let found = self.tables.get(name).copied();
        if found.is_none() && !self.unparsed.contains(name) && !self.unparsed.contains(ANY_TABLE) {
            let fix = format!(
                "Add a file for it, or fix the name. {}",
                suggest(name, self.tables.keys().copied())
            );
            self.report.error(place, format!("No file describes the table `{name}`."), fix);
        }
        found
    }

    /// A ClickHouse table that the domain may read.
    fn readable(&mut self, place: &Place, domain: &Domain, name: &str) -> Option<&'a Table> {
        let table = self.table(place, name)?;
        let is_listed =
            domain.spec.uses.contains(&table.table) || self.unparsed.contains(&spec_file(domain));
        if !is_listed && !domain.tables.iter().any(|own| own.table == name) {
            let fix = format!("Add it to `uses` in {}.", spec_file(domain));
            self.report.error(place, format!("{name} belongs to another domain."), fix);
        } else if table.source == Source::Postgres {
            self.report.error(
                place,
                format!("{name} is in PostgreSQL."),
                "Use a ClickHouse table.",
            );
        }
        Some(table)
    }

    fn domain(&mut self, domain: &Domain) {
        let file = Place::of(&spec_file(domain));
        if !crate::is_domain_name(&domain.name) {
            let fix = "Rename the folder: a letter from a to z, then those, digits, `_` or `-`.";
            self.report.error(&file, format!("`{}` can't name a domain.", domain.name), fix);
        }
        if domain.spec.description.trim().is_empty() && !self.unparsed.contains(&file.file) {
            let fix = "Say what the domain answers: questions are routed by it.";
            self.report.error(&file.key("description"), "The description is empty.", fix);
        }
        for (place, name) in file.each("uses", &domain.spec.uses) {
            let is_repeat = domain.spec.uses.iter().filter(|other| *other == name).count() > 1;
            if is_repeat || domain.tables.iter().any(|own| own.table == *name) {
                self.report.error(
                    &place,
                    format!("The domain already has {name}."),
                    "List it once.",
                );
            }
            self.table(&place, name);
        }
        domain.tables.iter().for_each(|table| self.of_table(domain, table));
    }

    fn of_table(&mut self, domain: &Domain, table: &Table) {
        let file = Place::of(&table.file);
        let place = file.key("use_instead");
        let successor = table.use_instead.as_ref().and_then(|name| self.table(&place, name));
        if let Some(successor) = successor.filter(|other| other.status == Status::Deprecated) {
            let message = format!("{} is deprecated too.", successor.table);
            self.report.error(&place, message, "Name the table that is in use.");
        }
        for (place, join) in file.each("joins", &table.joins) {
            self.readable(&place.key("table"), domain, &join.table);
        }
        for (place, check) in file.each("checks", &table.checks) {
            let (Some(name), place) = (&check.reconciles_with, place.key("reconciles_with")) else {
                continue;
            };
            let Some((other, metric)) = name.rsplit_once('.') else {
                self.report.error(
                    &place,
                    format!("`{name}` has no table."),
                    "Write `database.table.metric`.",
                );
                continue;
            };
            if let Some(other) = self.readable(&place, domain, other) {
                exists(
                    &place,
                    "metric of that table",
                    metric,
                    other.metrics.iter().map(|m| &m.name),
                    self.report,
                );
            }
        }
    }

    fn glossary(&mut self, context: &Context) {
        let terms = Place::of("glossary.yaml").each("terms", &context.glossary.terms);
        unique("term", &terms, |term| &term.term, self.report);
        let names = self.tables.values().flat_map(|table| {
            table
                .metrics
                .iter()
                .flat_map(|m| [m.name.clone(), format!("{}.{}", table.table, m.name)])
        });
        let names: BTreeSet<_> = names.collect();
        // A metric that seems to be missing may be in a file that didn't parse.
        for (place, term) in terms.iter().filter(|_| self.unparsed.is_empty()) {
            for (place, name) in place.each("means", &term.means) {
                exists(&place, "metric", name, names.iter(), self.report);
            }
        }
    }
}
