//! The model's tools: which it may use, what a call means, and how a result reads.

mod parse;
pub mod results;
mod skills;

use std::sync::LazyLock;

pub use parse::parse;
use plumbline_context::Source;
use plumbline_llm::{Tool, ToolCall};
use plumbline_proto::{ChartRequest, PlanStep, SourceCall, draft};
use plumbline_runtime::telemetry::{Span, SpanKind};
use plumbline_toolbox::tools::Spec;

use crate::attempt::Scope;
use crate::prompt;

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let files = [include_str!("../../prompts/tools.yaml"), plumbline_toolbox::MODEL_TOOLS];
    serde_saphyr::from_str(&files.join("\n")).expect("a test parses these files")
});

/// What a tool call comes to.
#[derive(Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a turn has only a few")]
pub enum Action {
    /// A result, or an error, for which no source is opened.
    Say(String),
    /// The checklist from now on, and the result.
    Plan(Vec<PlanStep>, String),
    Open(SourceCall, View),
    Consult {
        domain: String,
        question: String,
    },
    HandOff(String),
    /// The ids of the compiled results that code is to present as the answer.
    Present(Vec<String>),
    End(draft::Kind),
}

/// How a receipt is to be shown: which of a table's columns and with what, or as a chart.
#[derive(Debug, Default, PartialEq)]
pub struct View {
    pub search: String,
    pub offset: usize,
    pub with_meaning: bool,
    pub chart: Option<ChartRequest>,
}

/// Whether the tool opens no source, so that the ledger shows its call only as part of a turn.
pub fn is_local(name: &str) -> bool {
    [
        "list_databases",
        "list_tables",
        "discover_data_sources",
        "read_guide",
        "load_tools",
        "load_skill",
        "list_workflows",
        "start_workflow",
    ]
    .contains(&name)
}

/// The model's list of tools, for a whole question: those that it may use and has a use for. Of the
/// tools that files define, only the core ones are listed. `load_tools` describes the others, and
/// `run_tool` runs them.
pub fn offered(scope: Scope) -> Vec<Tool> {
    let mut tables = scope.context.tables_of(scope.domain).peekable();
    let (has_tables, settings) = (tables.peek().is_some(), &scope.context.settings);
    let tables: Vec<_> = tables.collect();
    let useful = |name: &str| match name {
        "query_metric" | "present" => tables.iter().any(|it| it.source == Source::Clickhouse),
        "find_values" => tables.iter().any(|it| !it.dimensions.is_empty()),
        "query_postgres" => tables.iter().any(|it| it.source == Source::Postgres),
        "list_databases" | "list_tables" | "discover_data_sources" | "explore_table_schema" => {
            has_tables
        }
        "search_documents" | "read_document" => has_tables && !settings.documents.is_empty(),
        "search_code" | "read_code" => has_tables && !settings.code.is_empty(),
        "consult" | "hand_off" => scope.context.domains_of(&scope.accepted.caller).len() > 1,
        "read_guide" => prompt::clips_guide(scope.domain),
        "load_tools" | "run_tool" => !groups(scope).is_empty(),
        _ => true,
    };
    let core = from_files(scope).filter(|spec| spec.core).map(describe);
    allowed(scope).filter(|tool| useful(&tool.name)).cloned().chain(core).collect()
}

pub fn may_use(scope: Scope, name: &str) -> bool {
    allowed(scope).any(|tool| tool.name == name)
}

fn describe(spec: &Spec) -> Tool {
    Tool {
        name: spec.name.clone(),
        description: spec.description.clone(),
        parameters: spec.schema(),
    }
}

/// A call's span. A name that is no tool's is the model's own text, and stays out of the trace.
pub fn span(scope: Scope, call: &ToolCall) -> Span {
    let call = parse::wrapped(scope, call).unwrap_or_else(|_| call.clone());
    let is_known = TOOLS.iter().any(|tool| tool.name == call.name)
        || from_files(scope).any(|spec| spec.name == call.name);
    let name = if is_known { &call.name } else { "unknown" };
    let span = Span::child(SpanKind::Internal, format_args!("execute_tool {name}"));
    span.text("gen_ai.operation.name", "execute_tool");
    span.text("gen_ai.tool.name", name);
    span
}

/// The groups that `load_tools` can describe, each with its description.
pub fn groups(scope: Scope) -> Vec<(String, String)> {
    let mut groups = scope.context.toolbox().groups(&scope.domain.name);
    groups.retain(|(group, _)| from_files(scope).any(|spec| !spec.core && spec.group == *group));
    groups
}

fn from_files(scope: Scope<'_>) -> impl Iterator<Item = &Spec> {
    scope
        .context
        .toolbox()
        .of_domain(&scope.domain.name)
        .filter(move |spec| scope.may_control || !spec.control)
}

fn allowed(scope: Scope) -> impl Iterator<Item = &'static Tool> {
    let listed = &scope.domain.spec.tools;
    let is_listed =
        move |name: &str| listed.as_ref().is_none_or(|it| it.iter().any(|it| it == name));
    TOOLS.iter().filter(move |tool| match tool.name.as_str() {
        // These reach the asker, to whom a consulted specialist doesn't speak.
        "consult"
        | "hand_off"
        | "update_plan"
        | "list_workflows"
        | "start_workflow"
        | "query_and_visualize"
            if !scope.may_refer =>
        {
            false
        }
        // A domain that could not decline would have to guess.
        "decline" | "load_tools" | "run_tool" => true,
        // An investigation ends in a report.
        "present" if scope.is_investigation() => false,
        "find_values" => ["find_values", "query", "query_metric"].into_iter().any(is_listed),
        "present" => is_listed("present") || is_listed("query_metric"),
        name => is_listed(name),
    })
}
