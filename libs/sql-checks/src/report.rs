//! Says what was and wasn't checked, for the end of an answer.

use plumbline_proto::{SqlCheck, SqlCheckKind, SqlCheckOutcome};

/// A check that has no outcome. With no kind, it stands for them all.
pub fn unchecked(kind: SqlCheckKind, why: &str) -> SqlCheck {
    SqlCheck { kind: kind.into(), text: why.to_owned(), ..Default::default() }
}

/// What holds if the check passes.
fn claim(check: &SqlCheck) -> String {
    let claim = match check.kind() {
        SqlCheckKind::Unspecified => "the data bears out the query",
        SqlCheckKind::Values => "the values that it filters on exist",
        SqlCheckKind::Period => "it covers the period asked for",
        SqlCheckKind::Ties => "its limit cuts no tie",
        SqlCheckKind::Rows => "it counts no replaced, deleted or excluded row",
        SqlCheckKind::Repeats => "no join repeats the rows that it adds up",
        SqlCheckKind::Drops => "no join drops rows that should count",
        SqlCheckKind::Metric => match check.metric.rsplit_once('.') {
            Some((_, name)) => return format!("it agrees with the metric {name}"),
            None => "it agrees with the agreed metrics",
        },
    };
    claim.to_owned()
}

/// One sentence for all the checks that a receipt passed.
pub fn passed(receipt_id: &str, checks: &[SqlCheck]) -> Option<String> {
    let passed = checks.iter().filter(|check| check.outcome() == SqlCheckOutcome::Passed);
    let claims: Vec<_> = passed.map(claim).collect();
    (!claims.is_empty()).then(|| format!("In {receipt_id}, {}.", claims.join("; ")))
}

/// A sentence for each check that has no outcome.
pub fn not_checked(receipt_id: &str, checks: &[SqlCheck]) -> Vec<String> {
    let open = checks.iter().filter(|check| check.outcome() == SqlCheckOutcome::Unspecified);
    open.map(|it| format!("In {receipt_id}, whether {}, because {}.", claim(it), it.text)).collect()
}
