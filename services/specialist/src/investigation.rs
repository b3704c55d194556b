//! What an investigation adds to a question: a workflow as its first plan, and a report's form.

use plumbline_proto::{PlanStatus, PlanStep};
use plumbline_toolbox::skills::Workflow;

use crate::attempt::Scope;

impl<'a> Scope<'a> {
    /// A consulted specialist answers one plain question, whoever waits for it.
    pub fn is_investigation(&self) -> bool {
        self.accepted.is_investigation && self.may_refer
    }

    fn workflow(&self) -> Option<&'a Workflow> {
        let has_tables = self.context.tables_of(self.domain).next().is_some();
        let name = if has_tables { "investigation" } else { "incident-investigation" };
        self.context.skill_set().workflow(name).filter(|_| self.is_investigation())
    }
}

pub fn instructions(scope: Scope) -> Option<String> {
    let report = include_str!("../prompts/investigation.md").trim_end();
    scope.workflow().map(|workflow| format!("\n{}\n\n{report}", workflow.instructions()))
}

/// The plan to show after a turn in which the model set none, or nothing if it is unchanged. The
/// model can't tick the last step, since the turn that writes the report calls no tool.
pub fn plan(scope: Scope, current: &[PlanStep], is_report: bool) -> Vec<PlanStep> {
    let Some(workflow) = scope.workflow() else { return Vec::new() };
    match current {
        [] if !is_report => workflow.plan(),
        [done @ .., last] if is_report && last.status() == PlanStatus::InProgress => {
            let last = PlanStep { status: PlanStatus::Completed.into(), ..last.clone() };
            [done, &[last]].concat()
        }
        _ => Vec::new(),
    }
}
