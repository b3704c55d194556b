//! Stage 1: from a question to an [`Input`]. It finds the meanings that need no table.

mod general;
mod input;
mod item;
mod reply;

pub use self::input::Input;
pub use self::item::{Condition, Divisor, ITEM, Item, Meaning, Value, WEAK};
pub use self::reply::resolve_reply;
