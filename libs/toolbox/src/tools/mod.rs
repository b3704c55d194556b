//! Tools that files define, and the built-in ops domain. It knows nothing of a database
//! client. docs/reference/tools.md describes the file format.

mod arguments;
mod check;
mod lead;
mod parameter;
mod read;
mod spec;
mod template;
#[cfg(test)]
mod tests;
mod toolbox;

pub use arguments::Arguments;
pub use check::problems;
pub use lead::Piece;
pub use parameter::{Kind, Parameter, Unit};
pub use read::{Manner, Window};
pub use spec::Spec;
pub use template::{OWN_QUERIES, Statement, Template};
pub use toolbox::{Toolbox, builtin_files, builtin_tool};

/// The built-in domain, and the one that may use a tool whose file names none.
pub const OPS: &str = "ops";

/// The parameter that ends a tool's period before now.
pub const UNTIL: &str = "untilHoursAgo";
