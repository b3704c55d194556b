//! Internal: what a model can use besides its sources: tools that files define, skills, workflows,
//! plans and charts. Nothing here does I/O.

pub mod chart;
pub mod plan;
pub mod skills;
#[cfg(test)]
mod tests;
mod text;
pub mod tools;

/// The model's tools for skills, workflows and plans, as a YAML list of `{name, description, parameters}`.
pub const MODEL_TOOLS: &str = include_str!("../model-tools.yaml");
