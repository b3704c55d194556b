//! What a client is told of each ledger entry. Of what a model wrote, only its plan is passed on.

use std::collections::HashMap;

use plumbline_bus::{Entry, Key, Kind, Step};
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{PlanStatus, Progress, Receipt, SourceRequest, Stage, Task, Turn};

const CHECKING: &str = "Checking the answer";

/// Turns one question's entries, in order, into its progress.
#[derive(Default)]
pub struct Reporter {
    /// The domain that has the question.
    domain: String,
    /// For a question that the router resolved: the domains of its requests, by their steps.
    requests: HashMap<Step, String>,
    /// How many receipts such a question still needs before the critic words its answer.
    awaited: usize,
}

impl Reporter {
    pub fn report(&mut self, entry: &Entry) -> Vec<Progress> {
        let (mut steps, Key { kind, party, step, .. }) = (Vec::new(), &entry.key);
        let plain = |stage: Stage, domain: &str, text: String| Progress {
            stage: stage.into(),
            domain: domain.to_owned(),
            text,
            ..Default::default()
        };
        if let Some(domain) = entry.routed_to().filter(|domain| *domain != self.domain) {
            steps.push(plain(Stage::Routed, &domain, format!("Asking {domain}")));
            self.domain = domain;
        }
        // Probes are part of checking the answer, and an overview is part of asking a domain.
        if party == Key::CRITIC || step.is_overview() {
            return steps;
        }
        if party != Key::ROUTER || step.is_lookup() {
            steps.extend(of(entry, if party.starts_with('_') { "" } else { party }));
            return steps;
        }
        if let Some(resolution) = entry.resolution() {
            self.awaited = resolution.other_requests.len() + 1;
        }
        self.requests.extend(entry.given_to().map(|domain| (step.clone(), domain)));
        steps.extend(of(entry, self.requests.get(step).unwrap_or(&self.domain)));
        if *kind == Kind::Receipt && self.awaited > 0 {
            self.awaited -= 1;
            if self.awaited == 0 {
                steps.push(plain(Stage::Checking, &self.domain, CHECKING.to_owned()));
            }
        }
        steps
    }
}

fn of(entry: &Entry, domain: &str) -> Vec<Progress> {
    let step = |stage: Stage, tool: &str, text: String| Progress {
        stage: stage.into(),
        domain: domain.to_owned(),
        tool: tool.to_owned(),
        text,
        plan: Vec::new(),
    };
    let one = |stage, text| vec![step(stage, "", text)];
    match entry.key.kind {
        Kind::Accepted => one(Stage::Accepted, "Accepted".to_owned()),
        Kind::Task if entry.decode::<Task>().is_ok_and(|task| !task.objections.is_empty()) => {
            one(Stage::Revising, "The critic sent the draft back".to_owned())
        }
        Kind::Consult => one(Stage::Routed, format!("Consulting {domain}")),
        Kind::Turn => {
            let Turn { local_tools, plan, .. } = entry.decode().unwrap_or_default();
            let calls = local_tools
                .iter()
                .map(|tool| step(Stage::ToolCalled, tool, format!("Calling {tool}")));
            let now = plan.iter().find(|it| it.status() == PlanStatus::InProgress);
            let text = format!("Plan: {}", now.map_or("done", |it| &it.title));
            let planned =
                (!plan.is_empty()).then(|| Progress { plan, ..step(Stage::Planned, "", text) });
            calls.chain(planned).collect()
        }
        Kind::Request => {
            let call = entry.decode::<SourceRequest>().ok().and_then(|request| request.call?.kind);
            call.iter()
                .map(|call| step(Stage::ToolCalled, call.tool_name(), describe(call)))
                .collect()
        }
        Kind::Receipt => one(Stage::ToolFinished, outcome(&entry.decode().unwrap_or_default())),
        Kind::Draft => one(Stage::Checking, CHECKING.to_owned()),
        _ => Vec::new(),
    }
}

fn describe(call: &Call) -> String {
    let text = match call {
        Call::Sql(call) if call.postgres => "Querying the application database",
        Call::Sql(_) => "Running a query",
        Call::Metric(_) => "Running a metric",
        Call::Confirmed(_) => "Running a confirmed question",
        Call::Lookup(_) | Call::SearchValues(_) => "Looking for names in the data",
        Call::Describe(_) => "Reading a table's columns",
        Call::Calculate(_) => "Calculating",
        Call::SearchDocuments(_) => "Searching the documents",
        Call::ReadDocument(_) => "Reading a document",
        Call::SearchCode(_) => "Searching the code",
        Call::ReadCode(_) => "Reading code",
        _ => return format!("Calling {}", call.tool_name()),
    };
    text.to_owned()
}

fn outcome(receipt: &Receipt) -> String {
    let (count, noun) = match receipt.passages.len() {
        0 => (receipt.rows.len(), "row"),
        passages => (passages, "passage"),
    };
    match &receipt.error {
        Some(error) => format!("Failed: {}", error.code),
        None => format!(
            "{count} {noun}{} in {} ms",
            if count == 1 { "" } else { "s" },
            receipt.elapsed_ms
        ),
    }
}
