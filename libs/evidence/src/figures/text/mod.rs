//! Stage 1: reads Markdown into tokens that know their line, table cell, sentence and clause, and
//! finds the numbers and dates among them. `plumbline-language` knows how each is spelled.

mod amount;
mod calendar;
pub mod dates;
mod fractions;
mod layout;
mod markup;
pub mod numbers;
mod tokens;
mod units;
mod words;

pub use amount::{Amount, Bound, Unit, power_of_ten};
pub use calendar::{Days, Moment};
pub use layout::{Block, Text};
pub use numbers::Number;
#[cfg(test)]
pub use tokens::LOOKS;
pub use tokens::{Kind, Token};
pub use units::PhysicalUnit;
pub use words::{Class, name_words, scale, seconds, stem, stems};
