//! A figure that stands for an agreed metric, and differs from it.
//!
//! `claims` finds which metric a column stands for. `query` asks for that metric with the
//! statement's own conditions and groupings. Where those can't be put into a metric query, `filter`
//! runs the statement again with the metric's filter added.

mod claims;
mod filter;
mod query;

use plumbline_proto::{Receipt, SqlCheck, SqlCheckOutcome, cell};

use self::claims::Claim;
use super::period::Matched;
use super::{Case, Checked, outcome, passed};
use crate::Warehouse;
use crate::prober::{Prober, Tried, Unchecked};
use crate::results::{self, number, shown};

/// The name of the metric's column in its result.
const FIGURE: &str = "agreed_figure";
/// The error allowed to an aggregate that is approximate, such as `uniq`.
const APPROXIMATION: f64 = 0.02;

pub async fn check(
    case: &Case<'_>,
    prober: &mut Prober<'_, impl Warehouse>,
    matched: &[Matched],
) -> Checked {
    let (columns, mut result) = (claims::all(case), Ok(None));
    for claims in &columns {
        match of_column(case, prober, matched, claims).await {
            Ok(Some(check)) if check.outcome() == SqlCheckOutcome::Wrong => return Ok(Some(check)),
            Ok(Some(check)) if check.outcome() != SqlCheckOutcome::Passed => {
                result = Ok(Some(check))
            }
            other if matches!(result, Ok(None)) => result = other,
            Err(why) if matches!(&result, Ok(Some(it)) if it.text.is_empty()) => result = Err(why),
            _ => {}
        }
    }
    result
}

/// A column is right if it agrees with any metric that it may stand for.
async fn of_column(
    case: &Case<'_>,
    prober: &mut Prober<'_, impl Warehouse>,
    matched: &[Matched],
    claims: &[Claim<'_>],
) -> Checked {
    let mut first = None;
    for claim in claims {
        match compare(case, prober, matched, claim).await {
            Ok(None) => return Ok(Some(SqlCheck { metric: claim.id(), ..passed() })),
            Ok(Some(difference)) => first = first.or(Some((claim, difference))),
            Err(why) if claim.is_named && first.is_none() => return Err(why),
            Err(_) => {}
        }
    }
    let Some((claim, difference)) = first else { return Ok(None) };
    prober.ensure_steady().await?;
    let verdict =
        if claim.is_named { SqlCheckOutcome::Wrong } else { SqlCheckOutcome::WrongIfNamed };
    let text = format!(
        "It differs from the agreed metric {}: {difference}. {} Use query_metric.",
        claim.metric.name,
        claim.definition()
    );
    Ok(Some(SqlCheck { metric: claim.id(), ..outcome(verdict, text) }))
}

/// How the column differs from the metric, if it does.
async fn compare(
    case: &Case<'_>,
    prober: &mut Prober<'_, impl Warehouse>,
    matched: &[Matched],
    claim: &Claim<'_>,
) -> Tried<Option<String>> {
    let mut why = Unchecked::because("its conditions can't be put into a metric query");
    if let Some(query) = query::of(case, claim, matched) {
        match prober.metric(query).await {
            Ok(agreed) => return difference(case, claim, &agreed),
            Err(failure) => why = failure,
        }
    }
    let Some(sql) = filter::added(case, claim) else { return Err(why) };
    let filtered = prober.run(sql).await?;
    // The same result shows that the filter is kept, and not that the rest of the definition is.
    let difference = results::difference(case.receipt, &filtered).ok_or(why)?;
    Ok(Some(format!("with the metric's filter, {difference}")))
}

/// Each of the column's figures must be among the metric's. The statement may show only some
/// groups, and may write their names in another way.
fn difference(case: &Case, claim: &Claim, agreed: &Receipt) -> Tried<Option<String>> {
    let own = case.receipt;
    let at = agreed.columns.iter().position(|column| column.name == FIGURE);
    let at = at.ok_or_else(|| Unchecked::because("the metric gave no figure"))?;
    let figures: Vec<_> = agreed.rows.iter().filter_map(|row| number(cell(row, at))).collect();
    let differs = |text: Option<&str>| {
        let Some(value) = number(text).filter(|value| *value != 0.0) else { return false };
        let decimals = text.and_then(|it| it.split_once('.')).map_or(0, |(_, it)| it.len());
        let rounding =
            if decimals > 0 || claim.rounds() { 0.1_f64.powi(decimals as i32) } else { 0.0 };
        let share = if claim.is_approximate() { APPROXIMATION } else { 1e-6 };
        let is_near = |figure: f64| (figure - value).abs() <= rounding.max(value.abs() * share);
        !claim.scales().iter().any(|scale| figures.iter().any(|figure| is_near(figure * scale)))
    };
    let Some(row) = own.rows.iter().find(|row| differs(cell(row, claim.column))) else {
        return Ok(None);
    };
    if agreed.truncated {
        return Err(Unchecked::because("the metric has too many groups to compare"));
    }
    let labels = results::labels(own, row);
    let same = agreed
        .rows
        .iter()
        .filter(|it| agreed.rows.len() == 1 || results::labels(agreed, it) == labels);
    let (value, of_row) = (shown(cell(row, claim.column)), results::of_row(own, row));
    Ok(Some(match same.collect::<Vec<_>>()[..] {
        [only] => {
            format!("that gives {}{of_row}, and this query gives {value}", shown(cell(only, at)))
        }
        _ => format!("this query gives {value}{of_row}, which that gives for no group"),
    }))
}
