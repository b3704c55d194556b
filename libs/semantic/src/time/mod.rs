//! Periods and buckets in the asker's zone and the context's calendar, and their SQL.

mod calendar;
mod clock;
mod span;

pub use calendar::{Buckets, Calendar, Extent, is_whole_buckets, zone};
pub use clock::{Clock, add, between, date, date_time};
pub use span::{Days, Span, moment};
