//! Internal: what a model can use besides its sources: tools that files define, skills, workflows
//! and plans. Nothing here does I/O.

pub mod plan;
pub mod skills;
#[cfg(test)]
mod tests;
mod text;
pub mod tools;

/// The model's tools for skills, workflows and plans, as a YAML list of `{name, description, parameters}`.
pub const MODEL_TOOLS: &str = include_str!("../model-tools.yaml");
