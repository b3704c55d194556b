//! Pieces of ClickHouse SQL as text. Nothing here knows of tables or queries.

pub mod arithmetic;
mod arrays;
mod call;
mod select;
mod text;
mod types;

pub use arrays::{Unnested, per_row};
pub use call::{Call, Kind};
pub use select::{Select, Statement, aliased, direction, nested};
pub use text::*;
pub use types::{Known, Type};
