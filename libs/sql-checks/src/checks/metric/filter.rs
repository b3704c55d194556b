//! The statement with a metric's filter added to one aggregate.

use plumbline_sql::outline::expr;
use plumbline_sql::quote_name;
use plumbline_sql::tokens::{self, at};

use super::claims::Claim;
use crate::checks::Case;
use crate::statement::syntax::span;

/// `None` if the metric has no filter, or the aggregate can't see the filter's columns.
pub fn added(case: &Case, claim: &Claim) -> Option<String> {
    let (statement, filter) = (&case.statement, claim.metric.filter.as_ref()?);
    let is_own = |source: &&plumbline_sql::outline::Source| {
        statement.base_of(source).is_some_and(|known| known.file.table == claim.table.table)
            && claim.filtered_columns().iter().all(|column| statement.has_column(source, column))
    };
    let source = claim.select.sources.iter().find(is_own)?;
    let (words, mut test) = (tokens::paired(filter).ok()?, filter.clone());
    for index in (0..words.len()).rev().filter(|_| !source.name.is_empty()) {
        if expr::reference(&words, index).is_some() {
            test.insert_str(words[index].start, &format!("{}.", quote_name(&source.name)));
        }
    }
    let item = claim.item.expr;
    let is_aggregate = |index: &usize| {
        at(item, index + 1, &["("])
            && ["sum", "count", "avg", "uniq"]
                .iter()
                .any(|it| item[*index].text.to_lowercase().starts_with(it))
    };
    let index = expr::own(item).find(is_aggregate)?;
    let (mut name, mut arguments) = (item[index].text.to_owned(), expr::inside(item, index + 1));
    if at(arguments, 0, &["DISTINCT"]) {
        (name, arguments) =
            (name.eq_ignore_ascii_case("count").then(|| "uniqExact".to_owned())?, &arguments[1..]);
    }
    let parts = expr::split(arguments, &[","]).into_iter().map(|it| statement.text(it).to_owned());
    let mut parts: Vec<_> = parts.filter(|it| it != "*").collect();
    if name.ends_with("If") {
        test = format!("({}) AND ({test})", parts.pop()?);
    } else {
        // A combinator needs the function's own spelling.
        name = if name.starts_with("uniq") { name } else { name.to_lowercase() } + "If";
    }
    parts.push(test);
    let call = span(&item[index..=index + 1 + item[index + 1].span]);
    Some(statement.rewritten(&[(call, format!("{name}({})", parts.join(", ")))]))
}
