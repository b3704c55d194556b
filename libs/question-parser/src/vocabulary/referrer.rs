//! The tables whose rows refer to a table's, as orders do to customers.

use std::collections::HashSet;

use plumbline_context::{Context, Domain, Table};
use plumbline_proto::Period;

use super::dimension::Side;
use super::related::paths;
use super::shape::Kind;
use super::table::TableWords;
use super::text::{name_words, verbs_of};

#[derive(Debug)]
pub struct Referrer {
    pub table: String,
    /// The roots of the nouns and verbs for its rows.
    pub words: HashSet<String>,
    /// Its rows are bought and sold.
    pub is_trade: bool,
    /// Set if the table refers to this one in several roles, and this is a side of a sale.
    pub side: Option<Side>,
    pub timed: bool,
    /// The metric that counts its rows.
    count: String,
    /// What a query has to add if several paths lead here.
    by: String,
}

impl Referrer {
    /// One for each join of a table, with the name of the table that it leads to.
    pub(super) fn all<'a>(
        context: &Context,
        domain: &Domain,
        table: &'a Table,
        own: &TableWords,
    ) -> Vec<(&'a str, Self)> {
        let paths = paths(context, domain, table).filter(|_| own.row_noun.is_some());
        // If "orders" are only the paid ones, a customer with none of those has no orders.
        let counts = || own.metrics.iter().filter(|metric| metric.kind == Kind::Count);
        let named =
            counts().find(|it| matches!(&it.own_words[..], [word] if own.row_heads.contains(word)));
        let count = named.or_else(|| own.metrics.iter().find(|metric| metric.counts_rows));
        let referrers = table.joins.iter().filter_map(|join| {
            let ways = paths.as_ref()?.iter().filter(|path| path.table.table == join.table).count();
            let (key, column) = join.on.iter().next().filter(|_| join.filter.is_none())?;
            let is_plain = join.on.len() == 1
                && join.ignore_case.is_empty()
                && key.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            let referrer = Self {
                table: table.table.clone(),
                words: own
                    .row_heads
                    .iter()
                    .flat_map(|head| verbs_of(head))
                    .chain(own.row_heads.clone())
                    .collect(),
                is_trade: own.is_trade(),
                side: Side::of(&name_words(join.role())).filter(|_| ways > 1),
                timed: count.map_or(own.timed, |metric| metric.timed),
                count: count.map_or(format!("count({})", table.table), |metric| metric.id.clone()),
                by: if ways == 1 { String::new() } else { format!(" by {key} = {column}") },
            };
            (ways == 1 || ways > 1 && is_plain).then_some((join.table.as_str(), referrer))
        });
        referrers.collect()
    }

    /// The expression for how many of its rows refer to a row, in a period or ever.
    pub fn sql(&self, period: Option<&Period>) -> String {
        let ends =
            period.into_iter().flat_map(|period| [(">=", &period.start), ("<", &period.end)]);
        let tests = ends.filter(|(_, end)| !end.is_empty());
        let tests: Vec<_> = tests.map(|(sign, end)| format!("time {sign} '{end}'")).collect();
        let link = if tests.is_empty() { "" } else { " where " };
        format!("related({}{link}{}{})", self.count, tests.join(" and "), self.by)
    }
}
