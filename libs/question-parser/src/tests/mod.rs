//! Questions and their right readings, all model-written, over contexts from several trades.

mod api;
mod cases;
mod follow_ups;
mod insertions;
mod offers;
mod periods;
mod properties;
mod warehouse;
