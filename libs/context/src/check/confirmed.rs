//! A domain's confirmed questions.

use super::{exists, unique};
use crate::report::{Place, Report};
use crate::{Confirmed, Context, Domain};

pub fn check(context: &Context, domain: &Domain, report: &mut Report) {
    let all = Place::of(&Confirmed::path(&domain.name)).each("questions", &domain.confirmed);
    unique("question", &all, |it| &it.name, report);
    let tables: Vec<_> = context.tables_of(domain).collect();
    for (place, it) in all {
        if it.query.is_some() == it.sql.is_some() {
            report.error(&place, "A confirmed question has `query` or `sql`.", "Give exactly one.");
        }
        for table in &it.tables {
            exists(&place.key("tables"), "table", table, tables.iter().map(|it| &it.table), report);
        }
        for name in it.values.values() {
            let has = |(table, dimension): (&str, &str)| {
                tables.iter().any(|it| it.table == table && it.dimension(dimension).is_some())
            };
            if !name.rsplit_once('.').is_some_and(has) {
                let message = format!("There is no dimension `{name}`.");
                report.error(&place.key("values"), message, "Write it as `db.table.name`.");
            }
        }
        parameters(&place, it, report);
    }
}

/// A parameter that the query ignored would give one answer for every period or value.
fn parameters(place: &Place, it: &Confirmed, report: &mut Report) {
    let definition = it.definition();
    let is_used = |name: &str| definition.contains(&format!("{{{name}}}"));
    let period = (Confirmed::PERIOD, Confirmed::BOUNDS.into_iter().any(is_used));
    let known: Vec<_> =
        it.values.keys().map(|name| (name.as_str(), is_used(name))).chain([period]).collect();
    for name in it.parameters().filter(|name| known.iter().all(|it| it.0 != *name)) {
        let message = format!("`{{{name}}}` is no parameter.");
        report.error(&place.key("question"), message, "List it under `values`.");
    }
    for (name, is_used) in known {
        if it.parameters().filter(|it| *it == name).count() != usize::from(is_used) {
            let message = format!("The question and its query disagree about `{{{name}}}`.");
            report.error(place, message, "Name it once in the question, and use it in the query.");
        }
    }
}
