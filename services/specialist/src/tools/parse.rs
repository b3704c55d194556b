//! Turns a tool call into an action. A mistake becomes a message that the model can act on.

use std::collections::HashSet;

use plumbline_catalog::Arguments;
use plumbline_llm::ToolCall;
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{
    ChartRequest, CodeRead, CodeSearch, Decline, DocumentRead, QuestionBack, SourceCall, SqlCall,
    ValueSearch, draft,
};
use serde_json::{Map, Value};

use super::{Action, View, from_files, may_use, offered, skills};
use crate::attempt::Scope;
use crate::catalogue;

const MOST_CHOICES: usize = 10;
const MOST_TABLES_SEARCHED: usize = 24;

pub fn parse(scope: Scope, call: &ToolCall) -> Action {
    let action = if let Some(spec) = from_files(scope).find(|spec| spec.name == call.name) {
        spec.arguments(&call.arguments).map_err(|error| error.message).map(|arguments| {
            let call =
                plumbline_proto::ToolCall { name: spec.name.clone(), arguments: arguments.json() };
            Action::Open(
                SourceCall { host_id: arguments.host_id(), kind: Some(Call::Tool(call)) },
                View::default(),
            )
        })
    } else if !may_use(scope, &call.name) {
        let names: Vec<String> = offered(scope).into_iter().map(|tool| tool.name).collect();
        Err(format!("you have no such tool. Yours are: {}.", names.join(", ")))
    } else if call.name == "run_tool" {
        wrapped(scope, call).map(|inner| parse(scope, &inner))
    } else if call.name == "update_plan" {
        skills::update_plan(&call.arguments)
    } else {
        Arguments::new(&call.arguments).and_then(|given| action(scope, &call.name, given))
    };
    action.unwrap_or_else(|why| Action::Say(format!("Error: {why}")))
}

/// The call within a call of `run_tool`. Its arguments may be an object, or one written as text.
pub(super) fn wrapped(scope: Scope, call: &ToolCall) -> Result<ToolCall, String> {
    let usage = "give `name` and `arguments`, and put the tool's own arguments inside `arguments`.";
    let given = serde_json::from_str::<Map<String, Value>>(&call.arguments);
    let mut given = given.ok().filter(|_| call.name == "run_tool").ok_or(usage)?;
    let arguments = match given.remove("arguments") {
        Some(Value::String(text)) if !text.trim().is_empty() => text,
        None | Some(Value::Null | Value::String(_)) => "{}".to_owned(),
        Some(other) => other.to_string(),
    };
    // An argument beside `arguments` would be dropped without a word.
    let (Some(Value::String(name)), true) = (given.remove("name"), given.is_empty()) else {
        return Err(usage.to_owned());
    };
    match from_files(scope).any(|spec| spec.name == name) {
        true => Ok(ToolCall { name, arguments, ..Default::default() }),
        false => Err("run_tool runs only the tools that load_tools describes.".to_owned()),
    }
}

fn value_search(scope: Scope, mut given: Arguments) -> Result<ValueSearch, String> {
    let (text, dimension): (String, String) =
        (given.or_default("search")?, given.or_default("dimension")?);
    let named = catalogue::full_name(scope, given.or_default("table")?, None);
    given.none_left()?;
    if text.is_empty() && dimension.is_empty() {
        return Err("give `search`, `dimension` or both.".to_owned());
    }
    let mut tables = catalogue::by_authority(scope);
    tables.retain(|table| named.is_empty() || table.table == named);
    tables.retain(|it| it.dimensions.iter().any(|it| dimension.is_empty() || it.name == dimension));
    match tables.len() {
        0 => Err("no such table or dimension is listed. Search a column with a query.".to_owned()),
        count if count > MOST_TABLES_SEARCHED => {
            Err(format!("that would search {count} tables. Give `table` or `dimension`."))
        }
        _ => {
            let tables = tables.into_iter().map(|table| table.table.clone()).collect();
            Ok(ValueSearch { tables, dimension, text })
        }
    }
}

