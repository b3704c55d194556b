//! The checklist that a model keeps with `update_plan`.

use plumbline_proto::{PlanStatus, PlanStep};
use serde_json::Value;

use crate::text::one_line;

pub const MAX_STEPS: usize = 12;
/// In characters. A longer title is cut.
pub const MAX_TITLE: usize = 120;
const MAX_BYTES: usize = 16 * 1024;

const SHAPE: &str = r#"Send the whole plan as {"steps": [{"title": "…", "status": "pending"}]}."#;
/// Models often use the key names of other agents' planning tools.
const LIST_KEYS: [&str; 3] = ["steps", "plan", "todos"];
const TITLE_KEYS: [&str; 4] = ["title", "step", "content", "description"];

/// Reads the plan from the arguments of `update_plan`. An error tells the model what to change.
pub fn update(arguments_json: &str) -> Result<Vec<PlanStep>, String> {
    if arguments_json.len() > MAX_BYTES {
        return Err(format!("The plan is too long. Send up to {MAX_STEPS} short steps."));
    }
    let items =
        list(arguments_json).ok_or_else(|| format!("There is no list of steps. {SHAPE}"))?;
    if !(1..=MAX_STEPS).contains(&items.len()) {
        return Err(format!("The plan has {} steps. Send from 1 to {MAX_STEPS}.", items.len()));
    }
    let steps = (1..).zip(&items).map(|(number, item)| read_step(number, item));
    Ok(settle(steps.collect::<Result<_, _>>()?))
}

/// The plan as plain text, one step a line.
pub fn show(steps: &[PlanStep]) -> String {
    let mark = |step: &PlanStep| match step.status() {
        PlanStatus::Completed => 'x',
        PlanStatus::InProgress => '>',
        PlanStatus::Pending | PlanStatus::Unspecified => ' ',
    };
    let lines = steps.iter().map(|step| format!("[{}] {}", mark(step), step.title));
    lines.collect::<Vec<_>>().join("\n")
}

pub(crate) fn step(title: &str, status: PlanStatus) -> PlanStep {
    PlanStep { title: one_line(title, MAX_TITLE), status: status.into() }
}

/// Leaves exactly one step in progress: the first that is marked so, or else the first that is pending.
pub(crate) fn settle(mut steps: Vec<PlanStep>) -> Vec<PlanStep> {
    let first = |status| steps.iter().position(|step| step.status() == status);
    let current = first(PlanStatus::InProgress).or_else(|| first(PlanStatus::Pending));
    for (index, step) in steps.iter_mut().enumerate() {
        if Some(index) == current {
            step.set_status(PlanStatus::InProgress);
        } else if step.status() == PlanStatus::InProgress {
            step.set_status(PlanStatus::Pending);
        }
    }
    steps
}

fn list(json: &str) -> Option<Vec<Value>> {
    let arguments: Value = serde_json::from_str(json).ok()?;
    match LIST_KEYS.iter().find_map(|key| arguments.get(key)).unwrap_or(&arguments) {
        Value::Array(items) => Some(items.clone()),
        // Some models encode a nested value a second time.
        Value::String(json) => list(json),
        _ => None,
    }
}

fn read_step(number: usize, item: &Value) -> Result<PlanStep, String> {
    let title = item.as_str().or_else(|| TITLE_KEYS.iter().find_map(|key| item[key].as_str()));
    let status = status(&item["status"]).ok_or_else(|| {
        format!("Step {number} has an unknown status. Use pending, in_progress or completed.")
    })?;
    let step = step(title.unwrap_or_default(), status);
    if step.title.is_empty() {
        return Err(format!("Step {number} has no title. {SHAPE}"));
    }
    Ok(step)
}

fn status(written: &Value) -> Option<PlanStatus> {
    let written = if written.is_null() { "" } else { written.as_str()? };
    match written.to_lowercase().replace(['_', '-', ' '], "").as_str() {
        "" | "pending" | "todo" | "notstarted" => Some(PlanStatus::Pending),
        "inprogress" | "active" | "running" => Some(PlanStatus::InProgress),
        "completed" | "complete" | "done" => Some(PlanStatus::Completed),
        _ => None,
    }
}
