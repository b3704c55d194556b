//! Reads workflows, which are procedures that a model follows step by step.

use plumbline_context::{Files, Problem, suggest};
use plumbline_proto::{PlanStatus, PlanStep};
use serde::{Deserialize, Serialize};

use super::Skill;
use super::file::File;
use crate::plan;

const INSTRUCTIONS: &str = include_str!("workflow.md");
const FIX: &str = "A workflow has a `description`, optional `skills`, and `steps`, each with a \
                    `title` and optional `guidance` and `tools`.";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Workflow {
    pub name: String,
    pub description: String,
    /// [`BUILTIN`](super::BUILTIN), or the file's path in the context.
    pub source: String,
    /// The skills to load first.
    pub skills: Vec<String>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub title: String,
    #[serde(default)]
    pub guidance: String,
    /// These are only suggestions. Naming a tool doesn't permit the model to use it.
    #[serde(default)]
    pub tools: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Option<String>,
    description: String,
    #[serde(default)]
    skills: Vec<String>,
    steps: Vec<Step>,
}

impl Workflow {
    /// What `start_workflow` tells the model.
    pub fn instructions(&self) -> String {
        let mut lines = vec![format!("Workflow {}: {}", self.name, self.description)];
        if !self.skills.is_empty() {
            lines.push(format!("First call load_skill for: {}.", self.skills.join(", ")));
        }
        for (number, step) in (1..).zip(&self.steps) {
            lines.push(format!("{number}. {}", step.title.trim()));
            lines.extend(step.guidance.trim().lines().map(|line| format!("   {line}")));
            if !step.tools.is_empty() {
                lines.push(format!("   Tools: {}", step.tools.join(", ")));
            }
        }
        format!("{}\n\n{}", lines.join("\n"), INSTRUCTIONS.trim_end())
    }

    /// The steps as a fresh plan, with the first in progress.
    pub fn plan(&self) -> Vec<PlanStep> {
        let steps = self.steps.iter().map(|step| plan::step(&step.title, PlanStatus::Pending));
        plan::settle(steps.collect())
    }
}

pub(crate) fn read_all(
    files: &Files,
    skills: &[Skill],
    problems: &mut Vec<Problem>,
) -> Vec<Workflow> {
    let mut workflows = Vec::new();
    for (path, text) in files {
        let Some(rest) = path.strip_prefix("workflows/") else { continue };
        if rest.ends_with(".yml") {
            let file = File { path, text: String::new() };
            problems.push(file.problem(1, "This file isn't read.", "End its name with `.yaml`."));
        }
        let Some(name) = rest.strip_suffix(".yaml") else { continue };
        match File::open(path, name, text).and_then(|file| read(&file, name, skills)) {
            Ok(workflow) => workflows.push(workflow),
            Err(problem) => problems.push(problem),
        }
    }
    workflows
}

fn read(file: &File, name: &str, known: &[Skill]) -> Result<Workflow, Problem> {
    let Written { name: written, description, skills, steps } = file.parse(&file.text, FIX)?;
    file.check_name(written.as_deref(), name)?;
    let description = file.description(&description)?;
    let names = || known.iter().map(|skill| skill.name.as_str());
    if let Some(wrong) = skills.iter().find(|skill| !names().any(|name| name == *skill)) {
        let message = format!("There is no skill `{wrong}`.");
        return Err(file.problem(file.line_of("skills:"), message, suggest(wrong, names())));
    }
    check_steps(file, &steps)?;
    Ok(Workflow { name: name.to_owned(), description, source: file.path.to_owned(), skills, steps })
}

fn check_steps(file: &File, steps: &[Step]) -> Result<(), Problem> {
    let line = file.line_of("steps:");
    if !(1..=plan::MAX_STEPS).contains(&steps.len()) {
        let fix = format!("Write from 1 to {}.", plan::MAX_STEPS);
        return Err(file.problem(line, format!("There are {} steps.", steps.len()), fix));
    }
    match steps.iter().position(|step| step.title.trim().is_empty()) {
        Some(index) => {
            Err(file.problem(line, format!("Step {} has no title.", index + 1), "Give it one."))
        }
        None => Ok(()),
    }
}
