//! Every piece of SQL in the domains' files, for a judge that this crate doesn't know.

use super::table::fragments;
use crate::report::{Place, Report};
use crate::{Context, Domain, Metric, Problem, Table};

/// A piece of SQL in a domain's files.
#[derive(Clone, Copy, Debug)]
pub enum Sql<'a> {
    /// An expression in this table's file.
    Expression(&'a Table, &'a str),
    /// A metric that is built from others, or that has expressions in the query language.
    Metric(&'a Table, &'a Metric),
    /// A statement in the question bank.
    Statement(&'a str),
}

impl Context {
    /// A problem for each piece of SQL for which `judge` gives a message and a way to fix it.
    pub fn sql_problems(
        &self,
        judge: impl Fn(&Domain, Sql) -> Option<(String, String)>,
    ) -> Vec<Problem> {
        let mut report = Report::new(&self.files);
        for domain in self.domains.values() {
            let bank = Place::of(&format!("domains/{}/questions.yaml", domain.name));
            let statements = bank.each("questions", &domain.questions).into_iter();
            let statements = statements.filter_map(|(place, question)| {
                Some((place.key("sql"), Sql::Statement(question.sql.as_ref()?)))
            });
            let expressions = domain.tables.iter().flat_map(|table| {
                let all = expressions(table).into_iter();
                all.map(move |(place, sql)| (place, Sql::Expression(table, sql)))
            });
            let metrics = domain.tables.iter().flat_map(|table| {
                let all = Place::of(&table.file).each("metrics", &table.metrics).into_iter();
                all.filter(|(_, it)| {
                    it.expr.is_none() || it.condition.is_some() || it.semi_additive.is_some()
                })
                .map(move |(place, metric)| (place, Sql::Metric(table, metric)))
            });
            for (place, sql) in expressions.chain(metrics).chain(statements) {
                if let Some((message, fix)) = judge(domain, sql) {
                    report.error(&place, message, fix);
                }
            }
        }
        report.problems
    }
}

/// Every expression in a table's file, its dimensions' included.
pub(super) fn expressions(table: &Table) -> Vec<(Place, &String)> {
    let file = Place::of(&table.file);
    let mut all = fragments(&file, table);
    for (place, dimension) in file.each("dimensions", &table.dimensions) {
        all.extend(dimension.expr.iter().map(|sql| (place.key("expr"), sql)));
    }
    all
}
