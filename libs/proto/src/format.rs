//! The version of what Plumbline stores, and the refusal of a newer one.

use crate::{Code, Error};

/// The format that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 2;

const LABEL: &str = "Plumbline format ";

/// A stream's description, or a table's comment.
pub fn format_label() -> String {
    format!("{LABEL}{FORMAT}")
}

/// Refuses `what` unless this release reads the format that it names. To name none is to name 1.
pub fn check_format(what: &str, named: Option<&str>) -> Result<(), Error> {
    let named = named.unwrap_or("1");
    if named.parse().is_ok_and(|format: u32| format <= FORMAT) {
        return Ok(());
    }
    let message = format!(
        "{what} has format {named:.20}, and this release reads up to format {FORMAT}. \
         Upgrade Plumbline, or restore a backup that this release made."
    );
    Err(Error::new(Code::NewerFormat, message))
}

/// As [`check_format`], for a description or a comment, which may be an operator's own.
pub fn check_format_label(what: &str, label: &str) -> Result<(), Error> {
    let digits =
        label.strip_prefix(LABEL).and_then(|it| it.split(|c| !char::is_ascii_digit(&c)).next());
    check_format(what, digits.filter(|digits| !digits.is_empty()))
}
