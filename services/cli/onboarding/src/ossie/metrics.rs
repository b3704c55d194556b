//! An Ossie metric, which may name any dataset, as a metric of one table.

use plumbline_context::Metric;
use plumbline_sql_expression::Expr;

use super::import::Pair;
use super::{document, sql};

/// Returns a note if its meaning had to be chosen. The error says why it is left out.
pub fn add(metric: &document::Metric, pairs: &mut [Pair]) -> Result<Option<String>, String> {
    let about = &metric.about;
    let described = |it: Metric| Metric {
        description: about.description.clone(),
        synonyms: about.synonyms(),
        ..it
    };
    if let Some((table, native)) = about.native::<(String, Metric)>(&metric.expression)?
        && let Some(pair) = pairs.iter_mut().find(|it| it.table.table == table)
    {
        pair.table.metrics.push(described(native));
        return Ok(None);
    }
    let expr = sql::to_clickhouse(&metric.expression)?;
    if !expr.is_over_aggregates() {
        return Err("It names a column outside of any aggregate.".to_owned());
    }
    let mut parts = Vec::new();
    for aggregate in expr.parts().into_iter().filter(|it| it.is_aggregate()) {
        parts.push((aggregate.clone(), in_one_table(aggregate, pairs)?));
    }
    let home = parts[0].1.0;
    let own = |part: Expr| parts.iter().find(|it| it.0 == part).map_or(part, |it| it.1.1.clone());
    let whole = Metric { name: about.name.clone(), ..Metric::default() };
    if parts.iter().all(|it| it.1.0 == home) {
        pairs[home]
            .table
            .metrics
            .push(described(Metric { expr: Some(expr.map(own).to_string()), ..whole }));
        return Ok(None);
    }
    let mut names = Vec::new();
    for ((_, (place, sql)), number) in parts.iter().zip(1..) {
        let (name, table) = (format!("{}_part_{number}", about.name), &mut pairs[*place].table);
        names.push(Expr::Name(table.table.split('.').chain([&*name]).map(str::to_owned).collect()));
        table.metrics.push(Metric {
            name,
            expr: Some(sql.to_string()),
            draft: true,
            ..Metric::default()
        });
    }
    let derived = expr
        .map(|part| parts.iter().position(|it| it.0 == part).map_or(part, |at| names[at].clone()));
    pairs[home].table.metrics.push(described(Metric {
        derived: Some(derived.to_string()),
        draft: true,
        ..whole
    }));
    Ok(Some(format!(
        "{} is a draft. Each of its aggregates is over all rows of its own table, where another tool may join first.",
        about.name
    )))
}

/// The table whose rows the aggregate is over, and its SQL there. Any other dataset must be one join away.
fn in_one_table(aggregate: &Expr, pairs: &[Pair]) -> Result<(usize, Expr), String> {
    let place = |name: &[String]| {
        let has = |pair: &Pair| match name {
            [dataset, _] => pair.dataset.about.name.eq_ignore_ascii_case(dataset),
            _ => {
                pairs.len() == 1
                    || pair.dataset.fields.iter().any(|it| [it.about.name.clone()] == name)
            }
        };
        let mut places = (0..pairs.len()).filter(|at| has(&pairs[*at]));
        places
            .next()
            .filter(|_| places.next().is_none())
            .ok_or(format!("`{}` is not in exactly one dataset.", name.join(".")))
    };
    let mut places = aggregate.names().into_iter().map(place).collect::<Result<Vec<_>, _>>()?;
    places.extend((places.is_empty() && pairs.len() == 1).then_some(0));
    let join = |from: usize, to: usize| {
        let mut joins =
            pairs[from].table.joins.iter().filter(|it| it.table == pairs[to].table.table);
        joins.next().filter(|_| joins.next().is_none())
    };
    let home = places
        .iter()
        .copied()
        .find(|from| places.iter().all(|to| to == from || join(*from, *to).is_some()));
    let home = home.ok_or(
        "It doesn't say whose rows it is over, or its datasets have no single relationship.",
    )?;
    let sql = aggregate.clone().try_map(&mut |part| match &part {
        Expr::Call { name, arguments, .. }
            if name == "count" && arguments.iter().all(|it| it.is("*")) =>
        {
            Ok(Expr::call("count", Vec::new()))
        }
        Expr::Name(name) if name.last().is_some_and(|it| it == "*") => Ok(Expr::keyword("*")),
        Expr::Name(name) => {
            let at = place(name)?;
            let via = join(home, at).filter(|_| at != home).map(|it| it.name.clone());
            let sql = pairs[at].sql_of(name.last().map_or("", String::as_str))?;
            Ok::<_, String>(sql.map(|part| match part {
                Expr::Name(column) => Expr::Name(via.iter().cloned().chain(column).collect()),
                other => other,
            }))
        }
        _ => Ok(part),
    })?;
    Ok((home, sql))
}
