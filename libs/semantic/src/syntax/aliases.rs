//! The names that `as` gives to a result's columns.

use plumbline_proto::MetricQuery;
use plumbline_sql_lexer::tokens;

use super::parse_named;

/// The same query, in which the planner names every column. An order by an alias becomes one by its
/// expression.
pub fn without_aliases(mut query: MetricQuery) -> MetricQuery {
    let mut aliases = Vec::new();
    for text in query.metrics.iter_mut().chain(&mut query.group_by).chain(&mut query.columns) {
        if let Ok((_, Some(alias))) = parse_named(text)
            && let [.., keyword, _] = tokens(text)[..]
        {
            let end = keyword.start_in(text);
            let expression = text[..end].trim_end().to_owned();
            // An order can give the alias, or repeat the whole text.
            let whole = std::mem::replace(text, expression.clone());
            aliases.extend([(alias, expression.clone()), (whole, expression)]);
        }
    }
    let orders = query.order.iter_mut().chain(&mut query.then_by).map(|order| &mut order.by);
    let tested = query.thresholds.iter_mut().map(|threshold| &mut threshold.metric);
    for name in orders.chain(tested).chain(&mut query.within) {
        if let Some((_, expression)) = aliases.iter().find(|(alias, _)| alias == name) {
            name.clone_from(expression);
        }
    }
    query
}
