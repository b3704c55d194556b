//! From a `MetricQuery` to a [`Request`], in which every name has been looked up in the context.
//!
//! The query's groupings and conditions are carried down to each aggregate, and resolved from that
//! aggregate's own table. So every table is aggregated at its own grain, and no join can multiply it.

mod aggregates;
mod display;
mod events;
mod fair;
mod fields;
mod formula;
mod functions;
mod join_paths;
mod known;
mod lists;
mod metrics;
mod moves;
mod names;
mod offsets;
mod outputs;
mod owners_sql;
mod query;
mod ranking;
mod related;
mod request;
mod resolver;
mod row_expressions;
mod selection;
mod value;
mod words;

pub use formula::*;
pub use functions::{Binding, Function, Phrase};
pub use lists::Listing;
pub use names::{dimension, label};
pub use outputs::{Role, Share};
pub use ranking::Among;
pub use request::{Key, Measure, Request, Shape, Shown, Test};
pub use selection::{Selection, is_declared};
pub use value::{Field, Op, Sequel, Step, Value, band_labels, is_time_text, label_of};
