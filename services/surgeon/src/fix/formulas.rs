//! Follows a column's new name through the metrics that are written in the query language.
//!
//! There, one word can be a metric, a dimension or a column of any related table. So each use of the
//! old name is changed on trial, and the planner says whether it then means the renamed column.

use anyhow::Result;
use plumbline_context::{Context, Metric, Table};
use plumbline_semantic::{Basis, quoted_name};
use plumbline_sql_lexer::tokens;

use crate::yaml;

/// `text`, which is the file of `table`, after a column of the table `renamed` has a new name.
pub fn rename_column(
    context: &Context,
    table: &Table,
    text: &str,
    renamed: &str,
    (from, to): (&str, &str),
) -> Result<String> {
    let mut text = text.to_owned();
    for (place, metric) in table.metrics.iter().enumerate() {
        for (path, old) in expressions(&mut metric.clone()) {
            let means_the_column = |trial: &str| {
                let mut context = context.clone();
                let tables = context.domains.values_mut().flat_map(|domain| &mut domain.tables);
                for own in tables.filter(|it| it.table == table.table) {
                    let all = expressions(&mut own.metrics[place]).into_iter();
                    all.filter(|it| it.0 == path).for_each(|it| trial.clone_into(it.1));
                }
                let basis = Basis::of(&context, table, metric).unwrap_or_default();
                Basis::within(renamed, &basis.columns).any(|column| column == to)
            };
            let mut new = old.clone();
            for token in tokens(old).iter().rev() {
                // MetricFlow writes `customer.credit` as `customer__credit`.
                let parts: Vec<_> = token.name().unwrap_or_default().split("__").collect();
                if !parts.contains(&from) {
                    continue;
                }
                let parts: Vec<_> =
                    parts.iter().map(|it| if *it == from { to } else { *it }).collect();
                let start = token.start_in(old);
                let (span, word) =
                    (start..start + token.text.len(), quoted_name(&parts.join("__")));
                let mut trial = old.clone();
                trial.replace_range(span.clone(), &word);
                if means_the_column(&trial) {
                    new.replace_range(span, &word);
                }
            }
            if new != *old {
                text = yaml::rewrite(&text, &format!("metrics/{place}/{path}"), |_| new.clone())?;
            }
        }
    }
    Ok(text)
}

/// Each with its path in the metric's entry.
fn expressions(metric: &mut Metric) -> Vec<(String, &mut String)> {
    let mut all = vec![
        ("formula".to_owned(), metric.formula.as_mut()),
        ("where".to_owned(), metric.condition.as_mut()),
    ];
    if let Some(rule) = &mut metric.semi_additive {
        all.push(("semi_additive/time".to_owned(), rule.time.as_mut()));
        let entity = rule.entity.iter_mut().enumerate();
        all.extend(entity.map(|(at, name)| (format!("semi_additive/entity/{at}"), Some(name))));
    }
    all.into_iter().filter_map(|(path, text)| Some((path, text?))).collect()
}