fn action(scope: Scope, name: &str, mut given: Arguments) -> Result<Action, String> {
    let host_id = given.optional("hostId")?;
    let open = |call, view| Action::Open(SourceCall { host_id, kind: Some(call) }, view);
    let plain = |call| open(call, View::default());
    Ok(match name {
        "query" | "query_postgres" => {
            let postgres = name == "query_postgres";
            plain(Call::Sql(SqlCall { sql: given.text("sql")?, check_only: false, postgres }))
        }
        "query_and_visualize" => {
            let sql = SqlCall { sql: given.text("sql")?, ..Default::default() };
            let [kind, x, y, color, title] =
                ["kind", "x", "y", "color", "title"].map(|name| given.or_default(name));
            let chart = ChartRequest {
                receipt_id: String::new(),
                kind: kind?,
                x: x?,
                y: y?,
                color: color?,
                title: title?,
            };
            open(Call::Sql(sql), View { chart: Some(chart), ..Default::default() })
        }
        "query_metric" => {
            let query = scope.context.metric_query(&scope.accepted.now, given)?;
            // An alias is the model's own words, which a governed answer can't have.
            plain(Call::Metric(plumbline_semantic::without_aliases(query)))
        }
        "find_values" => plain(Call::SearchValues(value_search(scope, given)?)),
        "calculate" => plain(Call::Calculate(given.text("expression")?)),
        "get_table_schema" | "explore_table_schema" => {
            let table =
                catalogue::full_name(scope, given.text("table")?, given.optional("database")?);
            let (search, offset) = (given.or_default("search")?, given.or_default("offset")?);
            open(
                Call::Describe(table),
                View { search, offset, with_meaning: name == "explore_table_schema", chart: None },
            )
        }
        "search_documents" => plain(Call::SearchDocuments(given.text("query")?)),
        "read_document" => plain(Call::ReadDocument(DocumentRead {
            page: given.text("page")?,
            heading: given.or_default("heading")?,
        })),
        "search_code" => plain(Call::SearchCode(CodeSearch {
            pattern: given.text("pattern")?,
            repository: given.or_default("repository")?,
            path_glob: given.or_default("path_glob")?,
        })),
        "read_code" => plain(Call::ReadCode(CodeRead {
            repository: given.text("repository")?,
            path: given.text("path")?,
            first_line: given.or_default("first_line")?,
            last_line: given.or_default("last_line")?,
        })),
        "list_databases" => Action::Say(catalogue::databases(scope)),
        "list_tables" => Action::Say(catalogue::tables(
            scope,
            given.optional("database")?,
            given.or_default("offset")?,
        )),
        "discover_data_sources" => {
            Action::Say(catalogue::discover(scope, &given.or_default::<String>("search")?))
        }
        "read_guide" => Action::Say(catalogue::guide(scope, given.or_default("offset")?)),
        "list_workflows" => Action::Say(skills::list_workflows(scope)),
        "start_workflow" => skills::start_workflow(scope, &given.text("name")?)?,
        "load_skill" => skills::load_skill(scope, &given.text("name")?)?,
        "load_tools" => {
            skills::load_tools(scope, [given.list("groups")?, given.list("group")?].concat())?
        }
        "consult" => {
            Action::Consult { domain: given.text("domain")?, question: given.text("question")? }
        }
        "present" => {
            let mut ids = [given.list("receipts")?, given.list("receipt")?].concat();
            let mut seen = HashSet::new();
            ids.retain(|id| seen.insert(id.clone()));
            // A `text` or a `title` would be dropped without a word.
            given.none_left()?;
            Action::Present(ids)
        }
        "hand_off" => Action::HandOff(given.text("domain")?),
        "ask_user" => Action::End(draft::Kind::QuestionBack(QuestionBack {
            question: given.text("question")?,
            choices: given
                .list("options")?
                .into_iter()
                .chain(given.list("choices")?)
                .take(MOST_CHOICES)
                .collect(),
        })),
        _ => Action::End(draft::Kind::Decline(Decline {
            reason: given.text("reason")?,
            suggestions: given.list("suggestions")?.into_iter().take(MOST_CHOICES).collect(),
        })),
    })
}
