//! Finds the ways in which a statement goes against what is known of its tables.

mod deleted;
mod duplicates;
mod fan_out;
mod nouns;
mod snapshots;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use plumbline_context::{Context, Status, Table};
use plumbline_proto::{Receipt, ReceiptKind, SqlCheck, SqlCheckKind, SqlCheckOutcome};
use plumbline_sql::lineage::{self, Profile};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lint {
    pub kind: LintKind,
    /// Says what to write instead.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LintKind {
    Deprecated,
    NotAuthoritative,
    /// Rows that replace one another are all read.
    MissingFinal,
    /// Rows that are deleted, or that the table's `filter` leaves out, are read.
    DeletedRows,
    SummedSnapshot,
    /// Snapshots are summed within a day or over listed times, which may be one moment or several.
    MaybeSummedSnapshot,
    FanOut,
    /// The rows of a one-to-many join are counted, and nothing says which table's were meant.
    MaybeFanOut,
    /// The statement reads too much for its rows to be followed.
    TooComplex,
    /// A probe has shown the result to be wrong.
    Probed,
    /// A probe has found something that the reader should know.
    ProbeNote,
}

impl LintKind {
    /// Whether the statement must be written again. The other kinds are notes for the reader.
    pub fn makes_result_wrong(self) -> bool {
        !matches!(
            self,
            Self::NotAuthoritative
                | Self::MaybeSummedSnapshot
                | Self::MaybeFanOut
                | Self::ProbeNote
        )
    }

    fn saying(self, message: String) -> Lint {
        Lint { kind: self, message }
    }
}

/// Whether the receipt is of a statement that a model wrote, and that reads rows.
pub fn is_models_query(receipt: &Receipt) -> bool {
    matches!(receipt.kind(), ReceiptKind::Sql | ReceiptKind::Postgres)
        && receipt.compiled.is_none()
        && receipt.tool().is_none()
        && !lineage::reads_no_rows(&receipt.sql)
}

/// The lints of a statement that a model wrote. Any other receipt has none. `wording` is the question
/// and the answer, which say what a bare `count()` is taken to count.
pub fn lint(context: &Context, receipt: &Receipt, wording: &str) -> Vec<Lint> {
    if !is_models_query(receipt) {
        return Vec::new();
    }
    let storage = |name| receipt.storage.iter().find(|it| it.table == name).cloned();
    let tables = receipt.tables.iter().map(String::as_str);
    let tables: Vec<_> = tables.map(|name| Profile::new(context, name, storage(name))).collect();
    let mut lints: Vec<_> = tables.iter().filter_map(|table| status(table.file?)).collect();
    let counted = nouns::Counted::new(wording);
    let followed = lineage::walk(&receipt.sql, &tables, &mut |step| {
        lints.extend(duplicates::check(&step));
        lints.extend(deleted::check(&step));
        lints.extend(snapshots::check(&step, &counted));
        lints.extend(fan_out::check(&step, &counted));
    });
    if followed.is_none() {
        let message = "The statement reads its tables too many times to be checked. Simplify it.";
        lints.push(LintKind::TooComplex.saying(message.to_owned()));
    }
    let mut seen = HashSet::new();
    lints.retain(|lint| seen.insert(lint.clone()));
    lints
}

/// A statement's lints once it has been probed: without those that the data disproves, and with what
/// the probes found.
pub fn with_checks(mut lints: Vec<Lint>, checks: &[SqlCheck]) -> Vec<Lint> {
    let disproves = |check: &SqlCheck, lint: &Lint| match lint.kind {
        LintKind::MissingFinal | LintKind::DeletedRows => check.kind() == SqlCheckKind::Rows,
        LintKind::FanOut | LintKind::MaybeFanOut => check.kind() == SqlCheckKind::Repeats,
        _ => false,
    };
    lints.retain(|lint| !checks.iter().any(|check| check.conclusive && disproves(check, lint)));
    lints.extend(checks.iter().filter_map(|check| match check.outcome() {
        SqlCheckOutcome::Wrong => Some(LintKind::Probed.saying(check.text.clone())),
        SqlCheckOutcome::Noted => Some(LintKind::ProbeNote.saying(check.text.clone())),
        _ => None,
    }));
    lints
}

fn status(table: &Table) -> Option<Lint> {
    let name = &table.table;
    Some(match (table.status, &table.use_instead) {
        (Status::Authoritative, _) => return None,
        (Status::Supporting, _) => LintKind::NotAuthoritative
            .saying(format!("{name} is a supporting table, not an authoritative one.")),
        (Status::Deprecated, other) => {
            let other = other.as_deref().unwrap_or("an authoritative table");
            LintKind::Deprecated.saying(format!("{name} is deprecated. Use {other}."))
        }
    })
}
