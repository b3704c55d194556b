//! Reads each of one table's rows once, with the rows that it is related to.

mod from;
mod joins;
mod needs;
mod reach;
mod semi_joins;
mod source;
mod timing;
mod versions;

pub use joins::{AT, NEVER, Nearest, instant, join_rows, key_names};
pub use needs::Needs;
pub use source::{Facts, Reading, Source};
pub use timing::{Encoding, Resolution, Timing, declared_grain};
pub use versions::{Versions, row_key};
