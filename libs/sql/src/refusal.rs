//! Why a statement may not run.

use plumbline_proto::{Code, Error};

/// A refusal, with a message that says what to write instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{code}: {message}")]
pub struct Refusal {
    pub code: Code,
    pub message: String,
    /// The table that may not be read, if that is the cause.
    pub table: Option<String>,
}

impl From<Refusal> for Error {
    fn from(Refusal { code, message, table }: Refusal) -> Self {
        Self { table, ..Self::new(code, message) }
    }
}

/// The longest statement, in bytes.
pub(crate) const MAX_BYTES: usize = 128 * 1024;

impl Refusal {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), table: None }
    }

    pub(crate) fn syntax(message: impl Into<String>) -> Self {
        Self::new(Code::SyntaxError, message)
    }

    pub(crate) fn empty() -> Self {
        Self::syntax("There is no statement. Write one SELECT.")
    }

    pub(crate) fn not_a_read(what: &str) -> Self {
        let message = format!("{what} is not a read, and nothing may be changed. Write a SELECT.");
        Self::new(Code::NotARead, message)
    }

    pub(crate) fn several() -> Self {
        Self::new(
            Code::MultipleStatements,
            "This is more than one statement. Send each SELECT on its own, or combine them with \
             WITH or UNION ALL.",
        )
    }

    pub(crate) fn settings() -> Self {
        Self::new(
            Code::SettingsNotAllowed,
            "A query may not change settings. Send it again without the SETTINGS clause.",
        )
    }

    pub(crate) fn outside(function: &str) -> Self {
        let message = format!(
            "{function}() can reach files, other servers or data that can't be checked. Select \
             from the listed tables instead."
        );
        Self::new(Code::OutsideSource, message)
    }

    pub(crate) fn too_large(limit: &str) -> Self {
        let message = format!(
            "The statement is past the limit of {limit}. Write a simpler one: use a subquery in \
             place of a long list, and WITH in place of deep nesting."
        );
        Self::new(Code::SqlTooLarge, message)
    }

    /// Refuses text that is too long to look at, or that a server would cut short.
    pub(crate) fn check_text(sql: &str) -> Result<(), Self> {
        if sql.len() > MAX_BYTES {
            return Err(Self::too_large(&format!("{} KiB", MAX_BYTES / 1024)));
        }
        if sql.contains('\0') {
            return Err(Self::syntax("The statement holds a NUL character. Remove it."));
        }
        Ok(())
    }
}
