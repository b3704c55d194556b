//! The tools that shape the work and open no source: skills, workflows, plans and groups of tools.

use plumbline_toolbox::plan;
use serde_json::json;

use super::{Action, describe, from_files, groups};
use crate::attempt::Scope;
use crate::catalogue::brief;

pub fn update_plan(arguments: &str) -> Result<Action, String> {
    let steps = plan::update(arguments)?;
    let shown = plan::show(&steps);
    Ok(Action::Plan(steps, shown))
}

pub fn list_workflows(scope: Scope) -> String {
    let workflows = scope.context.skill_set().workflows().iter();
    workflows.map(|it| format!("{}: {}\n", it.name, brief(&it.description))).collect()
}

pub fn start_workflow(scope: Scope, name: &str) -> Result<Action, String> {
    let workflow = scope.context.skill_set().workflow(name);
    let workflow = workflow.ok_or_else(|| {
        format!("there is no such workflow. There are:\n{}", list_workflows(scope))
    })?;
    Ok(Action::Plan(workflow.plan(), workflow.instructions()))
}

pub fn load_skill(scope: Scope, name: &str) -> Result<Action, String> {
    let skill_set = scope.context.skill_set();
    skill_set.skill(name).map(|skill| Action::Say(skill.body.clone())).ok_or_else(|| {
        let names: Vec<&str> = skill_set.skills().iter().map(|skill| skill.name.as_str()).collect();
        format!("there is no such skill. There are: {}.", names.join(", "))
    })
}

pub fn load_tools(scope: Scope, wanted: Vec<String>) -> Result<Action, String> {
    let known: Vec<String> = groups(scope).into_iter().map(|(name, _)| name).collect();
    if wanted.is_empty() || !wanted.iter().all(|group| known.contains(group)) {
        return Err(format!("give `groups`, from: {}.", known.join(", ")));
    }
    let tools = from_files(scope).filter(|spec| !spec.core && wanted.contains(&spec.group));
    let lines: String = tools.map(|spec| format!("\n{}", json!(describe(spec)))).collect();
    Ok(Action::Say(format!("Call these through run_tool:{lines}")))
}
