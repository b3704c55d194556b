//! The English that every context shares: tokens, numbers, the grammar and the word lists.

mod grammar;
mod lists;
pub mod number;
mod phrases;
pub mod statistics;
mod token;

use std::sync::LazyLock;

pub use self::grammar::*;
pub use self::lists::*;
pub use self::token::*;

/// Loads the files under `data/`, so that a wrong section name stops a service when it starts.
pub fn load() {
    LazyLock::force(&GRAMMAR);
    LazyLock::force(&LISTS);
}
