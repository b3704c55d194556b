//! The checks, and the order in which they run.

mod drops;
mod joins;
mod metric;
mod period;
mod repeats;
mod rows;
mod ties;
mod values;
mod windows;

use plumbline_proto::{Receipt, SqlCheck, SqlCheckKind as Kind, SqlCheckOutcome as Outcome};

pub use self::values::missing;
use crate::prober::{Prober, Tried};
use crate::statement::Statement;
use crate::wording::Wording;
use crate::{Asked, Warehouse, unchecked};

/// All that a check goes by.
pub struct Case<'a> {
    pub asked: &'a Asked<'a>,
    pub receipt: &'a Receipt,
    pub statement: Statement<'a>,
    pub wording: Wording,
}

/// `None` if the check doesn't apply to the statement.
type Checked = Tried<Option<SqlCheck>>;

fn outcome(outcome: Outcome, text: String) -> SqlCheck {
    SqlCheck { outcome: outcome.into(), text, ..Default::default() }
}

fn passed() -> SqlCheck {
    outcome(Outcome::Passed, String::new())
}

fn noted(text: String) -> SqlCheck {
    outcome(Outcome::Noted, text)
}

fn wrong(text: String) -> SqlCheck {
    outcome(Outcome::Wrong, text)
}

fn add(all: &mut Vec<SqlCheck>, kind: Kind, checked: Checked) {
    match checked {
        Ok(check) => all.extend(check.map(|check| SqlCheck { kind: kind.into(), ..check })),
        Err(why) => all.push(unchecked(kind, &why.0)),
    }
}

/// The cheapest come first, so that a slow one can't use up their time.
pub async fn run(case: &Case<'_>, prober: &mut Prober<'_, impl Warehouse>) -> Vec<SqlCheck> {
    let (mut all, mut matched) = (Vec::new(), Vec::new());
    add(&mut all, Kind::Values, values::check(case, prober).await);
    add(&mut all, Kind::Period, period::check(case, prober, &mut matched).await);
    add(&mut all, Kind::Ties, ties::check(case, prober).await);
    let may_tie = all.iter().any(|it| it.kind() == Kind::Ties && it.outcome() != Outcome::Passed);
    add(&mut all, Kind::Rows, rows::check(case, prober, may_tie).await);
    add(&mut all, Kind::Repeats, repeats::check(case, prober).await);
    add(&mut all, Kind::Drops, drops::check(case, prober).await);
    // A result that is wrong, or is about rows that no metric counts, would differ for that reason.
    let differs = |it: &SqlCheck| {
        it.outcome() == Outcome::Wrong || (it.kind(), it.outcome()) == (Kind::Rows, Outcome::Noted)
    };
    if !all.iter().any(differs) {
        add(&mut all, Kind::Metric, metric::check(case, prober, &matched).await);
    }
    all
}
