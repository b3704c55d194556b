//! Stage 3: picks out an answer's figures, and works out which row, period and quantity each is
//! stated for.

mod answer;
mod claim;
mod mentions;
mod non_figures;
mod periods;
pub mod quantity;
mod shared_units;
mod shown_sql;
pub mod subject;

pub use answer::Answer;
pub use claim::Claim;
pub use mentions::{Mention, Named};
pub use periods::{Period, When};
