//! Internal: chooses and writes the charts of results, as Vega-Lite. Nothing here does I/O.
//!
//! A compiled query's chart follows from the query's shape: see [`of_query`]. For its own SQL, a
//! model picks among the result's columns: see [`requested`].

mod choose;
mod field;
mod points;
mod requested;
#[cfg(test)]
mod tests;
mod views;

pub use choose::of_query;
pub use requested::requested;

const SCHEMA: &str = "https://vega.github.io/schema/vega-lite/v6.json";
const CUT_SHORT: &str = "The result was cut short: only its first rows are drawn.";

/// A text on one line, of at most this many characters.
fn one_line(text: &str, most: usize) -> String {
    use plumbline_runtime::text;
    text::clip(&text::one_line(text), most)
}
